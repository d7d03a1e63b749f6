//! A chat as a web page that can neither fetch nor run anything.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use super::markdown;
use crate::{
    api::{Chat, Citation, Role},
    wording,
};

const HEAD: &str = r#"<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>
:root { color-scheme: light dark }
body { max-width: 42rem; margin: 3rem auto; padding: 0 1rem; font: 1.05rem/1.55 Georgia, serif }
h2 { margin-top: 2rem; font: 600 0.9rem system-ui, sans-serif }
.question, blockquote p { white-space: pre-wrap }
blockquote { margin: 1rem 0; padding-left: 1rem; border-left: 3px solid #8886; font-size: 0.9rem }
.note { font: 0.8rem system-ui, sans-serif; opacity: 0.75 }
td, th { padding: 0.2rem 0.6rem; border-bottom: 1px solid #8886 }
</style>
"#;

pub(super) fn page(chat: &Chat) -> String {
    let mut text = format!("{HEAD}<title>{0}</title>\n<h1>{0}</h1>\n", escaped(&chat.title));
    for message in &chat.messages {
        text += &format!("<h2>{}</h2>\n", wording::speaker(message));
        text += &match message.role {
            Role::User => format!("<p class=\"question\">{}</p>\n", escaped(&message.text)),
            Role::Assistant => rendered(&markdown::reply(message)),
        };
        for citation @ Citation { file, .. } in &message.details.citations {
            let place = wording::source_place(citation);
            text += &format!(
                "<blockquote><p>{}</p><cite>{}</cite></blockquote>\n",
                escaped(&wording::quote_with_header(citation)),
                escaped(&format!("{file}, {place}"))
            );
        }
        let notes = wording::about(message).into_iter();
        text.extend(notes.map(|note| format!("<p class=\"note\">{}</p>\n", escaped(&note))));
    }
    text
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    html::push_html(&mut escaped, [Event::Text(text.into())].into_iter());
    escaped
}

/// As in the window: raw HTML shows as text, and nothing can fetch or navigate.
fn rendered(markdown: &str) -> String {
    let events =
        Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Link | TagEnd::Image) => None,
            event => Some(event),
        });
    let mut text = String::new();
    html::push_html(&mut text, events);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_keeps_its_money_and_loses_all_that_could_fetch_or_run() {
        let reply =
            "From ~$5 to ~$9, **net**. ![a](http://x/a) [b](javascript:c) <script>d</script>";
        assert_eq!(
            rendered(reply),
            "<p>From ~$5 to ~$9, <strong>net</strong>. a b &lt;script&gt;d&lt;/script&gt;</p>\n"
        );
    }
}
