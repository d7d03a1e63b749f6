//! A reply's Markdown as a memo's blocks, with a footnote after each claim. No link, image or HTML
//! comes through as anything but its words.

use std::{iter::Peekable, mem, ops::Range, vec};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{
    api::{Claim, Memo, MemoBlock, MemoLook, MemoRole, MemoSpan, Message, Verdict, Wording},
    wording,
};

/// Words that one of the last so many footnotes has are not quoted again.
const NEARBY: usize = 2;

impl Memo {
    /// Its own headings get the role `heading`.
    pub(super) fn add_statements(&mut self, message: &Message, heading: MemoRole) {
        let mut end = 0;
        let ends = wording::claims(message).map(|(claim, text)| {
            end += text.len();
            (end, claim)
        });
        let mut reading = Reading {
            claims: Vec::from_iter(ends).into_iter().peekable(),
            memo: self,
            message,
            role: MemoRole::Paragraph,
            look: MemoLook::Plain,
            numbers: Vec::new(),
            spans: Vec::new(),
            rows: Vec::new(),
        };
        for (event, bytes) in
            Parser::new_ext(&message.text, Options::ENABLE_TABLES).into_offset_iter()
        {
            reading.take(event, bytes, heading);
        }
        reading.end_block(message.text.len());
        let (Wording { tally, outcome, coverage, .. }, details) =
            (&message.wording, &message.details);
        // With every statement supported, the footnotes say all that the count would.
        let tally = tally.iter().filter(|_| details.claims.iter().any(|it| !it.supported));
        // A sentence or a cell is kept without it.
        let coverage = coverage.iter().filter(|_| !details.coverage.is_empty());
        let about =
            Vec::from_iter(tally.chain(outcome).chain(&details.notes).chain(coverage).cloned());
        self.add(MemoRole::Aside, &about.join(" "));
    }
}

struct Reading<'a> {
    memo: &'a mut Memo,
    message: &'a Message,
    /// Those that are still to come, each after the byte where it ends.
    claims: Peekable<vec::IntoIter<(usize, &'a Claim)>>,
    role: MemoRole,
    look: MemoLook,
    /// For each open list, the number of its next item if it has numbers.
    numbers: Vec<Option<u64>>,
    spans: Vec<MemoSpan>,
    rows: Vec<Vec<Vec<MemoSpan>>>,
}

impl Reading<'_> {
    fn take(&mut self, event: Event, bytes: Range<usize>, heading: MemoRole) {
        match event {
            Event::Text(text) if *text == self.message.text[bytes.clone()] => {
                let mut at = bytes.start;
                while let Some(end) =
                    self.claims.peek().map(|it| it.0).filter(|&it| it <= bytes.end)
                {
                    self.words(&self.message.text[at..end.max(at)]);
                    at = end.max(at);
                    self.mark_up_to(end);
                }
                self.words(&self.message.text[at..bytes.end]);
            }
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.words(&text);
                self.mark_up_to(bytes.end);
            }
            Event::SoftBreak => self.words(" "),
            Event::HardBreak => self.words("\n"),
            Event::Start(Tag::Strong) => self.look = MemoLook::Bold,
            Event::Start(Tag::Emphasis) => self.look = MemoLook::Italic,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => {
                self.look = MemoLook::Plain;
                self.mark_up_to(bytes.end);
            }
            Event::Start(Tag::Heading { .. }) => self.role = heading,
            Event::Start(Tag::BlockQuote(_)) => self.role = MemoRole::Quote,
            Event::Start(Tag::List(first)) => {
                self.end_block(bytes.start);
                self.numbers.push(first);
            }
            Event::End(TagEnd::List(_)) => drop(self.numbers.pop()),
            Event::Start(Tag::Item) => match self.numbers.last_mut() {
                Some(Some(number)) => {
                    *number += 1;
                    self.spans.push(MemoLook::Plain.of(format!("{}. ", *number - 1)));
                }
                _ => self.role = MemoRole::Item,
            },
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                self.mark_up_to(bytes.end + 1);
                let cell = mem::take(&mut self.spans);
                self.rows.last_mut().into_iter().zip([cell]).for_each(|(row, cell)| row.push(cell));
            }
            Event::End(TagEnd::Table) => {
                self.memo.blocks.push(MemoBlock::Table { rows: mem::take(&mut self.rows) });
            }
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock,
            ) => self.end_block(bytes.end),
            _ => {}
        }
    }

    fn words(&mut self, more: &str) {
        match self.spans.last_mut() {
            Some(MemoSpan::Words { text, look }) if *look == self.look => *text += more,
            _ => self.spans.extend((!more.is_empty()).then(|| self.look.of(more))),
        }
    }

    /// A mark other than supported stands in the text, where no one can miss it.
    fn mark_up_to(&mut self, byte: usize) {
        while let Some((_, claim)) = self.claims.next_if(|it| it.0 <= byte) {
            let verdict = wording::verdict_of(claim);
            if verdict.is_some_and(|it| it != Verdict::Supported) {
                self.spans
                    .push(MemoLook::Italic.of(format!(" [{}]", wording::verdict_label(verdict))));
            }
            let cited =
                claim.citations.iter().filter_map(|&at| self.message.details.citations.get(at));
            let doubts = claim.doubts.iter().map(|it| format!("Note: {it}."));
            let has_seen = |words: &str| {
                let is_quoted = claim.text.starts_with('“') && claim.text.contains(words);
                is_quoted
                    || self.memo.footnotes.iter().rev().take(NEARBY).any(|it| it.contains(words))
            };
            let sources = cited.map(|it| wording::footnote(it, has_seen));
            let footnote = Vec::from_iter(sources.chain(doubts)).join(" ");
            if !footnote.is_empty() {
                self.spans.push(self.memo.footnote(footnote));
            }
        }
    }

    fn end_block(&mut self, byte: usize) {
        self.mark_up_to(byte);
        let (role, spans) =
            (mem::replace(&mut self.role, MemoRole::Paragraph), mem::take(&mut self.spans));
        self.memo.blocks.extend((!spans.is_empty()).then_some(MemoBlock::Text { role, spans }));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{memos::markdown, stored::tests::reply};

    #[test]
    fn each_claim_gets_its_footnote_and_a_doubtful_one_its_mark() {
        let claim = |text, verdict| json!({"text": text, "citations": [0], "supported": verdict == "supported", "verdict": verdict, "doubts": []});
        let details = json!({
            "found": true,
            "citations": [{"document": "d", "file": "a.pdf", "page": 2, "quote": "Rent\nis $5."}],
            "claims": [claim("Rent is **$5.**", "supported"), claim("It is due.", "unsure"), claim("See ![a](http://x).", "supported"), claim("“Rent is $5.”", "supported")],
        });
        let mut memo = Memo { title: "Rent".into(), ..Memo::default() };
        let text =
            "### Terms\n\nRent is **$5.** It is due. So:\n\n- See ![a](http://x).\n- “Rent is $5.”";
        memo.add_statements(&reply(text, details), MemoRole::Heading);

        let (source, place) = ("a.pdf, p. 2: “Rent is $5.”", "a.pdf, p. 2.");
        assert_eq!(
            markdown::write(&memo),
            format!(
                "# Rent\n\n## Terms\n\nRent is **$5.**[^1] It is due. *\\[unsure]*[^2] So:\n\n- See a.[^3]\n- “Rent is $5.”[^4]\n\n\
                 *3 of 4 statements supported.*\n\n[^1]: {source}\n[^2]: {place}\n[^3]: {place}\n[^4]: {place}\n"
            )
        );
    }
}
