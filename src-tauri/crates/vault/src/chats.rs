//! Chats, and the documents that they are about.

use rusqlite::{Connection, Row, ToSql, params};

use crate::{
    DocumentRow, Result, Vault, collections,
    error::{changed, found},
    keys::random_id,
};

#[derive(Debug, Clone, PartialEq)]
pub struct ChatRow {
    pub id: String,
    /// `None` until the chat is given one.
    pub title: Option<String>,
    pub thinking: bool,
    pub pinned: bool,
    pub setup: String,
    pub draft: String,
    /// The collection that the chat is about.
    pub collection: Option<String>,
    pub updated_at: i64,
}

const SELECT: &str =
    "SELECT id, title, thinking, CAST(updated_at AS INTEGER), collection, pinned, setup, draft
    FROM chats WHERE discarded_at IS NULL";

fn chat_row(row: &Row) -> rusqlite::Result<ChatRow> {
    Ok(ChatRow {
        id: row.get(0)?,
        title: row.get(1)?,
        thinking: row.get(2)?,
        updated_at: row.get(3)?,
        collection: row.get(4)?,
        pinned: row.get(5)?,
        setup: row.get(6)?,
        draft: row.get(7)?,
    })
}

impl Vault {
    /// Gives the new chat's id.
    pub fn create_chat(&self, documents: &[DocumentRow]) -> Result<String> {
        let id = random_id()?;
        let mut db = self.db();
        let transaction = db.transaction()?;
        transaction.execute("INSERT INTO chats (id) VALUES (?)", [&id])?;
        documents.iter().try_for_each(|document| attach(&transaction, &id, document))?;
        transaction.commit()?;
        Ok(id)
    }

    pub fn chat(&self, id: &str) -> Result<ChatRow> {
        found(self.db().query_row(&format!("{SELECT} AND id = ?"), [id], chat_row), "chat")
    }

    /// The most recently used first.
    pub fn chats(&self) -> Result<Vec<ChatRow>> {
        let db = self.db();
        let mut select =
            db.prepare(&format!("{SELECT} ORDER BY chats.updated_at DESC, rowid DESC"))?;
        Ok(select.query_map([], chat_row)?.collect::<rusqlite::Result<_>>()?)
    }

    /// Those that its collection holds now, if it has one, or else its own.
    pub fn chat_documents(&self, chat: &str) -> Result<Vec<DocumentRow>> {
        self.documents_by(
            "SELECT document, name, position FROM chats JOIN chat_documents ON chat = id
             WHERE id = ?1 AND collection IS NULL
             UNION ALL
             SELECT document, name, collection_documents.rowid
             FROM chats JOIN collection_documents USING (collection) WHERE id = ?1
             ORDER BY 3",
            chat,
        )
    }

    /// In a chat about a collection, the document joins the collection.
    pub fn attach_document(&self, chat: &str, document: &DocumentRow) -> Result<()> {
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
        self.set_chat_column(id, "collection", collection)
    }

    pub fn set_chat_title(&self, id: &str, title: &str) -> Result<()> {
        self.set_chat_column(id, "title", title)
    }

    pub fn set_chat_thinking(&self, id: &str, thinking: bool) -> Result<()> {
        self.set_chat_column(id, "thinking", thinking)
    }

    pub fn set_chat_pinned(&self, id: &str, pinned: bool) -> Result<()> {
        self.set_chat_column(id, "pinned", pinned)
    }

    pub fn set_chat_setup(&self, id: &str, setup: &str) -> Result<()> {
        self.set_chat_column(id, "setup", setup)
    }

    pub fn set_chat_draft(&self, id: &str, draft: &str) -> Result<()> {
        self.set_chat_column(id, "draft", draft)
    }

    fn set_chat_column(&self, id: &str, column: &'static str, value: impl ToSql) -> Result<()> {
        let update = format!("UPDATE chats SET {column} = ? WHERE id = ?");
        changed(self.db().execute(&update, params![value, id])?, "chat")
    }
}

pub(crate) fn touch(db: &Connection, chat: &str) -> Result<()> {
    changed(
        db.execute("UPDATE chats SET updated_at = unixepoch('subsec') WHERE id = ?", [chat])?,
        "chat",
    )
}

pub(crate) fn attach(db: &Connection, chat: &str, document: &DocumentRow) -> Result<()> {
    let collection = db.query_row("SELECT collection FROM chats WHERE id = ?", [chat], |row| {
        row.get::<_, Option<String>>(0)
    });
    if let Some(collection) = found(collection, "chat")? {
        return collections::join(db, &collection, document);
    }
    let attached = db.execute(
        "INSERT INTO chat_documents
         SELECT ?1, id, (SELECT coalesce(max(position) + 1, 0) FROM chat_documents WHERE chat = ?1), ?3
         FROM kept_documents WHERE id = ?2
         ON CONFLICT DO UPDATE SET name = ?3",
        [chat, &document.id, &document.name],
    )?;
    changed(attached, "document")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{NewMessage, VaultError};
    use crate::{Unlock, documents::tests::document, vault::tests::new_vault};

    #[test]
    fn a_chat_keeps_its_documents_in_order_and_refuses_unknown_ones() {
        let (_folder, vault, _) = new_vault();
        let [a, b] = ["a", "b"].map(|name| vault.add_document(&document(name, &[name])).unwrap());
        let chat = vault.create_chat(&[b.clone(), a.clone(), a]).unwrap();
        let names =
            || vault.chat_documents(&chat).unwrap().into_iter().map(|d| d.name).collect::<Vec<_>>();
        assert_eq!(names(), ["b", "a"]);

        let refused = vault.attach_document(&chat, &DocumentRow { id: "gone".into(), ..b.clone() });
        assert!(matches!(refused, Err(VaultError::NotFound("document"))));
        vault.detach_document(&chat, &b.id).unwrap();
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
                        vault.add_exchange(&expected[at].0, None, [message, NewMessage::default()]);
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
