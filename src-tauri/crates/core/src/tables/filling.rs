//! Answering a table's open cells.

use std::{collections::HashMap, slice, sync::Arc};

use carrel_answer::{Asking, CellState, Column, Desk, Lean};
use carrel_error::Result;
use carrel_job::{Job, Pace, Update};
use carrel_runtime::Options;
use carrel_search::{Entailment, Shelf};
use carrel_vault::{CellPlace, NewMessage, ReviewRow, Scope, Vault};
use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::sync::Mutex;

use super::{Tables, cells, with_cells};
use crate::{
    api::{Details, Review},
    stored,
};

/// So many cells go to the user's server at once, which can then answer them in one batch.
const REQUESTS: usize = 4;

impl Tables {
    /// Answers the open cells, a document at a time. Each is stored as it ends, so after a stop or a
    /// failure this goes on where it was. The table may be edited meanwhile, by another process too.
    pub async fn fill(&self, id: &str, options: &Options, job: &Job) -> Result<Review> {
        let vault = self.access.vault()?;
        let _stop_on_lock = self.access.stop_on_lock(job);
        loop {
            let table = vault.review(id)?;
            let review = with_cells(&vault, &table)?;
            let rows = review.rows.iter().enumerate();
            let open = Vec::from_iter(rows.flat_map(|(row, line)| {
                let is_open = |&column: &usize| line.cells[column].state == CellState::Open;
                (0..line.cells.len()).filter(is_open).map(move |column| (row, column))
            }));
            if open.is_empty() {
                return Ok(review);
            }
            let mut cells_job = job.with_only_notices();
            cells_job.stop = job.stop.child_token();
            let mut round = Round {
                tables: self,
                vault: &vault,
                table,
                review,
                options,
                job,
                cells_job,
                leans: HashMap::new(),
                indexing: Mutex::new(()),
            };
            round.measure_leans(&open).await?;
            round.fill(&open).await?;
        }
    }
}

/// One pass over the cells that were open at its start.
struct Round<'a> {
    tables: &'a Tables,
    vault: &'a Arc<Vault>,
    table: ReviewRow,
    review: Review,
    options: &'a Options,
    job: &'a Job,
    /// One cell's failure stops this, and so the others that are under way.
    cells_job: Job,
    /// By the index of their column.
    leans: HashMap<usize, Lean>,
    indexing: Mutex<()>,
}

impl Round<'_> {
    async fn measure_leans(&mut self, open: &[(usize, usize)]) -> Result<()> {
        let mut author =
            self.tables.chats.author(&self.review.setup, self.options, None, self.job)?;
        for &(_, column) in open {
            if !self.leans.contains_key(&column) {
                self.job.busy("Preparing the questions");
                let lean = Lean::of(self.column(column), &mut *author, self.job).await?;
                self.leans.insert(column, lean);
            }
        }
        Ok(())
    }

    async fn fill(&self, open: &[(usize, usize)]) -> Result<()> {
        let (mut waiting, mut running) = (open.iter().copied(), FuturesUnordered::new());
        let (mut pace, mut done, mut outcome) = (Pace::default(), 0, Ok(()));
        loop {
            while running.len() < self.lanes()
                && outcome.is_ok()
                && let Some((row, column)) = waiting.next()
            {
                let (name, rows) = (&self.review.rows[row].file, self.review.rows.len());
                let label = format!("Reading {name}, document {} of {rows}", row + 1);
                let progress = pace.progress(label, f64::from(done) / open.len() as f64);
                running.push(self.fill_cell(row, column, progress));
            }
            let Some(filled) = running.next().await else { return outcome };
            done += 1;
            outcome = outcome.and(filled).inspect_err(|_| self.cells_job.stop());
        }
    }

    /// With a second lane, the next cell's clause is found while the model works. On the processor,
    /// the two would only take each other's cores.
    fn lanes(&self) -> usize {
        match self.review.setup.apply(self.options) {
            (_, Some(_)) => REQUESTS,
            _ => 1 + usize::from(self.tables.runtime.spares_the_processor()),
        }
    }

    async fn fill_cell(&self, row: usize, column: usize, progress: Update) -> Result<()> {
        let place =
            CellPlace { row: self.review.rows[row].id, column: self.review.columns[column].id };
        let Some(old) = self.vault.cell(place)? else { return Ok(()) };
        if cells::from_row(old.clone(), self.column(column))?.state == CellState::Open {
            match self.answer(row, column, old.details.as_deref(), progress).await {
                // Its document was removed under it.
                Err(_) if !self.job.stop.is_cancelled() && self.vault.cell(place)?.is_none() => {
                    return Ok(());
                }
                answered => answered?,
            }
        }
        self.job.send(Update::Cell { row: place.row, column: place.column });
        Ok(())
    }

    /// `old` holds the details of an answer that is to be tried again.
    async fn answer(
        &self,
        row: usize,
        column: usize,
        old: Option<&str>,
        progress: Update,
    ) -> Result<()> {
        let Self { tables: Tables { chats, finder, .. }, vault, review, cells_job: job, .. } = self;
        let line = &review.rows[row];
        {
            // No one reads each cell as it comes, so none may be searched worse than the others.
            let _alone = self.indexing.lock().await;
            finder
                .index(vault, Scope::Documents(slice::from_ref(&line.document)), self.job)
                .await?;
        }
        self.job.send(progress);
        let document = vault.document_as(&line.document, &line.file)?;
        let mut author = chats.author(&review.setup, self.options, None, job)?;
        let desk = Desk {
            corpus: &Shelf::new(finder, vault, vec![document], job),
            author: &mut *author,
            judge: &Entailment::new(finder, job),
            instructions: &review.setup.instructions,
            job,
            keep: &|_| {},
        };
        let asking = Asking {
            fact: None,
            column: self.column(column),
            lean: &self.leans[&column],
            questions: review.columns.len(),
            is_retry: old.is_some(),
        };
        let answer = carrel_answer::cell(desk, asking).await;
        // A judge that is stopped says nothing, and the cell would keep a weaker answer for good.
        job.unless_stopped(async {}).await?;
        answer.ending.error().map_or(Ok(()), Err)?;
        let new =
            NewMessage { text: &answer.text, details: &stored::encode(&Details::from(&answer)) };
        Ok(vault.set_answer(line.id, &self.table.columns[column], &new, old)?)
    }

    fn column(&self, at: usize) -> &Column {
        &self.review.columns[at].column
    }
}
