//! The Hugging Face hub: what a repository holds, and its files.

mod download;
mod rate_limit;
#[cfg(test)]
mod tests;
mod transfer;

use std::{env, fmt, sync::Arc, time::Duration};

use carrel_network::{BadProxy, Gate, Route};
use serde::{Deserialize, de::DeserializeOwned};

use self::transfer::{Attempts, Fault, Transfer};
use crate::{
    catalog::{RemoteFile, Source},
    checkpoint, disk,
    error::{ModelError, Result},
    progress::Meter,
};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const MAX_JSON_BYTES: usize = 32 << 20;

/// Where models come from. Making one opens no connection.
#[derive(Clone)]
pub struct Hub {
    endpoint: String,
    token: Option<String>,
    /// A bad proxy is an error only once a request needs it.
    route: std::result::Result<Route, BadProxy>,
    /// How long a connection may be silent before it counts as dropped.
    stall: Duration,
    /// The pause after a first failure. It doubles while failures bring no progress.
    pause: Duration,
    /// How many failures in a row end a download.
    max_failures: u32,
}

/// A repository's wanted files at one commit.
pub(crate) struct Snapshot {
    pub repository: String,
    pub revision: String,
    pub files: Vec<RemoteFile>,
}

impl Snapshot {
    pub fn bytes(&self) -> u64 {
        self.files.iter().fold(0, |sum, file| sum.saturating_add(file.bytes))
    }

    fn path_of(&self, file: &str) -> String {
        format!("{}/resolve/{}/{file}", self.repository, self.revision)
    }
}

impl Hub {
    /// Honours `HF_ENDPOINT`, `HF_TOKEN` and the proxy's variables.
    pub fn from_env(gate: Arc<dyn Gate>) -> Self {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.into());
        Self::new(&endpoint, variable("HF_TOKEN"), Route::by_environment(gate))
    }

    /// A hub that is reached directly, whatever the environment says.
    #[cfg(test)]
    pub(crate) fn at(endpoint: &str, token: Option<String>) -> Self {
        Self::new(endpoint, token, Ok(Route::direct(Arc::new(crate::fixture::OpenGate))))
    }

    fn new(
        endpoint: &str,
        token: Option<String>,
        route: std::result::Result<Route, BadProxy>,
    ) -> Self {
        Self {
            endpoint: endpoint.trim_end_matches('/').into(),
            token,
            route,
            stall: Duration::from_secs(60),
            pause: Duration::from_millis(500),
            max_failures: 5,
        }
    }

    /// For a download that other work waits for and can do without: it hardly retries.
    pub fn impatient(self) -> Self {
        Self { max_failures: 2, ..self }
    }

    /// Fills in what the catalog leaves open. A fully pinned source needs no request.
    pub(crate) fn snapshot(&self, source: &Source, meter: &mut Meter) -> Result<Snapshot> {
        let repository = source.repository.clone();
        let revision = match &source.revision {
            Some(revision) => revision.clone(),
            None => self.latest_revision(&repository, meter)?,
        };
        let mut files = source.files.clone();
        if files.is_empty() {
            files = self.tree(&repository, &revision, meter)?;
            files.retain(|file| checkpoint::is_part(&file.name));
        } else if files.iter().any(|file| file.sha256.is_none()) {
            let tree = self.tree(&repository, &revision, meter)?;
            for file in files.iter_mut().filter(|file| file.sha256.is_none()) {
                let missing =
                    || ModelError::Refused { repository: repository.clone(), status: 404 };
                *file = tree.iter().find(|it| it.name == file.name).ok_or_else(missing)?.clone();
            }
        }
        Ok(Snapshot { repository, revision, files })
    }

    pub(crate) fn config(&self, of: &Snapshot, meter: &mut Meter) -> Result<serde_json::Value> {
        self.json(&of.repository, &of.path_of(checkpoint::CONFIG), meter)
    }

    fn latest_revision(&self, repository: &str, meter: &mut Meter) -> Result<String> {
        #[derive(Deserialize)]
        struct Commit {
            sha: String,
        }
        let path = format!("api/models/{repository}/revision/main");
        let Commit { sha } = self.json(repository, &path, meter)?;
        if sha.len() < 40 || !sha.bytes().all(|c| c.is_ascii_hexdigit()) {
            return Err(self.failure("it named no commit"));
        }
        Ok(sha)
    }

    fn tree(&self, repository: &str, revision: &str, meter: &mut Meter) -> Result<Vec<RemoteFile>> {
        #[derive(Deserialize)]
        struct Item {
            r#type: String,
            path: String,
            #[serde(default)]
            size: u64,
            lfs: Option<LargeFile>,
        }
        #[derive(Deserialize)]
        struct LargeFile {
            oid: String,
        }
        let path = format!("api/models/{repository}/tree/{revision}");
        let items: Vec<Item> = self.json(repository, &path, meter)?;
        Ok(items
            .into_iter()
            .filter(|item| item.r#type == "file" && disk::is_plain_name(&item.path))
            .map(|item| RemoteFile {
                name: item.path,
                bytes: item.size,
                sha256: item.lfs.map(|large| large.oid),
            })
            .collect())
    }

    fn json<T: DeserializeOwned>(
        &self,
        repository: &str,
        path: &str,
        meter: &mut Meter,
    ) -> Result<T> {
        let mut attempts = Attempts::new(self);
        let body = loop {
            match self.read(repository, path, meter) {
                Ok(body) => break body,
                Err(fault) => attempts.pause_after(fault, meter)?,
            }
        };
        serde_json::from_slice(&body)
            .map_err(|error| self.failure(format!("its answer isn't the expected JSON ({error})")))
    }

    fn read(
        &self,
        repository: &str,
        path: &str,
        meter: &mut Meter,
    ) -> std::result::Result<Vec<u8>, Fault> {
        let transfer = Transfer::start(self, repository, path, 0, meter)?;
        let mut body = Vec::new();
        while let Some(chunk) = transfer.next(meter)? {
            body.extend(chunk);
            if body.len() > MAX_JSON_BYTES {
                return Err(self.failure("its answer is too long for a listing").into());
            }
        }
        Ok(body)
    }

    fn is_offline(&self) -> bool {
        self.route.as_ref().is_ok_and(Route::is_shut)
    }

    fn failure(&self, cause: impl Into<String>) -> ModelError {
        ModelError::Network { endpoint: self.host().into(), cause: cause.into() }
    }

    /// The endpoint without its scheme, or any password in it.
    fn host(&self) -> &str {
        let address = self.endpoint.split_once("://").map_or(&*self.endpoint, |(_, rest)| rest);
        address.rsplit_once('@').map_or(address, |(_, host)| host)
    }
}

impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hub").field("host", &self.host()).finish_non_exhaustive()
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
