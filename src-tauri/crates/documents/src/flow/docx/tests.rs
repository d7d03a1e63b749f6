use crate::{
    Extraction,
    flow::packaged_tests::{Parts, docx, office, open, relations, zipped},
    testing::{blocks, revisions, stretches, texts},
};

/// `related` has the kind, the name and the content of each other part. Its id is its name.
fn package(body: &str, related: &[(&str, &str, &[u8])]) -> Parts {
    let links = relations(&Vec::from_iter(related.iter().map(|(kind, name, _)| (*kind, *name))));
    let document = format!("<document><body>{body}</body></document>");
    let own = [("word/document.xml", &*document), ("word/_rels/document.xml.rels", &*links)];
    let mut parts = office("word/document.xml", &own);
    parts.extend(related.iter().map(|(_, name, file)| (format!("word/{name}"), file.to_vec())));
    parts
}

fn styled(body: &str, styles: &str) -> Extraction {
    open(&package(body, &[("styles", "s.xml", format!("<styles>{styles}</styles>").as_bytes())]))
}

fn run(properties: &str, text: &str) -> String {
    format!("<r><rPr>{properties}</rPr><t>{text}</t></r>")
}

#[track_caller]
fn check(runs: &[String], expected: &str) {
    assert_eq!(texts(&open(&package(&format!("<p>{}</p>", runs.concat()), &[]))), [expected]);
}

#[test]
fn text_is_struck_directly_doubly_and_by_any_style_that_it_inherits() {
    let styles = r#"<style styleId="Gone"><rPr><strike/></rPr></style>
        <style styleId="Old"><basedOn val="Gone"/></style>"#;
    let by_style = r#"<rStyle val="Old"/>"#;
    let body = format!(
        r#"<p>{}{}{}</p><p><pPr><pStyle val="Old"/></pPr>{}{}{}</p>"#,
        run("<dstrike/>", "30"),
        run("", "60 "),
        run(by_style, "pets"),
        run("", "No cats"),
        run(r#"<strike val="0"/>"#, " but"),
        run(by_style, " dogs"),
    );
    assert_eq!(texts(&styled(&body, styles)), ["~~30~~60 ~~pets~~\n\n~~No cats~~ but dogs"]);
}

#[test]
fn text_that_is_hidden_white_or_a_speck_is_marked_and_black_on_black_is_left_out() {
    let runs = [
        run("<vanish/>", "One"),
        run("", " a "),
        run(r#"<color val="FFFFFF"/>"#, "two"),
        run("", " b "),
        run(r#"<sz val="2"/>"#, "three"),
        run("", " c "),
        run(r#"<highlight val="black"/>"#, "Ann "),
        run(r#"<color val="000000"/><shd val="clear" fill="000000"/>"#, "Lee"),
        run(r#"<shd val="clear" fill="000000"/>"#, " shown"),
    ];
    let read = open(&package(&format!("<p>{}</p>", runs.concat()), &[]));
    assert_eq!(
        texts(&read),
        ["[hidden: One] a [hidden: two] b [hidden: three] c [redacted] shown"]
    );
    assert!(read.warnings[0].contains("still holds"));
}

#[test]
fn white_text_on_a_cell_a_table_style_or_a_shape_is_live_and_warned_of_if_it_may_miss_the_shape() {
    let white = format!("<p>{}</p>", run(r#"<color val="FFFFFF"/>"#, "Rent"));
    let style = r#"<style type="table" styleId="Grid"><tblStylePr><tcPr><shd fill="1F3864"/></tcPr></tblStylePr></style>"#;
    for body in [
        format!(r#"<tbl><tr><tc><tcPr><shd fill="1F3864"/></tcPr>{white}</tc></tr></tbl>"#),
        format!(r#"<tbl><tblPr><tblStyle val="Grid"/></tblPr><tr><tc>{white}</tc></tr></tbl>"#),
        format!("<p><drawing><wsp><txbxContent>{white}</txbxContent></wsp></drawing></p>"),
        format!(
            r#"<p><drawing><anchor behindDoc="1"><extent cy="900000"/><wrapNone/></anchor></drawing></p>{white}"#
        ),
    ] {
        let read = styled(&body, style);
        assert_eq!(texts(&read), ["Rent"], "{body}");
        assert_eq!(
            read.warnings.concat().contains("white text"),
            body.contains("anchor"),
            "{body}"
        );
    }
}

#[test]
fn a_paragraph_with_a_black_box_in_front_of_it_is_left_out() {
    let body = r#"<p><t>Ann</t><drawing><anchor><extent cy="150000"/><wrapNone/><graphic><graphicData><wsp><spPr>
        <prstGeom prst="rect"/><solidFill><srgbClr val="000000"/></solidFill></spPr></wsp></graphicData></graphic></anchor></drawing></p>"#;
    let read = open(&package(&format!("<p><t>Witness:</t></p>{body}<p><t>End.</t></p>"), &[]));
    assert_eq!(texts(&read), ["Witness:\n\n[redacted]\n\nEnd."]);
    assert!(read.pages[0].structure.is_partial && read.warnings[1].contains("black box"));

    let stray = open(&package(&format!("<p><t>Bo</t></p>{}", body.replace("<t>Ann</t>", "")), &[]));
    assert_eq!(texts(&stray), ["Bo"]);
    assert!(stray.warnings[0].contains("between paragraphs"));
}

#[test]
fn symbol_fonts_read_as_what_they_show() {
    let symbol = |font: &str, code: &str| format!(r#"<r><sym font="{font}" char="{code}"/></r>"#);
    let runs = [
        run("", "50 "),
        run(r#"<rFonts ascii="Symbol"/>"#, "m"),
        run("", "g "),
        symbol("Symbol", "F0B3"),
        symbol("Wingdings", "F0FE"),
        run("", "Yes"),
        symbol("Webdings", "F061"),
        r#"<fldSimple instr='SYMBOL 177 \f "Symbol" \s 10'/>"#.into(),
    ];
    check(&runs, "50 µg ≥ [x] Yes\u{fffd}±");
}

#[test]
fn raised_and_lowered_runs_stay_apart_from_their_numbers_however_they_are_cut() {
    let (up, down) = (r#"<vertAlign val="superscript"/>"#, r#"<vertAlign val="subscript"/>"#);
    let pieces = [
        ("", "15"),
        (up, "t"),
        (up, "h"),
        ("", " 10"),
        (up, "-"),
        (up, "3"),
        ("", " CO"),
        (down, "2"),
    ];
    check(&pieces.map(|(properties, text)| run(properties, text)), "15th 10^-3 CO₂");
    let nudged = r#"<position val="6"/>"#;
    check(&[run("", "$640"), run(nudged, "2")], "$640^2");
    check(&[run(nudged, "Pay "), run(nudged, "950")], "Pay 950");
}

#[test]
fn an_equation_joins_no_number_beside_it() {
    let fraction = "<oMath><f><num><r><t>3</t></r></num><den><r><t>8</t></r></den></f></oMath>";
    let field = r#"<fldSimple instr="EQ \f(1,4)"/>"#;
    check(&[run("", "2"), fraction.into(), run("", "5 or 1"), field.into()], "2 3/8 5 or 1 1/4");
}

#[test]
fn forms_show_their_ticks_and_their_chosen_entries() {
    let field = |data: &str| {
        format!(
            r#"<r><fldChar fldCharType="begin"><ffData>{data}</ffData></fldChar></r><r><fldChar fldCharType="end"/></r>"#
        )
    };
    let entries = r#"<listEntry val="Attic"/><listEntry val="Cellar"/>"#;
    let control = |checked: u8, glyph: &str| {
        format!(
            r#"<sdt><sdtPr><checkbox><checked val="{checked}"/></checkbox></sdtPr><sdtContent>{}</sdtContent></sdt>"#,
            run("", glyph)
        )
    };
    let runs = [
        field(&format!(r#"<ddList><result val="1"/>{entries}</ddList>"#)),
        field(r#"<checkBox><default val="1"/><checked val="0"/></checkBox>"#),
        field(&format!("<ddList>{entries}</ddList>")),
        control(1, "☒"),
        run("", "Tea"),
        control(0, "○"),
    ];
    check(&runs, "Cellar [ ] Attic [x] Tea [ ]");
}

#[test]
fn lists_count_in_words_and_ordinals_and_keep_a_bullet_that_is_a_tick_box() {
    let list = |format: &str, pattern: &str, properties: &str| {
        let numbering = format!(
            r#"<n><abstractNum abstractNumId="0"><lvl><start val="2"/><numFmt val="{format}"/><lvlText val="{pattern}"/>
            <rPr>{properties}</rPr></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></n>"#
        );
        let item = r#"<p><pPr><numPr><numId val="1"/></numPr></pPr><t>Tools</t></p>"#;
        open(&package(item, &[("numbering", "n.xml", numbering.as_bytes())])).pages.remove(0).text
    };
    assert_eq!(list("cardinalText", "Schedule %1", ""), "Schedule Two Tools");
    assert_eq!(list("ordinalText", "%1:", ""), "Second: Tools");
    assert_eq!(list("ordinal", "%1", ""), "2nd Tools");
    assert_eq!(list("ordinalText", "%1.", r#"<lang val="de-DE"/>"#), "2. Tools");
    assert_eq!(list("bullet", "\u{f0fe}", r#"<rFonts ascii="Wingdings"/>"#), "[x] Tools");
    assert_eq!(list("bullet", "\u{f0b7}", r#"<rFonts ascii="Symbol"/>"#), "• Tools");
}

#[test]
fn a_watermark_is_read_and_a_header_that_is_turned_off_is_not() {
    let body = r#"<p><t>Pay.</t></p><sectPr><headerReference type="default" r:id="a.xml"/><headerReference type="first" r:id="b.xml"/></sectPr>"#;
    let mark = br#"<hdr><p><pict><shape id="PowerPlusWaterMarkObject1"><textpath string="DRAFT"/></shape></pict></p></hdr>"#;
    let related =
        [("header", "a.xml", &mark[..]), ("header", "b.xml", b"<hdr><p><t>Old firm</t></p></hdr>")];
    assert_eq!(
        texts(&open(&package(body, &related))),
        ["Pay.\n\nHeaders and footers\n\nWatermark: DRAFT"]
    );
}

#[test]
fn a_chunk_of_another_format_is_read_in_its_place() {
    let archive = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\n\
        Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<p>Gut=\r\nter</p>\r\n--b--\r\n";
    let inner = zipped(&docx("<p><t>Gutter</t></p>"));
    let chunks: [(&str, &[u8]); 7] = [
        ("c.html", b"<html><p>Gutter</p></html>"),
        ("c.dat", b"<p>Gutter</p>"),
        ("c.mht", archive.as_bytes()),
        ("c.dat", archive.as_bytes()),
        ("c.rtf", br"{\rtf1 Gutter}"),
        ("c.docx", &inner),
        ("c.txt", b"Gutter"),
    ];
    let with = |name: &str, file: &[u8]| {
        let body = format!(r#"<p><t>Start</t></p><altChunk r:id="{name}"/><p><t>End</t></p>"#);
        open(&package(&body, &[("aFChunk", name, file)]))
    };
    for (name, file) in chunks {
        assert_eq!(texts(&with(name, file)), ["Start\n\nGutter\n\nEnd"], "{name}");
    }
    assert!(with("c.rtf", br"{\rtf1 Cut").pages[0].structure.is_partial);
}

#[test]
fn a_text_box_and_a_chart_follow_the_sentence_that_they_are_anchored_in() {
    let chart = br#"<chartSpace><title><p><t>Share</t></p></title><ser><tx><v>Hull</v></tx><cat><pt><v>May</v></pt></cat>
        <val><formatCode>0%</formatCode><pt><v>0.25</v></pt></val></ser></chartSpace>"#;
    let body = r#"<p><t>Pay </t><drawing><txbxContent><p><t>Aside.</t></p></txbxContent><chart r:id="c.xml"/></drawing><t>now.</t></p>"#;
    let read = open(&package(body, &[("chart", "c.xml", chart)]));
    assert_eq!(texts(&read), ["Pay now.\n\nAside.\n\nShare\n\n| May\nHull | 25%"]);
}

#[test]
fn an_embedded_document_is_read_and_another_object_leaves_the_section_partly_read() {
    let inner = zipped(&docx("<p><t>Annex</t></p>"));
    let with = |kind: &str| {
        let body = format!(
            r#"<p><t>See </t><object><OLEObject ProgID="{kind}" r:id="o.docx"/></object></p>"#
        );
        open(&package(&body, &[("package", "o.docx", &inner)]))
    };
    assert_eq!(texts(&with("Word.Document.12")), ["See", "Annex"]);
    let equation = with("Equation.3");
    assert_eq!(
        (texts(&equation), equation.pages[0].structure.is_partial),
        (vec!["See \u{fffd}"], true)
    );
}

#[test]
fn tracked_changes_keep_their_places_in_paragraphs_and_in_cells() {
    let deleted =
        |text: &str| format!(r#"<del author="Ann"><r><delText>{text}</delText></r></del>"#);
    let swap = format!(
        r#"<t>Pay </t>{}<ins author="Ann">{}{}</ins>"#,
        deleted("900"),
        run("", "9"),
        run("", "50")
    );
    let whole =
        format!(r#"<p><pPr><rPr><del author="Ann"/></rPr></pPr>{}</p>"#, deleted("No pets."));
    let blacked = r#"<del><r><rPr><highlight val="black"/></rPr><delText>Lee</delText></r></del>"#;
    let body = format!(
        "<p>{swap}</p>{whole}<p><t>Keys: </t>{blacked}</p><tbl><tr><tc><p><t>May</t></p></tc><tc><p>{swap}</p></tc></tr></tbl><p>{}</p>",
        deleted("Signed.")
    );
    let page = open(&package(&body, &[])).pages.remove(0);
    assert_eq!(page.text, "Pay 950\n\nKeys:\n\nMay | Pay 950");
    let expected = [
        "Pay -900 +950 by Ann",
        "950 -No pets. + by Ann",
        "Keys: -[redacted] + by ?",
        "Pay -900 +950 by Ann",
        "950 -Signed. + by Ann",
    ];
    assert_eq!(revisions(&page), expected);
}

#[test]
fn a_note_is_struck_with_its_mark_and_a_deleted_paragraph_mark_joins_two() {
    let body = r#"<p><pPr><rPr><del/></rPr></pPr><t>Pay </t></p><p><t>now.</t><r><rPr><strike/></rPr><footnoteReference id="5"/></r></p>"#;
    let page = open(&docx(body)).pages.remove(0);
    assert_eq!(blocks(&page)[0], "Paragraph Pay now.~~[1]~~");
    assert_eq!(stretches(&page), ["Struck [1]", "Struck Net."]);
}
