//! This process's memory, and its end.

#![allow(unsafe_code)]

/// Ends the process without C libraries' destructors. Those of SQLCipher and llama.cpp free memory
/// that another thread may still be using. Nothing is flushed.
pub fn exit_now(status: i32) -> ! {
    #[cfg(unix)]
    // SAFETY: has no preconditions.
    unsafe {
        libc::_exit(status)
    }
    #[cfg(not(unix))]
    std::process::exit(status)
}

/// glibc keeps freed memory for reuse until it is asked to give it back.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: has no preconditions.
    unsafe {
        libc::malloc_trim(0);
    }
}
