//! The user's settings, and the cache of snapshots that they govern.

use carrel_vault::Vault;

use crate::{Carrel, Error, Result, Settings, carrel::blocking};

const NAME: &str = "settings";

pub(crate) fn read(vault: &Vault) -> Result<Settings> {
    Ok(vault.setting(NAME)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

impl Carrel {
    pub fn settings(&self) -> Result<Settings> {
        read(&*self.vault()?)
    }

    /// A lower quota takes effect at once.
    pub async fn set_settings(&self, settings: Settings) -> Result<()> {
        self.vault()?
            .set_setting(NAME, &serde_json::to_string(&settings).map_err(Error::failed)?)?;
        self.shrink_cache(settings.cache_quota_bytes).await
    }

    /// The size of all snapshots.
    pub fn cache_bytes(&self) -> Result<u64> {
        Ok(self.vault()?.snapshot_bytes()?)
    }

    /// Chats and documents stay. The model reads them again when it needs them.
    pub async fn clear_cache(&self) -> Result<()> {
        self.shrink_cache(0).await
    }

    async fn shrink_cache(&self, bytes: u64) -> Result<()> {
        let vault = self.vault()?;
        Ok(blocking(move || vault.evict_snapshots(bytes)).await?)
    }
}
