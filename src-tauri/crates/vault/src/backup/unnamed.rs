//! A file that gets its name only once it is whole.

use std::{
    ffi::OsString,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

/// On Linux's own file systems it has no name at all until then, so a kill leaves nothing. Elsewhere
/// it has a hidden one that is always the same, so the next attempt takes it over.
pub(super) struct Unnamed {
    pub file: File,
    hidden: PathBuf,
    is_linked: bool,
    path: PathBuf,
}

impl Unnamed {
    pub fn new(path: &Path) -> io::Result<Self> {
        let name = [".".as_ref(), path.file_name().unwrap_or_default(), ".partial".as_ref()];
        let (hidden, path) = (path.with_file_name(OsString::from_iter(name)), path.to_owned());
        if let Ok(file) = os::open_unlinked(&path.with_file_name("")) {
            return Ok(Self { file, hidden, is_linked: false, path });
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(false).open(&hidden)?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another backup is being written to that file"));
        }
        file.set_len(0)?;
        Ok(Self { file, hidden, is_linked: true, path })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        if !self.is_linked {
            // A link can't replace a file, and a rename can.
            fs::remove_file(&self.hidden).ok();
            os::link(&self.file, &self.hidden)?;
            self.is_linked = true;
        }
        fs::rename(&self.hidden, &self.path)?;
        self.is_linked = false;
        Ok(())
    }
}

impl Drop for Unnamed {
    fn drop(&mut self) {
        if self.is_linked {
            fs::remove_file(&self.hidden).ok();
        }
    }
}

#[cfg(target_os = "linux")]
mod os {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    pub fn open_unlinked(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR)?.into())
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        let open = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, open, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod os {
    use std::{fs::File, io, path::Path};

    pub fn open_unlinked(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
