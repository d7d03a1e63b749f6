//! An importance matrix: how large each input of each matrix of weights is, over a text.
//!
//! The quantizer rounds with more care the weights that meet large inputs.

use std::{
    collections::BTreeMap,
    ffi::{CStr, CString},
};

use llama_cpp_sys_2 as sys;

#[derive(Debug, Default)]
pub struct Importance(BTreeMap<CString, Squares>);

#[derive(Debug)]
struct Squares {
    /// One for each input.
    sums: Vec<f64>,
    tokens: usize,
    /// A short text reaches each expert too seldom, so all of a layer's share one set of figures.
    experts: usize,
}

impl Importance {
    /// Whether the node multiplies by a layer's weights.
    ///
    /// # Safety
    /// `node` is a node of a graph.
    pub unsafe fn concerns(node: &sys::ggml_tensor) -> bool {
        let products = [sys::GGML_OP_MUL_MAT, sys::GGML_OP_MUL_MAT_ID, sys::GGML_OP_CUSTOM];
        // SAFETY: a node's sources are null or valid, and a name is a C string.
        unsafe {
            let (Some(weights), Some(inputs)) = (node.src[0].as_ref(), node.src[1].as_ref()) else {
                return false;
            };
            products.contains(&node.op)
                && name(weights).to_bytes().starts_with(b"blk.")
                && inputs.type_ == sys::GGML_TYPE_F32
                && sys::ggml_is_contiguous(inputs)
        }
    }

    /// # Safety
    /// [`Self::concerns`] holds for `node`, and it is the last that was computed.
    pub unsafe fn add(&mut self, node: &sys::ggml_tensor) {
        // SAFETY: by this function's contract. The copy is of the tensor's size, from any device.
        let (weights, name, inputs) = unsafe {
            let mut inputs = vec![0f32; sys::ggml_nelements(node.src[1]) as usize];
            let bytes = size_of_val(&inputs[..]);
            sys::ggml_backend_tensor_get(node.src[1], inputs.as_mut_ptr().cast(), 0, bytes);
            (&*node.src[0], name(&*node.src[0]), inputs)
        };
        let [width, _, experts, _] = weights.ne.map(|length| length as usize);
        let new = || Squares { sums: vec![0.0; width], tokens: 0, experts };
        let squares = self.0.entry(name.into()).or_insert_with(new);
        for token in inputs.chunks_exact(width) {
            squares.tokens += 1;
            for (sum, &input) in squares.sums.iter_mut().zip(token) {
                *sum += f64::from(input * input);
            }
        }
    }

    /// By the name of the weights: the mean square of each input, for each expert.
    pub fn means(&self) -> impl Iterator<Item = (&CStr, Vec<f32>)> {
        self.0.iter().filter(|(_, squares)| squares.tokens > 0).map(|(name, squares)| {
            let means = squares.sums.iter().map(|sum| (sum / squares.tokens as f64) as f32);
            (&**name, Vec::from_iter(means).repeat(squares.experts))
        })
    }
}

unsafe fn name(tensor: &sys::ggml_tensor) -> &CStr {
    // SAFETY: ggml ends each name with a zero.
    unsafe { CStr::from_ptr(tensor.name.as_ptr()) }
}
