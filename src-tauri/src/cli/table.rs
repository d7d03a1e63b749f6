//! `table`.

use carrel_core::{Error, Message, Result, Review, ReviewLine};
use serde_json::{Value, json};

use super::{Cli, arguments::Table, replies::Reply, terminal, vault::Keeping, wording};

impl Cli<'_> {
    pub(super) async fn table(&self, table: Table) -> Result<()> {
        if table.questions.iter().any(|question| question.trim().is_empty()) {
            return Err(Error::failed("A question is empty"));
        }
        let options = table.model.into();
        let may_download = self.carrel.may_download(&options);
        let documents = self
            .with_model(Some(&options), async {
                let named = table.collection.is_some();
                self.open_vault(if named { Keeping::Needed } else { Keeping::Optional }).await?;
                match &table.collection {
                    Some(name) => Ok(self.collection(name)?.documents),
                    None => self.add_all(&table.documents).await,
                }
            })
            .await?;
        self.index(Some(&documents), may_download).await?;

        // A table that ends early is still printed, as far as it got.
        let id = self.carrel.create_review(&documents, &table.questions)?.id;
        let filled = self.carrel.fill_review(&id, &options, &self.job).await;
        let review = self.carrel.review(&id)?;
        if table.csv {
            self.display.clear();
            terminal::out(&terminal::printable(&review.to_csv()))?;
        } else {
            let rows = Vec::from_iter(review.rows.iter().map(row));
            let json = json!({ "id": id, "questions": review.questions, "rows": rows });
            self.print(&json, || in_words(&review))?;
        }
        filled.map(drop)
    }
}

fn row(ReviewLine { chat, file, cells, .. }: &ReviewLine) -> Value {
    json!({ "file": file, "cells": Vec::from_iter(cells.iter().map(|cell| Reply::new(chat, cell))) })
}

fn in_words(Review { questions, rows, .. }: &Review) -> String {
    let cell = |(question, reply): (&String, &Message)| {
        let answer =
            if reply.details.found { wording::cited_message(reply) } else { "not found".into() };
        format!("  {question}\n    {}\n", answer.replace('\n', "\n    "))
    };
    let row = |ReviewLine { file, cells, .. }: &ReviewLine| {
        format!("{file}\n{}\n", String::from_iter(questions.iter().zip(cells).map(cell)))
    };
    rows.iter().map(row).collect()
}
