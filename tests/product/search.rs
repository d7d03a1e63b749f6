//! Search, by the real search models and without them.

use std::{net::TcpListener, path::Path, time::Duration};

use carrel_core::{Depth, Job};
use carrel_engine::{Encoder, Texts};
use serde_json::{Value, json};

use crate::support::{CARREL, Desk, LEASE, assert_mentions, models};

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
    let query = "How can I cancel my rental contract?";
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
    assert_eq!(pages(&desk.json(&["search", "租金"])), [2]);
    assert_eq!(pages(&desk.json(&["search", "合同"])), [1]);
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
    assert_eq!(hits("cancel a rental contract").await, []);

    let indexed = async {
        while hits("cancel a rental contract").await.is_empty() {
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
    let scores = encoder.encode(&folder("ms-marco-minilm-l6-v2"), inputs).await.unwrap().concat();
    assert!(scores[0] > 0.0 && scores[1..].iter().all(|&score| score < -5.0), "{scores:?}");

    let inputs = vec![Texts::One(long), Texts::One(String::new())];
    for vector in encoder.encode(&folder("e5-small-v2"), inputs).await.unwrap() {
        let length: f32 = vector.iter().map(|value| value * value).sum();
        assert!(vector.len() == 384 && (length - 1.0).abs() < 1e-4);
    }
    assert!(encoder.encode(&folder("e5-small-v2"), vec![pair("")]).await.is_err());
}
