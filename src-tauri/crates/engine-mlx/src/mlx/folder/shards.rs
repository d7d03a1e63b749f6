//! The folder's safetensors files.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::Arc,
};

use mlx_rs::Array;
use safetensors::tensor::Metadata;

use super::{Extent, disk::Places, json::Json, layout::standard_name};
use crate::mlx::error::{Error, Result};

/// The format's own limit.
const MAX_HEADER: u64 = 100_000_000;

/// Every tensor by its stored name, and where it lies. MLX reads one only when it is evaluated.
pub fn open(folder: &Path) -> Result<(HashMap<String, Array>, Places)> {
    let (mut tensors, mut places) = (HashMap::new(), Places::new());
    for entry in fs::read_dir(folder).map_err(|cause| Error::file("folder", cause))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("model") && name.ends_with(".safetensors") {
            let path = entry.path();
            let mut extents = extents(&path).map_err(|cause| Error::file(&name, cause))?;
            for (name, tensor) in
                Array::load_safetensors(path).map_err(|cause| Error::file(&name, cause))?
            {
                let place = |extent| (standard_name(&name), (extent, tensor.dtype()));
                places.extend(extents.remove(&name).map(place));
                tensors.insert(name, tensor);
            }
        }
    }
    if tensors.is_empty() {
        return Err(Error::MissingShard(
            missing(folder).unwrap_or_else(|| "model.safetensors".into()),
        ));
    }
    Ok((tensors, places))
}

/// A file that the index lists and the folder lacks. That alone is no fault: conversions often
/// keep the index of the original files.
pub fn missing(folder: &Path) -> Option<String> {
    let index = Json::read(folder, "model.safetensors.index.json").ok()?;
    let places: BTreeMap<String, String> = index.required("weight_map").ok()?;
    places.into_values().filter(|file| !folder.join(file).exists()).min()
}

/// Also refuses a short file, which MLX would find only while reading it, on a thread of its own.
fn extents(path: &Path) -> io::Result<HashMap<String, Extent>> {
    let mut file = File::open(path)?;
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if length > MAX_HEADER {
        return Err(io::Error::other("it is not a safetensors file"));
    }
    let mut header = Vec::new();
    (&file).take(length).read_to_end(&mut header)?;
    let metadata: Metadata = serde_json::from_slice(&header)?;
    if file.metadata()?.len().saturating_sub(8 + length) < metadata.data_len() as u64 {
        return Err(io::Error::other("it is cut short"));
    }
    // Reading ahead would fetch experts that no token chose.
    #[cfg(target_os = "linux")]
    rustix::fs::fadvise(&file, 0, None, rustix::fs::Advice::Random).ok();
    let file = Arc::new(file);
    let extent = |(start, end): (usize, usize)| Extent {
        file: Arc::clone(&file),
        start: 8 + length + start as u64,
        length: end - start,
    };
    Ok(metadata
        .tensors()
        .into_iter()
        .map(|(name, info)| (name, extent(info.data_offsets)))
        .collect())
}
