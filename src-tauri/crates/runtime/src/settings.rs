//! What the user has chosen.

use carrel_error::{Error, Result};
use carrel_models::Engine;
use carrel_vault::Vault;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::governor::Speed;

const NAME: &str = "settings";

/// Kept in the vault.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Settings {
    /// The most disk space for snapshots. Zero keeps none.
    pub cache_quota_bytes: u64,
    /// How long the model stays in memory unused.
    pub idle_seconds: u64,
    /// How long the window stays unlocked while it is left alone. Zero is for ever.
    pub lock_seconds: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { cache_quota_bytes: 5_000_000_000, idle_seconds: 300, lock_seconds: 0 }
    }
}

impl Settings {
    pub fn of(vault: &Vault) -> Result<Self> {
        Ok(vault.decoded_setting(NAME)?.unwrap_or_default())
    }

    pub fn store(&self, vault: &Vault) -> Result<()> {
        Ok(vault.set_setting(NAME, &serde_json::to_string(self).map_err(Error::failed)?)?)
    }
}

/// The settings that hold before the vault is open, and without one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Preferences {
    pub speed: Speed,
    /// The most memory for the app and its workers. With none, what is available counts.
    pub memory_budget_bytes: Option<u64>,
    /// Whether all connections are refused.
    pub offline: bool,
    pub layout: Layout,
    /// In place of the one that is usual on this kind of machine.
    pub engine: Option<Engine>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Layout {
    pub zoom_percent: u16,
    pub sidebar_hidden: bool,
    /// In pixels.
    pub sidebar_width: u16,
    /// The viewer's part of the window's width.
    pub viewer_percent: u8,
}

impl Default for Layout {
    fn default() -> Self {
        Self { zoom_percent: 100, sidebar_hidden: false, sidebar_width: 248, viewer_percent: 48 }
    }
}
