//! Memory, heat and battery readings. A missing sensor is `None`, never a made-up figure.

mod battery;
mod energy;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "other.rs")]
mod platform;
mod processes;

use std::{num::NonZero, path::Path, thread};

use serde::Serialize;
use specta::Type;
use sysinfo::System;

pub use battery::Battery;
pub use energy::EnergyMeter;
pub use platform::gpu_working_set;
pub use processes::{AppMemory, app_memory};

/// How close the machine is to slowing itself down, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Heat {
    Cool,
    Warm,
    Hot,
    Critical,
}

#[cfg(not(target_os = "macos"))]
impl Heat {
    /// Where a sensor states no limit: most processors slow themselves down at about this point.
    const USUAL_LIMIT: f32 = 100.0;

    fn at(celsius: f32, throttles_at: Option<f32>, critical_at: Option<f32>) -> Self {
        let critical = critical_at.unwrap_or(Self::USUAL_LIMIT) - 3.0;
        let hot = throttles_at.unwrap_or(f32::MAX).min(critical - 7.0);
        match celsius {
            now if now >= critical => Self::Critical,
            now if now >= hot => Self::Hot,
            now if now >= hot - 15.0 => Self::Warm,
            _ => Self::Cool,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Thermal {
    pub heat: Heat,
    /// macOS gives a state and no temperature.
    pub celsius: Option<f32>,
}

/// How short of memory the whole system is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Pressure {
    Normal,
    Raised,
    Critical,
}

/// All that the machine says about its own strain, at one moment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Readings {
    /// Of the sensor that is nearest to its own limit.
    pub thermal: Option<Thermal>,
    pub pressure: Option<Pressure>,
    pub battery: Option<Battery>,
    /// Whether the user has asked the system to save power.
    pub low_power: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SystemMemory {
    pub total_bytes: u64,
    /// What can be taken without swapping. Files that are merely cached count as available, and a
    /// model that is in use does not.
    pub available_bytes: u64,
}

/// The machine's memory, or the container's where that is less.
pub fn memory() -> SystemMemory {
    let machine = System::new().map(|mut system| {
        system.refresh_memory();
        // On a Mac, sysinfo counts the pages that other programs are using as available.
        let unused = system.total_memory().saturating_sub(system.used_memory());
        (
            system.total_memory(),
            if cfg!(target_os = "macos") { unused } else { system.available_memory() },
        )
    });
    let (total_bytes, available_bytes) = machine.unwrap_or_default();
    platform::corrected(SystemMemory { total_bytes, available_bytes })
}

/// Linux's `sys` and `proc` are looked for in `root`, which may be a recording of them.
pub fn read(root: &Path) -> Readings {
    Readings { battery: battery::battery(), ..platform::read(root) }
}

/// How many threads matrix work should use: one for each core, since hyperthreads only slow it down.
/// Carrel's kernels for x86 give a slow core less work. ggml's don't, so a Mac's slow cores are left out.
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
