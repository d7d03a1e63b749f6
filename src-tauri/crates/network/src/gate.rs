//! HTTP clients that ask before each lookup, connection, read and write.

use std::{env, fmt::Debug, io, sync::Arc, time::Duration};

use ureq::{
    Agent, Proxy,
    config::RedirectAuthHeaders,
    http::Uri,
    tls::{RootCerts, TlsConfig, TlsProvider},
};

use crate::{BadProxy, gated::Gated, proxy};

/// The Offline switch, and the list of connections.
pub trait Gate: Debug + Send + Sync + 'static {
    /// Also asked ten times a second, from other threads, while a connection is open.
    fn is_shut(&self) -> bool;

    /// Called before each connection, which is not made if this fails.
    fn record(&self, host: &str) -> io::Result<()>;
}

/// How to reach a server.
#[derive(Debug, Clone)]
pub struct Route {
    gate: Arc<dyn Gate>,
    proxy: Option<Proxy>,
}

impl Route {
    pub fn direct(gate: Arc<dyn Gate>) -> Self {
        Self { gate, proxy: None }
    }

    /// Honours `HTTPS_PROXY`, `ALL_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
    pub fn by_environment(gate: Arc<dyn Gate>) -> Result<Self, BadProxy> {
        Ok(Self { gate, proxy: proxy::named_by(env::var_os)? })
    }

    pub fn is_shut(&self) -> bool {
        self.gate.is_shut()
    }

    /// A connection that is silent for `stall` counts as dropped.
    pub fn agent(&self, stall: Duration) -> Agent {
        let tls = TlsConfig::builder()
            .provider(TlsProvider::NativeTls)
            .root_certs(RootCerts::PlatformVerifier)
            .build();
        let connecting = Some((stall / 4).min(Duration::from_secs(15)));
        let config = Agent::config_builder()
            .tls_config(tls)
            .proxy(self.proxy.clone())
            .user_agent(concat!("carrel/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // The hub redirects large files to a storage host, which must not see the token.
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_resolve(connecting)
            .timeout_connect(connecting)
            .timeout_per_read(Some(stall))
            .timeout_per_write(Some(stall))
            .build();
        let gated = Gated(Arc::clone(&self.gate));
        Agent::with_parts(config, gated.clone(), gated)
    }
}

/// With its port, if it names one, and without any password.
pub(crate) fn host_of(uri: &Uri) -> String {
    let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}{port}", uri.host().unwrap_or_default())
}

#[cfg(test)]
mod tests;
