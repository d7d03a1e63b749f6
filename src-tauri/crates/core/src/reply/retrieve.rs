//! Choosing the passages that a question is answered from.

use std::cmp::Reverse;

use carrel_vault::{DocumentRow, PassageRow, Vault};

use super::excerpt::Place;
use crate::{Citation, Result, search::Found};

/// How many passages are looked for, and how many of them the user is shown.
pub(super) const CANDIDATES: usize = 20;
const SHOWN: usize = 3;
/// A passage that the reranker scores this far below the best would only distract the model.
const FAR_BELOW: f32 = 6.0;
/// If none scores more than this, the question is probably about the document as a whole.
const NO_MATCH: f32 = -5.0;
/// However short a passage is, it counts for so many bytes: many scraps distract too.
const LEAST_BYTES: usize = 650;

pub(super) fn ids(documents: &[DocumentRow]) -> Vec<String> {
    documents.iter().map(|document| document.id.clone()).collect()
}

/// The best passages, as the user sees them.
pub(super) fn shown(found: &[PassageRow]) -> Vec<Citation> {
    let citation = |PassageRow { document, name, page, text, .. }: &PassageRow| Citation {
        document: document.clone(),
        file: name.clone(),
        page: *page,
        quote: text.clone(),
    };
    found.iter().take(SHOWN).map(citation).collect()
}

/// Those of `found` that are worth the model's reading, best first.
pub(super) fn worth_reading(
    vault: &Vault,
    documents: &[DocumentRow],
    found: Found,
) -> Result<Vec<PassageRow>> {
    let Found { mut passages, pinned, scores, .. } = found;
    if let Some(best) = scores.values().copied().reduce(f32::max) {
        let mut rest = passages.split_off(pinned.min(passages.len()));
        rest.retain(|it| scores.get(&it.id).is_some_and(|&score| score >= best - FAR_BELOW));
        if let ([document], ..NO_MATCH) = (documents, best) {
            passages.extend(vault.passages(&vault.opening_passages(&document.id, 1)?)?);
        }
        passages.extend(rest);
    }
    if passages.is_empty() { openings(vault, documents) } else { Ok(passages) }
}

/// What a question that matches nothing is answered from.
pub(super) fn openings(vault: &Vault, documents: &[DocumentRow]) -> Result<Vec<PassageRow>> {
    let each = CANDIDATES.div_ceil(documents.len().max(1)).min(4) as u32;
    let mut ids = Vec::new();
    for document in documents.iter().take(CANDIDATES) {
        ids.extend(vault.opening_passages(&document.id, each)?);
    }
    Ok(vault.passages(&ids)?)
}

/// The first of `found` that hold about `bytes` of text together, with their tables' headers. The
/// best page comes last, next to the question, where a model attends most.
pub(super) fn places(found: &[PassageRow], bytes: usize) -> Vec<Place> {
    let mut room = bytes;
    let mut chosen = Vec::new();
    for PassageRow { document, page, place, .. } in found {
        let size = LEAST_BYTES.max(place.header.len() + place.bytes.len());
        if size > room && !chosen.is_empty() {
            break;
        }
        room = room.saturating_sub(size);
        let ranges = [&place.header, &place.bytes].into_iter().filter(|bytes| !bytes.is_empty());
        chosen.extend(ranges.map(|bytes| Place {
            document: document.clone(),
            page: *page,
            bytes: bytes.clone(),
        }));
    }
    chosen.sort_by_key(|place| {
        let rank =
            found.iter().position(|it| (&it.document, it.page) == (&place.document, place.page));
        (Reverse(rank), place.bytes.start)
    });
    chosen.dedup_by(|next, kept| {
        let adjoins = (&next.document, next.page) == (&kept.document, kept.page)
            && next.bytes.start <= kept.bytes.end + 2;
        if adjoins {
            kept.bytes.end = kept.bytes.end.max(next.bytes.end);
        }
        adjoins
    });
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::add;

    #[test]
    fn rows_come_with_their_header_and_neighbours_are_joined() {
        let vault = Vault::in_memory().unwrap();
        let rows = String::from_iter((0..300).map(|n| format!("Shop {n} | {n}.50\n")));
        let documents = [add(&vault, "a", &[&format!("Shop | Sales\n{rows}")])];
        let all = openings(&vault, &documents).unwrap();
        let texts = |found: &[PassageRow], bytes| {
            let excerpt = |place: &Place| place.excerpt(&vault, &documents).unwrap().unwrap().text;
            Vec::from_iter(places(found, bytes).iter().map(excerpt))
        };

        let found = [all[3].clone(), all[2].clone()];
        assert_eq!(texts(&found, 10), ["Shop | Sales", &all[3].text]);
        assert_eq!(texts(&found, 5000)[1], format!("{}\n{}", all[2].text, all[3].text));
    }
}
