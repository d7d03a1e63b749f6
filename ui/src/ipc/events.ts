import { listen } from "@tauri-apps/api/event";

/** Listens until the returned function is called. `onListening` hears when no event can be missed. */
export function subscribe(
  event: string,
  handle: (payload: never) => void,
  onListening?: () => void,
): () => void {
  const listening = listen<never>(event, ({ payload }) => handle(payload));
  void listening.then(onListening);
  return () => void listening.then((unlisten) => unlisten());
}
