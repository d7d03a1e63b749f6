//! What kind of summary is wanted.

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct SummaryPlan {
    pub length: SummaryLength,
    /// The subject to dwell on, if any.
    pub focus: String,
    /// The name of the checklist that gives the key facts, or "Other" for none. If `None`, it is told
    /// from each document.
    pub kind: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum SummaryLength {
    /// One paragraph.
    Brief,
    /// The key facts, and the main points.
    #[default]
    Standard,
    /// The key facts, and all points of each stretch of pages.
    Sections,
}
