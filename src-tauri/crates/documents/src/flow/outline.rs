//! The headings, paragraphs, items and rows of a document, gathered as a reader meets them.

use std::mem;

use crate::print::writing::SOFT_HYPHEN;

/// A table whose cell holds more than this only arranges the page.
const LONGEST_CELL: usize = 1500;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Paragraph,
    Heading,
    Item,
    /// The first row of a table, which is repeated in each section that the table reaches.
    HeaderRow,
    Row,
    /// Starts a section. Its text, if any, is the label.
    Break,
    /// Starts a slide or a sheet, which headings don't divide. Its text is the label.
    Part,
    /// A picture. It has no text, but a section that holds one is not blank.
    Picture,
}

#[derive(Debug)]
pub(super) struct Block {
    pub kind: Kind,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Outline {
    blocks: Vec<Block>,
    /// The open tables, the innermost last.
    tables: Vec<Table>,
    kind: Kind,
    /// A list's bullet or number, which waits for the item's text.
    marker: String,
    text: String,
}

#[derive(Default)]
struct Table {
    has_header: bool,
    row: Vec<Vec<Block>>,
    cell: Option<Vec<Block>>,
}

impl Outline {
    /// Adds to the current block. Runs of white space become one space.
    pub fn text(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_whitespace() {
                if !self.text.is_empty() && !self.text.ends_with([' ', '\n']) {
                    self.text.push(' ');
                }
            } else if !c.is_control() && !matches!(c, SOFT_HYPHEN | '\u{200b}' | '\u{feff}') {
                self.text.push(c);
            }
        }
    }

    /// Adds to the current block, keeping indentation and line ends.
    pub fn verbatim(&mut self, text: &str) {
        self.text.extend(text.chars().filter(|&c| !c.is_control() || matches!(c, '\n' | '\t')));
    }

    pub fn line_break(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Ends the current block, and starts one of this kind.
    pub fn start(&mut self, kind: Kind) {
        self.end();
        self.kind = kind;
    }

    pub fn start_item(&mut self, marker: &str) {
        self.start(Kind::Item);
        self.set_marker(marker);
    }

    pub fn set_kind(&mut self, kind: Kind) {
        self.kind = kind;
    }

    pub fn set_marker(&mut self, marker: &str) {
        marker.trim().clone_into(&mut self.marker);
    }

    /// Ends the current block if it has text. An item that opens with a paragraph stays an item.
    pub fn part(&mut self) {
        if !self.text.trim().is_empty() {
            self.end();
        }
    }

    pub fn end(&mut self) {
        let (kind, marker) = (mem::take(&mut self.kind), mem::take(&mut self.marker));
        let mut text = mem::take(&mut self.text);
        text.truncate(text.trim_end().len());
        text.drain(..text.len() - text.trim_start_matches('\n').len());
        if !text.is_empty() {
            if !marker.is_empty() {
                text = format!("{marker} {text}");
            }
            self.push(Block { kind, text });
        }
    }

    pub fn block(&mut self, kind: Kind, text: &str) {
        self.start(kind);
        self.text(text);
        self.end();
    }

    /// Adds a break, part or picture. Only the last of these leaves the current block open.
    pub fn mark(&mut self, kind: Kind, label: &str) {
        if kind != Kind::Picture {
            self.part();
        }
        self.blocks.push(Block { kind, text: label.to_owned() });
    }

    pub fn start_table(&mut self) {
        self.end();
        self.tables.push(Table::default());
    }

    pub fn start_cell(&mut self) {
        self.end_cell();
        if let Some(table) = self.tables.last_mut() {
            table.cell = Some(Vec::new());
        }
    }

    pub fn end_row(&mut self) {
        self.end_cell();
        let Some(table) = self.tables.last_mut() else { return };
        let mut cells = mem::take(&mut table.row);
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let arranges = |cell: &Vec<Block>| {
            cell.iter().any(|block| matches!(block.kind, Kind::Row | Kind::HeaderRow))
                || cell.len() > 1
                    && cell.iter().map(|block| block.text.len()).sum::<usize>() > LONGEST_CELL
        };
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        if cells.iter().any(arranges) || cells.len() == 1 && cells[0].len() > 1 {
            cells.into_iter().flatten().for_each(|block| self.push(block));
        } else if filled > 0 {
            // A title above the table fills one cell, and is not its header.
            let is_header = filled > 1 && !mem::replace(&mut table.has_header, true);
            let flatten = |cell: &Vec<Block>| {
                cell.iter()
                    .flat_map(|block| block.text.split_whitespace())
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let text =
                cells.iter().map(flatten).collect::<Vec<_>>().join(" | ").trim_start().to_owned();
            self.push(Block { kind: if is_header { Kind::HeaderRow } else { Kind::Row }, text });
        }
    }

    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) {
        for cell in cells {
            self.start_cell();
            self.text(cell);
        }
        self.end_row();
    }

    pub fn end_table(&mut self) {
        self.end_row();
        self.tables.pop();
    }

    pub fn open_tables(&self) -> usize {
        self.tables.len()
    }

    pub fn finish(mut self) -> Vec<Block> {
        while !self.tables.is_empty() {
            self.end_table();
        }
        self.end();
        self.blocks
    }

    fn end_cell(&mut self) {
        self.end();
        if let Some(table) = self.tables.last_mut() {
            table.row.extend(table.cell.take());
        }
    }

    fn push(&mut self, block: Block) {
        let cell = self.tables.iter_mut().rev().find_map(|table| table.cell.as_mut());
        cell.unwrap_or(&mut self.blocks).push(block);
    }
}
