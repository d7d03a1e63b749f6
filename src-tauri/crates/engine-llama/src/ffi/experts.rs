//! Low-memory mode: experts stay in the mapped file, and are brought in just before they are used.
//!
//! Left to page faults, a disk would be asked for a page at a time, or would read ahead into experts
//! that no token chose. So the graph pauses once a router has chosen, those experts' pages are
//! asked for together, and after each product they are unmapped. They stay in the system's file
//! cache for as long as it has room.

use std::{
    collections::BTreeSet,
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

#[cfg(unix)]
use libc::{c_int, c_void};
use llama_cpp_sys_2 as sys;

/// Linux reads no more than one window of read-ahead for a call.
const MOST_AT_ONCE: usize = 128 << 10;

static ON_DISK: AtomicBool = AtomicBool::new(false);

/// Comes before the model is loaded.
pub fn leave_on_disk() {
    ON_DISK.store(true, Ordering::Relaxed);
}

/// Takes the place of the C library's. llama.cpp has the whole of a file read when it maps it,
/// and has no setting against that.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[unsafe(no_mangle)]
unsafe extern "C" fn mmap(
    address: *mut c_void,
    length: usize,
    protection: c_int,
    flags: c_int,
    file: c_int,
    offset: libc::off64_t,
) -> *mut c_void {
    let flags = if ON_DISK.load(Ordering::Relaxed) { flags & !libc::MAP_POPULATE } else { flags };
    // SAFETY: the caller keeps `mmap`'s contract, and this is the same function by another name.
    unsafe { libc::mmap64(address, length, protection, flags, file, offset) }
}

/// Takes the place of the C library's, for the same reason as `mmap` does on Linux.
#[cfg(target_os = "macos")]
#[unsafe(no_mangle)]
unsafe extern "C" fn posix_madvise(address: *mut c_void, length: usize, advice: c_int) -> c_int {
    if ON_DISK.load(Ordering::Relaxed) && advice == libc::MADV_WILLNEED {
        return 0;
    }
    // SAFETY: the caller keeps the contract, and both functions number their advice alike.
    unsafe { libc::madvise(address, length, advice) }
}

/// Sees a node before it is computed, and tells whether the graph should pause after it.
///
/// # Safety
/// `node` is in a graph that only the CPU computes, whose weights lie in a read-only mapping of a
/// file, and which has paused wherever this function said.
pub unsafe fn before(node: &sys::ggml_tensor) -> bool {
    // SAFETY: by this function's contract. The router's choice is computed, since it was a pause.
    unsafe {
        if let Some((weights, all)) = experts(node) {
            advise(all.clone(), Advice::Random);
            for expert in chosen(&*node.src[2]).range(..weights.ne[2] as usize) {
                let start = all.start + expert * weights.nb[2];
                let end = start + weights.nb[2];
                for at in (start..end).step_by(MOST_AT_ONCE) {
                    advise(at..end.min(at + MOST_AT_ONCE), Advice::WillNeed);
                }
            }
        }
    }
    matches!(node.op, sys::GGML_OP_ARGSORT | sys::GGML_OP_TOP_K | sys::GGML_OP_MUL_MAT_ID)
}

/// # Safety
/// As for [`before`].
pub unsafe fn after(node: &sys::ggml_tensor) {
    // SAFETY: by this function's contract, so a page that is dropped is read from the file again.
    unsafe {
        if let Some((_, all)) = experts(node) {
            advise(all, Advice::DontNeed);
        }
    }
}

/// The stacked experts that a node multiplies by, and their addresses.
unsafe fn experts(node: &sys::ggml_tensor) -> Option<(&sys::ggml_tensor, Range<usize>)> {
    // SAFETY: a node's sources are null or valid.
    let weights = unsafe { node.src[0].as_ref() }.filter(|_| node.op == sys::GGML_OP_MUL_MAT_ID)?;
    let start = weights.data as usize;
    (weights.op == sys::GGML_OP_NONE).then(|| (weights, start..start + weights.nb[3]))
}

unsafe fn chosen(ids: &sys::ggml_tensor) -> BTreeSet<usize> {
    let [each, tokens, ..] = ids.ne.map(|length| length as usize);
    let places =
        (0..tokens).flat_map(|row| (0..each).map(move |at| row * ids.nb[1] + at * ids.nb[0]));
    // SAFETY: the ids are 32-bit, and these offsets are within the tensor.
    places
        .map(|offset| unsafe { ids.data.byte_add(offset).cast::<u32>().read() } as usize)
        .collect()
}

#[derive(Clone, Copy)]
enum Advice {
    Random,
    WillNeed,
    DontNeed,
}

/// Only advice: if the system refuses it, the model is slower and no less right.
#[cfg(unix)]
unsafe fn advise(addresses: Range<usize>, advice: Advice) {
    let advice = match advice {
        Advice::Random => libc::MADV_RANDOM,
        Advice::WillNeed => libc::MADV_WILLNEED,
        Advice::DontNeed => libc::MADV_DONTNEED,
    };
    // SAFETY: the caller gives addresses in the mapping, which starts on a page.
    unsafe {
        let start = addresses.start - addresses.start % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(start as *mut c_void, addresses.end - start, advice);
    }
}

/// Windows is left to bring in and drop the pages as it sees fit.
#[cfg(not(unix))]
unsafe fn advise(_: Range<usize>, _: Advice) {}
