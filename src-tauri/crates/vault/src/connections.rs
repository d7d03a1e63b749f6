//! The connections that were made to the user's own servers.

use crate::{Result, Vault};

impl Vault {
    pub fn record_connection(&self, host: &str) -> Result<()> {
        self.db().execute("INSERT INTO connections (host) VALUES (?)", [host])?;
        Ok(())
    }

    /// Each one's host, and its time in seconds since the Unix epoch. Oldest first.
    pub fn connections(&self) -> Result<Vec<(String, i64)>> {
        let db = self.db();
        let mut select = db.prepare("SELECT host, made_at FROM connections ORDER BY rowid")?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }
}
