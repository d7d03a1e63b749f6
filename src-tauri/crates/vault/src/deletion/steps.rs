//! Writing in steps so short that no one waits, and so small that they fit a full disk.

use std::{
    thread,
    time::{Duration, Instant},
};

use rusqlite::Transaction;

use crate::{
    Result, Vault, VaultError,
    database::{self, PATIENCE, POLL},
    reserve, snapshots,
};

/// A step grows until it takes about this long.
const STEP: Duration = Duration::from_millis(40);
const FIRST_COUNT: i64 = 8;
const MOST_COUNT: i64 = 1 << 12;

impl Vault {
    /// Calls `step` with how much to do, each time in a transaction of its own, until it says that
    /// there is no more. Other threads and processes have their turn in between.
    pub(super) fn in_steps(&self, step: impl Fn(&Transaction, i64) -> Result<bool>) -> Result<()> {
        let (mut count, mut most, mut failures) = (FIRST_COUNT, MOST_COUNT, 0);
        loop {
            match self.commit(|db| Ok((Instant::now(), step(db, count)?, Instant::now()))) {
                Ok((_, false, _)) => return Ok(()),
                Ok((began, true, ended)) => {
                    count = if ended - began < STEP { count * 2 } else { count / 2 }.clamp(1, most);
                    failures = 0;
                    thread::sleep(2 * POLL);
                }
                Err(VaultError::DiskFull) => {
                    match (failures, count) {
                        (0, _) => self.folder().into_iter().for_each(reserve::release),
                        (_, 2..) => (count, most, failures) = (count / 2, count / 2, 0),
                        (1, _) => self.folder().into_iter().try_for_each(snapshots::drop_cache)?,
                        _ => return Err(VaultError::DiskFull),
                    }
                    failures += 1;
                    // The log still has the room that the failed step took.
                    database::empty_log(&mut self.db()).ok();
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Makes one small change, on a full disk too.
    pub(crate) fn make_room_for(&self, change: impl Fn(&Transaction) -> Result<()>) -> Result<()> {
        self.in_steps(|db, _| change(db).map(|()| false))
    }

    /// Ends a deletion: neither the cache nor the log keeps what was deleted, and the disk gets the
    /// space back.
    pub(super) fn purge(&self) -> Result<()> {
        self.sweep_cache()?;
        self.shrink()?;

        let started = Instant::now();
        while !self.empty_log()? {
            if started.elapsed() > PATIENCE {
                return Err(VaultError::Busy);
            }
            thread::sleep(STEP);
        }
        self.folder().into_iter().for_each(reserve::keep);
        Ok(())
    }

    pub(super) fn shrink(&self) -> Result<()> {
        let free_pages = |db: &Transaction| {
            db.query_row("PRAGMA freelist_count", [], |row| row.get::<_, i64>(0))
        };
        self.in_steps(|db, count| {
            let before = free_pages(db)?;
            let mut vacuum = db.prepare(&format!("PRAGMA incremental_vacuum({count})"))?;
            vacuum.query_map([], |_| Ok(()))?.collect::<rusqlite::Result<()>>()?;
            Ok((1..before).contains(&free_pages(db)?))
        })
    }

    fn empty_log(&self) -> Result<bool> {
        let mut db = self.db();
        match (database::empty_log(&mut db), self.folder()) {
            (Err(VaultError::DiskFull), Some(folder)) => {
                reserve::release(folder);
                database::empty_log(&mut db)
            }
            (emptied, _) => emptied,
        }
    }

    pub(crate) fn commit<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        let outcome = change(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }
}
