//! The queue of files that wait to be read. A file leaves it when it is added or withdrawn.

use std::path::PathBuf;

use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::{
    DocumentRow, Result, Vault, chats, collections, error::found, paths, reviews, watched,
};

/// Where a file goes besides the library.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Destination {
    pub chat: Option<String>,
    pub collection: Option<String>,
    pub review: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Waiting,
    Reading,
    /// It needs a password.
    Locked,
    Failed,
}

/// Each lane is worked off by itself, so that one file never waits for a whole folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Batch,
    /// Files that were added, or tried again, one by one.
    Single,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ImportRow {
    pub id: i64,
    pub path: PathBuf,
    pub destination: Destination,
    pub stage: Stage,
    pub error: Option<String>,
    /// Whether a watched folder brought it, and not the user.
    pub watched: bool,
}

const COLUMNS: &str = "id, path, chat, collection, stage, error, review, watched IS NOT NULL";

fn import_row(row: &Row) -> rusqlite::Result<ImportRow> {
    Ok(ImportRow {
        id: row.get(0)?,
        path: paths::from_bytes(row.get(1)?),
        destination: Destination {
            chat: row.get(2)?,
            collection: row.get(3)?,
            review: row.get(6)?,
        },
        stage: match row.get::<_, String>(4)?.as_str() {
            "waiting" => Stage::Waiting,
            "reading" => Stage::Reading,
            "locked" => Stage::Locked,
            _ => Stage::Failed,
        },
        error: row.get(5)?,
        watched: row.get(7)?,
    })
}

impl Vault {
    /// A file that is already on its way to `to` keeps its place. One that is held starts again.
    pub fn queue_imports(&self, files: &[PathBuf], to: &Destination) -> Result<()> {
        to.chat.as_deref().map(|id| self.chat(id)).transpose()?;
        to.collection.as_deref().map(|id| self.collection(id)).transpose()?;
        to.review.as_deref().map(|id| self.review(id)).transpose()?;
        let mut db = self.db();
        let transaction = db.transaction()?;
        let same =
            "path = ?1 AND chat IS ?2 AND collection IS ?3 AND review IS ?4 AND watched IS NULL";
        let forget = format!("DELETE FROM imports WHERE {same} AND stage IN ('locked', 'failed')");
        let insert = format!(
            "INSERT INTO imports (path, chat, collection, review, single) SELECT ?1, ?2, ?3, ?4, ?5
             WHERE NOT EXISTS (SELECT 1 FROM imports WHERE {same})"
        );
        for path in files.iter().map(|file| paths::to_bytes(file)) {
            let row = params![path, to.chat, to.collection, to.review, files.len() == 1];
            transaction.prepare_cached(&forget)?.execute(&row[..4])?;
            transaction.prepare_cached(&insert)?.execute(row)?;
        }
        Ok(transaction.commit()?)
    }

    /// The first `limit` files of each stage and destination, oldest first.
    pub fn imports(&self, limit: u32) -> Result<Vec<ImportRow>> {
        let db = self.db();
        let mut select = db.prepare_cached(&format!(
            "SELECT {COLUMNS} FROM (
                 SELECT *, row_number() OVER (PARTITION BY stage, chat, collection, review ORDER BY id) AS n
                 FROM imports)
             WHERE n <= ? ORDER BY id"
        ))?;
        Ok(select.query_map([limit], import_row)?.collect::<rusqlite::Result<_>>()?)
    }

    /// All files that are on their way to a chat or a collection, or are held back from it.
    pub fn imports_for(
        &self,
        chat: Option<&str>,
        collection: Option<&str>,
    ) -> Result<Vec<ImportRow>> {
        let db = self.db();
        let mut select = db.prepare_cached(&format!(
            "SELECT {COLUMNS} FROM imports
             WHERE chat = ?1 OR collection = ?2 OR chat IN (SELECT id FROM chats WHERE collection = ?2)
             ORDER BY id"
        ))?;
        Ok(select.query_map([chat, collection], import_row)?.collect::<rusqlite::Result<_>>()?)
    }

    /// How many files are waiting or being read, and how many are locked or have failed.
    pub fn count_imports(&self) -> Result<(u32, u32)> {
        Ok(self.db().query_row(
            "SELECT count(*) FILTER (WHERE stage IN ('waiting', 'reading')),
                    count(*) FILTER (WHERE stage IN ('locked', 'failed')) FROM imports",
            [],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?)
    }

    pub fn has_import(&self, id: i64) -> Result<bool> {
        Ok(self.db().prepare_cached("SELECT 1 FROM imports WHERE id = ?")?.exists([id])?)
    }

    /// Marks the lane's next file as being read, and gives it with its password. What the user
    /// added goes before what a watched folder did.
    pub fn claim_import(&self, lane: Lane) -> Result<Option<(ImportRow, Option<String>)>> {
        let db = self.db();
        // Apart from the update, so that looking at an empty queue takes no write lock.
        let next = db.query_row(
            "SELECT id FROM imports WHERE stage = 'waiting' AND single = ?
             ORDER BY watched IS NOT NULL, id LIMIT 1",
            [lane == Lane::Single],
            |row| row.get::<_, i64>(0),
        );
        let Some(id) = next.optional()? else { return Ok(None) };
        let claim = format!(
            "UPDATE imports SET stage = 'reading' WHERE id = ? RETURNING {COLUMNS}, password"
        );
        Ok(db.query_one(&claim, [id], |row| Ok((import_row(row)?, row.get(8)?))).optional()?)
    }

    /// Takes a file off the queue, and puts its document where it was bound.
    pub fn finish_import(&self, id: i64, document: &DocumentRow) -> Result<()> {
        type Bound = (Option<String>, Option<String>, Option<String>, Option<i64>);
        let mut db = self.db();
        let transaction = db.transaction()?;
        let bound = transaction.query_one(
            "DELETE FROM imports WHERE id = ? RETURNING chat, collection, review, watched",
            [id],
            |row| Bound::try_from(row),
        );
        let (chat, collection, review, file) = found(bound, "queued file")?;
        if let Some(chat) = chat {
            chats::attach(&transaction, &chat, document)?;
        }
        if let Some(collection) = collection {
            collections::join(&transaction, &collection, document)?;
        }
        if let Some(review) = review {
            reviews::add_row(&transaction, &review, document)?;
        }
        if let Some(file) = file {
            watched::set_document(&transaction, file, Some(&document.id))?;
        }
        Ok(transaction.commit()?)
    }

    /// Keeps a file back until the user tries it again: for a password, or with its failure.
    pub fn hold_import(&self, id: i64, locked: bool, error: Option<&str>) -> Result<()> {
        self.make_room_for(|db| {
            db.execute(
                "UPDATE imports SET stage = iif(?, 'locked', 'failed'), error = ?, password = NULL
                 WHERE id = ?",
                params![locked, error, id],
            )?;
            drop_old_versions(db, &format!("id = {id}"))
        })
    }

    /// Lets a file wait again, if it is still marked as being read.
    pub fn release_import(&self, id: i64) -> Result<()> {
        let release = "UPDATE imports SET stage = 'waiting' WHERE id = ? AND stage = 'reading'";
        self.db().execute(release, [id])?;
        Ok(())
    }

    /// Fails the files that a process which has died left marked as being read.
    pub fn fail_abandoned_imports(&self, error: &str) -> Result<()> {
        let fail = "UPDATE imports SET stage = 'failed', error = ? WHERE stage = 'reading'";
        self.make_room_for(|db| {
            db.execute(fail, [error])?;
            drop_old_versions(db, "stage IN ('locked', 'failed')")
        })
    }

    pub fn retry_import(&self, id: i64, password: Option<&str>) -> Result<()> {
        self.db().execute(
            "UPDATE imports
             SET stage = 'waiting', single = 1, error = NULL, password = coalesce(?, password)
             WHERE id = ? AND stage IN ('locked', 'failed')",
            params![password, id],
        )?;
        Ok(())
    }

    pub fn withdraw_import(&self, id: i64) -> Result<()> {
        self.withdraw(&format!("id = {id}"))
    }

    /// Withdraws all files that are held, or else all that are not.
    pub fn withdraw_imports(&self, held: bool) -> Result<()> {
        self.withdraw(&format!("(stage IN ('locked', 'failed')) = {held}"))
    }

    fn withdraw(&self, condition: &str) -> Result<()> {
        self.delete(|db| {
            drop_old_versions(db, condition)?;
            Ok(db.execute_batch(&format!("DELETE FROM imports WHERE {condition}"))?)
        })
    }
}

/// A watched file has changed, and its new version won't come. The old one must not answer for it.
fn drop_old_versions(db: &Connection, condition: &str) -> Result<()> {
    let select = format!("SELECT watched FROM imports WHERE watched IS NOT NULL AND {condition}");
    let files: Vec<i64> =
        db.prepare(&select)?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    files.into_iter().try_for_each(|file| watched::set_document(db, file, None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::tests::document;

    fn queue(vault: &Vault, names: &[&str], to: &Destination) {
        vault.queue_imports(&names.iter().map(PathBuf::from).collect::<Vec<_>>(), to).unwrap();
    }

    fn claim(vault: &Vault, lane: Lane) -> ImportRow {
        vault.claim_import(lane).unwrap().unwrap().0
    }

    #[test]
    fn a_single_file_has_a_lane_of_its_own_and_no_file_is_queued_twice() {
        let (vault, to) = (Vault::in_memory().unwrap(), Destination::default());
        queue(&vault, &["a", "b"], &to);
        queue(&vault, &["b", "a"], &to);
        queue(&vault, &["c"], &to);

        assert_eq!(vault.count_imports().unwrap(), (3, 0));
        assert_eq!(claim(&vault, Lane::Single).path, PathBuf::from("c"));
        assert_eq!(claim(&vault, Lane::Batch).path, PathBuf::from("a"));
        assert_eq!(vault.claim_import(Lane::Single).unwrap(), None);
    }

    #[test]
    fn a_file_joins_its_chat_and_goes_with_it() {
        let vault = Vault::in_memory().unwrap();
        let chat = vault.create_chat(&[]).unwrap();
        queue(
            &vault,
            &["a", "b"],
            &Destination { chat: Some(chat.clone()), ..Destination::default() },
        );
        let added = vault.add_document(&document("a", &["a"])).unwrap();

        vault.finish_import(claim(&vault, Lane::Batch).id, &added).unwrap();
        assert_eq!(vault.chat_documents(&chat).unwrap(), [added]);
        vault.delete_chat(&chat).unwrap();
        assert_eq!(vault.imports(9).unwrap(), []);
    }

    #[cfg(unix)]
    #[test]
    fn a_path_that_is_not_utf8_comes_back_as_it_was() {
        let vault = Vault::in_memory().unwrap();
        let latin1 = [paths::from_bytes(b"/caf\xe9.txt".to_vec())];
        vault.queue_imports(&latin1, &Destination::default()).unwrap();
        assert_eq!([claim(&vault, Lane::Single).path], latin1);
    }
}
