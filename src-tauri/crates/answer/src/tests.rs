//! Each test is data for [`check`]: documents, what the author writes, and the answer to expect.

use std::{
    fmt::Write,
    sync::{Arc, Mutex},
};

use carrel_job::{Job, Update};
use carrel_text::Verdict;

use crate::{
    Answer, Checklist, Desk, Exchange, Judgement, Question, Reading, Summarizing, SummaryLength,
    SummaryPlan, ask, summarize,
    testing::{Script, Shelf, run},
};

const LEASE: (&str, &[&str]) = (
    "lease",
    &[
        "Mira Okafor rents the granary.\n\nThe tenant pays a rent of $1,200 each month.",
        "The landlord repairs the roof.\n\nEither party may end the lease with 90 days of notice.",
    ],
);

pub(crate) enum Task<'a> {
    Ask(Question<'a>),
    Summarize(SummaryLength),
    SummarizeAs(&'a SummaryPlan, &'a [Checklist]),
}

pub(crate) struct Case<'a> {
    pub documents: &'a [(&'a str, &'a [&'a str])],
    pub task: Task<'a>,
    /// What the author writes, run by run.
    pub script: &'a [&'a str],
    /// In words, as is the next.
    pub context: usize,
    pub max_tokens: Option<usize>,
    /// The model's, in billions of parameters.
    pub size: f64,
    /// As [`described`] gives it, with any indent.
    pub expected: &'a str,
}

pub(crate) const CASE: Case = Case {
    documents: &[LEASE],
    task: Task::Summarize(SummaryLength::Standard),
    script: &[],
    context: 4000,
    max_tokens: None,
    size: 1.0,
    expected: "",
};

pub(crate) fn question(text: &str) -> Question<'_> {
    Question { text, ..Question::default() }
}

/// Gives the author back, with the prompts that it saw.
#[track_caller]
pub(crate) fn check(case: Case) -> Script {
    check_on(&Shelf::new(case.documents), case)
}

#[track_caller]
pub(crate) fn check_on(shelf: &Shelf, case: Case) -> Script {
    let (told, mut author) =
        (Arc::new(Mutex::new(String::new())), Script::new(case.context, case.script));
    let sentences = Arc::clone(&told);
    let job = Job::new(move |update| {
        if let Update::Sentence { text, .. } = update {
            *sentences.lock().unwrap() += &text;
        }
    });
    (author.traits.max_tokens, author.traits.size) = (case.max_tokens, Some(case.size));
    // It finds for all that code lets through.
    let judge = &Judgement::Follows;
    let desk = Desk {
        corpus: shelf,
        author: &mut author,
        judge,
        instructions: "",
        job: &job,
        keep: &|_| {},
    };
    let answer = run(async {
        match case.task {
            Task::Ask(question) => ask(desk, question).await,
            Task::Summarize(length) => {
                let plan = &SummaryPlan { length, ..SummaryPlan::default() };
                summarize(desk, Summarizing { plan, checklists: &[], anew: false }).await
            }
            Task::SummarizeAs(plan, checklists) => {
                summarize(desk, Summarizing { plan, checklists, anew: false }).await
            }
        }
    });
    let lines = |text: &str| Vec::from_iter(text.trim().lines().map(str::trim)).join("\n");
    assert_eq!(lines(&described(&answer)), lines(case.expected));
    assert_eq!(lines(&told.lock().unwrap()), lines(&answer.text));
    assert!(author.replies.is_empty(), "not written: {:?}", author.replies);
    author
}

/// The text with a mark after each claim, then a line for each other thing that there is to say.
fn described(answer: &Answer) -> String {
    let (mut text, mut rest) = (String::new(), answer.text.as_str());
    for claim in &answer.claims {
        let (before, after) = rest.split_once(&claim.text).unwrap();
        text.extend([before, &claim.text]);
        for citation in claim.citations.iter().map(|&at| &answer.citations[at]) {
            let hedge = match claim.verdict.unwrap() {
                Verdict::Supported => "",
                Verdict::WordsFound => "= ",
                Verdict::Unsure | Verdict::NoSource => "? ",
                Verdict::Contradicted => "! ",
            };
            write!(text, " [{hedge}{} {}]", citation.file, citation.page).unwrap();
        }
        claim.doubts.iter().for_each(|doubt| write!(text, " [{doubt}]").unwrap());
        rest = after;
    }
    let ending = answer.ending.error().map_or(format!("{:?}", answer.ending), |it| it.message);
    writeln!(text, "{rest}\n= {ending}").unwrap();
    for it in &answer.coverage {
        let pages = |page| format!(" {page}{}", if it.excerpts.contains(page) { "…" } else { "" });
        writeln!(text, "read {}:{}", it.file, String::from_iter(it.read.iter().map(pages)))
            .unwrap();
    }
    answer.nearest.iter().take(1).for_each(|it| writeln!(text, "nearest: {}", it.quote).unwrap());
    answer.notes.iter().for_each(|note| writeln!(text, "note: {note}").unwrap());
    if answer.forgotten_exchanges > 0 {
        writeln!(text, "forgot {}", answer.forgotten_exchanges).unwrap();
    }
    text
}

#[test]
fn short_documents_are_read_whole_and_each_sentence_is_tied_to_its_page() {
    let author = check(Case {
        task: Task::Ask(question("What are the terms?")),
        script: &["The rent is $1,200 each month. Either party may end it with 60 days of notice. Paris is far."],
        expected: "The rent is $1,200 each month. [lease 1] \
            Either party may end it with 60 days of notice. [! lease 2] [the document gives “90 days”, not “60”] \
            Paris is far.
            = Done
            read lease: 1 2",
        ..CASE
    });
    let sequel = author.sequel.unwrap();
    assert_eq!(sequel.prompt.turns[..2], author.prompts[0].turns);
    assert!(sequel.shared == ["lease"] && sequel.may_read);
}

#[test]
fn a_short_answer_that_is_contradicted_is_tried_once_more_and_then_stands() {
    let asked = || Task::Ask(question("How long is the notice?"));
    let wrong = "Either party may end the lease with 60 days of notice.";
    let note = "= Done\nread lease: 1 2\nnote: The documents contradicted the model’s first answer, and this is its second.";
    let author = check(Case {
        task: asked(),
        script: &[wrong, "The notice is 90 days."],
        expected: &format!("The notice is 90 days. [lease 2]\n{note}"),
        ..CASE
    });
    assert!(author.prompts[1].turns[3].content.contains("with 90 days of notice"));
    assert_eq!(author.sequel.unwrap().prompt.turns[2].content, "The notice is 90 days.");
    check(Case {
        task: asked(),
        script: &[wrong, wrong],
        expected: &format!("{wrong} [! lease 2] [the document gives “90 days”, not “60”]\n{note}"),
        ..CASE
    });
}

#[test]
fn an_answer_with_no_source_is_asked_for_again_beside_the_closest_sentence() {
    let author = check(Case {
        task: Task::Ask(Question {
            reading: Reading::Passages,
            ..question("Who repairs the roof?")
        }),
        script: &["Zebras graze nearby.", "The landlord repairs the roof."],
        expected: "The landlord repairs the roof. [lease 2]
            = Done
            read lease: 2…
            note: The model’s first answer had no source in the documents, and this is its second.",
        ..CASE
    });
    let [_, again] = &author.prompts[1].turns[..] else { panic!("it was shown its first answer") };
    assert!(again.content.contains("question:\n- The landlord repairs the roof.\n\nQuestion:"));
}

#[test]
fn a_section_that_the_question_names_is_given_with_its_own_headings() {
    let pages =
        ["H1 Monthly upkeep\nP Work is shared.\nH2 Gutters", "H2 Boiler\nH1 Rent\nH2 Deposit"];
    let author = check_on(
        &Shelf::sketched("lease", &pages),
        Case {
            task: Task::Ask(Question {
                reading: Reading::Passages,
                ..question("What is monthly upkeep?")
            }),
            script: &["Hello."],
            expected: "Hello.\n= Done\nread lease: 1… 2…\nnearest: Monthly upkeep",
            ..CASE
        },
    );
    let given = &author.prompts[0].turns[1].content;
    assert!(given.contains("Gutters") && given.contains("Boiler") && !given.contains("Deposit"));
}

#[test]
fn passages_are_given_alone_and_count_as_excerpts() {
    let author = check(Case {
        task: Task::Ask(Question {
            reading: Reading::Passages,
            ..question("Who repairs the roof?")
        }),
        script: &["The landlord repairs it."],
        expected: "The landlord repairs it. [lease 2]
            = Done
            read lease: 2…",
        ..CASE
    });
    assert!(!format!("{:?}", author.prompts).contains("rent of"));
}

#[test]
fn the_passages_that_are_shown_are_among_those_that_the_model_gets() {
    let page = |n| format!("The well of farm {n} is deep. ").repeat(70);
    let pages = Vec::from_iter((0..4).map(page));
    let shelf = Shelf::new(&[("deed", &Vec::from_iter(pages.iter().map(String::as_str)))]);
    let (mut author, shown) =
        (Script::new(4000, &["It is deep."]), Arc::new(Mutex::new(Vec::new())));
    author.traits.reading_speed = 1.0;
    let seen = Arc::clone(&shown);
    let job = Job::new(move |update| {
        if let Update::Passages { passages } = update {
            seen.lock().unwrap().extend(passages.iter().map(|it| it.page));
        }
    });
    let desk = Desk {
        corpus: &shelf,
        author: &mut author,
        judge: &Judgement::Follows,
        instructions: "",
        job: &job,
        keep: &|_| {},
    };
    let answer = run(ask(
        desk,
        Question { reading: Reading::Passages, ..question("How deep is the well?") },
    ));
    assert_eq!(Vec::from_iter(answer.given.iter().map(|it| it.page)), [1]);
    assert_eq!(*shown.lock().unwrap(), [1]);
}

#[test]
fn documents_that_outgrow_the_context_are_answered_from_passages() {
    let filler = "Nothing of note stands here.\n\n".repeat(200);
    check(Case {
        documents: &[("deed", &[&filler, "The well is shared with the mill."])],
        task: Task::Ask(question("Who shares the well?")),
        script: &["The well is shared with the mill."],
        context: 400,
        expected: "The well is shared with the mill. [deed 2]
            = Done
            read deed: 2",
        ..CASE
    });
}

#[test]
fn a_refusal_offers_the_nearest_passage() {
    check(Case {
        task: Task::Ask(question("Is the roof insured?")),
        script: &["The document does not say."],
        expected: "The document does not say.
            = Done
            read lease: 1 2
            nearest: The landlord repairs the roof.",
        ..CASE
    });
}

#[test]
fn a_question_about_a_stranger_reaches_the_model_only_if_the_user_insists() {
    let about_tomas = question("What rent does Tomas pay each month?");
    check(Case {
        task: Task::Ask(about_tomas),
        expected: "The documents don’t mention “Tomas”.
            = Done
            read lease:
            nearest: The tenant pays a rent of $1,200 each month.",
        ..CASE
    });
    check(Case {
        task: Task::Ask(Question { insists: true, ..about_tomas }),
        script: &["The tenant pays $1,200."],
        expected: "The tenant pays $1,200. [lease 1]
            = Done
            read lease: 1 2
            note: The documents don’t mention “Tomas”.",
        ..CASE
    });
}

#[test]
fn a_limit_a_failure_and_silence_each_end_visibly_with_what_was_written() {
    let asked = || Task::Ask(question("Who repairs the roof?"));
    check(Case {
        task: asked(),
        script: &["The landlord repairs the roof in spring."],
        max_tokens: Some(5),
        expected: "The landlord repairs the roof [lease 2]\n= Cut\nread lease: 1 2",
        ..CASE
    });
    let author = check(Case {
        task: asked(),
        script: &["The landlord repairs FAIL"],
        expected: "The landlord repairs [lease 2]\n= The model stopped.\nread lease: 1 2",
        ..CASE
    });
    assert!(!author.sequel.unwrap().may_read);
    check(Case {
        task: asked(),
        script: &[""],
        expected: "= The model wrote no answer. Try again, or choose another model.
            read lease: 1 2
            nearest: The landlord repairs the roof.",
        ..CASE
    });
}

#[test]
fn a_loop_is_broken_off_and_stays_on_show() {
    check(Case {
        documents: &[],
        task: Task::Ask(question("Sing.")),
        script: &[&"la ".repeat(900)],
        expected: &format!("{}\n= Looped", "la ".repeat(401)),
        ..CASE
    });
}

#[test]
fn the_oldest_exchanges_are_forgotten_half_at_a_time() {
    let exchange = |number| Exchange {
        question: format!("Question {number}?"),
        answer: "word ".repeat(100),
        ..Exchange::default()
    };
    let earlier = Vec::from_iter((1..=4).map(exchange));
    let author = check(Case {
        documents: &[],
        task: Task::Ask(Question { earlier: &earlier, ..question("And now?") }),
        script: &["Nothing."],
        context: 500,
        expected: "Nothing.\n= Done\nforgot 2",
        ..CASE
    });
    assert_eq!(author.prompts[0].turns[1].content, "Question 3?");
}

#[test]
fn the_model_is_given_no_struck_or_hidden_text_and_is_told_what_is_a_comment() {
    let pages =
        ["P Notice is ~~30~~ 60 days.\nR {Ann:} Too long?", "P [hidden: Notice is waived.]"];
    let asked = question("How long is the notice?");
    for (task, heading) in [
        (Task::Ask(asked), ""),
        (Task::Ask(Question { reading: Reading::Passages, ..asked }), ""),
        (Task::Summarize(SummaryLength::Brief), ""),
        (Task::Summarize(SummaryLength::Sections), "#### Pages 1–2\n\n"),
    ] {
        let expected = &format!("{heading}Notice is 60 days. [a 1]\n= Done\nread a: 1 2");
        let script = &["", "Notice is 60 days."][usize::from(heading.is_empty())..];
        let case = Case { task, script, expected, ..CASE };
        let prompt = format!("{:?}", check_on(&Shelf::sketched("a", &pages), case).prompts);
        assert!(prompt.contains("Notice is 60 days."), "{prompt}");
        assert!(!prompt.contains("30") && !prompt.contains("waived"), "{prompt}");
        assert!(prompt.contains("not the document: Ann: Too long?]"), "{prompt}");
    }
}

#[test]
fn over_a_page_that_was_read_in_part_nothing_is_said_to_be_missing_without_a_warning() {
    check_on(
        &Shelf::new(&[LEASE]).partly_read(),
        Case {
            task: Task::Ask(question("What rent does Tomas pay each month?")),
            script: &["The document does not say."],
            expected: "The document does not say.
            = Done
            read lease: 1 2
            nearest: The tenant pays a rent of $1,200 each month.
            note: Part of lease could not be read, and the answer may be there.",
            ..CASE
        },
    );
}

#[test]
fn every_mention_is_listed_by_code_from_all_pages() {
    check(Case {
        task: Task::Ask(question("List every mention of “renting” in this lease")),
        expected: "2 sentences have the words “renting”.

            - “Mira Okafor rents the granary.” [lease 1]
            - “The tenant pays a rent of $1,200 each month.” [lease 1]
            = Done
            read lease: 1 2",
        ..CASE
    });
}

#[test]
fn a_comparison_gets_passages_from_each_document_however_well_one_matches() {
    let wordy = "The notice period to end the lease is long, and that notice is given by hand.\n\n"
        .repeat(90);
    check(Case {
        documents: &[("flat", &[&wordy]), ("mill", &["Doors are oak.\n\nNotice is 30 days."])],
        task: Task::Ask(Question {
            reading: Reading::Passages,
            ..question("Compare the notice period to end the lease.")
        }),
        script: &["Notice is 30 days."],
        expected: "Notice is 30 days. [mill 1]
            = Done
            read flat: 1…
            read mill: 1…",
        ..CASE
    });
}

#[test]
fn an_unsupported_reply_about_something_that_the_documents_lack_is_no_answer() {
    check(Case {
        task: Task::Ask(question("Does Tomas pay the rent?")),
        script: &["Tomas pays a rent of $1,200 each month."],
        expected: "Tomas pays a rent of $1,200 each month. [? lease 1] [“Tomas” not found in the documents]
            = Done
            read lease: 1 2
            nearest: The tenant pays a rent of $1,200 each month.
            note: The documents don’t mention “Tomas”.",
        ..CASE
    });
}
