//! The changes to a model on disk that concern the one in memory too.

use std::time::Duration;

use carrel_error::{Error, ErrorCode, Result};
use carrel_job::Job;
use carrel_models::{Engine as EngineKind, SEARCH_MODELS};

use crate::{
    options::{Options, Purpose},
    runtime::Runtime,
    settings::Preferences,
};

impl Runtime {
    /// Moves to the newer revision, and goes back if that doesn't load. False if there is none.
    pub async fn update_model(
        &self,
        id: &str,
        engine: Option<EngineKind>,
        job: &Job,
    ) -> Result<bool> {
        let (name, kind, hub) =
            (id.to_owned(), engine.unwrap_or(self.home.engine()), self.home.hub());
        if self
            .models
            .with_progress(job, move |store, on| store.update(&name, kind, &hub, on))
            .await?
            .is_none()
        {
            return Ok(false);
        }
        let options = Options { model: Some(id.into()), engine, ..Options::default() };
        let Err(error) = self.lease(&options, Purpose::Chat, job).await.map(drop) else {
            return Ok(true);
        };
        self.models.roll_back(id, engine).await?;
        Err(match error.code {
            ErrorCode::Stopped => error,
            _ => Error::failed(format!(
                "The update did not load, so the earlier revision stays in use. {error}"
            )),
        })
    }

    /// Makes `engine` the one that is used when none is named, if the model `id` is installed for it.
    pub fn use_engine(&self, engine: EngineKind, id: &str) -> Result<()> {
        if self.models.store.find(id, Some(engine), engine)?.is_none() {
            return Err(Error::failed(format!(
                "{id} is not installed for that engine. `carrel models pull {id} --engine {engine}` downloads it"
            )));
        }
        self.set_preferences(Preferences { engine: Some(engine), ..self.home.preferences() })
    }

    pub fn remove_model(&self, id: &str) -> Result<()> {
        if id == SEARCH_MODELS {
            return Ok(self.models.store.remove_search_models()?);
        }
        self.slot.unload_if_idle(Duration::ZERO, |runner| runner.model.id == id);
        Ok(self.models.store.remove(id)?)
    }
}
