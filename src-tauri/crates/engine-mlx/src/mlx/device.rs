//! MLX's settings for this process: the GPU on a Mac, the CPU on Linux.

use std::{
    iter,
    path::{Path, PathBuf},
};

use mlx_rs::{Dtype, memory, transforms::compile};

use super::error::Result;

pub const ON_GPU: bool = cfg!(target_os = "macos");

/// Enough tokens to fill a GPU, and few enough that Stop takes a second or two.
pub const BATCH: usize = if ON_GPU { 512 } else { 64 };

/// Freed buffers kept for reuse. By default MLX keeps them up to nearly all of the memory.
const CACHE_LIMIT: usize = 256 << 20;

/// The type of products with quantized weights or with experts. A GPU sums them in f32 anyway.
/// In 16 bits, a CPU takes nine times as long over the first, is off by 2%, and refuses the second.
pub fn product_type(activations: Dtype) -> Dtype {
    if ON_GPU { activations } else { Dtype::Float32 }
}

/// Comes before any other use of MLX.
pub fn prepare() -> Result<()> {
    // Without either file, MLX uses the one in the place where it was built.
    #[cfg(target_os = "macos")]
    if let Some(library) = std::env::current_exe().ok().and_then(|exe| metal_library(&exe)) {
        mlx_rs::metal::set_metallib_path(library.to_string_lossy())?;
    }
    memory::set_cache_limit(CACHE_LIMIT)?;
    if ON_GPU {
        wire_memory()?;
    } else {
        // On a CPU, fusing runs a C++ compiler and leaves files in the temporary folder.
        compile::disable_compile();
    }
    Ok(())
}

/// For low-memory mode, where a freed buffer's room is better spent on experts.
pub fn keep_few_buffers() -> Result<()> {
    Ok(memory::set_cache_limit(CACHE_LIMIT / 16).map(drop)?)
}

/// Keeps what is in use resident, or macOS pages the weights out between tokens. MLX refuses a
/// limit above the GPU's recommended working set, which mlx-rs has no call to ask for.
fn wire_memory() -> Result<()> {
    let limits = iter::successors(Some(memory::memory_limit()?), |limit| Some(limit - limit / 32));
    limits.take(64).find(|&limit| memory::set_wired_limit(limit).is_ok());
    Ok(())
}

/// MLX's GPU kernels: beside the executable, or among the resources of its app bundle.
#[cfg_attr(not(target_os = "macos"), allow(dead_code))]
fn metal_library(executable: &Path) -> Option<PathBuf> {
    let folder = executable.parent()?;
    ["mlx.metallib", "../Resources/mlx.metallib"]
        .into_iter()
        .map(|place| folder.join(place))
        .find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_kernels_are_found_in_a_bundle_and_beside_the_worker() {
        let contents = tempfile::tempdir().unwrap();
        let worker = contents.path().join("MacOS/carrel-mlx");
        for folder in ["MacOS", "Resources"] {
            fs::create_dir(contents.path().join(folder)).unwrap();
        }
        assert_eq!(metal_library(&worker), None);
        for folder in ["Resources", "MacOS"] {
            fs::write(contents.path().join(folder).join("mlx.metallib"), folder).unwrap();
            assert_eq!(fs::read_to_string(metal_library(&worker).unwrap()).unwrap(), folder);
        }
    }
}
