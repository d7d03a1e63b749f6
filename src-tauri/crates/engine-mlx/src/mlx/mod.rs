//! The engine contract, on MLX.

mod device;
mod error;
mod folder;
mod model;
mod sampler;
mod snapshot;
#[cfg(test)]
mod tests;

use std::{
    io::{Read, Write},
    ops::Range,
};

use carrel_engine::{EngineError, Load, Model, Sampling, Token, Traits};
use mlx_rs::{Array, Dtype, memory, nn, transforms};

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
    /// For the token after the state's last. MLX computes them only if a reply samples from them.
    logits: Option<Array>,
    reply: Option<Reply>,
}

#[derive(Debug)]
struct Reply {
    sampler: Sampler,
    /// Being computed on the device, and not yet part of the state.
    queued: Array,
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
        Ok(Self { decoder, vocabulary, traits, caches, logits: None, reply: None })
    }

    /// Also lets go of all views of the caches, so that MLX can update them in place.
    fn end_reply(&mut self) {
        self.logits = None;
        self.reply = None;
    }

    fn read(&mut self, tokens: &[Token]) -> Result<()> {
        self.end_reply();
        let tokens = Array::from_slice(tokens, &[tokens.len() as i32]);
        self.logits = Some(self.decoder.forward(&tokens, &mut self.caches, 1)?);
        Ok(transforms::eval(self.caches.iter().flat_map(Cache::arrays))?)
    }

    fn read_and_score(&mut self, tokens: &[Token], targets: &[Token]) -> Result<Vec<f32>> {
        self.end_reply();
        let count = tokens.len() as i32;
        let logits =
            self.decoder.forward(&Array::from_slice(tokens, &[count]), &mut self.caches, count)?;
        let all = nn::log_softmax(logits.as_dtype(Dtype::Float32)?, -1)?;
        let scores = all.take_along_axis(Array::from_slice(targets, &[count, 1]), -1)?;
        transforms::eval(self.caches.iter().flat_map(Cache::arrays).chain([&scores]))?;
        Ok(scores.as_slice().to_vec())
    }

    fn start_reply(&mut self, sampling: &Sampling) -> Result<()> {
        let logits = self.logits.take().ok_or(Error::OutOfTurn("reply before reading"))?;
        let mut sampler = Sampler::new(sampling, logits.dim(-1))?;
        let queued = sampler.sample(&logits)?;
        transforms::async_eval([&queued])?;
        self.reply = Some(Reply { sampler, queued });
        Ok(())
    }

    /// Queues the following token before waiting for this one, so that the device never idles.
    fn write(&mut self) -> Result<Token> {
        let reply = self.reply.as_mut().ok_or(Error::OutOfTurn("go on with no reply begun"))?;
        let logits = self.decoder.forward(&reply.queued, &mut self.caches, 1)?;
        let following = reply.sampler.sample(&logits)?;
        transforms::async_eval([&following])?;
        Ok(std::mem::replace(&mut reply.queued, following).try_item_exact()?)
    }

    fn rewind(&mut self, length: usize, checkpoint: Option<&Checkpoint>) -> Result<()> {
        self.end_reply();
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

    fn next(&mut self) -> carrel_engine::Result<Token> {
        Ok(self.write()?)
    }

    fn score(&mut self, tokens: &[Token], targets: &[Token]) -> carrel_engine::Result<Vec<f32>> {
        Ok(self.read_and_score(tokens, targets)?)
    }

    fn checkpoint(&mut self) -> carrel_engine::Result<Checkpoint> {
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
        let states = checkpoint.map_or(&[][..], |checkpoint| &checkpoint.0);
        Ok(snapshot::export(&self.caches, states, range, output)?)
    }

    fn import(&mut self, range: Range<usize>, input: &mut dyn Read) -> carrel_engine::Result<()> {
        self.end_reply();
        Ok(snapshot::import(&mut self.caches, range, input)?)
    }
}
