//! A chat that stores nothing: while it lasts, a vault in memory stands in for the user's own.

use std::sync::Arc;

use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_vault::Vault;

use super::Keeper;
use crate::{access::State, api::Document, chats, stored::rows};

impl Keeper {
    /// It starts with copies of these documents. Any job that is running stops.
    pub async fn begin_temporary_chat(&self, documents: &[Document]) -> Result<()> {
        let (from, stored) = (self.access.vault()?, self.access.stored_vault()?);
        let documents = rows(&from, documents)?;
        let vault = blocking(move || {
            let vault = Vault::in_memory()?;
            documents.iter().try_for_each(|it| from.copy_document(&it.id, &vault))?;
            chats::set_open(&vault, Some(&vault.create_chat(&documents)?))?;
            Ok::<_, Error>(Arc::new(vault))
        })
        .await?;
        self.change_access(State::open(vault, stored)).await;
        Ok(())
    }

    /// Forgets its messages, and the documents that were added to it.
    pub async fn end_temporary_chat(&self) -> Result<()> {
        let (vault, stored) = (self.access.stored_vault()?, self.access.stored_vault()?);
        self.change_access(State::open(vault, stored)).await;
        Ok(())
    }
}
