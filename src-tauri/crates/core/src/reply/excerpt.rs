//! The text that the model is given, with the place that it came from.

use std::{collections::BTreeSet, ops::Range};

use carrel_vault::{DocumentRow, Vault};
use serde::{Deserialize, Serialize};

use crate::{Citation, Coverage, Result};

/// English takes about four. No real text takes more than this.
const MOST_BYTES_PER_TOKEN: usize = 8;

/// A page of a document, or a part of one.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Excerpt {
    pub document: String,
    pub file: String,
    pub page: u32,
    pub text: String,
}

impl Excerpt {
    /// All pages of all `documents`, or `None` if they plainly take more than so many tokens.
    pub fn all_within(
        vault: &Vault,
        documents: &[DocumentRow],
        tokens: usize,
    ) -> Result<Option<Vec<Self>>> {
        if !Self::may_fit(documents.iter().map(|document| document.text_bytes).sum(), tokens) {
            return Ok(None);
        }
        let pages = documents.iter().map(|document| Self::pages_of(vault, document));
        Ok(Some(pages.collect::<Result<Vec<_>>>()?.concat()))
    }

    pub fn may_fit(bytes: usize, tokens: usize) -> bool {
        bytes <= tokens * MOST_BYTES_PER_TOKEN
    }

    /// Says how far reading has come, at a share of `pages`.
    pub fn reading(pages: &[Self], share: f64) -> String {
        format!(
            "Reading page {} of {}",
            pages.len().min(1 + (share * pages.len() as f64) as usize),
            pages.len()
        )
    }

    /// Each page that has text, in order.
    pub fn pages_of(vault: &Vault, document: &DocumentRow) -> Result<Vec<Self>> {
        let page = |(page, text)| Self {
            document: document.id.clone(),
            file: document.name.clone(),
            page,
            text,
        };
        Ok(vault.page_texts(&document.id)?.into_iter().map(page).collect())
    }
}

impl From<Citation> for Excerpt {
    fn from(Citation { document, file, page, quote }: Citation) -> Self {
        Self { document, file, page, text: quote }
    }
}

/// Where a passage stands. A question stores these and not their text, so that a document that
/// is removed leaves no passages behind in its chats.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    pub document: String,
    pub page: u32,
    pub bytes: Range<usize>,
}

impl Place {
    /// `None` if its document is no longer one of `documents`.
    pub fn excerpt(&self, vault: &Vault, documents: &[DocumentRow]) -> Result<Option<Excerpt>> {
        let Some(document) = documents.iter().find(|document| document.id == self.document) else {
            return Ok(None);
        };
        let text =
            vault.page(&self.document, self.page)?.text.get(self.bytes.clone()).map(str::to_owned);
        Ok(text.map(|text| Excerpt {
            document: document.id.clone(),
            file: document.name.clone(),
            page: self.page,
            text,
        }))
    }
}

/// The pages that the model has been given.
#[derive(Debug, Default)]
pub(super) struct PagesRead(BTreeSet<(String, u32)>);

impl PagesRead {
    pub fn add(&mut self, excerpts: &[Excerpt]) {
        self.0.extend(excerpts.iter().map(|excerpt| (excerpt.document.clone(), excerpt.page)));
    }

    /// Counts blank pages too: one who has read all of the text has left nothing out.
    pub fn add_whole(&mut self, document: &DocumentRow) {
        let pages = (1..=document.pages).filter(|page| !document.unreadable.contains(page));
        self.0.extend(pages.map(|page| (document.id.clone(), page)));
    }

    pub fn coverage(&self, document: &DocumentRow) -> Coverage {
        Coverage {
            file: document.name.clone(),
            pages: document.pages,
            read: self
                .0
                .iter()
                .filter(|(id, _)| *id == document.id)
                .map(|&(_, page)| page)
                .collect(),
            unreadable: document.unreadable.clone(),
        }
    }
}

#[cfg(test)]
pub(super) fn excerpts(file: &str, pages: &[&str]) -> Vec<Excerpt> {
    let page = |(page, text): (u32, &&str)| Excerpt {
        document: file.into(),
        file: file.into(),
        page,
        text: text.to_string(),
    };
    (1..).zip(pages).map(page).collect()
}
