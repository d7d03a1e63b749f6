//! A chat as a file that stands on its own, with its quotes, files and pages.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use crate::{Carrel, Chat, Citation, Error, ExportFormat, Message, Result, Role, wording};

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

impl ExportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Json => "json",
        }
    }
}

impl Carrel {
    /// The versions that are shown, without thinking or the draft.
    pub fn export_chat(&self, id: &str, format: ExportFormat) -> Result<String> {
        let mut chat = Chat { draft: String::new(), ..self.chat(id)? };
        chat.messages.iter_mut().for_each(|message| message.details.thinking = None);
        match format {
            ExportFormat::Markdown => Ok(markdown(&chat)),
            ExportFormat::Html => Ok(page(&chat)),
            ExportFormat::Json => serde_json::to_string(&chat).map_err(Error::failed),
        }
    }
}

fn notes(message: &Message) -> Vec<String> {
    let coverage = message.details.coverage.iter().map(wording::coverage);
    wording::ending(message)
        .map(String::from)
        .into_iter()
        .chain(coverage)
        .chain(wording::provenance(message))
        .collect()
}

fn markdown(chat: &Chat) -> String {
    let mut text = format!("# {}\n\n", chat.title);
    for message in &chat.messages {
        text +=
            &format!("## {}\n\n{}\n\n", wording::speaker(message), wording::cited_message(message));
        for Citation { file, page, quote, .. } in &message.details.citations {
            text += &format!("> {}\n>\n> — {file}, p. {page}\n\n", quote.replace('\n', "\n> "));
        }
        text.extend(notes(message).into_iter().map(|note| note + "\n\n"));
    }
    // The program that shows the file would fetch an image, whose address a document can dictate.
    text.replace("![", "!\\[").replace("<img", "&lt;img")
}

fn page(chat: &Chat) -> String {
    let mut text = format!("{HEAD}<title>{0}</title>\n<h1>{0}</h1>\n", escaped(&chat.title));
    for message in &chat.messages {
        text += &format!("<h2>{}</h2>\n", wording::speaker(message));
        text += &match message.role {
            Role::User => format!("<p class=\"question\">{}</p>\n", escaped(&message.text)),
            Role::Assistant => inert_html(&wording::cited_message(message)),
        };
        for Citation { file, page, quote, .. } in &message.details.citations {
            text += &format!(
                "<blockquote><p>{}</p><cite>{}, p. {page}</cite></blockquote>\n",
                escaped(quote),
                escaped(file)
            );
        }
        text.extend(
            notes(message).iter().map(|note| format!("<p class=\"note\">{}</p>\n", escaped(note))),
        );
    }
    text
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    html::push_html(&mut escaped, [Event::Text(text.into())].into_iter());
    escaped
}

/// As in the window: raw HTML shows as text, and nothing can fetch or navigate.
fn inert_html(markdown: &str) -> String {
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
            inert_html(reply),
            "<p>From ~$5 to ~$9, <strong>net</strong>. a b &lt;script&gt;d&lt;/script&gt;</p>\n"
        );
    }
}
