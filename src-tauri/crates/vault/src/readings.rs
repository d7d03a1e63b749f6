//! Giving a document a new reading in the place of its old one.
//!
//! The new passages are written in short steps, under a document that is doomed from the start: no
//! one sees them, and after a kill the next deletion takes them away. One transaction then writes the
//! pages, and has the two documents trade passages.

use std::{collections::HashMap, fs::File, thread};

use carrel_text::{Language, Page, Passage};
use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

use crate::{
    Content, Result, Vault, VaultError, database::POLL, keys::random_id, names, pages, passages,
};

/// So many passages take some hundredths of a second.
const STEP: usize = 256;

/// A document that another reading might do better with.
#[derive(Debug, Clone, PartialEq)]
pub struct Outdated {
    pub id: String,
    /// Whether that is so only if there is OCR now.
    pub awaits_ocr: bool,
    /// How often this reader has tried and failed.
    pub failures: u32,
}

impl Vault {
    /// For the reader of this version. Newest first.
    pub fn outdated_documents(&self, reader: u32) -> Result<Vec<Outdated>> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT id, reader >= ?1, iif(failed_reader = ?1, failures, 0) FROM documents
             WHERE discarded_at IS NULL AND (reader < ?1 OR lacked_ocr) ORDER BY rowid DESC",
        )?;
        let rows = select.query_map([reader], |row| {
            let (id, awaits_ocr, failures) = row.try_into()?;
            Ok(Outdated { id, awaits_ocr, failures })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn count_failed_reading(&self, id: &str, reader: u32) -> Result<()> {
        self.db().execute(
            "UPDATE documents
             SET failures = iif(failed_reader = ?1, failures, 0) + 1, failed_reader = ?1
             WHERE id = ?2",
            params![reader, id],
        )?;
        Ok(())
    }

    /// Has a document keep its reading until there is OCR.
    pub fn await_ocr(&self, id: &str, reader: u32) -> Result<()> {
        let update = "UPDATE documents SET reader = ?, lacked_ocr = 1 WHERE id = ?";
        self.db().execute(update, params![reader, id])?;
        Ok(())
    }

    /// Does nothing if the document has been removed since `reading`, or someone else was quicker.
    pub fn replace_reading(&self, id: &str, reading: u32, content: &Content) -> Result<()> {
        // A deletion would take the doomed document for one of its own.
        let lock = self.deletion_lock()?;
        lock.as_ref().map(File::lock).transpose()?;
        if !is_at(&self.db(), id, reading)? {
            return Ok(());
        }
        let holder = self.stage(id, content)?;
        let traded = self.commit(|db| match is_at(db, id, reading)? {
            true => trade(db, id, &holder, content),
            false => Ok(()),
        });
        // What this leaves goes with the next deletion.
        self.delete_superseded(&holder).ok();
        traded
    }

    /// Gives the id of the doomed document that holds the passages.
    pub(crate) fn stage(&self, id: &str, content: &Content) -> Result<String> {
        let (holder, embedded) = (random_id()?, self.embedded(id)?);
        self.db().execute(
            "INSERT INTO documents (id, sha256, name, format, bytes, text_bytes, warnings, discarded_at)
             VALUES (?, randomblob(32), '', '', 0, 0, '[]', 0)",
            [&holder],
        )?;
        let all = content.pages.iter();
        let all = all.flat_map(|(row, passages)| passages.iter().map(|it| (&row.page, it)));
        for step in Vec::from_iter(all).chunks(STEP) {
            self.commit(|db| {
                for &(page, passage) in step {
                    let new = passages::insert(db, &holder, content.language, page, passage)?;
                    let Some(old) = embedded.get(&digest(content.language, page, passage)) else {
                        continue;
                    };
                    db.prepare_cached(
                        "INSERT INTO vectors
                         SELECT ?, model, digest, vector FROM vectors WHERE passage = ?",
                    )?
                    .execute([new, *old])?;
                }
                Ok(())
            })?;
            thread::sleep(2 * POLL);
        }
        Ok(holder)
    }

    /// The ids of a document's passages that have vectors, by their digests.
    fn embedded(&self, document: &str) -> Result<HashMap<[u8; 32], i64>> {
        let ids = (self.db())
            .prepare("SELECT id FROM passages JOIN vectors ON passage = id WHERE document = ?")?
            .query_map([document], |row| row.get(0))?
            .collect::<rusqlite::Result<Vec<i64>>>()?;
        let mut embedded = HashMap::new();
        for step in ids.chunks(STEP) {
            let rows = self.passages(step)?;
            embedded.extend(
                rows.iter().map(|row| (digest(row.page.language, &row.page, &row.place), row.id)),
            );
        }
        Ok(embedded)
    }
}

fn is_at(db: &Connection, id: &str, reading: u32) -> Result<bool> {
    let select = "SELECT 1 FROM documents WHERE id = ? AND reading = ? AND discarded_at IS NOT 0";
    Ok(db.prepare(select)?.exists(params![id, reading])?)
}

/// Of what a passage's vector is made from. An embedder may not have known its language.
fn digest(
    language: Language,
    page: &Page,
    Passage { bytes, header, heading, .. }: &Passage,
) -> [u8; 32] {
    let [header, text] = [header, bytes].map(|it| page.text.get(it.clone()).unwrap_or_default());
    Sha256::digest([language.code(), heading, header, text].join("\0")).into()
}

fn trade(db: &Connection, id: &str, holder: &str, content: &Content) -> Result<()> {
    const KEEP: &str = "INSERT INTO former_pages
        SELECT id, number, reading, label, text, structure FROM pages JOIN documents ON id = document
        WHERE id = ?";
    // A vault in memory has no lock to keep a deletion away.
    let count = "SELECT count(*) FROM passages WHERE document = ?";
    let staged = db.query_row(count, [holder], |row| row.get::<_, i64>(0))?;
    if staged as usize != content.pages.iter().map(|page| page.1.len()).sum::<usize>() {
        return Err(VaultError::Busy);
    }

    let mut keep_if_changed = db.prepare(&format!("{KEEP} AND number = ? AND text != ?"))?;
    for (row, _) in &content.pages {
        keep_if_changed.execute(params![id, row.page.number, row.page.text])?;
        pages::store(db, id, row)?;
    }
    let beyond = params![id, content.pages.len() as i64];
    db.execute(&format!("{KEEP} AND number > ?"), beyond)?;
    db.execute("DELETE FROM pages WHERE document = ? AND number > ?", beyond)?;

    db.execute(
        "UPDATE passages SET document = iif(document = ?1, ?2, ?1) WHERE document IN (?1, ?2)",
        [id, holder],
    )?;
    names::index(db, id)?;
    content.describe(db, id)?;
    db.execute("UPDATE documents SET reading = reading + 1, failures = 0 WHERE id = ?", [id])?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use carrel_text::Words;

    use super::*;
    use crate::{Scope, documents::tests::document, vault::tests::new_vault};

    fn found(vault: &Vault, word: &str) -> Vec<String> {
        let ids = vault.match_words(Words::Any(&[word.into()]), Scope::Vault, 9).unwrap();
        let rows = vault.passages(&Vec::from_iter(ids.iter().map(|it| it.0))).unwrap();
        rows.iter().map(|row| row.text().into()).collect()
    }

    #[test]
    fn a_new_reading_keeps_the_old_text_for_chats_and_the_vectors_of_what_is_unchanged() {
        let (_folder, vault, _) = new_vault();
        let id = vault.add_document(&document("deed", &["north", "east", "west"])).unwrap().id;
        let ids = vault.unembedded(&["m"], Scope::Vault).unwrap();
        let texts = Vec::from_iter(ids.iter().map(|&id| (id, id.to_string())));
        vault.set_vectors("m", &texts, &vec![vec![1.0]; 3]).unwrap();

        vault.replace_reading(&id, 0, &document("", &["north", "south"]).content).unwrap();
        let lacking = vault.passages(&vault.unembedded(&["m"], Scope::Vault).unwrap()).unwrap();
        assert_eq!(Vec::from_iter(lacking.iter().map(|row| row.text())), ["south"]);
        assert_eq!((found(&vault, "east").len(), found(&vault, "deed")), (0, vec!["north".into()]));

        vault.replace_reading(&id, 0, &document("", &["too late"]).content).unwrap();
        vault.replace_reading(&id, 1, &document("", &["up", "south"]).content).unwrap();
        let text = |(number, reading)| vault.page_as_read(&id, number, reading).unwrap().text;
        assert_eq!([(1, 0), (2, 0), (3, 0)].map(text), ["north", "east", "west"]);
        assert_eq!([(1, 1), (2, 1), (1, 2), (2, 2)].map(text), ["north", "south", "up", "south"]);
        let [document] = &vault.documents().unwrap()[..] else { panic!() };
        assert_eq!((document.pages, document.reading), (2, 2));
    }

    #[test]
    fn a_reading_that_is_cut_off_shows_nowhere_and_goes_with_the_next_deletion() {
        let (_folder, vault, _) = new_vault();
        let id = vault.add_document(&document("deed", &["old words"])).unwrap().id;
        let (before, holder) = (vault.documents().unwrap(), document("", &["new words"]).content);
        let holder = vault.stage(&id, &holder).unwrap();
        assert_eq!(
            (found(&vault, "words"), vault.documents().unwrap()),
            (vec!["old words".into()], before)
        );

        vault.delete_discarded(15).unwrap();
        assert!(vault.opening_passages(&holder, 1).unwrap().is_empty());
        assert_eq!(found(&vault, "words"), ["old words"]);
    }

    #[test]
    fn failures_count_against_one_reader_and_waiting_for_ocr_against_none() {
        let (_folder, vault, _) = new_vault();
        let id = vault.add_document(&document("deed", &["words"])).unwrap().id;
        let state = |reader| {
            vault.outdated_documents(reader).unwrap().pop().map(|it| (it.awaits_ocr, it.failures))
        };
        (0..2).for_each(|_| vault.count_failed_reading(&id, 2).unwrap());
        assert_eq!([1, 2, 3].map(state), [None, Some((false, 2)), Some((false, 0))]);
        vault.await_ocr(&id, 3).unwrap();
        assert_eq!([3, 4].map(state), [Some((true, 0)), Some((false, 0))]);
    }
}
