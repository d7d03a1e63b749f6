//! Rotary position settings, in the old `rope_scaling` form or the new `rope_parameters`.

use std::f64::consts::TAU;

use super::header::Header;
use crate::{
    checkpoint::{Config, Family},
    error::{ModelError, Result},
};

/// Sets the context length and the rope keys. Llama 3's scaling has no keys: for it, this gives
/// the divisor of each frequency, to be stored as a tensor.
pub(super) fn describe(
    config: &Config,
    architecture: &str,
    head_width: usize,
    header: &mut Header,
) -> Result<Option<Vec<f32>>> {
    let key = |name: &str| format!("{architecture}.{name}");
    let scaling = Some(config.get("rope_scaling")).filter(|value| value.is_object());
    let scaling = scaling.unwrap_or(config.get("rope_parameters"));
    let number = |name: &str| {
        let places = [&scaling[name], &config.get("rope_parameters")[name], config.get(name)];
        places.into_iter().find_map(|value| value.as_f64()).filter(|number| *number > 0.0)
    };
    let required = |name: &str| number(name).ok_or_else(|| config.invalid(name));
    let require_usual = |name: &str, usual: Option<f64>| match number(name) {
        Some(value) if Some(value) != usual => {
            Err(ModelError::unconvertible(format!("a model whose {name} is {value}")))
        }
        _ => Ok(()),
    };
    require_usual("partial_rotary_factor", Some(1.0))?;

    let base = number("rope_theta").unwrap_or(10_000.0);
    let mut context = number("max_position_embeddings").unwrap_or(match config.family {
        Family::Llama => 2048.0,
        _ => 32_768.0,
    });
    let original = number("original_max_position_embeddings").unwrap_or(context);
    let mut divisors = None;
    match scaling["rope_type"].as_str().or(scaling["type"].as_str()).unwrap_or("default") {
        "default" => {}
        "linear" => {
            header.set(&key("rope.scaling.type"), "linear");
            header.set(&key("rope.scaling.factor"), required("factor")? as f32);
        }
        "yarn" => {
            // llama.cpp doesn't read these from the file for our architectures.
            require_usual("beta_fast", Some(32.0))?;
            require_usual("beta_slow", Some(1.0))?;
            require_usual("mscale_all_dim", None)?;
            let factor = required("factor")?;
            header.set(&key("rope.scaling.type"), "yarn");
            header.set(&key("rope.scaling.factor"), factor as f32);
            header.set(&key("rope.scaling.original_context_length"), original as u32);
            if let Some(attention) = number("attention_factor") {
                // llama.cpp multiplies this by YaRN's own factor, which the config's replaces.
                let own = 1.0 + 0.1 * factor.ln();
                header.set(&key("rope.scaling.attn_factor"), (attention / own) as f32);
            }
            context = context.max(original * factor);
        }
        "llama3" if config.family == Family::Llama => {
            let factor = required("factor")?;
            let low = number("low_freq_factor").unwrap_or(1.0);
            let high = number("high_freq_factor").unwrap_or(4.0);
            if high <= low {
                return Err(config.invalid("high_freq_factor"));
            }
            let divisor = |pair: usize| {
                let wavelength = TAU * base.powf(2.0 * pair as f64 / head_width as f64);
                let kept = ((original / wavelength - low) / (high - low)).clamp(0.0, 1.0);
                (1.0 / ((1.0 - kept) / factor + kept)) as f32
            };
            divisors = Some((0..head_width / 2).map(divisor).collect());
        }
        other => return Err(ModelError::unconvertible(format!("the rope scaling \"{other}\""))),
    }
    header.set(&key("context_length"), context as u32);
    header.set(&key("rope.freq_base"), base as f32);
    header.set(&key("rope.dimension_count"), head_width as u32);
    Ok(divisors)
}
