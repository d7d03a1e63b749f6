//! The commands for review tables.

use carrel_core::{Options, Result, Review, ReviewEntry, Update};
use tauri::{AppHandle, State, command, ipc::Channel};

use super::Core;
use crate::window::{Jobs, picker};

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
pub async fn fill_review(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    id: String,
    job: String,
    updates: Channel<Update>,
) -> Result<Review> {
    jobs.run(
        job,
        updates,
        |job| async move { core.fill_review(&id, &Options::default(), &job).await },
    )
    .await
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
