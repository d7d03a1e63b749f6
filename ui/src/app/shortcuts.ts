const onMac = () => navigator.userAgent.includes("Mac");

type Pressed = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** Whether Control is held, or Command on a Mac, where Control and a letter edit text. */
export const isShortcut = (event: Pressed) =>
  (onMac() ? event.metaKey : event.ctrlKey) && !event.altKey;

/** In the notation of `menus.json`. Shift counts only with a letter: keyboards differ in the rest. */
export function keysOf(event: Pressed): string | null {
  if (!isShortcut(event)) return null;
  const shift = event.shiftKey && /^[a-z]$/i.test(event.key) ? "Shift+" : "";
  return `CmdOrCtrl+${shift}${event.key === "+" ? "=" : event.key.toUpperCase()}`;
}

export const keysInWords = (keys: string) =>
  onMac()
    ? keys.replace(/^CmdOrCtrl\+(Shift\+)?/, (_, shift) => (shift ? "⇧⌘" : "⌘"))
    : keys.replace("CmdOr", "");
