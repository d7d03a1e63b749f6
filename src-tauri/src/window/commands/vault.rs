//! The commands that open, lock and look after the vault.

use carrel_core::{Result, Settings, VaultState};
use tauri::{AppHandle, command};

use super::Core;
use crate::window::picker;

#[command]
pub async fn vault_state(core: Core<'_>) -> Result<VaultState> {
    core.vault_state().await
}

#[command]
pub async fn create_vault(core: Core<'_>, passphrase: Option<String>) -> Result<String> {
    core.create_vault(passphrase.as_deref()).await
}

#[command]
pub async fn unlock_vault(core: Core<'_>, secret: String) -> Result<()> {
    core.unlock_vault(&secret).await
}

#[command]
pub async fn lock_vault(core: Core<'_>) -> Result<()> {
    core.lock_vault().await
}

#[command]
pub async fn get_settings(core: Core<'_>) -> Result<Settings> {
    core.settings()
}

#[command]
pub async fn set_settings(core: Core<'_>, settings: Settings) -> Result<()> {
    core.set_settings(settings).await
}

#[command]
pub async fn cache_bytes(core: Core<'_>) -> Result<u64> {
    core.cache_bytes()
}

#[command]
pub async fn clear_cache(core: Core<'_>) -> Result<()> {
    core.clear_cache().await
}

#[command]
pub async fn has_passphrase(core: Core<'_>) -> Result<bool> {
    core.has_passphrase()
}

#[command]
pub async fn change_passphrase(core: Core<'_>, current: String, new: String) -> Result<()> {
    core.change_passphrase(&current, &new).await
}

#[command]
pub async fn back_up(app: AppHandle, core: Core<'_>) -> Result<bool> {
    core.check_can_back_up()?;
    let Some(path) = picker::file_to_save(&app, "Carrel.backup").await else { return Ok(false) };
    core.back_up(&path).await.map(|()| true)
}

#[command]
pub async fn restore(app: AppHandle, core: Core<'_>, secret: String) -> Result<bool> {
    let Some(path) = picker::backup(&app).await else { return Ok(false) };
    core.restore(&path, &secret).await.map(|()| true)
}
