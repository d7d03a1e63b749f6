//! Linux: hwmon and thermal zones for heat, control groups for a container's memory.

use std::{
    fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use crate::{Heat, SystemMemory, Thermal};

/// Drivers of processors and graphics chips. Reading a disk's sensor can wake the disk.
const CHIPS: [&str; 7] =
    ["coretemp", "k10temp", "zenpower", "amdgpu", "i915", "nouveau", "macsmc_hwmon"];

/// Where a sensor states no limit: most processors slow themselves down at about this point.
const USUAL_LIMIT: f32 = 100.0;

pub fn thermal() -> Option<Thermal> {
    thermal_under(Path::new("/"))
}

pub fn within_container(machine: SystemMemory) -> SystemMemory {
    within_groups_under(Path::new("/"), machine)
}

/// sysinfo's count of physical cores is the right one here.
pub fn performance_cores() -> Option<usize> {
    None
}

struct Sensor {
    celsius: f32,
    /// Where the kernel starts to slow the machine.
    throttles_at: Option<f32>,
    critical_at: Option<f32>,
}

impl Sensor {
    fn heat(&self) -> Heat {
        let critical = self.critical_at.unwrap_or(USUAL_LIMIT) - 3.0;
        let hot = self.throttles_at.unwrap_or(f32::MAX).min(critical - 7.0);
        match self.celsius {
            now if now >= critical => Heat::Critical,
            now if now >= hot => Heat::Hot,
            now if now >= hot - 15.0 => Heat::Warm,
            _ => Heat::Cool,
        }
    }
}

fn thermal_under(root: &Path) -> Option<Thermal> {
    let chips = entries(&root.join("sys/class/hwmon"), "hwmon").flat_map(|chip| hwmon(&chip));
    let zones = entries(&root.join("sys/class/thermal"), "thermal_zone").filter_map(|z| zone(&z));
    let (heat, celsius) = chips
        .chain(zones)
        .map(|sensor| (sensor.heat(), sensor.celsius))
        .max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    Some(Thermal { heat, celsius: Some(celsius) })
}

fn hwmon(chip: &Path) -> Vec<Sensor> {
    if !read::<String>(&chip.join("name")).is_some_and(|name| CHIPS.contains(&name.as_str())) {
        return Vec::new();
    }
    let sensor = |input: PathBuf| {
        let name = input.file_name()?.to_str()?.strip_suffix("_input")?;
        // `_max` is left out: AMD's driver reports a fixed 70 °C that means nothing.
        let critical_at = limit(&chip.join(format!("{name}_crit")));
        Some(Sensor { celsius: celsius(&input)?, throttles_at: None, critical_at })
    };
    entries(chip, "temp").filter_map(sensor).collect()
}

fn zone(zone: &Path) -> Option<Sensor> {
    let lowest_trip = |wanted: &str| {
        let file = |number: u32, part: &str| zone.join(format!("trip_point_{number}_{part}"));
        (0..)
            .map_while(|number| Some((number, read::<String>(&file(number, "type"))?)))
            .filter(|(_, kind)| kind == wanted)
            .filter_map(|(number, _)| limit(&file(number, "temp")))
            .min_by(f32::total_cmp)
    };
    Some(Sensor {
        celsius: celsius(&zone.join("temp"))?,
        throttles_at: lowest_trip("passive"),
        critical_at: lowest_trip("critical"),
    })
}

/// An unconnected sensor reads zero, absolute zero or 255 °C.
fn celsius(file: &Path) -> Option<f32> {
    Some(read::<f32>(file)? / 1000.0).filter(|&celsius| celsius > 0.0 && celsius < 150.0)
}

/// Firmware fills the trip points that it doesn't use with low numbers.
fn limit(file: &Path) -> Option<f32> {
    celsius(file).filter(|&celsius| celsius >= 60.0)
}

/// Applies the limit of the process's control group, and of each group above it.
fn within_groups_under(root: &Path, machine: SystemMemory) -> SystemMemory {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let mut memory = machine;
    for membership in memberships.lines() {
        let Some((controllers, group)) =
            membership.split_once(':').and_then(|(_, rest)| rest.split_once(':'))
        else {
            continue;
        };
        let (mount, limit, usage, cache) = if controllers.is_empty() {
            ("", "memory.max", "memory.current", ["active_file", "inactive_file"])
        } else if controllers.split(',').any(|controller| controller == "memory") {
            let cache = ["total_active_file", "total_inactive_file"];
            ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", cache)
        } else {
            continue;
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let folder = root.join("sys/fs/cgroup").join(mount).join(group);
            let Some(limit) = read::<u64>(&folder.join(limit)) else { continue };
            let usage = read::<u64>(&folder.join(usage)).unwrap_or(0);
            let held = usage.saturating_sub(sum_of(&folder.join("memory.stat"), &cache));
            memory.total_bytes = memory.total_bytes.min(limit);
            memory.available_bytes = memory.available_bytes.min(limit.saturating_sub(held));
        }
    }
    memory
}

fn sum_of(statistics: &Path, names: &[&str]) -> u64 {
    let text = fs::read_to_string(statistics).unwrap_or_default();
    text.lines()
        .filter_map(|line| line.split_once(' '))
        .filter(|(name, _)| names.contains(name))
        .filter_map(|(_, bytes)| bytes.parse::<u64>().ok())
        .sum()
}

fn read<T: FromStr>(file: &Path) -> Option<T> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

fn entries(folder: &Path, prefix: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MACHINE: SystemMemory = SystemMemory { total_bytes: 8000, available_bytes: 6000 };

    fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        root
    }

    fn reading(files: &[(&str, &str)]) -> Option<(Heat, f32)> {
        thermal_under(tree(files).path()).map(|thermal| (thermal.heat, thermal.celsius.unwrap()))
    }

    fn limited(files: &[(&str, &str)]) -> (u64, u64) {
        let memory = within_groups_under(tree(files).path(), MACHINE);
        (memory.total_bytes, memory.available_bytes)
    }

    #[test]
    fn heat_rises_towards_the_processors_own_limit() {
        let at = |millidegrees| {
            reading(&[
                ("sys/class/hwmon/hwmon3/name", "coretemp"),
                ("sys/class/hwmon/hwmon3/temp1_input", millidegrees),
                ("sys/class/hwmon/hwmon3/temp1_crit", "105000"),
            ])
        };
        assert_eq!(at("45500"), Some((Heat::Cool, 45.5)));
        assert_eq!(at("82000"), Some((Heat::Warm, 82.0)));
        assert_eq!(at("97000"), Some((Heat::Hot, 97.0)));
        assert_eq!(at("103000"), Some((Heat::Critical, 103.0)));
    }

    #[test]
    fn a_zone_past_its_trip_point_outranks_a_warmer_one_that_is_not() {
        let files = [
            ("sys/class/thermal/thermal_zone0/temp", "72000"),
            ("sys/class/thermal/thermal_zone1/temp", "66000"),
            ("sys/class/thermal/thermal_zone1/trip_point_0_type", "active"),
            ("sys/class/thermal/thermal_zone1/trip_point_0_temp", "60000"),
            ("sys/class/thermal/thermal_zone1/trip_point_1_type", "passive"),
            ("sys/class/thermal/thermal_zone1/trip_point_1_temp", "65000"),
        ];
        assert_eq!(reading(&files), Some((Heat::Hot, 66.0)));
    }

    #[test]
    fn an_unused_trip_point_is_ignored() {
        let files = [
            ("sys/class/thermal/thermal_zone0/temp", "40000"),
            ("sys/class/thermal/thermal_zone0/trip_point_0_type", "passive"),
            ("sys/class/thermal/thermal_zone0/trip_point_0_temp", "-274000"),
        ];
        assert_eq!(reading(&files), Some((Heat::Cool, 40.0)));
    }

    #[test]
    fn disks_and_unconnected_sensors_give_no_reading() {
        let files = [
            ("sys/class/hwmon/hwmon0/name", "drivetemp"),
            ("sys/class/hwmon/hwmon0/temp1_input", "38000"),
            ("sys/class/thermal/thermal_zone0/temp", "255000"),
            ("sys/class/thermal/thermal_zone1/temp", "n/a"),
        ];
        assert_eq!(reading(&files), None);
        assert_eq!(reading(&[]), None);
    }

    #[test]
    fn a_parent_groups_limit_applies_and_its_file_cache_is_available() {
        let files = [
            ("proc/self/cgroup", "0::/pod/app"),
            ("sys/fs/cgroup/pod/app/memory.max", "max"),
            ("sys/fs/cgroup/pod/memory.max", "4000"),
            ("sys/fs/cgroup/pod/memory.current", "3000"),
            ("sys/fs/cgroup/pod/memory.stat", "anon 1500\nactive_file 500\ninactive_file 1000"),
        ];
        assert_eq!(limited(&files), (4000, 2500));
    }

    #[test]
    fn a_version_one_container_sees_its_own_group_at_the_mount() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/docker/ab\n4:memory:/docker/ab"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "500"),
        ];
        assert_eq!(limited(&files), (2000, 1500));
    }

    #[test]
    fn with_no_limit_the_machines_figures_stand() {
        let files = [
            ("proc/self/cgroup", "4:memory:/"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712"),
        ];
        assert_eq!(limited(&files), (8000, 6000));
    }
}
