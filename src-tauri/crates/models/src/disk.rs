//! Files that are hashed as they are written, and room for them.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    error::{At, ModelError, Result},
    progress::Meter,
};

/// Left free, so that a model never takes the room that the vault needs for its next write.
const SPARE_BYTES: u64 = 64 << 20;

/// A finished file, as the store's record lists it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sealed {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

pub(crate) struct Output {
    name: String,
    path: PathBuf,
    file: File,
    hasher: Sha256,
    bytes: u64,
}

impl Output {
    pub fn create(folder: &Path, name: &str) -> Result<Self> {
        let mut output = Self::open(folder, name)?;
        output.clear()?;
        Ok(output)
    }

    /// Goes on after what the file already holds, which is read to bring the hash up to date.
    pub fn resume(folder: &Path, name: &str, meter: &mut Meter) -> Result<Self> {
        let mut output = Self::open(folder, name)?;
        read_through(&output.path, meter, |chunk| {
            output.hasher.update(chunk);
            output.bytes += chunk.len() as u64;
            Ok(())
        })?;
        Ok(output)
    }

    fn open(folder: &Path, name: &str) -> Result<Self> {
        let path = folder.join(name);
        let mut file = open_to_write(&path)?;
        file.seek(io::SeekFrom::End(0)).at(&path)?;
        Ok(Self { name: name.into(), path, file, hasher: Sha256::new(), bytes: 0 })
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn clear(&mut self) -> Result<()> {
        (self.hasher, self.bytes) = (Sha256::new(), 0);
        self.file.set_len(0).and_then(|()| self.file.rewind()).at(&self.path)
    }

    pub fn write(&mut self, chunk: &[u8]) -> Result<()> {
        self.hasher.update(chunk);
        self.bytes += chunk.len() as u64;
        self.file.write_all(chunk).at(&self.path)
    }

    pub fn seal(&self) -> Result<Sealed> {
        self.file.sync_all().at(&self.path)?;
        Ok(Sealed { name: self.name.clone(), bytes: self.bytes, sha256: hex(self.hasher.clone()) })
    }
}

/// Keeps what the file holds. Windows lets one that is open for appending be neither locked nor cut.
pub(crate) fn open_to_write(path: &Path) -> Result<File> {
    File::options().create(true).write(true).truncate(false).open(path).at(path)
}

/// For a file that another process has written.
pub(crate) fn flushed_length(path: &Path) -> Result<u64> {
    open_to_write(path)?.sync_all().at(path).map(|()| length(path))
}

pub(crate) fn write(folder: &Path, name: &str, content: &[u8]) -> Result<Sealed> {
    let mut output = Output::create(folder, name)?;
    output.write(content)?;
    output.seal()
}

pub(crate) fn copy(from: &Path, folder: &Path, name: &str, meter: &mut Meter) -> Result<Sealed> {
    let mut output = Output::create(folder, name)?;
    read_through(from, meter, |chunk| output.write(chunk))?;
    output.seal()
}

/// Makes `name` stand for a file elsewhere. On Windows a symbolic link takes a privilege.
pub(crate) fn link(to: &Path, folder: &Path, name: &str, meter: &mut Meter) -> Result<Sealed> {
    let (to, path) = (to.canonicalize().at(to)?, folder.join(name));
    #[cfg(unix)]
    std::os::unix::fs::symlink(&to, &path).at(&path)?;
    #[cfg(not(unix))]
    fs::hard_link(&to, &path).at(&path)?;
    Ok(Sealed { name: name.into(), bytes: length(&to), sha256: sha256(&to, meter)? })
}

pub(crate) fn sha256(path: &Path, meter: &mut Meter) -> Result<String> {
    let mut hasher = Sha256::new();
    read_through(path, meter, |chunk| {
        hasher.update(chunk);
        Ok(())
    })?;
    Ok(hex(hasher))
}

pub(crate) fn hex(hasher: Sha256) -> String {
    HEXLOWER.encode(&hasher.finalize())
}

fn read_through(
    path: &Path,
    meter: &mut Meter,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut file = File::open(path).at(path)?;
    let mut buffer = vec![0; 1 << 20];
    loop {
        match file.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => {
                let chunk = &buffer[..read.at(path)?];
                take(chunk)?;
                meter.advance(chunk.len() as u64)?;
            }
        }
    }
}

/// Zero for a file that isn't there.
pub(crate) fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// The names in a folder, sorted; none if there is no such folder.
pub(crate) fn names(folder: &Path) -> Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.at(folder)?,
    };
    let mut names = Vec::new();
    for entry in entries {
        names.extend(entry.at(folder)?.file_name().into_string());
    }
    names.sort();
    Ok(names)
}

/// Whether a name from a listing, an index or a record stays in its folder, and in its URL.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"._-".contains(&c))
}

pub(crate) fn remove_folder(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.at(folder),
    }
}

pub(crate) fn require_space(folder: &Path, bytes: u64) -> Result<()> {
    let needed = bytes.saturating_add(SPARE_BYTES);
    match free_space(folder) {
        Some(free) if free < needed => {
            Err(ModelError::NoSpace { folder: folder.into(), needed, free })
        }
        _ => Ok(()),
    }
}

/// Some network and FUSE file systems report no blocks at all, which isn't the same as full.
fn free_space(folder: &Path) -> Option<u64> {
    let volume = fs4::statvfs(folder).ok().filter(|volume| volume.total_space() > 0)?;
    Some(volume.available_space())
}
