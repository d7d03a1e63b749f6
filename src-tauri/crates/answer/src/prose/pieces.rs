//! The lines and sentences of a document's blocks, and which of them go on from the one before.

use std::{collections::HashSet, ops::Range};

use carrel_text::{self as text, Block, BlockKind, Excerpt, ends_sentence};

use crate::{english::bytes_in, headings::is_run_in_title};

/// In bytes. A shorter line with no stop may be complete, as an address is.
const LONGEST_LINE: usize = 100;
/// In words, as in "Date of birth:".
const LONGEST_LABEL: usize = 4;
/// In words. A shorter entry of a list needs its lead-in.
const SHORTEST_BULLET: usize = 8;
pub(super) const BULLETS: [char; 4] = ['•', '●', '▪', '◦'];

/// A line or a sentence, as far as one block has it.
pub(super) struct Piece<'a> {
    pub excerpt: Excerpt,
    pub block: &'a Block,
    /// What labels its block, if it starts that: "4.2", "(a)" or "•".
    pub marker: Option<&'a str>,
    pub said: String,
}

impl Piece<'_> {
    pub fn is_title(&self) -> bool {
        let is_row = matches!(self.block.kind, BlockKind::Table(_));
        !is_row
            && self.said.len() <= LONGEST_LINE
            && is_run_in_title(&format!("{} {}", self.marker.unwrap_or_default(), self.said))
    }

    fn is_item(&self) -> bool {
        self.block.kind == BlockKind::Item
    }

    fn may_open_list(&self) -> bool {
        let mark = self.marker.unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric());
        ["", "a", "i", "x", "1"].iter().any(|it| it.eq_ignore_ascii_case(mark))
    }

    pub fn is_whole_bullet(&self) -> bool {
        self.marker.is_some_and(|it| !it.contains(char::is_alphanumeric))
            && self.said.starts_with(char::is_uppercase)
            && (ends_sentence(&self.said) || without_joint(&self.said) != self.said)
            && self.said.split(' ').count() >= SHORTEST_BULLET
    }

    fn is_numbered_line(&self) -> bool {
        matches!(self.block.kind, BlockKind::Heading { .. } | BlockKind::Clause { depth: 1 })
            && self.marker.is_some_and(|it| it.starts_with(char::is_numeric))
            && *self.excerpt.bytes() == self.block.bytes
            && self.said.len() <= LONGEST_LINE
    }
}

/// "Allergies: none", or a speaker's turn.
pub(super) fn has_label(said: &str) -> bool {
    let label = said.split_once(':').filter(|it| it.1.is_empty() || it.1.starts_with(' '));
    said.starts_with(char::is_uppercase)
        && label.is_some_and(|it| it.0.split(' ').count() <= LONGEST_LABEL)
}

/// How many pieces the first sentence has.
pub(super) fn length(pieces: &[Piece]) -> usize {
    // The items of one list end with stops, and those of another make one sentence.
    let (mut has_lead, mut has_stopped_items) = (false, false);
    let is_form = has_label(&pieces[0].said) && pieces[0].said.ends_with(':');
    let goes_on = |[last, next]: &[Piece; 2]| {
        let starts_item = next.is_item() && next.marker.is_some();
        let is_open = last.said.ends_with([';', ',']) || dangles(&last.said);
        // "Diagnosis:", and under it lines that look like numbered headings.
        let is_entry = is_form
            && next.is_numbered_line()
            && (last.said.ends_with(':') || last.is_numbered_line());
        if is_entry {
            true
        } else if !next.block.is_prose() || matches!(last.block.kind, BlockKind::Table(_)) {
            false
        } else if ends_sentence(&last.said) {
            let ends_block = next.excerpt.bytes().end == next.block.bytes.end;
            has_stopped_items && next.is_item() && (ends_block || !next.is_title())
        } else if starts_item {
            let leads_in = last.said.ends_with(':') && next.may_open_list();
            has_lead |= leads_in;
            has_stopped_items = leads_in || (has_stopped_items && !is_open);
            let is_next = is_open && (has_lead || !next.is_whole_bullet());
            leads_in || is_next || has_stopped_items || starts_low(&next.said)
        } else if next.marker.is_some() || has_label(&next.said) {
            starts_low(&next.said)
        } else {
            let is_broken = last.said.len() > LONGEST_LINE && !last.said.ends_with(';');
            last.said.ends_with(':') || starts_low(&next.said) || is_broken || dangles(&last.said)
        }
    };
    1 + pieces.array_windows().map(goes_on).take_while(|&it| it).count()
}

/// Without the semicolon or "; and" that joins an entry to the next.
pub(super) fn without_joint(said: &str) -> &str {
    said.strip_suffix("; and").or(said.strip_suffix(';')).unwrap_or(said)
}

/// "iPhone" and "e.l.f." may start a sentence.
pub(super) fn starts_low(said: &str) -> bool {
    let first = said.split(' ').next().unwrap_or_default().trim_end_matches('.');
    first.starts_with(char::is_lowercase) && !first.contains(|c: char| c.is_uppercase() || c == '.')
}

/// Whether it ends with a comma, or a word such as "of".
pub(super) fn dangles(said: &str) -> bool {
    let last = said.rsplit(' ').next().unwrap_or_default();
    said.ends_with(',') || (last.chars().all(char::is_lowercase) && text::is_stop_word(last))
}

/// Without comments, running headers and what is struck or hidden.
pub(super) fn of(pages: &[Excerpt]) -> Vec<Piece<'_>> {
    let blocks = || {
        let own = pages.iter().map(|page| (page, page.page.blocks_in(page.bytes())));
        own.flat_map(|(page, blocks)| blocks.iter().map(move |block| (page, block)))
    };
    // Where a running header first stands, it is not marked as one.
    let furniture = blocks().filter(|it| it.1.kind == BlockKind::Furniture);
    let running = furniture.flat_map(|(page, block)| page.page.text[block.bytes.clone()].lines());
    let running = HashSet::<&str>::from_iter(running);
    let own = blocks().filter(|it| !matches!(it.1.kind, BlockKind::Furniture | BlockKind::Comment));
    let all = own.flat_map(|(page, block)| pieces_of(page, block));
    all.filter(|it| !running.contains(it.excerpt.text())).collect()
}

fn pieces_of<'a>(page: &'a Excerpt, block: &'a Block) -> Vec<Piece<'a>> {
    let body = block.marker.as_ref().map_or(block.bytes.start, |it| it.end)..block.bytes.end;
    let live = page.page.blanked(&body);
    let parts = match block.kind {
        BlockKind::Table(_) => live.lines().collect(),
        _ => text::sentences(&live),
    };
    let piece = |(at, part): (usize, &str)| {
        let Range { start, end } = bytes_in(&live, part.trim());
        let bytes = body.start + start..body.start + end;
        let said = page.page.live_words(&bytes);
        let said = Vec::from_iter(said.trim_start_matches(BULLETS).split_whitespace()).join(" ");
        let marker = block.marker.clone().filter(|_| at == 0);
        let excerpt = page.at(marker.as_ref().map_or(bytes.start, |it| it.start)..bytes.end)?;
        Some(Piece { excerpt, block, marker: marker.map(|it| &page.page.text[it]), said })
    };
    let worded = parts.into_iter().filter(|it| it.contains(char::is_alphanumeric));
    worded.enumerate().filter_map(piece).collect()
}
