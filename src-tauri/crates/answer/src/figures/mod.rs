//! Questions whose answer code works out.
//!
//! The question's words narrow down the operation and the operands. Where that leaves a choice, the
//! model makes it under a grammar. Code then calculates in decimals, and words the answer itself, so
//! that it says exactly what was done. A question that this can't place goes to the model as usual.

mod asked;
mod cells;
mod filter;
mod ledger;
mod picking;
mod prose;
mod query;
#[cfg(test)]
mod tests;
mod totals;
mod working;

use carrel_error::Result;
use carrel_text::{Excerpt, Verdict};

use self::{asked::Asked, ledger::Ledger, query::Query};
use crate::{question::Question, record::Record, writer::Writer};

/// A sentence of the answer, with the white space after it.
#[derive(Debug)]
struct Statement {
    text: String,
    /// With none, it is no claim.
    sources: Vec<Excerpt>,
    /// False if the question has words that it may not have heeded.
    is_sure: bool,
}

/// Answers from figures in or around the `given` text, if it can.
pub(crate) async fn from_cited(
    writer: &mut Writer<'_>,
    question: Question<'_>,
    given: &[Excerpt],
) -> Result<bool> {
    let Some(asked) = Asked::new(question) else { return Ok(false) };
    let in_tables = cells::options(&asked, given, writer.instructions.is_empty());
    let Some(options) = in_tables.or_else(|| prose::options(&asked, given)) else {
        return Ok(false);
    };
    let working = picking::pick(writer, &asked, options).await?;
    let Some(statements) = working.and_then(|it| it.statements(question.is_terse)) else {
        return Ok(false);
    };
    state(&mut writer.record, statements).await;
    Ok(true)
}

/// Answers from all rows of a spreadsheet, if it can.
pub(crate) async fn from_every_row(
    writer: &mut Writer<'_>,
    question: Question<'_>,
) -> Result<bool> {
    let Some(asked) = Asked::new(question).filter(query::is_asked_for) else { return Ok(false) };
    let ledgers = Ledger::all(writer.record.corpus)?;
    let read = Vec::from_iter(ledgers.iter().filter_map(|it| Some((it, Query::read(&asked, it)?))));
    let mut queries = Vec::from_iter(read.iter().filter(|(_, it)| it.is_sure).cloned());
    if let ([], Some(&(ledger, _))) = (&queries[..], read.first()) {
        queries.extend(Query::ask(writer, &asked, ledger).await?.map(|it| (ledger, it)));
    }
    let is_named = ledgers.len() > 1;
    let statements =
        queries.iter().flat_map(|(ledger, query)| totals::statements(ledger, query, is_named));
    let statements = Vec::from_iter(statements);
    if statements.is_empty() {
        return Ok(false);
    }
    queries.iter().for_each(|(ledger, _)| writer.record.read.add(&ledger.pages));
    state(&mut writer.record, statements).await;
    Ok(true)
}

async fn state(record: &mut Record<'_>, statements: Vec<Statement>) {
    for Statement { text, sources, is_sure } in statements {
        record.read.add(&sources);
        let verdict = if is_sure { Verdict::Supported } else { Verdict::Unsure };
        match sources[..] {
            [] => record.edit(|draft| draft.insert(&text)),
            _ => record.state(&text, verdict, sources.iter().map(Excerpt::citation).collect()),
        }
    }
    (record.rest.is_calculated, record.needs_support) = (true, false);
    record.settle().await;
}
