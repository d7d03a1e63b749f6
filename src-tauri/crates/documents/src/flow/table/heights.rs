//! The heights of merged cells in Word's formats, which mark each cell that goes on with the one above.

use std::{collections::HashMap, mem};

/// Takes a table's rows from the bottom up.
#[derive(Default)]
pub(in crate::flow) struct Heights {
    /// By column, how many rows are joined to the present row, and how many to the next one up.
    below: HashMap<usize, usize>,
    above: HashMap<usize, usize>,
}

impl Heights {
    pub fn start_row(&mut self) {
        self.below = mem::take(&mut self.above);
    }

    /// How many rows a cell covers, from its own down.
    pub fn of(&mut self, column: usize, joins_above: bool) -> usize {
        let rows = 1 + self.below.get(&column).unwrap_or(&0);
        if joins_above {
            self.above.insert(column, rows);
        }
        rows
    }
}
