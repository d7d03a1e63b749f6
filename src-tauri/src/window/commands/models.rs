//! The commands of the model library.

use carrel_core::{FoundModel, ModelEntry, ModelList, Precision, Result};
use tauri::{AppHandle, command};

use super::Core;
use crate::window::{Task, picker};

#[command]
pub async fn list_models(core: Core<'_>) -> Result<ModelList> {
    core.models()
}

#[command]
pub async fn install_search_models(core: Core<'_>, task: Task) -> Result<()> {
    task.run(async |job| core.install_search_models(&job).await).await
}

#[command]
pub async fn select_model(core: Core<'_>, id: String) -> Result<ModelEntry> {
    core.select_model(&id)
}

#[command]
pub async fn remove_model(core: Core<'_>, id: String) -> Result<()> {
    core.remove_model(&id)
}

/// It becomes the model in use, unless it is only to stand in for that.
#[command]
pub async fn install_model(
    core: Core<'_>,
    id: Option<String>,
    precision: Option<Precision>,
    select: bool,
    task: Task,
) -> Result<()> {
    let install = async |job| match id.as_deref().zip(precision) {
        Some((id, precision)) => core.install_model_as(id, None, precision, &job).await,
        None => core.install_model(id.as_deref(), None, &job).await,
    };
    let installed = task.run(install).await?;
    if select { core.select_model(&installed.id).map(drop) } else { Ok(()) }
}

/// With no `precision`, the model is used where it lies.
#[command]
pub async fn import_model(
    app: AppHandle,
    core: Core<'_>,
    folder: bool,
    precision: Option<Precision>,
    task: Task,
) -> Result<Option<ModelEntry>> {
    let Some(path) = picker::model(&app, folder).await else { return Ok(None) };
    let import = async |job| match precision {
        Some(_) => core.import_model(&path, None, None, precision, &job).await,
        None => core.link_model(&path, None, None, &job).await,
    };
    core.select_model(&task.run(import).await?.id).map(Some)
}

#[command]
pub async fn found_models(core: Core<'_>) -> Result<Vec<FoundModel>> {
    Ok(core.found_models())
}

#[command]
pub async fn link_found_model(core: Core<'_>, id: String, task: Task) -> Result<ModelEntry> {
    core.select_model(&task.run(async |job| core.link_found_model(&id, &job).await).await?.id)
}

#[command]
pub async fn verify_model(core: Core<'_>, id: String, task: Task) -> Result<()> {
    task.run(async |job| core.verify_model(&id, &job).await).await
}

#[command]
pub async fn update_model(core: Core<'_>, id: String, task: Task) -> Result<bool> {
    task.run(async |job| core.update_model(&id, None, &job).await).await
}

#[command]
pub async fn roll_back_model(core: Core<'_>, id: String) -> Result<()> {
    core.roll_back_model(&id, None).await.map(drop)
}

#[command]
pub async fn remove_earlier_revision(core: Core<'_>, id: String) -> Result<()> {
    core.remove_earlier_revision(&id, None).await
}
