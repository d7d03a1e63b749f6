import { invoke } from "@tauri-apps/api/core";
import type { Settings } from "./types";

export const getSettings = () => invoke<Settings>("get_settings");
export const setSettings = (settings: Settings) => invoke<null>("set_settings", { settings });
export const cacheBytes = () => invoke<number>("cache_bytes");
export const clearCache = () => invoke<null>("clear_cache");

/** Fails with `passphrase_needed` if there is none, and the keychain alone opens the vault. */
export const lockVault = (passphrase: string | null) => invoke<null>("lock_vault", { passphrase });
