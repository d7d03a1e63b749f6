//! Listing, adding and checking models.

use std::path::Path;

use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_models::{
    Engine as EngineKind, FALLBACK, Installed, Listing, OnProgress, Precision, SEARCH_MODELS, Store,
};

use super::{FoundModel, ModelEntry, ModelList, Models, SearchModels};
use crate::limit::{APPLE_SILICON, Limit};

impl Models {
    pub fn list(&self) -> Result<ModelList> {
        let (engine, recommended) = (self.home.engine(), self.recommended());
        let (limit, active) = (Limit::usual(&self.home), self.active_model(engine)?);
        let entry = |it: Listing| ModelEntry {
            fit: limit.fit_listed(&it, engine),
            waiting: self.waiting(&it, engine),
            id: it.id,
            name: it.name,
            about: it.about,
            licence: it.licence,
            download_bytes: it.download_bytes,
            downloaded_bytes: it.downloaded_bytes,
            any_precision: it.any_precision,
            path: it.path.map(|path| path.to_string_lossy().into_owned()),
            outdated: it.outdated,
            earlier_bytes: it.earlier_bytes,
        };
        let missing = self.store.missing_search_bytes();
        Ok(ModelList {
            models: self.store.list(engine)?.into_iter().map(entry).collect(),
            recommended: recommended.into(),
            fallback: FALLBACK.into(),
            engine,
            has_two_engines: APPLE_SILICON,
            stand_in: carrel_models::stand_in_for(active.as_deref().unwrap_or(recommended))
                .map(String::from),
            active,
            search: SearchModels {
                installed: missing == 0,
                download_bytes: if missing == 0 { Store::search_models_bytes() } else { missing },
            },
        })
    }

    /// Downloads a model if it is absent, and the search models with it if they can be had. With
    /// no name, takes the recommended one, or the fallback if the hub refuses that.
    pub async fn install(
        &self,
        name: Option<&str>,
        engine: Option<EngineKind>,
        job: &Job,
    ) -> Result<Installed> {
        let installed = self.obtain_any(name, engine, job).await?;
        self.try_for_search_models(job).await?;
        Ok(installed)
    }

    /// Downloads an unquantized model and converts it. Its id ends with the precision.
    pub async fn install_as(
        &self,
        name: &str,
        engine: Option<EngineKind>,
        precision: Precision,
        job: &Job,
    ) -> Result<Installed> {
        if precision == Precision::default() {
            return self.install(Some(name), engine, job).await;
        }
        let (name, engine, hub) =
            (name.to_owned(), engine.unwrap_or(self.home.engine()), self.home.hub());
        Ok(self
            .with_progress(job, move |store, on| {
                store.install_as(&name, engine, precision, &hub, on)
            })
            .await?)
    }

    /// Copies a GGUF file or a model folder into the models folder.
    pub async fn import(
        &self,
        source: &Path,
        id: Option<&str>,
        engine: Option<EngineKind>,
        precision: Option<Precision>,
        job: &Job,
    ) -> Result<Installed> {
        let (source, id) = (source.to_owned(), id.map(str::to_owned));
        let engine = engine.unwrap_or(self.home.engine());
        let import = move |store: &Store, on: OnProgress| {
            store.import(&source, id.as_deref(), engine, precision, on)
        };
        Ok(self.with_progress(job, import).await?)
    }

    /// Lists a GGUF file or a model folder where it lies.
    pub async fn link(
        &self,
        source: &Path,
        id: Option<&str>,
        engine: Option<EngineKind>,
        job: &Job,
    ) -> Result<Installed> {
        let (source, id, engine) =
            (source.to_owned(), id.map(str::to_owned), engine.unwrap_or(self.home.engine()));
        Ok(self
            .with_progress(job, move |store, on| store.link(&source, id.as_deref(), engine, on))
            .await?)
    }

    /// The models that LM Studio, Ollama and the Hugging Face cache hold, and Carrel doesn't list.
    pub fn found(&self) -> Vec<FoundModel> {
        let describe = |it: carrel_models::Found| FoundModel {
            id: it.id,
            holder: it.holder.into(),
            bytes: it.bytes,
            needs_conversion: it.needs_conversion,
        };
        self.store.found_elsewhere(self.home.engine()).into_iter().map(describe).collect()
    }

    pub async fn link_found(&self, id: &str, job: &Job) -> Result<Installed> {
        let found =
            self.store.found_elsewhere(self.home.engine()).into_iter().find(|it| it.id == id);
        let missing = || {
            Error::failed(format!(
                "No other program holds {id}. `carrel models found` lists what they do hold"
            ))
        };
        self.link(&found.ok_or_else(missing)?.path, Some(id), None, job).await
    }

    /// Goes back to the revision that the last update replaced.
    pub async fn roll_back(&self, id: &str, engine: Option<EngineKind>) -> Result<Installed> {
        let (id, engine) = (id.to_owned(), engine.unwrap_or(self.home.engine()));
        Ok(self
            .with_progress(&Job::silent(), move |store, on| store.roll_back(&id, engine, on))
            .await?)
    }

    pub async fn remove_earlier_revision(
        &self,
        id: &str,
        engine: Option<EngineKind>,
    ) -> Result<()> {
        let (id, engine) = (id.to_owned(), engine.unwrap_or(self.home.engine()));
        Ok(self
            .with_progress(&Job::silent(), move |store, on| store.remove_earlier(&id, engine, on))
            .await?)
    }

    pub async fn verify(&self, id: &str, job: &Job) -> Result<()> {
        let id = id.to_owned();
        let verify = move |store: &Store, on: OnProgress| match &*id {
            SEARCH_MODELS => store.verify_search_models(on),
            id => store.verify(id, on),
        };
        Ok(self.with_progress(job, verify).await?)
    }
}
