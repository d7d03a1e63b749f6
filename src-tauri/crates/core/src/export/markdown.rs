//! A chat as Markdown. The program that shows it would fetch an image or a video, whose address a
//! document can dictate, so the user's text stays text and a reply keeps only its formatting.

use std::collections::BTreeSet;

use carrel_text::as_markdown;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::{
    api::{Chat, Citation, Message, Role},
    wording,
};

pub(super) fn chat(chat: &Chat) -> String {
    let mut text =
        format!("# {}\n\n", as_markdown(&chat.title.replace('\n', " ")).replace(" #", " \\#"));
    for message in &chat.messages {
        let body = match message.role {
            Role::User => as_markdown(&message.text),
            Role::Assistant => reply(message),
        };
        text += &format!("## {}\n\n{body}\n\n", wording::speaker(message));
        for citation @ Citation { file, .. } in &message.details.citations {
            let place = wording::source_place(citation);
            let quote = wording::quote_with_header(citation);
            let source = as_markdown(&format!("{quote}\n\n— {file}, {place}"));
            text.extend(source.lines().map(|line| format!("> {line}\n")));
            text += "\n";
        }
        text.extend(wording::about(message).iter().map(|note| as_markdown(note) + "\n\n"));
    }
    text
}

/// With its marks.
pub(super) fn reply(message: &Message) -> String {
    inert(wording::marked(message, |claim| {
        wording::marks(claim, message).iter().map(|mark| as_markdown(mark)).collect()
    }))
}

/// Turns HTML, images and links into the text that they are written as, and closes code that was
/// left open, which would take in all that follows.
fn inert(mut markdown: String) -> String {
    // Escaping one thing can bring out another that stood inside it.
    loop {
        let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter();
        let definitions = events.reference_definitions().iter().map(|(_, it)| it.span.clone());
        let mut live = Vec::from_iter(definitions);
        live.extend(events.filter_map(|(event, bytes)| match event {
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => Some(bytes),
            _ => None,
        }));
        let openings = live.into_iter().flat_map(|bytes| {
            markdown[bytes.clone()].match_indices(['<', '[']).map(move |(at, _)| bytes.start + at)
        });
        let openings = BTreeSet::from_iter(openings);
        if openings.is_empty() {
            break;
        }
        let character = |(at, c): (usize, char)| match c {
            '<' if openings.contains(&at) => "&lt;".into(),
            '[' if openings.contains(&at) => "&#91;".into(),
            _ => c.to_string(),
        };
        markdown = markdown.char_indices().map(character).collect();
    }
    let probe = format!("{markdown}\n\n.");
    let open_fence = Parser::new(&probe).into_offset_iter().find_map(|(event, bytes)| {
        let is_fenced = matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
        let code = probe[bytes.clone()].trim_start();
        let fence = code.chars().take_while(|&c| code.starts_with(c));
        (is_fenced && bytes.end == probe.len()).then(|| String::from_iter(fence))
    });
    markdown + &open_fence.map(|fence| format!("\n{fence}")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::TagEnd;

    use super::*;

    fn random_markdown(random: &mut fastrand::Rng) -> String {
        let parts = [
            "<IMG SRC=x>",
            "<video>",
            "<div>",
            "<!--",
            "![a](b)",
            "[a]",
            ": b",
            "(b)",
            "<http://a>",
            "*",
            "_",
            "`",
            "```",
            "~~",
            "\\",
            "&amp;",
            "# ",
            "> ",
            "- ",
            "1. ",
            "=",
            "|",
            "\n",
            "\n\n",
            "    ",
            " ",
            "é",
            "a",
        ];
        (0..random.usize(..12)).map(|_| parts[random.usize(..parts.len())]).collect()
    }

    fn events(markdown: &str) -> Parser<'_> {
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
    }

    #[test]
    fn any_text_shows_as_it_was_typed() {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..5000 {
            let text = random_markdown(&mut random);
            let markdown = as_markdown(&text);
            let shown = events(&markdown).map(|event| match event {
                Event::Text(text) => text.into_string(),
                Event::HardBreak | Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {
                    String::new()
                }
                other => panic!("{other:?} in {markdown:?}"),
            });
            let bare = |text: String| text.replace(char::is_whitespace, "");
            assert_eq!(bare(shown.collect()), bare(text));
        }
        assert_eq!(
            as_markdown("lease_v2.pdf: $1,200 (net) - 3.5%"),
            "lease_v2.pdf: $1,200 (net) - 3.5%"
        );
    }

    #[test]
    fn no_replies_can_fetch_or_swallow_what_follows_and_formatting_stays() {
        let mut random = fastrand::Rng::with_seed(12);
        for _ in 0..5000 {
            let replies = [(); 2].map(|()| inert(random_markdown(&mut random)) + "\n\n## You\n\n");
            let file = replies.concat();
            let is_live = |event: Event| {
                matches!(
                    event,
                    Event::Html(_)
                        | Event::InlineHtml(_)
                        | Event::Start(Tag::Link { .. } | Tag::Image { .. })
                )
            };
            assert!(!events(&file).any(is_live), "{file:?}");
            assert_eq!(
                events(&file).filter(|it| *it == Event::Text("You".into())).count(),
                2,
                "{file:?}"
            );
        }
        let formatted = "**Rent** is < 5 [2019], as in `<b>`.";
        assert_eq!(inert(formatted.into()), formatted);
    }
}
