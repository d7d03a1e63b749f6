//! The commands that open, lock and look after the vault.

use carrel_core::{Error, Restored, Result, Settings, VaultState, wording::SENTENCES};
use specta::specta;
use tauri::{AppHandle, WebviewWindow, command};

use super::Core;
use crate::window::picker;

#[command]
#[specta]
pub async fn vault_state(core: Core<'_>) -> Result<VaultState> {
    core.vault.state().await
}

/// Gives the recovery code. With no passphrase, the keychain holds the key.
#[command]
#[specta]
pub async fn create_vault(core: Core<'_>, passphrase: Option<String>) -> Result<String> {
    core.vault.create(passphrase.as_deref()).await
}

/// Takes the passphrase or the recovery code.
#[command]
#[specta]
pub async fn unlock_vault(core: Core<'_>, secret: String) -> Result<()> {
    core.vault.unlock(&secret).await
}

/// Fails with `passphrase_needed` if the keychain alone opens the vault.
#[command]
#[specta]
pub async fn lock_vault(core: Core<'_>) -> Result<()> {
    core.vault.lock().await
}

#[command]
#[specta]
pub async fn get_settings(core: Core<'_>) -> Result<Settings> {
    core.vault.settings()
}

/// Fails with `passphrase_needed` if it would lock a vault that only the keychain opens.
#[command]
#[specta]
pub async fn set_settings(core: Core<'_>, settings: Settings) -> Result<()> {
    core.vault.set_settings(settings).await
}

#[command]
#[specta]
pub async fn cache_bytes(core: Core<'_>) -> Result<u64> {
    core.vault.cache_bytes()
}

#[command]
#[specta]
pub async fn clear_cache(core: Core<'_>) -> Result<()> {
    core.vault.clear_cache().await
}

#[command]
#[specta]
pub async fn has_passphrase(core: Core<'_>) -> Result<bool> {
    core.vault.has_passphrase()
}

/// `current` counts only if there is one. The recovery code will do for it.
#[command]
#[specta]
pub async fn change_passphrase(core: Core<'_>, current: String, next: String) -> Result<()> {
    core.vault.confirm_owner(&current).await?;
    core.vault.set_passphrase(&next).await
}

/// The recovery code, until the user has said that it is saved.
#[command]
#[specta]
pub async fn owed_recovery_code(core: Core<'_>) -> Result<Option<String>> {
    core.vault.owed_recovery_code()
}

#[command]
#[specta]
pub async fn confirm_recovery_code(core: Core<'_>) -> Result<()> {
    core.vault.confirm_recovery_code()
}

/// Opens a picker, and gives false if the user closes it.
#[command]
#[specta]
pub async fn save_recovery_code(app: AppHandle, core: Core<'_>) -> Result<bool> {
    let Some(code) = core.vault.owed_recovery_code()? else { return Ok(false) };
    let text = format!("Carrel recovery code\n\n{code}\n\n{}\n", SENTENCES.keep_code_apart);
    picker::save(&app, "Carrel recovery code.txt", text).await
}

#[command]
#[specta]
pub async fn print(window: WebviewWindow) -> Result<()> {
    window.print().map_err(|error| Error::failed(format!("This can't be printed: {error}")))
}

/// Gives the new code. It takes `current` as changing the passphrase does.
#[command]
#[specta]
pub async fn renew_recovery_code(core: Core<'_>, current: String) -> Result<String> {
    core.vault.confirm_owner(&current).await?;
    core.vault.renew_recovery_code()
}

/// Gives the new recovery code. It takes `current` as changing the passphrase does.
#[command]
#[specta]
pub async fn change_master_key(
    core: Core<'_>,
    current: String,
    next: Option<String>,
) -> Result<String> {
    core.vault.confirm_owner(&current).await?;
    core.vault.change_master_key(next.as_deref()).await
}

/// If it is not sound, it is closed, and asking for its state fails with `damaged`.
#[command]
#[specta]
pub async fn check_vault(core: Core<'_>) -> Result<bool> {
    core.vault.check().await
}

#[command]
#[specta]
pub async fn start_over(core: Core<'_>) -> Result<()> {
    core.vault.start_over().await.map(drop)
}

/// Fails with `passphrase_needed` if the keychain alone opens the vault.
#[command]
#[specta]
pub async fn back_up(app: AppHandle, core: Core<'_>) -> Result<bool> {
    core.vault.check_can_back_up()?;
    let Some(path) = picker::file_to_save(&app, "Carrel.backup").await else { return Ok(false) };
    core.vault.back_up(&path).await.map(|()| true)
}

/// Opens a picker, and gives nothing if the user closes it.
#[command]
#[specta]
pub async fn restore(app: AppHandle, core: Core<'_>, secret: String) -> Result<Option<Restored>> {
    let Some(path) = picker::file(&app, "Choose a backup").await else { return Ok(None) };
    core.vault.restore(&path, &secret).await.map(Some)
}
