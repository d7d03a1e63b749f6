//! The models folder.

mod elsewhere;
mod install;
mod listing;
mod local;
mod making;
mod name;
mod record;
mod search;
mod slot;
#[cfg(test)]
mod tests;
mod update;
mod verify;

use std::path::{Path, PathBuf};

pub use self::{
    elsewhere::Found,
    listing::Listing,
    making::Recipe,
    search::{Embedder, JudgeModel, SearchModels},
};
use self::{local::Local, name::Name, slot::Slot};
use crate::{
    Engine,
    error::{ModelError, Result},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installed {
    /// For a file or folder that is used in place, its name.
    pub id: String,
    pub engine: Engine,
    /// A GGUF file or an MLX folder.
    pub path: PathBuf,
    /// Changes whenever the weights do.
    pub fingerprint: String,
}

/// Several processes may share one store.
#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Finds a model by id, path or repository, reading headers only. `wanted` is the user's
    /// choice of engine, and `default` the platform's. `None` means that the model is known, but
    /// that [`install`](Self::install) must run first.
    pub fn find(
        &self,
        name: &str,
        wanted: Option<Engine>,
        default: Engine,
    ) -> Result<Option<Installed>> {
        let engine = wanted.unwrap_or(default);
        let found = match Name::resolve(self, name)? {
            Name::Catalog(_) | Name::InPrecision(..) | Name::Repository => {
                self.slot(name).checked(engine)?
            }
            Name::Imported => match self.slot(name).checked(engine)? {
                None => self.slot(name).checked(engine.other())?,
                found => found,
            },
            Name::Path(path) => {
                let local = Local::open(&path)?;
                match local.in_place(engine)? {
                    None => self.conversion_of(&local)?,
                    found => found,
                }
            }
        };
        match found {
            Some(model) if wanted.is_some_and(|wanted| wanted != model.engine) => {
                Err(ModelError::WrongEngine { name: name.into(), engine: model.engine })
            }
            found => Ok(found),
        }
    }

    /// Deletes the model for both engines, with any unfinished download of it. Waits for an
    /// install of it to end. Never touches a file outside the store.
    pub fn remove(&self, id: &str) -> Result<()> {
        self.slot_in_use(id)?.remove()
    }

    /// The GGUF file that was made from a folder, unless the folder has changed since.
    fn conversion_of(&self, local: &Local) -> Result<Option<Installed>> {
        let slot = self.slot(&local.conversion_id());
        match slot.record(Engine::Llama)? {
            Some(record) if record.origin == local.origin()? => slot.checked(Engine::Llama),
            _ => Ok(None),
        }
    }

    fn slot(&self, id: &str) -> Slot {
        Slot::new(&self.folder, id)
    }

    fn slot_in_use(&self, id: &str) -> Result<Slot> {
        let slot = (name::is_id(id) || name::is_repository(id)).then(|| self.slot(id));
        slot.filter(|slot| slot.is_filled() || slot.has_work())
            .ok_or_else(|| ModelError::NotInstalled { id: id.into() })
    }
}
