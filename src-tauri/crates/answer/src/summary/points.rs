//! Setting the main points out, each under the document's own heading or its speaker's name.

use carrel_error::Result;
use carrel_text::{self as text, Excerpt, Heading, as_markdown};

use super::{
    Task,
    choice::{Choice, length},
};
use crate::{
    headings,
    vetted::{LONGEST_FACT, Vetted, leans},
    writer::Writer,
};

const NOTHING_NEW: &str = "No new point on this part passed the check.";

pub(super) struct Points<'a> {
    task: &'a Task<'a>,
    pub choice: Choice<'a>,
    has_begun: bool,
    /// Of the last point.
    under: Option<Label<'a>>,
}

/// What a point stands under: a heading, or in a transcript the speaker's name.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Label<'a> {
    order: usize,
    text: &'a str,
}

impl<'a> Points<'a> {
    pub fn new(task: &'a Task<'a>, choice: Choice<'a>) -> Self {
        Self { task, choice, has_begun: false, under: None }
    }

    /// Adds the points of a note on `source` as a paragraph or several, under `title` if it has one.
    /// They end after about so many `words`, and their number is given back.
    pub async fn show(
        &mut self,
        writer: &mut Writer<'_>,
        note: &str,
        source: &[Excerpt],
        title: Option<String>,
        words: usize,
    ) -> Result<usize> {
        let has_facts = writer
            .record
            .rest
            .key_facts
            .iter()
            .flatten()
            .any(|it| it.document == self.task.document.id && !it.facts.is_empty());
        let points = self.choice.choose(writer, note, source, words).await?;
        let count = points.iter().map(length).sum();
        let mut filed = Vec::<(Option<Label>, Vetted)>::new();
        for point in points {
            let own = point.source(source).and_then(|it| self.label_of(&point, &it));
            // What one speaker said must never stand under another's name.
            let goes_on = self.task.talk.is_none() && leans(&point.text);
            let before = filed.last().filter(|_| goes_on).map(|it| it.0);
            filed.push((before.unwrap_or(own), point));
        }
        filed.sort_by_key(|it| it.0.map(|it| it.order));

        let record = &mut writer.record;
        let is_section = title.is_some();
        let usual =
            (has_facts && !self.has_begun && !filed.is_empty()).then(|| "Main points".into());
        if let Some(title) = title.or(usual) {
            record.head(&format!("#### {}", as_markdown(&title)));
            self.under = None;
        }
        if is_section && filed.is_empty() {
            record.edit(|draft| draft.insert(NOTHING_NEW));
        }
        for paragraph in filed.chunk_by(|a, b| a.0 == b.0) {
            let label = paragraph[0].0;
            if label.is_none() || label != self.under {
                record.separate();
                if let Some(text) = label.map(|it| it.text) {
                    let stop = if text::ends_sentence(text) { "" } else { "." };
                    record.edit(|draft| draft.append(&format!("**{}{stop}** ", as_markdown(text))));
                }
            }
            (self.under, self.has_begun) = (label, true);
            for (_, point) in paragraph {
                record.add(point.clone(), " ").await;
            }
        }
        Ok(count)
    }

    /// Names the clauses that have no point, so that none is taken to be missing from the document.
    /// Adds its first words, if nothing else has come of its notes.
    pub async fn finish(&mut self, writer: &mut Writer<'_>) {
        let others = self.choice.passed_over().into_iter().filter_map(|heading| {
            let page = self.task.pages.iter().find(|it| it.page.number == heading.page)?;
            let place = page.at(heading.bytes.clone()).filter(|it| !it.is_boilerplate())?;
            Some((headings::subject(heading), place))
        });
        let (names, places): (Vec<_>, Vec<_>) = others.unzip();
        if !names.is_empty() {
            writer.record.separate();
            writer.record.edit(|draft| draft.append("**Other clauses.** "));
            writer.record.add(Vetted::by_code(names.join("; "), &places), "").await;
        }
        let first = self.task.prose.sentences.first();
        if let Some(first) = first.filter(|_| self.choice.has_said_nothing()) {
            writer.record.add(Vetted::quoting(first, LONGEST_FACT), "").await;
        }
    }

    /// The innermost heading. A point that names a speaker itself needs none.
    fn label_of(&self, point: &Vetted, source: &Excerpt) -> Option<Label<'a>> {
        if !self.task.has_labels() {
            return None;
        }
        if let Some(talk) = &self.task.talk {
            let (text, _) =
                talk.spoken(source).filter(|_| !talk.is_about_a_speaker(&point.text))?;
            return Some(Label { order: 0, text });
        }
        // A heading that comes again and again says less than the one above it.
        let is_unique =
            |own: &Heading| self.task.headings.iter().filter(|it| it.text == own.text).count() == 1;
        let (order, heading) = Heading::over(self.task.headings, source)
            .into_iter()
            .max_by_key(|it| is_unique(it.1))?;
        Some(Label { order, text: headings::subject(heading) })
    }
}
