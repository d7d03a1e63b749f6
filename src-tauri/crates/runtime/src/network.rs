//! The Offline switch, and the list of every connection that the app has made.
//!
//! Downloads need no vault, so theirs are listed in a plain file. The name of a user's own server
//! is private, and is listed in the vault.

use std::{
    fs,
    io::{self, Write},
    sync::{Arc, Weak},
    time::{SystemTime, UNIX_EPOCH},
};

use carrel_error::Result;
use carrel_job::Job;
use carrel_models::Hub;
use carrel_network::Gate;
use carrel_vault::Vault;
use serde::Serialize;
use specta::Type;
use tokio_util::sync::CancellationToken;

use crate::home::Home;

const LIST: &str = "connections.log";
/// Connections to one host that are closer than this share a row.
const ONE_VISIT_SECONDS: i64 = 600;

/// The connections to one host, for one purpose, that followed one another within minutes.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Connection {
    pub host: String,
    /// Whether a chat sent its text there. If not, a model was downloaded.
    pub for_chat: bool,
    /// Of the first, in seconds since the Unix epoch.
    pub made_at: i64,
    pub count: usize,
}

#[derive(Debug)]
struct Listing {
    home: Home,
    /// Weak, so that a connection that hangs keeps no key past a lock.
    vault: Option<Weak<Vault>>,
    stop: CancellationToken,
}

impl Gate for Listing {
    fn is_shut(&self) -> bool {
        self.stop.is_cancelled() || self.home.preferences().offline
    }

    fn record(&self, host: &str) -> io::Result<()> {
        if let Some(vault) = &self.vault {
            let vault = vault.upgrade().ok_or_else(|| io::Error::other("the vault is locked"))?;
            return vault.record_connection(host).map_err(io::Error::other);
        }
        let home = self.home.made().map_err(io::Error::other)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let mut list = fs::File::options().create(true).append(true).open(home.join(LIST))?;
        list.write_all(format!("{now} {host}\n").as_bytes())
    }
}

impl Home {
    /// Newest first. Those of chats are in `vault`, if it is open.
    pub fn connections(&self, vault: Option<&Vault>) -> Result<Vec<Connection>> {
        let list = fs::read_to_string(self.path().join(LIST)).unwrap_or_default();
        let downloads = list.lines().filter_map(|line| {
            let (time, host) = line.split_once(' ')?;
            Some((time.parse().ok()?, host.to_owned(), false))
        });
        let chats = vault.map(Vault::connections).transpose()?;
        let chats = chats.into_iter().flatten().map(|(host, time)| (time, host, true));
        let mut all = Vec::from_iter(downloads.chain(chats));
        all.sort();

        let mut rows = Vec::<Connection>::new();
        for (made_at, host, for_chat) in all {
            let mut recent = rows
                .iter_mut()
                .rev()
                .take_while(|row| made_at.saturating_sub(row.made_at) < ONE_VISIT_SECONDS);
            match recent.find(|row| (&row.host, row.for_chat) == (&host, for_chat)) {
                Some(row) => row.count += 1,
                None => rows.push(Connection { host, for_chat, made_at, count: 1 }),
            }
        }
        rows.reverse();
        Ok(rows)
    }

    pub(crate) fn hub(&self) -> Hub {
        let (home, stop) = (self.clone(), CancellationToken::new());
        Hub::from_env(Arc::new(Listing { home, vault: None, stop }))
    }

    /// Lists its connections in `vault`. Stopping `job` hangs up, also on a server that is silent.
    pub fn gate_for_chats(&self, vault: &Arc<Vault>, job: &Job) -> Arc<dyn Gate> {
        let vault = Some(Arc::downgrade(vault));
        Arc::new(Listing { home: self.clone(), vault, stop: job.stop.clone() })
    }
}
