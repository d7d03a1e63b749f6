//! Opening the vault for a command, and the `vault` commands.

use carrel_core::{Error, ErrorCode, Result, VaultState};
use serde_json::json;

use super::{Cli, arguments::Vault, terminal, wording};

/// Whether a command needs the vault on disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    Needed,
    Optional,
    Nothing,
}

impl Cli<'_> {
    /// Opens the vault, or makes it, asking for a passphrase only where nothing else will do.
    pub(super) async fn open_vault(&self, keeping: Keeping) -> Result<()> {
        if keeping == Keeping::Nothing {
            return self.carrel.use_passing_vault();
        }
        match self.carrel.vault_state().await? {
            VaultState::Open | VaultState::Temporary => Ok(()),
            VaultState::Missing { keychain } => match self.create_vault(keychain, keeping).await {
                // Another command may have made it meanwhile.
                Err(_) if self.carrel.vault_state().await? == VaultState::Open => Ok(()),
                created => created,
            },
            VaultState::Locked { passphrase } => {
                let wanted =
                    if passphrase { "passphrase or recovery code" } else { "recovery code" };
                let why = if passphrase {
                    "The vault is locked"
                } else {
                    "The system keychain did not open the vault"
                };
                if !terminal::can_ask() {
                    return Err(Error::failed(format!(
                        "{why}. Set CARREL_PASSPHRASE to its {wanted}"
                    )));
                }
                self.display.clear();
                self.carrel
                    .unlock_vault(
                        &terminal::ask_secret(format!("{why}. Enter its {wanted}: ")).await?,
                    )
                    .await
            }
        }
    }

    pub(super) async fn vault(&self, command: Vault) -> Result<()> {
        match command {
            Vault::Passphrase => self.set_passphrase().await,
            Vault::Backup { file } => {
                if let VaultState::Missing { .. } = self.carrel.vault_state().await? {
                    return Err(Error::failed("There is no vault to back up. Check CARREL_HOME"));
                }
                self.open_vault(Keeping::Needed).await?;
                self.carrel.back_up(&file).await.map_err(|error| match error.code {
                    ErrorCode::PassphraseNeeded => {
                        Error::failed(format!("{error} `carrel vault passphrase` sets it"))
                    }
                    _ => error,
                })?;
                self.print(&json!({ "file": file.to_string_lossy() }), || "The backup is written. It opens with your passphrase as it is now, or your recovery code.".into())
            }
            Vault::Restore { file } => {
                let secret = match std::env::var("CARREL_PASSPHRASE") {
                    Ok(given) if !given.is_empty() => given,
                    _ if terminal::can_ask() => {
                        terminal::ask_secret("The backup's passphrase or recovery code: ").await?
                    }
                    _ => terminal::read_secret()?,
                };
                self.carrel.restore(&file, &secret).await?;
                let (documents, chats) =
                    (self.carrel.documents()?.len(), self.carrel.chats()?.len());
                self.print(&json!({ "documents": documents, "chats": chats }), || {
                    format!(
                        "Restored {} and {}.",
                        wording::count(documents as u32, "document"),
                        wording::count(chats as u32, "chat")
                    )
                })
            }
        }
    }

    async fn set_passphrase(&self) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        let passphrase =
            if terminal::can_ask() { new_passphrase().await? } else { terminal::read_secret()? };
        self.carrel.set_passphrase(&passphrase).await?;
        self.print(&json!({}), || "The passphrase is set. The recovery code stays the same.".into())
    }

    async fn create_vault(&self, keychain: bool, keeping: Keeping) -> Result<()> {
        const NO_WAY: &str =
            "There is no system keychain that works, and no terminal to ask for a passphrase";
        let by_keychain = if keychain { Some(self.carrel.create_vault(None).await) } else { None };
        // A keychain can answer, and still refuse to hold anything.
        let has_failed = |made: &Result<_>| {
            made.as_ref().is_err_and(|it| it.code == ErrorCode::PassphraseNeeded)
        };
        let code = if let Some(made) = by_keychain.filter(|made| !has_failed(made)) {
            made?
        } else if terminal::can_ask() {
            self.display.note(
                "Carrel keeps documents and chats in an encrypted vault. Choose its passphrase.",
            );
            self.carrel.create_vault(Some(&new_passphrase().await?)).await?
        } else if keeping == Keeping::Optional {
            self.display.note(&format!(
                "{NO_WAY}, so nothing is kept. To keep chats, set CARREL_PASSPHRASE."
            ));
            return self.carrel.use_passing_vault();
        } else {
            return Err(Error::failed(format!("{NO_WAY}. Set CARREL_PASSPHRASE")));
        };
        self.display.note(&format!(
            "Made a new vault. Write down its recovery code, which is shown only this once:\n\n    {code}\n"
        ));
        Ok(())
    }
}

async fn new_passphrase() -> Result<String> {
    let passphrase = terminal::ask_secret("New passphrase: ").await?;
    if passphrase != terminal::ask_secret("Once more: ").await? {
        return Err(Error::failed("The two passphrases differ. Try again"));
    }
    Ok(passphrase)
}
