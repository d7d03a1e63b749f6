use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use super::*;

/// Far longer than a test may take, so that only the gate can end a wait.
const STALL: Duration = Duration::from_secs(86_400);
/// The loopback address, spelled so that it needs a lookup and is no exception to a proxy.
const NAMED_LOOPBACK: &str = "127.1";

#[derive(Debug, Default)]
struct Switch {
    shut: AtomicBool,
    hosts: Mutex<Vec<String>>,
}

impl Gate for Switch {
    fn is_shut(&self) -> bool {
        self.shut.load(Ordering::Relaxed)
    }

    fn record(&self, host: &str) -> io::Result<()> {
        self.hosts.lock().unwrap().push(host.into());
        Ok(())
    }
}

fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

fn post(
    gate: &Arc<Switch>,
    proxy: Option<String>,
    url: &str,
    body: &[u8],
) -> Result<String, String> {
    let proxy =
        proxy::named_by(|name| proxy.clone().filter(|_| name == "ALL_PROXY").map(Into::into));
    let route = Route { gate: gate.clone(), proxy: proxy.unwrap() };
    let reply = route.agent(STALL).post(url).send(body);
    reply.and_then(|reply| reply.into_body().read_to_string()).map_err(|error| error.to_string())
}

fn take(client: &mut TcpStream, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    client.read_exact(&mut bytes).unwrap();
    bytes
}

fn skip_head(client: &TcpStream) {
    BufReader::new(client).lines().map_while(Result::ok).find(String::is_empty);
}

/// Answers as a SOCKS proxy and as the server behind it. Gives the host that it was asked for.
fn socks(mut client: TcpStream) -> Vec<u8> {
    let host = if take(&mut client, 2)[0] == 4 {
        let request = take(&mut client, 7);
        client.write_all(&[0, 90, 0, 0, 0, 0, 0, 0]).unwrap();
        request[2..6].to_vec()
    } else {
        take(&mut client, 1);
        client.write_all(&[5, 0]).unwrap();
        let is_name = take(&mut client, 4)[3] == 3;
        let length = if is_name { take(&mut client, 1)[0].into() } else { 4 };
        let host = take(&mut client, length + 2)[..length].to_vec();
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        host
    };
    skip_head(&client);
    client.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nproxied").unwrap();
    host
}

#[track_caller]
fn assert_untouched(server: &TcpListener) {
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err(), "a connection went around the proxy");
}

#[test]
fn a_socks_proxy_carries_the_request_and_both_hosts_are_listed() {
    let address = &[127, 0, 0, 1][..];
    let cases = [("socks4", address), ("socks5", address), ("socks5h", NAMED_LOOPBACK.as_bytes())];
    for (scheme, asked_for) in cases {
        let (gate, (server, port), (proxy, proxy_port)) = (Arc::default(), listen(), listen());
        let proxied = thread::spawn(move || socks(proxy.accept().unwrap().0));
        let hosts = [format!("{NAMED_LOOPBACK}:{port}"), format!("127.0.0.1:{proxy_port}")];

        let proxy = Some(format!("{scheme}://{}", hosts[1]));
        assert_eq!(post(&gate, proxy, &format!("http://{}", hosts[0]), b"").unwrap(), "proxied");
        assert_eq!(proxied.join().unwrap(), asked_for, "{scheme}");
        assert_eq!(*gate.hosts.lock().unwrap(), hosts);
        assert_untouched(&server);
    }
}

#[test]
fn a_proxy_that_hangs_up_is_named_and_not_gone_around() {
    for scheme in ["http", "socks4", "socks5", "socks5h"] {
        let ((server, port), (proxy, proxy_port)) = (listen(), listen());
        thread::spawn(move || proxy.accept().map(drop));
        let proxy = format!("{scheme}://ann:secret@127.0.0.1:{proxy_port}");

        let url = format!("http://{NAMED_LOOPBACK}:{port}");
        let error = post(&Arc::default(), Some(proxy), &url, b"").unwrap_err();
        assert!(error.ends_with(&format!("the proxy at 127.0.0.1:{proxy_port}")), "{error}");
        assert_untouched(&server);
    }
}

/// Shuts the gate once the server has done `before_stalling`. The request must then fail for that
/// reason, and its socket be closed.
#[track_caller]
fn check_cut(
    request: impl FnOnce(&Arc<Switch>, u16) -> Result<String, String>,
    before_stalling: impl FnOnce(&mut TcpStream) + Send + 'static,
) {
    let (gate, (server, port)) = (Arc::<Switch>::default(), listen());
    let switch = Arc::clone(&gate);
    let stalled = thread::spawn(move || {
        let (mut client, _) = server.accept().unwrap();
        before_stalling(&mut client);
        // Gives the request time to settle into its wait. The test holds without it too.
        thread::sleep(Duration::from_millis(200));
        switch.shut.store(true, Ordering::Relaxed);
        client
    });
    let error = request(&gate, port).unwrap_err();
    assert!(error.contains("Carrel is offline"), "{error}");
    io::copy(&mut stalled.join().unwrap(), &mut io::sink()).ok();
}

#[test]
fn a_gate_that_shuts_ends_a_wait_for_a_reply_or_for_the_rest_of_it() {
    for said in ["", "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nHalf a"] {
        check_cut(
            |gate, port| post(gate, None, &format!("http://127.0.0.1:{port}"), b""),
            |client| {
                skip_head(client);
                client.write_all(said.as_bytes()).unwrap();
            },
        );
    }
}

#[test]
fn a_gate_that_shuts_ends_a_write_that_nobody_reads() {
    let body = vec![0; 64 << 20];
    check_cut(|gate, port| post(gate, None, &format!("http://127.0.0.1:{port}"), &body), |_| ());
}

#[test]
fn a_gate_that_shuts_ends_a_silent_handshake_of_tls_or_of_a_proxy() {
    let greeted = |client: &mut TcpStream| drop(take(client, 1));
    check_cut(|gate, port| post(gate, None, &format!("https://127.0.0.1:{port}"), b""), greeted);
    for scheme in ["http", "socks5h"] {
        let request = |gate: &Arc<Switch>, port| {
            let proxy = Some(format!("{scheme}://127.0.0.1:{port}"));
            post(gate, proxy, &format!("https://{NAMED_LOOPBACK}:{port}"), b"")
        };
        check_cut(request, greeted);
    }
}
