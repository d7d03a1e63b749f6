//! Who answers in a chat: the model in use, one of its own, or the user's server.

use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_runtime::{Remote, Server};

use super::Chats;
use crate::api::ChatSetup;

const LAST_SERVER: &str = "last server";
const LEAST_CONTEXT: usize = 2048;

impl Chats {
    /// With no `key`, the one that was last given for that server stays. An empty one is none.
    pub fn set_setup(&self, id: &str, mut setup: ChatSetup, key: Option<&str>) -> Result<()> {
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
        Ok(vault.set_chat_setup(id, &serde_json::to_string(&setup).map_err(Error::failed)?)?)
    }

    /// To offer to another chat, which uses it only if it is set to.
    pub fn last_server(&self) -> Result<Option<Server>> {
        Ok(self.access.vault()?.decoded_setting(LAST_SERVER)?)
    }

    /// Stopping `job` hangs up, also on a server that is silent.
    pub(crate) fn remote(&self, server: &Server, job: &Job) -> Result<Remote> {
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
