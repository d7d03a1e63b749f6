//! Moving a model to the hub's newer revision, and back.

use std::path::Path;

use super::{
    Installed, Store, install, name,
    record::{Origin, Record, VERSION},
    slot::Reservation,
};
use crate::{
    Engine, Hub, OnProgress, Stage,
    catalog::{self, RemoteFile, Source},
    disk::{self, Sealed},
    error::{ModelError, Result},
    hub::Snapshot,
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
            if let Some(installed) = reuse(&reservation, &record, &snapshot, hub, &mut meter)? {
                return Ok(Some(installed));
            }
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

/// Spares the download of what has not changed. Files that are kept as they came are copied to where
/// the download looks for them. The sources of a converted model are gone, so it is either reused
/// whole, and given back, or not at all.
fn reuse(
    reservation: &Reservation,
    record: &Record,
    snapshot: &Snapshot,
    hub: &Hub,
    meter: &mut Meter,
) -> Result<Option<Installed>> {
    let Origin::Hub { files: sources, .. } = &record.origin else { return Ok(None) };
    let (installed, download) = (
        reservation.slot.folder(reservation.engine),
        reservation.download_folder(&snapshot.revision)?,
    );
    let held = |file: &RemoteFile| {
        sources.iter().find(|it| it.name == file.name && file.sha256.as_ref() == Some(&it.sha256))
    };
    let unchanged = Vec::from_iter(snapshot.files.iter().filter_map(held).cloned());
    if record.precision.is_none() {
        return copy(&unchanged, &installed, &download, meter).map(|_| None);
    }
    // The hub gives no hash for a small file, so only fetching it tells.
    let small = Vec::from_iter(snapshot.files.iter().filter(|it| it.sha256.is_none()).cloned());
    if unchanged.len() + small.len() != sources.len() || snapshot.files.len() != sources.len() {
        return Ok(None);
    }
    let (repository, revision) = (snapshot.repository.clone(), snapshot.revision.clone());
    let small = Snapshot { repository, revision, files: small };
    if !hub.download(&small, &download, 0, meter)?.iter().all(|it| sources.contains(it)) {
        return Ok(None);
    }
    let folder = reservation.build_folder()?;
    let files = copy(&record.files, &installed, &folder, meter)?;
    if files != record.files {
        return Ok(None);
    }
    let Record { engine, precision, .. } = *record;
    let origin = Origin::Hub {
        repository: small.repository,
        revision: small.revision,
        files: sources.clone(),
    };
    let record = Record {
        version: VERSION,
        id: record.id.clone(),
        engine,
        origin,
        precision,
        quantized: None,
        files,
    };
    reservation.commit(&folder, &record).map(Some)
}

/// Passes over a file that is missing.
fn copy(files: &[Sealed], from: &Path, to: &Path, meter: &mut Meter) -> Result<Vec<Sealed>> {
    let bytes = files.iter().map(|file| file.bytes).sum();
    disk::require_space(to, bytes)?;
    meter.show(Stage::Copying, 0, bytes)?;
    let present = files.iter().filter(|file| from.join(&file.name).is_file());
    present.map(|file| disk::copy(&from.join(&file.name), to, &file.name, meter)).collect()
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
