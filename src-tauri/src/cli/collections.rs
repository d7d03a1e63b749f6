//! `collections`.

use carrel_core::{Collection, Error, Result, WatchedFolder};
use serde_json::json;

use super::{Cli, arguments::Collections, vault::Keeping, wording};

impl Cli<'_> {
    pub(super) async fn collections(&self, command: Collections) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        match command {
            Collections::List => {
                let collections = self.carrel.collections()?;
                let rows = collections.iter().map(row);
                self.print(&json!({ "collections": collections }), || wording::table(rows))
            }
            Collections::Create { name } => {
                let collection = self.carrel.create_collection(&name)?;
                self.print(&collection, || format!("Created {}.", collection.name))
            }
            Collections::Rename { name, new_name } => {
                self.carrel.rename_collection(&self.collection(&name)?.id, &new_name)?;
                self.print(&self.collection(&new_name)?, || "Renamed the collection.".into())
            }
            Collections::Delete { name } => {
                let Collection { id, name, .. } = self.collection(&name)?;
                self.carrel.delete_collection(&id).await?;
                self.print(&json!({ "deleted": id }), || {
                    format!("Deleted {name}. Its documents stay in the vault.")
                })
            }
            Collections::Watch { name, folder, .. } => {
                let id = self.collection(&name)?.id;
                let collection = self.carrel.watch_folder(&id, folder.as_deref()).await?;
                self.print(&collection, || match &collection.folder {
                    Some(WatchedFolder { path, .. }) => {
                        format!("{name} follows {} while the window is open.", path.display())
                    }
                    None => format!("{name} watches no folder."),
                })
            }
        }
    }

    /// Finds a collection by its name or its id.
    pub(super) fn collection(&self, name: &str) -> Result<Collection> {
        let named = |one: &Collection| one.id == name || one.name.eq_ignore_ascii_case(name.trim());
        self.carrel.collections()?.into_iter().find(named).ok_or_else(|| {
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
