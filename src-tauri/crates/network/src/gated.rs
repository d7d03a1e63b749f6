//! ureq's lookups, connections, reads and writes, each made to wait on the gate.
//!
//! No wait outlasts a gate that shuts. A lookup or a connection is made on a thread that can be left
//! behind. An open socket has a watcher that shuts it down, which ends a read or a write under TLS
//! and in a proxy's handshake alike.

use std::{
    io,
    sync::{
        Arc, Weak,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use ureq::{
    Error,
    config::Config,
    http::Uri,
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{
            Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, ShutdownHandle,
            Transport,
        },
    },
};

use crate::{Gate, gate::host_of};

/// How often the gate is looked at during a wait.
const SLICE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone)]
pub(crate) struct Gated(pub Arc<dyn Gate>);

impl Gated {
    fn pass(&self) -> Result<(), Error> {
        if self.0.is_shut() { Err(io::Error::other("Carrel is offline").into()) } else { Ok(()) }
    }

    fn unless_shut<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (sender, results) = mpsc::channel();
        thread::Builder::new().spawn(move || drop(sender.send(work())))?;
        loop {
            let result = results.recv_timeout(SLICE);
            self.pass()?;
            match result {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Error::ConnectionFailed),
            }
        }
    }

    /// The watcher ends with its socket.
    fn watch(&self, socket: Weak<dyn ShutdownHandle>) -> Result<(), Error> {
        self.pass()?;
        let gate = Arc::clone(&self.0);
        thread::Builder::new().spawn(move || {
            while socket.strong_count() > 0 && !gate.is_shut() {
                thread::sleep(SLICE);
            }
            if let Some(socket) = socket.upgrade() {
                socket.shutdown();
            }
        })?;
        Ok(())
    }
}

impl Resolver for Gated {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        self.pass()?;
        let (uri, config) = (uri.clone(), config.clone());
        self.unless_shut(move || DefaultResolver::default().resolve(&uri, &config, timeout))
    }
}

impl Connector for Gated {
    type Out = Connection;

    fn connect(
        &self,
        details: &ConnectionDetails,
        _: Option<()>,
    ) -> Result<Option<Connection>, Error> {
        self.pass()?;
        self.0.record(&host_of(details.uri))?;
        let proxy = details.config.proxy().filter(|proxy| !proxy.is_no_proxy(details.uri));
        // The connection to an HTTP proxy comes through here by itself.
        if let Some(socks) = proxy.filter(|proxy| is_socks(proxy)) {
            self.0.record(&host_of(socks.uri()))?;
        }

        let ConnectionDetails { request_level, now, timeout, .. } = *details;
        let (uri, addrs, config) =
            (details.uri.clone(), details.addrs.clone(), details.config.clone());
        let (current_time, run_connector) =
            (Arc::clone(&details.current_time), Arc::clone(&details.run_connector));
        let (resolver, watcher) = (self.clone(), self.clone());
        let connected = self.unless_shut(move || {
            let details = ConnectionDetails {
                uri: &uri,
                addrs,
                config: &config,
                request_level,
                resolver: &resolver,
                now,
                timeout,
                current_time,
                run_connector,
                register_shutdown: Arc::new(move |socket| watcher.watch(socket)),
            };
            DefaultConnector::new().connect(&details, None)
        });
        match (connected, proxy) {
            (Err(error), Some(proxy)) => {
                let (proxy, cause) = (host_of(proxy.uri()), error.into_io());
                Err(io::Error::other(format!("{cause}, by way of the proxy at {proxy}")).into())
            }
            (connected, _) => Ok(connected?.map(|inner| Connection { gate: self.clone(), inner })),
        }
    }
}

fn is_socks(proxy: &ureq::Proxy) -> bool {
    !matches!(proxy.protocol(), ureq::ProxyProtocol::Http | ureq::ProxyProtocol::Https)
}

#[derive(Debug)]
pub(crate) struct Connection {
    gate: Gated,
    inner: Box<dyn Transport>,
}

impl Transport for Connection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.gate.pass()?;
        self.inner
            .transmit_output(amount, timeout)
            .or_else(|error| self.gate.pass().and(Err(error)))
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.gate.pass()?;
        match self.inner.await_input(timeout) {
            Ok(true) => Ok(true),
            // A socket that its watcher shut down must not pass for a reply that has ended.
            ended => self.gate.pass().and(ended),
        }
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}
