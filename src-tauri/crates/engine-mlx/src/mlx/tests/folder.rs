use std::{collections::HashMap, fs, path::Path};

use carrel_engine::{EngineError, Model, Sampling};
use mlx_rs::{Array, Dtype, ops};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{distance, load, take_turn, tiny};

/// A checkpoint that a test may change.
struct Copy(TempDir);

impl Copy {
    fn of(name: &str) -> Self {
        let copy = tempfile::tempdir().unwrap();
        for entry in fs::read_dir(tiny(name)).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
        }
        Self(copy)
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(self, file: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path().join(file), contents).unwrap();
        self
    }

    fn remove(self, file: &str) -> Self {
        fs::remove_file(self.path().join(file)).unwrap();
        self
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path().join(file)).unwrap()).unwrap()
    }

    fn set(self, file: &str, field: &str, value: Value) -> Self {
        let mut json = self.json(file);
        json[field] = value;
        self.write(file, json.to_string())
    }

    fn config(self, field: &str, value: Value) -> Self {
        self.set("config.json", field, value)
    }

    fn tensor(self, name: &str, tensor: Option<Array>) -> Self {
        let (file, new) =
            (self.path().join("model.safetensors"), self.path().join("new.safetensors"));
        let mut tensors: HashMap<_, _> = Array::load_safetensors(&file).unwrap();
        tensors.remove(name);
        tensors.extend(tensor.map(|tensor| (name.to_owned(), tensor)));
        Array::save_safetensors(&tensors, None, &new).unwrap();
        fs::rename(new, file).unwrap();
        self
    }

    #[track_caller]
    fn assert_refused(self, words: &str) {
        match load(self.path()).err() {
            Some(EngineError::Model(message)) => assert!(message.contains(words), "{message}"),
            other => panic!("expected a refusal with {words:?}, and got {other:?}"),
        }
    }
}

fn logits(folder: &Path) -> Array {
    let mut model = load(folder).unwrap();
    model.append(&[1, 2, 3]).unwrap();
    model.logits.unwrap()
}

#[test]
fn an_unknown_architecture_is_refused_by_name() {
    let _turn = take_turn();
    for (field, value, words) in [
        ("model_type", json!("qwen4"), "model_type is `qwen4`"),
        ("rope_scaling", json!({"type": "longrope"}), "rope_type is `longrope`"),
        ("hidden_act", json!("gelu"), "hidden_act is `gelu`"),
        ("layer_types", json!(["sliding_attention"]), "`sliding_attention`"),
        ("use_sliding_window", json!(true), "use_sliding_window"),
        ("num_attention_heads", json!(0), "invalid `num_attention_heads`"),
        ("hidden_size", json!("wide"), "invalid `hidden_size`"),
        ("vocab_size", json!(300), "has a token 383"),
    ] {
        Copy::of("qwen3").config(field, value).assert_refused(words);
    }
}

#[test]
fn an_unsupported_quantization_is_refused_by_name() {
    let _turn = take_turn();
    for (quantization, words) in [
        (json!({"bits": 4, "group_size": 32, "mode": "mxfp4"}), "mode is `mxfp4`"),
        (json!({"bits": 4, "lm_head": {"bits": 4, "mode": "nvfp4"}}), "mode is `nvfp4`"),
        (json!({"bits": 7}), "bits is `7`"),
        (json!({"bits": 4, "group_size": 48}), "group size is `48`"),
        (json!({"bits": 4, "lm_head": {"bits": 8}}), "lm_head.weight has the shape [384, 8]"),
    ] {
        Copy::of("qwen2-4bit").config("quantization", quantization).assert_refused(words);
    }
    let gptq = json!({"quant_method": "gptq", "bits": 4});
    Copy::of("qwen2").config("quantization_config", gptq).assert_refused("method is `gptq`");
}

#[test]
fn a_missing_or_damaged_file_is_refused_by_name() {
    let _turn = take_turn();
    let shard = "model-00002-of-00003.safetensors";
    Copy::of("qwen3_5-sharded").remove(shard).assert_refused(&format!("{shard} is missing"));
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        Copy::of("llama").remove(file).assert_refused(file);
        Copy::of("llama").write(file, "<html>Not found</html>").assert_refused(file);
        let whole = fs::read(tiny("llama").join(file)).unwrap();
        for length in [0, 100, whole.len() - 1] {
            Copy::of("llama").write(file, &whole[..length]).assert_refused(file);
        }
    }
}

#[test]
fn a_missing_tensor_is_refused_by_name() {
    let _turn = take_turn();
    for (case, name) in [
        ("qwen2", "model.layers.1.self_attn.k_proj.bias"),
        ("qwen2", "lm_head.weight"),
        ("qwen3-4bit", "model.layers.0.mlp.up_proj.scales"),
        ("qwen3_moe-original", "model.layers.1.mlp.experts.3.up_proj.weight"),
    ] {
        Copy::of(case).tensor(name, None).assert_refused(&format!("{name} is missing"));
    }
}

#[test]
fn a_tensor_that_does_not_fit_the_config_is_refused_by_name() {
    let _turn = take_turn();
    let name = "model.layers.1.self_attn.o_proj.weight";
    let with = |tensor: Result<Array, _>| Copy::of("llama").tensor(name, Some(tensor.unwrap()));
    with(ops::zeros::<f32>(&[64, 63])).assert_refused(&format!("{name} has the shape [64, 63]"));
    with(ops::zeros::<i8>(&[64, 64])).assert_refused(&format!("{name} is of the type Int8"));
    Copy::of("llama").config("num_hidden_layers", json!(1)).assert_refused("model.layers.1.");
}

#[test]
fn any_value_in_the_config_is_refused_or_runs() {
    let _turn = take_turn();
    let mut random = fastrand::Rng::with_seed(1);
    let values =
        json!([null, 0, -1, 1, 2, 3, 0.5, 4096, 1 << 24, u64::MAX, 1e300, "", true, [], {}]);
    let mut copy = Copy::of("qwen3_next-4bit");
    let config = copy.json("config.json");
    let mut refused = 0;
    for _ in 0..200 {
        let mut changed = config.clone();
        let field = random.choice(config.as_object().unwrap().keys()).unwrap();
        changed[field] = random.choice(values.as_array().unwrap()).unwrap().clone();
        copy = copy.write("config.json", changed.to_string());
        match load(copy.path()) {
            Ok(mut model) => model.append(&[1, 2, 3]).expect(field),
            Err(_) => refused += 1,
        }
    }
    assert!((100..200).contains(&refused), "{refused}");
}

#[test]
fn a_conversion_may_keep_a_stale_index_and_list_no_exceptions() {
    let _turn = take_turn();
    let index = json!({"weight_map": {"lm_head.weight": "model-00001-of-00009.safetensors"}});
    let copy = Copy::of("qwen3_5_moe-mixed")
        .write("model.safetensors.index.json", index.to_string())
        .config("quantization", json!({"bits": 4, "group_size": 64}));
    assert_eq!(distance(&logits(copy.path()), &logits(&tiny("qwen3_5_moe-mixed"))), 0.0);
}

#[test]
fn the_embeddings_decide_the_type_of_activations_with_experts_too() {
    let _turn = take_turn();
    for (case, part) in [("qwen3_moe", "weight"), ("qwen3_moe-4bit", "scales")] {
        let name = format!("model.embed_tokens.{part}");
        let stored = Array::load_safetensors(tiny(case).join("model.safetensors")).unwrap();
        let narrow = stored[&name].as_dtype(Dtype::Float16).unwrap();
        let found = logits(Copy::of(case).tensor(&name, Some(narrow)).path());
        assert_eq!(found.dtype(), Dtype::Float16);
        assert!(distance(&found, &logits(&tiny(case))) < 0.05, "{case}");
    }
}

#[test]
fn chat_settings_follow_the_models_files() {
    let _turn = take_turn();
    let plain = load(&tiny("qwen3")).unwrap().traits;
    assert!(plain.template.unwrap().contains("<|im_start|>"));
    assert_eq!((plain.stop_tokens, plain.sampling, plain.leading_token), (vec![383], None, None));

    let generation =
        json!({"eos_token_id": [381, 383], "temperature": 0.7, "top_k": 20, "top_p": 0.8});
    let copy = Copy::of("qwen3")
        .config("eos_token_id", json!(5))
        .set("tokenizer_config.json", "bos_token", json!({"content": "<|endoftext|>"}))
        .write("generation_config.json", generation.to_string())
        .write("chat_template.jinja", "its own file wins");
    let traits = load(copy.path()).unwrap().traits;
    assert_eq!(traits.template.unwrap(), "its own file wins");
    assert_eq!(
        (traits.bos_text.as_str(), traits.eos_text.as_str()),
        ("<|endoftext|>", "<|im_end|>")
    );
    assert_eq!(traits.stop_tokens, [5, 381, 383]);
    let recommended = Sampling { temperature: 0.7, top_k: 20, top_p: 0.8, ..Sampling::GREEDY };
    assert_eq!(traits.sampling, Some(recommended));
}

#[test]
fn pieces_add_up_to_the_text_and_no_setting_cuts_it() {
    let _turn = take_turn();
    let cut =
        json!({"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0});
    let model = load(Copy::of("qwen3").set("tokenizer.json", "truncation", cut).path()).unwrap();
    let text: String = ('\0'..='\u{FF}').chain("租 🏠<|im_end|>".chars()).collect();
    let pieces = model.encode(&text).unwrap().into_iter().flat_map(|token| model.piece(token));
    assert_eq!(pieces.collect::<Vec<_>>(), text.as_bytes());
}
