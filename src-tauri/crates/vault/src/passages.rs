//! Passages: the pieces of pages that are searched.

use std::ops::Range;

use rusqlite::{Connection, Row, params};

use crate::{PageRow, Result, Vault, search};

/// A passage of a page. Its ranges count bytes of the page's text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Passage {
    pub bytes: Range<usize>,
    /// The header of the table that it starts in the middle of, or else empty.
    pub header: Range<usize>,
    /// The heading that it stands under, which may be on an earlier page.
    pub heading: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PassageRow {
    /// Ids ascend through a document.
    pub id: i64,
    pub document: String,
    pub name: String,
    pub page: u32,
    pub place: Passage,
    pub header: String,
    pub text: String,
}

/// A passage without its text.
#[derive(Debug, Clone, PartialEq)]
pub struct PassageEntry {
    pub id: i64,
    pub page: u32,
    /// The page's printed number, or its slide, sheet or heading.
    pub label: Option<String>,
    pub heading: String,
}

impl Vault {
    /// In the order of `ids`, less any that has been deleted.
    pub fn passages(&self, ids: &[i64]) -> Result<Vec<PassageRow>> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT passages.id, passages.document, name, page, start, end,
                 header_start, header_end, heading, text
             FROM json_each(?) AS wanted JOIN passages ON passages.id = wanted.value
             JOIN documents ON documents.id = passages.document
             JOIN pages ON pages.document = passages.document AND pages.number = page
             ORDER BY wanted.key",
        )?;
        let rows = select.query_map([serde_json::Value::from(ids).to_string()], passage_row)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// All of a document's, in order.
    pub fn passage_entries(&self, document: &str) -> Result<Vec<PassageEntry>> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT id, page, label, heading FROM passages
             JOIN pages ON pages.document = passages.document AND number = page
             WHERE passages.document = ? ORDER BY id",
        )?;
        let rows = select.query_map([document], |row| {
            let (id, page, label, heading) = row.try_into()?;
            Ok(PassageEntry { id, page, label, heading })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Changes when a document is added.
    pub fn newest_passage(&self) -> Result<Option<i64>> {
        Ok(self.db().query_row("SELECT max(id) FROM passages", [], |row| row.get(0))?)
    }

    /// The ids of a document's first passages.
    pub fn opening_passages(&self, document: &str, count: u32) -> Result<Vec<i64>> {
        let db = self.db();
        let mut select =
            db.prepare_cached("SELECT id FROM passages WHERE document = ? ORDER BY id LIMIT ?")?;
        let ids = select.query_map(params![document, count], |row| row.get(0))?;
        Ok(ids.collect::<rusqlite::Result<_>>()?)
    }
}

fn passage_row(row: &Row) -> rusqlite::Result<PassageRow> {
    let offset = |column| row.get::<_, u32>(column).map(|offset| offset as usize);
    let place = Passage {
        bytes: offset(4)?..offset(5)?,
        header: offset(6)?..offset(7)?,
        heading: row.get(8)?,
    };
    let page = row.get_ref(9)?.as_str()?;
    let part = |bytes: &Range<usize>| page.get(bytes.clone()).unwrap_or_default().to_owned();
    Ok(PassageRow {
        id: row.get(0)?,
        document: row.get(1)?,
        name: row.get(2)?,
        page: row.get(3)?,
        header: part(&place.header),
        text: part(&place.bytes),
        place,
    })
}

pub(crate) fn insert(
    db: &Connection,
    document: &str,
    page: &PageRow,
    Passage { bytes, header, heading }: &Passage,
) -> Result<()> {
    let [start, end, header_start, header_end] =
        [bytes.start, bytes.end, header.start, header.end].map(|offset| offset as i64);
    let id = db
        .prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?
        .insert(params![document, page.number, start, end, header_start, header_end, heading])?;
    let part = |bytes: &Range<usize>| page.text.get(bytes.clone()).unwrap_or_default();
    search::index_passage(db, id, part(bytes), &format!("{heading}\n{}", part(header)))
}
