//! HTML as a reader sees it, without scripts, menus or parts that are not displayed. Nothing is
//! fetched from outside the file.

mod css;
mod properties;
mod selector;
mod style;
mod walk;

use std::cell::RefCell;

use html5ever::{
    TokenizerResult,
    tokenizer::{
        BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, states::RawKind,
    },
};
pub(super) use walk::Walk;

use super::outline::Outline;
use crate::extract::Reading;

const INLINE: &[&str] = &[
    "a", "abbr", "b", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark", "math", "s",
    "small", "span", "strike", "strong", "sub", "sup", "u",
];

/// Gives the bytes of a picture or a style sheet that the file holds, by the page's link to it.
pub(super) type Fetch<'a> = dyn FnMut(&str) -> Option<Vec<u8>> + 'a;

pub(super) fn read(html: &str, outline: &mut Outline, reading: &mut Reading) {
    read_linked(html, &mut |_| None, outline, reading);
}

pub(super) fn read_linked(
    html: &str,
    fetch: &mut Fetch,
    outline: &mut Outline,
    reading: &mut Reading,
) {
    let mut walk = Walk::new(fetch, outline, reading);
    walk.feed(html);
    walk.finish();
}

pub(super) fn is_inline_tag(tag: &str) -> bool {
    let name =
        tag.trim_start_matches(['<', '/']).split([' ', '>', '/', '\n']).next().unwrap_or_default();
    name.starts_with('!') || INLINE.contains(&&*name.to_ascii_lowercase())
}

/// Text with no tags in it, with its character references replaced.
pub(super) fn unescape(text: &str) -> String {
    if !text.contains('&') {
        return text.to_owned();
    }
    let mut plain = String::new();
    tokenize(text, |token| {
        if let Token::CharacterTokens(text) = token {
            plain.push_str(&text);
        }
    });
    plain
}

fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs.iter().find(|found| &*found.name.local == name).map(|found| &*found.value)
}

fn tokenize(html: &str, take: impl FnMut(Token)) {
    let tokenizer = Tokenizer::new(Sink(RefCell::new(take)), Default::default());
    let input = BufferQueue::default();
    input.push_back(html.into());
    while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    tokenizer.end();
}

struct Sink<F>(RefCell<F>);

impl<F: FnMut(Token)> TokenSink for Sink<F> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let raw = match &token {
            // XHTML, which EPUB uses, can close any tag in itself.
            Token::TagToken(tag) if tag.kind == TagKind::StartTag && !tag.self_closing => {
                match &*tag.name {
                    "script" => Some(RawKind::ScriptData),
                    "style" | "iframe" | "noembed" => Some(RawKind::Rawtext),
                    "title" | "textarea" => Some(RawKind::Rcdata),
                    _ => None,
                }
            }
            _ => None,
        };
        self.0.borrow_mut()(token);
        raw.map_or(TokenSinkResult::Continue, TokenSinkResult::RawData)
    }
}

#[cfg(test)]
mod tests;
