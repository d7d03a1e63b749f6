//! A document at a glance, with no language model: its outline and its key sentences.

use carrel_vault::{PassageEntry, Vault};

use crate::{Carrel, Citation, Heading, Overview, Result, carrel::blocking, text};

const HEADINGS: usize = 24;
const KEY_SENTENCES: usize = 5;
/// Of a longer document, key sentences come from so many pages, spread evenly.
const PAGES: u32 = 120;

impl Carrel {
    pub async fn overview(&self, document: &str) -> Result<Overview> {
        let (vault, document) = (self.vault()?, document.to_owned());
        blocking(move || {
            let outline = outline(&vault.passage_entries(&document)?);
            Ok(Overview { outline, key_sentences: key_sentences(&vault, &document)? })
        })
        .await
    }
}

/// Where there are too many headings, keeps those with the most under them in each stretch.
fn outline(entries: &[PassageEntry]) -> Vec<Heading> {
    let sections = entries.chunk_by(|a, b| a.heading == b.heading);
    let sections = Vec::from_iter(sections.filter(|section| !section[0].heading.is_empty()));
    let weight = |section: &&&[PassageEntry]| {
        let heading = &section[0].heading;
        let is_numbered = heading.starts_with(char::is_numeric)
            || text::Part::starting(heading).is_some_and(|part| part.has_subheadings());
        (is_numbered, section.len())
    };
    let stretches = sections.chunks(sections.len().div_ceil(HEADINGS).max(1));
    let chosen = stretches.filter_map(|stretch| stretch.iter().rev().max_by_key(weight));
    chosen
        .map(|section| Heading { text: section[0].heading.clone(), page: section[0].page })
        .collect()
}

fn key_sentences(vault: &Vault, id: &str) -> Result<Vec<Citation>> {
    let document = vault.document(id)?;
    let numbers = (1..=document.pages).step_by(document.pages.div_ceil(PAGES).max(1) as usize);
    let pages = numbers.map(|number| Ok(vault.page(id, number)?)).collect::<Result<Vec<_>>>()?;
    let texts = Vec::from_iter(pages.iter().map(|page| page.text.as_str()));
    let citation = |(at, quote): (usize, &str)| Citation {
        document: id.into(),
        file: document.name.clone(),
        page: pages[at].number,
        quote: quote.into(),
    };
    Ok(text::key_sentences(&texts, KEY_SENTENCES, usize::MAX).into_iter().map(citation).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_outline_is_thinned_evenly_in_favour_of_numbered_headings() {
        let entry = |page: u32| {
            let heading =
                if page % 10 == 5 { format!("{page}. Terms") } else { format!("Aside {page}") };
            PassageEntry { id: page.into(), page, label: None, heading }
        };
        let pages = outline(&Vec::from_iter((0..240).map(entry))).into_iter().map(|it| it.page);
        assert!(pages.eq((5..240).step_by(10)));
    }
}
