//! The commands that search, and that run the model for a chat.

use carrel_core::{Depth, Given, Hit, Job, Message, Options, Reading, Result, SummaryPlan};
use tauri::command;

use super::Core;
use crate::window::Task;

const SEARCH_HITS: usize = 20;

#[command]
pub async fn search(core: Core<'_>, query: String, depth: Depth) -> Result<Vec<Hit>> {
    Ok(core.search(&query, None, SEARCH_HITS, depth, &Job::silent()).await?.hits)
}

#[command]
pub async fn ask(core: Core<'_>, chat: String, question: String, task: Task) -> Result<Message> {
    task.run(async |job| core.ask(&chat, &question, Reading::Auto, &Options::default(), &job).await)
        .await
}

#[command]
pub async fn summarize(
    core: Core<'_>,
    chat: String,
    plan: SummaryPlan,
    task: Task,
) -> Result<Message> {
    task.run(async |job| core.summarize(&chat, plan, &Options::default(), &job).await).await
}

/// With no `reply`, it is the last. With a `question`, that is asked in the old one's place.
#[command]
pub async fn retry(
    core: Core<'_>,
    chat: String,
    reply: Option<i64>,
    question: Option<String>,
    task: Task,
) -> Result<Message> {
    let options = Options::default();
    let write = async |job| match (reply, question) {
        (Some(reply), Some(question)) => core.edit(&chat, reply, &question, &options, &job).await,
        (Some(reply), None) => core.retry_reply(&chat, reply, &options, &job).await,
        (None, _) => core.retry(&chat, &options, &job).await,
    };
    task.run(write).await
}

#[command]
pub async fn given(core: Core<'_>, chat: String, reply: i64) -> Result<Given> {
    core.given(&chat, reply)
}

#[command]
pub async fn abandoned_summaries(core: Core<'_>) -> Result<Vec<String>> {
    core.abandoned_summaries()
}

#[command]
pub async fn read_ahead(core: Core<'_>, chat: String, task: Task) -> Result<bool> {
    task.run_unasked(async |job| core.read_ahead(&chat, &Options::default(), &job).await).await
}
