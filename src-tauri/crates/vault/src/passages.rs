//! Passages: the pieces of pages that are searched.

use std::{collections::HashMap, sync::Arc};

use carrel_text::{Language, Page, Passage};
use rusqlite::{Connection, Row, params};

use crate::{Result, Vault, pages, search};

#[derive(Debug, Clone, PartialEq)]
pub struct PassageRow {
    /// Ids ascend through a document.
    pub id: i64,
    pub document: String,
    pub name: String,
    pub page: Arc<Page>,
    pub place: Passage,
}

impl PassageRow {
    pub fn text(&self) -> &str {
        self.page.text.get(self.place.bytes.clone()).unwrap_or_default()
    }

    /// Whether it has any word that is not struck or hidden.
    pub fn is_live(&self) -> bool {
        self.page.all_unsaid(&self.place.bytes).is_none()
    }

    pub fn header(&self) -> &str {
        self.page.text.get(self.place.header.clone()).unwrap_or_default()
    }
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
        let mut select = db.prepare_cached(&format!(
            "SELECT {}, passages.id, passages.document, name, start, end,
                 header_start, header_end, heading, keywords_only
             FROM json_each(?) AS wanted JOIN passages ON passages.id = wanted.value
             JOIN documents ON documents.id = passages.document
             JOIN pages ON pages.document = passages.document AND pages.number = page
             ORDER BY wanted.key",
            pages::COLUMNS
        ))?;
        let mut rows = select.query([serde_json::Value::from(ids).to_string()])?;
        let mut passages = Vec::new();
        while let Some(row) = rows.next()? {
            passages.push(passage_row(row, passages.last())?);
        }
        Ok(passages)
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

    /// The headings that these stand under, by id.
    pub fn headings(&self, ids: &[i64]) -> Result<HashMap<i64, String>> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT id, heading FROM passages WHERE id IN (SELECT value FROM json_each(?))",
        )?;
        let rows =
            select.query_map([serde_json::Value::from(ids).to_string()], |row| row.try_into())?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Changes when a document is added or read again.
    pub fn passages_version(&self) -> Result<(Option<i64>, Option<i64>)> {
        let select = "SELECT (SELECT max(id) FROM passages), sum(reading) FROM documents";
        Ok(self.db().query_row(select, [], |row| row.try_into())?)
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

/// It shares its page with the one `before`, where it can.
fn passage_row(row: &Row, before: Option<&PassageRow>) -> Result<PassageRow> {
    let offset = |column| row.get::<_, u32>(column).map(|offset| offset as usize);
    let (document, number): (String, u32) = (row.get("document")?, row.get("number")?);
    let page = match before.filter(|it| it.document == document && it.page.number == number) {
        Some(before) => Arc::clone(&before.page),
        None => Arc::new(pages::page(row)?),
    };
    let place = Passage {
        bytes: offset("start")?..offset("end")?,
        header: offset("header_start")?..offset("header_end")?,
        heading: row.get("heading")?,
        keywords_only: row.get("keywords_only")?,
    };
    Ok(PassageRow { id: row.get("id")?, document, name: row.get("name")?, page, place })
}

/// Gives its id.
pub(crate) fn insert(
    db: &Connection,
    document: &str,
    language: Language,
    page: &Page,
    passage @ Passage { bytes, header, heading, keywords_only }: &Passage,
) -> Result<i64> {
    let [start, end, header_start, header_end] =
        [bytes.start, bytes.end, header.start, header.end].map(|offset| offset as i64);
    let id = db
        .prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .insert(params![
            document,
            page.number,
            start,
            end,
            header_start,
            header_end,
            heading,
            keywords_only
        ])?;
    let text = page.text.get(bytes.clone()).unwrap_or_default();
    search::index_passage(db, id, language, text, &page.setting(passage))?;
    Ok(id)
}
