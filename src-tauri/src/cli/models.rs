//! `models`.

use carrel_core::{Installed, ModelEntry, ModelList, Result, SEARCH_MODELS, SearchModels};
use serde_json::json;

use super::{Cli, arguments::Models, wording};

impl Cli<'_> {
    pub(super) async fn models(&self, command: Models) -> Result<()> {
        let Self { carrel, job, .. } = self;
        match command {
            Models::List => {
                let list = carrel.models()?;
                let row = |ModelEntry { id, about, download_bytes, path, .. }: &ModelEntry| {
                    let state = match path {
                        Some(_) if list.active.as_ref() == Some(id) => "in use".into(),
                        Some(_) => "installed".into(),
                        None => wording::size(*download_bytes),
                    };
                    let suits = if *id == list.recommended { " (suits this machine)" } else { "" };
                    [id.clone(), state, format!("{about}{suits}")]
                };
                let SearchModels { installed, download_bytes } = list.search;
                let state =
                    if installed { "installed".into() } else { wording::size(download_bytes) };
                let search = [
                    SEARCH_MODELS.into(),
                    state,
                    "Two small models with which search goes by meaning too.".into(),
                ];
                self.print(&list, || wording::table(list.models.iter().map(row).chain([search])))
            }
            Models::Pull { id: Some(id), .. } if id == SEARCH_MODELS => {
                carrel.install_search_models(job).await?;
                self.print(&json!({ "id": id }), || "The search models are installed.".into())
            }
            Models::Pull { id, engine } => {
                self.installed(&carrel.install_model(id.as_deref(), engine, job).await?)
            }
            Models::Import { path, id, engine, precision } => self.installed(
                &carrel.import_model(&path, id.as_deref(), engine, precision, job).await?,
            ),
            Models::Use { id } => {
                self.print(&carrel.select_model(&id)?, || format!("{id} is now in use."))
            }
            Models::Verify { id } => {
                let ids = match id {
                    Some(id) => vec![id],
                    None => {
                        let ModelList { models, search, .. } = carrel.models()?;
                        let ids =
                            models.into_iter().filter_map(|model| model.path.and(Some(model.id)));
                        ids.chain(search.installed.then(|| SEARCH_MODELS.into())).collect()
                    }
                };
                for id in &ids {
                    carrel.verify_model(id, job).await?;
                }
                self.print(&json!({ "verified": ids }), || {
                    ids.iter().map(|id| format!("{id} is intact.\n")).collect()
                })
            }
            Models::Remove { id } => {
                carrel.remove_model(&id)?;
                self.print(&json!({ "removed": id }), || format!("Removed {id}."))
            }
        }
    }

    fn installed(&self, Installed { id, path, .. }: &Installed) -> Result<()> {
        self.print(&json!({ "id": id, "path": path.to_string_lossy() }), || {
            format!("{id} is installed.")
        })
    }
}
