//! The passages of the pages and parts that a question names.

use carrel_error::Result;
use carrel_text::Part;
use carrel_vault::{PassageEntry, Vault};

use crate::question::{PageName, Question};

/// The ids of each named place's passages, over all of `documents`.
pub(crate) fn places(
    vault: &Vault,
    documents: &[String],
    question: &Question,
) -> Result<Vec<Vec<i64>>> {
    let mut places = vec![Vec::new(); question.pages.len() + question.parts.len()];
    for document in
        documents.iter().filter(|_| !question.pages.is_empty() || !question.parts.is_empty())
    {
        let entries = vault.passage_entries(document)?;
        let pages = question.pages.iter().map(|&page| on_page(&entries, page));
        let parts = question.parts.iter().map(|part| in_part(&entries, part));
        places.iter_mut().zip(pages.chain(parts)).for_each(|(place, ids)| place.extend(ids));
    }
    Ok(places)
}

fn on_page(entries: &[PassageEntry], page: PageName) -> Vec<i64> {
    let number = match page {
        PageName::Number(number) => number,
        PageName::Last => entries.last().map_or(0, |entry| entry.page),
    };
    let printed = Some(number.to_string()).filter(|_| page != PageName::Last);
    let is_named = |entry: &&PassageEntry| {
        entry.page == number || (printed.is_some() && entry.label == printed)
    };
    entries.iter().filter(is_named).map(|entry| entry.id).collect()
}

fn in_part(entries: &[PassageEntry], named: &Part) -> Vec<i64> {
    // "Section 4" and "clause 4" are often headed by their number alone.
    let number = named.label.as_deref().filter(|_| named.has_subheadings());
    let has_number = |heading: &str| {
        let first = heading.split(' ').next().unwrap_or_default().trim_end_matches(['.', ')']);
        let rest = number.and_then(|number| first.strip_prefix(number));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let mut inside = false;
    let is_inside = |entry: &&PassageEntry| {
        inside = match Part::starting(&entry.heading).filter(|part| part.kind == named.kind) {
            Some(part) => named.label.is_none() || part.label == named.label,
            None => inside && named.has_subheadings(),
        };
        inside || has_number(&entry.heading)
    };
    entries.iter().filter(is_inside).map(|entry| entry.id).collect()
}
