//! `carrel serve`, as OpenAI's own client sees it.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::support::{Desk, MODEL, Running, assert_mentions, succeeds, tool};

fn serve(desk: &Desk, more: &[&str]) -> (Running, [String; 2]) {
    let mut command =
        desk.command(&["serve", "--port", "0", "--model", MODEL, "--context", "2048", "--json"]);
    let mut server = Running(command.args(more).stdout(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let said: Value = serde_json::from_str(&line).unwrap();
    (server, ["url", "token"].map(|field| said[field].as_str().unwrap().to_owned()))
}

#[test]
fn the_official_client_works_streamed_and_not_and_is_refused_without_the_token() {
    let desk = Desk::new();
    let (_server, [url, token]) = serve(&desk, &[]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/reference/openai_client.py");
    succeeds(
        Command::new(tool("python")).args(["-B", script, &url, &token, MODEL]).env("NO_PROXY", "*"),
    );
    assert!(url.starts_with("http://127.0.0.1:") && !desk.home().join("vault.db").exists());

    let port = url.rsplit(':').next().unwrap().trim_end_matches("/v1");
    assert_mentions(&desk.error(&["serve", "--port", port]), "Choose another with --port");
}

#[test]
fn the_token_lasts_until_a_new_one_is_asked_for() {
    let desk = Desk::new();
    let [first, second, renewed] =
        [&[][..], &[], &["--new-token"]].map(|more| serve(&desk, more).1[1].clone());
    assert!(first == second && second != renewed);
}
