//! Landlock for files, and seccomp for the network and for other processes.

use std::{collections::BTreeMap, env, io, path::PathBuf};

use landlock::{
    ABI, Access, AccessFs, RestrictSelfAttr, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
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

/// Landlock leaves a file's mode, owner and attributes open to change.
const REFUSED_CALLS: &[libc::c_long] = &[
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
    libc::SYS_fchmodat,
    libc::SYS_fchownat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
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
    limit_calls().map_err(io::Error::other)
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
    Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(own_folder, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(devices, read | AccessFs::WriteFile | AccessFs::IoctlDev))?
        .all_threads(true)?
        .restrict_self()
        .map(drop)
}

fn limit_calls() -> Result<(), seccompiler::Error> {
    // Starting a program takes a pair of sockets. One for datagrams could send to any other.
    let kind =
        SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(0b110), 0b010)?;
    let calls = REFUSED_CALLS.iter().map(|&call| (call, Vec::new()));
    let mut rules = BTreeMap::from_iter(
        calls.chain([(libc::SYS_socketpair, vec![SeccompRule::new(vec![kind])?])]),
    );
    if cfg!(target_arch = "x86_64") {
        // The same calls again, by their numbers for programs with 32-bit pointers.
        rules.extend(rules.clone().into_iter().map(|(call, rules)| (call | 0x4000_0000, rules)));
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, refuse, env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter_all_threads(&BpfProgram::try_from(filter)?)
}
