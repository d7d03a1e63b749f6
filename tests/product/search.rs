//! Search, by the real search models and without them.

use std::{fs, net::TcpListener, path::Path, time::Duration};

use carrel_core::{Depth, Job};
use carrel_encoders::{Encoder, Texts};
use carrel_vault::{Unlock, Vault};
use serde_json::{Value, json};

use crate::support::{
    CARREL, Desk, EMBEDDER, LEASE, PASSPHRASE, assert_mentions, models, succeeds,
};

const RERANKER: &str = "ms-marco-minilm-l6-v2";

fn pages(found: &Value) -> Vec<u64> {
    found["hits"].as_array().unwrap().iter().map(|hit| hit["page"].as_u64().unwrap()).collect()
}

#[test]
fn search_stems_its_words_and_keeps_to_the_documents_named() {
    let desk = Desk::new();
    let (lease, notes) =
        (desk.lease(), desk.file("notes.md", "# Notes\n\nTermination was discussed."));
    desk.json(&["docs", "add", &notes]);

    let found = desk.json(&["search", "terminating", "--doc", &lease, "--keywords"]);
    assert_eq!(pages(&found), [3]);
    let hit = &found["hits"][0];
    assert_eq!((&hit["file"], &hit["text"]), (&json!("lease.pdf"), &json!(LEASE[2])));
    assert_eq!(pages(&desk.json(&["search", "terminating", "--keywords"])).len(), 2);
    assert_eq!(pages(&desk.json(&["search", "terminating", "--limit", "1"])).len(), 1);
}

#[test]
fn a_passage_is_found_by_meaning_and_nothing_is_for_an_unrelated_query() {
    let desk = Desk::new();
    let query = "How can I quit my rental contract?";
    let search = ["search", query, "--doc", &desk.lease()];
    assert_eq!(pages(&desk.json(&[&search[..], &["--keywords"]].concat())), [0; 0]);
    assert_eq!(pages(&desk.json(&search))[0], 3);
    assert_eq!(pages(&desk.json(&["search", "photosynthesis in algae"])), [0; 0]);
}

#[test]
fn a_two_character_chinese_query_finds_its_passage_and_its_file() {
    let desk = Desk::new();
    desk.json(&[
        "docs",
        "add",
        &desk.file("合同.txt", "房东负责修理屋顶。\u{c}每月的租金于一日支付。"),
    ]);
    assert_eq!(pages(&desk.json(&["search", "租金", "--keywords"])), [2]);
    assert_eq!(pages(&desk.json(&["search", "合同", "--keywords"])), [1]);
}

#[test]
fn a_row_deep_in_a_table_comes_with_its_header_and_heading() {
    let desk = Desk::new();
    let rows = String::from_iter((0..90).map(|n| format!("| Stall number {n} | {n}.50 |\n")));
    let table = format!("# Market Fees\n\n| Site | Fee |\n|---|---|\n{rows}| Gondola | 9.00 |\n");
    let found = desk.json(&["search", "gondola", "--doc", &desk.file("fees.md", table)]);
    let hit = &found["hits"][0];
    assert_eq!((&hit["header"], &hit["heading"]), (&json!("Site | Fee"), &json!("Market Fees")));
}

#[test]
fn when_the_search_models_cannot_be_had_search_says_so_and_uses_keywords() {
    let desk = Desk::new();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let output = desk
        .command(&["search", "rent", "--doc", &desk.lease(), "--json"])
        .env("CARREL_MODELS", desk.path("no-models"))
        .env("HF_ENDPOINT", format!("http://{closed}"))
        .output()
        .unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), "keywords alone");
    assert_eq!(pages(&serde_json::from_slice(&output.stdout).unwrap()), [2]);
}

#[tokio::test]
async fn keywords_work_at_once_and_vectors_follow_in_the_background() {
    let desk = Desk::new();
    let (carrel, job) = (desk.core().await, Job::silent());
    carrel.library.add_document(desk.lease().as_ref(), None, &job).await.unwrap();
    let hits =
        async |query| carrel.search.find(query, None, 1, Depth::Full, &job).await.unwrap().hits;
    assert_eq!(hits("terminate").await[0].page, 3);
    assert_eq!(hits("quit a rental contract").await, []);

    let indexed = async {
        while hits("quit a rental contract").await.is_empty() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::select! {
        never = carrel.search.keep_indexing() => match never {},
        done = tokio::time::timeout(Duration::from_secs(120), indexed) => done.unwrap(),
    }
}

#[tokio::test]
async fn the_reranker_tells_a_question_from_its_passage_and_the_embedder_gives_unit_vectors() {
    let folder = |id: &str| models().join(".search").join(id).join("llama");
    let mut encoder =
        Encoder::start(Path::new(CARREL).parent().unwrap(), vec![models().join(".search")], 2)
            .unwrap();
    let pair = |passage: &str| Texts::Pair("How much is the rent?".into(), passage.into());
    let long = "word ".repeat(5000);
    let inputs = [LEASE[1], LEASE[2], &long, ""].map(pair).into();
    let scores = encoder.encode(&folder(RERANKER), inputs).await.unwrap().concat();
    assert!(scores[0] > 0.0 && scores[1..].iter().all(|&score| score < -5.0), "{scores:?}");

    let inputs = vec![Texts::One(long), Texts::One(String::new())];
    for vector in encoder.encode(&folder(EMBEDDER), inputs).await.unwrap() {
        let length: f32 = vector.iter().map(|value| value * value).sum();
        assert!(vector.len() == 384 && (length - 1.0).abs() < 1e-4);
    }
    assert!(encoder.encode(&folder(EMBEDDER), vec![pair("")]).await.is_err());
}

/// The figures are those of Transformers in 32 bits: a vector's start, and its cosine with the first.
/// The last text is longer than a window of attention.
#[tokio::test]
async fn the_embedder_agrees_with_its_reference() {
    let all = models().join(".search");
    let mut encoder =
        Encoder::start(Path::new(CARREL).parent().unwrap(), vec![all.clone()], 2).unwrap();
    let long = "Clause 12 lets the tenant end the lease early. ".repeat(20);
    let cases = [
        (
            "The rent is due on the first day of each month.",
            [-0.025, -0.056, 0.033, -0.019, -0.028, 0.058],
            1.0,
        ),
        (
            "Die Miete ist am Ersten jedes Monats fällig.",
            [-0.018, -0.006, 0.049, -0.031, -0.005, 0.031],
            0.9,
        ),
        ("每月的租金于一日支付。", [-0.034, -0.031, 0.019, 0.006, -0.007, 0.022], 0.896),
        (
            "يستحق الإيجار في اليوم الأول من كل شهر.",
            [-0.044, -0.022, 0.022, -0.008, -0.035, 0.037],
            0.902,
        ),
        (&long, [-0.071, 0.004, -0.013, -0.009, 0.004, 0.042], 0.82),
    ];
    let inputs = cases.map(|(text, ..)| Texts::One(text.into()));
    let vectors = encoder.encode(&all.join(EMBEDDER).join("llama"), inputs.into()).await.unwrap();
    for (vector, (text, start, cosine)) in vectors.iter().zip(cases) {
        let own: f32 = vector.iter().zip(&vectors[0]).map(|(a, b)| a * b).sum();
        let pairs = vector.iter().copied().zip(start).chain([(own, cosine)]);
        assert!(pairs.map(|(a, b)| (a - b).abs()).all(|it| it < 0.006), "{text}: {own}");
    }
}

/// The reranker is a BERT too, and stands in for the former embedder, which is not downloaded.
#[tokio::test]
async fn a_former_embedder_serves_offline_and_until_its_vectors_are_replaced() {
    let desk = Desk::new();
    let store = desk.path("models");
    let install = |from: &str, id: &str| {
        let folder = store.join(".search").join(id).join("llama");
        fs::create_dir_all(&folder).unwrap();
        for file in fs::read_dir(models().join(".search").join(from).join("llama")).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), folder.join(file.file_name())).unwrap();
        }
        let record = fs::read_to_string(folder.join("record.json")).unwrap();
        fs::write(folder.join("record.json"), record.replace(from, id)).unwrap();
    };
    install(RERANKER, RERANKER);
    install(RERANKER, "e5-small-v2");
    desk.first_start();
    desk.text(&["network", "offline"]);
    let search = ["search", "How can I quit my rental contract?", "--doc", &desk.lease(), "--json"];
    let found = succeeds(desk.command(&search).env("CARREL_MODELS", &store));
    assert_eq!(pages(&serde_json::from_str(&found).unwrap())[0], 3);

    install(EMBEDDER, EMBEDDER);
    let (carrel, job) = (desk.core_on(store.clone(), PASSPHRASE).await, Job::silent());
    let vault = Vault::open(&desk.home(), Unlock::Secret(PASSPHRASE)).unwrap();
    let holds = || ["e5-small-v2", EMBEDDER].map(|it| vault.has_vectors(it).unwrap());
    let first = async || {
        carrel.search.find(search[1], None, 1, Depth::Full, &job).await.unwrap().hits[0].page
    };
    assert_eq!((first().await, holds()), (3, [true, false]));
    let replaced = async {
        while holds()[0] {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::select! {
        never = carrel.search.keep_indexing() => match never {},
        done = tokio::time::timeout(Duration::from_secs(120), replaced) => done.unwrap(),
    }
    assert_eq!((first().await, holds()), (3, [false, true]));
}
