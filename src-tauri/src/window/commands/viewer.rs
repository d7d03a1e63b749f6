//! What the viewer can call.

use carrel_core::{Heading, MatchCount, PageMatch, PageOutline, PageView, Quoted, Result};
use specta::specta;
use tauri::{command, ipc::Response};

use super::Core;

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
