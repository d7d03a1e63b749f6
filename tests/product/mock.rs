//! A server with OpenAI's API that says what a test tells it to, so that a reply's words are known.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Command, Output},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

use crate::support::Desk;

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

const STREAM: &str = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";

impl Mock {
    /// `respond` takes a request, and gives all of the response. One that doesn't end its stream
    /// is left hanging.
    pub fn new(respond: impl Fn(&Value) -> String + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Value>>>::default();
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            let mut hanging = Vec::new();
            for mut client in listener.incoming().flatten() {
                let request = read_request(&client);
                let response = respond(&request);
                log.lock().unwrap().push(request);
                client.write_all(response.as_bytes()).ok();
                if response.starts_with(STREAM) && !response.ends_with("[DONE]\n\n") {
                    hanging.push(client);
                }
            }
        });
        Self { url, requests }
    }

    pub fn saying(text: &str) -> Self {
        let response = said(text);
        Self::new(move |_| response.clone())
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    /// With no models, so that nothing is embedded and nothing else could answer.
    pub fn command(&self, desk: &Desk, arguments: &[&str]) -> Command {
        let mut command = desk.command(&[arguments, &["--server", &self.url]].concat());
        command.env("CARREL_MODELS", desk.path("no models"));
        command
    }

    /// The reply, whether the command succeeds or not.
    #[track_caller]
    pub fn reply(&self, desk: &Desk, arguments: &[&str]) -> Value {
        let Output { stdout, stderr, .. } =
            self.command(desk, arguments).arg("--json").output().unwrap();
        serde_json::from_slice(&stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&stderr)))
    }
}

fn read_request(client: &TcpStream) -> Value {
    let mut reader = BufReader::new(client);
    let head = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length =
        head.filter_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let length = length.last().unwrap();
    serde_json::from_reader(reader.take(length)).unwrap()
}

/// The start of a stream, with a word of `text` in each delta's `field`.
pub fn begun(field: &str, text: &str) -> String {
    let word = |word| format!("data: {}\n\n", json!({"choices": [{"delta": {field: word}}]}));
    STREAM.to_owned() + &String::from_iter(text.split_inclusive(' ').map(word))
}

pub fn ended(reason: &str, prompt_tokens: Option<usize>) -> String {
    let last =
        json!({"choices": [{"finish_reason": reason}], "usage": {"prompt_tokens": prompt_tokens}});
    format!("data: {last}\n\ndata: [DONE]\n\n")
}

pub fn said(text: &str) -> String {
    begun("content", text) + &ended("stop", None)
}

pub fn status(code: u16, message: &str) -> String {
    format!("HTTP/1.1 {code} No\r\nConnection: close\r\n\r\n{}", json!({"error": message}))
}
