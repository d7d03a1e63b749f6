//! The messages between the app and an engine worker. One request is open at a time.

use std::{fmt, ops::Range, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Grammar, Processors};

pub type Token = u32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum EngineError {
    /// The files can't be run. The text names the cause.
    #[error("{0}")]
    Model(String),
    #[error("the model's chat template failed: {0}")]
    Template(String),
    #[error("the prompt takes at least {tokens} tokens, and the model's context holds {context}")]
    TooLong { tokens: usize, context: usize },
    #[error("the answer's format can't be enforced: {0}")]
    Grammar(String),
    /// Evaluating, exporting or importing failed.
    #[error("{0}")]
    Failed(String),
    /// The process is gone, and with it the state.
    #[error("{0}")]
    Worker(String),
}

impl From<EngineError> for carrel_error::Error {
    fn from(error: EngineError) -> Self {
        Self::failed(match error {
            EngineError::Model(cause) => format!("The model can't be used: {cause}"),
            EngineError::Template(_) => format!("Choose another model: {error}"),
            EngineError::Grammar(_) => format!("Ask for a simpler form: {error}"),
            EngineError::TooLong { .. } => {
                return Self::new(
                    carrel_error::ErrorCode::TooLong,
                    format!("Shorten the text: {error}"),
                );
            }
            EngineError::Failed(cause) | EngineError::Worker(cause) => {
                format!("The model stopped: {cause}. Try again")
            }
        })
    }
}

impl From<std::io::Error> for EngineError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Load {
    /// A GGUF file for llama.cpp, a folder for MLX.
    pub path: PathBuf,
    /// The most tokens wanted; the model's own limit may be lower.
    pub context: usize,
    pub threads: usize,
    /// Whether llama.cpp may use a GPU, where its build has a back end for one.
    pub gpu: bool,
    /// Whether the engine may keep keys and values in 8 bits.
    pub quantize_kv: bool,
    /// Whether the model is a mixture of experts.
    pub has_experts: bool,
    /// Set to leave a mixture's experts on disk.
    pub streaming: Option<Streaming>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Streaming {
    /// The most bytes of experts that the engine itself keeps.
    pub cache_bytes: u64,
    /// How many tokens to read at once. Each expert is loaded once for all of them.
    pub batch: usize,
}

/// Asks for a smaller model to be made from a GGUF file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quantize {
    pub source: Load,
    /// The file to write, in a folder of its own.
    pub target: PathBuf,
    pub bits: Bits,
    /// A text from which to learn which weights matter most.
    pub calibration: Option<String>,
}

/// How many bits most of a quantized model's weights have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bits {
    Two = 2,
    Three = 3,
    Four = 4,
    Eight = 8,
}

impl Bits {
    pub fn new(bits: u8) -> Option<Self> {
        [Self::Two, Self::Three, Self::Four, Self::Eight].into_iter().find(|&it| it as u8 == bits)
    }

    /// Scales and finer tensors add up to a bit a weight, so a source with fewer than these is
    /// already as small.
    pub fn least_of_source(self) -> f64 {
        f64::from(self as u8) + 1.3
    }
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}

/// How hard a generation may work. It can change while one runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    #[default]
    Full,
    /// Works for this percentage of the time, and rests in between.
    Percent(u8),
    /// Ends the generation with [`Finish::Paused`].
    Pause,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelInfo {
    /// The name of the GPU that llama.cpp runs it on.
    pub gpu: Option<String>,
    pub context: usize,
    pub state_format: String,
    pub recurrent: bool,
    /// Whether the template has a switch for thinking.
    pub can_think: bool,
    pub sampling: Option<Sampling>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    /// Zero takes the likeliest token, and ignores the other fields.
    pub temperature: f32,
    /// One is off.
    pub top_p: f32,
    /// Zero is off.
    pub top_k: usize,
    /// Taken from the logit of each token that this reply already holds. Prompt tokens don't
    /// count, or the penalty would work against quoting the document.
    pub presence_penalty: f32,
    pub seed: u64,
}

impl Sampling {
    pub const GREEDY: Self =
        Self { temperature: 0.0, top_p: 1.0, top_k: 0, presence_penalty: 0.0, seed: 0 };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub role: Role,
    pub content: String,
}

impl Turn {
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Text to continue, with no template. Markers in it are matched.
    Raw(String),
    /// Turns for the model's template. Markers in them stay ordinary text.
    Chat { turns: Vec<Turn>, thinking: bool },
}

/// An [`Input`] as the model will see it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub tokens: Vec<Token>,
    /// The length of the part that every chat with this system turn starts with.
    pub shared: usize,
    /// The length of the part before the last question.
    pub history: usize,
    /// The length of the part before the assistant's header, from which a retry goes on.
    pub settled: usize,
    pub output: OutputMode,
}

impl Prompt {
    /// The first `length` tokens, to be read ahead of the rest.
    pub fn prefix(&self, length: usize) -> Self {
        Self {
            tokens: self.tokens.iter().copied().take(length).collect(),
            shared: self.shared.min(length),
            history: self.history.min(length),
            settled: self.settled.min(length),
            output: self.output,
        }
    }
}

/// How generated text is divided into thinking and answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum OutputMode {
    /// Passed on untouched.
    #[default]
    Raw,
    /// Starts as answer, unless the model opens a think tag.
    Answer,
    /// The same, but thinking was asked for, and the template leaves the tag to the model.
    Unopened,
    /// The prompt has opened the think tag, so the output holds only the closing one.
    Thinking,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Generate {
    pub prompt: Prompt,
    pub sampling: Sampling,
    /// Zero reads the prompt and writes nothing. Thinking counts, and is closed in time to answer.
    pub max_tokens: usize,
    /// Whether to speed up quoting by drafting from the prompt, where the model allows.
    pub draft: bool,
    /// How many tokens at the prompt's end this reply wrote before a pause.
    pub resumed: usize,
    /// Holds for the answer, and not for thinking. An answer that is [`Finish::Done`] meets it.
    pub grammar: Option<Grammar>,
}

impl Generate {
    /// Reads the prompt, and writes nothing.
    pub fn read(prompt: Prompt) -> Self {
        Self {
            prompt,
            sampling: Sampling::GREEDY,
            max_tokens: 0,
            draft: false,
            resumed: 0,
            grammar: None,
        }
    }
}

/// Asks how likely a reply is to start with each of `options`, with no thinking before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choose {
    pub prompt: Prompt,
    /// Each is tokenized apart from the prompt, and markers in it stay ordinary text.
    pub options: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Chosen {
    /// Of reading the prompt. After a pause, the same request goes on.
    pub outcome: Outcome,
    /// One for each option, or none if it was cancelled or paused.
    pub scores: Vec<Score>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The natural logarithm of the probability of all of the option's tokens.
    pub log_probability: f64,
    /// Its probability among the options alone. The shares add up to one.
    pub share: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// `done` of the `total` tokens that the state didn't already hold are read.
    Reading {
        done: usize,
        total: usize,
    },
    /// `done` of the `total` tensors of a model that is being quantized are begun.
    Rounding {
        done: usize,
        total: usize,
    },
    /// Tokens a second in this reply so far. Sent now and then.
    Speed(f64),
    Thinking(String),
    Text(String),
    /// The text so far was thinking: the model closed a tag that it never opened.
    TextWasThinking,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finish {
    /// The model ended its reply, or its grammar did.
    #[default]
    Done,
    /// The reply reached `max_tokens`, or the end of the context.
    Length,
    Cancelled,
    /// A request with the same prompt, and the tokens so far as [`Generate::resumed`], goes on.
    Paused,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub finish: Finish,
    /// What was generated, with what closed its thinking, and without the stop token.
    pub tokens: Vec<Token>,
    pub reused_tokens: usize,
    pub evaluated_tokens: usize,
    /// From the request to the first token.
    pub reading_seconds: f64,
    /// From the first token to the last.
    pub writing_seconds: f64,
    /// Negative if drafts cost more than they saved.
    pub drafting_saved_seconds: f64,
}

impl Outcome {
    /// Adds the outcome of going on after a pause.
    pub fn extend(&mut self, more: Self) {
        if self.tokens.is_empty() {
            let read_before = self.reused_tokens + self.evaluated_tokens;
            let lost = read_before.saturating_sub(more.reused_tokens);
            self.reused_tokens += more.reused_tokens.saturating_sub(read_before);
            self.evaluated_tokens += more.evaluated_tokens.saturating_sub(lost);
            self.reading_seconds += more.reading_seconds;
        }
        self.finish = more.finish;
        self.tokens.extend(more.tokens);
        self.writing_seconds += more.writing_seconds;
        self.drafting_saved_seconds += more.drafting_saved_seconds;
    }
}

/// What a step costs that checks a draft of [`Self::TOKENS`] tokens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DraftCosts {
    /// In plain steps, with going back, by how many of the draft's tokens were right.
    pub steps: Vec<f64>,
    /// Whether the greedy reply was the same as with no drafts.
    pub same_output: bool,
}

impl DraftCosts {
    pub const TOKENS: usize = 4;
    /// How often each outcome of a draft is timed.
    pub(crate) const ROUNDS: usize = 5;
    /// The tokens that measuring writes: a first one, and for each outcome those that are right, the
    /// model's own, and those of three plain steps.
    pub const WRITTEN: usize = 1 + Self::ROUNDS * (Self::TOKENS + 1) * (Self::TOKENS + 8) / 2;
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    /// This and the next two are for a worker with no model.
    Probe {
        threads: usize,
        gpu: bool,
    },
    Quantize(Quantize),
    Load(Load),
    Tokenize(Input),
    /// The same, but gives up as soon as it is plain that the context can't hold it.
    TokenizeToFit(Input),
    /// Asks how many tokens each text takes inside a turn.
    Count(Vec<String>),
    /// Asks how many of these tokens need no evaluating.
    Reusable(Vec<Token>),
    /// Restores the longest usable state, appends the rest with checkpoints, then generates.
    Generate(Generate),
    Choose(Choose),
    /// Reads the tokens from an empty state, and asks for their perplexity.
    Perplexity {
        tokens: Vec<Token>,
        batch: usize,
    },
    DraftCosts(Prompt),
    /// Answered by `Piece`s, then `Done`.
    Export(Range<usize>),
    /// Followed by `Piece`s and `EndOfPieces`. The state must hold the tokens before `start`.
    Import {
        tokens: Vec<Token>,
        start: usize,
    },
    Piece,
    EndOfPieces,
    /// This and `Effort` may be sent while a request is open, and have no response of their own.
    Cancel,
    Effort(Effort),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Response {
    Probed(Processors),
    Loaded(ModelInfo),
    Prompt(Prompt),
    Counts(Vec<usize>),
    Reusable(usize),
    Event(Event),
    Outcome(Outcome),
    Chosen(Chosen),
    Perplexity(f64),
    DraftCosts(DraftCosts),
    Piece,
    Done,
    Error(EngineError),
}
