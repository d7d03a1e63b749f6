//! The tensor types that Carrel writes.

use half::f16;

use crate::{
    checkpoint::Float,
    rounding::{Grid, best_grid, bounds, inverse, level},
};

pub(super) const BLOCK: usize = 32;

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

/// The usual scale puts the block's extreme value on level -8. This tries from -7 to -9.2.
fn best_scale(block: &Block) -> f32 {
    let extreme = extreme(block);
    let scales = (-5i8..=6).map(|step| extreme / -(8.0 + 0.2 * f32::from(step)));
    best_grid(block, scales.map(|scale| Grid { scale, low: -8.0, high: 7.0 })).scale
}

/// The value that lies furthest from zero.
fn extreme(block: &Block) -> f32 {
    let (low, high) = bounds(block);
    if high > -low { high } else { low }
}

#[cfg(test)]
impl Encoding {
    pub fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let restore = |block: &[u8]| {
            let (scale, levels) = (f16::from_le_bytes([block[0], block[1]]).to_f32(), &block[2..]);
            let nibbles = |shift: u8| levels.iter().map(move |byte| (byte >> shift & 15) as i8 - 8);
            let levels: Vec<_> = match self {
                Self::Q4_0 => nibbles(0).chain(nibbles(4)).collect(),
                _ => levels.iter().map(|byte| byte.cast_signed()).collect(),
            };
            levels.into_iter().map(move |level| scale * f32::from(level))
        };
        match self {
            Self::F32 => Float::F32.decode(bytes),
            Self::F16 => Float::F16.decode(bytes),
            _ => bytes.chunks(self.bytes(BLOCK) as usize).flat_map(restore).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{noise, relative_error};

    #[test]
    fn the_search_beats_putting_the_extreme_on_the_last_level() {
        let values = noise(2, BLOCK * 400);
        let usual = values.as_chunks().0.iter().flat_map(|block| {
            let scale = extreme(block) / -8.0;
            block.map(|value| (value / scale).round().clamp(-8.0, 7.0) * scale)
        });
        let plain = relative_error(&values, &usual.collect::<Vec<_>>());
        let ours = Encoding::Q4_0.decode(&Encoding::Q4_0.encode(&values));
        assert!(relative_error(&values, &ours) < plain * 0.97);
    }

    #[test]
    fn flat_and_vanishing_blocks_keep_their_value() {
        for encoding in [Encoding::Q4_0, Encoding::Q8_0] {
            for value in [0.0, 0.25, -3.0, 1e-41] {
                let restored = encoding.decode(&encoding.encode(&[value; BLOCK]));
                assert!(
                    restored.iter().all(|it| (it - value).abs() <= value.abs() / 500.0 + 1e-30)
                );
            }
        }
    }
}
