use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{Checkpoint, Float, INDEX};
use crate::{
    Engine, Precision,
    fixture::{Tiny, assert_refused},
};

#[test]
fn both_converters_name_what_is_wrong_with_a_checkpoint() {
    const NAME: &str = "model.layers.1.self_attn.k_proj.weight";
    let check = |words: &str, spoil: fn(&mut Tiny)| {
        let mut model = Tiny::new("qwen3");
        spoil(&mut model);
        for engine in Engine::ALL {
            assert_refused(model.import(engine, Precision::Q4), words);
        }
    };
    check("model_type \"qwen4\"", |it| it.file("config.json")["model_type"] = json!("qwen4"));
    check("\"mxfp4\"", |it| it.file("config.json")["quantization"] = json!({ "mode": "mxfp4" }));
    check("config.json isn't JSON", |it| *it.file("config.json") = json!("{"));
    check("no config.json", |it| drop(it.files.remove("config.json")));
    check("no tokenizer.json", |it| drop(it.files.remove("tokenizer.json")));
    check("no model.safetensors", |it| it.shards = 0);
    check("valid hidden_size", |it| it.file("config.json")["hidden_size"] = json!(0));
    check(&format!("{NAME} is missing"), |it| drop(it.tensors.remove(NAME)));
    check(&format!("{NAME} has the shape [64, 32]"), |it| {
        it.tensors.get_mut(NAME).unwrap().0.reverse();
    });
    check(&format!("{NAME} holds values that aren't finite"), |it| {
        it.tensors.get_mut(NAME).unwrap().1[9] = f32::NAN;
    });
}

#[test]
fn a_missing_shard_is_named_with_or_without_an_index() {
    let home = TempDir::new().unwrap();
    let folder = Tiny { shards: 3, ..Tiny::new("llama") }.write(home.path().into());
    let shard = "model-00002-of-00003.safetensors";
    fs::remove_file(folder.join(shard)).unwrap();
    assert_refused(Checkpoint::open(&folder).map(drop), shard);
    fs::remove_file(folder.join(INDEX)).unwrap();
    assert_refused(Checkpoint::open(&folder).map(drop), shard);
}

#[test]
fn an_index_left_over_from_the_original_model_is_ignored() {
    let mut model = Tiny::new("llama");
    *model.file(INDEX) = json!({ "weight_map": { "a": "model-00001-of-00009.safetensors" } });
    assert!(model.import(Engine::Llama, Precision::Q4).is_ok());
}

#[test]
fn shards_and_float_types_do_not_change_the_result() {
    let mut model = Tiny::new("qwen2");
    for value in model.tensors.values_mut().flat_map(|(_, values)| values) {
        *value = (*value * 256.0).round() / 256.0;
    }
    let convert = |float, shards| {
        let model = Tiny { float, shards, ..model.clone() };
        model.import(Engine::Llama, Precision::F32).unwrap().1.fingerprint
    };
    assert_eq!(convert(Float::Bf16, 3), convert(Float::F32, 1));
    assert_eq!(convert(Float::F16, 2), convert(Float::F32, 1));
}

#[test]
fn a_cut_shard_is_refused_and_a_scrambled_one_never_panics() {
    let home = TempDir::new().unwrap();
    let folder = Tiny::with("llama", json!({ "hidden_size": 8 })).write(home.path().into());
    let shard = folder.join("model.safetensors");
    let whole = fs::read(&shard).unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        fs::write(&shard, &whole[..random.usize(..whole.len())]).unwrap();
        assert_refused(Checkpoint::open(&folder).map(drop), "model.safetensors is corrupt");

        let mut scrambled = whole.clone();
        scrambled[random.usize(..2000)] = random.choice(*b"0179,]\"\0\xff").unwrap();
        fs::write(&shard, scrambled).unwrap();
        if let Ok(checkpoint) = Checkpoint::open(&folder) {
            assert!(checkpoint.tensors.values().all(|tensor| tensor.read().is_ok()));
        }
    }
}
