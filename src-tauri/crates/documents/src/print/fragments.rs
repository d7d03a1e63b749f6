//! Glyphs to fragments: stretches of a line with no wide gap in them.

use super::{
    glyph::{Frame, Glyph},
    marks, words, writing,
};

/// Wider than the spaces of justified text, and than two spaces of a typewriter.
const WIDE_GAP: f32 = 1.3;
/// Wider than a typewriter's space, and narrower than any gap between columns.
const WORD_GAP: f32 = 0.62;
/// A superscript is raised by less than this, and lines are further apart.
const SAME_LINE: f32 = 0.5;
/// A small mark that touches its word can be raised further.
const HIGHEST_MARK: f32 = 0.75;
const MOST_REPEATED: usize = 16;
/// Bounds the work on a map or a chart that has thousands of labels at one height.
const MOST_NEIGHBOURS: usize = 200;

#[derive(Clone)]
pub(super) struct Fragment {
    /// Never empty.
    pub words: Vec<Glyph>,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
}

impl Fragment {
    pub fn first_word(&self) -> &str {
        &self.words[0].text
    }

    pub fn last_word(&self) -> &str {
        &self.words[self.words.len() - 1].text
    }

    pub fn ems(&self) -> f32 {
        (self.right - self.left) / self.size
    }

    pub fn is_figure(&self) -> bool {
        self.words
            .iter()
            .all(|word| writing::is_figure(&word.text) || writing::is_currency(&word.text))
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < SAME_LINE * self.size.max(other.size)
    }

    /// A form's field is seldom quite level with its label.
    pub fn is_near_line_of(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < 0.7 * self.size.max(other.size)
    }

    pub fn is_above(&self, other: &Self) -> bool {
        self.baseline < other.baseline && self.left < other.right && other.left < self.right
    }

    pub fn is_overlaid(&self) -> bool {
        self.words[0].overlaid
    }

    pub fn append(&mut self, mut next: Self) {
        // A list's marker is often set in another size, and the text is what counts.
        if next.ems() > self.ems() {
            (self.baseline, self.size) = (next.baseline, next.size);
        }
        next.words[0].spaced = true;
        self.right = self.right.max(next.right);
        self.words.append(&mut next.words);
    }
}

/// Keeps the order of drawing.
pub(super) fn gather(mut glyphs: Vec<Glyph>, frame: Frame) -> Vec<Fragment> {
    drop_leaders(&mut glyphs);
    let mut runs: Vec<Run> = Vec::new();
    for glyph in glyphs {
        match runs.last_mut() {
            Some(run) if run.has_drawn(&glyph) => {}
            Some(run) if continues(run.last(), &glyph) => run.push(glyph),
            _ => runs.push(Run::new(glyph)),
        }
    }
    join_neighbours(runs).into_iter().flatten().filter_map(|run| run.finish(frame)).collect()
}

/// The dots that lead from a title to its page number are a gap, not text.
fn drop_leaders(glyphs: &mut Vec<Glyph>) {
    let is_dot = |glyph: &Glyph| matches!(&*glyph.text, "." | "·" | "…");
    for dots in glyphs.chunk_by_mut(|a, b| is_dot(a) && is_dot(b) && a.baseline == b.baseline) {
        if dots.len() > 5 {
            dots.iter_mut().for_each(|dot| dot.text.clear());
        }
    }
    glyphs.retain(|glyph| !glyph.text.is_empty());
}

/// Some programs make bold type by drawing each glyph again, a hair to the side.
fn is_overstrike(last: &Glyph, next: &Glyph) -> bool {
    let hair = 0.4 * (last.right - last.left).min(last.size);
    (next.left - last.left).abs() < hair
        && (next.baseline - last.baseline).abs() < hair
        && next.text == last.text
}

fn continues(last: &Glyph, next: &Glyph) -> bool {
    let (small, large) = (last.size.min(next.size), last.size.max(next.size));
    let rise = last.baseline - next.baseline;
    let after_drop_capital =
        last.size > 2.0 * next.size && (0.0..last.size).contains(&rise) && last.text.len() <= 2;
    let apart = next.starts_cell || last.overlaid != next.overlaid;
    let is_mark = small < 0.92 * large
        && rise.abs() < HIGHEST_MARK * large
        && (rise > 0.0) == (next.size < last.size)
        && (-0.1 * large..WORD_GAP * large).contains(&(next.left - last.right));
    if apart || rise.abs() >= SAME_LINE * large && !after_drop_capital && !is_mark {
        return false;
    }
    let onwards = next.left - last.right < WIDE_GAP * small && next.left > last.left - 0.6 * large;
    let leftwards = || {
        (-0.5 * large..WIDE_GAP * small).contains(&(last.left - next.right))
            && [last, next].iter().any(|glyph| glyph.text.contains(writing::is_right_to_left))
    };
    onwards || leftwards()
}

struct Run {
    /// Never empty.
    glyphs: Vec<Glyph>,
    left: f32,
    right: f32,
}

impl Run {
    fn new(glyph: Glyph) -> Self {
        Self { left: glyph.left, right: glyph.right, glyphs: vec![glyph] }
    }

    fn push(&mut self, glyph: Glyph) {
        (self.left, self.right) = (self.left.min(glyph.left), self.right.max(glyph.right));
        self.glyphs.push(glyph);
    }

    fn last(&self) -> &Glyph {
        &self.glyphs[self.glyphs.len() - 1]
    }

    /// False bold type may repeat a few glyphs at a time.
    fn has_drawn(&self, glyph: &Glyph) -> bool {
        let overlapping = self.glyphs.iter().rev().take_while(|first| first.right > glyph.left);
        overlapping.take(MOST_REPEATED).any(|first| is_overstrike(first, glyph))
    }

    fn middle(&self) -> &Glyph {
        &self.glyphs[self.glyphs.len() / 2]
    }

    /// A shadow, an outline or false bold type is the same text drawn again. May leave no glyphs.
    fn drop_copies_of(&mut self, other: &Self) {
        if self.left < other.right && other.left < self.right {
            self.glyphs
                .retain(|glyph| !other.glyphs.iter().any(|first| is_overstrike(first, glyph)));
        }
    }

    /// Whether the two are one stretch of text that was drawn in two goes.
    fn meshes_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.middle(), other.middle());
        let em = ours.size.min(theirs.size);
        let gap = (other.left - self.right).max(self.left - other.right);
        let collide = |a: &Glyph, b: &Glyph| a.right.min(b.right) - a.left.max(b.left) > 0.25 * em;
        let rightmost = if self.left > other.left { self } else { other };
        gap < WORD_GAP * em
            && !rightmost.glyphs[0].starts_cell
            && ours.size.max(theirs.size) < 2.0 * em
            && ours.overlaid == theirs.overlaid
            && !self.glyphs.iter().any(|a| other.glyphs.iter().any(|b| collide(a, b)))
    }

    fn finish(mut self, frame: Frame) -> Option<Fragment> {
        let mut by_size: Vec<_> = self.glyphs.iter().map(|g| (g.size, g.baseline)).collect();
        let middle = by_size.len() / 2;
        let (size, baseline) =
            *by_size.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0)).1;

        marks::write(&mut self.glyphs, size, baseline);
        let mut words = words::form(self.glyphs, frame.right_to_left);
        for word in &mut words {
            (word.left, word.right) = frame.mirror(word.left, word.right);
        }
        let (left, right) = frame.mirror(self.left, self.right);
        (!words.is_empty()).then_some(Fragment { words, left, right, baseline, size })
    }
}

/// Puts each run that touches another into the place of whichever was drawn first.
fn join_neighbours(runs: Vec<Run>) -> Vec<Option<Run>> {
    let mut heights: Vec<_> = runs
        .iter()
        .enumerate()
        .map(|(at, run)| (run.middle().baseline, run.middle().size, at))
        .collect();
    heights.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut owners: Vec<usize> = (0..runs.len()).collect();
    let mut runs: Vec<_> = runs.into_iter().map(Some).collect();

    for (rank, &(baseline, size, one)) in heights.iter().enumerate() {
        let level = heights[rank + 1..]
            .iter()
            .take(MOST_NEIGHBOURS)
            .take_while(|(below, other_size, _)| below - baseline < 0.45 * size.max(*other_size));
        for &(_, _, other) in level {
            let (one, other) = (owner(&owners, one), owner(&owners, other));
            let (first, second) = (one.min(other), one.max(other));
            let Ok([Some(kept), slot]) = runs.get_disjoint_mut([first, second]) else { continue };
            if let Some(run) = slot {
                run.drop_copies_of(kept);
            }
            if slot.take_if(|run| run.glyphs.is_empty()).is_some() {
                owners[second] = first;
            } else if let Some(run) = slot.take_if(|run| run.meshes_with(kept)) {
                owners[second] = first;
                run.glyphs.into_iter().for_each(|glyph| kept.push(glyph));
                kept.glyphs.sort_by(|a, b| a.left.total_cmp(&b.left));
            }
        }
    }
    runs
}

fn owner(owners: &[usize], mut run: usize) -> usize {
    while owners[run] != run {
        run = owners[run];
    }
    run
}
