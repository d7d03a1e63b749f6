//! Which clause and which headings a place stands under.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Block, BlockKind, Page, Part, phrases::shortened};

/// A reader gives a lower level to a caption, and to a line that only reads like a title.
pub(crate) const LOWEST_SURE_LEVEL: u8 = 4;
const TITLE_CHARACTERS: usize = 48;
/// In bytes.
const LONGEST_SCRAP: usize = 60;
/// In bytes. Nothing marks where a numbered list ends, or the last numbered heading of a report, so
/// a number stops counting after so much text.
const REACH_OF_PARAGRAPH: usize = 6000;
const REACH_OF_HEADING: usize = 24_000;

/// What is in force at a place. Vaults hold it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The outermost first.
    pub(crate) steps: Vec<Step>,
    /// How often the numbers of clauses have begun.
    pub(crate) counts: u32,
    pub(crate) paragraphs: u32,
    /// How many rows below its header the table had that came just before.
    pub(crate) rows: u32,
}

/// A heading or a clause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub opening: Opening,
    pub level: u8,
    pub is_heading: bool,
    pub name: Name,
    /// How many bytes stand in it so far.
    length: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Name {
    /// As it is typed: "4." or "4.2".
    Number(String),
    /// "Article IV".
    Part(String),
    Title(String),
}

/// Where a clause begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    pub page: u32,
    pub(crate) byte: usize,
}

impl Trail {
    /// Moves on into the next block of `page`.
    pub(crate) fn enter(&mut self, page: &Page, block: &Block) {
        if block.kind == BlockKind::Furniture {
            return;
        }
        self.steps.retain(|step| !step.is_spent());
        let is_first = self.steps.is_empty() && self.paragraphs == 0;
        if let Some(new) = Step::opened_by(page, block, is_first) {
            let ended = self.steps.iter().position(|old| new.ends(old));
            self.steps.truncate(ended.unwrap_or(self.steps.len()));
            if let Name::Number(number) = &new.name {
                self.counts += u32::from(self.counts == 0 || bare(number) == "1");
            }
            self.steps.push(new);
        }
        self.steps.iter_mut().for_each(|step| step.length += block.bytes.len());
        match &block.kind {
            BlockKind::Table(grid) => self.rows += (grid.rows.len() - grid.header_rows) as u32,
            BlockKind::Heading { .. } => self.rows = 0,
            _ => (self.rows, self.paragraphs) = (0, self.paragraphs + 1),
        }
    }

    /// The innermost step that has a number.
    pub(crate) fn numbered(&self) -> Option<&Step> {
        self.steps.iter().rfind(|step| step.is_numbered())
    }

    pub fn clause(&self) -> Option<Opening> {
        self.numbered().map(|step| step.opening)
    }

    /// Of the headings that have no number.
    pub(crate) fn titles(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match &step.name {
            Name::Title(title) => Some(title.as_str()),
            Name::Number(_) | Name::Part(_) => None,
        })
    }

    pub(crate) fn is_in(&self, opening: Opening) -> bool {
        self.steps.iter().any(|step| step.opening == opening)
    }
}

impl Step {
    fn opened_by(page: &Page, block: &Block, is_first: bool) -> Option<Self> {
        let (level, is_heading) = match block.kind {
            BlockKind::Heading { level } => (level, true),
            BlockKind::Clause { depth } if !is_listed(page, block) => (depth, false),
            _ => return None,
        };
        let marker = block.marker.as_ref().map(|bytes| page.line(bytes)).unwrap_or_default();
        let marker = shortened(&marker, TITLE_CHARACTERS);
        let is_roman = bare(&marker).chars().all(|c| "IVXL".contains(c));
        let starts_with_letter = marker.starts_with(|c: char| c.is_ascii_alphabetic());
        let letters = marker.split('(').next().unwrap_or_default().matches(char::is_alphabetic);
        let name = match letters.count() {
            _ if marker.is_empty() => None,
            // A file that opens with "Exhibit 10.1" is that exhibit.
            _ if is_first && Part::starting(&marker).is_some_and(|it| it.is_attached()) => None,
            _ if is_roman => Some(Name::Number(marker)),
            2.. => Some(Name::Part(marker)),
            _ if marker.starts_with('§') => Some(Name::Part(marker)),
            _ if marker.contains(char::is_numeric) => Some(Name::Number(marker)),
            _ => (starts_with_letter && !is_heading).then_some(Name::Number(marker)),
        };
        let title = || Name::Title(shortened(&page.live_line(&block.bytes), TITLE_CHARACTERS));
        let name = name.or_else(|| is_heading.then(title))?;
        let opening = Opening { page: page.number, byte: block.bytes.start };
        Some(Self { opening, level, is_heading, name, length: 0 })
    }

    pub fn is_numbered(&self) -> bool {
        !matches!(self.name, Name::Title(_))
    }

    pub fn is_sure(&self) -> bool {
        self.is_numbered() || self.level <= LOWEST_SURE_LEVEL
    }

    fn ends(&self, old: &Self) -> bool {
        match (&self.name, &old.name) {
            (Name::Number(new), Name::Number(old)) => {
                !bare(new).strip_prefix(bare(old)).is_some_and(|rest| rest.starts_with(['.', '(']))
            }
            // "Exhibit A" has clauses of its own.
            (Name::Number(_), Name::Part(_)) => false,
            (Name::Title(_), _) if !old.is_heading => self.is_sure(),
            (_, Name::Title(_)) if !self.is_heading => !old.is_sure(),
            _ => old.level >= self.level,
        }
    }

    fn is_spent(&self) -> bool {
        match self.name {
            _ if !self.is_heading => self.length > REACH_OF_PARAGRAPH,
            Name::Number(_) => self.length > REACH_OF_HEADING,
            Name::Part(_) | Name::Title(_) => false,
        }
    }
}

/// Numbered scraps that follow each other are a list, or the contents, and no clauses.
fn is_listed(page: &Page, block: &Block) -> bool {
    let is_scrap = |it: &&Block| {
        it.kind == block.kind
            && it.bytes.len() <= LONGEST_SCRAP
            && page.text[it.bytes.clone()].ends_with(char::is_alphanumeric)
    };
    let blocks = &page.structure.blocks;
    let at = blocks.partition_point(|it| it.bytes.start < block.bytes.start);
    is_scrap(&block)
        && blocks[at.saturating_sub(1)..].iter().take(2 + at.min(1)).filter(is_scrap).count() > 1
}

/// Without the stop that closes it.
pub(crate) fn bare(number: &str) -> &str {
    number.trim_end_matches(['.', ':', '、'])
}

impl Page {
    /// What is in force at the byte `at`.
    pub fn trail_at(&self, at: usize) -> Trail {
        let mut trail = self.trail.clone();
        let begun = self.structure.blocks.iter().take_while(|block| block.bytes.start <= at);
        begun.for_each(|block| trail.enter(self, block));
        trail
    }

    /// What tells the byte `at` from a place with the same words: the numbers and the openings of
    /// what it stands under, and what its own block has said so far.
    pub fn surroundings(&self, at: usize) -> String {
        let block = |at: usize| self.blocks_in(&(at..at + 1)).first().map(|it| it.bytes.clone());
        let mut lines = Vec::from_iter(block(at).map(|own| self.line(&(own.start..at))));
        for Step { opening, name, .. } in self.trail_at(at).steps {
            let (Name::Number(name) | Name::Part(name) | Name::Title(name)) = name;
            let opening = block(opening.byte).filter(|_| opening.page == self.number);
            lines.extend(opening.map(|bytes| shortened(&self.line(&bytes), TITLE_CHARACTERS)));
            lines.push(name);
        }
        lines.join("\n")
    }

    /// The bytes of this page that stand in the clause that has this opening.
    pub fn bytes_in(&self, clause: Opening) -> Option<Range<usize>> {
        let mut trail = self.trail.clone();
        let mut inside = self.structure.blocks.iter().filter(|block| {
            trail.enter(self, block);
            block.kind != BlockKind::Furniture && trail.is_in(clause)
        });
        let first = inside.next()?;
        Some(first.bytes.start..inside.last().unwrap_or(first).bytes.end)
    }
}
