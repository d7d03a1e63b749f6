//! The meters.

use crate::{Carrel, Memory, Status};

impl Carrel {
    pub fn status(&self) -> Status {
        let (system, app) = (carrel_sensors::memory(), carrel_sensors::app_memory());
        let (readings, shown) = (carrel_sensors::read(&self.config.sensors), self.slot.shown());
        // The split is by the model's own sizes, held to what its worker really has.
        let [weights, kv] = shown.as_ref().map_or([0; 2], |it| [it.weights_bytes, it.kv_bytes]);
        let kv_bytes = kv.min(app.worker_bytes);
        let (restraint, preferences) = (self.governor.now(), self.preferences());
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
