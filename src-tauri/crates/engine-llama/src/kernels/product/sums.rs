//! From sums of bytes to floats. Every token goes through these steps in this order, alone or in a
//! batch, and so is rounded in the same way.

// The functions all work under the contract of `kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use super::{
    formats::{BLOCK, Format, Scales},
    inputs::Input,
};
use crate::kernels::{lanes::Lanes, words::Words};

impl<W: Words> Scales<W> {
    /// Adds a group's `dot` to the block's `whole`, or straight to the `sum` if the format is `SMALL`.
    #[inline(always)]
    pub unsafe fn add_group<F: Format>(
        &self,
        (group, dot): (usize, W),
        input: &Input,
        whole: &mut W,
        sum: &mut W::Floats,
    ) {
        if F::SMALL {
            let scale = self.scale[group].mul(Lanes::splat(input.scale[group]));
            *sum = dot.dot_halves(W::splat_halves([1, 1])).to_floats().mul_add(scale, *sum);
        } else {
            *whole = whole.add(dot.dot_halves(self.scales[group]));
        }
    }

    /// Adds the block's `whole`, less its shares of `least`, to the `sum`.
    #[inline(always)]
    pub unsafe fn add_block<F: Format>(&self, whole: W, input: &Input, sum: &mut W::Floats) {
        if F::SMALL {
            return;
        }
        let mut product = whole.to_floats().mul(self.scale[0]);
        if let Some(shared) = F::SHARED {
            let mut under = W::splat(0);
            for at in 0..BLOCK / shared / 2 {
                under = under.add(self.shares[at].dot_halves(W::splat_halves(input.sums[at])));
            }
            product = under.to_floats().mul_add(self.least.mul(Lanes::splat(-1.0)), product);
        }
        *sum = product.mul_add(Lanes::splat(input.scale[0]), *sum);
    }
}
