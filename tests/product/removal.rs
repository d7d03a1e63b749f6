//! Removing takes the document that was meant, says what goes with it, and holds nothing up.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use carrel_core::{Job, Update};
use serde_json::json;

use crate::support::{Desk, LEASE, QUICK, assert_mentions, fails, quick, succeeds};

#[test]
fn a_path_never_removes_another_file_of_the_same_name() {
    let desk = Desk::new();
    let [a, b] = [("a/lease.txt", LEASE[0]), ("b/lease.txt", LEASE[1])]
        .map(|(it, text)| desk.file(it, text));
    desk.store(&a);
    let gone = desk.path("c/lease.txt").display().to_string();
    for path in [&b, &gone] {
        assert_mentions(&desk.error(&["docs", "remove", path]), "nothing is done");
    }
    fails(desk.command(&["docs", "remove", "lease.txt"]).current_dir(desk.path("files/b")));

    desk.store(&b);
    assert_mentions(&desk.error(&["docs", "remove", "lease.txt"]), "several documents");
    fs::remove_file(&b).unwrap();
    desk.json(&["docs", "remove", &b]);
    assert_mentions(&desk.text(&["search", "lease", "--keywords"]), "Harbour Estates");
    desk.json(&["docs", "remove", "lease.txt"]);
    assert_eq!(desk.files(&[]), [""; 0]);
}

#[test]
fn removing_names_the_tables_that_lose_a_row() {
    let desk = Desk::new();
    desk.json(&[&["table", "--column", "Who pays?", "--doc", &desk.lease()][..], &QUICK].concat());
    let said = desk.text(&["docs", "remove", "lease.pdf"]);
    assert_mentions(&said, "Its row and its answers go from the table “Who pays?”");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_goes_on_when_a_document_is_removed_under_it_and_undo_brings_a_row_back() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let mut documents = Vec::new();
    for (at, page) in LEASE.iter().enumerate() {
        let file = desk.file(&format!("{at}.txt"), page);
        documents
            .push(carrel.library.add_document(file.as_ref(), None, &Job::silent()).await.unwrap());
    }
    let id = carrel
        .tables
        .create("", &documents, &["What is agreed?", "By whom?"].map(carrel_core::Column::asking))
        .unwrap()
        .id;

    let removals =
        [&documents[1], &documents[0]].map(|it| desk.command(&["docs", "remove", &it.id]));
    let removals = Arc::new(Mutex::new(Vec::from(removals)));
    let job = Job::new(move |update| {
        if let Update::Cell { .. } = update {
            removals.lock().unwrap().drain(..).for_each(|mut command| drop(succeeds(&mut command)));
        }
    });
    let filled = carrel.tables.fill(&id, &quick(), &job).await.unwrap();
    assert_eq!(
        json!([filled.rows.len(), filled.rows[0].file, filled.rows[0].cells.len()]),
        json!([1, "2.txt", 2])
    );

    carrel.library.discard_document(&documents[2].id, true).await.unwrap();
    assert!(carrel.tables.get(&id).unwrap().rows.is_empty());
    carrel.library.discard_document(&documents[2].id, false).await.unwrap();
    assert_eq!(carrel.tables.get(&id).unwrap(), filled);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the right to make a mount namespace; scripts/test runs it where it can"]
fn on_a_full_disk_clearing_and_deleting_work_and_free_space() {
    let desk = Desk::new();
    fs::create_dir(desk.home()).unwrap();
    let rows =
        String::from_iter((0..60_000).map(|n| format!("{n},{},{}.50\n", n * 31 % 977, n * 7)));
    let script = r#"lease=$1 ledger=$2 && shift 2 && set -e
        fill() { cat /dev/zero >>"$CARREL_HOME/filler" 2>/dev/null || true; }
        mount -t tmpfs -o size=48m small "$CARREL_HOME"
        "$0" ask "Who pays?" --doc "$lease" "$@" && "$0" search 7 --keywords --doc "$ledger"
        fill; "$0" chats delete "$("$0" chats list | cut -d' ' -f1)"
        fill; "$0" cache clear
        fill; "$0" docs remove ledger.csv
        [ "$(stat -c %s "$CARREL_HOME/vault.db")" -lt 1000000 ]
        "$0" chats list --json && "$0" ask "Who pays?" --doc "$lease" "$@""#;
    let mut command = desk.isolated("unshare");
    command.args(["--mount", "--map-root-user", "sh", "-c", script, crate::support::CARREL]);
    let said = succeeds(command.args([desk.lease(), desk.file("ledger.csv", rows)]).args(QUICK));
    for done in ["Deleted the chat", "Snapshots take 0 kB", "Removed ledger.csv", "{\"chats\":[]}"]
    {
        assert_mentions(&said, done);
    }
}
