//! `record.json`, which lies beside an installed model's files. Its format is released: a change
//! that an older Carrel would misread needs a new version, and old versions must stay readable.

use std::{fs, io, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Recipe;
use crate::{
    Engine, Precision,
    disk::{self, Sealed},
    error::{At, ModelError, Result},
};

pub(super) const FILE: &str = "record.json";
pub(super) const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub version: u64,
    pub id: String,
    pub engine: Engine,
    pub origin: Origin,
    /// Present if Carrel converted the weights.
    pub precision: Option<Precision>,
    /// Present if Carrel quantized them from another model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quantized: Option<Recipe>,
    /// Never empty. For llama.cpp, the first is the one to load.
    pub files: Vec<Sealed>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "from", rename_all = "lowercase")]
pub(super) enum Origin {
    Hub {
        repository: String,
        revision: String,
        files: Vec<Sealed>,
    },
    Disk {
        fingerprint: String,
    },
    /// The files are links to a model that lies elsewhere.
    Link {
        fingerprint: String,
    },
}

impl Record {
    /// `None` if nothing is installed in `folder`.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        let corrupt = || ModelError::corrupt(folder, format!("its {FILE} can't be read"));
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.at(&path)?,
        };
        let json: Value = serde_json::from_slice(&bytes).map_err(|_| corrupt())?;
        if let Some(version) = json["version"].as_u64().filter(|version| *version > VERSION) {
            return Err(ModelError::Newer { path, version });
        }
        let record: Self = serde_json::from_value(json).map_err(|_| corrupt())?;
        let plain = record.files.iter().all(|file| disk::is_plain_name(&file.name));
        if record.files.is_empty() || !plain {
            return Err(corrupt());
        }
        Ok(Some(record))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_vec_pretty(self).map_err(io::Error::from).at(folder)?;
        disk::write(folder, FILE, &json).map(drop)
    }

    pub fn fingerprint(&self) -> String {
        if let [only] = self.files.as_slice() {
            return only.sha256.clone();
        }
        let sums = self.files.iter().map(|file| &file.sha256);
        disk::hex(sums.fold(Sha256::new(), Sha256::chain_update))
    }

    pub fn about(&self) -> String {
        if let Some(Recipe { bits, calibrated }) = self.quantized {
            let how = if calibrated { ", with calibration" } else { "" };
            return format!("Made on this computer in {bits} bits{how}.");
        }
        let origin = match self.origin {
            Origin::Hub { .. } => "Downloaded from the hub",
            Origin::Disk { .. } => "Imported from disk",
            Origin::Link { .. } => "Used where it lies, with no copy",
        };
        match self.precision {
            Some(precision) => format!("{origin}, and converted to {precision}."),
            None => format!("{origin}."),
        }
    }
}

pub(super) fn check_length(folder: &Path, file: &Sealed) -> Result<()> {
    let path = folder.join(&file.name);
    let fault = match disk::length(&path) {
        _ if !path.is_file() => "the file is missing".into(),
        length if length != file.bytes => format!("it has {length} bytes, not {}", file.bytes),
        _ => return Ok(()),
    };
    Err(ModelError::corrupt(&path, fault))
}
