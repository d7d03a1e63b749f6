//! Puts a statement through the checks that code makes, and says what is left for a judge.

use carrel_text::{self as text, Amount, Doubt, Excerpt, Fact, Sort, Verdict};

use super::{
    Case, Hearing, Part,
    cells::{self, Cells},
    evidence::{Evidence, Grounds, Quote},
    names::Names,
    numbers::{self, Numbers, Outcome},
    standing,
    wording::{Comparison, Sentence, is_party_in},
};
use crate::{
    arithmetic::Operation,
    english::{FALLING, List, PLAIN, RISING, Terms, Word, bytes_in, overlap, terms, words},
};

/// Shares of a statement's weight. With less than the first it has no source, unless a judge finds
/// for it. With the second its source is surely about the same thing, and can contradict it.
const CITED: f64 = 0.3;
const SAME_SUBJECT: f64 = 0.55;
/// What each half must have in a place of its own, for a sentence to be taken as two statements.
const HALF: f64 = 0.6;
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
        Case(match self.halves(statement, &grounds) {
            Some(halves) => halves.into_iter().map(|(half, it)| self.part(half, &it)).collect(),
            None => vec![self.part(statement, &grounds)],
        })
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
        let (said, claimed) = (words(statement), numbers::claimed(statement));
        let quotes = Vec::from_iter(grounds.quotes.iter().map(|quote| &quote.excerpt));
        let cells = Cells::new(&quotes, (statement, &said), &claimed, &self.question);
        let mut review = Review {
            evidence: self,
            statement,
            words: &said,
            claimed: &claimed,
            grounds,
            cells: cells.as_ref(),
            quotes: quotes.into_iter().cloned().collect(),
            doubts: Vec::new(),
            is_reversed: false,
            results: Vec::new(),
        };
        review.check_facts();
        review.check_direction();
        review.conclude()
    }
}

struct Review<'a> {
    evidence: &'a Evidence<'a>,
    statement: &'a str,
    words: &'a [Word],
    claimed: &'a [Amount],
    grounds: &'a Grounds,
    cells: Option<&'a Cells<'a>>,
    /// Those of the grounds, and any other row that a figure is from.
    quotes: Vec<Excerpt>,
    doubts: Vec<Doubt>,
    /// Whether one of the doubts is that the source says otherwise.
    is_reversed: bool,
    /// The amounts that were worked out again, and are right.
    results: Vec<&'a Amount>,
}

impl Review<'_> {
    fn check_facts(&mut self) {
        let Self { evidence, statement, words, claimed, grounds, cells, .. } = *self;
        let outcomes = Numbers { statement, words, claimed, grounds, cells }.check();
        for outcome in &outcomes {
            if let Outcome::InRow(row) | Outcome::Wrong(_, Some(row)) = outcome {
                self.quotes.retain(|it| !(it.page == row.page && overlap(it.bytes(), row.bytes())));
                self.quotes.insert(0, row.clone());
            }
        }
        let (cited, context) = (self.cited(), self.context());
        let quotes = &self.quotes.clone();
        let names = Names {
            evidence,
            quotes,
            cited: &cited,
            context: &context,
            cites_comment: grounds.cites_comment,
        };

        let is_amount = |fact: &Fact| {
            claimed.iter().any(|it| overlap(&it.bytes, &bytes_in(statement, fact.text)))
        };
        let others = text::facts(statement)
            .into_iter()
            .filter(|it| it.sort == Sort::Quote || !is_amount(it));
        self.doubts.extend(others.filter_map(|fact| names.doubt(&fact)));
        for (amount, outcome) in claimed.iter().zip(outcomes) {
            let fact = Fact { sort: Sort::Number, text: &statement[amount.digits.clone()] };
            let is_bare = amount.bytes == amount.digits;
            match outcome {
                Outcome::Stands | Outcome::InRow(_) => {
                    self.doubts.extend(standing::misread(&fact, quotes))
                }
                Outcome::Follows => self.results.push(amount),
                Outcome::Loose(doubt) => self.doubts.push(doubt),
                Outcome::Missing
                    if amount.is_year()
                        && cells.is_some_and(|it| it.lacks_year(fact.text))
                        && !fact.is_in(&cited) =>
                {
                    self.doubts.push(names.missing(&fact));
                }
                // A year, or the number of a clause, may stand above the sentence.
                Outcome::Missing if amount.is_year() => self.doubts.extend(names.doubt(&fact)),
                Outcome::Missing if is_bare && fact.is_in(&self.headings()) => {}
                // "The two parties" is the writer's own count, which is left to the judge.
                Outcome::Missing if is_bare && !text::is_number(fact.text) => {}
                Outcome::Missing => self.doubts.push(names.missing(&fact)),
                Outcome::Wrong(doubt, _) => {
                    let Doubt { standing, elsewhere, .. } = names.missing(&fact);
                    self.doubts.push(Doubt { standing, elsewhere, ..doubt });
                    self.is_reversed = true;
                }
            }
        }
        let mut lacking = grounds.lacking.clone();
        lacking.retain(|term| {
            !text::is_number(term) && !self.doubts.iter().any(|it| terms(&it.text).contains(term))
        });
        self.doubts.extend(standing::unsaid_words(statement, &lacking, quotes));
    }

    /// "Rose from 9 to 7" is wrong whatever the source says.
    fn check_direction(&mut self) {
        let after = |word: &str| {
            self.claimed
                .iter()
                .find(|it| !it.is_year() && self.statement[..it.bytes.start].ends_with(word))
        };
        let own = || {
            let (from, to) = after("from ").zip(after("to "))?;
            let word = RISING.first_in(self.words).xor(FALLING.first_in(self.words))?;
            let change = Operation::Change.apply(&[from, to])?.value();
            (RISING.has(&word.lower) != change.is_sign_positive()).then(|| Doubt {
                text: self.statement[word.bytes.clone()].into(),
                instead: Some(format!("from {from} to {to}")),
                ..Doubt::default()
            })
        };
        let doubt = self
            .cells
            .and_then(Cells::direction)
            .unwrap_or_else(own)
            .filter(|_| self.doubts.is_empty());
        self.is_reversed |= doubt.is_some();
        self.doubts.extend(doubt);
    }

    fn conclude(mut self) -> Part {
        let Self { evidence, statement, grounds, .. } = self;
        let source_text = grounds.quotes.first().map(Quote::said).unwrap_or_default();
        let (claim, source) = (Sentence::new(statement), Sentence::new(&source_text));
        let comparison = Comparison::new(&claim, &source);
        if let Some(doubt) = comparison.reversal(&|name| is_party_in(&evidence.source, name)) {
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
        let cited = self.cited();
        let is_english = is_english(&format!("{statement} {cited}"));
        let (verdict, is_open) = if self.is_reversed {
            (Verdict::Contradicted, false)
        } else if !self.doubts.is_empty() || grounds.quotes.is_empty() || self.is_unattributed() {
            (unproved, false)
        } else if self.is_in_table(&claim) || comparison.is_verbatim() {
            (Verdict::Supported, false)
        } else if self.is_fragment() {
            (if self.answers_question() { Verdict::Supported } else { unproved }, false)
        } else if comparison.is_nearly_verbatim(is_english) || self.is_only_sums(&claim) {
            (Verdict::Supported, is_english && self.results.is_empty())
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

    fn is_fragment(&self) -> bool {
        let is_amount =
            |word: &&Word| self.claimed.iter().any(|it| overlap(&it.bytes, &word.bytes));
        let is_name =
            |word: &&Word| self.statement[word.bytes.clone()].starts_with(char::is_uppercase);
        let others =
            self.words.iter().filter(|it| it.is_telling() && !is_amount(it) && !is_name(it));
        let is_short = self.words.len() <= LONGEST_FRAGMENT && others.count() <= 1;
        is_short && !self.evidence.question.is_empty() && !VERBS.is_in(self.words)
    }

    /// Whether its source has all of it, is about what was asked, and offers no rival figure.
    fn answers_question(&self) -> bool {
        let around = format!("{}\n{}", self.cited(), self.headings());
        let stated = text::amounts(&self.cited());
        let has_rival = self.claimed.iter().any(|own| {
            stated.iter().any(|it| super::amounts::is_same_kind(own, it) && it.number != own.number)
        });
        self.grounds.lacking.iter().all(|term| text::is_number(term))
            && !has_rival
            && self.evidence.share_of(&self.evidence.question, &around) >= SAME_SUBJECT
    }

    fn cited(&self) -> String {
        let leads = self.grounds.quotes.iter().filter_map(|quote| quote.lead.as_ref());
        Vec::from_iter(leads.chain(&self.quotes).map(|it| it.page.live(it.bytes()))).join("\n")
    }

    fn headings(&self) -> String {
        let above = self
            .quotes
            .iter()
            .map(|it| format!("{} {}", it.page.surroundings(it.bytes().start), it.place()));
        Vec::from_iter(above.chain(self.cells.map(Cells::context))).join("\n")
    }

    fn context(&self) -> String {
        let neighbours = self.grounds.around.iter().map(|it| it.page.live(it.bytes()));
        Vec::from_iter(neighbours.chain([self.headings()])).join("\n")
    }

    /// Who is meant, where the statement has a name and its source "the Tenant" or "we".
    fn introductions(&self) -> Vec<String> {
        let (Some(quote), cited) = (self.grounds.quotes.first(), self.cited()) else {
            return Vec::new();
        };
        let (said, Excerpt { document, file, .. }) = (words(&cited), &quote.excerpt);
        let defined = said.windows(2).filter(|it| it[0].lower == "the").map(|it| &it[1]);
        let is_role = |it: &&Word| is_party_in(&self.evidence.source, &it.lower);
        let roles = &Terms::from_iter(defined.filter(is_role).map(|it| it.term.clone()))
            - &terms(self.statement);
        let introduction = |name: Fact| {
            let is_author =
                List("company our we").is_in(&said) && name.is_in(&file.replace(['_', '.'], " "));
            let sentence = self.evidence.introduction(document, name.text, &roles);
            let sentence = sentence.map(|it| it.page.live_words(it.bytes()));
            is_author.then(|| format!("We are the company {}.", name.text)).or(sentence)
        };
        // A capital at the start of a sentence is otherwise no sign of a name.
        let padded = format!("so {}", self.statement);
        let names = text::facts(&padded).into_iter().filter(|it| it.sort == Sort::Name);
        names.filter(|name| !name.is_in(&cited)).filter_map(introduction).take(2).collect()
    }

    /// What a judge is given. It can't do sums, so it is told those that are right.
    fn sources(&self) -> Vec<String> {
        let leads = self.grounds.quotes.iter().filter_map(|quote| quote.lead.clone());
        let mut cited = Vec::from_iter(self.quotes.iter().cloned().chain(leads));
        cited.sort_by_key(|it| (it.page.number, it.bytes().start));
        cited.dedup();
        let results = self
            .results
            .iter()
            .map(|it| format!("That comes to {}.", &self.statement[it.bytes.clone()]));
        let introductions = self.introductions();
        let source = |excerpts: &[Excerpt]| {
            let said = |it: &Excerpt| {
                cells::in_words(it).unwrap_or_else(|| it.page.live_words(it.bytes()))
            };
            let all = introductions.iter().cloned().chain(excerpts.iter().map(said));
            Vec::from_iter(all.chain(results.clone())).join(" ")
        };
        let mut sources = vec![source(&cited)];
        sources.extend(self.cells.is_none().then(|| source(&self.grounds.around)));
        sources.dedup();
        sources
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

/// A text too short to tell passes for English if it is in plain Latin letters.
fn is_english(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    let is_latin = letters.map(|c| if c.is_ascii() { 1 } else { -10 }).sum::<i64>() >= 0;
    let is_other = whatlang::detect(text)
        .is_some_and(|it| it.is_reliable() && it.lang() != whatlang::Lang::Eng);
    is_latin && !is_other
}
