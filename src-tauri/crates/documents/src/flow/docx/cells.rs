//! Where the cells of a Word table stand.

use std::collections::HashMap;

use super::styles::is_on;
use crate::flow::{outline::Traits, xml::Element};

/// The cells of each row, with their columns. Word marks each cell that goes on with the one above,
/// so heights are counted from the bottom.
pub(super) fn placed<'a>(rows: &[&'a Element]) -> Vec<Vec<(usize, &'a Element, Traits)>> {
    let count =
        |element: &Element, path: [&str; 2]| Some(element.at(&path)?.number("val")?.min(64));
    let mut merged_below = HashMap::new();
    let mut placed = Vec::with_capacity(rows.len());
    for row in rows.iter().rev() {
        let below = std::mem::take(&mut merged_below);
        let is_header = is_on(row, &["trPr", "tblHeader"]);
        let mut column = count(row, ["trPr", "gridBefore"]).unwrap_or(0);
        let mut cells = Vec::new();
        for cell in row.all("tc") {
            let columns = count(cell, ["tcPr", "gridSpan"]).unwrap_or(1).max(1);
            let rows = 1 + below.get(&column).unwrap_or(&0);
            if cell.at(&["tcPr", "vMerge"]).is_some_and(|it| it.attribute("val") != Some("restart"))
            {
                merged_below.insert(column, rows);
            }
            cells.push((column, cell, Traits { columns, rows, is_header, raw: None }));
            column += columns;
        }
        placed.push(cells);
    }
    placed.reverse();
    placed
}
