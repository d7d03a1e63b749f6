//! The commands for notes and memos.

use carrel_core::{Clipping, Job, Matter, Memo, MemoFormat, MemoSource, Note, NoteEdit, Result};
use specta::specta;
use tauri::{AppHandle, command};

use super::Core;
use crate::window::picker;

#[command]
#[specta]
pub async fn list_notes(core: Core<'_>, matter: Matter) -> Result<Vec<Note>> {
    core.notes.list(&matter)
}

#[command]
#[specta]
pub async fn search_notes(
    core: Core<'_>,
    query: String,
    within: Option<Matter>,
) -> Result<Vec<Note>> {
    core.notes.search(&query, within.as_ref())
}

#[command]
#[specta]
pub async fn keep_note(
    core: Core<'_>,
    matter: Matter,
    clipping: Clipping,
    comment: String,
) -> Result<Note> {
    core.notes.keep(&matter, clipping, &comment).await
}

#[command]
#[specta]
pub async fn add_note(core: Core<'_>, matter: Matter, note: NoteEdit) -> Result<Note> {
    core.notes.add(&matter, note, &Job::silent()).await
}

#[command]
#[specta]
pub async fn edit_note(core: Core<'_>, id: i64, edit: NoteEdit) -> Result<Note> {
    core.notes.edit(id, edit, &Job::silent()).await
}

/// To that place, counted from 0.
#[command]
#[specta]
pub async fn move_note(core: Core<'_>, id: i64, to: usize) -> Result<()> {
    core.notes.move_to(id, to)
}

#[command]
#[specta]
pub async fn delete_note(core: Core<'_>, id: i64) -> Result<()> {
    core.notes.delete(id).await
}

/// For the printer.
#[command]
#[specta]
pub async fn make_memo(core: Core<'_>, source: MemoSource) -> Result<Memo> {
    core.memos.make(&source).await
}

/// Asks where to save it.
#[command]
#[specta]
pub async fn save_memo(
    app: AppHandle,
    core: Core<'_>,
    source: MemoSource,
    format: MemoFormat,
) -> Result<bool> {
    let (name, bytes) = core.memos.file(&source, format).await?;
    picker::save(&app, &name, bytes).await
}
