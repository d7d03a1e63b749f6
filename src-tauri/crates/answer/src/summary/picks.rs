//! The sentences that code would put in a summary: the weightiest that stand alone, each on something
//! else. Of a document that lays down rules in numbered clauses, they are those with a cue and those
//! that open a clause.

use std::collections::HashSet;

use carrel_text::{Excerpt, Heading, Part, shortened};

use super::weights::{CUED, Weights};
use crate::{
    cue,
    english::{List, Terms, Word, terms, words},
    prose::{Prose, Sentence},
    vetted::{LONGEST_POINT, stands_alone},
};

/// A sentence with fewer telling words says too little alone.
const FEWEST_TELLING: usize = 6;
/// Beyond so many, only a sentence with a cue is picked.
const FEWEST_PICKS: usize = 3;
/// A sentence with this share of its words in a pick says the same.
const SAME_POINT: f64 = 0.65;

const FEWEST_RULES: usize = 6;
/// A rule has one of these in so many of its first characters.
const RULING: [&str; 7] = ["shall", "will", "may", "must", "hereby", "agree to", "agrees to"];
const TO_ITS_VERB: usize = 300;
/// A clause says what it is about in so many of its first sentences.
const OPENING: usize = 3;

/// Factors of a sentence's weight. The first clause is where a contract says what it is for.
const OPENS_CLAUSE: f64 = 2.0;
const FIRST_RULE: f64 = 6.0;
const IN_FIRST_CLAUSE: f64 = 1.5;
const BROKEN_OFF: f64 = 0.8;
/// For the other sentences of a pick's section, and of its main clause.
const SAME_SECTION: f64 = 0.8;
const SAME_CLAUSE: f64 = 0.5;

/// A sentence that has one of the first among its first few words goes on from another. With one of the
/// second, it only shows the way.
const GOING_ON: List = List(
    "addition also especially example finally furthermore hence instance moreover second specific \
     specifically subsequently then therefore third thus whereas",
);
const SIGNPOSTS: [&str; 7] =
    ["below.", "below,", "figure", "the following", "follows", "rows", "table"];
const DEFINING: [&str; 3] = ["shall mean", "have the … meaning", "have the … meanings"];
const ITSELF: List = List("agreement lease paper report study");
/// One of at most so many words only adds to its clause if it has one of these.
const LONGEST_AFTERTHOUGHT: usize = 35;
const OF_ITS_CLAUSE: [&str; 4] = ["this section", "this clause", "this article", "other provision"];

#[derive(Default)]
pub(super) struct Picks<'a> {
    pub sentences: Vec<&'a Sentence>,
    pub are_rules: bool,
    /// If they are: the indices of the headings of its main clauses, but for those on the side.
    pub clauses: Vec<usize>,
}

struct Candidate<'a> {
    sentence: &'a Sentence,
    terms: Terms,
    /// The factor of where it stands.
    place: f64,
    is_aside: bool,
    cue: Option<usize>,
    /// The index of its innermost heading.
    section: Option<usize>,
    /// If it is a rule: that of its main clause.
    clause: Option<usize>,
    opens_clause: bool,
}

impl<'a> Picks<'a> {
    /// At most `count`, of those that the summary doesn't have yet.
    pub fn of(
        prose: &'a Prose,
        mut weights: Weights,
        is_new: impl Fn(&Sentence) -> bool,
        count: usize,
    ) -> Self {
        let apt = prose.body().filter(|it| stands_alone(it) && !points_elsewhere(it));
        let mut all = Vec::from_iter(apt.map(|it| Candidate::of(it, &weights)));
        // A report gives a sum for the whole business first, and then for each part in the same words.
        let mut seen = HashSet::new();
        all.retain(|it| it.cue.is_none_or(|cue| !weights.is_of_a_sum(cue) || seen.insert(cue)));
        let (mut open, told): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| is_new(it.sentence));
        open.retain(|it| it.terms.len() >= FEWEST_TELLING);
        let rules = open.iter().chain(&told).filter(|it| it.clause.is_some()).count();
        let has_rules = rules >= FEWEST_RULES && 2 * rules > open.len() + told.len();

        let mut picks = Self { are_rules: has_rules, ..Self::default() };
        if has_rules {
            open.retain(|it| it.clause.is_some());
            let main = prose.body().map(Sentence::start).filter(|it| !weights.is_under_aside(it));
            picks.clauses.extend(main.filter_map(|it| main_clause(weights.headings, it)));
            picks.clauses.dedup();
            favour_openings(&mut open, &told, prose, weights.headings);
        } else {
            for it in &mut open {
                (it.clause, it.cue) = (None, it.cue.filter(|_| !it.is_aside));
            }
        }
        while picks.sentences.len() < count {
            open.retain(|it| !has_rules || it.cue.is_some() || it.opens_clause);
            let weight = |it: &Candidate| {
                weights.of_terms(&it.terms) * it.place * it.cue.map_or(1.0, |_| CUED)
            };
            let best = open.iter().map(weight).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            let has_room = has_rules || picks.sentences.len() < FEWEST_PICKS;
            let best = best.map(|it| open.remove(it.0));
            let Some(pick) = best.filter(|it| has_room || it.cue.is_some()) else { break };
            weights.lessen(&pick.terms);
            open.retain_mut(|other| other.stays_beside(&pick));
            picks.sentences.push(pick.sentence);
        }
        picks
    }
}

impl<'a> Candidate<'a> {
    fn of(sentence: &'a Sentence, weights: &Weights) -> Self {
        let (shown, start) = (sentence.abridged(LONGEST_POINT), sentence.start());
        let is_broken_off = shown.ends_with('…') && !sentence.has_list();
        let is_rule = cue::first_in(&RULING, &shortened(&shown, TO_ITS_VERB)).is_some();
        Self {
            sentence,
            terms: terms(&shown),
            place: weights.of_place(start) * if is_broken_off { BROKEN_OFF } else { 1.0 },
            is_aside: weights.is_under_aside(start),
            cue: weights.cue_in(&shown),
            section: Heading::over(weights.headings, start).last().map(|it| it.0),
            clause: main_clause(weights.headings, start).filter(|_| is_rule),
            opens_clause: false,
        }
    }

    /// False if it says the same. Otherwise it counts for less if it is near, and each cue counts once.
    fn stays_beside(&mut self, pick: &Self) -> bool {
        let factors =
            [(self.section, pick.section, SAME_SECTION), (self.clause, pick.clause, SAME_CLAUSE)];
        self.place *= factors
            .iter()
            .filter(|it| it.0.is_some() && it.0 == it.1)
            .map(|it| it.2)
            .product::<f64>();
        self.cue = self.cue.filter(|&it| Some(it) != pick.cue);
        (self.terms.intersection(&pick.terms).count() as f64) < SAME_POINT * self.terms.len() as f64
    }
}

/// The index of the outermost heading with a number that it stands under.
pub(super) fn main_clause(headings: &[Heading], source: &Excerpt) -> Option<usize> {
    let is_numbered =
        |it: &Heading| it.text.starts_with(char::is_numeric) || Part::starting(&it.text).is_some();
    Heading::over(headings, source).into_iter().find(|it| is_numbered(it.1)).map(|it| it.0)
}

/// A clause that has been `told` of needs no opening, unless that is the first rule of all.
fn favour_openings(
    rules: &mut [Candidate],
    told: &[Candidate],
    prose: &Prose,
    headings: &[Heading],
) {
    let mut opened = HashSet::<_>::from_iter(told.iter().map(|it| it.clause));
    let mut first = None;
    for it in rules.iter_mut().filter(|it| !it.is_aside) {
        let later = it.clause.and_then(|at| prose.under(&headings[at]).nth(OPENING));
        let is_early = later.is_none_or(|later| it.sentence.position() < later.position());
        let mut own = told.iter().filter(|other| other.clause == it.clause);
        let leads =
            first.is_none() && own.all(|told| it.sentence.position() < told.sentence.position());
        it.opens_clause = is_early && (opened.insert(it.clause) || leads);
        if it.opens_clause {
            it.place *= if first.is_none() { FIRST_RULE } else { OPENS_CLAUSE };
            first = first.or(it.clause);
        }
        it.place *= if it.clause == first { IN_FIRST_CLAUSE } else { 1.0 };
    }
}

pub(super) fn points_elsewhere(sentence: &Sentence) -> bool {
    let (said, all) = (&sentence.said, words(&sentence.said));
    let opening = &all[..all.len().min(5)];
    // "The $5 million increase was due to…" is about what the last sentence named.
    let is_unnamed =
        |it: &[Word]| List("decrease increase").has(&it[0].lower) && it[1].lower == "was";
    let points_back = matches!(opening, [first, second, ..] if first.lower == "this" && !ITSELF.has(&second.lower));
    let is_afterthought = all.len() <= LONGEST_AFTERTHOUGHT
        && (sentence.refers_back() || cue::first_in(&OF_ITS_CLAUSE, said).is_some());
    points_back
        || cue::first_in(&DEFINING, said).is_some()
        || is_afterthought
        || cue::first_in(&["for example", "for instance"], &shortened(said, 40)).is_some()
        || GOING_ON.is_in(&opening[..opening.len().min(3)])
        || (cue::first_in(&SIGNPOSTS, said).is_some() && !said.contains(": "))
        || opening.windows(2).any(is_unnamed)
}
