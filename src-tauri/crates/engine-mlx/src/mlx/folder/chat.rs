//! How the model wants to be chatted with: its template, stop tokens and sampling.

use std::path::Path;

use carrel_engine::{Sampling, Token, Traits};
use serde::Deserialize;

use super::{
    Config, Vocabulary,
    json::{Json, read_if_present},
};
use crate::mlx::error::Result;

#[derive(Deserialize)]
#[serde(untagged)]
enum Tokens {
    One(Token),
    Many(Vec<Token>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum TokenText {
    Plain(String),
    Described { content: String },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Templates {
    One(String),
    Named(Vec<NamedTemplate>),
}

#[derive(Deserialize)]
struct NamedTemplate {
    name: String,
    template: String,
}

/// Fills in the traits that don't depend on the weights.
pub fn chat_traits(folder: &Path, config: &Config, vocabulary: &Vocabulary) -> Result<Traits> {
    let tokenizer = Json::read_optional(folder, "tokenizer_config.json")?;
    let generation = Json::read_optional(folder, "generation_config.json")?;
    let eos_text = token_text(&tokenizer, "eos_token")?;

    // The files disagree: Qwen3.5's config names the end of a text, and not the end of a turn.
    let mut stop_tokens = stop_tokens_in(&generation)?;
    stop_tokens.extend(config.eos_token_id.iter().copied().chain(vocabulary.token(&eos_text)));
    stop_tokens.sort_unstable();
    stop_tokens.dedup();

    Ok(Traits {
        template: template(folder, &tokenizer)?,
        bos_text: token_text(&tokenizer, "bos_token")?,
        eos_text,
        leading_token: vocabulary.leading_token()?,
        stop_tokens,
        markers: vocabulary.markers(),
        sampling: sampling(&generation)?,
        ..Traits::default()
    })
}

pub fn stop_tokens_in(json: &Json) -> Result<Vec<Token>> {
    Ok(match json.or("eos_token_id", Tokens::Many(Vec::new()))? {
        Tokens::One(token) => vec![token],
        Tokens::Many(tokens) => tokens,
    })
}

fn token_text(tokenizer: &Json, field: &str) -> Result<String> {
    let (TokenText::Plain(text) | TokenText::Described { content: text }) =
        tokenizer.or(field, TokenText::Plain(String::new()))?;
    Ok(text)
}

fn template(folder: &Path, tokenizer: &Json) -> Result<Option<String>> {
    if let Some(template) = read_if_present(folder, "chat_template.jinja")? {
        return Ok(Some(template));
    }
    Ok(match tokenizer.or("chat_template", Templates::Named(Vec::new()))? {
        Templates::One(template) => Some(template),
        Templates::Named(all) => {
            all.into_iter().find(|named| named.name == "default").map(|named| named.template)
        }
    })
}

fn sampling(generation: &Json) -> Result<Option<Sampling>> {
    let temperature = generation.optional("temperature")?;
    if !generation.or("do_sample", temperature.is_some())? {
        return Ok(None);
    }
    Ok(Some(Sampling {
        temperature: temperature.unwrap_or(1.0),
        top_p: generation.or("top_p", 1.0)?,
        // Some files switch it off with -1.
        top_k: usize::try_from(generation.or("top_k", 0_i64)?).unwrap_or(0),
        presence_penalty: generation.or("presence_penalty", 0.0)?,
        seed: 0,
    }))
}
