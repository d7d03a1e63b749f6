//! Downloads that resume, and that end as verified files or as an error.

use std::path::Path;

use super::{
    Hub, Snapshot,
    transfer::{Attempts, Fault, Transfer},
};
use crate::{
    Stage,
    catalog::RemoteFile,
    disk::{self, Output, Sealed},
    error::{ModelError, Result},
    progress::Meter,
};

impl Hub {
    /// Completes the snapshot's files in `folder`. `room` is what must still be free afterwards.
    pub(crate) fn download(
        &self,
        snapshot: &Snapshot,
        folder: &Path,
        room: u64,
        meter: &mut Meter,
    ) -> Result<Vec<Sealed>> {
        let held: u64 = snapshot.files.iter().map(|it| disk::length(&folder.join(&it.name))).sum();
        disk::require_space(folder, snapshot.bytes().saturating_sub(held).saturating_add(room))?;

        if held > 0 {
            meter.show(Stage::Verifying, 0, held)?;
        }
        let mut outputs = Vec::new();
        for file in &snapshot.files {
            outputs.push(Output::resume(folder, &file.name, meter)?);
        }

        let mut sealed = Vec::new();
        let mut elsewhere = held;
        for (file, output) in snapshot.files.iter().zip(outputs) {
            elsewhere = elsewhere.saturating_sub(output.bytes());
            sealed.push(Download { hub: self, snapshot, file, output, elsewhere }.run(meter)?);
            elsewhere += file.bytes;
        }
        Ok(sealed)
    }
}

struct Download<'a> {
    hub: &'a Hub,
    snapshot: &'a Snapshot,
    file: &'a RemoteFile,
    output: Output,
    /// The bytes that the snapshot's other files hold so far.
    elsewhere: u64,
}

impl Download<'_> {
    fn run(mut self, meter: &mut Meter) -> Result<Sealed> {
        // A crash can leave bad bytes behind, so a resumed file gets a second try from the start.
        let tries = if self.output.bytes() > 0 { 2 } else { 1 };
        for _ in 0..tries {
            self.complete(meter)?;
            let sealed = self.output.seal()?;
            let hash_fits = self.file.sha256.as_ref().is_none_or(|sum| *sum == sealed.sha256);
            if sealed.bytes == self.file.bytes && hash_fits {
                return Ok(sealed);
            }
            self.output.clear()?;
        }
        Err(self.mismatch("SHA-256"))
    }

    /// Goes on for as long as attempts get further than any before them.
    fn complete(&mut self, meter: &mut Meter) -> Result<()> {
        let mut attempts = Attempts::new(self.hub);
        let mut furthest = self.output.bytes();
        while self.output.bytes() < self.file.bytes {
            let Err(fault) = self.attempt(meter) else { continue };
            if self.output.bytes() > furthest {
                (furthest, attempts) = (self.output.bytes(), Attempts::new(self.hub));
            }
            attempts.pause_after(fault, meter)?;
        }
        Ok(())
    }

    fn attempt(&mut self, meter: &mut Meter) -> std::result::Result<(), Fault> {
        self.show(meter)?;
        let (path, held) = (self.snapshot.path_of(&self.file.name), self.output.bytes());
        let transfer = Transfer::start(self.hub, &self.snapshot.repository, &path, held, meter)?;
        match transfer.start {
            // Checked before anything is cleared: a hotel's login page must not cost the download.
            Some(0) if transfer.length.is_some_and(|length| length != self.file.bytes) => {
                return Err(self.mismatch("size").into());
            }
            Some(start) if start == held => {}
            Some(0) => self.output.clear()?,
            _ => {
                self.output.clear()?;
                return Err(Fault::Passing("the server sent the wrong part of a file".into()));
            }
        }
        while let Some(chunk) = transfer.next(meter)? {
            if self.output.bytes() + chunk.len() as u64 > self.file.bytes {
                self.output.clear()?;
                return Err(self.mismatch("size").into());
            }
            self.output.write(&chunk)?;
            self.show(meter)?;
        }
        if self.output.bytes() < self.file.bytes {
            return Err(Fault::Passing("the connection closed early".into()));
        }
        Ok(())
    }

    fn show(&self, meter: &mut Meter) -> Result<()> {
        let total = self.snapshot.bytes();
        meter.show(Stage::Downloading, total.min(self.elsewhere + self.output.bytes()), total)
    }

    fn mismatch(&self, property: &'static str) -> ModelError {
        ModelError::Mismatch { file: self.file.name.clone(), property }
    }
}
