//! `search`.

use std::path::PathBuf;

use carrel_core::{Depth, Document, Hit, Result};

use super::{Cli, access::Keeping, wording};

impl Cli<'_> {
    pub(super) async fn search(
        &self,
        query: &str,
        files: &[PathBuf],
        collection: Option<&str>,
        limit: usize,
        depth: Depth,
    ) -> Result<()> {
        self.open_vault(if files.is_empty() { Keeping::Needed } else { Keeping::Optional }).await?;
        let within = match collection {
            Some(name) => Some(self.documents_in(name).await?),
            None if files.is_empty() => {
                self.carrel.imports.catch_up(None, &self.job).await?;
                None
            }
            None => Some(self.add_all(files).await?),
        };
        if depth == Depth::Full {
            self.index(within.as_deref(), true).await?;
        } else {
            self.carrel.library.reread(within.as_deref(), &self.job).await?;
        }
        let found =
            self.carrel.search.find(query, within.as_deref(), limit, depth, &self.job).await?;
        if found.hits.is_empty() && !self.json {
            self.display.note("No passage matches.");
        }
        let hit = |Hit { file, place, header, text, .. }: &Hit| {
            let header = String::from_iter(header.iter().flat_map(|header| [header, "\n"]));
            wording::passage(file, place, &(header + text))
        };
        self.print(&found, || found.hits.iter().map(hit).collect())
    }

    /// Gets `documents`, or the whole vault, ready to be searched by meaning.
    pub(super) async fn index(
        &self,
        documents: Option<&[Document]>,
        may_download: bool,
    ) -> Result<()> {
        if documents.is_some_and(<[_]>::is_empty) {
            return Ok(());
        }
        self.carrel.library.reread(documents, &self.job).await?;
        if may_download {
            self.carrel.models.try_for_search_models(&self.job).await?;
        }
        self.carrel.search.index(documents, &self.job).await
    }
}
