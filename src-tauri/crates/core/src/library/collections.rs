//! Collections: the documents of a matter or a project.

use std::path::{Path, PathBuf};

use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_vault::CollectionRow;

use super::Library;
use crate::{
    api::{Collection, Document, WatchedFolder},
    paths::file_name,
    stored::rows,
};

impl Library {
    /// By name.
    pub fn collections(&self) -> Result<Vec<Collection>> {
        Ok(self.access.vault()?.collections()?.into_iter().map(Collection::from).collect())
    }

    pub fn create_collection(&self, name: &str) -> Result<Collection> {
        let vault = self.access.vault()?;
        Ok(vault.collection(&vault.create_collection(checked(name)?)?)?.into())
    }

    pub fn rename_collection(&self, id: &str, name: &str) -> Result<()> {
        Ok(self.access.vault()?.rename_collection(id, checked(name)?)?)
    }

    /// Its documents stay, and a chat about it keeps them. Files on their way to it are cancelled.
    pub async fn delete_collection(&self, id: &str) -> Result<()> {
        let (vault, id) = (self.access.vault()?, id.to_owned());
        blocking(move || vault.delete_collection(&id)).await?;
        self.activity.changed();
        Ok(())
    }

    /// By the names that they have there, in the order in which they joined.
    pub fn collection_documents(&self, id: &str) -> Result<Vec<Document>> {
        Ok(self.access.vault()?.collection_documents(id)?.into_iter().map(Document::from).collect())
    }

    pub fn add_to_collection(&self, id: &str, documents: &[Document]) -> Result<()> {
        let vault = self.access.vault()?;
        Ok(vault.add_to_collection(id, &rows(&vault, documents)?)?)
    }

    pub fn remove_from_collection(&self, id: &str, document: &str) -> Result<()> {
        Ok(self.access.vault()?.remove_from_collection(id, document)?)
    }

    /// Has the collection follow a folder, or none.
    pub async fn watch_folder(&self, id: &str, folder: Option<&Path>) -> Result<Collection> {
        let folder = folder.map(existing_folder).transpose()?;
        let (vault, id) = (self.access.vault()?, id.to_owned());
        let row = blocking(move || {
            vault.watch_folder(&id, folder.as_deref())?;
            vault.collection(&id)
        });
        let collection = row.await?.into();
        self.activity.changed();
        Ok(collection)
    }
}

impl From<CollectionRow> for Collection {
    fn from(CollectionRow { id, name, folder, documents }: CollectionRow) -> Self {
        let watched =
            |path: PathBuf| WatchedFolder { name: file_name(&path), missing: !path.is_dir(), path };
        let (documents, files) = documents.into_iter().unzip();
        Self { id, name, documents, files, folder: folder.map(watched) }
    }
}

fn checked(name: &str) -> Result<&str> {
    match name.trim() {
        "" => Err(Error::failed("A collection's name can't be empty")),
        name => Ok(name),
    }
}

fn existing_folder(path: &Path) -> Result<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_dir()).ok_or_else(|| {
        Error::failed("There is no such folder. Check its name").about(&file_name(path))
    })
}
