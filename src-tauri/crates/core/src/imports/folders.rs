//! Finding the documents in a folder.

use std::{
    collections::HashSet,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use carrel_documents::Format;
use walkdir::{DirEntry, WalkDir};

use crate::{
    api::{PassReason, PassedOver},
    paths::file_name,
};

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// In the order of their names.
    pub files: Vec<PathBuf>,
    /// Folders that could not be listed.
    pub unlisted: Vec<PathBuf>,
    pub passed_over: Vec<PassedOver>,
}

/// Follows links, and enters no folder twice, nor any of `excluded`.
pub(super) fn list(folder: &Path, excluded: &[PathBuf]) -> Listing {
    let mut seen: HashSet<PathBuf> = excluded.iter().flat_map(|path| path.canonicalize()).collect();
    let (mut listing, mut passed_over) = (Listing::default(), Vec::new());
    let wanted = |entry: &DirEntry| {
        if let Some(reason) = why_not(entry) {
            passed_over.push(PassedOver { file: file_name(entry.path()), reason });
            return false;
        }
        !entry.file_type().is_dir()
            || entry.path().canonicalize().map_or(true, |it| seen.insert(it))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => listing.files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => match (error.path(), error.io_error().map(std::io::Error::kind)) {
                // A link to a folder above it hides no document.
                (None, _) | (_, None) => {}
                (Some(path), Some(kind))
                    if kind == ErrorKind::PermissionDenied || path.is_dir() =>
                {
                    listing.unlisted.push(path.to_owned());
                }
                (Some(path), _) => {
                    let (file, reason) = (file_name(path), PassReason::BrokenLink);
                    listing.passed_over.push(PassedOver { file, reason });
                }
            },
        }
    }
    listing.passed_over.extend(passed_over);
    listing
}

fn why_not(entry: &DirEntry) -> Option<PassReason> {
    let (name, kind) = (entry.file_name().as_encoded_bytes(), entry.file_type());
    Some(match name {
        _ if entry.depth() == 0 && kind.is_dir() => return None,
        [b'.', ..] if kind.is_dir() => PassReason::HiddenFolder,
        [b'.', ..] => PassReason::Hidden,
        _ if kind.is_dir() => return None,
        [b'~', b'$', ..] => PassReason::LockFile,
        _ if kind.is_file() && has_known_extension(entry.path()) => return None,
        _ => PassReason::Format,
    })
}

fn has_known_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|given| Format::extensions().any(|known| given.eq_ignore_ascii_case(known)))
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn hidden_files_other_formats_and_looping_links_are_passed_over() {
        let folder = tempfile::TempDir::new().unwrap();
        let at = |name: &str| folder.path().join(name);
        for name in ["b/c", ".git", "own"] {
            fs::create_dir_all(at(name)).unwrap();
        }
        let others = [".a.txt", ".git/a.txt", "~$a.docx", "a.exe", "README", "own/carrel.log"];
        for name in ["z.txt", "b/c/deep.md", "A.PDF"].iter().chain(&others) {
            fs::write(at(name), "text").unwrap();
        }
        for (link, target) in [("b/up", ""), ("twin", "b"), ("self", "self"), ("gone.txt", "no")] {
            symlink(at(target), at(link)).unwrap();
        }

        let Listing { files, unlisted, passed_over } = list(folder.path(), &[at("own")]);
        assert_eq!(files, ["A.PDF", "b/c/deep.md", "z.txt"].map(at));
        assert!(unlisted.is_empty());
        assert_eq!(
            crate::wording::passed_over(&passed_over).unwrap(),
            "Passed over 6 files and 1 folder: 2 files of a kind that Carrel doesn’t read \
             (README and a.exe), 1 hidden file (.a.txt), 1 lock file of Office’s (~$a.docx), \
             2 broken links (gone.txt and self), 1 hidden folder (.git)."
        );
    }
}
