//! The commands for review tables.

use carrel_core::{Document, Options, Result, Review, ReviewEntry};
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
    documents: Vec<Document>,
    questions: Vec<String>,
) -> Result<Review> {
    core.tables.create(&documents, &questions)
}

#[command]
#[specta]
pub async fn add_review_question(core: Core<'_>, id: String, question: String) -> Result<Review> {
    core.tables.add_question(&id, &question)
}

#[command]
#[specta]
pub async fn add_review_row(core: Core<'_>, id: String, document: Document) -> Result<()> {
    core.tables.add_row(&id, &document)
}

/// Answers the cells that have no finished answer.
#[command]
#[specta]
pub async fn fill_review(core: Core<'_>, id: String, task: Task) -> Result<Review> {
    task.run(async |job| core.tables.fill(&id, &Options::default(), &job).await).await
}

/// Asks where to save it, as CSV.
#[command]
#[specta]
pub async fn export_review(app: AppHandle, core: Core<'_>, id: String) -> Result<()> {
    picker::save(&app, "review.csv", core.tables.get(&id)?.to_csv()).await.map(drop)
}

#[command]
#[specta]
pub async fn delete_review(core: Core<'_>, id: String) -> Result<()> {
    core.tables.delete(&id).await
}
