use super::*;
use crate::Kind;

#[test]
fn a_key_fact_keeps_its_condition_whether_it_is_quoted_or_worded() {
    let deed = [
        "H1 {1.} Defined Terms\nP A day is a working day.\nH1 {2.} Ending\nP Either party may terminate on 30 days\nF Page 1",
        "P of notice if the rent is late.\nP No one shall be liable for floods beyond their control.",
    ];
    let questions = [
        "Term: How long is it?",
        "Exit: How can it end?",
        "Out: How may one go?",
        "Cap: Quote the cap.",
    ];
    let mut key_facts = Vec::from(
        [("Term", "lasts"), ("Exit", "may terminate"), ("Out", "either party"), ("Cap", "liable")]
            .map(fact),
    );
    key_facts[3].unless = vec!["beyond … control".into()];
    let kinds = [Checklist { key_facts, ..checklist("Deed", "party", &questions) }];
    let (shelf, plan) = (|| Shelf::sketched("a", &deed), SummaryPlan::default());
    let rest = "#### Main points\n\n**Ending.** “No one shall be liable for floods beyond their control.” [a 2]\n\
        = Done\nread a: 1 2";
    let quote =
        "“Either party may terminate on 30 days of notice if the rent is late.” [a 1] [a 2]";
    let expected = format!(
        "#### Key facts\n\n- **Term:** not found\n- **Exit:** {quote}\n- **Out:** see Exit [a 1] [a 2]\n\
         - **Cap:** not found\n\n{rest}"
    );
    let script = &["", "Zebras graze."];
    check_on(
        &shelf(),
        Case { task: Task::SummarizeAs(&plan, &kinds), script, expected: &expected, ..CASE },
    );

    let kinds = [Checklist { key_facts: kinds[0].key_facts[1..2].into(), ..kinds[0].clone() }];
    for (reply, shown) in [
        ("Either party may terminate on 30 days of notice.", quote),
        (
            "If the rent is late, either party may terminate.",
            "If the rent is late, either party may terminate. [a 1] [a 2]",
        ),
    ] {
        let expected = &format!("#### Key facts\n\n- **Exit:** {shown}\n\n{rest}");
        let (task, script) = (Task::SummarizeAs(&plan, &kinds), &["", reply, "Zebras graze."]);
        check_on(&shelf(), Case { task, script, size: 4.0, expected, ..CASE });
    }
}

#[test]
fn a_statements_total_with_no_label_and_the_owners_share_of_income_are_its_figures() {
    let statement = "H1 Consolidated statement\nTH Item | 2031\nT Sales\nT Flour | $60\nT Bread | 30\nT  | 90\nT Costs\n\
        T Net income | 9\nT Net income attributable to minority owners | 1\nT Net income attributable to Mill Ltd | 8";
    let questions = ["Sales: What were the sales?", "Income: What was the total income?"];
    let mut key_facts = Vec::from(
        [("Sales", "sales"), ("Income", "net income attributable to …,net income")].map(fact),
    );
    key_facts[1].unless = vec!["minority".into()];
    let mut kind = Checklist { key_facts, ..checklist("Report", "sales", &questions) };
    kind.columns.iter_mut().for_each(|it| it.kind = Kind::Amount);
    check_on(
        &Shelf::sketched("a", &[statement]),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &[kind]),
            script: &["", "Zebras graze."],
            expected: "The document is headed “Consolidated statement”. [a 1]

                #### Key facts

                - **Sales:** $90 (2031) [a 1]
                - **Income:** $8 (2031), attributable to Mill Ltd [a 1]
                = Done
                read a: 1",
            ..CASE
        },
    );
}

#[test]
fn a_name_before_its_cue_the_latest_cued_date_and_all_of_a_forms_entry_need_no_model() {
    let report = "P Ely, 9 June 2031 – Bank of Ely plc (NYSE: ELY) has grown since the year ended 4 May 2030.\n\
        P It did well in the year ended 3 May 2031.\nP Risks:\nH1 {1.} Floods\nH1 {2.} Mice\nP Plan: Buy a cat. Mend the dam. Cost: little.";
    let questions = [
        "Firm: Who reports?",
        "End: When did it end?",
        "Risks: Quote the risks.",
        "Plan: Quote the plan.",
    ];
    let key_facts =
        [("Firm", "… (nyse:"), ("End", "year ended"), ("Risks", "risks:"), ("Plan", "plan:")];
    let kinds = [Checklist {
        key_facts: key_facts.map(fact).into(),
        ..checklist("Report", "bank", &questions)
    }];
    check_on(
        &Shelf::sketched("a", &[report]),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &kinds),
            script: &["", "Zebras graze."],
            expected: "#### Key facts

                - **Firm:** Bank of Ely plc [a 1]
                - **End:** 3 May 2031 [a 1]
                - **Risks:** “1. Floods 2. Mice” [a 1]
                - **Plan:** “Buy a cat. Mend the dam.” [a 1] [a 1]

                #### Main points

                “Ely, 9 June 2031 – Bank of Ely plc (NYSE: ELY) has grown since the year ended 4 May 2030.” [a 1]
                = Done
                read a: 1",
            ..CASE
        },
    );
}

#[test]
fn cues_and_headings_find_a_name_a_figure_and_a_clause() {
    let report = [
        "P Mill Ltd is formed under the laws of Wales.\nH1 {1.} Pay\nP The miller gets a tenth of the flour.\n\
         H1 {2.} Other\nP This deed is governed by the laws of the Isle of Man, and no other.",
        "H1 Bread\nTH Item | 2031\nT Net sales | $40",
        "H1 Consolidated statement\nTH Item | 2030 | 2031 (unaudited)\nT Net sales growth | $5 | $6\nT Net sales | 70 | 90\n\
         P We plan:\nTH Item | Plan\nT Mills | 2 to 3\nT Wells | 4",
    ];
    let facts = [
        ("Law", "governed … laws of"),
        ("Sales", "net sales"),
        ("Pay", "fee of"),
        ("Cap", "not exceed"),
        ("Plan", "we plan"),
    ];
    let questions = [
        "Law: Which law governs?",
        "Sales: What were the sales?",
        "Pay: Quote the fee.",
        "Cap: Quote the cap.",
        "Plan: Quote the plan.",
    ];
    let key_facts = facts.map(fact).into();
    let kinds = [Checklist { key_facts, ..checklist("Deed", "deed", &questions) }];
    check_on(
        &Shelf::sketched("a", &report),
        Case {
            task: Task::SummarizeAs(&SummaryPlan::default(), &kinds),
            script: &["", "The miller gets a tenth of the flour."],
            expected: "#### Key facts

                - **Law:** Isle of Man [a 1]
                - **Sales:** $90 (2031), up 28.6% from $70 [a 3]
                - **Pay:** “The miller gets a tenth of the flour.” [a 1]
                - **Cap:** not found
                - **Plan:** “We plan:” Mills: 2 to 3; Wells: 4 [a 3]

                #### Main points

                “Mill Ltd is formed under the laws of Wales.” [a 1]
                = Done
                read a: 1 2 3",
            ..CASE
        },
    );
}
