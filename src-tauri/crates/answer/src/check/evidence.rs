//! Finds the sentences of the source that a statement rests on.
//!
//! Code does this, not the model: small models seldom write markers, and invent those they write.
//! It compares words, weighted by how rare they are in the source. It does not judge meaning.

use std::{cmp::Reverse, collections::HashMap, ops::Range};

use carrel_text::{self as text, BlockKind, Excerpt, Language};

use super::cells;
use crate::{
    corpus::Corpus,
    english::{Terms, Word, bytes_in, terms, words},
    lookup::Lookup,
};

/// The share of a statement's weight that a further sentence must add.
const ALSO_CITED: f64 = 0.06;
/// A sentence that is close to a question has this share of its weight, new words counting twice.
const CLOSE: f64 = 0.3;
const MOST_CITED: usize = 4;
/// How much the question's words count. They settle where a short answer such as "42" came from.
const QUESTION_WEIGHT: f64 = 0.1;
/// In bytes. Tables and transcripts can go on for a page without a full stop.
const MAX_SENTENCE: usize = 500;
/// So many sentences that hold the same are told apart by where they stand.
const MOST_EQUALS: usize = 32;
/// How much text around the cited sentences a judge may be given, in bytes.
const AROUND: usize = 1100;

#[derive(Debug, Default)]
pub(crate) struct Evidence<'a> {
    pub(super) excerpts: Vec<Excerpt>,
    sentences: Vec<Sentence>,
    /// For each term, how many sentences hold it.
    frequency: HashMap<String, usize>,
    pub question: String,
    /// The question's, if it shows one, and then the documents'.
    pub(super) languages: Vec<Language>,
    /// The excerpts' own live text, with their files' names.
    pub(super) source: String,
    /// The reviewers' comments among them.
    pub(super) comments: String,
    pub(super) documents: Option<Lookup<'a>>,
}

#[derive(Debug)]
struct Sentence {
    /// Which of the excerpts it is from, and its bytes on that page.
    excerpt: usize,
    bytes: Range<usize>,
    /// With those of its lead-in, or of its table's header.
    terms: Terms,
    is_comment: bool,
    /// For an item of a list: "The tenant shall not:".
    lead: Option<usize>,
}

/// The sentences of one place that hold the most of a statement.
#[derive(Debug, Default)]
pub(crate) struct Grounds {
    /// The best first.
    pub quotes: Vec<Quote>,
    /// The quotes with their neighbours, in the document's order.
    pub around: Vec<Excerpt>,
    /// Of the statement's weight: what all quotes hold, and the first alone.
    pub share: f64,
    pub first_share: f64,
    /// The statement's terms that they lack.
    pub lacking: Terms,
    pub cites_comment: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Quote {
    pub excerpt: Excerpt,
    pub lead: Option<Excerpt>,
}

impl Quote {
    /// Its live words, after those of its lead-in.
    pub fn said(&self) -> String {
        let parts = self.lead.iter().chain([&self.excerpt]);
        Vec::from_iter(parts.map(|it| it.page.live(it.bytes()))).join(" ")
    }

    /// A document may have a part in another language than the rest.
    pub fn language(&self) -> Language {
        Language::of(self.excerpt.text(), &[self.excerpt.page.language])
    }

    /// On one line. A row's figures have their columns' names.
    pub fn in_words(&self) -> String {
        let said =
            |it: &Excerpt| cells::in_words(it).unwrap_or_else(|| it.page.live_words(it.bytes()));
        let parts = Vec::from_iter(self.lead.iter().chain([&self.excerpt]).map(said));
        Vec::from_iter(parts.iter().flat_map(|it| it.split_whitespace())).join(" ")
    }
}

impl<'a> Evidence<'a> {
    pub fn new(excerpts: &[Excerpt], question: &str) -> Self {
        let mut evidence = Self { question: question.into(), ..Self::default() };
        excerpts.iter().for_each(|excerpt| evidence.add(excerpt));
        let asked = Language::shown_by(question, &evidence.languages);
        evidence.languages.splice(..0, asked);
        evidence
    }

    /// Has a fact that the excerpts lack looked for in the rest of their documents.
    pub fn among(self, corpus: &'a dyn Corpus) -> Self {
        Self { documents: Some(Lookup(corpus)), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.excerpts.is_empty()
    }

    /// A name or a figure shows none. It is in the documents' language if it is copied from them, and
    /// else in the question's.
    pub fn language_of(&self, statement: &str) -> Language {
        let copied = self
            .excerpts
            .iter()
            .find(|it| it.text().contains(statement.trim_end_matches(['.', ' '])));
        let likeliest = copied.map(|it| it.page.language).or(self.languages.first().copied());
        Language::shown_by(statement, &self.languages).or(likeliest).unwrap_or_default()
    }

    /// Whether the excerpts hold exactly this.
    pub fn has(&self, text: &str) -> bool {
        self.source.contains(text)
    }

    fn add(&mut self, excerpt: &Excerpt) {
        let (page, all) = (&excerpt.page, excerpt.bytes());
        self.source.extend([&excerpt.file, "\n", &page.own_text(all), "\n"]);
        self.comments.extend(page.comments(all).iter().map(|bytes| page.live(bytes) + "\n"));
        self.excerpts.push(excerpt.clone());
        self.languages.extend(Some(page.language).filter(|it| !self.languages.contains(it)));

        let mut lead = None;
        for block in page.blocks_in(all) {
            let within = block.bytes.start.max(all.start)..block.bytes.end.min(all.end);
            let table = page.table(within.start);
            let header = table.as_ref().map(|it| terms(&it.columns.join(" "))).unwrap_or_default();
            let is_item = matches!(block.kind, BlockKind::Item | BlockKind::Clause { depth: 2.. });
            let mut live = page.blanked(&within);
            if table.is_none() {
                live = unbroken(&live);
            }
            for (index, part) in pieces(&live, table.is_some()).into_iter().enumerate() {
                let Range { start, end } = bytes_in(&live, part);
                let bytes = within.start + start..within.start + end;
                lead = lead.filter(|_| is_item || index > 0 || part.starts_with('('));
                let mut own = terms(&page.live(&bytes));
                if let Some(line) =
                    table.as_ref().and_then(|it| Some(&it.lines[it.line_at(bytes.start)?]))
                {
                    own.extend(header.iter().cloned().chain(terms(&line.section)));
                    // A table's total often has no label.
                    let is_last = table.as_ref().and_then(|it| it.lines.last()) == Some(line);
                    own.extend((is_last && line.label.is_empty()).then(|| "total".into()));
                }
                own.extend(lead.iter().flat_map(|&at: &usize| self.sentences[at].terms.clone()));
                own.iter().for_each(|term| *self.frequency.entry(term.clone()).or_default() += 1);
                let (excerpt, is_comment) =
                    (self.excerpts.len() - 1, block.kind == BlockKind::Comment);
                self.sentences.push(Sentence { excerpt, bytes, terms: own, is_comment, lead });
                if part.ends_with(':') && table.is_none() {
                    lead = Some(self.sentences.len() - 1);
                } else if part.ends_with('.') && !is_item {
                    lead = None;
                }
            }
        }
    }

    /// Empty if no sentence has a word of it.
    pub fn grounds(&self, statement: &str, with_comments: bool) -> Grounds {
        let mut open = terms(statement);
        let total = self.weight(&open);
        let eligible = |at: &usize| with_comments || !self.sentences[*at].is_comment;
        let all = Vec::from_iter((0..self.sentences.len()).filter(eligible));
        let Some(first) = self.best(&open, &self.giving_its_names(statement, &all)) else {
            return Grounds::default();
        };
        let near = Vec::from_iter(all.into_iter().filter(|&at| self.is_near(first, at)));

        let said = Vec::from_iter(words(statement).into_iter().filter(Word::is_telling));
        let (mut cited, mut shares) = (Vec::new(), Vec::new());
        let mut next = Some(first);
        while let Some(at) = next.filter(|_| cited.len() < MOST_CITED) {
            open = &open - &self.sentences[at].terms;
            cited.push(at);
            shares.push(1.0 - self.weight(&open) / total);
            let gain = |other: usize| {
                let held = &open & &self.sentences[other].terms;
                let stands_alike = |it: &[Word]| {
                    held.contains(&it[1].term) && self.sentences[other].terms.contains(&it[0].term)
                };
                if self.has_word_of(other, &open) || said.windows(2).any(stands_alike) {
                    self.weight(&held) / total
                } else {
                    0.0
                }
            };
            let rank =
                |&other: &usize| ((gain(other) * 1e6) as u32, Reverse(other.abs_diff(first)));
            next = near.iter().copied().max_by_key(rank).filter(|&other| gain(other) >= ALSO_CITED);
        }
        Grounds {
            quotes: cited.iter().map(|&at| self.quote(at)).collect(),
            around: self.around(&cited, near).into_iter().map(|at| self.excerpt(at)).collect(),
            share: shares[shares.len() - 1],
            first_share: shares[0],
            lacking: open,
            cites_comment: cited.iter().any(|&at| self.sentences[at].is_comment),
        }
    }

    /// The share of a text's weight that one of the quotes holds.
    pub fn share_of(&self, text: &str, held: &str) -> f64 {
        let all = terms(text);
        self.weight(&(&all & &terms(held))) / self.weight(&all).max(f64::MIN_POSITIVE)
    }

    /// The first sentence of that document that gives a name together with one of `roles`:
    /// "Mira Okafor (the Tenant)".
    pub fn introduction(&self, document: &str, name: &str, roles: &Terms) -> Option<Excerpt> {
        let name = terms(name);
        let introduces = |it: &Sentence| {
            let is_its = self.excerpts[it.excerpt].document == document && !it.is_comment;
            is_its && name.is_subset(&it.terms) && !roles.is_disjoint(&it.terms)
        };
        self.sentences.iter().position(introduces).map(|at| self.excerpt(at))
    }

    /// Each of the documents' own sentences, in the order of the excerpts.
    pub fn quotes(&self) -> impl Iterator<Item = Quote> {
        (0..self.sentences.len())
            .filter(|&at| !self.sentences[at].is_comment)
            .map(|at| self.quote(at))
    }

    /// At most so many sentences that between them have the most of a question's words, the best
    /// last. A heading is none.
    pub fn closest(&self, question: &str, most: usize) -> Vec<Quote> {
        let (asked, mut chosen) = (terms(question), Vec::new());
        let mut open = asked.clone();
        let is_heading = |at: usize| {
            let excerpt = self.excerpt(at);
            let blocks = excerpt.page.blocks_in(excerpt.bytes());
            blocks
                .iter()
                .all(|it| matches!(it.kind, BlockKind::Heading { .. } | BlockKind::Furniture))
        };
        let mut free = Vec::from_iter(
            (0..self.sentences.len())
                .filter(|&at| !self.sentences[at].is_comment && !is_heading(at)),
        );
        while chosen.len() < most {
            let score = |&at: &usize| {
                let [all, new] =
                    [&asked, &open].map(|it| self.weight(&(it & &self.sentences[at].terms)));
                (all + new, at)
            };
            let best = free.iter().map(score).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, at)) = best.filter(|it| it.0 > CLOSE * self.weight(&asked)) else { break };
            open = &open - &self.sentences[at].terms;
            free.retain(|&other| other != at);
            chosen.push(self.quote(at));
        }
        chosen.into_iter().rev().collect()
    }

    /// The sentences that have any of a text's words, those with the most first.
    pub fn ranked(&self, text: &str) -> impl Iterator<Item = Excerpt> {
        let wanted = terms(text);
        let own = self.sentences.iter().enumerate().filter(|(_, it)| !it.is_comment);
        let mut all = Vec::from_iter(own.map(|(at, it)| (self.weight(&(&wanted & &it.terms)), at)));
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all.into_iter().take_while(|it| it.0 > 0.0).map(|(_, at)| self.excerpt(at))
    }

    /// An answer repeats its question, and so does a running header. Its source is a sentence that has
    /// a name that it adds, if any does.
    fn giving_its_names(&self, statement: &str, all: &[usize]) -> Vec<usize> {
        let is_name = |it: &Word| {
            it.bytes.start > 0
                && it.is_telling()
                && statement[it.bytes.clone()].starts_with(char::is_uppercase)
        };
        let names =
            Terms::from_iter(words(statement).into_iter().filter(is_name).map(|it| it.term));
        let added = &names - &terms(&self.question);
        let gives = |at: &usize| !self.sentences[*at].terms.is_disjoint(&added);
        let giving = Vec::from_iter(all.iter().copied().filter(gives));
        if self.question.is_empty() || giving.is_empty() { all.into() } else { giving }
    }

    fn best(&self, wanted: &Terms, among: &[usize]) -> Option<usize> {
        let question = terms(&self.question);
        let [total, question_total] = [wanted, &question].map(|it| self.weight(it).max(1.0));
        let score = |&at: &usize| {
            let terms = &self.sentences[at].terms;
            let share = self.weight(&(wanted & terms)) / total;
            let topical = self.weight(&(&question & terms)) / question_total;
            (share > 0.0).then_some((share + QUESTION_WEIGHT * topical, at))
        };
        let mut scored = Vec::from_iter(among.iter().filter_map(score));
        let has_word = |&(_, at): &(f64, usize)| self.has_word_of(at, wanted);
        if scored.iter().any(has_word) {
            scored.retain(has_word);
        }
        let top = scored.iter().map(|it| it.0).reduce(f64::max)?;
        let equals = scored.iter().filter(|it| it.0 > top - 1e-9).map(|it| it.1);
        // Of equals, the one that stands under the most of what was asked or claimed, then the tersest.
        let asked = wanted | &question;
        equals.take(MOST_EQUALS).min_by_key(|&at| {
            let Sentence { excerpt, bytes, terms: own, .. } = &self.sentences[at];
            let above = terms(&self.excerpts[*excerpt].page.surroundings(bytes.start));
            let is_heading = self.excerpt(at).is_header();
            (Reverse((&(&above - own) & &asked).len()), is_heading, own.len())
        })
    }

    /// No sentence is cited for a number alone, since a wrong number would often find one. It must
    /// have a word too: a new one, or the one before the number.
    fn has_word_of(&self, sentence: usize, wanted: &Terms) -> bool {
        self.sentences[sentence].terms.intersection(wanted).any(|term| !text::is_number(term))
    }

    /// Support is never pieced together from different pages, unless one sentence runs over both or
    /// the pages are only where Carrel cut the text.
    fn is_near(&self, a: usize, b: usize) -> bool {
        let (first, last) = (self.excerpt(a.min(b)), self.excerpt(a.max(b)));
        let runs_over = || {
            let is_furniture = |at: usize| {
                let it = self.excerpt(at);
                it.page.blocks_in(it.bytes()).iter().all(|block| block.kind == BlockKind::Furniture)
            };
            last.text().starts_with(char::is_lowercase)
                && !first.text().ends_with(['.', '!', '?'])
                && (a.min(b) + 1..a.max(b)).all(is_furniture)
        };
        first.document == last.document
            && match first.page.number.abs_diff(last.page.number) {
                0 => true,
                1 => first.page.paging == text::Paging::Sections || runs_over(),
                _ => false,
            }
    }

    /// The cited sentences with their lead-ins, and then the nearest others while there is room.
    fn around(&self, cited: &[usize], mut near: Vec<usize>) -> Vec<usize> {
        let leads = Vec::from_iter(cited.iter().filter_map(|&at| self.sentences[at].lead));
        // What "it" and "they" stand for comes before.
        let distance =
            |at: usize| cited.iter().map(|&it| 2 * at.abs_diff(it) + usize::from(at > it)).min();
        near.sort_by_key(|&at| if leads.contains(&at) { Some(0) } else { distance(at) });
        let mut length = 0;
        let fits = |&(rank, at): &(usize, usize)| {
            length += self.sentences[at].bytes.len();
            rank < cited.len() + leads.len() || length <= AROUND
        };
        let mut around =
            Vec::from_iter(near.into_iter().enumerate().take_while(fits).map(|it| it.1));
        around.sort_unstable();
        around
    }

    fn quote(&self, at: usize) -> Quote {
        Quote {
            excerpt: self.excerpt(at),
            lead: self.sentences[at].lead.map(|lead| self.excerpt(lead)),
        }
    }

    fn excerpt(&self, sentence: usize) -> Excerpt {
        let Sentence { excerpt, bytes, .. } = &self.sentences[sentence];
        let excerpt = &self.excerpts[*excerpt];
        excerpt.part(&excerpt.page.text[bytes.clone()])
    }

    /// A word that the source lacks weighs as much as one that it has once.
    fn weight(&self, terms: &Terms) -> f64 {
        let rarity = |term| {
            self.sentences.len() as f64
                / self.frequency.get(term).map_or(1.0, |&count| count as f64)
        };
        terms.iter().map(|term| rarity(term).ln_1p()).sum()
    }
}

/// With a space for each line break in the middle of a sentence.
fn unbroken(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| {
        text + if line.starts_with(char::is_lowercase) { " " } else { "\n" } + line
    })
}

/// The sentences of a block, or the rows of a table, in parts if they are long.
fn pieces(block: &str, is_table: bool) -> Vec<&str> {
    let lines = block.lines().flat_map(|line| match is_table && line.len() <= MAX_SENTENCE {
        true => vec![line],
        false => text::sentences(line),
    });
    let parts = lines.flat_map(|it| match it.len() > MAX_SENTENCE {
        true => text::chunks(it, MAX_SENTENCE),
        false => vec![it],
    });
    parts.map(str::trim).filter(|part| part.contains(char::is_alphanumeric)).collect()
}
