//! ggml's types of weights, each unpacked to one form: a byte for each weight, and a row to a lane.

// The functions all work under the contract of `kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::{arch::x86_64::_mm_prefetch, ops::Range};

use crate::kernels::words::Words;

/// How many of a row's weights are in hand at once.
pub const BLOCK: usize = 256;
/// How far ahead in each row the memory is asked, in bytes.
const AHEAD: usize = 896;

/// A loop as straight code, which the compiler makes of none so long. What `put` picks by a word's
/// place can then stay in a register.
macro_rules! unrolled {
    ([$($value:literal),*], |$at:ident| $body:block) => { $({ let $at: usize = $value; $body })* };
}

/// Of one block of as many rows as `W` has lanes. A weight is
/// `scale * group's scale * (byte - CENTER) - least * its share of that`.
#[derive(Clone, Copy)]
pub struct Scales<W: Words> {
    /// Each group's scale, in both halves.
    pub scales: [W; 16],
    /// The shares of `least`, two to a word.
    pub shares: [W; 8],
    /// One for the block, or one for each group if the format is `SMALL`.
    pub scale: [W::Floats; 8],
    pub least: W::Floats,
}

/// The same block of several rows.
#[derive(Clone, Copy)]
pub struct Packed {
    pub first: *const u8,
    pub stride: usize,
    /// Fewer than a block has only at the end of a row of a `SMALL` format.
    pub groups: usize,
}

impl Packed {
    /// Asks the memory for a later block of some rows.
    #[inline(always)]
    pub unsafe fn ask_ahead<F: Format, const CACHE: i32>(self, rows: Range<usize>) {
        for row in rows {
            let ahead = self.first.wrapping_add(row * self.stride + AHEAD);
            for line in 0..F::BYTES.div_ceil(64) {
                _mm_prefetch::<CACHE>(ahead.wrapping_add(64 * line).cast());
            }
        }
    }

    /// Sixteen bytes of each row.
    #[inline(always)]
    unsafe fn at<W: Words>(self, offset: usize) -> [W; 4] {
        W::columns(self.first.add(offset), self.stride)
    }
}

pub trait Format {
    /// Of [`BLOCK`] weights.
    const BYTES: usize;
    /// How many weights are summed in 16 bits, and then scaled. With `CENTER` taken off, the sum
    /// of half as many products with 127 must fit.
    const GROUP: usize;
    const CENTER: i16 = 0;
    /// How many weights have one share of `least`, if the format has that.
    const SHARED: Option<usize> = None;
    /// Whether ggml's blocks are single groups, each with a float for its scale.
    const SMALL: bool = false;

    /// Gives `put` each word of four weights, with its place in the block.
    unsafe fn unpack<W: Words>(from: Packed, to: &mut Scales<W>, put: impl FnMut(usize, W));
}

pub struct Q4_0;

impl Format for Q4_0 {
    const BYTES: usize = 8 * 18;
    const GROUP: usize = 32;
    const CENTER: i16 = 8;
    const SMALL: bool = true;

    #[inline(always)]
    unsafe fn unpack<W: Words>(from: Packed, to: &mut Scales<W>, mut put: impl FnMut(usize, W)) {
        unrolled!([0, 1, 2, 3, 4, 5, 6, 7], |group| {
            if group < from.groups {
                to.scale[group] = from.at::<W>(18 * group)[0].f16_to_floats();
                for (at, word) in from.at::<W>(18 * group + 2).into_iter().enumerate() {
                    put(8 * group + at, word.bits(4, 0, 0));
                    put(8 * group + 4 + at, word.bits(4, 4, 0));
                }
            }
        });
    }
}

pub struct Q2K;

impl Format for Q2K {
    const BYTES: usize = 84;
    const GROUP: usize = 16;
    const SHARED: Option<usize> = Some(16);

    #[inline(always)]
    unsafe fn unpack<W: Words>(from: Packed, to: &mut Scales<W>, mut put: impl FnMut(usize, W)) {
        let floats = from.at::<W>(68)[3];
        (to.scale[0], to.least) = (floats.f16_to_floats(), floats.shift_right(16).f16_to_floats());
        for (at, word) in from.at::<W>(0).into_iter().enumerate() {
            spread(word.bits(4, 0, 0), &mut to.scales[4 * at..][..4]);
            pair(word.bits(4, 4, 0), &mut to.shares[2 * at..]);
        }
        unrolled!([0, 1, 2, 3], |piece| {
            for (at, word) in from.at::<W>(16 + 16 * piece).into_iter().enumerate() {
                for plane in 0..4 {
                    put(
                        piece / 2 * 32 + 8 * plane + piece % 2 * 4 + at,
                        word.bits(2, 2 * plane, 0),
                    );
                }
            }
        });
    }
}

pub struct Q3K;

impl Format for Q3K {
    const BYTES: usize = 110;
    const GROUP: usize = 16;
    const CENTER: i16 = 4;

    #[inline(always)]
    unsafe fn unpack<W: Words>(from: Packed, to: &mut Scales<W>, mut put: impl FnMut(usize, W)) {
        to.scale[0] = from.at::<W>(94)[3].shift_right(16).f16_to_floats();
        let [_, first, second, tops] = from.at::<W>(92);
        for (at, low) in [first, second, first, second].into_iter().enumerate() {
            let scales = low.bits(4, at / 2 * 4, 0).or(tops.bits(2, 2 * at, 4));
            spread(scales, &mut to.scales[4 * at..][..4]);
        }
        for scale in &mut to.scales {
            *scale = scale.add_halves(W::splat_halves([-32, -32]));
        }
        unrolled!([0, 1, 2, 3], |piece| {
            let (half, tops) = (piece / 2, from.at::<W>(piece % 2 * 16));
            for (at, word) in from.at::<W>(32 + 16 * piece).into_iter().enumerate() {
                for plane in 0..4 {
                    put(
                        32 * half + 8 * plane + piece % 2 * 4 + at,
                        word.bits(2, 2 * plane, 0).or(tops[at].bits(1, 4 * half + plane, 2)),
                    );
                }
            }
        });
    }
}

pub struct Q4K;

impl Format for Q4K {
    const BYTES: usize = 144;
    const GROUP: usize = 32;
    const SHARED: Option<usize> = Some(32);

    #[inline(always)]
    unsafe fn unpack<W: Words>(from: Packed, to: &mut Scales<W>, mut put: impl FnMut(usize, W)) {
        six_bit_scales::<W, Self>(from, to);
        unrolled!([0, 1, 2, 3, 4, 5, 6, 7], |piece| {
            for (at, word) in from.at::<W>(16 + 16 * piece).into_iter().enumerate() {
                for plane in 0..2 {
                    put(
                        piece / 2 * 16 + 8 * plane + piece % 2 * 4 + at,
                        word.bits(4, 4 * plane, 0),
                    );
                }
            }
        });
    }
}

pub struct Q5K;

impl Format for Q5K {
    const BYTES: usize = 176;
    const GROUP: usize = 16;
    const SHARED: Option<usize> = Some(32);

    #[inline(always)]
    unsafe fn unpack<W: Words>(from: Packed, to: &mut Scales<W>, mut put: impl FnMut(usize, W)) {
        six_bit_scales::<W, Self>(from, to);
        unrolled!([0, 1], |side| {
            let tops = from.at::<W>(16 + 16 * side);
            unrolled!([0, 1, 2, 3], |quarter| {
                for (at, word) in
                    from.at::<W>(48 + 32 * quarter + 16 * side).into_iter().enumerate()
                {
                    for plane in 0..2 {
                        put(
                            16 * quarter + 8 * plane + 4 * side + at,
                            word.bits(4, 4 * plane, 0).or(tops[at].bits(1, 2 * quarter + plane, 4)),
                        );
                    }
                }
            });
        });
    }
}

pub struct Q6K;

impl Format for Q6K {
    const BYTES: usize = 210;
    const GROUP: usize = 16;
    const CENTER: i16 = 32;

    #[inline(always)]
    unsafe fn unpack<W: Words>(from: Packed, to: &mut Scales<W>, mut put: impl FnMut(usize, W)) {
        to.scale[0] = from.at::<W>(194)[3].shift_right(16).f16_to_floats();
        for (at, word) in from.at::<W>(192).into_iter().enumerate() {
            spread(word, &mut to.scales[4 * at..][..4]);
        }
        unrolled!([0, 1, 2, 3], |piece| {
            let (half, side, tops) = (piece / 2, piece % 2, from.at::<W>(128 + 16 * piece));
            unrolled!([0, 1], |part| {
                for (at, word) in
                    from.at::<W>(64 * half + 32 * part + 16 * side).into_iter().enumerate()
                {
                    for nibble in 0..2 {
                        let plane = part + 2 * nibble;
                        put(
                            32 * half + 8 * plane + 4 * side + at,
                            word.bits(4, 4 * nibble, 0).or(tops[at].bits(2, 2 * plane, 4)),
                        );
                    }
                }
            });
        });
    }
}

/// The start of a Q4_K or Q5_K block: two floats, then eight scales and eight shares in 12 bytes.
#[inline(always)]
unsafe fn six_bit_scales<W: Words, F: Format>(from: Packed, to: &mut Scales<W>) {
    let [floats, scales, shares, rest] = from.at::<W>(0);
    (to.scale[0], to.least) = (floats.f16_to_floats(), floats.shift_right(16).f16_to_floats());
    let (first, second) = to.scales[..BLOCK / F::GROUP].split_at_mut(BLOCK / F::GROUP / 2);
    spread(scales.bits(6, 0, 0), first);
    spread(rest.bits(4, 0, 0).or(scales.bits(2, 6, 4)), second);
    pair(shares.bits(6, 0, 0), &mut to.shares);
    pair(rest.bits(4, 4, 0).or(shares.bits(2, 6, 4)), &mut to.shares[2..]);
}

/// Gives each of four scales to a quarter of `groups`.
#[inline(always)]
unsafe fn spread<W: Words>(scales: W, groups: &mut [W]) {
    let each = groups.len() / 4;
    for (at, group) in groups.iter_mut().enumerate() {
        *group = scales.widen(at / each, at / each);
    }
}

#[inline(always)]
unsafe fn pair<W: Words>(shares: W, pairs: &mut [W]) {
    (pairs[0], pairs[1]) = (shares.widen(0, 1), shares.widen(2, 3));
}
