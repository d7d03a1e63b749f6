//! Review tables: the same questions, asked of each of many documents.

use std::{slice, sync::Arc};

use carrel_answer::{Answer, Desk, Question};
use carrel_error::{Error, Result};
use carrel_job::{Job, Pace, Update, blocking};
use carrel_runtime::{LocalAuthor, Options, Runtime};
use carrel_search::{Entailment, Finder, Shelf};
use carrel_vault::{NewMessage, ReviewColumn, ReviewLineRow, ReviewRow, Scope, Vault};

use crate::{
    access::Access,
    api::{Details, Document, Review, ReviewEntry, ReviewLine},
    stored, wording,
};

#[derive(Debug)]
pub struct Tables {
    pub(crate) access: Access,
    pub(crate) runtime: Runtime,
    pub(crate) finder: Finder,
}

impl Tables {
    /// Makes an empty table, for [`Tables::fill`].
    pub fn create(&self, documents: &[Document], questions: &[String]) -> Result<Review> {
        let questions = questions.iter().map(|it| checked(it).map(str::to_owned));
        let questions = questions.collect::<Result<Vec<_>>>()?;
        if documents.is_empty() || questions.is_empty() {
            return Err(Error::failed("A table needs a document and a question"));
        }
        let vault = self.access.vault()?;
        self.get(&vault.create_review(&stored::rows(&vault, documents)?, &questions)?)
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<ReviewEntry>> {
        let entry = |row: ReviewRow| ReviewEntry {
            title: wording::table_title(&row),
            documents: row.lines.len(),
            id: row.id,
        };
        Ok(self.access.vault()?.reviews()?.into_iter().map(entry).collect())
    }

    pub fn get(&self, id: &str) -> Result<Review> {
        let vault = self.access.vault()?;
        with_cells(&vault, &vault.review(id)?)
    }

    pub fn add_question(&self, id: &str, question: &str) -> Result<Review> {
        self.access.vault()?.add_review_question(id, checked(question)?)?;
        self.get(id)
    }

    pub fn add_row(&self, id: &str, document: &Document) -> Result<()> {
        let vault = self.access.vault()?;
        Ok(vault.add_review_row(id, &stored::row(&vault, document)?)?)
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        let (vault, id) = (self.access.vault()?, id.to_owned());
        Ok(blocking(move || vault.delete_review(&id)).await?)
    }

    /// Answers the cells that have no finished answer, a document at a time. Each is stored as it
    /// ends, so after a stop or a failure this goes on where it was. Rows may come and go meanwhile.
    pub async fn fill(&self, id: &str, options: &Options, job: &Job) -> Result<Review> {
        let (vault, mut pace) = (self.access.vault()?, Pace::default());
        let _stop_on_lock = self.access.stop_on_lock(job);
        loop {
            let table @ ReviewRow { lines, columns, .. } = &vault.review(id)?;
            let review = with_cells(&vault, table)?;
            let open = Vec::from_iter(review.open_cells());
            if open.is_empty() {
                return Ok(review);
            }
            for (row, column) in open {
                let line = &lines[row];
                let label =
                    format!("Reading {}, document {} of {}", line.name, row + 1, lines.len());
                let done =
                    (row * columns.len() + column) as f64 / (lines.len() * columns.len()) as f64;
                let filled = async {
                    // No one reads each cell as it comes, so none may be searched worse than the others.
                    let scope = Scope::Documents(slice::from_ref(&line.document));
                    self.finder.index(&vault, scope, job).await?;
                    job.send(pace.progress(label, done));
                    let filled = self.fill_cell(&vault, line, &columns[column], options, job).await;
                    job.send(Update::Cell { row, column });
                    filled
                };
                match filled.await {
                    Err(_)
                        if !job.stop.is_cancelled() && !vault.review(id)?.lines.contains(line) =>
                    {
                        break;
                    }
                    filled => filled?,
                }
            }
        }
    }

    async fn fill_cell(
        &self,
        vault: &Arc<Vault>,
        line: &ReviewLineRow,
        column: &ReviewColumn,
        options: &Options,
        job: &Job,
    ) -> Result<()> {
        let (document, job) =
            (vault.document_as(&line.document, &line.name)?, job.with_only_notices());
        let store = |answer: &Answer| {
            let details = stored::encode(&Details::from(answer));
            vault.set_cell(
                line.id,
                column.id,
                &NewMessage { text: &answer.text, details: &details },
            )
        };
        let mut author = LocalAuthor::new(
            self.runtime.clone(),
            Arc::clone(vault),
            None,
            options.clone(),
            job.clone(),
        );
        let desk = Desk {
            corpus: &Shelf::new(&self.finder, vault, vec![document], &job),
            author: &mut author,
            judge: &Entailment::new(&self.finder, &job),
            instructions: "",
            job: &job,
            // The last save reports whatever is wrong with the disk.
            keep: &|answer| drop(store(answer)),
        };
        let question = Question { text: &column.question, is_terse: true, ..Question::default() };
        let answer = carrel_answer::ask(desk, question).await;
        store(&answer)?;
        answer.ending.error().map_or(Ok(()), Err)
    }
}

fn with_cells(vault: &Vault, ReviewRow { id, columns, lines }: &ReviewRow) -> Result<Review> {
    let mut cells = vault.cells(id)?;
    let row = |line: &ReviewLineRow| {
        let cell =
            |it: &ReviewColumn| cells.remove(&(line.id, it.id)).map(stored::cell).transpose();
        let cells = columns.iter().map(cell).collect::<Result<_>>()?;
        Ok(ReviewLine {
            id: line.id,
            document: line.document.clone(),
            file: line.name.clone(),
            cells,
        })
    };
    Ok(Review {
        id: id.clone(),
        questions: columns.iter().map(|column| column.question.clone()).collect(),
        rows: lines.iter().map(row).collect::<Result<_>>()?,
    })
}

fn checked(question: &str) -> Result<&str> {
    Some(question.trim())
        .filter(|question| !question.is_empty())
        .ok_or_else(|| Error::failed("A question can't be empty"))
}
