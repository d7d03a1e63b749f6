//! Finding cells by their words.

use std::collections::HashSet;

use carrel_error::Result;
use carrel_job::blocking;

use super::{Tables, with_cells};
use crate::{
    api::{CellHit, Document, ReviewLine},
    viewer::Sought,
};

const MOST_HITS: usize = 30;

impl Tables {
    /// Those whose value or comment holds all of the words, in the rows of `documents` or in all.
    pub async fn search(
        &self,
        query: &str,
        documents: Option<&[Document]>,
    ) -> Result<Vec<CellHit>> {
        let (vault, words) = (self.access.vault()?, Sought::each_word(query));
        let ids =
            documents.map(|all| HashSet::<String>::from_iter(all.iter().map(|it| it.id.clone())));
        blocking(move || {
            let mut hits = Vec::new();
            for table in vault.reviews()? {
                let table = with_cells(&vault, &table)?;
                let is_wanted =
                    |it: &&ReviewLine| ids.as_ref().is_none_or(|ids| ids.contains(&it.document));
                for line in table.rows.iter().filter(is_wanted) {
                    for (cell, column) in line.cells.iter().zip(&table.columns) {
                        let value = if cell.value.is_some() { cell.text.as_str() } else { "" };
                        let text = format!("{value} {}", cell.comment).trim().to_owned();
                        hits.extend(Sought::are_all_in(&words, &text).then(|| CellHit {
                            table: table.id.clone(),
                            row: line.id,
                            column: column.id,
                            file: line.file.clone(),
                            heading: column.column.heading().into(),
                            text,
                        }));
                    }
                }
                if hits.len() >= MOST_HITS {
                    break;
                }
            }
            hits.truncate(MOST_HITS);
            Ok(hits)
        })
        .await
    }
}
