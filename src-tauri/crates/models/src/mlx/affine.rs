//! MLX's affine quantization: within a group of a row, a value is `scale * level + bias`.

use std::array;

use crate::{
    checkpoint::Float,
    rounding::{bounds, dot, importance, inverse, level},
};

/// How often a group's scale and bias are fitted again to its levels.
const REFITS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Affine {
    /// 4 or 8.
    pub bits: usize,
    /// 32 or 64.
    pub group: usize,
}

/// The bytes of the `weight`, `scales` and `biases` tensors.
pub(super) struct Quantized {
    pub levels: Vec<u8>,
    pub scales: Vec<u8>,
    pub biases: Vec<u8>,
}

impl Affine {
    /// `None` if no group divides a row of this length.
    pub fn for_row(row: usize, bits: usize) -> Option<Self> {
        let group = [64, 32].into_iter().find(|&group| row.is_multiple_of(group))?;
        Some(Self { bits, group })
    }

    pub fn quantize(self, values: &[f32], float: Float) -> Quantized {
        match self.group {
            64 => self.quantize_groups::<64>(values, float),
            _ => self.quantize_groups::<32>(values, float),
        }
    }

    fn quantize_groups<const N: usize>(self, values: &[f32], float: Float) -> Quantized {
        let top = ((1 << self.bits) - 1) as f32;
        let (mut packed, mut scales, mut biases) = (Vec::new(), Vec::new(), Vec::new());
        for group in values.as_chunks::<N>().0 {
            let grid = Grid::best(group, top, float);
            let levels = grid.levels(group, top).map(|level| level as u8);
            // Levels fill little-endian words from the low bits up.
            match self.bits {
                4 => packed.extend(levels.as_chunks().0.iter().map(|[low, high]| low | high << 4)),
                _ => packed.extend(levels),
            }
            scales.push(grid.scale);
            biases.push(grid.bias);
        }
        Quantized { levels: packed, scales: float.encode(&scales), biases: float.encode(&biases) }
    }
}

#[derive(Clone, Copy)]
struct Grid {
    scale: f32,
    bias: f32,
}

impl Grid {
    /// Starts from the grid that spans the group, and refits it by weighted least squares. Each
    /// grid is judged as it will be stored, because bf16 moves a scale by up to 0.4%.
    fn best<const N: usize>(values: &[f32; N], top: f32, float: Float) -> Self {
        let stored = |scale, bias| Self { scale: float.round(scale), bias: float.round(bias) };
        let (low, high) = bounds(values);
        let to_unit = inverse(high.max(-low));
        let weights = importance(&values.map(|value| value * to_unit));
        let (total, sum) = (dot(&weights, &[1.0; N]), dot(&weights, values));

        let mut grid = stored((high - low) / top, low);
        let (mut best, mut least) = (grid, f32::INFINITY);
        for _ in 0..=REFITS {
            let levels = grid.levels(values, top);
            let misses: [_; N] =
                array::from_fn(|at| grid.scale * levels[at] + grid.bias - values[at]);
            let error = dot(&weights, &misses.map(|miss| miss * miss));
            if error < least {
                (best, least) = (grid, error);
            }
            let weighted = array::from_fn(|at| weights[at] * levels[at]);
            let level_sum = dot(&weights, &levels);
            let spread = total * dot(&weighted, &levels) - level_sum * level_sum;
            let scale = (total * dot(&weighted, values) - level_sum * sum) * inverse(spread);
            grid = stored(scale, (sum - scale * level_sum) * inverse(total));
        }
        best
    }

    fn levels<const N: usize>(self, values: &[f32; N], top: f32) -> [f32; N] {
        let to_levels = inverse(self.scale);
        values.map(|value| level((value - self.bias) * to_levels, 0.0, top))
    }
}

#[cfg(test)]
impl Affine {
    pub fn restore(self, quantized: &Quantized, float: Float) -> Vec<f32> {
        let (scales, biases) = (float.decode(&quantized.scales), float.decode(&quantized.biases));
        let words = quantized.levels.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        let shifts = || (0..32).step_by(self.bits);
        let levels = words.flat_map(|word| shifts().map(move |at| word >> at));
        let levels = levels.map(|bits| (bits & ((1 << self.bits) - 1)) as f32).enumerate();
        levels
            .map(|(at, level)| scales[at / self.group] * level + biases[at / self.group])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{noise, relative_error};

    #[test]
    fn refitting_beats_the_grid_that_spans_each_group() {
        let values = noise(1, 64 * 200);
        let spanned = values.chunks(64).flat_map(|group| {
            let (low, high) = bounds(group);
            let step = (high - low) / 15.0;
            group.iter().map(move |value| ((value - low) / step).round() * step + low)
        });
        let plain = relative_error(&values, &spanned.collect::<Vec<_>>());
        let affine = Affine { bits: 4, group: 64 };
        let ours = affine.restore(&affine.quantize(&values, Float::Bf16), Float::Bf16);
        assert!(relative_error(&values, &ours) < plain * 0.97);
    }

    #[test]
    fn flat_and_vanishing_groups_come_back_unchanged() {
        for (bits, group) in [(4, 64), (4, 32), (8, 64), (8, 32)] {
            for value in [0.0, 0.25, -3.0, 1e-41] {
                let affine = Affine { bits, group };
                let quantized = affine.quantize(&[value; 64], Float::F32);
                assert_eq!(affine.restore(&quantized, Float::F32), [value; 64]);
            }
        }
    }
}
