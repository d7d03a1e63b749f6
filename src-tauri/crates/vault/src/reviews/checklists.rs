//! The user's saved sets of columns.

use crate::{Result, Vault, error::changed};

impl Vault {
    /// Each one's name and columns, by name.
    pub fn checklists(&self) -> Result<Vec<(String, String)>> {
        let db = self.db();
        let mut select = db.prepare("SELECT name, columns FROM checklists ORDER BY name")?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }

    /// False if the name is taken.
    pub fn add_checklist(&self, name: &str, columns: &str) -> Result<bool> {
        Ok(self.db().execute("INSERT OR IGNORE INTO checklists VALUES (?, ?)", [name, columns])?
            > 0)
    }

    pub fn delete_checklist(&self, name: &str) -> Result<()> {
        let delete = "DELETE FROM checklists WHERE name = ?";
        self.delete(|db| changed(db.execute(delete, [name])?, "checklist of your own"))
    }
}
