//! What a reader knows of a page besides its letters. Every range counts bytes of the page's text.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Structure {
    /// In order, and apart. Together they hold all of the text but the white space between them.
    pub blocks: Vec<Block>,
    /// The text that is not plainly live. In order, and apart.
    pub stretches: Vec<Stretch>,
    /// In order. Each holds up to the next.
    pub landmarks: Vec<Landmark>,
    /// In order, and apart.
    pub revisions: Vec<Revision>,
    /// The page shows something that may hold words, and that was not read.
    pub is_partial: bool,
    /// The page is from a file inside the document, which its label names.
    pub is_attached: bool,
}

/// What the file calls the place where a byte of the text stands. It is no part of the text.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Landmark {
    pub at: usize,
    pub position: Position,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Position {
    /// The number in a pleading's or a transcript's margin.
    Line(u32),
    /// From the start of a recording.
    Seconds(u32),
}

/// A tracked change. The page's text reads as if it had been accepted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// What was put in. If nothing was, it is empty, and stands where `deleted` stood.
    pub inserted: Range<usize>,
    pub deleted: String,
    pub author: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub bytes: Range<usize>,
    pub kind: BlockKind,
    /// The bytes at its start that label it, if any do: "4.2", "(a)", "Article IV", "-" or "##".
    pub marker: Option<Range<usize>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum BlockKind {
    /// With a number for its marker, it opens a clause. The highest level is 1.
    Heading {
        level: u8,
    },
    /// A paragraph whose marker is the number of a clause. "4." has depth 1, and "4.2" depth 2.
    Clause {
        depth: u8,
    },
    /// An entry of a list, which belongs to the clause that it stands in.
    Item,
    Paragraph,
    /// Lines whose spacing matters.
    Code,
    Table(Grid),
    /// A reviewer's remark, which is not the document's own text.
    Comment,
    /// A running header, a footer or a page number.
    Furniture,
}

impl Block {
    /// Whether it is the document's own running text, as a heading, a table or a comment is not.
    pub fn is_prose(&self) -> bool {
        matches!(self.kind, BlockKind::Paragraph | BlockKind::Clause { .. } | BlockKind::Item)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// Each is one line of the text.
    pub rows: Vec<Row>,
    /// How many of the first rows name the columns.
    pub header_rows: usize,
    /// What its caption or header says of its amounts, such as "in thousands".
    pub unit: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub bytes: Range<usize>,
    /// From left to right. A column that no cell covers is empty, or covered from above.
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub bytes: Range<usize>,
    /// The columns that it covers, from 0.
    pub columns: Range<u16>,
    /// How many rows it covers. None, if it only repeats a merged cell above it.
    pub height: u16,
    /// A spreadsheet's own value, where the text shows it formatted: "0.125" for "12.5%".
    pub raw: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// With the marks that the text has around it, if any.
    pub bytes: Range<usize>,
    /// Without them.
    pub words: Range<usize>,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Struck,
    /// It is in the file, and a person who opens that doesn't see it.
    Hidden,
    /// It may have been misread.
    Doubtful,
}

impl Standing {
    /// Whether the document says it.
    pub fn is_live(self) -> bool {
        self == Self::Doubtful
    }

    /// What a page's text has before and after such words, so that no one takes them as live.
    pub fn marks(self) -> (&'static str, &'static str) {
        match self {
            Self::Struck => ("~~", "~~"),
            Self::Hidden => ("[hidden: ", "]"),
            Self::Doubtful => ("", ""),
        }
    }
}
