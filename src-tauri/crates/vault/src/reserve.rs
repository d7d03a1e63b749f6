//! Disk space that is set aside, because even deleting writes to the log before it frees anything.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use fs4::FileExt;

const NAME: &str = "reserve";
/// Twice what the log holds before SQLite empties it.
const BYTES: u64 = 8 << 20;

/// Grows the reserve as far as it should, but takes at most half of a nearly full disk's room.
pub(crate) fn keep(folder: &Path) {
    let grow = || -> io::Result<()> {
        let path = folder.join(NAME);
        let held = path.metadata().map_or(0, |file| file.len());
        let wanted = BYTES.min((fs4::available_space(folder)? + held) / 2);
        if wanted > held {
            File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)?
                .allocate(wanted)?;
        }
        Ok(())
    };
    // Without it, only deleting on a full disk suffers.
    grow().ok();
}

pub(crate) fn release(folder: &Path) {
    fs::remove_file(folder.join(NAME)).ok();
}
