//! Review tables: a column for each question, a row for each document, and a cell where they meet.

use std::collections::HashMap;

use rusqlite::{Connection, Params, params};

use crate::{
    DocumentRow, NewMessage, Result, Vault,
    error::{changed, found},
    keys::random_id,
};

/// A table without its cells.
#[derive(Debug, Clone, PartialEq)]
pub struct ReviewRow {
    pub id: String,
    pub columns: Vec<ReviewColumn>,
    /// Less those whose document is discarded.
    pub lines: Vec<ReviewLineRow>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ReviewColumn {
    pub id: i64,
    pub question: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ReviewLineRow {
    pub id: i64,
    pub document: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CellRow {
    pub id: i64,
    pub text: String,
    pub details: String,
}

impl Vault {
    /// Gives the new table's id.
    pub fn create_review(&self, documents: &[DocumentRow], questions: &[String]) -> Result<String> {
        let id = random_id()?;
        let mut db = self.db();
        let transaction = db.transaction()?;
        transaction.execute("INSERT INTO reviews VALUES (?)", [&id])?;
        questions.iter().try_for_each(|question| add_column(&transaction, &id, question))?;
        documents.iter().try_for_each(|document| add_row(&transaction, &id, document))?;
        transaction.commit()?;
        Ok(id)
    }

    pub fn review(&self, id: &str) -> Result<ReviewRow> {
        let db = self.db();
        found(db.query_row("SELECT 1 FROM reviews WHERE id = ?", [id], |_| Ok(())), "table")?;
        review(&db, id.into())
    }

    /// Newest first.
    pub fn reviews(&self) -> Result<Vec<ReviewRow>> {
        self.reviews_where("true", [])
    }

    /// Those that have a row about this document, newest first.
    pub fn reviews_of(&self, document: &str) -> Result<Vec<ReviewRow>> {
        self.reviews_where("id IN (SELECT review FROM review_rows WHERE document = ?)", [document])
    }

    pub fn add_review_question(&self, id: &str, question: &str) -> Result<()> {
        add_column(&self.db(), id, question)
    }

    pub fn add_review_row(&self, id: &str, document: &DocumentRow) -> Result<()> {
        self.review(id)?;
        add_row(&self.db(), id, document)
    }

    /// Those that have been begun, by the ids of their row and their column.
    pub fn cells(&self, review: &str) -> Result<HashMap<(i64, i64), CellRow>> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT review_row, review_column, cells.id, text, details
             FROM cells JOIN review_rows ON review_rows.id = review_row WHERE review = ?",
        )?;
        let cells = select.query_map([review], |row| {
            let (line, column, id, text, details) = row.try_into()?;
            Ok(((line, column), CellRow { id, text, details }))
        })?;
        Ok(cells.collect::<rusqlite::Result<_>>()?)
    }

    /// Takes the place of what the cell held.
    pub fn set_cell(&self, row: i64, column: i64, cell: &NewMessage) -> Result<()> {
        let written = self.db().execute(
            "INSERT INTO cells (review_row, review_column, text, details)
             SELECT id, ?2, ?3, ?4 FROM review_rows WHERE id = ?1
             ON CONFLICT DO UPDATE SET text = ?3, details = ?4",
            params![row, column, cell.text, cell.details],
        )?;
        changed(written, "row")
    }

    fn reviews_where(&self, condition: &str, values: impl Params) -> Result<Vec<ReviewRow>> {
        let db = self.db();
        let mut select =
            db.prepare(&format!("SELECT id FROM reviews WHERE {condition} ORDER BY rowid DESC"))?;
        select.query_map(values, |row| row.get(0))?.map(|id| review(&db, id?)).collect()
    }
}

fn review(db: &Connection, id: String) -> Result<ReviewRow> {
    let columns = db
        .prepare_cached("SELECT id, question FROM review_columns WHERE review = ? ORDER BY id")?
        .query_map([&id], |row| Ok(ReviewColumn { id: row.get(0)?, question: row.get(1)? }))?
        .collect::<rusqlite::Result<_>>()?;
    let lines = db
        .prepare_cached(
            "SELECT id, document, name FROM review_rows
             WHERE review = ? AND document IN kept_documents ORDER BY id",
        )?
        .query_map([&id], |row| {
            let (id, document, name) = row.try_into()?;
            Ok(ReviewLineRow { id, document, name })
        })?
        .collect::<rusqlite::Result<_>>()?;
    Ok(ReviewRow { id, columns, lines })
}

fn add_column(db: &Connection, review: &str, question: &str) -> Result<()> {
    let insert =
        "INSERT INTO review_columns (review, question) SELECT id, ? FROM reviews WHERE id = ?";
    changed(db.execute(insert, [question, review])?, "table")
}

/// A table has one row for each document and name.
pub(crate) fn add_row(db: &Connection, review: &str, document: &DocumentRow) -> Result<()> {
    let values = [review, &document.id, &document.name];
    let same = "SELECT 1 FROM review_rows WHERE review = ? AND document = ? AND name = ?";
    if db.prepare_cached(same)?.exists(values)? {
        return Ok(());
    }
    let insert = "INSERT INTO review_rows (review, document, name)
        SELECT ?1, id, ?3 FROM kept_documents WHERE id = ?2";
    changed(db.execute(insert, values)?, "document")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{VaultError, documents::tests::document};

    #[test]
    fn a_cell_is_written_in_place_and_goes_with_its_document_or_its_table() {
        let vault = Vault::in_memory().unwrap();
        let added = ["a", "b"].map(|name| vault.add_document(&document(name, &[name])).unwrap());
        let id = vault.create_review(&added, &["Who?".into()]).unwrap();
        vault.add_review_question(&id, "When?").and(vault.add_review_row(&id, &added[0])).unwrap();
        let ReviewRow { columns, lines, .. } = vault.review(&id).unwrap();
        let set = |line: usize, text| {
            vault.set_cell(lines[line].id, columns[1].id, &NewMessage { text, details: "{}" })
        };
        set(0, "Ma").and(set(0, "May")).and(set(1, "June")).unwrap();

        let cells = vault.cells(&id).unwrap();
        assert_eq!((lines.len(), cells.len()), (2, 2));
        assert_eq!(cells[&(lines[0].id, columns[1].id)].text, "May");

        vault.remove_document(&added[0].id).unwrap();
        assert!(matches!(set(0, "late"), Err(VaultError::NotFound("row"))));
        assert_eq!(vault.cells(&id).unwrap().len(), 1);
        vault.delete_review(&id).unwrap();
        assert!(!vault.db().prepare("SELECT 1 FROM cells").unwrap().exists([]).unwrap());
    }
}
