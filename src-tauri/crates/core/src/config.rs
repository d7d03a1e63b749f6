//! Where the app's folders are.

use std::{env, path::PathBuf};

use carrel_error::{Error, Result};
use zeroize::Zeroizing;

#[derive(Clone)]
pub struct Config {
    /// Holds the vault and the log.
    pub home: PathBuf,
    pub models: PathBuf,
    /// Holds the `carrel-*` executables.
    pub workers: PathBuf,
    /// Where Linux's `sys` and `proc` are: `/`, or a recording of their sensors.
    pub sensors: PathBuf,
    /// Opens or creates the vault, with no prompt and no keychain.
    pub passphrase: Option<Zeroizing<String>>,
}

impl Config {
    /// Reads the `CARREL_*` variables. An empty one counts as unset.
    pub fn from_env() -> Result<Self> {
        let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual =
            || Some(directories::ProjectDirs::from("", "", "Carrel")?.data_local_dir().to_owned());
        let home = folder("CARREL_HOME")
            .or_else(usual)
            .ok_or_else(|| Error::failed("This account has no home folder. Set CARREL_HOME"))?;
        // Through any link, since the workers lie beside the real file.
        let mut workers = env::current_exe()
            .and_then(|path| path.canonicalize())
            .map_err(|error| Error::failed(format!("Carrel can't find its own folder: {error}")))?;
        workers.pop();
        let passphrase = env::var("CARREL_PASSPHRASE").ok().filter(|value| !value.is_empty());
        Ok(Self {
            models: folder("CARREL_MODELS").unwrap_or_else(|| home.join("models")),
            home,
            workers,
            sensors: folder("CARREL_SENSORS").unwrap_or_else(|| "/".into()),
            passphrase: passphrase.map(Zeroizing::new),
        })
    }
}

impl std::fmt::Debug for Config {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Config").field("home", &self.home).finish_non_exhaustive()
    }
}
