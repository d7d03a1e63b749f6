use std::path::{Path, PathBuf};

use serde_json::Value;

use super::CONFIG;
use crate::error::{ModelError, Result};

/// Far above any real size, and low enough that a product of three can't overflow.
const MAX_SIZE: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Llama,
    Qwen2,
    Qwen3,
    Qwen3Moe,
    Qwen3Next,
    Qwen35,
    Qwen35Moe,
}

impl Family {
    /// Whether most layers are DeltaNet instead of attention.
    pub fn is_hybrid(self) -> bool {
        matches!(self, Self::Qwen3Next | Self::Qwen35 | Self::Qwen35Moe)
    }
}

pub(crate) struct Config {
    pub json: Value,
    pub model_type: String,
    pub family: Family,
    /// Whether the weights are in MLX's affine format.
    pub quantized: bool,
    origin: PathBuf,
}

impl Config {
    /// Refuses a model that neither engine could run. `origin` is named in errors.
    pub fn new(origin: &Path, json: Value) -> Result<Self> {
        let Some(model_type) = json["model_type"].as_str().map(String::from) else {
            return Err(ModelError::corrupt(origin, format!("{CONFIG} has no model_type")));
        };
        let family = match model_type.as_str() {
            "llama" => Family::Llama,
            "qwen2" => Family::Qwen2,
            "qwen3" => Family::Qwen3,
            "qwen3_moe" => Family::Qwen3Moe,
            "qwen3_next" => Family::Qwen3Next,
            "qwen3_5" => Family::Qwen35,
            "qwen3_5_moe" => Family::Qwen35Moe,
            _ => {
                return Err(ModelError::Unsupported {
                    what: format!("the model_type \"{model_type}\""),
                    remedy: "Choose a llama, qwen2, qwen3, qwen3_moe, qwen3_next, qwen3_5 or \
                             qwen3_5_moe model, or a GGUF file",
                });
            }
        };
        let method = json["quantization_config"]["quant_method"].as_str();
        let mode = json["quantization"]["mode"].as_str().filter(|mode| *mode != "affine");
        if let Some(scheme) = mode.or(method) {
            return Err(ModelError::Unsupported {
                what: format!("the quantization mode \"{scheme}\""),
                remedy: "Use the unquantized model, an affine MLX folder or a GGUF file",
            });
        }
        let quantized = json["quantization"].is_object();
        Ok(Self { json, model_type, family, quantized, origin: origin.into() })
    }

    /// A setting of the language model, which from Qwen3.5 on sits under `text_config`.
    pub fn get(&self, key: &str) -> &Value {
        match &self.json["text_config"][key] {
            Value::Null => &self.json[key],
            value => value,
        }
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key) == true
    }

    pub fn size(&self, key: &str) -> Result<usize> {
        match self.get(key).as_u64() {
            Some(size @ 1..=MAX_SIZE) => Ok(size as usize),
            _ => Err(self.invalid(key)),
        }
    }

    pub fn size_or(&self, key: &str, default: usize) -> Result<usize> {
        if self.get(key).is_null() && default > 0 { Ok(default) } else { self.size(key) }
    }

    pub fn invalid(&self, key: &str) -> ModelError {
        ModelError::corrupt(&self.origin, format!("{CONFIG} has no valid {key}"))
    }
}
