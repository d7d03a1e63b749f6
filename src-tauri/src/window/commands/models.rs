//! The commands of the model library.

use carrel_core::{
    Calibration, Diagnosis, Error, FoundModel, Job, ModelEntry, ModelList, Options, Precision,
    Quantized, Quantizing, Result,
};
use specta::specta;
use tauri::{AppHandle, command};

use super::Core;
use crate::window::{Task, picker};

#[command]
#[specta]
pub async fn list_models(core: Core<'_>) -> Result<ModelList> {
    let list = core.models.list()?;
    if list.active.is_some() {
        return Ok(list);
    }
    // The first start recommends a model, and has to know the machine for that.
    core.models.measure_machine(&Job::silent()).await;
    core.models.list()
}

#[command]
#[specta]
pub async fn measure_machine(core: Core<'_>) -> Result<()> {
    core.models.measure_machine(&Job::silent()).await;
    Ok(())
}

/// Gives nothing if a picker is closed.
#[command]
#[specta]
pub async fn quantize_model(
    app: AppHandle,
    core: Core<'_>,
    source: ModelSource,
    bits: u8,
    own_text: bool,
    task: Task,
) -> Result<Option<Quantized>> {
    let source = match source {
        ModelSource::Listed { id } if core.models.list()?.models.iter().any(|it| it.id == id) => id,
        ModelSource::Listed { .. } => return Err(Error::failed("That model is no longer listed")),
        ModelSource::Picked { folder } => match picker::model(&app, folder).await {
            Some(path) => path.to_string_lossy().into_owned(),
            None => return Ok(None),
        },
    };
    let file =
        if own_text { picker::file(&app, "Choose a text to calibrate with").await } else { None };
    if own_text && file.is_none() {
        return Ok(None);
    }
    let quantize = async |job| {
        let calibration = match &file {
            Some(file) => Calibration::Text(core.library.own_text(file, &job).await?),
            None => Calibration::BuiltIn,
        };
        core.runtime.quantize(&Quantizing { source, id: None, bits, calibration }, &job).await
    };
    task.run(quantize).await.map(Some)
}

#[derive(Debug, serde::Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ModelSource {
    Listed { id: String },
    Picked { folder: bool },
}

#[command]
#[specta]
pub async fn examine(core: Core<'_>, task: Task) -> Result<Diagnosis> {
    task.run(async |job| core.doctor.examine(&Options::default(), &job).await).await
}

#[command]
#[specta]
pub async fn install_search_models(core: Core<'_>, task: Task) -> Result<()> {
    task.run(async |job| core.models.install_search_models(&job).await).await
}

#[command]
#[specta]
pub async fn select_model(core: Core<'_>, id: String) -> Result<ModelEntry> {
    core.models.select(&id)
}

#[command]
#[specta]
pub async fn remove_model(core: Core<'_>, id: String) -> Result<()> {
    core.runtime.remove_model(&id)
}

/// It becomes the model in use, unless it is only to stand in for that.
#[command]
#[specta]
pub async fn install_model(
    core: Core<'_>,
    id: String,
    precision: Option<Precision>,
    select: bool,
    task: Task,
) -> Result<()> {
    let install = async |job| match precision {
        Some(precision) => core.models.install_as(&id, None, precision, &job).await,
        None => core.models.install(Some(&id), None, &job).await,
    };
    let installed = task.run(install).await?;
    if select { core.models.select(&installed.id).map(drop) } else { Ok(()) }
}

/// With no `precision`, the model is used where it lies.
#[command]
#[specta]
pub async fn import_model(
    app: AppHandle,
    core: Core<'_>,
    folder: bool,
    precision: Option<Precision>,
    task: Task,
) -> Result<Option<ModelEntry>> {
    let Some(path) = picker::model(&app, folder).await else { return Ok(None) };
    let import = async |job| match precision {
        Some(_) => core.models.import(&path, None, None, precision, &job).await,
        None => core.models.link(&path, None, None, &job).await,
    };
    core.models.select(&task.run(import).await?.id).map(Some)
}

#[command]
#[specta]
pub async fn found_models(core: Core<'_>) -> Result<Vec<FoundModel>> {
    Ok(core.models.found())
}

#[command]
#[specta]
pub async fn link_found_model(core: Core<'_>, id: String, task: Task) -> Result<ModelEntry> {
    core.models.select(&task.run(async |job| core.models.link_found(&id, &job).await).await?.id)
}

#[command]
#[specta]
pub async fn verify_model(core: Core<'_>, id: String, task: Task) -> Result<()> {
    task.run(async |job| core.models.verify(&id, &job).await).await
}

#[command]
#[specta]
pub async fn update_model(core: Core<'_>, id: String, task: Task) -> Result<bool> {
    task.run(async |job| core.runtime.update_model(&id, None, &job).await).await
}

#[command]
#[specta]
pub async fn roll_back_model(core: Core<'_>, id: String) -> Result<()> {
    core.models.roll_back(&id, None).await.map(drop)
}

#[command]
#[specta]
pub async fn remove_earlier_revision(core: Core<'_>, id: String) -> Result<()> {
    core.models.remove_earlier_revision(&id, None).await
}
