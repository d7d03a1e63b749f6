//! From a statement to its case: what code finds for or against it, and what is left for a judge.

use carrel_text::{self as text, Doubt, Excerpt, Fact, Sort, Verdict};

use super::{
    Case, Hearing, Part,
    across::Search,
    amounts::is_same_kind,
    cells::Cells,
    evidence::{Evidence, Grounds, Quote},
    numbers,
    review::Review,
    wording::{Comparison, Sentence, is_party_in},
};
use crate::{
    arithmetic::Operation,
    english::{FALLING, List, PLAIN, RISING, Word, overlap, terms, words},
    foreign,
};

/// Shares of a statement's weight. With less than the first it has no source, unless a judge finds
/// for it. With the second its source is surely about the same thing, and can contradict it.
const CITED: f64 = 0.3;
const SAME_SUBJECT: f64 = 0.55;
/// What each half must have in a place of its own, for a sentence to be taken as two statements.
const HALF: f64 = 0.6;
/// The share of its words that a statement must have in its source, where no judge knows its language.
const WORDS_FOUND: f64 = 0.7;
const JOINTS: [&str; 6] = ["; ", ", and ", ", but ", ", while ", ", whereas ", " and "];
/// With one of these, a claim or its question is about what a reviewer said.
const OF_COMMENTS: List = List(
    "annotation annotations comment commented commenter comments remark remarks reviewer reviewers",
);
const VERBS: List = List("are can had has have is may must shall was were will");
/// An answer of so few words, and with no verb, says nothing without its question.
const LONGEST_FRAGMENT: usize = 4;

impl Evidence<'_> {
    pub fn examine(&self, statement: &str) -> Case {
        let grounds = self.best_grounds(statement);
        if let Some(halves) = self.halves(statement, &grounds) {
            let parts = halves.into_iter().map(|(half, it)| self.part(half, &it)).collect();
            return Case { parts, search: None };
        }
        let language = self.language_of(statement);
        let is_all_english =
            language.is_english() && self.excerpts.iter().all(|it| it.page.language.is_english());
        let part = self.part(statement, &grounds);
        let is_unfound = grounds.share < SAME_SUBJECT && part.verdict > Verdict::WordsFound;
        let search =
            (!is_all_english && is_unfound).then(|| Search::new(self, statement, language));
        Case { parts: vec![part], search }
    }

    /// A comment is cited only where the document's own text falls short.
    fn best_grounds(&self, statement: &str) -> Grounds {
        let own = self.grounds(statement, false);
        let any = (!self.comments.is_empty()).then(|| self.grounds(statement, true));
        any.filter(|it| it.first_share > own.share).unwrap_or(own)
    }

    /// Two statements with a subject each, if they come from different places.
    fn halves<'s>(&self, statement: &'s str, whole: &Grounds) -> Option<[(&'s str, Grounds); 2]> {
        let joints = JOINTS.iter().flat_map(|joint| statement.match_indices(joint));
        joints.filter(|_| whole.share < 1.0 - (1.0 - HALF) / 2.0).find_map(|(at, joint)| {
            let halves = [&statement[..at], &statement[at + joint.len()..]];
            let halves = halves.map(|half| (half, self.best_grounds(half)));
            let [(_, first), (rest, second)] = &halves;
            let places = [first, second].map(|it| it.quotes.first().map(|it| it.excerpt.span()));
            let [a, b] = places.map(|span| span.map(|it| (it.document, it.page)));
            let [own, source] = [*rest, &second.quotes.first()?.said()]
                .map(|it| words(it).into_iter().find(Word::is_telling).map(|it| it.term));
            let stands_alone = own == source || VERBS.is_in(words(rest).get(1..)?);
            let are_found =
                halves.iter().all(|(half, it)| it.share >= HALF && terms(half).len() > 1);
            (a != b && stands_alone && are_found).then_some(halves)
        })
    }

    fn part(&self, statement: &str, grounds: &Grounds) -> Part {
        let language = self.language_of(statement);
        let (said, claimed) = (words(statement), numbers::claimed(statement, language));
        let quotes = Vec::from_iter(grounds.quotes.iter().map(|quote| &quote.excerpt));
        let cells = Cells::new(&quotes, (statement, &said), &claimed, &self.question);
        Review::new(self, (statement, &said, language), &claimed, grounds, cells.as_ref())
            .conclude()
    }
}

impl Review<'_> {
    fn conclude(mut self) -> Part {
        let Self { evidence, statement, grounds, .. } = self;
        let source_text = grounds.quotes.first().map(Quote::said).unwrap_or_default();
        let (claim, source) = (Sentence::new(statement), Sentence::new(&source_text));
        let comparison = Comparison::new(&claim, &source);
        let is_english = self.language.is_english()
            && grounds.quotes.iter().all(|it| it.language().is_english());
        if is_english
            && let Some(doubt) = comparison.reversal(&|name| is_party_in(&evidence.source, name))
        {
            self.doubts.retain(|it| {
                it.standing.is_some() || it.instead.is_some() || it.text != doubt.text
            });
            if !self.doubts.iter().any(|it| it.text == doubt.text) {
                self.doubts.push(doubt);
            }
            self.is_reversed = true;
        }
        self.doubts.extend(comparison.dropped_condition());
        let mut differences = comparison.differences();
        // A quotation that is nearly right shows where it is not.
        let is_quotation = |it: &Doubt| {
            it.standing.is_none()
                && differences.iter().any(|part| {
                    it.text.contains(&part.text) && it.text != part.text && it.instead.is_none()
                })
        };
        if self.doubts.iter().any(is_quotation) {
            self.doubts.retain(|it| !is_quotation(it));
            differences.retain(|it| {
                !self
                    .doubts
                    .iter()
                    .any(|known| known.text.contains(&it.text) || it.text.contains(&known.text))
            });
            self.doubts.append(&mut differences);
        }

        let unproved = if grounds.share < CITED { Verdict::NoSource } else { Verdict::Unsure };
        let (verdict, is_open) = if self.is_reversed {
            (Verdict::Contradicted, false)
        } else if !self.doubts.is_empty()
            || grounds.quotes.is_empty()
            || self.is_unattributed()
            || self.mixes_rows()
            || self.misses_question()
        {
            (unproved, false)
        } else if self.is_in_table(&claim) || comparison.is_verbatim() {
            (Verdict::Supported, false)
        } else if self.is_fragment() {
            (if self.answers_question() { Verdict::Supported } else { unproved }, false)
        } else if comparison.is_nearly_verbatim(is_english)
            || (is_english && self.is_only_sums(&claim))
        {
            (Verdict::Supported, is_english && self.results.is_empty())
        } else if !is_english && self.has_words_found() {
            (Verdict::WordsFound, false)
        } else {
            (unproved, is_english)
        };
        let hearing = is_open.then(|| Hearing {
            sources: self.sources(),
            if_open: unproved,
            if_contradicted: if grounds.first_share >= SAME_SUBJECT && verdict != Verdict::Supported
            {
                Verdict::Contradicted
            } else {
                unproved
            },
            differences,
        });
        let citations = joined(self.quotes).iter().map(Excerpt::citation).collect();
        Part { statement: statement.into(), citations, doubts: self.doubts, verdict, hearing }
    }

    /// Whether the cited text has nearly all of its words, and denies something only if it does too.
    fn has_words_found(&self) -> bool {
        let (cited, mut own) = (self.cited(), self.language.stems(self.statement));
        // Figures have been checked by their values, however they are written.
        own.retain(|it| it.contains(char::is_alphabetic));
        let held = own.intersection(&self.language.stems(&cited)).count();
        self.grounds.quotes.iter().all(|it| it.language() == self.language)
            && held as f64 >= WORDS_FOUND * own.len().max(1) as f64
            && foreign::denies(self.statement, self.language)
                == foreign::denies(&cited, self.language)
    }

    /// Whether it takes words from a row of a table that it doesn't name, beside one that it does.
    fn mixes_rows(&self) -> bool {
        let said = terms(self.statement);
        let is_named = |row: &Excerpt| {
            let table = row.page.table(row.bytes().start)?;
            let name = terms(&table.lines[table.line_at(row.bytes().start)?].entries.first()?.text);
            (!name.is_empty()).then(|| !name.is_disjoint(&said))
        };
        let named = Vec::from_iter(self.quotes.iter().filter_map(is_named));
        self.results.is_empty() && named.contains(&true) && named.contains(&false)
    }

    /// A comment bears out only what is said to be from a comment.
    fn is_unattributed(&self) -> bool {
        let speaks_of_one =
            OF_COMMENTS.is_in(self.words) || OF_COMMENTS.is_in(&words(&self.evidence.question));
        self.grounds.cites_comment && !speaks_of_one
    }

    /// Whether it says no more than what its figures are, and what follows from them.
    fn is_in_table(&self, claim: &Sentence) -> bool {
        let Some(cells) = self.cells.filter(|_| !claim.is_negative()) else { return false };
        let moves_rightly = cells.direction() == Some(None);
        let is_checked = |word: &Word| match RISING.has(&word.lower) || FALLING.has(&word.lower) {
            true => moves_rightly,
            false => Operation::is_named_by(word) && !self.results.is_empty(),
        };
        (moves_rightly || self.claimed.iter().any(|it| !it.is_year()))
            && cells.explain_all(is_checked)
    }

    /// Whether it has only the source's words, and arithmetic that is right.
    fn is_only_sums(&self, claim: &Sentence) -> bool {
        let is_known = |word: &Word| {
            let moves = RISING.has(&word.lower) || FALLING.has(&word.lower);
            !self.grounds.lacking.contains(&word.term)
                || PLAIN.has(&word.lower)
                || (Operation::is_named_by(word) && !moves)
                || self.claimed.iter().any(|it| overlap(&it.bytes, &word.bytes))
        };
        !self.results.is_empty() && !claim.is_negative() && self.words.iter().all(is_known)
    }

    pub(super) fn is_fragment(&self) -> bool {
        let is_amount =
            |word: &&Word| self.claimed.iter().any(|it| overlap(&it.bytes, &word.bytes));
        let is_name =
            |word: &&Word| self.statement[word.bytes.clone()].starts_with(char::is_uppercase);
        let others =
            self.words.iter().filter(|it| it.is_telling() && !is_amount(it) && !is_name(it));
        let is_short = self.words.len() <= LONGEST_FRAGMENT && others.count() <= 1;
        is_short && !self.evidence.question.is_empty() && !VERBS.is_in(self.words)
    }

    /// Whether its source has all of it, is about what was asked, and offers no rival figure or name.
    fn answers_question(&self) -> bool {
        let around = format!("{}\n{}", self.cited(), self.headings());
        let language = self.quotes.first().map(|it| it.page.language).unwrap_or_default();
        let stated = text::amounts_in(&self.cited(), language);
        let has_rival = self
            .claimed
            .iter()
            .any(|own| stated.iter().any(|it| is_same_kind(own, it) && it.number != own.number));
        let (cited, known) =
            (self.cited(), format!("{} {}", self.statement, self.evidence.question));
        let is_other_name = |it: &Fact| it.sort == Sort::Name && !it.is_in(&known);
        let has_rival = has_rival
            || (self.claimed.is_empty()
                && text::facts_in(&cited, language).iter().any(is_other_name));
        self.grounds.lacking.iter().all(|term| text::is_number(term))
            && !has_rival
            && self.evidence.share_of(&self.evidence.question, &around) >= SAME_SUBJECT
    }
}

/// Neighbours in one paragraph make one quote.
fn joined(quotes: Vec<Excerpt>) -> Vec<Excerpt> {
    let mut all = Vec::<Excerpt>::new();
    for quote in quotes {
        let both = |known: &Excerpt| {
            let (a, b) = (known.bytes(), quote.bytes());
            let gap = known.page.text.get(a.end.min(b.end)..a.start.max(b.start))?;
            let adjoins = known.page == quote.page && gap.bytes().all(|it| it == b' ');
            known.at(a.start.min(b.start)..a.end.max(b.end)).filter(|_| adjoins)
        };
        match all.iter_mut().find_map(|known| Some((both(known)?, known))) {
            Some((both, known)) => *known = both,
            None => all.push(quote),
        }
    }
    all
}
