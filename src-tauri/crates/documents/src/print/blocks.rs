//! Rows to blocks, each read from top to bottom, and the order of the blocks.

use super::rows::Row;

/// More than the distance between double-spaced lines.
const BLOCK_GAP: f32 = 3.0;
/// A page with more blocks than this is a drawing, and has no order to find.
const MOST_BLOCKS: usize = 300;

pub(super) struct Block {
    /// Never empty.
    pub rows: Vec<Row>,
    /// Left, first baseline, right and last baseline.
    bounds: [f32; 4],
}

pub(super) fn arrange(rows: Vec<Row>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for row in rows {
        let bounds @ [left, top, right, bottom] = row.bounds();
        let em = row.first().size;
        if let Some(Block { rows, bounds: [l, _, r, b] }) = blocks.last_mut()
            && (-0.3 * em..BLOCK_GAP * em).contains(&(top - *b))
            && left < *r
            && *l < right
        {
            (*l, *r, *b) = (l.min(left), r.max(right), b.max(bottom));
            rows.push(row);
        } else {
            blocks.push(Block { rows: vec![row], bounds });
        }
    }
    if blocks.len() > MOST_BLOCKS { blocks } else { in_reading_order(blocks) }
}

/// The heads of a table's columns claim the table's whole width, so that they wait for its title.
fn claimed_bounds(block: &Block, blocks: &[Block]) -> [f32; 4] {
    let [left, top, right, bottom] = block.bounds;
    let is_row = |row: &Row| row.cells.len() > 1;
    let reach = 2.0 * BLOCK_GAP * block.rows[0].first().size;
    let is_its_table = |other: &&Block| {
        let [l, t, r, _] = other.bounds;
        (bottom..bottom + reach).contains(&t)
            && l < left
            && left < r
            && other.rows.iter().any(is_row)
    };
    let table = blocks.iter().find(is_its_table).filter(|_| block.rows.iter().all(is_row));
    table.map_or(block.bounds, |table| [table.bounds[0], top, right, bottom])
}

/// Keeps the order of drawing, except that a block waits for those above it: a footer is often
/// drawn first, and a title last.
fn in_reading_order(blocks: Vec<Block>) -> Vec<Block> {
    let bounds: Vec<_> = blocks.iter().map(|block| claimed_bounds(block, &blocks)).collect();
    let precedes = |a: usize, b: usize| {
        let ([al, at, ar, ab], [bl, bt, br, bb]) = (bounds[a], bounds[b]);
        let above = ab < bt && al < br && bl < ar;
        let earlier_column = a < b && ar <= bl && at <= bb && bt <= ab;
        above || earlier_column
    };
    let all = 0..blocks.len();
    let mut waits: Vec<_> =
        all.clone().map(|b| all.clone().filter(|&a| precedes(a, b)).count()).collect();
    let mut waiting: Vec<_> = blocks.into_iter().enumerate().collect();
    let mut ordered = Vec::with_capacity(waiting.len());
    while !waiting.is_empty() {
        let (done, block) =
            waiting.remove(waiting.iter().position(|(at, _)| waits[*at] == 0).unwrap_or(0));
        for (at, _) in waiting.iter().filter(|(at, _)| precedes(done, *at)) {
            waits[*at] -= 1;
        }
        ordered.push(block);
    }
    ordered
}
