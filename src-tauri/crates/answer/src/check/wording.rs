//! Compares a statement with its source sentence: "not", "may" and "shall", who acts, and which way
//! a thing moves. An entailment model often overlooks one such word among many that agree.

use carrel_text::{self as text, Doubt};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::english::{FALLING, List, RISING, Word, capitalized, words};

const NOT: List = List("cannot never not");
/// These deny a whole sentence, wherever they stand.
const NONE: List = List("neither no nobody none nor nothing");
const DENYING: List = List(
    "banned barred denied denies except excluded excludes excluding fail failed fails failure \
     forbidden forbids free lack lacks prevent prevents prohibit prohibited prohibits refrain refuse \
     refused unable unless without",
);
/// After these, "not" and "no" set a bound or widen the sense.
const NOT_DENIED: List = List("earlier fewer greater later less limited longer more only");
const ENDS_DENIAL: List = List("although because but however if whereas which while who");
const DUTY: List = List("must shall");
const LEAVE: List = List("can cannot could may might");
/// These are modal before "to".
const BOUND_TO: List = List("has have needs obligated obliged required");
const FREE_TO: List = List("allowed entitled permitted right");
const CONDITIONS: List = List("except if only provided unless when where with without");
/// With one of these, a sentence may not say that its words are so.
const HEDGES: List = List(
    "alleged allegedly alleges assume claimed claims could expect expected expects false if may might \
     only should unless whether would",
);
/// Stop words that a statement's sense turns on.
const KEPT: List = List("after all any some");
const EARLIER: List = List("before prior");
const LATER: List = List("after following");
/// The share of a statement's words that its source must have before one word can turn it round.
const CLOSE: f64 = 0.7;
const MOST_SKIPPED: usize = 2;
const LONGEST_DIFFERENCE: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mode {
    Duty,
    Leave,
    Future,
}

/// A word that carries meaning, with what the small words before it do to it.
#[derive(Debug, Clone)]
struct Sense {
    word: Word,
    /// The "not" or the modal verb right before it, from the first of those on.
    phrase_start: usize,
    is_denied: bool,
    /// Whether an earlier "not" may reach it: "shall not copy or *sell*".
    is_under_denial: bool,
    has_modal: bool,
    /// Of the last modal verb before it.
    mode: Option<Mode>,
    is_definite: bool,
}

pub(super) struct Sentence<'a> {
    text: &'a str,
    words: Vec<Word>,
    senses: Vec<Sense>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = words(text);
        let (mut senses, mut start) = (Vec::new(), None);
        let (mut is_denied, mut is_under_denial, mut has_modal, mut mode) =
            (false, false, false, None);
        for (at, word) in words.iter().enumerate() {
            let (lower, next) = (&*word.lower, words.get(at + 1).map_or("", |it| &it.lower));
            let modal = match lower.trim_end_matches("n't") {
                _ if text::month(&text[word.bytes.clone()]).is_some() && at > 0 => None,
                it if DUTY.has(it) || (BOUND_TO.has(it) && next == "to") => Some(Mode::Duty),
                it if LEAVE.has(it) || it == "ca" || (FREE_TO.has(it) && next == "to") => {
                    Some(Mode::Leave)
                }
                "will" | "wo" => Some(Mode::Future),
                _ => None,
            };
            let denies = (NOT.has(lower) || lower.ends_with("n't")) && !NOT_DENIED.has(next);
            if modal.is_some() || ENDS_DENIAL.has(lower) || text[..word.bytes.start].ends_with("; ")
            {
                (is_under_denial, mode) = (is_denied, modal);
            }
            (has_modal, is_denied) = (has_modal || modal.is_some(), is_denied || denies);
            is_under_denial |= denies;
            if modal.is_some() || denies {
                start = start.or(Some(word.bytes.start));
            } else if word.is_telling() || KEPT.has(lower) {
                senses.push(Sense {
                    word: word.clone(),
                    phrase_start: start.take().unwrap_or(word.bytes.start),
                    is_denied: std::mem::take(&mut is_denied),
                    has_modal: std::mem::take(&mut has_modal),
                    is_definite: at > 0 && words[at - 1].lower == "the",
                    is_under_denial,
                    mode,
                });
            }
        }
        Self { text, words, senses }
    }

    /// Whether it has any word that denies.
    pub fn is_negative(&self) -> bool {
        self.senses.iter().any(|it| it.is_denied) || self.denies_widely()
    }

    fn denies_widely(&self) -> bool {
        let is_none = |pair: &[Word]| NONE.has(&pair[0].lower) && !NOT_DENIED.has(&pair[1].lower);
        self.words.windows(2).any(is_none) || DENYING.is_in(&self.words)
    }

    fn terms(&self) -> Vec<&str> {
        self.senses.iter().map(|it| it.word.term.as_str()).collect()
    }

    fn like(&self, other: &Sense) -> Vec<&Sense> {
        self.senses.iter().filter(|it| it.word.term == other.word.term).collect()
    }

    fn phrase(&self, sense: &Sense) -> &'a str {
        &self.text[sense.phrase_start..sense.word.bytes.end]
    }

    fn stretch(&self, senses: &[Sense]) -> &'a str {
        let ends = senses.first().zip(senses.last());
        ends.map_or("", |(first, last)| &self.text[first.word.bytes.start..last.word.bytes.end])
    }

    fn is_capital(&self, sense: &Sense) -> bool {
        self.text[sense.word.bytes.clone()].starts_with(char::is_uppercase)
    }
}

pub(super) struct Comparison<'a> {
    claim: &'a Sentence<'a>,
    source: &'a Sentence<'a>,
    steps: Vec<DiffOp>,
}

impl<'a> Comparison<'a> {
    pub fn new(claim: &'a Sentence, source: &'a Sentence) -> Self {
        Self {
            claim,
            source,
            steps: capture_diff_slices(Algorithm::Myers, &claim.terms(), &source.terms()),
        }
    }

    /// Whether it is the whole source sentence, word for word.
    pub fn is_verbatim(&self) -> bool {
        let [claim, source] =
            [self.claim, self.source].map(|it| it.words.iter().map(|word| &word.lower));
        claim.eq(source)
    }

    /// Whether the source has all of its words in that order, close together, and with the same
    /// force. In a language whose denials and hedges we don't know, it may have no other.
    pub fn is_nearly_verbatim(&self, is_english: bool) -> bool {
        let Self { claim, source, .. } = self;
        let pairs = self.pairs();
        let Some((first, last)) = pairs.first().zip(pairs.last()) else { return false };
        let same_force = |&(a, b): &(usize, usize)| {
            let (a, b) = (&claim.senses[a], &source.senses[b]);
            a.is_under_denial == b.is_under_denial
        };
        let is_dropped = |word: &Word| {
            HEDGES.has(&word.lower) && !claim.words.iter().any(|it| it.lower == word.lower)
        };
        pairs.len() == claim.senses.len()
            && if is_english { last.1 + 1 - first.1 } else { source.senses.len() + MOST_SKIPPED }
                <= pairs.len() + MOST_SKIPPED
            && pairs.iter().all(same_force)
            && claim.denies_widely() == source.denies_widely()
            && self.is_passive(claim) == self.is_passive(source)
            && !source.words.iter().any(is_dropped)
    }

    /// The first thing that turns the source round. `is_party` knows who acts in the document.
    pub fn reversal(&self, is_party: &dyn Fn(&str) -> bool) -> Option<Doubt> {
        let held = self.claim.senses.iter().filter(|it| !self.source.like(it).is_empty()).count();
        if !self.is_close(held) {
            return None;
        }
        let (text, instead) = (self.denial().or_else(|| self.modal()))
            .or_else(|| self.swap())
            .or_else(|| self.party(is_party))
            .or_else(|| self.direction())?;
        Some(Doubt { text: text.into(), instead: Some(instead.into()), ..Doubt::default() })
    }

    /// The short stretches that stand in the place of others, if the rest is nearly the same.
    pub fn differences(&self) -> Vec<Doubt> {
        let is_close = self.is_close(self.pairs().len());
        let doubt = |(claimed, stated): (&[Sense], &[Sense])| Doubt {
            text: self.claim.stretch(claimed).into(),
            instead: Some(self.source.stretch(stated).into()),
            ..Doubt::default()
        };
        self.replacements().filter(|_| is_close).map(doubt).collect()
    }

    /// A limit that the source puts right after the statement's words: "only with consent".
    pub fn dropped_condition(&self) -> Option<Doubt> {
        let pairs = self.pairs();
        let last = pairs.last().filter(|_| pairs.len() == self.claim.senses.len())?;
        let (said, rest) = self.source.senses.split_at(last.1 + 1);
        let limits = List("except only unless").has(&rest.first()?.word.lower);
        (limits && !CONDITIONS.is_in(&self.claim.words)).then(|| Doubt {
            text: self.claim.phrase(&self.claim.senses[last.0]).into(),
            instead: Some(text::shortened(&self.source.text[said[last.1].phrase_start..], 80)),
            ..Doubt::default()
        })
    }

    /// Whether so many of the statement's words are nearly all.
    fn is_close(&self, held: usize) -> bool {
        let all = self.claim.senses.len();
        held >= 2 && (held + 1 >= all || held as f64 >= CLOSE * all as f64)
    }

    fn denial(&self) -> Option<(&'a str, &'a str)> {
        let Self { claim, source, .. } = self;
        // "May not sublet without consent" is "may sublet with consent".
        let is_twice_denied = DENYING.is_in(&source.words) && CONDITIONS.is_in(&claim.words);
        claim.senses.iter().find_map(|sense| {
            let stated = source.like(sense);
            let is_added = sense.is_denied
                && !source.denies_widely()
                && stated.iter().all(|it| !it.is_under_denial)
                && !source.senses.iter().any(|it| it.is_denied && !claim.like(it).is_empty());
            let is_dropped = !claim.is_negative()
                && !is_twice_denied
                && stated.iter().all(|it| it.is_denied || (it.is_under_denial && sense.has_modal));
            let stated = stated.first().filter(|_| is_added || is_dropped)?;
            let denied = source
                .senses
                .iter()
                .rfind(|it| it.is_denied && it.phrase_start <= stated.phrase_start);
            let start = denied.filter(|_| is_dropped).unwrap_or(stated).phrase_start;
            Some((claim.phrase(sense), &source.text[start..stated.word.bytes.end]))
        })
    }

    fn modal(&self) -> Option<(&'a str, &'a str)> {
        let Self { claim, source, .. } = self;
        if claim.is_negative() || source.denies_widely() {
            return None;
        }
        claim.senses.iter().filter(|it| it.has_modal).find_map(|sense| {
            let other = if sense.mode == Some(Mode::Leave) { Mode::Duty } else { Mode::Leave };
            let stated = source.like(sense);
            let differs = stated.iter().all(|it| it.mode == Some(other) && !it.is_under_denial);
            let stated = stated.into_iter().find(|it| it.has_modal).filter(|_| differs)?;
            Some((claim.phrase(sense), source.phrase(stated)))
        })
    }

    /// "The tenant pays the landlord" against "The landlord pays the tenant".
    fn swap(&self) -> Option<(&'a str, &'a str)> {
        let Self { claim, source, .. } = self;
        if self.is_passive(claim) != self.is_passive(source) {
            return None;
        }
        let is_noun = |of: &Sentence, it: &Sense| it.is_definite || of.is_capital(it);
        let (claimed, stated) = (claim.terms(), source.terms());
        let place = |terms: &[&str], term: &str| {
            let places = Vec::from_iter((0..terms.len()).filter(|&at| terms[at] == term));
            if let [only] = places[..] { Some(only) } else { None }
        };
        // The first word of the claim that has changed places with a later one.
        (0..claimed.len()).find_map(|a| {
            let there =
                place(&stated, claimed[a]).filter(|_| place(&claimed, claimed[a]).is_some())?;
            (a + 2..claimed.len()).find_map(|b| {
                let here = place(&stated, claimed[b]).filter(|&here| here + 1 < there)?;
                let between = claim.senses[a].word.gap_to(&claim.senses[a + 1].word, claim.text);
                let is_swap = claimed[a + 1] == stated[here + 1]
                    && ![" and ", " or ", ","].iter().any(|it| between.contains(it))
                    && [a, b].iter().all(|&at| is_noun(claim, &claim.senses[at]))
                    && [here, there].iter().all(|&at| is_noun(source, &source.senses[at]));
                is_swap.then(|| {
                    (
                        claim.stretch(&claim.senses[a..=a + 1]),
                        source.stretch(&source.senses[here..=here + 1]),
                    )
                })
            })
        })
    }

    /// One party of the document in the place of another.
    fn party(&self, is_party: &dyn Fn(&str) -> bool) -> Option<(&'a str, &'a str)> {
        self.replacements().find_map(|(claimed, stated)| {
            let (claimed, stated) = (claimed.last()?, stated.last()?);
            let [claimed_text, stated_text] = [(self.claim, claimed), (self.source, stated)]
                .map(|(of, it)| of.stretch(std::slice::from_ref(it)));
            let are_parties = [claimed_text, stated_text].into_iter().all(is_party);
            (are_parties && self.claim.like(stated).is_empty())
                .then_some((claimed_text, stated_text))
        })
    }

    fn direction(&self) -> Option<(&'a str, &'a str)> {
        let Self { claim, source, .. } = self;
        let opposites = [(RISING, FALLING), (FALLING, RISING), (EARLIER, LATER), (LATER, EARLIER)];
        opposites.into_iter().find_map(|(one, other)| {
            let moves = |of: &'a Sentence, list: List| {
                let sense = of.senses.iter().find(|it| list.has(&it.word.lower));
                sense.map(|it| &of.text[it.word.bytes.clone()])
            };
            let is_plain = moves(claim, other).or(moves(source, one)).is_none()
                && claim.is_negative() == source.is_negative();
            // "Before" may be "after" with its two halves changed over.
            let is_in_order = self.pairs().len() + 1 >= claim.senses.len();
            let is_time = [EARLIER.0, LATER.0].contains(&one.0);
            moves(claim, one)
                .zip(moves(source, other))
                .filter(|_| is_plain && (is_in_order || !is_time))
        })
    }

    fn is_passive(&self, sentence: &Sentence) -> bool {
        let is_by =
            |pair: &[Word]| pair[1].lower == "by" && pair[0].lower.ends_with(['d', 'n', 't', 'e']);
        sentence.words.windows(2).any(is_by)
    }

    /// The indices of the senses that are the same in both.
    fn pairs(&self) -> Vec<(usize, usize)> {
        let equal = self.steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
        equal.flat_map(|step| step.old_range().zip(step.new_range())).collect()
    }

    /// At either end of the statement, only as many of the source's words as it has there itself.
    fn replacements(&self) -> impl Iterator<Item = (&'a [Sense], &'a [Sense])> {
        let replaced = self.steps.iter().filter(|step| matches!(step, DiffOp::Replace { .. }));
        replaced.filter_map(|step| {
            let (claimed, mut stated) = (step.old_range(), step.new_range());
            if claimed.start == 0 {
                stated.start = stated.start.max(stated.end.saturating_sub(claimed.len()));
            } else if claimed.end == self.claim.senses.len() {
                stated.end = stated.end.min(stated.start + claimed.len());
            }
            let is_short = claimed.len().max(stated.len()) <= LONGEST_DIFFERENCE;
            is_short.then(|| (&self.claim.senses[claimed], &self.source.senses[stated]))
        })
    }
}

/// Whether a text has `name` as one who acts: "the tenant shall", or a defined term, "the Tenant".
pub(super) fn is_party_in(text: &str, name: &str) -> bool {
    let (lower, name) = (text.to_lowercase(), name.to_lowercase());
    let name = name.trim_end_matches("'s").trim_end_matches("’s");
    let acts =
        |verb| [" ", " party "].iter().any(|gap| lower.contains(&format!("{name}{gap}{verb} ")));
    let capital = capitalized(name);
    let is_defined = ["the", "The"].iter().any(|the| text.contains(&format!("{the} {capital}")));
    name.len() > 2
        && name != "party"
        && (is_defined || ["shall", "may", "must"].into_iter().any(acts))
}
