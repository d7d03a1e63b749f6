//! Damage is named and can be mended, and a secret that has leaked can be ended.

use std::{fs, process::Command};

use serde_json::json;

use crate::support::{Desk, PASSPHRASE, QUICK, assert_mentions, code_in, fails, succeeds};

/// A vault with one document in its backup, and one more since.
fn backed_up() -> (Desk, String) {
    let desk = Desk::new();
    let backup = desk.path("files/backup").display().to_string();
    desk.store(&desk.file("older.txt", "Older."));
    desk.json(&["vault", "backup", &backup]);
    desk.store(&desk.file("newer.txt", "Newer."));
    (desk, backup)
}

fn list_with(desk: &Desk, secret: &str) -> Command {
    let mut command = desk.command(&["docs", "list"]);
    command.env("CARREL_PASSPHRASE", secret);
    command
}

#[test]
fn a_lost_database_is_damage_spares_the_backup_and_comes_back_from_it() {
    let (desk, backup) = backed_up();
    let (database, sound) = (desk.home().join("vault.db"), fs::read(&backup).unwrap());
    for lose in [|path| fs::write(path, ""), fs::remove_file] {
        lose(database.clone()).unwrap();
        for command in [&["docs", "list"][..], &["vault", "backup", &backup]] {
            let error = desk.error(command);
            assert!(error.contains("damaged") && error.contains("carrel vault restore"), "{error}");
        }
        assert!(fs::read(&backup).unwrap() == sound);
        desk.json(&["vault", "restore", &backup]);
        assert_eq!(desk.files(&[]), ["older.txt"]);
    }
}

#[test]
fn with_no_backup_a_damaged_vault_and_only_that_can_be_moved_aside() {
    let (desk, backup) = backed_up();
    assert_mentions(&desk.error(&["vault", "start-over"]), "sound");
    let mut bytes = fs::read(desk.home().join("vault.db")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(desk.home().join("vault.db"), &bytes).unwrap();
    assert_mentions(&desk.error(&["vault", "check"]), "damaged");

    let aside = desk.json(&["vault", "start-over"])["set_aside"].take();
    assert!(fs::read(desk.home().join(aside.as_str().unwrap()).join("vault.db")).unwrap() == bytes);
    assert_eq!(desk.files(&[]), [""; 0]);
    assert_mentions(&desk.error(&["vault", "backup", &backup]), "another vault");
}

#[test]
fn a_damaged_key_file_is_mended_in_one_step_that_keeps_the_newer_data() {
    let (desk, backup) = backed_up();
    fs::write(desk.home().join("keys"), "{\"vers").unwrap();
    assert_mentions(&desk.error(&["docs", "list"]), "carrel vault restore");
    assert_eq!(desk.json(&["vault", "restore", &backup])["keys_only"], true);
    assert_eq!(desk.files(&[]), ["newer.txt", "older.txt"]);
}

#[test]
fn a_backup_overwrites_no_document() {
    let (desk, _) = backed_up();
    let lease = desk.lease();
    assert_mentions(&desk.error(&["vault", "backup", &lease]), "not a Carrel backup");
    assert!(fs::read(lease).unwrap().starts_with(b"%PDF"));
}

#[test]
fn the_recovery_code_is_shown_though_the_first_command_fails_and_is_owed_until_it_is_saved() {
    let desk = Desk::new();
    let code =
        code_in(&desk.error(&[&["ask", "Hi", "--memory-budget", "50M"][..], &QUICK].concat()));
    let reminder =
        || String::from_utf8(list_with(&desk, PASSPHRASE).output().unwrap().stderr).unwrap();
    assert!(reminder().contains("carrel vault recovery-code") && !reminder().contains(&code));
    assert_eq!(desk.json(&["vault", "recovery-code"]), json!({ "recovery_code": code }));

    desk.json(&["vault", "recovery-code", "--saved"]);
    assert_eq!(reminder(), "");
    assert_mentions(&desk.error(&["vault", "recovery-code"]), "--new");
    let new = code_in(&desk.text(&["vault", "recovery-code", "--new"]));
    assert_mentions(&fails(&mut list_with(&desk, &code)), "wrong");
    succeeds(&mut list_with(&desk, &new));
}

#[test]
fn after_a_new_master_key_no_old_code_or_backup_opens_todays_vault() {
    let (desk, backup) = backed_up();
    let old_code = code_in(&desk.text(&["vault", "recovery-code"]));
    let typed = fs::File::open(desk.file("typed", "a new passphrase\n")).unwrap();
    let code = code_in(&succeeds(desk.command(&["vault", "rekey"]).stdin(typed)));
    for secret in ["a new passphrase", &code] {
        assert_mentions(&succeeds(&mut list_with(&desk, secret)), "newer.txt");
    }
    for secret in [PASSPHRASE, &old_code] {
        assert_mentions(&fails(&mut list_with(&desk, secret)), "wrong");
    }
    fs::remove_file(desk.home().join("keys")).unwrap();
    assert_eq!(desk.json(&["vault", "restore", &backup])["keys_only"], false);
    assert_eq!(desk.files(&[]), ["older.txt"]);
}

#[test]
fn damaged_preferences_leave_carrel_offline() {
    let desk = Desk::new();
    desk.json(&["network", "offline"]);
    fs::write(desk.home().join("preferences.json"), "{\"speed\":\"bal").unwrap();
    assert_eq!(desk.json(&["status"])["offline"], true);
    desk.json(&["network", "online"]);
    assert_eq!(desk.json(&["status"])["offline"], false);
}
