//! Downloads through the user's proxy, and from a hub that is busy.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
    thread,
};

use carrel_core::{Job, Options, Reading};

use crate::support::{Desk, assert_mentions, fails};

/// Its hub is at a spelling of the loopback address that is no exception to a proxy.
fn pull(desk: &Desk, hub: &TcpListener) -> Command {
    let mut command = desk.command(&["models", "pull", "someone/model"]);
    for name in ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command.env("HF_ENDPOINT", format!("http://127.1:{}", hub.local_addr().unwrap().port()));
    command.env("CARREL_MODELS", desk.path("models"));
    command
}

fn listen() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").unwrap()
}

fn answer(mut client: TcpStream, head: &str) {
    BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
    write!(client, "HTTP/1.1 {head}\r\nContent-Length: 0\r\n\r\n").unwrap();
}

#[track_caller]
fn assert_untouched(hub: &TcpListener) {
    hub.set_nonblocking(true).unwrap();
    assert!(hub.accept().is_err(), "the hub was connected to");
}

#[test]
fn a_download_goes_through_a_socks_proxy() {
    for variable in ["ALL_PROXY", "HTTPS_PROXY"] {
        let (desk, hub, proxy) = (Desk::new(), listen(), listen());
        let address = format!("socks5://{}", proxy.local_addr().unwrap());
        thread::spawn(move || {
            let (mut client, _) = proxy.accept().unwrap();
            client.read_exact(&mut [0; 3]).unwrap();
            client.write_all(&[5, 0]).unwrap();
            client.read_exact(&mut [0; 10]).unwrap();
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            answer(client, "451 From the proxy");
        });
        assert_mentions(&fails(pull(&desk, &hub).env(variable, address)), "HTTP 451");
        assert_untouched(&hub);
    }
}

#[test]
fn a_proxy_that_is_no_address_stops_the_download_and_keeps_its_password_private() {
    let (desk, hub) = (Desk::new(), listen());
    let said = fails(pull(&desk, &hub).env("ALL_PROXY", "sock5://ann:sesame@127.0.0.1:9"));
    assert_mentions(&said, "ALL_PROXY is not a proxy's address");
    assert!(!said.contains("sesame"));
    assert_untouched(&hub);
}

#[test]
fn a_hub_that_asks_for_a_long_wait_is_asked_no_more() {
    let (desk, hub) = (Desk::new(), listen());
    let mut command = pull(&desk, &hub);
    let hub = thread::spawn(move || {
        answer(hub.accept().unwrap().0, "429 Too Many\r\nRateLimit: \"api\";r=0;t=1800");
        hub
    });
    assert_mentions(&fails(&mut command), "Try again in 30 minutes");
    assert_untouched(&hub.join().unwrap());
}

#[tokio::test]
async fn a_question_asked_as_the_window_asks_it_downloads_no_model() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    // So that not even a failure of this test reaches the hub.
    desk.json(&["network", "offline"]);
    let chat = carrel.chats.create(&[]).unwrap().id;
    let absent = Options { model: Some("qwen3.5-0.8b".into()), ..Options::default() };

    let reply =
        carrel.replies.ask(&chat, "Hello?", Reading::Auto, &absent, &Job::silent()).await.unwrap();
    assert_mentions(&reply.details.error.unwrap(), "qwen3.5-0.8b is not installed");
}
