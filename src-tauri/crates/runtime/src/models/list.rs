//! The model library.

use carrel_models::Engine;
use serde::Serialize;
use specta::Type;

use super::Waiting;
use crate::fit::Fit;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ModelEntry {
    pub id: String,
    pub name: String,
    /// What it is good for, in a few words.
    pub about: String,
    pub licence: Option<String>,
    /// What has to be fetched. Zero for an imported model.
    pub download_bytes: u64,
    /// What an unfinished download has fetched.
    pub downloaded_bytes: u64,
    /// Whether it can be downloaded in another precision than 4 bits.
    pub any_precision: bool,
    /// What the default engine loads, or `null` if it is not installed.
    pub path: Option<String>,
    /// In the budget, or else in this machine when little else runs. A guess until it is installed.
    pub fit: Option<Fit>,
    /// `null` until it has run here, or the machine has been measured.
    pub waiting: Option<Waiting>,
    /// Whether the catalog names another revision than the installed one.
    pub outdated: bool,
    /// The size of the revision that the last update or rollback replaced, if it is kept.
    pub earlier_bytes: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ModelList {
    pub models: Vec<ModelEntry>,
    /// The model that suits this machine.
    pub recommended: String,
    /// The model to offer when the hub refuses another.
    pub fallback: String,
    /// The installed model that answers when none is named.
    pub active: Option<String>,
    /// A small model to take over from the active or the recommended one when the machine is hot.
    pub stand_in: Option<String>,
    pub search: SearchModels,
    /// The one that the list is for.
    pub engine: Engine,
    /// Whether MLX and llama.cpp are both worth using here.
    pub has_two_engines: bool,
}

/// The models with which search goes by meaning too, and the judge of claims.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct SearchModels {
    pub installed: bool,
    pub download_bytes: u64,
}

/// A model that another program holds.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct FoundModel {
    pub id: String,
    /// Such as "Ollama".
    pub holder: String,
    pub bytes: u64,
    /// Whether Carrel must make a converted copy to use it.
    pub needs_conversion: bool,
}
