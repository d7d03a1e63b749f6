//! A model's working state. It checks first whatever llama.cpp would abort the process on.

use std::{ops::Range, ptr::NonNull, rc::Rc};

use carrel_engine::{EngineError, Mask, Result, Token};
use llama_cpp_sys_2 as sys;

use super::{Importance, Sampler, Weights, hooks::Hooks, log};
use crate::redo::Redo;

#[derive(Debug, Clone, Copy)]
pub struct ContextOptions {
    pub tokens: usize,
    pub batch: usize,
    pub threads: usize,
    /// Granted only with Carrel's own attention: ggml's reads an 8-bit cache slowly.
    pub quantize_kv: bool,
    /// Whether to gather an importance matrix.
    pub calibrating: bool,
}

/// The two sequences share their cells, so copying between them moves no data.
#[derive(Debug, Clone, Copy)]
pub enum Sequence {
    Main = 0,
    /// Holds a range of the main one while that is exported or imported, and its recurrent state
    /// while a draft is checked.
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
    /// In an `Rc`, because llama.cpp keeps a pointer to them.
    hooks: Rc<Hooks>,
    batch: usize,
    quantized: bool,
    logits: Range<usize>,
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
        let hooks = Rc::new(Hooks::new(weights.placement(), options.calibrating));
        hooks.attach(&mut params);
        let quantized = options.quantize_kv && hooks.has_own_attention(&weights);
        if quantized {
            (params.type_k, params.type_v) = (sys::GGML_TYPE_Q8_0, sys::GGML_TYPE_Q8_0);
        }
        // SAFETY: the weights and the hooks are valid, and are kept for as long as the context.
        let context = unsafe { sys::llama_init_from_model(weights.as_ptr(), params) };
        let context = NonNull::new(context).ok_or_else(|| EngineError::Model(log::take_error()))?;
        // SAFETY: the context is valid.
        let batch = unsafe { sys::llama_n_batch(context.as_ptr()) } as usize;
        Ok(Self { context, weights, hooks, batch, quantized, logits: 0..0 })
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// What it has gathered, if it is calibrating.
    pub fn take_importance(&mut self) -> Importance {
        self.hooks.importance.as_ref().map(|it| it.take()).unwrap_or_default()
    }

    /// The most tokens for one `decode`.
    pub fn batch(&self) -> usize {
        self.batch
    }

    /// Whether keys and values are kept in 8 bits.
    pub fn is_quantized(&self) -> bool {
        self.quantized
    }

    /// Adds tokens to the main sequence, and keeps logits for the `last` so many.
    pub fn decode(&mut self, tokens: &[Token], last: usize, redo: Redo) -> Result<()> {
        self.logits = 0..0;
        if !(1..=self.batch).contains(&tokens.len()) || !tokens.iter().all(|&t| self.weights.has(t))
        {
            return Err(EngineError::Failed(
                "llama.cpp was given a batch that it can't take".into(),
            ));
        }
        self.hooks.begin(redo, tokens.len());
        let wanted = tokens.len().saturating_sub(last)..tokens.len();
        let mut flags: Vec<i8> = (0..tokens.len()).map(|at| wanted.contains(&at).into()).collect();
        // SAFETY: the batch is within the limit and its ids are valid. llama.cpp only reads it.
        let status = unsafe {
            let batch =
                sys::llama_batch_get_one(tokens.as_ptr().cast_mut().cast(), tokens.len() as i32);
            sys::llama_decode(
                self.context.as_ptr(),
                sys::llama_batch { logits: flags.as_mut_ptr(), ..batch },
            )
        };
        succeeded(status == 0, "evaluating")?;
        self.logits = wanted;
        Ok(())
    }

    /// The indices in the last batch that have logits.
    pub fn with_logits(&self) -> Range<usize> {
        self.logits.clone()
    }

    pub fn logits(&mut self, index: usize) -> Result<&[f32]> {
        succeeded(self.logits.contains(&index), "scoring")?;
        // SAFETY: that index has a logit for each token, which only a `decode` overwrites.
        Ok(unsafe {
            let logits = sys::llama_get_logits_ith(self.context.as_ptr(), index as i32);
            std::slice::from_raw_parts(logits, self.weights.vocabulary_size())
        })
    }

    pub fn sample(
        &mut self,
        sampler: &mut Sampler,
        index: usize,
        allowed: Option<&Mask>,
    ) -> Result<Token> {
        if let Some(allowed) = allowed {
            return sampler.sample_among(self.logits(index)?, allowed);
        }
        succeeded(self.logits.contains(&index), "sampling")?;
        // SAFETY: both are valid, and that index has logits.
        Ok(unsafe {
            sys::llama_sampler_sample(sampler.as_ptr(), self.context.as_ptr(), index as i32)
        } as Token)
    }

    /// Removes all from position `start` on. A recurrent state must already end before it.
    pub fn truncate(&mut self, sequence: Sequence, start: usize) -> Result<()> {
        self.logits = 0..0;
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
        self.logits = 0..0;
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
