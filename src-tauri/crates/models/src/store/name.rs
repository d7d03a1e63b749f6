//! What a model's name refers to.

use std::path::{Path, PathBuf};

use super::Store;
use crate::{
    Precision,
    catalog::{self, Entry},
    disk,
    error::{ModelError, Result},
};

const MAX_ID_BYTES: usize = 100;

pub(super) enum Name {
    Catalog(&'static Entry),
    /// A catalog model in another precision than the usual one, before it is installed.
    InPrecision(&'static Entry, Precision),
    Imported,
    Path(PathBuf),
    Repository,
}

impl Name {
    /// An id comes before a path of the same spelling, which `./` can always reach.
    pub fn resolve(store: &Store, name: &str) -> Result<Self> {
        let path = Path::new(name);
        // A mistyped path must not become a request to the hub.
        let looks_local = || name.ends_with(".gguf") || path.parent().is_some_and(Path::is_dir);
        if let Some(entry) = catalog::entry(name) {
            Ok(Self::Catalog(entry))
        } else if is_id(name) && store.slot(name).is_filled() {
            Ok(Self::Imported)
        } else if path.exists() {
            Ok(Self::Path(path.into()))
        } else if let Some((_, entry, precision)) = in_precisions().find(|(id, ..)| id == name) {
            Ok(Self::InPrecision(entry, precision))
        } else if is_repository(name) && (store.slot(name).is_filled() || !looks_local()) {
            Ok(Self::Repository)
        } else {
            Err(ModelError::Unknown { name: name.into() })
        }
    }
}

pub(super) fn is_id(text: &str) -> bool {
    is_segment(text) && !text.contains(|c: char| c.is_ascii_uppercase())
}

pub(super) fn is_repository(text: &str) -> bool {
    text.split_once('/').is_some_and(|(owner, name)| is_segment(owner) && is_segment(name))
}

/// The hub forbids a double hyphen too, which leaves it free to stand for the slash on disk.
fn is_segment(text: &str) -> bool {
    disk::is_plain_name(text) && text.len() <= MAX_ID_BYTES && !text.contains("--")
}

/// The id nearest to a file's name, short enough to take a suffix.
pub(super) fn id_from(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_');
    let mut id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    id.truncate(MAX_ID_BYTES - 20);
    match id.trim_matches(['.', '_', '-']) {
        "" => "model".into(),
        id => id.into(),
    }
}

/// The id of a download in another precision than the usual one.
pub(super) fn with_precision(id: &str, precision: Precision) -> String {
    format!("{}-{precision}", id_from(id))
}

/// Each other precision in which a catalog model can be had, with its id.
pub(super) fn in_precisions() -> impl Iterator<Item = (String, &'static Entry, Precision)> {
    catalog::entries().iter().filter(|entry| entry.is_original()).flat_map(|entry| {
        let others = Precision::ALL.into_iter().filter(|it| *it != Precision::default());
        others.map(move |precision| (with_precision(&entry.id, precision), entry, precision))
    })
}

pub(super) fn without_precision(id: &str) -> &str {
    Precision::ALL.iter().find_map(|it| id.strip_suffix(&format!("-{it}"))).unwrap_or(id)
}
