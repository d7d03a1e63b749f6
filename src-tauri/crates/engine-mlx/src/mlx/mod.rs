//! The engine contract, on MLX.

mod device;
mod error;
mod folder;
mod model;
mod probe;
mod sampler;
mod snapshot;
#[cfg(test)]
mod tests;

use std::{
    io::{Read, Write},
    ops::Range,
};

use carrel_engine::{EngineError, Load, Mask, Model, Processors, Sampling, Token, Traits};
use mlx_rs::{Array, Dtype, memory, nn, ops::indexing::TryIndexOp, transforms};

use self::{
    error::{Error, Result},
    folder::{Config, Vocabulary, Weights},
    model::{Cache, Decoder, Recurrent},
    sampler::Sampler,
};

#[derive(Debug)]
pub struct Mlx {
    decoder: Decoder,
    vocabulary: Vocabulary,
    traits: Traits,
    /// One for each layer.
    caches: Vec<Cache>,
    /// For the token after the state's last. After reading, MLX computes them only if they are used.
    logits: Option<Array>,
    /// Written, and still to be evaluated: the token that ended a draft, and those before it that a
    /// recurrent model gave up with a wrong one. While there are any, there are no `logits`.
    pending: Vec<Token>,
    /// Set while a reply is written.
    sampler: Option<Sampler>,
}

/// The state of each recurrent layer. Arrays never change, so this copies nothing.
#[derive(Debug)]
pub struct Checkpoint(Vec<Recurrent>);

impl Mlx {
    fn open(request: &Load) -> Result<Self> {
        let config = Config::read(&request.path)?;
        let vocabulary = Vocabulary::read(&request.path, config.vocab_size as usize)?;
        let chat = folder::chat_traits(&request.path, &config, &vocabulary)?;
        device::prepare()?;
        let cache_bytes = request.streaming.map(|streaming| streaming.cache_bytes);
        if cache_bytes.is_some() {
            device::keep_few_buffers()?;
        }
        let decoder = Weights::load(&request.path, &config, |root| {
            Decoder::load(root, &config, cache_bytes)
        })?;
        let traits = Traits {
            state_format: format!("{}-{:?}", snapshot::FORMAT, decoder.dtype()),
            context: request.context.min(config.max_position_embeddings),
            batch: request.streaming.map_or(device::BATCH, |streaming| streaming.batch),
            vocabulary: config.vocab_size as usize,
            recurrent: config.delta_net.is_some(),
            ..chat
        };
        let caches = decoder.new_caches()?;
        Ok(Self {
            decoder,
            vocabulary,
            traits,
            caches,
            logits: None,
            pending: Vec::new(),
            sampler: None,
        })
    }

    /// Also lets go of all views of the caches, so that MLX can update them in place.
    fn end_reply(&mut self) {
        self.logits = None;
        self.sampler = None;
    }

    /// Adds what is pending and `tokens` to the state, and gives logits for the `last` so many.
    fn forward(&mut self, tokens: &[Token], last: usize) -> Result<Array> {
        let tokens = [&std::mem::take(&mut self.pending), tokens].concat();
        let tokens = Array::from_slice(&tokens, &[tokens.len() as i32]);
        Ok(self.decoder.forward(&tokens, &mut self.caches, last as i32)?)
    }

    fn settle(&mut self) -> Result<()> {
        if !self.pending.is_empty() {
            self.logits = Some(self.forward(&[], 1)?);
        }
        Ok(())
    }

    fn read(&mut self, tokens: &[Token]) -> Result<()> {
        self.end_reply();
        self.logits = Some(self.forward(tokens, 1)?);
        Ok(transforms::eval(self.caches.iter().flat_map(Cache::arrays))?)
    }

    fn read_and_score(&mut self, tokens: &[Token], targets: &[Token]) -> Result<Vec<f32>> {
        self.end_reply();
        let count = tokens.len() as i32;
        let logits = self.forward(tokens, tokens.len())?;
        let all = nn::log_softmax(logits.as_dtype(Dtype::Float32)?, -1)?;
        let scores = all.take_along_axis(Array::from_slice(targets, &[count, 1]), -1)?;
        transforms::eval(self.caches.iter().flat_map(Cache::arrays).chain([&scores]))?;
        Ok(scores.as_slice().to_vec())
    }

    fn score_candidates(&self, candidates: &[Token]) -> Result<Vec<f32>> {
        let logits = self.logits.as_ref().ok_or(Error::OutOfTurn("score before reading"))?;
        let all = nn::log_softmax(logits.as_dtype(Dtype::Float32)?, -1)?;
        let candidates = Array::from_slice(candidates, &[1, candidates.len() as i32]);
        let scores = all.take_along_axis(candidates, -1)?;
        scores.eval()?;
        Ok(scores.as_slice().to_vec())
    }

    fn start_reply(&mut self, sampling: &Sampling) -> Result<()> {
        let logits = self.logits.as_ref().ok_or(Error::OutOfTurn("reply before reading"))?;
        self.sampler = Some(Sampler::new(sampling, logits.dim(-1))?);
        Ok(())
    }

    /// Queues this token's evaluation before waiting to learn what it is, so that the device never
    /// idles. The next mask is worked out meanwhile, and is needed only after that evaluation.
    fn write(&mut self, allowed: Option<&Mask>) -> Result<Token> {
        self.settle()?;
        let (Some(sampler), Some(logits)) = (&mut self.sampler, self.logits.take()) else {
            return Err(Error::OutOfTurn("go on with no reply begun"));
        };
        let token = sampler.sample(logits, allowed)?;
        // On its own, or waiting for it would wait for the following logits too.
        transforms::async_eval([&token])?;
        let following = self.decoder.forward(&token, &mut self.caches, 1)?;
        transforms::async_eval([&following])?;
        self.logits = Some(following);
        Ok(token.try_item_exact()?)
    }

    fn check_draft(&mut self, draft: &[Token], allowed: &[Mask]) -> Result<Vec<Token>> {
        let (ready, mut tokens) = (self.logits.take(), self.pending.clone());
        let before = Vec::from_iter(self.caches.iter().map(Cache::mark));
        let computed = self.forward(draft, draft.len() + usize::from(ready.is_none()))?;
        let logits =
            mlx_rs::ops::concatenate(&Vec::from_iter(ready.into_iter().chain([computed])), 0)?;
        let sampler = self.sampler.as_mut().ok_or(Error::OutOfTurn("go on with no reply begun"))?;
        let mut written: Vec<Token> = Vec::new();
        while draft.starts_with(&written) {
            let at = written.len();
            let row = logits.try_index(at as i32..at as i32 + 1)?;
            written.push(sampler.sample(row, allowed.get(at))?.try_item_exact()?);
        }
        tokens.extend(&written);
        let is_wrong = written.len() <= draft.len();
        let kept = if is_wrong && self.traits.recurrent { 0 } else { tokens.len() - 1 };
        if is_wrong {
            self.caches
                .iter_mut()
                .zip(before)
                .for_each(|(cache, mark)| cache.return_to(mark, kept));
        }
        self.pending = tokens.split_off(kept);
        Ok(written)
    }

    fn rewind(&mut self, length: usize, checkpoint: Option<&Checkpoint>) -> Result<()> {
        self.end_reply();
        self.pending.clear();
        if length == 0 {
            self.caches = self.decoder.new_caches()?;
            return Ok(memory::clear_cache()?);
        }
        let mut saved = checkpoint.iter().flat_map(|checkpoint| &checkpoint.0);
        for cache in &mut self.caches {
            match cache {
                Cache::Attention(cache) => cache.truncate(length as i32),
                Cache::Recurrent(state) => {
                    let missing = Error::OutOfTurn("go back without a checkpoint");
                    *state = saved.next().ok_or(missing)?.clone();
                }
            }
        }
        Ok(())
    }
}

impl Model for Mlx {
    type Checkpoint = Checkpoint;

    fn probe(_: usize, _: bool) -> carrel_engine::Result<Processors> {
        probe::probe()
    }

    fn load(request: &Load) -> carrel_engine::Result<Self> {
        Self::open(request).map_err(|error| EngineError::Model(error.to_string()))
    }

    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn encode(&self, text: &str) -> carrel_engine::Result<Vec<Token>> {
        Ok(self.vocabulary.encode(text)?)
    }

    fn piece(&self, token: Token) -> Vec<u8> {
        self.vocabulary.piece(token)
    }

    fn append(&mut self, tokens: &[Token]) -> carrel_engine::Result<()> {
        Ok(self.read(tokens)?)
    }

    fn begin(&mut self, sampling: &Sampling) -> carrel_engine::Result<()> {
        Ok(self.start_reply(sampling)?)
    }

    fn next(&mut self, allowed: Option<&Mask>) -> carrel_engine::Result<Token> {
        Ok(self.write(allowed)?)
    }

    fn next_with_draft(
        &mut self,
        draft: &[Token],
        allowed: &[Mask],
    ) -> carrel_engine::Result<Vec<Token>> {
        // After a wrong draft, a plain step keeps what is pending from growing.
        if self.pending.len() > 1 {
            return Ok(vec![self.write(allowed.first())?]);
        }
        Ok(self.check_draft(draft, allowed)?)
    }

    fn score_next(&mut self, candidates: &[Token]) -> carrel_engine::Result<Vec<f32>> {
        Ok(self.score_candidates(candidates)?)
    }

    fn score(&mut self, tokens: &[Token], targets: &[Token]) -> carrel_engine::Result<Vec<f32>> {
        Ok(self.read_and_score(tokens, targets)?)
    }

    fn checkpoint(&mut self) -> carrel_engine::Result<Checkpoint> {
        self.settle()?;
        let states: Vec<_> = self.caches.iter().filter_map(Cache::recurrent).cloned().collect();
        // An array that is still to be computed keeps all of its inputs in memory.
        transforms::eval(states.iter().flat_map(Recurrent::arrays)).map_err(Error::from)?;
        Ok(Checkpoint(states))
    }

    fn restore(
        &mut self,
        length: usize,
        checkpoint: Option<&Checkpoint>,
    ) -> carrel_engine::Result<()> {
        Ok(self.rewind(length, checkpoint)?)
    }

    fn export(
        &mut self,
        range: Range<usize>,
        checkpoint: Option<&Checkpoint>,
        output: &mut dyn Write,
    ) -> carrel_engine::Result<()> {
        self.settle()?;
        let states = checkpoint.map_or(&[][..], |checkpoint| &checkpoint.0);
        Ok(snapshot::export(&self.caches, states, range, output)?)
    }

    fn import(&mut self, range: Range<usize>, input: &mut dyn Read) -> carrel_engine::Result<()> {
        self.settle()?;
        self.end_reply();
        Ok(snapshot::import(&mut self.caches, range, input)?)
    }
}
