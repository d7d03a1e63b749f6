//! Replaces the crate `mach-sys`, so that mlx-rs links on Linux too.

pub mod mach_time {
    use std::time::UNIX_EPOCH;

    /// mlx-rs takes its default random seed from this. Carrel always passes a seed of its own.
    pub fn mach_approximate_time() -> u64 {
        UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64)
    }
}
