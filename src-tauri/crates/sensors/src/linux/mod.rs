//! Linux: what `sys` and `proc` say.

mod heat;
mod memory;

use std::{fs, path::Path, str::FromStr};

use crate::{Readings, SystemMemory};

pub fn read(root: &Path) -> Readings {
    let profile = value::<String>(&root.join("sys/firmware/acpi/platform_profile"));
    Readings {
        thermal: heat::thermal_under(root),
        pressure: memory::pressure_under(root),
        battery: None,
        low_power: profile.map(|profile| profile == "low-power"),
    }
}

/// Applies the control groups' limits. Linux also counts a mapped model as mere cache.
pub fn corrected(machine: SystemMemory) -> SystemMemory {
    let (root, models) = (Path::new("/"), memory::mapped_models(Path::new("/")));
    let SystemMemory { total_bytes, available_bytes } = memory::within_groups_under(root, machine);
    SystemMemory { total_bytes, available_bytes: available_bytes.saturating_sub(models) }
}

pub fn gpu_working_set() -> Option<u64> {
    None
}

/// sysinfo's count of physical cores is the right one here.
pub fn performance_cores() -> Option<usize> {
    None
}

/// The resident size, less mapped files.
pub fn footprint(process: u32) -> Option<u64> {
    let status = format!("/proc/{process}/status");
    Some(memory::sum_of(status.as_ref(), &["RssAnon:", "RssShmem:"]) * 1024).filter(|&it| it > 0)
}

fn value<T: FromStr>(file: &Path) -> Option<T> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

#[cfg(test)]
fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("{text}\n")).unwrap();
    }
    root
}
