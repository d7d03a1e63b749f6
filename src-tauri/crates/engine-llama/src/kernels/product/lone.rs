//! A product with one token, as in writing. Each word is multiplied as soon as it is unpacked.

// The function works under the contract of `kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::_MM_HINT_T0;

use super::{
    Product,
    formats::{BLOCK, Format, Scales},
    inputs::Input,
    panels::panels,
};
use crate::kernels::{Thread, lanes::Lanes, words::Words};

#[inline(always)]
pub unsafe fn multiply<W: Words, F: Format>(product: &Product, thread: &Thread, inputs: &[Input]) {
    let mut scales: Scales<W> = std::mem::zeroed();
    for panel in panels(product, thread, W::Floats::N) {
        let mut sum = W::Floats::splat(0.0);
        for (number, input) in inputs.iter().enumerate() {
            let packed = panel.block::<F>(number);
            packed.ask_ahead::<F, _MM_HINT_T0>(0..W::Floats::N);
            let mut dots = [W::splat(0); BLOCK / 16];
            for (group, dot) in dots[..BLOCK / F::GROUP].iter_mut().enumerate() {
                *dot = input.start::<W, F>(group);
            }
            F::unpack(
                packed,
                &mut scales,
                #[inline(always)]
                |at, word| {
                    let dot = &mut dots[4 * at / F::GROUP];
                    *dot = dot.add_dot_bytes(word, W::splat(input.bytes[at]));
                },
            );
            let mut whole = W::splat(0);
            for (group, &dot) in dots[..BLOCK / F::GROUP].iter().enumerate() {
                if group < packed.groups {
                    scales.add_group::<F>((group, dot), input, &mut whole, &mut sum);
                }
            }
            scales.add_block::<F>(whole, input, &mut sum);
        }
        panel.store(0, &[sum]);
    }
}
