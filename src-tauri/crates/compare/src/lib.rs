//! What differs between two versions of a document, whatever their formats. Pure, and with no model.
//!
//! Each version becomes a row of tokens without its layout (`tokens`). Both are cut into clauses at
//! the same places (`clauses`), the clauses are paired (`pairing`), and the words of each pair are
//! compared (`edits`). `report` says what came of that.

mod clauses;
mod edits;
mod labels;
mod pairing;
mod report;
mod running;
mod subjects;
#[cfg(test)]
mod tests;
mod tokens;

use carrel_text::{Citation, Excerpt};
use serde::Serialize;
use specta::Type;
pub use subjects::Subject;

use crate::{running::RunningLines, tokens::Text};

/// Two texts that share less than this of their words are other documents, and no versions.
const LEAST_SHARED: f64 = 0.3;

#[derive(Debug, Clone, Copy)]
pub struct Version<'a> {
    /// Whole, and in order.
    pub pages: &'a [Excerpt],
    /// The numbers of those that OCR has read.
    pub scanned: &'a [u32],
}

#[derive(Debug, Clone, PartialEq)]
pub struct Compared {
    /// Those with a subject first, and otherwise by kind and in the new version's order.
    pub changes: Vec<Difference>,
    /// Whether the two have enough in common to be versions of one document.
    pub are_versions: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Difference {
    pub kind: DifferenceKind,
    pub old: Option<Side>,
    pub new: Option<Side>,
    pub subjects: Vec<Subject>,
    /// One sentence, with the words that differ.
    pub summary: String,
    /// Whether OCR was unsure of words that differ.
    pub is_doubtful: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum DifferenceKind {
    Changed,
    Removed,
    Added,
    /// Its words may have changed too.
    Moved,
}

/// A clause as one version has it.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Side {
    /// Where its first changed word stands.
    pub page: u32,
    pub text: String,
    /// The same text, cut where its changed words start and end.
    pub pieces: Vec<Piece>,
    /// Its part on that page.
    pub citation: Citation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Piece {
    pub text: String,
    pub is_changed: bool,
}

impl DifferenceKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Changed => "Changed",
            Self::Removed => "Removed",
            Self::Added => "Added",
            Self::Moved => "Moved",
        }
    }
}

impl Difference {
    /// The old side first.
    pub fn citations(&self) -> Vec<Citation> {
        self.old.iter().chain(&self.new).map(|side| side.citation.clone()).collect()
    }
}

pub fn compare(old: Version, new: Version) -> Compared {
    let running = RunningLines::of([old, new]);
    let mut texts = [old, new].map(|version| Text::read(version, &running));
    let clauses = clauses::cut(&mut texts);
    let pairs = pairing::pair(&texts, &clauses);
    let length = |clauses: &[clauses::Clause]| clauses.iter().map(|it| it.len()).sum::<usize>();
    let shorter = length(&clauses[0]).min(length(&clauses[1]));
    let (mut changes, shared) = report::differences(&texts, &clauses, &pairs);
    changes.sort_by_key(|it| (it.subjects.is_empty(), it.kind));
    Compared { changes, are_versions: shared as f64 >= LEAST_SHARED * shorter as f64 }
}
