//! Models that an engine makes from another on this machine.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    Installed, Store, install,
    local::{Form, Local},
    name::{self, Name},
    record::{Origin, Record, VERSION},
};
use crate::{
    Engine, OnProgress, Stage,
    disk::{self, Sealed},
    error::{ModelError, Result},
    progress::Meter,
};

const FILE: &str = "model.gguf";

/// How a model was quantized.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub bits: u8,
    pub calibrated: bool,
}

impl Store {
    /// Whether `name` is the path of a folder of safetensors, or of a file in one.
    pub fn is_checkpoint(&self, name: &str) -> bool {
        let Ok(Name::Path(path)) = Name::resolve(self, name) else { return false };
        Local::open(&path).is_ok_and(|local| matches!(local.form, Form::Folder(_)))
    }

    /// Whether the hub has it in a higher precision than it is usually installed in.
    pub fn comes_unquantized(&self, name: &str) -> bool {
        match Name::resolve(self, name) {
            Ok(Name::Catalog(entry)) => entry.is_original(),
            Ok(Name::Repository) => true,
            _ => false,
        }
    }

    /// The id that was `wanted`, or else one after the source's. It is not in use.
    pub fn id_to_make(&self, source: &str, wanted: Option<&str>, recipe: Recipe) -> Result<String> {
        let source = match Name::resolve(self, source)? {
            Name::Path(path) => name::id_from(&Local::open(&path)?.name()),
            _ => name::id_from(source),
        };
        let plain = if recipe.calibrated || recipe.bits == 8 { "" } else { "-plain" };
        let usual = format!("{}-{}bit{plain}", name::without_precision(&source), recipe.bits);
        let id = install::chosen_id(wanted, &usual)?;
        if self.slot(&id).is_filled() { Err(ModelError::Taken { id }) } else { Ok(id) }
    }

    /// Installs the GGUF file that `write` makes of `source`, at the path that it is given.
    pub fn make<E: From<ModelError>>(
        &self,
        id: &str,
        source: &Installed,
        recipe: Recipe,
        on: OnProgress,
        write: impl FnOnce(&Path) -> std::result::Result<(), E>,
    ) -> std::result::Result<Installed, E> {
        self.verify_changed(source, on)?;
        let (slot, mut meter) = (self.slot(id), Meter::new(Stage::Verifying, on));
        let reservation = slot.reserve(Engine::Llama, &mut meter)?;
        if slot.is_filled() {
            return Err(ModelError::Taken { id: id.into() }.into());
        }
        let (folder, shape) = (reservation.build_folder()?, source.shape()?);
        let weights = shape.parameters() as u64 + shape.vocabulary * shape.width;
        disk::require_space(
            &folder,
            shape.weight_bytes.min(weights / 8 * (u64::from(recipe.bits) + 2)),
        )?;
        let path = folder.join(FILE);
        write(&path)?;

        let bytes = disk::flushed_length(&path)?;
        meter.show(Stage::Verifying, 0, bytes)?;
        let record = Record {
            version: VERSION,
            id: id.into(),
            engine: Engine::Llama,
            origin: Origin::Disk { fingerprint: source.fingerprint.clone() },
            precision: None,
            quantized: Some(recipe),
            files: vec![Sealed {
                name: FILE.into(),
                bytes,
                sha256: disk::sha256(&path, &mut meter)?,
            }],
        };
        Ok(reservation.commit(&folder, &record)?)
    }
}
