//! Attention over the cache of keys and values.
//!
//! The cache holds all heads of one position side by side. With fewer than 64 new tokens, or an
//! 8-bit cache, ggml walks the whole of it once for each head and each token, taking one or two
//! cache lines from every page. It waits on memory latency, and writing slows severalfold as the
//! context fills. This kernel walks the cache once, a tile of positions at a time.

mod kernel;
mod tile;

use kernel::Matrix;
pub use kernel::{Attention, HEAD_SIZES};
use llama_cpp_sys_2::{self as sys, ggml_tensor as Tensor};

use super::{Kernel, Parameters, Thread, shape, sources};

/// The cache's length must be a multiple of this.
const GRAIN: usize = 64;

impl Kernel for Attention {
    unsafe fn describe(
        node: &Tensor,
        [scale, position_bias, soft_cap]: Parameters,
    ) -> Option<Self> {
        // SAFETY: it is a node.
        let [queries, keys, values, mask] = unsafe { sources(node) }?;
        let ([size, tokens, heads, streams], [_, positions, kv_heads, _]) =
            (shape(queries), shape(keys));

        let has_sinks = !node.src[4].is_null();
        let quantized = keys.type_ == sys::GGML_TYPE_Q8_0;
        // SAFETY: only looks the type up.
        let is_packed =
            |tensor: &Tensor| tensor.nb[0] == unsafe { sys::ggml_type_size(tensor.type_) };
        let handled = !has_sinks
            && (position_bias, soft_cap) == (0, 0)
            && HEAD_SIZES.contains(&size)
            && (quantized || keys.type_ == sys::GGML_TYPE_F16)
            && (queries.type_, values.type_, mask.type_)
                == (sys::GGML_TYPE_F32, keys.type_, sys::GGML_TYPE_F16)
            && [queries, keys, values, mask].into_iter().all(is_packed)
            && [keys, values]
                .into_iter()
                .all(|cache| shape(cache) == [size, positions, kv_heads, 1])
            && matches!(shape(mask), [columns, rows, 1, 1] if columns >= positions && rows >= tokens)
            && shape(node) == [size, heads, tokens, 1]
            && streams == 1
            && positions.is_multiple_of(GRAIN)
            && kv_heads > 0
            && heads.is_multiple_of(kv_heads);

        let matrix = |tensor: &Tensor| Matrix {
            data: tensor.data.cast(),
            row: tensor.nb[1],
            head: tensor.nb[2],
        };
        handled.then(|| Self {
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
            scale: f32::from_bits(scale as u32),
        })
    }

    fn after(self, skipped: usize) -> Self {
        let [queries, output, mask] = [self.queries, self.output, self.mask]
            .map(|matrix| Matrix { data: matrix.at(skipped, 0), ..matrix });
        Self { queries, output, mask, tokens: self.tokens - skipped, ..self }
    }

    unsafe fn run(&self, thread: &Thread) {
        // SAFETY: `describe` has checked all that the kernel needs.
        unsafe { kernel::run(self, thread) }
    }
}
