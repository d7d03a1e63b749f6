//! The arithmetic that both quantizers share, in forms that the compiler can vectorize.

use std::array;

const LANES: usize = 8;

/// The levels `scale * n`, for each whole `n` from `low` to `high`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grid {
    pub scale: f32,
    pub low: f32,
    pub high: f32,
}

/// Rounds the values to each grid, fits that grid's scale again by weighted least squares, and
/// gives the one with the least error. Large values weigh more, as they do in a model's output.
pub(crate) fn best_grid<const N: usize>(
    values: &[f32; N],
    grids: impl Iterator<Item = Grid>,
) -> Grid {
    let mean_square = dot(values, values) / N as f32;
    let weights = values.map(|value| (mean_square + value * value).sqrt());
    let (mut best_gain, mut best) = (0.0, Grid::default());
    for grid in grids {
        let to_levels = inverse(grid.scale);
        let levels = values.map(|value| level(value * to_levels, grid.low, grid.high));
        let weighted = array::from_fn(|index| weights[index] * levels[index]);
        let cross = dot(&weighted, values);
        let scale = cross * inverse(dot(&weighted, &levels));
        // The error that is left is a constant minus this gain.
        if scale * cross > best_gain {
            (best_gain, best) = (scale * cross, Grid { scale, ..grid });
        }
    }
    best
}

/// The lowest and the highest of the values and zero.
pub(crate) fn bounds(values: &[f32]) -> (f32, f32) {
    (values.iter().copied().fold(0.0, f32::min), values.iter().copied().fold(0.0, f32::max))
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
fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(LANES)) };
    let mut sums = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        sums = array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.iter().sum()
}
