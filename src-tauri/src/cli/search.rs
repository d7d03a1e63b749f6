//! `search`.

use std::path::PathBuf;

use carrel_core::{Depth, Hit, Result};

use super::{Cli, vault::Keeping, wording};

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
            Some(name) => Some(self.collection(name)?.documents),
            None if files.is_empty() => None,
            None => Some(self.add_all(files).await?),
        };
        if depth == Depth::Full {
            self.index(within.as_deref(), true).await?;
        }
        let found = self.carrel.search(query, within.as_deref(), limit, depth, &self.job).await?;
        if found.hits.is_empty() && !self.json {
            self.display.note("No passage matches.");
        }
        let hit = |Hit { file, page, header, text, .. }: &Hit| {
            let header = String::from_iter(header.iter().flat_map(|header| [header, "\n"]));
            wording::passage(file, *page, &(header + text))
        };
        self.print(&found, || found.hits.iter().map(hit).collect())
    }

    /// Gets `documents`, or the whole vault, ready to be searched by meaning.
    pub(super) async fn index(
        &self,
        documents: Option<&[String]>,
        may_download: bool,
    ) -> Result<()> {
        if documents.is_some_and(<[_]>::is_empty) {
            return Ok(());
        }
        if may_download {
            self.carrel.try_for_search_models(&self.job).await?;
        }
        self.carrel.index(documents, &self.job).await
    }
}
