//! Memory within control groups, and the pressure on it.

use std::{fs, path::Path};

use super::value;
use crate::{Pressure, SystemMemory};

/// Stalls alone don't count: a model that reads its experts from disk stalls by design.
pub fn pressure_under(root: &Path) -> Option<Pressure> {
    let bytes = |name| sum_of(&root.join("proc/meminfo"), &[name]) * 1024;
    let machine =
        SystemMemory { total_bytes: bytes("MemTotal:"), available_bytes: bytes("MemAvailable:") };
    let SystemMemory { total_bytes, available_bytes } = within_groups_under(root, machine);
    let stalls = stalled_percent(root).is_some_and(|percent| percent > 10.0);
    Some(match (100 * available_bytes).checked_div(total_bytes)? {
        ..2 => Pressure::Critical,
        2..5 if stalls => Pressure::Critical,
        2..10 => Pressure::Raised,
        _ => Pressure::Normal,
    })
}

/// How much of the last ten seconds some task spent waiting for memory.
fn stalled_percent(root: &Path) -> Option<f32> {
    let text = fs::read_to_string(root.join("proc/pressure/memory")).ok()?;
    text.strip_prefix("some avg10=")?.split(' ').next()?.parse().ok()
}

/// Applies the limit of the process's control group, and of each group above it.
pub fn within_groups_under(root: &Path, machine: SystemMemory) -> SystemMemory {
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
            let Some(limit) = value::<u64>(&folder.join(limit)) else { continue };
            let usage = value::<u64>(&folder.join(usage)).unwrap_or(0);
            let held = usage.saturating_sub(sum_of(&folder.join("memory.stat"), &cache));
            memory.total_bytes = memory.total_bytes.min(limit);
            memory.available_bytes = memory.available_bytes.min(limit.saturating_sub(held));
        }
    }
    memory
}

/// The bytes of files that the llama.cpp workers of any Carrel have in memory.
pub fn mapped_models(root: &Path) -> u64 {
    let processes =
        root.join("proc").read_dir().into_iter().flatten().flatten().map(|it| it.path());
    let workers = processes
        .filter(|it| value::<String>(&it.join("comm")).is_some_and(|it| it == "carrel-llama"));
    workers.map(|worker| sum_of(&worker.join("status"), &["RssFile:"]) * 1024).sum()
}

pub fn sum_of(statistics: &Path, names: &[&str]) -> u64 {
    let text = fs::read_to_string(statistics).unwrap_or_default();
    text.lines()
        .filter_map(|line| {
            let mut words = line.split_whitespace();
            words.next().zip(words.next())
        })
        .filter(|(name, _)| names.contains(name))
        .filter_map(|(_, bytes)| bytes.parse::<u64>().ok())
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::tree;

    #[test]
    fn a_mapped_model_counts_and_another_programs_files_do_not() {
        let root = tree(&[
            ("proc/7/comm", "carrel-llama"),
            ("proc/7/status", "RssAnon: 5 kB\nRssFile: 100 kB"),
            ("proc/8/comm", "browser"),
            ("proc/8/status", "RssFile: 900 kB"),
        ]);
        assert_eq!(mapped_models(root.path()), 102_400);
    }

    const MACHINE: SystemMemory = SystemMemory { total_bytes: 8000, available_bytes: 6000 };

    fn limited(files: &[(&str, &str)]) -> (u64, u64) {
        let memory = within_groups_under(tree(files).path(), MACHINE);
        (memory.total_bytes, memory.available_bytes)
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

    #[test]
    fn pressure_is_little_memory_left_and_sooner_if_tasks_stall() {
        let at = |available: u32, stalled: u32| {
            let memory = format!("MemTotal:    1000 kB\nMemAvailable:    {available} kB");
            let stalls = format!("some avg10={stalled}.00 avg60=0.00");
            pressure_under(
                tree(&[("proc/meminfo", &memory), ("proc/pressure/memory", &stalls)]).path(),
            )
        };
        assert_eq!(at(500, 90), Some(Pressure::Normal));
        assert_eq!(at(40, 0), Some(Pressure::Raised));
        assert_eq!([at(40, 30), at(10, 0)], [Some(Pressure::Critical); 2]);
        assert_eq!(pressure_under(tree(&[]).path()), None);
    }
}
