//! Headers, footers and page numbers that a reader has left in the text. That of PDFs leaves each
//! once, where it first stands, and that of plain text leaves all.

use std::collections::HashSet;

use carrel_text::{Block, BlockKind, Page};

use crate::Version;

/// They are among so many of a page's first or last blocks.
const AT_EDGE: usize = 3;

/// The words of those that either version is known to have.
#[derive(Debug)]
pub(crate) struct RunningLines(HashSet<String>);

impl RunningLines {
    pub fn of(versions: [Version; 2]) -> Self {
        let mut lines = HashSet::new();
        for page in versions.iter().flat_map(|it| it.pages).map(|it| &it.page) {
            let own = page.structure.blocks.iter().filter(|it| it.kind == BlockKind::Furniture);
            lines.extend(own.map(|block| without_digits(&page.text[block.bytes.clone()])));
        }
        lines.retain(|it| it.contains(char::is_alphabetic));
        Self(lines)
    }

    /// The page's other blocks.
    pub fn body_of<'p>(&self, page: &'p Page) -> impl Iterator<Item = &'p Block> {
        let blocks = &page.structure.blocks;
        let is_running = move |at: usize, block: &Block| {
            let is_at_edge = match block.kind {
                BlockKind::Table(_) => false,
                // The title may have the header's words.
                BlockKind::Heading { .. } => at + AT_EDGE >= blocks.len(),
                _ => at < AT_EDGE || at + AT_EDGE >= blocks.len(),
            };
            let text = &page.text[block.bytes.clone()];
            page.paging.is_numbered()
                && is_at_edge
                && (text.parse() == Ok(page.number) || self.0.contains(&without_digits(text)))
        };
        blocks.iter().enumerate().filter(move |&(at, it)| !is_running(at, it)).map(|it| it.1)
    }
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}
