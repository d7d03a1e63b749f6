//! Moving a model to the hub's newer revision, and back.

use super::{
    Installed, Store, install, name,
    record::{Origin, Record},
};
use crate::{
    Engine, Hub, OnProgress, Stage,
    catalog::{self, Source},
    error::{ModelError, Result},
    progress::Meter,
};

impl Store {
    /// Installs the catalog's revision, or else the hub's latest, and keeps the earlier one. Gives
    /// `None` if that is the one installed.
    pub fn update(
        &self,
        id: &str,
        engine: Engine,
        hub: &Hub,
        on: OnProgress,
    ) -> Result<Option<Installed>> {
        let (slot, mut meter) = (self.slot_in_use(id)?, Meter::new(Stage::Downloading, on));
        let reservation = slot.reserve(engine, &mut meter)?.keeping_earlier();
        let record =
            slot.record(engine)?.ok_or_else(|| ModelError::NotInstalled { id: id.into() })?;
        let Origin::Hub { repository, .. } = &record.origin else {
            let what = format!("updating {id}, which came from disk");
            return Err(ModelError::Unsupported { what, remedy: "Import the newer file" });
        };
        let latest = Source { repository: repository.clone(), ..Source::default() };
        let entry = catalog::entry(id).or_else(|| catalog::entry(name::without_precision(id)));
        let snapshot =
            hub.snapshot(entry.map_or(&latest, |entry| entry.source(engine)), &mut meter)?;

        if revision(&record) == Some(&snapshot.revision) {
            Ok(None)
        } else if slot.earlier(engine).is_some_and(|it| revision(&it) == Some(&snapshot.revision)) {
            reservation.swap_with_earlier().map(Some)
        } else {
            install::download(&reservation, snapshot, record.precision, hub, &mut meter).map(Some)
        }
    }

    /// Goes back to the revision that the last update replaced. The newer one is kept in its place.
    pub fn roll_back(&self, id: &str, engine: Engine, on: OnProgress) -> Result<Installed> {
        self.slot_in_use(id)?
            .reserve(engine, &mut Meter::new(Stage::Copying, on))?
            .swap_with_earlier()
    }

    pub fn remove_earlier(&self, id: &str, engine: Engine, on: OnProgress) -> Result<()> {
        self.slot_in_use(id)?.reserve(engine, &mut Meter::new(Stage::Copying, on))?.remove_earlier()
    }
}

pub(super) fn is_outdated(record: &Record, source: &Source) -> bool {
    source.revision.as_ref().is_some_and(|wanted| revision(record) != Some(wanted))
}

fn revision(record: &Record) -> Option<&String> {
    match &record.origin {
        Origin::Hub { revision, .. } => Some(revision),
        Origin::Disk { .. } | Origin::Link { .. } => None,
    }
}
