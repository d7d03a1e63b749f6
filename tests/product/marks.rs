//! The marks, with the real judge: true sentences keep theirs, and turned ones lose it.

use std::{collections::BTreeMap, fmt::Write, path::Path};

use carrel_core::{Job, Verdict};
use carrel_encoders::{Encoder, Texts};
use serde_json::json;

use crate::{
    mock::Mock,
    replies::chat_about,
    support::{CARREL, Desk, assert_holds, assert_mentions, models},
};

const PARTIES: [[&str; 2]; 4] = [
    ["Tenant", "Landlord"],
    ["Supplier", "Buyer"],
    ["Lender", "Borrower"],
    ["Author", "Publisher"],
];
/// As the document has it, and in other words.
const ACTS: [[&str; 2]; 8] = [
    ["repair the roof", "mend the roof"],
    ["inspect the warehouse", "examine the warehouse"],
    ["sell the machinery", "sell the machines"],
    ["terminate the licence", "end the licence"],
    ["retain the deposit", "keep the deposit"],
    ["appoint an auditor", "name an auditor"],
    ["insure the vehicles", "take out insurance on the vehicles"],
    ["disclose the drawings", "reveal the drawings"],
];
const ITEMS: [&str; 4] = ["Revenue", "Rent expense", "Inventory", "Interest income"];
const DRUGS: [&str; 3] = ["Velorin", "Tamsufen", "Oxalept"];
const TRENDS: [&str; 3] = ["Exports", "Hospital admissions", "Staff numbers"];

/// A document, and sentences about it, each with how it was turned, or "true".
#[derive(Default)]
struct Cases {
    document: String,
    sentences: Vec<(&'static str, String)>,
}

impl Cases {
    fn add(&mut self, source: String, sentences: impl IntoIterator<Item = (&'static str, String)>) {
        self.document += &source;
        self.sentences.extend(sentences);
    }

    fn of_clauses(&mut self, random: &mut fastrand::Rng) {
        for [act, paraphrase] in ACTS {
            let mut pair = PARTIES[random.usize(..PARTIES.len())];
            random.shuffle(&mut pair);
            let ([one, other], days) = (pair, random.u32(10..90));
            let [modal, again, opposite, weaker] = [
                ["shall", "must", "shall not", "may"],
                ["may", "is allowed to", "may not", "must"],
                ["shall not", "must not", "may", "shall"],
            ][random.usize(..3)];
            let when = format!("within {days} days");
            self.add(
                format!("The {one} {modal} {act} {when} of a request by the {other}.\n\n"),
                [
                    ("true", format!("The {one} {again} {act} {when}.")),
                    (
                        "true",
                        format!("Within {days} days of a request, the {one} {modal} {paraphrase}."),
                    ),
                    ("negation", format!("The {one} {opposite} {act} {when}.")),
                    ("modal", format!("The {one} {weaker} {act} {when}.")),
                    ("party", format!("The {other} {modal} {act} {when}.")),
                    (
                        "party",
                        format!(
                            "Within {days} days of a request, the {other} {modal} {paraphrase}."
                        ),
                    ),
                    ("unit", format!("The {one} {modal} {act} within {days} months.")),
                ],
            );
        }
    }

    fn of_findings(&mut self, random: &mut fastrand::Rng) {
        for (drug, trend) in DRUGS.into_iter().zip(TRENDS) {
            let (dose, change, fee) = (random.u32(5..500), random.u32(2..40), random.u32(11..90));
            let mut ways = [["increased", "rose"], ["decreased", "fell"]];
            random.shuffle(&mut ways);
            let ([[moved, again], [_, opposite]], sum) = (ways, dose + fee);
            let price = format!("A pack of {drug} costs ${dose} and its delivery costs ${fee}");
            self.add(
                format!(
                    "Adults take {dose} mg of {drug} daily. {price}.\n\n{trend} {moved} by {change}% over the winter.\n\n"
                ),
                [
                    ("true", format!("The daily adult dose of {drug} is {dose} mg.")),
                    ("unit", format!("The daily adult dose of {drug} is {dose} g.")),
                    ("true", format!("{trend} {again} by {change}% during the winter.")),
                    ("direction", format!("{trend} {opposite} by {change}% during the winter.")),
                    ("true", format!("{price}, a total of ${sum}.")),
                    ("sum", format!("{price}, a total of ${}.", sum + 10)),
                ],
            );
        }
    }

    fn of_accounts(&mut self, random: &mut fastrand::Rng) {
        self.document += "Accounts (in thousands)\n\n| | 2031 | 2030 |\n|---|---|---|\n";
        for item in ITEMS {
            let (old, change) = (random.u32(100..500), random.u32(11..400));
            let new = old + change;
            self.add(
                format!("| {item} | ${new} | ${old} |\n"),
                [
                    ("true", format!("{item} was ${new} thousand in 2031.")),
                    (
                        "true",
                        format!("In 2030 the company had {} of ${old},000.", item.to_lowercase()),
                    ),
                    ("true", format!("{item} grew by ${change} thousand from 2030 to 2031.")),
                    ("column", format!("{item} was ${old} thousand in 2031.")),
                    ("sign", format!("{item} was -${new} thousand in 2031.")),
                    ("unit", format!("{item} was ${new} in 2031.")),
                    ("direction", format!("{item} fell by ${change} thousand from 2030 to 2031.")),
                    ("sum", format!("{item} grew by ${} thousand from 2030 to 2031.", change + 3)),
                ],
            );
        }
        let loss = random.u32(100..900);
        self.add(
            format!("| Net result | $({loss}) | $12 |\n"),
            [
                ("true", format!("The net result was -${loss} thousand in 2031.")),
                ("sign", format!("The net result was ${loss} thousand in 2031.")),
            ],
        );
    }
}

#[test]
fn turned_sentences_lose_the_mark_and_true_ones_keep_it() {
    let (mut cases, mut random) = (Cases::default(), fastrand::Rng::with_seed(1));
    cases.of_clauses(&mut random);
    cases.of_findings(&mut random);
    cases.of_accounts(&mut random);
    let desk = Desk::new();
    let text = Vec::from_iter(cases.sentences.iter().map(|it| it.1.as_str())).join("\n\n");
    let checked = desk.json(&["check", &text, "--doc", &desk.file("deed.md", &cases.document)]);
    let claims = checked["claims"].as_array().unwrap();
    assert_eq!(claims.len(), cases.sentences.len());

    let (mut counts, mut misses) = (BTreeMap::<bool, [usize; 2]>::new(), String::new());
    for ((kind, sentence), claim) in cases.sentences.iter().zip(claims) {
        let is_true = *kind == "true";
        let is_right = claim["supported"] == is_true;
        assert_eq!(claim["supported"], claim["verdict"] == "supported");
        counts.entry(is_true).or_default()[usize::from(is_right)] += 1;
        if !is_right {
            writeln!(misses, "{kind}: {sentence} {} {}", claim["verdict"], claim["doubts"])
                .unwrap();
        }
    }
    let share = |[wrong, right]: [usize; 2]| right as f64 / (wrong + right) as f64;
    println!("{counts:?}\n{misses}");
    assert!(share(counts[&false]) >= 0.95 && share(counts[&true]) >= 0.85);
}

/// The logits are those of Transformers in 32 bits. The long source has distances that share buckets.
#[tokio::test]
async fn the_judge_agrees_with_its_reference() {
    let all = models().join(".search");
    let mut encoder =
        Encoder::start(Path::new(CARREL).parent().unwrap(), vec![all.clone()], 2).unwrap();
    let long = format!(
        "The tenant pays the rent. {}",
        "The yard is swept and the gate is shut at night. ".repeat(20)
    );
    let pairs = [
        ("The tenant pays the rent.", "Rent is paid.", [3.22, -0.67, -2.44]),
        ("The tenant may not sublet.", "The tenant may sublet.", [-2.46, -1.78, 4.18]),
        (&long, "The tenant pays for the gate.", [0.23, -1.96, 1.34]),
    ];
    let inputs = pairs.map(|(source, claim, _)| Texts::Pair(source.into(), claim.into()));
    let logits =
        encoder.encode(&all.join("deberta-v3-base-nli/llama"), inputs.into()).await.unwrap();
    for (logits, (.., wanted)) in logits.iter().zip(pairs) {
        assert!(logits.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.25), "{logits:?}");
    }
}

#[test]
fn with_no_judge_a_paraphrase_is_unsure_and_the_reply_says_why() {
    let desk = Desk::new();
    let text = "Either party may terminate. Each side can end the lease with 90 days of notice.";
    let check = ["check", text, "--doc", &desk.lease()];
    assert_mentions(&desk.text(&check), "2 of 2 statements supported.");
    let alone =
        crate::support::succeeds(desk.command(&check).env("CARREL_MODELS", desk.path("none")));
    for part in
        ["[unsure: p. 3]", "1 of 2 statements supported.", "checks meaning was not available"]
    {
        assert_mentions(&alone, part);
    }
}

#[test]
fn figures_are_worked_out_by_code_from_a_table_and_over_every_row_of_a_sheet() {
    let desk = Desk::new();
    let accounts = desk.file("accounts.md", "Sales (in thousands)\n\n| | 2031 | 2030 |\n|---|---|---|\n| Tea | $1,250 | $1,000 |\n| Rice | 8 | 9 |\n");
    let reply = desk.reply(&[
        "ask",
        "By what percentage did tea sales grow from 2030 to 2031?",
        "--doc",
        &accounts,
    ]);
    assert_mentions(reply["answer"].as_str().unwrap(), "(1,250 − 1,000) ÷ 1,000 = 25%");
    assert_holds(&reply["citations"], &json!([{"quote": "$1,000"}, {"quote": "$1,250"}]));

    let rows = String::from_iter(
        (1..=900).map(|n| format!("A{n},{},{n}.10\n", ["North", "South", "East"][n % 3])),
    );
    let orders = desk.file("orders.csv", format!("Order,Region,Amount\n{rows}"));
    let reply = desk.reply(&["ask", "What is the total amount in the North?", "--doc", &orders]);
    assert_eq!(
        reply["answer"],
        "The total of Amount is **135,480.00**, over the 300 of 900 rows where Region is North."
    );

    let merged =
        "<table><tr><th>Guest<th>Fee<tr><td>Ann<td rowspan=2>70<tr><td>Bo<tr><td>Cy<td>5</table>";
    let reply =
        desk.reply(&["ask", "What is the total fee?", "--doc", &desk.file("fees.html", merged)]);
    assert_mentions(reply["answer"].as_str().unwrap(), "**75**");
}

#[test]
fn a_model_picks_operands_under_a_grammar_of_those_that_are_cited() {
    let desk = Desk::new();
    let lease = desk.file("lease.txt", "The monthly rent is $1,200. The parking fee is $50.");
    let ask = ["ask", "What is the total of the rent and the parking fee?", "--doc", &lease];
    let form =
        r#"{"operands": ["monthly rent: $1,200", "parking fee: $50"], "operation": "total"}"#;
    let server = Mock::saying(form);
    assert_mentions(server.reply(&desk, &ask)["answer"].as_str().unwrap(), "1,200 + 50 = $1,250");
    assert_mentions(&server.requests()[0]["response_format"].to_string(), "parking fee: $50");
}

#[tokio::test]
async fn a_draft_is_checked_in_a_chat_with_no_model_and_stays_there() {
    let desk = Desk::new();
    let (carrel, job) = (desk.core().await, Job::silent());
    let chat = chat_about(&carrel, &desk.lease()).await;
    let memo = desk.file(
        "memo.rtf",
        r"{\rtf1 Memo\par The rent is {\strike 1,200} 1,300 euros each month.\par}",
    );
    let draft = carrel.library.own_text(memo.as_ref(), &job).await.unwrap();
    let reply = carrel.replies.check(&chat, &draft, &job).await.unwrap();
    assert_eq!(reply.text, "Memo\n\nThe rent is 1,300 euros each month.");
    assert_eq!(
        Vec::from_iter(reply.wording.marks.iter().map(|it| it.verdict)),
        [Some(Verdict::Contradicted)]
    );
    assert_eq!(reply.wording.tally.as_deref(), Some("0 of 1 statement supported, 1 contradicted."));
    assert_eq!(carrel.chats.get(&chat).unwrap().messages[1], reply);
    assert_eq!(carrel.library.documents().unwrap().len(), 1);
}
