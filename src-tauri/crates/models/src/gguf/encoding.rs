//! The tensor types that Carrel writes.

use std::array;

use half::f16;

use crate::checkpoint::Float;

pub(super) const BLOCK: usize = 32;
/// Sums are kept in this many parts, so that the compiler may vectorize them.
const LANES: usize = 8;

type Block = [f32; BLOCK];

/// The discriminants are ggml's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    F32 = 0,
    F16 = 1,
    Q4_0 = 2,
    Q8_0 = 8,
}

impl Encoding {
    pub fn bytes(self, values: usize) -> u64 {
        (match self {
            Self::F32 => values * 4,
            Self::F16 => values * 2,
            Self::Q4_0 => values / BLOCK * (2 + BLOCK / 2),
            Self::Q8_0 => values / BLOCK * (2 + BLOCK),
        }) as u64
    }

    pub fn encode(self, values: &[f32]) -> Vec<u8> {
        let blocks = values.as_chunks().0.iter();
        match self {
            Self::F32 => Float::F32.encode(values),
            Self::F16 => Float::F16.encode(values),
            Self::Q4_0 => blocks.map(q4_0).collect::<Vec<_>>().into_flattened(),
            Self::Q8_0 => blocks.map(q8_0).collect::<Vec<_>>().into_flattened(),
        }
    }
}

fn q8_0(block: &Block) -> [u8; 2 + BLOCK] {
    let scale = f16::from_f32(extreme(block).abs() / 127.0);
    let inverse = inverse(scale.to_f32());
    let mut bytes = [0; 2 + BLOCK];
    bytes[..2].copy_from_slice(&scale.to_le_bytes());
    for (byte, value) in bytes[2..].iter_mut().zip(block) {
        *byte = (level(value * inverse, -127.0, 127.0) as i8).cast_unsigned();
    }
    bytes
}

/// A value is `scale * (nibble - 8)`. The low nibbles hold the first half of the block.
fn q4_0(block: &Block) -> [u8; 2 + BLOCK / 2] {
    let scale = f16::from_f32(best_scale(block));
    let inverse = inverse(scale.to_f32());
    let nibbles = block.map(|value| (level(value * inverse, -8.0, 7.0) + 8.0) as u8);
    let mut bytes = [0; 2 + BLOCK / 2];
    bytes[..2].copy_from_slice(&scale.to_le_bytes());
    for (index, byte) in bytes[2..].iter_mut().enumerate() {
        *byte = nibbles[index] | nibbles[index + BLOCK / 2] << 4;
    }
    bytes
}

/// The usual scale puts the block's extreme value on level -8. This tries levels around that,
/// fits a scale to each rounding by weighted least squares, and keeps the one with least error.
/// Large values weigh more, because they matter more to the model's output.
fn best_scale(block: &Block) -> f32 {
    let extreme = extreme(block);
    let to_unit = inverse(extreme);
    let values = block.map(|value| value * to_unit);
    let mean_square = dot(&values, &values) / BLOCK as f32;
    let weights = values.map(|value| (mean_square + value * value).sqrt());

    let (mut best_gain, mut best) = (0.0, -1.0 / 8.0);
    for step in -5i8..=6 {
        let reach = -(8.0 + 0.2 * f32::from(step));
        let levels = values.map(|value| level(value * reach, -8.0, 7.0));
        let weighted = array::from_fn(|index| weights[index] * levels[index]);
        let (cross, square) = (dot(&weighted, &values), dot(&weighted, &levels));
        // The error that is left is a constant minus cross² / square.
        if cross * cross > best_gain * square {
            (best_gain, best) = (cross * cross / square, cross / square);
        }
    }
    best * extreme
}

fn extreme(block: &Block) -> f32 {
    let low = block.iter().copied().fold(0.0, f32::min);
    let high = block.iter().copied().fold(0.0, f32::max);
    if high > -low { high } else { low }
}

fn inverse(value: f32) -> f32 {
    if value.is_normal() { 1.0 / value } else { 0.0 }
}

/// Adding 1.5 * 2²³ rounds away the fraction, with no call to libm on any target.
fn level(value: f32, low: f32, high: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    (value.clamp(low, high) + ROUNDER) - ROUNDER
}

fn dot(left: &Block, right: &Block) -> f32 {
    let mut sums = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        sums = array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.iter().sum()
}
