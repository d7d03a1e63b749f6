//! A table's lines. They part cells that a gap alone is too narrow to, and show which are merged.

use hayro::kurbo::{Point, Rect};

use super::marks::area_of;
use crate::print::Glyph;

/// Lines that are nearer, in points, meet.
const SLACK: f64 = 1.5;
/// With more lines in one direction, no merged cells are looked for.
const MOST_RULES: usize = 1500;
/// More glyphs are a panel of text beside a table, and not a value that its rows share.
const LONGEST_VALUE: usize = 80;

pub(super) struct Rules {
    /// From the left.
    upright: Vec<Rect>,
    level: Vec<Rect>,
}

impl Rules {
    pub fn of(rules: &[Rect]) -> Self {
        let (mut upright, level): (Vec<Rect>, _) =
            rules.iter().partition(|rule| rule.height() > rule.width());
        upright.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        Self { upright, level }
    }

    /// Marks each upright glyph that has a rule between itself and the one before.
    pub fn part_cells(&self, glyphs: &mut [Glyph]) {
        for at in 1..glyphs.len() {
            let (before, glyph) = (&glyphs[at - 1], &glyphs[at]);
            if glyph.angle != 0 || glyph.left - before.right < 0.3 * glyph.size {
                continue;
            }
            let first = self.upright.partition_point(|rule| rule.x0 < before.right.into());
            let mut between =
                self.upright[first..].iter().take_while(|rule| rule.x0 < glyph.left.into());
            let (top, bottom) = (glyph.baseline - 0.6 * glyph.size, glyph.baseline);
            glyphs[at].starts_cell =
                between.any(|rule| rule.y0 < top.into() && rule.y1 > bottom.into());
        }
    }

    /// Writes the value of a cell that stands beside several rows into each of them.
    pub fn share_merged_cells(&self, glyphs: &mut Vec<Glyph>) {
        if self.upright.len().max(self.level.len()) > MOST_RULES {
            return;
        }
        let mut merged: Vec<(Rect, f64, Vec<f64>)> = Vec::new();
        for rule in &self.level {
            for (end, side) in [(rule.x0, -1.0), (rule.x1, 1.0)] {
                let Some(cell) = self.cell_that_stops(Point::new(end, rule.y0), side) else {
                    continue;
                };
                match merged.iter_mut().find(|(known, ..)| known.contains(cell.center())) {
                    Some((.., dividers)) => dividers.push(rule.y0),
                    None => merged.push((cell, -side, vec![cell.y0, rule.y0, cell.y1])),
                }
            }
        }
        for (cell, towards_rows, mut edges) in merged {
            edges.sort_by(f64::total_cmp);
            edges.dedup_by(|a, b| (*a - *b).abs() < SLACK);
            if let Some(rows) = self.rows_beside(cell, towards_rows, &edges) {
                share(cell, &rows, glyphs);
            }
        }
    }

    /// The closed cells between `edges` on one side of a cell. A diagram's boxes have none.
    fn rows_beside(&self, cell: Rect, side: f64, edges: &[f64]) -> Option<Vec<Rect>> {
        let (wall, back) = if side > 0.0 { (cell.x1, cell.x0) } else { (cell.x0, cell.x1) };
        let inside = wall + side * 3.0 * SLACK;
        let is_ruled = |&y: &f64| {
            self.level
                .iter()
                .any(|it| (it.y0 - y).abs() < SLACK && it.x0 < inside && inside < it.x1)
        };
        let row = |pair: &[f64]| {
            let y = pair[0].midpoint(pair[1]);
            let walls = self.upright.iter().filter(|it| it.y0 < y && y < it.y1).map(|it| it.x0);
            let is_walled = |x: f64| walls.clone().any(|wall| (wall - x).abs() < SLACK);
            let beyond = walls.clone().map(|x| (x - inside) * side).filter(|&far| far > 0.0);
            let far = inside + side * beyond.min_by(f64::total_cmp)?;
            (is_walled(wall) && is_walled(back))
                .then(|| Rect::from_points((wall, pair[0]), (far, pair[1])))
        };
        edges.iter().all(is_ruled).then(|| edges.windows(2).map(row).collect())?
    }

    /// The closed cell that a level rule ends at, on its left (-1) or its right (1).
    fn cell_that_stops(&self, end: Point, side: f64) -> Option<Rect> {
        let passes = |rule: &&Rect| rule.y0 - SLACK < end.y && end.y < rule.y1 + SLACK;
        let first = self.upright.partition_point(|rule| rule.x0 < end.x - SLACK);
        let mut walls = self.upright[first..].iter().take_while(|rule| rule.x0 < end.x + SLACK);
        walls.find(passes)?;

        let inside = end.x + side * 3.0 * SLACK;
        let across = self.level.iter().filter(|rule| rule.x0 < inside && inside < rule.x1);
        let heights = across.map(|rule| rule.y0);
        let top = heights.clone().filter(|&y| y < end.y + SLACK).max_by(f64::total_cmp)?;
        let bottom = heights.filter(|&y| y > end.y).min_by(f64::total_cmp)?;
        let far = self.upright.iter().filter(passes).map(|rule| (rule.x0 - inside) * side);
        let far = inside + side * far.filter(|&far| far > 0.0).min_by(f64::total_cmp)?;
        (top < end.y - SLACK).then(|| Rect::from_points((end.x, top), (far, bottom)))
    }
}

fn share(cell: Rect, rows: &[Rect], glyphs: &mut Vec<Glyph>) {
    let centre = |glyph: &Glyph| area_of(glyph.core()).center();
    let is_inside = |glyph: &Glyph| cell.contains(centre(glyph));
    let own: Vec<&Glyph> = glyphs.iter().filter(|it| is_inside(it)).take(LONGEST_VALUE).collect();
    let is_whole = own.iter().all(|glyph| glyph.angle == 0 && glyph.standing == own[0].standing);
    // A table with no lines between its rows has a value on each line of the cell.
    let is_one_value = own.windows(2).all(|it| it[1].baseline - it[0].baseline < 1.35 * it[0].size);
    if own.is_empty() || own.len() == LONGEST_VALUE || !is_whole || !is_one_value {
        return;
    }
    let is_cut = |pair: &[Glyph]| {
        pair[0].is_in_one_word_with(&pair[1]) && is_inside(&pair[0]) != is_inside(&pair[1])
    };
    let first_line = |row: &Rect| {
        let inside = glyphs.iter().filter(|glyph| row.contains(centre(glyph)));
        inside.map(|glyph| glyph.baseline).min_by(f32::total_cmp)
    };
    let baselines: Vec<f32> = rows.iter().filter_map(first_line).collect();
    if baselines.len() < 2 || glyphs.windows(2).any(is_cut) {
        return;
    }

    let mut value = Glyph { overlaid: true, spaced: true, ..own[0].clone() };
    for pair in own.windows(2) {
        value.text.extend((!pair[0].is_in_one_word_with(pair[1])).then_some(' '));
        value.text.push_str(&pair[1].text);
        (value.left, value.right) = (value.left.min(pair[1].left), value.right.max(pair[1].right));
    }
    glyphs.retain(|glyph| !is_inside(glyph));
    glyphs.extend(baselines.into_iter().map(|baseline| Glyph { baseline, ..value.clone() }));
}
