//! The window's running jobs, by the ids that the UI gave them.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use carrel_core::{Job, Update};
use tauri::{AppHandle, Manager, ipc::Channel};
use tauri_plugin_notification::NotificationExt;

/// The user is told when a job ends that took longer than this, if they are looking elsewhere.
const LONG: Duration = Duration::from_secs(15);

pub struct Jobs {
    app: AppHandle,
    running: Mutex<HashMap<String, Job>>,
}

impl Jobs {
    pub fn new(app: AppHandle) -> Self {
        Self { app, running: Mutex::default() }
    }

    /// Runs `work` as a job that the user waits for.
    pub async fn run<T, F: Future<Output = T>>(
        &self,
        id: String,
        updates: Channel<Update>,
        work: impl FnOnce(Job) -> F,
    ) -> T {
        let started = Instant::now();
        let result = self.run_unasked(id, updates, work).await;
        let is_watched =
            || self.app.webview_windows().values().any(|it| it.is_focused().unwrap_or(false));
        if started.elapsed() > LONG && !is_watched() {
            // Always the same words: the desktop keeps notices, and shows them on its lock screen.
            let notice = self.app.notification().builder().title("Carrel");
            notice.body("The work that you were waiting for has ended.").show().ok();
        }
        result
    }

    /// Runs `work` as a job that [`Jobs::stop`] can reach.
    pub async fn run_unasked<T, F: Future<Output = T>>(
        &self,
        id: String,
        updates: Channel<Update>,
        work: impl FnOnce(Job) -> F,
    ) -> T {
        let job = Job::new(move |update| drop(updates.send(update)));
        self.running().insert(id.clone(), job.clone());
        let result = work(job).await;
        self.running().remove(&id);
        result
    }

    pub fn is_idle(&self) -> bool {
        self.running().is_empty()
    }

    pub fn stop(&self, id: &str) {
        if let Some(job) = self.running().get(id) {
            job.stop();
        }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, Job>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
