//! The commands that list and change chats.

use carrel_core::{Chat, ChatEntry, Result};
use tauri::command;

use super::Core;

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
pub async fn delete_chat(core: Core<'_>, id: String) -> Result<()> {
    core.delete_chat(&id).await
}
