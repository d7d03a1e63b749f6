//! Finding passages.

use carrel_vault::{PassageRow, Query};

use crate::{Carrel, Hit, Result, text};

impl Carrel {
    /// The best passages first, from `documents` or from the whole vault.
    pub fn search(
        &self,
        query: &str,
        documents: Option<&[String]>,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let rows =
            self.vault()?.search(Query { terms: &text::search_terms(query), documents, limit })?;
        let hit = |PassageRow { document, name, page, text, .. }| Hit {
            document,
            file: name,
            page,
            text,
        };
        Ok(rows.into_iter().map(hit).collect())
    }
}
