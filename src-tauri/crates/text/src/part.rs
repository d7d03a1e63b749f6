//! The names that the parts of a document go by.

use std::ops::Range;

use crate::{Block, BlockKind, Page, trail::bare};

/// The first ones need no number or letter after them.
const PARTS: [&str; 15] = [
    "annex",
    "appendix",
    "addendum",
    "schedule",
    "exhibit",
    "attachment",
    "article",
    "chapter",
    "clause",
    "figure",
    "item",
    "note",
    "part",
    "section",
    "table",
];
const UNNUMBERED_PARTS: usize = 3;
/// So many of the first are attached to a document.
const ATTACHED_PARTS: usize = 6;

/// A part of a document, as a heading or a question names it: "Annex B", "clause 12.3".
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub kind: &'static str,
    pub label: Option<String>,
}

impl Part {
    /// The part whose name `text` starts with.
    pub fn starting(text: &str) -> Option<Self> {
        let mut words =
            text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let first = words.next()?;
        let at = PARTS.iter().position(|kind| kind.eq_ignore_ascii_case(first))?;
        let label = words.next().filter(|word| is_label(word)).map(str::to_uppercase);
        (label.is_some() || at < UNNUMBERED_PARTS).then_some(Self { kind: PARTS[at], label })
    }

    pub fn is_attached(&self) -> bool {
        PARTS[..ATTACHED_PARTS].contains(&self.kind)
    }

    /// Whether all that follows it belongs to it, up to the next of its kind.
    pub fn has_subheadings(&self) -> bool {
        !matches!(self.kind, "figure" | "table")
    }
}

impl Page {
    /// Where within `bytes` that part begins, by its name or by its number alone.
    pub fn opening_of(&self, part: &Part, bytes: &Range<usize>) -> Option<usize> {
        let number = part.label.as_deref()?.split('(').next()?;
        let opens = |block: &&Block| {
            let marker = block.marker.as_ref().map(|it| self.line(it)).unwrap_or_default();
            let named = Part::starting(&self.line(&block.bytes));
            matches!(block.kind, BlockKind::Heading { .. } | BlockKind::Clause { .. })
                && bytes.contains(&block.bytes.start)
                && match named {
                    Some(own) => own.kind == part.kind && own.label.as_deref() == Some(number),
                    None => !part.is_attached() && bare(&marker) == number,
                }
        };
        self.blocks_in(bytes).iter().find(opens).map(|block| block.bytes.start)
    }
}

/// "7", "7A", "10.1", "B" or "IV".
fn is_label(word: &str) -> bool {
    (1..=8).contains(&word.len())
        && (word.starts_with(|c: char| c.is_ascii_digit())
            || word.chars().all(|c| "IVXL".contains(c))
            || (word.len() == 1 && word.starts_with(|c: char| c.is_ascii_uppercase())))
}
