//! What a file is called, and where it is.

use std::path::{Path, PathBuf};

/// The name that a file goes by in the vault and in messages.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// One spelling for each place, also where the file is gone.
pub(crate) fn whole_path(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = whole.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(whole, |(folder, name)| folder.join(name))
}
