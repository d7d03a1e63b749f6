//! Converts a llama, qwen2 or qwen3 checkpoint to one GGUF file.

use std::{path::Path, slice};

use super::{
    ALIGNMENT,
    encoding::{BLOCK, Encoding},
    header::Header,
    part_name, rope, vocabulary,
};
use crate::{
    Precision, Stage,
    checkpoint::{Checkpoint, Config, Family, Layout, Role, Tensor, Weight, transcode},
    disk::{self, Output, Sealed},
    error::{ModelError, Result},
    progress::Meter,
};

/// llama.cpp's name for the model, if it is one that we can convert.
pub(crate) fn architecture(config: &Config) -> Result<&'static str> {
    let architecture = match config.family {
        Family::Llama => "llama",
        Family::Qwen2 => "qwen2",
        Family::Qwen3 => "qwen3",
        _ => {
            return Err(ModelError::Unsupported {
                what: format!("converting the model_type \"{}\" to GGUF", config.model_type),
                remedy: "Use a GGUF file of this model, or --engine mlx",
            });
        }
    };
    if let Some(activation) = config.get("hidden_act").as_str().filter(|name| *name != "silu") {
        return Err(ModelError::unconvertible(format!("the hidden_act \"{activation}\"")));
    }
    let qwen3_bias = config.family == Family::Qwen3 && config.flag("attention_bias");
    if qwen3_bias || config.flag("use_sliding_window") {
        let setting = if qwen3_bias { "attention_bias" } else { "use_sliding_window" };
        return Err(ModelError::unconvertible(format!("a {architecture} model with {setting}")));
    }
    Ok(architecture)
}

/// Writes the file into `folder`. Every check that needs no weights comes before the first write.
pub(crate) fn convert(
    checkpoint: &Checkpoint,
    name: &str,
    precision: Precision,
    folder: &Path,
    meter: &mut Meter,
) -> Result<Sealed> {
    let architecture = architecture(&checkpoint.config)?;
    let layout = checkpoint.layout()?;
    let step = |weight| Step::new(checkpoint, &layout, weight, precision);
    let plan: Vec<_> = layout.weights.iter().map(step).collect::<Result<_>>()?;

    let mut header = Header::default();
    header.set("general.architecture", architecture);
    header.set("general.name", name);
    describe(&checkpoint.config, architecture, &layout, precision, &mut header)?;
    let divisors =
        rope::describe(&checkpoint.config, architecture, layout.head_width, &mut header)?;
    vocabulary::describe(checkpoint, layout.vocabulary, &mut header)?;
    for step in &plan {
        header.add_tensor(&step.name, &step.source.shape, step.encoding);
    }
    if let Some(divisors) = &divisors {
        header.add_tensor("rope_freqs.weight", &[divisors.len()], Encoding::F32);
    }

    disk::require_space(folder, header.data_bytes())?;
    meter.show(Stage::Converting, 0, plan.iter().map(|step| step.source.bytes()).sum())?;
    let mut output = Output::create(folder, &part_name("model", 1, 1))?;
    output.write(&header.to_bytes())?;
    for step in &plan {
        step.run(&mut output, meter)?;
        pad(&mut output)?;
    }
    if let Some(divisors) = divisors {
        output.write(&Encoding::F32.encode(&divisors))?;
        pad(&mut output)?;
    }
    output.seal()
}

fn describe(
    config: &Config,
    architecture: &str,
    layout: &Layout,
    precision: Precision,
    header: &mut Header,
) -> Result<()> {
    let file_type: u32 = match precision {
        Precision::F32 => 0,
        Precision::F16 => 1,
        Precision::Q4 => 2,
        Precision::Q8 => 7,
    };
    header.set("general.file_type", file_type);
    header.set("general.quantization_version", 2u32);
    for (key, size) in [
        ("vocab_size", layout.vocabulary),
        ("block_count", layout.layers),
        ("embedding_length", layout.width),
        ("feed_forward_length", config.size("intermediate_size")?),
        ("attention.head_count", layout.heads),
        ("attention.head_count_kv", layout.kv_heads),
        ("attention.key_length", layout.head_width),
        ("attention.value_length", layout.head_width),
    ] {
        header.set(&format!("{architecture}.{key}"), size as u32);
    }
    let epsilon = config.get("rms_norm_eps").as_f64().unwrap_or(1e-6);
    header.set(&format!("{architecture}.attention.layer_norm_rms_epsilon"), epsilon as f32);
    Ok(())
}

struct Step<'a> {
    name: String,
    source: &'a Tensor,
    encoding: Encoding,
    /// The rows in each head, if they must be interleaved.
    head_rows: Option<usize>,
}

impl<'a> Step<'a> {
    fn new(
        checkpoint: &'a Checkpoint,
        layout: &Layout,
        weight: &Weight,
        precision: Precision,
    ) -> Result<Self> {
        let name = tensor_name(&weight.name)
            .ok_or_else(|| ModelError::unconvertible(format!("{} to GGUF", weight.name)))?;
        let rotated = name.contains(".attn_q.") || name.contains(".attn_k.");
        let interleaved = rotated && checkpoint.config.family == Family::Llama;
        Ok(Self {
            name,
            source: checkpoint.tensor(&weight.name, &weight.shape)?,
            encoding: encoding(weight, precision),
            head_rows: interleaved.then_some(layout.head_width),
        })
    }

    fn run(&self, output: &mut Output, meter: &mut Meter) -> Result<()> {
        let row = self.source.shape.get(1).copied().unwrap_or(1);
        let encode = |values: Vec<f32>| match self.head_rows {
            Some(rows) => self.encoding.encode(&interleave(&values, rows, row)),
            None => self.encoding.encode(&values),
        };
        let unit = row * self.head_rows.unwrap_or(1);
        transcode(slice::from_ref(self.source), unit, meter, encode, |bytes| output.write(&bytes))
    }
}

fn tensor_name(name: &str) -> Option<String> {
    let (module, part) = name.rsplit_once('.')?;
    let (block, module) = match module.strip_prefix("model.layers.") {
        Some(rest) => rest.split_once('.').map(|(index, rest)| (format!("blk.{index}."), rest))?,
        None => (String::new(), module),
    };
    let module = match module {
        "model.embed_tokens" => "token_embd",
        "input_layernorm" => "attn_norm",
        "self_attn.q_proj" => "attn_q",
        "self_attn.k_proj" => "attn_k",
        "self_attn.v_proj" => "attn_v",
        "self_attn.q_norm" => "attn_q_norm",
        "self_attn.k_norm" => "attn_k_norm",
        "self_attn.o_proj" => "attn_output",
        "post_attention_layernorm" => "ffn_norm",
        "mlp.gate_proj" => "ffn_gate",
        "mlp.up_proj" => "ffn_up",
        "mlp.down_proj" => "ffn_down",
        "model.norm" => "output_norm",
        "lm_head" => "output",
        _ => return None,
    };
    Some(format!("{block}{module}.{part}"))
}

/// The embedding and the output matrix suffer most from rounding, so they keep 8 bits.
fn encoding(weight: &Weight, precision: Precision) -> Encoding {
    let [_, row] = weight.shape[..] else { return Encoding::F32 };
    match precision {
        Precision::F32 => Encoding::F32,
        Precision::F16 => Encoding::F16,
        _ if !row.is_multiple_of(BLOCK) => Encoding::F16,
        Precision::Q4 if weight.role != Role::Vocabulary => Encoding::Q4_0,
        Precision::Q4 | Precision::Q8 => Encoding::Q8_0,
    }
}

/// Checkpoints rotate each row of a head's first half with one of its second half. llama.cpp's
/// `llama` architecture rotates neighbouring rows.
fn interleave(values: &[f32], head_rows: usize, row: usize) -> Vec<f32> {
    let mut result = Vec::with_capacity(values.len());
    for head in values.chunks_exact(head_rows * row) {
        let (first, second) = head.split_at(head.len() / 2);
        for (first, second) in first.chunks_exact(row).zip(second.chunks_exact(row)) {
            result.extend(first);
            result.extend(second);
        }
    }
    result
}

fn pad(output: &mut Output) -> Result<()> {
    let missing = output.bytes().next_multiple_of(ALIGNMENT) - output.bytes();
    output.write(&[0; ALIGNMENT as usize][..missing as usize])
}
