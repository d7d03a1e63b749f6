//! Products of quantized weights, which are most of a model's work.
//!
//! ggml is quick at these only on a repacked copy of the weights. This kernel is quicker on the
//! file's own bytes, so a model is mapped and not loaded.

mod batch;
mod formats;
mod inputs;
mod kernel;
mod lone;
mod panels;
mod sums;

use llama_cpp_sys_2::{self as sys, ggml_tensor as Tensor};

use super::{Kernel, Parameters, Thread, is_dense, shape, sources};

#[derive(Debug)]
pub struct Product {
    /// [`kernel::run`], for the format of the weights.
    run: unsafe fn(&Product, &Thread),
    /// `rows` rows of `width` weights, with no gaps.
    weights: *const u8,
    /// `width` floats for each token.
    inputs: *const f32,
    /// `rows` floats for each token.
    output: *mut f32,
    rows: usize,
    width: usize,
    tokens: usize,
}

impl Kernel for Product {
    unsafe fn describe(node: &Tensor, _: Parameters) -> Option<Self> {
        // SAFETY: it is a node.
        let [weights, inputs] = unsafe { sources(node) }?;
        let run = match weights.type_ {
            sys::GGML_TYPE_Q4_0 => kernel::run::<formats::Q4_0>,
            sys::GGML_TYPE_Q2_K => kernel::run::<formats::Q2K>,
            sys::GGML_TYPE_Q3_K => kernel::run::<formats::Q3K>,
            sys::GGML_TYPE_Q4_K => kernel::run::<formats::Q4K>,
            sys::GGML_TYPE_Q5_K => kernel::run::<formats::Q5K>,
            sys::GGML_TYPE_Q6_K => kernel::run::<formats::Q6K>,
            _ => return None,
        };
        let [width, rows, 1, 1] = shape(weights) else { return None };
        let tokens = shape(inputs)[1..].iter().product();
        // SAFETY: only reads the tensor's shape.
        let handled = unsafe { sys::ggml_is_contiguous(weights) }
            && tokens > 0
            && is_dense(inputs)
            && is_dense(node)
            && rows.is_multiple_of(kernel::GRAIN);
        handled.then(|| Self {
            run,
            weights: weights.data.cast(),
            inputs: inputs.data.cast(),
            output: node.data.cast(),
            rows,
            width,
            tokens,
        })
    }

    fn after(self, skipped: usize) -> Self {
        Self {
            inputs: self.inputs.wrapping_add(skipped * self.width),
            output: self.output.wrapping_add(skipped * self.rows),
            tokens: self.tokens - skipped,
            ..self
        }
    }

    unsafe fn run(&self, thread: &Thread) {
        // SAFETY: `describe` has checked the matrices, and chosen their format.
        unsafe { (self.run)(self, thread) }
    }
}
