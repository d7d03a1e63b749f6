//! The vault's state, the models, and the meters.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum VaultState {
    /// There is no vault yet. With no keychain, making one takes a passphrase.
    Missing {
        keychain: bool,
    },
    /// It takes the recovery code, or the passphrase if it has one.
    Locked {
        passphrase: bool,
    },
    Open,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ModelEntry {
    pub id: String,
    pub name: String,
    /// What it is good for, in a few words.
    pub about: String,
    pub licence: Option<String>,
    /// What has to be fetched. Zero for an imported model.
    pub download_bytes: u64,
    /// What the default engine loads, or `null` if it is not installed.
    pub path: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ModelList {
    pub models: Vec<ModelEntry>,
    /// The model that suits this machine.
    pub recommended: String,
    /// The installed model that answers when none is named.
    pub active: Option<String>,
    pub search: SearchModels,
}

/// The models with which search goes by meaning too.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct SearchModels {
    pub installed: bool,
    pub download_bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Status {
    pub memory: Memory,
    pub thermal: Option<Thermal>,
    pub battery: Option<Battery>,
    /// The model that is in memory.
    pub model: Option<LoadedModel>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Memory {
    pub total_bytes: u64,
    pub available_bytes: u64,
    /// The app and its workers together.
    pub app_bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LoadedModel {
    pub id: String,
    pub engine: String,
    pub context: usize,
    pub can_think: bool,
    /// The speed of the reply being written, or of the last one.
    pub tokens_per_second: Option<f64>,
}

pub use carrel_sensors::{Battery, Heat, Thermal};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// The most disk space for snapshots. Zero keeps none.
    pub cache_quota_bytes: u64,
    /// How long the model stays in memory unused.
    pub idle_seconds: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { cache_quota_bytes: 5_000_000_000, idle_seconds: 300 }
    }
}
