//! The documents' text that the model had for a reply.

use carrel_answer::{Corpus, Coverage, Source, excerpt_at};
use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_search::Shelf;
use carrel_text::Excerpt;

use super::Replies;
use crate::{api::Given, stored::pairs};

/// Only a long document's summary is given more, and that is given all of it.
const MOST_PAGES_SHOWN: usize = 100;

impl Replies {
    /// Less any document that has left the chat since.
    pub fn given(&self, chat: &str, reply: i64) -> Result<Given> {
        let vault = self.access.vault()?;
        let shelf = Shelf::new(&self.finder, &vault, vault.chat_documents(chat)?, &Job::silent());
        let mut all = pairs(vault.messages(chat)?)?;
        all.truncate(all.iter().position(|it| it.reply.id == reply).map_or(0, |at| at + 1));
        let last = all.last().ok_or_else(|| Error::failed("There is no such reply"))?;
        let details = &last.reply.details;

        let mut excerpts = Vec::new();
        if last.request.passages.is_empty() && details.matches.is_none() {
            for source in shelf.sources() {
                let is_its = |one: &&Coverage| match one.document.as_str() {
                    "" => one.file == source.name,
                    id => id == source.id,
                };
                let coverage = details.coverage.iter().find(is_its);
                let Some(Coverage { pages, reading, read, .. }) = coverage else { continue };
                if read.is_empty() {
                    continue;
                }
                let as_it_was = Source { pages: *pages, reading: *reading, ..source.clone() };
                let pages = as_it_was.excerpts(&shelf)?.into_iter();
                excerpts.extend(pages.filter(|it| read.binary_search(&it.page.number).is_ok()));
            }
        } else {
            let remembered = all.iter().skip(details.forgotten_messages / 2);
            for span in remembered.rev().flat_map(|pair| &pair.request.passages) {
                excerpts.extend(excerpt_at(&shelf, span)?.filter(|it| !excerpts.contains(it)));
            }
        }
        let passages = excerpts.iter().take(MOST_PAGES_SHOWN).map(Excerpt::citation).collect();
        Ok(Given { passages, more_pages: excerpts.len().saturating_sub(MOST_PAGES_SHOWN) })
    }
}
