//! The app's handle on an engine worker.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use carrel_worker::{Frame, Grants, Worker, WorkerError};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    Choose, Chosen, DraftCosts, Effort, EngineError, Event, Generate, Input, Load, ModelInfo,
    Outcome, Processors, Prompt, Quantize, Result, Token,
    protocol::{Request, Response},
};

const VARIABLES: &[(&str, &str)] = &[
    // Has glibc back large buffers with huge pages, which makes them far quicker to fill at load.
    ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"),
    // Else macOS 26 ends a GPU's long batch as if it hung.
    ("AGX_RELAX_CDM_CTXSTORE_TIMEOUT", "1"),
    // Else an M5 rounds the products of the recurrent state, which must stay in 32 bits.
    ("MLX_ENABLE_TF32", "0"),
];
/// Without a GPU to use, llama.cpp need not compile Metal's shaders.
const WITHOUT_GPU: (&str, &str) = ("GGML_METAL_DEVICES", "0");

/// A worker process with a model loaded. Dropping it ends the process.
#[derive(Debug)]
pub struct Engine {
    pipe: Pipe,
    info: ModelInfo,
}

impl Engine {
    /// Starts the executable `worker` in `folder`, and loads a model in it.
    pub async fn start(folder: &Path, worker: &str, load: Load) -> Result<Self> {
        let mut pipe = Pipe::spawn(folder, worker, &grants(&load))?;
        match pipe.call(Request::Load(load)).await? {
            Response::Loaded(info) => Ok(Self { pipe, info }),
            _ => Err(unexpected()),
        }
    }

    /// Measures what that executable could run a model on.
    pub async fn probe(
        folder: &Path,
        worker: &str,
        threads: usize,
        gpu: bool,
    ) -> Result<Processors> {
        let mut pipe = Pipe::spawn(folder, worker, &Grants { gpu, ..Grants::default() })?;
        match pipe.call(Request::Probe { threads, gpu }).await? {
            Response::Probed(processors) => Ok(processors),
            _ => Err(unexpected()),
        }
    }

    /// Has that executable make a smaller model. To stop it, drop the future.
    pub async fn quantize(
        folder: &Path,
        worker: &str,
        order: Quantize,
        effort: watch::Receiver<Effort>,
        on_event: impl FnMut(Event),
    ) -> Result<()> {
        let output = order.target.parent().map(Path::to_owned);
        let mut pipe = Pipe {
            effort,
            ..Pipe::spawn(folder, worker, &Grants { output, ..grants(&order.source) })?
        };
        match pipe
            .stream(Request::Quantize(order), &CancellationToken::new(), events(on_event))
            .await?
        {
            Response::Done => Ok(()),
            _ => Err(unexpected()),
        }
    }

    /// Has each generation follow `effort`, as it changes.
    pub fn obey(&mut self, effort: watch::Receiver<Effort>) {
        self.pipe.effort = effort;
    }

    /// Returns when the worker has ended, and its memory is free.
    pub async fn end(&mut self) {
        self.pipe.worker.end().await;
    }

    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    /// False once the worker has ended, or a request's future was dropped before its end.
    pub fn is_usable(&mut self) -> bool {
        !self.pipe.open_request && self.pipe.worker.id().is_some()
    }

    pub async fn tokenize(&mut self, input: Input) -> Result<Prompt> {
        match self.pipe.call(Request::Tokenize(input)).await? {
            Response::Prompt(prompt) => Ok(prompt),
            _ => Err(unexpected()),
        }
    }

    /// For input of any size. What plainly outgrows the context fails early, as it does after `stop`.
    pub async fn tokenize_to_fit(
        &mut self,
        input: Input,
        stop: &CancellationToken,
    ) -> Result<Prompt> {
        match self.pipe.stream(Request::TokenizeToFit(input), stop, drop).await? {
            Response::Prompt(prompt) => Ok(prompt),
            _ => Err(unexpected()),
        }
    }

    /// How many tokens each text takes inside a turn.
    pub async fn count(&mut self, texts: Vec<String>) -> Result<Vec<usize>> {
        match self.pipe.call(Request::Count(texts)).await? {
            Response::Counts(counts) => Ok(counts),
            _ => Err(unexpected()),
        }
    }

    /// How many of the first `tokens` need no evaluating.
    pub async fn reusable(&mut self, tokens: &[Token]) -> Result<usize> {
        match self.pipe.call(Request::Reusable(tokens.to_vec())).await? {
            Response::Reusable(length) => Ok(length),
            _ => Err(unexpected()),
        }
    }

    /// After `stop`, ends within one batch or token, and keeps what was read.
    pub async fn generate(
        &mut self,
        request: Generate,
        stop: &CancellationToken,
        on_event: impl FnMut(Event),
    ) -> Result<Outcome> {
        match self.pipe.stream(Request::Generate(request), stop, events(on_event)).await? {
            Response::Outcome(outcome) => Ok(outcome),
            _ => Err(unexpected()),
        }
    }

    /// Reads the prompt as `generate` does, once for all of the options.
    pub async fn choose(
        &mut self,
        request: Choose,
        stop: &CancellationToken,
        on_event: impl FnMut(Event),
    ) -> Result<Chosen> {
        match self.pipe.stream(Request::Choose(request), stop, events(on_event)).await? {
            Response::Chosen(chosen) => Ok(chosen),
            _ => Err(unexpected()),
        }
    }

    /// Replaces the state with `tokens`, and gives their perplexity. The logits of up to `batch`
    /// tokens are in memory at once.
    pub async fn perplexity(
        &mut self,
        tokens: Vec<Token>,
        batch: usize,
        stop: &CancellationToken,
        on_event: impl FnMut(Event),
    ) -> Result<f64> {
        match self
            .pipe
            .stream(Request::Perplexity { tokens, batch }, stop, events(on_event))
            .await?
        {
            Response::Perplexity(perplexity) => Ok(perplexity),
            _ => Err(unexpected()),
        }
    }

    /// Times drafts in a reply of about 60 tokens to `prompt`.
    pub async fn draft_costs(
        &mut self,
        prompt: Prompt,
        stop: &CancellationToken,
    ) -> Result<DraftCosts> {
        match self.pipe.stream(Request::DraftCosts(prompt), stop, drop).await? {
            Response::DraftCosts(costs) => Ok(costs),
            _ => Err(unexpected()),
        }
    }

    /// Streams the state of the tokens in `range`, and fails if `stop` cuts that short. For a
    /// recurrent model the range must end at the state's end, or at one of the last prompt's stops.
    pub async fn export(
        &mut self,
        range: Range<usize>,
        stop: &CancellationToken,
        mut on_piece: impl FnMut(Vec<u8>),
    ) -> Result<()> {
        match self.pipe.stream(Request::Export(range), stop, |frame| on_piece(frame.bytes)).await? {
            Response::Done => Ok(()),
            _ => Err(unexpected()),
        }
    }

    /// Adds the exported state of `tokens[start..]`. If `pieces` ends early, the import fails.
    pub async fn import(
        &mut self,
        tokens: &[Token],
        start: usize,
        pieces: impl Iterator<Item = Vec<u8>>,
    ) -> Result<()> {
        self.pipe.open(Request::Import { tokens: tokens.to_vec(), start }).await?;
        for piece in pieces {
            self.pipe.worker.send(&Request::Piece, &piece).await?;
        }
        self.pipe.worker.send(&Request::EndOfPieces, &[]).await?;
        match self.pipe.receive().await?.message {
            Response::Done => Ok(()),
            _ => Err(unexpected()),
        }
    }
}

#[derive(Debug)]
struct Pipe {
    worker: Worker<Request, Response>,
    open_request: bool,
    effort: watch::Receiver<Effort>,
}

impl Pipe {
    fn spawn(folder: &Path, worker: &str, grants: &Grants) -> Result<Self> {
        let variables = [VARIABLES, (!grants.gpu).then_some(WITHOUT_GPU).as_slice()].concat();
        let worker = Worker::spawn_with(folder, worker, grants, &variables)?;
        Ok(Self { worker, open_request: false, effort: watch::channel(Effort::Full).1 })
    }

    async fn call(&mut self, request: Request) -> Result<Response> {
        self.open(request).await?;
        Ok(self.receive().await?.message)
    }

    /// Passes on the frames that come before the response.
    async fn stream(
        &mut self,
        request: Request,
        stop: &CancellationToken,
        mut on_frame: impl FnMut(Frame<Response>),
    ) -> Result<Response> {
        let mut effort = self.effort.clone();
        let first = *effort.borrow_and_update();
        self.worker.send(&Request::Effort(first), &[]).await?;
        self.open(request).await?;
        let mut stopping = false;
        loop {
            tokio::select! {
                biased;
                () = stop.cancelled(), if !stopping => {
                    stopping = true;
                    self.worker.send(&Request::Cancel, &[]).await?;
                }
                Ok(()) = effort.changed() => {
                    let now = *effort.borrow_and_update();
                    self.worker.send(&Request::Effort(now), &[]).await?;
                }
                frame = self.receive() => {
                    if !self.open_request {
                        return Ok(frame?.message);
                    }
                    on_frame(frame?);
                }
            }
        }
    }

    async fn open(&mut self, request: Request) -> Result<()> {
        if std::mem::replace(&mut self.open_request, true) {
            return Err(unexpected());
        }
        Ok(self.worker.send(&request, &[]).await?)
    }

    async fn receive(&mut self) -> Result<Frame<Response>> {
        let frame = self.worker.receive().await?;
        self.open_request = matches!(frame.message, Response::Event(_) | Response::Piece);
        match frame.message {
            Response::Error(error) => Err(error),
            _ => Ok(frame),
        }
    }
}

fn grants(load: &Load) -> Grants {
    Grants { paths: with_other_parts(&load.path), gpu: load.gpu, output: None }
}

/// A split GGUF file is named by its first part.
fn with_other_parts(model: &Path) -> Vec<PathBuf> {
    let name = model.file_name().unwrap_or_default().to_string_lossy();
    let parts = name
        .strip_suffix(".gguf")
        .and_then(|stem| stem.rsplit_once("-00001-of-"))
        .and_then(|(stem, count)| {
            let part =
                move |number| model.with_file_name(format!("{stem}-{number:05}-of-{count}.gguf"));
            Some((2..=count.parse::<u8>().ok()?).map(part))
        });
    parts.into_iter().flatten().chain([model.to_owned()]).collect()
}

fn events(mut on_event: impl FnMut(Event)) -> impl FnMut(Frame<Response>) {
    move |frame| {
        if let Response::Event(event) = frame.message {
            on_event(event);
        }
    }
}

fn unexpected() -> EngineError {
    EngineError::Worker("the model's process is out of step with the app".into())
}

impl From<WorkerError> for EngineError {
    fn from(error: WorkerError) -> Self {
        Self::Worker(match error {
            WorkerError::Ended(how) => format!("the model's process {how}"),
            WorkerError::Start { .. } => error.to_string(),
        })
    }
}
