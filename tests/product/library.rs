//! The import queue, watched folders and collections.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use carrel_core::{Carrel, Destination, Import, ImportState, Job, Reading};
use carrel_documents::MAX_FILE_BYTES;
use serde_json::json;

use crate::{
    fixtures::{self, Pdf, prose},
    support::{Desk, LEASE, PASSPHRASE, assert_holds, assert_mentions, quick},
};

/// Runs `steps` while the queue is worked off, as in an open window, which then closes.
async fn in_window<T>(carrel: &Carrel, steps: impl Future<Output = T>) -> T {
    tokio::select! {
        never = carrel.imports.work() => match never {},
        outcome = steps => outcome,
    }
}

async fn until(reached: impl Fn() -> bool) {
    let wait = async {
        while !reached() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(180), wait).await.expect("it never came to that");
}

async fn idle(carrel: &Carrel) {
    until(|| carrel.imports.list().unwrap().pending == 0).await;
}

async fn queue(carrel: &Carrel, paths: &[impl AsRef<Path>]) {
    let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
    carrel.imports.queue(&paths, Destination::default()).await.unwrap();
}

fn queued(carrel: &Carrel) -> Vec<Import> {
    carrel.imports.list().unwrap().files
}

fn states(carrel: &Carrel) -> Vec<ImportState> {
    queued(carrel).iter().map(|file| file.state).collect()
}

fn stored(carrel: &Carrel) -> Vec<String> {
    carrel.library.documents().unwrap().into_iter().map(|document| document.file).collect()
}

/// A vault whose queue holds a file that never ends, and then the lease.
async fn held_up(desk: &Desk) -> Carrel {
    let carrel = desk.core().await;
    queue(&carrel, &[desk.file("endless.pdf", fixtures::endless_pdf()), desk.lease()]).await;
    carrel
}

async fn on_the_first_file(carrel: &Carrel) {
    until(|| states(carrel) == [ImportState::Reading, ImportState::Waiting]).await;
}

/// Waits out the real deadline.
#[tokio::test]
async fn of_ten_files_one_cut_one_endless_and_one_too_large_fail_alone_and_say_why() {
    let desk = Desk::new();
    fs::File::create(desk.file("huge.txt", "")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    desk.file("cut.pdf", &fixtures::pdf(&LEASE)[..400]);
    desk.file("endless.pdf", fixtures::endless_pdf());
    for n in 1..=7 {
        desk.file(&format!("good-{n}.pdf"), fixtures::pdf(&[&format!("Granary {n}.")]));
    }
    let carrel = desk.core().await;
    let chat = carrel.chats.create(&[]).unwrap().id;
    let to = Destination { chat: Some(chat.clone()), ..Destination::default() };
    carrel.imports.queue(&[desk.path("files")], to).await.unwrap();
    in_window(&carrel, idle(&carrel)).await;

    let restarted = desk.core().await;
    assert_eq!(restarted.chats.get(&chat).unwrap().documents.len(), 7);
    assert_eq!(stored(&restarted).len(), 7);
    assert_eq!(states(&restarted), [ImportState::Failed; 3]);
    let causes = [
        "cut.pdf: This file is truncated",
        "endless.pdf: Reading this file timed out",
        "huge.txt: This file is larger than the limit of 900 MB",
    ];
    for (Import { file, error, .. }, cause) in queued(&restarted).into_iter().zip(causes) {
        assert_mentions(&format!("{file}: {}", error.unwrap()), cause);
    }
}

#[tokio::test]
async fn the_queue_goes_on_after_a_restart_and_a_lock_and_a_file_can_be_cancelled() {
    let desk = Desk::new();
    let first = held_up(&desk).await;
    in_window(&first, on_the_first_file(&first)).await;

    let carrel = desk.core().await;
    assert_eq!(states(&carrel), [ImportState::Waiting; 2]);
    in_window(&carrel, async {
        on_the_first_file(&carrel).await;
        carrel.vault.lock().await.unwrap();
        until(|| states(&first) == [ImportState::Waiting; 2]).await;
        carrel.vault.unlock(PASSPHRASE).await.unwrap();
        on_the_first_file(&carrel).await;

        carrel.imports.withdraw(queued(&carrel)[0].id).await.unwrap();
        idle(&carrel).await;
    })
    .await;
    assert_eq!((stored(&carrel), queued(&carrel)), (vec!["lease.pdf".into()], vec![]));
}

#[tokio::test]
async fn a_file_that_was_being_read_when_the_app_died_is_not_tried_again() {
    let (desk, after_death) = (Desk::new(), Desk::new());
    let carrel = held_up(&desk).await;
    // A copy of the data folder is what a death at this moment would leave.
    in_window(&carrel, async {
        on_the_first_file(&carrel).await;
        fs::create_dir(after_death.home()).unwrap();
        for name in ["keys", "vault.db", "vault.db-wal"] {
            fs::copy(desk.home().join(name), after_death.home().join(name)).unwrap();
        }
    })
    .await;

    let carrel = after_death.core().await;
    in_window(&carrel, idle(&carrel)).await;
    assert_eq!(stored(&carrel), ["lease.pdf"]);
    assert_mentions(queued(&carrel)[0].error.as_ref().unwrap(), "ended while it was reading");
}

#[tokio::test]
async fn a_single_file_passes_a_long_one() {
    let desk = Desk::new();
    let carrel = held_up(&desk).await;
    in_window(&carrel, async {
        on_the_first_file(&carrel).await;
        queue(&carrel, &[desk.file("note.txt", "A note.")]).await;
        until(|| queued(&carrel).len() == 2).await;
        assert_eq!(stored(&carrel), ["note.txt"]);
        assert_eq!(states(&carrel), [ImportState::Reading, ImportState::Waiting]);
    })
    .await;
}

#[tokio::test]
async fn a_locked_file_waits_for_its_password_and_a_failed_one_can_be_retried() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let files =
        [desk.file("locked.pdf", fixtures::locked_pdf("sesame")), desk.file("late.txt", "")];
    queue(&carrel, &files).await;
    in_window(&carrel, async {
        idle(&carrel).await;
        assert_eq!(states(&carrel), [ImportState::Locked, ImportState::Failed]);
        let [locked, late] = &queued(&carrel)[..] else { panic!("not two files") };
        assert_eq!(locked.error, None);

        carrel.imports.retry(locked.id, Some("open")).unwrap();
        idle(&carrel).await;
        assert_mentions(queued(&carrel)[0].error.as_ref().unwrap(), "password is wrong");

        desk.file("late.txt", "Now it is here.");
        carrel.imports.retry(locked.id, Some("sesame")).unwrap();
        carrel.imports.retry(late.id, None).unwrap();
        idle(&carrel).await;
    })
    .await;
    assert_eq!(stored(&carrel), ["late.txt", "locked.pdf"]);
}

#[tokio::test]
async fn a_collection_follows_its_folder_also_through_changes_made_while_the_window_was_closed() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let matter = carrel.library.create_collection("Matter").unwrap().id;
    let holds = |words: &[&str]| {
        let documents = carrel.library.collections().unwrap().remove(0).documents;
        let found = |word: &&str| {
            documents.iter().any(|id| !carrel.viewer.page_matches(id, 1, word).unwrap().is_empty())
        };
        documents.len() == words.len() && words.iter().all(found)
    };
    desk.file("changed.txt", "walnut");
    let deleted = desk.file("deleted.txt", "almond");
    carrel.library.watch_folder(&matter, Some(&desk.path("files"))).await.unwrap();
    in_window(&carrel, until(|| holds(&["walnut", "almond"]))).await;

    desk.file("changed.txt", "chestnut");
    fs::remove_file(deleted).unwrap();
    in_window(&carrel, async {
        until(|| holds(&["chestnut"])).await;
        desk.file("new.txt", "hazel");
        until(|| holds(&["chestnut", "hazel"])).await;
    })
    .await;
}

#[tokio::test]
async fn a_collection_scopes_a_search_and_an_answer() {
    let desk = Desk::new();
    desk.lease();
    desk.file("photo.raw", "not a document");
    desk.text(&["collections", "create", "Harbour"]);
    desk.text(&["docs", "add", desk.path("files").to_str().unwrap(), "--collection", "harbour"]);
    desk.text(&["docs", "add", &desk.file("other.txt", "The rent of the mill is 5 euros.")]);

    let hits =
        desk.json(&["search", "rent", "--collection", "Harbour", "--keywords"])["hits"].take();
    assert_eq!((hits.as_array().unwrap().len(), &hits[0]["file"]), (1, &json!("lease.pdf")));
    let reply = desk.reply(&["ask", "What is the rent?", "--collection", "Harbour"]);
    let lease = json!({ "document": hits[0]["document"], "file": "lease.pdf", "read": [1, 2, 3] });
    assert_holds(&reply["coverage"], &json!([lease]));

    desk.text(&["docs", "add", &desk.file("annex.txt", "No pets."), "--collection", "Harbour"]);
    desk.text(&["docs", "remove", "lease.pdf", "--collection", "Harbour"]);
    let (carrel, chat) = (desk.core().await, reply["chat"].as_str().unwrap());
    let next =
        carrel.replies.ask(chat, "Pets?", Reading::Auto, &quick(), &Job::silent()).await.unwrap();
    assert_eq!(
        next.details.coverage.iter().map(|one| &one.file).collect::<Vec<_>>(),
        ["annex.txt"]
    );

    desk.text(&["collections", "delete", "Harbour"]);
    assert_eq!(stored(&carrel).len(), 3);
    assert_mentions(&desk.error(&["search", "rent", "--collection", "Harbour"]), "no collection");
}

#[test]
fn the_import_report_is_kept_with_the_document() {
    let desk = Desk::new();
    let pages = Pdf::default().page(&prose(LEASE[0])).scan("").page("").bytes();
    let mail = desk.file("notes.eml", MAIL_WITH_A_BAD_ATTACHMENT);
    desk.text(&["docs", "add", &desk.file("mixed.pdf", pages), &mail]);

    let listed = desk.json(&["docs", "list"])["documents"].take();
    let report = ["pages", "pages_read", "ocr", "blank", "unreadable"].map(|key| &listed[1][key]);
    assert_eq!(json!(report), json!([3, 2, [2], [3], []]));
    assert_mentions(listed[0]["warnings"][1].as_str().unwrap(), "cut.pdf");
}

const MAIL_WITH_A_BAD_ATTACHMENT: &str = "From: mira@example.com\nSubject: Notes
MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n
--b\nContent-Type: text/plain\n\nSee the file.
--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=cut.pdf\n\n%PDF-1.7
--b--\n";
