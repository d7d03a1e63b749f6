//! A merged cell's value in each of the rows or columns that it speaks for, since the model is
//! given rows as lines of text, and often only some of them.

use std::{collections::BTreeMap, mem};

use carrel_text::{Cell, Grid, Row};

use super::part_cells;
use crate::{
    allowance::Allowance,
    flow::{Result, block::Text},
};

/// In bytes. A longer cell is a note beside its rows, and is given once.
const LONGEST_REPEATED: usize = 500;

pub(in crate::flow) fn spread(
    text: &mut Text,
    grid: &mut Grid,
    allowance: &mut Allowance,
) -> Result<()> {
    let before = allowance.left();
    across(&mut grid.rows[..grid.header_rows], allowance)?;
    down(&mut grid.rows, grid.header_rows, allowance)?;
    if allowance.left() < before {
        rewrite(text, &mut grid.rows, allowance)?;
    }
    Ok(())
}

/// Where a header has several groups of columns, each column gets its group's name.
fn across(header: &mut [Row], allowance: &mut Allowance) -> Result<()> {
    for at in (1..header.len()).rev() {
        let (above, below) = header.split_at_mut(at);
        let (groups, below) = (&mut above[at - 1].cells, &below[0].cells);
        if groups.iter().filter(|cell| cell.columns.start > 0).count() < 2 {
            continue;
        }
        for group in mem::take(groups) {
            let first = below.partition_point(|cell| cell.columns.start < group.columns.start);
            let end = below.partition_point(|cell| cell.columns.start < group.columns.end);
            let starts = below[first..end].iter().skip(1).map(|cell| cell.columns.start);
            let mut start = group.columns.start;
            for end in starts.filter(|_| group.bytes.len() <= LONGEST_REPEATED) {
                allowance.spend(group.bytes.len())?;
                groups.push(Cell { columns: mem::replace(&mut start, end)..end, ..group.clone() });
            }
            groups.push(Cell { columns: start..group.columns.end, ..group });
        }
    }
    Ok(())
}

/// A cell of the header stays as tall as it is, since the header is always given whole.
fn down(rows: &mut [Row], header_rows: usize, allowance: &mut Allowance) -> Result<()> {
    // By first column, each with the first row that it doesn't reach.
    let mut reaching = BTreeMap::<u16, (Cell, usize)>::new();
    for (at, row) in rows.iter_mut().enumerate().skip(header_rows) {
        reaching.retain(|_, (cell, end)| {
            let next = row.cells.partition_point(|it| it.columns.end <= cell.columns.start);
            at < *end && row.cells.get(next).is_none_or(|it| it.columns.start >= cell.columns.end)
        });
        allowance.spend(reaching.values().map(|(cell, _)| cell.bytes.len()).sum())?;
        let copies =
            Vec::from_iter(reaching.values().map(|(cell, _)| Cell { height: 0, ..cell.clone() }));
        for cell in &mut row.cells {
            if cell.height > 1 && cell.bytes.len() <= LONGEST_REPEATED {
                let end = at + usize::from(mem::replace(&mut cell.height, 1));
                reaching.insert(cell.columns.start, (cell.clone(), end));
            }
        }
        row.cells.extend(copies);
        row.cells.sort_by_key(|cell| cell.columns.start);
    }
    Ok(())
}

/// Gives each cell bytes of its own, in order.
fn rewrite(text: &mut Text, rows: &mut [Row], allowance: &mut Allowance) -> Result<()> {
    let old = mem::take(text);
    for (at, row) in rows.iter_mut().enumerate() {
        text.letters.push_str(if at > 0 { "\n" } else { "" });
        let (start, mut column) = (text.len(), 0);
        for cell in &mut row.cells {
            for _ in mem::replace(&mut column, cell.columns.start)..cell.columns.start {
                part_cells(text, start);
            }
            cell.bytes = text.copy(&old, cell.bytes.clone());
        }
        allowance.spend(usize::from(column))?;
        row.bytes = start..text.len();
    }
    Ok(())
}
