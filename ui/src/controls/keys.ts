type Key = Pick<KeyboardEvent, "key" | "shiftKey" | "isComposing"> & { keyCode: number };

/**
 * Whether the key belongs to an input method, as when Enter picks a Chinese word. WebKit ends the
 * composition before that keydown, so only the key code tells.
 */
export const isComposing = (event: Key) => event.isComposing || event.keyCode === 229;

export const isSend = (event: Key) =>
  event.key === "Enter" && !event.shiftKey && !isComposing(event);
