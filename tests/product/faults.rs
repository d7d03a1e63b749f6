//! Bad input gets a message that names the cause, and nothing is lost.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    process::{Command, Stdio},
    sync::{Arc, Mutex},
    time::Duration,
};

use carrel_core::{Job, MessageState, Options, Reading, Update};

use crate::{
    fixtures,
    replies::stopping,
    support::{Desk, LEASE, MODEL, QUICK, assert_mentions, engine_workers_of, fails, quick},
};

const LONG_ANSWER: &str = "Write a long story about a lighthouse.";

fn at_length() -> Options {
    Options { max_tokens: Some(1000), ..quick() }
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_the_others_are_added() {
    let desk = Desk::new();
    let whole = fixtures::pdf(&LEASE);
    let cases = [
        (desk.file("cut.pdf", &whole[..whole.len() / 2]), "cut.pdf: This file is truncated"),
        (desk.file("empty.pdf", ""), "empty.pdf: This file is empty"),
        (desk.file("locked.pdf", fixtures::locked_pdf("sesame")), "locked.pdf: This PDF is locked"),
        (desk.file("picture.pdf", fixtures::picture_pdf()), "picture.pdf: "),
        (desk.path("gone.pdf").display().to_string(), "gone.pdf: There is no such file"),
        (desk.path("user").display().to_string(), "user: No document was found"),
    ];
    let lease = desk.lease();
    let files = cases.iter().map(|(file, _)| file.as_str()).chain([lease.as_str()]);
    let errors = desk.error(&["docs", "add"].into_iter().chain(files).collect::<Vec<_>>());

    cases.iter().for_each(|(_, cause)| assert_mentions(&errors, cause));
    assert_mentions(&errors, "6 of the 7 files");
    assert_eq!(desk.json(&["docs", "list"])["documents"][0]["file"], "lease.pdf");
}

#[test]
fn a_corrupt_model_is_named_and_leaves_no_chat() {
    let desk = Desk::new();
    let list = desk.json(&["models", "pull", MODEL, "--engine", "llama"]);
    let model = fs::read(list["path"].as_str().unwrap()).unwrap();
    let mut unknown = model.clone();
    let at = model.windows(5).position(|bytes| bytes == b"llama").unwrap();
    unknown[at..at + 5].copy_from_slice(b"qwen4");

    for (bytes, cause) in [
        (&model[..model.len() / 2], "cut"),
        (b"<html>Not found</html>", "GGUF"),
        (&unknown, "qwen4"),
    ] {
        let error = desk.error(&["ask", "Hello?", "--model", &desk.file("model.gguf", bytes)]);
        assert_mentions(&error, cause);
    }
    assert_mentions(&desk.error(&["ask", "Hello?", "--model", "no-such-model"]), "no-such-model");
    assert_eq!(desk.json(&["chats", "list"])["chats"], serde_json::json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_worker_keeps_the_question_and_the_partial_answer_and_the_next_one_works() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let chat = carrel.chats.create(&[]).unwrap().id;
    let job = Job::new(|update| {
        if matches!(update, Update::Text { .. }) {
            Command::new("kill")
                .arg("-9")
                .args(engine_workers_of(std::process::id()))
                .output()
                .unwrap();
        }
    });
    let reply =
        carrel.replies.ask(&chat, LONG_ANSWER, Reading::Auto, &at_length(), &job).await.unwrap();

    assert_eq!(reply.details.state, MessageState::Failed);
    assert_mentions(reply.details.error.as_ref().unwrap(), "was killed");
    let stored = carrel.chats.get(&chat).unwrap().messages;
    assert_eq!((stored[0].text.as_str(), &stored[1]), (LONG_ANSWER, &reply));
    assert!(!reply.text.is_empty());

    let retried = carrel.replies.retry(&chat, &quick(), &Job::silent()).await.unwrap();
    assert_eq!((retried.versions, retried.details.error), (vec![reply.id, retried.id], None));
}

#[tokio::test(flavor = "multi_thread")]
async fn stop_keeps_the_partial_answer_and_a_retry_that_fails_keeps_it_too() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let chat = carrel.chats.create(&[]).unwrap().id;
    let job = stopping(|update| matches!(update, Update::Text { .. }));
    let reply =
        carrel.replies.ask(&chat, LONG_ANSWER, Reading::Auto, &at_length(), &job).await.unwrap();
    assert!(reply.details.state == MessageState::Stopped && !reply.text.is_empty());

    let missing = Options { model: Some("no-such-model".into()), ..quick() };
    assert!(carrel.replies.retry(&chat, &missing, &Job::silent()).await.is_err());
    assert_eq!(carrel.chats.get(&chat).unwrap().messages[1], reply);
}

#[test]
fn after_kill_9_the_worker_ends_and_the_partial_answer_is_there() {
    let desk = Desk::new();
    let mut command = desk.command(&[&["ask", LONG_ANSWER], &QUICK[..6]].concat());
    let mut app = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    app.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let workers = engine_workers_of(app.id());
    app.kill().unwrap();
    app.wait().unwrap();

    let id = desk.json(&["chats", "list"])["chats"][0]["id"].as_str().unwrap().to_owned();
    let messages = &desk.json(&["chats", "show", &id])["messages"];
    assert!(messages[0]["text"] == LONG_ANSWER && messages[1]["text"] != "", "{messages}");
    assert_eq!(messages[1]["state"], "unfinished");

    let is_running = || {
        let state =
            Command::new("ps").args(["-o", "stat=", "-p", &workers[0]]).output().unwrap().stdout;
        !state.is_empty() && !state.contains(&b'Z')
    };
    let ended = (0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        !is_running()
    });
    assert!(ended);
}

#[test]
fn with_no_model_a_hub_that_refuses_qwen_is_reported_and_smollm2_is_tried() {
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", hub.local_addr().unwrap());
    let requests = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&requests);
    std::thread::spawn(move || {
        for mut client in hub.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            log.lock().unwrap().extend(lines.take_while(|line| !line.is_empty()));
            client
                .write_all(
                    b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
                )
                .ok();
        }
    });

    let desk = Desk::new();
    let mut command = desk.command(&["complete", "Hello"]);
    let errors = fails(
        command
            .env("HF_ENDPOINT", endpoint)
            .env("NO_PROXY", "*")
            .env("CARREL_MODELS", desk.path("models")),
    );

    assert_mentions(&errors, "Going on with smollm2-1.7b");
    let requests = requests.lock().unwrap();
    assert!(requests.find("Qwen").unwrap() < requests.find("SmolLM2-1.7B").unwrap());
}

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::new();
    for arguments in [
        &["sumarize", "a.pdf"][..],
        &["ask"],
        &["complete", "a", "--temperature", "-1"],
        &["search", "a", "--limit", "0"],
    ] {
        assert_eq!(
            desk.command(arguments).output().unwrap().status.code(),
            Some(2),
            "{arguments:?}"
        );
    }
}
