//! Brings Qwen's original checkpoints and MLX's conversions to one layout: the conversions',
//! with names that start with `model.` or `lm_head.`.

use std::collections::HashMap;

use mlx_rs::{Array, ops};

use super::Config;
use crate::mlx::error::{Error, Result};

type Tensors = HashMap<String, Array>;

pub fn standard_name(name: &str) -> String {
    match name.strip_prefix("model.language_model.") {
        Some(rest) => format!("model.{rest}"),
        None => name.strip_prefix("language_model.").unwrap_or(name).to_owned(),
    }
}

/// Leaves out what text doesn't need: the vision tower, and the layers that draft tokens.
pub fn standardize(stored: Tensors, config: &Config) -> Result<Tensors> {
    let is_text = |name: &str| {
        let parts = ["model.layers.", "model.embed_tokens.", "model.norm.", "lm_head."];
        parts.iter().any(|part| name.starts_with(part)) && !name.contains("rotary_emb")
    };
    let renamed = stored.into_iter().map(|(name, tensor)| (standard_name(&name), tensor));
    let mut tensors: Tensors = renamed.filter(|(name, _)| is_text(name)).collect();

    // Nothing but the order of a convolution's axes tells an original from a conversion.
    if tensors.iter().any(|(name, tensor)| is_original_convolution(name, tensor)) {
        convert_hybrid(&mut tensors)?;
    }
    for (index, layer) in config.layers.iter().enumerate() {
        if let Some(experts) = layer.experts {
            let mlp = format!("model.layers.{index}.mlp");
            part_joined_experts(&mut tensors, &mlp)?;
            stack_separate_experts(&mut tensors, &mlp, experts.num_experts)?;
        }
    }
    Ok(tensors)
}

fn is_original_convolution(name: &str, tensor: &Array) -> bool {
    name.ends_with("conv1d.weight") && matches!(tensor.shape(), [_, 1, (2..)])
}

/// Original hybrid checkpoints store every norm's weight minus one, except DeltaNet's own.
fn convert_hybrid(tensors: &mut Tensors) -> Result<()> {
    for (name, tensor) in tensors {
        if is_original_convolution(name, tensor) {
            *tensor = tensor.swap_axes(1, 2)?.contiguous()?;
        } else if name.ends_with("norm.weight") && !name.contains("linear_attn") {
            *tensor = tensor.add(Array::from_int(1))?;
        }
    }
    Ok(())
}

/// Qwen3.5 stacks its experts, and joins their gate and up projections.
fn part_joined_experts(tensors: &mut Tensors, mlp: &str) -> Result<()> {
    let stacked = |projection| format!("{mlp}.switch_mlp.{projection}.weight");
    if let Some(down) = tensors.remove(&format!("{mlp}.experts.down_proj")) {
        tensors.insert(stacked("down_proj"), down);
    }
    if let Some(joined) = tensors.remove(&format!("{mlp}.experts.gate_up_proj")) {
        let halves = match joined.shape() {
            [_, rows, _] if rows % 2 == 0 => joined.split_equal(2, 1)?,
            _ => vec![joined], // refused by its shape, later
        };
        for (projection, half) in ["gate_proj", "up_proj"].into_iter().zip(halves) {
            tensors.insert(stacked(projection), half.contiguous()?);
        }
    }
    Ok(())
}

/// Earlier families store each expert by itself.
fn stack_separate_experts(tensors: &mut Tensors, mlp: &str, count: i32) -> Result<()> {
    for projection in ["gate_proj", "up_proj", "down_proj"] {
        for part in ["weight", "scales", "biases"] {
            let name = |expert| format!("{mlp}.experts.{expert}.{projection}.{part}");
            let Some(first) = tensors.get(&name(0)) else { continue };
            let expected = first.shape().to_vec();
            let take = |name: String| match tensors.remove(&name) {
                None => Err(Error::MissingTensor(name)),
                Some(tensor) if tensor.shape() == expected => Ok(tensor),
                Some(tensor) => Err(Error::Shape {
                    name,
                    found: tensor.shape().into(),
                    expected: expected.clone(),
                }),
            };
            let experts: Vec<_> = (0..count).map(name).map(take).collect::<Result<_>>()?;
            tensors
                .insert(format!("{mlp}.switch_mlp.{projection}.{part}"), ops::stack(&experts, 0)?);
        }
    }
    Ok(())
}
