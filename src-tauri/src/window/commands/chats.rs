//! The commands that list and change chats.

use carrel_core::{Chat, ChatEntry, ChatSetup, ExportFormat, LeftOff, MessageHit, Result, Server};
use tauri::{AppHandle, command};

use super::Core;
use crate::window::picker;

#[command]
pub async fn list_chats(core: Core<'_>) -> Result<Vec<ChatEntry>> {
    core.chats()
}

#[command]
pub async fn get_chat(core: Core<'_>, id: String) -> Result<Chat> {
    core.chat(&id)
}

#[command]
pub async fn create_chat(core: Core<'_>, documents: Vec<String>) -> Result<Chat> {
    core.create_chat(&documents)
}

#[command]
pub async fn attach_document(core: Core<'_>, id: String, document: String) -> Result<Chat> {
    core.attach_document(&id, &document)
}

#[command]
pub async fn detach_document(core: Core<'_>, id: String, document: String) -> Result<Chat> {
    core.detach_document(&id, &document)
}

#[command]
pub async fn set_chat_collection(
    core: Core<'_>,
    id: String,
    collection: Option<String>,
) -> Result<Chat> {
    core.set_chat_collection(&id, collection.as_deref())
}

#[command]
pub async fn set_chat_thinking(core: Core<'_>, id: String, thinking: bool) -> Result<()> {
    core.set_chat_thinking(&id, thinking)
}

#[command]
pub async fn rename_chat(core: Core<'_>, id: String, title: String) -> Result<()> {
    core.rename_chat(&id, &title)
}

#[command]
pub async fn discard_chat(core: Core<'_>, id: String, discarded: bool) -> Result<()> {
    core.discard_chat(&id, discarded)
}

#[command]
pub async fn pin_chat(core: Core<'_>, id: String, pinned: bool) -> Result<()> {
    core.pin_chat(&id, pinned)
}

#[command]
pub async fn set_chat_setup(
    core: Core<'_>,
    id: String,
    setup: ChatSetup,
    key: Option<String>,
) -> Result<Chat> {
    core.set_chat_setup(&id, setup, key.as_deref())?;
    core.chat(&id)
}

#[command]
pub async fn last_server(core: Core<'_>) -> Result<Option<Server>> {
    core.last_server()
}

#[command]
pub async fn set_draft(core: Core<'_>, chat: Option<String>, draft: String) -> Result<()> {
    core.set_draft(chat.as_deref(), &draft)
}

#[command]
pub async fn set_open_chat(core: Core<'_>, id: Option<String>) -> Result<()> {
    core.set_open_chat(id.as_deref())
}

#[command]
pub async fn left_off(core: Core<'_>) -> Result<LeftOff> {
    core.left_off()
}

#[command]
pub async fn show_message(core: Core<'_>, chat: String, message: i64) -> Result<Chat> {
    core.show_message(&chat, message)
}

#[command]
pub async fn search_chats(core: Core<'_>, query: String) -> Result<Vec<MessageHit>> {
    core.search_chats(&query)
}

#[command]
pub async fn export_chat(
    app: AppHandle,
    core: Core<'_>,
    id: String,
    format: ExportFormat,
) -> Result<bool> {
    picker::save(&app, &format!("chat.{}", format.extension()), core.export_chat(&id, format)?)
        .await
}

#[command]
pub async fn begin_temporary_chat(core: Core<'_>, documents: Vec<String>) -> Result<()> {
    core.begin_temporary_chat(documents).await
}

#[command]
pub async fn end_temporary_chat(core: Core<'_>) -> Result<()> {
    core.end_temporary_chat().await
}
