//! Files that the user has dropped, picked or named. The webview says where they go, and never
//! sees their paths.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, Emitter, Manager};

#[derive(Debug, Clone, Copy, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Dropped or picked, with a chat or a table in view.
    Window,
    /// Opened with Carrel from outside, and so not meant for the chat that happens to be open.
    Desktop,
}

#[derive(Default)]
pub struct Offers(Mutex<Vec<(PathBuf, Origin)>>);

pub fn offer(app: &AppHandle, paths: Vec<PathBuf>, origin: Origin) {
    app.state::<Offers>().files().extend(paths.into_iter().map(|path| (path, origin)));
    app.emit("offers", ()).ok();
}

impl Offers {
    pub fn origin(&self) -> Option<Origin> {
        self.files().first().map(|&(_, origin)| origin)
    }

    pub fn take(&self) -> Vec<PathBuf> {
        self.files().drain(..).map(|(path, _)| path).collect()
    }

    fn files(&self) -> MutexGuard<'_, Vec<(PathBuf, Origin)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
