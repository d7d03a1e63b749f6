//! A vector of floats, in AVX-512 and in AVX2.

// Each method is one or two intrinsics, under the contract of the trait.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;

/// All methods need the processor to have the type's instructions. Pointers are to `N` elements,
/// with any alignment.
pub trait Lanes: Copy {
    const N: usize;
    /// How many rows of four vectors the registers hold, beside the operands.
    const ROWS: usize;

    unsafe fn splat(value: f32) -> Self;
    unsafe fn splat_f16(bits: u16) -> Self;
    unsafe fn load(from: *const f32) -> Self;
    unsafe fn load_f16(from: *const u8) -> Self;
    unsafe fn load_i8(from: *const u8) -> Self;
    unsafe fn store(self, to: *mut f32);
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn mul(self, other: Self) -> Self;
    unsafe fn max(self, other: Self) -> Self;
    /// `self * factor + term`
    unsafe fn mul_add(self, factor: Self, term: Self) -> Self;
    /// Interleaves two vectors: the first halves, and the second halves.
    unsafe fn zip(self, other: Self) -> (Self, Self);
    /// Moves each lane's lowest bits into its exponent.
    unsafe fn bits_to_exponent(self) -> Self;
    unsafe fn any_above(self, other: Self) -> bool;

    /// The lanes, then zeros.
    #[inline(always)]
    unsafe fn to_array(self) -> [f32; 16] {
        let mut lanes = [0.0; 16];
        self.store(lanes.as_mut_ptr());
        lanes
    }

    /// The sum of each of the first `N` vectors' lanes, in a lane of its own.
    #[inline(always)]
    unsafe fn totals(mut vectors: [Self; 16]) -> Self {
        // Written so that the compiler unrolls it, and keeps the vectors in registers.
        for round in 0..4 {
            let half = Self::N >> (round + 1);
            for at in 0..8 {
                if at >= half {
                    break;
                }
                let (low, high) = vectors[at].zip(vectors[at + half]);
                vectors[at] = low.add(high);
            }
        }
        vectors[0]
    }

    /// e to the power of each lane, none of which is above zero. From -88 down it is exactly zero,
    /// so a masked position adds nothing, whatever an earlier chat left in its cell.
    #[inline(always)]
    unsafe fn exp(self) -> Self {
        // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the lowest bits. 127 is the
        // exponent's bias.
        const ROUNDER: f32 = 12_582_912.0 + 127.0;
        let x = self.max(Self::splat(-88.0));
        let rounded = x.mul_add(Self::splat(std::f32::consts::LOG2_E), Self::splat(ROUNDER));
        let rest =
            rounded.add(Self::splat(-ROUNDER)).mul_add(Self::splat(-std::f32::consts::LN_2), x);
        let mut series = Self::splat(1.0 / 720.0);
        for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series.mul_add(rest, Self::splat(coefficient));
        }
        series.mul(rounded.bits_to_exponent())
    }
}

/// Writes methods that must be inlined into the function that enables the instructions.
macro_rules! inlined {
    ($(fn $name:ident($($arguments:tt)*) $(-> $output:ty)? $body:block)*) => {
        $(#[inline(always)] unsafe fn $name($($arguments)*) $(-> $output)? $body)*
    };
}

pub(super) use inlined;

impl Lanes for __m512 {
    const N: usize = 16;
    const ROWS: usize = 4;

    inlined! {
        fn splat(value: f32) -> Self { _mm512_set1_ps(value) }
        fn splat_f16(bits: u16) -> Self { _mm512_cvtph_ps(_mm256_set1_epi16(bits as i16)) }
        fn load(from: *const f32) -> Self { _mm512_loadu_ps(from) }
        fn load_f16(from: *const u8) -> Self { _mm512_cvtph_ps(_mm256_loadu_si256(from.cast())) }
        fn load_i8(from: *const u8) -> Self {
            _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128(from.cast())))
        }
        fn store(self, to: *mut f32) { _mm512_storeu_ps(to, self) }
        fn add(self, other: Self) -> Self { _mm512_add_ps(self, other) }
        fn mul(self, other: Self) -> Self { _mm512_mul_ps(self, other) }
        fn max(self, other: Self) -> Self { _mm512_max_ps(self, other) }
        fn mul_add(self, factor: Self, term: Self) -> Self { _mm512_fmadd_ps(self, factor, term) }
        fn zip(self, other: Self) -> (Self, Self) {
            let first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
            (_mm512_permutex2var_ps(self, first, other), _mm512_permutex2var_ps(self, second, other))
        }
        fn bits_to_exponent(self) -> Self {
            _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(self)))
        }
        fn any_above(self, other: Self) -> bool { _mm512_cmp_ps_mask::<_CMP_GT_OQ>(self, other) != 0 }
    }
}

impl Lanes for __m256 {
    const N: usize = 8;
    const ROWS: usize = 3;

    inlined! {
        fn splat(value: f32) -> Self { _mm256_set1_ps(value) }
        fn splat_f16(bits: u16) -> Self { _mm256_cvtph_ps(_mm_set1_epi16(bits as i16)) }
        fn load(from: *const f32) -> Self { _mm256_loadu_ps(from) }
        fn load_f16(from: *const u8) -> Self { _mm256_cvtph_ps(_mm_loadu_si128(from.cast())) }
        fn load_i8(from: *const u8) -> Self {
            _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64(from.cast())))
        }
        fn store(self, to: *mut f32) { _mm256_storeu_ps(to, self) }
        fn add(self, other: Self) -> Self { _mm256_add_ps(self, other) }
        fn mul(self, other: Self) -> Self { _mm256_mul_ps(self, other) }
        fn max(self, other: Self) -> Self { _mm256_max_ps(self, other) }
        fn mul_add(self, factor: Self, term: Self) -> Self { _mm256_fmadd_ps(self, factor, term) }
        fn zip(self, other: Self) -> (Self, Self) {
            let (low, high) = (_mm256_unpacklo_ps(self, other), _mm256_unpackhi_ps(self, other));
            (_mm256_permute2f128_ps::<0x20>(low, high), _mm256_permute2f128_ps::<0x31>(low, high))
        }
        fn bits_to_exponent(self) -> Self {
            _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(self)))
        }
        fn any_above(self, other: Self) -> bool {
            _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(self, other)) != 0
        }
    }
}
