//! Files that the user has dropped, picked or named. The webview says where they go, and never
//! sees their paths.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use tauri::{AppHandle, Emitter, Manager};

#[derive(Default)]
pub struct Offers(Mutex<Vec<PathBuf>>);

pub fn offer(app: &AppHandle, paths: Vec<PathBuf>) {
    app.state::<Offers>().paths().extend(paths);
    app.emit("offers", ()).ok();
}

impl Offers {
    pub fn any(&self) -> bool {
        !self.paths().is_empty()
    }

    pub fn take(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.paths())
    }

    fn paths(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
