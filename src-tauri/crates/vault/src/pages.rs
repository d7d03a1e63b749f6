//! A document's pages, as they are and as earlier readings had them.

use carrel_text::{Language, Page, Paging};
use rusqlite::{Connection, Row, params};

use crate::{DocumentRow, Result, Vault, VaultError, error::found};

/// The first byte of a stored structure. Postcard names no fields, so any change to the types needs
/// a new one, and a new reader's version to have the documents read again.
const VERSION: u8 = 1;
const PAGINGS: [(Paging, &str); 4] = [
    (Paging::Pages, "pages"),
    (Paging::Slides, "slides"),
    (Paging::Sheets, "sheets"),
    (Paging::Sections, "sections"),
];

/// What [`page`] takes, from `pages` joined with `documents`.
pub(crate) const COLUMNS: &str =
    "number, label, text, structure, paging, documents.reading, language";

#[derive(Debug, Clone, PartialEq)]
pub struct PageRow {
    /// Its `paging`, `language` and `reading` are its document's, and are not stored from here.
    pub page: Page,
    pub source: String,
    pub layout: Vec<u8>,
}

impl Vault {
    pub fn page(&self, document: &str, number: u32) -> Result<PageRow> {
        let db = self.db();
        let mut select = db.prepare_cached(&format!(
            "SELECT {COLUMNS}, source, layout FROM pages JOIN documents ON id = document
             WHERE document = ? AND number = ?"
        ))?;
        let row = select.query_row(params![document, number], |row| {
            Ok((page(row), row.get("source")?, row.get("layout")?))
        });
        let (page, source, layout) = found(row, "page")?;
        Ok(PageRow { page: page?, source, layout })
    }

    /// With the text that it had in that reading of its document.
    pub fn page_as_read(&self, document: &str, number: u32, reading: u32) -> Result<Page> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT number, label, text, structure, paging, ?3, language FROM documents, (
                 SELECT number, label, text, structure, reading AS until FROM former_pages
                 WHERE document = ?1 AND number = ?2 AND reading >= ?3
                 UNION ALL
                 SELECT number, label, text, structure, NULL FROM pages
                 WHERE document = ?1 AND number = ?2
             ) WHERE id = ?1 ORDER BY until NULLS LAST LIMIT 1",
        )?;
        found(select.query_row(params![document, number, reading], |row| Ok(page(row))), "page")?
    }

    /// In order. Each is fetched by itself, so that a long document holds no one up.
    pub fn pages(&self, document: &DocumentRow) -> impl Iterator<Item = Result<Page>> {
        (1..=document.pages).map(|number| self.page_as_read(&document.id, number, document.reading))
    }
}

/// From a row that starts with [`COLUMNS`].
pub(crate) fn page(row: &Row) -> Result<Page> {
    let (trail, structure) = match row.get::<_, Vec<u8>>(3)?.split_first() {
        Some((&VERSION, bytes)) => {
            postcard::from_bytes(bytes).map_err(|_| VaultError::Undecodable)?
        }
        Some((version, _)) if *version > VERSION => return Err(VaultError::Undecodable),
        _ => Default::default(),
    };
    Ok(Page {
        trail,
        label: row.get(1)?,
        paging: paging(&row.get::<_, String>(4)?).ok_or(VaultError::Undecodable)?,
        reading: row.get(5)?,
        language: Language::from_code(&row.get::<_, String>(6)?).ok_or(VaultError::Undecodable)?,
        ..Page::new(row.get(0)?, row.get(2)?, structure)
    })
}

pub(crate) fn paging(name: &str) -> Option<Paging> {
    PAGINGS.iter().find(|it| it.1 == name).map(|it| it.0)
}

pub(crate) fn paging_name(paging: Paging) -> &'static str {
    PAGINGS.iter().find(|it| it.0 == paging).map_or("", |it| it.1)
}

/// In the place of the page of that number, if there is one.
pub(crate) fn store(db: &Connection, document: &str, row: &PageRow) -> Result<()> {
    let PageRow { page: page @ Page { number, label, text, .. }, source, layout } = row;
    let (structure, is_partial) = (encoded(page), page.structure.is_partial);
    db.prepare_cached("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![document, number, source, label, text, layout, structure, is_partial])?;
    Ok(())
}

fn encoded(Page { trail, structure, .. }: &Page) -> Vec<u8> {
    postcard::to_extend(&(trail, structure), vec![VERSION]).expect("plain structs always serialize")
}

#[cfg(test)]
mod tests {
    use carrel_text::testing::pages;
    use data_encoding::HEXLOWER;

    use super::*;
    use crate::documents::tests::document;

    const SKETCHES: [&str; 2] =
        ["P a\nH1 {Annex B}\nH2 Fees\nC1 {4.} Pay.", "I {-} ~~Not~~ so.\nTH a | b\nP c\nF 2"];

    #[test]
    fn the_bytes_of_this_version_stay_as_they_are() {
        assert_eq!(
            HEXLOWER.encode(&encoded(&pages(&SKETCHES)[1])),
            "0103010301010107416e6e6578204212010c02010204466565730b011201000002342e0701020004000d\
             020100010f1405010f14020f100001010013140102010001000016170300191a070001020904070000000000"
        );
    }

    #[test]
    fn a_page_comes_back_with_its_structure_and_one_without_has_paragraphs() {
        let (vault, mut new) = (Vault::in_memory().unwrap(), document("a", &["1", "2"]));
        for ((row, _), page) in new.content.pages.iter_mut().zip(pages(&SKETCHES)) {
            row.page = page;
        }
        let id = vault.add_document(&new).unwrap().id;
        assert_eq!(vault.page(&id, 2).unwrap(), new.content.pages[1].0);

        vault.db().execute("UPDATE pages SET structure = x''", []).unwrap();
        let page = vault.page(&id, 2).unwrap().page;
        assert_eq!((page.structure.blocks.len(), &*page.place(&(0..5))), (4, "p. 2"));
        vault.db().execute("UPDATE pages SET structure = x'01ff'", []).unwrap();
        assert!(matches!(vault.page(&id, 2), Err(VaultError::Undecodable)));
    }
}
