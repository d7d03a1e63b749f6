//! The data folder's plain files: those that hold before the vault is open, and without one.

use std::{
    collections::BTreeMap,
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use carrel_error::{Error, Result};
use carrel_models::Engine;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{limit::APPLE_SILICON, settings::Preferences};

const PREFERENCES: &str = "preferences.json";

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    /// The folder may not be there yet.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder, which is made if it is missing.
    pub fn made(&self) -> Result<&Path> {
        carrel_vault::create_folder(&self.0)?;
        Ok(&self.0)
    }

    /// Read anew each time, because another process may have changed them. A file that is there and
    /// doesn't plainly say "online" may have said "offline".
    pub fn preferences(&self) -> Preferences {
        let json = match fs::read(self.0.join(PREFERENCES)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Preferences::default(),
            json => serde_json::from_slice::<Value>(&json.unwrap_or_default()).unwrap_or_default(),
        };
        let offline = json["offline"] != false;
        Preferences { offline, ..serde_json::from_value(json).unwrap_or_default() }
    }

    /// The engine that runs a model unless another is named.
    pub fn engine(&self) -> Engine {
        self.preferences().engine.unwrap_or(if APPLE_SILICON { Engine::Mlx } else { Engine::Llama })
    }

    /// What was found out about this machine. It can be found out again, so a damaged file is an
    /// empty one.
    pub(crate) fn remembered<T: DeserializeOwned>(&self, file: &str) -> BTreeMap<String, T> {
        serde_json::from_slice(&fs::read(self.0.join(file)).unwrap_or_default()).unwrap_or_default()
    }

    /// Does nothing where there is no data folder yet.
    pub(crate) fn remember(&self, file: &str, key: &str, value: &impl Serialize) {
        let (mut all, value) = (self.remembered::<Value>(file), json!(value));
        if all.insert(key.into(), value.clone()) != Some(value) && self.0.exists() {
            self.write_file(file, json!(all).to_string().as_bytes()).ok();
        }
    }

    pub(crate) fn set_preferences(&self, preferences: Preferences) -> Result<()> {
        self.write_file(PREFERENCES, &serde_json::to_vec(&preferences).map_err(Error::failed)?)
    }

    /// Replaces a file in one step. Only its owner can read it.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let written = tempfile::NamedTempFile::new_in(self.made()?).and_then(|mut file| {
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            Ok(file.persist(self.0.join(name))?)
        });
        written
            .map(drop)
            .map_err(|error| Error::failed(format!("The choice can't be saved: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_damage_to_the_preferences_turns_offline_off() {
        let home = tempfile::TempDir::new().unwrap();
        let is_offline = |bytes: &[u8]| {
            fs::write(home.path().join(PREFERENCES), bytes).unwrap();
            Home::new(home.path().into()).preferences().offline
        };
        assert!(!Home::new(home.path().into()).preferences().offline);
        assert!(!is_offline(&serde_json::to_vec(&Preferences::default()).unwrap()));

        let sound =
            serde_json::to_vec(&Preferences { offline: true, ..Preferences::default() }).unwrap();
        for at in 0..sound.len() {
            let mut flipped = sound.clone();
            flipped[at] ^= 1;
            assert!(is_offline(&sound[..at]) && is_offline(&flipped), "{at}");
        }
    }
}
