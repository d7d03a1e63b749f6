//! The vault's state, the meters and the connections.

use serde::Serialize;
use ts_rs::TS;

use super::Restraint;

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
    /// It is open, but a temporary chat has taken its place.
    Temporary,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Status {
    pub memory: Memory,
    pub thermal: Option<Thermal>,
    pub battery: Option<Battery>,
    /// Whether the system is set to save power.
    pub low_power: Option<bool>,
    pub restraint: Restraint,
    /// The restraint in plain words, if it has a cause.
    pub explanation: Option<String>,
    pub offline: bool,
    /// Whether this system lets workers be kept from files as well as from the network.
    pub sandbox: bool,
    /// The model that is in memory.
    pub model: Option<LoadedModel>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Memory {
    pub total_bytes: u64,
    pub available_bytes: u64,
    /// The app and its workers together.
    pub app_bytes: u64,
    /// The workers' part of `app_bytes`.
    pub worker_bytes: u64,
    /// The model's part of `worker_bytes`: its weights, and its keys, values and recurrent state.
    pub weights_bytes: u64,
    pub kv_bytes: u64,
    pub budget_bytes: Option<u64>,
    pub pressure: Option<Pressure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LoadedModel {
    pub id: String,
    pub engine: String,
    pub context: usize,
    pub can_think: bool,
    pub gpu: Option<String>,
    /// Whether its experts are read from disk.
    pub low_memory: bool,
    /// The speed of the reply being written, or of the last one.
    pub tokens_per_second: Option<f64>,
}

pub use carrel_sensors::{Battery, Heat, Pressure, Thermal};

/// The connections to one host, for one purpose, that followed one another within minutes.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Connection {
    pub host: String,
    /// Whether a chat sent its text there. If not, a model was downloaded.
    pub for_chat: bool,
    /// Of the first, in seconds since the Unix epoch.
    pub made_at: i64,
    pub count: usize,
}
