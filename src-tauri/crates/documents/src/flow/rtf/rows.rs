//! The rows of RTF's tables. A cell's height and width show only among the rows below it, so they
//! are all read before the text.

use std::mem;

use super::tree::{self, Node};
use crate::flow::table::Heights;

/// In twentieths of a point. Edges this close are the same, and differ by a border's width.
const SAME_EDGE: i64 = 30;
/// Word's own limit.
const MOST_CELLS: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    right: i64,
    goes_on_above: bool,
    goes_on_left: bool,
    /// The number of its colour.
    pub shading: Option<i32>,
    pub has_pattern: bool,
    pub column: usize,
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    pub is_header: bool,
    pub cells: Vec<Cell>,
}

/// One for each `\row` of a story: the body, a header or a text box.
pub(super) fn of(story: &[Node]) -> Vec<Row> {
    let mut scan = Scan::default();
    scan.group(story);
    scan.end_table();
    scan.rows
}

#[derive(Default)]
struct Scan {
    rows: Vec<Row>,
    /// Where in `rows` the open table starts.
    table: usize,
    row: Row,
    cell: Cell,
    in_table: bool,
}

impl Scan {
    fn group(&mut self, nodes: &[Node]) {
        let mut is_optional = false;
        for node in nodes {
            let (word, number) = match node {
                Node::Group(inner) if tree::name(inner) != "listtext" => {
                    self.group(inner);
                    continue;
                }
                Node::Word(word, number) => (*word, *number),
                _ => continue,
            };
            match word {
                "*" => is_optional = true,
                _ if is_optional || super::is_apart(word) => return,
                "trowd" => (self.row, self.cell) = Default::default(),
                "trhdr" => self.row.is_header = true,
                "clvmrg" => self.cell.goes_on_above = true,
                "clmrg" => self.cell.goes_on_left = true,
                "clcbpat" | "clcbpatraw" => self.cell.shading = number,
                "clshdng" => self.cell.has_pattern = number > Some(0),
                "cellx" if self.row.cells.len() < MOST_CELLS => {
                    let right = number.unwrap_or(0).into();
                    self.row.cells.push(Cell { right, ..mem::take(&mut self.cell) });
                }
                "row" => self.rows.push(self.row.clone()),
                "intbl" | "pard" => self.in_table = word == "intbl",
                "par" if !self.in_table => self.end_table(),
                _ => {}
            }
        }
    }

    fn end_table(&mut self) {
        let start = mem::replace(&mut self.table, self.rows.len());
        let rows = &mut self.rows[start..];
        let mut edges = Vec::from_iter(rows.iter().flat_map(|row| &row.cells).map(|it| it.right));
        edges.sort_unstable();
        edges.dedup_by(|next, kept| *next - *kept <= SAME_EDGE);
        // Rows whose widths were dragged apart have cells that are no wider in columns.
        let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_even = rows.iter().all(|row| row.cells.len() == widest);
        let has_grid = !is_even && edges.len() <= MOST_CELLS;

        let mut heights = Heights::default();
        for row in rows.iter_mut().rev() {
            heights.start_row();
            let mut column = 0;
            for cell in &mut row.cells {
                let end = edges.partition_point(|&edge| edge <= cell.right);
                let end = if has_grid { end.max(column + 1) } else { column + 1 };
                (cell.column, cell.columns) = (column, end - column);
                cell.rows = heights.of(column, cell.goes_on_above);
                column = end;
            }
            for at in (1..row.cells.len()).rev() {
                if row.cells[at].goes_on_left {
                    row.cells[at - 1].columns += mem::replace(&mut row.cells[at].columns, 1);
                }
            }
        }
    }
}
