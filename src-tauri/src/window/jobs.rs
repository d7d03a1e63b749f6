//! The window's running jobs, by the ids of the channels that carry their updates.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use carrel_core::{Job, WordedUpdate, wording};
use specta::{Type, Types, datatype::DataType};
use tauri::{
    AppHandle, Manager, WebviewWindow, Wry,
    ipc::{Channel, CommandArg, CommandItem, InvokeError},
};
use tauri_plugin_notification::NotificationExt;

/// The user is told when a job ends that took longer than this, if they are looking elsewhere.
const LONG: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Jobs(Mutex<HashMap<u32, Job>>);

impl Jobs {
    pub fn is_idle(&self) -> bool {
        self.running().is_empty()
    }

    pub fn stop(&self, id: u32) {
        if let Some(job) = self.running().get(&id) {
            job.stop();
        }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<u32, Job>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The argument of a command that does long work: the UI's channel for its updates.
pub struct Task {
    app: AppHandle,
    updates: Channel<WordedUpdate>,
}

impl<'de> CommandArg<'de, Wry> for Task {
    fn from_command(item: CommandItem<'de, Wry>) -> Result<Self, InvokeError> {
        Ok(Self {
            app: item.message.webview().app_handle().clone(),
            updates: CommandArg::from_command(item)?,
        })
    }
}

impl Type for Task {
    fn definition(types: &mut Types) -> DataType {
        Channel::<WordedUpdate>::definition(types)
    }
}

impl Task {
    /// Runs `work` as a job that the user waits for.
    pub async fn run<T, F: Future<Output = T>>(self, work: impl FnOnce(Job) -> F) -> T {
        let (app, started) = (self.app.clone(), Instant::now());
        let result = self.run_unasked(work).await;
        let is_unwatched = |window: &WebviewWindow| !window.is_focused().unwrap_or(false);
        if started.elapsed() > LONG && super::all_windows(&app, is_unwatched).await {
            // Always the same words: the desktop keeps notices, and shows them on its lock screen.
            let notice = app.notification().builder().title("Carrel");
            notice.body("The work that you were waiting for has ended.").show().ok();
        }
        result
    }

    /// Runs `work` as a job that [`Jobs::stop`] can reach.
    pub async fn run_unasked<T, F: Future<Output = T>>(self, work: impl FnOnce(Job) -> F) -> T {
        let Self { app, updates } = self;
        let id = updates.id();
        let job = Job::new(move |update| drop(updates.send(wording::worded(update))));
        app.state::<Jobs>().running().insert(id, job.clone());
        let result = work(job).await;
        app.state::<Jobs>().running().remove(&id);
        result
    }
}
