//! Keyword search over passages, on FTS5 with BM25. FTS5 stems English, and a document in another
//! language goes in with that language's stems.

use std::collections::BTreeSet;

use carrel_text::{Language, Words, ascii_digit, joined_words, number_spellings};
use rusqlite::{Connection, params};
use unicode_normalization::UnicodeNormalization;

use crate::{Result, Vault, VaultError};

/// Where a search looks.
#[derive(Debug, Clone, Copy)]
pub enum Scope<'a> {
    Vault,
    Documents(&'a [String]),
    Passages(&'a [i64]),
}

impl Scope<'_> {
    /// A condition that the passage with the id in `column` is in it, and the value for its `?1`.
    pub(crate) fn condition(self, column: &str) -> (String, String) {
        let list = "SELECT value FROM json_each(?1)";
        match self {
            Self::Vault => {
                let discarded = "SELECT id FROM documents WHERE discarded_at IS NOT NULL";
                let hidden = format!("SELECT id FROM passages WHERE document IN ({discarded})");
                (format!("?1 = '' AND {column} NOT IN ({hidden})"), String::new())
            }
            Self::Documents(ids) => (
                format!("{column} IN (SELECT id FROM passages WHERE document IN ({list}))"),
                serde_json::Value::from(ids).to_string(),
            ),
            Self::Passages(ids) => {
                (format!("{column} IN ({list})"), serde_json::Value::from(ids).to_string())
            }
        }
    }
}

impl Vault {
    /// Those of its documents, the commonest first.
    pub fn languages(&self, scope: Scope) -> Result<Vec<Language>> {
        let (in_scope, ids) = match scope {
            Scope::Vault => ("?1 = '' AND discarded_at IS NULL".into(), String::new()),
            Scope::Documents(ids) => (
                "id IN (SELECT value FROM json_each(?1))".into(),
                serde_json::Value::from(ids).to_string(),
            ),
            Scope::Passages(_) => {
                let (own, ids) = scope.condition("passages.id");
                (format!("id IN (SELECT document FROM passages WHERE {own})"), ids)
            }
        };
        let db = self.db();
        let mut select = db.prepare_cached(&format!(
            "SELECT language FROM documents WHERE {in_scope} GROUP BY 1 ORDER BY count(*) DESC, 1"
        ))?;
        let codes = select.query_map([ids], |row| row.get::<_, String>(0))?;
        codes.map(|code| Language::from_code(&code?).ok_or(VaultError::Undecodable)).collect()
    }

    /// Passages' ids with their scores, best first.
    pub fn match_words(&self, words: Words, scope: Scope, limit: usize) -> Result<Vec<(i64, f32)>> {
        let (terms, operator) = match words {
            Words::Any([]) | Words::All([]) => return Ok(Vec::new()),
            Words::Any(terms) => (terms, " OR "),
            Words::All(terms) => (terms, " AND "),
        };

        let mut languages = self.languages(scope)?;
        // A file's name is indexed as English.
        languages.push(Language::ENGLISH);
        let spelled = terms.iter().map(|it| any_spelling(it, &languages, ""));
        let expression = Vec::from_iter(spelled).join(operator);
        // The plus keeps SQLite from running the whole match once for each passage in scope.
        let (in_scope, ids) = scope.condition("+rowid");

        let db = self.db();
        let mut select = db.prepare_cached(&format!(
            "SELECT rowid, -bm25(passage_index) AS score FROM passage_index
             WHERE {in_scope} AND passage_index MATCH ?2 ORDER BY score DESC, rowid LIMIT ?3"
        ))?;
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        let rows = select.query_map(params![ids, expression, limit], |row| row.try_into())?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

/// Its words with hyphens also go in without them, beside the text, where they break no phrase.
pub(crate) fn index_passage(
    db: &Connection,
    id: i64,
    language: Language,
    text: &str,
    context: &str,
) -> Result<()> {
    let context = format!("{context}\n{}", joined_words(text).join(" "));
    let [text, context] = [text, &context].map(|it| indexed(&language.for_index(it)));
    db.prepare_cached("INSERT INTO passage_index (rowid, text, context) VALUES (?, ?, ?)")?
        .execute(params![id, text, context])?;
    Ok(())
}

pub(crate) fn index_name(db: &Connection, document: &str, name: &str) -> Result<()> {
    db.execute(
        "UPDATE passage_index SET name = ?
         WHERE rowid = (SELECT min(id) FROM passages WHERE document = ?)",
        [&indexed(name), document],
    )?;
    Ok(())
}

/// Matches a word or phrase of a query, in which no character is special, with or without its
/// hyphens and the commas in its numbers, as each of `languages` has it. `suffix` follows each spelling.
pub(crate) fn any_spelling(term: &str, languages: &[Language], suffix: &str) -> String {
    let mut spellings = number_spellings(term);
    if !term.contains(|c: char| c.is_whitespace() || c.is_numeric()) {
        spellings.extend(joined_words(term));
    }
    let phrase = |text: String| {
        let text = indexed(&text).replace(['"', '\0'], " ");
        format!("\"{}\"{suffix}", Vec::from_iter(text.split_whitespace()).join(" "))
    };
    let stemmed =
        languages.iter().flat_map(|language| spellings.iter().map(|it| language.for_index(it)));
    format!("({})", Vec::from_iter(BTreeSet::from_iter(stemmed.map(phrase))).join(" OR "))
}

/// FTS5 takes a run of Chinese or Japanese as one word. With each character set apart, a word of
/// any length is found as a phrase. Korean gains too, as its endings are written onto the word.
/// Digits are parted from letters, so that "Q3" is "Q 3", and from a footnote's raised mark.
pub(crate) fn indexed(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for c in
        text.chars().map(|c| if "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) { ' ' } else { ascii_digit(c) }).nfkc()
    {
        if matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' | '\u{20000}'..='\u{323AF}')
        {
            spaced.extend([' ', c, ' ']);
        } else if spaced.ends_with(|last: char| last.is_ascii_digit() != c.is_ascii_digit()) {
            spaced.extend([' ', c]);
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
    fn stems_accents_chinese_words_clause_numbers_and_file_names_are_found() {
        let (_folder, vault, _) = new_vault();
        let pages = [
            "Parties, in clause 3.12",
            "12.3 Either party terminates it in FY2031.",
            "本合同的租金每月支付",
            "Le résumé costs 250³",
        ];
        let lease = [vault.add_document(&document("harbour_lease.pdf", &pages)).unwrap().id];
        vault.add_document(&document("other.txt", &["Termination fees"])).unwrap();
        let pages = |term: &str, scope| {
            let found = vault.match_words(Words::Any(&[term.into()]), scope, 9).unwrap();
            let rows = vault.passages(&Vec::from_iter(found.iter().map(|hit| hit.0))).unwrap();
            rows.iter().map(|row| row.page.number).collect::<Vec<_>>()
        };

        assert_eq!(pages("terminating", Scope::Documents(&lease)), [2]);
        assert_eq!(pages("terminating", Scope::Vault).len(), 2);
        for (term, page) in
            [("租金", 3), ("RESUME", 4), ("250", 4), ("harbour", 1), ("12.3", 2), ("FY 2031", 2)]
        {
            assert_eq!(pages(term, Scope::Vault), [page], "{term}");
        }
        assert_eq!(pages("金租", Scope::Vault), [0; 0]);
    }

    #[test]
    fn a_word_is_found_in_any_form_that_its_documents_language_gives_it() {
        let vault = Vault::in_memory().unwrap();
        let cases = [
            ("deu", "Die Verträge werden von den Mietern und nicht von uns gekündigt.", "Vertrag"),
            ("rus", "Арендатор платит за квартиру, и он не может ее продать.", "квартиры"),
            ("ara", "يدفع المستأجر الإيجار في كل شهر إلى المالك ١٢٠٠", "مستأجر"),
            ("fra", "Le locataire quitte l’appartement et il rend les clés.", "appartements"),
            ("tha", "ผู้เช่าต้องจ่ายค่าเช่าบ้านทุกเดือน", "บ้าน"),
        ];
        let added = cases.map(|it| vault.add_document(&document(it.0, &[it.1])).unwrap());
        for ((code, _, term), document) in cases.into_iter().zip(added) {
            assert_eq!(document.language.code(), code);
            let found = vault.match_words(Words::Any(&[term.into()]), Scope::Vault, 9).unwrap();
            let rows = vault.passages(&Vec::from_iter(found.iter().map(|hit| hit.0))).unwrap();
            assert_eq!(Vec::from_iter(rows.iter().map(|it| it.page.language.code())), [code]);
        }
        assert_eq!(
            vault.match_words(Words::Any(&["1200".into()]), Scope::Vault, 9).unwrap().len(),
            1
        );
    }

    #[test]
    fn separators_and_hyphens_make_no_difference_either_way() {
        let vault = Vault::in_memory().unwrap();
        let pages = ["A sub-lease costs 12,500.", "A sublease costs 12500.", "A lease: 125 or 500"];
        vault.add_document(&document("a", &pages)).unwrap();
        for term in ["12500", "12,500", "costs 12500", "sublease", "subleases", "sub-lease"] {
            let found = vault.match_words(Words::All(&[term.into()]), Scope::Vault, 9).unwrap();
            let rows = vault.passages(&Vec::from_iter(found.iter().map(|hit| hit.0))).unwrap();
            assert_eq!((rows.len(), rows.iter().map(|it| it.page.number).sum()), (2, 3), "{term}");
        }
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
            assert_eq!(vault.match_words(Words::Any(&terms), Scope::Vault, 5).unwrap().len(), 1);
            assert!(vault.match_words(Words::All(&terms), Scope::Vault, 5).is_ok());
        }
    }
}
