//! The headings of a document that name a subject.

use carrel_text::{Block, BlockKind, Excerpt, Heading, Outline};

use crate::{english::words, phrasing::AUXILIARIES};

const MOST: usize = 60;
/// In words.
const LONGEST: usize = 14;

/// In order, and without the document's title and what stands with that.
pub(crate) fn of(pages: &[Excerpt]) -> Vec<Heading> {
    let mut outline = Outline::default();
    pages.iter().for_each(|it| outline.add(&it.page));
    let front = pages.first().and_then(|it| front(it).last()).map_or(0, |it| it.bytes.end);
    let is_front = |it: &Heading| {
        it.page == 1 && it.bytes.start < front && !it.text.starts_with(char::is_numeric)
    };
    outline.finish(MOST).into_iter().filter(|it| is_title(it) && !is_front(it)).collect()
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

/// "Rent", for "4. Rent:".
pub(crate) fn subject(heading: &Heading) -> &str {
    let is_number = |it: &str| {
        it.chars().all(|c| c.is_ascii_digit() || c == '.') && it.split('.').all(|it| it.len() < 4)
    };
    let unnumbered = heading.text.split_once(' ').filter(|it| is_number(it.0));
    unnumbered.map_or(&*heading.text, |it| it.1).trim_end_matches(['.', ':'])
}
