//! The processor's energy counters (RAPL), where Linux lets this user read them.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Counts from when it was started.
#[derive(Debug)]
pub struct EnergyMeter {
    /// Each processor package's folder, and its microjoules at the start.
    packages: Vec<(PathBuf, u64)>,
}

impl EnergyMeter {
    pub fn start() -> Option<Self> {
        Self::start_in(Path::new("/sys/class/powercap"))
    }

    fn start_in(folder: &Path) -> Option<Self> {
        // Other zones are parts of a package, or the same package by another route.
        let is_package = |zone: &PathBuf| {
            zone.file_name().is_some_and(|name| name.to_string_lossy().starts_with("intel-rapl:"))
                && fs::read_to_string(zone.join("name"))
                    .is_ok_and(|name| name.starts_with("package"))
        };
        let zones =
            fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).filter(is_package);
        let packages: Vec<_> = zones
            .map(|zone| read(&zone, "energy_uj").map(|at| (zone, at)))
            .collect::<Option<_>>()?;
        (!packages.is_empty()).then_some(Self { packages })
    }

    pub fn joules(&self) -> Option<f64> {
        let used = |(zone, start): &(PathBuf, u64)| {
            let now = read(zone, "energy_uj")?;
            // A counter starts again from zero when it is full.
            now.checked_sub(*start)
                .or_else(|| (now + read(zone, "max_energy_range_uj")?).checked_sub(*start))
        };
        Some(self.packages.iter().map(used).sum::<Option<u64>>()? as f64 / 1e6)
    }
}

fn read(zone: &Path, name: &str) -> Option<u64> {
    fs::read_to_string(zone.join(name)).ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packages_are_added_up_once_each_across_a_wrap() {
        let folder = tempfile::TempDir::new().unwrap();
        assert!(EnergyMeter::start_in(folder.path()).is_none());

        let zones = [
            ("intel-rapl:0", "package-0"),
            ("intel-rapl:1", "package-1"),
            ("intel-rapl:0:0", "core"),
        ];
        let set = |joules: [u64; 3]| {
            for ((zone, name), joules) in zones.into_iter().zip(joules) {
                let zone = folder.path().join(zone);
                fs::create_dir_all(&zone).unwrap();
                fs::write(zone.join("name"), name).unwrap();
                fs::write(zone.join("max_energy_range_uj"), "100000000\n").unwrap();
                fs::write(zone.join("energy_uj"), format!("{joules}000000\n")).unwrap();
            }
        };
        set([10, 95, 1]);
        let meter = EnergyMeter::start_in(folder.path()).unwrap();
        set([30, 2, 9]);
        assert_eq!(meter.joules(), Some(27.0));
    }
}
