//! Where the cells of a Word table stand.

use super::styles::is_on;
use crate::flow::{outline::Traits, table::Heights, xml::Element};

/// The cells of each row, with their columns.
pub(super) fn placed<'a>(rows: &[&'a Element]) -> Vec<Vec<(usize, &'a Element, Traits)>> {
    let count =
        |element: &Element, path: [&str; 2]| Some(element.at(&path)?.number("val")?.min(64));
    let mut heights = Heights::default();
    let mut placed = Vec::with_capacity(rows.len());
    for row in rows.iter().rev() {
        heights.start_row();
        let is_header = is_on(row, &["trPr", "tblHeader"]);
        let mut column = count(row, ["trPr", "gridBefore"]).unwrap_or(0);
        let mut cells = Vec::new();
        for cell in row.all("tc") {
            let columns = count(cell, ["tcPr", "gridSpan"]).unwrap_or(1).max(1);
            let merge = cell.at(&["tcPr", "vMerge"]);
            let rows =
                heights.of(column, merge.is_some_and(|it| it.attribute("val") != Some("restart")));
            cells.push((column, cell, Traits { columns, rows, is_header, raw: None }));
            column += columns;
        }
        placed.push(cells);
    }
    placed.reverse();
    placed
}
