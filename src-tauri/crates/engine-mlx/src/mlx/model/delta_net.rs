//! Gated DeltaNet, the recurrent layer of hybrid models: project, convolve, remember, gate.

use mlx_rs::{
    Array, Dtype,
    error::Result,
    fast,
    ops::{self, indexing::TryIndexOp},
};

use super::{
    Recurrent, RmsNorm,
    delta_rule::{self, Inputs},
    fused,
    linear::Linear,
    split,
};
use crate::mlx::{
    error,
    folder::{Config, DeltaNetConfig, Family, Module},
};

#[derive(Debug)]
pub struct DeltaNet {
    in_proj: Projections,
    conv1d: Array,
    dt_bias: Array,
    a_log: Array,
    norm: RmsNorm,
    out_proj: Linear,
    shape: DeltaNetConfig,
}

/// To queries, keys and values; the output's gate `z`; how much to write, `b`, and forget, `a`.
#[derive(Debug)]
enum Projections {
    /// Qwen3.5 and later.
    Separate { qkv: Linear, z: Linear, b: Linear, a: Linear },
    /// Qwen3-Next: each key head's parts lie side by side.
    Interleaved { qkvz: Linear, ba: Linear },
}

impl DeltaNet {
    pub fn load(module: &Module, config: &Config, shape: DeltaNetConfig) -> error::Result<Self> {
        let [_, _, values] = widths(shape);
        let channels = widths(shape).iter().sum();
        let heads = shape.value_heads;
        let project =
            |name, width| Linear::load(&module.at(name), config.hidden_size, width, false);
        Ok(Self {
            in_proj: match config.family {
                Family::Qwen3Next => Projections::Interleaved {
                    qkvz: project("in_proj_qkvz", channels + values)?,
                    ba: project("in_proj_ba", 2 * heads)?,
                },
                _ => Projections::Separate {
                    qkv: project("in_proj_qkv", channels)?,
                    z: project("in_proj_z", values)?,
                    b: project("in_proj_b", heads)?,
                    a: project("in_proj_a", heads)?,
                },
            },
            conv1d: module.tensor("conv1d.weight", &[channels, shape.conv_kernel_dim, 1])?,
            dt_bias: module.take("dt_bias", &[heads], Dtype::Float32)?,
            a_log: module.take("A_log", &[heads], Dtype::Float32)?,
            norm: RmsNorm::load(&module.at("norm"), shape.value_head_dim, config)?,
            out_proj: Linear::load(&module.at("out_proj"), values, config.hidden_size, false)?,
            shape,
        })
    }

    pub fn new_state(&self, dtype: Dtype) -> Result<Recurrent> {
        let DeltaNetConfig { key_heads, value_heads, key_head_dim, value_head_dim, .. } =
            self.shape;
        Ok(Recurrent {
            window: ops::zeros_dtype(&[self.conv1d.dim(1) - 1, self.conv1d.dim(0)], dtype)?,
            memory: ops::zeros::<f32>(&[
                key_heads,
                value_heads / key_heads,
                key_head_dim,
                value_head_dim,
            ])?,
        })
    }

    pub fn forward(&self, x: &Array, state: &mut Recurrent) -> Result<Array> {
        let tokens = x.dim(0);
        let [qkv, z, b, a] = self.project(x)?;
        let qkv = self.convolve(qkv, &mut state.window)?.as_type::<f32>()?;
        let [queries, keys, values] = split(&qkv, widths(self.shape))?;

        let DeltaNetConfig { key_heads, key_head_dim, value_head_dim, .. } = self.shape;
        let by_head = |x: Array, width| x.reshape(&[tokens, key_heads, -1, width])?.move_axis(0, 2);
        let query_length = (key_head_dim as f32).sqrt().recip();
        let inputs = Inputs {
            queries: with_length(&by_head(queries, key_head_dim)?, query_length)?,
            keys: with_length(&by_head(keys, key_head_dim)?, 1.0)?,
            values: by_head(values, value_head_dim)?,
            log_decay: by_head(fused::log_decay(&a, &self.dt_bias, &self.a_log)?, 1)?,
            beta: by_head(ops::sigmoid(b.as_type::<f32>()?)?, 1)?,
        };
        let y = delta_rule::update(&inputs, &mut state.memory)?.move_axis(2, 0)?;

        let y = self.norm.forward(&y.as_dtype(x.dtype())?)?.reshape(&[tokens, -1])?;
        self.out_proj.forward(&fused::precise_swiglu(&z, &y)?)
    }

    fn project(&self, x: &Array) -> Result<[Array; 4]> {
        match &self.in_proj {
            Projections::Separate { qkv, z, b, a } => {
                Ok([qkv.forward(x)?, z.forward(x)?, b.forward(x)?, a.forward(x)?])
            }
            Projections::Interleaved { qkvz, ba } => {
                let (tokens, heads) = (x.dim(0), self.shape.key_heads);
                let by_head =
                    |projection: &Linear| projection.forward(x)?.reshape(&[tokens, heads, -1]);
                let [key, _, value] = widths(self.shape).map(|width| width / heads);
                let [q, k, v, z] = split(&by_head(qkvz)?, [key, key, value, value])?;
                let [b, a] = split(&by_head(ba)?, [self.shape.value_heads / heads; 2])?;
                let flat = |part: Array| part.reshape(&[tokens, -1]);
                let qkv = ops::concatenate(&[flat(q)?, flat(k)?, flat(v)?], -1)?;
                Ok([qkv, flat(z)?, flat(b)?, flat(a)?])
            }
        }
    }

    /// A causal convolution of each channel by itself, which goes on from `window`.
    fn convolve(&self, x: Array, window: &mut Array) -> Result<Array> {
        let input = ops::concatenate(&[&*window, &x], 0)?;
        // A copy, because a view would keep the whole batch in memory.
        *window = input.try_index(x.dim(0)..)?.contiguous()?;
        fused::silu(&ops::conv1d(input.expand_dims(0)?, &self.conv1d, 1, 0, 1, x.dim(1))?)
    }
}

/// Of all the queries, all the keys and all the values of one token.
fn widths(shape: DeltaNetConfig) -> [i32; 3] {
    let keys = shape.key_heads * shape.key_head_dim;
    [keys, keys, shape.value_heads * shape.value_head_dim]
}

/// Scales vectors to a Euclidean length, by way of the fused RMS norm.
fn with_length(x: &Array, length: f32) -> Result<Array> {
    let width = x.dim(-1) as f32;
    fast::rms_norm(x, None, 1e-6 / width)?.multiply(Array::from_f32(length / width.sqrt()))
}
