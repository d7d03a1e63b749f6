//! Two versions of a document, through the real readers.

use std::{env, fs};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    contracts::{Contract, Expected},
    fixtures::pdf,
    mock::Mock,
    support::{Desk, LEASE, assert_holds, assert_mentions},
};

/// A side may be only the part of its clause that stands on one page.
fn is_reported(change: &Value, (kind, old, new): &Expected) -> bool {
    let is_of = |side: &Value, clause: &Option<String>| match (side["text"].as_str(), clause) {
        (Some(text), Some(clause)) => {
            let words = text.trim_start_matches(|c: char| !c.is_alphabetic());
            let squeezed = |text: &str| text.replace([' ', '\n', '-'], "");
            squeezed(clause).contains(&squeezed(words))
        }
        (text, clause) => text.is_none() && clause.is_none(),
    };
    change["kind"] == *kind && is_of(&change["old"], old) && is_of(&change["new"], new)
}

#[test]
fn every_edit_to_a_long_contract_is_found_and_nothing_else_within_a_format_and_across_two() {
    let desk = Desk::new();
    let formats = [["md", "md"], ["pdf", "pdf"], ["docx", "pdf"], ["pdf", "md"], ["docx", "docx"]];
    let seeds = env::var("CARREL_SEEDS").map_or(10, |it| it.parse().unwrap());
    for (seed, [old_format, new_format]) in (0..seeds).zip(formats.into_iter().cycle()) {
        let mut random = Rng::with_seed(seed);
        let contract = Contract::new(24, &mut random);
        let (edited, mut expected) = contract.edited(14, &mut random);
        let old = desk.file(&format!("old.{old_format}"), contract.file(old_format, &mut random));
        let new = desk.file(&format!("new.{new_format}"), edited.file(new_format, &mut random));
        for change in desk.json(&["compare", &old, &new])["changes"].as_array().unwrap() {
            let Some(at) = expected.iter().position(|it| is_reported(change, it)) else {
                let [kind, old, new] =
                    [&change["kind"], &change["old"]["text"], &change["new"]["text"]];
                panic!("seed {seed} gave {kind}: {old} to {new}\nand has {expected:#?}");
            };
            expected.remove(at);
        }
        assert_eq!(expected, [], "seed {seed}");
    }
}

fn two_versions(desk: &Desk) -> [String; 2] {
    let signed = LEASE.map(|page| page.replace("90 days", "14 days"));
    let signed = pdf(&Vec::from_iter(signed.iter().map(String::as_str)));
    [desk.file("draft.md", LEASE.join("\n\n")), desk.file("signed.pdf", signed)]
}

#[test]
fn a_comparison_is_printed_and_saved_with_its_changed_words_marked() {
    let desk = Desk::new();
    let ([old, new], saved) = (two_versions(&desk), desk.file("changes.md", ""));

    let change =
        json!({"kind": "changed", "old": {"page": 1, "text": LEASE[2]}, "new": {"page": 3}});
    assert_holds(&desk.json(&["compare", &old, &new]), &json!({"changes": [change]}));
    let text = desk.text(&["compare", &old, &new, "--save", &saved]);
    assert_mentions(&text, "Changed: p. 3 (amount)");
    assert_mentions(&text, "with {+14+} days");
    assert_mentions(&fs::read_to_string(saved).unwrap(), "with ~~90~~ days");
    assert_eq!(desk.text(&["compare", &old, &old]), "No word changed.\n");
}

#[test]
fn what_changed_is_answered_by_code_with_both_places() {
    let (desk, server) = (Desk::new(), Mock::saying("Nothing changed."));
    let [old, new] = two_versions(&desk);

    let reply = server.reply(&desk, &["ask", "What changed?", "--doc", &old, "--doc", &new]);

    assert_mentions(
        reply["answer"].as_str().unwrap(),
        "“the lease with 90 days of written” became",
    );
    let citations = json!([{"file": "draft.md"}, {"file": "signed.pdf", "page": 3}]);
    assert_holds(&reply, &json!({"found": true, "is_calculated": true, "citations": citations}));
    assert!(server.requests().is_empty());
}

#[test]
fn a_watched_files_new_version_knows_its_earlier_one_while_that_is_kept() {
    let desk = Desk::new();
    let listed = || desk.json(&["docs", "list", "--collection", "Mill"])["documents"][0].take();
    let lease = desk.file("watched/lease.txt", LEASE[1]);
    desk.text(&["collections", "create", "Mill"]);
    desk.text(&["collections", "watch", "Mill", lease.trim_end_matches("lease.txt")]);
    let first = listed()["id"].take();

    desk.file("watched/lease.txt", LEASE[2]);
    assert_eq!(listed()["earlier"], first);
    desk.text(&["docs", "remove", first.as_str().unwrap()]);
    assert_eq!(listed()["earlier"], Value::Null);
}
