//! A PDF reads as a person sees it.

use carrel_text::Position;

use crate::{
    Extraction, Source,
    fixtures::{self, Pdf, prose, show},
    testing::{blocks, read, read_with_ocr, sources, stretches, texts},
};

/// In 10-point Courier each character is 6 points wide, so that marks can be placed by counting.
const RESOURCES: &str = "/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Courier \
    /Encoding /WinAnsiEncoding >> /S << /Type /Font /Subtype /Type1 /BaseFont /Symbol >> >> \
    /ExtGState << /Clear << /ca 0 >> /Faint << /ca 0.3 >> /Marker << /BM /Multiply >> >>";

/// Its baseline is at 700, and "30" runs from 160 to 172.
fn notice() -> String {
    show(100.0, 92.0, 10.0, "Notice is 30 days.")
}

fn open(content: &str, annotations: &str) -> Extraction {
    let pdf = Pdf::default().page_with(content, RESOURCES, &format!("/Annots [{annotations}]"));
    read(pdf.bytes(), "a.pdf").unwrap()
}

fn text(content: &str) -> String {
    open(content, "").pages.remove(0).text
}

/// Lines of Courier, 14 points apart.
fn typed(lines: &[&str]) -> String {
    (0_u8..)
        .zip(lines)
        .map(|(at, line)| show(100.0, 92.0 + 14.0 * f32::from(at), 10.0, line))
        .collect()
}

#[test]
fn a_line_through_words_strikes_them_however_it_is_drawn() {
    let strike_out = "<< /Subtype /StrikeOut /Rect [150 690 180 712] \
                      /QuadPoints [160 708 172 708 160 698 172 698] >>";
    for (mark, annotation) in [
        ("160 703 m 172 703 l S", ""),
        ("1 0 0 rg 160 702.5 12 0.6 re f", ""),
        ("160 702.2 12 0.4 re 160 703.6 12 0.4 re f", ""),
        ("159 703 m 163 703.5 168 702.6 173 703.2 c S", ""),
        ("", strike_out),
        ("", "<< /Subtype /Line /Rect [150 690 180 712] /L [160 703 172 703] >>"),
    ] {
        let read = open(&(notice() + mark), annotation);
        assert_eq!(texts(&read), ["Notice is ~~30~~ days."], "{mark}{annotation}");
        assert_eq!(stretches(&read.pages[0]), ["Struck 30"]);
    }
    let replaced = show(100.0, 92.0, 10.0, "Notice is 3060 days.") + "160 703 m 172 703 l S";
    assert_eq!(text(&replaced), "Notice is ~~30~~60 days.");
    let turned =
        Pdf::default().page_with(&(notice() + "100 703 m 208 703 l S"), RESOURCES, "/Rotate 90");
    assert_eq!(texts(&read(turned.bytes(), "a.pdf").unwrap()), ["~~Notice is 30 days.~~"]);
}

#[test]
fn underlines_rules_shading_and_highlights_change_nothing() {
    for (under, over) in [
        ("", "160 698.5 m 172 698.5 l S"),
        ("", "90 696 130 15 re S"),
        ("0.8 g 90 696 130 15 re f 0 g", ""),
        ("0.7 G 20 703 m 590 703 l S", ""),
        ("100 703 m 208 703 l S 1 g 95 696 120 14 re f 0 g", ""),
        ("", "/Marker gs 1 1 0 rg 160 697 12 12 re f"),
        ("", "/Faint gs 160 697 12 12 re f"),
        ("0 0 0.4 rg 90 696 130 15 re f 1 g", ""),
        ("0 0 0.4 rg 80 690 m 230 690 l 220 715 l 90 715 l f 1 g", ""),
        ("", "50 650 300 100 re 60 660 280 80 re f*"),
    ] {
        let read = open(&format!("{under} {} {over}", notice()), "");
        assert_eq!(texts(&read), ["Notice is 30 days."], "{under}{over}");
        assert!(read.warnings.is_empty(), "{under}{over}");
    }
}

#[test]
fn redacted_text_is_left_out_and_the_user_is_told_that_the_file_holds_it() {
    let black_picture = "q 14 0 0 12 159 697 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 00> EI Q";
    for (under, over, annotation) in [
        ("", "159 697 14 12 re f", ""),
        ("159 697 14 12 re f", "", ""),
        ("", "159 697 14 12 re 400 100 9 9 re f", ""),
        ("", "12 w 159 703 m 173 703 l S", ""),
        ("", "/Marker gs 159 697 14 12 re f", ""),
        ("", black_picture, ""),
        ("", "", "<< /Subtype /Square /Rect [159 697 173 709] /IC [0 0 0] >>"),
        ("", "", "<< /Subtype /Redact /Rect [159 697 173 709] /Contents (30) >>"),
        ("", "", "<< /Subtype /Highlight /Rect [159 697 173 709] /C [0] /Contents (30) >>"),
    ] {
        let read = open(&format!("{under} {} {over}", notice()), annotation);
        assert_eq!(texts(&read), ["Notice is [redacted] days."], "{under}{over}{annotation}");
        assert!(read.warnings[0].starts_with("The file still holds"), "{:?}", read.warnings);
    }
}

#[test]
fn a_scanners_text_is_left_out_where_the_scan_is_blacked_out() {
    let mut pixels = vec![255; 612 * 792];
    (82..96).for_each(|y| pixels[y * 612 + 98..y * 612 + 131].fill(0));
    let layer = format!("3 Tr {}", show(100.0, 92.0, 10.0, "Secret witness"));
    let rest = show(100.0, 300.0, 4.0, &"and so the story goes on ".repeat(9));
    let read =
        read(Pdf::default().picture(612, &pixels, &(layer + &rest)).bytes(), "a.pdf").unwrap();
    assert!(read.pages[0].text.starts_with("[redacted] witness"), "{:?}", texts(&read));
}

#[test]
fn text_that_no_one_can_see_is_left_out() {
    let secret = |size| show(100.0, 200.0, size, "Pay nothing.");
    for hidden in [
        format!("1 g {}", secret(10.0)),
        format!("3 Tr {}", secret(10.0)),
        format!("/Clear gs {}", secret(10.0)),
        format!("1 1 0 rg 90 580 200 30 re f {}", secret(10.0)),
        format!("{} 1 g 90 580 200 30 re f", secret(10.0)),
        format!("{} 1 g 80 570 m 300 570 l 290 620 l 90 620 l f", secret(10.0)),
        secret(0.5),
    ] {
        let read = open(&(notice() + &hidden), "");
        assert_eq!(texts(&read), ["Notice is 30 days."], "{hidden}");
        assert!(read.warnings[0].contains("page 1 that is covered"), "{:?}", read.warnings);
    }
    let overtyped = notice() + "1 g 159 697 14 12 re f 0 g " + &show(160.0, 92.0, 10.0, "60");
    assert_eq!(text(&overtyped), "Notice is 60 days.");
    let askew = notice() + "1 g 156 697 19 12 re f 0 g " + &show(155.0, 92.0, 10.0, "120");
    assert_eq!(text(&askew), "Notice is 120 days.");
}

#[test]
fn marks_stay_apart_from_their_numbers_and_an_ordinal_is_one_word() {
    let set = |runs: &str| text(&format!("BT 100 700 Td /F1 10 Tf {runs} ET"));
    assert_eq!(
        set("(4.5 x 10) Tj /F1 8 Tf 5.5 Ts (-9) Tj /F1 10 Tf 0 Ts (/L) Tj"),
        "4.5 x 10^-9/L"
    );
    assert_eq!(set("(5) Tj /F1 7 Tf 4 Ts (12) Tj"), "5^12");
    assert_eq!(set("(Pay 640) Tj 4 Ts (2) Tj"), "Pay 640^2");
    assert_eq!(set("(Pay 640) Tj /F1 7 Tf 4 Ts (a) Tj"), "Pay 640^a");
    assert_eq!(set("(Base 101) Tj /F1 7 Tf -2 Ts (2) Tj"), "Base 101_2");
    let ordinal = "(the 15) Tj /F1 6 Tf 5 Ts [-300 (t) -250 (h)] TJ /F1 10 Tf 0 Ts ( day) Tj";
    assert_eq!(set(ordinal), "the 15th day");
}

#[test]
fn a_stacked_fraction_is_written_in_its_line_and_a_sums_rule_makes_none() {
    let halves =
        show(160.0, 87.0, 8.0, "3") + &show(160.0, 98.0, 8.0, "8") + "159.5 702.5 6 0.4 re f";
    let around = |before| show(100.0, 92.0, 10.0, before) + &show(171.0, 92.0, 10.0, "of it.");
    assert_eq!(text(&(around("Each pays") + &halves)), "Each pays 3/8 of it.");
    assert_eq!(text(&(around("Each has 2") + &halves)), "Each has 2 3/8 of it.");
    let sum = typed(&["Rent      30", "Total     30"]) + "160 697 m 172 697 l S";
    assert_eq!(text(&sum), "Rent | 30\nTotal | 30");
}

#[test]
fn a_name_and_its_amounts_are_one_column_however_they_are_aligned() {
    let table = typed(&[
        "Area     Shop   Sales",
        "West     Mill            410",
        "East     Quay Road       385",
    ]);
    assert_eq!(text(&table), "Area | Shop | Sales\nWest | Mill | 410\nEast | Quay Road | 385");
}

#[test]
fn bold_type_that_repeats_a_few_glyphs_at_a_time_is_read_once() {
    let bold =
        |x: f32, piece| [0.0, 0.3, 0.15].map(|hair| show(x + hair, 92.0, 10.0, piece)).concat();
    assert_eq!(text(&(bold(100.0, "1,") + &bold(112.0, "277") + &bold(130.0, ".00"))), "1,277.00");
}

#[test]
fn symbols_read_as_they_show_and_an_unknown_glyph_is_marked() {
    let micro = "BT 100 700 Td /F1 10 Tf (50 ) Tj /S 10 Tf (m) Tj /F1 10 Tf (g) Tj ET";
    assert!(["50 µg", "50 μg"].contains(&&*text(micro)));

    let private = |font: &str, codes: &str, shown: &str| {
        let mut pdf = Pdf::default();
        let table =
            format!("begincmap 1 begincodespacerange <00> <ff> endcodespacerange {codes} endcmap");
        let table = pdf.stream("", table.as_bytes());
        let font = format!(
            "/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /{font} /ToUnicode {table} >> >>"
        );
        read(pdf.page_with(&show(100.0, 92.0, 10.0, shown), &font, "").bytes(), "a.pdf").unwrap()
    };
    let read = private("Symbol", "2 beginbfchar <b3> <f0b3> <6d> <f06d> endbfchar", "³ 18m");
    assert_eq!(texts(&read), ["≥ 18µ"]);
    let read = private(
        "Helvetica /Encoding /WinAnsiEncoding",
        "1 beginbfchar <96> <e001> endbfchar",
        "Change –5",
    );
    assert_eq!((texts(&read), read.warnings.len()), (vec!["Change −5"], 0));
    let read = private(
        "Helvetica /Encoding /WinAnsiEncoding",
        "1 beginbfchar <b5> <e002> endbfchar",
        "Give 50 µg",
    );
    assert_eq!(texts(&read), ["Give 50 \u{fffd}g"]);
    assert!(read.pages[0].structure.is_partial);
}

#[test]
fn drawn_tick_boxes_are_read_and_a_charts_key_is_none() {
    let labels = typed(&["  Pets", "  Parking", "  Storage", "  Garden"]);
    let boxes = "100 699 8 8 re S 100 685 8 8 re S 101 689 m 103 686 l 109 695 l S \
                 100 671 8 8 re S 102 673 4 4 re f 100 657 8 8 re S ";
    let crossed = show(101.0, 134.0, 9.0, "X");
    assert_eq!(
        text(&(labels + boxes + &crossed)),
        "[ ] Pets\n[x] Parking\n[x] Storage\n[x] Garden"
    );
    assert_eq!(text(&(typed(&["  Sales"]) + "1 0 0 rg 100 699 8 8 re B")), "Sales");
}

#[test]
fn an_empty_cell_keeps_its_column_and_a_header_goes_on_to_the_next_page() {
    let first = typed(&[
        "Amounts in thousands",
        "Item         Paid out     Paid in",
        "Seeds          120.00",
        "Sale                       340.00",
    ]);
    let second = typed(&["Gift                        50.00", "Fair                        75.00"]);
    let pdf = Pdf::default().page_with(&first, RESOURCES, "").page_with(&second, RESOURCES, "");
    let read = read(pdf.bytes(), "a.pdf").unwrap();
    assert!(read.pages[0].text.ends_with("Seeds | 120.00\nSale |  | 340.00"), "{:?}", texts(&read));
    let page = &read.pages[1];
    assert_eq!(page.text, "Item | Paid out | Paid in\nGift |  | 50.00\nFair |  | 75.00");
    assert_eq!(
        blocks(page)[..3],
        ["Table in thousands", "# 0:Item 1:Paid out 2:Paid in", "- 0:Gift 2:50.00"]
    );
    let placed: Vec<&str> = page.layout.words().map(|(bytes, _)| &page.text[bytes]).collect();
    assert_eq!(placed, ["Gift", "50.00", "Fair", "75.00"]);
}

#[test]
fn a_merged_cell_gives_its_value_to_each_row() {
    let cells = typed(&[
        "Region    Shop     Sales",
        "          Mill        12",
        "          Quay        15",
    ]);
    let rules = "95 668 155 42 re S 150 668 m 150 710 l S 200 668 m 200 710 l S \
                 95 696 m 250 696 l S 150 682 m 250 682 l S ";
    assert_eq!(
        text(&(cells + rules + &show(100.0, 113.0, 10.0, "Far N."))),
        "Region | Shop | Sales\nFar N. | Mill | 12\nFar N. | Quay | 15"
    );
}

#[test]
fn margin_numbers_name_lines_and_a_tables_own_numbers_stay() {
    let read = open(
        &typed(&[
            " 7 Q. Did you see the lorry leave the yard",
            " 8 before the gate was locked at about",
            " 9 10 in the evening on that same Friday?",
            "10 A. I did, and it was loaded with some",
            "11 of the timber from the old boathouse.",
        ]),
        "",
    );
    let page = &read.pages[0];
    assert!(
        page.text.contains("yard before the gate was locked at about 10 in the"),
        "{}",
        page.text
    );
    let at = page.text.find("of the timber").unwrap();
    let landmark = page.structure.landmarks.iter().rfind(|landmark| landmark.at <= at).unwrap();
    assert_eq!((landmark.at, landmark.position), (at, Position::Line(11)));

    let parts = [
        "1   Bolt     40",
        "2   Nut      40",
        "3   Washer   80",
        "4   Pin       2",
        "5   Clip      9",
    ];
    assert!(text(&typed(&parts)).starts_with("1 | Bolt | 40\n2 | Nut"));
}

#[test]
fn comments_follow_their_page_and_name_their_authors() {
    let notes = "<< /Subtype /Text /Rect [300 700 320 720] /T (Ann) /Contents (Ask for\\r60.) >> \
                 << /Subtype /Link /Rect [100 700 120 710] /Contents (A link) >> \
                 << /Subtype /Highlight /Rect [160 697 172 709] /C [1 1 0] /Contents (Too short) >>";
    let page = open(&notice(), notes).pages.remove(0);
    assert_eq!(
        blocks(&page),
        [
            "Paragraph Notice is 30 days.",
            "Comment {Comment by Ann:} Ask for 60.",
            "Comment {Comment:} Too short"
        ]
    );
}

#[test]
fn attached_files_follow_as_pages_and_one_that_fails_is_named() {
    let mut pdf = Pdf::default();
    let mut file = |name: &str, bytes: &[u8]| {
        let stream = pdf.stream("", bytes);
        pdf.object(format!("<< /UF ({name}) /EF << /F {stream} >> >>"))
    };
    let lease = file("<0>lease.pdf", &fixtures::pdf(&["One.", "Two."]));
    let (broken, note) = (file("plan.pdf", b"%PDF-1.7"), file("note.txt", b"Ring Ann."));
    pdf.catalog = format!(
        "/Names << /EmbeddedFiles << /Kids [<< /Names [(a) {lease} (b) {broken}] >>] >> >>"
    );
    let pinned = |file| format!("<< /Subtype /FileAttachment /Rect [0 0 9 9] /FS {file} >>");
    let annotations = format!("/Annots [{} {}]", pinned(note), pinned(lease));
    let read = read(pdf.page_with(&prose("Cover."), "", &annotations).bytes(), "a.pdf").unwrap();
    assert_eq!(texts(&read), ["Cover.", "One.", "Two.", "", "Ring Ann."]);
    assert_eq!(
        (read.pages[2].number, read.pages[2].label.as_deref()),
        (3, Some("lease.pdf, page 2"))
    );
    assert!(read.warnings[1].starts_with("In the attachment plan.pdf: This file is truncated"));
}

#[test]
fn a_picture_of_text_on_a_page_of_text_is_read_or_leaves_the_page_partly_read() {
    let mut pdf = Pdf::default();
    let strip = &fixtures::lettering(fixtures::SCANNED_TEXT)[612 * 80..612 * 140];
    let entries = "/Subtype /Image /Width 612 /Height 60 /ColorSpace /DeviceGray \
                   /BitsPerComponent 8 /Interpolate true";
    let resources = format!("/XObject << /X {} >>", pdf.stream(entries, strip));
    let above = prose(&"The clerk wrote it down as follows. ".repeat(6));
    let content =
        format!("{above} {} 612 0 0 60 0 500 cm /X Do", show(72.0, 400.0, 11.0, "The end."));
    let bytes = pdf.page_with(&content, &resources, "").bytes();

    let with = read_with_ocr(bytes.clone());
    let ending = format!("follows.\n\n{}\n\nThe end.", fixtures::SCANNED_TEXT);
    assert!(with.pages[0].text.ends_with(&ending), "{:?}", texts(&with));
    assert_eq!((sources(&with), with.warnings.len()), (vec![Source::Text], 0));
    let without = read(bytes, "a.pdf").unwrap();
    assert!(without.pages[0].structure.is_partial && without.lacked_ocr);
}

#[test]
fn a_formula_whose_layout_is_lost_is_warned_of_and_a_sign_by_itself_is_not() {
    let warns =
        |content: String| open(&content, "").warnings.concat().contains("formula on page 1");
    let sign = |code: &str| {
        format!("BT /S 10 Tf 100 700 Td <{code}> Tj ET ") + &show(109.0, 92.0, 10.0, "ab")
    };
    assert!(warns(sign("E5") + &show(100.0, 101.0, 6.0, "i")));
    assert!(warns(sign("D6") + "0.4 w 105.5 709 m 121 709 l S"));
    assert!(!warns(sign("E5")) && !warns(sign("D6")));
}

/// Each page has prose, and a picture of its own that is drawn with this width and height.
fn pictured(sizes: &[&str]) -> Vec<bool> {
    let pixels = fixtures::lettering("THE TENANT");
    let rows = pixels.chunks(612).skip(80).take(60);
    let strip = Vec::from_iter(rows.flat_map(|row| &row[40..280]).copied());
    let mut pdf = Pdf::default();
    for (at, size) in sizes.iter().enumerate() {
        let entries = format!(
            "/Subtype /Image /Name /Copy{at} /Width 240 /Height 60 /ColorSpace /DeviceGray /BitsPerComponent 8"
        );
        let picture = pdf.stream(&entries, &strip);
        let content = prose(&"The totals are shown below. ".repeat(8))
            + &format!("q {size} 72 300 cm /P Do Q");
        pdf = pdf.page_with(&content, &format!("{RESOURCES} /XObject << /P {picture} >>"), "");
    }
    // With no OCR, a page is partly read if one of its pictures was to be read.
    read(pdf.bytes(), "a.pdf").unwrap().pages.iter().map(|it| it.structure.is_partial).collect()
}

#[test]
fn a_picture_that_is_stored_anew_for_each_page_is_read_once() {
    assert_eq!(pictured(&["240 0 0 60"; 2]), [true, false]);
}

#[test]
fn a_small_picture_is_read_if_it_has_the_shape_of_a_word() {
    assert_eq!(pictured(&["60 0 0 15", "40 0 0 40"]), [true, false]);
}
