//! Keeping a collection in step with a folder.
//!
//! A file is remembered by a digest of its path, with the size and time that it was queued at. So
//! a document that the user removes is not brought back, and its name is not kept either.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

use crate::{Result, Vault, collections, error::found, paths};

/// One look at a watched folder.
#[derive(Debug, Clone, Default)]
pub struct FolderScan {
    /// Each file with a stamp of its size and time, or with none while those are changing.
    pub files: Vec<(PathBuf, Option<String>)>,
    /// Whether a part of the folder could not be listed.
    pub partial: bool,
    /// Names the file system. An empty folder on another one is what an unplugged disk leaves.
    pub device: i64,
}

impl Vault {
    /// With `None`, the collection stops watching. Its documents stay either way.
    pub fn watch_folder(&self, collection: &str, folder: Option<&Path>) -> Result<()> {
        if self.collection(collection)?.folder.as_deref() == folder {
            return Ok(());
        }
        let mut db = self.db();
        let transaction = db.transaction()?;
        transaction.execute("DELETE FROM watched_files WHERE collection = ?", [collection])?;
        transaction.execute(
            "UPDATE collections SET folder = ?, device = NULL WHERE id = ?",
            params![folder.map(paths::to_bytes), collection],
        )?;
        transaction.commit()?;
        drop(db);
        self.purge()
    }

    /// Queues the files that are new or changed, and lets those that are gone leave the
    /// collection. Tells whether there were any.
    pub fn sync_folder(&self, collection: &str, folder: &Path, scan: &FolderScan) -> Result<bool> {
        let mut db = self.db();
        let mut known = known_files(&db, collection)?;
        let mut fresh = Vec::new();
        for (path, stamp) in &scan.files {
            let digest = Sha256::digest(paths::to_bytes(path)).to_vec();
            let old = known.remove(&digest).map(|(_, stamp)| stamp);
            if stamp.is_some() && *stamp != old {
                fresh.push((path, digest, stamp));
            }
        }
        let device = db.query_row(
            "SELECT device FROM collections WHERE id = ? AND folder = ?",
            params![collection, paths::to_bytes(folder)],
            |row| row.get::<_, Option<i64>>(0),
        );
        let same_device = found(device, "watched folder")? == Some(scan.device);
        if scan.files.is_empty() && !same_device {
            return Ok(false);
        }
        if scan.partial {
            known.clear();
        }
        let changed = !fresh.is_empty() || !known.is_empty();
        if !changed && same_device {
            return Ok(false);
        }

        let transaction = db.transaction()?;
        let set_device = "UPDATE collections SET device = ? WHERE id = ?";
        transaction.execute(set_device, params![scan.device, collection])?;
        for (gone, _) in known.into_values() {
            set_document(&transaction, gone, None)?;
            transaction.execute("DELETE FROM watched_files WHERE id = ?", [gone])?;
        }
        for (path, digest, stamp) in fresh {
            let file: i64 = transaction.query_one(
                "INSERT INTO watched_files (collection, digest, stamp) VALUES (?, ?, ?)
                 ON CONFLICT DO UPDATE SET stamp = excluded.stamp RETURNING id",
                params![collection, digest, stamp],
                |row| row.get(0),
            )?;
            transaction.execute(
                "INSERT OR REPLACE INTO imports (path, collection, watched) VALUES (?, ?, ?)",
                params![paths::to_bytes(path), collection, file],
            )?;
        }
        transaction.commit()?;
        Ok(changed)
    }
}

/// The id and stamp of each file, by its digest.
fn known_files(db: &Connection, collection: &str) -> Result<HashMap<Vec<u8>, (i64, String)>> {
    let mut select =
        db.prepare_cached("SELECT digest, id, stamp FROM watched_files WHERE collection = ?")?;
    let rows =
        select.query_map([collection], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// The file's old document leaves the collection, unless a file there still has its content.
pub(crate) fn set_document(db: &Connection, file: i64, document: Option<&str>) -> Result<()> {
    let (collection, old): (String, Option<String>) = db.query_row(
        "SELECT collection, document FROM watched_files WHERE id = ?",
        [file],
        |row| row.try_into(),
    )?;
    db.execute("UPDATE watched_files SET document = ? WHERE id = ?", params![document, file])?;
    let Some(old) = old else { return Ok(()) };
    let mut copies =
        db.prepare_cached("SELECT 1 FROM watched_files WHERE collection = ? AND document = ?")?;
    if copies.exists([&collection, &old])? {
        Ok(())
    } else {
        collections::leave(db, &collection, &old)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lane, documents::tests::document};

    struct Watch {
        vault: Vault,
        collection: String,
    }

    impl Watch {
        fn new() -> Self {
            let vault = Vault::in_memory().unwrap();
            let collection = vault.create_collection("Matter").unwrap();
            vault.watch_folder(&collection, Some(Path::new("/matter"))).unwrap();
            Self { vault, collection }
        }

        /// Takes each file's name and content, which is its stamp too, and works off the queue.
        /// Gives the contents of the collection.
        fn after(&self, files: &[(&str, &str)], scan: FolderScan) -> Vec<String> {
            let Self { vault, collection } = self;
            let stamped = |&(name, text): &(&str, &str)| {
                (name.into(), (!text.is_empty()).then(|| text.to_owned()))
            };
            let scan = FolderScan { files: files.iter().map(stamped).collect(), ..scan };
            vault.sync_folder(collection, Path::new("/matter"), &scan).unwrap();
            while let Some((row, _)) = vault.claim_import(Lane::Batch).unwrap() {
                let (_, text) = files.iter().find(|(name, _)| row.path == Path::new(name)).unwrap();
                let added = vault.add_document(&document(text, &[text])).unwrap();
                vault.finish_import(row.id, &added.id).unwrap();
            }
            let documents = vault.collection(collection).unwrap().documents;
            documents.iter().map(|id| vault.document(id).unwrap().name).collect()
        }

        fn holds(&self, files: &[(&str, &str)]) -> Vec<String> {
            self.after(files, FolderScan::default())
        }
    }

    #[test]
    fn a_changed_file_replaces_its_old_version_and_a_deleted_one_leaves() {
        let watch = Watch::new();
        assert_eq!(watch.holds(&[("a", "one"), ("b", "two"), ("copy", "two")]), ["one", "two"]);
        assert_eq!(watch.holds(&[("a", ""), ("b", "two"), ("new", "")]), ["one", "two"]);
        assert_eq!(watch.holds(&[("a", "three"), ("b", "two")]), ["two", "three"]);
        assert_eq!(watch.holds(&[]), [""; 0]);
    }

    #[test]
    fn a_removed_document_comes_back_only_when_its_file_changes() {
        let (watch, files) = (Watch::new(), [("a", "one"), ("b", "two")]);
        watch.holds(&files);
        let ids = watch.vault.collection(&watch.collection).unwrap().documents;
        watch.vault.remove_document(&ids[0]).unwrap();
        watch.vault.remove_from_collection(&watch.collection, &ids[1]).unwrap();

        assert_eq!(watch.holds(&files), [""; 0]);
        assert_eq!(watch.holds(&[("a", "three"), ("b", "two")]), ["three"]);
    }

    #[test]
    fn a_bare_mount_point_or_a_partial_listing_removes_nothing() {
        let watch = Watch::new();
        watch.holds(&[("a", "one")]);
        for _ in 0..2 {
            assert_eq!(
                watch.after(&[], FolderScan { device: 7, ..FolderScan::default() }),
                ["one"]
            );
        }
        let partial = FolderScan { partial: true, ..FolderScan::default() };
        assert_eq!(watch.after(&[("b", "two")], partial), ["one", "two"]);
    }
}
