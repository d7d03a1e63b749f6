//! Review tables last beyond the command that made them.

use carrel_core::{Job, MessageState, Update};
use serde_json::json;

use crate::{
    replies::stopping,
    support::{Desk, assert_mentions, quick},
};

#[test]
fn a_table_is_listed_shown_as_it_was_given_and_deleted_and_it_leaves_no_chat() {
    let desk = Desk::new();
    let made = desk.reply(&["table", "--column", "What is the rent?", "--doc", &desk.lease()]);
    let id = made["id"].as_str().unwrap();

    let listed = json!({"tables": [{"id": id, "title": "What is the rent?", "documents": 1}]});
    assert_eq!(desk.json(&["tables", "list"]), listed);
    assert_eq!(desk.json(&["tables", "show", id]), made);
    assert_eq!(desk.json(&["chats", "search", "rent"]), json!({"hits": []}));

    desk.json(&["tables", "delete", id]);
    assert_mentions(&desk.error(&["tables", "show", id]), "no such table");
    assert_eq!(desk.files(&[]), ["lease.pdf"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stopped_table_goes_on_after_a_restart_and_keeps_its_finished_cells() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let lease =
        carrel.library.add_document(desk.lease().as_ref(), None, &Job::silent()).await.unwrap();
    let questions = ["What is the rent?".into(), "Who is the tenant?".into()];
    let id = carrel.tables.create(&[lease], &questions).unwrap().id;
    let job = stopping(|update| matches!(update, Update::Cell { .. }));
    carrel.tables.fill(&id, &quick(), &job).await.unwrap_err();
    let stopped = carrel.tables.get(&id).unwrap().rows.remove(0).cells.remove(1).unwrap();
    assert_eq!(stopped.details.state, MessageState::Stopped);
    drop(carrel);

    let before = desk.json(&["tables", "show", &id])["rows"][0]["cells"].take();
    let after = desk.reply(&["tables", "continue", &id])["rows"][0]["cells"].take();
    assert!(after[0] == before[0] && after[1]["answer"] != "", "{after}");
}
