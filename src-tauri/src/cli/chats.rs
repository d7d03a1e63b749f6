//! `chats`.

use carrel_core::{Chat, Citation, Message, MessageState, Result, Role};
use serde_json::json;

use super::{Cli, arguments::Chats, vault::Keeping, wording};

impl Cli<'_> {
    pub(super) async fn chats(&self, command: Chats) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        match command {
            Chats::List => {
                let chats = self.carrel.chats()?;
                let rows = chats.iter().map(|chat| [chat.id.clone(), chat.title.clone()]);
                self.print(&json!({ "chats": chats }), || wording::table(rows))
            }
            Chats::Show { id } => {
                let chat = self.carrel.chat(&id)?;
                let message = |message| format!("{}: {}\n\n", speaker(message), body(message));
                self.print(&chat, || chat.messages.iter().map(message).collect())
            }
            Chats::Export { id } => {
                let mut chat = self.carrel.chat(&id)?;
                chat.messages.iter_mut().for_each(|message| message.details.thinking = None);
                self.print(&chat, || markdown(&chat))
            }
            Chats::Rename { id, title } => {
                self.carrel.rename_chat(&id, &title)?;
                self.print(&json!({ "id": id, "title": title.trim() }), || {
                    "Renamed the chat.".into()
                })
            }
            Chats::Delete { id } => {
                self.carrel.delete_chat(&id).await?;
                self.print(&json!({ "deleted": id }), || "Deleted the chat.".into())
            }
        }
    }
}

fn speaker(message: &Message) -> &'static str {
    if message.role == Role::User { "You" } else { "Carrel" }
}

fn body(message: &Message) -> String {
    let ending = match message.details.state {
        MessageState::Done => return wording::cited_message(message),
        MessageState::Cut => "Cut off at its length limit.",
        MessageState::Stopped => "Stopped.",
        MessageState::Unfinished => "Unfinished.",
        MessageState::Failed => message.details.error.as_deref().unwrap_or("Failed."),
    };
    format!("{} ({ending})", wording::cited_message(message)).trim_start().into()
}

fn markdown(chat: &Chat) -> String {
    let mut text = format!("# {}\n\n", chat.title);
    for message in &chat.messages {
        text += &format!("## {}\n\n{}\n\n", speaker(message), body(message));
        for Citation { file, page, quote, .. } in &message.details.citations {
            text += &format!("> {}\n>\n> — {file}, p. {page}\n\n", quote.replace('\n', "\n> "));
        }
        text.extend(
            message.details.coverage.iter().map(|coverage| wording::coverage(coverage) + "\n\n"),
        );
    }
    text
}
