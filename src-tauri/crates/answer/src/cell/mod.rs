//! A typed answer from one document: the cell of a review table.
//!
//! The clause is found first, and only then is anything decided. The model scores a few options or
//! writes a few words, the judge reads the same clause, and code takes the value from the text.

mod beside;
mod clauses;
mod column;
mod cues;
mod deciding;
mod giving;
mod lean;
mod naming;
mod parties;
mod people;
mod picking;
mod reported;
mod stating;
mod subjects;
#[cfg(test)]
mod tests;

use carrel_error::Result;
use carrel_text::{Excerpt, Heading, Verdict, as_markdown};

use self::clauses::{Clause, Clauses};
pub(crate) use self::column::yes_or_no;
pub use self::{
    column::{Column, Kind, Value},
    lean::Lean,
};
use crate::{
    answer::{Answer, Ending},
    checklist::KeyColumn,
    corpus::{excerpts_at, partly_read},
    foreign::is_english,
    judge::{Judge, Judgement},
    phrasing::{Topic, answered_with},
    prompts::{self, NOT_STATED},
    prose::Prose,
    question::{self, Question},
    vetted::Vetted,
    writer::{Desk, Writer},
};

/// A sentence that is this much less relevant than the best would only distract.
const FAR_BELOW: f32 = 8.0;
/// Below this, a sentence has next to nothing to do with the question.
const UNRELATED: f32 = -6.0;

#[derive(Debug, Clone, Copy)]
pub struct Asking<'a> {
    pub column: &'a Column,
    pub lean: &'a Lean,
    /// How many questions are put to the document, this one among them.
    pub questions: usize,
    /// Whether an answer was not good enough. The model is then always asked, and given more.
    pub is_retry: bool,
    /// Set for a summary's key fact, where free text and a quotation are both a sentence or two.
    pub fact: Option<Fact<'a>>,
}

/// How a key fact is found, and what its summary has made of the document already.
#[derive(Debug, Clone, Copy)]
pub struct Fact<'a> {
    pub(crate) key: &'a KeyColumn,
    pub(crate) pages: &'a [Excerpt],
    pub(crate) prose: &'a Prose,
    pub(crate) headings: &'a [Heading],
}

impl<'a> Asking<'a> {
    /// The words that the answer is likely to come with, if any are known.
    fn cues(self) -> &'a [String] {
        self.fact.map_or(&[], |it| &it.key.cues)
    }

    fn question(self) -> Question<'a> {
        let (text, insists) = (&self.column.question, self.is_retry);
        Question { text, is_terse: true, insists, ..Question::default() }
    }
}

/// What a cell comes to.
#[derive(Debug)]
enum Outcome {
    Found {
        text: String,
        value: Value,
        clauses: Vec<Clause>,
        is_confirmed: bool,
    },
    /// Its words and its sources are settled. With no value, the words are that.
    Stated(Vetted, Option<Value>),
    /// There is a clause on it, and it could be read either way.
    Unclear,
    NotFound,
}

impl Outcome {
    fn text(text: String, clause: &Clause, is_confirmed: bool) -> Self {
        let (value, clauses) = (Value::Text(text.clone()), vec![clause.clone()]);
        Self::Found { text, value, clauses, is_confirmed }
    }
}

/// The corpus is one document.
pub async fn cell(desk: Desk<'_>, asking: Asking<'_>) -> Answer {
    if asking.column.kind == Kind::Text && asking.fact.is_none() {
        let answer = question::ask(desk, asking.question()).await;
        return Answer { value: answer.found.then(|| Value::Text(answer.text.clone())), ..answer };
    }
    let mut cell = Cell { writer: Writer::new(desk), asking, clauses: Clauses::default() };
    let ended = cell.fill().await;
    cell.writer.finish(ended).await
}

struct Cell<'a, 'q> {
    writer: Writer<'a>,
    asking: Asking<'q>,
    clauses: Clauses,
}

impl Cell<'_, '_> {
    async fn fill(&mut self) -> Result<Ending> {
        let (kind, question) = (self.asking.column.kind, self.asking.question());
        // That a name is missing may be just what a yes-or-no question asks.
        if kind != Kind::YesNo && question::declines(&mut self.writer.record, question) {
            self.find(|_| true).await?;
            return Ok(Ending::Done);
        }
        let cued = self.asking.fact.filter(|it| !it.key.cues.is_empty());
        let outcome = match kind {
            Kind::Amount if let Some(figure) = cued.and_then(reported::cued_figure) => figure,
            Kind::Amount if let Some(fact) = cued => self.statement(fact).await?,
            Kind::Name if let Some(name) = cued.and_then(|it| self.cued_name(it)) => name,
            Kind::Date if let Some(date) = cued.and_then(beside::cued_date) => date,
            Kind::YesNo => self.yes_or_no().await?,
            Kind::Choice => self.choice().await?,
            Kind::Date => self.date().await?,
            Kind::Amount => self.amount().await?,
            Kind::Name => self.name().await?,
            Kind::Text if let Some(subjects) = self.subjects()? => Outcome::Stated(subjects, None),
            Kind::Quotation | Kind::Text if let Some(fact) = self.asking.fact => {
                self.statement(fact).await?
            }
            Kind::Quotation | Kind::Text => self.quotation().await?,
        };
        let record = &mut self.writer.record;
        match outcome {
            Outcome::Found { text, value, clauses, is_confirmed } => {
                let sources = Vec::from_iter(clauses.iter().map(|it| it.excerpt().clone()));
                let is_misread =
                    sources.iter().any(|it| !it.page.doubted_figures(it.bytes()).is_empty());
                let verdict =
                    if is_confirmed && !is_misread { Verdict::Supported } else { Verdict::Unsure };
                record.read.add(&sources);
                record.state(
                    &as_markdown(&text),
                    verdict,
                    sources.iter().map(Excerpt::citation).collect(),
                );
                (record.rest.value, record.needs_support) = (Some(value), false);
            }
            Outcome::Stated(sentence, value) => {
                let value = value.unwrap_or_else(|| Value::Text(sentence.text.clone()));
                (record.rest.value, record.needs_support) = (Some(value), false);
                record.add(sentence, "").await;
            }
            Outcome::Unclear => record.rest.is_unclear = true,
            Outcome::NotFound => {
                if let Some(name) = partly_read(record.corpus) {
                    record.note(format!(
                        "Part of {name} could not be read, and the answer may be there."
                    ));
                }
            }
        }
        Ok(Ending::Done)
    }

    /// Finds the clauses that `may_hold` the answer, and keeps the best as the nearest passages.
    async fn find(&mut self, may_hold: impl Fn(&str) -> bool) -> Result<()> {
        let record = &mut self.writer.record;
        let topic = Topic::of(&self.asking.column.question);
        self.clauses = Clauses::on(&topic, record.corpus, may_hold).await?;
        if self.asking.fact.is_some() {
            self.clauses.all.retain(|it| !it.excerpt().is_boilerplate());
        }
        let passages = self.clauses.passages.iter().take(1).map(|it| &it.span);
        record.rest.nearest = match &self.clauses.all[..] {
            [] => excerpts_at(record.corpus, passages)?.iter().map(Excerpt::citation).collect(),
            all => all.iter().take(3).map(Clause::citation).collect(),
        };
        Ok(())
    }

    fn pages(&self) -> Result<Vec<Excerpt>> {
        let corpus = self.writer.record.corpus;
        Ok(corpus.sources().first().map(|it| it.excerpts(corpus)).transpose()?.unwrap_or_default())
    }

    /// The best clauses, up to so many, without those that are far behind.
    fn best(&self, most: usize) -> Vec<Clause> {
        let top = self.clauses.all.first().map_or(0.0, |it| it.relevance);
        let near = self.clauses.all.iter().filter(|it| it.relevance > top - FAR_BELOW);
        near.take(most).cloned().collect()
    }
}

/// Whether the clause says that `value` answers the question.
async fn bears_out(judge: &dyn Judge, question: &str, clause: &Clause, value: &str) -> bool {
    judged(judge, &clause.said, answered_with(question, value).as_deref()).await
        == Some(Judgement::Follows)
}

/// `None` if there is no judge for it.
async fn judged(judge: &dyn Judge, source: &str, statement: Option<&str>) -> Option<Judgement> {
    judge.judge(source, statement.filter(|it| is_english(it) && is_english(source))?).await
}

/// For yes or no, and for a choice: the options, of which the last denies the others, and the words
/// that ask for one.
fn options(column: &Column) -> (Vec<String>, String) {
    if column.kind == Kind::YesNo {
        return (vec![yes_or_no(true).into(), yes_or_no(false).into()], prompts::YES_OR_NO.into());
    }
    with_denial(column.options.clone())
}

fn with_denial(mut options: Vec<String>) -> (Vec<String>, String) {
    let request = prompts::one_of(&options);
    options.push(NOT_STATED.into());
    (options, request)
}

/// The index of the highest.
pub(crate) fn highest(scores: &[f64]) -> usize {
    (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}
