//! One window for each data folder. A second start hands its files to the first, and ends.

#[cfg(unix)]
use std::os::unix::net::{UnixListener, UnixStream};
use std::{
    ffi::OsString,
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use carrel_core::{Error, Result};
#[cfg(windows)]
use uds_windows::{UnixListener, UnixStream};

/// How long to wait for a window that is still starting, or is closing.
const ATTEMPTS: u32 = 100;
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(100);

pub struct First {
    _lock: File,
    /// `None` where the folder's path is too long for a socket.
    listener: Option<UnixListener>,
}

/// Gives `None` if another window has taken the files.
pub fn claim(home: &Path, files: &[PathBuf]) -> Result<Option<First>> {
    let socket = home.join("window.sock");
    let lock = File::create(home.join("window.lock"))
        .map_err(|error| Error::failed(format!("The data folder can't be used: {error}")))?;
    for _ in 0..ATTEMPTS {
        if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            fs::remove_file(&socket).ok();
            return Ok(Some(First { _lock: lock, listener: UnixListener::bind(&socket).ok() }));
        }
        if hand_over(&socket, files).is_ok() {
            return Ok(None);
        }
        thread::sleep(BETWEEN_ATTEMPTS);
    }
    Err(Error::failed("Carrel's window is already open, and doesn't answer. Close it first"))
}

fn hand_over(socket: &Path, files: &[PathBuf]) -> io::Result<()> {
    let absolute = files.iter().map(|file| Ok(std::path::absolute(file)?.into_os_string()));
    let message = serde_json::to_vec(&absolute.collect::<io::Result<Vec<_>>>()?)?;
    UnixStream::connect(socket)?.write_all(&message)
}

impl First {
    /// Calls `on_start` with the files of each later start, for as long as the process lives.
    pub fn listen(self, on_start: impl Fn(Vec<PathBuf>) + Send + 'static) {
        thread::spawn(move || {
            for later in self.listener.iter().flat_map(UnixListener::incoming).flatten() {
                let files: Vec<OsString> =
                    serde_json::from_reader(io::BufReader::new(later)).unwrap_or_default();
                on_start(files.into_iter().map(PathBuf::from).collect());
            }
            // With no socket, the lock must still be held.
            std::mem::forget(self);
        });
    }
}
