//! An encoder's `config.json`.

use std::{fs, path::Path};

use serde::Deserialize;

use crate::{Result, unusable};

/// In tokens. No passage has more, and attention costs the square of it.
const LONGEST: usize = 1024;

#[derive(Debug, Deserialize)]
pub(crate) struct Config {
    pub model_type: Family,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: f32,
    #[serde(flatten)]
    pub modern: Option<Modern>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Family {
    Bert,
    Roberta,
    DebertaV2,
    Modernbert,
}

/// What only ModernBERT has.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(crate) struct Modern {
    pub cls_token_id: u32,
    pub sep_token_id: u32,
    pub hidden_activation: Activation,
    pub global_attn_every_n_layers: usize,
    pub global_rope_theta: f32,
    pub local_rope_theta: f32,
    /// The width of the other layers' window.
    pub local_attention: usize,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Activation {
    Gelu,
    Silu,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        serde_json::from_slice(&fs::read(path).map_err(unusable)?).map_err(unusable)
    }

    /// RoBERTa keeps its first positions for padding.
    pub fn first_position(&self) -> usize {
        if self.model_type == Family::Roberta { 2 } else { 0 }
    }

    /// In tokens.
    pub fn longest(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position()).min(LONGEST)
    }
}
