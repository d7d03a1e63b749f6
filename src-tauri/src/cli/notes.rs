//! `notes`, and saving a memo.

use std::fs;

use carrel_core::{Clipping, Error, Matter, MemoSource, Note, NoteEdit, Result};
use serde_json::json;

use super::{
    Cli,
    access::Keeping,
    arguments::{MemoFile, NoteFlags, Notes, Whose},
    terminal, wording,
};

impl Cli<'_> {
    pub(super) async fn notes(&self, command: Notes) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        let notes = &self.carrel.notes;
        let print_all = |all: Vec<Note>| {
            self.print(&json!({ "notes": all }), || all.iter().map(shown).collect())
        };
        let print = |note: Note| self.print(&note, || shown(&note));
        match command {
            Notes::List { whose } => print_all(notes.list(&self.matter(whose)?)?),
            Notes::Search { query } => print_all(notes.search(&query, None)?),
            Notes::Keep { chat } => {
                let last = self.carrel.chats.get(&chat)?.messages.pop();
                let message = last.ok_or_else(|| Error::failed("This chat has no reply yet"))?.id;
                let reply = Clipping::Reply { chat: chat.clone(), message, claim: None };
                print(notes.keep(&Matter::Chat { id: chat }, reply, "").await?)
            }
            Notes::Add { whose, note } => print(
                notes.add(&self.matter(whose)?, note.over(NoteEdit::default()), &self.job).await?,
            ),
            Notes::Edit { id, note, place } => {
                let Note { title, body, comment, .. } = notes.get(id)?;
                let edit = note.over(NoteEdit { title, text: body.text, comment });
                let edited = notes.edit(id, edit, &self.job).await?;
                place.into_iter().try_for_each(|place| notes.move_to(id, place - 1))?;
                print(edited)
            }
            Notes::Export { file, whose } => {
                let path = file.path.display().to_string();
                self.save_memo(&MemoSource::Notes { matter: self.matter(whose)? }, Some(file))
                    .await?;
                self.print(&json!({ "file": path }), || {
                    format!("Saved {path}. It is not encrypted.")
                })
            }
            Notes::Delete { id } => {
                notes.delete(id).await?;
                self.print(&json!({ "deleted": id }), || "Deleted the note.".into())
            }
        }
    }

    pub(super) async fn save_memo(
        &self,
        source: &MemoSource,
        file: Option<MemoFile>,
    ) -> Result<()> {
        let Some(MemoFile { path, format }) = file else { return Ok(()) };
        let (_, bytes) = self.carrel.memos.file(source, format).await?;
        fs::write(&path, bytes).map_err(|error| terminal::unsaved(&path, &error))
    }

    fn matter(&self, Whose { collection, chat }: Whose) -> Result<Matter> {
        Ok(match collection {
            Some(name) => Matter::Collection { id: self.collection(&name)?.id },
            None => Matter::Chat { id: chat.unwrap_or_default() },
        })
    }
}

impl NoteFlags {
    fn over(self, old: NoteEdit) -> NoteEdit {
        NoteEdit {
            title: self.title.unwrap_or(old.title),
            text: self.text.unwrap_or(old.text),
            comment: self.comment.unwrap_or(old.comment),
        }
    }
}

fn shown(Note { id, title, quote, body, comment, .. }: &Note) -> String {
    let quote =
        quote.iter().map(|it| format!("“{}” [{} {}]", wording::quote(it), it.file, it.place));
    let parts = [String::from_iter(quote), wording::cited_message(body), comment.clone()];
    let lines = parts.iter().flat_map(|it| it.lines()).map(|line| format!("    {line}\n"));
    format!("{id}  {title}\n{}\n", String::from_iter(lines))
}
