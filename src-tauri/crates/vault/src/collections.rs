//! Collections: named sets of documents.

use std::path::PathBuf;

use rusqlite::{Connection, ErrorCode, Row};

use crate::{
    DocumentRow, Result, Vault, VaultError,
    error::{changed, found},
    keys::random_id,
    paths,
};

#[derive(Debug, Clone, PartialEq)]
pub struct CollectionRow {
    pub id: String,
    pub name: String,
    /// The folder that it watches.
    pub folder: Option<PathBuf>,
    /// Their ids and what they are called here, in the order in which they joined.
    pub documents: Vec<(String, String)>,
}

const SELECT: &str = "
    SELECT id, name, folder,
        (SELECT json_group_array(json_array(document, member.name) ORDER BY member.rowid)
            FROM collection_documents AS member
            WHERE collection = collections.id AND document IN kept_documents)
    FROM collections";

fn collection_row(row: &Row) -> rusqlite::Result<CollectionRow> {
    Ok(CollectionRow {
        id: row.get(0)?,
        name: row.get(1)?,
        folder: row.get::<_, Option<_>>(2)?.map(paths::from_bytes),
        documents: serde_json::from_str(row.get_ref(3)?.as_str()?).unwrap_or_default(),
    })
}

impl Vault {
    /// Gives the new collection's id.
    pub fn create_collection(&self, name: &str) -> Result<String> {
        let id = random_id()?;
        named(self.db().execute("INSERT INTO collections (id, name) VALUES (?, ?)", [&id, name]))?;
        Ok(id)
    }

    pub fn collection(&self, id: &str) -> Result<CollectionRow> {
        let row = self.db().query_row(&format!("{SELECT} WHERE id = ?"), [id], collection_row);
        found(row, "collection")
    }

    /// By name.
    pub fn collections(&self) -> Result<Vec<CollectionRow>> {
        let db = self.db();
        let mut select = db.prepare(&format!("{SELECT} ORDER BY name"))?;
        Ok(select.query_map([], collection_row)?.collect::<rusqlite::Result<_>>()?)
    }

    /// In the order in which they joined.
    pub fn collection_documents(&self, id: &str) -> Result<Vec<DocumentRow>> {
        let select =
            "SELECT document, name FROM collection_documents WHERE collection = ? ORDER BY rowid";
        self.documents_by(select, id)
    }

    pub fn rename_collection(&self, id: &str, name: &str) -> Result<()> {
        named(self.db().execute("UPDATE collections SET name = ? WHERE id = ?", [name, id]))
    }

    /// Its documents stay, and a chat about it keeps them as its own.
    pub fn delete_collection(&self, id: &str) -> Result<()> {
        let delete = "DELETE FROM collections WHERE id = ?";
        self.delete(|db| changed(db.execute(delete, [id])?, "collection"))
    }

    pub fn add_to_collection(&self, collection: &str, documents: &[DocumentRow]) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        let exists = "SELECT 1 FROM collections WHERE id = ?";
        found(transaction.query_row(exists, [collection], |_| Ok(())), "collection")?;
        documents.iter().try_for_each(|document| join(&transaction, collection, document))?;
        Ok(transaction.commit()?)
    }

    pub fn remove_from_collection(&self, collection: &str, document: &str) -> Result<()> {
        self.make_room_for(|db| leave(db, collection, document))
    }
}

pub(crate) fn join(db: &Connection, collection: &str, document: &DocumentRow) -> Result<()> {
    let joined = db.execute(
        "INSERT INTO collection_documents SELECT ?1, id, ?3 FROM kept_documents WHERE id = ?2
         ON CONFLICT DO UPDATE SET name = ?3",
        [collection, &document.id, &document.name],
    )?;
    changed(joined, "document")
}

pub(crate) fn leave(db: &Connection, collection: &str, document: &str) -> Result<()> {
    db.execute(
        "DELETE FROM collection_documents WHERE collection = ? AND document = ?",
        [collection, document],
    )?;
    Ok(())
}

/// The outcome of a statement that gives a collection its name.
fn named(rows: rusqlite::Result<usize>) -> Result<()> {
    match rows {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
            Err(VaultError::NameTaken)
        }
        rows => changed(rows?, "collection"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::tests::document;

    #[test]
    fn a_name_is_taken_once_whatever_its_case() {
        let vault = Vault::in_memory().unwrap();
        let [harbour, other] = ["Harbour", "Other"].map(|n| vault.create_collection(n).unwrap());

        assert!(matches!(vault.create_collection("harbour"), Err(VaultError::NameTaken)));
        assert!(matches!(vault.rename_collection(&other, "HARBOUR"), Err(VaultError::NameTaken)));
        vault.rename_collection(&harbour, "HARBOUR").unwrap();
        assert_eq!(vault.collection(&harbour).unwrap().name, "HARBOUR");
    }

    #[test]
    fn a_chat_follows_its_collection_and_keeps_the_documents_when_that_is_deleted() {
        let vault = Vault::in_memory().unwrap();
        let [own, a, b, c] =
            ["own", "a", "b", "c"].map(|n| vault.add_document(&document(n, &[n])).unwrap());
        let (chat, matter) =
            (vault.create_chat(&[own]).unwrap(), vault.create_collection("Matter").unwrap());
        let names =
            || vault.chat_documents(&chat).unwrap().into_iter().map(|d| d.name).collect::<Vec<_>>();

        vault.set_chat_collection(&chat, Some(&matter)).unwrap();
        vault.add_to_collection(&matter, &[b.clone(), a.clone(), b]).unwrap();
        assert_eq!(names(), ["b", "a"]);
        vault.remove_from_collection(&matter, &a.id).unwrap();
        vault.attach_document(&chat, &c).unwrap();
        assert_eq!(names(), ["b", "c"]);
        vault.set_chat_collection(&chat, None).unwrap();
        assert_eq!(names(), ["own"]);

        vault.set_chat_collection(&chat, Some(&matter)).unwrap();
        vault.delete_collection(&matter).unwrap();
        assert_eq!(names(), ["b", "c"]);
        assert_eq!(vault.documents().unwrap().len(), 4);
    }
}
