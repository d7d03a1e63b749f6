//! Opening `vault.db` under its key, and bringing its schema up to date.

use std::{path::Path, time::Duration};

use data_encoding::HEXLOWER;
use rusqlite::{Connection, OptionalExtension};
use rusqlite_migration::{M, Migrations};
use zeroize::Zeroizing;

use crate::{Result, VaultError, keys::Key};

pub(crate) const NAME: &str = "vault.db";

/// A released migration is never edited: a change of schema is a new file at the end.
const MIGRATIONS: &[M] = &[M::up(include_str!("../migrations/1.sql"))];

/// On a disk too full for the index that processes share, it is opened for this process alone, so
/// that its owner can still read it and back it up.
pub(crate) fn open(folder: &Path, master: &Key) -> Result<Connection> {
    let connect = || Connection::open(folder.join(NAME));
    match prepare(connect()?, master) {
        Err(VaultError::DiskFull) => {
            let db = connect()?;
            db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
            prepare(db, master)
        }
        opened => opened,
    }
}

pub(crate) fn is_shared(db: &Connection) -> Result<bool> {
    Ok(db.query_row("PRAGMA locking_mode", [], |row| row.get::<_, String>(0))? == "normal")
}

/// Keys a new connection, and migrates what it holds.
pub(crate) fn prepare(mut db: Connection, master: &Key) -> Result<Connection> {
    // Plain SQLite would take the key without a word, and write in the clear.
    db.query_row("PRAGMA cipher_version", [], |_| Ok(()))
        .optional()?
        .ok_or(VaultError::NoCipher)?;

    let key =
        Zeroizing::new(HEXLOWER.encode(Key::derive(master.bytes(), "carrel vault.db").bytes()));
    db.execute_batch(&Zeroizing::new(format!("PRAGMA key = \"x'{}'\"", *key)))?;
    db.busy_timeout(Duration::from_secs(60))?;
    db.execute_batch(
        "PRAGMA cipher_log_level = NONE;
         PRAGMA cipher_compatibility = 4;
         PRAGMA temp_store = MEMORY;
         PRAGMA secure_delete = ON;
         PRAGMA foreign_keys = ON;
         PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;",
    )?;
    // A deferred transaction that turns into a write fails at once if another process has written.
    db.set_transaction_behavior(rusqlite::TransactionBehavior::Immediate);

    let version: usize =
        db.query_row("PRAGMA user_version", [], |row| row.get::<_, u32>(0))? as usize;
    if version > MIGRATIONS.len() {
        return Err(VaultError::TooNew);
    }
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        _ => VaultError::Damaged,
    })?;
    Ok(db)
}

/// Ends a deletion: until the write-ahead log is emptied, it still holds the old pages.
pub(crate) fn purge(db: &Connection) -> Result<()> {
    let blocked: bool = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if blocked { Err(VaultError::Busy) } else { Ok(()) }
}
