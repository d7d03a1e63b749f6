import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    target: "safari16",
    // The content security policy refuses fonts in data: addresses.
    assetsInlineLimit: 0,
    // The bundle is read from the executable, so its size on a network doesn't matter.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
});
