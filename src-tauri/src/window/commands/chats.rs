//! The commands that list and change chats.

use carrel_core::{
    Chat, ChatEntry, ChatSetup, Document, ExportFormat, LeftOff, Matter, MessageHit, Result, Server,
};
use specta::specta;
use tauri::{AppHandle, command};

use super::Core;
use crate::window::picker;

#[command]
#[specta]
pub async fn list_chats(core: Core<'_>) -> Result<Vec<ChatEntry>> {
    core.chats.list()
}

#[command]
#[specta]
pub async fn get_chat(core: Core<'_>, id: String) -> Result<Chat> {
    core.chats.get(&id)
}

#[command]
#[specta]
pub async fn create_chat(core: Core<'_>, documents: Vec<Document>) -> Result<Chat> {
    core.chats.create(&documents)
}

/// In a chat about a collection, the document joins the collection.
#[command]
#[specta]
pub async fn attach_document(core: Core<'_>, id: String, document: Document) -> Result<Chat> {
    core.chats.attach(&id, &document)
}

#[command]
#[specta]
pub async fn detach_document(core: Core<'_>, id: String, document: String) -> Result<Chat> {
    core.chats.detach(&id, &document)
}

#[command]
#[specta]
pub async fn set_chat_collection(
    core: Core<'_>,
    id: String,
    collection: Option<String>,
) -> Result<Chat> {
    core.chats.set_collection(&id, collection.as_deref())
}

#[command]
#[specta]
pub async fn set_chat_thinking(core: Core<'_>, id: String, thinking: bool) -> Result<()> {
    core.chats.set_thinking(&id, thinking)
}

#[command]
#[specta]
pub async fn rename_chat(core: Core<'_>, id: String, title: String) -> Result<()> {
    core.chats.rename(&id, &title)
}

/// It is deleted for good 15 seconds later, unless it is brought back with `false`.
#[command]
#[specta]
pub async fn discard_chat(core: Core<'_>, id: String, discarded: bool) -> Result<()> {
    core.chats.discard(&id, discarded)
}

#[command]
#[specta]
pub async fn pin_chat(core: Core<'_>, id: String, pinned: bool) -> Result<()> {
    core.chats.pin(&id, pinned)
}

/// With no `key`, the one that was last given for that server stays.
#[command]
#[specta]
pub async fn set_chat_setup(
    core: Core<'_>,
    id: String,
    setup: ChatSetup,
    key: Option<String>,
) -> Result<Chat> {
    core.chats.set_setup(&id, setup, key.as_deref())?;
    core.chats.get(&id)
}

#[command]
#[specta]
pub async fn last_server(core: Core<'_>) -> Result<Option<Server>> {
    core.chats.last_server()
}

#[command]
#[specta]
pub async fn set_draft(core: Core<'_>, chat: Option<String>, draft: String) -> Result<()> {
    core.chats.set_draft(chat.as_deref(), &draft)
}

#[command]
#[specta]
pub async fn set_open_chat(core: Core<'_>, id: Option<String>) -> Result<()> {
    core.chats.set_open(id.as_deref())
}

#[command]
#[specta]
pub async fn left_off(core: Core<'_>) -> Result<LeftOff> {
    core.chats.left_off()
}

/// Changes to the versions that have the message.
#[command]
#[specta]
pub async fn show_message(core: Core<'_>, chat: String, message: i64) -> Result<Chat> {
    core.chats.show_message(&chat, message)
}

#[command]
#[specta]
pub async fn search_chats(
    core: Core<'_>,
    query: String,
    within: Option<Matter>,
) -> Result<Vec<MessageHit>> {
    core.chats.search(&query, within.as_ref())
}

/// Asks where to save it.
#[command]
#[specta]
pub async fn export_chat(
    app: AppHandle,
    core: Core<'_>,
    id: String,
    format: ExportFormat,
) -> Result<bool> {
    picker::save(&app, &format!("chat.{}", format.extension()), core.chats.export(&id, format)?)
        .await
}

#[command]
#[specta]
pub async fn begin_temporary_chat(core: Core<'_>, documents: Vec<Document>) -> Result<()> {
    core.vault.begin_temporary_chat(&documents).await
}

#[command]
#[specta]
pub async fn end_temporary_chat(core: Core<'_>) -> Result<()> {
    core.vault.end_temporary_chat().await
}
