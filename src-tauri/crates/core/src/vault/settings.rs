//! The settings that the vault keeps, and the cache of snapshots that they govern.

use std::time::Duration;

use carrel_error::Result;
use carrel_job::blocking;
use carrel_runtime::{Connection, Settings};

use super::Keeper;

/// How long a model stays in memory, unused, while the window can't be seen.
const IDLE_WHILE_HIDDEN: Duration = Duration::from_secs(60);

impl Keeper {
    pub fn settings(&self) -> Result<Settings> {
        Settings::of(&*self.access.stored_vault()?)
    }

    /// A lower quota takes effect at once. Locking by itself takes the vault out of the keychain.
    pub async fn set_settings(&self, settings: Settings) -> Result<()> {
        let vault = self.access.stored_vault()?;
        if settings.lock_seconds > 0 {
            vault.leave_keychain()?;
        }
        // First, since that may be what makes room for the setting.
        self.shrink_cache(settings.cache_quota_bytes).await?;
        settings.store(&vault)
    }

    /// Gives back the memory of each model that has been idle for as long as the settings say. Call
    /// it every few seconds.
    pub fn hibernate_if_idle(&self, hidden: bool) {
        let idle = Duration::from_secs(self.settings().unwrap_or_default().idle_seconds);
        self.runtime.unload_idle(if hidden { idle.min(IDLE_WHILE_HIDDEN) } else { idle });
    }

    /// Newest first. Those of chats are left out unless the vault is open.
    pub fn connections(&self) -> Result<Vec<Connection>> {
        self.runtime.home.connections(self.access.stored_vault().ok().as_deref())
    }

    /// The size of all snapshots.
    pub fn cache_bytes(&self) -> Result<u64> {
        Ok(self.access.stored_vault()?.snapshot_bytes()?)
    }

    /// Chats and documents stay. The model reads them again when it needs them.
    pub async fn clear_cache(&self) -> Result<()> {
        self.shrink_cache(0).await
    }

    async fn shrink_cache(&self, bytes: u64) -> Result<()> {
        let vault = self.access.stored_vault()?;
        Ok(blocking(move || vault.evict_snapshots(bytes)).await?)
    }
}
