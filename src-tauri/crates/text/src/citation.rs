//! What a reader is shown of a source.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Drawn, Standing};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Citation {
    /// The document's id.
    pub document: String,
    pub file: String,
    pub page: u32,
    /// As a colleague would look for it: "clause 4, p. 2".
    #[serde(default)]
    pub place: String,
    /// The document's own text on that page.
    pub quote: String,
    /// Where the quote stands in the page's text, as UTF-8. A citation may be stored without it.
    #[serde(default)]
    pub bytes: Option<Range<usize>>,
    #[serde(default)]
    pub cut: Cuts,
    /// How the quote looks, if it has rows of a table, a comment or text that is not plainly live.
    #[serde(default)]
    pub blocks: Vec<Drawn>,
    /// The figures of the quote that OCR was unsure of.
    #[serde(default)]
    pub doubtful: Vec<String>,
}

/// Where some text stands. This is what is stored of the passages that a model was given, so that a
/// document that is removed leaves none of them behind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The document's id.
    pub document: String,
    pub page: u32,
    pub bytes: Range<usize>,
    /// The reading of the document whose text it counts in.
    #[serde(default)]
    pub reading: u32,
}

impl Span {
    pub fn holds(&self, other: &Self) -> bool {
        (&self.document, self.page, self.reading) == (&other.document, other.page, other.reading)
            && self.bytes.start <= other.bytes.start
            && other.bytes.end <= self.bytes.end
    }
}

/// The ends at which a quote breaks off in the middle of a sentence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Cuts {
    pub start: bool,
    pub end: bool,
}

/// What the check of a claim came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The cited text says so.
    Supported,
    /// The cited text has its words and its figures. Its meaning was not checked, for its language.
    WordsFound,
    /// The cited text is on the subject, and doesn't plainly say so.
    Unsure,
    /// No passage comes near it.
    NoSource,
    /// The cited text says otherwise.
    Contradicted,
}

/// A quote, number, date, name or word of a claim that the cited text doesn't bear out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Doubt {
    /// As it stands in the claim.
    pub text: String,
    /// Whether the documents hold it somewhere, though the cited text doesn't.
    pub elsewhere: bool,
    /// Set if it is there, but only as text that is struck, hidden or doubtful.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// What the cited text has in its place, or what its figures come to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instead: Option<String>,
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let text = &self.text;
        let fault = match (self.standing, &self.instead) {
            (Some(Standing::Struck), _) => "is struck out in the document",
            (Some(Standing::Hidden), _) => "is hidden in the document",
            (Some(Standing::Doubtful), _) => "may have been misread",
            (None, Some(other)) => return write!(f, "the document gives “{other}”, not “{text}”"),
            (None, None) if self.elsewhere => "not in the cited passage",
            (None, None) => "not found in the documents",
        };
        write!(f, "“{text}” {fault}")
    }
}
