//! MLX's affine quantization: within a group of a row, a value is `scale * level + bias`.

use crate::{
    checkpoint::Float,
    rounding::{Grid, best_grid, bounds, inverse, level},
};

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
            let grid = fit(group, top);
            // Levels are chosen against the stored numbers, which bf16 moves by up to 0.4%.
            let scale = float.round(grid.scale);
            let (bias, to_levels) = (float.round(scale * grid.low), inverse(scale));
            let levels = group.map(|value| level((value - bias) * to_levels, 0.0, top) as u8);
            // Levels fill little-endian words from the low bits up.
            match self.bits {
                4 => packed.extend(levels.as_chunks().0.iter().map(|[low, high]| low | high << 4)),
                _ => packed.extend(levels),
            }
            scales.push(scale);
            biases.push(bias);
        }
        Quantized { levels: packed, scales: float.encode(&scales), biases: float.encode(&biases) }
    }
}

/// Tries grids a little wider and narrower than the group. Zero is a level of each: a free bias
/// would fit the weights more closely, but it makes SmolLM2's predictions worse.
fn fit<const N: usize>(group: &[f32; N], top: f32) -> Grid {
    let (lowest, highest) = bounds(group);
    let below_zero = level(-lowest * inverse(highest - lowest) * top - 0.5, 0.0, top - 1.0);
    let grids = [below_zero, below_zero + 1.0].into_iter().flat_map(|below| {
        (-2i8..=3).map(move |step| {
            let scale = (highest - lowest) / (top + 0.4 * f32::from(step));
            Grid { scale, low: -below, high: top - below }
        })
    });
    best_grid(group, grids)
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
    fn the_search_beats_the_grid_that_spans_each_group() {
        let values = noise(1, 64 * 200);
        let spanned = values.chunks(64).flat_map(|group| {
            let (low, high) = bounds(group);
            let step = (high - low) / 15.0;
            group.iter().map(move |value| ((value - low) / step).round() * step + low)
        });
        let plain = relative_error(&values, &spanned.collect::<Vec<_>>());
        let affine = Affine { bits: 4, group: 64 };
        let ours = affine.restore(&affine.quantize(&values, Float::Bf16), Float::Bf16);
        assert!(relative_error(&values, &ours) < plain);
    }

    #[test]
    fn zeros_stay_zero_and_flat_groups_keep_their_value() {
        for (bits, group) in [(4, 64), (4, 32), (8, 64), (8, 32)] {
            let affine = Affine { bits, group };
            let round =
                |values: &[f32]| affine.restore(&affine.quantize(values, Float::F32), Float::F32);
            for value in [0.0, 0.25, -3.0, 1e-41] {
                assert!(round(&[value; 64]).iter().all(|it| (it - value).abs() < 1e-5), "{value}");
            }
            let mut values = noise(6, 64);
            values[9] = 0.0;
            assert_eq!(round(&values)[9], 0.0);
        }
    }
}
