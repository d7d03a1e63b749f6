//! Which model answers, and fetching it if it is absent.

mod advice;
mod library;
mod list;
mod progress;
mod room;
mod search;

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

pub use advice::Waiting;

use carrel_engine::Processors;
use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_models::{Engine as EngineKind, FALLBACK, Installed, ModelError, Store};
pub use list::{FoundModel, ModelEntry, ModelList, SearchModels};

use crate::{home::Home, options::Options};

const CHOICE: &str = "model";

/// The models on disk.
#[derive(Debug, Clone)]
pub struct Models {
    pub(crate) store: Store,
    pub(crate) home: Home,
    /// Holds the `carrel-*` executables.
    pub(crate) workers: PathBuf,
    /// By this process, which may have no data folder to keep that in.
    pub(crate) measured: Arc<Mutex<HashMap<EngineKind, Processors>>>,
}

impl Models {
    /// Those of the models and of the workers.
    pub fn folders(&self) -> [&Path; 2] {
        [self.store.folder(), &self.workers]
    }

    /// What the model that `options` ask for is called, if it is ready to load.
    pub fn id_of(&self, options: &Options) -> Option<String> {
        Some(self.installed_model(options)?.id)
    }

    /// Whether the model that `options` ask for can be loaded with no download or conversion.
    pub fn has_model(&self, options: &Options) -> bool {
        self.installed_model(options).is_some()
    }

    /// Makes an installed model the one that answers when none is named. The choice is kept
    /// outside the vault, because `complete` and the first start have none.
    pub fn select(&self, id: &str) -> Result<ModelEntry> {
        let entry =
            self.list()?.models.into_iter().find(|model| model.id == id && model.path.is_some());
        let entry = entry
            .ok_or_else(|| Error::failed(format!("{id} is not installed. Download it first")))?;
        self.home.write_file(CHOICE, id.as_bytes())?;
        Ok(entry)
    }

    /// Whether `id` is that of an installed model. A path is not.
    pub fn is_installed(&self, id: &str) -> bool {
        self.store
            .list(self.home.engine())
            .is_ok_and(|all| all.iter().any(|it| it.id == id && it.path.is_some()))
    }

    /// The model that `options` ask for, converted first if need be, or fetched if they allow it.
    pub(crate) async fn resolve_model(&self, options: &Options, job: &Job) -> Result<Installed> {
        let name = self.model_name(options)?;
        match &name {
            None if !options.fetch_model => {
                return Err(Error::failed("No model is installed. Download one under Models"));
            }
            None => {
                self.measure_machine(job).await;
                job.notice(format!(
                    "No model is installed, so {} is downloaded first.",
                    self.recommended()
                ));
            }
            Some(name) => match self.store.find(name, options.engine, self.home.engine())? {
                Some(installed) => return Ok(installed),
                None if Path::new(name).is_dir() => {
                    job.notice(format!("{name} is converted first. That is done once."))
                }
                None if !options.fetch_model => {
                    return Err(Error::failed(format!(
                        "{name} is not installed. Download it under Models, or choose another model"
                    )));
                }
                None => {
                    self.refuse_if_hopeless(name, options)?;
                    job.notice(format!("{name} is not installed, so it is downloaded first."));
                }
            },
        }
        self.obtain_any(name.as_deref(), options.engine, job).await
    }

    /// Whether a command with these options may download the search models: it names a catalog
    /// model, or has to download one anyway.
    pub fn may_download(&self, options: &Options) -> bool {
        match &options.model {
            Some(name) => carrel_models::is_in_catalog(name),
            None => !self.has_model(options),
        }
    }

    /// The model that `options` ask for, if it is ready to load.
    pub(crate) fn installed_model(&self, options: &Options) -> Option<Installed> {
        self.store
            .find(&self.model_name(options).ok()??, options.engine, self.home.engine())
            .ok()?
    }

    fn model_name(&self, options: &Options) -> Result<Option<String>> {
        match &options.model {
            Some(name) => Ok(Some(name.clone())),
            None => self.active_model(options.engine.unwrap_or(self.home.engine())),
        }
    }

    /// The user's choice, or else the most suitable model that is installed.
    fn active_model(&self, engine: EngineKind) -> Result<Option<String>> {
        let installed: Vec<String> = self
            .store
            .list(engine)?
            .into_iter()
            .filter(|model| model.path.is_some())
            .map(|model| model.id)
            .collect();
        let chosen = fs::read_to_string(self.home.path().join(CHOICE)).unwrap_or_default();
        let preferred = [chosen.trim(), self.recommended(), FALLBACK].map(str::to_owned);
        Ok(preferred
            .into_iter()
            .find(|id| installed.contains(id))
            .or_else(|| installed.into_iter().next()))
    }

    async fn obtain_any(
        &self,
        name: Option<&str>,
        engine: Option<EngineKind>,
        job: &Job,
    ) -> Result<Installed> {
        match name {
            Some(name) => Ok(self.obtain(name, engine, job).await?),
            None => self.obtain_recommended(engine, job).await,
        }
    }

    async fn obtain_recommended(&self, engine: Option<EngineKind>, job: &Job) -> Result<Installed> {
        self.measure_machine(job).await;
        match self.obtain(self.recommended(), engine, job).await {
            Err(ModelError::Refused { .. }) => {
                job.notice(format!(
                    "The model hub refused {}. Going on with {FALLBACK}.",
                    self.recommended()
                ));
                Ok(self.obtain(FALLBACK, engine, job).await?)
            }
            obtained => Ok(obtained?),
        }
    }

    async fn obtain(
        &self,
        name: &str,
        engine: Option<EngineKind>,
        job: &Job,
    ) -> std::result::Result<Installed, ModelError> {
        if let Some(installed) = self.store.find(name, engine, self.home.engine())? {
            return Ok(installed);
        }
        let (name, engine, hub) =
            (name.to_owned(), engine.unwrap_or(self.home.engine()), self.home.hub());
        self.with_progress(job, move |store, on| store.install(&name, engine, &hub, on)).await
    }
}
