//! The one callback to which llama.cpp's scheduler shows each node of a graph.

use std::ffi::c_void;

use llama_cpp_sys_2 as sys;

use super::Weights;

#[cfg(target_arch = "x86_64")]
pub fn has_own_attention(weights: &Weights) -> bool {
    weights.placement() != super::Placement::Gpu
        && weights.head_size().is_some_and(crate::attention::supports)
}

#[cfg(not(target_arch = "x86_64"))]
pub fn has_own_attention(_: &Weights) -> bool {
    false
}

/// Either may be set only for a model that runs on the CPU alone.
pub fn callback(own_attention: bool, streamed: bool) -> sys::ggml_backend_sched_eval_callback {
    match (own_attention, streamed) {
        (false, false) => None,
        (true, false) => Some(on_node::<true, false>),
        (false, true) => Some(on_node::<false, true>),
        (true, true) => Some(on_node::<true, true>),
    }
}

/// While `asking`, the node is still to be computed, and true asks to see it again afterwards.
/// Then, true goes on with the graph.
unsafe extern "C" fn on_node<const OWN_ATTENTION: bool, const STREAMED: bool>(
    node: *mut sys::ggml_tensor,
    asking: bool,
    _: *mut c_void,
) -> bool {
    // SAFETY: the node is valid, no thread is computing, and `callback` was told the truth.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if OWN_ATTENTION && asking {
            crate::attention::substitute(&mut *node);
        }
        #[cfg(unix)]
        if STREAMED && asking {
            return super::experts::before(&*node);
        } else if STREAMED {
            super::experts::after(&*node);
        }
    }
    !asking
}
