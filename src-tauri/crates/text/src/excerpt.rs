//! A part of a page, with the page at hand.

use std::{ops::Range, sync::Arc};

use crate::{Block, BlockKind, Citation, Page, Span, sentences::cuts};

#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    /// The document's id.
    pub document: String,
    pub file: String,
    pub page: Arc<Page>,
    bytes: Range<usize>,
}

impl Excerpt {
    pub fn whole(document: &str, file: &str, page: Page) -> Self {
        let bytes = 0..page.text.len();
        Self { document: document.into(), file: file.into(), page: Arc::new(page), bytes }
    }

    /// Other bytes of the same page, if it has them.
    pub fn at(&self, bytes: Range<usize>) -> Option<Self> {
        self.page.text.get(bytes.clone()).map(|_| Self { bytes, ..self.clone() })
    }

    /// The bytes of the page that `part` takes, which must be a slice of [`Excerpt::text`].
    pub fn bytes_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.page.text.as_ptr().addr();
        start..start + part.len()
    }

    /// Narrows it to `part`, which must be a slice of [`Excerpt::text`].
    pub fn part(&self, part: &str) -> Self {
        Self { bytes: self.bytes_of(part), ..self.clone() }
    }

    pub fn bytes(&self) -> &Range<usize> {
        &self.bytes
    }

    pub fn text(&self) -> &str {
        &self.page.text[self.bytes.clone()]
    }

    pub fn is_whole_page(&self) -> bool {
        self.text().trim().len() == self.page.text.trim().len()
    }

    /// Whether it is only the header of a table.
    pub fn is_header(&self) -> bool {
        let grid = self.page.table_at(self.bytes.start);
        let last = grid.and_then(|grid| grid.rows[..grid.header_rows].last());
        last.is_some_and(|row| self.bytes.end <= row.bytes.end)
    }

    /// The unit of the table that it starts with, unless it says that itself.
    pub fn unstated_unit(&self) -> Option<&str> {
        let grid = self.page.table_at(self.bytes.start)?;
        let starts_it = grid.rows.first()?.bytes.start == self.bytes.start;
        let unit = grid.unit.as_deref().filter(|_| starts_it || grid.header_rows == 0)?;
        (!self.text().to_lowercase().contains(&unit.to_lowercase())).then_some(unit)
    }

    pub fn place(&self) -> String {
        self.page.place(&self.bytes_of(self.text().trim()))
    }

    pub fn span(&self) -> Span {
        let Page { number: page, reading, .. } = *self.page;
        Span { document: self.document.clone(), page, bytes: self.bytes.clone(), reading }
    }

    pub fn citation(&self) -> Citation {
        let (page, quote) = (&self.page, self.text().trim());
        let bytes = self.bytes_of(quote);
        let is_special = |it: &Block| matches!(it.kind, BlockKind::Table(_) | BlockKind::Comment);
        let is_plain =
            page.stretches_in(&bytes).is_empty() && !page.blocks_in(&bytes).iter().any(is_special);
        Citation {
            document: self.document.clone(),
            file: self.file.clone(),
            page: page.number,
            place: self.place(),
            quote: quote.into(),
            cut: cuts(page, bytes.clone()),
            blocks: if is_plain { Vec::new() } else { page.drawn(&bytes) },
            doubtful: page.doubted_figures(&bytes).into_iter().map(String::from).collect(),
            bytes: Some(bytes),
        }
    }
}
