//! Sparing a recurrent model most of the work on tokens that it has to read again.
//!
//! Their products with the weights and their attention are the same as they were. So a draft's are
//! kept, at a few megabytes a token, and put in place of new ones.

use std::collections::HashMap;

use llama_cpp_sys_2::{self as sys, ggml_tensor as Tensor};

use super::shape;
use crate::redo::Redo;

/// What a node does beside its kernel's work, or in place of that.
#[derive(Debug, Clone, Copy)]
pub enum Sparing {
    None,
    /// Nothing would read its output.
    All,
    /// Its output for the first so many tokens is copied there.
    Keep(*mut f32, usize),
    /// Its output for the first so many tokens is taken from there.
    Known(*const f32, usize),
}

#[derive(Debug, Default)]
pub struct KeptOutputs {
    redo: Redo,
    tokens: usize,
    /// By [`Output::name`].
    outputs: HashMap<usize, Vec<f32>>,
}

impl KeptOutputs {
    pub fn begin(&mut self, redo: Redo, tokens: usize) {
        (self.redo, self.tokens) = (redo, tokens);
    }

    /// Its pointers hold until the next batch begins.
    ///
    /// # Safety
    /// A kernel handles `node`, which was of that operation.
    pub unsafe fn plan(&mut self, node: &Tensor, operation: sys::ggml_op) -> Sparing {
        // llama.cpp clears the place that a state moves to, though only a new state needs that.
        let clears_in_place = operation == sys::GGML_OP_SCALE && !node.view_src.is_null();
        if clears_in_place && self.redo == Redo::Possible {
            return Sparing::All;
        }
        // SAFETY: by this function's contract.
        let output = unsafe { Output::of(node, operation) };
        // A node with fewer tokens than the batch has only the last.
        let Some(Output { name, tokens, width }) = output.filter(|it| it.tokens == self.tokens)
        else {
            return Sparing::None;
        };
        match self.redo {
            Redo::None => Sparing::None,
            Redo::Possible => {
                // If the last token was right, nothing is read again.
                let kept = self.outputs.entry(name).or_default();
                kept.resize((tokens - 1) * width, 0.0);
                Sparing::Keep(kept.as_mut_ptr(), tokens - 1)
            }
            Redo::Of(again) => self.outputs.get(&name).map_or(Sparing::None, |kept| {
                Sparing::Known(kept.as_ptr(), again.min(tokens - 1).min(kept.len() / width))
            }),
        }
    }
}

/// Of a node whose kernel can skip tokens: floats with no gaps, token after token.
pub struct Output {
    /// The same in every graph.
    name: usize,
    tokens: usize,
    pub width: usize,
}

impl Output {
    /// # Safety
    /// As for [`KeptOutputs::plan`].
    pub unsafe fn of(node: &Tensor, operation: sys::ggml_op) -> Option<Self> {
        let [columns, rows, layers, _] = shape(node);
        // The weights, and a layer's keys, stay where they are.
        let (source, tokens, width) = match operation {
            sys::GGML_OP_MUL_MAT => (node.src[0], rows * layers, columns),
            sys::GGML_OP_FLASH_ATTN_EXT => (node.src[1], layers, columns * rows),
            _ => return None,
        };
        // SAFETY: such a node has that source.
        Some(Self { name: unsafe { (*source).data.addr() }, tokens, width })
    }
}
