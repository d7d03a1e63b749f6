//! No core dumps. One would hold keys and the user's text in the clear.

#![allow(unsafe_code)]

/// Holds for this process and, as far as the system allows, for all that it starts.
pub fn forbid_core_dumps() {
    // Linux ignores every limit but 1 when it pipes a dump to a crash reporter. No file fits in 1.
    #[cfg(unix)]
    for bytes in [cfg!(target_os = "linux").into(), 0] {
        let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
        // SAFETY: the pointer is to a valid `rlimit`.
        if unsafe { libc::setrlimit(libc::RLIMIT_CORE, &limit) } == 0 {
            break;
        }
    }
    #[cfg(target_os = "linux")]
    {
        // Tesseract and WebKit's processes are dumpable again once they start, and the limit fails
        // where it was fixed at 0 or dumps go to a socket. They inherit this: dump no memory.
        std::fs::write("/proc/self/coredump_filter", "0").ok();
        set_dumpable(false);
    }
}

/// Lets the user's other programs look into this one during `work`, as they could before
/// [`forbid_core_dumps`]. Only for a process that holds no key yet.
#[cfg(target_os = "linux")]
pub fn while_inspectable<T>(work: impl FnOnce() -> T) -> T {
    set_dumpable(true);
    let done = work();
    set_dumpable(false);
    done
}

#[cfg(target_os = "linux")]
fn set_dumpable(dumpable: bool) {
    // SAFETY: this option takes one number, and can't fail for 0 or 1.
    unsafe { libc::prctl(libc::PR_SET_DUMPABLE, libc::c_ulong::from(dumpable)) };
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::Command;

    use super::*;

    fn is_dumpable() -> bool {
        // SAFETY: this option takes no argument.
        unsafe { libc::prctl(libc::PR_GET_DUMPABLE) != 0 }
    }

    #[test]
    fn neither_this_process_nor_a_program_that_it_starts_can_dump_its_memory() {
        let mut given = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a valid `rlimit`.
        unsafe { libc::getrlimit(libc::RLIMIT_CORE, &mut given) };

        forbid_core_dumps();
        assert!(while_inspectable(is_dumpable) && !is_dumpable());

        let files = ["/proc/self/coredump_filter", "/proc/self/limits"];
        let said = Command::new("cat").args(files).output().unwrap().stdout;
        let said =
            String::from_utf8(said).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
        let limit = format!("core file size {0} {0} bytes", given.rlim_max.min(1));
        assert!(said.starts_with("00000000 ") && said.contains(&limit), "{said}");
    }
}
