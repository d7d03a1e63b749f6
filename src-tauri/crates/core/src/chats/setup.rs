//! Who answers in a chat or a table: the model in use, one of its own, or the user's server.

use carrel_answer::Author;
use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_runtime::{LocalAuthor, Options, Remote, RemoteAuthor, Server};
use carrel_vault::Owners;

use super::Chats;
use crate::{api::ChatSetup, stored::encode};

const LAST_SERVER: &str = "last server";
const LEAST_CONTEXT: usize = 2048;

impl Chats {
    /// With no `key`, the one that was last given for that server stays. An empty one is none.
    pub fn set_setup(&self, id: &str, setup: ChatSetup, key: Option<&str>) -> Result<()> {
        let setup = self.accept_setup(setup, key)?;
        Ok(self.access.vault()?.set_chat_setup(id, &encode(&setup))?)
    }

    /// Tidies and checks it, and keeps its server's key.
    pub(crate) fn accept_setup(
        &self,
        mut setup: ChatSetup,
        key: Option<&str>,
    ) -> Result<ChatSetup> {
        let vault = self.access.vault()?;
        setup.instructions = setup.instructions.trim().into();
        if let Some(model) =
            setup.model.as_deref().filter(|model| !self.runtime.models.is_installed(model))
        {
            return Err(Error::failed(format!("{model} is not installed. Download it first")));
        }
        if let Some(server) = &mut setup.server {
            (server.url, server.model) = (server.url.trim().into(), server.model.trim().into());
            self.remote(server, &Job::silent())?;
            if server.context < LEAST_CONTEXT {
                return Err(Error::failed(format!(
                    "A server's context must hold at least {LEAST_CONTEXT} tokens"
                )));
            }
            vault
                .set_setting(LAST_SERVER, &serde_json::to_string(server).map_err(Error::failed)?)?;
            if let Some(key) = key {
                vault.set_setting(
                    &key_name(server),
                    &serde_json::Value::from(key.trim()).to_string(),
                )?;
            }
        }
        Ok(setup)
    }

    /// With no `owners`, a model on this computer saves only what it has read of whole documents.
    pub(crate) fn author(
        &self,
        setup: &ChatSetup,
        options: &Options,
        owners: Option<Owners>,
        job: &Job,
    ) -> Result<Box<dyn Author>> {
        Ok(match setup.apply(options) {
            (options, Some(server)) => {
                Box::new(RemoteAuthor::new(server.clone(), self.remote(server, job)?, options))
            }
            (options, None) => {
                let (runtime, vault) = (self.runtime.clone(), self.access.vault()?);
                Box::new(LocalAuthor::new(runtime, vault, owners, options, job.clone()))
            }
        })
    }

    /// To offer to another chat, which uses it only if it is set to.
    pub fn last_server(&self) -> Result<Option<Server>> {
        Ok(self.access.vault()?.decoded_setting(LAST_SERVER)?)
    }

    /// Stopping `job` hangs up, also on a server that is silent.
    fn remote(&self, server: &Server, job: &Job) -> Result<Remote> {
        let key = self.access.vault()?.decoded_setting(&key_name(server))?;
        Ok(Remote::new(
            &server.url,
            key.filter(|key: &String| !key.is_empty()),
            self.runtime.home.gate_for_chats(&self.access.stored_vault()?, job),
        )?)
    }
}

/// A key goes only to the address that it was given for.
fn key_name(server: &Server) -> String {
    format!("key for {}", server.url)
}
