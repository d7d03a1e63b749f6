//! A document's headings and clauses.

use std::ops::Range;

use serde::Serialize;
use specta::Type;

use crate::{
    Excerpt, Opening, Page, Paging, Part,
    phrases::shortened,
    sentences,
    trail::{Name, Step},
};

const HEADING_CHARACTERS: usize = 160;
const CLAUSE_CHARACTERS: usize = 72;
/// So many entries make an outline of their own, without those of the next level.
const FEWEST: usize = 3;

/// An entry of an outline.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Heading {
    /// A heading, or a clause's number and first words.
    pub text: String,
    pub page: u32,
    /// Its page or slide by name, where the file numbers those.
    pub place: Option<String>,
    /// How far it is indented, from 0.
    pub depth: u8,
    /// Where the page's text has it, as UTF-8, and what stands there.
    pub bytes: Range<usize>,
    pub quote: String,
}

impl Heading {
    /// Whether the excerpt starts under it.
    pub fn holds(&self, excerpt: &Excerpt) -> bool {
        let opening = Opening { page: self.page, byte: self.bytes.start };
        excerpt.page.trail_at(excerpt.bytes().start).is_in(opening)
    }

    /// Those of an outline that the excerpt starts under, with their indices, the outermost first.
    pub fn over<'h>(outline: &'h [Self], excerpt: &Excerpt) -> Vec<(usize, &'h Self)> {
        let index = |Step { opening, .. }: &Step| {
            let place = (opening.page, opening.byte);
            outline.binary_search_by_key(&place, |it| (it.page, it.bytes.start)).ok()
        };
        let steps = excerpt.page.trail_at(excerpt.bytes().start).steps;
        steps.iter().filter_map(index).map(|at| (at, &outline[at])).collect()
    }
}

/// Takes the pages of one document, in order.
#[derive(Debug, Default)]
pub struct Outline {
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    /// Its `depth` is the level, which may skip some.
    heading: Heading,
    is_numbered: bool,
    is_sure: bool,
}

impl Outline {
    pub fn add(&mut self, page: &Page) {
        let mut trail = page.trail.clone();
        for block in &page.structure.blocks {
            trail.enter(page, block);
            let is_new = |step: &&Step| {
                (step.opening.page, step.opening.byte) == (page.number, block.bytes.start)
            };
            let Some(step) = trail.steps.last().filter(is_new) else { continue };
            let (start, mut end) = (block.bytes.start, block.bytes.end);
            if !step.is_heading {
                let after = block.marker.as_ref().map_or(start, |marker| marker.end);
                end = after + sentences(&page.text[after..end]).first().map_or(0, |it| it.len());
            }
            let quote = page.text[start..end].trim_end();
            let bytes = start..start + quote.len();
            let most = if step.is_heading { HEADING_CHARACTERS } else { CLAUSE_CHARACTERS };
            let is_in_part = trail.counts > 1
                && matches!(step.name, Name::Number(_))
                && trail.steps.iter().any(|it| matches!(it.name, Name::Part(_)));
            let is_in_sheet = page.paging == Paging::Sheets && start > 0;
            let heading = Heading {
                text: shortened(&page.live_line(&bytes), most),
                page: page.number,
                place: page.name(),
                depth: step.level.saturating_add((is_in_part || is_in_sheet).into()),
                quote: quote.into(),
                bytes,
            };
            let (is_numbered, is_sure) = (step.is_numbered(), step.is_sure());
            self.entries.push(Entry { heading, is_numbered, is_sure });
        }
    }

    /// At most so many entries. The lowest levels go first. If the highest still has too many, it
    /// is thinned evenly, in favour of those with numbers.
    pub fn finish(self, most: usize) -> Vec<Heading> {
        let mut entries = self.entries;
        // A row of exhibits says nothing of how the text before them is divided.
        let is_attached = |it: &Entry| {
            it.is_numbered && Part::starting(&it.heading.text).is_some_and(|it| it.is_attached())
        };
        let mut attached =
            entries.split_off(entries.iter().position(is_attached).unwrap_or(entries.len()));
        for entries in [&mut entries, &mut attached] {
            if entries.iter().filter(|entry| entry.is_sure).count() >= FEWEST {
                entries.retain(|entry| entry.is_sure);
            }
        }
        entries.append(&mut attached);
        let mut levels = Vec::from_iter(entries.iter().map(|entry| entry.heading.depth));
        levels.sort_unstable();
        if let Some(&too_low) = levels.get(most) {
            let needed = levels.get(FEWEST - 1).copied().unwrap_or(too_low);
            entries.retain(|entry| entry.heading.depth < too_low || entry.heading.depth <= needed);
        }
        let stretches = entries.chunks(entries.len().div_ceil(most.max(1)).max(1));
        let chosen = stretches.filter_map(|stretch| {
            stretch.iter().min_by_key(|entry| (!entry.is_numbered, entry.heading.depth))
        });
        let mut above: Vec<u8> = Vec::new();
        let indented = |Entry { heading, .. }: &Entry| {
            above.retain(|&level| level < heading.depth);
            above.push(heading.depth);
            Heading { depth: above.len() as u8 - 1, ..heading.clone() }
        };
        chosen.map(indented).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::page;

    fn outline(sketch: &str, most: usize) -> Vec<String> {
        let mut outline = Outline::default();
        outline.add(&page(sketch));
        let line = |it: Heading| format!("{}{}", " ".repeat(it.depth.into()), it.text);
        outline.finish(most).into_iter().map(line).collect()
    }

    #[test]
    fn a_contracts_outline_is_its_clauses_and_a_short_one_only_the_main_ones() {
        let contract = "H5 Mira Okafor\nC1 {1.} Term. It runs for a year.\nH1 {2.} Rent\n\
            C2 {2.1} Pay monthly. Pay in cash.\nI {(a)} not in coins\nC1 {3.} No ~~big~~ pets.";
        assert_eq!(
            outline(contract, 9),
            ["1. Term.", "2. Rent", " 2.1 Pay monthly.", "3. No pets."]
        );
        assert_eq!(outline(contract, 3), ["1. Term.", "2. Rent", "3. No pets."]);
    }

    #[test]
    fn exhibits_do_not_hide_the_plain_titles_of_the_text_before_them() {
        let report = "H1 Results\nH5 Sales\nP They rose.\nH1 {Exhibit 1}\nH5 Assets\n\
            H1 {Exhibit 2}\nH1 {Exhibit 3}";
        assert_eq!(
            outline(report, 9),
            ["Results", " Sales", "Exhibit 1", "Exhibit 2", "Exhibit 3"]
        );
    }

    #[test]
    fn a_long_outline_is_thinned_evenly_in_favour_of_numbered_headings() {
        let heading =
            |n| if n % 10 == 5 { format!("H1 {{{n}.}} Terms") } else { "H1 Aside".into() };
        let thinned = outline(&Vec::from_iter((0..240).map(heading)).join("\n"), 24);
        assert_eq!(thinned, Vec::from_iter((5..240).step_by(10).map(|n| format!("{n}. Terms"))));
    }
}
