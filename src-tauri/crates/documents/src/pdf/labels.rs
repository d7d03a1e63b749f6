//! The numbers printed on pages, where a document says that they differ from the physical ones.

use hayro::hayro_syntax::{
    Pdf,
    object::{Array, Dict, Name},
};

use super::strings;
use crate::numerals;

/// Far more nodes than a real tree has. A damaged one can hold a cycle.
const MOST_NODES: usize = 10_000;
/// In characters. Every page of a series gets a copy.
const LONGEST_PREFIX: usize = 80;

/// Sorted by `first_page`.
pub(super) struct Labels(Vec<Series>);

struct Series {
    first_page: usize,
    first_number: usize,
    prefix: String,
    style: Option<u8>,
}

impl Labels {
    pub fn of(pdf: &Pdf) -> Self {
        let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id());
        let mut nodes: Vec<Dict> =
            catalog.and_then(|catalog| catalog.get("PageLabels")).into_iter().collect();
        let mut all = Vec::new();
        for _ in 0..MOST_NODES {
            let Some(node) = nodes.pop() else { break };
            nodes.extend(node.get::<Array>("Kids").iter().flat_map(Array::iter::<Dict>));
            let Some(pairs) = node.get::<Array>("Nums") else { continue };
            let mut pairs = pairs.flex_iter();
            while let (Some(first_page), Some(series)) =
                (pairs.next::<usize>(), pairs.next::<Dict>())
            {
                let prefix = strings::text(&series, "P").unwrap_or_default();
                all.push(Series {
                    first_page,
                    first_number: series.get::<u32>("St").unwrap_or(1) as usize,
                    prefix: prefix.chars().take(LONGEST_PREFIX).collect(),
                    style: series.get::<Name>("S").and_then(|style| style.first().copied()),
                });
            }
        }
        all.sort_by_key(|series| series.first_page);
        Self(all)
    }

    pub fn of_page(&self, index: usize) -> Option<String> {
        let series =
            self.0[..self.0.partition_point(|series| series.first_page <= index)].last()?;
        let number = series.first_number + index - series.first_page;
        let numeral = match series.style {
            None => String::new(),
            Some(b'r') => numerals::roman(number),
            Some(b'R') => numerals::roman(number).to_uppercase(),
            Some(b'a') => numerals::letters(number),
            Some(b'A') => numerals::letters(number).to_uppercase(),
            Some(_) => number.to_string(),
        };
        let label = format!("{}{numeral}", series.prefix).replace(char::is_control, "");
        (!label.is_empty() && label != (index + 1).to_string()).then_some(label)
    }
}
