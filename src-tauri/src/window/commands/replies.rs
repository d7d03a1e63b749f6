//! The commands that search, and that run the model for a chat.

use carrel_core::{Depth, Given, Hit, Job, Message, Options, Reading, Result, SummaryPlan, Update};
use tauri::{State, command, ipc::Channel};

use super::Core;
use crate::window::Jobs;

const SEARCH_HITS: usize = 20;

#[command]
pub async fn search(core: Core<'_>, query: String, depth: Depth) -> Result<Vec<Hit>> {
    Ok(core.search(&query, None, SEARCH_HITS, depth, &Job::silent()).await?.hits)
}

#[command]
pub async fn ask(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    question: String,
    job: String,
    updates: Channel<Update>,
) -> Result<Message> {
    jobs.run(job, updates, |job| async move {
        core.ask(&chat, &question, Reading::Auto, &Options::default(), &job).await
    })
    .await
}

#[command]
pub async fn summarize(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    plan: SummaryPlan,
    job: String,
    updates: Channel<Update>,
) -> Result<Message> {
    jobs.run(job, updates, |job| async move {
        core.summarize(&chat, plan, &Options::default(), &job).await
    })
    .await
}

/// With no `reply`, it is the last. With a `question`, that is asked in the old one's place.
#[command]
pub async fn retry(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    reply: Option<i64>,
    question: Option<String>,
    job: String,
    updates: Channel<Update>,
) -> Result<Message> {
    let options = Options::default();
    let write = async |job| match (reply, question) {
        (Some(reply), Some(question)) => core.edit(&chat, reply, &question, &options, &job).await,
        (Some(reply), None) => core.retry_reply(&chat, reply, &options, &job).await,
        (None, _) => core.retry(&chat, &options, &job).await,
    };
    jobs.run(job, updates, write).await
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
pub async fn read_ahead(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    job: String,
    updates: Channel<Update>,
) -> Result<bool> {
    jobs.run_unasked(job, updates, |job| async move {
        core.read_ahead(&chat, &Options::default(), &job).await
    })
    .await
}
