//! One Ctrl-C ends a command, and one that is killed leaves nothing lying about.

#![cfg(target_os = "linux")]

use std::{
    fs,
    process::{Command, Stdio},
};

use crate::{
    mock::{Mock, begun},
    support::{CARREL, Desk, Running, assert_mentions, wait_until},
};

fn start(mut command: Command) -> Running {
    Running(
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap(),
    )
}

/// Waits until the command has taken Ctrl-C over from the system, and presses it.
fn interrupt(app: &Running) {
    let catches = || {
        let status = fs::read_to_string(format!("/proc/{}/status", app.0.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:\t")).unwrap();
        u64::from_str_radix(mask, 16).unwrap() & 0b10 != 0
    };
    wait_until(catches);
    Command::new("kill").args(["-INT", &app.0.id().to_string()]).status().unwrap();
}

#[test]
fn one_ctrl_c_ends_a_command_whatever_it_waits_for() {
    let desk = Desk::new();
    desk.first_start();
    let pipe = desk.path("files/pipe.txt").display().to_string();
    Command::new("mkfifo").arg(&pipe).status().unwrap();
    let lease = desk.lease();
    for arguments in [
        &["vault", "passphrase"][..],
        &["extract", &lease, "--password-stdin"],
        &["docs", "add", &pipe],
        &["vault", "restore", &pipe],
    ] {
        let mut app = start(desk.command(arguments));
        interrupt(&app);
        let (status, said) = app.end();
        assert!(status == Some(1) && said.contains("Stopped"), "{arguments:?}: {said}");
    }

    let server = Mock::new(|_| begun("content", "It is"));
    let mut app = start(server.command(&desk, &["ask", "Hi"]));
    wait_until(|| !server.requests().is_empty());
    interrupt(&app);
    assert_mentions(&app.end().1, "The question and the answer so far are in chat");
}

#[test]
fn a_killed_backup_leaves_no_file() {
    let desk = Desk::new();
    let code = desk.first_start();
    let rows = String::from_iter((0..40_000).map(|n| format!("{n},{}.50\n", n * 7)));
    desk.store(&desk.file("ledger.csv", rows));
    let disk = desk.path("user");
    // The system kills a process whose file outgrows this limit, in blocks: so, in mid-write.
    let mut backup = desk.isolated("sh");
    backup.args(["-c", r#"ulimit -f 2000 && exec "$@""#, "sh", CARREL, "vault", "backup"]);
    backup.arg(disk.join("backup")).env("CARREL_PASSPHRASE", code);
    assert_eq!((start(backup).end().0, disk.read_dir().unwrap().count()), (None, 0));
}
