//! Restates a `tokenizer.json`, its template and its sampling settings in llama.cpp's terms.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::header::Header;
use crate::{
    checkpoint::{Checkpoint, TOKENIZER},
    error::{ModelError, Result},
};

/// llama.cpp splits text by built-in patterns, chosen by name. These are the ones we can match.
pub(super) const SPLITS: [(&str, &str); 4] = [
    (
        "qwen2",
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ),
    (
        "qwen35",
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ),
    (
        "llama-bpe",
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ),
    (
        "tekken",
        r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ),
];

/// The discriminants are llama.cpp's.
#[derive(Clone, Copy)]
enum TokenType {
    Normal = 1,
    Unknown = 2,
    Control = 3,
    UserDefined = 4,
    Unused = 5,
    Byte = 6,
}

#[derive(Deserialize)]
struct Tokenizer {
    model: Bpe,
    #[serde(default)]
    added_tokens: Vec<Added>,
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    pre_tokenizer: Value,
    #[serde(default)]
    post_processor: Value,
}

#[derive(Deserialize)]
struct Bpe {
    vocab: HashMap<String, usize>,
    merges: Vec<Merge>,
    #[serde(default)]
    byte_fallback: bool,
    unk_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Spaced(String),
    Pair(String, String),
}

#[derive(Deserialize)]
struct Added {
    id: usize,
    content: String,
    #[serde(default)]
    special: bool,
}

/// `size` is the number of rows in the embedding, which is often padded past the last token.
pub(super) fn describe(checkpoint: &Checkpoint, size: usize, header: &mut Header) -> Result<()> {
    let tokenizer = Tokenizer::read(checkpoint)?;
    let tokens = tokenizer.tokens(size).map_err(|fault| checkpoint.corrupt(fault))?;
    let mut ids = HashMap::new();
    for (id, (text, _)) in (0u32..).zip(&tokens) {
        if ids.insert(text.as_str(), id).is_some() {
            return Err(checkpoint.corrupt(format!("{TOKENIZER} has the token {text:?} twice")));
        }
    }
    header.set_all("tokenizer.ggml.tokens", tokens.iter().map(|(text, _)| text.as_str()));
    header.set_all("tokenizer.ggml.token_type", tokens.iter().map(|&(_, kind)| kind as i32));
    if tokenizer.model.byte_fallback {
        tokenizer.describe_sentence_piece(&ids, header)?;
    } else {
        tokenizer.describe_byte_level(header)?;
    }

    let settings = checkpoint.json("tokenizer_config.json")?;
    let generation = checkpoint.json("generation_config.json")?;
    let special = |role: &str| {
        let token = &settings[format!("{role}_token")];
        let named = token.as_str().or(token["content"].as_str()).and_then(|text| ids.get(text));
        let key = format!("{role}_token_id");
        let numbered = [&generation[&key], checkpoint.config.get(&key)].into_iter().flat_map(list);
        let numbered = numbered.filter_map(Value::as_u64).filter(|&id| id < size as u64);
        let mut found = Vec::new();
        for id in named.copied().into_iter().chain(numbered.map(|id| id as u32)) {
            if !found.contains(&id) {
                found.push(id);
            }
        }
        found
    };
    // GGUF has room for three stop tokens. llama.cpp finds other common ones by their text.
    let roles: [(_, &[_]); 4] = [
        ("bos", &["bos"]),
        ("eos", &["eos", "eot", "eom"]),
        ("unk", &["unknown"]),
        ("pad", &["padding"]),
    ];
    for (role, keys) in roles {
        for (key, id) in keys.iter().zip(special(role)) {
            header.set(&format!("tokenizer.ggml.{key}_token_id"), id);
        }
    }
    let leads = steps(&tokenizer.post_processor, "processors")
        .iter()
        .any(|step| step["single"][0]["SpecialToken"].is_object());
    let leads = settings["add_bos_token"].as_bool().unwrap_or(leads);
    header.set("tokenizer.ggml.add_bos_token", leads && !special("bos").is_empty());

    let file = checkpoint.text("chat_template.jinja")?;
    if let Some(template) = file.as_deref().or_else(|| template_in(&settings)) {
        header.set("tokenizer.chat_template", template);
    }
    describe_sampling(&generation, header);
    Ok(())
}

impl Tokenizer {
    fn read(checkpoint: &Checkpoint) -> Result<Self> {
        let json = checkpoint.json(TOKENIZER)?;
        if json.is_null() {
            return Err(checkpoint.corrupt(format!("it has no {TOKENIZER}")));
        }
        if let Some(kind) = json["model"]["type"].as_str().filter(|kind| *kind != "BPE") {
            return Err(ModelError::unconvertible(format!("a {kind} tokenizer")));
        }
        let tokenizer: Self = serde_json::from_value(json)
            .map_err(|error| checkpoint.corrupt(format!("{TOKENIZER} can't be read ({error})")))?;

        let sentence_piece = tokenizer.model.byte_fallback;
        for step in steps(&tokenizer.normalizer, "normalizers") {
            let marks_spaces = step["prepend"] == "▁" || step["content"] == "▁";
            // Qwen asks for NFC, which llama.cpp leaves to its caller.
            if !(step["type"] == "NFC" || sentence_piece && marks_spaces) {
                let what = format!("a tokenizer with the normalizer {}", step["type"]);
                return Err(ModelError::unconvertible(what));
            }
        }
        Ok(tokenizer)
    }

    fn tokens(&self, size: usize) -> std::result::Result<Vec<(String, TokenType)>, String> {
        let learned = self.model.vocab.iter().map(|(text, &id)| {
            let is_byte = text.len() == 6 && text.starts_with("<0x") && text.ends_with('>');
            let is_byte = is_byte && self.model.byte_fallback;
            (id, text, if is_byte { TokenType::Byte } else { TokenType::Normal })
        });
        let added = self.added_tokens.iter().map(|Added { id, content, special }| {
            let control = *special || content.starts_with("<|") && content.ends_with("|>");
            (*id, content, if control { TokenType::Control } else { TokenType::UserDefined })
        });
        let mut tokens: Vec<_> =
            (0..size).map(|id| (format!("[PAD{id}]"), TokenType::Unused)).collect();
        for (id, text, kind) in learned.chain(added) {
            let unknown = self.model.byte_fallback && self.model.unk_token.as_ref() == Some(text);
            let beyond = || format!("{TOKENIZER} has more tokens than the vocab_size of {size}");
            *tokens.get_mut(id).ok_or_else(beyond)? =
                (text.clone(), if unknown { TokenType::Unknown } else { kind });
        }
        Ok(tokens)
    }

    fn describe_byte_level(&self, header: &mut Header) -> Result<()> {
        let unknown = || ModelError::unconvertible("a tokenizer with an unfamiliar pre_tokenizer");
        let merges: Vec<_> = self.model.merges.iter().map(|merge| merge.joined(" ")).collect();
        header.set("tokenizer.ggml.model", "gpt2");
        header.set("tokenizer.ggml.pre", self.split_name().ok_or_else(unknown)?);
        header.set_all("tokenizer.ggml.merges", merges.iter().map(String::as_str));
        Ok(())
    }

    fn split_name(&self) -> Option<&'static str> {
        let (last, before) = steps(&self.pre_tokenizer, "pretokenizers").split_last()?;
        if last["type"] != "ByteLevel" || last["add_prefix_space"] == true {
            return None;
        }
        match (before, last["use_regex"] != false) {
            ([], true) => Some("gpt-2"),
            ([digits], true) if digits["individual_digits"] == true => Some("smollm"),
            ([split], false) => SPLITS
                .into_iter()
                .find_map(|(name, pattern)| (split["pattern"]["Regex"] == pattern).then_some(name)),
            _ => None,
        }
    }

    /// llama.cpp joins the pair whose result scores highest, so earlier merges get higher scores.
    fn describe_sentence_piece(&self, ids: &HashMap<&str, u32>, header: &mut Header) -> Result<()> {
        let splits = steps(&self.pre_tokenizer, "pretokenizers");
        let has_bytes = (0..=u8::MAX).all(|byte| ids.contains_key(&*format!("<0x{byte:02X}>")));
        if !has_bytes || splits.iter().any(|step| step["type"] != "Metaspace") {
            return Err(ModelError::unconvertible("this kind of SentencePiece tokenizer"));
        }
        let mut scores = vec![-1e9; ids.len()];
        for (rank, merge) in self.model.merges.iter().enumerate().rev() {
            if let Some(&id) = ids.get(&*merge.joined("")) {
                scores[id as usize] = -(rank as f32);
            }
        }
        let prepends = steps(&self.normalizer, "normalizers").iter().any(|it| it["prepend"] == "▁")
            || splits
                .iter()
                .any(|it| it["prepend_scheme"] != "never" && it["add_prefix_space"] != false);
        header.set("tokenizer.ggml.model", "llama");
        header.set("tokenizer.ggml.add_space_prefix", prepends);
        header.set_all("tokenizer.ggml.scores", scores.into_iter());
        Ok(())
    }
}

impl Merge {
    fn joined(&self, separator: &str) -> String {
        match self {
            Self::Spaced(pair) => pair.replacen(' ', separator, 1),
            Self::Pair(left, right) => [left, separator, right].concat(),
        }
    }
}

/// A stage of a tokenizer is absent, one step, or a sequence of steps under `key`.
fn steps<'a>(stage: &'a Value, key: &str) -> &'a [Value] {
    list(stage.get(key).unwrap_or(stage))
}

fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

fn template_in(settings: &Value) -> Option<&str> {
    let templates = &settings["chat_template"];
    let default = || list(templates).iter().find(|template| template["name"] == "default");
    templates.as_str().or_else(|| default()?["template"].as_str())
}

fn describe_sampling(generation: &Value, header: &mut Header) {
    if let Some(top_k) = generation["top_k"].as_i64().and_then(|k| i32::try_from(k).ok()) {
        header.set("general.sampling.top_k", top_k);
    }
    for (from, to) in [
        ("temperature", "temp"),
        ("top_p", "top_p"),
        ("min_p", "min_p"),
        ("repetition_penalty", "penalty_repeat"),
    ] {
        if let Some(value) = generation[from].as_f64() {
            header.set(&format!("general.sampling.{to}"), value as f32);
        }
    }
}
