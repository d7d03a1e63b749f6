//! Deleting for good, without holding anyone up.
//!
//! A chat or a document is first discarded, which hides it and can be undone. Then it is doomed, in
//! one small write after which nothing brings it back. Last, its rows are overwritten in short steps.
//! If those are cut off, the next deletion goes on with them.

mod steps;
#[cfg(test)]
mod tests;

use std::fs::{File, TryLockError};

use rusqlite::{Connection, Transaction, params};

use crate::{Result, Vault, error::changed};

/// Overwriting one passage's words in the index costs about as much as merging so many passages'.
const MERGED_FOR_ONE: i64 = 200;
/// The name of a setting that is there while the index holds deleted words.
const UNMERGED: &str = "index must be merged";

impl Vault {
    /// Hides a chat until [`Vault::delete_discarded`], or with false brings it back.
    pub fn set_chat_discarded(&self, id: &str, discarded: bool) -> Result<()> {
        self.set_discarded("chats", "chat", id, discarded)
    }

    /// The same for a document, which takes its rows in tables along.
    pub fn set_document_discarded(&self, id: &str, discarded: bool) -> Result<()> {
        self.set_discarded("documents", "document", id, discarded)
    }

    pub fn delete_chat(&self, id: &str) -> Result<()> {
        let doom = "UPDATE chats SET discarded_at = 0 WHERE id = ?";
        self.delete(|db| changed(db.execute(doom, [id])?, "chat"))
    }

    pub fn delete_review(&self, id: &str) -> Result<()> {
        for column in self.review(id)?.columns {
            self.delete_rows("cells", "review_column", &column.id.to_string())?;
        }
        self.delete(|db| changed(db.execute("DELETE FROM reviews WHERE id = ?", [id])?, "table"))
    }

    /// Removes the file, its text, its index, its snapshots and its rows in tables. Chats about it
    /// stay, with what they quoted.
    pub fn remove_document(&self, id: &str) -> Result<()> {
        self.delete(|db| doom_document(db, id))
    }

    /// Deletes what was discarded at least so many seconds ago. Unless that is all of it, this
    /// leaves the work to a deletion that is under way.
    pub fn delete_discarded(&self, seconds: u32) -> Result<()> {
        // Looking first takes no lock. The clock may have been set back.
        let is_due =
            format!("discarded_at IS NOT NULL AND abs(unixepoch() - discarded_at) >= {seconds}");
        let chats = ids(&self.db(), &format!("SELECT id FROM chats WHERE {is_due}"))?;
        let documents = format!("SELECT id FROM documents WHERE {is_due}");
        if chats.is_empty() && ids(&self.db(), &documents)?.is_empty() {
            return Ok(());
        }
        if let Some(Err(TryLockError::WouldBlock)) =
            self.deletion_lock()?.filter(|_| seconds > 0).map(|lock| lock.try_lock())
        {
            return Ok(());
        }
        self.delete(|db| {
            db.execute(&format!("UPDATE chats SET discarded_at = 0 WHERE {is_due}"), [])?;
            ids(db, &documents)?.iter().try_for_each(|id| doom_document(db, id))
        })
    }

    /// Makes a small change, which may doom chats and documents, and leaves no trace of what it
    /// deleted: not in the index, the log or the cache.
    pub(crate) fn delete(&self, change: impl Fn(&Transaction) -> Result<()>) -> Result<()> {
        self.make_room_for(change)?;
        let lock = self.deletion_lock()?;
        lock.as_ref().map(File::lock).transpose()?;
        let doomed =
            |table| ids(&self.db(), &format!("SELECT id FROM {table} WHERE discarded_at = 0"));
        for chat in doomed("chats")? {
            self.delete_rows("messages", "chat", &chat)?;
            self.delete_rows("chats", "id", &chat)?;
        }
        for document in doomed("documents")? {
            // First, so that what follows has pages to write to on a full disk.
            self.delete_rows("originals", "document", &document)?;
            self.delete_passages(&document)?;
            self.delete_rows("pages", "document", &document)?;
            self.delete_rows("former_pages", "document", &document)?;
            self.delete_rows("documents", "id", &document)?;
        }
        self.purge()
    }

    /// Deletes a doomed document that holds only the passages of another's earlier reading. The
    /// index keeps their words until a document is removed: they are no secret while theirs is here.
    pub(crate) fn delete_superseded(&self, holder: &str) -> Result<()> {
        self.mark_passages_deleted(holder)?;
        self.delete_rows("documents", "id", holder)?;
        self.shrink()
    }

    fn set_discarded(&self, table: &str, what: &'static str, id: &str, on: bool) -> Result<()> {
        let update = format!(
            "UPDATE {table} SET discarded_at = iif(?, unixepoch(), NULL)
             WHERE id = ? AND discarded_at IS NOT 0"
        );
        self.make_room_for(|db| changed(db.execute(&update, params![on, id])?, what))
    }

    fn delete_rows(&self, table: &str, column: &str, value: &str) -> Result<()> {
        self.in_steps(|db, count| delete_some(db, table, column, value, count))
    }

    /// FTS5 overwrites a row's words one by one, at many times the cost of adding them. So where
    /// it is cheaper, they are only marked as deleted, and the whole index is then written anew.
    fn delete_passages(&self, document: &str) -> Result<()> {
        let is_large = self.db().query_row(
            "SELECT count(*) * ? > (SELECT count(*) FROM passages) FROM passages WHERE document = ?",
            params![MERGED_FOR_ONE, document],
            |row| row.get::<_, bool>(0),
        )?;
        if !is_large && self.setting(UNMERGED)?.is_none() {
            return self.delete_rows("passages", "document", document);
        }
        self.mark_passages_deleted(document)?;
        // A negative number of pages begins a merge of everything, and a positive one goes on.
        self.make_room_for(|db| tell_index(db, "merge", -1))?;
        self.in_steps(|db, count| {
            let before = db.total_changes();
            tell_index(db, "merge", count)?;
            Ok(db.total_changes() - before > 1)
        })?;
        self.delete_rows("settings", "name", UNMERGED)
    }

    fn mark_passages_deleted(&self, document: &str) -> Result<()> {
        self.in_steps(|db, count| {
            db.execute("INSERT OR IGNORE INTO settings VALUES (?, 'true')", [UNMERGED])?;
            tell_index(db, "secure-delete", 0)?;
            let more = delete_some(db, "passages", "document", document, count)?;
            tell_index(db, "secure-delete", 1)?;
            Ok(more)
        })
    }

    /// One deletion at a time, or one's merge could end while another's marks are being made.
    pub(crate) fn deletion_lock(&self) -> Result<Option<File>> {
        Ok(self.folder().map(|folder| File::create(folder.join("deletion.lock"))).transpose()?)
    }
}

/// Its content can be added again from now on, as a new document.
pub(crate) fn doom_document(db: &Connection, id: &str) -> Result<()> {
    let doom = "UPDATE documents SET discarded_at = 0, sha256 = randomblob(32) WHERE id = ?";
    changed(db.execute(doom, [id])?, "document")
}

fn ids(db: &Connection, select: &str) -> Result<Vec<String>> {
    let mut select = db.prepare_cached(select)?;
    Ok(select.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

/// Tells whether there may be more.
fn delete_some(
    db: &Connection,
    table: &str,
    column: &str,
    value: &str,
    count: i64,
) -> Result<bool> {
    let some = format!("SELECT rowid FROM {table} WHERE {column} = ? LIMIT ?");
    let delete = format!("DELETE FROM {table} WHERE rowid IN ({some})");
    Ok(db.execute(&delete, params![value, count])? as i64 == count)
}

fn tell_index(db: &Connection, command: &str, value: i64) -> Result<()> {
    let insert = "INSERT INTO passage_index (passage_index, rank) VALUES (?, ?)";
    db.execute(insert, params![command, value])?;
    Ok(())
}
