//! The commands for review tables and checklists.

use carrel_core::{
    CellEdit, CellHit, CellView, ChatSetup, Checklist, Checklists, Column, Document, Matter,
    Options, Result, Review, ReviewEntry, TableFormat,
};
use specta::specta;
use tauri::{AppHandle, command};

use super::Core;
use crate::window::{Task, picker};

#[command]
#[specta]
pub async fn list_reviews(core: Core<'_>) -> Result<Vec<ReviewEntry>> {
    core.tables.list()
}

#[command]
#[specta]
pub async fn get_review(core: Core<'_>, id: String) -> Result<Review> {
    core.tables.get(&id)
}

#[command]
#[specta]
pub async fn create_review(
    core: Core<'_>,
    name: String,
    documents: Vec<Document>,
    columns: Vec<Column>,
) -> Result<Review> {
    core.tables.create(&name, &documents, &columns)
}

/// Lists the table behind a reply.
#[command]
#[specta]
pub async fn keep_review(core: Core<'_>, id: String) -> Result<Review> {
    core.tables.keep(&id)
}

#[command]
#[specta]
pub async fn rename_review(core: Core<'_>, id: String, name: String) -> Result<()> {
    core.tables.rename(&id, &name)
}

#[command]
#[specta]
pub async fn set_review_setup(
    core: Core<'_>,
    id: String,
    setup: ChatSetup,
    key: Option<String>,
) -> Result<()> {
    core.tables.set_setup(&id, setup, key.as_deref())
}

#[command]
#[specta]
pub async fn follow_collection(
    core: Core<'_>,
    id: String,
    collection: Option<String>,
) -> Result<()> {
    core.tables.follow(&id, collection.as_deref())
}

/// With the type that the question's words suggest.
#[command]
#[specta]
pub async fn suggest_column(question: String) -> Result<Column> {
    Ok(Column::asking(&question))
}

#[command]
#[specta]
pub async fn add_columns(core: Core<'_>, id: String, columns: Vec<Column>) -> Result<()> {
    core.tables.add_columns(&id, &columns)
}

#[command]
#[specta]
pub async fn set_column(core: Core<'_>, id: i64, column: Column) -> Result<()> {
    core.tables.set_column(id, &column).await
}

#[command]
#[specta]
pub async fn move_column(core: Core<'_>, id: i64, to: usize) -> Result<()> {
    core.tables.move_column(id, to)
}

#[command]
#[specta]
pub async fn delete_column(core: Core<'_>, id: i64) -> Result<()> {
    core.tables.delete_column(id).await
}

#[command]
#[specta]
pub async fn add_review_rows(core: Core<'_>, id: String, documents: Vec<Document>) -> Result<()> {
    core.tables.add_rows(&id, &documents)
}

#[command]
#[specta]
pub async fn delete_review_row(core: Core<'_>, id: i64) -> Result<()> {
    core.tables.delete_row(id).await
}

#[command]
#[specta]
pub async fn get_cell(core: Core<'_>, row: i64, column: i64) -> Result<CellView> {
    core.tables.cell(row, column)
}

#[command]
#[specta]
pub async fn edit_cell(core: Core<'_>, row: i64, column: i64, edit: CellEdit) -> Result<CellView> {
    core.tables.edit_cell(row, column, edit)
}

/// Answers the open cells.
#[command]
#[specta]
pub async fn fill_review(core: Core<'_>, id: String, task: Task) -> Result<()> {
    task.run(async |job| core.tables.fill(&id, &Options::default(), &job).await).await.map(drop)
}

/// Asks where to save it.
#[command]
#[specta]
pub async fn export_review(
    app: AppHandle,
    core: Core<'_>,
    id: String,
    format: TableFormat,
) -> Result<()> {
    let name = format!("review.{}", format.extension());
    picker::save(&app, &name, core.tables.export(&id, format)?).await.map(drop)
}

#[command]
#[specta]
pub async fn delete_review(core: Core<'_>, id: String) -> Result<()> {
    core.tables.delete(&id).await
}

#[command]
#[specta]
pub async fn list_checklists(core: Core<'_>) -> Result<Vec<Checklist>> {
    core.checklists.list()
}

#[command]
#[specta]
pub async fn save_checklist(
    core: Core<'_>,
    name: String,
    columns: Vec<Column>,
) -> Result<Checklist> {
    core.checklists.save(&name, &columns)
}

#[command]
#[specta]
pub async fn delete_checklist(core: Core<'_>, name: String) -> Result<()> {
    core.checklists.delete(&name).await
}

/// Asks for its file, and adds it to the user's own.
#[command]
#[specta]
pub async fn import_checklist(app: AppHandle, core: Core<'_>) -> Result<Option<Checklist>> {
    let Some(path) = picker::file(&app, "Choose a checklist").await else { return Ok(None) };
    core.checklists.add(Checklists::read(&path)?).map(Some)
}

/// Asks where to save it.
#[command]
#[specta]
pub async fn export_checklist(app: AppHandle, core: Core<'_>, name: String) -> Result<()> {
    picker::save(&app, "checklist.toml", Checklists::to_toml(core.checklists.get(&name)?)?)
        .await
        .map(drop)
}

#[command]
#[specta]
pub async fn search_cells(
    core: Core<'_>,
    query: String,
    within: Option<Matter>,
) -> Result<Vec<CellHit>> {
    let documents = within.map(|it| core.search.documents_of(&it)).transpose()?;
    core.tables.search(&query, documents.as_deref()).await
}
