//! Sharing a matrix out among threads, a *panel* of rows at a time.
//!
//! Memory is quickest for long stretches read in order. So a thread claims a *run* of panels, in
//! which each lane has a stretch of neighbouring rows to itself.

// The functions all work under the contract of `kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use super::{
    Product,
    formats::{BLOCK, Format, Packed},
};
use crate::kernels::{Thread, lanes::Lanes};

/// A run has at most so many rows, and each thread has at least so many runs to claim.
const LONGEST_RUN: usize = 512;
const FEWEST_RUNS: usize = 4;

/// The rows that are in hand at once.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    product: &'a Product,
    first_row: usize,
    /// How far each row is from the next.
    step: usize,
}

/// This thread's panels of so many rows. All must be taken.
#[inline(always)]
pub fn panels<'a>(
    product: &'a Product,
    thread: &Thread,
    rows: usize,
) -> impl Iterator<Item = Panel<'a>> {
    let panels = product.rows / rows;
    let runs = thread.count * FEWEST_RUNS.max(product.rows.div_ceil(thread.count * LONGEST_RUN));
    // Odd lengths keep the lanes' stretches from falling into the same sets of the caches.
    let start_of = move |run: usize| {
        let even = run * panels / runs;
        if run < runs && panels >= 2 * runs { even + (even + run) % 2 } else { even }
    };
    std::iter::from_fn(move || thread.claim(runs)).flat_map(move |run| {
        let step = start_of(run + 1) - start_of(run);
        (rows * start_of(run)..).take(step).map(move |first_row| Panel { product, first_row, step })
    })
}

impl Panel<'_> {
    #[inline(always)]
    pub unsafe fn block<F: Format>(self, number: usize) -> Packed {
        let Product { weights, width, .. } = *self.product;
        let row_bytes = width * F::BYTES / BLOCK;
        let length = if F::SMALL { BLOCK.min(width - number * BLOCK) } else { BLOCK };
        Packed {
            first: weights.add(self.first_row * row_bytes + number * F::BYTES),
            stride: self.step * row_bytes,
            groups: length / F::GROUP,
        }
    }

    /// Takes one token's sums for all its rows.
    #[inline(always)]
    pub unsafe fn store<L: Lanes>(self, token: usize, sums: &[L]) {
        let output = self.product.output.add(token * self.product.rows + self.first_row);
        for (vector, sums) in sums.iter().enumerate() {
            for (lane, &sum) in sums.to_array()[..L::N].iter().enumerate() {
                *output.add((vector * L::N + lane) * self.step) = sum;
            }
        }
    }
}
