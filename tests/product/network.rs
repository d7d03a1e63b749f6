//! The Offline switch, the list of connections, and a chat that uses the user's own server.

use std::{
    io::{Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::json;

use crate::support::{Desk, MODEL, Running, assert_mentions, fails, succeeds, tool};

#[test]
fn offline_refuses_a_download_before_it_connects_and_online_lists_it() {
    let (desk, hub) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let host = hub.local_addr().unwrap().to_string();
    let pull = || {
        let mut command = desk.command(&["models", "pull", "someone/model"]);
        fails(
            command
                .env("HF_ENDPOINT", format!("http://{host}"))
                .env("CARREL_MODELS", desk.path("models")),
        )
    };
    desk.json(&["network", "offline"]);
    assert_mentions(&pull(), "Carrel is offline");
    hub.set_nonblocking(true).unwrap();
    assert!(hub.accept().is_err());
    assert_eq!(desk.json(&["network", "list"]), json!({"offline": true, "connections": []}));

    desk.json(&["network", "online"]);
    hub.set_nonblocking(false).unwrap();
    thread::spawn(move || {
        let (mut client, _) = hub.accept().unwrap();
        client
            .read(&mut [0; 4096])
            .and(client.write_all(b"HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n"))
    });
    assert_mentions(&pull(), "refused");
    let listed = desk.json(&["network", "list"])["connections"].take();
    assert!(
        listed[0]["host"] == host && listed[0]["count"] == 1 && listed[1].is_null(),
        "{listed}"
    );
}

/// With the key "sesame", ready to answer.
pub fn llama_server(desk: &Desk, model: &str, slots: usize) -> (Running, SocketAddr) {
    let model = desk.json(&["models", "pull", model, "--engine", "llama"])["path"].take();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = Command::new(tool("llama-server"));
    command.args([
        "--model",
        model.as_str().unwrap(),
        "--host",
        "127.0.0.1",
        "--port",
        &address.port().to_string(),
    ]);
    command
        .args(["--ctx-size", &(2048 * slots).to_string(), "--parallel", &slots.to_string()])
        .args(["--api-key", "sesame"])
        .stderr(Stdio::null());
    let server = Running(command.spawn().unwrap());
    let is_ready = || {
        thread::sleep(Duration::from_millis(100));
        let (mut client, mut status) = (TcpStream::connect(address)?, [0; 12]);
        client
            .write_all(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
            .and(client.read_exact(&mut status))?;
        std::io::Result::Ok(status.ends_with(b"200"))
    };
    assert!((0..1200).any(|_| is_ready().unwrap_or(false)));
    (server, address)
}

#[test]
fn a_chat_that_opts_in_is_answered_by_a_real_llama_server_and_never_by_anything_else() {
    let desk = Desk::new();
    let (server, address) = llama_server(&desk, MODEL, 1);

    // With no model of its own, so that nothing else could have answered.
    let remote = |arguments: &[&str], key: &str| {
        let mut command = desk.command(
            &[arguments, &["--temperature", "0", "--max-tokens", "40", "--json"]].concat(),
        );
        command.env("CARREL_SERVER_KEY", key).env("CARREL_MODELS", desk.path("models"));
        command
    };
    let reply = |command: &mut Command| {
        serde_json::from_str::<serde_json::Value>(&succeeds(command)).unwrap()
    };
    let (url, lease) = (format!("http://{address}"), desk.lease());
    let opt_in = ["--server", &url, "--server-context", "2048"];
    let ask = [
        &[
            "ask",
            "May either party terminate the lease with 90 days of written notice?",
            "--doc",
            &lease,
        ][..],
        &opt_in,
    ]
    .concat();
    assert_mentions(&fails(&mut remote(&ask, "a guess")), "refused the key");
    let answer = reply(&mut remote(&ask, "sesame"));
    assert!(
        answer["server"] == address.to_string() && answer["stats"]["engine"] == "remote",
        "{answer}"
    );
    assert!(
        answer["stats"]["prompt_tokens"].as_u64() > Some(50)
            && answer["citations"][0]["file"] == "lease.pdf",
        "{answer}"
    );

    let summarize = ["summarize", &lease, "--length", "brief"];
    let summary = reply(&mut remote(&[&summarize[..], &opt_in].concat(), "sesame"));
    assert_eq!(summary["coverage"][0]["read"], json!([1, 2, 3]));
    let follow_up = ["ask", "Who pays?", "--chat", answer["chat"].as_str().unwrap()];
    assert_eq!(reply(&mut remote(&follow_up, ""))["server"], answer["server"]);
    assert!(desk.reply(&["ask", "Hello?"])["server"].is_null());

    let listed = desk.json(&["network", "list"])["connections"].take();
    assert!(listed[0]["host"] == answer["server"] && listed[0]["for_chat"] == true);
    assert!(!desk.home().join("connections.log").exists());
    desk.json(&["network", "offline"]);
    assert_mentions(&desk.error(&follow_up), "Carrel is offline");
    desk.json(&["network", "online"]);
    drop(server);
    assert_mentions(&desk.error(&follow_up), "Check that the server is running");
}
