//! The headings of a document that name a subject.

use carrel_text::{Block, BlockKind, Excerpt, Heading, Outline, dates, is_number};

use crate::{
    english::{Word, words},
    phrasing::AUXILIARIES,
};

const MOST: usize = 60;
/// In words.
const LONGEST: usize = 14;
const LONGEST_RUN_IN: usize = 9;

/// In order, and without the document's title and what stands with that.
pub(crate) fn all(pages: &[Excerpt]) -> Vec<Heading> {
    at_most(pages, usize::MAX)
}

/// [`all`], or of a document with many, the higher levels.
pub(crate) fn main(pages: &[Excerpt]) -> Vec<Heading> {
    at_most(pages, MOST)
}

fn at_most(pages: &[Excerpt], most: usize) -> Vec<Heading> {
    let mut outline = Outline::default();
    pages.iter().for_each(|it| outline.add(&it.page));
    let front = pages.first().and_then(|it| front(it).last()).map_or(0, |it| it.bytes.end);
    let is_front = |it: &Heading| {
        it.page == 1 && it.bytes.start < front && !it.text.starts_with(char::is_numeric)
    };
    outline.finish(most).into_iter().filter(|it| is_title(it) && !is_front(it)).collect()
}

/// The headings that a first page has before any text.
pub(crate) fn front(first: &Excerpt) -> impl Iterator<Item = &Block> {
    let body = first.page.structure.blocks.iter().filter(|it| it.kind != BlockKind::Furniture);
    body.take_while(|it| matches!(it.kind, BlockKind::Heading { .. }))
}

/// A clause with no title is listed in an outline by its first words.
pub(crate) fn is_title(heading: &Heading) -> bool {
    let all = words(&heading.text);
    let is_sentence = AUXILIARIES.is_in(&all) && !heading.text.ends_with('?');
    all.len() <= LONGEST
        && !is_sentence
        && !heading.text.ends_with(['…', '"', '”'])
        && all.iter().any(|it| it.is_telling() && it.lower.contains(char::is_alphabetic))
}

/// "4.2 Notice of Termination." A label with its value, such as "Tenant: Mira Okafor", is none.
pub(crate) fn is_run_in_title(said: &str) -> bool {
    let all = words(said);
    let is_capital = |it: &Word| said[it.bytes.clone()].starts_with(char::is_uppercase);
    let worded = all.iter().skip_while(|it| it.lower.len() == 1 || is_number(&it.lower));
    let is_numbered = all.first().is_some_and(|it| it.lower.len() == 1 || is_number(&it.lower));
    (is_numbered || said.ends_with(['.', ':']))
        && all.len() <= LONGEST_RUN_IN
        && !said.contains(": ")
        && !AUXILIARIES.is_in(&all)
        && worded.filter(|it| it.is_telling()).all(is_capital)
        && dates(said).is_empty()
}

/// "Rent", for "4. Rent:".
pub(crate) fn subject(heading: &Heading) -> &str {
    let is_numbering = |it: &str| {
        it.chars().all(|c| c.is_ascii_digit() || c == '.') && it.split('.').all(|it| it.len() < 4)
    };
    let unnumbered = heading.text.split_once(' ').filter(|it| is_numbering(it.0));
    unnumbered.map_or(&*heading.text, |it| it.1).trim_end_matches(['.', ':'])
}
