//! Review tables: the same questions, asked of each of many documents.

pub(crate) mod cells;
mod checklists;
mod filling;
mod search;
mod surveys;

use carrel_answer::Column;
use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_runtime::Runtime;
use carrel_search::Finder;
use carrel_vault::{CellPlace, NewReview, ReviewLineRow, ReviewRow, Vault, decode};

pub use self::checklists::Checklists;
pub(crate) use self::surveys::Surveying;
use crate::{
    access::Access,
    api::{ChatSetup, Document, Review, ReviewColumn, ReviewEntry, ReviewLine, TableFormat},
    chats::Chats,
    export, stored, wording,
};

/// A workbook and a screen could hold more, and no one could review them.
const MOST_COLUMNS: usize = 200;

#[derive(Debug, Clone)]
pub struct Tables {
    pub(crate) access: Access,
    pub(crate) chats: Chats,
    pub(crate) runtime: Runtime,
    pub(crate) finder: Finder,
}

impl Tables {
    /// Makes an empty table, for [`Tables::fill`]. With no name, it goes by its questions.
    pub fn create(&self, name: &str, documents: &[Document], columns: &[Column]) -> Result<Review> {
        if columns.is_empty() {
            return Err(Error::failed("A table needs a question"));
        }
        let (vault, columns) = (self.access.vault()?, &definitions(columns, 0)?);
        let documents = &stored::rows(&vault, documents)?;
        self.get(&vault.create_review(NewReview {
            name: name.trim(),
            documents,
            columns,
            chat: None,
        })?)
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<ReviewEntry>> {
        let entry = |row: ReviewRow| {
            let (title, documents) = (title(&row)?, row.lines.len());
            Ok(ReviewEntry { title, documents, id: row.id, collection: row.collection })
        };
        self.access.vault()?.reviews()?.into_iter().map(entry).collect()
    }

    pub fn get(&self, id: &str) -> Result<Review> {
        let vault = self.access.vault()?;
        with_cells(&vault, &vault.review(id)?)
    }

    pub fn rename(&self, id: &str, name: &str) -> Result<()> {
        Ok(self.access.vault()?.rename_review(id, name.trim())?)
    }

    /// Who answers, as in a chat.
    pub fn set_setup(&self, id: &str, setup: ChatSetup, key: Option<&str>) -> Result<()> {
        let setup = self.chats.accept_setup(setup, key)?;
        Ok(self.access.vault()?.set_review_setup(id, &stored::encode(&setup))?)
    }

    /// Each document of the collection gets a row, now and as it joins. With none, that ends.
    pub fn follow(&self, id: &str, collection: Option<&str>) -> Result<()> {
        Ok(self.access.vault()?.follow_collection(id, collection)?)
    }

    pub fn add_columns(&self, id: &str, columns: &[Column]) -> Result<()> {
        let vault = self.access.vault()?;
        Ok(vault.add_columns(id, &definitions(columns, vault.review(id)?.columns.len())?)?)
    }

    /// If it now asks something else, its cells are open again. What a person decided stays.
    pub async fn set_column(&self, id: i64, column: &Column) -> Result<()> {
        let column = column.checked()?;
        let asks_anew = !column.asks_as(&decode(&self.access.vault()?.column(id)?.definition)?);
        self.delete_by(move |vault| vault.set_column(id, &stored::encode(&column), asks_anew)).await
    }

    /// To that place, counted from 0.
    pub fn move_column(&self, id: i64, to: usize) -> Result<()> {
        Ok(self.access.vault()?.move_column(id, to)?)
    }

    pub async fn delete_column(&self, id: i64) -> Result<()> {
        self.delete_by(move |vault| vault.delete_column(id)).await
    }

    pub fn add_rows(&self, id: &str, documents: &[Document]) -> Result<()> {
        let vault = self.access.vault()?;
        Ok(vault.add_review_rows(id, &stored::rows(&vault, documents)?)?)
    }

    /// Its document stays.
    pub async fn delete_row(&self, id: i64) -> Result<()> {
        self.delete_by(move |vault| vault.delete_review_row(id)).await
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        let id = id.to_owned();
        self.delete_by(move |vault| vault.delete_review(&id)).await
    }

    pub fn export(&self, id: &str, format: TableFormat) -> Result<Vec<u8>> {
        export::review(&self.get(id)?, format)
    }

    async fn delete_by(
        &self,
        change: impl FnOnce(&Vault) -> carrel_vault::Result<()> + Send + 'static,
    ) -> Result<()> {
        let vault = self.access.vault()?;
        Ok(blocking(move || change(&vault)).await?)
    }
}

pub(crate) fn title(table: &ReviewRow) -> Result<String> {
    let headings =
        Vec::from_iter(columns(table)?.into_iter().map(|it| it.column.heading().to_owned()));
    Ok(match wording::title_from(&headings.join(" ")) {
        _ if !table.name.is_empty() => table.name.clone(),
        title if title.is_empty() => "Review table".into(),
        title => title,
    })
}

pub(crate) fn columns(table: &ReviewRow) -> Result<Vec<ReviewColumn>> {
    table
        .columns
        .iter()
        .map(|it| Ok(ReviewColumn { id: it.id, column: decode(&it.definition)? }))
        .collect()
}

/// For a table that has so many `already`.
fn definitions(columns: &[Column], already: usize) -> Result<Vec<String>> {
    if already + columns.len() > MOST_COLUMNS {
        return Err(Error::failed(format!("A table may have {MOST_COLUMNS} columns at most")));
    }
    columns.iter().map(|column| Ok(stored::encode(&column.checked()?))).collect()
}

fn with_cells(vault: &Vault, table: &ReviewRow) -> Result<Review> {
    let (columns, mut stored) = (columns(table)?, vault.cells(&table.id)?);
    let row = |ReviewLineRow { id, document, name }: &ReviewLineRow| {
        let cell = |it: &ReviewColumn| {
            let row = stored.remove(&CellPlace { row: *id, column: it.id });
            cells::from_row(row.unwrap_or_default(), &it.column)
        };
        let cells = columns.iter().map(cell).collect::<Result<_>>()?;
        Ok(ReviewLine { id: *id, document: document.clone(), file: name.clone(), cells })
    };
    let rows = table.lines.iter().map(row).collect::<Result<_>>()?;
    Ok(Review {
        id: table.id.clone(),
        title: title(table)?,
        collection: table.collection.clone(),
        setup: decode(&table.setup)?,
        columns,
        rows,
    })
}
