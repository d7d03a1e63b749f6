//! `table` and `tables`.

use std::fs;

use carrel_core::{
    Cell, CellEdit, ChatSetup, Column, Error, Options, Result, Review, ReviewLine, TableFormat,
};
use serde_json::{Value, json};

use super::{
    Cli,
    access::Keeping,
    arguments::{CellChange, SetupFlags, Table, TableOutput, Tables},
    replies::Reply,
    terminal, wording,
};

impl Cli<'_> {
    pub(super) async fn table(&self, table: Table) -> Result<()> {
        let asked = table.questions.iter().map(|question| Column::asking(question).checked());
        let (asked, options) = (asked.collect::<Result<Vec<_>>>()?, table.model.into());
        let local = table.setup.server.is_none().then_some(&options);
        let may_download = local.is_some_and(|it| self.carrel.models.may_download(it));
        let (columns, documents) = self
            .with_model(local, async {
                let named = table.collection.is_some();
                self.open_vault(if named { Keeping::Needed } else { Keeping::Optional }).await?;
                let checklist =
                    table.checklist.as_deref().map(|it| self.checklist(it)).transpose()?;
                let columns = [checklist.map(|it| it.columns).unwrap_or_default(), asked].concat();
                Ok((
                    columns,
                    match &table.collection {
                        Some(name) => self.documents_in(name).await?,
                        None => self.add_all(&table.documents).await?,
                    },
                ))
            })
            .await?;
        if documents.is_empty() {
            return Err(Error::failed("A table needs a document"));
        }
        self.index(Some(&documents), may_download).await?;
        let tables = &self.carrel.tables;
        let id = tables.create(&table.name.unwrap_or_default(), &documents, &columns)?.id;
        if let Some(name) = table.collection.filter(|_| table.follow) {
            tables.follow(&id, Some(&self.collection(&name)?.id))?;
        }
        self.set_up_table(&id, table.setup, ChatSetup::default())?;
        self.fill(&id, &options, &table.output).await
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
            Tables::Show { id, output } => self.print_table(&id, &output),
            Tables::Continue { id, output, setup, model } => {
                let Review { rows, setup: old, .. } = tables.get(&id)?;
                self.set_up_table(&id, setup, old)?;
                let mut documents = self.carrel.library.documents()?;
                documents.retain(|it| rows.iter().any(|row| row.document == it.id));
                self.carrel.library.reread(Some(&documents), &self.job).await?;
                self.fill(&id, &model.into(), &output).await
            }
            Tables::Cell { id, row, column, change } => {
                self.change_cell(&tables.get(&id)?, row, column, change)
            }
            Tables::Rename { id, name } => {
                tables.rename(&id, &name)?;
                self.print(&json!({ "id": id, "title": name }), || "Renamed the table.".into())
            }
            Tables::Delete { id } => {
                tables.delete(&id).await?;
                self.print(&json!({ "deleted": id }), || "Deleted the table.".into())
            }
        }
    }

    fn set_up_table(&self, id: &str, flags: SetupFlags, old: ChatSetup) -> Result<()> {
        let key = flags.key();
        self.carrel.tables.set_setup(id, flags.over(old), key.as_deref())
    }

    /// The row and the column are counted from 1.
    fn change_cell(
        &self,
        review: &Review,
        row: usize,
        column: usize,
        change: CellChange,
    ) -> Result<()> {
        let (Some(line), Some(asked)) = (review.rows.get(row - 1), review.columns.get(column - 1))
        else {
            let (rows, columns) = (review.rows.len() as u32, review.columns.len() as u32);
            let size =
                [wording::count(rows, "row"), wording::count(columns, "column")].join(" and ");
            return Err(Error::failed(format!("There is no such cell. The table has {size}")));
        };
        let mut cell = line.cells[column - 1].clone();
        let edits = [
            change.set.map(|text| CellEdit::Correct { text: Some(text) }),
            change.not_found.then_some(CellEdit::Correct { text: None }),
            change.confirm.then(|| CellEdit::Confirm { text: cell.text.clone() }),
            change.undo.then_some(CellEdit::Undo),
            change.retry.then_some(CellEdit::Retry),
            change.comment.map(|text| CellEdit::Comment { text }),
        ];
        for edit in edits.into_iter().flatten() {
            cell = self.carrel.tables.edit_cell(line.id, asked.id, edit)?.cell;
        }
        self.print(&cell_json(&cell), || wording::cell(&cell, true))
    }

    /// A table that ends early is still printed, as far as it got.
    async fn fill(&self, id: &str, options: &Options, output: &TableOutput) -> Result<()> {
        let filled =
            self.interrupt.winding_up(self.carrel.tables.fill(id, options, &self.job)).await;
        self.print_table(id, output)?;
        filled.map(drop).map_err(|error| match self.carrel.vault.keeps_chats() {
            true => {
                Error::new(error.code, format!("{error} `carrel tables continue {id}` goes on"))
            }
            false => error,
        })
    }

    fn print_table(&self, id: &str, output: &TableOutput) -> Result<()> {
        let review = self.carrel.tables.get(id)?;
        if output.csv {
            self.display.clear();
            let lines = Vec::from_iter(review.to_csv().split("\r\n").map(terminal::printable));
            terminal::out(&lines.join("\r\n"))?;
        } else {
            let json = json!({
                "id": id,
                "title": review.title,
                "questions": Vec::from_iter(review.columns.iter().map(|it| &it.column.question)),
                "columns": Vec::from_iter(review.columns.iter().map(|it| &it.column)),
                "rows": Vec::from_iter(review.rows.iter().map(row)),
            });
            self.print(&json, || in_words(&review))?;
        }
        let Some(path) = &output.xlsx else { return Ok(()) };
        fs::write(path, self.carrel.tables.export(id, TableFormat::Xlsx)?)
            .map_err(|error| super::terminal::unsaved(path, &error))
    }
}

/// Its cells end with the last that has been begun.
fn row(ReviewLine { file, cells, .. }: &ReviewLine) -> Value {
    let mut cells = Vec::from_iter(cells.iter().map(cell_json));
    while cells.pop_if(|cell| cell.is_null()).is_some() {}
    json!({ "file": file, "cells": cells })
}

/// A reply, and what only a cell has.
fn cell_json(cell: &Cell) -> Value {
    let Some(reply) = cell.as_reply() else { return Value::Null };
    let mut json = json!(Reply::new(None, &reply));
    for (name, value) in [
        ("value", json!(cell.value)),
        ("mark", json!(cell.mark)),
        ("author", json!(cell.author)),
        ("decided_by", json!(cell.decision.as_ref().map(|it| &it.by))),
        ("comment", json!(cell.comment)),
    ] {
        json[name] = value;
    }
    json
}

fn in_words(Review { columns, rows, .. }: &Review) -> String {
    let row = |ReviewLine { file, cells, .. }: &ReviewLine| {
        let cells = columns.iter().zip(cells).map(|(it, cell)| {
            let answer = wording::cell(cell, true).replace('\n', "\n    ");
            format!("  {}\n    {answer}\n", it.column.heading())
        });
        format!("{file}\n{}\n", String::from_iter(cells))
    };
    rows.iter().map(row).collect()
}
