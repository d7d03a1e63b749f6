use crate::{
    DocumentError, Extraction, Limit,
    flow::binary_fixtures::scan,
    flow::packaged_tests::{Parts, open, with, workbook, zipped},
    testing::{blocks, read, stretches, texts},
};

/// By their numbers: plain, struck, white, black on black, white on black, blank, Wingdings,
/// Symbol, a wrapped text, and white by the number's format.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode=";;;"/>
    <numFmt numFmtId="165" formatCode='"No. "@'/><numFmt numFmtId="166" formatCode="[White]0"/></numFmts>
    <fonts><font/><font><strike/></font><font><color rgb="00FFFFFF"/></font>
    <font><name val="Wingdings"/></font><font><name val="Symbol"/></font></fonts>
    <fills><fill><patternFill/></fill>
    <fill><patternFill patternType="solid"><fgColor indexed="8"/></patternFill></fill></fills>
    <cellXfs><xf/><xf fontId="1"/><xf fontId="2"/><xf fillId="1"/><xf fontId="2" fillId="1"/>
    <xf numFmtId="164"/><xf fontId="3"/><xf fontId="4"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs>
    <dxfs><dxf><font><b/></font></dxf><dxf><font><strike/></font></dxf></dxfs></styleSheet>"#;

/// Cells are parted by commas, and each may start with its style: "1:30".
fn row(attributes: &str, cells: &str) -> String {
    let cell = |cell: &str| {
        let (style, value) = cell.split_once(':').unwrap_or(("0", cell));
        let kind = if value.parse::<f64>().is_ok() { "n" } else { "str" };
        format!(r#"<c s="{style}" t="{kind}"><v>{value}</v></c>"#)
    };
    format!("<row {attributes}>{}</row>", String::from_iter(cells.split(',').map(cell)))
}

fn sheet(content: &str) -> Parts {
    let styled = with(workbook(), "xl/styles.xml", STYLES);
    with(styled, "xl/a.xml", &format!("<worksheet>{content}</worksheet>"))
}

/// Adds parts to which `from` is related, each under its kind's name.
fn relate(mut file: Parts, from: &str, parts: &[(&str, &str)]) -> Parts {
    let mut list = String::new();
    for (kind, part) in parts {
        list += &format!(r#"<Relationship Id="{kind}" Type="x/{kind}" Target="{kind}"/>"#);
        file.push((format!("xl/{kind}"), part.as_bytes().into()));
    }
    let path = format!("xl/_rels/{from}.rels");
    let old = file.extract_if(.., |part| part.0 == path).flat_map(|part| part.1).collect();
    file.push((
        path,
        format!(
            "<r>{list}{}</r>",
            String::from_utf8(old)
                .unwrap()
                .replace("<Relationships>", "")
                .replace("</Relationships>", "")
        )
        .into(),
    ));
    file
}

fn body(read: &Extraction) -> &str {
    texts(read)[0].strip_prefix("Loans\n\n").unwrap()
}

#[test]
fn hidden_rows_and_columns_are_marked_however_they_were_hidden() {
    let columns =
        r#"<cols><col min="3" max="3" hidden="1"/><col min="4" max="9" width="0"/></cols>"#;
    let rows = [
        row("", "Item,Price,Cost,Code"),
        row(r#"hidden="true""#, "Old,160"),
        row(r#"ht="0""#, "Older,150"),
        row("", "Bench,210,90"),
    ];
    assert_eq!(
        body(&open(&sheet(&format!("{columns}{}", rows.concat())))),
        "Item | Price | [hidden: Cost] | [hidden: Code]\n[hidden: Old] | [hidden: 160]\n\
         [hidden: Older] | [hidden: 150]\nBench | 210 | [hidden: 90]"
    );
}

#[test]
fn a_hidden_row_above_the_header_is_not_taken_for_it() {
    let rows = [row(r#"hidden="1""#, "key,amount"), row("", "Item,Price"), row("", "Bench,210")];
    let blocks = blocks(&open(&sheet(&rows.concat())).pages[0]);
    assert_eq!(blocks[2..], ["Table", "# 0:Item 1:Price", "- 0:Bench 1:210"]);
}

#[test]
fn a_merged_cell_shows_in_each_row_though_its_first_is_hidden_and_covers_what_is_under_it() {
    let rows = [row("", "Region,Sales"), row(r#"hidden="1""#, "North,1"), row("", "Stale,2")];
    let read = open(&sheet(&format!(r#"{}<mergeCell ref="A2:A3"/>"#, rows.concat())));
    assert_eq!(body(&read), "Region | Sales\nNorth | [hidden: 1]\nNorth | 2");
}

#[test]
fn a_cells_style_can_strike_hide_redact_and_change_its_text() {
    let read = open(&sheet(&row("", "1:30,2:white,3:4417,4:seen,5:7,5:word,6:þ,7:m,8:A4,9:8")));
    assert_eq!(
        body(&read),
        "~~30~~ | [hidden: white] | [redacted] | seen | [hidden: 7] | [hidden: word] | [x] | µ | No. A4 | [hidden: 8]"
    );
    assert!(read.warnings[0].contains("blacked out"));
    assert!(!format!("{:?}", read.pages).contains("4417"));
}

#[test]
fn a_themes_colours_count_with_their_tints() {
    let theme = r#"<t><themeElements><clrScheme><dk1><sysClr val="windowText" lastClr="000000"/></dk1>
        <lt1><srgbClr val="FFFFFF"/></lt1></clrScheme></themeElements></t>"#;
    let run = |colour| format!("<r><rPr><color {colour}/></rPr><t>a </t></r>");
    let runs = [r#"theme="0""#, r#"theme="0" tint="-0.5""#, r#"theme="1" tint="0.99""#].map(run);
    let cell = format!(r#"<row><c t="inlineStr"><is>{}</is></c></row>"#, runs.concat());
    let read = open(&relate(sheet(&cell), "book.xml", &[("theme", theme)]));
    assert_eq!(body(&read), "[hidden: a] a [hidden: a]");
}

#[test]
fn runs_are_struck_raised_and_lowered_by_themselves() {
    let run = |font: &str, text: &str| format!("<r><rPr>{font}</rPr><t>{text}</t></r>");
    let runs = [
        run("<strike/>", "30"),
        run(r#"<strike val="0"/>"#, "60_x000D_ t of CO"),
        run(r#"<vertAlign val="subscript"/>"#, "2"),
        run("", " at 1,250"),
        run(r#"<vertAlign val="superscript"/>"#, "3"),
    ];
    let cell = format!(r#"<row><c s="1" t="inlineStr"><is>{}</is></c></row>"#, runs.concat());
    assert_eq!(body(&open(&sheet(&cell))), "~~30~~60 t of CO₂ at 1,250^3");
}

#[test]
fn white_text_is_live_where_a_table_or_a_rule_may_fill_its_cell() {
    let rows = row("", "2:Item,2:Cost") + &row("", "2:Keys,5");
    let table = r#"<table ref="A1:B2"><tableStyleInfo name="TableStyleMedium2"/></table>"#;
    let read = open(&relate(sheet(&rows), "a.xml", &[("table", table)]));
    assert_eq!((stretches(&read.pages[0]), read.warnings), (vec!["Hidden Keys".into()], vec![]));

    let ruled = |area, style| {
        let rule = format!(r#"<conditionalFormatting sqref="{area}"><cfRule dxfId="{style}"/>"#);
        let read = open(&sheet(&format!("{rows}{rule}</conditionalFormatting>")));
        (stretches(&read.pages[0]).len(), read.warnings.concat().contains("Conditional"))
    };
    assert_eq!(
        [ruled("A1:B1", 0), ruled("B2", 0), ruled("B2", 1)],
        [(1, true), (3, false), (3, true)]
    );
}

#[test]
fn an_icon_that_stands_in_place_of_a_value_is_warned_of() {
    let warns = |icons: &str| {
        let rule = format!(
            r#"<conditionalFormatting sqref="A1"><cfRule>{icons}</cfRule></conditionalFormatting>"#
        );
        open(&sheet(&(row("", "5") + &rule))).warnings.concat().contains("Conditional")
    };
    assert!(warns(r#"<iconSet showValue="0"/>"#) && !warns("<iconSet/>"));
}

#[test]
fn a_zero_is_a_placeholder_only_in_a_workbook_that_was_never_calculated() {
    let cells = r#"<row><c><f t="shared" si="0">SUM(A2:A3)</f><v>0</v></c>
        <c><f t="shared" si="0"/><v>0</v></c><c><f>1+1</f><v>2</v></c><c><v>0</v></c></row>"#;
    assert_eq!(body(&open(&sheet(cells))), "0 | 0 | 2 | 0");
    let book = r#"<b><sheet name="Loans" r:id="a.xml"/><calcPr fullCalcOnLoad="1"/></b>"#;
    let read = open(&with(sheet(cells), "xl/book.xml", book));
    assert_eq!(body(&read), "=SUM(A2:A3) | =(copied from A1) | 2 | 0");
    assert!(read.warnings[0].contains("no saved result"));
}

#[test]
fn notes_and_threads_say_which_cell_they_are_on_and_quote_nothing_hidden() {
    let note = |cell, text| {
        format!(r#"<comment ref="{cell}" authorId="0"><text><t>{text}</t></text></comment>"#)
    };
    let notes =
        [note("B1", "Ann:\nNo scaffolding."), note("B2", "Old."), note("B3", "[Threaded comment]")];
    let notes = format!("<c><authors><author>Ann</author></authors>{}</c>", notes.concat());
    let thread = r#"<t><threadedComment ref="B3" personId="p"><text>Why?</text></threadedComment>
        <threadedComment ref="B3"><text>Rust.</text></threadedComment></t>"#;
    let rows = row("", "Paint,480") + &row(r#"hidden="1""#, "Tar,9") + &row("", "Nails,2:5");
    let file = relate(sheet(&rows), "a.xml", &[("comments", &notes), ("threadedComment", thread)]);
    let file =
        relate(file, "book.xml", &[("person", r#"<l><person id="p" displayName="Bo"/></l>"#)]);
    assert_eq!(
        blocks(&open(&file).pages[0])[5..],
        [
            "Comment {Ann:} On B1 (Paint: 480): No scaffolding.",
            "Comment {Ann:} [hidden: On B2: Old.]",
            "Comment {Bo:} On B3 (Nails): Why?",
            "Comment {Comment:} On B3 (Nails): Rust.",
        ]
    );
}

fn drawn(shapes: &str, parts: &[(&str, &str)]) -> Extraction {
    let corner =
        |name, row, column| format!("<{name}><col>{column}</col><row>{row}</row></{name}>");
    let anchor = corner("from", 1, 1) + &corner("to", 2, 2);
    let drawing = format!("<wsDr><twoCellAnchor>{anchor}{shapes}</twoCellAnchor></wsDr>");
    let rows = row("", "Name,Pay") + &row("", "Ann,4417,net");
    open(&relate(relate(sheet(&rows), "a.xml", &[("drawing", &drawing)]), "drawing", parts))
}

#[test]
fn a_text_box_is_read_and_a_black_box_takes_out_what_it_covers() {
    let text = r#"<sp><txBody><p><r><t>In </t></r><r><rPr strike="sngStrike"/><t>tens</t></r></p>
        <p><r><t>m</t></r><r><rPr baseline="30000"/><t>2</t></r></p></txBody></sp>"#;
    assert_eq!(body(&drawn(text, &[])), "Name | Pay\nAnn | 4417 | net\n\nIn ~~tens~~\nm²");

    let filled = |colour| {
        format!(r#"<sp><spPr><prstGeom prst="rect"/><solidFill>{colour}</solidFill></spPr></sp>"#)
    };
    let read = drawn(&filled(r#"<srgbClr val="000000"/>"#), &[]);
    assert_eq!(body(&read), "Name | Pay\nAnn | [redacted] | net");
    assert!(read.warnings[0].contains("blacked out"));
    let glass = filled(r#"<srgbClr val="000000"><alpha val="20000"/></srgbClr>"#);
    assert!(body(&drawn(&glass, &[])).contains("4417"));
}

#[test]
fn a_chart_gives_its_titles_and_is_partly_read_if_its_numbers_are_in_no_cell() {
    let charted = |source: &str| {
        let chart = format!(
            "<s><chart><title><t>Pay</t></title><ser><val>{source}</val></ser></chart></s>"
        );
        let page =
            drawn(r#"<frame><chart r:id="chart"/></frame>"#, &[("chart", &chart)]).pages.remove(0);
        assert!(page.text.ends_with("\n\nChart: Pay"));
        page.structure.is_partial
    };
    assert_eq!(
        ["<f>Loans!B2</f>", "<f>[1]Old!B2</f>", "<numLit/>"].map(charted),
        [false, true, true]
    );
    let linked = drawn(r#"<pic><blipFill><blip r:link="far"/></blipFill></pic>"#, &[]);
    assert!(linked.pages[0].structure.is_partial);
}

#[test]
fn a_picture_goes_to_ocr() {
    let drawing = r#"<wsDr><pic><blipFill><blip r:embed="image"/></blipFill></pic></wsDr>"#;
    let file = relate(sheet(&row("", "Keys,5")), "a.xml", &[("drawing", drawing)]);
    let mut file = relate(file, "drawing", &[("image", "")]);
    file.iter_mut().find(|part| part.0 == "xl/image").unwrap().1 = scan();
    assert!(open(&file).lacked_ocr);
}

#[test]
fn tick_boxes_and_printed_headers_are_read() {
    let boxes = r#"<xml><shape><textbox><div>Paid</div></textbox>
        <ClientData ObjectType="Checkbox"><Checked>1</Checked></ClientData></shape>
        <shape><textbox>Sent</textbox><ClientData ObjectType="Checkbox"/></shape></xml>"#;
    let header = r#"<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;12&amp;KFF0000R&amp;&amp;D draft&amp;C&amp;A&amp;RPage &amp;P</oddHeader></headerFooter>"#;
    let file = relate(sheet(&(row("", "Keys,5") + header)), "a.xml", &[("vmlDrawing", boxes)]);
    assert_eq!(body(&open(&file)), "Keys | 5\n\n[x] Paid\n\n[ ] Sent\n\nR&D draft");
}

#[test]
fn merged_cells_that_would_repeat_past_the_limit_are_refused() {
    let wide = vec!["lease ".repeat(80); 20].join(",");
    let merges = ('B'..='U').map(|column| format!(r#"<mergeCell ref="{column}2:{column}9999"/>"#));
    let rows = row("", "1,2") + &row("", &format!("1,{wide}")) + &row("", "1").repeat(2000);
    let file = zipped(&sheet(&(rows + &String::from_iter(merges))));
    assert_eq!(read(file, "").err(), Some(DocumentError::PastLimit(Limit::TextGrowth)));
}
