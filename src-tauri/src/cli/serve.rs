//! `serve`.

use std::{sync::Arc, time::Duration};

use carrel_core::{Error, Options, Result};
use carrel_server::{Server, Token};
use serde_json::json;

use super::Cli;

impl Cli<'_> {
    /// Runs until Ctrl-C.
    pub(super) async fn serve(&self, port: u16, new_token: bool, options: Options) -> Result<()> {
        let unusable = |error| {
            Error::failed(format!("Port {port} can't be used: {error}. Choose another with --port"))
        };
        let listener = carrel_server::listen(port).await.map_err(unusable)?;
        let url = format!("http://{}/v1", listener.local_addr().map_err(unusable)?);
        let token = Token::of(self.carrel, new_token)?;
        self.carrel.runtime.load_model(&options, &self.job).await?;
        self.print(&json!({ "url": url, "token": token.reveal() }), || {
            format!("Base URL  {url}\nAPI key   {}\n\nCtrl-C stops the server.", token.reveal())
        })?;

        let rest_when_idle = async {
            loop {
                tokio::time::sleep(Duration::from_secs(3)).await;
                self.carrel.vault.hibernate_if_idle(false);
            }
        };
        let server = Server { carrel: Arc::clone(self.carrel), options, token };
        tokio::select! {
            ended = server.run(listener) => ended.map_err(unusable),
            never = rest_when_idle => never,
            // Without waiting for a reply that is being written.
            _ = tokio::signal::ctrl_c() => carrel_worker::exit_now(0),
        }
    }
}
