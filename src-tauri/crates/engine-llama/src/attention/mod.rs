//! Carrel's own attention for x86 processors, put in the place of ggml's.
//!
//! The cache holds all heads of one position side by side. With fewer than 64 new tokens, or an
//! 8-bit cache, ggml walks the whole of it once for each head and each token, taking one or two
//! cache lines from every page. It waits on memory latency, and writing slows severalfold as the
//! context fills. This kernel walks the cache once, a tile of positions at a time.
//!
//! llama.cpp has no hook for replacing an operation, but it shows each node of a graph to a
//! callback just before computing it. There, an attention node that the kernel can handle is made
//! into a custom node. Any other is left to ggml.

mod kernel;
mod lanes;
mod tile;

use std::ffi::{c_int, c_void};

use kernel::{Attention, Matrix};
use llama_cpp_sys_2 as sys;

/// The cache's length must be a multiple of this.
const GRAIN: usize = 64;

/// Whether the kernel runs on this processor, for heads of this size.
pub fn supports(head_size: usize) -> bool {
    kernel::is_available() && kernel::HEAD_SIZES.contains(&head_size)
}

/// ggml's `ggml_custom_op_params`, which has no bindings.
#[repr(C)]
struct CustomOp {
    function: sys::ggml_custom_op_t,
    /// -1 is all threads.
    tasks: c_int,
    data: *mut c_void,
}

/// Makes an attention node that the kernel can handle into a custom one.
///
/// # Safety
/// `node` is a node of a graph that only the CPU computes, and is not being computed.
pub unsafe fn substitute(node: &mut sys::ggml_tensor) {
    if node.op != sys::GGML_OP_FLASH_ATTN_EXT {
        return;
    }
    let [scale, position_bias, soft_cap] = [0, 1, 2].map(|at| node.op_params[at] as u32);
    // SAFETY: it is an attention node.
    if position_bias == 0 && soft_cap == 0 && unsafe { describe(node, 0.0) }.is_some() {
        let custom =
            CustomOp { function: Some(compute), tasks: -1, data: scale as usize as *mut c_void };
        node.op = sys::GGML_OP_CUSTOM;
        // SAFETY: the parameters have 64 bytes, and ggml copies them out without need of alignment.
        unsafe { node.op_params.as_mut_ptr().cast::<CustomOp>().write_unaligned(custom) };
    }
}

unsafe extern "C" fn compute(
    node: *mut sys::ggml_tensor,
    thread: c_int,
    threads: c_int,
    scale: *mut c_void,
) {
    // SAFETY: `substitute` has checked this node. ggml calls this once on each of its threads, when
    // the node's sources are computed.
    unsafe {
        if let Some(attention) = describe(&*node, f32::from_bits(scale as usize as u32)) {
            kernel::run(&attention, thread as usize, threads as usize);
        }
    }
}

/// The node in the kernel's terms, if it is of a kind that the kernel handles.
///
/// # Safety
/// `node` is, or was, an attention node.
unsafe fn describe(node: &sys::ggml_tensor, scale: f32) -> Option<Attention> {
    // SAFETY: a node's sources are null or valid.
    let [queries, keys, values, mask, sinks] =
        [0, 1, 2, 3, 4].map(|at| unsafe { node.src[at].as_ref() });
    let (queries, keys, values, mask) = (queries?, keys?, values?, mask?);
    let shape = |tensor: &sys::ggml_tensor| tensor.ne.map(|length| length as usize);
    let ([size, tokens, heads, streams], [_, positions, kv_heads, _]) =
        (shape(queries), shape(keys));

    let quantized = keys.type_ == sys::GGML_TYPE_Q8_0;
    // SAFETY: only looks the type up.
    let is_packed =
        |tensor: &sys::ggml_tensor| tensor.nb[0] == unsafe { sys::ggml_type_size(tensor.type_) };
    let handled = sinks.is_none()
        && supports(size)
        && (quantized || keys.type_ == sys::GGML_TYPE_F16)
        && (queries.type_, values.type_, mask.type_)
            == (sys::GGML_TYPE_F32, keys.type_, sys::GGML_TYPE_F16)
        && [queries, keys, values, mask].into_iter().all(is_packed)
        && [keys, values].into_iter().all(|cache| shape(cache) == [size, positions, kv_heads, 1])
        && matches!(shape(mask), [columns, rows, 1, 1] if columns >= positions && rows >= tokens)
        && shape(node) == [size, heads, tokens, 1]
        && streams == 1
        && positions.is_multiple_of(GRAIN)
        && kv_heads > 0
        && heads.is_multiple_of(kv_heads);

    let matrix = |tensor: &sys::ggml_tensor| Matrix {
        data: tensor.data.cast(),
        row: tensor.nb[1],
        head: tensor.nb[2],
    };
    handled.then(|| Attention {
        queries: matrix(queries),
        keys: matrix(keys),
        values: matrix(values),
        mask: matrix(mask),
        output: Matrix { data: node.data.cast(), row: node.nb[2], head: node.nb[1] },
        size,
        tokens,
        heads,
        positions,
        kv_heads,
        quantized,
        scale,
    })
}
