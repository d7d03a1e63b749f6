//! Typed text, and the blocks that it is taken for.

use crate::testing::{blocks, read};

/// Each expected block gives its own text to read, as a paragraph.
#[track_caller]
fn check(expected: &[&str]) {
    let typed = |block: &&str| block.split_once(' ').unwrap().1.replace(['{', '}'], "");
    let text = Vec::from_iter(expected.iter().map(typed)).join("\n\n");
    assert_eq!(blocks(&read(text, "a.txt").unwrap().pages[0]), expected);
}

#[test]
fn titles_are_told_from_prose() {
    for block in [
        "H2 {##} fees",
        "H3 BALANCE SHEETS",
        "H5 Quiet Enjoyment",
        "H2 {4.2} Notice of early termination",
        "H1 {1.} DEFINITIONS.",
        "H1 {1} Introduction",
        "H1 {Annex B}",
        "H1 {ARTICLE IV}\n\nPAYMENT",
        "H1 {Item 1A.} Risk Factors",
        "H1 {Note 3}—Debt",
        "H1 {§ 5} Kündigung",
        "H1 {第四条} 租金",
        "H6 Table 2: Costs by year and by site.",
        "Paragraph Rent is due.",
        "Paragraph Table 2 shows the costs",
        "Paragraph Section 4 of the Act applies",
        "Paragraph 2019",
        "Paragraph 09.30 Coffee is served.",
        "Paragraph 1.250 Euro sind zu zahlen.",
        "Paragraph The tenant keeps the stairs clean",
        "Paragraph Mira: Good morning",
        "Paragraph 租金",
        "Item {Annex B} .... 14",
    ] {
        check(&[block]);
    }
}

#[test]
fn typed_numbers_make_clauses_and_items() {
    check(&[
        "Clause1 {4.} The tenant pays the rent.",
        "Clause2 {4.1}Notice. It is given in writing, and signed.",
        "Clause3 {4.1.1} by hand; or",
        "Item {(a)} by post",
        "Item {•} Keys",
        "Clause2 {Section 4.2} Deposit. It is held in trust, and repaid.",
        "Clause1 {V.} The lease ends in May.",
    ]);
}

#[test]
fn two_numbered_titles_are_a_list_only_after_a_colon() {
    check(&["Paragraph Diagnosis:", "Item {1.} Pneumonia", "Item {2.} Diabetes"]);
    check(&["Paragraph It is agreed.", "H1 {1.} Reserved", "H1 {2.} Rent"]);
}

#[test]
fn a_number_that_does_not_fit_the_count_is_no_clause() {
    check(&[
        "Clause2 {4.1} The nurse gives the following.",
        "Item {2.5} mg twice a day",
        "Item {1.} Check the label.",
        "Item {2.} Sign the chart.",
        "Clause2 {4.2} The doctor reviews it.",
        "Item {H.} Wash first.",
        "Item {I.} Then dry.",
        "H5 27 Mill Street",
    ]);
}

#[test]
fn numbered_titles_with_nothing_between_them_are_no_headings() {
    check(&["Item {1.} Water", "Item {2.} Power", "Item {3.} Phone", "Paragraph So."]);
    check(&["Clause1 {7.} Reserved", "Clause1 {8.} Reserved", "Clause1 {9.} Notices"]);
}

#[test]
fn a_tables_unit_is_found_where_it_is_written_and_an_amount_is_none() {
    for (above, header, table) in [
        ("Sales (in millions, except per share)", "2024", "Table in millions, except per share"),
        ("The table shows sales in thousands of euros:", "2024", "Table in thousands of euros"),
        ("Sales", "2024 $ million", "Table $ million"),
        ("Sales", "£'000", "Table £'000"),
        ("Sales", "Total ($m)", "Table $m"),
        ("Sales rose (by $5 million).", "Depth (m)", "Table"),
        ("We reach millions of homes.", "2024", "Table"),
    ] {
        let file = format!("{above}\n\n|Site|{header}|\n|-|-|\n|Leeds|5|");
        assert!(blocks(&read(file, "a.md").unwrap().pages[0]).contains(&table.into()), "{above}");
    }
}

#[test]
fn a_header_is_the_rows_that_name_the_columns() {
    for (file, header_rows) in [
        ("Item,Cost\nKeys,5", 1),
        ("Name,Role\nAnn,Nurse\nBo,Porter", 1),
        ("Item,Cost\nKeys,free\nGas,5", 1),
        ("Item,Sales,Sales\n,2030,2031\nNorth:\nLeeds,5,6", 2),
        ("Site,2024-01,2024-02\nLeeds,5,6", 1),
        ("Size,Count,10%\nSmall,5,6", 1),
        ("Rent,950\nDeposit,1900", 0),
        ("2024-01-05,Rent\n2024-02-05,Gas", 0),
    ] {
        let rows = blocks(&read(file, "a.csv").unwrap().pages[0]);
        assert_eq!(rows.iter().filter(|row| row.starts_with('#')).count(), header_rows, "{file}");
    }
}
