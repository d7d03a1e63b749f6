//! A typed answer from one document: the cell of a review table.
//!
//! The clause is found first, and only then is anything decided. The model scores a few options or
//! writes a few words, the judge reads the same clause, and code takes the value from the text.

mod clauses;
mod column;
mod deciding;
mod lean;
mod naming;
mod picking;
#[cfg(test)]
mod tests;

use carrel_error::Result;
use carrel_text::{Excerpt, Verdict, as_markdown};

use self::clauses::{Clause, Clauses};
pub(crate) use self::column::yes_or_no;
pub use self::{
    column::{Column, Kind, Value},
    lean::Lean,
};
use crate::{
    answer::{Answer, Ending},
    author::Turn,
    check::is_english,
    corpus::{self, Match, excerpts_at, partly_read},
    judge::{Judge, Judgement},
    passages,
    phrasing::{Topic, answered_with},
    prompts::{self, NOT_STATED, Text},
    question::{self, Question},
    writer::{Desk, Writer},
};

/// The bounds on the tokens that a cell's model is given. Between them, a faster one reads more.
const EVIDENCE_TOKENS: (usize, usize) = (220, 2000);
/// From so many tokens on, whole clauses are given, and not only their best sentences.
const FOR_WHOLE_CLAUSES: usize = 450;
/// A retry is given so many times as much.
const FOR_A_RETRY: usize = 3;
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
}

impl<'a> Asking<'a> {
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
    if asking.column.kind == Kind::Text {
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
        let outcome = match self.asking.column.kind {
            _ if self.asking.column.kind != Kind::YesNo
                && question::declines(&mut self.writer.record, self.asking.question()) =>
            {
                self.find(|_| true).await?;
                return Ok(Ending::Done);
            }
            Kind::YesNo => self.yes_or_no().await?,
            Kind::Choice => self.choice().await?,
            Kind::Date => self.date().await?,
            Kind::Amount => self.amount().await?,
            Kind::Name => self.name().await?,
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
        let passages = self.clauses.passages.iter().take(1).map(|it| &it.span);
        record.rest.nearest = match &self.clauses.all[..] {
            [] => excerpts_at(record.corpus, passages)?.iter().map(Excerpt::citation).collect(),
            all => all.iter().take(3).map(Clause::citation).collect(),
        };
        Ok(())
    }

    /// The best clauses, up to so many, without those that are far behind.
    fn best(&self, most: usize) -> Vec<Clause> {
        let top = self.clauses.all.first().map_or(0.0, |it| it.relevance);
        let near = self.clauses.all.iter().filter(|it| it.relevance > top - FAR_BELOW);
        near.take(most).cloned().collect()
    }

    /// Whether there is nothing to ask the model about. One that reads quickly is asked about
    /// whatever was found, since it may see what the reranker doesn't.
    async fn has_nothing_to_read(&mut self) -> Result<bool> {
        let Some(best) = self.clauses.all.first() else { return Ok(true) };
        let is_unrelated = self.clauses.are_ranked && best.relevance < UNRELATED;
        self.writer.meet_author().await?;
        Ok(is_unrelated && self.budget() < FOR_WHOLE_CLAUSES)
    }

    fn budget(&self) -> usize {
        let traits = &self.writer.traits;
        let usual = (traits.quick / 10).clamp(EVIDENCE_TOKENS.0, EVIDENCE_TOKENS.1);
        (usual * if self.asking.is_retry { FOR_A_RETRY } else { 1 }).min(traits.context / 3)
    }

    /// The prompt, with as much around `clauses` as the model can afford. A document that is no
    /// longer than all of its questions' clauses together is given whole, and so is read only once.
    async fn turns(&mut self, clauses: &[Clause], request: &str) -> Result<Vec<Turn>> {
        self.writer.meet_author().await?;
        let (budget, question) = (self.budget(), &self.asking.column.question);
        let (corpus, record) = (self.writer.record.corpus, &mut self.writer.record);
        let all = (budget * self.asking.questions).min(self.writer.traits.context / 2);
        if let Some(pages) = corpus::all_within(corpus, all)? {
            let turns = prompts::cell(Text::Whole(&pages), question, request);
            if self.writer.author.count(vec![turns[0].content.clone()]).await?.iter().sum::<usize>()
                <= all
            {
                record.read.add(&pages);
                corpus.sources().iter().for_each(|source| record.read.add_whole(source));
                return Ok(turns);
            }
        }
        let mut given = Vec::<Excerpt>::new();
        if budget >= FOR_WHOLE_CLAUSES {
            let own = clauses.iter().map(|it| Match { span: it.excerpt().span(), header: 0..0 });
            let found = Vec::from_iter(own.chain(self.clauses.passages.iter().cloned()));
            given = excerpts_at(corpus, &passages::spans(corpus, &found, 4 * budget, 2 * budget)?)?;
        }
        let mut room = 4 * budget;
        for (at, clause) in clauses.iter().enumerate() {
            let is_given = |it: &Excerpt| {
                it.page == clause.excerpt().page
                    && it.bytes().contains(&clause.excerpt().bytes().start)
            };
            if !given.iter().any(is_given) && (at == 0 || clause.said.len() <= room) {
                room = room.saturating_sub(clause.said.len());
                given
                    .extend(clause.excerpts().filter(|it| !given.contains(it)).collect::<Vec<_>>());
            }
        }
        record.read.add(&given);
        Ok(prompts::cell(Text::Excerpts(&given), question, request))
    }

    /// The logarithm of each option's probability, less the model's lean.
    async fn scores(
        &mut self,
        clauses: &[Clause],
        options: &[String],
        request: &str,
    ) -> Result<Vec<f64>> {
        let turns = self.turns(clauses, request).await?;
        let mut scores = self.writer.scores(turns, options).await?;
        self.asking.lean.take_off(&mut scores);
        Ok(scores)
    }
}

/// Whether the clause says that `value` answers the question.
async fn bears_out(judge: &dyn Judge, question: &str, clause: &Clause, value: &str) -> bool {
    judged(judge, &clause.said, answered_with(question, value).as_deref()).await
        == Some(Judgement::Follows)
}

/// `None` if there is no judge for it.
async fn judged(judge: &dyn Judge, source: &str, statement: Option<&str>) -> Option<Judgement> {
    judge.judge(source, statement.filter(|it| is_english(&format!("{it} {source}")))?).await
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
fn highest(scores: &[f64]) -> usize {
    (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}
