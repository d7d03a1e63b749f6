//! The store's slow work as part of a job.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use carrel_job::{Job, Pace, Update, blocking};
use carrel_models::{OnProgress, Progress, Stage, Store};

use super::Models;

impl Models {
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
    move |now @ Progress { stage, .. }| {
        let same_stage = last.filter(|(before, _)| *before == stage);
        if same_stage.is_none() {
            pace = Pace::default();
        }
        if same_stage.is_none_or(|(_, at)| at.elapsed() > Duration::from_millis(200)) {
            job.send(update(now, &mut pace));
            last = Some((stage, Instant::now()));
        }
        if job.stop.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn update(Progress { stage, done, total }: Progress, pace: &mut Pace) -> Update {
    let fraction = done as f64 / total.max(1) as f64;
    let verb = match stage {
        Stage::Downloading => "Downloading",
        Stage::Verifying => "Checking",
        Stage::Converting => "Converting",
        Stage::Copying => "Copying",
        Stage::Waiting => {
            return Update::Progress {
                label: "The model hub is busy, and has asked Carrel to wait".into(),
                fraction: Some(fraction),
                seconds_left: Some(total.saturating_sub(done)),
            };
        }
    };
    let label = format!("{verb} the model, {} of {} MB", done / 1_000_000, total / 1_000_000);
    pace.progress(label, fraction)
}
