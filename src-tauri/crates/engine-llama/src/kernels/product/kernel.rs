//! Quantized weights times a batch of tokens.
//!
//! A *panel* is as many rows as two vectors have lanes. Each block of a panel is unpacked once, into
//! the first-level cache, and multiplied with every token. With a row to a lane no sum crosses
//! lanes, and a token's result is the same in any batch and with any threads.
//!
//! Writing waits on memory, which is quickest for long stretches read in order. So a thread takes a
//! *run* of panels, in which each lane has a stretch of neighbouring rows to itself.

// The private functions all work under the contract of `run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::{
    arch::x86_64::{__m256i, __m512i, _MM_HINT_T1, _mm_prefetch},
    cell::RefCell,
};

use super::{
    Product,
    formats::{BLOCK, Format, Packed, Unpacked},
    inputs::Input,
};
use crate::kernels::{Thread, has_avx512, lanes::Lanes, words::Words};

/// The rows of the widest panel. A matrix must have a multiple of this.
pub const GRAIN: usize = 32;
/// How far ahead in each row the memory is asked, in bytes.
const AHEAD: usize = 896;
/// A run has at most so many panels, and each thread has at least so many runs to claim.
const LONGEST_RUN: usize = 32;
const FEWEST_RUNS: usize = 4;

thread_local! {
    /// Each thread rounds all inputs for itself. That is quick, and a custom node has no barrier.
    static INPUTS: RefCell<Vec<Input>> = const { RefCell::new(Vec::new()) };
}

/// # Safety
/// As for `Kernel::run`. The weights are in the format `F`, and their rows a multiple of [`GRAIN`].
pub(super) unsafe fn run<F: Format>(product: &Product, thread: &Thread) {
    INPUTS.with_borrow_mut(|inputs| {
        if has_avx512() {
            with_avx512::<F>(product, thread, inputs);
        } else {
            with_avx2::<F>(product, thread, inputs);
        }
    });
}

#[target_feature(enable = "avx512bw")]
unsafe fn with_avx512<F: Format>(product: &Product, thread: &Thread, inputs: &mut Vec<Input>) {
    share::<__m512i, F>(product, thread, inputs);
}

#[target_feature(enable = "avx2,fma,f16c")]
unsafe fn with_avx2<F: Format>(product: &Product, thread: &Thread, inputs: &mut Vec<Input>) {
    share::<__m256i, F>(product, thread, inputs);
}

#[inline(always)]
unsafe fn share<W: Words, F: Format>(p: &Product, thread: &Thread, inputs: &mut Vec<Input>) {
    let (lanes, blocks) = (W::Floats::N, p.width.div_ceil(BLOCK));
    let (stride, panels) = (p.width * F::BYTES / BLOCK, p.rows / (2 * lanes));
    inputs.resize(inputs.len().max(blocks * p.tokens), Input::ZERO);
    for token in 0..p.tokens {
        let values = std::slice::from_raw_parts(p.inputs.add(token * p.width), p.width);
        for (block, values) in values.chunks(BLOCK).enumerate() {
            inputs[block * p.tokens + token].round::<F>(values);
        }
    }

    let mut block: Block<W> = std::mem::zeroed();
    let mut sums = vec![[W::Floats::splat(0.0); 2]; p.tokens];
    let runs = thread.count * FEWEST_RUNS.max(panels.div_ceil(thread.count * LONGEST_RUN));
    // Odd lengths keep the lanes' stretches from falling into the same sets of the caches.
    let start_of = |run: usize| {
        let even = run * panels / runs;
        if run < runs && panels >= 2 * runs { even + (even + run) % 2 } else { even }
    };
    while let Some(run) = thread.claim(runs) {
        let start = start_of(run);
        let length = start_of(run + 1) - start;
        for first_row in (2 * lanes * start..).take(length) {
            for number in 0..blocks {
                let weights = if F::SMALL { BLOCK.min(p.width - number * BLOCK) } else { BLOCK };
                let first = p.weights.add(first_row * stride + number * F::BYTES);
                block.unpack::<F>(Packed {
                    first,
                    stride: length * stride,
                    groups: weights / F::GROUP,
                });
                block.multiply::<F>(&inputs[number * p.tokens..][..p.tokens], &mut sums);
            }
            for (token, sums) in sums.iter_mut().enumerate() {
                let output = p.output.add(token * p.rows + first_row);
                for (half, sum) in sums.iter_mut().enumerate() {
                    for (lane, &value) in sum.to_array()[..lanes].iter().enumerate() {
                        *output.add((half * lanes + lane) * length) = value;
                    }
                    *sum = W::Floats::splat(0.0);
                }
            }
        }
    }
}

/// The block of a panel that is in hand.
struct Block<W: Words> {
    halves: [Unpacked<W>; 2],
    packed: Packed,
}

impl<W: Words> Block<W> {
    #[inline(always)]
    unsafe fn unpack<F: Format>(&mut self, from: Packed) {
        let lanes = W::Floats::N;
        self.packed = from;
        for (half, to) in self.halves.iter_mut().enumerate() {
            F::unpack(Packed { first: from.first.add(half * lanes * from.stride), ..from }, to);
        }
    }

    /// Adds its product with each input to that token's sums.
    #[inline(always)]
    unsafe fn multiply<F: Format>(&self, inputs: &[Input], sums: &mut [[W::Floats; 2]]) {
        let mut done = 0;
        while done < inputs.len() {
            let (inputs, sums) = (&inputs[done..], &mut sums[done..]);
            done += match inputs.len() {
                1 => self.tile::<F, 1>(inputs, sums, done == 0),
                2 => self.tile::<F, 2>(inputs, sums, done == 0),
                3 | 6 => self.tile::<F, 3>(inputs, sums, done == 0),
                5 => self.tile::<F, 5>(inputs, sums, done == 0),
                _ => self.tile::<F, 4>(inputs, sums, done == 0),
            };
        }
    }

    /// The same for the first few tokens, whose sums the registers hold.
    #[inline(always)]
    unsafe fn tile<F: Format, const TOKENS: usize>(
        &self,
        inputs: &[Input],
        sums: &mut [[W::Floats; 2]],
        is_first: bool,
    ) -> usize {
        let (inputs, sums) = (&inputs[..TOKENS], &mut sums[..TOKENS]);
        let groups =
            if F::SMALL { self.packed.groups.min(BLOCK / F::GROUP) } else { BLOCK / F::GROUP };
        let mut wholes = [[W::splat(0); 2]; TOKENS];
        for group in 0..groups {
            if is_first {
                self.ask_ahead::<F>(group);
            }
            let dots = self.dots::<F, TOKENS>(inputs, group);
            for token in 0..TOKENS {
                for (half, rows) in self.halves.iter().enumerate() {
                    let (dot, sum) = (dots[token][half], &mut sums[token][half]);
                    if F::SMALL {
                        let scale = rows.scale[group].mul(Lanes::splat(inputs[token].scale[group]));
                        *sum = dot
                            .dot_halves(W::splat_halves([1, 1]))
                            .to_floats()
                            .mul_add(scale, *sum);
                    } else {
                        wholes[token][half] =
                            wholes[token][half].add(dot.dot_halves(rows.scales[group]));
                    }
                }
            }
        }
        if !F::SMALL {
            for token in 0..TOKENS {
                for (half, rows) in self.halves.iter().enumerate() {
                    let product = scaled::<W, F>(wholes[token][half], rows, &inputs[token]);
                    let scale = Lanes::splat(inputs[token].scale[0]);
                    sums[token][half] = product.mul_add(scale, sums[token][half]);
                }
            }
        }
        TOKENS
    }

    /// Asks the memory for a later block of a few rows. All at once would stall the processor.
    #[inline(always)]
    unsafe fn ask_ahead<F: Format>(&self, group: usize) {
        let (Packed { first, stride, .. }, rows) =
            (self.packed, 2 * W::Floats::N * F::GROUP / BLOCK);
        for row in 0..rows {
            let ahead = first.wrapping_add((group * rows + row) * stride + AHEAD);
            for line in 0..F::BYTES.div_ceil(64) {
                _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(64 * line).cast());
            }
        }
    }

    /// One group's bytes, less the center, times each token's, as two sums of 16 bits.
    #[inline(always)]
    unsafe fn dots<F: Format, const TOKENS: usize>(
        &self,
        inputs: &[Input],
        group: usize,
    ) -> [[W; 2]; TOKENS] {
        let mut dots = [[W::splat(0); 2]; TOKENS];
        if F::CENTER != 0 {
            for token in 0..TOKENS {
                dots[token] = [W::splat_halves(inputs[token].sums[group]); 2];
            }
        }
        // In fours, because the compiler makes straight code of no longer loop.
        self.add_four::<F, TOKENS>(&mut dots, inputs, group, 0);
        if F::GROUP == 32 {
            self.add_four::<F, TOKENS>(&mut dots, inputs, group, 4);
        }
        dots
    }

    /// Adds four of a group's words, from the `first` on.
    #[inline(always)]
    unsafe fn add_four<F: Format, const TOKENS: usize>(
        &self,
        dots: &mut [[W; 2]; TOKENS],
        inputs: &[Input],
        group: usize,
        first: usize,
    ) {
        const { assert!(matches!(F::GROUP, 16 | 32)) };
        for step in first..first + 4 {
            let at = group * F::GROUP / 4 + step;
            for token in 0..TOKENS {
                let input = W::splat(inputs[token].bytes[at]);
                for (dot, rows) in dots[token].iter_mut().zip(&self.halves) {
                    *dot = match (step, F::CENTER) {
                        (0, 0) => rows.bytes[at].dot_bytes(input),
                        _ => dot.add_dot_bytes(rows.bytes[at], input),
                    };
                }
            }
        }
    }
}

/// Turns the sum of a block's scaled groups into the product of its weights with an input's bytes.
#[inline(always)]
unsafe fn scaled<W: Words, F: Format>(whole: W, rows: &Unpacked<W>, input: &Input) -> W::Floats {
    let sum = whole.to_floats().mul(rows.scale[0]);
    let Some(shared) = F::SHARED else { return sum };
    let mut under = W::splat(0);
    for at in 0..BLOCK / shared / 2 {
        under = under.add(rows.shares[at].dot_halves(W::splat_halves(input.sums[at])));
    }
    under.to_floats().mul_add(rows.least.mul(Lanes::splat(-1.0)), sum)
}
