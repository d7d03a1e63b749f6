use std::io::Write;

use crate::{
    DocumentError, Extraction, Format,
    fixtures::SCANNED_TEXT,
    flow::{binary_fixtures::*, doc::tests::Doc, packaged_tests::zipped},
    testing::{blocks, read, read_with_ocr, stretches, texts},
};

const TITLE: u32 = 0;
const POINTS: u32 = 1;
const OTHER: u32 = 4;
const UNFILLED: (u16, u32) = (0x1bf, 0x10_0000);
const PLAIN: &[u8] = &[0; 4];

/// Each run comes with its mask and fields.
fn text(kind: u32, runs: &[(&str, &[u8])]) -> Vec<u8> {
    let all: String = runs.iter().map(|run| run.0).collect();
    let length = |text: &str| text.encode_utf16().count() as u32;
    let mut formatting = vec![longs(&[length(&all) + 1]), vec![0; 6]];
    formatting
        .extend(runs.iter().map(|(text, fields)| [&longs(&[length(text)])[..], fields].concat()));
    [
        record(0x0f9f, 0, &[longs(&[kind])]),
        record(0x0fa0, 0, &[wide(&all)]),
        record(0x0fa1, 0, &formatting),
    ]
    .concat()
}

fn boxed(kind: u32, words: &str) -> Vec<u8> {
    shape(1, &[UNFILLED], &[], &[record(0xf00d, 0, &[text(kind, &[(words, PLAIN)])])])
}

fn extension(records: &[Vec<u8>]) -> Vec<u8> {
    record(0x1388, 0, &[record(0x138a, 0, &[record(0x138b, 0, records)])])
}

fn group(properties: &[(u16, u32)], shapes: &[Vec<u8>]) -> Vec<u8> {
    record(0xf003, 0, &[shape(0, properties, &[], &[]), shapes.concat()])
}

/// On white. `notes` is the id of its notes.
fn slide(notes: u32, shapes: &[Vec<u8>], more: &[Vec<u8>]) -> Vec<u8> {
    let drawing =
        record(0xf002, 0, &[group(&[], shapes), shape(9, &[(0x181, 0xff_ffff)], &[], &[])]);
    record(
        0x03ee,
        0,
        &[
            record(0x03ef, 0, &[longs(&[0, 0, 0, 0, notes, 0])]),
            record(0x040c, 0, &[drawing]),
            more.concat(),
        ],
    )
}

/// A list's entry for the stored record with this number, which is its id too.
fn entry(id: u32) -> Vec<u8> {
    record(0x03f3, 0, &[longs(&[id, 0, 0, id, 0])])
}

/// The document has the number 1, and the records follow. Each edit has its own.
fn deck(edits: &[(Vec<u8>, Vec<Vec<u8>>)]) -> Streams {
    let fonts = record(0x03f2, 0, &[record(0x07d5, 0, &[record(0x0fb7, 1, &[wide("Symbol\0")])])]);
    let (mut stream, mut last_edit) = (Vec::new(), 0);
    for (document, records) in edits {
        let mut directory = vec![(records.len() as u32 + 1) << 20 | 1];
        for stored in
            [&record(0x03e8, 0, &[fonts.clone(), document.clone()])].into_iter().chain(records)
        {
            directory.push(stream.len() as u32);
            stream.extend(stored);
        }
        let edit = longs(&[0, 0, last_edit, stream.len() as u32, 1]);
        stream.extend(record(0x1772, 0, &[longs(&directory)]));
        last_edit = stream.len() as u32;
        stream.extend(record(0x0ff5, 0, &[edit]));
    }
    vec![
        ("PowerPoint Document".into(), stream),
        ("Current User".into(), longs(&[0, 0, 0, 0, last_edit])),
    ]
}

fn one_slide(shapes: &[Vec<u8>]) -> Streams {
    deck(&[(record(0x0ff0, 0, &[entry(2)]), vec![slide(0, shapes, &[])])])
}

fn open(streams: &Streams) -> Extraction {
    read(compound(streams), "download").unwrap()
}

fn whole_deck() -> Streams {
    let string = |instance: u16, text: &str| record(0x0fba, instance, &[wide(text)]);
    let from_outline =
        shape(1, &[], &[], &[record(0xf00d, 0, &[record(0x0f9e, 0, &[longs(&[0])])])]);
    let comment = extension(&[record(0x2ee0, 0, &[string(0, "Bo"), string(1, "Too high?")])]);
    let hidden = record(0x03f9, 0, &[words(&[0, 0, 0, 0, 0, 4])]);
    let document = [
        record(0x0ff0, 0, &[entry(3), text(TITLE, &[("Costs", PLAIN)]), entry(2)]),
        record(0x0ff0, 2, &[entry(4)]),
        record(0x0fd9, 3, &[record(0x0fda, 0, &[words(&[0, 0x20])]), string(2, "Acme only.")]),
    ];
    let records = vec![
        slide(0, &[boxed(OTHER, "Old plan.")], &[hidden]),
        slide(4, &[group(&[], &[boxed(POINTS, "Rent\rKeys")]), from_outline], &[comment]),
        slide(0, &[boxed(2, "Speak up.")], &[]),
    ];
    deck(&[(document.concat(), records)])
}

#[test]
fn slides_come_in_their_order_with_notes_and_comments_and_a_hidden_one_is_marked() {
    let read = open(&whole_deck());
    assert_eq!(read.format, Format::Ppt);
    let first = "Costs\n\nRent\nKeys\n\nAcme only.\n\nNotes:\n\nSpeak up.\n\nBo: Too high?";
    assert_eq!(texts(&read), [first, "[hidden: Old plan.]"]);
    assert_eq!(read.pages[1].label.as_deref(), Some("Slide 2"));
}

#[test]
fn only_the_last_save_is_read_even_with_no_stream_to_point_at_it() {
    let saved =
        |words| (record(0x0ff0, 0, &[entry(2)]), vec![slide(0, &[boxed(OTHER, words)], &[])]);
    let streams = deck(&[saved("Pay 30."), saved("Pay 60.")]);
    assert_eq!(texts(&open(&streams)), ["Pay 60."]);
    assert_eq!(texts(&open(&streams[..1].to_vec())), ["Pay 60."]);
}

fn formatted() -> Streams {
    let field = |mask: u32, value: u16| [longs(&[mask]), words(&[value])].concat();
    let runs: [(&str, &[u8]); 8] = [
        ("$120", PLAIN),
        ("1", &field(0x8_0000, 30)),
        (" for 50 ", PLAIN),
        ("m", &field(0x1_0000, 1)),
        ("g in ", PLAIN),
        ("March", &field(0x100, 0x100)),
        (" May ", PLAIN),
        ("or never", &longs(&[0x4_0000, 0xfeff_ffff])),
    ];
    one_slide(&[shape(1, &[UNFILLED], &[], &[record(0xf00d, 0, &[text(OTHER, &runs)])])])
}

#[test]
fn raised_struck_and_white_text_and_symbols_read_as_they_show() {
    assert_eq!(
        texts(&open(&formatted())),
        ["$120^1 for 50 µg in ~~March~~ May [hidden: or never]"]
    );
}

#[test]
fn a_strike_that_only_the_shapes_xml_has_is_marked_or_reported() {
    let xml = br#"<sp><p><r><t>___</t></r><r><rPr strike="sngStrike"/><t>__</t></r></p></sp>"#;
    let with = |words| {
        let package = zipped(&vec![("drs/shapexml.xml".into(), xml.to_vec())]);
        let text = record(0xf00d, 0, &[text(OTHER, &[(words, PLAIN)])]);
        open(&one_slide(&[shape(1, &[], &[(0x3a9, package)], &[text])]))
    };
    assert_eq!(stretches(&with("60 30").pages[0]), ["Struck 30"]);
    assert!(with("Edited since.").pages[0].structure.is_partial);
}

#[test]
fn text_under_a_black_box_is_left_out() {
    let place = record(0xf010, 0, &[words(&[100, 100, 900, 400])]);
    let name = record(0xf00d, 0, &[text(OTHER, &[("Mira", PLAIN)])]);
    let shapes = [
        shape(1, &[UNFILLED], &[], &[place.clone(), name]),
        shape(2, &[(0x181, 0)], &[], &[place]),
    ];
    let read = open(&one_slide(&shapes));
    assert!(!read.pages[0].text.contains("Mira") && read.warnings[0].contains("still holds"));
}

#[test]
fn automatic_numbers_are_counted() {
    let numbering = [longs(&[0x300_0000]), words(&[1, 8, 2]), longs(&[0, 0])];
    let data = record(0xf011, 0, &[extension(&[record(0x0fac, 0, &numbering)])]);
    let points = record(0xf00d, 0, &[text(POINTS, &[("Rent\rKeys", PLAIN)])]);
    assert_eq!(
        texts(&open(&one_slide(&[shape(1, &[], &[], &[data, points])]))),
        ["(b) Rent\n(c) Keys"]
    );
}

fn with_table() -> Streams {
    let cell = |words: &str, edges: [u32; 4]| {
        shape(
            1,
            &[],
            &[],
            &[
                record(0xf00f, 0, &[longs(&edges)]),
                record(0xf00d, 0, &[text(OTHER, &[(words, PLAIN)])]),
            ],
        )
    };
    let cells = [
        cell("6", [200, 50, 300, 100]),
        cell("", [100, 50, 200, 100]),
        cell("Keys", [0, 50, 100, 100]),
        cell("Cost", [100, 0, 300, 50]),
        cell("Item", [0, 0, 100, 50]),
        cell("", [0, 50, 300, 50]),
    ];
    one_slide(&[group(&[(0x39f, 1)], &cells)])
}

#[test]
fn a_table_is_found_from_its_cells_edges() {
    assert_eq!(
        blocks(&open(&with_table()).pages[0]),
        ["Table", "# 0:Item 1-2:Cost", "- 0:Keys 2:6"]
    );
}

#[test]
fn a_picture_is_read_by_ocr_and_an_embedded_document_follows_the_slides() {
    let mut packed = flate2::write::ZlibEncoder::new(vec![0; 4], flate2::Compression::fast());
    packed.write_all(&compound(&Doc::default().line("The annex.").streams())).unwrap();
    let document = [
        record(0x0ff0, 0, &[entry(2)]),
        record(0x040b, 0, &[record(0xf000, 0, &[record(0xf001, 1, &[stored_picture(scan())])])]),
        record(
            0x0409,
            0,
            &[record(0x0fcc, 0, &[record(0x0fc3, 0, &[longs(&[1, 0, 5, 0, 3, 0])])])],
        ),
    ];
    let object = record(0xf011, 0, &[record(0x0bc1, 0, &[longs(&[5])])]);
    let shapes = [shape(1, &[(0x104, 1)], &[], &[]), shape(2, &[], &[], &[object])];
    let records = vec![slide(0, &shapes, &[]), record(0x1011, 1, &[packed.finish().unwrap()])];
    let read = read_with_ocr(compound(&deck(&[(document.concat(), records)])));
    assert_eq!(texts(&read), [SCANNED_TEXT, "The annex."]);
}

#[test]
fn an_encrypted_or_older_deck_is_refused_with_its_cause() {
    let mut streams = whole_deck();
    streams[1].1.splice(12..16, longs(&[0xf3d1_c4df]));
    assert_eq!(read(compound(&streams), "a.ppt"), Err(DocumentError::Protected));
    streams.push(("Header".into(), vec![1]));
    assert_eq!(read(compound(&streams), "a.ppt"), Err(DocumentError::OldOffice));
}

#[test]
fn damaged_files_give_pages_or_an_error() {
    [whole_deck(), formatted(), with_table()].iter().for_each(assert_survives_damage);
}
