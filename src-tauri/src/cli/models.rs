//! `models`.

use carrel_core::{
    Fit, FoundModel, Installed, ModelEntry, ModelList, Result, SEARCH_MODELS, SearchModels,
};
use std::path::Path;

use serde_json::json;

use super::{Cli, arguments::Models, wording};

impl Cli<'_> {
    pub(super) async fn models(&self, command: Models) -> Result<()> {
        let Self { carrel, job, .. } = self;
        match command {
            Models::List => {
                carrel.models.measure_machine(job).await;
                let list = carrel.models.list()?;
                let row =
                    |ModelEntry {
                         id, about, download_bytes, path, fit, waiting, outdated, ..
                     }: &ModelEntry| {
                        let state = match path {
                            Some(_) if list.active.as_ref() == Some(id) => "in use".into(),
                            Some(_) => "installed".into(),
                            None => wording::size(*download_bytes),
                        };
                        let suits =
                            if *id == list.recommended { " (suits this machine)" } else { "" };
                        let update = if *outdated { " (has an update)" } else { "" };
                        [
                            id.clone(),
                            state,
                            fit.map_or("", verdict).into(),
                            waiting
                                .as_ref()
                                .filter(|_| fit.is_some_and(|it| it.fits && !it.low_memory))
                                .map(|it| it.in_words.clone())
                                .unwrap_or_default(),
                            format!("{about}{suits}{update}"),
                        ]
                    };
                let SearchModels { installed, download_bytes } = list.search;
                let state =
                    if installed { "installed".into() } else { wording::size(download_bytes) };
                let search = [
                    SEARCH_MODELS.into(),
                    state,
                    String::new(),
                    String::new(),
                    "Three small models that search by meaning and check claims.".into(),
                ];
                self.print(&list, || wording::table(list.models.iter().map(row).chain([search])))
            }
            Models::Pull { id: Some(id), .. } if id == SEARCH_MODELS => {
                carrel.models.install_search_models(job).await?;
                self.print(&json!({ "id": id }), || "The search models are installed.".into())
            }
            Models::Pull { id: Some(id), engine, precision: Some(precision) } => {
                self.installed(&carrel.models.install_as(&id, engine, precision, job).await?)
            }
            Models::Found => {
                let found = carrel.models.found();
                let row = |it: &FoundModel| {
                    let note = if it.needs_conversion { "must be converted" } else { "" };
                    [it.id.clone(), it.holder.clone(), wording::size(it.bytes), note.into()]
                };
                self.print(&json!({ "models": found }), || wording::table(found.iter().map(row)))
            }
            Models::Link { model } if Path::new(&model).exists() => {
                self.installed(&carrel.models.link(model.as_ref(), None, None, job).await?)
            }
            Models::Link { model } => self.installed(&carrel.models.link_found(&model, job).await?),
            Models::Fit(flags) => {
                let fit = carrel.models.fit(&flags.into())?;
                self.print(&fit, || describe(fit))
            }
            Models::Update { id, engine } => {
                let updated = carrel.runtime.update_model(&id, engine, job).await?;
                self.print(&json!({ "id": id, "updated": updated }), || match updated {
                    true => format!("Updated {id}. `carrel models rollback {id}` goes back."),
                    false => format!("{id} is up to date."),
                })
            }
            Models::Rollback { id, engine } => {
                self.installed(&carrel.models.roll_back(&id, engine).await?)
            }
            Models::Remove { id, earlier: true } => {
                carrel.models.remove_earlier_revision(&id, None).await?;
                self.print(&json!({ "id": id }), || {
                    format!("Only one revision of {id} is kept now.")
                })
            }
            Models::Pull { id, engine, .. } => {
                self.installed(&carrel.models.install(id.as_deref(), engine, job).await?)
            }
            Models::Import { path, id, engine, precision } => self.installed(
                &carrel.models.import(&path, id.as_deref(), engine, precision, job).await?,
            ),
            Models::Quantize(order) => self.quantize(order).await,
            Models::Use { id, engine } => {
                if let Some(engine) = engine {
                    carrel.runtime.use_engine(engine, &id)?;
                }
                self.print(&carrel.models.select(&id)?, || format!("{id} is now in use."))
            }
            Models::Verify { id } => {
                let ids = match id {
                    Some(id) => vec![id],
                    None => {
                        let ModelList { models, search, .. } = carrel.models.list()?;
                        let ids =
                            models.into_iter().filter_map(|model| model.path.and(Some(model.id)));
                        ids.chain(search.installed.then(|| SEARCH_MODELS.into())).collect()
                    }
                };
                for id in &ids {
                    carrel.models.verify(id, job).await?;
                }
                self.print(&json!({ "verified": ids }), || {
                    ids.iter().map(|id| format!("{id} is intact.\n")).collect()
                })
            }
            Models::Remove { id, earlier: false } => {
                carrel.runtime.remove_model(&id)?;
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

fn verdict(fit: Fit) -> &'static str {
    match fit {
        Fit { fits: false, .. } => "too large",
        Fit { low_memory: true, .. } => "low-memory mode",
        _ => "fits",
    }
}

fn describe(fit: Fit) -> String {
    let parts = [
        ("Weights", fit.weights_bytes),
        ("Keys and values", fit.kv_bytes),
        ("Reading buffers", fit.reading_bytes),
        ("Snapshot copy", fit.snapshot_bytes),
        ("Programs", fit.program_bytes),
        ("Search and judge", fit.search_bytes),
        ("In all", fit.total_bytes),
    ];
    let table = wording::table(parts.map(|(name, bytes)| [name.into(), wording::size(bytes)]));
    format!("{table}\nWith a context of {} tokens: {}.", fit.context, verdict(fit))
}
