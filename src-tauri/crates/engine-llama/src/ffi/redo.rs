//! Sparing a recurrent model the products of tokens that it has to read again.
//!
//! After a wrong draft, the state goes back to before the step, and the tokens that were right start
//! the next batch. Their products with the weights, which are nearly all of the work, are the same
//! as they were. So a draft's are kept, at a few megabytes a token, and put in place of new ones.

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
pub struct KeptProducts {
    redo: Redo,
    tokens: usize,
    /// By the address of the weights.
    outputs: HashMap<usize, Vec<f32>>,
}

impl KeptProducts {
    pub fn begin(&mut self, redo: Redo, tokens: usize) {
        (self.redo, self.tokens) = (redo, tokens);
    }

    /// Sees a node before it is computed, and tells whether the graph should pause after it.
    ///
    /// # Safety
    /// `kernels` have been offered the node, and it is not being computed.
    pub unsafe fn before(&self, node: &mut sys::ggml_tensor, kernels: &Kernels) -> bool {
        // SAFETY: by this function's contract.
        unsafe {
            let key = self.key(node, kernels);
            let known = key.map_or(0, |key| self.known(key, node).len() / node.ne[0] as usize);
            kernels.skip_tokens(node, known);
            known > 0 || (key.is_some() && self.redo == Redo::Possible)
        }
    }

    /// # Safety
    /// As for [`Self::before`], and the node is the last that was computed.
    pub unsafe fn after(&mut self, node: &sys::ggml_tensor, kernels: &Kernels) {
        // SAFETY: a product's output is floats with no gaps, a row for each token.
        unsafe {
            let Some(key) = self.key(node, kernels) else { return };
            let output =
                slice::from_raw_parts_mut(node.data.cast(), self.tokens * node.ne[0] as usize);
            if self.redo == Redo::Possible {
                output.clone_into(self.outputs.entry(key).or_default());
            } else {
                let known = self.known(key, node);
                output[..known.len()].copy_from_slice(known);
            }
        }
    }

    /// For a product that has a row for every token of the batch.
    unsafe fn key(&self, node: &sys::ggml_tensor, kernels: &Kernels) -> Option<usize> {
        let rows = node.ne[1..].iter().product::<i64>() as usize;
        // SAFETY: a product's first source is its weights.
        unsafe {
            (kernels.is_product(node) && rows == self.tokens).then(|| (*node.src[0]).data as usize)
        }
    }

    fn known(&self, key: usize, node: &sys::ggml_tensor) -> &[f32] {
        let Redo::Of(tokens) = self.redo else { return &[] };
        let length = tokens.min(self.tokens - 1) * node.ne[0] as usize;
        self.outputs.get(&key).and_then(|output| output.get(..length)).unwrap_or_default()
    }
}
