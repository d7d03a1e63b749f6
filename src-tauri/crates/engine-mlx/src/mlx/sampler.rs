//! Chooses tokens on the device, so that the next step can be queued before this one is known.

use carrel_engine::{Mask, Sampling};
use mlx_rs::{
    Array,
    error::Result,
    ops::{
        self,
        indexing::{TryIndexOp, argmax_axis},
    },
    random,
};

#[derive(Debug)]
pub struct Sampler {
    settings: Sampling,
    key: Array,
    /// What is taken from each token's logit, if there is a penalty.
    penalties: Option<Array>,
}

impl Sampler {
    pub fn new(settings: &Sampling, vocabulary: i32) -> Result<Self> {
        let penalizes = settings.presence_penalty != 0.0;
        let penalties = penalizes.then(|| ops::zeros::<f32>(&[1, vocabulary])).transpose()?;
        Ok(Self { settings: *settings, key: random::key(settings.seed)?, penalties })
    }

    /// From logits `[1, vocabulary]` to a token `[1]`.
    pub fn sample(&mut self, mut logits: Array, allowed: Option<&Mask>) -> Result<Array> {
        let Sampling { temperature, top_k, top_p, presence_penalty, .. } = self.settings;
        if let Some(allowed) = allowed {
            logits = only(allowed, &logits)?;
        }
        if temperature <= 0.0 {
            return argmax_axis(logits, -1, false);
        }
        let mut logits = logits.as_type::<f32>()?;
        if let Some(penalties) = &self.penalties {
            logits = logits.subtract(penalties)?;
        }
        let candidates = likeliest_first(&logits, top_k)?;
        let scores =
            logits.take_along_axis(&candidates, -1)?.divide(Array::from_f32(temperature))?;

        let (key, next_key) = random::split(&self.key, 2)?;
        self.key = next_key;
        let choice = random::categorical(nucleus(scores, top_p)?, -1, None, &key)?;
        let token = candidates.take_along_axis(choice.expand_dims(-1)?, -1)?;
        if let Some(penalties) = &mut self.penalties {
            *penalties = penalties.put_along_axis(&token, Array::from_f32(presence_penalty), -1)?;
        }
        token.reshape(&[1])
    }
}

fn only(allowed: &Mask, logits: &Array) -> Result<Array> {
    let mut flags = vec![false; logits.size()];
    allowed.tokens().for_each(|token| flags[token as usize] = true);
    let flags = Array::from_slice(&flags, logits.shape());
    ops::select(flags, logits, Array::from_f32(f32::NEG_INFINITY))
}

/// The `top_k` likeliest tokens, or all of them for zero.
fn likeliest_first(logits: &Array, top_k: usize) -> Result<Array> {
    let costs = logits.negative()?;
    if top_k == 0 || top_k >= costs.size() {
        return ops::argsort_axis(costs, -1);
    }
    let top_k = top_k as i32;
    let top = ops::argpartition_axis(&costs, top_k - 1, -1)?.try_index((.., ..top_k))?;
    top.take_along_axis(ops::argsort_axis(costs.take_along_axis(&top, -1)?, -1)?, -1)
}

/// Rules out what comes after the first scores that make up `top_p` of the probability.
fn nucleus(scores: Array, top_p: f32) -> Result<Array> {
    if top_p >= 1.0 {
        return Ok(scores);
    }
    let mass_before = ops::softmax_axis(&scores, -1, true)?.cumsum(-1, false, false)?;
    let kept = mass_before.le(Array::from_f32(top_p.max(0.0)))?;
    ops::select(kept, scores, Array::from_f32(f32::NEG_INFINITY))
}
