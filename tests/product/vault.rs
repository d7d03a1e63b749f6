//! The vault as a user meets it: its secrets, and what the disk shows.

use std::{fs, path::Path};

use crate::support::{CARREL, Desk, QUICK, assert_mentions, fails, succeeds};

/// The files under `folder` whose name or content holds `marker`, in UTF-8 or UTF-16.
fn traces(folder: &Path, marker: &str) -> Vec<String> {
    let forms: [Vec<u8>; 3] = [
        marker.into(),
        marker.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marker.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let holds =
        |bytes: &[u8]| forms.iter().any(|form| bytes.windows(form.len()).any(|part| part == form));
    let search = |entry: fs::DirEntry| match entry.path() {
        path if path.is_dir() => traces(&path, marker),
        path => Vec::from_iter(
            (holds(entry.file_name().as_encoded_bytes()) || holds(&fs::read(&path).unwrap()))
                .then(|| path.display().to_string()),
        ),
    };
    fs::read_dir(folder).unwrap().flatten().flat_map(search).collect()
}

#[test]
fn commands_leave_no_name_document_or_chat_in_the_clear() {
    const MARKER: &str = "zanzibarquince";
    let desk = Desk::new();
    let file = desk.file(
        &format!("{MARKER}.pdf"),
        crate::fixtures::pdf(&[&format!("The code word is {MARKER}.")]),
    );
    desk.reply(&["ask", &format!("Is it {MARKER}?"), "--doc", &file]);
    desk.error(&[
        "docs",
        "add",
        &desk.file(&format!("{MARKER}-cut.pdf"), format!("%PDF-1.4 ({MARKER}")),
    ]);

    assert_eq!(traces(&desk.path("files"), MARKER).len(), 2);
    assert!(fs::metadata(desk.home().join("carrel.log")).unwrap().len() > 0);
    for folder in ["data", "user", "tmp"] {
        assert_eq!(traces(&desk.path(folder), MARKER), [""; 0]);
    }
}

#[test]
fn a_wrong_passphrase_is_refused_and_the_recovery_code_lets_a_new_one_be_set() {
    let desk = Desk::new();
    let code = &desk.first_start();
    desk.text(&["docs", "add", &desk.lease()]);
    let list = |secret: &str| {
        let mut command = desk.command(&["docs", "list"]);
        command.env("CARREL_PASSPHRASE", secret);
        command
    };
    assert_mentions(
        &fails(&mut list("not the passphrase")),
        "passphrase or recovery code is wrong",
    );
    assert_mentions(&fails(&mut list("")), "The vault is locked");
    assert!(list(code).output().unwrap().stderr.is_empty(), "the code is shown only once");

    let typed = fs::File::open(desk.file("typed", "a new passphrase\n")).unwrap();
    succeeds(desk.command(&["vault", "passphrase"]).env("CARREL_PASSPHRASE", code).stdin(typed));
    assert_mentions(&succeeds(&mut list("a new passphrase")), "lease.pdf");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_keychain_and_no_terminal_a_command_answers_and_keeps_nothing() {
    let desk = Desk::new();
    let mut summarize = desk.command(&[&["summarize", &desk.lease()][..], &QUICK].concat());
    let output = summarize.env_remove("CARREL_PASSPHRASE").output().unwrap();

    assert_mentions(&String::from_utf8(output.stdout).unwrap(), "Read all 3 pages");
    assert_mentions(&String::from_utf8(output.stderr).unwrap(), "nothing is kept");
    assert_mentions(
        &fails(desk.command(&["docs", "add", &desk.lease()]).env_remove("CARREL_PASSPHRASE")),
        "Set CARREL_PASSPHRASE",
    );
    assert!(!desk.home().exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_system_keychain_opens_the_vault_and_its_loss_is_named() {
    let desk = Desk::new();
    let with_keyring = |arguments: &[&str]| {
        let unlock = r#"printf login | gnome-keyring-daemon --unlock --components secrets >/dev/null && "$@""#;
        let mut command = desk.isolated("dbus-run-session");
        succeeds(
            command
                .args(["--", "sh", "-c", unlock, "sh", CARREL])
                .args(arguments)
                .env_remove("CARREL_PASSPHRASE"),
        )
    };
    with_keyring(&["docs", "add", &desk.lease()]);

    assert_mentions(&with_keyring(&["docs", "list"]), "lease.pdf");
    assert_mentions(
        &fails(desk.command(&["docs", "list"]).env_remove("CARREL_PASSPHRASE")),
        "keychain did not open",
    );
}

#[test]
fn a_backup_restores_whole_into_an_empty_folder_and_nowhere_else() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    let backup = desk.path("files/all.backup").display().to_string();
    assert_mentions(&desk.error(&["vault", "backup", &backup]), "no vault");
    desk.json(&["collections", "create", "Granary"]);
    desk.json(&["docs", "add", &desk.lease(), "--collection", "Granary"]);
    let chat = desk.reply(&["ask", "What is the rent?", "--collection", "Granary"])["chat"].take();
    let chat = chat.as_str().unwrap();
    desk.json(&["vault", "backup", &backup]);
    assert_eq!(traces(&desk.path("files"), "Granary"), [""; 0]);

    assert_mentions(&desk.error(&["vault", "restore", &backup]), "already holds a vault");
    assert_mentions(
        &elsewhere.error(&["vault", "restore", &desk.lease()]),
        "not a whole Carrel backup",
    );
    assert_mentions(&elsewhere.text(&["vault", "restore", &backup]), "1 document and 1 chat");
    for command in [
        &["docs", "list"][..],
        &["collections", "list"],
        &["chats", "show", chat],
        &["chats", "search", "rent"],
        &["search", "notice"],
    ] {
        assert_eq!(elsewhere.text(command), desk.text(command));
    }
    assert_eq!(elsewhere.reply(&["ask", "Who pays?", "--chat", chat])["coverage"][0]["pages"], 3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_keychain_that_answers_and_holds_nothing_counts_as_none() {
    let desk = Desk::new();
    let mut command = desk.isolated("dbus-run-session");
    command.args(["--", CARREL, "search", "rent", "--keywords", "--doc", &desk.lease()]);
    let found = succeeds(
        command.env_remove("CARREL_PASSPHRASE").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"),
    );
    assert_mentions(&found, "1,200 euros");
    assert!(!desk.home().join("keys").exists());
}
