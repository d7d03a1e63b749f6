use crate::{
    Extraction,
    flow::packaged_tests::{office, open, relations},
    testing::{blocks, texts},
};

const SLIDE_RELATIONS: [(&str, &str); 2] =
    [("slideLayout", "layout.xml"), ("comments", "comments.xml")];

fn deck(slide: &str, others: &[(&str, &str)]) -> Extraction {
    let main =
        r#"<p><sldIdLst><sldId r:id="s.xml"/></sldIdLst><sldSz cx="9000000" cy="9000000"/></p>"#;
    let own = [
        ("ppt/deck.xml", main),
        (
            "ppt/_rels/deck.xml.rels",
            &relations(&[("slide", "s.xml"), ("commentAuthors", "authors.xml")]),
        ),
        ("ppt/s.xml", slide),
        ("ppt/_rels/s.xml.rels", &relations(&SLIDE_RELATIONS)),
    ];
    open(&office("ppt/deck.xml", &[&own, others].concat()))
}

/// A rectangle that is 9 by 1 of the slide's 9 by 9 units.
fn shape(top: i32, fill: Option<&str>, paragraphs: &str) -> String {
    let fill = fill.map(|it| format!(r#"<solidFill><srgbClr val="{it}"/></solidFill>"#));
    format!(
        r#"<sp><spPr><xfrm><off x="0" y="{top}00000"/><ext cx="9000000" cy="1000000"/></xfrm><prstGeom prst="rect"/>{}</spPr><txBody>{paragraphs}</txBody></sp>"#,
        fill.unwrap_or_default()
    )
}

fn run(properties: &str, text: &str) -> String {
    format!("<r>{properties}<t>{text}</t></r>")
}

#[test]
fn runs_are_struck_raised_and_in_symbol_fonts_and_a_hidden_slide_is_marked() {
    let runs = [
        run("", "$120"),
        run(r#"<rPr baseline="30000"/>"#, "1"),
        run(r#"<rPr strike="dblStrike"/>"#, " May"),
        run(r#"<rPr><sym typeface="Symbol"/></rPr>"#, " 5 \u{f06d}m "),
        "<m><oMath><rad><e><r><t>2</t></r></e></rad></oMath></m>".into(),
    ];
    let shape = shape(0, None, &format!("<p>{}</p>", runs.concat()));
    assert_eq!(texts(&deck(&format!("<s>{shape}</s>"), &[])), ["$120^1 ~~May~~ 5 µm √(2)"]);
    assert_eq!(
        texts(&deck(&format!(r#"<s show="0">{shape}</s>"#), &[])),
        ["[hidden: $120^1 May 5 µm √(2)]"]
    );
}

#[test]
fn text_is_judged_by_what_lies_under_it_and_over_it() {
    let plain = format!("<p>{}</p>", run("", "Rent"));
    let white = format!(
        "<p>{}</p>",
        run(r#"<rPr><solidFill><srgbClr val="FFFFFF"/></solidFill></rPr>"#, "Rent")
    );
    let cases = [
        (shape(0, None, &white), "[hidden: Rent]", ""),
        (shape(0, Some("003366"), "") + &shape(0, None, &white), "Rent", ""),
        (
            shape(0, Some("000000"), "").replace("rect", "donut") + &shape(0, None, &plain),
            "Rent",
            "",
        ),
        (format!("<pic/>{}", shape(0, None, &white)), "Rent", ""),
        (shape(-20, None, &plain), "[hidden: Rent]", ""),
        (shape(0, None, &plain) + &shape(0, Some("FFFFFF"), ""), "[hidden: Rent]", ""),
        (shape(0, None, &plain) + &shape(0, Some("000000"), ""), "[redacted]", "blacked out"),
        (shape(0, None, &plain) + &shape(5, Some("000000"), ""), "Rent", ""),
        (
            shape(0, None, &plain) + &shape(0, Some("000000"), "").replace("9000000", "2000000"),
            "[redacted]",
            "black box",
        ),
        (
            shape(0, None, &plain) + &shape(0, Some("000000"), "") + "<timing><spTgt/></timing>",
            "Rent",
            "animated slide",
        ),
        (shape(0, None, &plain) + "<timing><spTgt/></timing>", "Rent", ""),
    ];
    for (shapes, text, warning) in cases {
        let read = deck(&format!("<s>{shapes}</s>"), &[]);
        assert_eq!(texts(&read), [text], "{shapes}");
        assert!(
            read.warnings.concat().contains(warning)
                && read.warnings.is_empty() == warning.is_empty()
        );
    }
}

#[test]
fn a_slide_takes_strikes_numbers_and_stamps_from_its_layout() {
    let place = r#"<nvSpPr><nvPr><ph idx="1"/></nvPr></nvSpPr>"#;
    let list = r#"<lstStyle><lvl1pPr><buAutoNum type="alphaLcParenBoth"/></lvl1pPr><lvl2pPr><defRPr strike="sngStrike"/></lvl2pPr></lstStyle>"#;
    let stamp = shape(70, None, "<p><t>Confidential</t></p>");
    let layout = format!(
        "<l><cSld><spTree><sp>{place}<txBody>{list}<p><t>Click</t></p></txBody></sp>{stamp}</spTree></cSld></l>"
    );
    let slide = format!(
        r#"<s><sp>{place}<txBody><p><t>Gas</t></p><p><pPr lvl="1"/><t>Oil</t></p><p><t>Tea</t></p></txBody></sp></s>"#
    );
    assert_eq!(
        texts(&deck(&slide, &[("ppt/layout.xml", &layout)])),
        ["(a) Gas\n~~Oil~~\n(b) Tea\n\nConfidential"]
    );
}

#[test]
fn comments_of_both_kinds_are_read_with_their_authors() {
    let comments = r#"<l><cm authorId="1"><text>Why?</text></cm><cm authorId="1"><replyLst><reply><txBody><p><t>Done.</t></p></txBody></reply></replyLst>
        <txBody><p><t>Ask.</t></p></txBody></cm></l>"#;
    let read = deck(
        "<s/>",
        &[
            ("ppt/comments.xml", comments),
            ("ppt/authors.xml", r#"<l><cmAuthor id="1" name="Ann"/></l>"#),
        ],
    );
    assert_eq!(
        blocks(&read.pages[0]),
        ["Comment {Ann:} Why?", "Comment {Ann:} Ask.", "Comment {Comment:} Done."]
    );
}
