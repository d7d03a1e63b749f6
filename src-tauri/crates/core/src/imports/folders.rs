//! Finding the documents in a folder.

use std::{
    collections::HashSet,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use carrel_documents::Format;
use walkdir::{DirEntry, WalkDir};

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// In the order of their names.
    pub files: Vec<PathBuf>,
    /// Folders that could not be listed.
    pub unlisted: Vec<PathBuf>,
}

/// Follows links, and enters no folder twice, nor any of `excluded`.
pub(super) fn list(folder: &Path, excluded: &[PathBuf]) -> Listing {
    let mut seen: HashSet<PathBuf> = excluded.iter().flat_map(|path| path.canonicalize()).collect();
    let wanted = |entry: &DirEntry| {
        if entry.depth() > 0 && is_hidden(entry) {
            false
        } else if entry.file_type().is_dir() {
            entry.path().canonicalize().map_or(true, |real| seen.insert(real))
        } else {
            entry.file_type().is_file() && has_known_extension(entry.path())
        }
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut listing = Listing::default();
    for entry in walk.into_iter().filter_entry(wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => listing.files.push(entry.into_path()),
            Ok(_) => {}
            // A link that loops or leads nowhere hides no document.
            Err(error) => {
                let hides_some = |path: &&Path| match error.io_error().map(std::io::Error::kind) {
                    None | Some(ErrorKind::NotFound) => false,
                    Some(kind) => kind == ErrorKind::PermissionDenied || path.is_dir(),
                };
                listing.unlisted.extend(error.path().filter(hides_some).map(Path::to_owned));
            }
        }
    }
    listing
}

/// Microsoft Office keeps a `~$` file beside each document that it has open.
fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$")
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

        let Listing { files, unlisted } = list(folder.path(), &[at("own")]);
        assert_eq!(files, ["A.PDF", "b/c/deep.md", "z.txt"].map(at));
        assert!(unlisted.is_empty());
    }
}
