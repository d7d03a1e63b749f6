//! Choosing, fetching and removing models.

use std::{
    fs,
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use carrel_models::{
    FALLBACK, Hub, Installed, Listing, ModelError, OnProgress, Progress, SEARCH_MODELS, Stage,
    Store,
};

use crate::{
    Carrel, EngineKind, Error, Job, ModelEntry, ModelList, Options, Precision, Result,
    SearchModels, carrel::blocking, job::Pace,
};

pub(crate) const APPLE_SILICON: bool = cfg!(all(target_os = "macos", target_arch = "aarch64"));
const DEFAULT_ENGINE: EngineKind = if APPLE_SILICON { EngineKind::Mlx } else { EngineKind::Llama };

impl Carrel {
    pub fn models(&self) -> Result<ModelList> {
        let entry = |Listing { id, name, about, licence, download_bytes, path, .. }| {
            let path = path.map(|path: PathBuf| path.to_string_lossy().into_owned());
            ModelEntry { id, name, about, licence, download_bytes, path }
        };
        Ok(ModelList {
            models: self.store.list(DEFAULT_ENGINE)?.into_iter().map(entry).collect(),
            recommended: recommended().into(),
            active: self.active_model(DEFAULT_ENGINE)?,
            search: SearchModels {
                installed: self.store.search_models().is_some(),
                download_bytes: Store::search_models_bytes(),
            },
        })
    }

    /// Downloads a model if it is absent, and the search models with it if they can be had. With
    /// no name, takes the recommended one.
    pub async fn install_model(
        &self,
        name: Option<&str>,
        engine: Option<EngineKind>,
        job: &Job,
    ) -> Result<Installed> {
        let installed = self.obtain_any(name, engine, job).await?;
        self.try_for_search_models(job).await?;
        Ok(installed)
    }

    /// Copies a GGUF file or a model folder into the models folder.
    pub async fn import_model(
        &self,
        source: &Path,
        id: Option<&str>,
        engine: Option<EngineKind>,
        precision: Option<Precision>,
        job: &Job,
    ) -> Result<Installed> {
        let (source, id) = (source.to_owned(), id.map(str::to_owned));
        let engine = engine.unwrap_or(DEFAULT_ENGINE);
        let import = move |store: &Store, on: OnProgress| {
            store.import(&source, id.as_deref(), engine, precision, on)
        };
        Ok(self.with_progress(job, import).await?)
    }

    pub async fn verify_model(&self, id: &str, job: &Job) -> Result<()> {
        let id = id.to_owned();
        let verify = move |store: &Store, on: OnProgress| match &*id {
            SEARCH_MODELS => store.verify_search_models(on),
            id => store.verify(id, on),
        };
        Ok(self.with_progress(job, verify).await?)
    }

    pub fn remove_model(&self, id: &str) -> Result<()> {
        if id == SEARCH_MODELS {
            return Ok(self.store.remove_search_models()?);
        }
        self.slot.unload_if_idle(Duration::ZERO, |runner| runner.model.id == id);
        Ok(self.store.remove(id)?)
    }

    /// Makes an installed model the one that answers when none is named. The choice is kept
    /// outside the vault, because `complete` and the first start have none.
    pub fn select_model(&self, id: &str) -> Result<ModelEntry> {
        let entry =
            self.models()?.models.into_iter().find(|model| model.id == id && model.path.is_some());
        let entry = entry
            .ok_or_else(|| Error::failed(format!("{id} is not installed. Download it first")))?;
        carrel_vault::create_folder(&self.config.home)?;
        fs::write(self.choice_file(), id)
            .map_err(|error| Error::failed(format!("The choice can't be saved: {error}")))?;
        Ok(entry)
    }

    /// The model that `options` ask for, fetched or converted first if need be.
    pub(crate) async fn resolve_model(&self, options: &Options, job: &Job) -> Result<Installed> {
        let name = self.model_name(options)?;
        match &name {
            None => job.notice(format!(
                "No model is installed, so {} is downloaded first.",
                recommended()
            )),
            Some(name) => match self.store.find(name, options.engine, DEFAULT_ENGINE)? {
                Some(installed) => return Ok(installed),
                None if Path::new(name).is_dir() => {
                    job.notice(format!("{name} is converted first. That is done once."))
                }
                None => job.notice(format!("{name} is not installed, so it is downloaded first.")),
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
        self.store.find(&self.model_name(options).ok()??, options.engine, DEFAULT_ENGINE).ok()?
    }

    fn model_name(&self, options: &Options) -> Result<Option<String>> {
        match &options.model {
            Some(name) => Ok(Some(name.clone())),
            None => self.active_model(options.engine.unwrap_or(DEFAULT_ENGINE)),
        }
    }

    fn choice_file(&self) -> PathBuf {
        self.config.home.join("model")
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
        let chosen = fs::read_to_string(self.choice_file()).unwrap_or_default();
        let preferred = [chosen.trim(), recommended(), FALLBACK].map(str::to_owned);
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
        match self.obtain(recommended(), engine, job).await {
            Err(ModelError::Refused { .. }) => {
                job.notice(format!(
                    "The model hub refused {}. Going on with {FALLBACK}.",
                    recommended()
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
        if let Some(installed) = self.store.find(name, engine, DEFAULT_ENGINE)? {
            return Ok(installed);
        }
        let (name, engine) = (name.to_owned(), engine.unwrap_or(DEFAULT_ENGINE));
        self.with_progress(job, move |store, on| store.install(&name, engine, &Hub::from_env(), on))
            .await
    }

    pub(crate) async fn with_progress<T: Send + 'static>(
        &self,
        job: &Job,
        work: impl FnOnce(&Store, OnProgress) -> T + Send + 'static,
    ) -> T {
        let (store, job) = (self.store.clone(), job.clone());
        blocking(move || work(&store, &mut reporter(&job))).await
    }
}

fn recommended() -> &'static str {
    carrel_models::recommended(carrel_sensors::memory().total_bytes, APPLE_SILICON)
}

/// Turns byte counts into a few updates a second.
fn reporter(job: &Job) -> impl FnMut(Progress) -> ControlFlow<()> {
    let mut last: Option<(Stage, Instant)> = None;
    let mut pace = Pace::default();
    move |Progress { stage, done, total }| {
        let same_stage = last.filter(|(before, _)| *before == stage);
        if same_stage.is_none() {
            pace = Pace::default();
        }
        if same_stage.is_none_or(|(_, at)| at.elapsed() > Duration::from_millis(200)) {
            let verb = match stage {
                Stage::Downloading => "Downloading",
                Stage::Verifying => "Checking",
                Stage::Converting => "Converting",
                Stage::Copying => "Copying",
            };
            let label =
                format!("{verb} the model, {} of {} MB", done / 1_000_000, total / 1_000_000);
            job.send(pace.progress(label, done as f64 / total.max(1) as f64));
            last = Some((stage, Instant::now()));
        }
        if job.stop.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
