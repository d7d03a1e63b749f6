//! Documents: the original file, its pages and its passages.

use rusqlite::{Connection, OptionalExtension, Row, params, types::Value};
use sha2::{Digest, Sha256};

use crate::{Passage, Result, Vault, VaultError, error::found, keys::random_id, passages, search};

const PIECE: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct DocumentRow {
    pub id: String,
    pub name: String,
    pub format: String,
    pub bytes: u64,
    pub text_bytes: usize,
    pub pages: u32,
    /// The pages of each source other than `text`.
    pub ocr: Vec<u32>,
    pub blank: Vec<u32>,
    pub unreadable: Vec<u32>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PageRow {
    pub number: u32,
    pub source: String,
    pub label: Option<String>,
    pub text: String,
    pub layout: Vec<u8>,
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
    pub format: String,
    pub original: Original,
    pub pages: Vec<(PageRow, Vec<Passage>)>,
    pub warnings: Vec<String>,
}

const SELECT: &str = "
    SELECT id, name, format, bytes, text_bytes, warnings,
        (SELECT count(*) FROM pages WHERE document = id),
        (SELECT group_concat(number ORDER BY number) FROM pages
         WHERE document = id AND source = 'ocr'),
        (SELECT group_concat(number ORDER BY number) FROM pages
         WHERE document = id AND source = 'blank'),
        (SELECT group_concat(number ORDER BY number) FROM pages
         WHERE document = id AND source = 'unreadable')
    FROM documents";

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
        warnings: serde_json::from_str(&row.get::<_, String>(5)?).unwrap_or_default(),
        pages: row.get(6)?,
        ocr: numbers(7)?,
        blank: numbers(8)?,
        unreadable: numbers(9)?,
    })
}

impl Vault {
    /// Stores the whole document or none of it. Content that is already here is only renamed.
    pub fn add_document(&self, new: &NewDocument) -> Result<DocumentRow> {
        let Original { bytes, password } = &new.original;
        let hash = Sha256::digest(bytes);
        let mut db = self.db();
        let transaction = db.transaction()?;
        let id = match rename_by_content(&transaction, &hash, &new.name)? {
            Some(id) => id,
            None => {
                let id = random_id()?;
                let text_bytes: usize = new.pages.iter().map(|(page, _)| page.text.len()).sum();
                transaction.execute(
                    "INSERT INTO documents
                         (id, sha256, name, format, bytes, text_bytes, warnings, password)
                     VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    params![
                        id,
                        &hash[..],
                        new.name,
                        new.format,
                        bytes.len() as i64,
                        text_bytes as i64,
                        serde_json::Value::from(&new.warnings[..]).to_string(),
                        password
                    ],
                )?;
                insert_content(&transaction, &id, new)?;
                id
            }
        };
        transaction.commit()?;
        drop(db);
        self.document(&id)
    }

    /// The document with this content, if there is one. It takes the name that it now goes by.
    pub fn recognize_document(&self, bytes: &[u8], name: &str) -> Result<Option<DocumentRow>> {
        let hash = Sha256::digest(bytes);
        let id = rename_by_content(&self.db(), &hash, name)?;
        id.map(|id| self.document(&id)).transpose()
    }

    pub fn document(&self, id: &str) -> Result<DocumentRow> {
        let db = self.db();
        let mut select = db.prepare_cached(&format!("{SELECT} WHERE id = ?"))?;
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
        let password =
            db.query_row("SELECT password FROM documents WHERE id = ?", [id], |row| row.get(0));
        let mut original = Original { bytes: Vec::new(), password: found(password, "document")? };
        let mut select =
            db.prepare("SELECT bytes FROM originals WHERE document = ? ORDER BY number")?;
        for piece in select.query_map([id], |row| row.get::<_, Vec<u8>>(0))? {
            original.bytes.extend(piece?);
        }
        Ok(original)
    }

    pub fn page(&self, document: &str, number: u32) -> Result<PageRow> {
        let page = self.db().query_row(
            "SELECT source, label, text, layout FROM pages WHERE document = ? AND number = ?",
            params![document, number],
            |row| {
                Ok(PageRow {
                    number,
                    source: row.get(0)?,
                    label: row.get(1)?,
                    text: row.get(2)?,
                    layout: row.get(3)?,
                })
            },
        );
        found(page, "page")
    }

    /// The number and text of each page that has text, in order.
    pub fn page_texts(&self, document: &str) -> Result<Vec<(u32, String)>> {
        let db = self.db();
        let mut select = db.prepare(
            "SELECT number, text FROM pages WHERE document = ? AND text != '' ORDER BY number",
        )?;
        Ok(select
            .query_map([document], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// Copies a document, with its index and vectors, to a vault that holds only such copies.
    pub fn copy_document(&self, id: &str, to: &Self) -> Result<()> {
        const PASSAGES: &str = "IN (SELECT id FROM passages WHERE document = ?)";
        let (from, to) = (self.db(), to.db());
        for (table, columns, filter) in [
            ("documents", "*", "id = ?".to_owned()),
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

    /// Removes the file, its text, its index and its snapshots. Chats about it stay, with what they quoted.
    pub fn remove_document(&self, id: &str) -> Result<()> {
        if self.db().execute("DELETE FROM documents WHERE id = ?", [id])? == 0 {
            return Err(VaultError::NotFound("document"));
        }
        self.purge()
    }
}

fn rename_by_content(db: &Connection, hash: &[u8], name: &str) -> Result<Option<String>> {
    let known = db.query_row("SELECT id, name FROM documents WHERE sha256 = ?", [hash], |row| {
        Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?))
    });
    let Some((id, old_name)) = known.optional()? else { return Ok(None) };
    if old_name != name {
        search::index_name(db, &id, name)?;
        db.execute("UPDATE documents SET name = ? WHERE id = ?", [name, &id])?;
    }
    Ok(Some(id))
}

fn insert_content(db: &Connection, id: &str, new: &NewDocument) -> Result<()> {
    for (number, piece) in (0u32..).zip(new.original.bytes.chunks(PIECE)) {
        db.execute("INSERT INTO originals VALUES (?, ?, ?)", params![id, number, piece])?;
    }
    let mut insert = db.prepare("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?)")?;
    for (page, passages) in &new.pages {
        insert.execute(params![
            id,
            page.number,
            page.source,
            page.label,
            page.text,
            page.layout
        ])?;
        for passage in passages {
            passages::insert(db, id, page, passage)?;
        }
    }
    search::index_name(db, id, &new.name)
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::{Unlock, vault::tests::new_vault};

    /// A document with one passage a page. An empty page is unreadable.
    pub fn document(name: &str, texts: &[&str]) -> NewDocument {
        let page = |(number, text): (u32, &&str)| {
            let source = if text.is_empty() { "unreadable" } else { "text" }.into();
            let row =
                PageRow { number, source, label: None, text: text.to_string(), layout: vec![7] };
            let passage = Passage { bytes: 0..text.len(), ..Passage::default() };
            (row, Vec::from_iter((!text.is_empty()).then_some(passage)))
        };
        NewDocument {
            name: name.into(),
            format: "text".into(),
            original: Original { bytes: texts.concat().into_bytes(), password: None },
            pages: (1..).zip(texts).map(page).collect(),
            warnings: Vec::new(),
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
            assert_eq!(reopened.page(&row.id, 3).unwrap(), new.pages[2].0);
        }
    }

    #[test]
    fn the_same_content_is_stored_once_under_its_latest_name() {
        let (_folder, vault, _) = new_vault();
        let first = vault.add_document(&document("draft.txt", &["same"])).unwrap();
        vault.add_document(&document("final.txt", &["same"])).unwrap();

        assert_eq!(vault.documents().unwrap(), [DocumentRow { name: "final.txt".into(), ..first }]);
    }
}
