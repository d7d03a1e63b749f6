//! A name. The model writes it, and only what the clause has too is kept. If that is not borne out,
//! it picks among the clauses' words in capitals.

use std::ops::Range;

use carrel_error::Result;
use carrel_text::{Language, dates};

use super::{Cell, Clause, Clauses, Outcome, Value, bears_out, picking::Candidate};
use crate::{
    english::{List, Terms, Word, overlap, terms, words},
    phrasing::names_documents,
    prompts::{self, NOT_STATED},
    refusal::is_refusal,
};

const MOST_CLAUSES: usize = 3;
const NAME_TOKENS: usize = 24;
const NAMES_TOKENS: usize = 80;
/// A reply of so few words may be a name that has no capitals, such as a drug's.
const LONGEST_PLAIN_NAME: usize = 5;
/// These join the words of one name.
pub(super) const JOINING: List = List("de der for of the van von");

impl Cell<'_, '_> {
    pub(super) async fn name(&mut self) -> Result<Outcome> {
        let (judge, question) = (self.writer.record.judge, &self.asking.column.question);
        let asked = words(question);
        if let Some(named) = self.people(&asked)? {
            return Ok(Outcome::Stated(named, None));
        }
        self.find(|_| true).await?;
        let mut clauses = self.best(MOST_CLAUSES);
        // A document says at its start who it is by and for, and seldom in a question's words.
        if List("who whom whose parties author authors").is_in(&asked) {
            let mut opening = Clauses::opening(self.writer.record.corpus, names_someone)?;
            opening.truncate(2);
            opening.retain(|it| !clauses.iter().any(|own| own.excerpt() == it.excerpt()));
            let after_best = clauses.len().min(1);
            clauses.splice(after_best..after_best, opening);
        } else if self.has_nothing_to_read().await? {
            return Ok(Outcome::NotFound);
        }
        if clauses.is_empty() {
            return Ok(Outcome::NotFound);
        }
        let are_several = List("are were").is_in(&asked);
        let turns =
            self.turns(&clauses, if are_several { prompts::NAMES } else { prompts::NAME }).await?;
        let reply =
            self.writer.jot(turns, if are_several { NAMES_TOKENS } else { NAME_TOKENS }).await?;
        let denies =
            reply.trim().starts_with(NOT_STATED) || is_refusal(&reply, Language::of(&reply, &[]));
        if denies && clauses[0].relevance <= 0.0 {
            return Ok(Outcome::NotFound);
        }
        let reply = if denies { "" } else { &reply };
        // A model that was given more than these clauses may have the name from another.
        let (given, asked) = ([&clauses[..], &self.clauses.all].concat(), terms(question));
        let mut names = names_in(reply, &given, &asked);
        names.truncate(if are_several { usize::MAX } else { 1 });
        // Their order can mean something, as that of authors does.
        names.sort_by_key(|(name, it)| {
            (it.excerpt().page.number, it.excerpt().bytes().start, it.said.find(name))
        });
        let all = Vec::from_iter(names.iter().map(|it| it.0.as_str()));
        let first = names.first().map(|it| it.1);
        let mut is_confirmed = false;
        if let Some(clause) = first {
            is_confirmed = bears_out(judge, question, clause, &all.join(" and ")).await;
        }
        let is_in_best = first.is_some_and(|it| it.excerpt() == clauses[0].excerpt());
        if first.is_none() || !(are_several || is_confirmed && is_in_best) {
            let others = clauses.iter().flat_map(|it| capitals(it, &asked));
            let candidates = names.iter().cloned().chain(others.filter(|_| !are_several));
            let candidates = Vec::from_iter(candidates.map(|(name, it)| Candidate::name(name, it)));
            if candidates.is_empty() && !denies && clauses[0].relevance > 0.0 {
                return Ok(Outcome::Unclear);
            }
            return self.pick(candidates).await;
        }
        if all.len() == 1 && List("parties").is_in(&words(question)) && are_several {
            return Ok(Outcome::Unclear);
        }
        let mut cited = Vec::from_iter(names.iter().map(|it| it.1.clone()));
        cited.dedup_by(|a, b| a.excerpt() == b.excerpt());
        let text = all.join("; ");
        Ok(Outcome::Found { value: Value::Text(text.clone()), text, clauses: cited, is_confirmed })
    }
}

fn names_someone(said: &str) -> bool {
    let capitals = said.split(' ').filter(|it| it.starts_with(char::is_uppercase));
    capitals.count() > 2 && said.contains(char::is_lowercase)
}

/// Each stretch of the reply that could be a name, is new to the question, and stands in a clause.
fn names_in<'c>(reply: &str, clauses: &'c [Clause], asked: &Terms) -> Vec<(String, &'c Clause)> {
    let said = words(reply);
    let is_new = |it: &Word| is_new(it, asked);
    let has_capital = |it: &Word| !reply[it.bytes.clone()].starts_with(char::is_lowercase);
    let goes_by_capitals = said.len() > LONGEST_PLAIN_NAME;
    let sources = Vec::from_iter(clauses.iter().map(|it| words(&it.said)));
    let (mut names, mut at) = (Vec::<(String, &Clause)>::new(), 0);
    while at < said.len() {
        let may_be_part =
            |it: &&Word| !goes_by_capitals || has_capital(it) || JOINING.has(&it.lower);
        let run = &said[at..at + said[at..].iter().take_while(may_be_part).count()];
        let found = sources
            .iter()
            .zip(clauses)
            .filter_map(|(source, clause)| Some((longest(run, source)?, source, clause)));
        let found = found.rev().max_by_key(|it| it.0.len()).filter(|_| is_new(&said[at]));
        let Some((found, source, clause)) = found else {
            at += 1;
            continue;
        };
        let length = run[..found.len()].iter().rposition(is_new).map_or(1, |last| last + 1);
        let own = &clause.said
            [source[found.start].bytes.start..source[found.start + length - 1].bytes.end];
        // A clause in capitals is only shouting.
        let name = if clause.said.contains(char::is_lowercase) {
            own
        } else {
            &reply[run[0].bytes.start..run[length - 1].bytes.end]
        };
        let name = name.split(" (").next().unwrap_or(name);
        // An author's name has the raised marks of their affiliations.
        let name = name.trim_end_matches(|c| "⁰¹²³⁴⁵⁶⁷⁸⁹,".contains(c));
        let name = name.trim_end_matches("'s").trim_end_matches("’s");
        // Of `Mira Okafor (the "Tenant")`, only the first is a name.
        let is_role = ['"', '“'].iter().any(|mark| clause.said.contains(&format!("{mark}{name}")))
            && clause.said.matches(name).count() == 1;
        let is_name = !is_role && (!goes_by_capitals || !own.starts_with(char::is_lowercase));
        let is_date =
            dates(&clause.said).iter().any(|it| overlap(&it.bytes, &source[found.start].bytes));
        if is_name && !is_date && !names.iter().any(|it| it.0.contains(name)) {
            names.push((name.into(), clause));
        }
        at += found.len();
    }
    names
}

/// Each run of words with capitals, but for a sentence's first word and the question's own.
fn capitals<'c>(clause: &'c Clause, asked: &Terms) -> Vec<(String, &'c Clause)> {
    let (said, all) = (&clause.said, words(&clause.said));
    let all_dates = dates(said);
    let is_in_date = |word: &Word| all_dates.iter().any(|it| overlap(&it.bytes, &word.bytes));
    let is_part = |it: &Word| {
        said[it.bytes.clone()].starts_with(char::is_uppercase)
            && is_new(it, asked)
            && !is_in_date(it)
    };
    let runs = all.chunk_by(|a, b| is_part(a) && is_part(b) && a.gap_to(b, said).trim().is_empty());
    let runs = runs.filter(|run| is_part(&run[0]) && (run.len() > 1 || run[0].bytes.start > 0));
    let name = |run: &[Word]| said[run[0].bytes.start..run[run.len() - 1].bytes.end].to_owned();
    runs.map(name)
        .filter(|it| it.len() > 1 && said.contains(char::is_lowercase))
        .map(|it| (it, clause))
        .collect()
}

fn is_new(word: &Word, asked: &Terms) -> bool {
    word.is_telling() && !asked.contains(&word.term) && !names_documents(&word.lower)
}

/// Where `source` has the most of the first words of `run`.
fn longest(run: &[Word], source: &[Word]) -> Option<Range<usize>> {
    let from = |at: usize| {
        at..at + run.iter().zip(&source[at..]).take_while(|(a, b)| a.lower == b.lower).count()
    };
    (0..source.len()).rev().map(from).filter(|it| !it.is_empty()).max_by_key(Range::len)
}
