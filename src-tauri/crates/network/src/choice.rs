//! Choosing among options on the user's server.
//!
//! OpenAI's API can't score a given text. So the server is held to a schema that lists the options,
//! and the probabilities of its tokens, where it gives them, tell how near the others came.

use std::ops::ControlFlow;

use serde_json::{Value, json};

use crate::{Chat, Ending, Piece, Remote, RemoteError};

/// For the JSON around an option, and for an empty think block.
const FRAME_TOKENS: usize = 64;
/// The most that some servers give.
const ALTERNATIVES: usize = 5;

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub index: usize,
    /// Each option's probability among them all, judged by the tokens at which they part ways.
    pub shares: Option<Vec<f64>>,
    pub ending: Ending,
}

impl Remote {
    /// Takes the model, the messages and the limit of `chat`. Blocks until the server has chosen, or
    /// until a piece of its reply comes that is not `is_wanted`.
    pub fn choose(
        &self,
        chat: &Chat,
        options: &[String],
        is_wanted: impl Fn() -> bool,
    ) -> Result<Choice, RemoteError> {
        let quoted = Vec::from_iter(options.iter().map(|option| json!(option).to_string()));
        let schema = json!({
            "type": "object",
            "properties": { "answer": { "type": "string", "enum": options } },
            "required": ["answer"],
            "additionalProperties": false,
        });
        let longest = quoted.iter().map(String::len).max().unwrap_or(0);
        let chat = Chat {
            max_tokens: chat.max_tokens.min(FRAME_TOKENS + longest),
            thinking: false,
            temperature: Some(0.0),
            response_format: Some(json!({
                "type": "json_schema",
                "json_schema": { "name": "choice", "strict": true, "schema": schema },
            })),
            ..chat.clone()
        };
        let (mut text, mut pieces) = (String::new(), 0);
        let (ending, tokens) = self.exchange(&chat, Some(ALTERNATIVES), |piece| {
            if let Piece::Text(more) = piece {
                text += &more;
            }
            // A server may ignore the limit, and a piece is at least a token.
            pieces += 1;
            match pieces <= chat.max_tokens && is_wanted() {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        })?;
        let Some(index) = named(&text, options) else {
            let cause =
                "it chose none of the options. Use a server that enforces `response_format`";
            return Err(self.refused(cause.into()));
        };
        Ok(Choice { index, shares: shares(&tokens, &quoted, index), ending })
    }
}

/// A server that ignores the schema may still write just an option.
fn named(text: &str, options: &[String]) -> Option<usize> {
    let text =
        text.split_once("</think>").filter(|_| !text.starts_with('{')).map_or(text, |it| it.1);
    let json: Value = serde_json::from_str(text).unwrap_or_default();
    let answer = json["answer"].as_str().or(json.as_str()).unwrap_or(text.trim());
    options.iter().position(|option| option == answer)
}

/// Follows the reply's tokens. Where one rules options out, those get their part of the probability
/// that is left, by the alternatives that would have led to them.
fn shares(tokens: &[Value], quoted: &[String], chosen: usize) -> Option<Vec<f64>> {
    let (mut shares, mut left) = (vec![0.0; quoted.len()], 1.0);
    let (mut open, mut written) = (Vec::from_iter(0..quoted.len()), Vec::new());
    for token in tokens {
        let fitting = |token: &Value| {
            let text = [&written[..], &bytes(token)].concat();
            Vec::from_iter(open.iter().copied().filter(|&at| leads_to(&text, &quoted[at])))
        };
        let kept = fitting(token);
        if kept.len() < open.len() {
            let others = token["top_logprobs"].as_array().filter(|it| !it.is_empty())?;
            let others = others.iter().filter(|other| bytes(other) != bytes(token));
            let mut weights = vec![0.0; quoted.len()];
            for alternative in others.chain([token]) {
                let (chance, fits) = (alternative["logprob"].as_f64()?.exp(), fitting(alternative));
                if fits.len() < open.len() {
                    fits.iter().for_each(|&at| weights[at] += chance / fits.len() as f64);
                }
            }
            let total = Some(weights.iter().sum::<f64>()).filter(|total| total.is_normal())?;
            open.iter().for_each(|&at| shares[at] = left * weights[at] / total);
            left = kept.iter().map(|&at| shares[at]).sum();
            open = kept;
        }
        if open == [chosen] {
            shares[chosen] = left;
            return Some(shares);
        }
        written.extend(bytes(token));
    }
    None
}

/// Whether the start of a reply can still come to this value, which follows its first colon.
fn leads_to(text: &[u8], quoted: &str) -> bool {
    let value = text.splitn(2, |&byte| byte == b':').nth(1).unwrap_or_default();
    value.trim_ascii_start().iter().zip(quoted.bytes()).all(|(&a, b)| a == b)
}

/// A token's text can't hold part of a character, so its bytes go first.
fn bytes(token: &Value) -> Vec<u8> {
    serde_json::from_value(token["bytes"].clone())
        .unwrap_or_else(|_| token["token"].as_str().unwrap_or_default().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPTIONS: [&str; 4] = ["Yes", "Yes, in part", "No", "Été"];

    /// The first of `alternatives` was written.
    fn token(alternatives: &[(&str, f64)]) -> Value {
        let entry =
            |&(text, chance): &(&str, f64)| json!({ "token": text, "logprob": chance.ln() });
        let mut token = entry(&alternatives[0]);
        token["top_logprobs"] = alternatives.iter().map(entry).collect();
        token
    }

    fn percentages(tokens: &[Value], chosen: usize) -> Option<Vec<f64>> {
        let shares = shares(tokens, &OPTIONS.map(|it| json!(it).to_string()), chosen)?;
        Some(shares.iter().map(|share| (share * 100.0).round()).collect())
    }

    #[test]
    fn probability_is_shared_out_at_each_token_where_options_part_ways() {
        let tokens = [
            token(&[("{\"answer\":", 0.1), ("No", 0.9)]),
            token(&[(" \"", 0.5), ("\"", 0.5)]),
            token(&[("Yes", 0.3), ("Maybe", 0.5), ("Y", 0.1), ("No", 0.1)]),
            token(&[("\"}", 0.6), (",", 0.2), (".", 0.2)]),
        ];
        assert_eq!(percentages(&tokens, 0), Some(vec![60.0, 20.0, 20.0, 0.0]));
        assert_eq!(percentages(&tokens[..3], 0), None);
        assert_eq!(percentages(&tokens, 2), None);
    }

    #[test]
    fn half_a_character_is_matched_by_its_bytes() {
        let mut half = token(&[("\u{FFFD}", 0.3), ("No", 0.1)]);
        (half["bytes"], half["top_logprobs"][0]["bytes"]) = (json!([0xC3]), json!([0xC3]));
        let tokens = [token(&[("{\"answer\":\"", 1.0)]), half];
        assert_eq!(percentages(&tokens, 3), Some(vec![0.0, 0.0, 25.0, 75.0]));
    }

    #[test]
    fn an_option_is_known_in_its_object_or_alone_but_not_in_a_sentence() {
        let options = OPTIONS.map(String::from);
        for text in ["{\"answer\": \"No\"}", "\"No\"", " No\n", "<think>Yes</think>\nNo"] {
            assert_eq!(named(text, &options), Some(2), "{text}");
        }
        for text in ["No, but yes", "{\"answer\": \"No", ""] {
            assert_eq!(named(text, &options), None, "{text}");
        }
    }
}
