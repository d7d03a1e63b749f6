//! How a model answers a question when the text says nothing on it.

use carrel_error::Result;
use carrel_job::Job;

use super::{Column, Kind, options};
use crate::{author::Author, prompts, writer::scores};

/// For each of a column's options, by how much the model favours it over the last, which denies
/// them all. A small model says yes to nearly anything, and its scores mean little until this is
/// taken off. A large one has no such lean, and is left as it is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lean(Vec<f64>);

impl Lean {
    /// It serves for any document. The author is asked only for yes or no, and for a choice.
    pub async fn of(column: &Column, author: &mut dyn Author, job: &Job) -> Result<Self> {
        if !matches!(column.kind, Kind::YesNo | Kind::Choice) {
            return Ok(Self::default());
        }
        let (options, turns) = options(column);
        let turns = prompts::cell(prompts::Text::Blank, &column.question, &turns);
        let (scores, _) = scores(author, &turns, &options, job).await?;
        let denial = scores.last().copied().unwrap_or_default();
        Ok(Self(scores.iter().map(|score| (score - denial).max(0.0)).collect()))
    }

    pub(super) fn take_off(&self, scores: &mut [f64]) {
        scores.iter_mut().zip(&self.0).for_each(|(score, lean)| *score -= lean);
    }
}
