//! The commands of the model library.

use carrel_core::{FoundModel, ModelEntry, ModelList, Precision, Result};
use specta::specta;
use tauri::{AppHandle, command};

use super::Core;
use crate::window::{Task, picker};

#[command]
#[specta]
pub async fn list_models(core: Core<'_>) -> Result<ModelList> {
    core.models.list()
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
