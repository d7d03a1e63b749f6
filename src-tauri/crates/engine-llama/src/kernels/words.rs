//! A vector of 32-bit words, in AVX-512 and in AVX2. A word holds four bytes, two halves or one number.

// Each method is a few intrinsics, under the contract of the trait.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::{asm, x86_64::*};

use super::lanes::{Lanes, inlined};

/// All methods need the processor to have the type's instructions.
pub trait Words: Copy {
    /// As many floats.
    type Floats: Lanes;

    unsafe fn splat(word: u32) -> Self;
    /// Reads four words from each of as many rows as there are lanes, `stride` bytes apart, and
    /// gives each row a lane.
    unsafe fn columns(first: *const u8, stride: usize) -> [Self; 4];
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn or(self, other: Self) -> Self;
    unsafe fn shift_left(self, bits: usize) -> Self;
    unsafe fn shift_right(self, bits: usize) -> Self;
    /// Widens two of each word's signed bytes to its halves.
    unsafe fn widen(self, low: usize, high: usize) -> Self;
    /// Multiplies unsigned bytes by signed ones, and adds each pair into a half.
    unsafe fn dot_bytes(self, signed: Self) -> Self;
    /// Adds that to each half, wrapping around. It is assembly because the compiler would reorder a
    /// chain of these until it spills. The scratch register has a type, without which LLVM may choose
    /// one that is no vector.
    unsafe fn add_dot_bytes(self, unsigned: Self, signed: Self) -> Self;
    /// Multiplies halves, and adds each pair into its word.
    unsafe fn dot_halves(self, other: Self) -> Self;
    /// Wraps around.
    unsafe fn add_halves(self, other: Self) -> Self;
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn to_floats(self) -> Self::Floats;
    /// Reads each word's low half as an f16.
    unsafe fn f16_to_floats(self) -> Self::Floats;

    #[inline(always)]
    unsafe fn splat_halves(halves: [i16; 2]) -> Self {
        Self::splat(std::mem::transmute::<[i16; 2], u32>(halves))
    }

    /// Takes `count` bits of each byte, and moves them from the place `from` to the place `to`.
    #[inline(always)]
    unsafe fn bits(self, count: usize, from: usize, to: usize) -> Self {
        let moved =
            if from >= to { self.shift_right(from - to) } else { self.shift_left(to - from) };
        moved.and(Self::splat((((1 << count) - 1) << to) * 0x0101_0101))
    }
}

/// The shuffle that puts two bytes of each word at the top of its halves.
#[inline(always)]
unsafe fn picks(low: usize, high: usize) -> __m128i {
    let pick = |word: usize| ((4 * word + low) << 8 | (4 * word + high) << 24) as i32;
    _mm_setr_epi32(pick(0), pick(1), pick(2), pick(3))
}

impl Words for __m256i {
    type Floats = __m256;

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn add_dot_bytes(mut self, unsigned: Self, signed: Self) -> Self {
        let _pairs: Self;
        asm!(
            "vpmaddubsw {pairs}, {}, {}",
            "vpaddw {sum}, {sum}, {pairs}",
            in(ymm_reg) unsigned, in(ymm_reg) signed, pairs = out(ymm_reg) _pairs, sum = inout(ymm_reg) self,
            options(pure, nomem, nostack, preserves_flags),
        );
        self
    }

    inlined! {
        fn splat(word: u32) -> Self { _mm256_set1_epi32(word as i32) }
        fn columns(first: *const u8, stride: usize) -> [Self; 4] {
            let mut rows = [Self::splat(0); 4];
            for (at, row) in rows.iter_mut().enumerate() {
                let from = first.add(at * stride);
                *row = _mm256_loadu2_m128i(from.add(4 * stride).cast(), from.cast());
            }
            let [a, b, c, d] = rows;
            let (ab, cd) = (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
            let (ef, gh) = (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
            [
                _mm256_unpacklo_epi64(ab, cd),
                _mm256_unpackhi_epi64(ab, cd),
                _mm256_unpacklo_epi64(ef, gh),
                _mm256_unpackhi_epi64(ef, gh),
            ]
        }
        fn and(self, other: Self) -> Self { _mm256_and_si256(self, other) }
        fn or(self, other: Self) -> Self { _mm256_or_si256(self, other) }
        fn shift_left(self, bits: usize) -> Self { _mm256_sllv_epi32(self, Self::splat(bits as u32)) }
        fn shift_right(self, bits: usize) -> Self { _mm256_srlv_epi32(self, Self::splat(bits as u32)) }
        fn widen(self, low: usize, high: usize) -> Self {
            let picks = _mm256_broadcastsi128_si256(picks(low, high));
            _mm256_srai_epi16::<8>(_mm256_shuffle_epi8(self, picks))
        }
        fn dot_bytes(self, signed: Self) -> Self { _mm256_maddubs_epi16(self, signed) }
        fn dot_halves(self, other: Self) -> Self { _mm256_madd_epi16(self, other) }
        fn add_halves(self, other: Self) -> Self { _mm256_add_epi16(self, other) }
        fn add(self, other: Self) -> Self { _mm256_add_epi32(self, other) }
        fn to_floats(self) -> __m256 { _mm256_cvtepi32_ps(self) }
        fn f16_to_floats(self) -> __m256 {
            let low = self.and(Self::splat(0xFFFF));
            _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256::<1>(low)))
        }
    }
}

impl Words for __m512i {
    type Floats = __m512;

    #[inline]
    #[target_feature(enable = "avx512bw")]
    unsafe fn add_dot_bytes(mut self, unsigned: Self, signed: Self) -> Self {
        let _pairs: Self;
        asm!(
            "vpmaddubsw {pairs}, {}, {}",
            "vpaddw {sum}, {sum}, {pairs}",
            in(zmm_reg) unsigned, in(zmm_reg) signed, pairs = out(zmm_reg) _pairs, sum = inout(zmm_reg) self,
            options(pure, nomem, nostack, preserves_flags),
        );
        self
    }

    inlined! {
        fn splat(word: u32) -> Self { _mm512_set1_epi32(word as i32) }
        fn columns(first: *const u8, stride: usize) -> [Self; 4] {
            let mut rows = [Self::splat(0); 4];
            for (at, row) in rows.iter_mut().enumerate() {
                let from = first.add(at * stride);
                let low = _mm256_loadu2_m128i(from.add(4 * stride).cast(), from.cast());
                let high = _mm256_loadu2_m128i(from.add(12 * stride).cast(), from.add(8 * stride).cast());
                *row = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high);
            }
            let [a, b, c, d] = rows;
            let (ab, cd) = (_mm512_unpacklo_epi32(a, b), _mm512_unpacklo_epi32(c, d));
            let (ef, gh) = (_mm512_unpackhi_epi32(a, b), _mm512_unpackhi_epi32(c, d));
            [
                _mm512_unpacklo_epi64(ab, cd),
                _mm512_unpackhi_epi64(ab, cd),
                _mm512_unpacklo_epi64(ef, gh),
                _mm512_unpackhi_epi64(ef, gh),
            ]
        }
        fn and(self, other: Self) -> Self { _mm512_and_si512(self, other) }
        fn or(self, other: Self) -> Self { _mm512_or_si512(self, other) }
        fn shift_left(self, bits: usize) -> Self { _mm512_sllv_epi32(self, Self::splat(bits as u32)) }
        fn shift_right(self, bits: usize) -> Self { _mm512_srlv_epi32(self, Self::splat(bits as u32)) }
        fn widen(self, low: usize, high: usize) -> Self {
            let picks = _mm512_broadcast_i32x4(picks(low, high));
            _mm512_srai_epi16::<8>(_mm512_shuffle_epi8(self, picks))
        }
        fn dot_bytes(self, signed: Self) -> Self { _mm512_maddubs_epi16(self, signed) }
        fn dot_halves(self, other: Self) -> Self { _mm512_madd_epi16(self, other) }
        fn add_halves(self, other: Self) -> Self { _mm512_add_epi16(self, other) }
        fn add(self, other: Self) -> Self { _mm512_add_epi32(self, other) }
        fn to_floats(self) -> __m512 { _mm512_cvtepi32_ps(self) }
        fn f16_to_floats(self) -> __m512 { _mm512_cvtph_ps(_mm512_cvtepi32_epi16(self)) }
    }
}
