//! What reading a file gives.

use std::ops::Range;

use carrel_text::Structure;
use serde::{Deserialize, Serialize};

use crate::{Format, Layout};

/// Where a page's text came from. Blank and unreadable pages have none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Text,
    Ocr,
    Blank,
    /// The page shows something, and gave no text.
    Unreadable,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Ocr => "ocr",
            Self::Blank => "blank",
            Self::Unreadable => "unreadable",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let all = [Self::Text, Self::Ocr, Self::Blank, Self::Unreadable];
        all.into_iter().find(|source| source.name() == name)
    }
}

/// A page, slide or section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// Physical, from 1.
    pub number: u32,
    /// The printed label, where it is not the number; or the slide, sheet or heading.
    pub label: Option<String>,
    /// A blank line parts paragraphs. Headings, list items and table rows have a line each, and
    /// " | " parts cells. Those marks are for a reader's eye: code goes by `structure`.
    pub text: String,
    pub source: Source,
    /// These two cross the pipe as bytes, beside the rest.
    #[serde(skip)]
    pub layout: Layout,
    #[serde(skip)]
    pub structure: Structure,
}

impl Page {
    pub(crate) fn unreadable() -> Self {
        Self {
            number: 1,
            label: None,
            text: String::new(),
            source: Source::Unreadable,
            layout: Layout::default(),
            structure: Structure::default(),
        }
    }

    /// The bytes of `text` that are running headers, footers and page numbers, in order.
    pub fn furniture(&self) -> Vec<Range<usize>> {
        self.layout.furniture()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Extraction {
    pub format: Format,
    /// Never empty.
    pub pages: Vec<Page>,
    /// Sentences for the user. If no page has text, the first says why.
    pub warnings: Vec<String>,
    /// A page needed OCR and the machine had none, so it is worth reading again once there is.
    pub lacked_ocr: bool,
}

/// The page that the worker is starting on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub page: u32,
    pub pages: u32,
    pub ocr: bool,
}
