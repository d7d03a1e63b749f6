//! The lines of tables and forms. OCR takes them for letters, or all that they frame for a picture.

use image::GrayImage;

use super::{Word, area::Area, strokes};
use crate::print::Glyph;

/// In letters. Arabic and Devanagari join a word's letters by a line, which is shorter.
const SHORTEST_RULE: u32 = 8;
/// An upright line that joins two level ones need only be taller than any letter.
const SHORTEST_WALL: u32 = 2;
/// A page with more is a drawing or a texture.
const MOST_RULES: usize = 1000;

#[derive(Default)]
pub(super) struct Rules {
    pub across: Vec<Area>,
    down: Vec<Area>,
    letter: u32,
}

impl Rules {
    /// Finds the rules of a level picture, and takes them out of it. Strokes that cross one stay.
    pub fn erase(image: &mut GrayImage, threshold: u8, letter: u32) -> Self {
        let mut on_its_side = transposed(image);
        let across = strokes::find(image, threshold, letter, SHORTEST_RULE * letter);
        let mut down = strokes::find(&on_its_side, threshold, letter, SHORTEST_WALL * letter);
        if across.len() > MOST_RULES {
            return Self::default();
        }
        down.retain(|line| {
            let wall = line.bounds.transposed().grown(letter / 4);
            let mut met = across.iter().filter(|rule| rule.bounds.meets(wall));
            line.bounds.width() > SHORTEST_RULE * letter || met.nth(1).is_some()
        });
        if down.len() > MOST_RULES {
            return Self::default();
        }
        if !down.is_empty() {
            down.iter().for_each(|line| line.erase(&mut on_its_side));
            *image = transposed(&on_its_side);
        }
        across.iter().for_each(|line| line.erase(image));
        let across: Vec<Area> = across.iter().map(|line| line.bounds).collect();
        let down: Vec<Area> = down.iter().map(|line| line.bounds.transposed()).collect();
        // Where two cross, neither is thin.
        for (rule, wall) in across.iter().flat_map(|a| down.iter().map(move |b| (a, b))) {
            let crossing = Area { left: wall.left, right: wall.right, ..*rule }.grown(2);
            if rule.grown(2).meets(*wall) && crossing.width().max(crossing.height()) < letter {
                crossing.fill(image, 255);
            }
        }
        Self { across, down, letter }
    }

    /// A dark header hides the rules between its cells. Those below go on where no word is.
    pub fn extend_over(&mut self, panels: &[Area], image: &GrayImage, threshold: u8) {
        let margin = self.letter / 4;
        for wall in &mut self.down {
            let Some(panel) = panels.iter().find(|it| it.grown(margin).meets(*wall)) else {
                continue;
            };
            let (top, bottom) = (panel.top + margin, panel.bottom - margin);
            let mut way = Area { top, bottom, ..wall.grown(margin / 2) }.rows(image);
            if way.all(|row| image.as_raw()[row].iter().all(|&pixel| pixel >= threshold)) {
                wall.top = wall.top.min(panel.top);
            }
        }
    }

    /// Whether a word is only what was left of a rule.
    pub fn is_remnant(&self, word: &Word) -> bool {
        let area = word.area();
        let is_on = |rule: &Area| rule.grown(2).holds(area.centre());
        area.width() < self.letter / 2 && self.down.iter().any(is_on)
            || area.height() < self.letter / 3 && self.across.iter().any(is_on)
    }

    /// The bounds of each grid that has several rows and columns.
    pub fn tables(&self) -> Vec<Area> {
        let mut grids: Vec<Area> = Vec::new();
        for &wall in &self.down {
            let wall = wall.grown(self.letter / 4);
            let rules = self.across.iter().copied().filter(|rule| rule.meets(wall));
            let mut grid = rules.fold(wall, Area::with);
            while let Some(at) = grids.iter().position(|other| other.meets(grid)) {
                grid = grid.with(grids.swap_remove(at));
            }
            grids.push(grid);
        }
        grids.retain(|grid| {
            let inside = grid.left + 2 * self.letter..grid.right.saturating_sub(2 * self.letter);
            let mut walls = self.down.iter().filter(|wall| wall.meets(*grid));
            self.across.iter().filter(|rule| rule.meets(*grid)).count() > 2
                && walls.any(|wall| inside.contains(&wall.left))
        });
        grids.sort_by_key(|grid| (grid.top, grid.left));
        grids
    }

    /// The room between the nearest rules around a point. A side that has none is far away.
    pub fn cell(&self, (x, y): (u32, u32)) -> Area {
        let mut cell = Area { left: 0, top: 0, right: u32::MAX / 2, bottom: u32::MAX / 2 };
        for rule in self.across.iter().filter(|it| (it.left..it.right).contains(&x)) {
            match rule.centre().1 {
                top if top < y => cell.top = cell.top.max(top),
                bottom => cell.bottom = cell.bottom.min(bottom),
            }
        }
        for wall in self.down.iter().filter(|it| (it.top..it.bottom).contains(&y)) {
            match wall.centre().0 {
                left if left < x => cell.left = cell.left.max(left),
                right => cell.right = cell.right.min(right),
            }
        }
        cell
    }

    /// Marks each word that has a rule between itself and the one before.
    pub fn part_cells(&self, words: &mut [Glyph]) {
        let centre = |word: &Glyph| (word.centre().0 as u32, word.centre().1 as u32);
        for at in 1..words.len() {
            let ((before, _), own) = (centre(&words[at - 1]), centre(&words[at]));
            words[at].starts_cell = words[at].angle == 0 && self.cell(own).left > before;
        }
    }
}

fn transposed(image: &GrayImage) -> GrayImage {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut turned = GrayImage::new(image.height(), image.width());
    for (y, row) in image.chunks(width).enumerate() {
        let column = (*turned)[y..].iter_mut().step_by(height);
        column.zip(row).for_each(|(to, from)| *to = *from);
    }
    turned
}
