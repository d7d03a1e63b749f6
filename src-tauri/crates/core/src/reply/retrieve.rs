//! Choosing the passages that a question is answered from.

use carrel_vault::{DocumentRow, Query, Vault};

use super::excerpt::Place;
use crate::{Result, text};

/// Passages that hold about `bytes` of text together, in reading order: the pages that the
/// question names, then the best matches. If nothing matches, the start of each document.
pub(super) fn passages(
    vault: &Vault,
    documents: &[DocumentRow],
    question: &str,
    earlier_question: Option<&str>,
    bytes: usize,
) -> Result<Vec<Place>> {
    let mut terms = text::search_terms(question);
    if let Some(earlier) = earlier_question.filter(|_| text::leans_on_earlier_question(question)) {
        terms.extend(text::search_terms(earlier));
    }
    let ids: Vec<String> = documents.iter().map(|document| document.id.clone()).collect();
    let hits = vault.search(Query { terms: &terms, documents: Some(&ids), limit: 40 })?;

    let mut candidates = pages(vault, documents, &named_pages(question))?;
    candidates.extend(hits.into_iter().map(|hit| Place {
        document: hit.document,
        page: hit.page,
        bytes: hit.range,
    }));
    if candidates.is_empty() {
        candidates = pages(vault, documents, &[1, 2, 3, 4, 5])?;
    }

    let mut room = bytes;
    let mut chosen = Vec::new();
    for place in candidates {
        if place.bytes.len() > room && !chosen.is_empty() {
            break;
        }
        if !chosen.contains(&place) {
            room = room.saturating_sub(place.bytes.len());
            chosen.push(place);
        }
    }
    chosen.sort_by_key(|place| {
        (ids.iter().position(|id| *id == place.document), place.page, place.bytes.start)
    });
    chosen.dedup_by(|next, kept| {
        let overlaps = (&next.document, next.page) == (&kept.document, kept.page)
            && next.bytes.start <= kept.bytes.end + 2;
        if overlaps {
            kept.bytes.end = kept.bytes.end.max(next.bytes.end);
        }
        overlaps
    });
    Ok(chosen)
}

/// The passages of those pages of each document.
fn pages(vault: &Vault, documents: &[DocumentRow], numbers: &[u32]) -> Result<Vec<Place>> {
    let mut places = Vec::new();
    for &page in numbers {
        for document in documents.iter().filter(|document| (1..=document.pages).contains(&page)) {
            let ranges = text::passages(&vault.page(&document.id, page)?.text, &[]);
            places.extend(ranges.into_iter().map(|bytes| Place {
                document: document.id.clone(),
                page,
                bytes,
            }));
        }
    }
    Ok(places)
}

/// The 14 of "on page 14".
fn named_pages(question: &str) -> Vec<u32> {
    let question = question.to_lowercase();
    let words: Vec<&str> =
        question.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let names_a_page = |word| matches!(word, "page" | "pages" | "p" | "slide");
    words
        .windows(2)
        .filter(|pair| names_a_page(pair[0]))
        .filter_map(|pair| pair[1].parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use carrel_vault::{NewDocument, Original, PageRow};

    use super::*;

    #[test]
    fn a_question_finds_its_page_by_words_by_number_or_by_the_question_before() {
        let vault = Vault::in_memory().unwrap();
        let page = |(number, text): (u32, &str)| {
            let row = PageRow {
                number,
                source: "text".into(),
                label: None,
                text: text.into(),
                layout: Vec::new(),
            };
            (row, text::passages(text, &[]))
        };
        let pages = (1..).zip([
            "Parties to this lease.",
            "The warranty runs for two years.",
            "Rent is due monthly.",
        ]);
        let original = Original { bytes: vec![1], password: None };
        let new = NewDocument {
            name: "a".into(),
            format: "text".into(),
            original,
            pages: pages.map(page).collect(),
            warnings: Vec::new(),
        };
        let documents = [vault.add_document(&new).unwrap()];
        let found = |question, earlier| {
            let places = passages(&vault, &documents, question, earlier, 40).unwrap();
            places.iter().map(|place| place.page).collect::<Vec<_>>()
        };

        assert_eq!(found("When is the rent due?", Some("Is there a warranty?")), [3]);
        assert_eq!(found("And when does that end?", Some("Is there a warranty?")), [2]);
        assert_eq!(found("What is on p. 2?", None), [2]);
        assert_eq!(found("What is on page 99?", None), [1]);
    }
}
