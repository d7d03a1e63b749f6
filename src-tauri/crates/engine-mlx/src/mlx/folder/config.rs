//! `config.json`: the model's family and dimensions. Names follow the file.

use std::{ops::RangeInclusive, path::Path};

use carrel_engine::Token;

use super::{chat::stop_tokens_in, json::Json, quantization::Quantization};
use crate::mlx::error::{Error, Result};

/// Far above any real model, and low enough that no product of dimensions overflows.
const WIDTHS: RangeInclusive<i32> = 1..=1 << 24;
const COUNTS: RangeInclusive<i32> = 1..=1 << 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Llama,
    Qwen2,
    Qwen3,
    Qwen3Moe,
    Qwen3Next,
    Qwen3_5,
    Qwen3_5Moe,
}

#[derive(Debug)]
pub struct Config {
    pub family: Family,
    pub vocab_size: i32,
    pub hidden_size: i32,
    /// Of the layers without experts.
    pub intermediate_size: i32,
    pub layers: Vec<LayerConfig>,
    pub num_attention_heads: i32,
    pub num_key_value_heads: i32,
    pub head_dim: i32,
    pub attention_bias: bool,
    pub mlp_bias: bool,
    pub rms_norm_eps: f32,
    pub rope: RopeConfig,
    pub max_position_embeddings: usize,
    pub tie_word_embeddings: Option<bool>,
    pub eos_token_id: Vec<Token>,
    pub delta_net: Option<DeltaNetConfig>,
    pub quantization: Quantization,
}

#[derive(Debug)]
pub struct LayerConfig {
    /// In place of attention.
    pub delta_net: Option<DeltaNetConfig>,
    /// In place of the one MLP.
    pub experts: Option<ExpertsConfig>,
}

#[derive(Debug, Clone, Copy)]
pub struct DeltaNetConfig {
    pub key_heads: i32,
    pub value_heads: i32,
    pub key_head_dim: i32,
    pub value_head_dim: i32,
    pub conv_kernel_dim: i32,
}

#[derive(Debug, Clone, Copy)]
pub struct ExpertsConfig {
    pub num_experts: i32,
    pub num_experts_per_tok: i32,
    pub moe_intermediate_size: i32,
    pub shared_expert_intermediate_size: Option<i32>,
    pub norm_topk_prob: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct RopeConfig {
    /// How many of a head's dimensions are rotated.
    pub dims: i32,
    pub theta: f32,
    pub traditional: bool,
    pub scaling: RopeScaling,
}

/// How positions are stretched beyond the `original` context.
#[derive(Debug, Clone, Copy)]
pub enum RopeScaling {
    None,
    Linear { factor: f32 },
    Llama3 { factor: f32, original: f32, low_freq_factor: f32, high_freq_factor: f32 },
    Yarn { factor: f32, original: f32, beta_fast: f32, beta_slow: f32 },
}

impl Family {
    fn named(model_type: String) -> Result<Self> {
        Ok(match model_type.as_str() {
            "llama" => Self::Llama,
            "qwen2" => Self::Qwen2,
            "qwen3" => Self::Qwen3,
            "qwen3_moe" => Self::Qwen3Moe,
            "qwen3_next" => Self::Qwen3Next,
            "qwen3_5" | "qwen3_5_text" => Self::Qwen3_5,
            "qwen3_5_moe" | "qwen3_5_moe_text" => Self::Qwen3_5Moe,
            _ => {
                let supported =
                    "llama, qwen2, qwen3, qwen3_moe, qwen3_next, qwen3_5 and qwen3_5_moe";
                return Err(Error::Unsupported {
                    what: "model_type",
                    value: model_type,
                    supported,
                });
            }
        })
    }

    pub fn is_hybrid(self) -> bool {
        matches!(self, Self::Qwen3Next | Self::Qwen3_5 | Self::Qwen3_5Moe)
    }

    fn has_experts(self) -> bool {
        matches!(self, Self::Qwen3Moe | Self::Qwen3Next | Self::Qwen3_5Moe)
    }
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let outer = Json::read(folder, "config.json")?;
        let family = Family::named(outer.required("model_type")?)?;
        let json = outer.overlaid_by("text_config")?;
        refuse_other_designs(&json)?;

        let hidden_size = json.within("hidden_size", WIDTHS, None)?;
        let heads = json.within("num_attention_heads", COUNTS, None)?;
        let num_key_value_heads = json.within("num_key_value_heads", COUNTS, Some(heads))?;
        if heads % num_key_value_heads != 0 {
            return Err(json.invalid("num_key_value_heads"));
        }
        let head_dim = json.within("head_dim", COUNTS, Some(hidden_size / heads))?;
        let layers = layers(&json, family)?;
        let all_experts = layers.iter().all(|layer| layer.experts.is_some());
        Ok(Self {
            family,
            vocab_size: json.within("vocab_size", WIDTHS, None)?,
            hidden_size,
            intermediate_size: if all_experts {
                0
            } else {
                json.within("intermediate_size", WIDTHS, None)?
            },
            num_attention_heads: heads,
            num_key_value_heads,
            head_dim,
            attention_bias: json.or("attention_bias", false)?,
            mlp_bias: json.or("mlp_bias", false)?,
            rms_norm_eps: json.within("rms_norm_eps", 0.0..=1.0, Some(1e-6))?,
            rope: rope(&json, family, head_dim)?,
            max_position_embeddings: json.within(
                "max_position_embeddings",
                1..=1 << 30,
                Some(2048),
            )?,
            tie_word_embeddings: json.optional("tie_word_embeddings")?,
            eos_token_id: [stop_tokens_in(&outer)?, stop_tokens_in(&json)?].concat(),
            delta_net: layers.iter().find_map(|layer| layer.delta_net),
            layers,
            quantization: Quantization::read(&json)?,
        })
    }
}

/// These settings change the arithmetic and no tensor, so nothing else would notice them.
fn refuse_other_designs(json: &Json) -> Result<()> {
    let activation = json.or("hidden_act", String::from("silu"))?;
    if activation != "silu" {
        return Err(Error::Unsupported {
            what: "hidden_act",
            value: activation,
            supported: "silu",
        });
    }
    if json.or("use_sliding_window", false)? {
        let (what, supported) = ("use_sliding_window", "full attention");
        return Err(Error::Unsupported { what, value: "true".into(), supported });
    }
    Ok(())
}

fn layers(json: &Json, family: Family) -> Result<Vec<LayerConfig>> {
    let count = json.within("num_hidden_layers", COUNTS, None)?;
    let delta_net = family.is_hybrid().then(|| delta_net(json)).transpose()?;
    let experts = family.has_experts().then(|| experts(json, family)).transpose()?;
    let attention_interval = json.within("full_attention_interval", COUNTS, Some(4))?;
    let experts_interval = json.within("decoder_sparse_step", COUNTS, Some(1))?;
    let layer_types: Vec<String> = json.or("layer_types", Vec::new())?;
    let mlp_only_layers: Vec<i32> = json.or("mlp_only_layers", Vec::new())?;

    let layer = |index: i32| {
        let attends = match layer_types.get(index as usize).map(String::as_str) {
            None => (index + 1) % attention_interval == 0,
            Some("full_attention") => true,
            Some("linear_attention") if family.is_hybrid() => false,
            Some(other) => {
                let supported = "full_attention, and linear_attention in hybrid models";
                return Err(Error::Unsupported {
                    what: "layer type",
                    value: other.into(),
                    supported,
                });
            }
        };
        let sparse = (index + 1) % experts_interval == 0 && !mlp_only_layers.contains(&index);
        Ok(LayerConfig {
            delta_net: delta_net.filter(|_| !attends),
            experts: experts.filter(|_| sparse),
        })
    };
    (0..count).map(layer).collect()
}

fn delta_net(json: &Json) -> Result<DeltaNetConfig> {
    let count = |field| json.within(field, COUNTS, None);
    let config = DeltaNetConfig {
        key_heads: count("linear_num_key_heads")?,
        value_heads: count("linear_num_value_heads")?,
        key_head_dim: count("linear_key_head_dim")?,
        value_head_dim: count("linear_value_head_dim")?,
        conv_kernel_dim: json.within("linear_conv_kernel_dim", 2..=64, None)?,
    };
    if config.value_heads % config.key_heads != 0 {
        return Err(json.invalid("linear_num_value_heads"));
    }
    Ok(config)
}

fn experts(json: &Json, family: Family) -> Result<ExpertsConfig> {
    let num_experts = json.within("num_experts", COUNTS, None)?;
    let shared = || json.within("shared_expert_intermediate_size", WIDTHS, None);
    Ok(ExpertsConfig {
        num_experts,
        num_experts_per_tok: json.within("num_experts_per_tok", 1..=num_experts, None)?,
        moe_intermediate_size: json.within("moe_intermediate_size", WIDTHS, None)?,
        shared_expert_intermediate_size: family.is_hybrid().then(shared).transpose()?,
        norm_topk_prob: json.or("norm_topk_prob", family.is_hybrid())?,
    })
}

/// Older files have `rope_scaling`; newer ones keep all of this under `rope_parameters`.
fn rope(json: &Json, family: Family, head_dim: i32) -> Result<RopeConfig> {
    let json = json.overlaid_by("rope_scaling")?.overlaid_by("rope_parameters")?;
    let positive = |field, default| json.within(field, f32::MIN_POSITIVE..=f32::MAX, default);
    let factor = || positive("factor", None);
    let original = || positive("original_max_position_embeddings", None);

    let kind = json.or("rope_type", json.or("type", String::from("default"))?)?;
    let scaling = match kind.as_str() {
        // For text, the three positions of multimodal RoPE are all the same.
        "default" | "mrope" => RopeScaling::None,
        "linear" => RopeScaling::Linear { factor: factor()? },
        "llama3" => RopeScaling::Llama3 {
            factor: factor()?,
            original: original()?,
            low_freq_factor: positive("low_freq_factor", Some(1.0))?,
            high_freq_factor: positive("high_freq_factor", Some(4.0))?,
        },
        "yarn" => RopeScaling::Yarn {
            factor: factor()?,
            original: original()?,
            beta_fast: positive("beta_fast", Some(32.0))?,
            beta_slow: positive("beta_slow", Some(1.0))?,
        },
        _ => {
            let supported = "default, linear, llama3 and yarn";
            return Err(Error::Unsupported { what: "rope_type", value: kind, supported });
        }
    };

    let usual_part = if family.is_hybrid() { 0.25 } else { 1.0 };
    let part: f32 = json.within("partial_rotary_factor", 0.0..=1.0, Some(usual_part))?;
    let dims = (head_dim as f32 * part) as i32;
    if dims == 0 || dims % 2 != 0 {
        return Err(json.invalid("head_dim"));
    }
    Ok(RopeConfig {
        dims,
        theta: positive("rope_theta", Some(10_000.0))?,
        traditional: json.or("rope_traditional", false)?,
        scaling,
    })
}
