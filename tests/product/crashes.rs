//! `kill -9` and a full disk lose nothing that was acknowledged.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use carrel_core::{Carrel, Job, MessageState};
use serde_json::Value;

use crate::support::{Desk, MODEL, PASSPHRASE, QUICK, assert_mentions, succeeds};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Work {
    Import,
    Answer,
    /// A command prints its answer, and then writes its snapshots.
    Snapshot,
    Passphrase,
}

/// Runs the work, and kills it after `delay`. Gives what it had acknowledged, and how long it took
/// if it ended by itself first.
fn run(
    desk: &Desk,
    code: &str,
    work: Work,
    round: usize,
    delay: Duration,
) -> (Option<Value>, Option<Duration>) {
    let text = |lines| {
        String::from_iter(
            (0..lines).map(|line| format!("Round {round}, entry {line}: {} euros.\n", line * 7)),
        )
    };
    let question = format!("What happened in round {round}?");
    let mut command = match work {
        Work::Import => desk.command(&[
            "search",
            "euros",
            "--keywords",
            "--doc",
            &desk.file(&format!("{round}.txt"), text(3000)),
        ]),
        Work::Passphrase => desk.command(&["vault", "passphrase"]),
        Work::Answer | Work::Snapshot => {
            let file = desk.file(&format!("{round}.txt"), text(3));
            desk.command(&[
                "ask",
                &question,
                "--doc",
                &file,
                "--model",
                MODEL,
                "--engine",
                "llama",
                "--max-tokens",
                "16",
                "--context",
                "2048",
            ])
        }
    };
    let typed = fs::File::open(desk.file("typed", format!("passphrase {round}"))).unwrap();
    // By the recovery code, so that the time goes into the work and not into Argon2.
    command
        .arg("--json")
        .env("CARREL_PASSPHRASE", code)
        .stdin(typed)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut app = command.spawn().unwrap();
    let (stdout, (sender, lines)) = (BufReader::new(app.stdout.take().unwrap()), mpsc::channel());
    thread::spawn(move || {
        stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let early = (work == Work::Snapshot).then(|| lines.recv().unwrap());
    let started = Instant::now();
    while started.elapsed() < delay && app.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_micros(200));
    }
    let took = started.elapsed();
    app.kill().unwrap();
    let status = app.wait().unwrap();
    assert!(
        status.code().is_none_or(|code| code == 0),
        "{work:?} failed by itself in round {round}"
    );
    let said = early.or(lines.recv().ok());
    (said.and_then(|line| serde_json::from_str(&line).ok()), status.success().then_some(took))
}

async fn opens(carrel: &Carrel, passphrase: &str) -> bool {
    carrel.vault.unlock(passphrase).await.is_ok()
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_kills_lose_nothing_that_was_acknowledged() {
    kill_each_kind_of_work(5).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes; scripts/soak runs it"]
async fn soak_two_hundred_kills_lose_nothing_that_was_acknowledged() {
    kill_each_kind_of_work(50).await;
}

async fn kill_each_kind_of_work(times: usize) {
    const WORKS: [Work; 4] = [Work::Import, Work::Answer, Work::Snapshot, Work::Passphrase];
    let desk = Desk::new();
    let code = desk.first_start();
    let mut random = fastrand::Rng::with_seed(9);
    let (mut passphrase, mut files, mut answers) = (PASSPHRASE.to_owned(), Vec::new(), Vec::new());
    let (mut spans, mut kills) = ([None::<Duration>; 4], [0; 4]);
    for round in 0..2000 {
        let Some(kind) = (0..4).filter(|&kind| kills[kind] < times).min_by_key(|&kind| kills[kind])
        else {
            break;
        };
        let work = WORKS[kind];
        // The first run of each kind is left to end, and shows how long the kind takes.
        let delay = spans[kind].map_or(Duration::MAX, |span| span.mul_f64(0.1 + random.f64()));
        let (said, took) = run(&desk, &code, work, round, delay);
        kills[kind] += usize::from(took.is_none());
        spans[kind] = took.or(spans[kind]);

        let carrel = desk.core_with(&code).await;
        if work == Work::Passphrase {
            let new = format!("passphrase {round}");
            if opens(&carrel, &new).await {
                passphrase = new;
            } else {
                assert!(said.is_none() && opens(&carrel, &passphrase).await, "round {round}");
            }
        } else if let Some(said) = said {
            files.push(format!("{round}.txt"));
            answers.extend(
                said["chat"].as_str().map(|chat| (chat.to_owned(), said["answer"].clone())),
            );
        }
        let documents = carrel.library.documents().unwrap();
        assert!(
            files.iter().all(|file| documents.iter().any(|it| it.file == *file)),
            "round {round}"
        );
        for (chat, answer) in &answers {
            let reply = carrel.chats.get(chat).unwrap().messages.pop().unwrap();
            assert!(
                reply.text == *answer && reply.details.state != MessageState::Unfinished,
                "round {round}"
            );
        }
    }
    assert_eq!(kills, [times; 4]);

    // A document is there whole or not at all, and the cache still serves.
    let carrel = desk.core_with(&code).await;
    for document in carrel.library.documents().unwrap() {
        let last = if document.bytes > 1000 { "\"entry 2999\"" } else { "\"entry 2\"" };
        let found = carrel
            .search
            .find(last, Some(&[document]), 1, carrel_core::Depth::Keywords, &Job::silent())
            .await
            .unwrap();
        assert_mentions(&found.hits[0].text, last.trim_matches('"'));
    }
    let lease = desk.lease();
    let ask = [&["ask", "Who pays?", "--doc", &lease, "--json"][..], &QUICK].concat();
    let [_, again] =
        [(); 2].map(|()| succeeds(desk.command(&ask).env("CARREL_PASSPHRASE", &passphrase)));
    let again: Value = serde_json::from_str(&again).unwrap();
    assert!(again["stats"]["reused_tokens"].as_u64() > Some(50));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the right to make a mount namespace; scripts/test runs it where it can"]
fn a_full_disk_is_named_and_loses_nothing() {
    use crate::support::CARREL;
    let desk = Desk::new();
    fs::create_dir(desk.home()).unwrap();
    let script = r#"lease=$1 other=$2 && shift 2 && fill() { cat /dev/zero >"$CARREL_HOME/filler" 2>/dev/null; }
        mount -t tmpfs -o size=24m small "$CARREL_HOME" && "$0" ask "Who pays?" --doc "$lease" "$@" >/dev/null || exit
        fill; "$0" docs list && "$0" vault backup "$other.backup" || exit
        "$0" docs add "$other"; "$0" ask "And when?" "$@"; echo another passphrase | "$0" vault passphrase
        truncate -s -200K "$CARREL_HOME/filler"; "$0" docs add "$other"
        rm "$CARREL_HOME/filler" && "$0" docs list && "$0" chats list && "$0" docs add "$other""#;
    let other = desk.file("other.txt", "The ferry leaves at dawn. ".repeat(8000));
    let mut command = desk.isolated("unshare");
    command.args([
        "--mount",
        "--map-root-user",
        "sh",
        "-c",
        &format!("exec 2>&1; {script}"),
        CARREL,
        &desk.lease(),
        &other,
    ]);
    let said = succeeds(command.args(QUICK));
    assert_eq!(said.matches("The disk is full").count(), 4, "{said}");
    let after = said.rsplit("The disk is full").next().unwrap();
    assert!(
        after.contains("lease.pdf")
            && after.contains("Who pays?")
            && after.matches("other.txt").count() == 1,
        "{said}"
    );
}
