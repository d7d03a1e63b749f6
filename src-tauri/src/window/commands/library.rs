//! The commands for documents, collections and the import queue.

use carrel_core::{
    Collection, Comparison, Destination, Document, Error, ImportQueue, Overview, Removal, Result,
    wording,
};
use specta::specta;
use tauri::{AppHandle, State, command};

use super::Core;
use crate::window::{Offers, Origin, offers, picker};

/// The choice comes back as an offer, as a drop does.
#[command]
#[specta]
pub async fn pick_files(app: AppHandle, folder: bool) {
    offers::offer(&app, picker::documents(&app, folder).await, Origin::Window);
}

/// Where the files came from that wait to be told their place, if any do.
#[command]
#[specta]
pub async fn offers_origin(offers: State<'_, Offers>) -> Result<Option<Origin>> {
    Ok(offers.origin())
}

/// Tells what it passed over in folders, if anything.
#[command]
#[specta]
pub async fn queue_offers(
    core: Core<'_>,
    offers: State<'_, Offers>,
    chat: Option<String>,
    review: Option<String>,
    collection: Option<String>,
) -> Result<Option<String>> {
    let to = Destination { chat, review, collection };
    Ok(wording::passed_over(&core.imports.queue(&offers.take(), to).await?))
}

/// Opens a picker, and queues the choice for a collection or for the library alone. Tells what it
/// passed over.
#[command]
#[specta]
pub async fn queue_picked(
    app: AppHandle,
    core: Core<'_>,
    folder: bool,
    collection: Option<String>,
) -> Result<Option<String>> {
    let paths = picker::documents(&app, folder).await;
    let to = Destination { collection, ..Destination::default() };
    Ok(wording::passed_over(&core.imports.queue(&paths, to).await?))
}

#[command]
#[specta]
pub async fn list_imports(core: Core<'_>) -> Result<ImportQueue> {
    core.imports.list()
}

#[command]
#[specta]
pub async fn retry_import(core: Core<'_>, id: i64, password: Option<String>) -> Result<()> {
    core.imports.retry(id, password.as_deref())
}

/// Cancels a file, or dismisses its failure.
#[command]
#[specta]
pub async fn withdraw_import(core: Core<'_>, id: i64) -> Result<()> {
    core.imports.withdraw(id).await
}

/// Dismisses all files that are locked or have failed, or else cancels all the others.
#[command]
#[specta]
pub async fn withdraw_imports(core: Core<'_>, held: bool) -> Result<()> {
    core.imports.withdraw_all(held).await
}

#[command]
#[specta]
pub async fn list_documents(core: Core<'_>) -> Result<Vec<Document>> {
    core.library.documents()
}

#[command]
#[specta]
pub async fn overview(core: Core<'_>, document: Document) -> Result<Overview> {
    core.library.overview(&document).await
}

#[command]
#[specta]
pub async fn compare(core: Core<'_>, old: Document, next: Document) -> Result<Comparison> {
    core.library.compare(&old, &next).await
}

/// The question that has a model explain one of the changes, counted from 0.
#[command]
#[specta]
pub async fn explanation_request(
    core: Core<'_>,
    old: Document,
    next: Document,
    index: usize,
) -> Result<String> {
    let changes = core.library.compare(&old, &next).await?.changes;
    changes
        .get(index)
        .map(wording::explanation_request)
        .ok_or_else(|| Error::failed("That change is no longer there"))
}

#[command]
#[specta]
pub async fn rename_document(core: Core<'_>, document: Document, name: String) -> Result<()> {
    core.library.rename_document(&document, &name)
}

/// Asks where to save its original.
#[command]
#[specta]
pub async fn save_document(app: AppHandle, core: Core<'_>, document: Document) -> Result<bool> {
    picker::save(&app, &document.file, core.library.original(&document.id).await?).await
}

#[command]
#[specta]
pub async fn removal(core: Core<'_>, id: String) -> Result<Removal> {
    core.library.removal(&id)
}

/// It is deleted for good 15 seconds later, unless it is brought back with `false`.
#[command]
#[specta]
pub async fn discard_document(core: Core<'_>, id: String, discarded: bool) -> Result<()> {
    core.library.discard_document(&id, discarded).await
}

#[command]
#[specta]
pub async fn list_collections(core: Core<'_>) -> Result<Vec<Collection>> {
    core.library.collections()
}

#[command]
#[specta]
pub async fn create_collection(core: Core<'_>, name: String) -> Result<Collection> {
    core.library.create_collection(&name)
}

#[command]
#[specta]
pub async fn rename_collection(core: Core<'_>, id: String, name: String) -> Result<()> {
    core.library.rename_collection(&id, &name)
}

#[command]
#[specta]
pub async fn delete_collection(core: Core<'_>, id: String) -> Result<()> {
    core.library.delete_collection(&id).await
}

#[command]
#[specta]
pub async fn add_to_collection(core: Core<'_>, id: String, documents: Vec<Document>) -> Result<()> {
    core.library.add_to_collection(&id, &documents)
}

#[command]
#[specta]
pub async fn remove_from_collection(core: Core<'_>, id: String, document: String) -> Result<()> {
    core.library.remove_from_collection(&id, &document)
}

/// Tells what it passes over there.
#[command]
#[specta]
pub async fn watch_picked_folder(
    app: AppHandle,
    core: Core<'_>,
    id: String,
) -> Result<Option<String>> {
    let Some(folder) = picker::folder_to_watch(&app).await else { return Ok(None) };
    core.library.watch_folder(&id, Some(&folder)).await?;
    Ok(wording::passed_over(&core.imports.files_in(&[folder]).await.passed_over))
}

#[command]
#[specta]
pub async fn stop_watching(core: Core<'_>, id: String) -> Result<()> {
    core.library.watch_folder(&id, None).await.map(drop)
}
