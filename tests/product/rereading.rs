//! Documents are read again from their originals, and what was said about them stays true.

use std::time::Duration;

use carrel_core::{PageView, Quoted};
use carrel_documents::READER_VERSION;
use carrel_text::{Cutter, Page, Paging, Structure};
use carrel_vault::{Content, NewDocument, Original, PageRow, Unlock, Vault};
use serde_json::{Value, json};

use crate::{
    fixtures::{Pdf, prose},
    mock::Mock,
    support::{Desk, PASSPHRASE, assert_mentions, succeeds},
};

const RENT: &str = "The rent is 900 euros.";
const LEASE: &str = "# Parties\n\nMira rents the shed.\n\n# Rent\n\nThe rent is 900 euros.";

/// Stores `file` as if that `reader` had made one section of `text` of it.
fn store(desk: &Desk, file: &[u8], text: &str, reader: u32) -> (Vault, String) {
    desk.first_start();
    let vault = Vault::open(&desk.home(), Unlock::Secret(PASSPHRASE)).unwrap();
    let page = Page::new(1, text.into(), Structure::default());
    let passages = Cutter::default().page(&page);
    let new = NewDocument {
        name: "lease.md".into(),
        path: "lease.md".into(),
        original: Original { bytes: file.into(), password: None },
        content: Content {
            language: Default::default(),
            format: "markdown".into(),
            paging: Paging::Sections,
            pages: vec![(PageRow { page, source: "text".into(), layout: Vec::new() }, passages)],
            warnings: Vec::new(),
            reader,
            lacked_ocr: false,
        },
    };
    let id = vault.add_document(&new).unwrap().id;
    (vault, id)
}

fn found(desk: &Desk, words: &str) -> Value {
    desk.json(&["search", words, "--keywords"])["hits"][0]["text"].clone()
}

#[tokio::test]
async fn in_the_background_and_chats_keep_the_text_that_they_were_given() {
    let (desk, server) = (Desk::new(), Mock::saying(RENT));
    let old = format!("Mlra rents the shed. {RENT}");
    let (vault, id) = store(&desk, LEASE.as_bytes(), &old, READER_VERSION);
    let file = desk.file("lease.md", LEASE);
    let replies = ["whole", "passages"].map(|read| {
        server.reply(&desk, &["ask", "What is the rent?", "--doc", &file, "--read", read])
    });

    vault.await_ocr(&id, READER_VERSION - 1).unwrap();
    let core = desk.core().await;
    let read_again = async {
        while core.library.documents().unwrap()[0].reading == 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::select! {
        read = tokio::time::timeout(Duration::from_secs(60), read_again) => read.unwrap(),
        never = core.library.keep_rereading() => match never {},
    }
    assert_eq!(found(&desk, "Mira"), "Parties\n\nMira rents the shed.");

    for reply in replies {
        let chat = core.chats.get(reply["chat"].as_str().unwrap()).unwrap();
        let given = core.replies.given(&chat.id, chat.messages[1].id).unwrap();
        assert_eq!(given.passages[0].quote, old);

        let quoted: Quoted = serde_json::from_value(reply["citations"][0].clone()).unwrap();
        let page = core.viewer.locate(&id, quoted.clone()).await.unwrap();
        let view = core.viewer.page_view(&id, page, Some(&quoted)).unwrap();
        let PageView::Text { highlight: Some(it), .. } = view else { panic!("{view:?}") };
        assert_eq!((page, &vault.page(&id, page).unwrap().page.text[it.start..it.end]), (2, RENT));
    }
}

#[test]
fn a_command_does_it_for_the_documents_that_it_uses_and_only_once() {
    let desk = Desk::new();
    let (vault, id) = store(&desk, LEASE.as_bytes(), "Mlra rents", READER_VERSION - 1);
    desk.store(&desk.file("other.txt", "Bicycles are kept in the yard."));
    assert_eq!(vault.document(&id).unwrap().reading, 0);

    assert_eq!(
        [found(&desk, "Mlra"), found(&desk, "euros")],
        [Value::Null, json!(format!("Rent\n\n{RENT}"))]
    );
    assert_eq!(vault.document(&id).unwrap().reading, 1);
}

#[test]
fn one_that_fails_keeps_its_text_and_is_tried_three_times_or_when_it_is_added_again() {
    let (desk, damaged) = (Desk::new(), b"%PDF-1.7 and no more");
    store(&desk, damaged, RENT, READER_VERSION - 1);
    let is_tried = |more: &[&str]| {
        let output =
            desk.command(&[&["search", "rent", "--keywords"], more].concat()).output().unwrap();
        assert_mentions(&String::from_utf8_lossy(&output.stdout), RENT);
        String::from_utf8_lossy(&output.stderr).contains("lease.md could not be read again")
    };
    assert_eq!([(); 4].map(|()| is_tried(&[])), [true, true, true, false]);
    assert!(is_tried(&["--doc", &desk.file("lease.md", damaged)]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_scan_is_read_once_there_is_ocr_and_is_not_given_up_when_that_goes() {
    let desk = Desk::new();
    let file = desk.file("deed.pdf", Pdf::default().page(&prose(RENT)).scan("").bytes());
    let add = |has_ocr: bool| {
        let mut command = desk.command(&["docs", "add", &file, "--json"]);
        command.env("CARREL_MODELS", desk.path("no models"));
        if !has_ocr {
            command.env("PATH", desk.path("no programs"));
        }
        let added =
            serde_json::from_str::<Value>(&succeeds(&mut command)).unwrap()["documents"][0].take();
        (json!([added["reading"], added["ocr"], added["unreadable"]]), added["id"].clone())
    };
    assert_eq!([add(false).0, add(false).0], [json!([0, [], [2]]), json!([0, [], [2]])]);
    let (read, id) = add(true);
    assert_eq!(read, json!([1, [2], []]));

    let vault = Vault::open(&desk.home(), Unlock::Secret(PASSPHRASE)).unwrap();
    vault.await_ocr(id.as_str().unwrap(), READER_VERSION - 1).unwrap();
    assert_eq!([add(false).0, add(true).0], [read, json!([2, [2], []])]);
}
