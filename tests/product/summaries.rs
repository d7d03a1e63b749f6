//! Summaries, by the real model, and the outline that needs none.

use std::sync::{Arc, Mutex};

use carrel_core::{Job, MessageState, SummaryLength, SummaryPlan, Update};
use serde_json::json;

use crate::{
    replies::{assert_quotes_are_on_their_pages, chat_about, long_report, stopping},
    support::{Desk, LEASE, assert_mentions, quick},
};

#[tokio::test(flavor = "multi_thread")]
async fn a_long_summary_reads_every_page_in_order_and_cites_them_in_order() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    // A point that reads like an earlier one is left out, so the last pages are on other work.
    let report = long_report(18);
    let (start, end) = report.split_at(report.len() * 2 / 3);
    let end = end.replace("crew laid", "farmers planted").replace("pipe", "hedge");
    let chat = chat_about(&carrel, &desk.file("report.txt", [start, &end].concat())).await;
    let pages = Arc::new(Mutex::new(Vec::<u32>::new()));
    let seen = Arc::clone(&pages);
    let job = Job::new(move |update| {
        if let Update::Progress { label, .. } = update {
            let page = label.strip_prefix("Reading page ").and_then(|rest| rest.split(' ').next());
            seen.lock().unwrap().extend(page.map(|page| page.parse::<u32>().unwrap()));
        }
    });
    let options = carrel_core::Options { max_tokens: Some(160), ..quick() };
    let summary = carrel
        .replies
        .summarize(&chat, SummaryPlan::default(), &options, &job)
        .await
        .unwrap()
        .details;

    // On a quick machine the opening has read the first pages, and they flash by.
    let mut pages = pages.lock().unwrap().clone();
    pages.dedup();
    assert!(pages.is_sorted() && pages.ends_with(&Vec::from_iter(7..=18)), "{pages:?}");
    assert_eq!(summary.coverage[0].read, Vec::from_iter(1..=18));
    assert!(summary.stats.unwrap().prompt_tokens > 8192);
    assert!(
        summary.citations.first().unwrap().page < 9 && summary.citations.last().unwrap().page > 9
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stopped_summary_keeps_its_notes_and_names_only_what_it_read() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let chat = chat_about(&carrel, &desk.file("report.txt", long_report(60))).await;
    let job = stopping(
        |update| matches!(update, Update::Progress { label, .. } if label.starts_with("Reading page 8 ")),
    );
    let summary =
        carrel.replies.summarize(&chat, SummaryPlan::default(), &quick(), &job).await.unwrap();

    let read = &summary.details.coverage[0].read;
    assert_eq!(summary.details.state, MessageState::Stopped);
    assert!(
        read.iter().copied().eq(1..=read.len() as u32) && (1..8).contains(&read.len()),
        "{read:?}"
    );
    assert!(!summary.text.is_empty());
    assert_eq!(carrel.chats.get(&chat).unwrap().messages[1], summary);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_summary_goes_on_after_a_restart_and_another_length_reuses_its_sections() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let chat = chat_about(&carrel, &desk.file("report.txt", long_report(10))).await;
    let plan = |length| SummaryPlan { length, focus: "pipes".into(), kind: None };
    let options = carrel_core::Options { max_tokens: None, context: Some(4096), ..quick() };

    let (send, mut sections) = tokio::sync::mpsc::unbounded_channel();
    let job = Job::new(move |update| {
        if let Update::Section { title, .. } = update {
            send.send(title).ok();
        }
    });
    let second_section = async {
        assert_mentions(&sections.recv().await.unwrap(), "Pages 1");
        sections.recv().await.unwrap();
        assert_eq!(carrel.replies.abandoned_summaries().unwrap(), [""; 0]);
    };
    // Dropping the future leaves what the death of the process would.
    tokio::select! {
        ended = carrel.replies.summarize(&chat, plan(SummaryLength::Brief), &options, &job) => panic!("{ended:?}"),
        () = second_section => {}
    }
    drop(carrel);

    let (carrel, job) = (desk.core().await, Job::silent());
    assert_eq!(carrel.replies.abandoned_summaries().unwrap(), [&*chat]);
    let brief = carrel.replies.retry(&chat, &options, &job).await.unwrap().details;
    assert_eq!(
        (brief.state, &brief.coverage[0].read),
        (MessageState::Done, &Vec::from_iter(1..=10))
    );
    assert!(brief.stats.unwrap().prompt_tokens < 4096);

    let long = carrel
        .replies
        .summarize(&chat, plan(SummaryLength::Sections), &options, &job)
        .await
        .unwrap();
    assert!(long.text.matches("#### Page").count() > 2, "{}", long.text);
    // Only the opening, and a sentence that is written again, are new to the model.
    let read = long.details.stats.unwrap().prompt_tokens;
    assert!(read < 4096, "{read}");
    assert_eq!(long.details.coverage[0].read.len(), 10);
}

#[test]
fn several_documents_are_summarized_each_and_then_together() {
    let desk = Desk::new();
    let mill = desk.file("mill.txt", "Tomas pays a rent of 500 euros for the mill each month.");
    let reply = desk.reply(&["summarize", &desk.lease(), &mill, "--length", "brief"]);
    let headings =
        reply["answer"].as_str().unwrap().lines().filter(|line| line.starts_with("### "));
    assert_eq!(Vec::from_iter(headings), ["### lease.pdf", "### mill.txt", "### Taken together"]);
    assert_eq!(
        (&reply["coverage"][0]["read"], &reply["coverage"][1]["read"]),
        (&json!([1, 2, 3]), &json!([1]))
    );
}

const DEED: &str = "# Supply Agreement\n\nThis Supply Agreement is made on 3 May 2031 between Harbour Mills Ltd (the \"Seller\") and \
    Mira Okafor (the \"Buyer\"), and the parties hereby agree as follows.\n\n## 1. Price\n\nThe Buyer shall pay a monthly fee of $1,200.\n\n\
    ## 2. Termination\n\nEither party may terminate this agreement on 60 days of notice.\n\n\
    ## 3. Law\n\nThis agreement is governed by the laws of Scotland.\n";

#[test]
fn a_contracts_summary_gives_its_key_facts_and_the_user_can_choose_a_kind_of_their_own() {
    let desk = Desk::new();
    let file = desk.file("deed.md", DEED);
    let reply = desk.reply(&["summarize", &file]);
    let (text, found) = (reply["answer"].as_str().unwrap(), &reply["key_facts"][0]);
    assert_eq!(found["kind"], "Contract");
    let values = [0, 1, 2].map(|at| found["facts"][at]["value"].as_str());
    let wanted = ["Harbour Mills Ltd (Seller); Mira Okafor (Buyer)", "2031-05-03", "Scotland"];
    assert_eq!(values, wanted.map(Some), "{text}");
    assert_mentions(text, "- **Date:** 3 May 2031");
    assert_mentions(text, "- **Liability:** not found");
    let law = &reply["claims"][found["facts"][2]["claim"].as_u64().unwrap() as usize];
    assert_eq!(
        reply["citations"][law["citations"][0].as_u64().unwrap() as usize]["place"],
        "clause 3"
    );
    assert_quotes_are_on_their_pages(&desk, &file, &reply);

    let own = "name = 'Order'\n[[key_facts]]\ntitle = 'Courts'\ncues = ['laws of']\n\
        [[columns]]\ntitle = 'Courts'\nquestion = 'Which law applies?'";
    crate::support::succeeds(&mut desk.command(&[
        "checklists",
        "add",
        &desk.file("order.toml", own),
    ]));
    let reply = desk.reply(&["summarize", &file, "--kind", "order"]);
    assert_mentions(reply["answer"].as_str().unwrap(), "- **Courts:** Scotland");
    let refused = desk.command(&["summarize", &file, "--kind", "poem"]).output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&refused.stderr), "Choose one of: Order, Contract");
}

#[test]
fn a_contracts_rules_are_quoted_whole_across_a_pages_end() {
    let desk = Desk::new();
    let duties = [
        "grind the baker's rye",
        "weigh each full sack",
        "mend the water wheel",
        "keep both cats fed",
        "lock the loft door",
    ];
    let clauses = (2..)
        .zip(duties)
        .map(|(at, it)| format!("{at}. The Seller shall {it} before every market day.\n\n"));
    let text = format!(
        "This agreement is made between the parties, who hereby agree.\n\n1. Termination\n\n\
         Either party may terminate this agreement on 30 days\u{c}of notice if the rent is late.\n\n{}",
        String::from_iter(clauses)
    );
    let file = desk.file("deed.txt", text);
    let reply = desk.reply(&["summarize", &file]);
    assert_mentions(
        reply["answer"].as_str().unwrap(),
        "**Termination:** “Either party may terminate this agreement on 30 days of notice if the rent is late.”",
    );
    assert_eq!(reply["coverage"][0]["read"], json!([1, 2]));
    assert_quotes_are_on_their_pages(&desk, &file, &reply);
}

#[test]
fn a_kind_of_the_users_own_says_which_points_matter() {
    let desk = Desk::new();
    let filler =
        (1..9).map(|bay| format!("The staff sweep loading bay {bay} on weekday mornings."));
    let file = desk.file(
        "order.md",
        format!(
            "# Order\n\n{}\n\nA discount of 12% is given on flour that is paid for within a week.",
            Vec::from_iter(filler).join("\n\n")
        ),
    );
    let own = "name = 'Order'\nmain_points = ['discount']\n[[columns]]\ntitle = 'Date'\n\
        question = 'When was it placed?'\ntype = 'date'";
    desk.text(&["checklists", "add", &desk.file("order.toml", own)]);
    let reply = desk.reply(&["summarize", &file, "--kind", "order"]);
    assert_mentions(reply["answer"].as_str().unwrap(), "12%");
}

#[test]
fn a_transcripts_summary_names_who_spoke_and_quotes_what_they_settled() {
    let desk = Desk::new();
    let turns = [
        "Mira: Welcome, everyone. The first thing on the agenda of this meeting is the old boiler.",
        "Tomas: Thank you. I think the old boiler costs us $900 a year in repairs.",
        "Mira: That is more than we set aside for it.",
        "Tomas: Have we agreed to wait for the spring?",
        "Mira: No. We agreed to sell the old boiler in October.",
        "Tomas: Okay. I'll send the buyer a photograph of it.",
        "Mira: Good, then the roof can wait.",
        "Tomas: Yeah, it has been dry so far.",
    ];
    let file = desk.file("talk.txt", turns.join("\n\n"));
    let reply = desk.reply(&["summarize", &file]);
    let text = reply["answer"].as_str().unwrap();
    assert_eq!(reply["key_facts"][0]["kind"], "Meeting");
    assert_mentions(text, "**Participants:** Mira; Tomas");
    assert_mentions(text, "**Decisions:** Mira: “We agreed to sell the old boiler in October.”");
    assert_mentions(text, "**Next steps:** Tomas: “I'll send the buyer a photograph of it.”");
    assert_quotes_are_on_their_pages(&desk, &file, &reply);
}

#[test]
fn an_outline_and_key_sentences_need_no_model() {
    let desk = Desk::new();
    let text = format!("1. The Parties\n\n{}\u{c}Annex B\n\n{} {}", LEASE[0], LEASE[1], LEASE[2]);
    let file = desk.file("lease.txt", text);
    let mut outline = desk.command(&["outline", &file, "--json"]);
    let printed = crate::support::succeeds(outline.env("CARREL_MODELS", desk.path("no-models")));

    let overview: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let headings = overview["outline"].as_array().unwrap().iter();
    let headings = serde_json::Value::from_iter(headings.map(|it| json!([it["text"], it["page"]])));
    assert_eq!(headings, json!([["1. The Parties", 1], ["Annex B", 2]]));
    assert_quotes_are_on_their_pages(
        &desk,
        &file,
        &json!({ "citations": overview["key_sentences"] }),
    );
}
