//! Opening the vault for a command, or making it.

use carrel_core::{Error, ErrorCode, Result, VaultState};

use super::{Cli, terminal};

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
            return self.carrel.vault.use_passing();
        }
        if let VaultState::Missing { keychain } = self.carrel.vault.state().await? {
            return match self.create_vault(keychain, keeping).await {
                // Another command may have made it meanwhile.
                Err(_) if self.carrel.vault.state().await? == VaultState::Open => Ok(()),
                created => created,
            };
        }
        self.unlock_vault().await?;
        // Without the code itself, which would end up in every script's log.
        if self.carrel.vault.owed_recovery_code()?.is_some() {
            self.display.note(
                "Have you saved your recovery code? `carrel vault recovery-code` shows it, and `--saved` ends this reminder.",
            );
        }
        Ok(())
    }

    /// Opens a vault that must be there.
    pub(super) async fn unlock_vault(&self) -> Result<()> {
        let (why, wanted) = match self.carrel.vault.state().await? {
            VaultState::Open | VaultState::Temporary => return Ok(()),
            VaultState::Missing { .. } => {
                return Err(Error::failed("There is no vault. Check CARREL_HOME"));
            }
            VaultState::Locked { passphrase: true } => {
                ("The vault is locked", "passphrase or recovery code")
            }
            VaultState::Locked { passphrase: false } => {
                ("The system keychain did not open the vault", "recovery code")
            }
        };
        if !terminal::can_ask() {
            return Err(Error::failed(format!("{why}. Set CARREL_PASSPHRASE to its {wanted}")));
        }
        self.display.clear();
        let secret = terminal::ask_secret(format!("{why}. Enter its {wanted}: ")).await?;
        self.carrel.vault.unlock(&secret).await
    }

    async fn create_vault(&self, keychain: bool, keeping: Keeping) -> Result<()> {
        const NO_WAY: &str =
            "There is no system keychain that works, and no terminal to ask for a passphrase";
        let by_keychain = if keychain { Some(self.carrel.vault.create(None).await) } else { None };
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
            self.carrel.vault.create(Some(&terminal::new_passphrase().await?)).await?
        } else if keeping == Keeping::Optional {
            self.display.note(&format!(
                "{NO_WAY}, so nothing is kept. To keep chats, set CARREL_PASSPHRASE."
            ));
            return self.carrel.vault.use_passing();
        } else {
            return Err(Error::failed(format!("{NO_WAY}. Set CARREL_PASSPHRASE")));
        };
        self.display.note(&format!("Made a new vault. {}\n", code_to_save(&code)));
        Ok(())
    }
}

pub(super) fn code_to_save(code: &str) -> String {
    format!(
        "Write down its recovery code:\n\n    {code}\n\nThen run `carrel vault recovery-code --saved`."
    )
}
