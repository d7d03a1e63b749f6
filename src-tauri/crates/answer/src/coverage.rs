//! How much of each document the model was given.

use std::collections::{BTreeMap, HashSet};

use carrel_text::{Excerpt, Paging};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::corpus::Source;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Coverage {
    /// The document's id. Empty in a reply that was stored without it.
    #[serde(default)]
    pub document: String,
    pub file: String,
    pub pages: u32,
    /// The pages that the model was given, wholly or in part.
    pub read: Vec<u32>,
    /// Those of `read` that it was given only parts of.
    #[serde(default)]
    pub excerpts: Vec<u32>,
    pub unreadable: Vec<u32>,
    /// The pages that gave text, and show more that could not be read.
    #[serde(default)]
    pub partial: Vec<u32>,
    /// Whether struck or hidden text was kept from the model.
    #[serde(default)]
    pub withheld: bool,
    #[serde(default)]
    pub paging: Paging,
    /// Where the file numbers no pages, and only some of it was given: the names of those places.
    #[serde(default)]
    pub places: Vec<String>,
    /// The reading of the document whose pages these are.
    #[serde(default)]
    pub reading: u32,
}

/// The pages of each document that the model has been given.
#[derive(Debug, Clone, Default)]
pub(crate) struct PagesRead(BTreeMap<String, BTreeMap<u32, PageRead>>);

#[derive(Debug, Clone, Default)]
struct PageRead {
    is_whole: bool,
    has_unsaid: bool,
    places: Vec<String>,
}

impl PagesRead {
    pub fn add(&mut self, excerpts: &[Excerpt]) {
        for excerpt in excerpts {
            let pages = self.0.entry(excerpt.document.clone()).or_default();
            let page = pages.entry(excerpt.page.number).or_default();
            page.is_whole |= excerpt.is_whole_page();
            page.has_unsaid |= excerpt.page.unsaid(excerpt.bytes()).next().is_some();
            if !excerpt.page.paging.is_numbered() && !excerpt.is_header() {
                page.places.push(excerpt.place());
            }
        }
    }

    /// Counts blank pages too: one who has read all of the text has left nothing out.
    pub fn add_whole(&mut self, source: &Source) {
        let pages = self.0.entry(source.id.clone()).or_default();
        for number in (1..=source.pages).filter(|page| !source.unreadable.contains(page)) {
            let page = pages.entry(number).or_default();
            (page.is_whole, page.places) = (true, Vec::new());
        }
    }

    pub fn coverage(&self, source: &Source) -> Coverage {
        let read = || self.0.get(&source.id).into_iter().flatten();
        let mut seen = HashSet::new();
        let places = read().flat_map(|(_, page)| &page.places).filter(|&place| seen.insert(place));
        Coverage {
            paging: source.paging,
            places: places.cloned().collect(),
            reading: source.reading,
            document: source.id.clone(),
            file: source.name.clone(),
            pages: source.pages,
            read: read().map(|(&page, _)| page).collect(),
            excerpts: read().filter(|(_, page)| !page.is_whole).map(|(&page, _)| page).collect(),
            unreadable: source.unreadable.clone(),
            partial: source.partial.clone(),
            withheld: read().any(|(_, page)| page.has_unsaid),
        }
    }
}

/// What the pages of these documents are called.
pub(crate) fn noun(sources: &[Source]) -> &'static str {
    let mut nouns = Vec::from_iter(sources.iter().map(|source| source.paging.noun()));
    nouns.dedup();
    if let [noun] = nouns[..] { noun } else { "part" }
}

/// Says how far reading has come, at a share of so many pages.
pub(crate) fn reading(noun: &str, pages: usize, share: f64) -> String {
    format!("Reading {noun} {} of {pages}", pages.min(1 + (share * pages as f64) as usize))
}
