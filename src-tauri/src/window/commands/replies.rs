//! The commands that search, and that run the model for a chat.

use carrel_core::{
    Depth, Given, Hit, Job, Matter, Message, Options, Reading, Result, SummaryPlan, wording,
};
use specta::specta;
use tauri::{State, command};

use super::Core;
use crate::window::{Task, offers::Offers};

const SEARCH_HITS: usize = 20;

/// By keywords it is instant. In full it goes by meaning too, and takes about a second.
#[command]
#[specta]
pub async fn search(
    core: Core<'_>,
    query: String,
    depth: Depth,
    within: Option<Matter>,
) -> Result<Vec<Hit>> {
    let documents = within.map(|it| core.search.documents_of(&it)).transpose()?;
    Ok(core
        .search
        .find(&query, documents.as_deref(), SEARCH_HITS, depth, &Job::silent())
        .await?
        .hits)
}

/// A reply that is stopped or fails is still given. An error means that nothing was stored.
#[command]
#[specta]
pub async fn ask(core: Core<'_>, chat: String, question: String, task: Task) -> Result<Message> {
    task.run(async |job| {
        core.replies.ask(&chat, &question, Reading::Auto, &Options::default(), &job).await
    })
    .await
}

#[command]
#[specta]
pub async fn summarize(
    core: Core<'_>,
    chat: String,
    plan: SummaryPlan,
    task: Task,
) -> Result<Message> {
    task.run(async |job| core.replies.summarize(&chat, plan, &Options::default(), &job).await).await
}

/// With `only_quotes`, it needs no model.
#[command]
#[specta]
pub async fn timeline(
    core: Core<'_>,
    chat: String,
    only_quotes: bool,
    task: Task,
) -> Result<Message> {
    let options = Options::default();
    task.run(async |job| core.replies.timeline(&chat, only_quotes, &options, &job).await).await
}

/// Ends as `ask` does.
#[command]
#[specta]
pub async fn check_draft(
    core: Core<'_>,
    chat: String,
    draft: String,
    task: Task,
) -> Result<Message> {
    task.run(async |job| core.replies.check(&chat, &draft, &job).await).await
}

/// The text of the files that were dropped or picked. They don't join the library.
#[command]
#[specta]
pub async fn read_offers(core: Core<'_>, offers: State<'_, Offers>, task: Task) -> Result<String> {
    let files = offers.take();
    task.run(async |job| {
        let mut texts = Vec::new();
        for file in &files {
            texts.push(core.library.own_text(file, &job).await?);
        }
        Ok(texts.join("\n\n"))
    })
    .await
}

#[command]
#[specta]
pub async fn summary_request(plan: SummaryPlan) -> String {
    wording::summary_request(&plan)
}

/// With no `reply`, it is the last. With a `question`, that is asked in the old one's place.
#[command]
#[specta]
pub async fn retry(
    core: Core<'_>,
    chat: String,
    reply: Option<i64>,
    question: Option<String>,
    task: Task,
) -> Result<Message> {
    let options = Options::default();
    let write = async |job| match (reply, question) {
        (Some(reply), Some(question)) => {
            core.replies.edit(&chat, reply, &question, &options, &job).await
        }
        (Some(reply), None) => core.replies.retry_reply(&chat, reply, &options, &job).await,
        (None, _) => core.replies.retry(&chat, &options, &job).await,
    };
    task.run(write).await
}

/// Continues the chat's last reply.
#[command]
#[specta]
pub async fn go_on(core: Core<'_>, chat: String, task: Task) -> Result<Message> {
    task.run(async |job| core.replies.go_on(&chat, &Options::default(), &job).await).await
}

#[command]
#[specta]
pub async fn given(core: Core<'_>, chat: String, reply: i64) -> Result<Given> {
    core.replies.given(&chat, reply)
}

/// The chats whose summary was being written when the app ended.
#[command]
#[specta]
pub async fn abandoned_summaries(core: Core<'_>) -> Result<Vec<String>> {
    core.replies.abandoned_summaries()
}

/// Gives false if the chat's documents don't fit the model's context, or there is no model.
#[command]
#[specta]
pub async fn read_ahead(core: Core<'_>, chat: String, task: Task) -> Result<bool> {
    task.run_unasked(async |job| core.replies.read_ahead(&chat, &Options::default(), &job).await)
        .await
}
