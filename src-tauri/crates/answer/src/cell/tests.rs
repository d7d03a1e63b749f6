//! Each test gives a document, a question, what the author and the judge say, and the cell to expect.

use carrel_job::Job;

use super::*;
use crate::testing::{NoJudge, Script, Shelf, run};

const LEASE: &[&str] = &[
    "It replaces the lease of 2 March 2020.\n\nThis lease is made on the 13th day of May, 2031 between Harbour Estates and Mira Okafor.",
    "The tenant pays a rent of $1,200 each month, under clause 4.\n\nThe tenant pays a deposit of $2,400 and a fee of $50.",
    "The tenant shall not keep pets in the flat.\n\nThe tenant may sublet the flat to a student.\n\nThis lease is governed by the law of New South Wales.",
];

/// "text = value, verdict, page", or why there is none.
#[track_caller]
fn cell_of(shelf: &Shelf, column: &Column, script: &[&str], judge: &dyn Judge) -> String {
    let (mut author, job) = (Script::new(4000, script), Job::silent());
    let desk = Desk {
        corpus: shelf,
        author: &mut author,
        judge,
        instructions: "",
        job: &job,
        keep: &|_| {},
    };
    let answer = run(cell(
        desk,
        Asking { column, lean: &Lean::default(), questions: 1, is_retry: false, fact: None },
    ));
    assert_eq!((&answer.ending, author.replies.len()), (&Ending::Done, 0), "{answer:?}");
    match &answer.claims[..] {
        [claim] => {
            let (value, page) = (serde_json::json!(answer.value), answer.citations[0].page);
            format!("{} = {value}, {:?}, {page}", claim.text, claim.verdict.unwrap())
        }
        _ if answer.is_unclear => "unclear".into(),
        _ => format!("not found{}", answer.notes.concat()),
    }
}

#[track_caller]
fn check(question: &str, script: &[&str], judge: &dyn Judge, expected: &str) {
    assert_eq!(
        cell_of(&Shelf::new(&[("lease", LEASE)]), &Column::asking(question), script, judge),
        expected
    );
}

#[test]
fn yes_needs_a_clause_and_is_supported_only_if_the_judge_finds_it_there() {
    let question = "May the tenant sublet?";
    check(question, &["Yes"], &Judgement::Follows, "Yes = true, Supported, 3");
    check(question, &["Yes"], &Judgement::Open, "Yes = true, Unsure, 3");
    check(question, &["Yes"], &NoJudge, "Yes = true, Unsure, 3");
    check(question, &["No"], &Judgement::Follows, "unclear");
    check(
        "May the tenant keep pets?",
        &["No"],
        &Judgement::Contradicts,
        "No = false, Supported, 3",
    );
    check("Must the tenant paint?", &["No"], &Judgement::Open, "not found");
    check("Is smoking banned?", &[], &Judgement::Follows, "not found");
}

#[test]
fn a_documents_own_date_is_not_the_first_that_it_mentions_and_needs_no_model() {
    check(
        "What is the date of this lease?",
        &[],
        &Judgement::Follows,
        "2031-05-13 = \"2031-05-13\", Supported, 1",
    );
    let shelf = Shelf::new(&[("note", &["This note is dated 01/05/2031."])]);
    let cell = cell_of(&shelf, &Column::asking("Date"), &["01/05/2031"], &NoJudge);
    assert_eq!(cell, "01/05/2031 = \"01/05/2031\", Unsure, 1");
}

#[test]
fn an_amount_is_one_of_the_clauses_own_with_its_unit_and_its_tables_scale() {
    check("What is the rent?", &[], &Judgement::Follows, "$1,200 per month = 1200.0, Supported, 2");
    check("What is the deposit?", &["$2,400"], &Judgement::Open, "$2,400 = 2400.0, Unsure, 2");
    check("What is the deposit?", &["Not stated"], &Judgement::Open, "not found");
    let shelf = Shelf::sketched(
        "report",
        &["TH $ in thousands | 2031 | 2030\nT Net income | (1,250) | 900"],
    );
    let cell = cell_of(
        &shelf,
        &Column::asking("What was the net income in 2031?"),
        &["(1,250)"],
        &NoJudge,
    );
    assert_eq!(cell, "−$1,250 thousand = -1250000.0, Unsure, 1");
}

#[test]
fn a_name_is_kept_only_as_far_as_the_document_has_it() {
    let (law, judge) = ("Which law governs this lease?", &Judgement::Follows);
    let found = "New South Wales = \"New South Wales\", Supported, 3";
    check(law, &["The lease is governed by the law of New South Wales."], judge, found);
    check(law, &["new south wales"], judge, found);
    check(law, &["Victoria", "New South Wales"], judge, found);
    check(law, &["Victoria", "Not stated"], &Judgement::Open, "not found");
    check(law, &["Not stated.", "Not stated"], judge, "unclear");
    let both = "Harbour Estates; Mira Okafor = \"Harbour Estates; Mira Okafor\", Supported, 1";
    check("Who are the parties?", &["Harbour Estates, Tomas Berg and Mira Okafor"], judge, both);
}

#[test]
fn a_choice_is_one_of_its_options_and_a_quotation_one_of_the_documents_sentences() {
    let question = "Who may the tenant sublet to: a firm or a student?";
    check(question, &["a student"], &Judgement::Follows, "a student = \"a student\", Supported, 3");
    let quoted = "The tenant shall not keep pets in the flat.";
    check(
        "Quote what is said of keeping pets.",
        &["1"],
        &NoJudge,
        &format!("{quoted} = \"{quoted}\", Supported, 3"),
    );
}

#[test]
fn what_is_struck_gives_no_value_and_what_was_not_read_is_named() {
    let shelf = Shelf::sketched("lease", &["P The rent is ~~$900~~ agreed later."]).partly_read();
    let cell = cell_of(&shelf, &Column::asking("What is the rent?"), &[], &Judgement::Follows);
    assert_eq!(cell, "not foundPart of lease could not be read, and the answer may be there.");
}

#[test]
fn a_lean_to_yes_is_taken_off_and_a_lean_to_no_is_left() {
    let column = Column::asking("May the tenant sublet?");
    for (to_nothing, is_even) in [("Yes", true), ("No", false)] {
        let lean =
            run(Lean::of(&column, &mut Script::new(99, &[to_nothing]), &Job::silent())).unwrap();
        let mut scores = [0.0, 0.001_f64.ln()];
        lean.take_off(&mut scores);
        assert_eq!((scores[0] - scores[1]).abs() < 1e-9, is_even);
    }
}
