use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use carrel_network::BadProxy;

use crate::Engine;

pub(crate) type Result<T> = std::result::Result<T, ModelError>;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("Stopped. A download goes on from here the next time.")]
    Stopped,

    #[error(
        "Carrel is offline, so it downloads nothing. Turn Offline off in the window, or with `carrel network online`."
    )]
    Offline,

    /// The hub answered 401, 403 or 404.
    #[error(
        "The hub refused {repository} (HTTP {status}). Check the name, set HF_TOKEN if the model \
         is gated or private, or choose another model."
    )]
    Refused { repository: String, status: u16 },

    /// The hub asked for a longer wait than is worth watching, or for too many.
    #[error(
        "The hub is too busy, and asks for a wait. Try again in {}; what has arrived is kept.",
        in_words(*.wait)
    )]
    RateLimited { wait: Duration },

    #[error(transparent)]
    Proxy(#[from] BadProxy),

    #[error(
        "Couldn't download from {endpoint}: {cause}. Check the connection, HTTPS_PROXY and \
         HF_ENDPOINT, then try again; what has arrived is kept."
    )]
    Network { endpoint: String, cause: String },

    #[error(
        "The hub sent a {file} with the wrong {property}, so it was not used. Try again, and check \
         that no proxy or mirror alters downloads."
    )]
    Mismatch { file: String, property: &'static str },

    #[error(
        "This needs {:.2} GB of disk space in {}, and {:.2} GB is free. Free some space, or set \
         CARREL_MODELS to a folder on another disk.",
        *.needed as f64 / 1e9, .folder.display(), *.free as f64 / 1e9
    )]
    NoSpace { folder: PathBuf, needed: u64, free: u64 },

    #[error(
        "There is no model called {name}. Give an id from `carrel models list`, a GGUF file, a \
         model folder, or a hub repository as owner/name."
    )]
    Unknown { name: String },

    #[error("{id} isn't installed. `carrel models list` shows the models that are.")]
    NotInstalled { id: String },

    #[error("No other revision of {id} is kept. One is, after `carrel models update`.")]
    NoEarlier { id: String },
    #[error("The id {id} is taken. Choose another, or remove the model that has it.")]
    Taken { id: String },

    #[error(
        "\"{id}\" can't be a model's id. Use up to 100 lower-case letters, digits, dots, \
         underscores and single hyphens, starting with a letter or digit."
    )]
    BadId { id: String },

    #[error("\"{given}\" isn't one of {choices}.")]
    BadChoice { given: String, choices: String },

    #[error("{name} runs only on the {engine} engine. Use --engine {engine}, or another model.")]
    WrongEngine { name: String, engine: Engine },

    #[error(
        "The precision of {} is already set. Import it without a precision, or import the \
         original safetensors model.", .path.display()
    )]
    FixedPrecision { path: PathBuf },

    #[error(
        "The model at {} is corrupt or incomplete: {fault}. Remove it, then download or import it \
         again.", .path.display()
    )]
    Corrupt { path: PathBuf, fault: String },

    #[error("Carrel doesn't support {what}. {remedy}.")]
    Unsupported { what: String, remedy: &'static str },

    #[error("{} was written by a newer Carrel (format {version}). Update Carrel.", .path.display())]
    Newer { path: PathBuf, version: u64 },

    #[error("Couldn't use {}: {cause}. Check the disk and the permissions.", .path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl From<ModelError> for carrel_error::Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Stopped => Self::stopped(),
            ModelError::Refused { .. } => Self::new(carrel_error::ErrorCode::ModelRefused, error),
            _ => Self::failed(error),
        }
    }
}

impl ModelError {
    pub(crate) fn corrupt(path: &Path, fault: impl Into<String>) -> Self {
        Self::Corrupt { path: path.into(), fault: fault.into() }
    }

    /// A model that may be sound, but which our own conversion would get wrong.
    pub(crate) fn unconvertible(what: impl Into<String>) -> Self {
        let what = format!("converting {}", what.into());
        Self::Unsupported { what, remedy: "Use a ready-made GGUF file or MLX folder of this model" }
    }
}

/// Rounded up, so that nobody comes back too early.
fn in_words(wait: Duration) -> String {
    match wait.as_secs().div_ceil(60) {
        0 | 1 => "a minute".into(),
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes @ ..2880 => format!("{} hours", minutes.div_ceil(60)),
        minutes => format!("{} days", minutes.div_ceil(1440)),
    }
}

/// Names the file in an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| ModelError::Io { path: path.into(), cause })
    }
}
