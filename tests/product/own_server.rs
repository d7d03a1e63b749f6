//! The user's own server is held to what it was asked for, and its faults are named.

use std::{io::Read, process::Stdio};

use serde_json::{Value, json};

use crate::{
    mock::{Mock, begun, ended, said, status},
    replies::long_report,
    support::{Desk, LEASE, Running, assert_mentions, fails, succeeds},
};

#[test]
fn an_empty_or_broken_reply_and_a_busy_or_faulty_server_are_failures_with_their_causes() {
    let desk = Desk::new();
    let ask = ["ask", "What is the rent?", "--doc", &desk.lease()];
    for (response, cause) in [
        (said(""), "sent an empty reply"),
        (begun("content", "The rent is") + &ended("abort", None), "broke off its reply (abort)"),
        (status(429, "slow down"), "is busy"),
        (status(502, "no backend"), "has a fault of its own (HTTP 502: no backend)"),
    ] {
        let reply = Mock::new(move |_| response.clone()).reply(&desk, &ask);
        assert_eq!(reply["state"], "failed", "{reply}");
        assert_mentions(reply["error"].as_str().unwrap(), cause);
    }
}

#[test]
fn pages_that_a_server_dropped_are_not_claimed_as_read() {
    let desk = Desk::new();
    let report = desk.file("report.txt", long_report(10));
    let reading_at_most = |most: usize| {
        Mock::new(move |request| {
            let tokens = request["messages"].to_string().len() / 3;
            begun("content", "The crew laid pipe.") + &ended("stop", Some(tokens.min(most)))
        })
    };
    for command in [&["summarize", &report][..], &["ask", "What was laid?", "--doc", &report]] {
        for (context, most) in [("32768", 2048), ("4096", 300)] {
            let arguments = [command, &["--server-context", context]].concat();
            let reply = reading_at_most(most).reply(&desk, &arguments);
            assert_eq!(reply["coverage"][0]["read"], json!([]), "{reply}");
            assert_mentions(
                reply["notes"][0].as_str().unwrap(),
                &format!("read only {most} tokens"),
            );
        }
        let arguments = [command, &["--server-context", "32768"]].concat();
        let printed = succeeds(&mut reading_at_most(usize::MAX).command(&desk, &arguments));
        assert_mentions(&printed, "Read all 10 pages");
    }
}

#[test]
fn a_server_is_asked_to_think_only_if_the_chat_says_so_and_a_strict_one_is_asked_plainly() {
    let desk = Desk::new();
    let server = Mock::saying("Hello.");
    server.reply(&desk, &["ask", "Hi"]);
    server.reply(&desk, &["ask", "Hi", "--think"]);
    let asked = |request: &Value| request["chat_template_kwargs"]["enable_thinking"].clone();
    assert_eq!(Vec::from_iter(server.requests().iter().map(asked)), [false, true]);

    let strict = Mock::new(|request| match request.get("reasoning_effort") {
        Some(_) => status(400, "unknown field reasoning_effort"),
        None => said("Hello."),
    });
    assert_eq!(strict.reply(&desk, &["ask", "Hi"])["answer"], "Hello.");
}

#[test]
fn thinking_that_loops_or_runs_on_is_broken_off_and_the_answer_follows() {
    let desk = Desk::new();
    let endless = String::from_iter((0..9000).map(|n| format!("idea{n} ")));
    for thinking in ["Let me think again. ".repeat(300), endless] {
        let server = Mock::new(move |request| match request["reasoning_effort"].as_str() {
            Some("none") => said("Forty-two."),
            _ => begun("reasoning_content", &thinking),
        });
        let reply = server.reply(&desk, &["ask", "Why?", "--think"]);
        assert_eq!((&reply["answer"], &reply["state"]), (&json!("Forty-two."), &json!("done")));
        assert!(reply["thinking"].is_string());
    }
}

#[test]
fn an_empty_note_fails_the_summary_and_is_not_kept() {
    let desk = Desk::new();
    let summarize = ["summarize", &desk.file("report.txt", long_report(4)), "--length", "sections"];
    let count = std::sync::atomic::AtomicUsize::new(0);
    let server =
        Mock::new(move |_| match count.fetch_add(1, std::sync::atomic::Ordering::Relaxed) {
            0 => said(" "),
            _ => said("The crew laid pipe."),
        });
    assert_eq!(server.reply(&desk, &summarize)["state"], "failed");
    assert_mentions(server.reply(&desk, &summarize)["answer"].as_str().unwrap(), "laid pipe");
}

#[test]
fn the_limit_on_tokens_and_the_stated_context_hold_whatever_the_server_does() {
    let desk = Desk::new();
    let server =
        Mock::saying(&String::from_iter((0..500).map(|n| format!("w{} ", "o".repeat(n % 9)))));
    let reply = server.reply(&desk, &["ask", "Hi", "--max-tokens", "20"]);
    assert_eq!(reply["answer"].as_str().unwrap().split(' ').count(), 20);
    assert_eq!(reply["state"], "cut");

    let long = ["ask", &"word ".repeat(3000), "--server-context", "2048"];
    assert_mentions(&fails(&mut server.command(&desk, &long)), "Nothing was sent");
    server.reply(&desk, &["ask", "Hi", "--max-tokens", "9000", "--server-context", "2048"]);
    let requests = server.requests();
    assert!(requests.len() == 2 && requests[1]["max_tokens"].as_u64() < Some(2048));
}

#[test]
fn offline_cuts_a_reply_that_has_stalled() {
    let desk = Desk::new();
    let server = Mock::new(|_| begun("content", &format!("{} And then", LEASE[1])));
    let mut ask = server.command(&desk, &["ask", "Hi"]);
    let mut app = Running(ask.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    app.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    desk.json(&["network", "offline"]);
    let (status, said) = app.end();
    assert_eq!(status, Some(1));
    assert_mentions(&said, "Carrel is offline");
}
