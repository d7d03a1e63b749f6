/** Whether Control is held, or Command on a Mac, where Control and a letter edit text. */
export const isShortcut = (event: KeyboardEvent) =>
  navigator.userAgent.includes("Mac") ? event.metaKey : event.ctrlKey;
