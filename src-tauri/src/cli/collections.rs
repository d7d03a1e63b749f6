//! `collections`.

use carrel_core::{Collection, Document, Error, Result, WatchedFolder};
use serde_json::json;

use super::{Cli, access::Keeping, arguments::Collections, wording};

impl Cli<'_> {
    pub(super) async fn collections(&self, command: Collections) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        match command {
            Collections::List => {
                self.carrel.imports.catch_up(None, &self.job).await?;
                let collections = self.carrel.library.collections()?;
                let rows = collections.iter().map(row);
                self.print(&json!({ "collections": collections }), || wording::table(rows))
            }
            Collections::Create { name } => {
                let collection = self.carrel.library.create_collection(&name)?;
                self.print(&collection, || format!("Created {}.", collection.name))
            }
            Collections::Rename { name, new_name } => {
                self.carrel.library.rename_collection(&self.collection(&name)?.id, &new_name)?;
                self.print(&self.collection(&new_name)?, || "Renamed the collection.".into())
            }
            Collections::Delete { name } => {
                let Collection { id, name, .. } = self.collection(&name)?;
                self.carrel.library.delete_collection(&id).await?;
                self.print(&json!({ "deleted": id }), || {
                    format!("Deleted {name}, with its notes. Its documents stay in the vault.")
                })
            }
            Collections::Watch { name, folder, .. } => {
                let id = self.collection(&name)?.id;
                self.carrel.library.watch_folder(&id, folder.as_deref()).await?;
                self.files_in(folder.as_slice()).await;
                self.carrel.imports.catch_up(Some(&id), &self.job).await?;
                let collection = self.collection(&id)?;
                self.print(&collection, || match &collection.folder {
                    Some(WatchedFolder { path, .. }) => {
                        format!("{name} follows {}.", path.display())
                    }
                    None => format!("{name} watches no folder."),
                })
            }
        }
    }

    /// What a collection holds, once it has caught up with its folder.
    pub(super) async fn documents_in(&self, collection: &str) -> Result<Vec<Document>> {
        let id = self.collection(collection)?.id;
        self.carrel.imports.catch_up(Some(&id), &self.job).await?;
        self.carrel.library.collection_documents(&id)
    }

    /// Finds a collection by its name or its id.
    pub(super) fn collection(&self, name: &str) -> Result<Collection> {
        let named = |one: &Collection| one.id == name || one.name.eq_ignore_ascii_case(name.trim());
        self.carrel.library.collections()?.into_iter().find(named).ok_or_else(|| {
            Error::failed(format!(
                "There is no collection called {name}. Make it with `carrel collections create`"
            ))
        })
    }
}

fn row(Collection { name, documents, folder, .. }: &Collection) -> [String; 3] {
    let watching = |WatchedFolder { path, missing, .. }: &WatchedFolder| {
        format!("watches {}{}", path.display(), if *missing { " (missing)" } else { "" })
    };
    let documents = wording::count(documents.len() as u32, "document");
    [name.clone(), documents, folder.as_ref().map(watching).unwrap_or_default()]
}
