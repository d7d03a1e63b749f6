//! A chat's messages. They form a tree: an edit or a retry adds a version beside the old one, and
//! the chat shows the branch that ends at its head.

use std::collections::{BTreeMap, HashMap};

use carrel_text::Language;
use rusqlite::{Connection, params};

use crate::{
    Holder, Result, Vault, chats,
    error::{changed, found},
    search::{any_spelling, indexed},
};

#[derive(Debug, Clone, PartialEq)]
pub struct MessageRow {
    pub id: i64,
    pub from_user: bool,
    pub text: String,
    pub details: String,
    /// Of a reply: itself and the replies in the other versions of its exchange, oldest first.
    pub versions: Vec<i64>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct NewMessage<'a> {
    pub text: &'a str,
    pub details: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MessageMatch {
    pub chat: String,
    pub id: i64,
    pub text: String,
}

impl Vault {
    /// The branch that is shown, oldest first.
    pub fn messages(&self, chat: &str) -> Result<Vec<MessageRow>> {
        let db = self.db();
        branch(&db, chat, head(&db, chat)?)
    }

    /// The branch that ends with the message `last`.
    pub fn messages_up_to(&self, chat: &str, last: i64) -> Result<Vec<MessageRow>> {
        branch(&self.db(), chat, Some(last))
    }

    /// Each chat's id, with the details of the last message that it shows.
    pub fn last_messages(&self) -> Result<Vec<(String, String)>> {
        let db = self.db();
        let mut select = db.prepare(
            "SELECT chat, details FROM chats JOIN messages ON messages.id = head WHERE discarded_at IS NULL",
        )?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }

    /// Adds a question and its reply together, so that messages always come in pairs, whoever
    /// else is writing. They follow the last exchange, or are a new version of the one that has
    /// the reply `instead_of`. Gives the new reply's id.
    pub fn add_exchange(
        &self,
        chat: &str,
        instead_of: Option<i64>,
        [question, reply]: [NewMessage; 2],
    ) -> Result<i64> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        chats::touch(&transaction, chat)?;
        let parent = match instead_of {
            None => head(&transaction, chat)?,
            Some(old) => {
                let before = "SELECT parent FROM messages
                    WHERE from_user AND chat = ?1 AND id = (SELECT parent FROM messages WHERE id = ?2)";
                found(transaction.query_row(before, params![chat, old], |row| row.get(0)), "reply")?
            }
        };
        let question = insert(&transaction, chat, parent, true, question)?;
        let reply = insert(&transaction, chat, Some(question), false, reply)?;
        transaction.execute("UPDATE chats SET head = ? WHERE id = ?", params![reply, chat])?;
        transaction.commit()?;
        Ok(reply)
    }

    pub fn update_message(&self, id: i64, message: &NewMessage) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        let update = "UPDATE messages SET text = ?, details = ? WHERE id = ?";
        changed(transaction.execute(update, params![message.text, message.details, id])?, "chat")?;
        let reindex = "UPDATE message_index SET text = ?1 WHERE rowid = ?2 AND text != ?1";
        transaction.execute(reindex, params![indexed(message.text), id])?;
        Ok(transaction.commit()?)
    }

    /// Takes back the exchange that ends with `reply`, if nothing follows it, and makes the chat
    /// end with `head` again.
    pub fn withdraw_exchange(&self, reply: i64, head: i64) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        transaction.execute("UPDATE chats SET head = ?2 WHERE head = ?1", [reply, head])?;
        transaction.execute(
            "DELETE FROM messages WHERE id IN (?1, (SELECT parent FROM messages WHERE id = ?1))
             AND NOT EXISTS (SELECT 1 FROM messages WHERE parent = ?1)",
            [reply],
        )?;
        Ok(transaction.commit()?)
    }

    /// Shows the newest branch that has this message, unless the one on show has it.
    pub fn show_message(&self, chat: &str, id: i64) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        if branch(&transaction, chat, head(&transaction, chat)?)?.iter().any(|it| it.id == id) {
            return Ok(());
        }
        let update = "
            WITH RECURSIVE below (id) AS (
                SELECT id FROM messages WHERE chat = ?1 AND id = ?2
                UNION ALL SELECT messages.id FROM messages JOIN below ON parent = below.id)
            UPDATE chats SET head = (SELECT max(id) FROM below) WHERE id = ?1 AND EXISTS (SELECT 1 FROM below)";
        changed(transaction.execute(update, params![chat, id])?, "message")?;
        Ok(transaction.commit()?)
    }

    /// The messages, of any version, that hold all of the words. Best first.
    pub fn match_messages(
        &self,
        query: &str,
        within: Option<Holder>,
        limit: u32,
    ) -> Result<Vec<MessageMatch>> {
        let words = query.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
        let words = Vec::from_iter(words);
        // The star finds the last word while it is still being typed.
        let term = |(count, word): (usize, &&str)| {
            any_spelling(word, &[Language::ENGLISH], if count == words.len() { " *" } else { "" })
        };
        let expression = Vec::from_iter((1..).zip(&words).map(term)).join(" AND ");
        if expression.is_empty() {
            return Ok(Vec::new());
        }
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT chat, max(messages.id), messages.text
             FROM (SELECT rowid, rank FROM message_index WHERE message_index MATCH ?1) AS found
             JOIN messages ON messages.id = found.rowid JOIN chats ON chats.id = chat
             WHERE discarded_at IS NULL AND (?3 IS NULL OR ?3 IN (chat, collection))
             GROUP BY chat, messages.text ORDER BY found.rank, 2 DESC LIMIT ?2",
        )?;
        let within = within.map(|(Holder::Collection(id) | Holder::Chat(id))| id);
        let rows = select.query_map(params![expression, limit, within], |row| {
            Ok(MessageMatch { chat: row.get(0)?, id: row.get(1)?, text: row.get(2)? })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

fn head(db: &Connection, chat: &str) -> Result<Option<i64>> {
    found(db.query_row("SELECT head FROM chats WHERE id = ?", [chat], |row| row.get(0)), "chat")
}

fn insert(
    db: &Connection,
    chat: &str,
    parent: Option<i64>,
    from_user: bool,
    message: NewMessage,
) -> Result<i64> {
    db.execute(
        "INSERT INTO messages (chat, parent, from_user, text, details) VALUES (?, ?, ?, ?, ?)",
        params![chat, parent, from_user, message.text, message.details],
    )?;
    let id = db.last_insert_rowid();
    db.execute(
        "INSERT INTO message_index (rowid, text) VALUES (?, ?)",
        params![id, indexed(message.text)],
    )?;
    Ok(id)
}

fn branch(db: &Connection, chat: &str, last: Option<i64>) -> Result<Vec<MessageRow>> {
    let mut select = db.prepare_cached(
        "SELECT id, parent, from_user, text, details FROM messages WHERE chat = ?",
    )?;
    let rows = select.query_map([chat], |row| {
        let message = MessageRow {
            id: row.get(0)?,
            from_user: row.get(2)?,
            text: row.get(3)?,
            details: row.get(4)?,
            versions: Vec::new(),
        };
        Ok((message.id, (row.get::<_, Option<i64>>(1)?, message)))
    })?;
    let mut all = rows.collect::<rusqlite::Result<BTreeMap<_, _>>>()?;

    let mut replies_after = HashMap::<Option<i64>, Vec<i64>>::new();
    for (question, reply) in all.values().filter(|(_, it)| !it.from_user) {
        let before = question.and_then(|id| all.get(&id)?.0);
        replies_after.entry(before).or_default().push(reply.id);
    }
    let (mut next, mut branch) = (last, Vec::new());
    while let Some((parent, mut message)) = next.and_then(|id| all.remove(&id)) {
        if !message.from_user {
            let before = parent.and_then(|id| all.get(&id)?.0);
            message.versions = replies_after.remove(&before).unwrap_or_default();
        }
        branch.push(message);
        next = parent;
    }
    branch.reverse();
    Ok(branch)
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::{Unlock, vault::tests::new_vault};

    pub fn exchange<'a>(question: &'a str, reply: &'a str) -> [NewMessage<'a>; 2] {
        [question, reply].map(|text| NewMessage { text, details: "{}" })
    }

    #[test]
    fn random_edits_retries_switches_and_restarts_lose_nothing() {
        let (folder, mut vault, code) = new_vault();
        let (chat, mut random) = (vault.create_chat(&[]).unwrap(), fastrand::Rng::with_seed(8));
        // For each reply ever stored, the replies of its branch.
        let mut branches = BTreeMap::<i64, Vec<i64>>::new();
        let mut shown = Vec::<i64>::new();
        for _ in 0..300 {
            match random.u8(..10) {
                0 => vault = Vault::open(folder.path(), Unlock::Secret(&code)).unwrap(),
                1 if !shown.is_empty() => {
                    let failed = vault
                        .add_exchange(&chat, random.choice(shown.clone()), exchange("?", ""))
                        .unwrap();
                    vault.withdraw_exchange(failed, *shown.last().unwrap()).unwrap();
                }
                2..5 if !shown.is_empty() => {
                    let wanted = *random.choice(branches.keys()).unwrap();
                    vault.show_message(&chat, wanted).unwrap();
                    if !shown.contains(&wanted) {
                        shown.clone_from(
                            branches.values().rfind(|it| it.contains(&wanted)).unwrap(),
                        );
                    }
                }
                _ => {
                    let at = random.usize(shown.len().saturating_sub(2)..=shown.len());
                    let id = vault
                        .add_exchange(&chat, shown.get(at).copied(), exchange("?", ""))
                        .unwrap();
                    vault
                        .update_message(id, &NewMessage { text: &id.to_string(), details: "" })
                        .unwrap();
                    shown.splice(at.., [id]);
                    branches.insert(id, shown.clone());
                }
            }
            let messages = vault.messages(&chat).unwrap();
            assert_eq!(messages.len(), 2 * shown.len());
            for (at, reply) in messages.iter().skip(1).step_by(2).enumerate() {
                let beside = branches.iter().filter(|(_, it)| it[..it.len() - 1] == shown[..at]);
                assert_eq!(reply.text, shown[at].to_string());
                assert_eq!(reply.versions, Vec::from_iter(beside.map(|(id, _)| *id)));
            }
        }
    }

    #[test]
    fn history_is_found_by_other_forms_of_its_words_in_any_version_until_it_is_discarded() {
        let vault = Vault::in_memory().unwrap();
        let chat = vault.create_chat(&[]).unwrap();
        let first = vault
            .add_exchange(
                &chat,
                None,
                exchange("Who terminated it?", "The landlord did. 租期三年。"),
            )
            .unwrap();
        vault
            .add_exchange(&chat, Some(first), exchange("Who terminated it?", "The tenant."))
            .unwrap();
        let found = |query| {
            Vec::from_iter(
                vault.match_messages(query, None, 10).unwrap().into_iter().map(|it| it.id),
            )
        };
        assert_eq!(found("terminating who").len(), 1);
        for query in ["landl", "租期", "\"did\" (landlord) -"] {
            assert_eq!(found(query), [first], "{query}");
        }
        assert_eq!([found("landlord tenant"), found("* \"")], [[0; 0]; 2]);

        vault.set_chat_discarded(&chat, true).unwrap();
        vault.delete_discarded(60).unwrap();
        assert!(found("landlord").is_empty() && vault.chats().unwrap().is_empty());
        vault.set_chat_discarded(&chat, false).unwrap();
        assert_eq!(found("landlord"), [first]);
        vault.set_chat_discarded(&chat, true).unwrap();
        vault.delete_discarded(0).unwrap();
        assert!(vault.set_chat_discarded(&chat, false).is_err());
    }
}
