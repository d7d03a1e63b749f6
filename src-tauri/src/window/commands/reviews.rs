//! The commands for review tables.

use carrel_core::{Options, Result, Review, ReviewEntry};
use tauri::{AppHandle, command};

use super::Core;
use crate::window::{Task, picker};

#[command]
pub async fn list_reviews(core: Core<'_>) -> Result<Vec<ReviewEntry>> {
    core.reviews()
}

#[command]
pub async fn get_review(core: Core<'_>, id: String) -> Result<Review> {
    core.review(&id)
}

#[command]
pub async fn create_review(
    core: Core<'_>,
    documents: Vec<String>,
    questions: Vec<String>,
) -> Result<Review> {
    core.create_review(&documents, &questions)
}

#[command]
pub async fn add_review_question(core: Core<'_>, id: String, question: String) -> Result<Review> {
    core.add_review_question(&id, &question)
}

#[command]
pub async fn fill_review(core: Core<'_>, id: String, task: Task) -> Result<Review> {
    task.run(async |job| core.fill_review(&id, &Options::default(), &job).await).await
}

#[command]
pub async fn export_review(app: AppHandle, core: Core<'_>, id: String) -> Result<()> {
    // Excel takes a file with no byte-order mark for a legacy encoding.
    picker::save(&app, "review.csv", format!("\u{feff}{}", core.review(&id)?.to_csv()))
        .await
        .map(drop)
}

#[command]
pub async fn delete_review(core: Core<'_>, id: String) -> Result<()> {
    core.delete_review(&id).await
}
