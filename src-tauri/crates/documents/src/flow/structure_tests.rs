//! The blocks that each format gives.

use super::{
    packaged_tests::{contract, deck, docx, odt, open, with, workbook},
    tests::{HTML, MARKDOWN, attached},
};
use crate::{
    Extraction, fixtures,
    testing::{blocks, read, stretches},
};

#[track_caller]
fn check(read: &Extraction, expected: &[&str]) {
    assert_eq!(Vec::from_iter(read.pages.iter().flat_map(blocks)), expected);
}

#[test]
fn markdown_and_html_give_the_blocks_that_they_state() {
    let markdown = read(MARKDOWN, "a.md").unwrap();
    check(
        &markdown,
        &[
            "H1 Lease",
            "H2 Rent",
            "Paragraph Pay 950 to Acme, ~~not~~ <name>.",
            "Item {3.} water",
            "Item {4.} gas",
            "H2 Table",
            "Table",
            "# 0:Item 1:Cost",
            "- 0:Keys 1:5",
            "Code # code",
        ],
    );
    assert_eq!(stretches(&markdown.pages[0]), ["Struck not"]);
    let html = blocks(&read(HTML, "a.html").unwrap().pages[0]);
    assert_eq!(
        html[3..],
        ["Item {b.} water", "Item {c.} gas", "Table", "# 0-1:Item 2:Cost", "- 0:Keys 2:5"]
    );
}

#[test]
fn plain_text_has_tables_however_they_are_typed_and_wide_spaces_alone_make_none() {
    for table in [
        "Item | Out | In\nKeys | 5 |\nRent due | | 950",
        "+---+---+\n| Item | Out | In |\n|======|\n| Keys | 5 | |\n| Rent due | | 950 |",
        "Item\tOut\tIn\nKeys\t5\nRent due\t\t950",
        "  Item       Out     In\n  --------   ---   ----\n  Keys         5\n  Rent due          950",
    ] {
        let read = read(format!("Paid so far:\n{table}\nThat is all."), "a.txt").unwrap();
        let rows = ["Table", "# 0:Item 1:Out 2:In", "- 0:Keys 1:5", "- 0:Rent due 2:950"];
        check(
            &read,
            &[&["Paragraph Paid so far:"], &rows[..], &["Paragraph That is all."]].concat(),
        );
    }
    for prose in [
        "It rained.  We left\nat noon, wet through.  Then\nit cleared up.  We went back.",
        "1.\tPay the rent.\n2.\tKeep the keys.",
    ] {
        assert!(!blocks(&read(prose, "a.txt").unwrap().pages[0]).contains(&"Table".into()));
    }
}

#[test]
fn marks_that_are_only_typed_make_no_cells_and_strike_nothing() {
    let read = read("<p>a | b ~~c~~<table><tr><td>d | e<td>f</table>", "a.html").unwrap();
    check(&read, &["Paragraph a | b ~~c~~", "Table", "- 0:d | e 1:f"]);
    assert_eq!(read.pages[0].structure.stretches, []);
}

#[test]
fn a_strike_is_marked_in_each_block_and_cell_that_it_crosses() {
    let html = "<p>Pay <del>900 </del><s>now</s> 950</p><del><h2>Pets</h2><table><tr><td>No<br>cats<td>5</table>";
    let page = read(html, "a.html").unwrap().pages.remove(0);
    assert_eq!(page.text, "Pay ~~900 now~~ 950\n\n~~Pets~~\n\n~~No cats~~ | ~~5~~");
    assert_eq!(stretches(&page), ["Struck 900 now", "Struck Pets", "Struck No cats", "Struck 5"]);
    let about = read("From ~5 to 10~ days.", "a.md").unwrap().pages.remove(0);
    assert_eq!((&*about.text, stretches(&about).len()), ("From ~5 to 10~ days.", 0));
}

#[test]
fn cells_that_span_rows_keep_the_others_in_their_columns() {
    let html = "<table><caption>Sales (£m)</caption><thead><tr><td rowspan=2>Site<td colspan=2>Year\
        <tr><td>A<td>B<tbody><tr><td rowspan=9>North<td>1<td>2<tr></tr><tr><td><td>4</table>";
    check(
        &read(html, "a.html").unwrap(),
        &[
            "H5 Sales (£m)",
            "Table £m",
            "# 0x2:Site 1-2:Year",
            "# 1:A 2:B",
            "- 0:North 1:1 2:2",
            "- 0:North 2:4",
        ],
    );
}

#[test]
fn a_table_that_only_sets_out_clauses_gives_clauses() {
    let html = "<table><tr><td>4.1<td>The tenant pays.<tr><td>(a)<td>in advance</table>";
    check(
        &read(html, "a.html").unwrap(),
        &["Clause2 {4.1} The tenant pays.", "Item {(a)} in advance"],
    );
}

#[test]
fn each_section_of_a_long_table_has_its_whole_header_and_its_unit() {
    let rows = "Leeds,5,6\n".repeat(1000);
    let read = read(format!("Sales (in thousands)\nSite,Sales,Sales\n,2030,2031\n{rows}"), "a.csv")
        .unwrap();
    let start =
        ["Table in thousands", "# 0:Site 1:Sales 2:Sales", "# 1:2030 2:2031", "- 0:Leeds 1:5 2:6"];
    assert_eq!(blocks(&read.pages[0])[1..5], start);
    assert!(read.pages.len() > 2 && read.pages[1..].iter().all(|page| blocks(page)[..4] == start));
    assert_eq!(read.pages.iter().flat_map(blocks).filter(|row| row == start[3]).count(), 1000);
}

#[test]
fn a_table_under_another_has_its_own_header() {
    let half = |year| format!(",Year {year}\n,Sales,Cost\nHull,5,6\n");
    let table = |year| ["Table".into(), format!("# 1:Year {year}"), "# 1:Sales 2:Cost".into()];
    let blocks = blocks(&read(half(2031) + &half(2030), "a.csv").unwrap().pages[0]);
    assert_eq!([&blocks[..3], &blocks[4..7]], [table(2031), table(2030)]);
}

#[test]
fn an_attachment_keeps_its_blocks_and_its_need_of_ocr() {
    let read_with = |name, file: &[u8]| read(attached(name, file), "a.eml").unwrap();
    let table = read_with("a.csv", b"Item,Cost\nKeys,5");
    assert_eq!(blocks(&table.pages[1]), ["Table", "# 0:Item 1:Cost", "- 0:Keys 1:5"]);
    assert!(!table.lacked_ocr && read_with("a.pdf", &fixtures::scanned_pdf()).lacked_ocr);
}

#[test]
fn words_own_numbers_make_headings_and_clauses_and_a_notes_number_does_not() {
    check(
        &open(&contract()),
        &[
            "H1 {Article 1} Rent",
            "Clause2 {1(a)} Pay 950[1]",
            "H2 {1(b)} Gas & water",
            "H1 {Article 2} Keys",
            "H2 {2(a)} Two sets",
            "Table",
            "- 0:Door 1:2",
            "H1 Footnotes",
            "Item {[1]} Net.",
        ],
    );
}

#[test]
fn a_docx_has_its_merged_cells_strikes_and_comments() {
    let cell =
        |traits: &str, text: &str| format!("<tc><tcPr>{traits}</tcPr><p><t>{text}</t></p></tc>");
    let rows = [
        format!(
            "<trPr><tblHeader/></trPr>{}",
            cell("", "1") + &cell(r#"<gridSpan val="2"/>"#, "2")
        ),
        cell(r#"<vMerge val="restart"/>"#, "North") + &cell("", "3") + &cell("", "4"),
        cell("<vMerge/>", "") + &cell("", "5"),
        format!(r#"<trPr><gridBefore val="2"/></trPr>{}"#, cell("", "6")),
    ];
    let struck = "<p><r><rPr><strike/></rPr><t>No pets.</t></r></p>";
    let file = docx(&format!("{struck}<tbl><tr>{}</tr></tbl>", rows.join("</tr><tr>")));
    let relation = r#"<r><Relationship Id="1" Type="x/comments" Target="notes.xml"/></r>"#;
    let comments = r#"<c><comment author="Ann Lee"><p><t>Why?</t></p></comment></c>"#;
    let read = open(&with(
        with(file, "word/_rels/document.xml.rels", relation),
        "word/notes.xml",
        comments,
    ));
    check(
        &read,
        &[
            "Paragraph ~~No pets.~~",
            "Table",
            "# 0:1 1-2:2",
            "- 0:North 1:3 2:4",
            "- 0:North 1:5",
            "- 2:6",
            "H1 Comments",
            "Comment {Ann Lee:} Why?",
        ],
    );
    assert_eq!(stretches(&read.pages[0]), ["Struck No pets."]);
}

#[test]
fn an_odt_has_its_levels_and_comments_and_a_slide_its_title() {
    let body = r#"<d><body><h outline-level="2">Rent</h><p>Pay.<annotation><creator>Ann</creator>
        <date>2031-05-01</date><p>Why?</p><p>Ask.</p></annotation></p></body></d>"#;
    let read = open(&with(odt(), "content.xml", body));
    check(&read, &["H2 Rent", "Paragraph Pay.", "H1 Notes", "Comment {Ann:} Why?\nAsk."]);
    assert_eq!(blocks(&open(&deck()).pages[1])[0], "H1 Results");
}

#[test]
fn a_sheet_has_its_raw_values_and_merges_and_a_hidden_one_is_hidden() {
    let sheet = r#"<s><row r="2"><c r="B2" t="s"><v>0</v></c></row>
        <row r="4"><c r="B4" s="1"><v>0.075</v></c><c r="D4"><v>3</v></c></row>
        <row r="7"><c r="D7" s="2"><v>45351</v></c></row><mergeCell ref="B4:C9"/></s>"#;
    let file = with(workbook(), "xl/a.xml", sheet);
    let rows = [
        "H1 Loans",
        "H5 Rate",
        "Table",
        "- 0:7.50%=0.075 1:3",
        "- 0:7.50%=0.075 1:2024-02-29=45351",
    ];
    check(&open(&file), &rows);

    let book = r#"<b><sheet name="Old" state="hidden" r:id="a.xml"/></b>"#;
    let hidden = stretches(&open(&with(file, "xl/book.xml", book)).pages[0]);
    assert_eq!(hidden[..3], ["Hidden Old (hidden sheet)", "Hidden Rate", "Hidden 7.50%"]);
}
