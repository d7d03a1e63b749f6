//! Pages as the viewer shows them.

use std::ops::Range;

use carrel_text::Drawn;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Enough of a page to keep room for it.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageOutline {
    /// The printed page number where it differs, or the slide, sheet or heading.
    pub label: Option<String>,
    /// Width and height in points, if the page has an image.
    pub size: Option<(f32, f32)>,
    pub characters: usize,
    /// It is from a file inside the document, which `label` names.
    pub is_attached: bool,
    /// Whether it has tracked changes.
    pub has_changes: bool,
}

/// Some text of a document, as a citation, a search hit or an outline has it.
#[derive(Debug, Clone, PartialEq, Deserialize, Type)]
pub struct Quoted {
    pub page: u32,
    pub quote: String,
    pub bytes: Option<Range<usize>>,
}

/// A page as the viewer shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum PageView {
    Image {
        words: Vec<PageWord>,
        highlights: Vec<Highlight>,
        comments: Vec<PageComment>,
        tables: Vec<PageTable>,
    },
    Text {
        blocks: Vec<Drawn>,
        highlight: Option<TextRange>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageWord {
    /// With the space or line end that follows it, if any.
    pub text: String,
    pub is_struck: bool,
    pub rect: Highlight,
}

/// A reviewer's comment, which the page's picture doesn't show.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageComment {
    pub text: String,
    /// Whether the highlighted passage starts in it.
    pub is_cited: bool,
    pub rect: Highlight,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageTable {
    /// Which of the page's tables it is, from 0.
    pub index: usize,
    pub rect: Highlight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum TableFormat {
    Csv,
    Xlsx,
}

/// A rectangle in fractions of the page as shown, from its top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Highlight {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// A part of a page's text, in UTF-16 units as JavaScript counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct TextRange {
    pub start: usize,
    pub end: usize,
}

/// A place where the words that the user is looking for stand.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageMatch {
    pub range: TextRange,
    /// One for each printed line. None on a page that has no image.
    pub rects: Vec<Highlight>,
}

/// A passage that the user has highlighted.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageNote {
    pub place: PageMatch,
    pub comment: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct MatchCount {
    pub page: u32,
    pub count: usize,
}
