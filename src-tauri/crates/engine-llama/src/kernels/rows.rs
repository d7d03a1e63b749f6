//! Fetching and clearing a recurrent layer's state, which is one row of megabytes.
//! ggml gives a row to one thread.

use llama_cpp_sys_2::{self as sys, ggml_tensor as Tensor};

use super::{Kernel, Parameters, Thread, is_dense, shape, sources};

const PIECE: usize = 1 << 15;

pub struct LongRow {
    table: *const f32,
    /// Which row.
    index: *const u32,
    output: *mut f32,
    length: usize,
}

impl Kernel for LongRow {
    unsafe fn describe(node: &Tensor, _: Parameters) -> Option<Self> {
        // SAFETY: it is a node.
        let [table, index] = unsafe { sources(node) }?;
        let [length, 1, 1, 1] = shape(node) else { return None };
        let handled = length > PIECE
            && is_dense(table)
            && is_dense(node)
            && index.type_ == sys::GGML_TYPE_I32;
        handled.then(|| Self {
            table: table.data.cast(),
            index: index.data.cast(),
            output: node.data.cast(),
            length,
        })
    }

    unsafe fn run(&self, thread: &Thread) {
        while let Some(piece) = thread.claim(self.length.div_ceil(PIECE)) {
            let (start, count) = (piece * PIECE, PIECE.min(self.length - piece * PIECE));
            // SAFETY: llama.cpp names a row of the table, and the piece is this thread's.
            unsafe {
                let row = self.table.add(*self.index as usize * self.length);
                row.add(start).copy_to_nonoverlapping(self.output.add(start), count);
            }
        }
    }
}

/// llama.cpp clears a state by scaling it by zero.
pub struct Zeros {
    output: *mut f32,
    length: usize,
}

impl Kernel for Zeros {
    unsafe fn describe(node: &Tensor, [factor, bias, _]: Parameters) -> Option<Self> {
        let [length, 1, 1, 1] = shape(node) else { return None };
        let handled = (factor, bias) == (0, 0) && length > PIECE && is_dense(node);
        handled.then(|| Self { output: node.data.cast(), length })
    }

    unsafe fn run(&self, thread: &Thread) {
        while let Some(piece) = thread.claim(self.length.div_ceil(PIECE)) {
            let (start, count) = (piece * PIECE, PIECE.min(self.length - piece * PIECE));
            // SAFETY: the piece is this thread's.
            unsafe { self.output.add(start).write_bytes(0, count) };
        }
    }
}
