//! A model's working state. It checks first whatever llama.cpp would abort the process on.

use std::{ops::Range, ptr::NonNull};

use carrel_engine::{EngineError, Result, Token};
use llama_cpp_sys_2 as sys;

use super::{Sampler, Weights, log};

#[derive(Debug, Clone, Copy)]
pub struct ContextOptions {
    pub tokens: usize,
    pub batch: usize,
    pub threads: usize,
}

/// The two sequences share their cells, so copying between them moves no data.
#[derive(Debug, Clone, Copy)]
pub enum Sequence {
    Main = 0,
    /// Holds a range of the main one while that is exported or imported.
    Scratch = 1,
}

/// The values of `LLAMA_STATE_SEQ_FLAGS_NONE` and `_PARTIAL_ONLY`, which have no bindings.
#[derive(Debug, Clone, Copy)]
pub enum Part {
    Whole = 0,
    Recurrent = 1,
}

#[derive(Debug)]
pub struct Context {
    context: NonNull<sys::llama_context>,
    weights: Weights,
    batch: usize,
    has_logits: bool,
}

impl Context {
    pub fn new(weights: Weights, options: ContextOptions) -> Result<Self> {
        // SAFETY: has no preconditions.
        let mut params = unsafe { sys::llama_context_default_params() };
        params.n_ctx = options.tokens as u32;
        params.n_batch = options.batch as u32;
        params.n_ubatch = options.batch as u32;
        params.n_seq_max = 2;
        params.kv_unified = true;
        // Keeps the tokens that have left a sliding window, so that such models can go back too.
        params.swa_full = true;
        params.n_threads = options.threads as i32;
        params.n_threads_batch = options.threads as i32;
        // SAFETY: the weights are valid, and are kept for as long as the context.
        let context = unsafe { sys::llama_init_from_model(weights.as_ptr(), params) };
        let context = NonNull::new(context).ok_or_else(|| EngineError::Model(log::take_error()))?;
        // SAFETY: the context is valid.
        let batch = unsafe { sys::llama_n_batch(context.as_ptr()) } as usize;
        Ok(Self { context, weights, batch, has_logits: false })
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The most tokens for one `decode`.
    pub fn batch(&self) -> usize {
        self.batch
    }

    /// Adds tokens to the main sequence, and computes logits for the last of them.
    pub fn decode(&mut self, tokens: &[Token]) -> Result<()> {
        self.has_logits = false;
        if !(1..=self.batch).contains(&tokens.len()) || !tokens.iter().all(|&t| self.weights.has(t))
        {
            return Err(EngineError::Failed(
                "llama.cpp was given a batch that it can't take".into(),
            ));
        }
        // SAFETY: the batch is within the limit and its ids are valid. llama.cpp only reads it.
        let status = unsafe {
            let batch =
                sys::llama_batch_get_one(tokens.as_ptr().cast_mut().cast(), tokens.len() as i32);
            sys::llama_decode(self.context.as_ptr(), batch)
        };
        self.has_logits = status == 0;
        succeeded(self.has_logits, "evaluating")
    }

    pub fn sample(&mut self, sampler: &mut Sampler) -> Result<Token> {
        succeeded(self.has_logits, "sampling")?;
        // SAFETY: both are valid, and the last position has logits.
        Ok(unsafe { sys::llama_sampler_sample(sampler.as_ptr(), self.context.as_ptr(), -1) }
            as Token)
    }

    /// Removes all from position `start` on. A recurrent state must already end before it.
    pub fn truncate(&mut self, sequence: Sequence, start: usize) -> Result<()> {
        self.has_logits = false;
        // SAFETY: the memory is valid, and the sequence is one of its two.
        let removed =
            unsafe { sys::llama_memory_seq_rm(self.memory(), sequence as i32, start as i32, -1) };
        succeeded(removed, "going back")
    }

    /// Makes `range` of `from` part of `to`, with the recurrent state of `from`.
    pub fn share(&mut self, from: Sequence, to: Sequence, range: Range<usize>) {
        // SAFETY: the memory is valid and unified, so any range can be shared.
        unsafe {
            sys::llama_memory_seq_cp(
                self.memory(),
                from as i32,
                to as i32,
                range.start as i32,
                range.end as i32,
            );
        }
    }

    pub fn save(&mut self, sequence: Sequence, part: Part) -> Result<Vec<u8>> {
        let (context, sequence, flags) = (self.context.as_ptr(), sequence as i32, part as u32);
        // SAFETY: the context is valid.
        let size = unsafe { sys::llama_state_seq_get_size_ext(context, sequence, flags) };
        let mut bytes = vec![0; size];
        // SAFETY: `bytes` has room for `size`.
        let written = unsafe {
            sys::llama_state_seq_get_data_ext(context, bytes.as_mut_ptr(), size, sequence, flags)
        };
        succeeded(written == size && size > 0, "saving the state")?;
        Ok(bytes)
    }

    /// Replaces that part of `sequence` with what `save` gave.
    pub fn load(&mut self, sequence: Sequence, part: Part, bytes: &[u8]) -> Result<()> {
        self.has_logits = false;
        // SAFETY: llama.cpp reads at most `bytes.len()` bytes, and checks what they hold.
        let read = unsafe {
            sys::llama_state_seq_set_data_ext(
                self.context.as_ptr(),
                bytes.as_ptr(),
                bytes.len(),
                sequence as i32,
                part as u32,
            )
        };
        succeeded(read == bytes.len() && read > 0, "restoring the state")
    }

    fn memory(&mut self) -> sys::llama_memory_t {
        // SAFETY: the context is valid. The functions that take its memory accept null.
        unsafe { sys::llama_get_memory(self.context.as_ptr()) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is valid, and not used again.
        unsafe { sys::llama_free(self.context.as_ptr()) };
    }
}

fn succeeded(ok: bool, doing: &str) -> Result<()> {
    if ok {
        Ok(())
    } else {
        Err(EngineError::Failed(format!("{doing} failed: {}", log::take_error())))
    }
}
