//! The arithmetic that both quantizers share, in forms that the compiler can vectorize.

use std::array;

const LANES: usize = 8;

/// How much each value's rounding error counts. Large values matter more to a model's output.
pub(crate) fn importance<const N: usize>(values: &[f32; N]) -> [f32; N] {
    let mean_square = dot(values, values) / N as f32;
    values.map(|value| (mean_square + value * value).sqrt())
}

/// The lowest and the highest value.
pub(crate) fn bounds(values: &[f32]) -> (f32, f32) {
    let lowest = values.iter().copied().fold(f32::MAX, f32::min);
    (lowest, values.iter().copied().fold(f32::MIN, f32::max))
}

/// Zero where the true inverse would overflow.
pub(crate) fn inverse(value: f32) -> f32 {
    if value.is_normal() { 1.0 / value } else { 0.0 }
}

/// The nearest whole number within bounds. Adding 1.5 * 2²³ rounds away the fraction, with no call
/// to libm on any target.
pub(crate) fn level(value: f32, low: f32, high: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    (value.clamp(low, high) + ROUNDER) - ROUNDER
}

/// Sums in a fixed order, so that every machine makes the same file.
pub(crate) fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(LANES)) };
    let mut sums = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        sums = array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.iter().sum()
}
