//! Files that the user has dropped, picked or named. The webview can add these and no others.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use carrel_core::{Error, Offer, Result};
use tauri::{AppHandle, Emitter, Manager};

#[derive(Default)]
pub struct Offers(Mutex<State>);

#[derive(Default)]
struct State {
    /// An offer's id is its place here.
    paths: Vec<PathBuf>,
    handed_out: usize,
}

pub fn offer(app: &AppHandle, paths: Vec<PathBuf>) {
    app.state::<Offers>().state().paths.extend(paths);
    app.emit("offers", ()).ok();
}

impl Offers {
    /// The offers that the UI has not had yet.
    pub fn take(&self) -> Vec<Offer> {
        let mut state = self.state();
        let offer = |(id, path): (u32, &PathBuf)| Offer { id, file: carrel_core::file_name(path) };
        let offers = (0..).zip(&state.paths).skip(state.handed_out).map(offer).collect();
        state.handed_out = state.paths.len();
        offers
    }

    pub fn path(&self, id: u32) -> Result<PathBuf> {
        let path = self.state().paths.get(id as usize).cloned();
        path.ok_or_else(|| Error::failed("That file was not offered. Add it again"))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
