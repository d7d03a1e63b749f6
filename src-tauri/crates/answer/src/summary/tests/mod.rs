mod key_facts;

use crate::{
    Checklist, KeyColumn, SummaryLength, SummaryPlan,
    testing::{Shelf, checklist},
    tests::{CASE, Case, Task, check, check_on},
};

const LEASE: [&str; 2] = [
    "H1 Granary Lease\nP This lease of the granary is made on 3 May 2031 by the landlord and the tenant.\n\
     H2 {1.} Rent\nP The tenant pays a rent of $1,200 each month.\nH2 {2.} Repairs\nP The landlord repairs the roof each spring.",
    "P The tenant sweeps the yard each week.\nH2 {3.} Severability\nP The other clauses stand if one is void.",
];

fn log(subjects: &[&str]) -> Shelf {
    let page =
        |it: &&str| format!("The {it} is checked by the yard's own staff each week. ").repeat(14);
    let pages = Vec::from_iter(subjects.iter().map(page));
    Shelf::new(&[("log", &Vec::from_iter(pages.iter().map(String::as_str)))])
}

fn fact((title, cue): (&str, &str)) -> KeyColumn {
    KeyColumn {
        title: title.into(),
        cues: cue.split_terminator(',').map(String::from).collect(),
        ..KeyColumn::default()
    }
}

#[test]
fn a_summary_says_what_it_is_then_gives_key_facts_then_points_under_their_headings() {
    let questions = [
        "Date: When was this lease made?",
        "Rent: When is the rent paid?",
        "Pets: Which animals are kept?",
    ];
    let kinds = [checklist("Lease", "lease, landlord, tenant", &questions)];
    check_on(
        &Shelf::sketched("a", &LEASE),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &kinds),
            script: &[
                "This is a lease of the granary.",
                "The tenant pays a rent of $1,200 each month.",
                "Granary Lease: 1.\n1. The text describes a lease.\n2. The tenant sweeps the yard each week.\n\
                 3. The tenant pays $1,200 of rent each month.\n4. The other clauses stand if one is void.\n\
                 5. The text states that the landlord repairs the roof.",
            ],
            expected: "This is a lease of the granary. [a 1]

                #### Key facts

                - **Date:** 3 May 2031 [a 1]
                - **Rent:** The tenant pays a rent of $1,200 each month. [a 1]
                - **Pets:** not found

                #### Main points

                **Repairs.** The tenant sweeps the yard each week. [a 2] The landlord repairs the roof. [a 1]
                = Done
                read a: 1 2",
            ..CASE
        },
    );
}

#[test]
fn a_sentence_that_fails_the_check_gives_way_to_the_documents_own() {
    let kinds = [checklist("Lease", "lease, landlord, tenant", &["Rent: When is the rent paid?"])];
    let other = SummaryPlan { kind: Some("Other".into()), ..SummaryPlan::default() };
    check_on(
        &Shelf::sketched("a", &LEASE),
        Case {
            task: Task::SummarizeAs(&other, &kinds),
            script: &[
                "This is a lease of the granary to Tomas Berg.",
                "This is a lease of 12 granaries.",
                "The tenant pays a rent of $2,100 each month. Zebras graze on Mars.",
            ],
            expected: "The document is headed “Granary Lease”. [a 1]

                “This lease of the granary is made on 3 May 2031 by the landlord and the tenant.” [a 1]

                **Rent.** “The tenant pays a rent of $1,200 each month.” [a 1]
                = Done
                read a: 1 2",
            ..CASE
        },
    );
}

#[test]
fn a_sentence_whose_source_is_too_long_to_quote_is_written_again_from_that() {
    let long = format!("P {}the tenant pays $900 for water.", "After a long wait, ".repeat(20));
    let author = check_on(
        &Shelf::sketched("a", &[&long]),
        Case {
            task: Task::Summarize(SummaryLength::Brief),
            script: &["The tenant pays $90 for water.", "The tenant pays $900 for water."],
            expected: "The tenant pays $900 for water. [a 1]\n= Done\nread a: 1",
            ..CASE
        },
    );
    assert!(!format!("{:?}", author.prompts[1]).contains("$90 "));
}

#[test]
fn a_transcript_gives_who_spoke_what_was_settled_and_each_view_under_its_own_speaker() {
    let talk =
        "P Mira: Well the old boiler costs $900 a year, you know.\nP Tomas: The roof leaks badly in spring and in autumn.\n"
            .repeat(3)
            + "P Tomas: Have we agreed to wait?\nP Mira: We agreed to sell it. Good.";
    let questions = [
        "Participants: Who are the participants?",
        "Subjects: What were the subjects?",
        "Decisions: What was decided?",
    ];
    let key_facts =
        [("Participants", ""), ("Subjects", ""), ("Decisions", "agreed to")].map(fact).into();
    let kinds = [Checklist { key_facts, ..checklist("Meeting", "you know", &questions) }];
    check_on(
        &Shelf::sketched("a", &[&talk]),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &kinds),
            script: &[
                "",
                "Mira said that the boiler costs $900 a year. Tomas said that the roof leaks badly in spring and in autumn. \
                 Tomas said that the boiler is old and costs $900.",
            ],
            expected: "#### Key facts

                - **Participants:** Mira; Tomas [a 1] [a 1]
                - **Subjects:** boiler costs; roof leaks [a 1] [a 1]
                - **Decisions:** Mira: “We agreed to sell it.” [a 1]

                #### Main points

                **Mira.** The boiler costs $900 a year. [a 1]

                **Tomas.** The roof leaks badly in spring and in autumn. [a 1]
                = Done
                read a: 1",
            ..CASE
        },
    );
}

#[test]
fn each_part_of_a_long_transcript_is_asked_about_its_main_speaker() {
    let page = |name, thing| {
        format!(
            "P {name}: {}\nP Ana: Yes.\n",
            format!("The {thing} needs a lot of work. ").repeat(4)
        )
        .repeat(5)
    };
    let author = check_on(
        &Shelf::sketched("a", &[&page("Mira", "roof"), &page("Tomas", "well")]),
        Case {
            task: Task::Summarize(SummaryLength::Brief),
            script: &[
                "Mira said that it leaks.",
                "Tomas said so.",
                "Tomas said that the well needs work.",
            ],
            context: 440,
            expected: "Tomas said that the well needs work. [a 2]\n= Done\nread a: 1 2",
            ..CASE
        },
    );
    for (prompt, name) in author.prompts.iter().zip(["Mira", "Tomas"]) {
        assert!(prompt.turns[1].content.ends_with(&format!("starts with \"{name} said that\".")));
    }
}

#[test]
fn for_a_small_model_code_picks_the_points_by_the_kinds_cues_and_the_model_may_word_them() {
    let deed = "H1 Deed\nH2 {1.} Flour\nP The miller weighs the flour sacks on the mill's old scales. \
        The miller shall indemnify the baker against every claim over spoilt flour, whenever it is made.\n\
        H2 {2.} Bread\nP For example, the baker shall indemnify a miller for mouldy rye bread. \
        The baker has the exclusive right to sell bread made from the mill's flour.";
    let main_points = vec!["shall indemnify".into(), "exclusive".into()];
    let kinds = [Checklist { main_points, ..checklist("Deed", "deed", &[]) }];
    check_on(
        &Shelf::sketched("a", &[deed]),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &kinds),
            script: &["", "The miller shall indemnify the baker against every claim over spoilt flour."],
            expected: "The document is headed “Deed”. [a 1]

                **Flour.** “The miller weighs the flour sacks on the mill's old scales.” [a 1] \
                The miller shall indemnify the baker against every claim over spoilt flour. [a 1]

                **Bread.** “The baker has the exclusive right to sell bread made from the mill's flour.” [a 1]
                = Done
                read a: 1",
            ..CASE
        },
    );
}

#[test]
fn of_a_contract_code_picks_what_opens_each_clause_and_names_the_clauses_that_it_passes_over() {
    let deed = "H1 {1.} Definitions\nP Flour shall mean milled wheat, rye or barley grain.\n\
        H1 {2.} Supply\nP The miller shall deliver ten sacks of white flour each week. \
        The miller shall stack the sacks of white flour neatly indoors.\n\
        H1 {3.} Bread\nP The baker may sell fresh bread in the mill yard if the miller agrees in writing.\n\
        H1 {4.} Ovens\nP The baker shall sweep both brick ovens before Sunday noon.\n\
        H1 {5.} Carts\nP Wooden carts must keep clear of the narrow stone bridge. Drivers must walk their horses through the village square.";
    let kinds = [Checklist { main_points: vec!["sell".into()], ..checklist("Deed", "flour", &[]) }];
    check_on(
        &Shelf::sketched("a", &[deed]),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &kinds),
            script: &[""],
            expected: "**Supply.** “The miller shall deliver ten sacks of white flour each week.” [a 1]

                **Bread.** “The baker may sell fresh bread in the mill yard if the miller agrees in writing.” [a 1]

                **Ovens.** “The baker shall sweep both brick ovens before Sunday noon.” [a 1]

                **Other clauses.** Carts [a 1]
                = Done
                read a: 1",
            ..CASE
        },
    );
}

#[test]
fn a_cue_with_a_sum_counts_only_where_it_first_stands() {
    let report = "H1 Report\nH2 Group\nP Sales of all flour, bread and cakes rose to $90 million.\n\
        H2 Cakes\nP Sales of fine cakes, buns and bread in the cake shops rose to $7 million.";
    let kinds = [Checklist {
        main_points: vec!["sales … $".into()],
        ..checklist("Report", "sales", &[])
    }];
    check_on(
        &Shelf::sketched("a", &[report]),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &kinds),
            script: &["", "Zebras graze."],
            expected: "The document is headed “Report”. [a 1]

                “Sales of all flour, bread and cakes rose to $90 million.” [a 1]
                = Done
                read a: 1",
            ..CASE
        },
    );
}

#[test]
fn the_opening_is_asked_of_what_the_document_calls_itself_and_loses_its_padding() {
    let text =
        "This Amendment changes a lease. This Amendment binds both. This Amendment is signed.";
    let author = check(Case {
        documents: &[("a", &[text])],
        script: &[
            "This is an amendment to a lease, a Welsh company, that binds both, a type of contract.",
            "This Amendment is signed.",
        ],
        expected: "This is an amendment to a lease that binds both. [a 1]\n\nThis Amendment is signed. [a 1]\n= Done\nread a: 1",
        ..CASE
    });
    assert!(author.prompts[0].turns[1].content.contains("What kind of amendment is this"));
}

#[test]
fn a_small_models_details_come_after_the_key_sentence_of_a_report() {
    let report = "P Old mills grind flour slowly wherever river water runs low.\nH1 Ely\nP Its mills use 9 wheels.\n\
        H1 York\nP Its river water runs low.\nH1 Hull\nP Its flour is old.";
    let key = "“Old mills grind flour slowly wherever river water runs low.” [a 1]\n\n";
    for (size, key) in [(1.0, key), (4.0, "")] {
        let expected = &format!("{key}**Ely.** The mills use 9 wheels. [a 1]\n= Done\nread a: 1");
        let script = &["", "The mills use 9 wheels."];
        check_on(&Shelf::sketched("a", &[report]), Case { script, size, expected, ..CASE });
    }
}

#[test]
fn a_document_of_no_kind_says_what_it_is_for_in_its_own_words() {
    check(Case {
        documents: &[("a", &["Mills are old. This report examines the well.\n\nThe well is dry."])],
        script: &["", "The well is dry."],
        expected: "“This report examines the well.” [a 1]\n\nThe well is dry. [a 1]\n= Done\nread a: 1",
        ..CASE
    });
    check(Case {
        documents: &[("a", &["This report examines the old well.\n\nThe well is dry."])],
        script: &["This is a report on the old well.", "The well is dry."],
        expected: "This is a report on the old well. [a 1]\n\nThe well is dry. [a 1]\n= Done\nread a: 1",
        ..CASE
    });
}

#[test]
fn several_documents_are_summarized_each_under_its_name_and_then_together() {
    check(Case {
        documents: &[
            ("lease", &["The landlord repairs the roof."]),
            ("a*b", &["The miller keeps the well clean."]),
        ],
        task: Task::Summarize(SummaryLength::Brief),
        script: &[
            "The landlord repairs the roof.",
            "The miller keeps the well clean.",
            "The landlord repairs the roof, and the miller keeps the well clean. The roof costs $5.",
        ],
        expected: r"### lease

            The landlord repairs the roof. [lease 1]

            ### a\*b

            The miller keeps the well clean. [a*b 1]

            ### Taken together

            The landlord repairs the roof, and the miller keeps the well clean. [lease 1] [a*b 1]
            = Done
            read lease: 1
            read a*b: 1",
        ..CASE
    });
}

#[test]
fn a_long_summary_goes_on_where_it_broke_off() {
    let shelf = log(&["boiler", "roof"]);
    let case = |script, expected| Case { script, context: 480, expected, ..CASE };
    let broken = "The boiler is checked. [log 1]\n= The model stopped.\nread log: 1 2";
    check_on(&shelf, case(&["", "The boiler is checked.", "FAIL"], broken));
    let whole =
        "The boiler is checked. [log 1]\n\nThe roof is checked. [log 2]\n= Done\nread log: 1 2";
    check_on(&shelf, case(&["The roof is checked."], whole));
}

#[test]
fn more_notes_than_there_is_room_for_are_summarized_again() {
    let script = &[
        "",
        "The boiler is checked.",
        "The roof is checked.",
        "The gate is checked.",
        "The well is checked.",
        "The roof is checked each week.",
        "The well is checked.",
    ];
    let expected = "The roof is checked each week. [log 2]\n\nThe well is checked. [log 4]\n= Done\nread log: 1 2 3 4";
    let shelf = log(&["boiler", "roof", "gate", "well"]);
    let author = check_on(&shelf, Case { script, context: 480, expected, ..CASE });
    assert!(author.prompts[6].turns[1].content.starts_with("The gate is checked.\n\nThe well"));
}

#[test]
fn a_note_keeps_one_round_of_a_loop_that_ran_into_its_limit() {
    let looped = format!("The roof is checked. It covers {}", "governing law waivers, ".repeat(30));
    check_on(
        &log(&["boiler", "roof"]),
        Case {
            script: &["", "The boiler is checked.", &looped],
            context: 440,
            expected: "The boiler is checked. [log 1]\n\nThe roof is checked. [log 2]\n= Done\nread log: 1 2",
            ..CASE
        },
    );
}
