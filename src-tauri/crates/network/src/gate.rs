//! HTTP clients that ask before each lookup, connection, read and write.

use std::{env, fmt::Debug, io, sync::Arc, time::Duration};

use ureq::{
    Agent, Error, Proxy, ProxyProtocol,
    config::{Config, RedirectAuthHeaders},
    http::Uri,
    tls::{RootCerts, TlsConfig, TlsProvider},
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{
            Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
        },
    },
};

/// The Offline switch, and the list of connections.
pub trait Gate: Debug + Send + Sync + 'static {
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

    /// Honours `HTTPS_PROXY` and `NO_PROXY`.
    pub fn by_environment(gate: Arc<dyn Gate>, endpoint: &str) -> Self {
        Self { gate, proxy: proxy_for(endpoint) }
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
        let connector = Gated { gate: Arc::clone(&self.gate), inner: DefaultConnector::new() };
        let resolver = Gated { gate: Arc::clone(&self.gate), inner: DefaultResolver::default() };
        Agent::with_parts(config, connector, resolver)
    }
}

#[derive(Debug)]
struct Gated<T> {
    gate: Arc<dyn Gate>,
    inner: T,
}

impl<T> Gated<T> {
    fn pass(&self) -> io::Result<()> {
        if self.gate.is_shut() { Err(io::Error::other("Carrel is offline")) } else { Ok(()) }
    }
}

impl Resolver for Gated<DefaultResolver> {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        self.pass()?;
        self.inner.resolve(uri, config, timeout)
    }
}

impl Connector for Gated<DefaultConnector> {
    type Out = Gated<Box<dyn Transport>>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<()>,
    ) -> Result<Option<Self::Out>, Error> {
        self.pass()?;
        self.gate.record(&host_of(details.uri))?;
        let connected = self.inner.connect(details, chained)?;
        Ok(connected.map(|inner| Gated { gate: Arc::clone(&self.gate), inner }))
    }
}

impl Transport for Gated<Box<dyn Transport>> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.pass()?;
        self.inner.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.pass()?;
        self.inner.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}

/// With its port, if it names one, and without any password.
pub(crate) fn host_of(uri: &Uri) -> String {
    let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}{port}", uri.host().unwrap_or_default())
}

/// ureq on its own would put `ALL_PROXY` first, and send loopback addresses to the proxy too.
fn proxy_for(endpoint: &str) -> Option<Proxy> {
    let (general, uri) = (Proxy::try_from_env()?, endpoint.parse::<Uri>().ok()?);
    if general.is_no_proxy(&uri) || matches!(uri.host()?, "localhost" | "127.0.0.1" | "[::1]") {
        return None;
    }
    ["HTTPS_PROXY", "https_proxy"]
        .into_iter()
        .find_map(|name| Proxy::new(env::var(name).ok()?.trim()).ok())
        .filter(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https))
        .or(Some(general))
}
