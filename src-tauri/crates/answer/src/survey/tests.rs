use carrel_job::Job;

use super::*;
use crate::{
    Corpus, Ending,
    testing::{NoJudge, Shelf, run},
};

fn shelf() -> Shelf {
    Shelf::new(&["a", "b", "c", "d"].map(|name| (name, &["Text."][..])))
}

fn survey(question: &str) -> Option<Survey> {
    Survey::of(question, shelf().sources())
}

/// Each cell is as a person would type it, or "-" for not found, "?" for unclear, "no?" for an
/// unsure no, and "" for open.
fn report(survey: &Survey, shelf: &Shelf, cells: [&str; 4]) -> crate::Answer {
    let response = |typed| match typed {
        "" => Response::default(),
        "-" => Response { state: CellState::NotFound, ..Response::default() },
        "?" => Response { state: CellState::Unclear, ..Response::default() },
        "no?" => Response {
            state: CellState::Answered,
            value: Some(Value::Truth(false)),
            ..Response::default()
        },
        _ => {
            let (text, value) = survey.column.read(typed).unwrap();
            let citation =
                Some(Citation { quote: format!("It says {typed}."), ..Citation::default() });
            let (state, verdict) = (CellState::Answered, Some(Verdict::Supported));
            Response { state, text, value: Some(value), verdict, citation, ..Response::default() }
        }
    };
    run(survey.report(shelf, &NoJudge, &cells.map(response), Ok(Ending::Done), &Job::silent()))
}

/// The files that match, and those that are unclear.
fn sorted(survey: &Survey, cells: [&str; 4]) -> [String; 2] {
    let answer = report(survey, &shelf(), cells);
    [answer.matches, answer.unclear]
        .map(|list| list.unwrap().into_iter().map(|it| it.file).collect())
}

#[test]
fn a_question_about_the_documents_becomes_one_about_each() {
    for (question, asked, is_negated) in [
        ("Which of these leases allow pets?", "Does this lease allow pets?", false),
        ("Which lease requires a bond?", "Does this lease require a bond?", false),
        (
            "List all the leases that are signed by a guarantor.",
            "Is this lease signed by a guarantor?",
            false,
        ),
        ("How many of them have no break clause?", "Does this document have a break clause?", true),
        (
            "Do any of the studies not report a sample size?",
            "Does this study report a sample size?",
            true,
        ),
        ("Which leases allow pets, and how many?", "Does this lease allow pets?", false),
        ("Which letters aren't signed?", "Is this letter signed?", true),
        ("Which files lack a date?", "Does this file have a date?", true),
        (
            "In which leases may the tenant sublet without consent?",
            "May the tenant sublet without consent?",
            false,
        ),
        (
            "Which reports mention the flood in 2031?",
            "Does this report mention the flood in 2031?",
            false,
        ),
        ("Which leases end before 2035?", "When does this lease end?", false),
        ("Which of these were signed in May 2031?", "When was this document signed?", false),
        ("Which invoices are from 2031?", "When is this invoice dated?", false),
        ("Which leases have a rent of more than $900?", "What is the rent of this lease?", false),
        ("Which lease has the highest rent?", "What is the rent of this lease?", false),
        (
            "Which leases require at least 30 days notice?",
            "How much notice does this lease require?",
            false,
        ),
    ] {
        let survey = survey(question).unwrap();
        assert_eq!((survey.column.question.as_str(), survey.is_negated), (asked, is_negated));
    }
}

#[test]
fn a_question_about_something_in_them_is_no_survey() {
    for question in [
        "Which party pays?",
        "How many days of notice are due?",
        "List all the duties of the tenant.",
        "Which of these clauses apply?",
        "Which contract terms are unusual?",
        "What records must be kept?",
        "What documents must the tenant provide?",
        "Do any of the tenants smoke?",
        "List all the documents.",
        "Find the contract value.",
        "Which lease obligations survive?",
        "Which documents must be delivered at closing?",
    ] {
        assert_eq!(survey(question), None, "{question}");
    }
    assert_eq!(Survey::of("Which leases allow pets?", &shelf().sources()[..1]), None);
}

#[test]
fn code_compares_and_negates_and_calls_unclear_what_it_cannot_tell() {
    for (question, cells, expected) in [
        ("Which leases allow pets?", ["yes", "no", "-", "?"], ["a", "d"]),
        ("Which leases ban pets?", ["no?", "no", "-", "yes"], ["d", "a"]),
        ("Which leases don't allow pets?", ["yes", "no", "-", ""], ["bc", "d"]),
        (
            "Which leases end before 2035?",
            ["2034-12-31", "2035-01-01", "-", "2020-01"],
            ["ad", "c"],
        ),
        ("Which leases end after 2035?", ["2035-12-31", "2036-01-01", "2036", "2020"], ["bc", ""]),
        (
            "Which leases end between 2031 and May 2032?",
            ["2030", "2031-01-01", "2032-05-31", "2032"],
            ["bc", "d"],
        ),
        (
            "Which leases have a rent over $1,000?",
            ["$1,000", "$1.5 million", "€2,000", "1001"],
            ["bd", "c"],
        ),
        (
            "Which leases have a term of at least 2 years?",
            ["24 months", "1 year", "90 days", "-"],
            ["a", "cd"],
        ),
        ("Which lease has the lowest rent?", ["$5", "$3", "$3", "-"], ["bc", "d"]),
        ("Which lease ends last?", ["2031-01-01", "2033-01-01", "2032-01-01", "2020"], ["b", ""]),
    ] {
        assert_eq!(sorted(&survey(question).unwrap(), cells), expected, "{question}");
    }
}

#[test]
fn the_reply_quotes_each_match_and_never_passes_for_more_complete_than_it_is() {
    let any = survey("Do any of the leases allow pets?").unwrap();
    assert_eq!(
        report(&any, &shelf(), ["yes", "no", "?", ""]).text,
        "Yes. Carrel asked only 3 of the 4 leases: **1 match**, and 2 unclear. \
         The question was “Does this lease allow pets?”\n\n\
         - **a**: “It says yes.”\n\nUnclear or unread:\n\n- **c**: it could be read either way.\n- **d**: not asked."
    );
    let silent = ["no", "-", "-", "-"];
    assert_eq!(
        report(&any, &shelf(), silent).text,
        "No. Carrel asked all 4 leases: **no match**. The question was “Does this lease allow pets?”"
    );
    assert!(
        report(&any, &shelf().partly_read(), silent)
            .text
            .starts_with("Carrel asked all 4 leases: **no match**, and 3")
    );
}

#[test]
fn a_column_stands_in_only_if_it_asks_the_same() {
    let by = |question, column| survey(question).unwrap().by(&Column::asking(column));
    assert!(by("Which leases require the tenant to insure?", "Must the tenant insure?").is_some());
    assert!(by("Which leases require the tenant to insure?", "May the tenant insure?").is_none());
    assert!(by("Which leases are dated before 2030?", "What is the date of this lease?").is_some());
    assert!(by("Which leases end before 2030?", "What is the date of this lease?").is_none());

    let question = "Which leases are governed by the law of New South Wales?";
    assert!(by(question, "Which law governs the arbitration?").is_none());
    let names = by(question, "Which country's law governs this lease?").unwrap();
    assert_eq!(sorted(&names, ["Wales", "State of New South Wales", "-", "Kenya"]), ["b", "c"]);
}

#[test]
fn any_question_is_read_without_a_panic_and_a_survey_takes_its_own_column() {
    let parts = Vec::from_iter(
        "which|which leases|do any|in which leases|of these|them|are|is|have|has|no|not|don't|the|or|of|\
         to|end|dated|before|between|and|2031|over|$5|highest|last|when|what|how|every mention of|where|\
         mentioned|(|)|:|/|?|é|租|“|'s|this lease"
            .split('|'),
    );
    let (mut random, shelf) = (fastrand::Rng::with_seed(15), shelf());
    for _ in 0..5000 {
        let lead = parts[random.usize(..5)];
        let words = (0..random.usize(..7)).map(|_| parts[random.usize(..parts.len())]);
        let rest = Vec::from_iter(words).join(" ");
        for question in [format!("{lead} {rest}"), rest] {
            crate::phrasing::answered_with(&question, "X");
            crate::phrasing::Topic::of(&question);
            crate::mentions::sought(&question);
            crate::scope(&question, shelf.sources());
            let column = Column::asking(&question);
            if let Some(survey) = survey(&question) {
                survey.by(&column);
                assert_eq!(survey.by(&survey.column).as_ref(), Some(&survey));
            }
        }
    }
}
