//! The short convolution before the delta rule.
//!
//! Its input is by channel and its output by token. ggml goes through every channel for each token,
//! and so takes a new cache line for each product. This kernel takes a few channels at a time.

use std::arch::x86_64::{_mm256_hadd_ps, _mm256_loadu2_m128, _mm256_mul_ps, _mm256_storeu_ps};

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
    /// `TAPS` for each channel.
    weights: *const f32,
    output: *mut f32,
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
        while let Some(piece) = thread.claim(self.lines.div_ceil(LINES)) {
            for line in piece * LINES..self.lines.min((piece + 1) * LINES) {
                // SAFETY: `describe` has checked the shapes, and the line is this thread's.
                unsafe { self.fill(line) };
            }
        }
    }
}

impl Convolution {
    #[target_feature(enable = "avx")]
    unsafe fn fill(&self, line: usize) {
        let length = self.tokens + TAPS - 1;
        for token in 0..self.tokens {
            for first in [line * CHANNELS, line * CHANNELS + 8] {
                // SAFETY: each channel has its weights, and a window for each token.
                unsafe {
                    // Two channels to a vector, four apart, so that the sums come out in order.
                    let [a, b, c, d] = [first, first + 1, first + 2, first + 3].map(|channel| {
                        let window = self.inputs.add(channel * length + token);
                        let weights = self.weights.add(channel * TAPS);
                        _mm256_mul_ps(
                            _mm256_loadu2_m128(window.add(4 * length), window),
                            _mm256_loadu2_m128(weights.add(4 * TAPS), weights),
                        )
                    });
                    let sums = _mm256_hadd_ps(_mm256_hadd_ps(a, b), _mm256_hadd_ps(c, d));
                    _mm256_storeu_ps(self.output.add(token * self.lines * CHANNELS + first), sums);
                }
            }
        }
    }
}

/// Makes the convolution's input: each channel's earlier values, and then its new ones, which come
/// by token. ggml gives all of that to one thread.
pub struct Joining {
    parts: [Part; 2],
    output: *mut f32,
    channels: usize,
}

#[derive(Clone, Copy)]
struct Part {
    data: *const f32,
    length: usize,
    /// In bytes, from one value and from one channel to the next.
    strides: [usize; 2],
}

impl Kernel for Joining {
    unsafe fn describe(node: &Tensor, [axis, ..]: Parameters) -> Option<Self> {
        let [_, channels, 1, 1] = shape(node) else { return None };
        // SAFETY: it is a node, whose sources have its type.
        let parts = unsafe { sources(node) }?.map(|part| Part {
            data: part.data.cast(),
            length: shape(part)[0],
            strides: [part.nb[0], part.nb[1]],
        });
        let handled = axis == 0 && channels.is_multiple_of(CHANNELS) && is_dense(node);
        handled.then(|| Self { parts, output: node.data.cast(), channels })
    }

    unsafe fn run(&self, thread: &Thread) {
        let ([earlier, new], lines) = (self.parts, self.channels / CHANNELS);
        let length = earlier.length + new.length;
        while let Some(piece) = thread.claim(lines.div_ceil(LINES)) {
            for line in piece * LINES..lines.min((piece + 1) * LINES) {
                for at in 0..length {
                    let (part, index) =
                        at.checked_sub(earlier.length).map_or((earlier, at), |index| (new, index));
                    for channel in line * CHANNELS..(line + 1) * CHANNELS {
                        let offset = index * part.strides[0] + channel * part.strides[1];
                        // SAFETY: `describe` has checked the shapes, and the line is this thread's.
                        unsafe {
                            *self.output.add(channel * length + at) = *part.data.byte_add(offset)
                        };
                    }
                }
            }
        }
    }
}
