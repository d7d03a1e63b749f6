//! What `doctor` finds. None of it names a file, a folder, the user or a document.

use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Diagnosis {
    /// Carrel's version, the system, its threads and its memory.
    pub system: String,
    pub checks: Vec<Finding>,
    /// Whether no check failed.
    pub healthy: bool,
    /// All of it as text, for a bug report.
    pub report: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Finding {
    pub name: String,
    pub health: Health,
    /// What was seen, and for a failure what to do.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Passed,
    Failed,
    /// There was nothing to try.
    Skipped,
}
