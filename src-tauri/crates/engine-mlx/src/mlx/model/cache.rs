//! What a layer remembers of the tokens so far.

use std::ops::Range;

use mlx_rs::{
    Array, Dtype,
    error::Result,
    ops::{
        self,
        indexing::{TryIndexMutOp, TryIndexOp},
    },
};

/// Tokens of room added at once. Between steps, a new token is written in place.
const STEP: i32 = 256;

#[derive(Debug)]
pub enum Cache {
    Attention(KvCache),
    Recurrent(Recurrent),
}

/// Where a cache stood before a draft.
#[derive(Debug)]
pub enum Mark {
    Length(i32),
    State(Recurrent),
}

impl Cache {
    pub fn arrays(&self) -> [&Array; 2] {
        match self {
            Self::Attention(cache) => cache.buffers.each_ref(),
            Self::Recurrent(state) => state.arrays(),
        }
    }

    pub fn mark(&self) -> Mark {
        match self {
            Self::Attention(cache) => Mark::Length(cache.length),
            Self::Recurrent(state) => Mark::State(state.clone()),
        }
    }

    /// Keeps only `kept` of the tokens since its own `mark`. A recurrent layer can keep none.
    pub fn return_to(&mut self, mark: Mark, kept: usize) {
        match (self, mark) {
            (Self::Attention(cache), Mark::Length(length)) => cache.truncate(length + kept as i32),
            (Self::Recurrent(state), Mark::State(before)) => *state = before,
            _ => unreachable!("a mark is of its cache's kind"),
        }
    }

    pub fn recurrent(&self) -> Option<&Recurrent> {
        match self {
            Self::Attention(_) => None,
            Self::Recurrent(state) => Some(state),
        }
    }
}

#[derive(Debug)]
pub struct KvCache {
    /// Keys and values, each `[1, heads, room, head_dim]`.
    buffers: [Array; 2],
    length: i32,
}

impl KvCache {
    pub fn new(heads: i32, head_dim: i32, dtype: Dtype) -> Result<Self> {
        let empty = ops::zeros_dtype(&[1, heads, 0, head_dim], dtype)?;
        Ok(Self { buffers: [empty.clone(), empty], length: 0 })
    }

    pub fn length(&self) -> i32 {
        self.length
    }

    pub fn truncate(&mut self, length: i32) {
        self.length = self.length.min(length);
    }

    pub fn extend(&mut self, keys: &Array, values: &Array) -> Result<()> {
        let (start, end) = (self.length, self.length + keys.dim(2));
        let room = self.buffers[0].dim(2);
        if end > room {
            let more = self.blank((end - room + STEP - 1) / STEP * STEP)?;
            for buffer in &mut self.buffers {
                *buffer = ops::concatenate(&[&*buffer, &more], 2)?;
            }
        }
        for (buffer, new) in self.buffers.iter_mut().zip([keys, values]) {
            buffer.try_index_mut((.., .., start..end, ..), new)?;
        }
        self.length = end;
        Ok(())
    }

    /// The keys and values of these tokens.
    pub fn view(&self, tokens: Range<i32>) -> Result<[Array; 2]> {
        let view = |buffer: &Array| buffer.try_index((.., .., tokens.clone(), ..));
        Ok([view(&self.buffers[0])?, view(&self.buffers[1])?])
    }

    /// Zeros in the shape and type of the keys, or values, of this many tokens.
    pub fn blank(&self, tokens: i32) -> Result<Array> {
        let keys = &self.buffers[0];
        ops::zeros_dtype(&[1, keys.dim(1), tokens, keys.dim(3)], keys.dtype())
    }
}

/// A DeltaNet layer's state. It has one size at any length, and can't be trimmed.
#[derive(Debug, Clone)]
pub struct Recurrent {
    /// The convolution's last inputs: `[kernel - 1, channels]`.
    pub window: Array,
    /// Always f32: `[key heads, value heads of each, key_head_dim, value_head_dim]`.
    pub memory: Array,
}

impl Recurrent {
    pub fn arrays(&self) -> [&Array; 2] {
        [&self.window, &self.memory]
    }
}
