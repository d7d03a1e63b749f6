//! A review table's columns. An id is never given twice, so no cell can land in another's.

use rusqlite::{Connection, Row, params};

use crate::{
    Result, Vault,
    error::{changed, found},
};

#[derive(Debug, Clone, PartialEq)]
pub struct ColumnRow {
    pub id: i64,
    pub definition: String,
    /// It rises when the column comes to ask something else.
    pub version: i64,
}

const SELECT: &str = "SELECT id, definition, version FROM review_columns";

fn column_row(row: &Row) -> rusqlite::Result<ColumnRow> {
    let (id, definition, version) = row.try_into()?;
    Ok(ColumnRow { id, definition, version })
}

impl Vault {
    pub fn column(&self, id: i64) -> Result<ColumnRow> {
        found(self.db().query_row(&format!("{SELECT} WHERE id = ?"), [id], column_row), "column")
    }

    pub fn add_columns(&self, review: &str, definitions: &[String]) -> Result<()> {
        self.commit(|db| definitions.iter().try_for_each(|definition| add(db, review, definition)))
    }

    /// If it `asks_anew`, its answers go, but for those that a person has decided on.
    pub fn set_column(&self, id: i64, definition: &str, asks_anew: bool) -> Result<()> {
        self.delete(|db| {
            let update = "UPDATE review_columns SET definition = ?, version = version + ? WHERE id = ?";
            changed(db.execute(update, params![definition, asks_anew, id])?, "column")?;
            db.execute(
                "DELETE FROM cells WHERE ?2 AND review_column = ?1 AND review_row NOT IN
                    (SELECT review_row FROM cell_edits WHERE review_column = ?1 AND decision NOT NULL)",
                params![id, asks_anew],
            )?;
            Ok(())
        })
    }

    /// Puts it at that place among its table's columns, counted from 0.
    pub fn move_column(&self, id: i64, to: usize) -> Result<()> {
        self.commit(|db| {
            let select = "SELECT review FROM review_columns WHERE id = ?";
            let review: String = found(db.query_row(select, [id], |row| row.get(0)), "column")?;
            let mut ids =
                Vec::from_iter(of(db, &review)?.iter().map(|it| it.id).filter(|&it| it != id));
            ids.insert(to.min(ids.len()), id);
            for (position, id) in (0_i64..).zip(ids) {
                db.execute("UPDATE review_columns SET position = ? WHERE id = ?", [position, id])?;
            }
            Ok(())
        })
    }

    pub fn delete_column(&self, id: i64) -> Result<()> {
        let delete = "DELETE FROM review_columns WHERE id = ?";
        self.delete(|db| changed(db.execute(delete, [id])?, "column"))
    }
}

pub(super) fn of(db: &Connection, review: &str) -> Result<Vec<ColumnRow>> {
    let mut select = db.prepare_cached(&format!("{SELECT} WHERE review = ? ORDER BY position"))?;
    Ok(select.query_map([review], column_row)?.collect::<rusqlite::Result<_>>()?)
}

pub(super) fn add(db: &Connection, review: &str, definition: &str) -> Result<()> {
    let insert = "INSERT INTO review_columns (review, definition, position)
        SELECT id, ?2, (SELECT coalesce(max(position), 0) + 1 FROM review_columns WHERE review = ?1)
        FROM reviews WHERE id = ?1";
    changed(db.execute(insert, [review, definition])?, "table")
}
