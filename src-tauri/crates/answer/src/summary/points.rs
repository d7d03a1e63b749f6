//! From the model's notes to the main points that are shown.
//!
//! A sentence that fails the check gives way to the document's own, or is written again from that.
//! One that repeats another, or rests on boilerplate, is left out.

use std::{collections::HashMap, mem};

use carrel_error::Result;
use carrel_text::{self as text, Excerpt, Heading, as_markdown, key_sentences};

use super::Task;
use crate::{
    check::{Evidence, Quote, without_list_mark},
    english::{Terms, Word, terms, words},
    headings,
    plan::SummaryLength,
    vetted::{Vetted, is_quotable, leans},
    writer::Writer,
};

/// A sentence with this share of its words in an earlier one is a repeat.
const REPEATED: f64 = 0.7;
/// A sentence of the source stands in for the model's only if it has this share of that.
const SAME_POINT: f64 = 0.5;
/// With fewer words left than this, no further sentence is begun.
const SLACK: usize = 10;
const REWRITTEN_TOKENS: usize = 60;
const NOTHING_NEW: &str = "No new point on this part passed the check.";

pub(super) struct Points<'a> {
    task: &'a Task<'a>,
    headings: Vec<Heading>,
    /// How often the document has each term.
    frequency: HashMap<String, u32>,
    /// What the summary has said so far, and whether any of that is a point.
    said: Vec<(Terms, Vetted)>,
    has_begun: bool,
    /// The index of the heading that the last point stands under.
    under: Option<usize>,
}

impl<'a> Points<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        let headings = headings::of(task.pages);
        let mut frequency = HashMap::new();
        for word in task.pages.iter().flat_map(|it| words(it.text())).filter(Word::is_telling) {
            *frequency.entry(word.term).or_default() += 1;
        }
        Self { task, headings, frequency, said: Vec::new(), has_begun: false, under: None }
    }

    /// Where each heading starts, as a page and a byte.
    pub fn breaks(&self) -> Vec<(u32, usize)> {
        self.headings.iter().map(|it| (it.page, it.bytes.start)).collect()
    }

    /// No point is to repeat these.
    pub fn note_shown(&mut self, sentences: impl IntoIterator<Item = Vetted>) {
        self.said.extend(sentences.into_iter().map(|it| (terms(&it.text), it)));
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
        let points = self.choose(writer, note, source, words).await?;
        let count = points.iter().map(length).sum();
        let mut filed = Vec::<(Option<usize>, Vetted)>::new();
        for point in points {
            let own = point.source(source).and_then(|it| self.heading_of(&it));
            let before = filed.last().filter(|_| leans(&point.text)).map(|it| it.0);
            filed.push((before.unwrap_or(own), point));
        }
        filed.sort_by_key(|it| it.0);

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
            let heading = paragraph[0].0;
            if heading.is_none() || heading != self.under {
                record.separate();
                if let Some(text) = heading.map(|at| headings::subject(&self.headings[at])) {
                    let stop = if text::ends_sentence(text) { "" } else { "." };
                    record.edit(|draft| draft.append(&format!("**{}{stop}** ", as_markdown(text))));
                }
            }
            (self.under, self.has_begun) = (heading, true);
            for (_, point) in paragraph {
                record.add(point.clone(), " ").await;
            }
        }
        Ok(count)
    }

    /// Adds the document's first words, if nothing else has come of its notes.
    pub async fn finish(&mut self, writer: &mut Writer<'_>) {
        let first = self
            .task
            .pages
            .iter()
            .find_map(|it| Evidence::new(std::slice::from_ref(it), "").quotes().next());
        if let Some(first) = first.filter(|_| self.said.is_empty()) {
            writer.record.add(Vetted::quoting(&first), "").await;
        }
    }

    async fn choose(
        &mut self,
        writer: &mut Writer<'_>,
        note: &str,
        source: &[Excerpt],
        words: usize,
    ) -> Result<Vec<Vetted>> {
        let evidence = writer.record.evidence(source, "");
        let is_full = |chosen: &[Vetted]| {
            !chosen.is_empty() && chosen.iter().map(length).sum::<usize>() + SLACK >= words
        };
        let (mut chosen, mut places, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        for (place, thought) in self.by_weight(note) {
            if is_full(&chosen) {
                break;
            }
            // One that leans on a sentence that was not chosen may not stand.
            let mut may_stand = !leans(thought[0]);
            for sentence in thought {
                let (sentence, follows) =
                    (self.without_heading(sentence), mem::take(&mut may_stand));
                if !is_sentence(sentence) {
                    continue;
                }
                match Vetted::new(sentence, &evidence, writer.record.judge).await {
                    Some(worded) if follows && worded.passes() => {
                        may_stand = self.take(worded, source, &mut chosen)
                    }
                    worded => failed.extend(worded.map(|it| (place, it))),
                }
            }
            places.resize(chosen.len(), place);
        }
        for (place, worded) in failed {
            if !is_full(&chosen) {
                self.replace(writer, worded, (&evidence, source), &mut chosen).await?;
                places.resize(chosen.len(), place);
            }
        }
        let mut ordered = Vec::from_iter(places.into_iter().zip(chosen));
        ordered.sort_by_key(|it| it.0);
        let mut chosen = Vec::from_iter(ordered.into_iter().map(|it| it.1));
        if chosen.is_empty() && self.task.asked.plan.focus.is_empty() {
            let quotes =
                key_sentences(source, 5).into_iter().map(|excerpt| Quote { excerpt, lead: None });
            let quotes = Vec::from_iter(quotes.filter(|it| self.may_quote(it)));
            quotes.iter().any(|own| self.take(Vetted::quoting(own), source, &mut chosen));
        }
        Ok(chosen)
    }

    /// Chooses what can take the place of a sentence that failed. A slow model writes it again only
    /// if the note has given nothing else, and an unsure one on talk stands only if no note has.
    async fn replace(
        &mut self,
        writer: &mut Writer<'_>,
        failed: Vetted,
        (evidence, source): (&Evidence<'_>, &[Excerpt]),
        chosen: &mut Vec<Vetted>,
    ) -> Result<()> {
        let grounds = evidence.grounds(&failed.text, false);
        let own = grounds.quotes.into_iter().next().filter(|_| grounds.first_share >= SAME_POINT);
        match own {
            Some(own) if self.may_quote(&own) => {
                self.take(Vetted::quoting(&own), source, chosen);
            }
            _ if self.task.is_spoken
                && !self.has_begun
                && chosen.is_empty()
                && failed.is_faultless()
                && !leans(&failed.text) =>
            {
                self.take(failed, source, chosen);
            }
            Some(own) if chosen.is_empty() || writer.traits.pays_to_rewrite() => {
                self.rewrite(writer, &own, source, chosen).await?;
            }
            _ => {}
        }
        Ok(())
    }

    /// A note's sentences, each with those that lean on it, and with its place among them. First come
    /// those that have the most of the words that the document dwells on.
    fn by_weight<'n>(&self, note: &'n str) -> Vec<(usize, Vec<&'n str>)> {
        let sentences = text::sentences(note);
        let mut all = Vec::from_iter(
            sentences.chunk_by(|_, next| leans(next)).map(<[_]>::to_vec).enumerate(),
        );
        let weight = |thought: &[&str]| {
            let own = terms(thought[0]);
            let sum: f64 = own
                .iter()
                .filter_map(|it| self.frequency.get(it))
                .map(|&it| f64::from(it).ln_1p())
                .sum();
            sum / (own.len().max(1) as f64).powf(0.7)
        };
        all.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
        all
    }

    async fn rewrite(
        &mut self,
        writer: &mut Writer<'_>,
        own: &Quote,
        source: &[Excerpt],
        chosen: &mut Vec<Vetted>,
    ) -> Result<()> {
        if self.is_idle(&own.excerpt) {
            return Ok(());
        }
        let turns = self.task.brief.plainly(&own.in_words());
        let reply = self.task.jot(writer, turns, REWRITTEN_TOKENS).await?;
        let sources = Vec::from_iter(own.lead.iter().chain([&own.excerpt]).cloned());
        let again =
            Vetted::first_of(&reply, &writer.record.evidence(&sources, ""), writer.record.judge)
                .await;
        if let Some(again) = again.filter(Vetted::passes) {
            self.take(again, source, chosen);
        }
        Ok(())
    }

    /// False if it is not worth showing.
    fn take(&mut self, point: Vetted, source: &[Excerpt], chosen: &mut Vec<Vetted>) -> bool {
        let own = terms(&point.text);
        let repeats = |(other, earlier): &(Terms, Vetted)| {
            let shared = own.intersection(other).count() as f64;
            let has_same_source =
                earlier.finding.citations.first() == point.finding.citations.first();
            shared >= REPEATED * own.len() as f64 * if has_same_source { 0.5 } else { 1.0 }
        };
        if self.said.iter().any(repeats) || point.source(source).is_some_and(|it| self.is_idle(&it))
        {
            return false;
        }
        self.said.push((own, point.clone()));
        chosen.push(point);
        true
    }

    fn may_quote(&self, own: &Quote) -> bool {
        !self.task.is_spoken && is_quotable(own)
    }

    /// Boilerplate stays in a summary that is to go through all sections, or into one subject.
    fn is_idle(&self, source: &Excerpt) -> bool {
        let plan = self.task.asked.plan;
        plan.length != SummaryLength::Sections && plan.focus.is_empty() && source.is_boilerplate()
    }

    /// The innermost.
    fn heading_of(&self, source: &Excerpt) -> Option<usize> {
        let at = self.headings.iter().rposition(|it| it.holds(source));
        at.filter(|_| self.task.asked.plan.length != SummaryLength::Brief)
    }

    /// A model may start a sentence with the heading that it stood under.
    fn without_heading<'s>(&self, sentence: &'s str) -> &'s str {
        let is_heading = |label: &str| {
            let label = without_list_mark(label).trim_matches('*');
            self.headings.iter().any(|it| headings::subject(it).eq_ignore_ascii_case(label))
        };
        sentence
            .split_once(':')
            .filter(|it| is_heading(it.0))
            .map_or(sentence, |it| it.1.trim_start_matches(['*', ' ']))
    }
}

/// Neither a mere name or number, nor the note's last words where a limit broke them off.
fn is_sentence(line: &str) -> bool {
    let is_plain = |it: &Word| {
        it.is_telling()
            && line[it.bytes.clone()].starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
    };
    (text::ends_sentence(line) || line.ends_with('\n')) && words(line).iter().any(is_plain)
}

/// In words, in a script with no spaces too.
fn length(point: &Vetted) -> usize {
    point.text.split_whitespace().count().max(point.text.len() / 10)
}
