//! Each test is a document, and questions with the first sentence that code answers them with.

use carrel_job::Job;

use crate::{
    Answer, Desk, ask,
    testing::{NoJudge, Script, Shelf, run},
    tests::question,
};

const ACCOUNTS: &[&str] = &["P The firm's results.\nTH Item | 2031 £m | 2030 £m | 2029 £m\n\
     T Rent | 300 | 200 | 160.5\nT Change in stock | 40 | (10) | 5\nT Fees | 60 | 50 | 0\nT Total | 400 | 240 | 165.5"];
const ORDERS: &[&str] = &[
    "TH Order | Region | Date | Amount\nT A1 | North | 2030-11-02 | $100.50\nT A2 | South | 2031-01-15 | $2,000\n\
     T [hidden: A3] | [hidden: North] | [hidden: 2031-02-01] | [hidden: $7]",
    "TH Order | Region | Date | Amount\nT A4 | North | 2031-03-09 | $1,500\nT A5 | North | 2031-03-20 | n/a\n\
     T A6 | North | 2031-04-01 | $900\nT Total |  |  | $4,500.50",
];
const LEASE: &[&str] = &["P The lease starts on 1 February 2032 and ends on 1 March 2032.\n\
     P The monthly rent is $1,200. The parking fee is $50."];
const BY_MODEL: &str = "The model answers.";

fn answer(shelf: &Shelf, text: &str, script: &[&str]) -> Answer {
    let (mut author, job) = (Script::new(4000, script), Job::silent());
    let desk = Desk {
        corpus: shelf,
        author: &mut author,
        judge: &NoJudge,
        instructions: "",
        job: &job,
        keep: &|_| {},
    };
    run(ask(desk, question(text)))
}

/// Each line is a question, "=>", and how the answer starts. An unsure answer ends with "?".
#[track_caller]
fn check(shelf: &Shelf, script: &[&str], lines: &str) {
    let first = |line: &str| {
        let asked = line.split(" => ").next().unwrap();
        let Answer { claims, text, .. } = answer(shelf, asked, script);
        let is_unsure = claims.first().is_some_and(|it| !it.supported) && text != BY_MODEL;
        let start = text.lines().next().unwrap_or_default().replace("**", "");
        format!("{asked} => {start}{}", if is_unsure { "?" } else { "" })
    };
    let wrong = lines
        .lines()
        .map(str::trim)
        .map(|line| (first(line), line))
        .filter(|(got, line)| got != line);
    let wrong = Vec::from_iter(wrong.map(|it| it.0));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_working_is_shown_and_each_operand_cites_its_cell() {
    let asked = "What was the percentage change in rent in 2031 from 2030?";
    let Answer { text, claims, citations, .. } =
        answer(&Shelf::sketched("a", ACCOUNTS), asked, &[]);
    assert_eq!(
        text,
        "Rent rose by **50%** from 2030 to 2031.\n\n\
         - Rent, 2030: £200 million\n- Rent, 2031: £300 million\n\n(300 − 200) ÷ 200 = 50%"
    );
    let quotes = claims
        .iter()
        .map(|it| Vec::from_iter(it.citations.iter().map(|&at| &*citations[at].quote)));
    assert_eq!(Vec::from_iter(quotes), [vec!["200", "300"], vec!["200"], vec!["300"]]);
    assert!(claims.iter().all(|claim| claim.supported));
}

#[test]
fn a_question_that_names_its_cells_needs_no_model() {
    check(
        &Shelf::sketched("a", ACCOUNTS),
        &[],
        "What was the rent in 2030? => Rent, 2030: £200 million.
        What was the change in stock in 2031? => Change in stock, 2031: £40 million.
        How much did fees grow in 2031? => Fees rose by £10 million from 2030 to 2031.
        What was the average rent for 2029-2031? => The average of Rent over 2029, 2030 and 2031 is £220.17 million.
        What is the total rent in 2029 and 2031? => The total of Rent over 2029 and 2031 is £460.5 million.
        What is the ratio of fees to rent in 2031? => The ratio of Fees to Rent (2031) is 0.2.
        What share of the total was rent in 2031? => As a share of Total, Rent (2031) is 75%.
        What was the change in rent from 2030 to 2031 after tax? => Rent rose by £100 million from 2030 to 2031.?",
    );
}

#[test]
fn any_other_question_goes_to_the_model() {
    check(
        &Shelf::sketched("a", ACCOUNTS),
        &[BY_MODEL],
        "Why did the rent change in 2031? => The model answers.
        What was the rent in 2030 and 2031? => The model answers.
        What is the total rent? => The model answers.
        What was the rent per desk in 2031? => The model answers.
        What was the percentage change in fees from 2029 to 2030? => The model answers.",
    );
}

#[test]
fn the_model_picks_operands_from_sentences_and_may_decline() {
    let shelf = Shelf::sketched("a", LEASE);
    let asked = "What is the total of the rent and the parking fee?";
    let picked = |operation| {
        format!(
            r#"{{"operands": ["monthly rent: $1,200", "parking fee: $50"], "operation": "{operation}"}}"#
        )
    };
    check(
        &shelf,
        &[&picked("total")],
        &format!("{asked} => The total of monthly rent and parking fee is $1,250."),
    );
    check(&shelf, &[&picked("none"), BY_MODEL], &format!("{asked} => {BY_MODEL}"));
    check(
        &shelf,
        &[],
        "How many days are there between the start and the end of the lease? => From 1 February 2032 to 1 March 2032 is 29 days.",
    );
}

#[test]
fn a_sheet_is_computed_over_every_row_of_every_page() {
    let shelf = Shelf::sketched("a", ORDERS).in_sheets();
    check(
        &shelf,
        &[],
        "What is the total amount? => The total of Amount is $4,500.50, over all 5 rows.
        How many orders are from the North? => In 4 of the 5 rows, Region is North.
        How many orders have an amount over $900? => In 2 of the 5 rows, Amount is over $900.
        What is the average amount in the North in 2031? => The average of Amount is $1,200, over the 3 of 5 rows where Region is North and Date is in 2031.
        What is the total amount in March 2031? => The total of Amount is $1,500, over the 2 of 5 rows where Date is in March 2031.
        What is the largest amount except in the South? => The largest Amount is $1,500 (A4, North, 2031-03-09), over the 4 of 5 rows where Region is not South.
        Which region has the highest total amount? => The largest total of Amount is $2,500.50 (North), over all 5 rows.",
    );
    let text = answer(&shelf, "What is the total amount?", &[]).text;
    assert!(text.ends_with("add others up (1), rows that are hidden or struck out (1) and rows with no figure of their own in that column (1)."), "{text}");
    let form = r#"{"measure": "total", "column": "Amount", "filters": [{"column": "Region", "test": "is", "value": "south"}]}"#;
    check(
        &shelf,
        &[form],
        "What is the total amount of southern orders? => The total of Amount is $2,000, over the 1 of 5 rows where Region is south.?",
    );
}
