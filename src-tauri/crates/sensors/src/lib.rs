//! Memory, heat and battery readings. A missing sensor is `None`, never a made-up figure.

mod battery;
mod energy;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "other.rs")]
mod platform;
mod processes;

use std::{num::NonZero, thread};

use serde::Serialize;
use sysinfo::System;
use ts_rs::TS;

pub use battery::{Battery, battery};
pub use energy::EnergyMeter;
pub use processes::app_memory;

/// How close the machine is to slowing itself down, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Heat {
    Cool,
    Warm,
    Hot,
    Critical,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Thermal {
    pub heat: Heat,
    /// macOS gives a state and no temperature.
    pub celsius: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SystemMemory {
    pub total_bytes: u64,
    /// What can be taken without swapping. Files that are merely cached count as available.
    pub available_bytes: u64,
}

/// The machine's memory, or the container's where that is less.
pub fn memory() -> SystemMemory {
    let machine = System::new().map(|mut system| {
        system.refresh_memory();
        (system.total_memory(), system.available_memory())
    });
    let (total_bytes, available_bytes) = machine.unwrap_or_default();
    platform::within_container(SystemMemory { total_bytes, available_bytes })
}

/// The state of the sensor that is nearest to its own limit.
pub fn thermal() -> Option<Thermal> {
    platform::thermal()
}

/// How many threads matrix work should use. Hyperthreads and efficiency cores only slow it down.
pub fn compute_threads() -> usize {
    let allowed = thread::available_parallelism().map_or(1, NonZero::get);
    let cores = platform::performance_cores().or_else(|| System::physical_core_count().ok());
    cores.filter(|&cores| cores > 0).map_or(allowed, |cores| cores.min(allowed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_machine_has_memory_and_some_of_it_is_available() {
        let SystemMemory { total_bytes, available_bytes } = memory();
        assert!(0 < available_bytes && available_bytes <= total_bytes);
    }

    #[test]
    fn compute_threads_stay_within_what_the_process_may_use() {
        let allowed = thread::available_parallelism().unwrap().get();
        assert!((1..=allowed).contains(&compute_threads()));
    }
}
