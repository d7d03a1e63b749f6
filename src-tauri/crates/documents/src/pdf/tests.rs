use crate::{
    DocumentError, Limit, Rect, Source, extract,
    fixtures::{self, Pdf, prose, show},
    testing::{damage, read, read_locked, read_with_ocr, sources, texts},
};

const CLAUSE: &str = "The tenant shall pay the rent quarterly by bank transfer, and the landlord may \
    review it every five years. Any dispute goes before a jury in the city of Exeter, whose verdict \
    binds both sides. Notice must be given in writing, ninety days before the end of the term.";

fn text_of(pdf: Pdf) -> String {
    read(pdf.bytes(), "a.pdf").unwrap().pages.remove(0).text
}

/// A page in the font `/F1`, which has these entries.
fn in_font(font: &str, content: &str) -> Pdf {
    Pdf::default().page_with(content, &format!("/Font << /F1 << /Type /Font {font} >> >>"), "")
}

/// Helvetica, with a table that gives each code the character `shift` after it.
fn mislabelled(shift: u32, content: &str) -> Pdf {
    let mut pdf = Pdf::default();
    let table = format!(
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange \
         1 beginbfrange <21> <7e> <{:04x}> endbfrange endcmap",
        0x21 + shift
    );
    let table = pdf.stream("", table.as_bytes());
    let font = format!(
        "/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode {table} >> >>"
    );
    pdf.page_with(content, &font, "")
}

#[test]
fn pages_keep_their_order_and_an_empty_one_is_blank() {
    let read = read(fixtures::pdf(&[CLAUSE, "", "Fin: 950 €."]), "a.pdf").unwrap();
    assert_eq!(texts(&read), [CLAUSE, "", "Fin: 950 €."]);
    assert_eq!(sources(&read), [Source::Text, Source::Blank, Source::Text]);
    assert!(read.warnings.is_empty());
}

#[test]
fn a_words_rect_holds_its_ink_on_turned_and_cropped_pages() {
    for entries in ["", "/Rotate 90", "/Rotate 180", "/Rotate 270 /CropBox [50 300 400 750]"] {
        let bytes =
            Pdf::default().page_with(&show(100.0, 200.0, 24.0, "Tenancy"), "", entries).bytes();
        let page = read(bytes.clone(), "a.pdf").unwrap().pages.remove(0);
        let [Rect { x, y, width, height }] = page.layout.rects(0..7)[..] else {
            panic!("{entries}")
        };

        let png = extract::render(bytes, None, 1, 300).unwrap();
        let image = image::load_from_memory(&png).unwrap().into_luma8();
        let (across, down) = (image.width() as f32, image.height() as f32);
        let ink = image.enumerate_pixels().filter(|(.., pixel)| pixel[0] < 128);
        let (columns, rows): (Vec<_>, Vec<_>) = ink.map(|(x, y, _)| (x, y)).unzip();
        let span = |all: &[u32]| {
            [*all.iter().min().unwrap() as f32, *all.iter().max().unwrap() as f32 + 1.0]
        };
        let rect = [x * across, (x + width) * across, y * down, (y + height) * down];
        for (found, drawn) in rect.into_iter().zip([span(&columns), span(&rows)].concat()) {
            assert!((found - drawn).abs() < 3.5, "{entries}: {found} against {drawn}");
        }
        assert_eq!((image.width(), image.get_pixel(0, 0)[0]), (300, 255));
    }
}

#[test]
fn ligatures_are_expanded() {
    let font = "/Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [1 /fi /fl] >>";
    assert_eq!(
        text_of(in_font(font, "BT /F1 12 Tf 72 700 Td (\\001rst \\002oor) Tj ET")),
        "first floor"
    );
}

#[test]
fn a_font_that_is_not_embedded_keeps_its_words_whole() {
    let widths: String =
        (32..127).map(|code| if code % 2 == 0 { "380 " } else { "640 " }).collect();
    let font = format!(
        "/Subtype /TrueType /BaseFont /Unheard /Encoding /WinAnsiEncoding /FirstChar 32 /LastChar 126 /Widths [{widths}]"
    );
    assert_eq!(
        text_of(in_font(&font, &show(72.0, 100.0, 12.0, "minimum will fill it"))),
        "minimum will fill it"
    );
}

#[test]
fn vertical_japanese_is_read_downwards_and_from_the_right() {
    let font = "/Subtype /Type0 /BaseFont /Mincho /Encoding /UniJIS-UCS2-V /DescendantFonts [<< /Type /Font \
        /Subtype /CIDFontType0 /BaseFont /Mincho /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>]";
    let content = "BT /F1 12 Tf 500 700 Td <5bb68cc3> Tj -16 0 Td <657791d1> Tj ET";
    assert_eq!(text_of(in_font(font, content)), "家賃\n敷金");
}

#[test]
fn a_rule_parts_cells_that_stand_close() {
    let cells = show(72.0, 100.0, 10.0, "Rent") + &show(100.0, 100.0, 10.0, "950");
    assert_eq!(text_of(Pdf::default().page(&cells)), "Rent 950");
    assert_eq!(text_of(Pdf::default().page(&format!("96 685 m 96 705 l S {cells}"))), "Rent | 950");
}

#[test]
fn text_that_is_cropped_away_is_not_read() {
    let content = format!(
        "{} q 0 0 50 50 re W n {} Q",
        show(72.0, 100.0, 10.0, "Shown"),
        show(72.0, 200.0, 10.0, "Cut")
    );
    assert_eq!(
        text_of(Pdf::default().page(&(content + &show(700.0, 100.0, 10.0, "Off")))),
        "Shown"
    );
}

#[test]
fn form_values_follow_their_labels() {
    let labels = show(72.0, 100.0, 10.0, "Tenant")
        + &show(90.0, 140.0, 10.0, "Pets")
        + &show(90.0, 155.0, 10.0, "Parking");
    let fields = "/Annots [\
        << /Subtype /Widget /Rect [72 635 82 645] /FT /Btn /AS /Off >> \
        << /Subtype /Widget /Rect [150 688 300 702] /Parent << /FT /Tx /V <feff005a006f00eb> >> >> \
        << /Subtype /Widget /Rect [72 650 82 660] /FT /Btn /AS /Yes >> \
        << /Subtype /Widget /Rect [72 500 200 512] /FT /Tx /Ff 8192 /V (secret) >>]";
    assert_eq!(
        text_of(Pdf::default().page_with(&labels, "", fields)),
        "Tenant | Zoë\n\n[x] Pets\n[ ] Parking"
    );
}

#[test]
fn printed_labels_are_given_where_they_differ_from_the_number() {
    let mut pdf = (0..5).fold(Pdf::default(), |pdf, _| pdf.page(""));
    pdf.catalog =
        "/PageLabels << /Nums [0 << /S /r >> 2 << /S /D /St 3 >> 4 << /P (A-) /S /D >>] >>".into();
    let pages = read(pdf.bytes(), "a.pdf").unwrap().pages;
    let labels: Vec<_> = pages.iter().map(|page| page.label.as_deref()).collect();
    assert_eq!(labels, [Some("i"), Some("ii"), None, None, Some("A-1")]);
}

#[test]
fn a_locked_pdf_takes_its_password_and_one_with_only_an_owners_takes_none() {
    let locked = || fixtures::locked_pdf("sesame");
    assert_eq!(read_locked(locked(), None), Err(DocumentError::PasswordNeeded));
    assert_eq!(read_locked(locked(), Some("open")), Err(DocumentError::WrongPassword));
    assert_eq!(texts(&read_locked(locked(), Some("sesame")).unwrap()), [fixtures::LOCKED_TEXT]);
    for typed in [None, Some("anything")] {
        assert_eq!(
            texts(&read_locked(fixtures::locked_pdf(""), typed).unwrap()),
            [fixtures::LOCKED_TEXT]
        );
    }
}

#[test]
fn a_pdf_cut_anywhere_is_truncated_and_not_partly_read() {
    let whole = fixtures::pdf(&["One.", "Two."]);
    for cut in (1..whole.len() - 20).step_by(7) {
        assert_eq!(read(&whole[..cut], "a.pdf"), Err(DocumentError::Truncated), "cut at {cut}");
    }
    assert!(read([&whole[..], &[0; 5000]].concat(), "a.pdf").is_ok());
}

#[test]
fn a_page_whose_content_is_lost_is_unreadable_and_named() {
    let mut pdf = Pdf::default().page(&prose("One."));
    let garbage = pdf.stream("/Filter /FlateDecode", &[0xff; 200]);
    let bytes = pdf.page_with("", "", &format!("/Contents {garbage}")).bytes();
    let read = read(bytes, "a.pdf").unwrap();
    assert_eq!(sources(&read), [Source::Text, Source::Unreadable]);
    assert_eq!(read.warnings, ["No text could be read on page 2."]);
}

#[test]
fn too_many_pages_are_refused_by_name() {
    let pdf = (0..=crate::limits::MAX_PAGES)
        .fold(Pdf::default(), |pdf, _| pdf.page_with("", "/Font << >>", ""));
    assert_eq!(read(pdf.bytes(), "a.pdf"), Err(DocumentError::PastLimit(Limit::Pages)));
}

fn mixed() -> Vec<u8> {
    let stamp = show(72.0, 770.0, 9.0, "Exhibit 14");
    Pdf::default().page(&prose("Typed.")).scan("").scan(&stamp).picture(8, &[255; 64], "").bytes()
}

#[test]
fn ocr_is_decided_page_by_page_and_a_typed_stamp_does_not_hide_a_scan() {
    let read = read_with_ocr(mixed());
    let stamped = format!("{}\n\nExhibit 14", fixtures::SCANNED_TEXT);
    assert_eq!(
        texts(&read),
        ["Typed.", fixtures::SCANNED_TEXT, &stamped, ""],
        "{:?}",
        read.warnings
    );
    assert_eq!(sources(&read), [Source::Text, Source::Ocr, Source::Ocr, Source::Blank]);

    let [first_word] = read.pages[1].layout.rects(0..3)[..] else { panic!("not one line") };
    assert!(
        (first_word.x * 612.0 - 72.0).abs() < 4.0 && (first_word.y * 792.0 - 100.0).abs() < 6.0
    );
}

#[test]
fn without_ocr_scans_are_unreadable_and_the_warning_says_what_to_install() {
    let some = read(mixed(), "a.pdf").unwrap();
    assert_eq!(
        sources(&some),
        [Source::Text, Source::Unreadable, Source::Unreadable, Source::Blank]
    );
    assert_eq!(some.warnings[0], "No text could be read on pages 2-3.");
    assert!(some.warnings[1].contains("apt install tesseract-ocr"));

    let all = read(fixtures::scanned_pdf(), "a.pdf").unwrap();
    assert!(all.warnings[0].contains("scanned") && all.warnings[0].contains("tesseract-ocr"));
}

#[test]
fn a_picture_without_words_is_unreadable_and_not_blank() {
    let read = read_with_ocr(fixtures::picture_pdf());
    assert_eq!(sources(&read), [Source::Unreadable]);
    assert!(read.warnings[0].contains("scan"), "{:?}", read.warnings);
}

#[test]
fn a_scanners_own_text_layer_is_used() {
    let layer = format!("3 Tr {}", prose(CLAUSE));
    assert_eq!(text_of(Pdf::default().scan(&layer)), CLAUSE);
}

#[test]
fn a_garbage_text_layer_is_never_given_as_text() {
    for shift in [3, 0xe000] {
        let read = read(mislabelled(shift, &prose(CLAUSE)).bytes(), "a.pdf").unwrap();
        assert_eq!(sources(&read), [Source::Unreadable], "{:?}", texts(&read));
    }
    let read = read_with_ocr(mislabelled(3, &prose(CLAUSE)).bytes());
    assert_eq!((sources(&read), texts(&read)), (vec![Source::Ocr], vec![CLAUSE]));
}

#[test]
fn a_scan_on_its_side_is_read() {
    let content = format!("0 1 -1 0 740 60 cm {}", prose(&[CLAUSE; 2].join("\n")));
    let read = read_with_ocr(mislabelled(0xe000, &content).bytes());
    assert!(read.pages[0].text.contains("the landlord may review it every five years"), "{read:?}");
}

#[test]
fn rendering_refuses_a_page_that_is_not_there() {
    for page in [0, 2] {
        assert_eq!(
            extract::render(fixtures::pdf(&["One."]), None, page, 100),
            Err(DocumentError::NoSuchPage(page))
        );
    }
}

#[test]
fn damaged_pdfs_give_pages_or_an_error() {
    let whole = fixtures::pdf(&[CLAUSE, "Two."]);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        for page in
            read(damage(&whole, &mut random), "a.pdf").map(|read| read.pages).unwrap_or_default()
        {
            assert_eq!(page.text.is_empty(), page.source != Source::Text);
            assert!(page.layout.words().all(|(bytes, _)| page.text.get(bytes).is_some()));
        }
    }
}

#[test]
fn text_that_a_small_pdf_repeats_without_end_is_refused() {
    let long = "lease ".repeat(20_000);
    let past = |pdf: Pdf| match read(pdf.bytes(), "a.pdf") {
        Err(DocumentError::PastLimit(limit)) => limit,
        other => panic!("{:?}", other.map(|read| read.pages.len())),
    };

    let mut pdf = Pdf::default();
    let described =
        format!("/Span << /ActualText ({long}) >> BDC {} EMC", show(72.0, 72.0, 9.0, "a"));
    let form = pdf.stream("/Subtype /Form /BBox [0 0 612 792]", described.as_bytes());
    let resources = format!("/XObject << /X {form} >>");
    let on_each_page = (0..300).fold(pdf, |pdf, _| pdf.page_with("/X Do", &resources, ""));
    assert_eq!(past(on_each_page), Limit::TextGrowth);

    let mut pdf = Pdf::default();
    let value = pdf.object(format!("({long})"));
    let field = |at| format!("<< /FT /Tx /V {value} /Rect [0 {} 99 {}] >>", 2 * at, 2 * at + 1);
    let fields = format!("/Annots [{}]", (0..300).map(field).collect::<String>());
    assert_eq!(past(pdf.page_with("", "", &fields)), Limit::TextGrowth);

    let mut pdf = Pdf::default();
    let line = show(9.0, 72.0, 1.0, &"a".repeat(1000));
    let form = pdf.stream("/Subtype /Form /BBox [0 0 612 792]", line.as_bytes());
    let resources = format!("/XObject << /X {form} >>");
    assert_eq!(past(pdf.page_with(&"/X Do ".repeat(1001), &resources, "")), Limit::PageText);
}

#[test]
fn a_label_that_every_page_repeats_is_kept_short() {
    let mut pdf = Pdf::default().page(&prose(CLAUSE));
    pdf.catalog = format!("/PageLabels << /Nums [0 << /P ({}) >>] >>", "A".repeat(9000));
    assert_eq!(read(pdf.bytes(), "a.pdf").unwrap().pages[0].label, Some("A".repeat(80)));
}
