//! macOS: the system's own verdicts on heat, memory and power.

#![allow(unsafe_code)]

use std::{ffi::CStr, mem::MaybeUninit, path::Path};

use objc2_foundation::{NSProcessInfo, NSProcessInfoThermalState};
use objc2_metal::{MTLCreateSystemDefaultDevice, MTLDevice};

use crate::{Heat, Pressure, Readings, SystemMemory, Thermal};

pub fn read(_root: &Path) -> Readings {
    let info = NSProcessInfo::processInfo();
    let heat = match info.thermalState() {
        NSProcessInfoThermalState::Nominal => Some(Heat::Cool),
        NSProcessInfoThermalState::Fair => Some(Heat::Warm),
        NSProcessInfoThermalState::Serious => Some(Heat::Hot),
        NSProcessInfoThermalState::Critical => Some(Heat::Critical),
        _ => None,
    };
    let pressure = match sysctl(c"kern.memorystatus_vm_pressure_level") {
        Some(1) => Some(Pressure::Normal),
        Some(2) => Some(Pressure::Raised),
        Some(4) => Some(Pressure::Critical),
        _ => None,
    };
    Readings {
        thermal: heat.map(|heat| Thermal { heat, celsius: None }),
        pressure,
        battery: None,
        low_power: Some(info.isLowPowerModeEnabled()),
    }
}

pub fn corrected(machine: SystemMemory) -> SystemMemory {
    machine
}

/// The most memory that Metal can use without swapping.
pub fn gpu_working_set() -> Option<u64> {
    let device = MTLCreateSystemDefaultDevice().filter(|device| device.hasUnifiedMemory())?;
    Some(device.recommendedMaxWorkingSetSize())
}

// Without it, Metal finds no device in a program that has no window.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {}

pub fn performance_cores() -> Option<usize> {
    sysctl(c"hw.perflevel0.physicalcpu")?.try_into().ok()
}

/// What Activity Monitor shows. Unlike the resident size, it counts Metal's buffers.
pub fn footprint(process: u32) -> Option<u64> {
    let mut usage = MaybeUninit::<libc::rusage_info_v2>::zeroed();
    // SAFETY: the buffer is of the type that the flavour names, and is valid as zeros.
    let (status, usage) = unsafe {
        let buffer = usage.as_mut_ptr().cast();
        (libc::proc_pid_rusage(process as i32, libc::RUSAGE_INFO_V2, buffer), usage.assume_init())
    };
    (status == 0).then_some(usage.ri_phys_footprint)
}

fn sysctl(name: &CStr) -> Option<libc::c_int> {
    let mut value: libc::c_int = 0;
    let mut size = size_of_val(&value);
    // SAFETY: the name ends in NUL, `size` is the size of `value`, and nothing is being set.
    let status = unsafe {
        libc::sysctlbyname(
            name.as_ptr(),
            (&raw mut value).cast(),
            &raw mut size,
            std::ptr::null_mut(),
            0,
        )
    };
    (status == 0).then_some(value)
}
