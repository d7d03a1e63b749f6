//! A product with several tokens. Each block of a panel is unpacked once, into the first-level cache,
//! and multiplied with every token.

// The functions all work under the contract of `kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::_MM_HINT_T1;

use super::{
    Product,
    formats::{BLOCK, Format, Packed, Scales},
    inputs::Input,
    panels::panels,
};
use crate::kernels::{Thread, lanes::Lanes, words::Words};

#[inline(always)]
pub unsafe fn multiply<W: Words, F: Format>(product: &Product, thread: &Thread, inputs: &[Input]) {
    let mut block: Block<W> = std::mem::zeroed();
    let zeros = [W::Floats::splat(0.0); 2];
    let mut sums = vec![zeros; product.tokens];
    for panel in panels(product, thread, 2 * W::Floats::N) {
        for (number, inputs) in inputs.chunks(product.tokens).enumerate() {
            block.unpack::<F>(panel.block::<F>(number));
            block.multiply::<F>(inputs, &mut sums);
        }
        for (token, sums) in sums.iter_mut().enumerate() {
            panel.store(token, &std::mem::replace(sums, zeros));
        }
    }
}

/// Of as many rows as `W` has lanes.
struct Unpacked<W: Words> {
    /// Four weights to a word.
    bytes: [W; BLOCK / 4],
    scales: Scales<W>,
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
        for (half, Unpacked { bytes, scales }) in self.halves.iter_mut().enumerate() {
            let first = from.first.add(half * lanes * from.stride);
            F::unpack(Packed { first, ..from }, scales, |at, word| bytes[at] = word);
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
                // All at once would stall the processor.
                let rows = 2 * W::Floats::N * F::GROUP / BLOCK;
                self.packed.ask_ahead::<F, _MM_HINT_T1>(group * rows..(group + 1) * rows);
            }
            let dots = self.dots::<F, TOKENS>(inputs, group);
            for token in 0..TOKENS {
                for (half, rows) in self.halves.iter().enumerate() {
                    let (whole, sum) = (&mut wholes[token][half], &mut sums[token][half]);
                    rows.scales.add_group::<F>(
                        (group, dots[token][half]),
                        &inputs[token],
                        whole,
                        sum,
                    );
                }
            }
        }
        for token in 0..TOKENS {
            for (half, rows) in self.halves.iter().enumerate() {
                rows.scales.add_block::<F>(
                    wholes[token][half],
                    &inputs[token],
                    &mut sums[token][half],
                );
            }
        }
        TOKENS
    }

    /// One group's bytes, less the center, times each token's, as two sums of 16 bits.
    #[inline(always)]
    unsafe fn dots<F: Format, const TOKENS: usize>(
        &self,
        inputs: &[Input],
        group: usize,
    ) -> [[W; 2]; TOKENS] {
        let mut dots = [[W::splat(0); 2]; TOKENS];
        for token in 0..TOKENS {
            dots[token] = [inputs[token].start::<W, F>(group); 2];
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
