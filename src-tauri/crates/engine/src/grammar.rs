//! The forms that an answer can be held to, and compiling them with llguidance.

use std::{fmt::Display, thread};

use llguidance::{
    Matcher, ParserFactory,
    api::TopLevelGrammar,
    toktrie::{ApproximateTokEnv, InferenceCapabilities, TokEnv},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{EngineError, Result};

/// llguidance compiles by recursion, a few frames for each rule or `$ref` in a chain. The longest
/// chain that fits in `MAX_BYTES` must fit in `STACK_BYTES`, of which only what is used takes memory.
const MAX_BYTES: usize = 128 << 10;
const STACK_BYTES: usize = 256 << 20;
/// Leaves room for the message around a schema: serde_json reads 128 levels.
const MAX_DEPTH: usize = 100;

/// Between the parts of JSON. With no bound, a model that is at a loss writes white space for ever.
const JSON_SPACE: &str = r" |\n[ \t]{0,20}";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Grammar {
    /// JSON that meets this schema, with its properties in the schema's order.
    Schema(Value),
    /// Any JSON object.
    Object,
    /// Text that matches as a whole, in the syntax of the `regex` crate.
    Regex(String),
    /// In llguidance's variant of Lark. It can't name a model's markers.
    Lark(String),
}

impl Grammar {
    /// Refuses a grammar that is malformed, can't be enforced or allows nothing. It needs no model,
    /// and may block for a second.
    pub fn check(&self) -> Result<()> {
        self.over_bytes().map(drop)
    }

    /// Whether `text`, written elsewhere, is of this form. JSON is only parsed, since a schema's
    /// grammar refuses much that meets the schema, such as another order of properties.
    pub fn admits(&self, text: &str) -> Result<bool> {
        let json = || serde_json::from_str::<Value>(text);
        match self {
            Self::Schema(_) => Ok(json().is_ok()),
            Self::Object => Ok(json().is_ok_and(|it| it.is_object())),
            Self::Regex(_) | Self::Lark(_) => {
                let (mut matcher, bytes) =
                    (self.over_bytes()?, Vec::from_iter(text.bytes().map(u32::from)));
                let taken = matcher.try_consume_tokens(&bytes).map_err(refused)?;
                Ok(taken == bytes.len() && matcher.is_accepting().map_err(refused)?)
            }
        }
    }

    /// As `response_format` in OpenAI's API. That has no form for a regex or Lark, so those take
    /// the one that it has for a tool's input.
    pub fn response_format(&self) -> Value {
        let written = |syntax, text| json!({ "type": "grammar", "grammar": { "syntax": syntax, "definition": text } });
        match self {
            Self::Schema(schema) => json!({
                "type": "json_schema",
                "json_schema": { "name": "answer", "strict": true, "schema": schema },
            }),
            Self::Object => json!({ "type": "json_object" }),
            Self::Regex(text) => written("regex", text),
            Self::Lark(text) => written("lark", text),
        }
    }

    /// The reverse of [`Self::response_format`]. Plain text has no grammar.
    pub fn from_response_format(format: &Value) -> Result<Option<Self>> {
        let schema = |schema: &Value, place| match schema {
            Value::Object(_) | Value::Bool(_) => Ok(Self::Schema(schema.clone())),
            _ => Err(refused(format!("`{place}` must be a JSON schema"))),
        };
        let written = &format["grammar"];
        let grammar = match format["type"].as_str() {
            None if format.is_null() => return Ok(None),
            Some("text") => return Ok(None),
            Some("json_schema") => schema(&format["json_schema"]["schema"], "json_schema.schema"),
            Some("json_object") if format["schema"].is_null() => Ok(Self::Object),
            // As llama.cpp's clients send it.
            Some("json_object") => schema(&format["schema"], "schema"),
            Some("grammar") => match (written["syntax"].as_str(), written["definition"].as_str()) {
                (Some("regex"), Some(text)) => Ok(Self::Regex(text.into())),
                (Some("lark"), Some(text)) => Ok(Self::Lark(text.into())),
                _ => Err(refused("`grammar` takes a `definition`, and the `syntax` regex or lark")),
            },
            _ => Err(refused("its `type` must be text, json_object, json_schema or grammar")),
        };
        grammar.map(Some)
    }

    pub(crate) fn compile(&self, factory: &ParserFactory) -> Result<Matcher> {
        let source = self.source()?;
        let compile = || {
            let mut matcher = Matcher::new(factory.create_parser(source));
            matcher.compute_mask().map(|_| matcher).map_err(refused)
        };
        thread::scope(|scope| {
            let compiling = thread::Builder::new().stack_size(STACK_BYTES);
            compiling
                .spawn_scoped(scope, compile)?
                .join()
                .map_err(|_| refused("it is malformed"))?
        })
    }

    /// For a vocabulary in which each byte is the token of that number.
    fn over_bytes(&self) -> Result<Matcher> {
        self.compile(&factory(&ApproximateTokEnv::single_byte_env(), &[])?)
    }

    fn source(&self) -> Result<TopLevelGrammar> {
        let (bytes, source) = match self {
            Self::Schema(schema) if depth(schema) > MAX_DEPTH => {
                return Err(refused(format!("it nests deeper than {MAX_DEPTH} levels")));
            }
            Self::Schema(schema) => (schema.to_string().len(), json_source(schema.clone())),
            Self::Object => (0, json_source(json!({ "type": "object" }))),
            Self::Regex(text) => (text.len(), TopLevelGrammar::from_regex(text)),
            Self::Lark(text) => (text.len(), TopLevelGrammar::from_lark(text.clone())),
        };
        if bytes > MAX_BYTES {
            return Err(refused(format!("it takes more than {} KiB", MAX_BYTES >> 10)));
        }
        Ok(source)
    }
}

/// `slices` are patterns whose tokens are worked out once, for all grammars.
pub(crate) fn factory(vocabulary: &TokEnv, slices: &[String]) -> Result<ParserFactory> {
    let mut factory = ParserFactory::new(vocabulary, InferenceCapabilities::default(), slices)
        .map_err(refused)?;
    // Both would repeat the reply so far.
    factory.quiet().limits_mut().verbose_errors = false;
    Ok(factory)
}

/// Puts one of llguidance's errors on a line, without what it adds for its own developers.
pub(crate) fn refused(error: impl Display) -> EngineError {
    let error = error.to_string();
    let additions = ["<non-verbose/>", "<backtrace>", "; following special tokens"];
    let end = additions.iter().filter_map(|addition| error.find(addition)).min();
    let words = error[..end.unwrap_or(error.len())].split_whitespace();
    EngineError::Grammar(match Vec::from_iter(words).join(" ").as_str() {
        "NoExtensionBias" => "no text can meet it".into(),
        cause => cause.chars().take(400).collect(),
    })
}

fn json_source(mut schema: Value) -> TopLevelGrammar {
    if schema == true {
        schema = json!({});
    }
    if let Some(keywords) = schema.as_object_mut() {
        keywords.entry("x-guidance").or_insert(json!({ "whitespace_pattern": JSON_SPACE }));
    }
    TopLevelGrammar::from_json_schema(schema)
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(fields) => fields.values().map(depth).max(),
        _ => return 0,
    };
    1 + deepest.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::{Grammar::*, *};

    #[test]
    fn a_grammar_that_cannot_be_enforced_is_refused_with_its_fault() {
        let nested = (0..MAX_DEPTH).fold(json!({}), |inner, _| json!({ "items": inner }));
        for (grammar, fault) in [
            (Schema(json!({ "type": "text" })), "Invalid type: text"),
            (Schema(json!({ "type": "array", "uniqueItems": true })), "uniqueItems"),
            (Schema(json!({ "type": "integer", "minimum": 2, "maximum": 1 })), "Unsatisfiable"),
            (Schema(json!({ "$ref": "other.json" })), "other.json"),
            (Schema(json!({ "$ref": "#" })), "no text can meet it"),
            // llguidance panics on this one, as it cuts the text in the middle of a character.
            (Schema(json!({ "required": "é".repeat(99) })), "char boundary"),
            (Schema(json!(false)), "Unsatisfiable"),
            (Schema(nested), "deeper than 100"),
            (Regex("(a".into()), "unclosed group"),
            (Regex("a".repeat(MAX_BYTES + 1)), "more than 128 KiB"),
            (Lark("start: missing".into()), "missing"),
            (Lark("start: <|im_end|>".into()), "<|im_end|>"),
            (Lark(String::new()), "start"),
        ] {
            let Err(EngineError::Grammar(said)) = grammar.check() else { panic!("{grammar:?}") };

            assert!(said.contains(fault) && !said.contains("backtrace"), "{said}");
        }
    }

    #[test]
    fn the_longest_chains_of_rules_and_references_do_not_overflow_the_stack() {
        let rules = (0..10_000).map(|at| format!("r{at:x}:r{:x}\n", at + 1));
        let rules = format!("start: r0\n{}r2710: \"a\"", String::from_iter(rules));
        assert_eq!(Lark(rules).admits("a"), Ok(true));

        let link = |at: usize| (format!("{at}"), json!({ "$ref": format!("#/$defs/{}", at + 1) }));
        let mut links = Value::from_iter((0..4000).map(link));
        links["4000"] = json!({ "type": "null" });
        assert_eq!(Schema(json!({ "$ref": "#/$defs/0", "$defs": links })).check(), Ok(()));
    }

    #[test]
    fn text_from_elsewhere_is_admitted_only_if_it_is_whole() {
        let list = Lark("start: ITEM (\", \" ITEM)*\nITEM: /[a-zé]+/".into());
        for (grammar, whole, others) in [
            (Regex(r"\d{2}/\d{2}".into()), "31/12", ["31/1", "31/123"]),
            (list, "thé, milk", ["tea, ", ""]),
            (Object, " {\"a\": 1}\n", ["[1]", "{\"a\": 1"]),
            (Schema(json!({ "type": "array" })), "[1]", ["[1", "One."]),
        ] {
            assert_eq!(grammar.admits(whole), Ok(true), "{whole}");
            assert_eq!(others.map(|text| grammar.admits(text)), [Ok(false), Ok(false)], "{whole}");
        }
    }

    #[test]
    fn a_response_format_reads_back_and_a_misshapen_one_is_refused() {
        let read = |format| Grammar::from_response_format(&format);
        for grammar in [Schema(json!({})), Object, Regex("a".into()), Lark("start: \"a\"".into())] {
            assert_eq!(read(grammar.response_format()), Ok(Some(grammar)));
        }
        let beside = json!({ "type": "json_object", "schema": true });
        assert_eq!(read(beside), Ok(Some(Schema(json!(true)))));
        assert_eq!([json!(null), json!({ "type": "text" })].map(read), [Ok(None), Ok(None)]);
        for format in [
            json!("json"),
            json!({ "type": "yaml" }),
            json!({ "type": "json_schema", "schema": {} }),
            json!({ "type": "grammar", "grammar": "root ::= \"a\"" }),
        ] {
            assert!(read(format.clone()).is_err(), "{format}");
        }
    }
}
