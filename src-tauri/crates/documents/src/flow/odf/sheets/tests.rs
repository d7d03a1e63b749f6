use crate::{
    DocumentError, Extraction, Format, Limit,
    flow::packaged_tests::{Parts, open, zipped},
    testing::{blocks, damage, read, texts},
};

const STYLES: &str = r##"<font-face-decls><font-face name="W1" font-family="Wingdings"/></font-face-decls><automatic-styles>
    <date-style name="day"><month/><day/></date-style><date-style name="month"><month/><year/></date-style>
    <number-style name="gain"><number/></number-style>
    <number-style name="red"><text-properties color="#ff0000"/><number/><map condition="value()&gt;=0" apply-style-name="gain"/></number-style>
    <style family="table-cell" name="day" data-style-name="day"/><style family="table-cell" name="month" data-style-name="month"/>
    <style family="table-cell" name="red" data-style-name="red"/>
    <style family="table-cell" name="base"><text-properties text-line-through-style="solid"/></style>
    <style family="table-cell" name="struck" parent-style-name="base"/>
    <style family="table-cell" name="white"><text-properties color="#ffffff"/></style>
    <style family="table-cell" name="dark"><table-cell-properties background-color="#000000"/></style>
    <style family="table-cell" name="black" parent-style-name="dark"><text-properties color="#000000"/></style>
    <style family="table-cell" name="ticks"><text-properties font-name="W1"/></style>
    <style family="text" name="cut"><text-properties text-line-through-type="single"/></style>
    <style family="text" name="up"><text-properties text-position="33% 58%"/></style>
    <style family="table-row" name="flat"><table-row-properties row-height="0cm"/></style>
    <style family="table" name="off"><table-properties display="false"/></style>
    <style family="graphic" name="black"><graphic-properties fill="solid" fill-color="#000000"/></style></automatic-styles>"##;

fn file(attributes: &str, table: &str) -> Parts {
    let table = format!(r#"<table name="Fair" {attributes}>{table}</table>"#);
    let content = format!("<d>{STYLES}<body><spreadsheet>{table}</spreadsheet></body></d>");
    let chart = r#"<d><body><chart><title><p>Costs</p></title><series values-cell-range-address="Fair.B1"/></chart></body></d>"#;
    vec![
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("content.xml".into(), content.into()),
        ("Object 1/content.xml".into(), chart.into()),
    ]
}

fn cell(attributes: &str, text: &str) -> String {
    format!("<table-cell {attributes}><p>{text}</p></table-cell>")
}

fn row(attributes: &str, cells: &[String]) -> String {
    format!("<table-row {attributes}>{}</table-row>", cells.concat())
}

fn body(read: &Extraction) -> &str {
    texts(read)[0].strip_prefix("Fair\n\n").unwrap()
}

fn values() -> String {
    let cells = [
        cell(r#"value="0.075""#, "7,5 %"),
        cell(r#"style-name="day" date-value="2024-03-04T09:30:00""#, "04/03"),
        cell(r#"style-name="month" date-value="2024-03-04""#, "March 2024"),
        cell(r#"style-name="red" value="-5""#, "5"),
        r#"<table-cell value-type="percentage" value="0.075"/>"#.into(),
        r#"<table-cell formula="of:=SUM([.A2:.A3])" value="0"/>"#.into(),
        cell(r#"formula="of:=1-1" value="0""#, "0"),
    ];
    row("", &cells)
}

#[test]
fn values_read_as_they_were_shown_and_dates_in_one_order() {
    let read = open(&file("", &values()));
    assert_eq!(read.format, Format::Ods);
    assert_eq!(body(&read), "7,5 % | 2024-03-04 | March 2024 | -5 | 7.5% | =SUM(A2:A3) | 0");
    assert!(blocks(&read.pages[0])[2].starts_with("- 0:7,5 %=0.075"));
}

#[test]
fn styles_strike_hide_and_redact_and_the_automatic_colour_shows_on_black() {
    let styled = |name: &str, text| cell(&format!(r#"style-name="{name}""#), text);
    let cells = [
        cell("", "30"),
        styled("white", "white"),
        styled("black", "secret"),
        styled("dark", "seen"),
        styled("ticks", "þ"),
        cell(r#"value="7""#, ""),
        cell("", r#"<span style-name="cut">9</span>1,250<span style-name="up">3</span>"#),
    ];
    let column = r#"<table-column default-cell-style-name="struck"/>"#;
    let read = open(&file("", &format!("{column}{}", row("", &cells))));
    assert_eq!(
        body(&read),
        "~~30~~ | [hidden: white] | [redacted] | seen | [x] | [hidden: 7] | ~~9~~1,250^3"
    );
    assert!(read.warnings[0].contains("blacked out"));
}

#[test]
fn hidden_lines_and_merges_hold_across_repeats_and_groups() {
    let under = |sales| ["<covered-table-cell/>".into(), cell("", sales)];
    let table = [
        r#"<table-column number-columns-repeated="2"/><table-column visibility="collapse"/>"#
            .into(),
        row("", &[cell("", "Region"), cell(r#"number-columns-repeated="2""#, "Sales")]),
        row("", &[cell(r#"number-rows-spanned="4""#, "North"), cell("", "1")]),
        format!(
            "<table-row-group>{}</table-row-group>",
            row(r#"visibility="filter""#, &under("2"))
        ),
        row(r#"style-name="flat" number-rows-repeated="2""#, &under("3")),
        row(
            r#"number-rows-repeated="1048000""#,
            &[r#"<table-cell number-columns-repeated="16384"/>"#.into()],
        ),
    ];
    assert_eq!(
        body(&open(&file("", &table.concat()))),
        "Region | Sales | [hidden: Sales]\nNorth | 1\nNorth | [hidden: 2]\nNorth | [hidden: 3]\nNorth | [hidden: 3]"
    );
    let hidden = open(&file(r#"style-name="off""#, &row("", &[cell("", "Old")])));
    assert_eq!(texts(&hidden), ["[hidden: Fair (hidden sheet)]\n\n[hidden: Old]"]);
}

fn drawings() -> String {
    let shapes = r#"<shapes><frame><text-box><p>In thousands</p></text-box></frame>
        <frame><object href="./Object 1"/><image href="./gone"/></frame>
        <rect style-name="black" x="130pt" y="0pt" width="60pt" height="13pt"/></shapes>
        <table-column number-columns-repeated="9"/>"#;
    let noted = "<table-cell><annotation><creator>Ann</creator><date>2031</date><p>Net.</p></annotation><p>480</p></table-cell>";
    format!("{shapes}{}", row("", &[cell("", "Paint"), noted.into(), cell("", "4417")]))
}

#[test]
fn notes_text_boxes_and_charts_are_read_and_a_black_box_takes_out_what_it_covers() {
    assert_eq!(
        body(&open(&file("", &drawings()))),
        "Paint | 480 | [redacted]\n\nIn thousands\n\nChart: Costs\n\nAnn: On B1 (Paint: 480): Net."
    );
}

#[test]
fn endless_repeats_are_refused_and_a_damaged_file_gives_pages_or_an_error() {
    let cells = [cell(r#"number-columns-repeated="4000000000""#, &"a".repeat(100))];
    let endless = zipped(&file("", &row(r#"number-rows-repeated="4000000000""#, &cells)));
    assert_eq!(read(endless, "a.ods").err(), Some(DocumentError::PastLimit(Limit::TextGrowth)));

    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..200 {
        let mut parts = file("", &(drawings() + &values()));
        parts[1].1 = damage(&parts[1].1, &mut random);
        if let Ok(read) = read(zipped(&parts), "") {
            assert!(!texts(&read).concat().is_empty() || !read.warnings.is_empty());
        }
    }
}

#[test]
fn a_rule_that_may_strike_reformat_or_replace_a_value_is_warned_of() {
    let warns = |rule: &str| {
        let rules = format!(
            r#"<conditional-formats><f target-range-address="Fair.A1"><rule {rule}/></f></conditional-formats>"#
        );
        open(&file("", &(row("", &[cell("", "5")]) + &rules)))
            .warnings
            .concat()
            .contains("Conditional")
    };
    let altering =
        [r#"apply-style-name="struck""#, r#"apply-style-name="day""#, r#"show-value="false""#];
    assert_eq!(altering.map(warns), [true; 3]);
    assert!(!warns(r#"apply-style-name="plain""#));
}
