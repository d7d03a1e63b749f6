//! macOS: the system's own verdict on heat, and the count of performance cores.

use objc2_foundation::{NSProcessInfo, NSProcessInfoThermalState};

use crate::{Heat, SystemMemory, Thermal};

pub fn thermal() -> Option<Thermal> {
    let heat = match NSProcessInfo::processInfo().thermalState() {
        NSProcessInfoThermalState::Nominal => Heat::Cool,
        NSProcessInfoThermalState::Fair => Heat::Warm,
        NSProcessInfoThermalState::Serious => Heat::Hot,
        NSProcessInfoThermalState::Critical => Heat::Critical,
        _ => return None,
    };
    Some(Thermal { heat, celsius: None })
}

pub fn within_container(machine: SystemMemory) -> SystemMemory {
    machine
}

#[allow(unsafe_code)]
pub fn performance_cores() -> Option<usize> {
    let mut cores: libc::c_int = 0;
    let mut size = size_of_val(&cores);
    // SAFETY: the name ends in NUL, `size` is the size of `cores`, and no value is being set.
    let status = unsafe {
        let name = c"hw.perflevel0.physicalcpu".as_ptr();
        libc::sysctlbyname(name, (&raw mut cores).cast(), &raw mut size, std::ptr::null_mut(), 0)
    };
    usize::try_from(cores).ok().filter(|_| status == 0)
}
