use super::*;
use crate::{corpus::Corpus, testing::Shelf};

fn prose(sketches: &[&str]) -> Prose {
    let shelf = Shelf::sketched("a", sketches);
    Prose::of(&shelf.sources()[0].excerpts(&shelf).unwrap())
}

#[track_caller]
fn check(sketches: &[&str], expected: &[&str]) {
    assert_eq!(
        Vec::from_iter(prose(sketches).sentences.iter().map(|it| it.abridged(999))),
        expected
    );
}

#[test]
fn a_sentence_goes_on_over_a_pages_end_and_its_running_lines() {
    let pages = [
        "C1 {4.} Notice. Either party may end it within thirty\nP Mill lease",
        "I {(30)} days if the rent is late. It is paid to the\nF Mill lease",
        "P Landlord in ~~gold~~ cash.",
    ];
    check(
        &pages,
        &[
            "Either party may end it within thirty (30) days if the rent is late.",
            "It is paid to the Landlord in cash.",
        ],
    );
    let first = &prose(&pages).sentences[0];
    assert_eq!(first.title.as_deref(), Some("Notice."));
    assert_eq!(Vec::from_iter(first.parts.iter().map(|it| it.page.number)), [1, 2]);
}

#[test]
fn a_lead_in_has_its_items_and_not_what_follows_them() {
    check(
        &[
            "I {(a)} The tenant shall not:\nI {(i)} smoke; or\nI {(ii)} keep pets.\nI {(b)} He may sing.",
        ],
        &["The tenant shall not: (i) smoke; or (ii) keep pets.", "He may sing."],
    );
    check(
        &[
            "P He shall not:\nI {•} Use the yard for any trade or sale at all.\nI {•} Smoke.\nP Rent is due.",
        ],
        &["He shall not: • Use the yard for any trade or sale at all. • Smoke.", "Rent is due."],
    );
    check(
        &[
            "C2 {4.1} He shall:\nC3 {4.1.1} pay; and\nC3 {4.1.2} sweep.\nP And so the two agree thus:\nC1 {5.} He is free.",
        ],
        &["He shall: 4.1.1 pay; and 4.1.2 sweep.", "And so the two agree thus: …", "He is free."],
    );
}

#[test]
fn a_label_has_the_lines_under_it() {
    check(
        &[
            "P Allergies:\nP Penicillin.\nP Medications:\nI {-} Aspirin 81 mg\nI {-} Iron\nP Plan: Rest.",
        ],
        &["Allergies: Penicillin.", "Medications: • Aspirin 81 mg • Iron", "Plan: Rest."],
    );
}

#[test]
fn an_entry_that_is_a_sentence_can_also_be_quoted_alone() {
    let entry = "Sales of flour rose by a tenth in the year.";
    check(&[&format!("P In short:\nI {{•}} {entry}")], &[&format!("In short: • {entry}"), entry]);
}

#[test]
fn labels_turns_and_rows_stay_apart_and_a_missing_half_shows() {
    check(
        &["P and so it ends.\nP Mira: We could ask the\nP Tomas: No.\nT rent | 900\nT tax | 5"],
        &["… and so it ends.", "Mira: We could ask the …", "Tomas: No.", "rent 900", "tax 5"],
    );
}

#[test]
fn a_long_list_keeps_the_start_of_each_item_and_other_sentences_end_at_a_pause() {
    let more = "by word of mouth or in writing or in any other way that there is or may come to be";
    let list = format!(
        "For one (1) year he shall not: (a) ask for votes {more}; (b) buy shares; or (c) sue {more}."
    );
    assert_eq!(
        abridging::abridged(&list, 241),
        "For one (1) year he shall not: (a) ask for votes by word of mouth or in writing or in any other … \
         (b) buy shares; or (c) sue by word of mouth or in writing or in any other way that there is or may come to be."
    );
    let ban = format!(
        "He (and any heir or other who may hold under him) shall not, {more}: (a) sing; (b) dance."
    );
    assert_eq!(abridging::abridged(&ban, 100), "He … shall not … (a) sing; (b) dance.");
    let late =
        format!("If the rent that is due is paid {more}, the landlord shall give a receipt.");
    assert_eq!(
        abridging::abridged(&late, 80),
        "If the rent that is due is paid … the landlord shall give a receipt."
    );
    assert!(!abridging::abridged(&late.replace("writing", "no writing"), 80).contains("receipt"));
    let plain = "The tenant pays for water and gas, unless the landlord has shut them off.";
    assert_eq!(abridging::abridged(plain, 48), "The tenant pays for water and gas …");
    assert_eq!(abridging::abridged(plain, 80), plain);
}

#[test]
fn an_abridged_sentence_has_only_its_own_words_in_order_and_shows_that_some_are_left_out() {
    let mut random = fastrand::Rng::with_seed(3);
    let all =
        ["(a)", "(b)", "(i)", "(ii)", "•", "of", "rent,", "é租", "(the", "mill)", "due;", "shall"];
    for _ in 0..2000 {
        let said = Vec::from_iter((0..random.usize(1..90)).map(|_| all[random.usize(..all.len())]));
        let (said, limit) = (said.join(" "), random.usize(40..300));
        let short = abridging::abridged(&said, limit);
        let mut own = said.split(' ');
        let mut kept = short.split(' ').filter(|it| !it.starts_with('…'));
        assert!(kept.all(|word| own.any(|it| it.starts_with(word))), "{short}");
        assert!(short == said || short.contains('…'), "{short}");
        assert!(short.chars().count() <= limit + 4, "{short}");
    }
}

#[test]
fn a_right_that_is_told_without_its_case_drops_a_condition() {
    let source = "Either party may end it upon 30 days' notice upon the occurrence of a default.";
    assert!(drops_condition("Either party may end it upon 30 days' notice.", source));
    assert!(!drops_condition("Either party may end it if the other defaults.", source));
    assert!(!drops_condition("The notice is 30 days.", source));
    assert!(!drops_condition("He may sing.", "He may sing at night."));
}
