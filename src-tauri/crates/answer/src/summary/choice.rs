//! Which of the model's sentences are worth showing.
//!
//! One that fails the check gives way to the document's own, or is written again from that. One that
//! repeats another, or rests on boilerplate, is left out. A small model takes what comes first for what
//! matters most, so where a kind of document says what matters, code picks the sentences.

use std::sync::LazyLock;

use carrel_error::Result;
use carrel_text::{self as text, Citation, Excerpt, Heading, key_sentences};

use super::{
    Task,
    picks::{Picks, main_clause, points_elsewhere},
    weights::Weights,
};
use crate::{
    check::{Evidence, without_list_mark},
    english::{Terms, Word, terms, words},
    headings,
    plan::SummaryLength,
    prose::Sentence,
    vetted::{LONGEST_POINT, LONGEST_QUOTE, Vetted, is_quotable, leans},
    writer::Writer,
};

/// A sentence with this share of its words in an earlier one is a repeat.
const REPEATED: f64 = 0.7;
/// Two long sentences of one document share many words, and still say different things.
const QUOTE_REPEATED: f64 = 0.85;
/// A sentence of the source stands in for the model's only if it has this share of that.
const SAME_POINT: f64 = 0.5;
/// With fewer words left than this, no further sentence is begun.
const SLACK: usize = 10;
const WORDS_A_POINT: usize = 28;
const WORDS_A_KEY: usize = 80;
/// With fewer, a text tells more than it argues, and none of its sentences stands for the rest.
const FEWEST_HEADINGS: usize = 3;
const MOST_PICKS: usize = 8;
/// The model's sentence words a pick if it has this share of its words from there.
const SAME_WORDS: f64 = 0.9;
const REWRITTEN_TOKENS: usize = 60;
/// In characters: the most of a sentence that the model is given to write again.
const LONGEST_REWRITTEN: usize = 1000;

pub(super) struct Choice<'a> {
    task: &'a Task<'a>,
    weights: Weights<'a>,
    /// What code would say, if the model is small.
    picks: Picks<'a>,
    /// If it has no picks: the document's key sentences. Such a model lists details, and passes over
    /// what the document says of them as a whole.
    keys: Vec<&'a Sentence>,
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
    /// No point is to repeat what is `shown` already. If code `helps` the model, it picks by the `cues`.
    pub fn new(task: &'a Task<'a>, cues: &'a [String], shown: Vec<Vetted>, helps: bool) -> Self {
        let weights = Weights::new(task.prose, task.headings, cues);
        let said = shown.into_iter().map(|it| (terms(&it.text), it)).collect();
        let mut choice = Self {
            task,
            weights,
            picks: Picks::default(),
            keys: Vec::new(),
            said,
            has_point: false,
        };
        if helps && cues.is_empty() && task.headings.len() >= FEWEST_HEADINGS {
            let keys = key_sentences(task.pages, task.words() / WORDS_A_KEY);
            let keys = keys.iter().filter_map(|it| task.prose.holding(it));
            choice.keys = keys.filter(|it| can_stand_in(it)).collect();
        } else if helps && !cues.is_empty() {
            let cited = Vec::from_iter(choice.said.iter().flat_map(|it| &it.1.finding.citations));
            let is_new = |it: &Sentence| {
                let (page, start) = it.position();
                let holds = |own: &&Citation| {
                    own.page == page && own.bytes.as_ref().is_some_and(|it| it.contains(&start))
                };
                !cited.iter().any(holds) && !choice.is_repeat(&Vetted::quoting(it, LONGEST_POINT))
            };
            let count = MOST_PICKS.min(task.words() / WORDS_A_POINT);
            choice.picks = Picks::of(task.prose, choice.weights.clone(), is_new, count);
        }
        choice
    }

    pub fn has_picks(&self) -> bool {
        !self.picks.sentences.is_empty()
    }

    /// Whether the model's words are of no use. A small one drops what limits a rule, such as "to its
    /// knowledge", and the check lets that pass.
    pub fn only_quotes(&self) -> bool {
        self.picks.are_rules && self.has_picks()
    }

    /// The main clauses that nothing in the summary rests on.
    pub fn passed_over(&self) -> Vec<&'a Heading> {
        let sources = self.said.iter().filter_map(|it| it.1.source(self.task.pages));
        let told = Vec::from_iter(sources.filter_map(|it| main_clause(self.task.headings, &it)));
        let others = self.picks.clauses.iter().filter(|it| !told.contains(it));
        others.map(|&at| &self.task.headings[at]).collect()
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
        for key in Vec::from_iter(within(&self.keys, source)) {
            if !is_full(&chosen) {
                let taken = self.take(Vetted::quoting(key, LONGEST_QUOTE), source);
                chosen.extend(taken.map(|it| (0, it)));
            }
        }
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
            let (prose, keys) = (self.task.prose, key_sentences(source, 5));
            let mut quotes =
                keys.iter().filter_map(|it| prose.holding(it)).filter(|it| can_stand_in(it));
            chosen.extend(
                quotes.find_map(|own| self.take(Vetted::quoting(own, LONGEST_QUOTE), source)),
            );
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
        let (here, mut chosen) =
            (Vec::from_iter(within(&self.picks.sentences, source)), Vec::new());
        let worded =
            Vec::from_iter(thoughts.into_iter().filter_map(|it| it.sound.into_iter().next()));
        for pick in here {
            let own = terms(&pick.said);
            let keeps_to_it = |it: &Vetted| {
                let said = terms(&it.text);
                said.intersection(&own).count() as f64 >= SAME_WORDS * said.len() as f64
            };
            let is_on_it = |it: &&Vetted| {
                let rests_on = it.rests_on(self.task.prose, source).map(Sentence::position);
                rests_on == Some(pick.position()) && keeps_to_it(it)
            };
            let point = match worded.iter().find(is_on_it) {
                _ if self.only_quotes() || pick.has_list() => None,
                Some(worded) => Some(worded.clone()),
                None if pick.said.len() <= LONGEST_POINT => None,
                None => self.rewrite(writer, pick).await?.filter(keeps_to_it),
            };
            let point = point.unwrap_or_else(|| Vetted::quoting(pick, LONGEST_POINT));
            chosen.extend(self.take(point, source));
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
                may_stand &= worded.as_ref().is_some_and(|it| self.passes(it, source));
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
        let own = own.and_then(|it| self.task.prose.holding(&it.excerpt));
        let may_stand = is_needed && failed.is_faultless() && !leans(&failed.text);
        match own {
            // Talk can't be quoted as a summary. An unsure sentence is better only than none at all.
            _ if self.task.talk.is_some() => Ok((may_stand && !self.has_point).then_some(failed)),
            Some(own) if can_stand_in(own) => Ok(Some(Vetted::quoting(own, LONGEST_QUOTE))),
            Some(own) if is_needed || writer.traits.pays_to_rewrite() => {
                self.rewrite(writer, own).await
            }
            _ => Ok(None),
        }
    }

    async fn rewrite(&self, writer: &mut Writer<'_>, own: &Sentence) -> Result<Option<Vetted>> {
        if self.is_idle(own.start()) {
            return Ok(None);
        }
        let turns = self.task.brief.plainly(&own.in_words(LONGEST_REWRITTEN));
        let reply = self.task.jot(writer, turns, REWRITTEN_TOKENS).await?;
        let evidence = writer.record.evidence(&own.parts, "");
        let worded = Vetted::first_of(&reply, &evidence, writer.record.judge).await;
        Ok(worded.filter(|it| self.passes(it, &own.parts)))
    }

    /// Whether it passes the check, and keeps the condition of what it rests on. Talk has no rules.
    fn passes(&self, point: &Vetted, source: &[Excerpt]) -> bool {
        point.passes()
            && (self.task.talk.is_some() || point.keeps_its_condition(self.task.prose, source))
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
            let share = match has_same_source {
                true => REPEATED / 2.0,
                false if earlier.is_quote() && point.is_quote() => QUOTE_REPEATED,
                false => REPEATED,
            };
            shared >= share * own.len() as f64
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
            self.task.headings.iter().any(|it| headings::subject(it).eq_ignore_ascii_case(label))
        };
        sentence
            .split_once(':')
            .filter(|it| is_heading(it.0))
            .map_or(sentence, |it| it.1.trim_start_matches(['*', ' ']))
    }
}

/// Whether it can be quoted in full, and makes sense out of its place.
fn can_stand_in(sentence: &Sentence) -> bool {
    is_quotable(sentence) && !points_elsewhere(sentence)
}

/// Those that start in `source`.
fn within<'s>(all: &[&'s Sentence], source: &[Excerpt]) -> impl Iterator<Item = &'s Sentence> {
    let is_in = |own: &&Sentence| {
        let (page, start) = own.position();
        source.iter().any(|it| it.page.number == page && it.bytes().contains(&start))
    };
    all.iter().copied().filter(is_in)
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
