import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-serif-4/wght.css";
import "@fontsource-variable/source-serif-4/wght-italic.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./controls/controls.css";
import "./controls/forms.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";

// Away from text, the webview's menu has only a browser's Back and Reload.
addEventListener("contextmenu", (event) => {
  const editable = event.target instanceof Element && event.target.matches("input, textarea");
  if (!editable && getSelection()?.isCollapsed) event.preventDefault();
});

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
