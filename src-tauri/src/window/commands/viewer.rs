//! What the viewer can call.

use std::path::Path;

use carrel_core::{
    Document, Heading, MatchCount, PageMatch, PageNote, PageOutline, PageView, Quoted, Result,
    TableFormat,
};
use specta::specta;
use tauri::{AppHandle, command, ipc::Response};

use super::Core;
use crate::window::picker;

#[command]
#[specta]
pub async fn page_outlines(core: Core<'_>, document: String) -> Result<Vec<PageOutline>> {
    core.viewer.page_outlines(&document).await
}

#[command]
#[specta]
pub async fn outline(core: Core<'_>, document: String) -> Result<Vec<Heading>> {
    core.viewer.outline(&document).await
}

/// The page that has it now.
#[command]
#[specta]
pub async fn locate(core: Core<'_>, document: String, quoted: Quoted) -> Result<u32> {
    core.viewer.locate(&document, quoted).await
}

#[command]
#[specta]
pub async fn page_view(
    core: Core<'_>,
    document: String,
    page: u32,
    quoted: Option<Quoted>,
) -> Result<PageView> {
    core.viewer.page_view(&document, page, quoted.as_ref())
}

/// A PNG. `width` is in device pixels.
#[command]
#[specta]
pub async fn page_image(
    core: Core<'_>,
    document: String,
    page: u32,
    width: u32,
) -> Result<Response> {
    core.viewer.page_image(&document, page, width).await.map(Response::new)
}

#[command]
#[specta]
pub async fn count_matches(
    core: Core<'_>,
    document: String,
    query: String,
) -> Result<Vec<MatchCount>> {
    core.viewer.count_matches(&document, &query).await
}

#[command]
#[specta]
pub async fn page_matches(
    core: Core<'_>,
    document: String,
    page: u32,
    query: String,
) -> Result<Vec<PageMatch>> {
    core.viewer.page_matches(&document, page, &query)
}

/// For the clipboard. `index` counts the page's tables, from 0.
#[command]
#[specta]
pub async fn table_text(
    core: Core<'_>,
    document: String,
    page: u32,
    index: usize,
) -> Result<String> {
    core.viewer.table_text(&document, page, index).await
}

/// Asks where to save it.
#[command]
#[specta]
pub async fn save_table(
    app: AppHandle,
    core: Core<'_>,
    document: Document,
    page: u32,
    index: usize,
    format: TableFormat,
) -> Result<()> {
    let file = core.viewer.table_file(&document.id, page, index, format).await?;
    let stem = Path::new(&document.file).file_stem().unwrap_or_default().display();
    let name = format!("{stem} table.{}", format.extension());
    picker::save(&app, &name, file).await.map(drop)
}

#[command]
#[specta]
pub async fn page_notes(core: Core<'_>, document: String, page: u32) -> Result<Vec<PageNote>> {
    core.viewer.page_notes(&document, page)
}
