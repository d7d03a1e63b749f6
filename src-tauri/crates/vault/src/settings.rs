//! The user's settings.

use rusqlite::OptionalExtension;

use crate::{Result, Vault};

impl Vault {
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
