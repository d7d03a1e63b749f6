//! Chats and their messages.

use rusqlite::{Connection, Row, params};

use crate::{DocumentRow, Result, Vault, VaultError, collections, error::found, keys::random_id};

#[derive(Debug, Clone, PartialEq)]
pub struct ChatRow {
    pub id: String,
    /// `None` until the chat is given one.
    pub title: Option<String>,
    pub thinking: bool,
    /// The collection that the chat is about.
    pub collection: Option<String>,
    pub updated_at: i64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MessageRow {
    pub id: i64,
    pub from_user: bool,
    pub text: String,
    pub details: String,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct NewMessage<'a> {
    pub text: &'a str,
    pub details: &'a str,
}

const SELECT: &str =
    "SELECT id, title, thinking, CAST(updated_at AS INTEGER), collection FROM chats";

fn chat_row(row: &Row) -> rusqlite::Result<ChatRow> {
    Ok(ChatRow {
        id: row.get(0)?,
        title: row.get(1)?,
        thinking: row.get(2)?,
        updated_at: row.get(3)?,
        collection: row.get(4)?,
    })
}

impl Vault {
    /// Gives the new chat's id.
    pub fn create_chat(&self, documents: &[String]) -> Result<String> {
        let id = random_id()?;
        let mut db = self.db();
        let transaction = db.transaction()?;
        transaction.execute("INSERT INTO chats (id) VALUES (?)", [&id])?;
        documents.iter().try_for_each(|document| attach(&transaction, &id, document))?;
        transaction.commit()?;
        Ok(id)
    }

    pub fn chat(&self, id: &str) -> Result<ChatRow> {
        found(self.db().query_row(&format!("{SELECT} WHERE id = ?"), [id], chat_row), "chat")
    }

    /// The most recently used first, without the rows of reviews.
    pub fn chats(&self) -> Result<Vec<ChatRow>> {
        let db = self.db();
        let mut select = db.prepare(&format!(
            "{SELECT} WHERE review IS NULL ORDER BY chats.updated_at DESC, rowid DESC"
        ))?;
        Ok(select.query_map([], chat_row)?.collect::<rusqlite::Result<_>>()?)
    }

    /// Those that its collection holds now, if it has one, or else its own.
    pub fn chat_documents(&self, chat: &str) -> Result<Vec<DocumentRow>> {
        let ids: Vec<String> = self
            .db()
            .prepare_cached(
                "SELECT document, position FROM chats JOIN chat_documents ON chat = id
                 WHERE id = ?1 AND collection IS NULL
                 UNION ALL
                 SELECT document, collection_documents.rowid
                 FROM chats JOIN collection_documents USING (collection) WHERE id = ?1
                 ORDER BY 2",
            )?
            .query_map([chat], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        ids.iter().map(|id| self.document(id)).collect()
    }

    /// In a chat about a collection, the document joins the collection.
    pub fn attach_document(&self, chat: &str, document: &str) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        touch(&transaction, chat)?;
        attach(&transaction, chat, document)?;
        Ok(transaction.commit()?)
    }

    pub fn detach_document(&self, chat: &str, document: &str) -> Result<()> {
        let detach = "DELETE FROM chat_documents WHERE chat = ? AND document = ?";
        self.db().execute(detach, [chat, document])?;
        Ok(())
    }

    /// With `None`, the chat goes back to its own documents.
    pub fn set_chat_collection(&self, id: &str, collection: Option<&str>) -> Result<()> {
        collection.map(|id| self.collection(id)).transpose()?;
        let update = "UPDATE chats SET collection = ? WHERE id = ?";
        changed(self.db().execute(update, params![collection, id])?)
    }

    pub fn set_chat_title(&self, id: &str, title: &str) -> Result<()> {
        changed(self.db().execute("UPDATE chats SET title = ? WHERE id = ?", [title, id])?)
    }

    pub fn set_chat_thinking(&self, id: &str, thinking: bool) -> Result<()> {
        changed(
            self.db()
                .execute("UPDATE chats SET thinking = ? WHERE id = ?", params![thinking, id])?,
        )
    }

    pub fn delete_chat(&self, id: &str) -> Result<()> {
        changed(self.db().execute("DELETE FROM chats WHERE id = ?", [id])?)?;
        self.purge()
    }

    /// Oldest first.
    pub fn messages(&self, chat: &str) -> Result<Vec<MessageRow>> {
        let db = self.db();
        let mut select = db.prepare(
            "SELECT id, from_user, text, details FROM messages WHERE chat = ? ORDER BY id",
        )?;
        let rows = select.query_map([chat], |row| {
            Ok(MessageRow {
                id: row.get(0)?,
                from_user: row.get(1)?,
                text: row.get(2)?,
                details: row.get(3)?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Each chat's id, with the details of its last message.
    pub fn last_messages(&self) -> Result<Vec<(String, String)>> {
        let db = self.db();
        let mut select = db.prepare(
            "SELECT chat, details FROM messages
             WHERE id IN (SELECT max(id) FROM messages GROUP BY chat)",
        )?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }

    /// Adds a question and its reply together, so that messages always come in pairs, whoever
    /// else is writing. Gives the reply's id.
    pub fn add_exchange(
        &self,
        chat: &str,
        question: &NewMessage,
        reply: &NewMessage,
    ) -> Result<i64> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        touch(&transaction, chat)?;
        for (from_user, message) in [(true, question), (false, reply)] {
            transaction.execute(
                "INSERT INTO messages (chat, from_user, text, details) VALUES (?, ?, ?, ?)",
                params![chat, from_user, message.text, message.details],
            )?;
        }
        let id = transaction.last_insert_rowid();
        transaction.commit()?;
        Ok(id)
    }

    pub fn update_message(&self, id: i64, message: &NewMessage) -> Result<()> {
        changed(self.db().execute(
            "UPDATE messages SET text = ?, details = ? WHERE id = ?",
            params![message.text, message.details, id],
        )?)
    }
}

fn changed(rows: usize) -> Result<()> {
    if rows == 0 { Err(VaultError::NotFound("chat")) } else { Ok(()) }
}

fn touch(db: &Connection, chat: &str) -> Result<()> {
    changed(db.execute("UPDATE chats SET updated_at = unixepoch('subsec') WHERE id = ?", [chat])?)
}

pub(crate) fn attach(db: &Connection, chat: &str, document: &str) -> Result<()> {
    let collection = db.query_row("SELECT collection FROM chats WHERE id = ?", [chat], |row| {
        row.get::<_, Option<String>>(0)
    });
    if let Some(collection) = found(collection, "chat")? {
        return collections::join(db, &collection, document);
    }
    let attached = db.execute(
        "INSERT INTO chat_documents
         SELECT ?1, id, (SELECT coalesce(max(position) + 1, 0) FROM chat_documents WHERE chat = ?1)
         FROM documents WHERE id = ?2
         ON CONFLICT DO UPDATE SET position = position",
        [chat, document],
    )?;
    if attached == 0 { Err(VaultError::NotFound("document")) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Unlock, documents::tests::document, vault::tests::new_vault};

    #[test]
    fn a_chat_keeps_its_documents_in_order_and_refuses_unknown_ones() {
        let (_folder, vault, _) = new_vault();
        let [a, b] =
            ["a", "b"].map(|name| vault.add_document(&document(name, &[name])).unwrap().id);
        let chat = vault.create_chat(&[b.clone(), a.clone(), a]).unwrap();
        let names =
            || vault.chat_documents(&chat).unwrap().into_iter().map(|d| d.name).collect::<Vec<_>>();
        assert_eq!(names(), ["b", "a"]);

        let refused = vault.attach_document(&chat, "gone");
        assert!(matches!(refused, Err(VaultError::NotFound("document"))));
        vault.detach_document(&chat, &b).unwrap();
        vault.attach_document(&chat, &b).unwrap();
        assert_eq!(names(), ["a", "b"]);
    }

    #[test]
    fn random_changes_from_two_connections_match_a_simple_model() {
        let (folder, first, code) = new_vault();
        let vaults = [first, Vault::open(folder.path(), Unlock::Secret(&code)).unwrap()];
        let mut random = fastrand::Rng::with_seed(4);
        let mut expected: Vec<(String, Vec<String>)> = Vec::new();
        for _ in 0..150 {
            let vault = &vaults[random.usize(..2)];
            let text: String = (0..random.usize(..20)).map(|_| random.char(..)).collect();
            match (random.u8(..8), random.usize(..expected.len().max(1))) {
                (action, _) if action == 0 || expected.is_empty() => {
                    expected.push((vault.create_chat(&[]).unwrap(), Vec::new()));
                }
                (1, at) => vault.delete_chat(&expected.remove(at).0).unwrap(),
                (_, at) => {
                    let message = NewMessage { text: &text, ..NewMessage::default() };
                    let reply =
                        vault.add_exchange(&expected[at].0, &message, &NewMessage::default());
                    vault.update_message(reply.unwrap(), &message).unwrap();
                    expected[at].1.extend([text.clone(), text]);
                }
            }
        }
        assert_eq!(vaults[0].chats().unwrap().len(), expected.len());
        for (chat, texts) in expected {
            assert_eq!(
                vaults[1].messages(&chat).unwrap().into_iter().map(|m| m.text).collect::<Vec<_>>(),
                texts
            );
        }
    }
}
