//! Keyword search over passages, on FTS5 with Porter stemming and BM25.

use std::ops::Range;

use rusqlite::{Connection, params};
use unicode_normalization::UnicodeNormalization;

use crate::{PageRow, Result, Vault};

#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// Words or phrases, of which a passage must hold one. No character has a special meaning.
    pub terms: &'a [String],
    /// `None` searches the whole vault.
    pub documents: Option<&'a [String]>,
    pub limit: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PassageRow {
    pub document: String,
    pub name: String,
    pub page: u32,
    /// Where `text` stands in the page's text, in bytes.
    pub range: Range<usize>,
    pub text: String,
}

impl Vault {
    /// Best first.
    pub fn search(&self, query: Query) -> Result<Vec<PassageRow>> {
        if query.terms.is_empty() {
            return Ok(Vec::new());
        }
        let quoted = |term: &String| format!("\"{}\"", indexed(term).replace(['"', '\0'], " "));
        let any_term = query.terms.iter().map(quoted).collect::<Vec<_>>().join(" OR ");
        let documents = query.documents.map(|ids| serde_json::Value::from(ids).to_string());

        let db = self.db();
        let mut select = db.prepare_cached(
            "WITH best AS MATERIALIZED (
                 SELECT document, page, start, end, rank
                 FROM passage_index JOIN passages ON passages.id = passage_index.rowid
                 WHERE passage_index MATCH ?1
                   AND (?2 IS NULL OR document IN (SELECT value FROM json_each(?2)))
                 ORDER BY rank LIMIT ?3)
             SELECT best.document, name, page, start, end, pages.text FROM best
             JOIN documents ON documents.id = best.document
             JOIN pages ON pages.document = best.document AND pages.number = page
             ORDER BY rank",
        )?;
        let limit = i64::try_from(query.limit).unwrap_or(i64::MAX);
        let rows = select.query_map(params![any_term, documents, limit], |row| {
            let range = row.get::<_, u32>(3)? as usize..row.get::<_, u32>(4)? as usize;
            let text = row.get::<_, String>(5)?.get(range.clone()).unwrap_or_default().to_owned();
            Ok(PassageRow {
                document: row.get(0)?,
                name: row.get(1)?,
                page: row.get(2)?,
                range,
                text,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

pub(crate) fn index_passage(
    db: &Connection,
    document: &str,
    page: &PageRow,
    range: Range<usize>,
) -> Result<()> {
    let id = db
        .prepare_cached("INSERT INTO passages (document, page, start, end) VALUES (?, ?, ?, ?)")?
        .insert(params![document, page.number, range.start as i64, range.end as i64])?;
    db.prepare_cached("INSERT INTO passage_index (rowid, text) VALUES (?, ?)")?
        .execute(params![id, indexed(page.text.get(range).unwrap_or_default())])?;
    Ok(())
}

pub(crate) fn index_name(db: &Connection, document: &str, name: &str) -> Result<()> {
    db.execute(
        "UPDATE passage_index SET name = ? WHERE rowid = (SELECT min(id) FROM passages WHERE document = ?)",
        [&indexed(name), document],
    )?;
    Ok(())
}

/// FTS5 takes a run of Chinese or Japanese as one word. With each character set apart, a word of
/// any length is found as a phrase. Korean gains too, as its endings are written onto the word.
fn indexed(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for c in text.nfkc() {
        if matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' | '\u{20000}'..='\u{323AF}')
        {
            spaced.extend([' ', c, ' ']);
        } else {
            spaced.push(c);
        }
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{documents::tests::document, vault::tests::new_vault};

    #[test]
    fn stems_accents_chinese_words_and_file_names_are_found() {
        let (_folder, vault, _) = new_vault();
        let pages = ["Parties", "Either party terminates it.", "本合同的租金每月支付", "Le résumé"];
        let lease = [vault.add_document(&document("harbour_lease.pdf", &pages)).unwrap().id];
        vault.add_document(&document("other.txt", &["Termination fees"])).unwrap();
        let pages = |term: &str, documents| {
            let hits = vault.search(Query { terms: &[term.into()], documents, limit: 9 }).unwrap();
            hits.iter().map(|hit| hit.page).collect::<Vec<_>>()
        };

        assert_eq!(pages("terminating", Some(&lease[..])), [2]);
        assert_eq!(pages("terminating", None).len(), 2);
        assert_eq!(pages("租金", None), [3]);
        assert_eq!(pages("金租", None), [0; 0]);
        assert_eq!(pages("RESUME", None), [4]);
        assert_eq!(pages("harbour", None), [1]);
    }

    #[test]
    fn no_query_is_a_syntax_error() {
        let (_folder, vault, _) = new_vault();
        vault.add_document(&document("a", &["one and two"])).unwrap();
        let mut random = fastrand::Rng::with_seed(3);
        let parts =
            ["\"", "*", "(", ")", " AND ", "NEAR", ":", "-", "^", "\0", "'", "one", "", "租"];
        for _ in 0..500 {
            let term: String =
                (0..random.usize(..6)).map(|_| parts[random.usize(..parts.len())]).collect();
            let terms = [term, "two".into()];
            assert_eq!(
                vault.search(Query { terms: &terms, documents: None, limit: 5 }).unwrap().len(),
                1
            );
        }
    }
}
