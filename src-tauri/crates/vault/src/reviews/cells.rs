//! A review table's cells. What was answered and what a person put in are rows of different tables,
//! so neither can overwrite the other.

use std::collections::HashMap;

use rusqlite::{Params, ToSql, params};

use super::ColumnRow;
use crate::{NewMessage, Result, Vault, error::changed};

/// The ids of a row and a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellPlace {
    pub row: i64,
    pub column: i64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CellRow {
    pub text: String,
    /// Of the answer, if there is one.
    pub details: Option<String>,
    pub decision: Option<String>,
    pub comment: String,
}

/// Each place where a row and a column of one table meet.
const PLACES: &str = "review_rows AS r JOIN review_columns AS c USING (review)";

impl Vault {
    pub fn cells(&self, review: &str) -> Result<HashMap<CellPlace, CellRow>> {
        self.cells_where("review = ?", [review])
    }

    /// `None` if its row or its column is gone.
    pub fn cell(&self, place @ CellPlace { row, column }: CellPlace) -> Result<Option<CellRow>> {
        let is_there = "r.id = ? AND c.id = ? AND document IN kept_documents";
        Ok(self.cells_where(is_there, [row, column])?.remove(&place))
    }

    /// Stores an answer in the place of the one whose details were `old`. It does nothing if another
    /// process was quicker, or if the row or the column is no longer as it was.
    pub fn set_answer(
        &self,
        row: i64,
        column: &ColumnRow,
        answer: &NewMessage,
        old: Option<&str>,
    ) -> Result<()> {
        self.db().execute(
            &format!(
                "INSERT INTO cells (review_row, review_column, text, details)
                 SELECT r.id, c.id, ?4, ?5 FROM {PLACES} WHERE r.id = ?1 AND c.id = ?2 AND version = ?3
                 ON CONFLICT DO UPDATE SET text = ?4, details = ?5 WHERE details = ?6"
            ),
            params![row, column.id, column.version, answer.text, answer.details, old],
        )?;
        Ok(())
    }

    pub fn set_decision(&self, place: CellPlace, decision: Option<&str>) -> Result<()> {
        self.edit_cell(place, "decision", decision)
    }

    pub fn set_comment(&self, place: CellPlace, comment: &str) -> Result<()> {
        self.edit_cell(place, "comment", comment)
    }

    /// Gives each empty cell of the column `to` what the same document has in the column `from`.
    pub fn copy_cells(&self, from: i64, to: i64) -> Result<()> {
        let pairs = format!(
            "JOIN review_rows AS old ON old.id = review_row
             JOIN ({PLACES}) ON r.document = old.document AND c.id = ?2 WHERE review_column = ?1"
        );
        self.commit(|db| {
            let answers = format!(
                "INSERT OR IGNORE INTO cells (review_row, review_column, text, details)
                 SELECT r.id, ?2, text, details FROM cells {pairs}"
            );
            let decisions = format!(
                "INSERT OR IGNORE INTO cell_edits
                 SELECT r.id, ?2, decision, comment FROM cell_edits {pairs} AND decision NOT NULL"
            );
            db.execute(&answers, [from, to])?;
            db.execute(&decisions, [from, to])?;
            Ok(())
        })
    }

    fn edit_cell(&self, place: CellPlace, field: &str, value: impl ToSql) -> Result<()> {
        let upsert = format!(
            "INSERT INTO cell_edits (review_row, review_column, {field})
             SELECT r.id, c.id, ?3 FROM {PLACES} WHERE r.id = ?1 AND c.id = ?2
             ON CONFLICT DO UPDATE SET {field} = ?3"
        );
        changed(self.db().execute(&upsert, params![place.row, place.column, value])?, "cell")
    }

    fn cells_where(
        &self,
        condition: &str,
        values: impl Params,
    ) -> Result<HashMap<CellPlace, CellRow>> {
        let db = self.db();
        let mut select = db.prepare_cached(&format!(
            "SELECT r.id, c.id, coalesce(text, ''), details, decision, coalesce(comment, '') FROM {PLACES}
             LEFT JOIN cells AS a ON a.review_row = r.id AND a.review_column = c.id
             LEFT JOIN cell_edits AS e ON e.review_row = r.id AND e.review_column = c.id
             WHERE {condition}"
        ))?;
        let cells = select.query_map(values, |found| {
            let (row, column, text, details, decision, comment) = found.try_into()?;
            Ok((CellPlace { row, column }, CellRow { text, details, decision, comment }))
        })?;
        Ok(cells.collect::<rusqlite::Result<_>>()?)
    }
}
