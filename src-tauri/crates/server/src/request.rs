//! What a client asks for. A field that Carrel can't honour is refused if the answer would mislead.

use std::fmt::Display;

use axum::{extract::rejection::BytesRejection, http::StatusCode};
use carrel_core::{Grammar, Input, Options, Turn, TurnRole};
use serde::Deserialize;
use serde_json::Value;

use crate::{Server, error::Refusal};

/// OpenAI's default for a raw completion.
const TEXT_TOKENS: usize = 16;

/// About a million tokens of English, which is more than any model here holds.
pub(crate) const MAX_BODY_BYTES: usize = 4 << 20;
const MAX_MESSAGES: usize = 4096;
/// OpenAI takes four, but editors send many more to a local model.
const MAX_STOPS: usize = 64;
const MAX_STOP_BYTES: usize = 256;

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
    pub grammar: Option<Grammar>,
    pub options: Options,
    pub stops: Vec<String>,
    pub stream: bool,
    /// Whether a stream ends with the counts of tokens.
    pub usage: bool,
}

pub(crate) fn parse(server: &Server, kind: Kind, body: &[u8]) -> Result<Asked, Refusal> {
    let body: Body = serde_json::from_slice(body)
        .map_err(|error| Refusal::invalid(format!("The request can't be read: {error}.")))?;
    let (rest, stops) = (&body.rest, strings(body.stop));
    check_limits(body.messages.as_deref().unwrap_or_default(), &stops)?;
    let max_tokens = body.max_completion_tokens.or(body.max_tokens);
    let faults = [
        (rest["n"].as_u64().is_some_and(|n| n != 1), "Carrel writes one choice, so `n` must be 1."),
        (rest["tools"].get(0).is_some() && rest["tool_choice"] != "none", "Carrel calls no tools."),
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
    let grammar = Grammar::from_response_format(&rest["response_format"]).map_err(bad_format)?;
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
    Ok(Asked { input, grammar, options, stops, stream: body.stream == Some(true), usage })
}

/// Refuses a grammar at once, and not when the model is loaded and the request's turn has come.
pub(crate) async fn check_grammar(asked: &Asked) -> Result<(), Refusal> {
    let Some(grammar) = asked.grammar.clone() else { return Ok(()) };
    let checked = tokio::task::spawn_blocking(move || grammar.check()).await;
    checked.map_err(bad_format)?.map_err(bad_format)
}

fn bad_format(error: impl Display) -> Refusal {
    Refusal::invalid(format!("Change `response_format`: {error}."))
}

pub(crate) fn unreadable(rejection: BytesRejection) -> Refusal {
    match rejection.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => Refusal::new(
            status,
            "request_too_large",
            format!("A request may take {} MiB at most.", MAX_BODY_BYTES >> 20),
        ),
        _ => Refusal::invalid(format!("The request can't be read: {rejection}.")),
    }
}

fn check_limits(messages: &[Message], stops: &[String]) -> Result<(), Refusal> {
    let longest_stop = stops.iter().map(String::len).max().unwrap_or(0);
    let limits = [
        (messages.len(), MAX_MESSAGES, "`messages`"),
        (stops.len(), MAX_STOPS, "`stop` sequences"),
        (longest_stop, MAX_STOP_BYTES, "bytes in a `stop` sequence"),
    ];
    match limits.into_iter().find(|(found, limit, _)| found > limit) {
        Some((found, limit, what)) => Err(Refusal::invalid(format!(
            "Carrel takes at most {limit} {what}, and this request has {found}."
        ))),
        None => Ok(()),
    }
}

/// A request can name neither a file nor a model to download.
fn model(server: &Server, named: Option<String>) -> Result<Option<String>, Refusal> {
    match named.filter(|name| !name.is_empty()) {
        None => Ok(server.options.model.clone()),
        Some(name)
            if server.options.model.as_ref() == Some(&name)
                || server.carrel.models.is_installed(&name) =>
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
