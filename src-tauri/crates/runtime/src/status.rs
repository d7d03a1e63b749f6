//! The meters.

use carrel_sensors::{Battery, Pressure, Thermal};
use serde::Serialize;
use specta::Type;

use crate::{governor::Restraint, runner::LoadedModel, runtime::Runtime};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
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

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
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

impl Runtime {
    pub fn status(&self) -> Status {
        let (system, app) = (carrel_sensors::memory(), carrel_sensors::app_memory());
        let (readings, shown) = (carrel_sensors::read(&self.sensors), self.slot.shown());
        // The split is by the model's own sizes, held to what its worker really has.
        let [weights, kv] = shown.as_ref().map_or([0; 2], |it| [it.weights_bytes, it.kv_bytes]);
        let kv_bytes = kv.min(app.worker_bytes);
        let (restraint, preferences) = (self.governor.now(), self.home.preferences());
        Status {
            memory: Memory {
                total_bytes: system.total_bytes,
                available_bytes: system.available_bytes,
                app_bytes: app.all_bytes,
                worker_bytes: app.worker_bytes,
                weights_bytes: weights.min(app.worker_bytes - kv_bytes),
                kv_bytes,
                budget_bytes: preferences.memory_budget_bytes,
                pressure: readings.pressure,
            },
            thermal: readings.thermal,
            battery: readings.battery,
            low_power: readings.low_power,
            restraint,
            explanation: restraint.explanation().map(String::from),
            offline: preferences.offline,
            sandbox: carrel_worker::is_sandbox_whole(),
            model: shown.map(|shown| shown.model),
        }
    }
}
