//! The log: `carrel.log` in the data folder. It holds no content and no file names.

use std::{fs, path::Path, sync::Mutex};

use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

const MAX_BYTES: u64 = 1 << 20;

/// Logs to the data folder, if there is one yet. Nothing depends on the log, so failure is silent.
pub fn start_logging(home: &Path) {
    let path = home.join("carrel.log");
    if fs::metadata(&path).is_ok_and(|file| file.len() > MAX_BYTES) {
        fs::rename(&path, home.join("carrel.old.log")).ok();
    }
    let Ok(file) = fs::File::options().create(true).append(true).open(path) else { return };
    // Only Carrel's own crates: libraries log paths and text.
    let own = Targets::new().with_target("carrel", Level::INFO);
    let layer = fmt::layer().with_writer(Mutex::new(file)).with_filter(own);
    tracing_subscriber::registry().with(layer).try_init().ok();
}
