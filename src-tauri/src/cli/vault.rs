//! `vault`.

use std::path::Path;

use carrel_core::{Error, ErrorCode, Restored, Result};
use serde_json::json;

use super::{
    Cli,
    access::{Keeping, code_to_save},
    arguments::Vault,
    terminal,
    wording::{self, SENTENCES},
};

pub(super) const WAY_BACK: &str = "`carrel vault restore FILE` mends it from a backup, and keeps what is newer if it can. With no backup, `carrel vault start-over` moves it aside";

impl Cli<'_> {
    pub(super) async fn vault(&self, command: Vault) -> Result<()> {
        match command {
            Vault::Passphrase => {
                self.open_vault(Keeping::Needed).await?;
                self.carrel.vault.set_passphrase(&terminal::new_passphrase().await?).await?;
                self.print(&json!({}), || {
                    "The passphrase is set. The recovery code stays the same. If the old passphrase has leaked, run `carrel vault rekey` too.".into()
                })
            }
            Vault::Backup { file } => self.back_up(&file).await,
            Vault::Restore { file } => self.restore(&file).await,
            Vault::RecoveryCode { saved, new } => self.recovery_code(saved, new).await,
            Vault::Rekey => self.rekey().await,
            Vault::Check => {
                self.check_vault().await?;
                self.print(&json!({ "sound": true }), || "The vault is sound.".into())
            }
            Vault::StartOver => match self.check_vault().await {
                Err(error) if error.code == ErrorCode::Damaged => {
                    let folder = self.carrel.vault.start_over().await?.unwrap_or_default();
                    self.print(&json!({ "set_aside": folder }), || {
                        format!("The damaged vault is now in {folder}, in the data folder.")
                    })
                }
                checked => checked.and(Err(Error::failed("The vault is sound, so it stays"))),
            },
        }
    }

    async fn check_vault(&self) -> Result<()> {
        self.unlock_vault().await?;
        self.carrel.vault.check().await?;
        self.carrel.vault.state().await.map(drop)
    }

    async fn back_up(&self, file: &Path) -> Result<()> {
        self.unlock_vault().await?;
        self.carrel.vault.back_up(file).await.map_err(|error| match error.code {
            ErrorCode::PassphraseNeeded => {
                Error::failed(format!("{error} `carrel vault passphrase` sets it"))
            }
            _ => error,
        })?;
        self.print(&json!({ "file": file.to_string_lossy() }), || {
            SENTENCES.backup_is_written.into()
        })
    }

    async fn restore(&self, file: &Path) -> Result<()> {
        let secret = match given_passphrase() {
            Some(given) => given,
            None if terminal::can_ask() => {
                terminal::ask_secret("The backup's passphrase or recovery code: ").await?
            }
            None => terminal::read_secret()?,
        };
        let Restored { keys_only, set_aside, outcome } =
            self.carrel.vault.restore(file, &secret).await?;
        let (documents, chats) =
            (self.carrel.library.documents()?.len(), self.carrel.chats.list()?.len());
        let json = json!({ "documents": documents, "chats": chats, "keys_only": keys_only, "set_aside": set_aside });
        self.print(&json, || {
            format!(
                "{outcome} It holds {} and {}.",
                wording::count(documents as u32, "document"),
                wording::count(chats as u32, "chat")
            )
        })
    }

    async fn recovery_code(&self, saved: bool, new: bool) -> Result<()> {
        self.unlock_vault().await?;
        if saved {
            self.carrel.vault.confirm_recovery_code()?;
            return self.print(&json!({}), || "Carrel no longer keeps the recovery code.".into());
        }
        let code = match new {
            true => self.carrel.vault.renew_recovery_code()?,
            false => self.carrel.vault.owed_recovery_code()?.ok_or_else(|| {
                Error::failed("Carrel doesn't keep a code that was saved. `--new` makes a new one")
            })?,
        };
        self.print(&json!({ "recovery_code": code }), || {
            let saving = code_to_save(&code);
            if new { format!("{} {saving}", SENTENCES.old_code_is_void) } else { saving }
        })
    }

    async fn rekey(&self) -> Result<()> {
        self.unlock_vault().await?;
        let passphrase = match self.carrel.vault.has_passphrase()? {
            true => {
                let typed = terminal::new_passphrase().await?;
                if typed.is_empty() { given_passphrase() } else { Some(typed) }
            }
            false => None,
        };
        let code = self.carrel.vault.change_master_key(passphrase.as_deref()).await?;
        self.print(&json!({ "recovery_code": code }), || {
            format!(
                "The vault has a new master key. {} {}",
                SENTENCES.earlier_backups_open,
                code_to_save(&code)
            )
        })
    }
}

fn given_passphrase() -> Option<String> {
    std::env::var("CARREL_PASSPHRASE").ok().filter(|given| !given.is_empty())
}
