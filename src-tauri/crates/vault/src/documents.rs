//! Documents: the original file, its pages and its passages.

use std::path::{Path, PathBuf};

use carrel_text::{Language, Paging, Passage};
use rusqlite::{
    Connection, OptionalExtension, Row, params,
    types::{FromSqlError, Value},
};
use sha2::{Digest, Sha256};

use crate::{
    PageRow, Result, Vault, deletion, error::found, keys::random_id, names, pages, passages,
};

const PIECE: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct DocumentRow {
    pub id: String,
    /// What it is called where it was looked up: in a chat, in a collection or in the library.
    pub name: String,
    pub format: String,
    pub bytes: u64,
    pub text_bytes: usize,
    pub pages: u32,
    pub paging: Paging,
    pub language: Language,
    /// How often it has been read again.
    pub reading: u32,
    /// The pages of each source other than `text`.
    pub ocr: Vec<u32>,
    pub blank: Vec<u32>,
    pub unreadable: Vec<u32>,
    /// The pages that gave text, and show more that could not be read.
    pub partial: Vec<u32>,
    pub warnings: Vec<String>,
    /// Seconds since the Unix epoch.
    pub added_at: i64,
    /// The id of the document that its watched file held before.
    pub earlier: Option<String>,
}

pub struct Original {
    pub bytes: Vec<u8>,
    pub password: Option<String>,
}

impl std::fmt::Debug for Original {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Original").finish_non_exhaustive()
    }
}

#[derive(Debug)]
pub struct NewDocument {
    pub name: String,
    pub path: PathBuf,
    pub original: Original,
    pub content: Content,
}

/// What one reading of a file gave.
#[derive(Debug)]
pub struct Content {
    pub format: String,
    pub paging: Paging,
    pub language: Language,
    pub pages: Vec<(PageRow, Vec<Passage>)>,
    pub warnings: Vec<String>,
    /// The reader's version.
    pub reader: u32,
    pub lacked_ocr: bool,
}

impl Content {
    /// Stores all but the pages.
    pub(crate) fn describe(&self, db: &Connection, id: &str) -> Result<()> {
        let text_bytes: usize = self.pages.iter().map(|(row, _)| row.page.text.len()).sum();
        db.execute(
            "UPDATE documents SET (format, paging, language, text_bytes, warnings, reader, lacked_ocr)
             = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
            params![
                self.format,
                pages::paging_name(self.paging),
                self.language.code(),
                text_bytes as i64,
                serde_json::Value::from(&self.warnings[..]).to_string(),
                self.reader,
                self.lacked_ocr,
                id
            ],
        )?;
        Ok(())
    }
}

const SELECT: &str = "
    SELECT id, name, format, bytes, text_bytes, warnings,
        (SELECT count(*) FROM pages WHERE document = id),
        (SELECT group_concat(number ORDER BY number) FROM pages
         WHERE document = id AND source = 'ocr'),
        (SELECT group_concat(number ORDER BY number) FROM pages
         WHERE document = id AND source = 'blank'),
        (SELECT group_concat(number ORDER BY number) FROM pages
         WHERE document = id AND source = 'unreadable'),
        paging, reading,
        (SELECT group_concat(number ORDER BY number) FROM pages WHERE document = id AND is_partial),
        language, added_at,
        (SELECT earlier FROM versions WHERE document = id AND earlier IN kept_documents)
    FROM documents WHERE discarded_at IS NULL";

fn document_row(row: &Row) -> rusqlite::Result<DocumentRow> {
    let numbers = |column: usize| -> rusqlite::Result<Vec<u32>> {
        let list: Option<String> = row.get(column)?;
        Ok(list.iter().flat_map(|list| list.split(',')).flat_map(str::parse).collect())
    };
    Ok(DocumentRow {
        id: row.get(0)?,
        name: row.get(1)?,
        format: row.get(2)?,
        bytes: row.get::<_, i64>(3)? as u64,
        text_bytes: row.get::<_, i64>(4)? as usize,
        warnings: serde_json::from_str(row.get_ref(5)?.as_str()?)
            .map_err(|error| FromSqlError::Other(error.into()))?,
        pages: row.get(6)?,
        ocr: numbers(7)?,
        blank: numbers(8)?,
        unreadable: numbers(9)?,
        paging: pages::paging(row.get_ref(10)?.as_str()?).ok_or(FromSqlError::InvalidType)?,
        reading: row.get(11)?,
        partial: numbers(12)?,
        added_at: row.get(14)?,
        earlier: row.get(15)?,
        language: Language::from_code(row.get_ref(13)?.as_str()?)
            .ok_or(FromSqlError::InvalidType)?,
    })
}

impl Vault {
    /// Stores the whole document or none of it. Content that is already here only gets one more name.
    pub fn add_document(&self, new: &NewDocument) -> Result<DocumentRow> {
        let Original { bytes, password } = &new.original;
        let hash = Sha256::digest(bytes);
        let mut db = self.db();
        let transaction = db.transaction()?;
        let known = transaction.query_row(
            "SELECT id, discarded_at IS NULL FROM documents WHERE sha256 = ?",
            [&hash[..]],
            |row| <(String, bool)>::try_from(row),
        );
        let id = match known.optional()? {
            Some((id, true)) => id,
            discarded => {
                // It would come back in every chat and table that it was removed from.
                discarded
                    .iter()
                    .try_for_each(|(id, _)| deletion::doom_document(&transaction, id))?;
                let id = random_id()?;
                transaction.execute(
                    "INSERT INTO documents
                         (id, sha256, name, bytes, password, format, text_bytes, warnings)
                     VALUES (?, ?, ?, ?, ?, '', 0, '[]')",
                    params![id, &hash[..], new.name, bytes.len() as i64, password],
                )?;
                insert_content(&transaction, &id, new)?;
                id
            }
        };
        names::add(&transaction, &id, &new.name, &new.path)?;
        transaction.commit()?;
        drop(db);
        self.document_as(&id, &new.name)
    }

    /// The document with this content, if there is one, by the name that is given.
    pub fn recognize_document(
        &self,
        bytes: &[u8],
        name: &str,
        path: &Path,
    ) -> Result<Option<DocumentRow>> {
        let Some(id) = self.documents_known(names::Known::Content(bytes))?.pop() else {
            return Ok(None);
        };
        names::add(&self.db(), &id, name, path)?;
        self.document_as(&id, name).map(Some)
    }

    pub fn document_as(&self, id: &str, name: &str) -> Result<DocumentRow> {
        Ok(DocumentRow { name: name.into(), ..self.document(id)? })
    }

    /// Takes a query that gives documents' ids and names, in order, for one parameter.
    pub(crate) fn documents_by(&self, query: &str, owner: &str) -> Result<Vec<DocumentRow>> {
        let db = self.db();
        let mut select = db.prepare_cached(&format!("{SELECT} AND id = ?"))?;
        let (mut query, mut documents) = (db.prepare_cached(query)?, Vec::new());
        for named in query.query_map([owner], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))? {
            let (id, name) = named?;
            let row = select.query_row([id], document_row).optional()?;
            documents.extend(row.map(|row| DocumentRow { name, ..row }));
        }
        Ok(documents)
    }

    pub fn document(&self, id: &str) -> Result<DocumentRow> {
        let db = self.db();
        let mut select = db.prepare_cached(&format!("{SELECT} AND id = ?"))?;
        found(select.query_row([id], document_row), "document")
    }

    /// Newest first.
    pub fn documents(&self) -> Result<Vec<DocumentRow>> {
        let db = self.db();
        let mut select = db.prepare(&format!("{SELECT} ORDER BY rowid DESC"))?;
        Ok(select.query_map([], document_row)?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn original(&self, id: &str) -> Result<Original> {
        let db = self.db();
        let select = "SELECT password FROM documents WHERE id = ? AND discarded_at IS NULL";
        let password = db.query_row(select, [id], |row| row.get(0));
        let mut original = Original { bytes: Vec::new(), password: found(password, "document")? };
        let mut select =
            db.prepare("SELECT bytes FROM originals WHERE document = ? ORDER BY number")?;
        for piece in select.query_map([id], |row| row.get::<_, Vec<u8>>(0))? {
            original.bytes.extend(piece?);
        }
        Ok(original)
    }

    /// Copies a document, with its index and vectors, to a vault that holds only such copies.
    pub fn copy_document(&self, id: &str, to: &Self) -> Result<()> {
        const PASSAGES: &str = "IN (SELECT id FROM passages WHERE document = ?)";
        let (from, to) = (self.db(), to.db());
        for (table, columns, filter) in [
            ("documents", "*", "id = ?".to_owned()),
            ("document_names", "*", "document = ?".into()),
            ("originals", "*", "document = ?".into()),
            ("pages", "*", "document = ?".into()),
            ("passages", "*", "document = ?".into()),
            ("passage_index (rowid, text, context, name)", "rowid, *", format!("rowid {PASSAGES}")),
            ("vectors", "*", format!("passage {PASSAGES}")),
        ] {
            let name = table.split(' ').next().unwrap_or(table);
            let mut select =
                from.prepare(&format!("SELECT {columns} FROM {name} WHERE {filter}"))?;
            let count = select.column_count();
            let mut insert = to.prepare(&format!(
                "INSERT INTO {table} VALUES ({})",
                vec!["?"; count].join(", ")
            ))?;
            let mut rows = select.query([id])?;
            while let Some(row) = rows.next()? {
                let values = (0..count)
                    .map(|at| row.get::<_, Value>(at))
                    .collect::<rusqlite::Result<Vec<_>>>()?;
                insert.execute(rusqlite::params_from_iter(values))?;
            }
        }
        Ok(())
    }
}

fn insert_content(db: &Connection, id: &str, new: &NewDocument) -> Result<()> {
    for (number, piece) in (0u32..).zip(new.original.bytes.chunks(PIECE)) {
        db.execute("INSERT INTO originals VALUES (?, ?, ?)", params![id, number, piece])?;
    }
    for (row, passages) in &new.content.pages {
        pages::store(db, id, row)?;
        for passage in passages {
            passages::insert(db, id, new.content.language, &row.page, passage)?;
        }
    }
    new.content.describe(db, id)
}

#[cfg(test)]
pub(crate) mod tests {
    use carrel_text::{Page, Structure};

    use super::*;
    use crate::{Unlock, vault::tests::new_vault};

    /// A document with one passage a page. An empty page is unreadable.
    pub fn document(name: &str, texts: &[&str]) -> NewDocument {
        let page = |(number, text): (u32, &&str)| {
            let source = if text.is_empty() { "unreadable" } else { "text" }.into();
            let page = Page::new(number, text.to_string(), Structure::default());
            let row = PageRow { page, source, layout: vec![7] };
            let passage = Passage { bytes: 0..text.len(), ..Passage::default() };
            (row, Vec::from_iter((!text.is_empty()).then_some(passage)))
        };
        NewDocument {
            name: name.into(),
            path: name.into(),

            original: Original { bytes: texts.concat().into_bytes(), password: None },
            content: Content {
                language: Language::of_pages(texts),
                format: "text".into(),
                paging: Paging::Pages,
                pages: (1..).zip(texts).map(page).collect(),
                warnings: Vec::new(),
                reader: 1,
                lacked_ocr: false,
            },
        }
    }

    #[test]
    fn originals_of_any_size_come_back_whole_after_reopening() {
        let (folder, vault, code) = new_vault();
        let mut random = fastrand::Rng::with_seed(2);
        for size in [1, PIECE - 1, PIECE, PIECE + 1, 2 * PIECE + 17] {
            let mut new = document("a", &["one", "", "three", ""]);
            new.original.bytes = std::iter::repeat_with(|| random.u8(..)).take(size).collect();
            let row = vault.add_document(&new).unwrap();
            assert_eq!((row.bytes, row.pages, row.unreadable), (size as u64, 4, vec![2, 4]));

            let reopened = Vault::open(folder.path(), Unlock::Secret(&code)).unwrap();
            assert!(reopened.original(&row.id).unwrap().bytes == new.original.bytes);
            assert_eq!(reopened.page(&row.id, 3).unwrap(), new.content.pages[2].0);
        }
    }

    #[test]
    fn a_document_knows_the_pages_that_were_read_in_part() {
        let (vault, mut new) = (Vault::in_memory().unwrap(), document("a", &["1", "2", ""]));
        new.content.pages[1].0.page.structure.is_partial = true;
        let row = vault.add_document(&new).unwrap();
        assert_eq!((row.partial, row.unreadable), (vec![2], vec![3]));
    }

    #[test]
    fn the_same_content_is_stored_once_and_each_place_keeps_its_own_name_for_it() {
        let (_folder, vault, _) = new_vault();
        let [first, second] = ["acme.txt", "bolt.txt"]
            .map(|name| [vault.add_document(&document(name, &["same"])).unwrap()]);
        let chats = [&first, &second].map(|it| vault.create_chat(it).unwrap());
        let matter = vault.create_collection("Bolt").unwrap();
        vault.add_to_collection(&matter, &second).unwrap();
        vault.recognize_document(b"same", "cask.txt", "cask.txt".as_ref()).unwrap().unwrap();

        assert_eq!(vault.documents().unwrap(), first);
        assert_eq!(vault.later_names().unwrap().len(), 2);
        assert_eq!(vault.chat_documents(&chats[0]).unwrap(), first);
        assert_eq!(vault.chat_documents(&chats[1]).unwrap(), second);
        assert_eq!(vault.collection_documents(&matter).unwrap(), second);
    }
}
