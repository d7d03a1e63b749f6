//! The short convolution before the delta rule.
//!
//! Its input is by channel and its output by token. ggml goes through every channel for each token,
//! and so takes a new cache line for each product. This kernel takes a few channels at a time.

use llama_cpp_sys_2::ggml_tensor as Tensor;

use super::{Kernel, Parameters, Thread, is_dense, shape, sources};

const TAPS: usize = 4;
/// A cache line of the output.
const CHANNELS: usize = 16;
/// How many lines make a piece of work that is worth claiming.
const LINES: usize = 16;

pub struct Convolution {
    /// For each channel, `TAPS - 1` earlier values and one for each token.
    inputs: *const f32,
    weights: *const [f32; TAPS],
    output: *mut [f32; CHANNELS],
    lines: usize,
    tokens: usize,
}

impl Kernel for Convolution {
    unsafe fn describe(node: &Tensor, _: Parameters) -> Option<Self> {
        // SAFETY: it is a node.
        let [inputs, weights] = unsafe { sources(node) }?;
        let [channels, tokens, 1, 1] = shape(node) else { return None };
        let handled = shape(weights)[0] == TAPS
            && channels.is_multiple_of(CHANNELS)
            && [inputs, weights, node].into_iter().all(is_dense);
        handled.then(|| Self {
            inputs: inputs.data.cast(),
            weights: weights.data.cast(),
            output: node.data.cast(),
            lines: channels / CHANNELS,
            tokens,
        })
    }

    unsafe fn run(&self, thread: &Thread) {
        let length = self.tokens + TAPS - 1;
        while let Some(piece) = thread.claim(self.lines.div_ceil(LINES)) {
            for line in piece * LINES..self.lines.min((piece + 1) * LINES) {
                for token in 0..self.tokens {
                    // SAFETY: `describe` has checked the shapes, and the line is this thread's.
                    unsafe {
                        *self.output.add(token * self.lines + line) = std::array::from_fn(|at| {
                            let channel = line * CHANNELS + at;
                            let window =
                                *self.inputs.add(channel * length + token).cast::<[f32; TAPS]>();
                            window.iter().zip(*self.weights.add(channel)).map(|(a, b)| a * b).sum()
                        });
                    }
                }
            }
        }
    }
}
