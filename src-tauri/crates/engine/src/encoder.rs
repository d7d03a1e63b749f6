//! The worker that runs the search models: its messages, the app's handle on it, and its loop.

use std::{
    collections::{HashMap, hash_map::Entry},
    num::NonZero,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Mutex, PoisonError, mpsc},
    thread,
};

use carrel_worker::{Frame, Grants, Worker};
use serde::{Deserialize, Serialize};

use crate::{EngineError, Result};

/// A text to embed, or two to classify together: a question and a passage, or a source and a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Texts {
    One(String),
    Pair(String, String),
}

/// A model that turns texts into numbers.
pub trait Encode: Sized + Sync {
    fn load(folder: &Path) -> Result<Self>;

    /// A vector of length one for [`Texts::One`], and each class's logit for [`Texts::Pair`].
    fn encode(&self, texts: &Texts) -> Result<Vec<f32>>;
}

#[derive(Debug, Serialize, Deserialize)]
struct Request {
    model: PathBuf,
    threads: NonZero<usize>,
    inputs: Vec<Texts>,
}

type Response = Result<Vec<Vec<f32>>>;

/// A worker that keeps each model that it has been asked to run. Dropping it ends the process.
#[derive(Debug)]
pub struct Encoder {
    worker: Worker<Request, Response>,
    threads: NonZero<usize>,
}

impl Encoder {
    /// The worker can read no models but those in `models`.
    pub fn start(folder: &Path, models: Vec<PathBuf>, threads: usize) -> Result<Self> {
        let threads = NonZero::new(threads).unwrap_or(NonZero::<usize>::MIN);
        Ok(Self {
            worker: Worker::spawn(folder, "carrel-search", &Grants { paths: models, gpu: false })?,
            threads,
        })
    }

    /// One result for each input. An encoder whose future was dropped must not be used again.
    pub async fn encode(&mut self, model: &Path, inputs: Vec<Texts>) -> Response {
        let request = Request { model: model.into(), threads: self.threads, inputs };
        self.worker.send(&request, &[]).await?;
        self.worker.receive().await?.message
    }
}

/// Answers the app's requests until it closes the pipe.
pub fn serve_encoder<M: Encode>() -> ExitCode {
    let (sender, inbox) = mpsc::channel();
    let connected = carrel_worker::connect(move |frame: Frame<Request>| drop(sender.send(frame)));
    let Ok(mut outbox) = connected else { return ExitCode::FAILURE };

    let mut models = HashMap::<PathBuf, M>::new();
    while let Ok(Frame { message: Request { model, threads, inputs }, .. }) = inbox.recv() {
        let model = match models.entry(model) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => M::load(entry.key()).map(|model| entry.insert(model)),
        };
        let response = model.and_then(|model| encode_all(model, &inputs, threads));
        if outbox.send(&response, &[]).is_err() {
            break;
        }
    }
    ExitCode::SUCCESS
}

/// Each thread takes whole inputs. These matrices are too small for threads to share one well.
fn encode_all(model: &impl Encode, inputs: &[Texts], threads: NonZero<usize>) -> Response {
    let mut outputs = vec![Err(EngineError::Failed("a text was passed over".into())); inputs.len()];
    let tasks = Mutex::new(inputs.iter().zip(&mut outputs));
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
    thread::scope(|scope| {
        for _ in 0..threads.get().min(inputs.len()) {
            scope.spawn(|| {
                while let Some((input, output)) = next() {
                    *output = model.encode(input);
                }
            });
        }
    });
    outputs.into_iter().collect()
}
