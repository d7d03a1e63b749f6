//! What a client asks for. A field that Carrel can't honour is refused if the answer would mislead.

use axum::http::StatusCode;
use carrel_core::{Input, Options, Turn, TurnRole};
use serde::Deserialize;
use serde_json::Value;

use crate::{Server, error::Refusal};

/// OpenAI's default for a raw completion.
const TEXT_TOKENS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Chat,
    Text,
}

#[derive(Deserialize)]
struct Body {
    model: Option<String>,
    messages: Option<Vec<Message>>,
    prompt: Option<Strings>,
    max_tokens: Option<usize>,
    max_completion_tokens: Option<usize>,
    temperature: Option<f32>,
    top_p: Option<f32>,
    seed: Option<i64>,
    stop: Option<Strings>,
    stream: Option<bool>,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    #[serde(default)]
    content: Value,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`prompt` and `stop` take a string or a list of strings")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

pub(crate) struct Asked {
    pub input: Input,
    pub options: Options,
    pub stops: Vec<String>,
    pub stream: bool,
    /// Whether a stream ends with the counts of tokens.
    pub usage: bool,
}

pub(crate) fn parse(server: &Server, kind: Kind, body: &[u8]) -> Result<Asked, Refusal> {
    let body: Body = serde_json::from_slice(body)
        .map_err(|error| Refusal::invalid(format!("The request can't be read: {error}.")))?;
    let rest = &body.rest;
    let max_tokens = body.max_completion_tokens.or(body.max_tokens);
    let faults = [
        (rest["n"].as_u64().is_some_and(|n| n != 1), "Carrel writes one choice, so `n` must be 1."),
        (rest["tools"].get(0).is_some() && rest["tool_choice"] != "none", "Carrel calls no tools."),
        (
            rest["response_format"]["type"].as_str().is_some_and(|it| it != "text"),
            "Carrel can't enforce a `response_format`.",
        ),
        (
            rest["suffix"].as_str().is_some_and(|it| !it.is_empty()),
            "Carrel takes no `suffix`. Put the model's own markers for one in the prompt.",
        ),
        (
            rest["echo"] == true || rest["logprobs"] == true || rest["logprobs"].is_u64(),
            "Carrel gives neither `echo` nor `logprobs`.",
        ),
        (
            body.temperature.is_some_and(|it| !(0.0..=2.0).contains(&it)),
            "`temperature` must be from 0 to 2.",
        ),
        (body.top_p.is_some_and(|it| !(0.0..=1.0).contains(&it)), "`top_p` must be from 0 to 1."),
        (max_tokens == Some(0), "`max_tokens` must be at least 1."),
    ];
    if let Some((_, fault)) = faults.into_iter().find(|(found, _)| *found) {
        return Err(Refusal::invalid(fault));
    }
    let input = match (kind, body.messages, strings(body.prompt).as_slice()) {
        (Kind::Chat, Some(messages), _) if !messages.is_empty() => Input::Chat {
            turns: messages.iter().map(turn).collect::<Result<_, _>>()?,
            thinking: false,
        },
        (Kind::Text, _, [prompt]) if !prompt.is_empty() => Input::Raw(prompt.clone()),
        (Kind::Chat, ..) => {
            return Err(Refusal::invalid("`messages` must hold at least one message."));
        }
        (Kind::Text, ..) => {
            return Err(Refusal::invalid("`prompt` must be one text that is not empty."));
        }
    };
    let usual = server.options.clone();
    let options = Options {
        model: model(server, body.model)?,
        temperature: body.temperature.or(usual.temperature),
        top_p: body.top_p,
        seed: body.seed.map(i64::cast_unsigned),
        max_tokens: max_tokens.or(usual.max_tokens).or((kind == Kind::Text).then_some(TEXT_TOKENS)),
        ..usual
    };
    let usage = rest["stream_options"]["include_usage"] == true;
    Ok(Asked {
        input,
        options,
        stops: strings(body.stop),
        stream: body.stream == Some(true),
        usage,
    })
}

/// A request can name neither a file nor a model to download.
fn model(server: &Server, named: Option<String>) -> Result<Option<String>, Refusal> {
    match named.filter(|name| !name.is_empty()) {
        None => Ok(server.options.model.clone()),
        Some(name)
            if server.options.model.as_ref() == Some(&name)
                || server.carrel.is_installed(&name) =>
        {
            Ok(Some(name))
        }
        Some(name) => Err(Refusal::new(
            StatusCode::NOT_FOUND,
            "model_not_found",
            format!("{name} is not installed. /v1/models lists the models that are."),
        )),
    }
}

fn strings(given: Option<Strings>) -> Vec<String> {
    match given {
        None => Vec::new(),
        Some(Strings::One(text)) => vec![text],
        Some(Strings::Many(texts)) => texts,
    }
}

fn turn(Message { role, content }: &Message) -> Result<Turn, Refusal> {
    let role = match role.as_str() {
        "system" | "developer" => TurnRole::System,
        "user" => TurnRole::User,
        "assistant" => TurnRole::Assistant,
        other => {
            return Err(Refusal::invalid(format!(
                "Carrel takes no message with the role `{other}`."
            )));
        }
    };
    let parts = match content {
        Value::Array(parts) => parts.iter().map(|part| part["text"].as_str()).collect(),
        text => text.as_str().map(|text| vec![text]),
    };
    Ok(Turn::new(
        role,
        parts.ok_or_else(|| Refusal::invalid("A message's `content` must be text."))?.join("\n"),
    ))
}
