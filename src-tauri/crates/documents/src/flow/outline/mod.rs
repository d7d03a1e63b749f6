//! The headings, paragraphs, items and tables of a document, gathered as a reader meets them.

mod runs;

use std::mem;

use carrel_text::{Landmark, Position, Standing, Stretch};
use runs::Runs;

use super::{
    Result,
    block::{Block, Text},
    table::{self, BETWEEN_CELLS, Table},
};
pub(super) use super::{block::Kind, table::Traits};
use crate::{Page, allowance::Allowance, print::writing::SOFT_HYPHEN, shape::units};

/// Past its allowance it takes in nothing more, and `finish` fails.
pub(super) struct Outline {
    allowance: Allowance,
    blocks: Vec<Block>,
    /// The open tables, the innermost last.
    tables: Vec<Table>,
    kind: Kind,
    /// A list's bullet or number, which waits for the item's text.
    marker: String,
    text: Text,
    /// Whether the block that ended last had any.
    ended_with_text: bool,
    /// That of the text to come, and that of the last stretch if it is still open.
    standing: Option<Standing>,
    open_stretch: Option<Standing>,
    runs: Runs,
}

impl Outline {
    pub fn new(allowance: Allowance) -> Self {
        Self {
            allowance,
            blocks: Vec::new(),
            tables: Vec::new(),
            kind: Kind::default(),
            marker: String::new(),
            text: Text::default(),
            ended_with_text: false,
            standing: None,
            open_stretch: None,
            runs: Runs::default(),
        }
    }

    /// What is left. A reader checks it between parts, and pays from a copy for what it holds back.
    pub fn allowance(&self) -> &Allowance {
        &self.allowance
    }

    /// Pays for `bytes`, and tells whether they could be afforded.
    pub fn affords(&mut self, bytes: usize) -> bool {
        self.allowance.spend(bytes).is_ok()
    }

    /// Adds to the current block. Runs of white space become one space.
    pub fn text(&mut self, text: &str) {
        self.settle();
        if !self.affords(text.len()) {
            return;
        }
        for c in text.chars() {
            if c.is_whitespace() {
                let letters = &mut self.text.letters;
                if !letters.is_empty() && !letters.ends_with([' ', '\n']) {
                    letters.push(' ');
                }
            } else if !c.is_control() && !matches!(c, SOFT_HYPHEN | '\u{200b}' | '\u{feff}') {
                self.push_ink(c);
            }
        }
    }

    /// Adds to the current block, keeping indentation and line ends.
    pub fn verbatim(&mut self, text: &str) {
        self.settle();
        if !self.affords(text.len()) {
            return;
        }
        for c in text.chars().filter(|&c| !c.is_control() || matches!(c, '\n' | '\t')) {
            match c {
                '\n' if self.text.letters.is_empty() => {}
                _ if c.is_whitespace() => self.text.letters.push(c),
                _ => self.push_ink(c),
            }
        }
    }

    /// Sets the standing of the text to come, in any block or cell, and gives the one before.
    pub fn set_standing(&mut self, standing: Option<Standing>) -> Option<Standing> {
        mem::replace(&mut self.standing, standing)
    }

    /// Gives the standing before, to be set again afterwards.
    pub fn hide_if(&mut self, is_hidden: bool) -> Option<Standing> {
        self.set_standing(if is_hidden { Some(Standing::Hidden) } else { self.standing })
    }

    /// Whether the text to come is hidden as a whole, as that of a hidden slide is.
    pub fn is_hidden(&self) -> bool {
        self.standing == Some(Standing::Hidden)
    }

    /// Says what the file calls the place of the text to come.
    pub fn landmark(&mut self, position: Position) {
        self.settle();
        let (at, landmarks) = (self.text.len(), &mut self.text.landmarks);
        landmarks.pop_if(|last| last.at == at);
        if landmarks.last().is_none_or(|last| last.position != position) {
            landmarks.push(Landmark { at, position });
        }
    }

    /// A stretch opens and closes at ink, so that it is never empty and its marks hug its words.
    fn push_ink(&mut self, c: char) {
        if self.open_stretch != self.standing {
            self.close_stretch();
            self.open_stretch = self.standing;
            if let Some(standing) = self.standing {
                let start = self.text.len();
                self.text.letters.push_str(standing.marks().0);
                let (bytes, words) = (start..start, self.text.len()..self.text.len());
                self.text.stretches.push(Stretch { bytes, words, standing });
            }
        }
        self.push_tracked(c);
    }

    fn close_stretch(&mut self) {
        let Text { letters, stretches, edits, .. } = &mut self.text;
        if let Some((standing, stretch)) = self.open_stretch.take().zip(stretches.last_mut()) {
            stretch.words.end = letters.trim_end().len();
            letters.insert_str(stretch.words.end, standing.marks().1);
            stretch.bytes.end = stretch.words.end + standing.marks().1.len();
            let moves =
                edits.iter_mut().rev().take_while(|it| it.inserted.start >= stretch.words.end);
            moves.for_each(|edit| edit.inserted = stretch.bytes.end..stretch.bytes.end);
        }
    }

    pub fn line_break(&mut self) {
        self.settle();
        let Text { letters, edits, .. } = &mut self.text;
        let end = letters.trim_end_matches(' ').len();
        letters.truncate(end);
        let moves = edits.iter_mut().rev().take_while(|edit| edit.inserted.start > end);
        moves.for_each(|edit| edit.inserted = end..end);
        if !letters.is_empty() && !letters.ends_with("\n\n") {
            letters.push('\n');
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
        if self.affords(marker.len()) {
            self.marker = Vec::from_iter(marker.split_whitespace()).join(" ");
        }
    }

    /// Ends the current block if it has text. An item that opens with a paragraph stays an item.
    pub fn part(&mut self) {
        self.settle();
        if !self.text.letters.trim().is_empty() {
            self.end();
        }
    }

    pub fn end(&mut self) {
        self.settle();
        self.close_stretch();
        let (kind, marker) = (mem::take(&mut self.kind), mem::take(&mut self.marker));
        let mut text = mem::take(&mut self.text);
        text.trim_end();
        self.ended_with_text = text.len() > 0;
        if text.len() == 0 {
            // A paragraph that was deleted whole is shown where the next one starts.
            self.text.edits = text.edits;
            return;
        }
        if !marker.is_empty() {
            let mut marked = Text { letters: format!("{marker} "), ..Text::default() };
            marked.copy(&text, 0..text.len());
            text = marked;
        }
        self.push(Block::Text { kind, text, marker: marker.len() });
    }

    pub fn block(&mut self, kind: Kind, text: &str) {
        self.start(kind);
        self.text(text);
        self.end();
    }

    /// Heads what a document has besides its body. Gives what `end_appendix` takes.
    pub fn start_appendix(&mut self, title: &str) -> usize {
        self.end();
        self.leave_edits();
        let heading = self.blocks.len();
        self.block(Kind::Heading(1), title);
        heading
    }

    /// Takes the heading back if no text came under it.
    pub fn end_appendix(&mut self, heading: usize) {
        self.end();
        if let Some([Block::Text { .. }, under @ ..]) = self.blocks.get(heading..)
            && under.iter().all(|block| block.text().is_none())
        {
            self.blocks.remove(heading);
        }
    }

    /// Deletions that no text follows go to the end of the last that came.
    fn leave_edits(&mut self) {
        if self.text.edits.is_empty() {
            return;
        }
        if let Some(last) = self.blocks.iter_mut().rev().find_map(Block::text_mut) {
            for mut edit in self.text.edits.drain(..) {
                edit.inserted = last.len()..last.len();
                last.edits.push(edit);
            }
        }
    }

    /// Has `write` add blocks of their own. A kind and a marker that wait for text go on waiting.
    pub fn apart(&mut self, write: impl FnOnce(&mut Self)) {
        self.part();
        let waiting = (mem::take(&mut self.kind), mem::take(&mut self.marker));
        write(self);
        self.end();
        (self.kind, self.marker) = waiting;
    }

    /// Leaves the current block open.
    pub fn picture(&mut self) {
        self.mark(Block::Picture, 0);
    }

    /// Has the section count as partly read. Leaves the current block open.
    pub fn unread(&mut self) {
        self.mark(Block::Unread, 0);
    }

    pub fn start_section(&mut self) {
        self.part();
        self.mark(Block::Break, 0);
    }

    /// Starts a slide or a sheet.
    pub fn start_part(&mut self, label: &str) {
        self.part();
        self.mark(Block::Part(label.to_owned()), label.len());
    }

    /// Adds a page of another file as a section of its own.
    pub fn page(&mut self, page: Page) {
        self.end();
        let bytes = page.text.len() + page.label.as_ref().map_or(0, String::len);
        self.mark(Block::Page(Box::new(page)), bytes);
    }

    fn mark(&mut self, block: Block, bytes: usize) {
        if self.affords(1 + bytes) {
            self.blocks.push(block);
        }
    }

    pub fn start_table(&mut self) {
        self.end();
        self.tables.push(Table::new(false));
    }

    /// Starts a table that holds data whatever it looks like.
    pub fn start_sheet(&mut self) {
        self.end();
        self.tables.push(Table::new(true));
    }

    pub fn start_cell(&mut self) {
        self.start_cell_with(Traits::default());
    }

    pub fn start_cell_with(&mut self, traits: Traits) {
        self.end();
        if self.affords(BETWEEN_CELLS.len() + traits.columns)
            && let Some(table) = self.tables.last_mut()
        {
            table.start_cell(traits);
        }
    }

    /// For formats that leave out the places which a cell above covers.
    pub fn skip_covered_cells(&mut self) {
        while self.tables.last().is_some_and(Table::is_next_cell_covered) && self.affords(0) {
            self.start_cell();
        }
    }

    pub fn end_row(&mut self) {
        self.end();
        let blocks = self.tables.last_mut().map(Table::end_row).unwrap_or_default();
        blocks.into_iter().for_each(|block| self.push(block));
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
        let blocks = self.tables.pop().map(|mut table| table.take_blocks()).unwrap_or_default();
        blocks.into_iter().for_each(|block| self.push(block));
    }

    pub fn open_tables(&self) -> usize {
        self.tables.len()
    }

    pub fn finish(mut self) -> Result<Vec<Block>> {
        self.allowance.check()?;
        while !self.tables.is_empty() {
            self.end_table();
        }
        self.end();
        self.leave_edits();
        for at in 0..self.blocks.len() {
            if let (before, [Block::Table(text, grid), ..]) = self.blocks.split_at_mut(at) {
                let before = before
                    .iter()
                    .rev()
                    .filter(|block| !matches!(block, Block::Picture | Block::Unread));
                let above = before.map_while(|block| match block {
                    Block::Text { text, .. } => Some(&*text.letters),
                    _ => None,
                });
                grid.unit = units::of(&text.letters, grid, above);
                table::spread(text, grid, &mut self.allowance)?;
            }
        }
        Ok(self.blocks)
    }

    fn push(&mut self, block: Block) {
        self.latest_blocks().push(block);
    }

    /// Those of the open cell, or else of the document.
    fn latest_blocks(&mut self) -> &mut Vec<Block> {
        let cell = self.tables.iter_mut().rev().find_map(Table::open_cell);
        cell.unwrap_or(&mut self.blocks)
    }
}
