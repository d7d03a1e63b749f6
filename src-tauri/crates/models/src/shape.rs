//! The dimensions that decide how much memory a model takes, from its own headers.

use std::path::Path;

use crate::{Engine, Installed, checkpoint::Checkpoint, error::Result, gguf};

/// A dimension beyond this is damage, and is cut down so that no product overflows.
const MOST: u64 = 1 << 20;
const MOST_HEADS: u64 = 1 << 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Shape {
    pub weight_bytes: u64,
    pub experts: Option<Experts>,
    pub layers: u64,
    pub width: u64,
    /// Of the feed-forward layer, summed over the experts that one token uses.
    pub inner_width: u64,
    pub heads: u64,
    pub head_size: u64,
    /// How many numbers the keys and values of one token are, in all layers together.
    pub values_per_token: u64,
    /// The state of all recurrent layers, whatever the length.
    pub recurrent_bytes: u64,
    pub vocabulary: u64,
    /// The most tokens that it was trained for.
    pub context: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Experts {
    /// Their part of the weights.
    pub bytes: u64,
    /// In each layer.
    pub count: u64,
    /// By each token, in each layer.
    pub used: u64,
}

impl Shape {
    /// The bytes of weights that one token is multiplied by.
    pub fn active_bytes(&self) -> u64 {
        self.weight_bytes - self.experts.map_or(0, |it| it.bytes - it.bytes / it.count * it.used)
    }

    /// About how many its layers have. A mixture of experts does as well as a dense model between
    /// its active size and its whole one, and counts as their geometric mean.
    pub fn parameters(&self) -> f64 {
        let active =
            self.layers as f64 * self.width as f64 * (4 * self.width + 3 * self.inner_width) as f64;
        active * (self.weight_bytes as f64 / self.active_bytes().max(1) as f64).sqrt()
    }

    /// For a model that is not downloaded yet: the usual proportions for its size.
    pub(crate) fn guess(weight_bytes: u64, experts: Option<Experts>) -> Self {
        let width = (weight_bytes.isqrt() / 16).clamp(512, 4096);
        Self {
            weight_bytes,
            experts,
            layers: 40,
            width,
            inner_width: 4 * width,
            heads: width / 128,
            head_size: 128,
            values_per_token: 12 * width,
            recurrent_bytes: 0,
            vocabulary: 32 * width,
            context: 8192,
        }
    }

    fn of_gguf(path: &Path) -> Result<Self> {
        let (_, contents) = gguf::survey(path)?;
        let architecture = contents.architecture.as_deref().unwrap_or_default();
        let stated =
            |key: &str| contents.number(&format!("{architecture}.{key}")).map(|it| it.min(MOST));
        let size = |key| stated(key).unwrap_or(0);
        let named = |part: &'static str| {
            contents.tensor_bytes.iter().filter(move |(name, _)| name.contains(part)).map(|it| it.1)
        };
        let (layers, width) = (size("block_count").min(MOST_HEADS), size("embedding_length"));
        let heads = size("attention.head_count").clamp(1, MOST_HEADS);
        let head_size = stated("attention.key_length").unwrap_or(width / heads);
        let head_values = head_size + stated("attention.value_length").unwrap_or(head_size);
        let kv_heads = stated("attention.head_count_kv").unwrap_or(heads).min(heads);
        let recurrent_layers = layers.min(named("ssm_conv1d.weight").count() as u64);
        let experts =
            Experts::new(named("_exps.").sum(), size("expert_count"), size("expert_used_count"));
        let (inner, state) = (size("ssm.inner_size"), size("ssm.state_size"));
        Ok(Self {
            weight_bytes: named("").sum(),
            experts,
            layers,
            width,
            inner_width: experts.map_or(size("feed_forward_length"), |it| {
                it.used * size("expert_feed_forward_length")
            }),
            heads,
            head_size,
            values_per_token: (layers - recurrent_layers) * kv_heads * head_values,
            recurrent_bytes: recurrent_layers * recurrent_layer_bytes(inner, state),
            vocabulary: contents.number("tokenizer.ggml.tokens").unwrap_or(0).min(MOST),
            context: stated("context_length").unwrap_or(MOST),
        })
    }

    fn of_folder(path: &Path) -> Result<Self> {
        let Checkpoint { config, tensors, .. } = Checkpoint::open(path)?;
        let stated = |key: &str| config.get(key).as_u64().map(|it| it.min(MOST));
        let size = |key| stated(key).unwrap_or(0);
        let is_loaded =
            |name: &str| !["visual.", "vision_tower.", "mtp."].iter().any(|it| name.contains(it));
        let named = |part: &'static str| {
            let wanted =
                tensors.iter().filter(move |(name, _)| is_loaded(name) && name.contains(part));
            wanted.map(|(_, tensor)| tensor.bytes())
        };
        let (layers, width) = (size("num_hidden_layers").min(MOST_HEADS), size("hidden_size"));
        let heads = size("num_attention_heads").clamp(1, MOST_HEADS);
        let head_size = stated("head_dim").unwrap_or(width / heads);
        let kv_heads = stated("num_key_value_heads").unwrap_or(heads).min(heads);
        let recurrent_layers = layers.min(named("conv1d.weight").count() as u64);
        let expert_bytes = named(".switch_mlp.").chain(named(".experts.")).sum();
        let experts = Experts::new(expert_bytes, size("num_experts"), size("num_experts_per_tok"));
        let inner = size("linear_num_value_heads").min(MOST_HEADS) * size("linear_value_head_dim");
        Ok(Self {
            weight_bytes: named("").sum(),
            experts,
            layers,
            width,
            inner_width: experts
                .map_or(size("intermediate_size"), |it| it.used * size("moe_intermediate_size")),
            heads,
            head_size,
            values_per_token: (layers - recurrent_layers) * kv_heads * 2 * head_size,
            recurrent_bytes: recurrent_layers
                * recurrent_layer_bytes(inner.min(MOST), size("linear_key_head_dim")),
            vocabulary: size("vocab_size"),
            context: stated("max_position_embeddings").unwrap_or(32_768),
        })
    }
}

/// A matrix for each head, and the convolution's last inputs, which come to under eight rows more.
fn recurrent_layer_bytes(inner: u64, state: u64) -> u64 {
    4 * inner * (state + 8)
}

impl Experts {
    pub(crate) fn new(bytes: u64, count: u64, used: u64) -> Option<Self> {
        (bytes > 0 && (1..=count.min(MOST_HEADS)).contains(&used)).then_some(Self {
            bytes,
            count,
            used,
        })
    }
}

impl Installed {
    /// Reads headers only.
    pub fn shape(&self) -> Result<Shape> {
        match self.engine {
            Engine::Llama => Shape::of_gguf(&self.path),
            Engine::Mlx => Shape::of_folder(&self.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Engine, Precision, fixture::Tiny};

    #[test]
    fn both_formats_of_a_model_give_the_same_dimensions() {
        let [llama, mlx] = Engine::ALL.map(|engine| {
            let (_home, model) = Tiny::new("qwen3").import(engine, Precision::F32).unwrap();
            model.shape().unwrap()
        });
        assert_eq!(llama, mlx);
        assert!(
            llama.values_per_token > 0 && llama.weight_bytes > 4 * llama.vocabulary * llama.width
        );
    }
}
