//! Each test is a document, and statements with the marks that they should get.

use carrel_job::Job;
use carrel_text::Verdict;

use super::{Evidence, Finding, check};
use crate::{
    Corpus, Judge, Judgement,
    testing::{NoJudge, Shelf, run},
};

const LEASE: &[&str] = &[
    "P The tenant pays a rent of $1,200 a month and a fee of $50. The deposit is 90 dollars.\n\
     P The tenant may not sublet the flat. The landlord pays the agent.\n\
     P The tenant shall not:\nI {(a)} keep pets;\nI {(b)} paint the walls.\n\
     P The Company may terminate this agreement. The Consultant shall keep records.\n\
     P The tenant may use the yard only with consent. Rooms are kept at ≥ 18 degrees.\n\
     P The dose is 25 mg. The fee rose in the spring. The office is in Texas.",
    "P Repairs fall to the landlord. Either party may end the lease upon 90 days' written notice.\n\
     P The governance of the firm is sound.",
];
const ACCOUNTS: &[&str] = &["TH Item | 2031 $ thousands | 2030 $ thousands\n\
     T Revenue | 11,692,713 | 10,000,000\nT Net income | (1,250) | 800\nT Rent | 300 | 200\n\
     T Net income per share | 0.52 | 0.40"];

fn judged(shelf: &Shelf, judge: &dyn Judge, question: &str, statement: &str) -> Finding {
    let pages = shelf.sources()[0].excerpts(shelf).unwrap();
    run(Evidence::new(&pages, question).among(shelf).examine(statement).decide(judge))
}

/// With a judge that finds for all that code lets through.
pub(super) fn found(shelf: &Shelf, question: &str, statement: &str) -> Finding {
    judged(shelf, &Judgement::Follows, question, statement)
}

/// Each line is a statement, "=>", its verdict, and any doubts. A question may stand before a "?".
#[track_caller]
fn marks(pages: &[&str], judge: &dyn Judge, lines: &str) {
    let shelf = Shelf::sketched("a", pages);
    let mark = |line: &str| {
        let asked = line.split(" => ").next().unwrap();
        let (question, statement) = asked.split_once("? ").unwrap_or(("", asked));
        let Finding { verdict, doubts, .. } = judged(&shelf, judge, question, statement);
        format!(
            "{asked} => {verdict:?}{}",
            String::from_iter(doubts.iter().map(|it| format!("; {it}")))
        )
    };
    let wrong = lines
        .lines()
        .map(str::trim)
        .map(|line| (mark(line), line))
        .filter(|(got, line)| got != line);
    let wrong = Vec::from_iter(wrong.map(|it| it.0));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_judge_can_pass_a_sentence_that_one_word_turns_round() {
    marks(
        LEASE,
        &Judgement::Follows,
        "The tenant may sublet the flat. => Contradicted; the document gives “may not sublet”, not “may sublet”
        The tenant may keep pets. => Contradicted; the document gives “shall not: (a) keep”, not “may keep”
        The Consultant shall not keep records. => Contradicted; the document gives “shall keep”, not “shall not keep”
        The Consultant may keep records. => Contradicted; the document gives “shall keep”, not “may keep”
        The Consultant may terminate this agreement. => Contradicted; the document gives “Company”, not “Consultant”
        The agent pays the landlord. => Contradicted; the document gives “landlord pays”, not “agent pays”
        The fee fell in the spring. => Contradicted; the document gives “rose”, not “fell”
        The tenant may use the yard. => Unsure; the document gives “yard only with consent.”, not “yard”
        The tenant must not sublet the flat. => Supported
        The tenant cannot paint the walls. => Supported
        The agent is paid by the landlord. => Supported",
    );
}

#[test]
fn a_number_is_checked_with_its_unit_period_and_bound() {
    marks(
        LEASE,
        &Judgement::Follows,
        "The dose is 25 g. => Contradicted; the document gives “25 mg”, not “25 g”
        The dose is 0.025 g. => Supported
        The rent is €1,200. => Contradicted; the document gives “$1,200 a month”, not “€1,200”
        The rent is $1,200 a year. => Contradicted; the document gives “$1,200 a month”, not “$1,200 a year”
        Rooms are kept at 18 degrees. => Unsure; the document gives “≥ 18”, not “18”
        Rooms are kept at less than 18 degrees. => Contradicted; the document gives “≥ 18”, not “less than 18”
        Either party may end the lease upon 60 days' notice. => Contradicted; the document gives “90 days”, not “60”
        The tenant Tomas pays a rent of $90. => Unsure; “Tomas” not found in the documents; “90” not in the cited passage",
    );
}

#[test]
fn a_figure_is_checked_with_its_row_column_sign_and_scale_and_needs_no_judge() {
    marks(
        ACCOUNTS,
        &NoJudge,
        "Revenue was $11,692,713 thousand in 2031. => Supported
        In 2031, revenue was $11.7 billion. => Supported
        Net income per share was $0.52 in 2031. => Supported
        Rent rose from $200,000 in 2030 to $300,000 in 2031. => Supported
        Revenue was $11,692,713 in 2031. => Contradicted; the document gives “$11,692,713 thousand”, not “$11,692,713”
        Net income was $1,250 thousand in 2031. => Contradicted; the document gives “−$1,250 thousand”, not “$1,250 thousand”
        Rent was $200 thousand in 2031. => Contradicted; the document gives “$300 thousand”, not “200”
        Rent was $800 thousand in 2030. => Contradicted; the document gives “$200 thousand”, not “800”
        Rent fell from 2030 to 2031. => Contradicted; the document gives “from $200 thousand to $300 thousand”, not “fell”
        Rent was $300 thousand in 2029. => Unsure; “2029” not found in the documents
        What was the rent in 2030? $300 thousand => Contradicted; the document gives “$200 thousand”, not “300”",
    );
}

#[test]
fn arithmetic_is_done_again() {
    marks(
        ACCOUNTS,
        &NoJudge,
        "Rent rose by $100 thousand from 2030 to 2031. => Supported
        Rent rose by 50% in 2031. => Supported
        The average rent in 2030 and 2031 was $250 thousand. => Supported
        Rent rose by 33% in 2031. => Contradicted; the document gives “(300 − 200) ÷ 200 = 50%”, not “33”",
    );
    marks(
        LEASE,
        &NoJudge,
        "The rent of $1,200 and the fee of $50 total $1,250. => Supported
        The rent of $1,200 and the fee of $50 total $1,350. => Contradicted; the document gives “1,200 + 50 = $1,250”, not “1,350”",
    );
}

#[test]
fn with_no_judge_only_nearly_the_same_words_are_supported() {
    marks(
        LEASE,
        &NoJudge,
        "Either party may end the lease upon 90 days' notice. => Supported
        The landlord is responsible for repairs. => Unsure
        The Consultant shall keep receipts. => Unsure; the document gives “records”, not “receipts”
        It says “either party may end the lease upon 90 days' oral notice”. => Unsure; the document gives “written”, not “oral”
        Paris is the capital of France. => NoSource; “France” not found in the documents
        How long is the written notice? 90 days => Supported
        How much is the fee? $1,200 => Unsure",
    );
}

#[test]
fn a_judge_is_not_asked_about_another_language() {
    marks(
        &["P Der Mieter darf die Wohnung nicht untervermieten."],
        &Judgement::Follows,
        "Der Mieter darf die Wohnung nicht untervermieten. => Supported
        Der Mieter darf die Wohnung untervermieten. => Unsure
        Die Wohnungen darf der Mieter nicht untervermieten. => WordsFound",
    );
}

#[test]
fn a_judge_decides_what_code_leaves_open() {
    let shelf = Shelf::sketched("a", LEASE);
    let verdict = |judge| judged(&shelf, &judge, "", "The landlord handles repairs.").verdict;
    assert_eq!(
        [Judgement::Follows, Judgement::Open, Judgement::Contradicts].map(verdict),
        [Verdict::Supported, Verdict::Unsure, Verdict::Contradicted]
    );
}

#[test]
fn support_is_from_one_page_unless_the_sentence_is_two_statements() {
    let shelf = Shelf::sketched("a", LEASE);
    let pages =
        |statement| Vec::from_iter(found(&shelf, "", statement).citations.iter().map(|it| it.page));
    assert_eq!(pages("The governance is under Texas law.").len(), 1);
    assert_eq!(pages("The tenant pays rent and repairs fall to the landlord."), [1, 2]);
}

#[test]
fn the_question_settles_where_a_bare_answer_came_from() {
    let shelf = Shelf::sketched("a", LEASE);
    let page = |question| found(&shelf, question, "90").citations[0].page;
    assert_eq!([page("How much notice?"), page("How much is the deposit?")], [2, 1]);
}

#[test]
fn changing_any_one_digit_of_a_supported_claim_gets_it_marked() {
    let shelf = Shelf::sketched("a", LEASE);
    for claim in ["The tenant pays 1,200 a month.", "Notice is 90 days.", "The deposit is 90."] {
        assert_eq!(found(&shelf, "", claim).verdict, Verdict::Supported, "{claim}");
        for (at, old) in claim.char_indices().filter(|(_, c)| c.is_ascii_digit()) {
            for digit in ('0'..='9').filter(|&digit| digit != old) {
                let changed = format!("{}{digit}{}", &claim[..at], &claim[at + 1..]);
                assert_ne!(found(&shelf, "", &changed).verdict, Verdict::Supported, "{changed}");
            }
        }
    }
}

#[test]
fn a_draft_keeps_its_text_and_only_its_assertions_are_marked() {
    let draft =
        "Memo for Tomas Berg\n\nThe dose is\n25 g? Repairs fall to the\nlandlord. Zebras graze.";
    let answer = run(check(&Shelf::sketched("a", LEASE), &NoJudge, draft, &Job::silent(), &|_| {}));
    assert_eq!(answer.text, draft.replace("the\n", "the "));
    let claims = Vec::from_iter(answer.claims.iter().map(|it| (&*it.text, it.verdict.unwrap())));
    assert_eq!(
        claims,
        [
            ("Repairs fall to the landlord.", Verdict::Supported),
            ("Zebras graze.", Verdict::NoSource)
        ]
    );
}

#[test]
fn a_draft_whose_check_is_stopped_is_kept_whole() {
    let (job, draft) = (Job::silent(), "The dose is 25 mg. Zebras graze.");
    job.stop();
    let answer = run(check(&Shelf::sketched("a", LEASE), &NoJudge, draft, &job, &|_| {}));
    assert_eq!((&*answer.text, answer.ending), (draft, crate::Ending::Stopped));
}

#[test]
fn any_text_gets_a_verdict_and_the_same_one_each_time() {
    let mut random = fastrand::Rng::with_seed(14);
    let parts = [
        "Rent",
        "the tenant",
        "not",
        "may",
        "rose",
        "from",
        "to",
        "2031",
        "2030",
        "$300",
        "(1,250)",
        "%",
        "-",
        "“",
        "”",
        "total",
        "=",
        "+",
        "and",
        ";",
        "Yes,",
        "page 3",
        "租金",
        "é",
        "99999999999999999999999999",
        "billion",
        "|",
        "\n",
        "average",
        "only",
        "according to the text,",
        "0",
    ];
    let shelf = Shelf::sketched("a", &[LEASE[0], ACCOUNTS[0]]);
    for _ in 0..60 {
        let pieces = (0..random.usize(1..12)).map(|_| parts[random.usize(..parts.len())]);
        let text = Vec::from_iter(pieces).join([" ", " ", ""][random.usize(..3)]);
        let [first, again] =
            [(); 2].map(|()| run(check(&shelf, &NoJudge, &text, &Job::silent(), &|_| {})));
        assert_eq!(first, again, "{text:?}");
        assert!(first.claims.iter().all(|claim| first.text.contains(&claim.text)), "{text:?}");
    }
}

#[test]
fn a_source_sentence_with_its_words_changed_over_gets_a_verdict() {
    let source =
        "The white-box Model/Agent of the co-owner may not fine-tune the Sub-Tenant's 租金.";
    let (shelf, mut random) = (Shelf::new(&[("a", &[source])]), fastrand::Rng::with_seed(14));
    for _ in 0..300 {
        let mut words = Vec::from_iter(source.split(' '));
        let [a, b] = [(); 2].map(|()| random.usize(..words.len()));
        words.swap(a, b);
        assert!(!found(&shelf, "", &words.join(" ")).citations.is_empty());
    }
}

#[test]
fn a_sentence_that_stands_in_the_source_is_not_supported_as_the_answer_to_another_question() {
    let page = "P In 2031 the tenant paid $900. Terry Brennan works for the agency.\n\
        P Harbour Estates was founded long ago, and has had many offices since then, all by the sea.\n\
        P The walls are white, the floors are oak, and the doors are red.\nP The defendant has replied.\n\
        TH Item | Shop | Mill\nT Chairs | 85 | 120";
    marks(
        &[page],
        &Judgement::Follows,
        "What did the tenant pay in 2031? The tenant paid $900. => Supported
        What did the tenant pay in 2032? The tenant paid $900. => Unsure; “2032” not found in the documents
        Where does Lebron Brennan work? Lebron Brennan works for the agency. => Unsure; the document gives “Terry”, not “Lebron”
        Which floors are oak? The floors are oak. => Unsure
        Who is the defendant? The defendant is Harbour Estates. => Unsure
        Who works for the agency? It is Terry Brennan who works for the agency. => Supported
        How many chairs are there in total? 120 => Unsure",
    );
}

#[test]
fn an_answer_is_not_supported_by_another_row_another_case_or_a_bound_that_nobody_compared() {
    let page = "P Press the button twice to start a timer.\n\
        TH Code | Fault\nT 88 | Boiler overheated\nT 6 | Grinder blocked\n\
        P Members\nTH Member | Visits\nT Mira | 6\nT Tomas | 3";
    marks(
        &[page],
        &Judgement::Follows,
        "Code 88 means that the boiler is overheated. => Supported
        Code 88 means that the grinder is blocked. => Unsure
        What happens when you press the button twice? Pressing the button twice starts a timer. => Supported
        What happens when you hold the button? When you hold the button, it starts a timer. => Unsure
        Which members made more than 6 visits? The member Mira made those visits. => Unsure",
    );
}

#[test]
fn an_answer_is_cited_where_its_own_name_stands_and_not_where_its_questions_words_do() {
    let pages = ["F Harbour Mills Trading Company\nP Sales rose.", "P The one bakery is at Ely."];
    let question = "Where is the bakery of Harbour Mills Trading Company?";
    let answer = "The bakery of Harbour Mills Trading Company is at Ely.";
    assert_eq!(found(&Shelf::sketched("a", &pages), question, answer).citations[0].page, 2);
}

#[test]
fn an_answer_that_only_points_back_at_its_question_is_not_supported() {
    let shelf = Shelf::sketched("a", LEASE);
    let verdict = |answer| found(&shelf, "Who pays the agent?", answer).verdict;
    assert_eq!(verdict("The agent mentioned in the question pays."), Verdict::Unsure);
    assert_eq!(verdict("The landlord pays the agent."), Verdict::Supported);
}
