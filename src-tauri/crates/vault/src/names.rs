//! The names and paths that a document was added by.
//!
//! The same content is stored once, whatever it is called. The library lists it by its first name,
//! and each chat, table and collection keeps the name that it got there.

use std::path::Path;

use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

use crate::{Result, Vault, paths, search};

/// How a document is known.
#[derive(Debug, Clone, Copy)]
pub enum Known<'a> {
    Name(&'a str),
    /// By that name, from a path that was not recorded.
    NameAlone(&'a str),
    Path(&'a Path),
    Content(&'a [u8]),
}

impl Vault {
    /// The ids of the documents that are known so.
    pub fn documents_known(&self, by: Known) -> Result<Vec<String>> {
        let (condition, value) = match by {
            Known::Name(name) => ("document_names.name = CAST(? AS TEXT)", name.into()),
            Known::NameAlone(name) => {
                ("document_names.name = CAST(? AS TEXT) AND digest = x''", name.into())
            }
            Known::Path(path) => ("digest = ?", paths::digest(path).to_vec()),
            Known::Content(bytes) => ("sha256 = ?", Sha256::digest(bytes).to_vec()),
        };
        let db = self.db();
        let mut select = db.prepare(&format!(
            "SELECT DISTINCT id FROM documents JOIN document_names ON document = id
             WHERE discarded_at IS NULL AND {condition}"
        ))?;
        Ok(select.query_map([value], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    /// Everywhere that it goes by the name `old`.
    pub fn rename_document(&self, id: &str, old: &str, new: &str) -> Result<()> {
        self.document(id)?;
        self.commit(|db| {
            for (table, key) in [
                ("documents", "id"),
                ("document_names", "document"),
                ("collection_documents", "document"),
                ("chat_documents", "document"),
                ("review_rows", "document"),
            ] {
                let update =
                    format!("UPDATE OR REPLACE {table} SET name = ? WHERE {key} = ? AND name = ?");
                db.execute(&update, [new, id, old])?;
            }
            index(db, id)
        })
    }

    /// Each name that is not its document's first, after that document's id.
    pub fn later_names(&self) -> Result<Vec<(String, String)>> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT DISTINCT id, document_names.name FROM documents
             JOIN document_names ON document = id WHERE document_names.name != documents.name",
        )?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }
}

/// Search finds the document by any of its names.
pub(crate) fn add(db: &Connection, document: &str, name: &str, path: &Path) -> Result<()> {
    let insert = "INSERT OR IGNORE INTO document_names VALUES (?, ?, ?)";
    if db.execute(insert, params![document, name, paths::digest(path)])? == 0 {
        return Ok(());
    }
    index(db, document)
}

pub(crate) fn index(db: &Connection, document: &str) -> Result<()> {
    let all = "SELECT group_concat(DISTINCT name) FROM document_names WHERE document = ?";
    search::index_name(db, document, &db.query_row(all, [document], |row| row.get::<_, String>(0))?)
}
