//! Changing the ways into an open vault: its passphrase, its recovery code and its master key.

use std::fs::File;

use rusqlite::Connection;

use crate::{RecoveryCode, Result, Unlock, Vault, VaultError, database, keys::Key, snapshots};

impl Vault {
    /// Adds a passphrase, or replaces the old one. The other slots stay as they are.
    pub fn set_passphrase(&self, passphrase: &str) -> Result<()> {
        let (folder, mut keys) = self.hold_keys()?;
        keys.set_passphrase(&self.master(), passphrase)?;
        keys.write(folder.path)
    }

    /// Fails unless `secret` is the passphrase or the recovery code.
    pub fn confirm(&self, secret: &str) -> Result<()> {
        self.hold_keys()?.1.unlock(Unlock::Secret(secret)).map(drop)
    }

    /// Makes the passphrase the way in. While the keychain has a slot, a lock would open by itself.
    pub fn leave_keychain(&self) -> Result<()> {
        let (folder, keys) = self.hold_keys()?;
        keys.leave_keychain(folder.path)
    }

    /// The recovery code, until its owner has said that it is saved.
    pub fn owed_recovery_code(&self) -> Result<Option<RecoveryCode>> {
        if self.folder().is_none() {
            return Ok(None);
        }
        Ok(self.hold_keys()?.1.owed_code(&self.master()))
    }

    /// From now on, the code can't be had from the vault.
    pub fn settle_recovery_code(&self) -> Result<()> {
        let (folder, mut keys) = self.hold_keys()?;
        keys.settle_code();
        keys.write(folder.path)
    }

    /// Ends the old code. The new one is owed.
    pub fn renew_recovery_code(&self) -> Result<RecoveryCode> {
        let (folder, mut keys) = self.hold_keys()?;
        let code = keys.renew_code(&self.master())?;
        keys.write(folder.path)?;
        Ok(code)
    }

    /// Encrypts the vault anew, so that no earlier key file, backup or code opens it. A vault that
    /// has a passphrase takes one here, the same or another. The new recovery code is owed.
    pub fn change_master_key(&self, passphrase: Option<&str>) -> Result<RecoveryCode> {
        let (folder, keys) = self.hold_keys()?;
        self.presence.as_ref().ok_or(VaultError::Missing)?.ensure_alone(&folder)?;
        let new_master = Key::random()?;
        let (new_keys, code) = keys.for_new_master(&new_master, passphrase)?;

        let (mut db, mut master) = (self.db(), self.master());
        // Earlier backups hold the snapshots' keys too.
        snapshots::drop_cache(folder.path)?;
        db.execute_batch("DELETE FROM snapshots")?;
        let new = folder.begin_replacing()?;
        let path = new.path.join(database::NAME);
        File::create(&path)?;
        database::copy(&db, &path, &new_master, || ())?;
        if !database::is_sound(&new.path, &new_master)? {
            return Err(VaultError::Damaged);
        }

        *db = Connection::open_in_memory()?;
        if let Err(error) = new.commit(&new_keys) {
            *db = database::open(folder.path, &master)?;
            return Err(error);
        }
        *master = new_master;
        *db = database::open(folder.path, &master)?;
        Ok(code)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{
        Scope,
        documents::tests::document,
        vault::tests::{PASSPHRASE, new_vault, open},
    };

    #[test]
    fn a_new_passphrase_ends_the_old_one_and_keeps_the_code() {
        let (folder, vault, code) = new_vault();
        assert!(matches!(vault.set_passphrase("short"), Err(VaultError::ShortPassphrase(8))));
        vault.set_passphrase("another passphrase").unwrap();
        assert!(matches!(open(&folder, PASSPHRASE), Err(VaultError::WrongSecret)));
        assert!(open(&folder, "another passphrase").is_ok() && open(&folder, &code).is_ok());
    }

    #[test]
    fn a_code_is_owed_across_restarts_until_it_is_settled_and_a_new_one_ends_it() {
        let (folder, vault, code) = new_vault();
        let owed = |code: &str| {
            open(&folder, code).unwrap().owed_recovery_code().unwrap().map(|it| it.reveal())
        };
        assert_eq!(owed(&code), Some(code.clone()));
        vault.settle_recovery_code().unwrap();
        assert_eq!(owed(&code), None);

        let new = vault.renew_recovery_code().unwrap().reveal();
        assert_eq!(owed(&new), Some(new));
        assert!(matches!(open(&folder, &code), Err(VaultError::WrongSecret)));
    }

    #[test]
    fn a_new_master_key_keeps_everything_and_shuts_out_the_old_key_file() {
        let (folder, vault, old_code) = new_vault();
        let names = ["c", "a", "d", "b", "e"];
        let added = names.map(|name| vault.add_document(&document(name, &[name])).unwrap());
        let matter = vault.create_collection("Matter").unwrap();
        vault.add_to_collection(&matter, &added).unwrap();
        let (keys, old_keys) = (folder.path().join("keys"), fs::read(folder.path().join("keys")));

        let other = open(&folder, &old_code).unwrap();
        assert!(matches!(vault.change_master_key(Some(PASSPHRASE)), Err(VaultError::InUse)));
        drop(other);
        assert!(matches!(vault.change_master_key(None), Err(VaultError::PassphraseForNewKey)));
        assert!(matches!(
            vault.change_master_key(Some(&old_code)),
            Err(VaultError::CodeAsPassphrase)
        ));
        let code = vault.change_master_key(Some(PASSPHRASE)).unwrap().reveal();
        vault.create_chat(&[]).unwrap();

        for secret in [PASSPHRASE, &code] {
            let vault = open(&folder, secret).unwrap();
            assert_eq!(vault.collection_documents(&matter).unwrap(), added);
            assert_eq!(vault.chats().unwrap().len(), 1);
            let found =
                vault.match_words(carrel_text::Words::Any(&["d".into()]), Scope::Vault, 9).unwrap();
            assert_eq!(found.len(), 1);
        }
        assert!(matches!(open(&folder, &old_code), Err(VaultError::WrongSecret)));
        fs::write(keys, old_keys.unwrap()).unwrap();
        assert!(matches!(open(&folder, &old_code), Err(VaultError::Damaged)));
    }
}
