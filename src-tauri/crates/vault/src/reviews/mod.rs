//! Review tables: a column for each question, and a row for each document.

mod cells;
mod checklists;
mod columns;
#[cfg(test)]
mod tests;

use rusqlite::{Connection, Params, params};

pub use self::{
    cells::{CellPlace, CellRow},
    columns::ColumnRow,
};
use crate::{
    DocumentRow, Result, Vault,
    error::{changed, found},
    keys::random_id,
};

/// A table without its cells.
#[derive(Debug, Clone, PartialEq)]
pub struct ReviewRow {
    pub id: String,
    pub name: String,
    pub setup: String,
    /// The id of the collection that it follows.
    pub collection: Option<String>,
    pub columns: Vec<ColumnRow>,
    /// Less those whose document is discarded.
    pub lines: Vec<ReviewLineRow>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ReviewLineRow {
    pub id: i64,
    pub document: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct NewReview<'a> {
    pub name: &'a str,
    pub documents: &'a [DocumentRow],
    /// Their definitions.
    pub columns: &'a [String],
    /// The chat that it belongs to until [`Vault::list_review`].
    pub chat: Option<&'a str>,
}

impl Vault {
    /// Gives the new table's id.
    pub fn create_review(&self, new: NewReview) -> Result<String> {
        let id = random_id()?;
        self.commit(|db| {
            let insert = "INSERT INTO reviews (id, name, chat) VALUES (?, ?, ?)";
            db.execute(insert, params![id, new.name, new.chat])?;
            new.columns.iter().try_for_each(|column| columns::add(db, &id, column))?;
            new.documents.iter().try_for_each(|document| add_row(db, &id, document))
        })?;
        Ok(id)
    }

    pub fn review(&self, id: &str) -> Result<ReviewRow> {
        review(&self.db(), id)
    }

    /// Those that are listed, newest first.
    pub fn reviews(&self) -> Result<Vec<ReviewRow>> {
        self.reviews_where("true", [])
    }

    /// Those of them that have a row about this document.
    pub fn reviews_of(&self, document: &str) -> Result<Vec<ReviewRow>> {
        self.reviews_where("id IN (SELECT review FROM review_rows WHERE document = ?)", [document])
    }

    /// Makes a chat's table one like any other.
    pub fn list_review(&self, id: &str) -> Result<()> {
        changed(self.db().execute("UPDATE reviews SET chat = NULL WHERE id = ?", [id])?, "table")
    }

    pub fn rename_review(&self, id: &str, name: &str) -> Result<()> {
        changed(self.db().execute("UPDATE reviews SET name = ? WHERE id = ?", [name, id])?, "table")
    }

    pub fn set_review_setup(&self, id: &str, setup: &str) -> Result<()> {
        let update = "UPDATE reviews SET setup = ? WHERE id = ?";
        changed(self.db().execute(update, [setup, id])?, "table")
    }

    /// Each document of the collection gets a row, now and as it joins. No row goes when one leaves.
    pub fn follow_collection(&self, id: &str, collection: Option<&str>) -> Result<()> {
        collection.map(|it| self.collection(it)).transpose()?;
        self.commit(|db| {
            let update = "UPDATE reviews SET collection = ?2 WHERE id = ?1";
            changed(db.execute(update, params![id, collection])?, "table")?;
            db.execute(
                "INSERT INTO review_rows (review, document, name)
                 SELECT ?1, document, name FROM collection_documents WHERE collection = ?2
                    AND document NOT IN (SELECT document FROM review_rows WHERE review = ?1)
                 ORDER BY rowid",
                params![id, collection],
            )?;
            Ok(())
        })
    }

    pub fn add_review_rows(&self, id: &str, documents: &[DocumentRow]) -> Result<()> {
        self.review(id)?;
        self.commit(|db| documents.iter().try_for_each(|document| add_row(db, id, document)))
    }

    pub fn delete_review_row(&self, row: i64) -> Result<()> {
        self.delete(|db| changed(db.execute("DELETE FROM review_rows WHERE id = ?", [row])?, "row"))
    }

    fn reviews_where(&self, condition: &str, values: impl Params) -> Result<Vec<ReviewRow>> {
        let db = self.db();
        let mut select = db.prepare(&format!(
            "SELECT id FROM reviews WHERE chat IS NULL AND {condition} ORDER BY rowid DESC"
        ))?;
        select
            .query_map(values, |row| row.get::<_, String>(0))?
            .map(|id| review(&db, &id?))
            .collect()
    }
}

fn review(db: &Connection, id: &str) -> Result<ReviewRow> {
    let select = "SELECT name, setup, collection FROM reviews WHERE id = ?";
    let (name, setup, collection) =
        found(db.query_row(select, [id], |row| row.try_into()), "table")?;
    let lines = db
        .prepare_cached(
            "SELECT id, document, name FROM review_rows
             WHERE review = ? AND document IN kept_documents ORDER BY id",
        )?
        .query_map([id], |row| {
            let (id, document, name) = row.try_into()?;
            Ok(ReviewLineRow { id, document, name })
        })?
        .collect::<rusqlite::Result<_>>()?;
    Ok(ReviewRow { id: id.into(), name, setup, collection, columns: columns::of(db, id)?, lines })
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
