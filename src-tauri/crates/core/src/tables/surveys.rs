//! A chat's question about which documents do something. Its answers are the cells of a table that
//! belongs to the chat, until the user opens it.

use std::collections::{HashMap, HashSet};

use carrel_answer::{Answer, CellState, Ending, Response, Survey};
use carrel_error::Result;
use carrel_job::Job;
use carrel_runtime::Options;
use carrel_search::{Entailment, Shelf};
use carrel_vault::{NewReview, ReviewRow};

use super::{Tables, columns};
use crate::{
    api::{Cell, ChatSetup, Review, ReviewColumn},
    stored, wording,
};

/// A question that is put to each document of a chat.
#[derive(Debug)]
pub(crate) struct Surveying<'a> {
    pub survey: Survey,
    pub chat: &'a str,
    pub question: &'a str,
    pub setup: &'a ChatSetup,
    pub shelf: &'a Shelf,
    /// The table of a reply that was broken off, and now goes on.
    pub begun: Option<&'a str>,
}

impl Tables {
    /// Lists the table behind a reply, so that it outlives its chat.
    pub fn keep(&self, id: &str) -> Result<Review> {
        self.access.vault()?.list_review(id)?;
        self.get(id)
    }

    /// Gives the id of its table too. After a stop or a failure, the answer says how far it came.
    pub(crate) async fn survey(
        &self,
        asked: Surveying<'_>,
        options: &Options,
        job: &Job,
    ) -> Result<(String, Answer)> {
        let (survey, id, source) = self.table_for(&asked)?;
        let ended = self.fill(&id, options, job).await.map(|_| Ending::Done);
        let review = self.get(&id)?;
        let own = HashMap::<_, _>::from_iter(
            review.rows.iter().map(|it| (&it.document, it.cells.first())),
        );
        let cells =
            Vec::from_iter(asked.shelf.ids().iter().map(|id| own.get(id).copied().flatten()));
        let responses =
            Vec::from_iter(cells.iter().map(|cell| cell.map(response).unwrap_or_default()));

        let judge = Entailment::new(&self.finder, job);
        let mut answer = survey.report(asked.shelf, &judge, &responses, ended, job).await;
        let note = |title| {
            format!("The table “{title}” gave the answers that it had, with any corrections.")
        };
        answer.notes.extend(source.map(note));
        answer.server =
            cells.into_iter().flatten().find_map(|it| it.reply.as_ref()?.details.server.clone());
        Ok((id, answer))
    }

    /// The survey as its table asks it, that table's id, and the title of one that it took cells from.
    fn table_for(&self, asked: &Surveying) -> Result<(Survey, String, Option<String>)> {
        let vault = self.access.vault()?;
        let ids = HashSet::<&String>::from_iter(asked.shelf.ids());
        let goes_on = |table: &ReviewRow| match &columns(table).ok()?[..] {
            [only] if table.lines.iter().map(|it| &it.document).eq(asked.shelf.ids()) => {
                asked.survey.by(&only.column)
            }
            _ => None,
        };
        if let Some(table) = asked.begun.and_then(|id| vault.review(id).ok())
            && let Some(survey) = goes_on(&table)
        {
            vault.set_review_setup(&table.id, &stored::encode(asked.setup))?;
            return Ok((survey, table.id, None));
        }

        let mut sources = Vec::<(Survey, i64, String)>::new();
        for table in vault.reviews()? {
            if table.lines.iter().any(|it| ids.contains(&it.document)) {
                for ReviewColumn { id, column } in columns(&table)? {
                    let title = super::title(&table)?;
                    sources.extend(asked.survey.by(&column).map(|survey| (survey, id, title)));
                }
            }
        }
        let survey = sources.first().map_or(&asked.survey, |it| &it.0).clone();
        let id = vault.create_review(NewReview {
            name: &wording::title_from(asked.question),
            documents: asked.shelf.documents(),
            columns: &[stored::encode(&survey.column)],
            chat: Some(asked.chat),
        })?;
        vault.set_review_setup(&id, &stored::encode(asked.setup))?;
        let own = vault.review(&id)?.columns[0].id;
        for (_, column, _) in sources.iter().filter(|it| it.0.column.asks_as(&survey.column)) {
            vault.copy_cells(*column, own)?;
        }
        Ok((survey, id, sources.into_iter().next().map(|it| it.2)))
    }
}

fn response(cell: &Cell) -> Response {
    let details = cell.reply.as_ref().map(|it| &it.details);
    let is_corrected = cell.decision.as_ref().is_some_and(|it| it.is_correction);
    let citation = details.and_then(|it| it.citations.first().or(it.nearest.first()));
    Response {
        // A decision is doubtful only if it was on another question.
        state: if cell.decision.is_some() && cell.is_doubtful {
            CellState::Unclear
        } else {
            cell.state
        },
        text: cell.text.clone(),
        value: cell.value.clone(),
        verdict: cell.verdict,
        citation: citation.filter(|_| !is_corrected).cloned(),
        is_decided: cell.decision.is_some(),
        coverage: details.and_then(|it| it.coverage.first().cloned()),
    }
}
