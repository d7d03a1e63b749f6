//! What lets a user check an answer: citations, doubts, refusals, and the review table.

use std::sync::{Arc, Mutex};

use carrel_core::{Job, PageView, Reading, Update};
use serde_json::json;

use crate::{
    fixtures::{self, Pdf, show},
    replies::{chat_about, long_report},
    support::{Desk, LEASE, QUICK, assert_holds, assert_mentions, quick},
};

#[test]
fn one_changed_digit_or_name_is_marked() {
    let desk = Desk::new();
    let lease = desk.lease();
    let check = |text: &str| desk.json(&["check", text, "--doc", &lease])["claims"][0].take();

    assert_eq!(check("The tenant pays a rent of 1200 euros each month.")["supported"], true);
    for (text, verdict, doubt) in [
        ("The tenant pays a rent of 1,300 euros each month.", "contradicted", "1,300"),
        ("The rent of 1,200 euros is paid by Tomas each month.", "unsure", "Tomas"),
    ] {
        let doubts = json!([{ "text": doubt, "elsewhere": false }]);
        assert_holds(
            &check(text),
            &json!({"supported": false, "verdict": verdict, "doubts": doubts}),
        );
    }
    assert_mentions(
        &desk.text(&[
            "check",
            "Either party may terminate with 60 days of notice.",
            "--doc",
            &lease,
        ]),
        "[contradicted: p. 3] [the document gives “90 days”, not “60”]",
    );
}

#[tokio::test]
async fn a_quote_is_highlighted_across_a_hyphen_and_a_line_break() {
    let desk = Desk::new();
    let lines = [
        "The tenant keeps the yard clean, and bears the cost of the main-",
        "tenance of the boiler and of the lift for as long as the lease runs.",
    ];
    let content = show(72.0, 86.0, 12.0, lines[0]) + &show(72.0, 100.0, 12.0, lines[1]);
    let file = desk.file("lease.pdf", Pdf::default().page(&content).bytes());
    let (carrel, job) = (desk.core().await, Job::silent());
    let lease = [carrel.library.add_document(file.as_ref(), None, &job).await.unwrap()];

    let checked =
        carrel.search.check("The tenant pays for boiler maintenance.", &lease, &job).await.unwrap();
    assert!(checked.claims[0].supported, "{checked:?}");
    let carrel_core::Citation { page, quote, bytes, .. } = checked.citations[0].clone();
    let quoted = carrel_core::Quoted { page, quote, bytes };
    let view = carrel.viewer.page_view(&lease[0].id, 1, Some(&quoted)).unwrap();
    let is_on_both = matches!(view, PageView::Image { highlights, .. } if highlights.len() == 2);
    assert!(is_on_both, "{checked:?}");
}

#[test]
fn ten_near_identical_contracts_each_resolve_to_their_own_page() {
    let desk = Desk::new();
    let claim = |n: usize| format!("The supplier charges a fee of {n}50 euros.");
    for n in 1..=10 {
        desk.file(&format!("{n}.pdf"), fixtures::pdf(&[LEASE[0], &claim(n)]));
    }
    let text = Vec::from_iter((1..=10).map(claim)).join(" ");
    let checked = desk.json(&["check", &text, "--doc", desk.path("files").to_str().unwrap()]);
    for n in 1..=10 {
        let cited = checked["claims"][n - 1]["citations"][0].as_u64().unwrap() as usize;
        let citation = &checked["citations"][cited];
        assert_eq!((&citation["file"], &citation["page"]), (&json!(format!("{n}.pdf")), &json!(2)));
    }
}

#[test]
fn a_question_about_someone_else_is_declined_with_the_nearest_passages_unless_the_user_insists() {
    let desk = Desk::new();
    let ask = ["ask", "How much rent does Tomas pay each month?", "--doc", &desk.lease()];
    let reply = desk.reply(&ask);
    assert_eq!((&reply["found"], &reply["unknown"]), (&json!(false), &json!(["Tomas"])));
    assert_eq!(
        (&reply["nearest"][0]["page"], &reply["stats"]["generated_tokens"]),
        (&json!(2), &json!(0))
    );
    assert_ne!(desk.reply(&[&ask[..], &["--anyway"]].concat())["stats"]["generated_tokens"], 0);
}

#[test]
fn general_knowledge_is_not_passed_off_as_the_documents_and_plain_chat_is_labelled() {
    let desk = Desk::new();
    let ask = [&["ask", "Name the largest planet."][..], &QUICK].concat();
    let printed = desk.text(&[&ask[..], &["--doc", &desk.lease()]].concat());
    // One that runs on to its limit has no last word on that.
    let is_unsourced = printed.contains("[no source]") && printed.contains("\n0 of ");
    assert!(is_unsourced || printed.contains("No answer was found in the documents."), "{printed}");
    assert_mentions(&desk.text(&ask), "Plain chat: no documents were read.");
}

#[tokio::test(flavor = "multi_thread")]
async fn passages_show_before_the_first_word_and_a_follow_up_keeps_its_subject() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let text = long_report(30) + "\u{c}The boiler's warranty runs until the end of 2031.";
    let chat = chat_about(&carrel, &desk.file("report.txt", text)).await;

    for question in ["Does the boiler have a warranty?", "And when does that stop?"] {
        let updates = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&updates);
        let job = Job::new(move |update| seen.lock().unwrap().push(update));
        let reply =
            carrel.replies.ask(&chat, question, Reading::Auto, &quick(), &job).await.unwrap();

        let is_content = |it: &&Update| !matches!(it, Update::Progress { .. });
        let first = updates.lock().unwrap().iter().find(is_content).cloned().unwrap();
        assert!(
            matches!(&first, Update::Passages { passages } if passages[0].page == 31),
            "{first:?}"
        );
        let given = carrel.replies.given(&chat, reply.id).unwrap().passages;
        let mut pages = Vec::from_iter(given.iter().map(|passage| passage.page));
        pages.sort();
        pages.dedup();
        assert!(pages.contains(&31) && pages == reply.details.coverage[0].read, "{pages:?}");
    }
}

#[test]
fn a_table_has_a_cited_or_not_found_cell_for_each_document_and_question() {
    let desk = Desk::new();
    let other = desk.file("=mill.txt", "Tomas pays a rent of 500 euros for the mill each month.");
    let (lease, questions) = (desk.lease(), ["What rent does Tomas pay?", "=What is the rent?"]);
    let table = [
        &["table", "--column", questions[0], "--column", questions[1]][..],
        &["--doc", &lease, "--doc", &other],
        &QUICK,
    ]
    .concat();

    let rows = desk.json(&table)["rows"].take();
    assert_eq!(
        (&rows[0]["file"], &rows[0]["cells"][0]["found"]),
        (&json!("lease.pdf"), &json!(false))
    );
    assert_eq!(rows[1]["cells"][0]["citations"][0]["file"], "=mill.txt");
    assert_eq!(rows[1]["cells"][1]["coverage"].as_array().unwrap().len(), 1);
    assert_eq!(desk.json(&["chats", "list"])["chats"], json!([]));

    let csv = desk.text(&[&table[..], &["--csv"]].concat());
    for field in
        ["\"'=What is the rent?\"", "\n\"lease.pdf\",\"not found\",\"\",", "\n\"'=mill.txt\""]
    {
        assert_mentions(&csv, field);
    }
}
