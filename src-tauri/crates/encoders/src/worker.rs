//! The worker that runs the search models: its messages, the app's handle on it, and its loop.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::mpsc,
};

use carrel_worker::{Frame, Grants, Worker};
use rayon::{ThreadPoolBuilder, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{Result, model::Model, unusable};

/// A text to embed, or two to classify together: a question and a passage, or a source and a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Texts {
    One(String),
    Pair(String, String),
}

#[derive(Debug, Serialize, Deserialize)]
struct Request {
    model: PathBuf,
    threads: usize,
    inputs: Vec<Texts>,
}

type Response = Result<Vec<Vec<f32>>>;

/// A worker that keeps each model that it has been asked to run. Dropping it ends the process.
#[derive(Debug)]
pub struct Encoder {
    worker: Worker<Request, Response>,
    threads: usize,
}

impl Encoder {
    /// The worker can read no models but those in `models`.
    pub fn start(folder: &Path, models: Vec<PathBuf>, threads: usize) -> Result<Self> {
        let grants = Grants { paths: models, ..Grants::default() };
        let worker = Worker::spawn(folder, "carrel-search", &grants).map_err(unusable)?;
        Ok(Self { worker, threads: threads.max(1) })
    }

    /// A vector of length one for each [`Texts::One`], and each class's logit for a [`Texts::Pair`].
    /// An encoder whose future was dropped must not be used again.
    pub async fn encode(&mut self, model: &Path, inputs: Vec<Texts>) -> Response {
        let request = Request { model: model.into(), threads: self.threads, inputs };
        self.worker.send(&request, &[]).await.map_err(unusable)?;
        self.worker.receive().await.map_err(unusable)?.message
    }
}

/// Answers the app's requests until it closes the pipe.
pub fn serve() -> ExitCode {
    let (sender, inbox) = mpsc::channel();
    let connected = carrel_worker::connect(move |frame: Frame<Request>| drop(sender.send(frame)));
    let Ok(mut outbox) = connected else { return ExitCode::FAILURE };

    let mut models = HashMap::<PathBuf, Model>::new();
    while let Ok(Frame { message: Request { model, threads, inputs }, .. }) = inbox.recv() {
        // Only the first call counts.
        ThreadPoolBuilder::new().num_threads(threads).build_global().ok();
        let model = match models.entry(model) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => Model::load(entry.key()).map(|model| entry.insert(model)),
        };
        let response = model.and_then(|model| encode_all(model, &inputs));
        if outbox.send(&response, &[]).is_err() {
            break;
        }
    }
    ExitCode::SUCCESS
}

/// Threads take whole inputs first, and share one only when they have none of their own.
fn encode_all(model: &Model, inputs: &[Texts]) -> Response {
    let encode = |texts: &Texts| match texts {
        Texts::One(text) => model.embed(text),
        Texts::Pair(first, second) => model.classify(first, second),
    };
    inputs.par_iter().with_max_len(1).map(encode).collect()
}
