//! No word of a reply or a question vanishes or is turned into another.

use carrel_core::{Job, Reading};
use serde_json::json;

use crate::{
    mock::Mock,
    replies::{chat_about, long_report},
    support::{Desk, assert_mentions, quick, succeeds},
};

#[test]
fn a_reply_is_kept_word_for_word() {
    let desk = Desk::new();
    let shared = "The tenant pays a rent of 1,200 euros.\nEither party may terminate the lease with notice.\n";
    let text = format!(
        "Harbour Estates owes Mira Okafor. Mira Okafor owes Harbour Estates. See Okafor v Harbour [2019] UKSC 5.\n\
         The mill:\n{shared}The granary:\n{shared}That is all."
    );
    let reply = Mock::saying(&text).reply(&desk, &["ask", "Compare them.", "--doc", &desk.lease()]);
    assert_eq!((&reply["answer"], &reply["state"]), (&json!(text), &json!("done")));
}

#[test]
fn a_loop_ends_the_reply_and_says_so() {
    let desk = Desk::new();
    let server = Mock::saying(&"The tenant pays a rent of 1,200 euros. ".repeat(90));
    let ask = ["ask", "What is the rent?", "--doc", &desk.lease()];
    let reply = server.reply(&desk, &ask);
    assert_eq!((&reply["state"], &reply["looped"]), (&json!("cut"), &json!(true)));
    assert!((4..9).contains(&reply["answer"].as_str().unwrap().matches("tenant").count()));
    assert_mentions(&succeeds(&mut server.command(&desk, &ask)), "kept repeating itself");
}

#[test]
fn a_negative_clause_is_an_answer_and_a_missing_year_is_a_hint() {
    let desk = Desk::new();
    let clause = "Confidential Information does not include public facts.";
    let file = desk.file("nda.txt", format!("{clause} All leases end in 2031."));
    let reply = Mock::saying(clause).reply(&desk, &["ask", "What is excluded?", "--doc", &file]);
    assert_eq!((&reply["found"], &reply["claims"][0]["supported"]), (&json!(true), &json!(true)));

    let ask = ["ask", "Which leases end before 2035?", "--doc", &file];
    let reply = Mock::saying("All leases end in 2031.").reply(&desk, &ask);
    assert_eq!((&reply["found"], &reply["unknown"]), (&json!(true), &json!([])));
    assert_eq!(reply["notes"], json!(["The documents don’t mention “2035”."]));
}

#[test]
fn a_new_question_is_searched_for_by_itself_and_with_all_of_its_words() {
    let desk = Desk::new();
    let pages =
        ["The landlord repairs the roof.", "Rent: 900 euros.", "Tax is due, and fees are due."];
    let file = desk.file("current-lease.txt", pages.join("\u{c}"));
    let server = Mock::saying("The text does not say.");
    let first = server.reply(&desk, &["ask", "Who repairs the roof?", "--doc", &file]);
    let next = server
        .reply(&desk, &["ask", "What is the rent?", "--chat", first["chat"].as_str().unwrap()]);
    assert_eq!((&next["nearest"][0]["page"], &next["nearest"][1]), (&json!(2), &json!(null)));

    let found = desk.json(&["search", "When is Rent due?", "--keywords", "--doc", &file]);
    assert!(found["hits"].as_array().unwrap().iter().any(|hit| hit["page"] == 2), "{found}");
}

#[test]
fn part_of_a_page_is_called_an_excerpt() {
    let desk = Desk::new();
    let file =
        desk.file("report.txt", long_report(2) + "\n\n# Staff\n\nThe watchman is Bartholomew.");
    let ask = ["ask", "Who is the watchman?", "--doc", &file, "--read", "passages"];
    let printed = succeeds(&mut Mock::saying("Bartholomew.").command(&desk, &ask));
    assert_mentions(&printed, "Read excerpts from page 2 of the 2");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_finishes_a_short_documents_index_and_says_when_it_could_not_wait() {
    let desk = Desk::new();
    let (carrel, job) = (desk.core().await, Job::silent());
    let answer = async |name, sections| {
        let text = long_report(sections) + "\u{c}A physician visits the camp on Mondays.";
        let chat = chat_about(&carrel, &desk.file(name, text)).await;
        let question = "When does the doctor come?";
        carrel
            .replies
            .ask(&chat, question, Reading::Passages, &quick(), &job)
            .await
            .unwrap()
            .details
    };
    let short = answer("short.txt", 8).await;
    assert!(short.coverage[0].read.contains(&9) && short.notes.is_empty(), "{short:?}");
    assert_mentions(&answer("long.txt", 200).await.notes[0], "still indexing long.txt");
}

#[test]
fn rows_of_figures_are_found_without_being_embedded() {
    let desk = Desk::new();
    let rows = String::from_iter((0..60_000).map(|n| format!("{n},2031-05-03,{}.50\n", n * 7)));
    let mut add =
        desk.command(&["docs", "add", &desk.file("ledger.csv", format!("id,day,sum\n{rows}"))]);
    let mut adding =
        crate::support::Running(add.stdout(std::process::Stdio::null()).spawn().unwrap());
    assert_eq!(adding.end().0, Some(0));
    assert_mentions(&desk.text(&["search", "59876", "--limit", "3"]), "59876 | 2031-05-03");
}
