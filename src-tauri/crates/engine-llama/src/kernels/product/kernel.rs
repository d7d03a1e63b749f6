//! Quantized weights times tokens.
//!
//! Each lane of a vector has a row of its own. So no sum crosses lanes, and a token's result is the
//! same in any batch, with any threads and in vectors of any width.

// The functions all work under the contract of `run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::{
    arch::x86_64::{__m256i, __m512i},
    cell::RefCell,
};

use super::{
    Product, batch,
    formats::Format,
    inputs::{self, Input},
    lone,
};
use crate::kernels::{Thread, has_avx512};

/// The rows of the widest panel. A matrix must have a multiple of this.
pub const GRAIN: usize = 32;

thread_local! {
    /// Each thread rounds all inputs for itself. That is quick, and a custom node has no barrier.
    static INPUTS: RefCell<Vec<Input>> = const { RefCell::new(Vec::new()) };
}

/// # Safety
/// As for `Kernel::run`. The weights are in the format `F`, and their rows a multiple of [`GRAIN`].
pub(super) unsafe fn run<F: Format>(product: &Product, thread: &Thread) {
    INPUTS.with_borrow_mut(|inputs| {
        if product.tokens == 1 {
            alone::<F>(product, thread, inputs);
        } else if has_avx512() {
            with_avx512::<F>(product, thread, inputs);
        } else {
            with_avx2::<F>(product, thread, inputs);
        }
    });
}

/// One token waits on memory, which serves eight rows at once faster than sixteen.
#[target_feature(enable = "avx2,fma,f16c")]
unsafe fn alone<F: Format>(product: &Product, thread: &Thread, inputs: &mut Vec<Input>) {
    lone::multiply::<__m256i, F>(product, thread, inputs::round::<F>(product, inputs));
}

#[target_feature(enable = "avx512bw")]
unsafe fn with_avx512<F: Format>(product: &Product, thread: &Thread, inputs: &mut Vec<Input>) {
    batch::multiply::<__m512i, F>(product, thread, inputs::round::<F>(product, inputs));
}

#[target_feature(enable = "avx2,fma,f16c")]
unsafe fn with_avx2<F: Format>(product: &Product, thread: &Thread, inputs: &mut Vec<Input>) {
    batch::multiply::<__m256i, F>(product, thread, inputs::round::<F>(product, inputs));
}
