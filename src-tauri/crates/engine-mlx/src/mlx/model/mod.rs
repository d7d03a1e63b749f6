//! The decoder of all seven families. Names follow the checkpoints.
//!
//! A layer mixes tokens by attention or by DeltaNet, then passes each through one MLP or a few
//! experts. Activations are `[tokens, features]`: there is only ever one sequence.

mod attention;
mod cache;
mod delta_net;
pub(super) mod delta_rule;
mod fused;
mod linear;
mod mlp;
mod rope;
mod streamed;

use mlx_rs::{Array, Dtype, error::Result, fast, ops::indexing::TryIndexOp};

pub use self::cache::{Cache, Recurrent};
use self::{
    attention::Attention,
    delta_net::DeltaNet,
    linear::Linear,
    mlp::{Experts, Mlp},
};
use super::{
    error,
    folder::{Config, Module},
};

#[derive(Debug)]
pub struct Decoder {
    embed_tokens: Linear,
    layers: Vec<Layer>,
    norm: RmsNorm,
    lm_head: Linear,
    dtype: Dtype,
}

impl Decoder {
    /// With `cache_bytes`, experts stay on disk, but for that much of them.
    pub fn load(root: &Module, config: &Config, cache_bytes: Option<u64>) -> error::Result<Self> {
        let cache_bytes = cache_bytes.map(|all| all as usize / config.layers.len());
        let model = root.at("model");
        let table = |module| Linear::load(&module, config.hidden_size, config.vocab_size, false);
        let embed_tokens = table(model.at("embed_tokens"))?;
        let layer =
            |index| Layer::load(&model.at(&format!("layers.{index}")), config, index, cache_bytes);
        let tied = config.tie_word_embeddings.unwrap_or(!root.has("lm_head.weight"));
        Ok(Self {
            layers: (0..config.layers.len()).map(layer).collect::<error::Result<_>>()?,
            norm: RmsNorm::load(&model.at("norm"), config.hidden_size, config)?,
            lm_head: if tied { embed_tokens.clone() } else { table(root.at("lm_head"))? },
            embed_tokens,
            dtype: root.dtype(),
        })
    }

    /// The type of activations, and so of keys and values.
    pub fn dtype(&self) -> Dtype {
        self.dtype
    }

    pub fn new_caches(&self) -> Result<Vec<Cache>> {
        let new = |layer: &Layer| match &layer.mixer {
            Mixer::Attention(attention) => attention.new_cache(self.dtype).map(Cache::Attention),
            Mixer::DeltaNet(delta_net) => delta_net.new_state(self.dtype).map(Cache::Recurrent),
        };
        self.layers.iter().map(new).collect()
    }

    /// Adds `tokens` to `caches`, and gives a row of logits for each of the `last` so many of them.
    pub fn forward(&self, tokens: &Array, caches: &mut [Cache], last: i32) -> Result<Array> {
        let mut x = self.embed_tokens.rows(tokens)?.as_dtype(self.dtype)?;
        for (index, (layer, cache)) in self.layers.iter().zip(caches).enumerate() {
            x = x.add(layer.mix(&x, cache)?)?;
            if index + 1 == self.layers.len() {
                // No other position can reach the logits from here.
                x = x.try_index(-last..)?;
            }
            x = x.add(layer.feed_forward(&x)?)?;
        }
        self.lm_head.forward(&self.norm.forward(&x)?)
    }
}

#[derive(Debug)]
struct Layer {
    input_layernorm: RmsNorm,
    mixer: Mixer,
    post_attention_layernorm: RmsNorm,
    mlp: FeedForward,
}

#[derive(Debug)]
enum Mixer {
    Attention(Attention),
    DeltaNet(DeltaNet),
}

#[derive(Debug)]
enum FeedForward {
    Dense(Mlp),
    Sparse(Box<Experts>),
}

impl Layer {
    fn load(
        layer: &Module,
        config: &Config,
        index: usize,
        cache_bytes: Option<usize>,
    ) -> error::Result<Self> {
        let norm = |name| RmsNorm::load(&layer.at(name), config.hidden_size, config);
        let mlp = layer.at("mlp");
        Ok(Self {
            input_layernorm: norm("input_layernorm")?,
            mixer: match config.layers[index].delta_net {
                Some(shape) => {
                    Mixer::DeltaNet(DeltaNet::load(&layer.at("linear_attn"), config, shape)?)
                }
                None => Mixer::Attention(Attention::load(&layer.at("self_attn"), config)?),
            },
            post_attention_layernorm: norm("post_attention_layernorm")?,
            mlp: match config.layers[index].experts {
                Some(shape) => {
                    FeedForward::Sparse(Experts::load(&mlp, config, shape, cache_bytes)?.into())
                }
                None => FeedForward::Dense(Mlp::load(&mlp, config, config.intermediate_size)?),
            },
        })
    }

    fn mix(&self, x: &Array, cache: &mut Cache) -> Result<Array> {
        let x = self.input_layernorm.forward(x)?;
        match (&self.mixer, cache) {
            (Mixer::Attention(attention), Cache::Attention(cache)) => attention.forward(&x, cache),
            (Mixer::DeltaNet(delta_net), Cache::Recurrent(state)) => delta_net.forward(&x, state),
            _ => unreachable!("`new_caches` gives each layer a cache of its own kind"),
        }
    }

    fn feed_forward(&self, x: &Array) -> Result<Array> {
        let x = self.post_attention_layernorm.forward(x)?;
        match &self.mlp {
            FeedForward::Dense(mlp) => mlp.forward(&x),
            FeedForward::Sparse(experts) => experts.forward(&x),
        }
    }
}

#[derive(Debug)]
struct RmsNorm {
    weight: Array,
    eps: f32,
}

impl RmsNorm {
    fn load(module: &Module, width: i32, config: &Config) -> error::Result<Self> {
        Ok(Self { weight: module.tensor("weight", &[width])?, eps: config.rms_norm_eps })
    }

    fn forward(&self, x: &Array) -> Result<Array> {
        fast::rms_norm(x, Some(&self.weight), self.eps)
    }
}

/// Cuts `x` along its last axis into parts of these widths.
fn split<const N: usize>(x: &Array, widths: [i32; N]) -> Result<[Array; N]> {
    let ends = widths[..N - 1].iter().scan(0, |end, width| {
        *end += width;
        Some(*end)
    });
    fused::exactly(x.split_at_indices(&ends.collect::<Vec<_>>(), -1)?)
}
