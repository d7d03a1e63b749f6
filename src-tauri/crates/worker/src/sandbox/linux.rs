//! Landlock for files, and seccomp for the network, other processes and what Landlock misses.

use std::{collections::BTreeMap, env, io, path::PathBuf};

use landlock::{
    ABI, Access, AccessFs, RestrictSelfAttr, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use libc::{c_int, c_long};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Grants;

/// An older kernel enforces as much of it as it knows.
const LANDLOCK: ABI = ABI::V6;

const SYSTEM: [&str; 12] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system",
    "/sys/kernel/mm",
];
const FOR_A_GPU: [&str; 6] =
    ["/sys", "/etc/vulkan", "/etc/drirc", "/proc/driver", "/proc/modules", "/opt/amdgpu"];

const REACHING_OUT: &[c_long] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_bpf,
];

/// Landlock leaves a file's mode, owner, times and attributes open to change, and before Linux 6.2
/// its length. `ftruncate` needs a file that is open for writing, which Landlock does refuse.
const CHANGING_FILES: &[c_long] = &[
    libc::SYS_truncate,
    // Its flags are behind a pointer, where a filter can't see them.
    libc::SYS_openat2,
    libc::SYS_open_by_handle_at,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_FCHMODAT2,
    SYS_SETXATTRAT,
    SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
];
#[cfg(target_arch = "x86_64")]
const CHANGING_FILES_THE_OLD_WAY: &[c_long] = &[
    libc::SYS_creat,
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const CHANGING_FILES_THE_OLD_WAY: &[c_long] = &[];

// Too new for the libc crate. They have the same numbers on every processor.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;

/// Calls that are refused if the argument at this index has this flag.
const REFUSED_FLAGS: &[(c_long, u8, c_int)] = &[
    // Starting a program takes a pair of sockets. One for datagrams could send to any other.
    (libc::SYS_socketpair, 1, libc::SOCK_DGRAM),
    // This empties even a file that is opened only for reading.
    (libc::SYS_openat, 2, libc::O_TRUNC),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1, libc::O_TRUNC),
];

/// False on a kernel without Landlock, where a worker has no network but can reach files.
#[allow(unsafe_code)]
pub fn is_sandbox_whole() -> bool {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag, the call takes no attributes and makes nothing.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0usize,
            ASK_VERSION,
        ) > 0
    }
}

pub fn confine(grants: &Grants) -> io::Result<()> {
    limit_files(grants).map_err(io::Error::other)?;
    limit_calls(grants).map_err(io::Error::other)
}

fn limit_files(grants: &Grants) -> Result<(), RulesetError> {
    let named = |folder: &std::path::Path, start: &'static str| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries
            .filter(move |it| it.file_name().to_string_lossy().starts_with(start))
            .map(|it| it.path())
    };
    let mut readable =
        Vec::from_iter(SYSTEM.map(PathBuf::from).into_iter().chain(grants.paths.clone()));
    let mut devices = vec![PathBuf::from("/dev/null")];
    if grants.gpu {
        readable.extend(FOR_A_GPU.map(PathBuf::from));
        devices.extend(named("/dev".as_ref(), "nvidia").chain(["/dev/dri".into()]));
    }
    // A package's llama.cpp looks through the worker's folder for the code that suits the machine.
    let own_folder = env::current_exe().ok().and_then(|it| Some(it.parent()?.to_owned()));
    readable.extend(
        own_folder.iter().flat_map(|folder| named(folder, "libggml").chain([folder.join("gpu")])),
    );

    let read = AccessFs::from_read(LANDLOCK);
    let write = AccessFs::MakeReg | AccessFs::WriteFile | AccessFs::Truncate;
    Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(own_folder, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(devices, read | AccessFs::WriteFile | AccessFs::IoctlDev))?
        .add_rules(path_beneath_rules(&grants.output, read | write))?
        .all_threads(true)?
        .restrict_self()
        .map(drop)
}

fn limit_calls(grants: &Grants) -> Result<(), seccompiler::Error> {
    let calls = [REACHING_OUT, CHANGING_FILES, CHANGING_FILES_THE_OLD_WAY].concat();
    let mut rules = BTreeMap::from_iter(calls.into_iter().map(|call| (call, Vec::new())));
    // A library makes its file with that flag.
    let is_needed = |flag| flag == libc::O_TRUNC && grants.output.is_some();
    for &(call, index, flag) in REFUSED_FLAGS.iter().filter(|it| !is_needed(it.2)) {
        let (length, flag) = (SeccompCmpArgLen::Dword, flag as u64);
        let has_flag = SeccompCondition::new(index, length, SeccompCmpOp::MaskedEq(flag), flag)?;
        rules.insert(call, vec![SeccompRule::new(vec![has_flag])?]);
    }
    if cfg!(target_arch = "x86_64") {
        // The same calls again, by their numbers for programs with 32-bit pointers.
        rules.extend(rules.clone().into_iter().map(|(call, rules)| (call | 0x4000_0000, rules)));
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, refuse, env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter_all_threads(&BpfProgram::try_from(filter)?)
}

#[cfg(test)]
#[allow(unsafe_code)]
mod tests {
    use std::{
        ffi::CString,
        fs::{self, File},
        os::{fd::AsRawFd, unix::ffi::OsStrExt},
    };

    use super::*;
    use crate::sandbox::tests::in_a_process_of_its_own;

    #[test]
    fn seccomp_alone_keeps_a_file_from_being_emptied_or_relabelled() {
        let Some(folder) = in_a_process_of_its_own("seccomp_alone") else { return };
        let path = folder.join("lease");
        fs::write(&path, "rent").unwrap();
        let (name, file) = (CString::new(path.as_os_str().as_bytes()).unwrap(), File::open(&path));
        let (name, open) = (name.as_ptr() as c_long, file.as_ref().unwrap().as_raw_fd().into());
        let (here, empty) = (libc::AT_FDCWD.into(), (libc::O_RDONLY | libc::O_TRUNC).into());
        let how = [empty, 0, 0];

        limit_calls(&Grants::default()).unwrap();

        for (call, [a, b, c, d]) in [
            (libc::SYS_truncate, [name, 0, 0, 0]),
            (libc::SYS_openat, [here, name, empty, 0]),
            (libc::SYS_openat2, [here, name, how.as_ptr() as c_long, 24]),
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_open, [name, empty, 0, 0]),
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_creat, [name, 0o600, 0, 0]),
            (libc::SYS_fchmod, [open, 0o777, 0, 0]),
            (SYS_FCHMODAT2, [here, name, 0o777, 0]),
            (libc::SYS_fchown, [open, -1, -1, 0]),
            (libc::SYS_utimensat, [here, name, 0, 0]),
            (libc::SYS_removexattr, [name, c"user.tag".as_ptr() as c_long, 0, 0]),
        ] {
            // SAFETY: each call only reads its arguments, whose pointers outlive the loop.
            let result = unsafe { libc::syscall(call, a, b, c, d) };
            let error = io::Error::last_os_error().raw_os_error();
            assert_eq!((result, error), (-1, Some(libc::EPERM)), "call {call}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), "rent");
    }
}
