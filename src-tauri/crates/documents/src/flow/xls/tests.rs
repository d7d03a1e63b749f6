use crate::{
    DocumentError, Extraction, Format,
    flow::binary_fixtures::{self, assert_survives_damage, compound, scan, stored_picture, words},
    testing::{blocks, read, texts},
};

fn record(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [words(&[kind, body.len() as u16]), body].concat()
}

fn string(text: &str) -> Vec<u8> {
    let units = Vec::from_iter(text.encode_utf16());
    [words(&[units.len() as u16]), vec![1], words(&units)].concat()
}

fn font(flags: u16, colour: u16, shift: u16, name: &str) -> Vec<u8> {
    let fields = words(&[200, flags, colour, 400, shift, 0, 0]);
    record(0x31, &[&fields, &[name.len() as u8, 0], name.as_bytes()])
}

/// Its styles by number: plain, a percentage, a date, struck, white, black on black, Symbol, blank.
/// Font 5 is raised.
fn shared() -> Vec<u8> {
    let fonts = [
        (0, 0x7fff, 0, "Arial"),
        (8, 8, 0, "Arial"),
        (0, 9, 0, "Arial"),
        (0, 8, 0, "Symbol"),
        (0, 8, 1, "Arial"),
    ];
    let styles = [
        (0, 0, 0),
        (0, 164, 0),
        (0, 14, 0),
        (1, 0, 0),
        (2, 0, 0),
        (0, 0, 1),
        (3, 0, 0),
        (0, 165, 0),
    ];
    let style = |(font, format, pattern): (u16, u16, u16)| {
        record(0xe0, &[&words(&[font, format, 0, 0, 0, 0, 0, 0, pattern << 10, 8])])
    };
    [
        fonts.map(|(flags, colour, shift, name)| font(flags, colour, shift, name)).concat(),
        record(0x41e, &[&words(&[164]), &string("0.0%")]),
        record(0x41e, &[&words(&[165]), &string(";;;")]),
        styles.map(style).concat(),
        // A string with a raised last digit, and one that goes on in wider units.
        record(0xfc, &[&[0; 8], &[6, 0, 8, 1, 0], b"1,2503", &words(&[5, 5]), &[5, 0, 0], b"Caf"]),
        record(0x3c, &[&[1], &words(&[0xe9, 0x20ac])]),
    ]
    .concat()
}

fn stream(version: u16, shared: &[u8], state: u8, sheet: &[u8]) -> Vec<u8> {
    let start = |kind| record(0x809, &[&words(&[version, kind])]);
    let name: &[u8] = if version == 0x600 { b"\x04\0Fair" } else { b"\x04Fair" };
    let book = |offset: usize| {
        let entry = record(0x85, &[&(offset as u32).to_le_bytes(), &[state, 0], name]);
        [&start(5), shared, &entry, &record(0x0a, &[])].concat()
    };
    [&book(book(0).len()), &start(0x10), sheet, &record(0x0a, &[])].concat()
}

fn file(name: &str, stream: &[u8]) -> Vec<u8> {
    compound(&[(name.into(), stream.into())])
}

fn open(records: &[Vec<u8>]) -> Extraction {
    read(file("Workbook", &stream(0x600, &shared(), 0, &records.concat())), "download").unwrap()
}

fn body(read: &Extraction) -> &str {
    texts(read)[0].strip_prefix("Fair\n\n").unwrap()
}

fn text(row: u16, column: u16, style: u16, text: &str) -> Vec<u8> {
    record(0x204, &[&words(&[row, column, style]), &string(text)])
}

fn number(row: u16, column: u16, style: u16, number: f64) -> Vec<u8> {
    record(0x203, &[&words(&[row, column, style]), &number.to_le_bytes()])
}

/// `SUM(A2:A3)*2`
fn formula(column: u16, result: [u8; 8]) -> Vec<u8> {
    let tokens =
        [&[0x25][..], &words(&[1, 2, 0xc000, 0xc000]), &[0x42, 1, 4, 0, 0x1e, 2, 0, 5]].concat();
    record(6, &[&words(&[0, column, 0]), &result, &words(&[0, 0, 0, tokens.len() as u16]), &tokens])
}

fn values() -> Vec<Vec<u8>> {
    vec![
        number(0, 0, 1, 0.075),
        record(0x27e, &[&words(&[0, 1, 2]), &(45351 << 2 | 2_i32).to_le_bytes()]),
        record(
            0xbd,
            &[&words(&[0, 2, 0]), &(-1250 << 2 | 3_i32).to_le_bytes(), &words(&[0, 0, 0x3ff8, 3])],
        ),
        record(0xfd, &[&words(&[0, 4, 0, 0, 0])]),
        record(0xfd, &[&words(&[0, 5, 0, 1, 0])]),
        record(0x205, &[&words(&[0, 6, 0]), &[7, 1]]),
        formula(7, [0, 0, 0, 0, 0, 0, 255, 255]),
        record(0x207, &[&string("due")]),
        formula(8, [1, 0, 1, 0, 0, 0, 255, 255]),
        formula(9, [0; 8]),
    ]
}

#[test]
fn each_kind_of_value_reads_as_excel_shows_it() {
    let read = open(&values());
    assert_eq!(read.format, Format::Xls);
    assert_eq!(
        body(&read),
        "7.5% | 2024-02-29 | -12.5 | 1.5 | 1,250^3 | Café€ | #DIV/0! | due | TRUE | 0"
    );
}

#[test]
fn formulas_that_all_lack_a_result_are_shown_unless_excel_calculated_them() {
    let formulas = [formula(0, [0; 8]), formula(1, [3, 0, 0, 0, 0, 0, 255, 255])];
    assert_eq!(body(&open(&formulas)), "=SUM(A2:A3)*2 | =SUM(A2:A3)*2");
    assert_eq!(body(&open(&[formulas.concat(), record(0x1c1, &[])])), "0");
}

#[test]
fn styles_rows_columns_and_sheets_strike_and_hide() {
    let styled = [(3, "30"), (4, "white"), (5, "secret"), (6, "m"), (7, "blank")];
    let read = open(&Vec::from_iter((0..).zip(styled).map(|(at, it)| text(0, at, it.0, it.1))));
    assert_eq!(body(&read), "~~30~~ | [hidden: white] | [redacted] | µ | [hidden: blank]");
    assert!(read.warnings[0].contains("blacked out"));

    let laid_out = open(&[
        record(0x7d, &[&words(&[2, 2, 900, 0, 1, 0])]),
        record(0x208, &[&words(&[2, 0, 0, 255, 0, 0, 0x20, 0])]),
        [text(0, 0, 0, "Region"), text(0, 1, 0, "Sales"), text(0, 2, 0, "Cost")].concat(),
        text(1, 0, 0, "North"),
        [1, 2, 3].map(|row| number(row, 1, 0, row.into())).concat(),
        record(0xe5, &[&words(&[1, 1, 3, 0, 0])]),
    ]);
    let rows = "Region | Sales | [hidden: Cost]\nNorth | 1\nNorth | [hidden: 2]\nNorth | 3";
    assert_eq!(body(&laid_out), rows);

    let hidden = file("Workbook", &stream(0x600, &shared(), 2, &text(0, 0, 0, "Old")));
    assert_eq!(
        texts(&self::read(hidden, "").unwrap()),
        ["[hidden: Fair (hidden sheet)]\n\n[hidden: Old]"]
    );
}

/// A shape over B1, with one property.
fn object(kind: u16, id: u16, property: [u16; 3], text: &str) -> Vec<u8> {
    let parts = [
        words(&[0x13, 0xf00b, 6, 0]),
        words(&property),
        words(&[0, 0xf010, 18, 0, 0, 1, 0, 0, 0, 2, 0, 1, 0]),
        words(&[0, 0xf011, 0, 0]),
    ]
    .concat();
    let length = text.len() as u16;
    [
        record(0xec, &[&words(&[0xf, 0xf004, parts.len() as u16, 0]), &parts]),
        record(0x5d, &[&words(&[0x15, 6, kind, id, 0, 0x12, 2, 1])]),
        record(0x1b6, &[&words(&[0, 0, 0, 0, 0, length, 0, 0, 0])]),
        if text.is_empty() { Vec::new() } else { record(0x3c, &[&[0], text.as_bytes()]) },
    ]
    .concat()
}

fn drawings() -> Vec<Vec<u8>> {
    vec![
        text(0, 0, 0, "Paint"),
        number(0, 1, 0, 480.0),
        object(0x19, 1, [0; 3], "No scaffolding."),
        object(6, 2, [0; 3], "In thousands"),
        object(0x0b, 3, [0; 3], "Paid"),
        record(0x809, &[&words(&[0x600, 0x20])]),
        number(5, 5, 0, 999.0),
        record(0x100d, &[&[0, 0, 5, 0], b"Costs"]),
        record(0x0a, &[]),
        record(0x1c, &[&words(&[0, 1, 0, 1]), &string("Ann")]),
    ]
}

#[test]
fn notes_text_boxes_tick_boxes_and_charts_are_read() {
    let read = open(&drawings());
    assert_eq!(
        body(&read),
        "Paint | 480\n\nChart: Costs\n\nIn thousands\n\n[x] Paid\n\nAnn: On B1 (Paint: 480): No scaffolding."
    );
    assert!(blocks(&read.pages[0]).last().unwrap().starts_with("Comment {Ann:}"));
    assert!(!read.pages[0].structure.is_partial);
}

#[test]
fn a_black_box_takes_out_what_it_covers_and_a_missing_picture_is_unread() {
    let cells = [text(0, 0, 0, "Ann"), number(0, 1, 0, 4417.0)].concat();
    assert_eq!(body(&open(&[cells.clone(), object(2, 1, [0x181, 0, 0], "")])), "Ann | [redacted]");
    assert!(open(&[cells, object(8, 1, [0x4104, 1, 0], "")]).pages[0].structure.is_partial);
}

#[test]
fn a_picture_goes_to_ocr_though_it_is_cut_into_several_records() {
    let store = binary_fixtures::record(0xf001, 1, &[stored_picture(scan())]);
    let group = binary_fixtures::record(0xf000, 0, &[store]);
    let parts = group.chunks(500).enumerate();
    let parts = parts.flat_map(|(at, part)| record(if at == 0 { 0xeb } else { 0x3c }, &[part]));
    let shared = [shared(), parts.collect()].concat();
    let sheet = [text(0, 0, 0, "Ann"), object(8, 1, [0x4104, 1, 0], "")].concat();
    assert!(read(file("Workbook", &stream(0x600, &shared, 0, &sheet)), "").unwrap().lacked_ocr);
}

#[test]
fn a_workbook_of_excel_95_is_read_in_its_code_page() {
    let shared = [
        record(0x42, &[&words(&[1251])]),
        record(0x41e, &[&words(&[164]), b"\x020%"]),
        record(0xe0, &[&words(&[0, 164, 0, 0, 0, 0, 0, 0])]),
    ];
    let cells = [record(0x204, &[&words(&[0, 0, 0, 2]), b"\xe4\xe0"]), number(0, 1, 0, 0.5)];
    let old = file("Book", &stream(0x500, &shared.concat(), 0, &cells.concat()));
    assert_eq!(body(&read(old, "a.xls").unwrap()), "да | 50%");
}

#[test]
fn a_locked_or_cut_workbook_is_refused_and_a_damaged_one_gives_pages_or_an_error() {
    let outcome = |stream: &[u8]| read(file("Workbook", stream), "a.xls");
    assert_eq!(outcome(&stream(0x600, &record(0x2f, &[]), 0, &[])), Err(DocumentError::Protected));
    let whole = stream(0x600, &shared(), 0, &[values(), drawings()].concat().concat());
    assert_eq!(outcome(&whole[..whole.len() - 9]), Err(DocumentError::Damaged(Format::Xls)));
    assert_survives_damage(&vec![("Workbook".into(), whole)]);
}
