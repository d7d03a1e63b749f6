//! What lets a user check text against the documents, with no language model.

use super::{
    draft::Draft,
    evidence::Evidence,
    excerpt::Excerpt,
    history::exchanges,
    lookup::Lookup,
    retrieve::{self, CANDIDATES},
};
use crate::{Carrel, Checked, Citation, Depth, Error, Given, Job, Result, search::Question, text};

/// Only a long document's summary is given more, and that is given all of it.
const MOST_PAGES_SHOWN: usize = 100;

impl Carrel {
    /// The documents' text that the model had before it for this reply, less any document that
    /// has left the chat since.
    pub fn given(&self, chat: &str, reply: i64) -> Result<Given> {
        let vault = self.vault()?;
        let (documents, mut all) = (vault.chat_documents(chat)?, exchanges(vault.messages(chat)?));
        all.truncate(all.iter().position(|it| it.reply.id == reply).map_or(0, |at| at + 1));
        let last = all.last().ok_or_else(|| Error::failed("There is no such reply"))?;
        let details = &last.reply.details;

        let mut excerpts = Vec::new();
        if last.request.passages.is_empty() {
            for document in &documents {
                let coverage = details.coverage.iter().find(|one| one.file == document.name);
                let Some(coverage) = coverage.filter(|one| !one.read.is_empty()) else { continue };
                let pages = Excerpt::pages_of(&vault, document)?.into_iter();
                excerpts.extend(pages.filter(|it| coverage.read.binary_search(&it.page).is_ok()));
            }
        } else {
            let remembered = all.iter().skip(details.forgotten_messages / 2);
            let seen = remembered.filter(|it| it.reply.id == reply || !last.request.alone);
            for place in seen.rev().flat_map(|exchange| &exchange.request.passages) {
                excerpts
                    .extend(place.excerpt(&vault, &documents)?.filter(|it| !excerpts.contains(it)));
            }
        }
        let more_pages = excerpts.len().saturating_sub(MOST_PAGES_SHOWN);
        let passage =
            |Excerpt { document, file, page, text }| Citation { document, file, page, quote: text };
        let passages = excerpts.into_iter().take(MOST_PAGES_SHOWN).map(passage).collect();
        Ok(Given { passages, more_pages })
    }

    /// Ties each sentence of any text to `documents`, as a reply's sentences are.
    pub async fn check(&self, text: &str, documents: &[String], job: &Job) -> Result<Checked> {
        let vault = self.vault()?;
        let rows =
            documents.iter().map(|id| Ok(vault.document(id)?)).collect::<Result<Vec<_>>>()?;
        let mut draft = Draft::default();
        for sentence in text::sentences(text) {
            let question = Question::new(sentence, &[]);
            let found = self.finder.find(
                &vault,
                &question,
                Some(documents),
                CANDIDATES,
                Depth::Keywords,
                job,
            );
            let mut found = found.await?.passages;
            if found.is_empty() {
                found = retrieve::openings(&vault, &rows)?;
            }
            let mut excerpts = Vec::new();
            for place in retrieve::places(&found, usize::MAX) {
                excerpts.extend(place.excerpt(&vault, &rows)?);
            }
            draft.begin(Evidence::new(&excerpts, "").among(Lookup::new(&vault, &rows)));
            [draft.push(sentence), draft.end(false)]
                .into_iter()
                .flatten()
                .for_each(|it| job.send(it));
        }
        Ok(Checked { citations: draft.citations, claims: draft.claims })
    }
}
