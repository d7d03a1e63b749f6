//! Blocks to sections, which stand in for pages in citations.

use std::{mem, ops::Range};

use carrel_text::{BlockKind, Cell, Grid, Row, Structure, trimmed};

use super::{
    Result,
    block::{Block, Edit, Kind, Text, moved},
};
use crate::{
    Layout, Limit, Page, Source,
    limits::MAX_PAGES,
    print::writing,
    shape::{
        self, Blocks, Line,
        markers::{self, Mark},
    },
};

/// In characters: about a printed page.
const SECTION: usize = 3000;
/// A slide or a sheet is one section, so that its number is the user's own, unless it is huge.
const PART: usize = 12_000;
const LONGEST_HEADING: usize = 250;
const LONGEST_LABEL: usize = 80;

pub(super) fn cut(blocks: Vec<Block>) -> Result<Vec<Page>> {
    let mut sections = Sections::default();
    for block in blocks {
        sections.add(block);
        Limit::Pages.check(sections.done.len() < MAX_PAGES)?;
    }
    sections.close();
    if sections.done.is_empty() {
        sections.keep_if_empty = true;
        sections.close();
    }
    Ok(sections.done)
}

#[derive(Default)]
struct Sections {
    done: Vec<Page>,
    text: Text,
    blocks: Blocks,
    characters: usize,
    label: Option<String>,
    after_item: bool,
    has_body: bool,
    has_picture: bool,
    has_unread: bool,
    in_part: bool,
    keep_if_empty: bool,
}

impl Sections {
    fn add(&mut self, block: Block) {
        match block {
            Block::Picture => self.has_picture = true,
            Block::Unread => self.has_unread = true,
            Block::Break => {
                self.close();
                self.in_part = false;
            }
            Block::Part(name) => {
                self.close();
                (self.in_part, self.keep_if_empty) = (true, true);
                self.label = Some(label(&name)).filter(|label| !label.is_empty());
            }
            Block::Page(page) => {
                self.close();
                let (number, label) =
                    (self.done.len() as u32 + 1, page.label.as_deref().map(label));
                self.done.push(Page { number, label, ..*page });
            }
            Block::Table(text, grid) => self.add_table(&text, &grid),
            // Contracts give whole clauses a heading's style, to have them numbered.
            Block::Text { kind: Kind::Heading(_), text, marker }
                if text.len() > LONGEST_HEADING =>
            {
                self.add_text(Kind::Paragraph, &text, marker);
            }
            Block::Text { kind, text, marker } => {
                if matches!(kind, Kind::Heading(_)) && !self.in_part {
                    // A few words before the first heading are the title, not a section.
                    if self.has_body && (self.label.is_some() || self.characters > LONGEST_LABEL) {
                        self.close();
                    }
                    self.label = Some(label(&text.letters));
                }
                self.add_text(kind, &text, marker);
            }
        }
    }

    fn size(&self) -> usize {
        if self.in_part { PART } else { SECTION }
    }

    /// Closes the section if this would overfill it, and tells whether it did.
    fn make_room(&mut self, piece: &str) -> bool {
        let is_full = self.characters + piece.chars().count() > self.size()
            && (self.has_body || self.characters > self.size());
        if is_full {
            self.close();
        }
        is_full
    }

    fn append(&mut self, gap: &str, from: &Text, bytes: Range<usize>) -> Range<usize> {
        if self.text.len() > 0 {
            self.text.letters.push_str(gap);
        }
        self.characters += from.letters[bytes.clone()].chars().count() + 1;
        self.text.copy(from, bytes)
    }

    fn add_text(&mut self, kind: Kind, text: &Text, mut marker: usize) {
        let is_item = matches!(kind, Kind::Item | Kind::Comment);
        for piece in pieces(&text.letters, 0..text.len(), self.size()) {
            self.make_room(&text.letters[piece.clone()]);
            let bytes =
                self.append(if is_item && self.after_item { "\n" } else { "\n\n" }, text, piece);
            let marker = mem::take(&mut marker).min(bytes.len());
            describe(&mut self.blocks, &self.text.letters, bytes, kind, marker);
            self.has_body |= !matches!(kind, Kind::Heading(_));
            self.after_item = is_item;
        }
    }

    /// Each section that a table reaches starts with its header, if that leaves half of the room,
    /// and is a table of its own.
    fn add_table(&mut self, text: &Text, grid: &Grid) {
        let header = &grid.rows[..grid.header_rows];
        let repeated = &header[..header.partition_point(|row| row.bytes.end <= self.size() / 2)];
        let mut is_open = false;
        for (at, row) in grid.rows.iter().enumerate() {
            let is_header = at < header.len();
            for piece in pieces(&text.letters, row.bytes.clone(), self.size()) {
                let piece = trimmed(&text.letters, piece);
                if self.make_room(&text.letters[piece.clone()]) {
                    is_open = false;
                    for (above, row) in repeated.iter().enumerate().take(at) {
                        let mut copy = self.copy_row(text, row, row.bytes.clone(), is_open);
                        clip_heights(&mut copy, repeated.len().min(at) - above);
                        self.add_row(copy, true, grid, &mut is_open);
                    }
                }
                let copy = self.copy_row(text, row, piece, is_open);
                self.add_row(copy, is_header, grid, &mut is_open);
            }
        }
        self.after_item = false;
    }

    fn copy_row(&mut self, text: &Text, row: &Row, piece: Range<usize>, is_open: bool) -> Row {
        let bytes = self.append(if is_open { "\n" } else { "\n\n" }, text, piece.clone());
        let first = row.cells.partition_point(|cell| cell.bytes.end <= piece.start);
        let within = row.cells[first..].iter().take_while(|cell| cell.bytes.start < piece.end);
        let copy =
            |cell: &Cell| Cell { bytes: moved(&cell.bytes, &piece, bytes.start), ..cell.clone() };
        Row { cells: within.map(copy).collect(), bytes }
    }

    fn add_row(&mut self, row: Row, is_header: bool, whole: &Grid, is_open: &mut bool) {
        if !mem::replace(is_open, true) {
            let grid = Grid { unit: whole.unit.clone(), ..Grid::default() };
            self.blocks.push(row.bytes.clone(), BlockKind::Table(grid), 0);
        }
        if let Some(block) = self.blocks.last_mut()
            && let BlockKind::Table(grid) = &mut block.kind
        {
            block.bytes.end = row.bytes.end;
            grid.header_rows += usize::from(is_header);
            grid.rows.push(row);
        }
        self.has_body = true;
    }

    fn close(&mut self) {
        if self.text.len() == 0 && !self.keep_if_empty {
            return;
        }
        let Text { letters: text, stretches, landmarks, edits } = mem::take(&mut self.text);
        let revisions = edits.into_iter().filter_map(Edit::into_revision).collect();
        let source = match (text.is_empty(), self.has_picture || self.has_unread) {
            (false, _) => Source::Text,
            (true, true) => Source::Unreadable,
            (true, false) => Source::Blank,
        };
        let is_partial = mem::take(&mut self.has_unread) && !text.is_empty();
        let mut blocks = mem::take(&mut self.blocks).finish();
        for block in &mut blocks {
            if let BlockKind::Table(grid) = &mut block.kind {
                end_spans(&mut grid.rows);
            }
        }
        self.done.push(Page {
            number: self.done.len() as u32 + 1,
            label: self.label.clone(),
            text,
            source,
            layout: Layout::default(),
            structure: Structure {
                blocks,
                stretches,
                landmarks,
                revisions,
                is_partial,
                is_attached: false,
            },
        });
        (self.characters, self.has_body, self.has_picture, self.keep_if_empty) =
            (0, false, false, false);
    }
}

fn clip_heights(row: &mut Row, rows_left: usize) {
    let most = u16::try_from(rows_left).unwrap_or(u16::MAX);
    row.cells.iter_mut().for_each(|cell| cell.height = cell.height.min(most));
}

/// A cell reaches no further down than the section does, nor over a cell that has text of its own.
fn end_spans(rows: &mut [Row]) {
    for at in 0..rows.len() {
        let Some((row, below)) = rows[at..].split_first_mut() else { return };
        for cell in row.cells.iter_mut().filter(|cell| cell.height > 1) {
            let is_clear = |row: &&Row| {
                let next = row.cells.partition_point(|it| it.columns.end <= cell.columns.start);
                row.cells.get(next).is_none_or(|it| it.columns.start >= cell.columns.end)
            };
            let clear = below.iter().take(usize::from(cell.height) - 1).take_while(is_clear);
            cell.height = 1 + clear.count() as u16;
        }
    }
}

/// Says what some bytes of a section are: what the format calls them, or else what they look like.
fn describe(blocks: &mut Blocks, text: &str, bytes: Range<usize>, kind: Kind, marker: usize) {
    if kind == Kind::Code {
        return blocks.push(bytes, BlockKind::Code, 0);
    }
    let bytes = trimmed(text, bytes);
    let own = &text[bytes.clone()];
    let marker = own.floor_char_boundary(marker);
    match kind {
        Kind::Comment => blocks.push(bytes, BlockKind::Comment, marker),
        Kind::Heading(level) => {
            let typed = markers::leading(own).filter(|typed| typed.mark != Mark::Caption);
            let marker = if marker > 0 { marker } else { typed.map_or(0, |typed| typed.length) };
            let kind = match shape::kind_of(own, 1.0).0 {
                clause @ BlockKind::Clause { .. }
                    if writing::ends_sentence(own) && !shape::is_short(own) =>
                {
                    clause
                }
                _ => BlockKind::Heading { level: level.max(1) },
            };
            blocks.push(bytes, kind, marker);
        }
        _ if marker > 0 || kind == Kind::Item => {
            let line = own.lines().next().unwrap_or_default();
            let number = &own[..marker];
            match shape::kind_of(line, 1.0) {
                (BlockKind::Heading { .. }, typed) if typed > 0 && typed >= marker => {
                    guess_lines(blocks, text, bytes);
                }
                (kind @ BlockKind::Clause { .. }, typed) => {
                    blocks.push(bytes, kind, typed.max(marker))
                }
                // The format counted it, so it is a number whatever it is called.
                (_, 0) if number.contains(char::is_numeric) && !number.ends_with([')', ']']) => {
                    let depth = markers::depth(number.rsplit(' ').next().unwrap_or_default());
                    blocks.push(bytes, BlockKind::Clause { depth }, marker);
                }
                (_, typed) => {
                    blocks.push(bytes, BlockKind::Item, if marker > 0 { marker } else { typed })
                }
            }
        }
        _ => guess_lines(blocks, text, bytes),
    }
}

fn guess_lines(blocks: &mut Blocks, text: &str, bytes: Range<usize>) {
    let (mut start, mut goes_on) = (bytes.start, false);
    for line in text[bytes].split_inclusive('\n') {
        blocks.guess(text, Line { bytes: start..start + line.len(), goes_on, scale: 1.0 });
        (start, goes_on) = (start + line.len(), !line.trim().is_empty());
    }
}

fn label(heading: &str) -> String {
    let heading = heading.split_whitespace().collect::<Vec<_>>().join(" ");
    match heading.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", heading[..end].trim_end()),
        None => heading,
    }
}

/// Cuts what is longer than a section: at a line's end, or a sentence's, or a word's.
fn pieces(text: &str, mut bytes: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let rest = Some(&text[bytes.clone()]).filter(|rest| !rest.is_empty())?;
        let limit = if rest.len() > size { rest.char_indices().nth(size) } else { None };
        let end = limit.map_or(rest.len(), |(limit, _)| {
            let after = |stop: &&str| rest[..limit].rfind(stop).map(|at| at + stop.len());
            ["\n", ". ", "。", " "]
                .iter()
                .filter_map(after)
                .find(|&end| end > limit / 2)
                .unwrap_or(limit)
        });
        let start = bytes.start;
        bytes.start += end;
        Some(start..start + rest[..end].trim_end().len())
    })
    .filter(|piece| !piece.is_empty())
}
