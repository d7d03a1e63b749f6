//! The window's running jobs, by the ids that the UI gave them.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use carrel_core::{Job, Update};
use tauri::ipc::Channel;

#[derive(Default)]
pub struct Jobs(Mutex<HashMap<String, Job>>);

impl Jobs {
    /// Runs `work` as a job that [`Jobs::stop`] can reach.
    pub async fn run<T, F: Future<Output = T>>(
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

    pub fn stop(&self, id: &str) {
        if let Some(job) = self.running().get(id) {
            job.stop();
        }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, Job>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
