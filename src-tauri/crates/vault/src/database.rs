//! Making, opening and copying `vault.db` under its key, and bringing its schema up to date.

use std::{path::Path, thread, time::Duration};

use data_encoding::HEXLOWER;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use rusqlite_migration::{M, Migrations};
use zeroize::Zeroizing;

use crate::{Result, VaultError, keys::Key, paths, snapshots};

pub(crate) const NAME: &str = "vault.db";
/// SQLite's own files, which belong to one database and would spoil another.
pub(crate) const COMPANIONS: [&str; 2] = ["vault.db-wal", "vault.db-shm"];

/// A released migration is never edited: a change of schema is a new file at the end.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../migrations/1.sql")),
    M::up(include_str!("../migrations/2.sql")),
    M::up(include_str!("../migrations/3.sql")),
    M::up(include_str!("../migrations/4.sql")),
    M::up(include_str!("../migrations/5.sql")),
    M::up(include_str!("../migrations/6.sql")),
    M::up(include_str!("../migrations/7.sql")),
    M::up(include_str!("../migrations/8.sql")),
];

/// A writer looks this often for its turn, so that it gets one between two steps of a deletion.
pub(crate) const POLL: Duration = Duration::from_millis(2);
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// SQLite would take a missing or empty file for a new database.
pub(crate) fn is_in(folder: &Path) -> bool {
    folder.join(NAME).metadata().is_ok_and(|file| file.len() > 0)
}

pub(crate) fn create(db: Connection, master: &Key) -> Result<Connection> {
    migrate(configure(db, master, "PRAGMA auto_vacuum = INCREMENTAL")?)
}

/// On a disk too full for the index that processes share, it is opened for this process alone, so
/// that its owner can still read it, back it up and delete from it.
pub(crate) fn open(folder: &Path, master: &Key) -> Result<Connection> {
    let alone = || migrate(connect(folder, master, "PRAGMA locking_mode = EXCLUSIVE")?);
    match connect(folder, master, "").and_then(migrate) {
        Err(VaultError::DiskFull) => {}
        opened => return opened,
    }
    match alone() {
        // A migration needs room.
        Err(VaultError::DiskFull) => snapshots::drop_cache(folder).and_then(|()| alone()),
        opened => opened,
    }
}

/// Whether `master` opens the database in `folder`, and every page of it is as it was written.
pub(crate) fn is_sound(folder: &Path, master: &Key) -> Result<bool> {
    let check = |mut db: Connection| {
        empty_log(&mut db)?;
        Ok(!db.prepare("PRAGMA cipher_integrity_check")?.exists([])?)
    };
    match connect(folder, master, "").and_then(check) {
        Err(VaultError::Damaged | VaultError::DatabaseLost) => Ok(false),
        checked => checked,
    }
}

pub(crate) fn is_shared(db: &Connection) -> Result<bool> {
    Ok(db.query_row("PRAGMA locking_mode", [], |row| row.get::<_, String>(0))? == "normal")
}

/// Writes what `db` holds to the empty file at `path`, under the key `master`. `on_open` is called
/// as soon as the file's name is no longer needed.
pub(crate) fn copy(
    db: &Connection,
    path: &Path,
    master: &Key,
    on_open: impl FnOnce(),
) -> Result<()> {
    let key = key_literal(master);
    db.execute("ATTACH CAST(? AS TEXT) AS copy KEY ?", params![paths::to_bytes(path), *key])?;
    let fill = || {
        db.execute_batch(&format!(
            "PRAGMA copy.journal_mode = OFF;
             PRAGMA copy.synchronous = OFF;
             PRAGMA copy.auto_vacuum = INCREMENTAL;
             PRAGMA copy.user_version = {};",
            MIGRATIONS.len()
        ))?;
        on_open();
        db.execute_batch("BEGIN DEFERRED; SELECT sqlcipher_export('copy'); COMMIT")
    };
    let filled = fill().map_err(VaultError::Copy);
    if !db.is_autocommit() {
        db.execute_batch("ROLLBACK")?;
    }
    db.execute_batch("DETACH copy")?;
    filled
}

/// Until the write-ahead log is emptied, it still holds the old pages. This keeps writers out while
/// it waits for readers, so it waits only for a moment, and tells whether that was enough.
pub(crate) fn empty_log(db: &mut Connection) -> Result<bool> {
    db.busy_timeout(10 * POLL)?;
    let blocked = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    db.busy_handler(Some(wait_for_turn))?;
    Ok(!blocked?)
}

pub(crate) fn connect(folder: &Path, master: &Key, first: &str) -> Result<Connection> {
    if !is_in(folder) {
        return Err(VaultError::DatabaseLost);
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = configure(Connection::open_with_flags(folder.join(NAME), flags)?, master, first)?;
    match version(&db)? {
        0 => Err(VaultError::DatabaseLost),
        version if version > MIGRATIONS.len() => Err(VaultError::TooNew),
        _ => Ok(db),
    }
}

/// Keys a new connection. `first` is a pragma that must come before the file is read.
fn configure(mut db: Connection, master: &Key, first: &str) -> Result<Connection> {
    // Plain SQLite would take the key without a word, and write in the clear.
    db.query_row("PRAGMA cipher_version", [], |_| Ok(()))
        .optional()?
        .ok_or(VaultError::NoCipher)?;
    db.execute_batch(&Zeroizing::new(format!("PRAGMA key = \"{}\"", *key_literal(master))))?;
    db.busy_handler(Some(wait_for_turn))?;
    db.execute_batch(&format!(
        "PRAGMA cipher_log_level = NONE;
         PRAGMA cipher_compatibility = 4;
         {first};
         PRAGMA temp_store = MEMORY;
         PRAGMA secure_delete = ON;
         PRAGMA foreign_keys = ON;
         PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;"
    ))?;
    // A deferred transaction that turns into a write fails at once if another process has written.
    db.set_transaction_behavior(rusqlite::TransactionBehavior::Immediate);
    Ok(db)
}

fn migrate(mut db: Connection) -> Result<Connection> {
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        _ => VaultError::Damaged,
    })?;
    Ok(db)
}

fn version(db: &Connection) -> Result<usize> {
    Ok(db.query_row("PRAGMA user_version", [], |row| row.get::<_, u32>(0))? as usize)
}

fn key_literal(master: &Key) -> Zeroizing<String> {
    let key = Key::derive(master.bytes(), "carrel vault.db");
    Zeroizing::new(format!("x'{}'", *Zeroizing::new(HEXLOWER.encode(key.bytes()))))
}

fn wait_for_turn(attempts: i32) -> bool {
    thread::sleep(POLL);
    POLL * attempts.unsigned_abs() < PATIENCE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checklist_that_held_only_columns_keeps_them() {
        let mut db =
            configure(Connection::open_in_memory().unwrap(), &Key::random().unwrap(), "").unwrap();
        Migrations::from_slice(&MIGRATIONS[..7]).to_latest(&mut db).unwrap();
        db.execute(r#"INSERT INTO checklists VALUES ('Mine', '[{"question":"Who?"}]')"#, [])
            .unwrap();
        let stored: String = migrate(db)
            .unwrap()
            .query_row("SELECT definition FROM checklists", [], |row| row.get(0))
            .unwrap();
        assert_eq!(
            stored,
            r#"{"name":"Mine","columns":[{"question":"Who?"}],"signs":[],"key_facts":[],"is_own":true}"#
        );
    }

    #[test]
    fn a_vault_of_version_1_keeps_each_name_each_cell_and_each_question_of_the_users() {
        let mut db =
            configure(Connection::open_in_memory().unwrap(), &Key::random().unwrap(), "").unwrap();
        Migrations::from_slice(&MIGRATIONS[..1]).to_latest(&mut db).unwrap();
        db.execute_batch(
            r#"INSERT INTO documents VALUES ('d', x'00', 'bolt.pdf', 'pdf', 1, 1, '[]', NULL, 0);
               INSERT INTO reviews VALUES ('r', '["Who?", "When?"]');
               INSERT INTO collections (id, name) VALUES ('c', 'Bolt');
               INSERT INTO collection_documents VALUES ('c', 'd');
               INSERT INTO chats (id, review, head) VALUES
                   ('acme', NULL, 2), ('row', 'r', 6), ('asked on', 'r', 12), ('bare', 'r', NULL);
               INSERT INTO chat_documents SELECT id, 'd', 0 FROM chats ORDER BY rowid;
               INSERT INTO messages (chat, parent, from_user, text, details) VALUES
                   ('acme', NULL, 1, 'Who?', ''),
                   ('acme', 1, 0, 'She.', '{"citations": [{"document": "d", "file": "acme.pdf"}]}'),
                   ('row', NULL, 1, 'Who?', '{"alone": true}'), ('row', 3, 0, 'He.', '{}'),
                   ('row', 4, 1, 'When?', '{"alone": true}'), ('row', 5, 0, 'May.', '{}'),
                   ('asked on', NULL, 1, 'Who?', '{"alone": true}'), ('asked on', 7, 0, 'We.', '{}'),
                   ('asked on', 8, 1, 'When?', '{"alone": true}'), ('asked on', 9, 0, 'Now.', '{}'),
                   ('asked on', 10, 1, 'Why?', '{"alone": false}'), ('asked on', 11, 0, 'So.', '{}');"#,
        )
        .unwrap();
        let db = migrate(db).unwrap();
        let all = |select: &str| -> String {
            let joined =
                format!("WITH found (it) AS ({select}) SELECT group_concat(it, ', ') FROM found");
            db.query_row(&joined, [], |row| row.get(0)).unwrap()
        };
        assert_eq!(all("SELECT name FROM chat_documents WHERE chat = 'acme'"), "acme.pdf");
        assert_eq!(all("SELECT name FROM collection_documents"), "bolt.pdf");
        assert_eq!(all("SELECT name FROM review_rows"), "bolt.pdf, bolt.pdf, bolt.pdf");
        assert_eq!(
            all("SELECT review_row || (definition ->> 'question') || text FROM cells
                 JOIN review_columns ON review_columns.id = review_column ORDER BY cells.id"),
            "2Who?He., 2When?May., 3Who?We., 3When?Now."
        );
        assert_eq!(
            all("SELECT id FROM chats WHERE discarded_at IS NULL ORDER BY id"),
            "acme, asked on"
        );
    }
}
