//! Which of the model's sentences are worth showing.
//!
//! One that fails the check gives way to the document's own, or is written again from that. One that
//! repeats another, or rests on boilerplate, is left out. A small model takes what comes first for what
//! matters most, so where a kind of document says what matters, code picks the sentences.

use std::sync::LazyLock;

use carrel_error::Result;
use carrel_text::{self as text, Excerpt, Heading, key_sentences};

use super::{
    Task,
    weights::{Weights, prose},
};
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
const WORDS_A_POINT: usize = 28;
const MOST_PICKS: usize = 8;
/// The model's sentence words a pick if it has this share of its words from there.
const SAME_WORDS: f64 = 0.8;
const REWRITTEN_TOKENS: usize = 60;

pub(super) struct Choice<'a> {
    task: &'a Task<'a>,
    headings: &'a [Heading],
    weights: Weights<'a>,
    /// What code would say, if the model is small.
    picks: Vec<Quote>,
    /// What the summary has said so far.
    said: Vec<(Terms, Vetted)>,
    has_point: bool,
}

/// A sentence of a note, with those that lean on it.
struct Thought {
    /// Those that passed, up to the first that did not.
    sound: Vec<Vetted>,
    failed: Vec<Vetted>,
    place: usize,
    weight: f64,
}

impl<'a> Choice<'a> {
    /// No point is to repeat what is `shown` already.
    pub fn new(
        task: &'a Task<'a>,
        (headings, cues): (&'a [Heading], &'a [String]),
        shown: Vec<Vetted>,
        picks_too: bool,
    ) -> Self {
        let mut prose = prose(task.pages);
        let weights = Weights::new(&prose, headings, cues);
        let said = shown.into_iter().map(|it| (terms(&it.text), it)).collect();
        let mut choice =
            Self { task, headings, weights, picks: Vec::new(), said, has_point: false };
        if picks_too {
            prose.retain(|it| !choice.is_repeat(&Vetted::quoting(it)));
            let count = MOST_PICKS.min(task.words() / WORDS_A_POINT);
            choice.picks = choice.weights.clone().pick(prose, count);
        }
        choice
    }

    pub fn has_picks(&self) -> bool {
        !self.picks.is_empty()
    }

    pub fn has_said_nothing(&self) -> bool {
        self.said.is_empty()
    }

    /// The points of a note on `source`, in order. Unless code has picked some, they end after about
    /// so many `words`.
    pub async fn choose(
        &mut self,
        writer: &mut Writer<'_>,
        note: &str,
        source: &[Excerpt],
        words: usize,
    ) -> Result<Vec<Vetted>> {
        let thoughts = self.thoughts(writer, note, source).await;
        if self.has_picks() {
            return self.by_picks(writer, thoughts, source).await;
        }
        let is_full = |chosen: &[(usize, Vetted)]| {
            !chosen.is_empty()
                && chosen.iter().map(|it| length(&it.1)).sum::<usize>() + SLACK >= words
        };
        let mut chosen = Vec::new();
        for thought in &thoughts {
            if !is_full(&chosen) {
                let taken = thought.sound.iter().map_while(|it| self.take(it.clone(), source));
                chosen.extend(taken.map(|it| (thought.place, it)));
            }
        }
        let evidence = LazyLock::new(|| Evidence::new(source, ""));
        for Thought { failed, place, .. } in thoughts {
            for worded in failed {
                if !is_full(&chosen) {
                    let other = self.replace(writer, worded, &evidence, chosen.is_empty()).await?;
                    chosen.extend(other.and_then(|it| self.take(it, source)).map(|it| (place, it)));
                }
            }
        }
        chosen.sort_by_key(|it| it.0);
        let mut chosen = Vec::from_iter(chosen.into_iter().map(|it| it.1));
        if chosen.is_empty() && self.task.asked.plan.focus.is_empty() && self.task.talk.is_none() {
            let quotes =
                key_sentences(source, 5).into_iter().map(|excerpt| Quote { excerpt, lead: None });
            let quotes = Vec::from_iter(quotes.filter(is_quotable));
            chosen.extend(quotes.iter().find_map(|own| self.take(Vetted::quoting(own), source)));
        }
        Ok(chosen)
    }

    /// For each of code's picks in `source`: the model's shorter sentence on it, or else the pick itself.
    async fn by_picks(
        &mut self,
        writer: &mut Writer<'_>,
        thoughts: Vec<Thought>,
        source: &[Excerpt],
    ) -> Result<Vec<Vetted>> {
        let is_in = |own: &Excerpt, all: &Excerpt| {
            own.page.number == all.page.number && all.bytes().contains(&own.bytes().start)
        };
        let here = self.picks.iter().filter(|it| source.iter().any(|all| is_in(&it.excerpt, all)));
        let (here, mut chosen) = (Vec::from_iter(here.cloned()), Vec::new());
        let worded =
            Vec::from_iter(thoughts.into_iter().filter_map(|it| it.sound.into_iter().next()));
        for pick in here {
            let (place, own) = (pick.excerpt.citation(), terms(&pick.said()));
            let is_on_it = |it: &&Vetted| {
                let said = terms(&it.text);
                it.finding.citations.first() == Some(&place)
                    && said.intersection(&own).count() as f64 >= SAME_WORDS * said.len() as f64
            };
            let point = match worded.iter().find(is_on_it) {
                Some(worded) => Some(worded.clone()),
                None if is_quotable(&pick) => Some(Vetted::quoting(&pick)),
                None => self.rewrite(writer, &pick).await?,
            };
            chosen.extend(point.and_then(|it| self.take(it, source)));
        }
        chosen.sort_by_key(|it| it.source(source).map(|it| (it.page.number, it.bytes().start)));
        Ok(chosen)
    }

    /// Each of them checked, and the weightiest first.
    async fn thoughts(
        &self,
        writer: &mut Writer<'_>,
        note: &str,
        source: &[Excerpt],
    ) -> Vec<Thought> {
        let evidence = writer.record.evidence(source, "");
        let mut thoughts = Vec::new();
        for (place, sentences) in text::sentences(note).chunk_by(|_, next| leans(next)).enumerate()
        {
            let (mut sound, mut failed) = (Vec::new(), Vec::new());
            // One that leans on a sentence that did not pass may not stand.
            let mut may_stand = !leans(sentences[0]);
            // Only one sentence can stand for a pick.
            let wanted = if self.has_picks() { &sentences[..1] } else { sentences };
            for sentence in wanted.iter().map(|it| self.without_heading(it)) {
                let worded = match &self.task.talk {
                    _ if !is_sentence(sentence) => None,
                    Some(talk) => talk.vet(writer, sentence, source, self.task.has_labels()).await,
                    None => Vetted::new(sentence, &evidence, writer.record.judge).await,
                };
                may_stand &= worded.as_ref().is_some_and(Vetted::passes);
                if may_stand { &mut sound } else { &mut failed }.extend(worded);
            }
            let first = sound.iter().chain(&failed).next();
            let weight = first.map(|it| self.weights.of(&it.text, it.source(source).as_ref()));
            thoughts.extend(weight.map(|weight| Thought { sound, failed, place, weight }));
        }
        thoughts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        thoughts
    }

    /// What can take the place of a sentence that failed. A slow model writes it again only if it
    /// `is_needed`, because the note has given nothing else.
    async fn replace(
        &self,
        writer: &mut Writer<'_>,
        failed: Vetted,
        evidence: &Evidence<'_>,
        is_needed: bool,
    ) -> Result<Option<Vetted>> {
        let grounds = evidence.grounds(&failed.text, false);
        let own = grounds.quotes.into_iter().next().filter(|_| grounds.first_share >= SAME_POINT);
        let may_stand = is_needed && failed.is_faultless() && !leans(&failed.text);
        match own {
            // Talk can't be quoted as a summary. An unsure sentence is better only than none at all.
            _ if self.task.talk.is_some() => Ok((may_stand && !self.has_point).then_some(failed)),
            Some(own) if is_quotable(&own) => Ok(Some(Vetted::quoting(&own))),
            Some(own) if is_needed || writer.traits.pays_to_rewrite() => {
                self.rewrite(writer, &own).await
            }
            _ => Ok(None),
        }
    }

    async fn rewrite(&self, writer: &mut Writer<'_>, own: &Quote) -> Result<Option<Vetted>> {
        if self.is_idle(&own.excerpt) {
            return Ok(None);
        }
        let turns = self.task.brief.plainly(&own.in_words());
        let reply = self.task.jot(writer, turns, REWRITTEN_TOKENS).await?;
        let sources = Vec::from_iter(own.lead.iter().chain([&own.excerpt]).cloned());
        let evidence = writer.record.evidence(&sources, "");
        Ok(Vetted::first_of(&reply, &evidence, writer.record.judge).await.filter(Vetted::passes))
    }

    /// `None` if it is not worth showing.
    fn take(&mut self, point: Vetted, source: &[Excerpt]) -> Option<Vetted> {
        if self.is_repeat(&point) || point.source(source).is_some_and(|it| self.is_idle(&it)) {
            return None;
        }
        self.said.push((terms(&point.text), point.clone()));
        self.has_point = true;
        Some(point)
    }

    fn is_repeat(&self, point: &Vetted) -> bool {
        let own = terms(&point.text);
        self.said.iter().any(|(other, earlier)| {
            let shared = own.intersection(other).count() as f64;
            let has_same_source =
                earlier.finding.citations.first() == point.finding.citations.first();
            shared >= REPEATED * own.len() as f64 * if has_same_source { 0.5 } else { 1.0 }
        })
    }

    /// Boilerplate stays in a summary that is to go through all sections, or into one subject.
    fn is_idle(&self, source: &Excerpt) -> bool {
        let plan = self.task.asked.plan;
        plan.length != SummaryLength::Sections && plan.focus.is_empty() && source.is_boilerplate()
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
pub(super) fn length(point: &Vetted) -> usize {
    point.text.split_whitespace().count().max(point.text.len() / 10)
}
