//! The memory that the app and its workers hold.

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::platform;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct AppMemory {
    /// This process and its descendants.
    pub all_bytes: u64,
    /// Those of them that are `carrel-*` workers.
    pub worker_bytes: u64,
}

pub fn app_memory() -> AppMemory {
    let mut memory = AppMemory::default();
    let Ok(mut system) = System::new() else { return memory };
    // Parents are read for every process, and memory only for ours. Threads would count twice.
    let parents = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, parents);

    let mut family = vec![Pid::from_u32(std::process::id())];
    let mut visited = 0;
    while let Some(&parent) = family.get(visited) {
        visited += 1;
        for (pid, process) in system.processes() {
            if process.parent() == Some(parent) && !family.contains(pid) {
                family.push(*pid);
            }
        }
    }

    let ours = ProcessesToUpdate::Some(&family);
    system.refresh_processes_specifics(ours, true, parents.with_memory());
    for process in family.iter().filter_map(|&pid| system.process(pid)) {
        let (resident, footprint) = (process.memory(), platform::footprint(process.pid().as_u32()));
        // A worker's mapped files are its model. The others' are libraries, which all programs share.
        if process.name().as_encoded_bytes().starts_with(b"carrel-") {
            let bytes = resident.max(footprint.unwrap_or(0));
            memory.all_bytes += bytes;
            memory.worker_bytes += bytes;
        } else {
            memory.all_bytes += footprint.unwrap_or(resident);
        }
    }
    memory
}

#[cfg(all(test, unix))]
mod tests {
    use std::{
        io::Read,
        process::{Command, Stdio},
    };

    use super::*;

    #[test]
    fn a_grandchilds_memory_is_counted_once() {
        const BLOCK: u64 = 64 << 20;
        let before = app_memory().all_bytes;
        // dd fills its block, then waits for us to read it.
        let script = format!("dd if=/dev/zero bs={BLOCK} count=1 2>/dev/null; true");
        let mut shell =
            Command::new("sh").args(["-c", &script]).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = shell.stdout.take().unwrap();
        output.read_exact(&mut [0]).unwrap();

        let grown = app_memory().all_bytes.saturating_sub(before);
        drop(output);
        shell.wait().unwrap();

        assert!(before > 0);
        assert!((BLOCK * 3 / 4..BLOCK * 3 / 2).contains(&grown), "grew by {grown}");
    }
}
