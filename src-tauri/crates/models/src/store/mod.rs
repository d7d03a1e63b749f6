//! The models folder.

mod install;
mod local;
mod name;
mod record;
mod search;
mod slot;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use self::search::SearchModels;
use self::{local::Local, name::Name, record::Record, slot::Slot};
use crate::{
    Engine, OnProgress, Stage, catalog, disk,
    error::{ModelError, Result},
    progress::Meter,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub id: String,
    pub name: String,
    pub about: String,
    pub licence: Option<String>,
    /// Zero for a model that isn't in the catalog.
    pub download_bytes: u64,
    /// `None` if the model isn't installed for the engine.
    pub path: Option<PathBuf>,
}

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

    /// The catalog, then the other models in the store. A model whose record can't be read is
    /// listed without a path; [`find`](Self::find) says why.
    pub fn list(&self, engine: Engine) -> Result<Vec<Listing>> {
        let record = |slot: &Slot, engine| slot.record(engine).ok().flatten();
        let path = |slot: &Slot, engine| Some(slot.installed(&record(slot, engine)?).path);

        let mut listings = Vec::new();
        for entry in catalog::entries() {
            listings.push(Listing {
                id: entry.id.clone(),
                name: entry.name.clone(),
                about: entry.about.clone(),
                licence: Some(entry.licence.clone()),
                download_bytes: entry.source(engine).bytes(),
                path: path(&self.slot(&entry.id), engine),
            });
        }
        for slot in Slot::all(&self.folder)? {
            if catalog::entry(slot.id()).is_some() {
                continue;
            }
            let record = record(&slot, engine).or_else(|| record(&slot, engine.other()));
            let id = record.as_ref().map_or(slot.id(), |record| &record.id);
            let gguf_import = || path(&slot, Engine::Llama).filter(|_| !name::is_repository(id));
            listings.push(Listing {
                id: id.into(),
                name: id.into(),
                about: record.as_ref().map_or("Its record can't be read.".into(), Record::about),
                licence: None,
                download_bytes: 0,
                path: path(&slot, engine).or_else(gguf_import),
            });
        }
        Ok(listings)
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
            Name::Catalog(_) | Name::Repository => self.slot(name).checked(engine)?,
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

    /// Reads every file of the model, for each engine, and compares it with its recorded SHA-256.
    pub fn verify(&self, id: &str, on: OnProgress) -> Result<()> {
        let slot = self.slot_in_use(id)?;
        let mut files = Vec::new();
        for engine in Engine::ALL {
            let sealed = slot.record(engine)?.into_iter().flat_map(|record| record.files);
            files.extend(sealed.map(|file| (slot.folder(engine), file)));
        }
        if files.is_empty() {
            return Err(ModelError::NotInstalled { id: id.into() });
        }
        let mut meter = Meter::new(Stage::Verifying, on);
        meter.show(Stage::Verifying, 0, files.iter().map(|(_, file)| file.bytes).sum())?;
        for (folder, file) in files {
            record::check_length(&folder, &file)?;
            let path = folder.join(&file.name);
            if disk::sha256(&path, &mut meter)? != file.sha256 {
                return Err(ModelError::corrupt(&path, "its SHA-256 has changed"));
            }
        }
        Ok(())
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
