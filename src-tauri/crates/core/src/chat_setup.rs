//! Who answers in a chat: the model in use, one of its own, or the user's server.

use carrel_network::Remote;
use carrel_vault::ChatRow;

use crate::{Carrel, ChatSetup, Error, Options, Result, Server};

const LAST_SERVER: &str = "last server";
const LEAST_CONTEXT: usize = 2048;

impl ChatSetup {
    pub(crate) fn of(chat: &ChatRow) -> Self {
        serde_json::from_str(&chat.setup).unwrap_or_default()
    }

    /// A model that the caller names goes before the chat's own, and before its server.
    pub(crate) fn apply(&self, options: &Options) -> (Options, Option<&Server>) {
        let model = options.model.clone().or_else(|| self.model.clone());
        (
            Options { model, ..options.clone() },
            self.server.as_ref().filter(|_| options.model.is_none()),
        )
    }
}

impl Carrel {
    /// With no `key`, the one that was last given for that server stays. An empty one is none.
    pub fn set_chat_setup(&self, id: &str, mut setup: ChatSetup, key: Option<&str>) -> Result<()> {
        let vault = self.vault()?;
        setup.instructions = setup.instructions.trim().into();
        if let Some(model) = setup.model.as_deref().filter(|model| !self.is_installed(model)) {
            return Err(Error::failed(format!("{model} is not installed. Download it first")));
        }
        if let Some(server) = &mut setup.server {
            (server.url, server.model) = (server.url.trim().into(), server.model.trim().into());
            self.remote(server)?;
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
        Ok(self.vault()?.setting(LAST_SERVER)?.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub(crate) fn remote(&self, server: &Server) -> Result<Remote> {
        let key = self
            .vault()?
            .setting(&key_name(server))?
            .and_then(|json| serde_json::from_str(&json).ok());
        Ok(Remote::new(
            &server.url,
            key.filter(|key: &String| !key.is_empty()),
            self.gate_for_chats()?,
        )?)
    }
}

/// A key goes only to the address that it was given for.
fn key_name(server: &Server) -> String {
    format!("key for {}", server.url)
}
