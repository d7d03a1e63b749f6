//! The system keychain: Keychain on macOS, the Secret Service on Linux, Credentials on Windows.
//!
//! It holds a random key that wraps the master key, so its entry is useless without the key file.

use data_encoding::HEXLOWER;
use keyring::Entry;
use zeroize::Zeroizing;

use super::Key;
use crate::{Result, VaultError};

const SERVICE: &str = "Carrel";

pub fn keychain_available() -> bool {
    Entry::store_status().is_ok()
}

/// Stores a key that opens nothing, fetches it and deletes it. The error is the cause alone.
pub fn try_keychain() -> std::result::Result<(), String> {
    let round_trip = || {
        let (id, key) = (super::key::random_id()?, Key::random()?);
        store(&id, &key)?;
        let fetched = fetch(&id);
        forget(&id);
        Ok(fetched?.bytes() == key.bytes())
    };
    match round_trip() {
        Ok(true) => Ok(()),
        Ok(false) => Err("it gave another back".into()),
        Err(VaultError::Keychain(cause)) => Err(cause),
        Err(error) => Err(error.to_string()),
    }
}

// As text, because some Secret Service implementations mangle other bytes.
pub(super) fn store(vault_id: &str, key: &Key) -> Result<()> {
    let text = Zeroizing::new(HEXLOWER.encode(key.bytes()));
    Entry::new(SERVICE, vault_id).and_then(|entry| entry.set_password(&text)).map_err(failed)
}

pub(super) fn fetch(vault_id: &str) -> Result<Key> {
    let text =
        Entry::new(SERVICE, vault_id).and_then(|entry| entry.get_password()).map_err(failed)?;
    let bytes = HEXLOWER.decode(Zeroizing::new(text).as_bytes()).map(Zeroizing::new);
    let key = bytes.ok().and_then(|bytes| Key::from_bytes(&bytes));
    key.ok_or_else(|| VaultError::Keychain("its entry for this vault is damaged".into()))
}

/// Failure leaves an entry that opens nothing, since its slot is gone.
pub(super) fn forget(vault_id: &str) {
    Entry::new(SERVICE, vault_id).and_then(|entry| entry.delete_credential()).ok();
}

fn failed(error: keyring::Error) -> VaultError {
    VaultError::Keychain(match error {
        keyring::Error::NoEntry => "it holds no key for this vault".into(),
        keyring::Error::NoDefaultStore => "none is running".into(),
        error => error.to_string(),
    })
}
