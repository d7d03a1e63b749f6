//! "Which of these…?" is put to each document, and a question that names a file only to that.

use carrel_core::{CellEdit, Column, Job, MessageState, Reading, Update};
use serde_json::{Value, json};

use crate::{
    mock::Mock,
    replies::stopping,
    support::{Desk, assert_holds, assert_mentions, quick},
    tables::{FLAT, MILL},
};

fn files(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()).collect()
}

#[test]
fn each_document_is_asked_and_code_compares_and_negates() {
    let desk = Desk::new();
    let [flat, mill, shed] =
        [("flat.txt", FLAT), ("mill.txt", MILL), ("shed.txt", "The shed is red.")]
            .map(|(name, text)| desk.file(name, text));
    let ask =
        |question| desk.reply(&["ask", question, "--doc", &flat, "--doc", &mill, "--doc", &shed]);

    let dated = ask("Which of these leases are dated before 2030?");
    assert_eq!([files(&dated["matches"]), files(&dated["unclear"])], [["mill.txt"], ["shed.txt"]]);
    assert_holds(&dated["matches"][0], &json!({"value": "2029-03-02", "citation": 0}));
    assert_mentions(dated["answer"].as_str().unwrap(), "asked all 3 leases");
    assert_mentions(
        &desk.text(&["tables", "show", dated["table"].as_str().unwrap()]),
        "2031-05-13",
    );
    assert_eq!(
        files(&ask("Which leases do not allow the tenant to sublet?")["matches"]),
        ["mill.txt", "shed.txt"]
    );

    assert_eq!(desk.json(&["tables", "list"])["tables"], json!([]));
    desk.json(&["chats", "delete", dated["chat"].as_str().unwrap()]);
    assert_mentions(
        &desk.error(&["tables", "show", dated["table"].as_str().unwrap()]),
        "no such table",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stopped_list_says_how_far_it_came_and_a_later_one_uses_a_tables_corrections() {
    let desk = Desk::new();
    let (carrel, silent, mut documents) = (desk.core().await, Job::silent(), Vec::new());
    for file in [desk.file("flat.txt", FLAT), desk.file("mill.txt", MILL)] {
        documents.push(carrel.library.add_document(file.as_ref(), None, &silent).await.unwrap());
    }
    let chat = carrel.chats.create(&documents).unwrap().id;
    let question = "Which leases have a rent over $1,000?";
    let job = stopping(|update| matches!(update, Update::Cell { .. }));
    let stopped = carrel.replies.ask(&chat, question, Reading::Auto, &quick(), &job).await.unwrap();
    assert_eq!(stopped.details.state, MessageState::Stopped);
    assert_mentions(&stopped.text, "asked only 1 of the 2");
    let whole = carrel.replies.retry(&chat, &quick(), &silent).await.unwrap();
    assert_eq!(
        (whole.details.matches.unwrap().len(), whole.details.table),
        (1, stopped.details.table)
    );

    let table =
        carrel.tables.create("Rents", &documents, &[Column::asking("What is the rent?")]).unwrap();
    let correction = CellEdit::Correct { text: Some("$5,000".into()) };
    carrel.tables.edit_cell(table.rows[1].id, table.columns[0].id, correction).unwrap();
    let reply =
        carrel.replies.ask(&chat, question, Reading::Auto, &quick(), &silent).await.unwrap();
    assert_mentions(&reply.text, "**mill.txt**: $5,000, as a person decided");
    assert_mentions(&reply.details.notes.concat(), "The table “Rents”");
}

#[test]
fn only_the_file_that_a_question_names_is_sent() {
    let desk = Desk::new();
    let (flat, mill, server) = (
        desk.file("flat.txt", FLAT),
        desk.file("mill.txt", MILL),
        Mock::saying("The landlord does."),
    );
    let reply = server
        .reply(&desk, &["ask", "Who repairs it, by mill.txt?", "--doc", &flat, "--doc", &mill]);
    let sent = server.requests()[0].to_string();
    assert!(sent.contains("the wheel") && !sent.contains("Okafor"), "{sent}");
    assert_mentions(reply["notes"][0].as_str().unwrap(), "only by mill.txt");
}
