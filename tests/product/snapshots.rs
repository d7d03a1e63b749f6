//! A document is read once: across restarts, faults, questions that interrupt, and hibernation.

use std::{
    fs,
    process::Stdio,
    sync::{Arc, Mutex},
    time::Duration,
};

use carrel_core::{
    Checking, EngineKind, Job, MessageState, Options, Reading, Settings, Stats, Update, VaultState,
};
use serde_json::Value;
use tokio::sync::Notify;

use crate::{
    mlx::reference,
    qwen::chat_model,
    replies::{chat_about, stopping},
    support::{Desk, MODEL, PASSPHRASE, QUICK, engine_workers_of, quick},
};

/// A question, the end of its turn and the reply's header take no more than this.
const NEW_TOKENS: u64 = 20;

fn contract(desk: &Desk, clauses: usize) -> String {
    let clause = |n| format!("Clause {n}: the tenant pays {} euros on day {n}.\n\n", 100 + n);
    desk.file("contract.txt", (1..=clauses).map(clause).collect::<String>())
}

fn evaluated(reply: &Value) -> u64 {
    reply["stats"]["prompt_tokens"].as_u64().unwrap()
        - reply["stats"]["reused_tokens"].as_u64().unwrap()
}

/// Compares a chat that goes on in new processes, one of them killed, with one that never stops.
async fn check_restart(engine: EngineKind, model: &str) {
    let options = Options {
        model: Some(model.into()),
        engine: Some(engine),
        max_tokens: Some(8),
        checking: Checking::Never,
        ..quick()
    };
    let questions = ["Who pays?", "How much?", "On which day?"];
    let (unbroken, mut expected) = (Desk::new(), Vec::new());
    let carrel = unbroken.core().await;
    let chat = chat_about(&carrel, &contract(&unbroken, 12)).await;
    for question in questions {
        expected.push(
            carrel
                .replies
                .ask(&chat, question, Reading::Whole, &options, &Job::silent())
                .await
                .unwrap()
                .text,
        );
        carrel.runtime.finish_saving().await;
    }
    drop(carrel);

    let (desk, engine) = (Desk::new(), engine.to_string());
    let file = contract(&desk, 12);
    let flags = [
        "--model",
        model,
        "--engine",
        &engine,
        "--temperature",
        "0",
        "--read",
        "whole",
        "--no-check",
    ];
    let ask = |arguments: &[&str]| {
        desk.json(&[&["ask", "--max-tokens", "8"], arguments, &flags].concat())
    };
    let first = ask(&[questions[0], "--doc", &file]);
    assert!(evaluated(&first) > 200);

    // Killed once its chat exists, which is while it restores, reads or writes.
    let mut doomed = desk.command(&[&["ask", "Tell me all.", "--doc", &file], &flags[..]].concat());
    let mut doomed = doomed.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while desk.json(&["chats", "list"])["chats"].as_array().unwrap().len() < 2 {
        assert!(doomed.try_wait().unwrap().is_none_or(|status| status.success()));
    }
    doomed.kill().unwrap();
    doomed.wait().unwrap();

    let chat = first["chat"].as_str().unwrap();
    let later = [
        ask(&[questions[0], "--doc", &file]),
        ask(&[questions[1], "--chat", chat]),
        ask(&[questions[2], "--chat", chat]),
    ];
    for (reply, expected) in later.iter().zip(expected) {
        assert!(evaluated(reply) <= NEW_TOKENS, "{}", reply["stats"]);
        assert_eq!(reply["answer"], expected);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_restart_a_dense_model_on_llama_evaluates_only_the_question() {
    check_restart(EngineKind::Llama, MODEL).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_restart_a_dense_model_on_mlx_evaluates_only_the_question() {
    check_restart(EngineKind::Mlx, reference("qwen3-chat").to_str().unwrap()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_restart_a_hybrid_model_on_either_engine_evaluates_only_the_question() {
    for engine in EngineKind::ALL {
        check_restart(engine, chat_model(engine).to_str().unwrap()).await;
    }
}

#[test]
fn a_spoilt_or_foreign_snapshot_is_a_miss_with_the_same_answer() {
    let desk = Desk::new();
    let (file, cache) = (contract(&desk, 6), desk.home().join("cache.db"));
    let ask = || desk.reply(&["ask", "Who pays?", "--doc", &file]);
    let expected = ask()["answer"].clone();

    const PAGE: usize = 1 << 16;
    let spoilers: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes[20 * PAGE + 999] ^= 1,
        |bytes| bytes.truncate(20 * PAGE),
        |bytes| bytes[20 * PAGE..22 * PAGE].rotate_left(PAGE),
        |bytes| *bytes = b"not a database at all".repeat(999),
    ];
    for spoil in spoilers {
        let mut bytes = fs::read(&cache).unwrap();
        spoil(&mut bytes);
        fs::write(&cache, bytes).unwrap();
        let missed = ask();
        assert_eq!((&missed["answer"], &missed["stats"]["reused_tokens"]), (&expected, &0.into()));
        assert!(evaluated(&ask()) <= NEW_TOKENS);
        desk.json(&["cache", "clear"]);
        ask();
    }

    // The same weights but for one bit are another model.
    let mut other = fs::read(
        desk.json(&["models", "pull", MODEL, "--engine", "llama"])["path"].as_str().unwrap(),
    )
    .unwrap();
    *other.last_mut().unwrap() ^= 1;
    let other = desk.file("other.gguf", other);
    assert_eq!(
        desk.json(&["ask", "Who pays?", "--doc", &file, "--model", &other, "--max-tokens", "1"])["stats"]
            ["reused_tokens"],
        0
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the right to make a mount namespace; scripts/test runs it where it can"]
fn a_full_disk_costs_the_snapshot_and_nothing_else() {
    use crate::support::{CARREL, succeeds};
    let desk = Desk::new();
    fs::create_dir(desk.home()).unwrap();
    let script = r#"mount -t tmpfs -o size=3m small "$CARREL_HOME" && "$0" "$@" --json && "$0" "$@" --json &&
                    "$0" chats list --json && "$0" cache show --json"#;
    let mut command = desk.isolated("unshare");
    command.args([
        "--mount",
        "--map-root-user",
        "sh",
        "-c",
        script,
        CARREL,
        "ask",
        "Who pays?",
        "--doc",
        &contract(&desk, 20),
    ]);
    let output = succeeds(command.args(QUICK));

    let lines: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines[0]["answer"] != "" && lines[0]["answer"] == lines[1]["answer"]);
    assert_eq!((lines[2]["chats"].as_array().unwrap().len(), &lines[3]["bytes"]), (2, &0.into()));
}

#[test]
fn chats_share_their_documents_snapshot_and_take_only_their_own_with_them() {
    let desk = Desk::new();
    let file = contract(&desk, 40);
    let bytes = || desk.json(&["cache", "show"])["bytes"].as_u64().unwrap();
    desk.reply(&["ask", "Who pays?", "--doc", &file]);
    let one_chat = bytes();
    let second = desk.reply(&["ask", "How much?", "--doc", &file]);
    assert!((1..one_chat / 10).contains(&(bytes() - one_chat)));

    desk.json(&["chats", "delete", second["chat"].as_str().unwrap()]);
    assert_eq!(bytes(), one_chat);
    assert!(
        desk.json(&["cache", "quota", &(one_chat - 1).to_string()])["bytes"].as_u64()
            > Some(one_chat * 9 / 10)
    );
    desk.json(&["docs", "remove", "contract.txt"]);
    assert_eq!(bytes(), 0);
    assert!(!desk.home().join("cache.db").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_takes_over_from_reading_ahead_which_then_goes_on_where_it_was() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let chat = chat_about(&carrel, &contract(&desk, 130)).await;
    let (shares, under_way) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Notify::new()));
    let (seen, notify) = (Arc::clone(&shares), Arc::clone(&under_way));
    let job = Job::new(move |update| {
        if let Update::Progress { fraction: Some(share), .. } = update {
            seen.lock().unwrap().push(share);
            if share > 0.25 {
                notify.notify_one();
            }
        }
    });
    let (options, silent) = (quick(), Job::silent());
    let interrupt = async {
        under_way.notified().await;
        let reply = carrel
            .replies
            .ask(&chat, "What is due on day 77?", Reading::Passages, &options, &silent)
            .await
            .unwrap();
        (reply, *shares.lock().unwrap().last().unwrap())
    };
    let (read, (reply, share_when_answered)) =
        tokio::join!(carrel.replies.read_ahead(&chat, &options, &job), interrupt);

    assert!(read.unwrap() && reply.details.error.is_none() && share_when_answered < 0.5);
    assert!(shares.lock().unwrap().is_sorted(), "{shares:?}");
    let fresh = chat_about(&carrel, &contract(&desk, 130)).await;
    let Stats { prompt_tokens, reused_tokens, .. } = carrel
        .replies
        .ask(&fresh, "Who pays?", Reading::Auto, &options, &silent)
        .await
        .unwrap()
        .details
        .stats
        .unwrap();
    assert!(prompt_tokens > 2000 && (prompt_tokens - reused_tokens) as u64 <= NEW_TOKENS);

    let too_long = chat_about(&carrel, &contract(&desk, 900)).await;
    assert!(!carrel.replies.read_ahead(&too_long, &options, &silent).await.unwrap());
}

#[tokio::test(flavor = "multi_thread")]
async fn hibernating_and_locking_end_the_worker_and_the_next_question_wakes_it() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let chat = chat_about(&carrel, &contract(&desk, 20)).await;
    let ask = async |job: &Job| {
        carrel.replies.ask(&chat, "Who pays?", Reading::Auto, &quick(), job).await.unwrap().details
    };
    let workers_end = async || {
        for _ in 0..300 {
            if engine_workers_of(std::process::id()).is_empty() {
                return carrel.runtime.status().model.is_none();
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        false
    };
    ask(&Job::silent()).await;
    carrel.runtime.finish_saving().await;
    carrel.vault.hibernate_if_idle(false);
    assert!(carrel.runtime.status().model.is_some());

    carrel.vault.set_settings(Settings { idle_seconds: 0, ..Settings::default() }).await.unwrap();
    carrel.vault.hibernate_if_idle(false);
    assert!(workers_end().await);
    let woken = ask(&Job::silent()).await.stats.unwrap();
    assert!((woken.prompt_tokens - woken.reused_tokens) as u64 <= NEW_TOKENS);

    assert_eq!(
        ask(&stopping(|update| matches!(update, Update::Text { .. }))).await.state,
        MessageState::Stopped
    );
    carrel.vault.lock().await.unwrap();
    assert!(workers_end().await && carrel.chats.list().is_err());
    assert_eq!(carrel.vault.state().await.unwrap(), VaultState::Locked { passphrase: true });
    carrel.vault.unlock(PASSPHRASE).await.unwrap();
    assert!(ask(&Job::silent()).await.stats.unwrap().reused_tokens > woken.reused_tokens);
}

#[test]
fn drafting_leaves_a_greedy_answer_as_it_was() {
    let desk = Desk::new();
    let ask = ["ask", "Repeat clauses 2, 3 and 4 word for word.", "--doc", &contract(&desk, 6)];
    assert_eq!(
        desk.reply(&ask)["answer"],
        desk.reply(&[&ask[..], &["--no-draft"]].concat())["answer"]
    );
}

#[test]
fn bench_measures_both_engines_and_they_agree_on_perplexity() {
    let desk = Desk::new();
    let file = contract(&desk, 6);
    let [a, b] = EngineKind::ALL.map(|engine| {
        let (model, engine) = (chat_model(engine), engine.to_string());
        let model = model.to_str().unwrap();
        let report = desk.json(&[
            "bench",
            "--model",
            model,
            "--engine",
            &engine,
            "--contexts",
            "40,80",
            "--text",
            &file,
            "--max-tokens",
            "4",
        ]);
        let rows = report["rows"].as_array().unwrap();
        assert!(
            rows.len() == 2
                && rows[0]["snapshot_bytes"].as_u64() < rows[1]["snapshot_bytes"].as_u64(),
            "{report}"
        );
        assert!(rows.iter().all(|row| row["first_token_restored_ms"].is_u64()), "{report}");
        report["perplexity"].as_f64().unwrap()
    });
    assert!((a / b - 1.0).abs() < 0.01, "{a} and {b}");
    assert!(!desk.home().join("keys").exists());
}
