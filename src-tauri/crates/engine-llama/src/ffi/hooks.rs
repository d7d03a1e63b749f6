//! The one callback to which llama.cpp's scheduler shows each node of a graph.

use std::{cell::RefCell, ffi::c_void};

use llama_cpp_sys_2 as sys;

use super::{Importance, Placement, Weights};
use crate::{kernels::Kernels, redo::Redo};

/// What Carrel does to the nodes of one context.
#[derive(Debug)]
pub struct Hooks {
    kernels: Option<Kernels>,
    streamed: bool,
    /// Set while a model is calibrated.
    pub importance: Option<RefCell<Importance>>,
}

impl Hooks {
    pub fn new(placement: Placement, calibrating: bool) -> Self {
        let is_mapped = matches!(placement, Placement::Mapped | Placement::Streamed);
        Self {
            kernels: Kernels::new().filter(|_| is_mapped),
            streamed: placement == Placement::Streamed,
            importance: calibrating.then(RefCell::default),
        }
    }

    pub fn begin(&self, redo: Redo, tokens: usize) {
        self.kernels.iter().for_each(|kernels| kernels.begin(redo, tokens));
    }

    pub fn has_own_attention(&self, weights: &Weights) -> bool {
        let both = self.kernels.as_ref().zip(weights.head_size());
        both.is_some_and(|(kernels, size)| kernels.attend_with(size))
    }

    /// A context that is made from `params` must not outlive these hooks, or see them move.
    pub fn attach(&self, params: &mut sys::llama_context_params) {
        if self.kernels.is_some() || self.streamed || self.importance.is_some() {
            params.cb_eval = Some(on_node);
            params.cb_eval_user_data = std::ptr::from_ref(self).cast_mut().cast();
        }
    }
}

/// While `asking`, the node is still to be computed, and true asks to see it again afterwards.
/// Then, true goes on with the graph.
unsafe extern "C" fn on_node(
    node: *mut sys::ggml_tensor,
    asking: bool,
    hooks: *mut c_void,
) -> bool {
    // SAFETY: both pointers are valid, and no thread is computing. Only the CPU runs a mapped model.
    unsafe {
        let (hooks, node) = (&*hooks.cast::<Hooks>(), &mut *node);
        let importance = hooks.importance.as_ref().filter(|_| Importance::concerns(node));
        if asking {
            if let Some(kernels) = &hooks.kernels {
                kernels.substitute(node);
            }
            return (hooks.streamed && super::experts::before(node)) || importance.is_some();
        }
        if let Some(importance) = importance {
            importance.borrow_mut().add(node);
        }
        if hooks.streamed {
            super::experts::after(node);
        }
        true
    }
}
