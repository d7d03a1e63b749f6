//! Platforms whose sensors Carrel doesn't read.

use crate::{SystemMemory, Thermal};

pub fn thermal() -> Option<Thermal> {
    None
}

pub fn within_container(machine: SystemMemory) -> SystemMemory {
    machine
}

pub fn performance_cores() -> Option<usize> {
    None
}
