//! What flags can be set to.

use carrel_core::{ExportFormat, Reading, SummaryLength};
use clap::{ValueEnum, builder::RangedU64ValueParser};

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Length {
    /// One paragraph
    Brief,
    /// Up to five paragraphs
    Standard,
    /// A paragraph for each stretch of pages
    Sections,
}

impl From<Length> for SummaryLength {
    fn from(length: Length) -> Self {
        match length {
            Length::Brief => Self::Brief,
            Length::Standard => Self::Standard,
            Length::Sections => Self::Sections,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Read {
    /// All of them when that is quick, else the best passages
    Auto,
    /// All of them, if they fit the model's context
    Whole,
    /// The best passages
    Passages,
}

impl From<Read> for Reading {
    fn from(read: Read) -> Self {
        match read {
            Read::Auto => Self::Auto,
            Read::Whole => Self::Whole,
            Read::Passages => Self::Passages,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Speed {
    /// Work half of the time, and less when warm
    Quiet,
    /// Slow down when warm, and use a smaller model when hot
    Balanced,
    /// Pause only when critically hot or out of memory
    Full,
    /// Ignore the meters
    Override,
}

impl Speed {
    /// `None` for no governor at all.
    pub fn governed(self) -> Option<carrel_core::Speed> {
        match self {
            Self::Quiet => Some(carrel_core::Speed::Quiet),
            Self::Balanced => Some(carrel_core::Speed::Balanced),
            Self::Full => Some(carrel_core::Speed::Full),
            Self::Override => None,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Format {
    Markdown,
    Html,
    Json,
}

impl From<Format> for ExportFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Markdown => Self::Markdown,
            Format::Html => Self::Html,
            Format::Json => Self::Json,
        }
    }
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let amount = upper.trim_end_matches('B');
    let units = [('K', 1e3), ('M', 1e6), ('G', 1e9), ('T', 1e12)];
    let (number, unit) = units
        .into_iter()
        .find_map(|(letter, unit)| Some((amount.strip_suffix(letter)?, unit)))
        .unwrap_or((amount, 1.0));
    let number = number.trim().parse::<f64>().ok().filter(|number| (0.0..1e15).contains(number));
    number.map(|number| (number * unit) as u64).ok_or("give a size such as 500M or 5G")
}

pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

pub fn temperature(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=5.0).contains(value)).ok_or("give a number from 0 to 5")
}
