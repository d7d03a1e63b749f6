import { invoke } from "@tauri-apps/api/core";
import { subscribe } from "./events";
import type { Connection, Preferences, Status } from "./types";

export const status = () => invoke<Status>("status");
export const overrideGovernor = (overridden: boolean) =>
  invoke<null>("override_governor", { overridden });
export const getPreferences = () => invoke<Preferences>("get_preferences");
export const setPreferences = (preferences: Preferences) =>
  invoke<null>("set_preferences", { preferences });
export const connections = () => invoke<Connection[]>("connections");
export const openLink = (url: string) => invoke<null>("open_link", { url });
/** Puts off locking. */
export const notePresence = () => invoke<null>("note_presence");
export const onMenu = (handle: (id: string) => void) => subscribe("menu", handle);
