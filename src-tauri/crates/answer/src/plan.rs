//! What kind of summary is wanted.

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct SummaryPlan {
    pub length: SummaryLength,
    /// The subject to dwell on, if any.
    pub focus: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum SummaryLength {
    /// One paragraph.
    Brief,
    #[default]
    Standard,
    /// A paragraph for each stretch of pages, under its heading.
    Sections,
}
