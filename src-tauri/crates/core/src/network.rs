//! The Offline switch, and the list of every connection that the app has made.
//!
//! Downloads need no vault, so theirs are listed in a plain file. The name of a user's own server
//! is private, and is listed in the vault.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    sync::{Arc, Weak},
    time::{SystemTime, UNIX_EPOCH},
};

use carrel_models::Hub;
use carrel_network::Gate;
use carrel_vault::Vault;

use crate::{Carrel, Connection, Result, settings};

const LIST: &str = "connections.log";
/// Connections to one host that are closer than this share a row.
const ONE_VISIT_SECONDS: i64 = 600;

#[derive(Debug)]
struct Listing {
    home: PathBuf,
    /// Weak, so that a connection that hangs keeps no key past a lock.
    vault: Option<Weak<Vault>>,
}

impl Gate for Listing {
    fn is_shut(&self) -> bool {
        settings::preferences_in(&self.home).offline
    }

    fn record(&self, host: &str) -> io::Result<()> {
        if let Some(vault) = &self.vault {
            let vault = vault.upgrade().ok_or_else(|| io::Error::other("the vault is locked"))?;
            return vault.record_connection(host).map_err(io::Error::other);
        }
        carrel_vault::create_folder(&self.home).map_err(io::Error::other)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let mut list = fs::File::options().create(true).append(true).open(self.home.join(LIST))?;
        list.write_all(format!("{now} {host}\n").as_bytes())
    }
}

impl Carrel {
    /// Newest first. Those of chats are left out unless the vault is open.
    pub fn connections(&self) -> Result<Vec<Connection>> {
        let list = fs::read_to_string(self.config.home.join(LIST)).unwrap_or_default();
        let downloads = list.lines().filter_map(|line| {
            let (time, host) = line.split_once(' ')?;
            Some((time.parse().ok()?, host.to_owned(), false))
        });
        let chats = self.stored_vault().ok().map(|vault| vault.connections()).transpose()?;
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
        Hub::from_env(Arc::new(Listing { home: self.config.home.clone(), vault: None }))
    }

    pub(crate) fn gate_for_chats(&self) -> Result<Arc<dyn Gate>> {
        let vault = Some(Arc::downgrade(&self.stored_vault()?));
        Ok(Arc::new(Listing { home: self.config.home.clone(), vault }))
    }
}
