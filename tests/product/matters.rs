//! One matter's names and files stay out of another's.

use std::fs;

use serde_json::json;

use crate::{
    mock::Mock,
    support::{Desk, LEASE, assert_mentions, succeeds},
};

#[tokio::test]
async fn the_same_content_keeps_its_own_name_in_each_chat_and_collection() {
    let desk = Desk::new();
    let [acme, bolt] = ["acme.txt", "bolt.txt"].map(|name| desk.file(name, LEASE[1]));
    let server = Mock::saying(LEASE[1]);
    let first = server.reply(&desk, &["ask", "What is the rent?", "--doc", &acme]);
    let chat = first["chat"].as_str().unwrap();
    desk.json(&["collections", "create", "Bolt"]);
    let added = desk.json(&["docs", "add", &bolt, "--collection", "Bolt"]);
    assert_eq!(added["documents"][0]["file"], "bolt.txt");

    let cited = |arguments: &[&str]| {
        server.reply(&desk, &[&["ask", "What is paid?"], arguments].concat())["citations"][0]["file"].take()
    };
    assert_eq!(
        [cited(&["--chat", chat]), cited(&["--collection", "Bolt"])],
        ["acme.txt", "bolt.txt"]
    );
    let hits = desk.json(&["search", "rent", "--keywords", "--collection", "Bolt"]);
    assert_eq!(hits["hits"][0]["file"], "bolt.txt");
    assert_eq!(
        (desk.files(&[]), desk.files(&["--collection", "Bolt"])),
        (vec!["acme.txt".into()], vec!["bolt.txt".into()])
    );

    let carrel = desk.core().await;
    let given = carrel.replies.given(chat, carrel.chats.get(chat).unwrap().messages[1].id).unwrap();
    assert_eq!(given.passages[0].file, "acme.txt");
}

#[test]
fn commands_catch_up_with_a_watched_folder_and_no_old_version_answers_for_a_file_that_fails() {
    let desk = Desk::new();
    let in_matter = ["--collection", "Matter"];
    desk.file("lease.txt", LEASE[1]);
    let deleted = desk.file("draft.txt", "A draft.");
    desk.json(&["collections", "create", "Matter"]);
    desk.json(&["collections", "watch", "Matter", desk.path("files").to_str().unwrap()]);
    assert_eq!(desk.files(&in_matter), ["draft.txt", "lease.txt"]);

    fs::remove_file(deleted).unwrap();
    desk.file("annex.txt", LEASE[2]);
    desk.file("lease.txt", "");
    let server = Mock::saying(LEASE[2]);
    let reply = server.reply(&desk, &[&["ask", "What is the rent?"][..], &in_matter].concat());
    assert_eq!(
        (&reply["coverage"][0]["file"], &reply["coverage"][1]),
        (&json!("annex.txt"), &json!(null))
    );
    assert_mentions(reply["notes"][0].as_str().unwrap(), "could not be read: lease.txt");
    assert!(!server.requests()[0].to_string().contains("1,200"));

    desk.file("lease.txt", "The rent is now 1,300 euros.");
    assert_mentions(
        &desk.text(&[&["search", "rent", "--keywords"][..], &in_matter].concat()),
        "1,300",
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the right to make a user namespace; scripts/test runs it where it can"]
fn a_subfolder_that_cannot_be_listed_holds_up_no_other_deletion() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new();
    desk.file("shut/kept.txt", "Kept.");
    desk.file("other.txt", "Another.");
    let deleted = desk.file("deleted.txt", "Deleted.");
    desk.json(&["collections", "create", "Matter"]);
    desk.json(&["collections", "watch", "Matter", desk.path("files").to_str().unwrap()]);
    fs::remove_file(deleted).unwrap();

    for mode in [0o000, 0o400, 0o700] {
        fs::set_permissions(desk.path("files/shut"), fs::Permissions::from_mode(mode)).unwrap();
        // With no rights beyond an owner's, as root would list any folder.
        let mut list = desk.isolated("unshare");
        list.args(["--user", crate::support::CARREL, "docs", "list", "--collection", "Matter"]);
        let listed = succeeds(&mut list);
        assert!(listed.contains("kept.txt") && !listed.contains("deleted.txt"), "{listed}");
    }
}
