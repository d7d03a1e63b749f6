//! `network`.

use std::time::{SystemTime, UNIX_EPOCH};

use carrel_core::{Connection, Preferences, Result, VaultState};
use serde_json::json;

use super::{Cli, access::Keeping, arguments::Network, wording};

impl Cli<'_> {
    pub(super) async fn network(&self, command: Network) -> Result<()> {
        let offline = match command {
            Network::List => return self.connections().await,
            Network::Offline => true,
            Network::Online => false,
        };
        self.carrel
            .runtime
            .set_preferences(Preferences { offline, ..self.carrel.runtime.home.preferences() })?;
        self.print(&json!({ "offline": offline }), || state(offline).into())
    }

    async fn connections(&self) -> Result<()> {
        if let VaultState::Locked { .. } = self.carrel.vault.state().await? {
            self.open_vault(Keeping::Needed).await?;
        }
        let (connections, offline) =
            (self.carrel.vault.connections()?, self.carrel.runtime.home.preferences().offline);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let row = |Connection { host, for_chat, made_at, count }: &Connection| {
            let purpose = if *for_chat { "a chat's text" } else { "a model's download" };
            let age = wording::ago(now.saturating_sub_signed(*made_at));
            [age, host.clone(), purpose.into(), wording::count(*count as u32, "connection")]
        };
        self.print(
            &json!({ "offline": offline, "connections": connections }),
            || match &connections[..] {
                [] => format!("No connection has been made. {}", state(offline)),
                all => wording::table(all.iter().map(row)) + state(offline),
            },
        )
    }
}

fn state(offline: bool) -> &'static str {
    if offline { "Carrel is offline." } else { wording::SENTENCES.when_carrel_connects }
}
