//! The user's settings.

use rusqlite::OptionalExtension;
use serde::de::DeserializeOwned;

use crate::{Result, Vault, VaultError};

/// Reads JSON that a caller has stored. What can't be read is an error, and never a default.
pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|_| VaultError::Undecodable)
}

impl Vault {
    pub fn decoded_setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.setting(name)?.as_deref().map(decode).transpose()
    }
    pub fn setting(&self, name: &str) -> Result<Option<String>> {
        Ok(self
            .db()
            .query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get(0))
            .optional()?)
    }

    pub fn set_setting(&self, name: &str, value: &str) -> Result<()> {
        self.db().execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, value])?;
        Ok(())
    }
}
