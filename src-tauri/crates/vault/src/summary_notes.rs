//! The finished sections of summaries, so that none has to be written twice.

use rusqlite::{OptionalExtension, params};
use sha2::{Digest, Sha256};

use crate::{Result, Vault};

impl Vault {
    /// `recipe` holds all that the note depends on: the model, and what it was given.
    pub fn summary_note(&self, document: &str, recipe: &str) -> Result<Option<String>> {
        let select = "SELECT text FROM summary_notes WHERE document = ? AND digest = ?";
        let key = params![document, &Sha256::digest(recipe)[..]];
        Ok(self.db().query_row(select, key, |row| row.get(0)).optional()?)
    }

    /// Does nothing if the document has been removed meanwhile.
    pub fn set_summary_note(&self, document: &str, recipe: &str, text: &str) -> Result<()> {
        self.db().execute(
            "INSERT OR REPLACE INTO summary_notes SELECT id, ?, ? FROM documents WHERE id = ?",
            params![&Sha256::digest(recipe)[..], text, document],
        )?;
        Ok(())
    }
}
