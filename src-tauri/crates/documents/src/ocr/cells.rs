//! The cells of ruled tables, which OCR reads as lines across the whole table.

use std::collections::BTreeMap;

use image::GrayImage;

use super::{Line, area::Area, level::Level};

/// Beside a cell of more lines, the lines are more likely rows that have no rules between them.
const TALLEST_CELL: usize = 6;

/// One line that is centred beside two is level with neither, and OCR runs the three together.
/// So each centred cell is raised to its row's first line while it is read.
pub(super) struct Raised(Vec<(Area, u32)>);

impl Raised {
    pub fn new(image: &mut GrayImage, tables: &[Area], level: &Level) -> Self {
        let letter = level.ink.letter;
        // Each cell with the bounds of its letters, row by row.
        let mut cells = BTreeMap::<(u32, u32), (Area, Area)>::new();
        for &mark in &level.ink.letters {
            if let Some(table) = tables.iter().find(|table| table.holds(mark.centre())) {
                let cell = level.rules.cell(mark.centre());
                let (left, right) = (cell.left.max(table.left), cell.right.min(table.right));
                let cell = Area { left, right, ..cell };
                let (_, ink) = cells.entry((cell.top, left)).or_insert((cell, mark));
                *ink = ink.with(mark);
            }
        }
        let cells: Vec<_> = cells.into_values().collect();
        let mut raised = Vec::new();
        for row in cells.chunk_by(|a, b| b.0.top - a.0.top < letter) {
            let first_line = row.iter().map(|(_, ink)| ink.top).min().unwrap_or(0);
            for &(cell, ink) in row {
                let (above, below) =
                    (ink.top.saturating_sub(cell.top), cell.bottom.saturating_sub(ink.bottom));
                let by = (ink.top - first_line).min(above);
                if by > letter / 2 && above.abs_diff(below) < 2 * letter {
                    let rows: Vec<_> = cell.rows(image).collect();
                    for (to, from) in rows.iter().zip(rows.iter().skip(by as usize)) {
                        (**image).copy_within(from.clone(), to.start);
                    }
                    Area { top: cell.bottom - by, ..cell }.fill(image, 255);
                    raised.push((cell, by));
                }
            }
        }
        Self(raised)
    }

    /// Puts the words back where the picture has them.
    pub fn lower(&self, rows: &mut [Line]) {
        for word in rows.iter_mut().flatten() {
            if let Some((_, by)) = self.0.iter().find(|(cell, _)| cell.holds(word.area().centre()))
            {
                word.edges[1] += *by as f32;
                word.edges[3] += *by as f32;
            }
        }
    }
}

/// Parts a table's lines at its rules, and keeps together the lines of each cell.
pub(super) fn in_order(rows: Vec<Line>, level: &Level) -> Vec<Line> {
    struct Piece {
        /// Where its cell starts.
        top: u32,
        left: u32,
        words: Line,
    }
    let mut pieces: Vec<Piece> = Vec::new();
    for row in rows {
        let start = pieces.len();
        for word in row {
            let Area { left, top, .. } = level.rules.cell(word.area().centre());
            match pieces[start..].last_mut() {
                Some(last) if (last.top, last.left) == (top, left) => last.words.push(word),
                _ => pieces.push(Piece { top, left, words: vec![word] }),
            }
        }
    }
    // A cell that spans rows is read with the first of them.
    pieces.sort_by_key(|piece| piece.top);
    let is_figure =
        |piece: &Piece| !piece.words.iter().any(|it| it.text.contains(char::is_alphabetic));
    let is_leftwards = super::words::reads_leftwards(pieces.iter().flat_map(|it| &it.words));
    for row in pieces.chunk_by_mut(|a, b| b.top - a.top < level.ink.letter) {
        let mut cells: Vec<&Piece> = row.iter().collect();
        cells.sort_by_key(|piece| piece.left);
        let is_column = |cell: &[&Piece]| {
            cell.len() > TALLEST_CELL || cell.iter().filter(|piece| is_figure(piece)).count() > 1
        };
        if !cells.chunk_by(|a, b| a.left == b.left).any(is_column) {
            row.sort_by_key(|piece| if is_leftwards { u32::MAX - piece.left } else { piece.left });
        }
    }
    pieces.into_iter().map(|piece| piece.words).collect()
}
