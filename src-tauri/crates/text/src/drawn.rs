//! A page's blocks, ready to be drawn by one who parses nothing.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Block, BlockKind, Cell, Change, Grid, Page, Revision, Standing,
    changes::Deletions,
    page::{between, common, touched, trimmed},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Drawn {
    Text {
        look: Look,
        /// A heading's level or a clause's depth, from 1, and else 0.
        level: u8,
        marker: Vec<Run>,
        runs: Vec<Run>,
        /// When it begins in a recording, such as "12:05".
        #[serde(default)]
        time: Option<String>,
    },
    /// As in HTML: a row has a cell for each column that no cell from above covers. The `unit`
    /// is left out where the header or the line above says it.
    Table { unit: Option<String>, header_rows: usize, rows: Vec<Vec<DrawnCell>> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Heading,
    Clause,
    Item,
    Paragraph,
    Code,
    Comment,
    Furniture,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct DrawnCell {
    pub runs: Vec<Run>,
    pub columns: usize,
    pub rows: usize,
    /// Whether it has text and no letters, as an amount has, or a dash that stands for one.
    pub is_figure: bool,
}

/// Letters that stand side by side in the page's text, and are of one standing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Run {
    /// Where they start there, in UTF-16 units as JavaScript counts.
    pub start: usize,
    pub text: String,
    pub standing: Option<Standing>,
    /// Only the viewer is given tracked changes.
    #[serde(default)]
    pub change: Option<Change>,
}

impl Page {
    /// Of a table, each row that `bytes` touch is drawn whole, under the header.
    pub fn drawn(&self, bytes: &Range<usize>) -> Vec<Drawn> {
        let mut pen = Pen::new(self, &[]);
        self.blocks_in(bytes).iter().map(|block| pen.block(block, bytes)).collect()
    }

    /// All of the page, with its tracked changes.
    pub fn drawn_with_changes(&self) -> Vec<Drawn> {
        let (mut pen, mut drawn) = (Pen::new(self, &self.structure.revisions), Vec::new());
        for block in &self.structure.blocks {
            // What went from before a clause's number or a table was no part of those.
            let is_closed = block.marker.is_some() || matches!(block.kind, BlockKind::Table(_));
            drawn.extend(pen.deleted_paragraphs(|Revision { inserted, deleted, .. }| {
                let is_apart = inserted.is_empty() && (is_closed || deleted.contains('\n'));
                inserted.start < block.bytes.start + usize::from(is_apart)
            }));
            drawn.push(pen.block(block, &(0..self.text.len())));
        }
        drawn.extend(pen.deleted_paragraphs(|_| true));
        drawn
    }
}

/// Moves only forward through a page, and keeps count of both bytes and UTF-16 units.
struct Pen<'a> {
    page: &'a Page,
    byte: usize,
    unit: usize,
    /// Those that are drawn.
    revisions: &'a [Revision],
    deletions: Deletions<'a>,
}

impl<'a> Pen<'a> {
    fn new(page: &'a Page, revisions: &'a [Revision]) -> Self {
        Self { page, byte: 0, unit: 0, revisions, deletions: Deletions::of(revisions) }
    }

    fn deleted_paragraphs(&mut self, is_due: impl Fn(&Revision) -> bool) -> Vec<Drawn> {
        let paragraph = |run: Run| Drawn::Text {
            look: Look::Paragraph,
            level: 0,
            marker: Vec::new(),
            runs: vec![Run { text: run.text.trim().into(), ..run }],
            time: None,
        };
        self.deletions.take(self.unit, is_due).into_iter().map(paragraph).collect()
    }

    fn block(&mut self, block: &Block, bytes: &Range<usize>) -> Drawn {
        let (look, level) = match &block.kind {
            BlockKind::Table(grid) => return self.table(grid, bytes),
            BlockKind::Heading { level } => (Look::Heading, *level),
            BlockKind::Clause { depth } => (Look::Clause, *depth),
            BlockKind::Item => (Look::Item, 0),
            BlockKind::Paragraph => (Look::Paragraph, 0),
            BlockKind::Code => (Look::Code, 0),
            BlockKind::Comment => (Look::Comment, 0),
            BlockKind::Furniture => (Look::Furniture, 0),
        };
        let Range { start, end } = block.bytes;
        let (marker, rest) = match &block.marker {
            Some(marker) => (start..marker.end, trimmed(&self.page.text, marker.end..end)),
            None => (start..start, start..end),
        };
        let mut marker = self.runs(common(&marker, bytes));
        if let ([only], Look::Item) = (&mut marker[..], look)
            && matches!(&*only.text, "-" | "*")
        {
            only.text = "•".into();
        }
        let time = self.page.time_at(start.max(bytes.start));
        Drawn::Text { look, level, marker, runs: self.runs_to_end(common(&rest, bytes)), time }
    }

    fn table(&mut self, grid: &Grid, bytes: &Range<usize>) -> Drawn {
        let body = touched(&grid.rows, bytes, |row| &row.bytes);
        let shown = (0..grid.header_rows).chain(body.start.max(grid.header_rows)..body.end);
        let shown = Vec::from_iter(shown);
        let cells = || grid.rows.iter().flat_map(|row| &row.cells);
        // A column in which no cell starts would only take room.
        let mut columns = Vec::from_iter(cells().map(|cell| cell.columns.start));
        columns.sort_unstable();
        columns.dedup();
        let column = |number: u16| columns.partition_point(|&start| start < number);

        // A cell goes into the first of its rows that is shown.
        let mut placed = vec![Vec::new(); shown.len()];
        for (at, row) in grid.rows.iter().enumerate() {
            for Cell { bytes, columns, height, .. } in &row.cells {
                let [first, end] = [at, at + usize::from(*height).max(1)]
                    .map(|row| shown.partition_point(|&it| it < row));
                if first < end {
                    let (runs, start) = (self.runs_to_end(bytes.clone()), column(columns.start));
                    let letters = || runs.iter().flat_map(|run| run.text.chars());
                    let is_figure = !runs.is_empty() && !letters().any(char::is_alphabetic);
                    let (columns, rows) = (column(columns.end) - start, end - first);
                    placed[first].push((start, DrawnCell { runs, columns, rows, is_figure }));
                }
            }
        }
        let mut covered = vec![0; columns.len()];
        let rows = placed.into_iter().map(|cells| with_empty_cells(cells, &mut covered)).collect();
        let top = grid.rows.first().map_or(0, |row| row.bytes.start);
        let above = self.page.blocks_in(&(bytes.start.min(top)..top)).last();
        let above = above.filter(|_| bytes.start < top).map(|block| common(&block.bytes, bytes));
        let header = grid.rows[..grid.header_rows].iter().map(|row| row.bytes.clone());
        let says = |unit: &String| {
            above.into_iter().chain(header).any(|it| self.page.text[it].contains(unit))
        };
        let unit = grid.unit.clone().filter(|unit| !says(unit));
        Drawn::Table { unit, header_rows: grid.header_rows, rows }
    }

    /// With what was deleted just after them.
    fn runs_to_end(&mut self, bytes: Range<usize>) -> Vec<Run> {
        let (end, mut runs) = (bytes.end, self.runs(bytes));
        runs.extend(self.deletions.take(self.unit, |it| it.inserted.start <= end));
        runs
    }

    fn runs(&mut self, bytes: Range<usize>) -> Vec<Run> {
        let (page, mut runs) = (self.page, Vec::new());
        for seen in between(bytes.clone(), page.marks(&bytes)) {
            let mut at = seen.start;
            for stretch in page.stretches_in(&seen) {
                let own = common(&stretch.bytes, &seen);
                runs.extend(self.revised(at..own.start, None));
                runs.extend(self.revised(own.clone(), Some(stretch.standing)));
                at = own.end;
            }
            runs.extend(self.revised(at..seen.end, None));
        }
        runs
    }

    /// Letters of one standing, cut where tracked changes begin and end.
    fn revised(&mut self, bytes: Range<usize>, standing: Option<Standing>) -> Vec<Run> {
        let (revisions, mut runs, mut at) = (self.revisions, Vec::new(), bytes.start);
        while at < bytes.end {
            runs.extend(self.deletions.take(self.unit, |it| it.inserted.start <= at));
            let next = revisions.get(revisions.partition_point(|it| it.inserted.end <= at));
            let (end, change) = match next {
                Some(Revision { inserted, author, .. }) if inserted.start <= at => {
                    (inserted.end, Some(Change { is_deletion: false, author: author.clone() }))
                }
                next => (next.map_or(bytes.end, |it| it.inserted.start), None),
            };
            let own = at..end.min(bytes.end);
            self.unit += self.page.text[self.byte..at].encode_utf16().count();
            (self.byte, at) = (at, own.end);
            runs.push(Run { start: self.unit, text: self.page.text[own].into(), standing, change });
        }
        runs
    }
}

/// Takes each cell with its first column. `covered` has, for each column, how many rows from this
/// one on belong to a cell from above.
fn with_empty_cells(mut cells: Vec<(usize, DrawnCell)>, covered: &mut [usize]) -> Vec<DrawnCell> {
    cells.sort_by_key(|cell| cell.0);
    let mut cells = cells.into_iter().peekable();
    let (mut row, mut empty) = (Vec::new(), 0);
    let blank = |columns| DrawnCell { runs: Vec::new(), columns, rows: 1, is_figure: false };
    for column in 0..covered.len() {
        let cell = cells.next_if(|cell| cell.0 <= column);
        if cell.is_none() && covered[column] == 0 {
            empty += 1;
            continue;
        }
        row.extend((empty > 0).then(|| blank(std::mem::take(&mut empty))));
        if let Some((start, cell)) = cell {
            covered[start..start + cell.columns].fill(cell.rows);
            row.push(cell);
        }
    }
    row.extend((empty > 0).then(|| blank(empty)));
    row.extend(cells.map(|cell| cell.1));
    covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
    row
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::page;

    /// Each row, with a cell as its text, its width and its height.
    fn rows(page: &Page, words: &str) -> Vec<String> {
        let start = page.text.find(words).unwrap();
        let [Drawn::Table { rows, .. }] = &page.drawn(&(start..start + words.len()))[..] else {
            panic!("no table")
        };
        let cell = |it: &DrawnCell| {
            let text = String::from_iter(it.runs.iter().map(|run| &*run.text));
            format!("{text}:{}x{}", it.columns, it.rows)
        };
        rows.iter().map(|row| Vec::from_iter(row.iter().map(cell)).join(" ")).collect()
    }

    #[test]
    fn a_row_is_drawn_whole_with_the_header_and_the_cell_that_reaches_it_from_above() {
        let mut page = page("TH Site | A | B\nT North | 1 | 2\nT  | 3 | 4\nT  |  | 5");
        let BlockKind::Table(grid) = &mut page.structure.blocks[0].kind else { panic!() };
        grid.rows[1].cells[0].height = 2;

        let header = "Site:1x1 A:1x1 B:1x1";
        assert_eq!(rows(&page, "3"), [header, "North:1x1 3:1x1 4:1x1"]);
        let all = [header, "North:1x2 1:1x1 2:1x1", "3:1x1 4:1x1", ":2x1 5:1x1"];
        assert_eq!(rows(&page, &page.text), all);
    }

    #[test]
    fn runs_have_no_marks_and_start_where_javascript_finds_them() {
        let page = page("C1 {4.} Pay 😀 ~~900~~ 950");
        let [Drawn::Text { marker, runs, .. }] = &page.drawn(&(0..page.text.len()))[..] else {
            panic!()
        };
        let runs = marker.iter().chain(runs).map(|run| (run.start, &*run.text, run.standing));
        let struck = Some(Standing::Struck);
        assert_eq!(
            Vec::from_iter(runs),
            [(0, "4.", None), (3, "Pay 😀 ", None), (12, "900", struck), (17, " 950", None)]
        );
    }

    #[test]
    fn tracked_changes_are_drawn_where_they_stood_and_only_for_the_viewer() {
        let mut page = page("P Pay 950 a month\nC1 {5.} No pets");
        let revision = |(inserted, deleted): (Range<usize>, &str)| Revision {
            inserted,
            deleted: deleted.into(),
            author: None,
        };
        let changes = [(4..7, "900"), (15..15, " in cash"), (17..17, "4. Keys"), (23..27, "")];
        page.structure.revisions = changes.map(revision).into();
        let shown = |blocks: Vec<Drawn>| {
            let run = |Run { text, change, .. }: &Run| match change {
                Some(Change { is_deletion: true, .. }) => format!("-({text})"),
                Some(_) => format!("+({text})"),
                None => text.clone(),
            };
            let block = |block: &Drawn| {
                let Drawn::Text { marker, runs, .. } = block else { panic!() };
                String::from_iter(marker.iter().chain(runs).map(run))
            };
            Vec::from_iter(blocks.iter().map(block))
        };
        assert_eq!(
            shown(page.drawn_with_changes()),
            ["Pay -(900)+(950) a month-( in cash)", "-(4. Keys)", "5.No +(pets)"]
        );
        assert_eq!(shown(page.drawn(&(0..page.text.len()))), ["Pay 950 a month", "5.No pets"]);
    }
}
