//! Formats that are ZIP files of XML.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    DocumentError, Extraction, Format, Limit, Source,
    testing::{damage, read, sources, texts},
};

pub(super) type Parts = Vec<(String, Vec<u8>)>;

pub(super) fn parts(parts: &[(&str, &str)]) -> Parts {
    parts.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect()
}

pub(super) fn zipped(parts: &Parts) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in parts {
        zip.start_file(
            path,
            SimpleFileOptions::default().compression_method(CompressionMethod::Deflated),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The name says nothing, so the format is found from the content.
pub(super) fn open(parts: &Parts) -> Extraction {
    read(zipped(parts), "download").unwrap()
}

fn labels(read: &Extraction) -> Vec<&str> {
    read.pages.iter().map(|page| page.label.as_deref().unwrap_or_default()).collect()
}

/// Each relation's id is its target.
pub(super) fn relations(all: &[(&str, &str)]) -> String {
    let one = |(kind, target): &(&str, &str)| {
        format!(r#"<Relationship Id="{target}" Type="x/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", all.iter().map(one).collect::<String>())
}

pub(super) fn office(main: &str, own: &[(&str, &str)]) -> Parts {
    let root = relations(&[("officeDocument", main)]);
    parts(&[&[("[Content_Types].xml", "<Types/>"), ("_rels/.rels", &root)], own].concat())
}

pub(super) fn docx(body: &str) -> Parts {
    let numbering = r#"<w:numbering><w:abstractNum w:abstractNumId="0">
        <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="Article %1"/></w:lvl>
        <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl>
        </w:abstractNum><w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#;
    let styles = r#"<w:styles><w:style w:styleId="Titre1"><w:name w:val="heading 1"/>
        <w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr></w:style></w:styles>"#;
    let related =
        [("styles", "styles.xml"), ("numbering", "numbering.xml"), ("footnotes", "notes.xml")];
    office(
        "word/document.xml",
        &[
            ("word/document.xml", &format!("<w:document><w:body>{body}</w:body></w:document>")),
            ("word/_rels/document.xml.rels", &relations(&related)),
            ("word/styles.xml", styles),
            ("word/numbering.xml", numbering),
            (
                "word/notes.xml",
                r#"<w:footnotes><w:footnote w:id="5"><w:p><w:r><w:t>Net.</w:t></w:r></w:p></w:footnote></w:footnotes>"#,
            ),
        ],
    )
}

pub(super) fn contract() -> Parts {
    let heading = |text: &str| {
        format!(
            r#"<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"#
        )
    };
    let clause = |runs: &str| {
        format!(
            r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="7"/></w:numPr></w:pPr>{runs}</w:p>"#
        )
    };
    let cell = |text: &str| format!("<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>");
    docx(&[
        heading("Rent"),
        clause(r#"<w:r><w:t>Pay </w:t></w:r><w:del><w:r><w:delText>900</w:delText></w:r></w:del><w:ins><w:r><w:t>950</w:t></w:r></w:ins><w:r><w:footnoteReference w:id="5"/></w:r>"#),
        clause("<w:r><w:t>Gas &amp; wa</w:t></w:r><w:r><w:t>ter</w:t></w:r>"),
        heading("Keys"),
        clause("<w:r><w:t>Two sets</w:t></w:r>"),
        format!("<w:tbl><w:tr>{}{}</w:tr></w:tbl>", cell("Door"), cell("2")),
    ].concat())
}

#[test]
fn a_docx_has_its_clause_numbers_notes_and_accepted_changes() {
    let read = open(&contract());
    let expected = [
        "Article 1 Rent\n\n1(a) Pay 950[1]\n1(b) Gas & water",
        "Article 2 Keys\n\n2(a) Two sets\n\nDoor | 2",
        "Footnotes\n\n[1] Net.",
    ];
    assert_eq!((read.format, texts(&read)), (Format::Docx, expected.to_vec()));
    assert_eq!(labels(&read), ["Article 1 Rent", "Article 2 Keys", "Footnotes"]);
    assert!(read.warnings[0].contains("tracked changes"));
}

#[test]
fn a_docx_of_pictures_is_unreadable_and_says_so() {
    let read = open(&docx("<w:p><w:r><w:drawing><a:blip/></w:drawing></w:r></w:p>"));
    assert_eq!(sources(&read), [Source::Unreadable]);
    assert!(read.warnings[0].starts_with("No text could be read"));
}

pub(super) fn deck() -> Parts {
    let shape = |kind: &str, text: &str| {
        format!(
            r#"<p:sp><p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"#
        )
    };
    let chart = r#"<c:chartSpace><c:ser><c:tx><c:v>Sales</c:v></c:tx><c:cat><c:pt idx="0"><c:v>May</c:v></c:pt><c:pt idx="1"><c:v>June</c:v></c:pt></c:cat>
        <c:val><c:pt idx="0"><c:v>12</c:v></c:pt></c:val></c:ser></c:chartSpace>"#;
    office(
        "ppt/deck.xml",
        &[
            (
                "ppt/deck.xml",
                r#"<p:presentation><p:sldIdLst><p:sldId id="1" r:id="s/b.xml"/><p:sldId id="2" r:id="s/a.xml"/></p:sldIdLst></p:presentation>"#,
            ),
            ("ppt/_rels/deck.xml.rels", &relations(&[("slide", "s/a.xml"), ("slide", "s/b.xml")])),
            (
                "ppt/s/a.xml",
                &format!("<p:sld>{}{}</p:sld>", shape("body", "Up"), shape("title", "Results")),
            ),
            (
                "ppt/s/_rels/a.xml.rels",
                &relations(&[("notesSlide", "../notes.xml"), ("chart", "/ppt/chart.xml")]),
            ),
            ("ppt/s/b.xml", "<p:sld/>"),
            ("ppt/chart.xml", chart),
            (
                "ppt/notes.xml",
                &format!("<p:notes>{}{}</p:notes>", shape("sldNum", "2"), shape("body", "Smile.")),
            ),
        ],
    )
}

#[test]
fn slides_keep_their_numbers_and_have_their_charts_and_notes() {
    let read = open(&deck());
    assert_eq!(texts(&read), ["", "Results\n\nUp\n\n| May | June\nSales | 12\n\nNotes:\n\nSmile."]);
    assert_eq!(labels(&read), ["Slide 1", "Slide 2"]);
}

pub(super) fn workbook() -> Parts {
    let sheet = r#"<worksheet><sheetData>
        <row><c r="B1" t="s"><v>0</v></c><c r="D1" t="inlineStr"><is><t>Due</t></is></c><c r="XFD1" t="str"><v>Paid</v></c></row>
        <row><c r="B2" s="1"><v>0.075</v></c><c r="D2" s="2"><v>45351</v></c><c r="XFD2" t="b"><v>1</v></c></row>
        <row><c r="B3"><f>B2*2</f></c><c r="XFD3" t="e"><v>#N/A</v></c></row></sheetData></worksheet>"#;
    let related =
        [("worksheet", "a.xml"), ("sharedStrings", "strings.xml"), ("styles", "styles.xml")];
    office(
        "xl/book.xml",
        &[
            (
                "xl/book.xml",
                r#"<workbook><sheets><sheet name="Loans" r:id="a.xml"/></sheets></workbook>"#,
            ),
            ("xl/_rels/book.xml.rels", &relations(&related)),
            ("xl/a.xml", sheet),
            (
                "xl/strings.xml",
                "<sst><si><r><t>Ra</t></r><r><t>te</t></r><rPh><t>x</t></rPh></si></sst>",
            ),
            (
                "xl/styles.xml",
                r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
            ),
        ],
    )
}

#[test]
fn a_sheet_shows_dates_and_percentages_in_their_own_columns() {
    let read = open(&workbook());
    assert_eq!(
        texts(&read),
        ["Loans\n\nRate | Due | Paid\n7.50% | 2024-02-29 | TRUE\n=B2*2 |  | #N/A"]
    );
    assert_eq!(labels(&read), ["Loans"]);
    assert!(read.warnings[0].contains("no saved result"));
}

pub(super) fn odt() -> Parts {
    let content = r#"<o:document-content><t:list-style s:name="L"><t:list-level-style-number t:level="1" s:num-format="i" s:num-suffix=")"/></t:list-style>
        <o:body><t:tracked-changes><t:p>Gone</t:p></t:tracked-changes><t:h>Rent</t:h>
        <t:list t:style-name="L"><t:list-item><t:p>Pay<t:s/><t:span>950</t:span></t:p></t:list-item>
        <t:list-item><t:p>Gas<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Metered.</t:p></t:note-body></t:note></t:p></t:list-item></t:list>
        </o:body></o:document-content>"#;
    parts(&[("mimetype", "application/vnd.oasis.opendocument.text"), ("content.xml", content)])
}

#[test]
fn an_odt_has_its_list_numbers_and_notes() {
    assert_eq!(texts(&open(&odt())), ["Rent\n\ni) Pay 950\nii) Gas[1]", "Notes\n\n[1] Metered."]);
}

pub(super) fn book() -> Parts {
    parts(&[
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", r#"<container><rootfile full-path="b/book.opf"/></container>"#),
        (
            "b/book.opf",
            r#"<package><item id="a" href="a.xhtml"/><item id="z" href="z%20z.xhtml"/><itemref idref="z"/><itemref idref="a"/></package>"#,
        ),
        ("b/a.xhtml", "<html><head><title/></head><body><h1>Two</h1><p>Last.</p></body></html>"),
        ("b/z z.xhtml", "<html><body><h1>One</h1><p>First.</p></body></html>"),
    ])
}

#[test]
fn a_book_follows_its_spine_and_a_protected_one_is_refused() {
    assert_eq!(texts(&open(&book())), ["One\n\nFirst.", "Two\n\nLast."]);

    let lock = parts(&[(
        "META-INF/encryption.xml",
        r#"<encryption><CipherReference URI="b/a.xhtml"/></encryption>"#,
    )]);
    assert_eq!(read(zipped(&[book(), lock].concat()), "a.epub"), Err(DocumentError::Protected));
}

#[test]
fn packages_past_a_limit_are_refused_by_name() {
    let nested = docx(&"<w:sdt>".repeat(1000));
    assert_eq!(read(zipped(&nested), "a.docx"), Err(DocumentError::PastLimit(Limit::Nesting)));

    // Each entry of the table of contents states its unpacked size 24 bytes in.
    let mut bomb = zipped(&contract());
    let entries: Vec<_> =
        (0..bomb.len()).filter(|&at| bomb[at..].starts_with(b"PK\x01\x02")).collect();
    for at in entries {
        bomb[at + 24..at + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    }
    assert_eq!(read(bomb, "a.docx"), Err(DocumentError::PastLimit(Limit::UnpackedSize)));
}

/// The package with one part replaced.
pub(super) fn with(mut parts: Parts, path: &str, text: &str) -> Parts {
    parts.iter_mut().find(|part| part.0 == path).unwrap().1 = text.into();
    parts
}

fn sheet_of(rows: &str) -> Parts {
    with(workbook(), "xl/a.xml", &format!("<worksheet>{rows}</worksheet>"))
}

#[test]
fn a_small_package_that_repeats_its_content_is_refused_whatever_does_the_repeating() {
    let long = "lease ".repeat(5000);
    let shared = sheet_of(&r#"<row><c t="s"><v>0</v></c></row>"#.repeat(1000));
    let shared = with(shared, "xl/strings.xml", &format!("<sst><si><t>{long}</t></si></sst>"));

    let code =
        format!(r#"<numFmts><numFmt numFmtId="164" formatCode='0"{}"'/></numFmts>"#, &long[..240]);
    let styles =
        format!(r#"<styleSheet>{code}<cellXfs><xf numFmtId="164"/></cellXfs></styleSheet>"#);
    let formatted =
        with(sheet_of(&"<row><c><v>1</v></c></row>".repeat(30_000)), "xl/styles.xml", &styles);

    let far = r#"<row><c r="XFD1"><v>1</v></c></row>"#.repeat(200);
    let sparse = sheet_of(&format!("<row>{}</row>{far}", "<c><v>1</v></c>".repeat(16_000)));

    let note = format!(
        r#"<w:notes><w:footnote w:id="5"><w:p><w:t>{long}</w:t></w:p></w:footnote></w:notes>"#
    );
    let marks = docx(&r#"<w:footnoteReference w:id="5"/>"#.repeat(1000));
    let noted = with(marks, "word/notes.xml", &note);

    let numbered = |lists: usize, items: usize| {
        let level = format!(r#"<w:lvl w:ilvl="0"><w:lvlText w:val="{long}"/></w:lvl>"#);
        let lists = r#"<w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num>"#.repeat(lists);
        let numbering = format!(
            r#"<w:n><w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>{lists}</w:n>"#
        );
        let item =
            r#"<w:p><w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr><w:t>a</w:t></w:p>"#;
        with(docx(&item.repeat(items)), "word/numbering.xml", &numbering)
    };

    let cells = |depth: usize, text: &str| {
        let open = r#"<table><table-cell number-columns-repeated="64">"#.repeat(depth);
        let close = "</table-cell></table>".repeat(depth);
        with(odt(), "content.xml", &format!("<d><body>{open}{text}{close}</body></d>"))
    };

    let series = r#"<c:ser><c:val><c:pt idx="65535"><c:v>1</c:v></c:pt></c:val></c:ser>"#;
    let charted = with(deck(), "ppt/chart.xml", &format!("<c>{}</c>", series.repeat(50)));

    let spine =
        format!(r#"<p><item id="a" href="a.xhtml"/>{}</p>"#, r#"<itemref idref="a"/>"#.repeat(400));
    let chapters = with(with(book(), "b/book.opf", &spine), "b/a.xhtml", &long);

    let cases = [
        ("a shared string", shared),
        ("a number format", formatted),
        ("empty cells", sparse),
        ("a footnote", noted),
        ("a list's marker", numbered(1, 1000)),
        ("a list's definition", numbered(1000, 1)),
        ("repeated cells", cells(2, &long[..3000])),
        ("repeated empty cells", cells(9, "")),
        ("a chart", charted),
        ("a chapter", chapters),
        ("compression", docx(&format!("<w:t>{}</w:t>", long.repeat(400)))),
    ];
    for (what, parts) in cases {
        let error = read(zipped(&parts), "").err();
        assert_eq!(error, Some(DocumentError::PastLimit(Limit::TextGrowth)), "{what}");
    }
    let padded = zipped(&docx(&" ".repeat(40_000_000)));
    assert_eq!(read(padded, "").err(), Some(DocumentError::PastLimit(Limit::UnpackedGrowth)));
}

#[test]
fn a_large_workbook_whose_rows_share_a_paragraph_is_read_whole() {
    let terms = "Payable within thirty days of the invoice. ".repeat(10);
    let row = |n| {
        format!(r#"<row r="{n}"><c r="A{n}"><v>{n}</v></c><c r="B{n}" t="s"><v>0</v></c></row>"#)
    };
    let sheet = sheet_of(&(1..=20_000).map(row).collect::<String>());
    let read = open(&with(sheet, "xl/strings.xml", &format!("<sst><si><t>{terms}</t></si></sst>")));
    assert!(texts(&read).concat().len() > 8_000_000);
    assert!(texts(&read).last().unwrap().contains("20000 | Payable"));
}

#[test]
fn a_cut_package_a_broken_part_and_a_plain_zip_each_get_their_cause() {
    let whole = zipped(&contract());
    assert_eq!(read(&whole[..whole.len() / 2], "a.docx"), Err(DocumentError::Truncated));
    assert_eq!(read(zipped(&docx("<w:p>")), "a.docx"), Err(DocumentError::Damaged(Format::Docx)));
    assert_eq!(read(zipped(&parts(&[("a.txt", "Hi")])), "a.zip"), Err(DocumentError::Unsupported));
}

#[test]
fn damaged_parts_give_pages_or_an_error() {
    let mut random = fastrand::Rng::with_seed(6);
    for whole in [contract(), deck(), workbook(), odt(), book()] {
        for _ in 0..150 {
            let mut parts = whole.clone();
            let part = &mut parts[random.usize(..whole.len())].1;
            *part = damage(part, &mut random);
            if let Ok(read) = read(zipped(&parts), "") {
                assert!(
                    read.pages.iter().any(|page| !page.text.is_empty())
                        || !read.warnings.is_empty()
                );
            }
        }
    }
}

#[test]
fn text_boxes_nested_to_the_limit_fit_the_stack() {
    let nest = |open: &str, close: &str, times| {
        open.repeat(times) + "<p><t>Deep</t></p>" + &close.repeat(times)
    };
    let word = docx(&nest("<p><pict><txbxContent>", "</txbxContent></pict></p>", 83));
    let frames = nest("<p><frame><text-box>", "</text-box></frame></p>", 83);
    let writer = with(odt(), "content.xml", &format!("<d><body>{frames}</body></d>"));
    let rich = format!(r"{{\rtf1{}Deep{}}}", r"{\shp{\shptxt ".repeat(127), "}}".repeat(127));
    for file in [zipped(&word), zipped(&writer), rich.into()] {
        assert_eq!(texts(&read(file, "").unwrap()), ["Deep"]);
    }
}
