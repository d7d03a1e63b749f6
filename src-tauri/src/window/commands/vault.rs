//! The commands that open, lock and look after the vault.

use carrel_core::{Result, Settings, VaultState};
use tauri::command;

use super::Core;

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
pub async fn lock_vault(core: Core<'_>, passphrase: Option<String>) -> Result<()> {
    core.lock_vault(passphrase.as_deref()).await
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
