//! Taking documents out of the vault: which one is meant, what goes with it, and Undo.

use std::path::Path;

use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_vault::{Known, Vault};

use super::{Library, read};
use crate::{
    api::{Document, Removal},
    paths::{file_name, whole_path},
    tables, wording,
};

impl Library {
    /// The one of `among` that an id, a name or a path stands for. A path never stands for another
    /// file of the same name.
    pub async fn find_document(&self, given: &str, among: Vec<Document>) -> Result<Document> {
        let (vault, path) = (self.access.vault()?, Path::new(given));
        let known = |by| -> Result<Vec<&Document>> {
            let ids = vault.documents_known(by)?;
            Ok(among.iter().filter(|document| ids.contains(&document.id)).collect())
        };
        let is_name = path.file_name() == Some(path.as_os_str());
        let content = if path.is_file() { read(path).await.ok() } else { None };
        let whole = whole_path(path);

        let mut found = Vec::from_iter(among.iter().filter(|document| document.id == given));
        let clues = [
            content.as_deref().map(Known::Content),
            Some(Known::Path(&whole)),
            is_name
                .then(|| if path.exists() { Known::NameAlone(given) } else { Known::Name(given) }),
        ];
        for clue in clues.into_iter().flatten() {
            if found.is_empty() {
                found = known(clue)?;
            }
        }
        let name = file_name(path);
        let listed = |documents: &[&Document]| {
            Vec::from_iter(documents.iter().map(|document| document.id.as_str())).join(", ")
        };
        Err(Error::failed(match (&found[..], &known(Known::Name(&name))?[..]) {
            ([document], _) => return Ok((*document).clone()),
            ([], []) => format!("There is no document {given}. See `carrel docs list`"),
            ([], others) => format!(
                "{given} is not the file that {name} was added from, so nothing is done. If you do mean that document, give its id: {}",
                listed(others)
            ),
            (several, _) => {
                format!(
                    "{given} stands for several documents. Give one of their ids: {}",
                    listed(several)
                )
            }
        }))
    }

    /// What would go with a document.
    pub fn removal(&self, document: &str) -> Result<Removal> {
        let vault = self.access.vault()?;
        let tables =
            vault.reviews_of(document)?.iter().map(tables::title).collect::<Result<Vec<_>>>()?;
        let holders = self.collections()?.into_iter();
        let holders = holders.filter(|it| it.documents.iter().any(|id| id == document));
        let collections = Vec::from_iter(holders.map(|it| it.name));
        let line = |lead: &str, noun: &str, names: &[String]| {
            let quoted = Vec::from_iter(names.iter().map(|name| format!("“{name}”")));
            let ending = if names.len() == 1 { "" } else { "s" };
            (!names.is_empty())
                .then(|| format!("{lead} the {noun}{ending} {}.", wording::some_of(&quoted)))
        };
        let losses = [
            line("Its row and its answers go from", "table", &tables),
            line("It leaves", "collection", &collections),
        ];
        Ok(Removal { losses: losses.into_iter().flatten().collect(), tables, collections })
    }

    pub async fn remove_document(&self, id: &str) -> Result<()> {
        self.change_library(id, Vault::remove_document).await
    }

    /// Removes a document in a way that can be undone, with false, for a few seconds.
    pub async fn discard_document(&self, id: &str, discarded: bool) -> Result<()> {
        self.change_library(id, move |vault, id| vault.set_document_discarded(id, discarded)).await
    }

    async fn change_library(
        &self,
        id: &str,
        change: impl FnOnce(&Vault, &str) -> carrel_vault::Result<()> + Send + 'static,
    ) -> Result<()> {
        let (vault, id) = (self.access.vault()?, id.to_owned());
        blocking(move || change(&vault, &id)).await?;
        self.activity.changed();
        Ok(())
    }
}
