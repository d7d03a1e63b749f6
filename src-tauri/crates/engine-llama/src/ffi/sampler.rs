//! llama.cpp's chain of samplers.

use carrel_engine::{EngineError, Mask, Result, Sampling, Token};
use llama_cpp_sys_2 as sys;

/// How many of a reply's last tokens the penalty counts.
const PENALTY_WINDOW: i32 = 1024;

/// Sees only the tokens that it samples, so a penalty never counts the prompt.
#[derive(Debug)]
pub struct Sampler(*mut sys::llama_sampler);

impl Sampler {
    pub fn new(sampling: &Sampling, vocabulary: usize) -> Self {
        let &Sampling { temperature, top_p, top_k, presence_penalty, seed } = sampling;
        // SAFETY: the constructors take any values, and the chain takes over what is added to it.
        unsafe {
            let chain = sys::llama_sampler_chain_init(sys::llama_sampler_chain_default_params());
            let links = if temperature > 0.0 {
                vec![
                    sys::llama_sampler_init_penalties(
                        vocabulary as i32,
                        PENALTY_WINDOW,
                        1.0,
                        0.0,
                        presence_penalty,
                    ),
                    sys::llama_sampler_init_top_k(top_k.try_into().unwrap_or(0)),
                    sys::llama_sampler_init_temp(temperature),
                    sys::llama_sampler_init_top_p(top_p, 1),
                    // The largest value asks for a random seed.
                    sys::llama_sampler_init_dist(seed as u32 >> 1),
                ]
            } else {
                vec![sys::llama_sampler_init_greedy()]
            };
            links.into_iter().for_each(|link| sys::llama_sampler_chain_add(chain, link));
            Self(chain)
        }
    }

    /// The chain sees only the allowed tokens, so top-k and top-p are taken among those.
    pub(super) fn sample_among(&mut self, logits: &[f32], allowed: &Mask) -> Result<Token> {
        let candidate = |token: Token| {
            let logit = *logits.get(token as usize)?;
            Some(sys::llama_token_data { id: token as i32, logit, p: 0.0 })
        };
        let mut candidates = Vec::from_iter(allowed.tokens().filter_map(candidate));
        let none = || EngineError::Failed("no token could be sampled".into());
        if candidates.is_empty() {
            return Err(none());
        }
        let mut array = sys::llama_token_data_array {
            data: candidates.as_mut_ptr(),
            size: candidates.len(),
            selected: -1,
            sorted: false,
        };
        // SAFETY: the chain is valid, and the array describes `candidates`. Afterwards it describes
        // those that are left, which lie there or in a buffer that the chain owns.
        let left = unsafe {
            sys::llama_sampler_apply(self.0, &mut array);
            std::slice::from_raw_parts(array.data, array.size)
        };
        let selected = usize::try_from(array.selected).ok().and_then(|at| left.get(at));
        let token = selected.ok_or_else(none)?.id;
        // SAFETY: the chain is valid, and the token is of the vocabulary.
        unsafe { sys::llama_sampler_accept(self.0, token) };
        Ok(token as Token)
    }

    pub(super) fn as_ptr(&mut self) -> *mut sys::llama_sampler {
        self.0
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        // SAFETY: the chain is valid, and not used again.
        unsafe { sys::llama_sampler_free(self.0) };
    }
}
