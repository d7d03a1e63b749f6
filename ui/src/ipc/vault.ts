import { invoke } from "@tauri-apps/api/core";
import type { Settings, VaultState } from "./types";

export const vaultState = () => invoke<VaultState>("vault_state");
/** Gives the recovery code. With no passphrase, the keychain holds the key. */
export const createVault = (passphrase: string | null) =>
  invoke<string>("create_vault", { passphrase });
/** Takes the passphrase or the recovery code. */
export const unlockVault = (secret: string) => invoke<null>("unlock_vault", { secret });
export const hasPassphrase = () => invoke<boolean>("has_passphrase");
/** `current` counts only if there is one. The recovery code will do for it. */
export const changePassphrase = (current: string, next: string) =>
  invoke<null>("change_passphrase", { current, new: next });
/** Opens a picker, and gives false if the user closes it. */
export const restore = (secret: string) => invoke<boolean>("restore", { secret });

export const getSettings = () => invoke<Settings>("get_settings");
export const cacheBytes = () => invoke<number>("cache_bytes");
export const clearCache = () => invoke<null>("clear_cache");

// These can fail with `passphrase_needed`, if the keychain alone opens the vault.
export const setSettings = (settings: Settings) => invoke<null>("set_settings", { settings });
export const lockVault = () => invoke<null>("lock_vault");
export const backUp = () => invoke<boolean>("back_up");
