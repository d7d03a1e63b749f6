//! Reading files through the real worker, and the ways in which importing goes wrong for users.

use std::{
    fs,
    io::Write,
    iter,
    net::TcpListener,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use carrel_documents::{DocumentError, Page, Reader};
use carrel_text::BlockKind;
use serde_json::{Value, json};

use crate::{
    fixtures::{self, Pdf, prose, show},
    support::{CARREL, Desk, LEASE, QUICK, assert_mentions, succeeds},
};

fn reader() -> Reader {
    Reader::new(Path::new(CARREL).parent().unwrap().to_owned())
}

/// A typed page, a scan, and a scan with a typed stamp.
fn mixed(desk: &Desk) -> String {
    let stamp = show(72.0, 770.0, 9.0, "Exhibit 14");
    desk.file("mixed.pdf", Pdf::default().page(&prose(LEASE[0])).scan("").scan(&stamp).bytes())
}

fn of_each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn scanned_pages_inside_a_text_pdf_are_found_by_search_and_ocr_leaves_no_file() {
    let desk = Desk::new();
    let found = desk.json(&["search", "hotel", "--keywords", "--doc", &mixed(&desk)]);

    let mut pages = of_each(&found["hits"], "page");
    pages.sort_by_key(|page| page.as_u64());
    assert_eq!(pages, [2, 3]);
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

#[cfg(not(target_os = "macos"))]
#[test]
fn without_tesseract_scanned_pages_are_unreadable_and_the_message_says_what_to_install() {
    let desk = Desk::new();
    let mut extract = desk.command(&["extract", &mixed(&desk), "--json"]);
    let output = extract.env("PATH", desk.path("tmp")).output().unwrap();

    let read: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(of_each(&read["pages"], "source"), ["text", "unreadable", "unreadable"]);
    assert_mentions(
        &String::from_utf8_lossy(&[output.stdout, output.stderr].concat()),
        "tesseract-ocr",
    );
}

#[test]
fn a_failure_to_read_never_reaches_the_model_as_the_document() {
    let desk = Desk::new();
    let damaged = desk.file("damaged.pdf", "%PDF-1.7\nnothing\nstartxref\n9\n%%EOF");
    let sign_in = desk.file("contract.pdf", "<html><body>Your session has expired.</body></html>");

    for (file, cause) in [(damaged, "is damaged"), (sign_in, "holds something else")] {
        assert_mentions(&desk.error(&[&["summarize", &file], &QUICK[..]].concat()), cause);
    }
    assert_eq!(desk.json(&["chats", "list"])["chats"], json!([]));
    assert_eq!(desk.json(&["search", "damaged expired file"])["hits"], json!([]));
}

#[test]
fn the_first_import_needs_no_model_and_asks_the_hub_for_nothing() {
    let desk = Desk::new();
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    hub.set_nonblocking(true).unwrap();

    succeeds(
        desk.command(&["docs", "add", &desk.lease()])
            .env("CARREL_MODELS", desk.path("no-models"))
            .env("HF_ENDPOINT", format!("http://{}", hub.local_addr().unwrap())),
    );

    assert!(hub.accept().is_err(), "the import opened a connection");
    assert_mentions(&desk.text(&["docs", "list"]), "lease.pdf");
}

#[test]
fn a_password_comes_from_standard_input() {
    let desk = Desk::new();
    let locked = desk.file("locked.pdf", fixtures::locked_pdf("sesame"));
    let extract = |password: &str| {
        let mut command = desk.command(&["extract", &locked, "--password-stdin"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{password}").unwrap();
        let output = child.wait_with_output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_mentions(&extract("sesame"), fixtures::LOCKED_TEXT);
    assert_mentions(&extract("open"), "password is wrong");
}

#[tokio::test]
async fn positions_and_page_images_cross_the_pipe() {
    let lease = fixtures::pdf(&LEASE);
    let page = reader().extract(&lease, "lease.pdf", None).await.unwrap().pages.remove(1);
    assert_eq!((page.number, &*page.text), (2, LEASE[1]));
    let [line] = page.layout.rects(0..page.text.len())[..] else { panic!("not one line") };
    assert_eq!((line.x * 612.0).round(), 72.0);

    let png = reader().render(&lease, None, 2, 500).await.unwrap();
    // A PNG's header holds its width and height from byte 16.
    assert_eq!(png[16..24], [500_u32, 647].map(u32::to_be_bytes).concat());
}

#[tokio::test]
async fn structure_crosses_the_pipe_and_the_worker_says_that_it_has_ocr() {
    let read = reader().extract(b"Item,Cost\nKeys,5", "costs.csv", None).await.unwrap();
    let Page { text, structure, .. } = &read.pages[0];
    let BlockKind::Table(grid) = &structure.blocks[0].kind else { panic!("no table") };
    assert_eq!((grid.header_rows, &text[grid.rows[1].cells[1].bytes.clone()]), (1, "5"));
    assert!(!read.lacked_ocr && reader().has_ocr().await);
}

#[cfg(unix)]
#[test]
fn a_killed_worker_is_named_as_the_cause() {
    let desk = Desk::new();
    let endless = desk.file("endless.pdf", fixtures::endless_pdf());
    let carrel = desk.command(&["extract", &endless]).stderr(Stdio::piped()).spawn().unwrap();

    let parent = carrel.id().to_string();
    let children = || Command::new("pgrep").args(["-P", &parent]).output().unwrap().stdout;
    let worker = iter::repeat_with(children).take(2000).find(|found| !found.is_empty()).unwrap();
    succeeds(Command::new("kill").args(["-9", str::from_utf8(&worker).unwrap().trim()]));

    let message = String::from_utf8(carrel.wait_with_output().unwrap().stderr).unwrap();
    assert_mentions(&message, "The worker that was reading this file was killed");
}

#[tokio::test]
async fn drawing_an_endless_page_times_out() {
    let reader = reader().with_deadline(Duration::from_secs(1));
    let drawn = reader.render(&fixtures::endless_pdf(), None, 1, 100).await;
    assert_eq!(drawn, Err(DocumentError::TimedOut { seconds: 1 }));
}
