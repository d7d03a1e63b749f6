//! The app's state, and where its folders are.

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use carrel_documents::Reader;
use carrel_models::Store;
use carrel_vault::Vault;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use zeroize::Zeroizing;

use crate::{
    Error, Result, governor::Governor, imports::Imports, runner::Slot, search::Finder,
    viewer::LastOriginal,
};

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

pub(crate) enum Access {
    /// Not opened yet.
    Closed,
    /// `vault` is `stored`, except in a temporary chat. `locking` is cancelled when the user locks
    /// it, or changes from the one to the other.
    Open { vault: Arc<Vault>, stored: Arc<Vault>, locking: CancellationToken },
    /// By the user, so nothing but the user opens it again.
    Locked,
}

/// Its async methods need tokio's runtime, and its others may wait briefly on the disk.
pub struct Carrel {
    pub(crate) config: Config,
    pub(crate) access: watch::Sender<Access>,
    pub(crate) reader: Reader,
    pub(crate) imports: Imports,
    pub(crate) store: Store,
    pub(crate) slot: Slot,
    pub(crate) governor: Governor,
    pub(crate) finder: Finder,
    pub(crate) last_original: LastOriginal,
}

impl Carrel {
    /// Touches no file and starts no worker.
    pub fn new(config: Config) -> Self {
        Self {
            access: watch::Sender::new(Access::Closed),
            reader: Reader::new(config.workers.clone()),
            imports: Imports::default(),
            store: Store::new(config.models.clone()),
            slot: Slot::new(),
            governor: Governor::new(),
            finder: Finder::new(Store::new(config.models.clone()), config.workers.clone()),
            last_original: LastOriginal::default(),
            config,
        }
    }

    /// The data folder, which is made if it is missing.
    pub fn home(&self) -> Result<&Path> {
        carrel_vault::create_folder(&self.config.home)?;
        Ok(&self.config.home)
    }

    /// The vault that chats and documents go into.
    pub(crate) fn vault(&self) -> Result<Arc<Vault>> {
        self.vaults().map(|[vault, _]| vault)
    }

    /// The one with the settings and the keys, in a temporary chat too.
    pub(crate) fn stored_vault(&self) -> Result<Arc<Vault>> {
        self.vaults().map(|[_, stored]| stored)
    }

    fn vaults(&self) -> Result<[Arc<Vault>; 2]> {
        match &*self.access.borrow() {
            Access::Open { vault, stored, .. } => Ok([vault, stored].map(Arc::clone)),
            Access::Closed | Access::Locked => {
                Err(Error::failed("The vault is locked. Unlock it first"))
            }
        }
    }
}

impl std::fmt::Debug for Carrel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Carrel").field("config", &self.config).finish_non_exhaustive()
    }
}

/// Runs slow, blocking work off the runtime's threads.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) => match error.try_into_panic() {
            Ok(panic) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and will drop this task.
            Err(_) => std::future::pending().await,
        },
    }
}
