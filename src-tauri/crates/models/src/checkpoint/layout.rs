//! The sizes that every family's decoder has.

use super::Checkpoint;
use crate::error::Result;

pub(crate) struct Decoder {
    pub layers: usize,
    pub width: usize,
    pub vocabulary: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_width: usize,
    /// Whether the embedding also serves as the output matrix.
    pub tied: bool,
}

impl Decoder {
    pub fn of(checkpoint: &Checkpoint) -> Result<Self> {
        let config = &checkpoint.config;
        let (width, heads) = (config.size("hidden_size")?, config.size("num_attention_heads")?);
        let kv_heads = config.size_or("num_key_value_heads", heads)?;
        if !heads.is_multiple_of(kv_heads) {
            return Err(config.invalid("num_key_value_heads"));
        }
        let head_width = config.size_or("head_dim", width / heads)?;
        if !head_width.is_multiple_of(2) {
            return Err(config.invalid("head_dim"));
        }
        let has_output = || checkpoint.tensors.keys().any(|name| name.ends_with("lm_head.weight"));
        Ok(Self {
            layers: config.size("num_hidden_layers")?,
            width,
            vocabulary: config.size("vocab_size")?,
            heads,
            kv_heads,
            head_width,
            tied: config.get("tie_word_embeddings").as_bool().unwrap_or_else(|| !has_output()),
        })
    }
}
