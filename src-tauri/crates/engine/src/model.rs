//! The contract that an engine fulfils. Everything else in a worker is shared.

use std::{
    io::{Read, Write},
    ops::Range,
};

use crate::{EngineError, Listener, Load, Mask, Processors, Quantize, Sampling, Token};

pub type Result<T> = std::result::Result<T, EngineError>;

/// A loaded model and its state: the sequence of tokens that it has taken in.
///
/// The state only grows, or returns to an earlier length. Recurrent layers can't be trimmed, so
/// for a hybrid model the only earlier lengths are those of its checkpoints, and zero.
pub trait Model: Sized {
    /// The recurrent part of a state. The attention part needs no copy, because a checkpoint is
    /// dropped as soon as the state returns to a point before it.
    type Checkpoint;

    /// Measures the processors that it could use, in a second or two.
    fn probe(threads: usize, gpu: bool) -> Result<Processors>;

    /// Writes a smaller model.
    fn quantize(_order: &Quantize, _listener: &mut dyn Listener) -> Result<()> {
        Err(EngineError::Model("only llama.cpp makes calibrated models".into()))
    }

    /// Refuses, by name, all that could go wrong later because of the files.
    fn load(request: &Load) -> Result<Self>;

    fn traits(&self) -> &Traits;

    /// Tokenizes `text`, matching markers in it and adding nothing around it.
    fn encode(&self, text: &str) -> Result<Vec<Token>>;

    /// A token's bytes, which may be part of a character. Markers give their own text.
    fn piece(&self, token: Token) -> Vec<u8>;

    /// Adds between one and [`Traits::batch`] valid tokens to the state.
    fn append(&mut self, tokens: &[Token]) -> Result<()>;

    /// Starts a reply, or its answer. Always follows an `append`; penalties count only tokens from here on.
    fn begin(&mut self, sampling: &Sampling) -> Result<()>;

    /// Samples a token, from those `allowed` if that is given. It becomes part of the state. An
    /// engine may evaluate it later or meanwhile, as long as the other methods don't show that.
    fn next(&mut self, allowed: Option<&Mask>) -> Result<Token>;

    /// Gives what calls of `next` would, up to the first token that differs from `draft`, or one
    /// past its end. It may stop sooner, after at least one token. `allowed` is empty, or has a
    /// mask for each of those calls.
    ///
    /// A recurrent model can't take back the tokens that turn out wrong. It returns to where the
    /// step began, and evaluates the right ones again with whatever comes next.
    fn next_with_draft(&mut self, draft: &[Token], allowed: &[Mask]) -> Result<Vec<Token>>;

    /// The natural logarithm of the probability that each of `candidates` comes next. Always
    /// follows an `append`, and evaluates nothing more.
    fn score_next(&mut self, candidates: &[Token]) -> Result<Vec<f32>>;

    /// Appends `tokens` as `append` does, and gives the natural logarithm of the probability of
    /// each of `targets` after the token at the same index.
    fn score(&mut self, tokens: &[Token], targets: &[Token]) -> Result<Vec<f32>>;

    /// Called only on a model that is [`Traits::recurrent`].
    fn checkpoint(&mut self) -> Result<Self::Checkpoint>;

    /// Returns to the first `length` tokens. A recurrent model is given the checkpoint that it
    /// made at that length, unless the length is zero.
    fn restore(&mut self, length: usize, checkpoint: Option<&Self::Checkpoint>) -> Result<()>;

    /// Writes the state of the tokens in `range`, and leaves the state as it is. A recurrent
    /// model is given the checkpoint that it made at `range.end`, and writes that too.
    fn export(
        &mut self,
        range: Range<usize>,
        checkpoint: Option<&Self::Checkpoint>,
        output: &mut dyn Write,
    ) -> Result<()>;

    /// Adds what `export` wrote for `range` to a state that is `range.start` tokens long.
    /// After an error, the caller restores to zero.
    fn import(&mut self, range: Range<usize>, input: &mut dyn Read) -> Result<()>;
}

/// What the shared code must know of a loaded model.
#[derive(Debug, Clone, Default)]
pub struct Traits {
    /// Names the engine's version and the state's layout: an export fits only an equal one.
    pub state_format: String,
    /// The most tokens that the state can hold: the model's limit, or [`Load::context`] if less.
    pub context: usize,
    /// The most tokens for one `append`. Progress and Stop are looked at between appends.
    pub batch: usize,
    pub vocabulary: usize,
    pub recurrent: bool,
    pub gpu: Option<String>,
    /// The model's own Jinja chat template.
    pub template: Option<String>,
    /// The texts of the template's `bos_token` and `eos_token`.
    pub bos_text: String,
    pub eos_text: String,
    /// The token that the tokenizer puts before raw text, if it puts one.
    pub leading_token: Option<Token>,
    pub stop_tokens: Vec<Token>,
    /// The text of each control or added token that `encode` matches whole.
    pub markers: Vec<String>,
    /// The sampling that the model's files recommend, if they do.
    pub sampling: Option<Sampling>,
}
