use std::{collections::HashMap, io, path::Path};

use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};
use serde_json::{Value, json};

use super::{affine::Affine, sources::Sources};
use crate::{
    Precision, Stage,
    checkpoint::{
        COMPANIONS, CONFIG, Checkpoint, Float, Role, TOKENIZER, Tensor, Weight, transcode,
    },
    disk::{self, Output, Sealed},
    error::{At, Result},
    progress::Meter,
};

const USUAL_GROUP: usize = 64;

/// Writes the weights, the config and the tokenizer's files into `folder`. Vision and
/// multi-token-prediction weights are left behind.
pub(crate) fn convert(
    checkpoint: &Checkpoint,
    precision: Precision,
    folder: &Path,
    meter: &mut Meter,
) -> Result<Vec<Sealed>> {
    let (layout, sources) = (checkpoint.layout()?, Sources::new(checkpoint));
    let found: Vec<_> = layout.weights.iter().map(|it| sources.of(it)).collect::<Result<_>>()?;
    // One float type for all, the embedding's, or MLX would compute in the widest.
    let float = match (precision, found[0][0].float()?) {
        (Precision::F32, _) => Float::F32,
        (Precision::F16, Float::F32) => Float::F16,
        (_, own) => own,
    };
    let step = |(weight, parts): (&Weight, _)| Step {
        name: sources.output_name(&weight.name),
        shape: weight.shape.clone(),
        parts,
        add_one: sources.is_stored_minus_one(weight),
        float: if weight.role == Role::Decay { Float::F32 } else { float },
        affine: affine(weight, precision),
    };
    let plan: Vec<_> = layout.weights.iter().zip(found).map(step).collect();
    if checkpoint.json(TOKENIZER)?.is_null() {
        return Err(checkpoint.corrupt(format!("it has no {TOKENIZER}")));
    }

    let (header, data_bytes) = header(&plan).at(folder)?;
    disk::require_space(folder, data_bytes)?;
    let parts = plan.iter().flat_map(|step| &step.parts);
    meter.show(Stage::Converting, 0, parts.map(Tensor::bytes).sum())?;
    let mut output = Output::create(folder, "model.safetensors")?;
    output.write(&header)?;
    for step in &plan {
        step.run(&mut output, meter)?;
    }

    let config = config(checkpoint, layout.tied, float, precision, &plan);
    let config = disk::write(folder, CONFIG, format!("{config:#}\n").as_bytes())?;
    let mut files = vec![output.seal()?, config];
    for name in COMPANIONS {
        if let Some(text) = checkpoint.text(name)? {
            files.push(disk::write(folder, name, text.as_bytes())?);
        }
    }
    Ok(files)
}

fn usual_bits(precision: Precision) -> Option<usize> {
    match precision {
        Precision::Q4 => Some(4),
        Precision::Q8 => Some(8),
        Precision::F16 | Precision::F32 => None,
    }
}

/// Routers keep 8 bits, as in mlx-lm. So do the embedding and the output matrix, as in our GGUF.
fn affine(weight: &Weight, precision: Precision) -> Option<Affine> {
    let usual = usual_bits(precision)?;
    let bits = match weight.role {
        Role::Matrix | Role::Experts => usual,
        Role::Router | Role::Vocabulary => 8,
        Role::Norm | Role::Convolution | Role::Decay | Role::Vector => return None,
    };
    Affine::for_row(*weight.shape.last()?, bits)
}

struct Step {
    name: String,
    shape: Vec<usize>,
    parts: Vec<Tensor>,
    add_one: bool,
    float: Float,
    affine: Option<Affine>,
}

impl Step {
    fn module(&self) -> &str {
        self.name.trim_end_matches(".weight")
    }

    /// The tensors that this step writes, in order.
    fn outputs(&self) -> Vec<(String, Dtype, Vec<usize>)> {
        let dtype = self.float.dtype();
        let (Some(affine), Some((row, rows))) = (self.affine, self.shape.split_last()) else {
            return vec![(self.name.clone(), dtype, self.shape.clone())];
        };
        let groups = [rows, &[row / affine.group]].concat();
        vec![
            (self.name.clone(), Dtype::U32, [rows, &[row * affine.bits / 32]].concat()),
            (format!("{}.scales", self.module()), dtype, groups.clone()),
            (format!("{}.biases", self.module()), dtype, groups),
        ]
    }

    fn run(&self, output: &mut Output, meter: &mut Meter) -> Result<()> {
        let Some(affine) = self.affine else {
            let encode = |mut values: Vec<f32>| {
                if self.add_one {
                    values.iter_mut().for_each(|value| *value += 1.0);
                }
                self.float.encode(&values)
            };
            return transcode(&self.parts, 1, meter, encode, |bytes| output.write(&bytes));
        };
        let (mut scales, mut biases) = (Vec::new(), Vec::new());
        let encode = |values: Vec<f32>| affine.quantize(&values, self.float);
        transcode(&self.parts, affine.group, meter, encode, |piece| {
            scales.extend(piece.scales);
            biases.extend(piece.biases);
            output.write(&piece.levels)
        })?;
        output.write(&scales)?;
        output.write(&biases)
    }
}

/// The safetensors header, and the length of the data that follows it.
fn header(plan: &[Step]) -> io::Result<(Vec<u8>, u64)> {
    let mut end = 0;
    let tensors = plan.iter().flat_map(Step::outputs).map(|(name, dtype, shape)| {
        let start = end;
        end += shape.iter().product::<usize>() * dtype.bitsize() / 8;
        (name, TensorInfo { dtype, shape, data_offsets: (start, end) })
    });
    let format = HashMap::from([("format".into(), "mlx".into())]);
    let metadata = Metadata::new(Some(format), tensors.collect()).map_err(io::Error::other)?;
    let mut json = serde_json::to_vec(&metadata)?;
    json.resize(json.len().next_multiple_of(8), b' ');
    Ok(([&(json.len() as u64).to_le_bytes()[..], &json].concat(), end as u64))
}

fn config(
    checkpoint: &Checkpoint,
    tied: bool,
    float: Float,
    precision: Precision,
    plan: &[Step],
) -> Value {
    let mut config = checkpoint.config.json.clone();
    let text = match config.get_mut("text_config").filter(|text| text.is_object()) {
        Some(text) => text,
        None => &mut config,
    };
    text["tie_word_embeddings"] = tied.into();
    for key in ["dtype", "torch_dtype"] {
        if let Some(dtype) = text.get_mut(key) {
            *dtype = float.torch_name().into();
        }
    }
    if let Some(bits) = usual_bits(precision) {
        let mut quantization = json!({ "group_size": USUAL_GROUP, "bits": bits, "mode": "affine" });
        for step in plan {
            if let Some(own) = step.affine.filter(|it| *it != Affine { bits, group: USUAL_GROUP }) {
                quantization[step.module()] = json!({ "group_size": own.group, "bits": own.bits });
            }
        }
        config["quantization_config"] = quantization.clone();
        config["quantization"] = quantization;
    }
    config
}
