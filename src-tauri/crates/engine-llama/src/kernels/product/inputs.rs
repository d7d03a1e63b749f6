//! The tokens' side of a product, rounded to bytes as ggml rounds it for the same weights.

// The functions all work under the contract of `kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;

use super::{
    Product,
    formats::{BLOCK, Format},
};
use crate::kernels::words::Words;

/// Every token's first block, then every token's second, and so on.
#[inline(always)]
pub unsafe fn round<'a, F: Format>(product: &Product, room: &'a mut Vec<Input>) -> &'a [Input] {
    let Product { inputs, width, tokens, .. } = *product;
    let count = width.div_ceil(BLOCK) * tokens;
    room.resize(room.len().max(count), Input::ZERO);
    for token in 0..tokens {
        let values = std::slice::from_raw_parts(inputs.add(token * width), width);
        for (block, values) in values.chunks(BLOCK).enumerate() {
            room[block * tokens + token].round::<F>(values);
        }
    }
    &room[..count]
}

/// One block of one token.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Input {
    /// Four signed bytes to a word.
    pub bytes: [u32; BLOCK / 4],
    /// For a format with a center, what each group's two sums start from, which takes that off.
    /// For one with shares, the sum of the bytes under each share.
    pub sums: [[i16; 2]; 16],
    /// One for the block, or one for each group if the format is `SMALL`.
    pub scale: [f32; 8],
}

impl Input {
    const ZERO: Self = Self { bytes: [0; BLOCK / 4], sums: [[0; 2]; 16], scale: [0.0; 8] };

    /// What a group's two sums of 16 bits start from.
    #[inline(always)]
    pub unsafe fn start<W: Words, F: Format>(&self, group: usize) -> W {
        W::splat_halves(if F::CENTER == 0 { [0; 2] } else { self.sums[group] })
    }

    /// Takes a block, or the groups that end a row.
    #[inline(always)]
    unsafe fn round<F: Format>(&mut self, values: &[f32]) {
        // For each four words: the sum of their first two bytes, and that of their last two.
        let mut sixteens = [[0; 2]; 16];
        let scaled = if F::SMALL { F::GROUP } else { BLOCK };
        for (number, values) in values.chunks_exact(scaled).enumerate() {
            let largest = largest(values);
            self.scale[number] = largest / 127.0;
            let factor = if largest > f32::MIN_POSITIVE * 127.0 { 127.0 / largest } else { 0.0 };
            for (at, values) in (number * scaled / 32..).zip(values.as_chunks::<32>().0) {
                let bytes = to_bytes(values, factor);
                _mm256_storeu_si256(self.bytes[8 * at..].as_mut_ptr().cast(), bytes);
                let pairs = _mm256_maddubs_epi16(_mm256_set1_epi8(1), bytes);
                let pairs = _mm256_add_epi16(pairs, _mm256_srli_si256::<8>(pairs));
                let pairs = _mm256_add_epi16(pairs, _mm256_srli_si256::<4>(pairs));
                let pairs: [[i16; 2]; 8] = std::mem::transmute(pairs);
                (sixteens[2 * at], sixteens[2 * at + 1]) = (pairs[0], pairs[4]);
            }
        }
        if let Some(shared) = F::SHARED {
            let parts = sixteens.as_flattened().chunks_exact(shared / 8);
            for (sum, parts) in self.sums.as_flattened_mut().iter_mut().zip(parts) {
                *sum = parts.iter().sum();
            }
        } else {
            for (sums, parts) in self.sums.iter_mut().zip(sixteens.chunks_exact(F::GROUP / 16)) {
                *sums =
                    [0, 1].map(|half| -F::CENTER * parts.iter().map(|it| it[half]).sum::<i16>());
            }
        }
    }
}

/// The bits of floats with no sign are in the order of their values, and compare faster.
#[inline(always)]
fn largest(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().map(|value| value.abs().to_bits()).fold(0, u32::max))
}

#[inline(always)]
unsafe fn to_bytes(values: &[f32; 32], factor: f32) -> __m256i {
    let mut words = [_mm256_setzero_si256(); 4];
    for (word, values) in words.iter_mut().zip(values.as_chunks::<8>().0) {
        let scaled = _mm256_mul_ps(_mm256_loadu_ps(values.as_ptr()), _mm256_set1_ps(factor));
        *word = _mm256_cvtps_epi32(scaled);
    }
    let halves = [_mm256_packs_epi32(words[0], words[1]), _mm256_packs_epi32(words[2], words[3])];
    // Packing works within each half of a vector.
    let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_permutevar8x32_epi32(_mm256_packs_epi16(halves[0], halves[1]), order)
}
