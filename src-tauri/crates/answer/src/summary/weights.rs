//! How much a sentence matters to its document, as far as code can tell.

use std::collections::HashMap;

use carrel_text::{Block, Excerpt, Heading, Part, amounts};

use crate::{
    check::{Evidence, Quote},
    cue::after,
    english::{List, Terms, Word, terms, words},
    headings::subject,
    vetted::stands_alone,
};

/// Under a heading that starts with one of these, a document sums itself up, or turns to a side.
const SUMMING_UP: List =
    List("abstract concluding conclusion conclusions executive highlights summary");
const ASIDE: List = List("about definitions glossary related");
/// A sentence that starts so is about a special case.
const SUPPOSING: [&str; 4] = ["If ", "In the event", "For purposes", "For the purpose"];
/// A writer says what a text is about in so many of its first sentences.
const LEAD: usize = 8;
/// A sentence with fewer telling words says too little alone. With more, it gains nothing.
const TELLING_WORDS: (usize, usize) = (6, 20);

/// Beyond so many, only a sentence with a cue is picked.
const FEWEST_PICKS: usize = 5;

/// Factors of a sentence's weight.
const CUED: f64 = 3.0;
const SUMS_UP: f64 = 1.25;
const OPENS_SECTION: f64 = 1.2;
const HAS_FIGURE: f64 = 1.2;
const ON_THE_SIDE: f64 = 0.5;
/// What a word still counts once a picked sentence has it.
const SAID: f64 = 0.6;
/// The same for the other sentences of a pick's section.
const SAME_SECTION: f64 = 0.8;
/// A sentence with this share of its words in a pick says the same.
const SAME_POINT: f64 = 0.65;

/// A sentence that has one of the first among its first few words goes on from another. With one of the
/// second, it only shows the way.
const GOING_ON: List = List(
    "addition also especially example finally furthermore hence instance moreover second specific \
     specifically then therefore third thus whereas",
);
const SIGNPOSTS: List = List("below figure following follows rows table");
const ITSELF: List = List("agreement lease paper report study");

#[derive(Clone)]
pub(super) struct Weights<'a> {
    headings: &'a [Heading],
    cues: Vec<&'a str>,
    /// By how often the document's prose has each term.
    terms: HashMap<String, f64>,
}

struct Candidate<'a> {
    quote: Quote,
    terms: Terms,
    /// The factor of where it stands.
    place: f64,
    cue: Option<&'a str>,
}

impl<'a> Weights<'a> {
    /// `prose` is from [`prose`], and `cues` are those of its kind's main points.
    pub fn new(prose: &[Quote], headings: &'a [Heading], cues: &'a [String]) -> Self {
        let cues = cues.iter().map(String::as_str).collect();
        let mut weights = Self { headings, cues, terms: HashMap::new() };
        let mut leading = Terms::new();
        for (at, quote) in prose.iter().enumerate() {
            let own = terms(quote.excerpt.text());
            if at < LEAD || weights.is_under(SUMMING_UP, &quote.excerpt) {
                leading.extend(own.iter().cloned());
            }
            own.into_iter().for_each(|term| *weights.terms.entry(term).or_default() += 1.0);
        }
        for (term, weight) in &mut weights.terms {
            *weight = weight.ln_1p() * if leading.contains(term) { SUMS_UP } else { 1.0 };
        }
        weights
    }

    /// Of a sentence that rests on `source`.
    pub fn of(&self, sentence: &str, source: Option<&Excerpt>) -> f64 {
        let cued = source.and_then(|it| self.cue_in(it)).map_or(1.0, |_| CUED);
        self.of_terms(&terms(sentence)) * source.map_or(1.0, |it| self.of_place(it)) * cued
    }

    /// The weightiest sentences that stand alone, each on something else, and the best first.
    pub fn pick(mut self, prose: Vec<Quote>, count: usize) -> Vec<Quote> {
        let apt = prose.into_iter().filter(|it| stands_alone(it) && !points_elsewhere(it));
        let mut open = Vec::from_iter(apt.map(|quote| Candidate {
            terms: terms(quote.excerpt.text()),
            place: self.of_place(&quote.excerpt),
            cue: self.cue_in(&quote.excerpt),
            quote,
        }));
        open.retain(|it| it.terms.len() >= TELLING_WORDS.0);
        let mut picks = Vec::new();
        while picks.len() < count {
            // Each cue counts once.
            let is_cued = |it: &Candidate| it.cue.is_some_and(|cue| self.cues.contains(&cue));
            let weights = open.iter().map(|it| {
                self.of_terms(&it.terms) * it.place * if is_cued(it) { CUED } else { 1.0 }
            });
            let best = weights.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            let best = best.map(|it| open.remove(it.0));
            let Some(pick) = best.filter(|it| picks.len() < FEWEST_PICKS || is_cued(it)) else {
                break;
            };
            self.lessen(&pick, &mut open);
            picks.push(pick.quote);
        }
        picks
    }

    /// Makes what a pick has said count for less.
    fn lessen(&mut self, pick: &Candidate, open: &mut Vec<Candidate>) {
        let shared = |it: &Candidate| it.terms.intersection(&pick.terms).count() as f64;
        open.retain(|it| shared(it) < SAME_POINT * it.terms.len() as f64);
        let section = self.headings.iter().rfind(|it| it.holds(&pick.quote.excerpt));
        for other in open {
            if section.is_some_and(|it| it.holds(&other.quote.excerpt)) {
                other.place *= SAME_SECTION;
            }
        }
        for term in &pick.terms {
            self.terms.entry(term.clone()).and_modify(|weight| *weight *= SAID);
        }
        self.cues.retain(|it| Some(*it) != pick.cue);
    }

    fn of_terms(&self, own: &Terms) -> f64 {
        let sum: f64 = own.iter().filter_map(|it| self.terms.get(it)).sum();
        let count = own.len().max(1);
        sum / count as f64 * (count.min(TELLING_WORDS.1) as f64).powf(0.3)
    }

    fn of_place(&self, source: &Excerpt) -> f64 {
        let (page, start) = (&source.page, source.bytes().start);
        let is_attached =
            |it: &Heading| Part::starting(&it.text).is_some_and(|it| it.is_attached());
        // A conclusion says again what an abstract has said.
        let mut summaries = self.headings.iter().filter(|it| starts_with(SUMMING_UP, it));
        let sums_up = summaries.next().is_some_and(|it| it.holds(source));
        let is_aside = page.table_at(start).is_some()
            || summaries.any(|it| it.holds(source))
            || self.is_under(ASIDE, source)
            || SUPPOSING.iter().any(|it| source.text().starts_with(it))
            || self.headings.iter().any(|it| is_attached(it) && it.holds(source));
        let follows = |it: &Heading| {
            it.page == page.number
                && page.text.get(it.bytes.end..start).is_some_and(|gap| gap.trim().is_empty())
        };
        let factors = [
            (is_aside, ON_THE_SIDE),
            (sums_up, SUMS_UP),
            (!sums_up && self.headings.iter().any(follows), OPENS_SECTION),
            (amounts(source.text()).iter().any(|it| it.unit.is_some()), HAS_FIGURE),
        ];
        factors.iter().filter(|it| it.0).map(|it| it.1).product()
    }

    fn cue_in(&self, source: &Excerpt) -> Option<&'a str> {
        self.cues.iter().copied().find(|cue| after(cue, source.text()).is_some())
    }

    fn is_under(&self, first_words: List, source: &Excerpt) -> bool {
        self.headings.iter().any(|it| starts_with(first_words, it) && it.holds(source))
    }
}

fn starts_with(first_words: List, heading: &Heading) -> bool {
    first_words.is_in(&words(subject(heading).split(' ').next().unwrap_or_default()))
}

/// A document's sentences, without its tables, headings and boilerplate.
pub(super) fn prose(pages: &[Excerpt]) -> Vec<Quote> {
    let is_prose = |Quote { excerpt, .. }: &Quote| {
        let blocks = excerpt.page.blocks_in(excerpt.bytes());
        blocks.iter().all(Block::is_prose) && !excerpt.is_boilerplate()
    };
    Evidence::new(pages, "").quotes().filter(is_prose).collect()
}

fn points_elsewhere(quote: &Quote) -> bool {
    let all = words(quote.excerpt.text());
    let opening = &all[..all.len().min(5)];
    // "The $5 million increase was due to…" is about what the last sentence named.
    let is_unnamed =
        |it: &[Word]| List("decrease increase").has(&it[0].lower) && it[1].lower == "was";
    let points_back = matches!(opening, [first, second, ..] if first.lower == "this" && !ITSELF.has(&second.lower));
    points_back
        || GOING_ON.is_in(&opening[..opening.len().min(3)])
        || SIGNPOSTS.is_in(&all)
        || opening.windows(2).any(is_unnamed)
}
