//! A chat that stores nothing: while it lasts, a vault in memory stands in for the user's own.

use std::sync::Arc;

use carrel_vault::Vault;
use tokio_util::sync::CancellationToken;

use crate::{
    Carrel, Error, Result,
    carrel::{Access, blocking},
};

impl Carrel {
    /// It starts with copies of these documents. Any job that is running stops.
    pub async fn begin_temporary_chat(&self, documents: Vec<String>) -> Result<()> {
        let (from, stored) = (self.vault()?, self.stored_vault()?);
        let (vault, chat) = blocking(move || {
            let vault = Vault::in_memory()?;
            documents.iter().try_for_each(|id| from.copy_document(id, &vault))?;
            let chat = vault.create_chat(&documents)?;
            Ok::<_, Error>((Arc::new(vault), chat))
        })
        .await?;
        self.change_access(Access::Open { vault, stored, locking: CancellationToken::new() }).await;
        self.set_open_chat(Some(&chat))
    }

    /// Forgets its messages, and the documents that were added to it.
    pub async fn end_temporary_chat(&self) -> Result<()> {
        let (vault, stored) = (self.stored_vault()?, self.stored_vault()?);
        self.change_access(Access::Open { vault, stored, locking: CancellationToken::new() }).await;
        Ok(())
    }
}
