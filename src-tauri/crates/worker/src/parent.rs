//! The app's end of the pipe.

use std::{
    io,
    marker::PhantomData,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    io::{AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, Command},
    sync::mpsc,
};

use crate::{
    Grants,
    frame::{self, Frame},
};

/// Secrets that the app may have been given, and that no worker needs.
const WITHHELD_VARIABLES: [&str; 4] =
    ["CARREL_API_TOKEN", "CARREL_PASSPHRASE", "CARREL_SERVER_KEY", "HF_TOKEN"];

#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error("{} could not be started ({source}). Reinstall Carrel", path.display())]
    Start { path: PathBuf, source: io::Error },
    /// Holds how it ended, as a phrase: "crashed (signal 11)".
    #[error("the worker {0}")]
    Ended(String),
}

/// A running worker that takes `In` and gives `Out`. Dropping it kills the process.
#[derive(Debug)]
pub struct Worker<In, Out> {
    child: Child,
    stdin: ChildStdin,
    frames: mpsc::Receiver<Frame<Out>>,
    takes: PhantomData<fn(In)>,
}

impl<In: Serialize + Sync, Out: DeserializeOwned + Send + 'static> Worker<In, Out> {
    /// Starts the executable called `name` in `folder`.
    pub fn spawn(folder: &Path, name: &str, grants: &Grants) -> Result<Self, WorkerError> {
        Self::spawn_with(folder, name, grants, &[])
    }

    /// Starts it with more environment variables.
    pub fn spawn_with(
        folder: &Path,
        name: &str,
        grants: &Grants,
        variables: &[(&str, &str)],
    ) -> Result<Self, WorkerError> {
        let path = folder.join(name).with_extension(std::env::consts::EXE_EXTENSION);
        let mut command = Command::new(&path);
        // Standard error is dropped: parsers and panics print the text that they stumbled on.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.args(grants.to_arguments()).envs(variables.iter().copied());
        for variable in WITHHELD_VARIABLES {
            command.env_remove(variable);
        }
        // In a group of its own, so that Ctrl-C reaches the app alone and it can stop in good order.
        #[cfg(unix)]
        command.process_group(0);
        // Else each worker would open a console window.
        #[cfg(windows)]
        command.creation_flags(0x0800_0000);

        let started = command.kill_on_drop(true).spawn().and_then(|mut child| {
            let pipes = child.stdin.take().zip(child.stdout.take());
            Ok((child, pipes.ok_or(io::ErrorKind::BrokenPipe)?))
        });
        let (child, (stdin, stdout)) =
            started.map_err(|source| WorkerError::Start { path, source })?;

        #[cfg(target_os = "linux")]
        {
            widen(&stdin);
            widen(&stdout);
        }
        let (sender, frames) = mpsc::channel(2);
        tokio::spawn(async move {
            let mut stdout = BufReader::new(stdout);
            while let Ok(frame) = Frame::read_async(&mut stdout).await {
                if sender.send(frame).await.is_err() {
                    break;
                }
            }
        });
        Ok(Self { child, stdin, frames, takes: PhantomData })
    }

    /// The process id, or `None` once the worker has ended.
    pub fn id(&mut self) -> Option<u32> {
        self.child.try_wait().ok()?.is_none().then(|| self.child.id())?
    }

    /// Kills the process, and waits until it is gone.
    pub async fn end(&mut self) {
        self.child.kill().await.ok();
    }

    pub async fn send(&mut self, message: &In, bytes: &[u8]) -> Result<(), WorkerError> {
        let written = async {
            self.stdin.write_all(&frame::head(message, bytes)?).await?;
            self.stdin.write_all(bytes).await?;
            self.stdin.flush().await
        };
        match written.await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.ended().await),
        }
    }

    /// Waits for the next frame. Safe to use in `select!`: no frame is lost.
    pub async fn receive(&mut self) -> Result<Frame<Out>, WorkerError> {
        match self.frames.recv().await {
            Some(frame) => Ok(frame),
            None => Err(self.ended().await),
        }
    }

    async fn ended(&mut self) -> WorkerError {
        let how = match tokio::time::timeout(Duration::from_secs(2), self.child.wait()).await {
            Ok(Ok(status)) => describe(status),
            _ => {
                self.child.kill().await.ok();
                "sent a reply that could not be read".to_owned()
            }
        };
        tracing::warn!("a worker {how}");
        WorkerError::Ended(how)
    }
}

/// The usual 64 KiB would have the two processes take turns thousands of times for one snapshot.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn widen(pipe: &impl std::os::fd::AsRawFd) {
    // SAFETY: the descriptor is open. If the system refuses, the pipe stays as it was.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
}

fn describe(status: ExitStatus) -> String {
    #[cfg(unix)]
    match std::os::unix::process::ExitStatusExt::signal(&status) {
        Some(libc::SIGKILL) => return "was killed, perhaps because memory ran out".to_owned(),
        Some(libc::SIGTERM) => return "was killed by another program".to_owned(),
        Some(libc::SIGILL) => return "crashed: it was built for another processor".to_owned(),
        Some(signal) => return format!("crashed (signal {signal})"),
        None => {}
    }
    format!("ended unexpectedly ({status})")
}
