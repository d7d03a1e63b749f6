//! `cache.db`: plain SQLite that holds only sealed pieces, and may be thrown away at any time.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, params};

use crate::{Result, VaultError, folder::unless_missing};

const NAME: &str = "cache.db";
const PIECES_MAPPED: u32 = 8;

/// One connection for one job, so that an idle app holds none of the cache in memory.
pub(super) struct Cache(Connection);

impl Cache {
    pub fn open(folder: &Path) -> Result<Self> {
        Self::connect(folder).or_else(|error| {
            if !matches!(error, VaultError::Damaged) {
                return Err(error);
            }
            Self::delete(folder)?;
            Self::connect(folder)
        })
    }

    fn connect(folder: &Path) -> Result<Self> {
        let db = Connection::open(folder.join(NAME))?;
        // Another process's write is short. Waiting longer would cost more than a miss.
        db.busy_timeout(Duration::from_secs(10))?;
        // A write-ahead log would write each piece twice. Nothing waits for the disk, since what a
        // power cut spoils fails to open, and is a miss.
        db.execute_batch(
            "PRAGMA page_size = 65536;
             PRAGMA synchronous = OFF;
             PRAGMA secure_delete = OFF;",
        )?;
        if db.query_row("PRAGMA page_count", [], |row| row.get::<_, i64>(0))? == 0 {
            db.execute_batch("PRAGMA auto_vacuum = FULL")?;
        }
        db.execute_batch(
            "CREATE TABLE IF NOT EXISTS pieces (
                 snapshot INTEGER NOT NULL,
                 number   INTEGER NOT NULL,
                 sealed   BLOB NOT NULL,
                 PRIMARY KEY (snapshot, number)
             ) STRICT",
        )?;
        Ok(Self(db))
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(NAME).exists()
    }

    pub fn delete(folder: &Path) -> Result<()> {
        for name in [NAME, "cache.db-journal"] {
            unless_missing(fs::remove_file(folder.join(name)))?;
        }
        Ok(())
    }

    pub fn get(&self, snapshot: i64, number: u32) -> Result<Vec<u8>> {
        // Mapping anew lets go of the pages read so far, which would count as the app's memory.
        if number.is_multiple_of(PIECES_MAPPED) {
            self.0.execute_batch("PRAGMA mmap_size = 0; PRAGMA mmap_size = 2147418112")?;
        }
        let mut select =
            self.0.prepare_cached("SELECT rowid FROM pieces WHERE snapshot = ? AND number = ?")?;
        let row = select.query_row(params![snapshot, number], |row| row.get(0))?;
        let blob = self.0.blob_open(rusqlite::MAIN_DB, "pieces", "sealed", row, true)?;
        let mut sealed = vec![0; blob.len()];
        blob.read_at_exact(&mut sealed, 0)?;
        Ok(sealed)
    }

    /// Deletes the pieces of every snapshot but these.
    pub fn keep_only(&self, snapshots: &[i64]) -> Result<()> {
        let kept = serde_json::Value::from(snapshots).to_string();
        self.0.execute(
            "DELETE FROM pieces WHERE rowid IN
                 (SELECT rowid FROM pieces WHERE snapshot NOT IN (SELECT value FROM json_each(?)))",
            [kept],
        )?;
        Ok(())
    }
}

/// One snapshot on its way in. Dropped before `commit`, it takes back all that was put.
pub(super) struct Writing {
    cache: Cache,
    /// Dropped after `cache`.
    undo: Undo,
}

impl Writing {
    pub fn begin(folder: &Path) -> Result<Self> {
        let undo = Undo(Some(folder.to_owned()));
        let cache = Cache::open(folder)?;
        cache.0.execute_batch("BEGIN IMMEDIATE")?;
        Ok(Self { cache, undo })
    }

    pub fn put(&self, snapshot: i64, number: u32, sealed: &[u8]) -> Result<()> {
        let mut insert = self.cache.0.prepare_cached("INSERT INTO pieces VALUES (?, ?, ?)")?;
        insert.execute(params![snapshot, number, sealed])?;
        Ok(())
    }

    pub fn commit(mut self) -> Result<()> {
        self.cache.0.execute_batch("COMMIT")?;
        self.undo.0 = None;
        Ok(())
    }
}

/// After a write that found the disk full, SQLite leaves the rollback to the next connection.
/// Until then the disk stays full, and the vault can't be written either.
struct Undo(Option<PathBuf>);

impl Drop for Undo {
    fn drop(&mut self) {
        if let Some(folder) = &self.0
            && matches!(Cache::open(folder), Err(error) if !matches!(error, VaultError::Busy))
        {
            Cache::delete(folder).ok();
        }
    }
}
