use crate::{
    Extraction, Format,
    flow::packaged_tests::{open, parts},
    testing::{blocks, revisions, texts},
};

fn document(kind: &str, styles: &str, body: &str, others: &[(&str, &str)]) -> Extraction {
    let content = format!(
        "<d><automatic-styles>{styles}</automatic-styles><body><{kind}>{body}</{kind}></body></d>"
    );
    let kind = format!("application/vnd.oasis.opendocument.{kind}");
    open(&parts(&[&[("mimetype", &*kind), ("content.xml", &*content)], others].concat()))
}

fn style(name: &str, properties: &str) -> String {
    format!(r#"<style name="{name}" family="text"><text-properties {properties}/></style>"#)
}

#[test]
fn styles_strike_raise_hide_and_black_out_text_and_give_it_a_symbol_font() {
    let styles = [
        style("s", r#"text-line-through-style="solid""#),
        r#"<style name="heir" family="text" parent-style-name="s"/>"#.into(),
        style("up", r#"text-position="super 58%""#),
        style("down", r#"text-position="-33% 58%""#),
        style("off", r#"display="none""#),
        style("white", r##"color="#ffffff""##),
        style("black", r##"color="#000000" background-color="#000000""##),
        style("greek", r#"font-family="'Symbol'""#),
    ];
    let spans = [
        ("heir", "30"),
        ("up", "3"),
        ("down", "2"),
        ("off", "a"),
        ("white", "b"),
        ("black", "Ann"),
        ("greek", "m"),
    ];
    let body = spans.map(|(name, text)| format!(r#"1<span style-name="{name}">{text}</span>"#));
    let read = document("text", &styles.concat(), &format!("<p>{}</p>", body.join(" ")), &[]);
    assert_eq!(texts(&read), ["1~~30~~ 1^3 1_2 1[hidden: a] 1[hidden: b] 1[redacted] 1µ"]);
}

#[test]
fn a_hidden_section_is_marked_and_white_text_in_a_dark_cell_is_not() {
    let styles = style("white", r##"color="#ffffff""##)
        + r##"<style name="c" family="table-cell"><table-cell-properties background-color="#003366"/></style>"##;
    let body = r#"<section display="none"><p>Old</p></section><table><table-row><table-cell style-name="c">
        <p><span style-name="white">Rent</span></p></table-cell></table-row></table>"#;
    assert_eq!(texts(&document("text", &styles, body, &[])), ["[hidden: Old]\n\nRent"]);
}

#[test]
fn formulas_charts_and_form_controls_are_read_and_other_objects_are_admitted() {
    let body = r#"<forms><form><checkbox id="a" current-state="checked" label="Tea"/></form></forms>
        <p>Pay <frame><object href="./f"/><image href="x"/><desc>formula</desc></frame> now.<control control="a"/>
        <fieldmark type="a.FORMDROPDOWN"><param name="Dropdown_ListEntry" value="Attic"/><param name="Dropdown_ListEntry" value="Cellar"/>
        <param name="Dropdown_Selected" value="1"/></fieldmark><frame><object href="./c"/></frame><frame><object-ole/></frame></p>"#;
    let objects = [
        (
            "f/content.xml",
            "<math><semantics><mfrac><mn>1</mn><mn>3</mn></mfrac><annotation>1 over 3</annotation></semantics></math>",
        ),
        (
            "c/content.xml",
            "<d><title><p>Sales</p></title><table><table-row><table-cell><p>May</p></table-cell><table-cell><p>12</p></table-cell></table-row></table></d>",
        ),
    ];
    let read = document("text", "", body, &objects);
    assert_eq!(texts(&read), ["Pay 1/3 now. [x] Tea Cellar\n\nSales\n\nMay | 12"]);
    assert!(read.pages[0].structure.is_partial);
}

#[test]
fn a_list_counts_in_words_and_the_header_in_use_is_read() {
    let list = r#"<list-style name="L"><level level="1" num-format="One, Two, Three, ..." num-list-format="Part %1%"/></list-style>"#;
    let body = r#"<list style-name="L"><list-item><p>Tools</p></list-item></list>"#;
    let masters = r#"<s><master-page name="Standard"><header><p>Acme Ltd</p></header><footer><p>2</p></footer></master-page>
        <master-page name="Unused"><header><p>Old firm</p></header></master-page></s>"#;
    let read = document("text", list, body, &[("styles.xml", masters)]);
    assert_eq!(texts(&read), ["Part One Tools\n\nHeaders and footers\n\nAcme Ltd"]);
}

#[test]
fn tracked_changes_are_accepted_and_kept() {
    let by = "<change-info><creator>Ann</creator><date>2031</date></change-info>";
    let body = format!(
        r#"<tracked-changes><changed-region id="a"><deletion>{by}<p>900</p></deletion></changed-region>
        <changed-region id="b"><insertion>{by}</insertion></changed-region></tracked-changes>
        <p>Pay <change change-id="a"/><change-start change-id="b"/>950<change-end change-id="b"/> now.</p>"#
    );
    let read = document("text", "", &body, &[]);
    assert_eq!(
        (texts(&read), revisions(&read.pages[0])),
        (vec!["Pay 950 now."], vec!["Pay -900 +950 by Ann".into()])
    );
    assert!(read.warnings[0].contains("tracked changes"));
}

#[test]
fn a_presentation_has_its_titles_notes_and_comments_and_shows_what_is_hidden_or_covered() {
    let styles = r##"<style name="off" family="drawing-page"><drawing-page-properties visibility="hidden"/></style>
        <style name="black" family="graphic"><graphic-properties fill="solid" fill-color="#000000"/></style>"##;
    let frame = |class: &str, top: u8, text: &str| {
        format!(
            r#"<frame {class} x="1cm" y="{top}cm" width="9cm" height="1cm"><text-box><p>{text}</p></text-box></frame>"#
        )
    };
    let body = format!(
        r#"<page>{}{}{}<rect style-name="black" x="1cm" y="5cm" width="9cm" height="1cm"/><notes>{}</notes>
        <annotation><creator>Ann</creator><p>Why?</p></annotation></page><page style-name="off">{}</page>"#,
        frame("", 3, "Up by a third."),
        frame(r#"class="title""#, 1, "Results"),
        frame("", 5, "Secret"),
        frame(r#"class="notes""#, 1, "Smile."),
        frame("", 1, "Profit 99"),
    );
    let read = document("presentation", styles, &body, &[]);
    let first = [
        "H1 Results",
        "Paragraph Up by a third.",
        "Paragraph [redacted]",
        "H2 Notes:",
        "Paragraph Smile.",
        "Comment {Ann:} Why?",
    ];
    assert_eq!(
        (read.format, blocks(&read.pages[0])),
        (Format::Odp, first.map(String::from).to_vec())
    );
    assert_eq!(
        (texts(&read)[1], read.pages[1].label.as_deref()),
        ("[hidden: Profit 99]", Some("Slide 2"))
    );
}
