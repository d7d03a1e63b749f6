//! hwmon chips and thermal zones, each against its own trip points.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::value;
use crate::{Heat, Thermal};

/// Drivers of processors and graphics chips. Reading a disk's sensor can wake the disk.
const CHIPS: [&str; 7] =
    ["coretemp", "k10temp", "zenpower", "amdgpu", "i915", "nouveau", "macsmc_hwmon"];

struct Sensor {
    celsius: f32,
    /// Where the kernel starts to slow the machine.
    throttles_at: Option<f32>,
    critical_at: Option<f32>,
}

pub fn thermal_under(root: &Path) -> Option<Thermal> {
    let chips = entries(&root.join("sys/class/hwmon"), "hwmon").flat_map(|chip| hwmon(&chip));
    let zones = entries(&root.join("sys/class/thermal"), "thermal_zone").filter_map(|z| zone(&z));
    let (heat, celsius) = chips
        .chain(zones)
        .map(|it| (Heat::at(it.celsius, it.throttles_at, it.critical_at), it.celsius))
        .max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    Some(Thermal { heat, celsius: Some(celsius) })
}

fn hwmon(chip: &Path) -> Vec<Sensor> {
    if !value::<String>(&chip.join("name")).is_some_and(|name| CHIPS.contains(&name.as_str())) {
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
            .map_while(|number| Some((number, value::<String>(&file(number, "type"))?)))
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
    Some(value::<f32>(file)? / 1000.0).filter(|&celsius| celsius > 0.0 && celsius < 150.0)
}

/// Firmware fills the trip points that it doesn't use with low numbers.
fn limit(file: &Path) -> Option<f32> {
    celsius(file).filter(|&celsius| celsius >= 60.0)
}

fn entries(folder: &Path, prefix: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::tree;

    fn reading(files: &[(&str, &str)]) -> Option<(Heat, f32)> {
        thermal_under(tree(files).path()).map(|thermal| (thermal.heat, thermal.celsius.unwrap()))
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
}
