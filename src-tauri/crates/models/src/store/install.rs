//! Brings models into the store, from the hub or from disk.

use std::path::Path;

use super::{
    Installed, Store,
    local::{Form, Local},
    name::{self, Name},
    record::{Origin, Record, VERSION},
    slot::Reservation,
};
use crate::{
    Engine, Hub, OnProgress, Precision, Stage,
    catalog::{self, Source},
    checkpoint::{self, CONFIG, Config, TOKENIZER},
    disk,
    error::{ModelError, Result},
    gguf,
    hub::Snapshot,
    mlx,
    progress::Meter,
};

impl Store {
    /// Makes [`find`](Self::find) succeed: downloads a catalog id or a repository, or converts a
    /// folder for llama.cpp. Leaves a sound model alone, and replaces one found to be corrupt.
    pub fn install(
        &self,
        name: &str,
        engine: Engine,
        hub: &Hub,
        on: OnProgress,
    ) -> Result<Installed> {
        match Name::resolve(self, name)? {
            Name::Catalog(entry) => self.pull(name, entry.source(engine), engine, hub, on),
            Name::Repository => {
                let source = Source { repository: name.into(), ..Source::default() };
                self.pull(name, &source, engine, hub, on)
            }
            Name::InPrecision(entry, precision) => {
                self.fetch(name, entry.source(engine), engine, Some(precision), hub, on)
            }
            Name::Imported => self
                .find(name, None, engine)?
                .ok_or_else(|| ModelError::NotInstalled { id: name.into() }),
            Name::Path(path) => {
                let local = Local::open(&path)?;
                local.in_place(engine)?.map_or_else(|| self.convert(&local, on), Ok)
            }
        }
    }

    /// Copies or converts a GGUF file or a folder into the store, under `id` or else its own
    /// name. A GGUF file or an MLX-quantized folder keeps its engine and its precision; any
    /// other folder becomes `precision`, by default 4 bits. The source is only read.
    pub fn import(
        &self,
        source: &Path,
        id: Option<&str>,
        engine: Engine,
        precision: Option<Precision>,
        on: OnProgress,
    ) -> Result<Installed> {
        let local = Local::open(source)?;
        let id = chosen_id(id, &local.name())?;
        let (engine, precision) = match (local.fixed_engine(), precision) {
            (Some(_), Some(_)) => return Err(ModelError::FixedPrecision { path: source.into() }),
            (Some(engine), None) => (engine, None),
            (None, precision) => (engine, Some(precision.unwrap_or_default())),
        };

        self.take_in(&local, id, engine, local.origin()?, precision, on)
    }

    /// Lists a model that another program holds, without copying it. A folder that `engine` can't
    /// run as it is gets converted, as by [`import`](Self::import).
    pub fn link(
        &self,
        source: &Path,
        id: Option<&str>,
        engine: Engine,
        on: OnProgress,
    ) -> Result<Installed> {
        let local = Local::open(source)?;
        match local.in_place(engine)? {
            Some(Installed { engine, fingerprint, .. }) => self.take_in(
                &local,
                chosen_id(id, &local.name())?,
                engine,
                Origin::Link { fingerprint },
                None,
                on,
            ),
            None => self.import(source, id, engine, None, on),
        }
    }

    /// Downloads an unquantized model and converts it to `precision`, under an id that says so.
    pub fn install_as(
        &self,
        name: &str,
        engine: Engine,
        precision: Precision,
        hub: &Hub,
        on: OnProgress,
    ) -> Result<Installed> {
        let latest = Source { repository: name.into(), ..Source::default() };
        let source = match Name::resolve(self, name)? {
            Name::Catalog(entry) if entry.is_original() => entry.source(engine),
            Name::Repository => &latest,
            _ => return Err(ModelError::FixedPrecision { path: name.into() }),
        };
        self.fetch(&name::with_precision(name, precision), source, engine, Some(precision), hub, on)
    }

    fn take_in(
        &self,
        local: &Local,
        id: String,
        engine: Engine,
        origin: Origin,
        precision: Option<Precision>,
        on: OnProgress,
    ) -> Result<Installed> {
        let (slot, mut meter) = (self.slot(&id), Meter::new(Stage::Copying, on));
        let reservation = slot.reserve(engine, &mut meter)?;
        if let Some(record) = slot.record(engine)? {
            if record.origin != origin || record.precision != precision {
                return Err(ModelError::Taken { id });
            }
            if let Some(installed) = sound(slot.checked(engine))? {
                return Ok(installed);
            }
        }
        build(&reservation, local, origin, precision, &mut meter)
    }

    fn convert(&self, local: &Local, on: OnProgress) -> Result<Installed> {
        if let Some(installed) = sound(self.conversion_of(local))? {
            return Ok(installed);
        }
        let mut meter = Meter::new(Stage::Converting, on);
        let slot = self.slot(&local.conversion_id());
        let reservation = slot.reserve(Engine::Llama, &mut meter)?;
        match sound(self.conversion_of(local))? {
            Some(by_another_process) => Ok(by_another_process),
            None => build(&reservation, local, local.origin()?, Some(Precision::Q4), &mut meter),
        }
    }

    pub(crate) fn pull(
        &self,
        id: &str,
        source: &Source,
        engine: Engine,
        hub: &Hub,
        on: OnProgress,
    ) -> Result<Installed> {
        self.fetch(id, source, engine, None, hub, on)
    }

    fn fetch(
        &self,
        id: &str,
        source: &Source,
        engine: Engine,
        precision: Option<Precision>,
        hub: &Hub,
        on: OnProgress,
    ) -> Result<Installed> {
        let slot = self.slot(id);
        // Before the lock, so that a store which is complete may be read-only.
        if let Some(installed) = sound(slot.checked(engine))? {
            return Ok(installed);
        }
        let mut meter = Meter::new(Stage::Downloading, on);
        let reservation = slot.reserve(engine, &mut meter)?;
        if let Some(by_another_process) = sound(slot.checked(engine))? {
            return Ok(by_another_process);
        }
        let is_resumed = slot.downloaded_bytes(engine) > 0;
        let snapshot = hub.snapshot(source, &mut meter);
        let result = snapshot.and_then(|it| download(&reservation, it, precision, hub, &mut meter));
        match result {
            // The hub served it before, so the refusal may pass: a token expires, or a proxy objects.
            Err(ModelError::Refused { .. }) if is_resumed => {}
            Err(
                ModelError::Refused { .. }
                | ModelError::Unsupported { .. }
                | ModelError::Corrupt { .. },
            ) => reservation.discard()?,
            _ => {}
        }
        result
    }
}

pub(super) fn chosen_id(id: Option<&str>, name: &str) -> Result<String> {
    match id {
        Some(id) if !name::is_id(id) => Err(ModelError::BadId { id: id.into() }),
        Some(id) if is_reserved(id) => Err(ModelError::Taken { id: id.into() }),
        Some(id) => Ok(id.into()),
        None => Ok(free_id(name)),
    }
}

/// An id from a name, which is none of the catalog's.
pub(super) fn free_id(name: &str) -> String {
    match name::id_from(name) {
        id if is_reserved(&id) => format!("{id}-imported"),
        id => id,
    }
}

fn is_reserved(id: &str) -> bool {
    catalog::is_in_catalog(id) || id == catalog::SEARCH_MODELS
}

pub(super) fn download(
    reservation: &Reservation,
    snapshot: Snapshot,
    precision: Option<Precision>,
    hub: &Hub,
    meter: &mut Meter,
) -> Result<Installed> {
    let is_gguf = snapshot.files.iter().any(|file| file.name.ends_with(".gguf"));
    let converts = !is_gguf && needs_conversion(&snapshot, reservation.engine, hub, meter)?;
    if precision.is_some() && !converts {
        return Err(ModelError::FixedPrecision { path: snapshot.repository.into() });
    }
    // In fifths of the 16-bit weights, with the scales and an 8-bit embedding.
    let fifths = match precision.unwrap_or_default() {
        _ if !converts => 0,
        Precision::Q4 => 2,
        Precision::Q8 => 3,
        Precision::F16 => 5,
        Precision::F32 => 10,
    };
    let room = snapshot.bytes() / 5 * fifths;

    let folder = reservation.download_folder(&snapshot.revision)?;
    let files = hub.download(&snapshot, &folder, room, meter)?;
    let local = Local::open(&folder)?;
    let Snapshot { repository, revision, .. } = snapshot;
    let origin = Origin::Hub { repository, revision, files: files.clone() };
    if converts {
        return build(reservation, &local, origin, Some(precision.unwrap_or_default()), meter);
    }
    let (id, engine) = (reservation.slot.id().into(), reservation.engine);
    reservation.commit(
        &folder,
        &Record { version: VERSION, id, engine, origin, precision: None, quantized: None, files },
    )
}

/// Also refuses a repository that the engine couldn't use, before any weights are fetched.
fn needs_conversion(
    snapshot: &Snapshot,
    engine: Engine,
    hub: &Hub,
    meter: &mut Meter,
) -> Result<bool> {
    let names = || snapshot.files.iter().map(|file| file.name.as_str());
    let has = |wanted| names().any(|name| name == wanted);
    if !(has(CONFIG) && has(TOKENIZER) && names().any(checkpoint::is_shard)) {
        let name = &snapshot.repository;
        return Err(ModelError::Unsupported {
            what: format!("{name}, which lacks {CONFIG}, {TOKENIZER} or safetensors weights"),
            remedy: "If it has a GGUF file, download that and import it",
        });
    }
    let config = Config::new(Path::new(&snapshot.repository), hub.config(snapshot, meter)?)?;
    match (engine, config.quantized) {
        (Engine::Mlx, quantized) => Ok(!quantized),
        (Engine::Llama, false) => gguf::architecture(&config).map(|_| true),
        (Engine::Llama, true) => {
            Err(ModelError::WrongEngine { name: snapshot.repository.clone(), engine: Engine::Mlx })
        }
    }
}

/// Converts a folder if there is a precision to convert it to, and otherwise copies or links.
fn build(
    reservation: &Reservation,
    local: &Local,
    origin: Origin,
    precision: Option<Precision>,
    meter: &mut Meter,
) -> Result<Installed> {
    let (id, engine, folder) =
        (reservation.slot.id(), reservation.engine, reservation.build_folder()?);
    let files = match (&local.form, precision, engine) {
        (Form::Folder(checkpoint), Some(precision), Engine::Llama) => {
            vec![gguf::convert(checkpoint, id, precision, &folder, meter)?]
        }
        (Form::Folder(checkpoint), Some(precision), Engine::Mlx) => {
            mlx::convert(checkpoint, precision, &folder, meter)?
        }
        _ if matches!(origin, Origin::Link { .. }) => {
            let files = local.files();
            meter.show(
                Stage::Verifying,
                0,
                files.iter().map(|(path, _)| disk::length(path)).sum(),
            )?;
            let links = files.iter().map(|(path, name)| disk::link(path, &folder, name, meter));
            links.collect::<Result<_>>()?
        }
        _ => {
            let files = local.files();
            let bytes = files.iter().map(|(path, _)| disk::length(path)).sum();
            disk::require_space(&folder, bytes)?;
            meter.show(Stage::Copying, 0, bytes)?;
            let copies = files.iter().map(|(path, name)| disk::copy(path, &folder, name, meter));
            copies.collect::<Result<_>>()?
        }
    };
    let record = Record {
        version: VERSION,
        id: id.into(),
        engine,
        origin,
        precision,
        quantized: None,
        files,
    };
    reservation.commit(&folder, &record)
}

/// Treats a corrupt model as absent, so that it is installed again.
fn sound(found: Result<Option<Installed>>) -> Result<Option<Installed>> {
    match found {
        Err(ModelError::Corrupt { .. }) => Ok(None),
        found => found,
    }
}
