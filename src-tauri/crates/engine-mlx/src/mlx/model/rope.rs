//! Rotary position embedding.

use std::f32::consts::TAU;

use mlx_rs::{Array, Dtype, error::Result, fast};

use crate::mlx::folder::{RopeConfig, RopeScaling};

#[derive(Debug)]
pub struct Rope {
    config: RopeConfig,
    /// Positions per radian for each pair of dimensions, where scaling changes them.
    periods: Option<Array>,
    /// YaRN also lengthens the dimensions that it rotates.
    gain: Option<Array>,
}

impl Rope {
    pub fn new(config: RopeConfig, head_dim: i32, dtype: Dtype) -> Result<Self> {
        let pairs = config.dims / 2;
        let periods = (!matches!(config.scaling, RopeScaling::None)).then(|| {
            Array::from_iter((0..pairs).map(|pair| period(config, pair as f32)), &[pairs])
        });
        let gain = match config.scaling {
            RopeScaling::Yarn { factor, .. } if factor > 1.0 => {
                let gain = |dim| if dim < config.dims { 1.0 + 0.1 * factor.ln() } else { 1.0 };
                Some(Array::from_iter((0..head_dim).map(gain), &[head_dim]).as_dtype(dtype)?)
            }
            _ => None,
        };
        Ok(Self { config, periods, gain })
    }

    /// `x` is `[1, heads, tokens, head_dim]`, and its first token is at `offset`.
    pub fn forward(&self, mut x: Array, offset: i32) -> Result<Array> {
        if let Some(gain) = &self.gain {
            x = x.multiply(gain)?;
        }
        let RopeConfig { dims, theta, traditional, .. } = self.config;
        let base = self.periods.is_none().then_some(theta);
        fast::rope(x, dims, traditional, base, 1.0, offset, self.periods.as_ref())
    }
}

/// Slow pairs are slowed by the whole factor and fast ones not at all, with a blend between.
fn period(config: RopeConfig, pair: f32) -> f32 {
    let dims = config.dims as f32;
    let plain = config.theta.powf(2.0 * pair / dims);
    let (factor, slowed) = match config.scaling {
        RopeScaling::None => return plain,
        RopeScaling::Linear { factor } => (factor, 1.0),
        RopeScaling::Llama3 { factor, original, low_freq_factor, high_freq_factor } => {
            let turns = original / (TAU * plain);
            (factor, 1.0 - ramp(turns, low_freq_factor, high_freq_factor))
        }
        RopeScaling::Yarn { factor, original, beta_fast, beta_slow } => {
            let pair_making =
                |turns: f32| dims / 2.0 * (original / (TAU * turns)).log(config.theta);
            let first = pair_making(beta_fast).floor().max(0.0);
            let last = pair_making(beta_slow).ceil().min(dims - 1.0);
            (factor, ramp(pair, first, last))
        }
    };
    plain / (slowed / factor + 1.0 - slowed)
}

fn ramp(x: f32, from: f32, to: f32) -> f32 {
    ((x - from) / (to - from).max(1e-3)).clamp(0.0, 1.0)
}
