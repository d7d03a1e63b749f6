//! Notes, and the memo that they make.

use std::fs;

use carrel_core::{CellEdit, Clipping, Column, Job, Matter, NoteEdit};
use serde_json::json;

use crate::{
    mock::Mock,
    support::{Desk, LEASE, assert_holds, assert_mentions},
};

const NOTICE: &str = "Either party may terminate the lease with 90 days of written notice.";

#[test]
fn a_kept_reply_is_checked_again_when_edited_and_becomes_a_memo_with_footnotes() {
    let (desk, server) = (Desk::new(), Mock::saying(NOTICE));
    let reply = server.reply(&desk, &["ask", "How does it end?", "--doc", &desk.lease()]);
    let chat = reply["chat"].as_str().unwrap();
    let kept = desk.json(&["notes", "keep", chat]);
    let body = json!({"claims": [{"supported": true}], "citations": [{"page": 3}]});
    assert_holds(&kept, &json!({"title": "How does it end?", "body": body}));

    let text =
        format!("{NOTICE} The tenant pays a rent of 1,900 euros on the first day of each month.");
    let edited = desk.json(&["notes", "edit", &kept["id"].to_string(), "--text", &text]);
    let claims = json!([{"supported": true}, {"verdict": "contradicted"}]);
    assert_holds(&edited["body"], &json!({"claims": claims}));
    let own =
        desk.json(&["notes", "add", "--chat", chat, "--comment", "<b>Call</b> Zoë \u{7}& co"]);
    desk.text(&["notes", "edit", &own["id"].to_string(), "--place", "1"]);
    assert_holds(
        &desk.json(&["notes", "search", "zoe CALL"]),
        &json!({"notes": [{"id": own["id"]}]}),
    );

    let [word, markdown] = ["memo.docx", "memo.md"].map(|name| desk.file(name, ""));
    for file in [&word, &markdown] {
        desk.text(&["notes", "export", file, "--chat", chat]);
    }
    let read = desk.text(&["extract", &word]);
    for part in ["<b>Call</b> Zoë", "[contradicted]", "lease.pdf, p. 3: “Either party"] {
        assert_mentions(&read, part);
    }
    assert!(read.find("Call") < read.find("Either"));
    assert_mentions(&fs::read_to_string(markdown).unwrap(), "written notice.[^1] The tenant");
    assert_mentions(&desk.error(&["notes", "add", "--chat", chat]), "A note needs");
}

#[test]
fn notes_come_back_from_a_backup_and_go_with_their_collection() {
    let desk = Desk::new();
    let found = |desk: &Desk| {
        desk.json(&["notes", "search", "zanzibar"])["notes"].as_array().unwrap().len()
    };
    desk.text(&["collections", "create", "Mill"]);
    desk.text(&["notes", "add", "--collection", "Mill", "--comment", "On zanzibar"]);
    let backup = desk.path("backup").display().to_string();
    desk.text(&["vault", "backup", &backup]);

    desk.text(&["collections", "delete", "Mill"]);
    let other = Desk::new();
    other.text(&["vault", "restore", &backup]);

    assert_eq!([found(&desk), found(&other)], [0, 1]);
}

#[tokio::test]
async fn a_passage_a_cell_and_a_change_are_kept_with_their_sources_and_found() {
    let desk = Desk::new();
    let (carrel, job) = (desk.core().await, Job::silent());
    let add =
        async |file: String| carrel.library.add_document(file.as_ref(), None, &job).await.unwrap();
    let old = add(desk.lease()).await;
    let new = add(desk.file("new.txt", LEASE.join("\n\n").replace("90", "14"))).await;
    let matter = Matter::Collection { id: carrel.library.create_collection("Mill").unwrap().id };
    let keep = async |clipping| carrel.notes.keep(&matter, clipping, "Look").await.unwrap();

    let quote = "rent of 1,200  euros".into();
    let passage = keep(Clipping::Passage { document: old.clone().into(), page: 2, quote }).await;
    assert_eq!(passage.quote.unwrap().quote, "rent of 1,200 euros");
    let [highlight] = &carrel.viewer.page_notes(&old.id, 2).unwrap()[..] else { panic!() };
    assert_eq!((highlight.place.rects.len(), highlight.comment.as_str()), (1, "Look"));

    let table = carrel
        .tables
        .create("", std::slice::from_ref(&old), &[Column::asking("Who pays?")])
        .unwrap();
    let (row, column) = (table.rows[0].id, table.columns[0].id);
    carrel.tables.edit_cell(row, column, CellEdit::Correct { text: Some("Mira".into()) }).unwrap();
    let cell = keep(Clipping::Cell { table: table.id, row, column }).await;
    assert_eq!((cell.title.as_str(), cell.body.text.as_str()), ("Who pays? (lease.pdf)", "Mira"));
    assert_eq!(carrel.tables.search("mira", None).await.unwrap()[0].row, row);
    assert_eq!(carrel.tables.search("mira", Some(std::slice::from_ref(&new))).await.unwrap(), []);

    // Its words alone would not pass the check, and it keeps its mark while they stay.
    let change = keep(Clipping::Change { old: old.into(), new: new.into(), index: 0 }).await;
    let edit =
        NoteEdit { text: format!("{}\n\n{}", change.body.text, LEASE[1]), ..NoteEdit::default() };
    let claims = carrel.notes.edit(change.id, edit, &job).await.unwrap().body.details.claims;
    assert_eq!(Vec::from_iter(claims.iter().map(|it| it.supported)), [true, true]);
    assert_eq!(claims[0].citations.len(), 2);
}

#[test]
fn a_document_is_renamed_everywhere_and_saved_out_as_it_came() {
    let desk = Desk::new();
    let (lease, copy) = (desk.lease(), desk.path("copy.pdf").display().to_string());
    desk.text(&["collections", "create", "Mill"]);
    desk.text(&["docs", "add", &lease, "--collection", "Mill"]);

    desk.text(&["docs", "rename", "lease.pdf", "Zanzibar.pdf"]);
    desk.text(&["docs", "save", "Zanzibar.pdf", &copy]);

    assert_eq!([desk.files(&[]), desk.files(&["--collection", "Mill"])], [["Zanzibar.pdf"]; 2]);
    assert_eq!(desk.json(&["search", "zanzibar", "--keywords"])["hits"][0]["file"], "Zanzibar.pdf");
    assert_eq!(fs::read(&copy).unwrap(), fs::read(&lease).unwrap());
    assert_mentions(&desk.error(&["docs", "save", "Zanzibar.pdf", &copy]), "can't be saved");
    assert_mentions(&desk.error(&["docs", "rename", "Zanzibar.pdf", " "]), "can't be empty");
}
