use std::{
    ops::ControlFlow,
    thread,
    time::{Duration, Instant},
};

use crate::error::{ModelError, Result};

/// How often the callback is called during a wait, so that Stop works then too.
pub(crate) const TICK: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Downloading,
    /// For as long as the hub has asked.
    Waiting,
    Verifying,
    Converting,
    Copying,
}

/// Counts bytes, or the seconds of a wait. `total` is zero while it isn't known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    pub total: u64,
}

/// Called often, on the caller's thread. `Break` ends the work with [`ModelError::Stopped`].
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

pub(crate) struct Meter<'a> {
    on: OnProgress<'a>,
    now: Progress,
}

impl<'a> Meter<'a> {
    pub fn new(stage: Stage, on: OnProgress<'a>) -> Self {
        Self { on, now: Progress { stage, done: 0, total: 0 } }
    }

    pub fn show(&mut self, stage: Stage, done: u64, total: u64) -> Result<()> {
        self.now = Progress { stage, done, total };
        self.advance(0)
    }

    pub fn advance(&mut self, bytes: u64) -> Result<()> {
        self.now.done += bytes;
        match (self.on)(self.now) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(ModelError::Stopped),
        }
    }

    pub fn wait(&mut self, time: Duration) -> Result<()> {
        let start = Instant::now();
        while let Some(left) = time.checked_sub(start.elapsed()) {
            self.advance(0)?;
            thread::sleep(left.min(TICK));
        }
        Ok(())
    }

    /// Shows a wait as a stage of its own, and then goes back. `go_on` can end it with an error.
    pub fn count_down(&mut self, time: Duration, go_on: impl Fn() -> Result<()>) -> Result<()> {
        let (start, before) = (Instant::now(), self.now);
        while let Some(left) = time.checked_sub(start.elapsed()) {
            go_on()?;
            self.show(Stage::Waiting, start.elapsed().as_secs(), time.as_secs().max(1))?;
            thread::sleep(left.min(TICK));
        }
        self.show(before.stage, before.done, before.total)
    }
}
