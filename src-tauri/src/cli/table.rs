//! `table` and `tables`.

use carrel_core::{Error, Message, Options, Result, Review, ReviewLine};
use serde_json::{Value, json};

use super::{
    Cli,
    access::Keeping,
    arguments::{Table, Tables},
    replies::Reply,
    terminal, wording,
};

impl Cli<'_> {
    pub(super) async fn table(&self, table: Table) -> Result<()> {
        if table.questions.iter().any(|question| question.trim().is_empty()) {
            return Err(Error::failed("A question is empty"));
        }
        let options = table.model.into();
        let may_download = self.carrel.models.may_download(&options);
        let documents = self
            .with_model(Some(&options), async {
                let named = table.collection.is_some();
                self.open_vault(if named { Keeping::Needed } else { Keeping::Optional }).await?;
                match &table.collection {
                    Some(name) => self.documents_in(name).await,
                    None => self.add_all(&table.documents).await,
                }
            })
            .await?;
        self.index(Some(&documents), may_download).await?;
        let id = self.carrel.tables.create(&documents, &table.questions)?.id;
        self.fill(&id, &options, table.csv).await
    }

    pub(super) async fn tables(&self, command: Tables) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        let tables = &self.carrel.tables;
        match command {
            Tables::List => {
                let list = tables.list()?;
                let rows = list.iter().map(|it| {
                    [
                        it.id.clone(),
                        wording::count(it.documents as u32, "document"),
                        it.title.clone(),
                    ]
                });
                self.print(&json!({ "tables": list }), || wording::table(rows))
            }
            Tables::Show { id, csv } => self.print_table(&tables.get(&id)?, csv),
            Tables::Continue { id, csv, model } => {
                let rows = tables.get(&id)?.rows;
                let mut documents = self.carrel.library.documents()?;
                documents.retain(|it| rows.iter().any(|row| row.document == it.id));
                self.carrel.library.reread(Some(&documents), &self.job).await?;
                self.fill(&id, &model.into(), csv).await
            }
            Tables::Delete { id } => {
                tables.delete(&id).await?;
                self.print(&json!({ "deleted": id }), || "Deleted the table.".into())
            }
        }
    }

    /// A table that ends early is still printed, as far as it got.
    async fn fill(&self, id: &str, options: &Options, csv: bool) -> Result<()> {
        let tables = &self.carrel.tables;
        let filled = self.interrupt.winding_up(tables.fill(id, options, &self.job)).await;
        self.print_table(&tables.get(id)?, csv)?;
        filled.map(drop).map_err(|error| match self.carrel.vault.keeps_chats() {
            true => {
                Error::new(error.code, format!("{error} `carrel tables continue {id}` goes on"))
            }
            false => error,
        })
    }

    fn print_table(&self, review: &Review, csv: bool) -> Result<()> {
        if csv {
            self.display.clear();
            let lines = Vec::from_iter(review.to_csv().split("\r\n").map(terminal::printable));
            return terminal::out(&lines.join("\r\n"));
        }
        let rows = Vec::from_iter(review.rows.iter().map(row));
        let json = json!({ "id": review.id, "questions": review.questions, "rows": rows });
        self.print(&json, || in_words(review))
    }
}

/// Its cells end with the last that has been begun.
fn row(ReviewLine { file, cells, .. }: &ReviewLine) -> Value {
    let begun = cells.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let cells = cells[..begun].iter().map(|cell| cell.as_ref().map(|it| Reply::new(None, it)));
    json!({ "file": file, "cells": Vec::from_iter(cells) })
}

fn in_words(Review { questions, rows, .. }: &Review) -> String {
    let cell = |(question, reply): (&String, &Option<Message>)| {
        let answer = wording::cell(reply.as_ref(), true);
        format!("  {question}\n    {}\n", answer.replace('\n', "\n    "))
    };
    let row = |ReviewLine { file, cells, .. }: &ReviewLine| {
        format!("{file}\n{}\n", String::from_iter(questions.iter().zip(cells).map(cell)))
    };
    rows.iter().map(row).collect()
}
