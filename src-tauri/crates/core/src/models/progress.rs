//! The store's slow work as part of a job.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use carrel_models::{OnProgress, Progress, Stage, Store};

use crate::{Carrel, Job, carrel::blocking, job::Pace};

impl Carrel {
    pub(crate) async fn with_progress<T: Send + 'static>(
        &self,
        job: &Job,
        work: impl FnOnce(&Store, OnProgress) -> T + Send + 'static,
    ) -> T {
        let (store, job) = (self.store.clone(), job.clone());
        blocking(move || work(&store, &mut reporter(&job))).await
    }
}

/// Turns byte counts into a few updates a second.
fn reporter(job: &Job) -> impl FnMut(Progress) -> ControlFlow<()> {
    let mut last: Option<(Stage, Instant)> = None;
    let mut pace = Pace::default();
    move |Progress { stage, done, total }| {
        let same_stage = last.filter(|(before, _)| *before == stage);
        if same_stage.is_none() {
            pace = Pace::default();
        }
        if same_stage.is_none_or(|(_, at)| at.elapsed() > Duration::from_millis(200)) {
            let verb = match stage {
                Stage::Downloading => "Downloading",
                Stage::Verifying => "Checking",
                Stage::Converting => "Converting",
                Stage::Copying => "Copying",
            };
            let label =
                format!("{verb} the model, {} of {} MB", done / 1_000_000, total / 1_000_000);
            job.send(pace.progress(label, done as f64 / total.max(1) as f64));
            last = Some((stage, Instant::now()));
        }
        if job.stop.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
