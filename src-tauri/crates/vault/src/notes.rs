//! The user's notes. Each belongs to a collection, or to a chat that is about none.

use rusqlite::{Connection, Params, params};

use crate::{
    Result, Vault, VaultError,
    error::{changed, found},
};

/// By id. A chat that is about a collection stands for that.
#[derive(Debug, Clone, Copy)]
pub enum Holder<'a> {
    Collection(&'a str),
    Chat(&'a str),
}

#[derive(Debug, Clone, PartialEq)]
pub struct NoteRow {
    pub id: i64,
    /// One of these two is set.
    pub collection: Option<String>,
    pub chat: Option<String>,
    pub content: String,
}

impl Vault {
    /// After the holder's others. `page` names the document and the page that it highlights. Gives
    /// the new note's id.
    pub fn add_note(&self, to: Holder, page: Option<(&str, u32)>, content: &str) -> Result<i64> {
        let ([collection, chat], (document, page)) = (self.holder(to)?, page.unzip());
        Ok(self.db().query_one(
            "INSERT INTO notes (collection, chat, position, document, page, content)
             SELECT ?, ?, coalesce(max(position), 0) + 1, ?, ?, ? FROM notes RETURNING id",
            params![collection, chat, document, page, content],
            |row| row.get(0),
        )?)
    }

    pub fn note(&self, id: i64) -> Result<NoteRow> {
        notes_where(&self.db(), "id = ?", [id])?.pop().ok_or(VaultError::NotFound("note"))
    }

    /// In their order. With no holder, all of the vault's.
    pub fn notes(&self, of: Option<Holder>) -> Result<Vec<NoteRow>> {
        match of.map(|it| self.holder(it)).transpose()? {
            Some(holder) => notes_where(&self.db(), "collection IS ? AND chat IS ?", holder),
            None => notes_where(&self.db(), "true", []),
        }
    }

    pub fn notes_on_page(&self, document: &str, page: u32) -> Result<Vec<NoteRow>> {
        notes_where(&self.db(), "document = ? AND page = ?", params![document, page])
    }

    pub fn set_note(&self, id: i64, content: &str) -> Result<()> {
        let update = "UPDATE notes SET content = ? WHERE id = ?";
        changed(self.db().execute(update, params![content, id])?, "note")
    }

    /// To that place among its holder's, counted from 0.
    pub fn move_note(&self, id: i64, to: usize) -> Result<()> {
        self.commit(|db| {
            let select = "SELECT collection, chat FROM notes WHERE id = ?";
            let holder: (Option<String>, Option<String>) =
                found(db.query_row(select, [id], |row| row.try_into()), "note")?;
            let all = notes_where(db, "collection IS ? AND chat IS ?", holder)?;
            let mut ids = Vec::from_iter(all.iter().map(|it| it.id).filter(|&it| it != id));
            ids.insert(to.min(ids.len()), id);
            for (position, id) in (1..).zip(ids) {
                db.execute("UPDATE notes SET position = ? WHERE id = ?", [position, id])?;
            }
            Ok(())
        })
    }

    pub fn delete_note(&self, id: i64) -> Result<()> {
        self.delete(|db| changed(db.execute("DELETE FROM notes WHERE id = ?", [id])?, "note"))
    }

    /// As a note's `collection` and `chat`.
    fn holder(&self, holder: Holder) -> Result<[Option<String>; 2]> {
        Ok(match holder {
            Holder::Collection(id) => [Some(self.collection(id)?.id), None],
            Holder::Chat(id) => match self.chat(id)?.collection {
                None => [None, Some(id.into())],
                collection => [collection, None],
            },
        })
    }
}

fn notes_where(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<NoteRow>> {
    let mut select = db.prepare_cached(&format!(
        "SELECT id, collection, chat, content FROM notes WHERE {condition}
         AND (chat IS NULL OR chat IN (SELECT id FROM chats WHERE discarded_at IS NULL))
         ORDER BY position, id"
    ))?;
    let rows = select.query_map(values, |row| {
        let (id, collection, chat, content) = row.try_into()?;
        Ok(NoteRow { id, collection, chat, content })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_keep_their_order_follow_a_chat_into_its_collection_and_go_with_their_holder() {
        let vault = Vault::in_memory().unwrap();
        let [chat, other] = [(); 2].map(|()| vault.create_chat(&[]).unwrap());
        let matter = vault.create_collection("Matter").unwrap();
        let add = |to, content| vault.add_note(to, None, content).unwrap();
        let all = |of| String::from_iter(vault.notes(of).unwrap().into_iter().map(|it| it.content));

        add(Holder::Chat(&chat), "a");
        vault.move_note(add(Holder::Chat(&chat), "b"), 0).unwrap();
        add(Holder::Chat(&other), "x");
        add(Holder::Collection(&matter), "c");
        vault.set_chat_collection(&chat, Some(&matter)).unwrap();
        add(Holder::Chat(&chat), "d");
        assert_eq!(all(Some(Holder::Collection(&matter))), "cbad");

        vault.delete_chat(&chat).unwrap();
        vault.set_chat_discarded(&other, true).unwrap();
        assert_eq!(all(None), "cbad");
        vault.set_chat_discarded(&other, false).unwrap();
        vault.delete_collection(&matter).unwrap();
        assert_eq!(all(None), "x");
    }
}
