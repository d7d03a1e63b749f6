//! Review tables. Each row is a chat about one document, which the list of chats leaves out.

use rusqlite::{Row, params};

use crate::{
    Result, Vault, chats,
    error::{changed, found},
    keys::random_id,
};

#[derive(Debug, Clone, PartialEq)]
pub struct ReviewRow {
    pub id: String,
    pub questions: Vec<String>,
    /// One for each row, in order.
    pub chats: Vec<String>,
}

const SELECT: &str = "
    SELECT id, questions,
        (SELECT json_group_array(id ORDER BY rowid) FROM chats WHERE review = reviews.id)
    FROM reviews";

fn review_row(row: &Row) -> rusqlite::Result<ReviewRow> {
    let list = |column: usize| -> rusqlite::Result<_> {
        Ok(serde_json::from_str(row.get_ref(column)?.as_str()?).unwrap_or_default())
    };
    Ok(ReviewRow { id: row.get(0)?, questions: list(1)?, chats: list(2)? })
}

impl Vault {
    /// Gives the new review's id.
    pub fn create_review(&self, documents: &[String], questions: &[String]) -> Result<String> {
        let id = random_id()?;
        let mut db = self.db();
        let transaction = db.transaction()?;
        let questions = serde_json::Value::from(questions).to_string();
        transaction.execute("INSERT INTO reviews VALUES (?, ?)", [&id, &questions])?;
        for document in documents {
            let chat = random_id()?;
            transaction.execute("INSERT INTO chats (id, review) VALUES (?, ?)", [&chat, &id])?;
            chats::attach(&transaction, &chat, document)?;
        }
        transaction.commit()?;
        Ok(id)
    }

    pub fn review(&self, id: &str) -> Result<ReviewRow> {
        found(self.db().query_row(&format!("{SELECT} WHERE id = ?"), [id], review_row), "table")
    }

    /// Newest first.
    pub fn reviews(&self) -> Result<Vec<ReviewRow>> {
        let db = self.db();
        let mut select = db.prepare(&format!("{SELECT} ORDER BY rowid DESC"))?;
        Ok(select.query_map([], review_row)?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn add_review_question(&self, id: &str, question: &str) -> Result<()> {
        let update =
            "UPDATE reviews SET questions = json_insert(questions, '$[#]', ?) WHERE id = ?";
        changed(self.db().execute(update, params![question, id])?, "table")
    }

    pub fn delete_review(&self, id: &str) -> Result<()> {
        changed(self.db().execute("DELETE FROM reviews WHERE id = ?", [id])?, "table")?;
        self.purge()
    }
}
