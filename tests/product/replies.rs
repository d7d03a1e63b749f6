//! Answers, by the real model.

use std::sync::{Arc, OnceLock};

use carrel_core::{Carrel, Job, MessageState, PageView, Reading, Update};
use serde_json::{Value, json};

use crate::{
    fixtures,
    support::{Desk, QUICK, assert_holds, assert_mentions, quick},
};

/// The model can't help but repeat a sentence of the lease, so the reply has something to cite.
const ECHO: &str =
    "Repeat this sentence: Either party may terminate the lease with 90 days of written notice.";

/// A text of many sections, that outgrows the test model's context of 8,192 tokens.
pub fn long_report(sections: usize) -> String {
    let sentence = |n: usize| {
        format!("In week {n} the crew laid {} metres of pipe near site {}. ", n * 7 + 3, n % 11)
    };
    let section = |at: usize| (at * 22..(at + 1) * 22).map(sentence).collect::<String>();
    (0..sections).map(section).collect::<Vec<_>>().join("\u{c}")
}

#[track_caller]
pub fn assert_quotes_are_on_their_pages(desk: &Desk, file: &str, reply: &Value) {
    let pages = desk.json(&["extract", file]);
    let citations = reply["citations"].as_array().unwrap();
    assert!(!citations.is_empty(), "{reply}");
    for citation in citations {
        let page = &pages["pages"][citation["page"].as_u64().unwrap() as usize - 1];
        assert_mentions(page["text"].as_str().unwrap(), citation["quote"].as_str().unwrap());
    }
}

/// A job that stops itself at the first update that `when` accepts.
pub fn stopping(when: impl Fn(&Update) -> bool + Send + Sync + 'static) -> Job {
    let itself = Arc::new(OnceLock::<Job>::new());
    let handle = Arc::clone(&itself);
    let job = Job::new(move |update| {
        handle.get().filter(|_| when(&update)).into_iter().for_each(Job::stop)
    });
    itself.get_or_init(|| job).clone()
}

pub async fn chat_about(carrel: &Carrel, file: &str) -> String {
    let document = carrel.library.add_document(file.as_ref(), None, &Job::silent()).await.unwrap();
    carrel.chats.create(&[document]).unwrap().id
}

#[test]
fn a_short_document_is_read_whole_and_the_answer_cites_its_page() {
    let desk = Desk::new();
    let lease = desk.lease();
    let reply = desk.reply(&["ask", ECHO, "--doc", &lease]);

    assert_holds(
        &reply["coverage"],
        &json!([{
            "document": reply["citations"][0]["document"],
            "file": "lease.pdf", "pages": 3, "read": [1, 2, 3], "excerpts": [], "unreadable": [],
        }]),
    );
    assert_eq!((&reply["found"], &reply["stats"]["engine"]), (&json!(true), &json!("llama")));
    assert_quotes_are_on_their_pages(&desk, &lease, &reply);

    let printed = desk.text(&[&["ask", ECHO, "--doc", &lease][..], &QUICK].concat());
    assert_mentions(&printed, &format!("p. {}", reply["citations"][0]["page"]));
    assert_mentions(&printed, "Read all 3 pages of lease.pdf.");
}

#[test]
fn a_document_beyond_the_context_is_answered_from_passages_and_says_which() {
    let desk = Desk::new();
    let report =
        desk.file("report.txt", long_report(30) + "\u{c}The night watchman is called Bartholomew.");
    for read in ["auto", "whole"] {
        let reply = desk.reply(&["ask", "Who is the watchman?", "--doc", &report, "--read", read]);
        assert_eq!(
            (&reply["coverage"][0]["pages"], &reply["coverage"][0]["read"]),
            (&json!(31), &json!([31]))
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_next_turn_evaluates_only_what_is_new() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    for reading in [Reading::Whole, Reading::Passages] {
        let chat = chat_about(&carrel, &desk.lease()).await;
        let mut earlier_prompt = 0;
        for question in ["Who is the tenant?", "How much is the rent?", "When is it paid?"] {
            let reply = carrel
                .replies
                .ask(&chat, question, reading, &quick(), &Job::silent())
                .await
                .unwrap();
            let stats = reply.details.stats.unwrap();
            assert!(stats.reused_tokens >= earlier_prompt, "{stats:?} after {earlier_prompt}");
            earlier_prompt = stats.prompt_tokens;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_chat_beyond_the_context_goes_on_and_says_what_is_forgotten() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let chat = carrel.chats.create(&[]).unwrap().id;
    let ask = async |question: &str| {
        carrel
            .replies
            .ask(&chat, question, Reading::Auto, &quick(), &Job::silent())
            .await
            .unwrap()
            .details
    };

    assert_eq!(ask("Hello.").await.forgotten_messages, 0);
    let refused = ask(&"word ".repeat(9000)).await;
    assert_eq!(refused.state, MessageState::Failed);
    assert_mentions(&refused.error.unwrap(), "context holds 8192");

    // Stopped before any reading, which would take long. What is left out is decided before that.
    let job = stopping(|update| matches!(update, Update::Progress { fraction: Some(_), .. }));
    let long = carrel
        .replies
        .ask(&chat, &"word ".repeat(7160), Reading::Auto, &quick(), &job)
        .await
        .unwrap()
        .details;
    assert_eq!((long.state, long.forgotten_messages), (MessageState::Stopped, 4));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_citation_opens_its_page_after_the_file_is_gone() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let file = desk.file("locked.pdf", fixtures::locked_pdf("sesame"));
    let locked =
        carrel.library.add_document(file.as_ref(), Some("sesame"), &Job::silent()).await.unwrap();
    let lease =
        carrel.library.add_document(desk.lease().as_ref(), None, &Job::silent()).await.unwrap();
    std::fs::remove_dir_all(desk.path("files")).unwrap();

    let quoted = carrel_core::Quoted { page: 3, quote: "90 days".into(), bytes: None };
    let view = carrel.viewer.page_view(&lease.id, 3, Some(&quoted)).unwrap();
    assert!(
        matches!(view, PageView::Image { highlights, .. } if highlights.len() == 1 && highlights[0].width < 0.2)
    );
    for document in [lease, locked] {
        assert!(
            carrel.viewer.page_image(&document.id, 1, 300).await.unwrap().starts_with(b"\x89PNG")
        );
    }
}

#[test]
fn complete_is_repeatable_when_greedy_and_needs_no_vault() {
    let desk = Desk::new();
    let [first, second] = [(); 2].map(|()| desk.reply(&["complete", "1, 2, 3, 4, 5,"]));

    assert!(first["text"].as_str().unwrap().starts_with(" 6, 7, 8"), "{first}");
    assert_eq!(first["tokens"], second["tokens"]);
    assert_eq!(first["tokens"].as_array().unwrap().len(), first["stats"]["generated_tokens"]);
    assert!(!desk.home().exists());
}
