use std::{collections::HashMap, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{check, encoding::Encoding, header::Header, kind, part_name, vocabulary::SPLITS};
use crate::{
    Engine, Precision, Store,
    fixture::{Tiny, assert_refused, go_on, relative_error},
};

/// A converted file, read back whole.
struct Gguf {
    metadata: Value,
    tensors: HashMap<String, (Encoding, Vec<f32>)>,
}

fn bytes_of(model: &Tiny, precision: Precision) -> Vec<u8> {
    let (_home, model) = model.import(Engine::Llama, precision).unwrap();
    fs::read(model.path).unwrap()
}

fn convert(model: &Tiny, precision: Precision) -> Gguf {
    fn number(input: &mut &[u8], bytes: usize) -> usize {
        input.split_off(..bytes).unwrap().iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte))
    }
    fn text(input: &mut &[u8]) -> String {
        let length = number(input, 8);
        String::from_utf8(input.split_off(..length).unwrap().into()).unwrap()
    }
    fn value(input: &mut &[u8], kind: usize) -> Value {
        match kind as u32 {
            kind::TEXT => text(input).into(),
            kind::BOOL => (number(input, 1) == 1).into(),
            kind::F32 => f32::from_bits(number(input, 4) as u32).into(),
            kind::ARRAY => {
                let kind = number(input, 4);
                (0..number(input, 8)).map(|_| value(input, kind)).collect()
            }
            _ => number(input, 4).into(),
        }
    }
    let bytes = bytes_of(model, precision);
    let input = &mut &bytes[8..];
    let (tensors, entries) = (number(input, 8), number(input, 8));
    let entry = |_| {
        let (key, kind) = (text(input), number(input, 4));
        (key, value(input, kind))
    };
    let metadata = (0..entries).map(entry).collect();
    let row = |_| {
        let name = text(input);
        let count: usize = (0..number(input, 4)).map(|_| number(input, 8)).product();
        (name, count, number(input, 4), number(input, 8))
    };
    let table: Vec<_> = (0..tensors).map(row).collect();
    let data = &bytes[(bytes.len() - input.len()).next_multiple_of(32)..];
    let tensors = table.into_iter().map(|(name, count, code, offset)| {
        let all = [Encoding::F32, Encoding::F16, Encoding::Q4_0, Encoding::Q8_0];
        let encoding = all.into_iter().find(|it| *it as usize == code).unwrap();
        (name, (encoding, encoding.decode(&data[offset..][..encoding.bytes(count) as usize])))
    });
    Gguf { metadata, tensors: tensors.collect() }
}

fn metadata(model: &Tiny) -> Value {
    convert(model, Precision::Q4).metadata
}

#[test]
fn f32_is_exact_and_only_llama_has_its_rotated_rows_interleaved() {
    let biased = Tiny::with("llama", json!({ "attention_bias": true }));
    for (model, interleaved) in [(biased, true), (Tiny::new("qwen2"), false)] {
        let gguf = convert(&model, Precision::F32);
        assert_eq!(gguf.tensors.len(), model.tensors.len());
        for (letter, part, row) in [
            ('q', "weight", 64),
            ('k', "weight", 64),
            ('v', "weight", 64),
            ('q', "bias", 1),
            ('k', "bias", 1),
        ] {
            let source =
                &model.tensors[&format!("model.layers.1.self_attn.{letter}_proj.{part}")].1;
            let written = &gguf.tensors[&format!("blk.1.attn_{letter}.{part}")].1;
            for (at, values) in written.chunks(row).enumerate() {
                let moved = at / 16 * 16 + at % 2 * 8 + at % 16 / 2;
                let from = if interleaved && letter != 'v' { moved } else { at };
                assert_eq!(values, &source[from * row..][..row], "{letter} {part} {at}");
            }
        }
    }
}

#[test]
fn four_bits_spare_the_embedding_the_norms_and_rows_that_fit_no_block() {
    let model = Tiny::with("qwen3", json!({ "intermediate_size": 40, "head_dim": 32 }));
    let gguf = convert(&model, Precision::Q4);
    for (from, to, encoding, tolerance) in [
        ("model.embed_tokens", "token_embd", Encoding::Q8_0, 0.007),
        ("lm_head", "output", Encoding::Q8_0, 0.007),
        ("model.layers.0.self_attn.q_proj", "blk.0.attn_q", Encoding::Q4_0, 0.09),
        ("model.layers.0.self_attn.k_norm", "blk.0.attn_k_norm", Encoding::F32, 0.0),
        ("model.layers.0.mlp.down_proj", "blk.0.ffn_down", Encoding::F16, 0.001),
    ] {
        let (written, values) = &gguf.tensors[&format!("{to}.weight")];
        let error = relative_error(&model.tensors[&format!("{from}.weight")].1, values);
        assert!(*written == encoding && error <= tolerance, "{to}: {written:?}, {error}");
    }
    assert_eq!(gguf.metadata["qwen3.attention.key_length"], 32);
}

#[test]
fn tied_embeddings_have_no_output_matrix() {
    let mut model = Tiny::new("llama");
    model.file("config.json")["tie_word_embeddings"] = true.into();
    assert!(!convert(&model, Precision::Q4).tensors.contains_key("output.weight"));
}

#[test]
fn tokens_stops_template_and_sampling_are_carried_over() {
    let mut model = Tiny::new("qwen3");
    *model.file("tokenizer_config.json") =
        json!({ "eos_token": { "content": "<|turn_end|>" }, "chat_template": "old" });
    *model.file("generation_config.json") =
        json!({ "eos_token_id": [3, 4, 99], "temperature": 0.75, "top_k": 20 });
    assert_eq!(metadata(&model)["tokenizer.chat_template"], "old");
    *model.file("chat_template.jinja") = "new".into();
    let metadata = metadata(&model);
    for (key, value) in [
        ("tokenizer.chat_template", json!("new")),
        ("tokenizer.ggml.token_type", json!([1, 1, 1, 3, 3, 4, 5, 5])),
        ("tokenizer.ggml.merges", json!(["a b"])),
        ("tokenizer.ggml.eos_token_id", json!(4)),
        ("tokenizer.ggml.eot_token_id", json!(3)),
        ("tokenizer.ggml.eom_token_id", Value::Null),
        ("tokenizer.ggml.add_bos_token", json!(false)),
        ("general.sampling.temp", json!(0.75)),
        ("general.sampling.top_k", json!(20)),
    ] {
        assert_eq!(metadata[key], value, "{key}");
    }
}

#[test]
fn the_pre_tokenizer_is_named_by_its_pattern_and_never_guessed() {
    let with = |first: Value, use_regex: bool| {
        let mut model = Tiny::new("llama");
        let steps = json!([first, { "type": "ByteLevel", "use_regex": use_regex }]);
        model.file("tokenizer.json")["pre_tokenizer"] = json!({ "pretokenizers": steps });
        model
    };
    let split = |pattern| with(json!({ "type": "Split", "pattern": { "Regex": pattern } }), false);
    for (name, pattern) in SPLITS {
        assert_eq!(metadata(&split(pattern))["tokenizer.ggml.pre"], name);
    }
    let digits = with(json!({ "type": "Digits", "individual_digits": true }), true);
    assert_eq!(metadata(&digits)["tokenizer.ggml.pre"], "smollm");
    assert_refused(split(r"\s+").import(Engine::Llama, Precision::Q4), "pre_tokenizer");
}

#[test]
fn a_sentence_piece_tokenizer_scores_tokens_in_the_order_of_their_merges() {
    let mut model = Tiny::with("llama", json!({ "vocab_size": 262, "bos_token_id": 1 }));
    let words = ["<unk>", "<s>", "▁", "a", "aa", "▁a"].map(String::from).into_iter();
    let vocab: Value = words.chain((0..256).map(|it| format!("<0x{it:02X}>"))).zip(0..).collect();
    *model.file("tokenizer.json") = json!({
        "model": { "vocab": vocab, "merges": ["▁ a", "a a"], "byte_fallback": true, "unk_token": "<unk>" },
        "added_tokens": [{ "id": 1, "content": "<s>", "special": true }],
        "pre_tokenizer": { "type": "Metaspace", "prepend_scheme": "first" },
        "post_processor": { "single": [{ "SpecialToken": { "id": "<s>" } }] },
    });
    let metadata = metadata(&model);
    let field = |key: &str| &metadata[format!("tokenizer.ggml.{key}")];
    assert_eq!(field("model"), "llama");
    assert_eq!(field("token_type").as_array().unwrap()[..7], [2, 3, 1, 1, 1, 1, 6]);
    assert!(field("scores")[5].as_f64() > field("scores")[4].as_f64());
    assert!(field("add_space_prefix") == true && field("add_bos_token") == true);
}

#[test]
fn rope_scaling_is_restated_or_refused() {
    let scaled = |kind: &str| {
        let rope = json!({
            "rope_type": kind, "factor": 8.0, "rope_theta": 500_000.0,
            "original_max_position_embeddings": 8192,
        });
        Tiny::with("llama", json!({ "rope_parameters": rope }))
    };
    let (linear, yarn) = (metadata(&scaled("linear")), metadata(&scaled("yarn")));
    assert_eq!(linear["llama.rope.scaling.factor"], 8.0);
    assert_eq!(linear["llama.rope.freq_base"], 500_000.0);
    assert_eq!(yarn["llama.rope.scaling.original_context_length"], 8192);
    assert_eq!(yarn["llama.context_length"], 65_536);
    // The fifth wavelength is 4,443 tokens, which lies between 8,192 / 4 and 8,192.
    let divisors = &convert(&scaled("llama3"), Precision::Q4).tensors["rope_freqs.weight"].1;
    assert!(relative_error(&[1.0, 1.0, 1.0, 1.0, 2.6945, 8.0, 8.0, 8.0], divisors) < 1e-4);
    assert_refused(scaled("dynamic").import(Engine::Llama, Precision::Q4), "\"dynamic\"");
}

#[test]
fn a_cut_file_is_refused_and_a_scrambled_header_never_panics() {
    let whole = bytes_of(&Tiny::new("llama"), Precision::Q4);
    let home = TempDir::new().unwrap();
    let path = home.path().join("tiny.gguf");
    let check = |bytes: &[u8]| fs::write(&path, bytes).map(|()| check(&path)).unwrap();
    assert_eq!(check(&whole).unwrap(), [path.as_path()]);
    assert_refused(check(b""), "it is empty");
    assert_refused(check(b"<html></html>"), "isn't a GGUF file");
    assert_refused(check(&whole[..whole.len() - 1]), "cut short");

    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..1000 {
        let limit = if round % 2 == 0 { 2200 } else { whole.len() };
        assert_refused(check(&whole[..random.usize(4..limit)]), "cut short");

        let mut scrambled = whole.clone();
        let fill = random.choice([0, 1, 0x7f, 0xff]).unwrap();
        scrambled[random.usize(..2200)..][..random.usize(1..=8)].fill(fill);
        if let Err(error) = check(&scrambled) {
            assert!(error.to_string().contains("tiny.gguf"), "{error}");
        }
    }
}

#[test]
fn a_split_model_is_checked_and_imported_whole() {
    let home = TempDir::new().unwrap();
    let part = |number| home.path().join(part_name("Big", number, 2));
    for number in [1, 2] {
        let mut header = Header::default();
        header.set("split.count", 2u16);
        header.add_tensor(&format!("tensor{number}"), &[8], Encoding::F32);
        fs::write(part(number), [header.to_bytes(), vec![0; 32]].concat()).unwrap();
    }
    let store = Store::new(home.path().join("models"));
    let model = store.import(&part(1), None, Engine::Llama, None, &mut go_on).unwrap();
    assert_eq!((&*model.id, check(&model.path).unwrap().len()), ("big", 2));
    assert_refused(check(&part(2)), "Choose the first part");
    fs::remove_file(part(2)).unwrap();
    assert_refused(check(&part(1)), "Big-00002-of-00002.gguf is missing");
}
