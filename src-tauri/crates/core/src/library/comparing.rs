//! Two documents of the vault, compared as versions of one.

use carrel_compare::{Compared, Version, compare};
use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_text::{Excerpt, numbered};
use carrel_vault::{DocumentRow, Vault};

use super::Library;
use crate::{
    api::{Comparison, Document},
    stored::row,
    wording,
};

/// The comparison takes about twenty times this much memory for each.
const MOST_TEXT_BYTES: usize = 30_000_000;

impl Library {
    pub async fn compare(&self, old: &Document, new: &Document) -> Result<Comparison> {
        let vault = self.access.vault()?;
        let rows = [row(&vault, old)?, row(&vault, new)?];
        if let Some(long) = rows.iter().find(|it| it.text_bytes > MOST_TEXT_BYTES) {
            let limit = wording::in_words(MOST_TEXT_BYTES as u64);
            let message =
                format!("This has more than {limit} of text, which is too much to compare");
            return Err(Error::failed(message).about(&long.name));
        }
        blocking(move || {
            let pages = [pages(&vault, &rows[0])?, pages(&vault, &rows[1])?];
            let [old, new] = [0, 1].map(|at| Version { pages: &pages[at], scanned: &rows[at].ocr });
            let Compared { changes, are_versions } = compare(old, new);
            let unlike = "The two have little in common, and may not be versions of one document.";
            let notes = (!are_versions).then(|| unlike.into()).into_iter();
            let notes = notes.chain(rows.iter().flat_map(caveats)).collect();
            Ok(Comparison { tally: wording::change_tally(&changes), changes, notes })
        })
        .await
    }
}

fn pages(vault: &Vault, document: &DocumentRow) -> Result<Vec<Excerpt>> {
    vault
        .pages(document)
        .map(|page| Ok(Excerpt::whole(&document.id, &document.name, page?)))
        .collect()
}

fn caveats(
    DocumentRow { name, ocr, unreadable, partial, paging, .. }: &DocumentRow,
) -> Vec<String> {
    let mut unread = [&unreadable[..], partial].concat();
    unread.sort_unstable();
    let (unread_pages, scanned_pages) =
        (numbered(paging.noun(), &unread), numbered(paging.noun(), ocr));
    let notes = [
        (!unread.is_empty()).then(|| {
            format!("Not all of {unread_pages} of {name} could be read, so what stands there may be shown as removed or added.")
        }),
        (!ocr.is_empty()).then(|| {
            format!("The text of {scanned_pages} of {name} was recognized from a picture. A change there may be a misreading, and commas and stops were not compared.")
        }),
    ];
    notes.into_iter().flatten().collect()
}
