//! The user's saved sets of columns.

use crate::{Result, Vault, error::changed};

impl Vault {
    /// Each one's definition, in the order of their names.
    pub fn checklists(&self) -> Result<Vec<String>> {
        let db = self.db();
        let mut select = db.prepare("SELECT definition FROM checklists ORDER BY name")?;
        Ok(select.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    /// False if the name is taken.
    pub fn add_checklist(&self, name: &str, definition: &str) -> Result<bool> {
        Ok(self
            .db()
            .execute("INSERT OR IGNORE INTO checklists VALUES (?, ?)", [name, definition])?
            > 0)
    }

    pub fn delete_checklist(&self, name: &str) -> Result<()> {
        let delete = "DELETE FROM checklists WHERE name = ?";
        self.delete(|db| changed(db.execute(delete, [name])?, "checklist of your own"))
    }
}
