//! llama.cpp's chain of samplers.

use carrel_engine::Sampling;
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
