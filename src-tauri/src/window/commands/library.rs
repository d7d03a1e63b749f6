//! The commands for documents, collections and the import queue.

use carrel_core::{Collection, Destination, Document, ImportQueue, Overview, Result};
use tauri::{AppHandle, State, command};

use super::Core;
use crate::window::{Offers, Origin, offers, picker};

#[command]
pub async fn pick_files(app: AppHandle, folder: bool) {
    offers::offer(&app, picker::documents(&app, folder).await, Origin::Window);
}

#[command]
pub async fn offers_origin(offers: State<'_, Offers>) -> Result<Option<Origin>> {
    Ok(offers.origin())
}

#[command]
pub async fn queue_offers(core: Core<'_>, offers: State<'_, Offers>, chat: String) -> Result<()> {
    core.queue_files(&offers.take(), Destination { chat: Some(chat), collection: None }).await
}

#[command]
pub async fn queue_picked(
    app: AppHandle,
    core: Core<'_>,
    folder: bool,
    collection: Option<String>,
) -> Result<()> {
    let paths = picker::documents(&app, folder).await;
    core.queue_files(&paths, Destination { chat: None, collection }).await
}

#[command]
pub async fn list_imports(core: Core<'_>) -> Result<ImportQueue> {
    core.imports()
}

#[command]
pub async fn retry_import(core: Core<'_>, id: i64, password: Option<String>) -> Result<()> {
    core.retry_import(id, password.as_deref())
}

#[command]
pub async fn withdraw_import(core: Core<'_>, id: i64) -> Result<()> {
    core.withdraw_import(id).await
}

#[command]
pub async fn withdraw_imports(core: Core<'_>, held: bool) -> Result<()> {
    core.withdraw_imports(held).await
}

#[command]
pub async fn list_documents(core: Core<'_>) -> Result<Vec<Document>> {
    core.documents()
}

#[command]
pub async fn overview(core: Core<'_>, document: String) -> Result<Overview> {
    core.overview(&document).await
}

#[command]
pub async fn remove_document(core: Core<'_>, id: String) -> Result<()> {
    core.remove_document(&id).await
}

#[command]
pub async fn list_collections(core: Core<'_>) -> Result<Vec<Collection>> {
    core.collections()
}

#[command]
pub async fn create_collection(core: Core<'_>, name: String) -> Result<Collection> {
    core.create_collection(&name)
}

#[command]
pub async fn rename_collection(core: Core<'_>, id: String, name: String) -> Result<()> {
    core.rename_collection(&id, &name)
}

#[command]
pub async fn delete_collection(core: Core<'_>, id: String) -> Result<()> {
    core.delete_collection(&id).await
}

#[command]
pub async fn add_to_collection(core: Core<'_>, id: String, documents: Vec<String>) -> Result<()> {
    core.add_to_collection(&id, &documents)
}

#[command]
pub async fn remove_from_collection(core: Core<'_>, id: String, document: String) -> Result<()> {
    core.remove_from_collection(&id, &document)
}

#[command]
pub async fn watch_picked_folder(app: AppHandle, core: Core<'_>, id: String) -> Result<()> {
    let Some(folder) = picker::folder_to_watch(&app).await else { return Ok(()) };
    core.watch_folder(&id, Some(&folder)).await.map(drop)
}

#[command]
pub async fn stop_watching(core: Core<'_>, id: String) -> Result<()> {
    core.watch_folder(&id, None).await.map(drop)
}
