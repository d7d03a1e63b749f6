//! Windows, and any other system: what sysinfo offers.

use std::path::Path;

use sysinfo::Components;

use crate::{Heat, Pressure, Readings, SystemMemory, Thermal};

pub fn read(_root: &Path) -> Readings {
    let components = Components::new_with_refreshed_list().ok();
    let thermal = |component: &sysinfo::Component| {
        let celsius = component.temperature().filter(|&celsius| celsius > 0.0)?;
        Some(Thermal {
            heat: Heat::at(celsius, None, component.critical()),
            celsius: Some(celsius),
        })
    };
    let all = components.iter().flatten().filter_map(thermal);
    let SystemMemory { total_bytes, available_bytes } = crate::memory();
    Readings {
        thermal: all.max_by_key(|thermal| thermal.heat),
        pressure: (100 * available_bytes).checked_div(total_bytes).map(|percent| match percent {
            ..2 => Pressure::Critical,
            2..10 => Pressure::Raised,
            _ => Pressure::Normal,
        }),
        ..Readings::default()
    }
}

pub fn corrected(machine: SystemMemory) -> SystemMemory {
    machine
}

pub fn gpu_working_set() -> Option<u64> {
    None
}

pub fn performance_cores() -> Option<usize> {
    None
}

pub fn footprint(_process: u32) -> Option<u64> {
    None
}
