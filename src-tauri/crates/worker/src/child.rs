//! The worker's end of the pipe.

use std::io::{self, BufReader, Write};

use serde::{Serialize, de::DeserializeOwned};

use crate::frame::{self, Frame};

/// Sends messages to the app.
pub struct Outbox(Box<dyn Write + Send>);

impl std::fmt::Debug for Outbox {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Outbox")
    }
}

impl Outbox {
    pub fn send(&mut self, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(&frame::head(message, bytes)?)?;
        self.0.write_all(bytes)?;
        self.0.flush()
    }
}

/// Makes this process a worker, in its sandbox. Call it once, first thing in `main`.
///
/// `on_frame` runs on a thread of its own and must not block: that thread also ends the process
/// when the pipe closes, which is how a busy worker ends with its parent, even after `kill -9`.
pub fn connect<T: DeserializeOwned>(
    mut on_frame: impl FnMut(Frame<T>) + Send + 'static,
) -> io::Result<Outbox> {
    crate::forbid_core_dumps();
    let outbox = Outbox(os::private_stdout()?);
    crate::Grants::from_arguments().confine()?;
    std::thread::Builder::new().name("pipe".into()).spawn(move || {
        let mut input = BufReader::new(io::stdin().lock());
        while let Ok(frame) = Frame::read(&mut input) {
            on_frame(frame);
        }
        crate::exit_now(0);
    })?;
    Ok(outbox)
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod os {
    use std::{
        fs::File,
        io::{self, Write},
        os::fd::AsFd,
    };

    /// Takes standard output for frames, so that what a library prints goes to standard error.
    pub fn private_stdout() -> io::Result<Box<dyn Write + Send>> {
        let pipe = io::stdout().as_fd().try_clone_to_owned()?;
        // SAFETY: both descriptors are open for the life of the process.
        if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(Box::new(File::from(pipe)))
    }
}

#[cfg(not(unix))]
mod os {
    use std::io::{self, Write};

    pub fn private_stdout() -> io::Result<Box<dyn Write + Send>> {
        Ok(Box::new(io::stdout()))
    }
}
