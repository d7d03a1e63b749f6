use std::fs;

use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};

use super::affine::{Affine, Quantized};
use crate::{
    Engine, Precision,
    checkpoint::Float,
    fixture::{Tiny, assert_refused, relative_error},
};

fn convert(model: &Tiny, precision: Precision) -> (Value, Vec<u8>) {
    let (_home, model) = model.import(Engine::Mlx, precision).unwrap();
    let read = |name| fs::read(model.path.join(name)).unwrap();
    (serde_json::from_slice(&read("config.json")).unwrap(), read("model.safetensors"))
}

/// Reads a weight back as an engine would: by the config's word on how it was quantized.
fn restore(config: &Value, tensors: &SafeTensors, name: &str, float: Float) -> Vec<f32> {
    let weight = tensors.tensor(name).unwrap();
    if weight.dtype() != Dtype::U32 {
        let float = if weight.dtype() == Dtype::F32 { Float::F32 } else { float };
        return float.decode(weight.data());
    }
    let module = name.strip_suffix(".weight").unwrap();
    let settings = config["quantization"].get(module).unwrap_or(&config["quantization"]);
    let size = |key: &str| settings[key].as_u64().unwrap() as usize;
    let part = |part| tensors.tensor(&format!("{module}.{part}")).unwrap().data().to_vec();
    let quantized =
        Quantized { levels: part("weight"), scales: part("scales"), biases: part("biases") };
    Affine { bits: size("bits"), group: size("group_size") }.restore(&quantized, float)
}

#[test]
fn every_weight_of_every_family_comes_back_within_its_precision() {
    for family in ["llama", "qwen2", "qwen3", "qwen3_moe", "qwen3_next", "qwen3_5", "qwen3_5_moe"] {
        let prefix = if family.starts_with("qwen3_5") { "language_model." } else { "" };
        for (precision, from, to, tolerance) in [
            (Precision::Q4, Float::Bf16, Float::Bf16, 0.1),
            (Precision::Q8, Float::F32, Float::F32, 0.007),
            (Precision::F16, Float::F32, Float::F16, 0.001),
            (Precision::F32, Float::F32, Float::F32, 0.0),
        ] {
            let model = Tiny { float: from, ..Tiny::new(family) };
            let (config, bytes) = convert(&model, precision);
            let tensors = SafeTensors::deserialize(&bytes).unwrap();
            for (name, (_, values)) in &model.tensors {
                let restored = restore(&config, &tensors, &format!("{prefix}{name}"), to);
                let error = relative_error(values, &restored);
                assert!(error <= tolerance, "{family} {precision} {name}: {error}");
            }
        }
    }
}

#[test]
fn each_tensor_gets_the_bits_and_group_that_suit_it() {
    let model = Tiny::with("qwen3_next", json!({ "shared_expert_intermediate_size": 40 }));
    let (config, bytes) = convert(&Tiny { float: Float::Bf16, ..model }, Precision::Q4);
    let tensors = SafeTensors::deserialize(&bytes).unwrap();
    for (name, dtype, shape) in [
        ("mlp.switch_mlp.up_proj.weight", Dtype::U32, &[3, 32, 8][..]),
        ("mlp.switch_mlp.up_proj.scales", Dtype::BF16, &[3, 32, 1]),
        ("mlp.gate.weight", Dtype::U32, &[3, 16]),
        ("mlp.shared_expert_gate.weight", Dtype::U32, &[1, 16]),
        ("mlp.shared_expert.down_proj.weight", Dtype::BF16, &[64, 40]),
        ("linear_attn.conv1d.weight", Dtype::BF16, &[64, 4, 1]),
        ("linear_attn.A_log", Dtype::F32, &[2]),
    ] {
        let tensor = tensors.tensor(&format!("model.layers.0.{name}")).unwrap();
        assert_eq!((tensor.dtype(), tensor.shape()), (dtype, shape), "{name}");
    }
    let narrow = &config["quantization"]["model.layers.0.mlp.switch_mlp.down_proj"];
    assert_eq!(narrow, &json!({ "group_size": 32, "bits": 4 }));
}

/// The same model as its makers would publish it.
fn original(model: &Tiny, fused: bool) -> Tiny {
    let mut tensors = Vec::new();
    for (name, (mut shape, mut values)) in model.tensors.clone() {
        if name.ends_with("conv1d.weight") {
            shape.swap(1, 2);
        } else if name.ends_with("norm.weight") && !name.contains("linear_attn") {
            values.iter_mut().for_each(|value| *value -= 1.0);
        }
        let experts = values.chunks(values.len() / shape[0]);
        match name.split_once("switch_mlp.") {
            None => tensors.push((name, (shape, values))),
            Some((mlp, rest)) if !fused => tensors.extend(experts.enumerate().map(|(at, one)| {
                (format!("{mlp}experts.{at}.{rest}"), (shape[1..].to_vec(), one.to_vec()))
            })),
            Some((mlp, "down_proj.weight")) => {
                tensors.push((format!("{mlp}experts.down_proj"), (shape, values)));
            }
            Some((mlp, "gate_proj.weight")) => {
                let up = &model.tensors[&name.replace("gate_proj", "up_proj")].1;
                let pairs = experts.zip(up.chunks(up.len() / shape[0]));
                let joined = pairs.flat_map(|(gate, up)| [gate, up].concat()).collect();
                shape[1] *= 2;
                tensors.push((format!("{mlp}experts.gate_up_proj"), (shape, joined)));
            }
            Some(_) => {}
        }
    }
    let prefix = if fused { "model.language_model." } else { "model." };
    let tensors = tensors.into_iter().map(|(name, it)| (name.replacen("model.", prefix, 1), it));
    let unused = ["mtp.fc.weight", "model.visual.norm.weight"];
    let unused = unused.map(|name| (name.into(), (vec![1], vec![1.0])));
    Tiny { tensors: tensors.chain(unused).collect(), ..model.clone() }
}

#[test]
fn an_original_hybrid_checkpoint_gives_the_same_folder_as_a_converted_one() {
    for (family, fused) in [("qwen3_next", false), ("qwen3_5", true), ("qwen3_5_moe", true)] {
        let mut model = Tiny::new(family);
        for value in model.tensors.values_mut().flat_map(|(_, values)| values) {
            *value = (*value * 1024.0).round() / 1024.0 + 0.0;
        }
        let published = original(&model, fused);
        assert!(convert(&published, Precision::Q4) == convert(&model, Precision::Q4), "{family}");
    }
}

#[test]
fn a_missing_expert_is_named() {
    let mut model = original(&Tiny::new("qwen3_next"), false);
    let name = "model.layers.1.mlp.experts.2.up_proj.weight";
    model.tensors.remove(name);
    assert_refused(model.import(Engine::Mlx, Precision::Q4), name);
}
