import { listen } from "@tauri-apps/api/event";

/** Listens until the returned function is called. `onListening` hears when no event can be missed. */
function subscribe(
  event: string,
  handle: (payload: never) => void,
  onListening?: () => void,
): () => void {
  const listening = listen<never>(event, ({ payload }) => handle(payload));
  void listening.then(onListening);
  return () => void listening.then((unlisten) => unlisten());
}

/** Calls `handle` as soon as it listens, so that no offer is missed, and then at each new offer. */
export const onOffers = (handle: () => void) => subscribe("offers", handle, handle);
/** Calls `handle` as soon as it listens, and then whenever the queue may have changed. */
export const onImports = (handle: () => void) => subscribe("imports", handle, handle);
export const onDragging = (handle: (hovering: boolean) => void) => subscribe("dragging", handle);
export const onMenu = (handle: (id: string) => void) => subscribe("menu", handle);
/** The vault is being locked, because the window was left alone. */
export const onLocking = (handle: () => void) => subscribe("locking", handle);
