//! The tensors that a config calls for, under the names and shapes that mlx-lm gives them.

use super::{Config, Family};
use crate::error::Result;

const MAX_LAYERS: usize = 4096;

pub(crate) struct Layout {
    pub layers: usize,
    pub width: usize,
    pub vocabulary: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_width: usize,
    /// Whether the embedding also serves as the output matrix.
    pub tied: bool,
    pub weights: Vec<Weight>,
}

pub(crate) struct Weight {
    pub name: String,
    pub shape: Vec<usize>,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The embedding or the output matrix.
    Vocabulary,
    Matrix,
    /// One matrix for each expert, stacked.
    Experts,
    /// A small matrix that chooses or weighs experts.
    Router,
    /// A norm's weight, which the hybrid families' original checkpoints store minus one.
    Norm,
    Convolution,
    /// DeltaNet's rate of decay, which needs 32 bits.
    Decay,
    Vector,
}

impl Layout {
    /// `has_output` settles whether embeddings are tied, if the config doesn't.
    pub fn new(config: &Config, has_output: bool) -> Result<Self> {
        let (width, heads) = (config.size("hidden_size")?, config.size("num_attention_heads")?);
        let mut layout = Self {
            layers: config.size("num_hidden_layers")?,
            width,
            vocabulary: config.size("vocab_size")?,
            heads,
            kv_heads: config.size_or("num_key_value_heads", heads)?,
            head_width: config.size_or("head_dim", width / heads)?,
            tied: config.get("tie_word_embeddings").as_bool().unwrap_or(!has_output),
            weights: Vec::new(),
        };
        for (key, valid) in [
            ("num_hidden_layers", layout.layers <= MAX_LAYERS),
            ("num_key_value_heads", heads.is_multiple_of(layout.kv_heads)),
            ("head_dim", layout.head_width.is_multiple_of(2)),
        ] {
            if !valid {
                return Err(config.invalid(key));
            }
        }

        let table = [layout.vocabulary, width];
        layout.add("model.embed_tokens.weight", &table, Role::Vocabulary);
        for index in 0..layout.layers {
            layout.layer(config, index)?;
        }
        layout.add("model.norm.weight", &[width], Role::Norm);
        if !layout.tied {
            layout.add("lm_head.weight", &table, Role::Vocabulary);
        }
        Ok(layout)
    }

    fn layer(&mut self, config: &Config, index: usize) -> Result<()> {
        let layer = format!("model.layers.{index}");
        let every = |key, default| config.size_or(key, default).map(|n| index % n == n - 1);

        self.add(format!("{layer}.input_layernorm.weight"), &[self.width], Role::Norm);
        if config.family.is_hybrid() && !every("full_attention_interval", 4)? {
            self.delta_net(config, &format!("{layer}.linear_attn"))?;
        } else {
            self.attention(config, &format!("{layer}.self_attn"));
        }
        self.add(format!("{layer}.post_attention_layernorm.weight"), &[self.width], Role::Norm);

        let has_experts = config.get("num_experts").as_u64().is_some_and(|count| count > 0);
        let dense = config.get("mlp_only_layers").as_array();
        let dense = dense.is_some_and(|layers| layers.contains(&index.into()));
        if has_experts && !dense && every("decoder_sparse_step", 1)? {
            self.experts(config, &format!("{layer}.mlp"))
        } else {
            let bias = config.family == Family::Llama && config.flag("mlp_bias");
            self.mlp(&format!("{layer}.mlp"), config.size("intermediate_size")?, bias);
            Ok(())
        }
    }

    fn attention(&mut self, config: &Config, path: &str) {
        let (queries, keys) = (self.heads * self.head_width, self.kv_heads * self.head_width);
        let output_bias = config.family != Family::Qwen2 && config.flag("attention_bias");
        let input_bias = config.family == Family::Qwen2 || output_bias;
        let gates = if config.family.is_hybrid() { queries } else { 0 };

        self.linear(&format!("{path}.q_proj"), [queries + gates, self.width], input_bias);
        self.linear(&format!("{path}.k_proj"), [keys, self.width], input_bias);
        self.linear(&format!("{path}.v_proj"), [keys, self.width], input_bias);
        if !matches!(config.family, Family::Llama | Family::Qwen2) {
            self.add(format!("{path}.q_norm.weight"), &[self.head_width], Role::Norm);
            self.add(format!("{path}.k_norm.weight"), &[self.head_width], Role::Norm);
        }
        self.linear(&format!("{path}.o_proj"), [self.width, queries], output_bias);
    }

    fn delta_net(&mut self, config: &Config, path: &str) -> Result<()> {
        let keys = config.size("linear_num_key_heads")? * config.size("linear_key_head_dim")?;
        let heads = config.size("linear_num_value_heads")?;
        let head_width = config.size("linear_value_head_dim")?;
        let values = heads * head_width;
        let mixed = 2 * keys + values;

        let inputs: &[_] = match config.family {
            Family::Qwen3Next => &[("qkvz", mixed + values), ("ba", 2 * heads)],
            _ => &[("qkv", mixed), ("z", values), ("b", heads), ("a", heads)],
        };
        for &(name, rows) in inputs {
            self.linear(&format!("{path}.in_proj_{name}"), [rows, self.width], false);
        }
        let kernel = [mixed, config.size("linear_conv_kernel_dim")?, 1];
        self.add(format!("{path}.conv1d.weight"), &kernel, Role::Convolution);
        self.add(format!("{path}.dt_bias"), &[heads], Role::Vector);
        self.add(format!("{path}.A_log"), &[heads], Role::Decay);
        self.add(format!("{path}.norm.weight"), &[head_width], Role::Vector);
        self.linear(&format!("{path}.out_proj"), [self.width, values], false);
        Ok(())
    }

    fn experts(&mut self, config: &Config, path: &str) -> Result<()> {
        let (count, hidden) = (config.size("num_experts")?, config.size("moe_intermediate_size")?);
        self.add(format!("{path}.gate.weight"), &[count, self.width], Role::Router);
        for (name, [rows, row]) in self.projections(hidden) {
            self.add(
                format!("{path}.switch_mlp.{name}.weight"),
                &[count, rows, row],
                Role::Experts,
            );
        }
        if config.family.is_hybrid() {
            let hidden = config.size("shared_expert_intermediate_size")?;
            self.mlp(&format!("{path}.shared_expert"), hidden, false);
            self.add(format!("{path}.shared_expert_gate.weight"), &[1, self.width], Role::Router);
        }
        Ok(())
    }

    fn mlp(&mut self, path: &str, hidden: usize, bias: bool) {
        for (name, shape) in self.projections(hidden) {
            self.linear(&format!("{path}.{name}"), shape, bias);
        }
    }

    fn projections(&self, hidden: usize) -> [(&'static str, [usize; 2]); 3] {
        let (up, down) = ([hidden, self.width], [self.width, hidden]);
        [("gate_proj", up), ("up_proj", up), ("down_proj", down)]
    }

    fn linear(&mut self, path: &str, shape: [usize; 2], bias: bool) {
        self.add(format!("{path}.weight"), &shape, Role::Matrix);
        if bias {
            self.add(format!("{path}.bias"), &shape[..1], Role::Vector);
        }
    }

    fn add(&mut self, name: impl Into<String>, shape: &[usize], role: Role) {
        self.weights.push(Weight { name: name.into(), shape: shape.into(), role });
    }
}
