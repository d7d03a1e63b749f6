//! Grouped-query attention. Qwen2 adds biases, Qwen3 norms each head, and hybrids gate the output.

use mlx_rs::{
    Array, Dtype,
    error::Result,
    fast::{self, ScaledDotProductAttentionMask::Causal},
};

use super::{RmsNorm, cache::KvCache, fused, linear::Linear, rope::Rope, split};
use crate::mlx::{
    error,
    folder::{Config, Family, Module},
};

#[derive(Debug)]
pub struct Attention {
    q_proj: Linear,
    k_proj: Linear,
    v_proj: Linear,
    o_proj: Linear,
    /// For queries and for keys.
    norms: Option<(RmsNorm, RmsNorm)>,
    /// Whether `q_proj` gives each head a gate after its query.
    gated: bool,
    rope: Rope,
    heads: i32,
    kv_heads: i32,
    head_dim: i32,
}

impl Attention {
    pub fn load(module: &Module, config: &Config) -> error::Result<Self> {
        let &Config { family, hidden_size, head_dim, attention_bias, .. } = config;
        let (heads, kv_heads) = (config.num_attention_heads, config.num_key_value_heads);
        let gated = family.is_hybrid();
        let project = |name, heads: i32| {
            let bias = attention_bias || family == Family::Qwen2;
            Linear::load(&module.at(name), hidden_size, heads * head_dim, bias)
        };
        let norm = |name| RmsNorm::load(&module.at(name), head_dim, config);
        let output_bias = attention_bias && family != Family::Qwen2;
        Ok(Self {
            q_proj: project("q_proj", if gated { 2 * heads } else { heads })?,
            k_proj: project("k_proj", kv_heads)?,
            v_proj: project("v_proj", kv_heads)?,
            o_proj: Linear::load(&module.at("o_proj"), heads * head_dim, hidden_size, output_bias)?,
            norms: match family {
                Family::Llama | Family::Qwen2 => None,
                _ => Some((norm("q_norm")?, norm("k_norm")?)),
            },
            gated,
            rope: Rope::new(config.rope, head_dim, module.dtype())?,
            heads,
            kv_heads,
            head_dim,
        })
    }

    pub fn new_cache(&self, dtype: Dtype) -> Result<KvCache> {
        KvCache::new(self.kv_heads, self.head_dim, dtype)
    }

    pub fn forward(&self, x: &Array, cache: &mut KvCache) -> Result<Array> {
        let tokens = x.dim(0);
        let mut queries = self.q_proj.forward(x)?.reshape(&[1, tokens, self.heads, -1])?;
        let mut keys = self.k_proj.forward(x)?.reshape(&[1, tokens, self.kv_heads, -1])?;
        let values = self.v_proj.forward(x)?.reshape(&[1, tokens, self.kv_heads, -1])?;

        let mut gate = None;
        if self.gated {
            let [first, second] = split(&queries, [self.head_dim; 2])?;
            (queries, gate) = (first, Some(second));
        }
        if let Some((q_norm, k_norm)) = &self.norms {
            (queries, keys) = (q_norm.forward(&queries)?, k_norm.forward(&keys)?);
        }
        let queries = self.rope.forward(queries.swap_axes(1, 2)?, cache.length())?;
        let keys = self.rope.forward(keys.swap_axes(1, 2)?, cache.length())?;

        cache.extend(&keys, &values.swap_axes(1, 2)?)?;
        let [keys, values] = cache.view(0..cache.length())?;
        let scale = (self.head_dim as f32).sqrt().recip();
        let mask = (tokens > 1).then_some(Causal);
        let mut output =
            fast::scaled_dot_product_attention(queries, keys, values, scale, mask, None)?
                .swap_axes(1, 2)?;

        if let Some(gate) = gate {
            output = fused::sigmoid_gate(&gate, &output)?;
        }
        self.o_proj.forward(&output.reshape(&[tokens, -1])?)
    }
}
