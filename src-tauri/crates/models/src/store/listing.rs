//! The catalog and the store's contents as one list.

use std::path::PathBuf;

use super::{Installed, Store, name, record::Record, slot::Slot, update};
use crate::{Engine, Shape, catalog, error::Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub id: String,
    pub name: String,
    pub about: String,
    pub licence: Option<String>,
    /// Zero for a model that isn't in the catalog.
    pub download_bytes: u64,
    /// What an unfinished download has fetched.
    pub downloaded_bytes: u64,
    /// Whether it comes unquantized, so that it can be had in any precision.
    pub any_precision: bool,
    /// `None` if the model isn't installed for the engine.
    pub path: Option<PathBuf>,
    /// Whether the catalog names another revision than the installed one.
    pub outdated: bool,
    /// The size of the revision that the last update or rollback replaced, if it is kept.
    pub earlier_bytes: Option<u64>,
    installed: Option<Installed>,
    guess: Option<Shape>,
}

impl Listing {
    pub fn installed(&self) -> Option<&Installed> {
        self.installed.as_ref()
    }

    /// From its headers if it is installed, and otherwise a guess from its size.
    pub fn shape(&self) -> Option<Shape> {
        self.installed.as_ref().map_or(self.guess, |model| model.shape().ok())
    }
}

impl Store {
    /// The catalog, its unfinished downloads in other precisions, then the other models in the
    /// store. A model whose record can't be read is listed without a path; [`find`](Self::find)
    /// says why.
    pub fn list(&self, engine: Engine) -> Result<Vec<Listing>> {
        let record = |slot: &Slot, engine| slot.record(engine).ok().flatten();
        let mut listings = Vec::new();
        for entry in catalog::entries() {
            let (slot, source) = (self.slot(&entry.id), entry.source(engine));
            let record = record(&slot, engine);
            listings.push(Listing {
                name: entry.name.clone(),
                about: entry.about.clone(),
                licence: Some(entry.licence.clone()),
                download_bytes: source.bytes(),
                any_precision: entry.is_original(),
                outdated: record.as_ref().is_some_and(|record| update::is_outdated(record, source)),
                guess: Some(entry.guess_shape(engine)),
                ..listing(&slot, &entry.id, record.as_ref(), engine)
            });
        }
        for (id, entry, precision) in name::in_precisions() {
            let slot = self.slot(&id);
            if !slot.is_filled() && slot.downloaded_bytes(engine) > 0 {
                listings.push(Listing {
                    name: format!("{} in {} bits", entry.name, precision.bits()),
                    about: entry.about.clone(),
                    licence: Some(entry.licence.clone()),
                    download_bytes: entry.source(engine).bytes(),
                    ..listing(&slot, &id, None, engine)
                });
            }
        }
        for slot in
            Slot::all(&self.folder)?.iter().filter(|slot| !catalog::is_in_catalog(slot.id()))
        {
            let record = record(slot, engine).or_else(|| record(slot, engine.other()));
            let id = record.as_ref().map_or(slot.id(), |record| &record.id);
            // A GGUF file that was imported runs everywhere.
            let runs = |it: &&Record| {
                it.engine == engine || (it.engine == Engine::Llama && !name::is_repository(id))
            };
            listings.push(Listing {
                about: record.as_ref().map_or("Its record can't be read.".into(), Record::about),
                ..listing(slot, id, record.as_ref().filter(runs), engine)
            });
        }
        Ok(listings)
    }
}

fn listing(slot: &Slot, id: &str, record: Option<&Record>, engine: Engine) -> Listing {
    let installed = record.map(|record| slot.installed(record));
    let earlier = slot.earlier(engine);
    Listing {
        id: id.into(),
        name: id.into(),
        about: String::new(),
        licence: None,
        download_bytes: 0,
        downloaded_bytes: slot.downloaded_bytes(engine),
        any_precision: false,
        path: installed.as_ref().map(|model| model.path.clone()),
        outdated: false,
        earlier_bytes: earlier.map(|record| record.files.iter().map(|file| file.bytes).sum()),
        installed,
        guess: None,
    }
}
