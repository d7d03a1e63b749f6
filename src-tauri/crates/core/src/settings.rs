//! The user's settings, and the cache of snapshots that they govern.

use std::{fs, io::Write, path::Path, time::Duration};

use carrel_vault::Vault;

use crate::{Carrel, Error, Preferences, Result, Settings, carrel::blocking};

const NAME: &str = "settings";
const PREFERENCES: &str = "preferences.json";

pub(crate) fn read(vault: &Vault) -> Result<Settings> {
    Ok(vault.setting(NAME)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

pub(crate) fn preferences_in(home: &Path) -> Preferences {
    serde_json::from_slice(&fs::read(home.join(PREFERENCES)).unwrap_or_default())
        .unwrap_or_default()
}

impl Carrel {
    pub fn settings(&self) -> Result<Settings> {
        read(&*self.stored_vault()?)
    }

    /// A lower quota takes effect at once. Locking by itself takes the vault out of the keychain.
    pub async fn set_settings(&self, settings: Settings) -> Result<()> {
        let vault = self.stored_vault()?;
        if settings.lock_seconds > 0 {
            vault.leave_keychain()?;
        }
        vault.set_setting(NAME, &serde_json::to_string(&settings).map_err(Error::failed)?)?;
        self.shrink_cache(settings.cache_quota_bytes).await
    }

    /// Read anew each time, because another process may have changed them.
    pub fn preferences(&self) -> Preferences {
        preferences_in(&self.config.home)
    }

    /// A new budget holds from the next question on.
    pub fn set_preferences(&self, preferences: Preferences) -> Result<()> {
        if preferences.memory_budget_bytes != self.preferences().memory_budget_bytes {
            self.unload_idle(Duration::ZERO);
        }
        self.write_file(PREFERENCES, &serde_json::to_vec(&preferences).map_err(Error::failed)?)
    }

    /// Replaces a plain file of the data folder in one step. Only its owner can read it.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let written = tempfile::NamedTempFile::new_in(self.home()?).and_then(|mut file| {
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            Ok(file.persist(self.config.home.join(name))?)
        });
        written
            .map(drop)
            .map_err(|error| Error::failed(format!("The choice can't be saved: {error}")))
    }

    /// The size of all snapshots.
    pub fn cache_bytes(&self) -> Result<u64> {
        Ok(self.stored_vault()?.snapshot_bytes()?)
    }

    /// Chats and documents stay. The model reads them again when it needs them.
    pub async fn clear_cache(&self) -> Result<()> {
        self.shrink_cache(0).await
    }

    async fn shrink_cache(&self, bytes: u64) -> Result<()> {
        let vault = self.stored_vault()?;
        Ok(blocking(move || vault.evict_snapshots(bytes)).await?)
    }
}
