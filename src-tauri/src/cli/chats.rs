//! `chats`.

use carrel_core::{ChatSetup, ExportFormat, Message, MessageHit, Result};
use serde_json::json;

use super::{
    Cli,
    access::Keeping,
    arguments::{Chats, SetupFlags},
    terminal, wording,
};

impl Cli<'_> {
    pub(super) async fn chats(&self, command: Chats) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        match command {
            Chats::List => {
                let chats = self.carrel.chats.list()?;
                let rows = chats.iter().map(|chat| [chat.id.clone(), chat.title.clone()]);
                self.print(&json!({ "chats": chats }), || wording::table(rows))
            }
            Chats::Continue { id, model } => self.go_on(&id, model.into()).await,
            Chats::Search { query } => {
                let hits = self.carrel.chats.search(&query, None)?;
                let hit = |it: &MessageHit| {
                    format!(
                        "{}  {}\n    {}\n\n",
                        it.chat,
                        it.title,
                        it.text.replace('\n', "\n    ")
                    )
                };
                self.print(&json!({ "hits": hits }), || hits.iter().map(hit).collect())
            }
            Chats::Show { id } => {
                let chat = self.carrel.chats.get(&id)?;
                self.print(&chat, || chat.messages.iter().map(shown).collect())
            }
            Chats::Export { id, format } => {
                let text = self
                    .carrel
                    .chats
                    .export(&id, if self.json { ExportFormat::Json } else { format.into() })?;
                terminal::out(&format!("{}\n", terminal::printable(text.trim_end())))
            }
            Chats::Pin { id, off } => {
                self.carrel.chats.pin(&id, !off)?;
                self.print(&json!({ "id": id, "pinned": !off }), || {
                    if off { "Unpinned the chat." } else { "Pinned the chat." }.into()
                })
            }
            Chats::Set { id, model, local, setup } => {
                let mut old = self.carrel.chats.get(&id)?.setup;
                if local || model.is_some() {
                    (old.model, old.server) = (model, None);
                }
                self.set_up(&id, setup, old)?;
                self.print(&self.carrel.chats.get(&id)?.setup, || "The chat is set.".into())
            }
            Chats::Rename { id, title } => {
                self.carrel.chats.rename(&id, &title)?;
                self.print(&json!({ "id": id, "title": title.trim() }), || {
                    "Renamed the chat.".into()
                })
            }
            Chats::Delete { id } => {
                self.carrel.chats.delete(&id).await?;
                self.print(&json!({ "deleted": id }), || "Deleted the chat.".into())
            }
        }
    }

    pub(super) fn set_up(&self, chat: &str, flags: SetupFlags, old: ChatSetup) -> Result<()> {
        let key = flags.key();
        let new = flags.over(old);
        if key.is_some() || new != self.carrel.chats.get(chat)?.setup {
            self.carrel.chats.set_setup(chat, new, key.as_deref())?;
        }
        Ok(())
    }
}

fn shown(message: &Message) -> String {
    let ending = wording::ending(message).map(|ending| format!(" ({ending})")).unwrap_or_default();
    format!(
        "{}: {}\n\n",
        wording::speaker(message),
        (wording::cited_message(message) + &ending).trim_start()
    )
}
