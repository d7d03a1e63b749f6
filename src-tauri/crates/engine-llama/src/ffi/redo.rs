//! Sparing a recurrent model most of the work on tokens that it has to read again.
//!
//! After a wrong draft, the state goes back to before the step, and the tokens that were right start
//! the next batch. Their products with the weights and their attention are the same as they
//! were. So a draft's are kept, at a few megabytes a token, and put in place of new ones.

use std::{collections::HashMap, slice};

use llama_cpp_sys_2 as sys;

use crate::kernels::Kernels;

/// How a batch stands to the one before it and the one after.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Redo {
    #[default]
    None,
    /// The next batch may start with some of this one's tokens.
    Possible,
    /// It starts with so many tokens of the last one, which was `Possible`, from the same state.
    Of(usize),
}

#[derive(Debug, Default)]
pub struct KeptOutputs {
    redo: Redo,
    tokens: usize,
    /// By the name that the kernels give a node.
    outputs: HashMap<usize, Vec<f32>>,
}

impl KeptOutputs {
    pub fn begin(&mut self, redo: Redo, tokens: usize) {
        (self.redo, self.tokens) = (redo, tokens);
    }

    /// Sees a node before it is computed, and tells whether the graph should pause after it.
    ///
    /// # Safety
    /// `kernels` have been offered the node, and it is not being computed.
    pub unsafe fn before(&self, node: &mut sys::ggml_tensor, kernels: &Kernels) -> bool {
        // SAFETY: by this function's contract. Fewer tokens are known than the node has.
        unsafe {
            let Some((name, tokens)) = kernels.by_token(node) else { return false };
            let known = self.known(name, tokens);
            kernels.skip_tokens(node, known);
            known > 0 || self.is_worth_keeping(tokens)
        }
    }

    /// # Safety
    /// As for [`Self::before`], and the node is the last that was computed.
    pub unsafe fn after(&mut self, node: &sys::ggml_tensor, kernels: &Kernels) {
        // SAFETY: the output of such a node is floats with no gaps.
        let (name, tokens, output) = unsafe {
            let Some((name, tokens)) = kernels.by_token(node) else { return };
            let length = sys::ggml_nelements(node) as usize;
            (name, tokens, slice::from_raw_parts_mut(node.data.cast::<f32>(), length))
        };
        let (width, known) = (output.len() / tokens.max(1), self.known(name, tokens));
        if known > 0 {
            output[..known * width].copy_from_slice(&self.outputs[&name][..known * width]);
        } else if self.is_worth_keeping(tokens) {
            // If the last token was right, nothing is read again.
            output[..(tokens - 1) * width].clone_into(self.outputs.entry(name).or_default());
        }
    }

    fn is_worth_keeping(&self, tokens: usize) -> bool {
        self.redo == Redo::Possible && tokens == self.tokens
    }

    /// How many of a node's first tokens were kept. A node with fewer than the batch has only the last.
    fn known(&self, name: usize, tokens: usize) -> usize {
        match self.redo {
            Redo::Of(again) if tokens == self.tokens && self.outputs.contains_key(&name) => {
                again.min(tokens - 1)
            }
            _ => 0,
        }
    }
}
