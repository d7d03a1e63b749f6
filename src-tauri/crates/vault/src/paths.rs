//! Paths as the database holds them. A Unix path need not be UTF-8.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// Stands for a path that only has to be known again.
pub(crate) fn digest(path: &Path) -> [u8; 32] {
    Sha256::digest(to_bytes(path)).into()
}

pub(crate) fn to_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

#[cfg(unix)]
pub(crate) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}
