//! A page with its structure.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Block, BlockKind, Grid, Language, Row, Stretch, Structure, Trail};

/// A page, slide or section.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Page {
    /// Physical, from 1.
    pub number: u32,
    pub text: String,
    pub structure: Structure,
    /// The clause and the headings that are in force at its start.
    pub trail: Trail,
    pub paging: Paging,
    /// Its document's.
    pub language: Language,
    /// Its printed number, or its slide, sheet or heading.
    pub label: Option<String>,
    /// How often its document had been read again. Another reading may give it other text.
    pub reading: u32,
}

/// What a document's pages are to a person who opens the file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Paging {
    #[default]
    Pages,
    Slides,
    /// Each is a sheet, or a piece of a long one.
    Sheets,
    /// Carrel cut them, so their numbers mean nothing to anyone else.
    Sections,
}

impl Paging {
    /// What one of them is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Pages => "page",
            Self::Slides => "slide",
            Self::Sheets | Self::Sections => "section",
        }
    }

    /// Whether the file itself numbers them so.
    pub fn is_numbered(self) -> bool {
        matches!(self, Self::Pages | Self::Slides)
    }
}

impl Page {
    /// A structure that doesn't account for the text, as an empty one doesn't, gives way to plain
    /// paragraphs. So each range of a page can be sliced, and no word lies outside its blocks.
    pub fn new(number: u32, text: String, structure: Structure) -> Self {
        let structure = if accounts_for(&structure, &text) {
            structure
        } else {
            let Structure { is_partial, is_attached, .. } = structure;
            Structure { is_partial, is_attached, ..paragraphs(&text) }
        };
        Self { number, text, structure, ..Self::default() }
    }

    /// The blocks that these bytes touch.
    pub fn blocks_in(&self, bytes: &Range<usize>) -> &[Block] {
        &self.structure.blocks[touched(&self.structure.blocks, bytes, |block| &block.bytes)]
    }

    pub fn stretches_in(&self, bytes: &Range<usize>) -> &[Stretch] {
        &self.structure.stretches[touched(&self.structure.stretches, bytes, |it| &it.bytes)]
    }

    /// The table that the byte `at` stands in.
    pub fn table_at(&self, at: usize) -> Option<&Grid> {
        match &self.blocks_in(&(at..at + 1)).first()?.kind {
            BlockKind::Table(grid) => Some(grid),
            _ => None,
        }
    }

    /// Those of `bytes` that only stand for structure, and that no one sees in the file: the bars
    /// between cells, the tildes of a strike and the hashes of a heading. In order.
    pub fn marks(&self, bytes: &Range<usize>) -> Vec<Range<usize>> {
        let mut marks = Vec::new();
        for block in self.blocks_in(bytes) {
            if let BlockKind::Table(Grid { rows, .. }) = &block.kind {
                for row in &rows[touched(rows, bytes, |row| &row.bytes)] {
                    let cells = row.cells.iter().map(|cell| cell.bytes.clone());
                    let gaps = between(row.bytes.clone(), cells).into_iter();
                    marks.extend(gaps.map(|gap| trimmed(&self.text, gap)));
                }
            }
            marks.extend(self.hashes(block));
        }
        for Stretch { bytes, words, .. } in self.stretches_in(bytes) {
            marks.extend([bytes.start..words.start, words.end..bytes.end]);
        }
        marks.iter_mut().for_each(|mark| *mark = common(mark, bytes));
        marks.retain(|mark| !mark.is_empty());
        marks.sort_by_key(|mark| mark.start);
        marks
    }

    /// The text of `bytes`, without its [`Page::marks`].
    pub fn words(&self, bytes: &Range<usize>) -> String {
        let seen = between(bytes.clone(), self.marks(bytes)).into_iter();
        seen.filter_map(|bytes| self.text.get(bytes)).collect()
    }

    /// [`Page::words`], on one line.
    pub(crate) fn line(&self, bytes: &Range<usize>) -> String {
        Vec::from_iter(self.words(bytes).split_whitespace()).join(" ")
    }

    pub(crate) fn hashes(&self, block: &Block) -> Option<Range<usize>> {
        block.marker.clone().filter(|marker| {
            matches!(block.kind, BlockKind::Heading { .. })
                && self.text[marker.clone()].bytes().all(|byte| byte == b'#')
        })
    }
}

/// The indices of those `items`, which are in order, that `bytes` touch.
pub(crate) fn touched<T>(
    items: &[T],
    bytes: &Range<usize>,
    bytes_of: impl Fn(&T) -> &Range<usize>,
) -> Range<usize> {
    let first = items.partition_point(|item| bytes_of(item).end <= bytes.start);
    first..first + items[first..].partition_point(|item| bytes_of(item).start < bytes.end)
}

/// Empty if they have none in common.
pub(crate) fn common(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// What `parts`, which start in order and lie within `whole`, leave of it.
pub(crate) fn between(
    whole: Range<usize>,
    parts: impl IntoIterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let (mut left, mut at) = (Vec::new(), whole.start);
    for part in parts.into_iter().chain(std::iter::once(whole.end..whole.end)) {
        left.extend((at < part.start).then_some(at..part.start));
        at = at.max(part.end);
    }
    left
}

/// Without the white space at either end.
pub fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let rest = text[bytes.clone()].trim_start();
    let start = bytes.end - rest.len();
    start..start + rest.trim_end().len()
}

fn accounts_for(structure: &Structure, text: &str) -> bool {
    let Structure { blocks, stretches, landmarks, revisions, .. } = structure;
    let nest = |whole: &Range<usize>, parts: &mut dyn Iterator<Item = &Range<usize>>| {
        let mut at = whole.start;
        for part in parts {
            if part.start < at || text.get(part.clone()).is_none() {
                return false;
            }
            at = part.end;
        }
        at <= whole.end
    };
    let fill = |whole: &Range<usize>, parts: Vec<Range<usize>>| {
        nest(whole, &mut parts.iter())
            && between(whole.clone(), parts).into_iter().all(|gap| text[gap].trim().is_empty())
    };
    let is_sound_row = |Row { bytes, cells }: &Row| {
        nest(bytes, &mut cells.iter().map(|cell| &cell.bytes))
            && cells.iter().all(|cell| !cell.columns.is_empty())
            && cells.windows(2).all(|pair| pair[0].columns.end <= pair[1].columns.start)
    };
    let is_sound = |Block { bytes, kind, marker }: &Block| {
        nest(bytes, &mut marker.iter())
            && match kind {
                BlockKind::Table(Grid { rows, header_rows, .. }) => {
                    fill(bytes, rows.iter().map(|row| row.bytes.clone()).collect())
                        && *header_rows <= rows.len()
                        && rows.iter().all(is_sound_row)
                }
                _ => true,
            }
    };
    let all = 0..text.len();
    fill(&all, blocks.iter().map(|block| block.bytes.clone()).collect())
        && blocks.iter().all(is_sound)
        && nest(&all, &mut stretches.iter().map(|stretch| &stretch.bytes))
        && stretches.iter().all(|it| nest(&it.bytes, &mut std::iter::once(&it.words)))
        && landmarks.is_sorted_by_key(|landmark| landmark.at)
        && nest(&all, &mut revisions.iter().map(|revision| &revision.inserted))
}

fn paragraphs(text: &str) -> Structure {
    let gaps = text.match_indices("\n\n").map(|(at, gap)| at..at + gap.len());
    let blocks = between(0..text.len(), gaps).into_iter().map(|bytes| trimmed(text, bytes));
    let block = |bytes| Block { bytes, kind: BlockKind::Paragraph, marker: None };
    let blocks = blocks.filter(|bytes| !bytes.is_empty()).map(block).collect();
    Structure { blocks, ..Structure::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::page;

    #[test]
    fn only_marks_that_stand_for_structure_are_left_out_of_the_words() {
        let page = page("H2 {##} Fees\nP a | b, ~~not~~ c\nT Keys | ~~5~~");
        assert_eq!(page.words(&(0..page.text.len())), " Fees\n\na | b, not c\n\nKeys  5");
    }

    #[test]
    fn a_structure_that_misses_words_or_cuts_letters_gives_way_to_paragraphs() {
        for bytes in [0..2, 1..5, 0..99] {
            let blocks = vec![Block { bytes, kind: BlockKind::Code, marker: None }];
            let page = Page::new(1, "é\n\nb".into(), Structure { blocks, ..Structure::default() });
            let blocks = page.structure.blocks.iter().map(|block| block.bytes.clone());
            assert_eq!(Vec::from_iter(blocks), [0..2, 4..5]);
        }
    }
}
