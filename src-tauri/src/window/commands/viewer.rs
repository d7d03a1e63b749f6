//! What the viewer can call.

use carrel_core::{MatchCount, PageMatch, PageOutline, PageView, Result};
use tauri::{command, ipc::Response};

use super::Core;

#[command]
pub async fn page_outlines(core: Core<'_>, document: String) -> Result<Vec<PageOutline>> {
    core.page_outlines(&document).await
}

#[command]
pub async fn page_view(
    core: Core<'_>,
    document: String,
    page: u32,
    quote: Option<String>,
) -> Result<PageView> {
    core.page_view(&document, page, quote.as_deref())
}

#[command]
pub async fn page_image(
    core: Core<'_>,
    document: String,
    page: u32,
    width: u32,
) -> Result<Response> {
    core.page_image(&document, page, width).await.map(Response::new)
}

#[command]
pub async fn count_matches(
    core: Core<'_>,
    document: String,
    query: String,
) -> Result<Vec<MatchCount>> {
    core.count_matches(&document, &query).await
}

#[command]
pub async fn page_matches(
    core: Core<'_>,
    document: String,
    page: u32,
    query: String,
) -> Result<Vec<PageMatch>> {
    core.page_matches(&document, page, &query)
}
