//! Keeping a collection in step with a folder.
//!
//! A file is remembered by a digest of its path, with the size and time that it was queued at. So
//! a document that the user removes is not brought back, and its name is not kept either.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, params};

use crate::{Result, Vault, collections, error::found, paths};

/// One look at a watched folder.
#[derive(Debug, Clone, Default)]
pub struct FolderScan {
    /// Each file with a stamp of its size and time, or with none while those are changing.
    pub files: Vec<(PathBuf, Option<String>)>,
    /// The folders that could not be listed. What was in them is not taken to be gone.
    pub unlisted: Vec<PathBuf>,
    /// Names the file system. An empty folder on another one is what an unplugged disk leaves.
    pub device: i64,
}

impl Vault {
    /// With `None`, the collection stops watching. Its documents stay either way. Naming the same folder
    /// again gives the files that failed another turn.
    pub fn watch_folder(&self, collection: &str, folder: Option<&Path>) -> Result<()> {
        if self.collection(collection)?.folder.as_deref() == folder {
            self.db().execute(
                "UPDATE imports SET stage = 'waiting', error = NULL
                 WHERE collection = ? AND watched IS NOT NULL AND stage = 'failed'",
                [collection],
            )?;
            return Ok(());
        }
        self.delete(|db| {
            db.execute("DELETE FROM watched_files WHERE collection = ?", [collection])?;
            db.execute(
                "UPDATE collections SET folder = ?, device = NULL WHERE id = ?",
                params![folder.map(paths::to_bytes), collection],
            )?;
            Ok(())
        })
    }

    /// Queues the files that are new or changed, and lets those that are gone leave the
    /// collection. Tells whether there were any.
    pub fn sync_folder(&self, collection: &str, folder: &Path, scan: &FolderScan) -> Result<bool> {
        let mut db = self.db();
        let mut known = known_files(&db, collection)?;
        let (mut fresh, mut unplaced) = (Vec::new(), Vec::new());
        for (path, stamp) in &scan.files {
            let old = known.remove(&paths::digest(path));
            unplaced
                .extend(old.as_ref().filter(|old| old.folders.is_none()).map(|old| (old.id, path)));
            if stamp.is_some() && *stamp != old.map(|old| old.stamp) {
                fresh.push((path, stamp));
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
        let unlisted = Vec::from_iter(scan.unlisted.iter().map(|folder| paths::digest(folder)));
        known.retain(|_, file| !file.may_lie_in(&unlisted));
        let changed = !fresh.is_empty() || !known.is_empty();
        if !changed && same_device && unplaced.is_empty() {
            return Ok(false);
        }

        let transaction = db.transaction()?;
        let set_device = "UPDATE collections SET device = ? WHERE id = ?";
        transaction.execute(set_device, params![scan.device, collection])?;
        for (file, path) in unplaced {
            let place = "UPDATE watched_files SET folders = ? WHERE id = ?";
            transaction.execute(place, params![folders_of(path), file])?;
        }
        for WatchedFile { id: gone, .. } in known.into_values() {
            set_document(&transaction, gone, None)?;
            transaction.execute("DELETE FROM watched_files WHERE id = ?", [gone])?;
        }
        for (path, stamp) in fresh {
            let file: i64 = transaction.query_one(
                "INSERT INTO watched_files (collection, digest, stamp, folders) VALUES (?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET stamp = excluded.stamp RETURNING id",
                params![collection, paths::digest(path), stamp, folders_of(path)],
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

struct WatchedFile {
    id: i64,
    stamp: String,
    folders: Option<Vec<u8>>,
}

impl WatchedFile {
    fn may_lie_in(&self, folders: &[[u8; 32]]) -> bool {
        self.folders.as_ref().map_or(!folders.is_empty(), |own| {
            own.as_chunks().0.iter().any(|folder| folders.contains(folder))
        })
    }
}

fn folders_of(file: &Path) -> Vec<u8> {
    file.ancestors().skip(1).flat_map(paths::digest).collect()
}

/// By the digests of their paths.
fn known_files(db: &Connection, collection: &str) -> Result<HashMap<[u8; 32], WatchedFile>> {
    let mut select = db.prepare_cached(
        "SELECT digest, id, stamp, folders FROM watched_files WHERE collection = ?",
    )?;
    let rows = select.query_map([collection], |row| {
        let (digest, id, stamp, folders) = row.try_into()?;
        Ok((digest, WatchedFile { id, stamp, folders }))
    })?;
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
    if let Some(new) = document.filter(|&new| new != old) {
        db.execute("INSERT OR REPLACE INTO versions VALUES (?, ?)", [new, &old])?;
    }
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
                if *text == "spoilt" {
                    vault.hold_import(row.id, false, Some("It can't be read.")).unwrap();
                } else {
                    let added = vault.add_document(&document(text, &[text])).unwrap();
                    vault.finish_import(row.id, &added).unwrap();
                }
            }
            let documents = vault.collection(collection).unwrap().documents;
            documents.into_iter().map(|(_, name)| name).collect()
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
        watch.vault.remove_document(&ids[0].0).unwrap();
        watch.vault.remove_from_collection(&watch.collection, &ids[1].0).unwrap();

        assert_eq!(watch.holds(&files), [""; 0]);
        assert_eq!(watch.holds(&[("a", "three"), ("b", "two")]), ["three"]);
    }

    #[test]
    fn a_changed_file_that_fails_to_read_takes_its_old_version_away() {
        let watch = Watch::new();
        watch.holds(&[("a", "one"), ("b", "two")]);
        assert_eq!(watch.holds(&[("a", "spoilt"), ("b", "two")]), ["two"]);
        assert_eq!(watch.holds(&[("a", "three"), ("b", "two")]), ["two", "three"]);
    }

    #[test]
    fn a_subfolder_that_cannot_be_listed_keeps_its_own_files_and_no_others() {
        let watch = Watch::new();
        watch.holds(&[
            ("shut/deep/a", "one"),
            ("shutters/b", "two"),
            ("c", "three"),
            ("d", "four"),
        ]);
        let scan = FolderScan { unlisted: vec!["shut".into()], ..FolderScan::default() };
        assert_eq!(watch.after(&[("d", "four")], scan), ["one", "four"]);
    }

    #[test]
    fn a_bare_mount_point_removes_nothing() {
        let watch = Watch::new();
        watch.holds(&[("a", "one")]);
        for _ in 0..2 {
            assert_eq!(
                watch.after(&[], FolderScan { device: 7, ..FolderScan::default() }),
                ["one"]
            );
        }
    }
}
