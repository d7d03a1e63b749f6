import type { Citation } from "../ipc/bindings";

/** With an ellipsis where it breaks off. */
export const quoteOf = ({ quote, cut }: Citation) =>
  `${cut.start ? "… " : ""}${quote}${cut.end ? " …" : ""}`;
