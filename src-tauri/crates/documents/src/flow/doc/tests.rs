use super::file::{Part, Story};
use crate::{
    DocumentError, Extraction, Format,
    fixtures::SCANNED_TEXT,
    flow::binary_fixtures::*,
    testing::{blocks, read, read_with_ocr, stretches, texts},
};

const TEXT_AT: u32 = 1024;
const STRUCK: &[u8] = &[0x37, 0x08, 1];
const HIDDEN: &[u8] = &[0x3c, 0x08, 1];
const DELETED: &[u8] = &[0x00, 0x08, 1];
const INSERTED: &[u8] = &[0x01, 0x08, 1];
const RAISED: &[u8] = &[0x48, 0x2a, 1];
const IN_TABLE: &[u8] = &[0x16, 0x24, 1];
const SYMBOL_FONT: &[u8] = &[0x4f, 0x4a, 1, 0];

/// A Word file, written story by story.
#[derive(Default)]
pub(in crate::flow) struct Doc {
    text: Vec<u16>,
    /// The place where each run and each paragraph ends, and its entry on a page of formatting.
    runs: Vec<(u32, Vec<u8>)>,
    paragraphs: Vec<(u32, Vec<u8>)>,
    story: usize,
    story_lengths: [u32; 8],
    parts: Vec<(Part, Vec<u8>)>,
    data: Vec<u8>,
}

impl Doc {
    fn run(mut self, text: &str, changes: &[u8]) -> Self {
        self.text.extend(text.encode_utf16());
        self.story_lengths[self.story] += text.encode_utf16().count() as u32;
        self.runs.push((self.text.len() as u32, [&[changes.len() as u8], changes].concat()));
        self
    }

    fn text(self, text: &str) -> Self {
        self.run(text, &[])
    }

    /// Makes the last character the mark of a paragraph.
    fn set(mut self, style: u16, changes: &[u8]) -> Self {
        let length = (2 + changes.len()).div_ceil(2) as u8;
        self.paragraphs
            .push((self.text.len() as u32, [&[0, length], &words(&[style])[..], changes].concat()));
        self
    }

    pub fn line(self, text: &str) -> Self {
        self.text(&format!("{text}\r")).set(0, &[])
    }

    /// The cells, their edges, and each one's flags.
    fn row(mut self, cells: &[&str], edges: &[u16], flags: &[u16]) -> Self {
        for cell in cells {
            self = self.text(&format!("{cell}\u{7}")).set(0, IN_TABLE);
        }
        let flags = flags.iter().flat_map(|&flags| words(&[flags, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
        let definition = [vec![cells.len() as u8], words(edges), flags.collect()].concat();
        let head = words(&[0xd608, definition.len() as u16 + 1]);
        self.text("\u{7}").set(0, &[IN_TABLE, &[0x17, 0x24, 1], &head, &definition].concat())
    }

    fn story(self, story: Story) -> Self {
        Self { story: story as usize, ..self }
    }

    fn part(mut self, part: Part, bytes: &[Vec<u8>]) -> Self {
        self.parts.push((part, bytes.concat()));
        self
    }

    pub fn streams(mut self) -> Streams {
        let mut main = vec![0; TEXT_AT as usize];
        main.splice(..4, words(&[0xa5ec, 0xc1]));
        main.splice(76..108, longs(&self.story_lengths));
        main.extend(words(&self.text));
        let piece =
            [longs(&[16, 0, self.text.len() as u32]), vec![0, 0], longs(&[TEXT_AT]), vec![0, 0]];
        let font = |name: &str| {
            [vec![41 + 2 * name.len() as u8], vec![0; 39], wide(name), vec![0, 0]].concat()
        };
        self.parts.extend([
            (Part::Pieces, [vec![2], piece.concat()].concat()),
            (Part::CharacterPages, pages(&self.runs, 1, &mut main)),
            (Part::ParagraphPages, pages(&self.paragraphs, 13, &mut main)),
            (
                Part::Fonts,
                [words(&[3, 0]), font("Arial"), font("Symbol"), font("Wingdings")].concat(),
            ),
            (Part::Styles, styles()),
        ]);
        let mut table = Vec::new();
        for (part, bytes) in self.parts {
            let entry = 154 + 8 * part as usize;
            main.splice(entry..entry + 8, longs(&[table.len() as u32, bytes.len() as u32]));
            table.extend(bytes);
        }
        vec![("WordDocument".into(), main), ("0Table".into(), table), ("Data".into(), self.data)]
    }

    /// The name says nothing, so the format is found from the content.
    fn read(self) -> Extraction {
        read(compound(&self.streams()), "download").unwrap()
    }
}

/// Adds pages of formatting to the main stream, and gives their index.
fn pages(entries: &[(u32, Vec<u8>)], item_bytes: usize, main: &mut Vec<u8>) -> Vec<u8> {
    let (mut bounds, mut numbers) = (vec![TEXT_AT], Vec::new());
    for entries in entries.chunks(4) {
        main.resize(main.len().next_multiple_of(512), 0);
        numbers.push(main.len() as u32 / 512);
        let ends = Vec::from_iter(entries.iter().map(|(end, _)| TEXT_AT + 2 * end));
        let mut page = [longs(&bounds[bounds.len() - 1..]), longs(&ends)].concat();
        for slot in 1..=entries.len() {
            page.extend([vec![50 * slot as u8], vec![0; item_bytes - 1]].concat());
        }
        for (slot, (_, entry)) in (1..).zip(entries) {
            page.resize(100 * slot, 0);
            page.extend(entry);
        }
        page.resize(511, 0);
        main.extend([page, vec![entries.len() as u8]].concat());
        bounds.extend(ends.last());
    }
    [longs(&bounds), longs(&numbers)].concat()
}

/// Normal, Heading 1, a character style that strikes, a paragraph style that does, and one based on that.
fn styles() -> Vec<u8> {
    let counted = |bytes: &[u8]| {
        [&words(&[bytes.len() as u16])[..], bytes, &vec![0; bytes.len() % 2]].concat()
    };
    let style = |built_in: u16, kind: u16, base: u16, characters: &[u8]| {
        let paragraph = if kind == 1 { counted(&[0, 0]) } else { Vec::new() };
        counted(
            &[words(&[built_in, base << 4 | kind, 0, 0, 0, 0, 0]), paragraph, counted(characters)]
                .concat(),
        )
    };
    let all = [
        (0, 1, 0xfff, &[][..]),
        (1, 1, 0, &[]),
        (0xffe, 2, 0xfff, STRUCK),
        (0xffe, 1, 0, STRUCK),
        (0xffe, 1, 3, &[]),
    ];
    [counted(&words(&[5, 10])), all.map(|(a, b, c, d)| style(a, b, c, d)).concat()].concat()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), wide(text)].concat()
}

fn location(at: u32) -> Vec<u8> {
    [words(&[0x6a03]), longs(&[at])].concat()
}

#[test]
fn headings_and_paragraphs_are_read_and_a_field_gives_only_its_result() {
    let read = Doc::default()
        .text("Rent\r")
        .set(1, &[])
        .line("Pay 950 € by \u{13} REF \u{13}IF x\u{14}y\u{15} \u{14}1 May\u{15}, non\u{1e}stop.\u{b}No ex\u{1f}cuse.")
        .read();
    assert_eq!(read.format, Format::Doc);
    assert_eq!(blocks(&read.pages[0])[0], "H1 Rent");
    assert_eq!(texts(&read), ["Rent\n\nPay 950 € by 1 May, non-stop.\nNo excuse."]);
}

#[test]
fn narrow_text_and_a_fast_saves_pieces_are_read_in_order_with_their_changes() {
    let mut streams = Doc::default().line("Pay 30 60.").streams();
    let narrow = (streams[0].1.len() as u32 * 2) | 1 << 30;
    streams[0].1.extend(b"\x80\x93a\x94.\r");
    let piece =
        |offset: u32, overlay: u16| [vec![0, 0], longs(&[offset]), words(&[overlay])].concat();
    let pieces = [
        longs(&[40, 0, 4, 6, 12]),
        piece(TEXT_AT, 0),
        piece(TEXT_AT + 8, 0x01ae),
        piece(narrow, 0),
    ];
    let entry = longs(&[streams[1].1.len() as u32, 45]);
    streams[1].1.extend([vec![2], pieces.concat()].concat());
    streams[0].1.splice(418..426, entry);
    streams[0].1[76] = 12;
    assert_eq!(texts(&read(compound(&streams), "").unwrap()), ["Pay ~~30~~€“a”."]);
}

fn marked_up() -> Doc {
    Doc::default()
        .text("Notice is ")
        .run("30", STRUCK)
        .text("60 days, ")
        .run("twice", &[0x53, 0x2a, 1])
        .text(" or ")
        .run("by style", &[0x30, 0x4a, 2, 0])
        .text(" and ")
        .run("unseen", HIDDEN)
        .text(" or ")
        .run("white", &[0x42, 0x2a, 8])
        .text(" but ")
        .run("bright", &[0x42, 0x2a, 8, 0x0c, 0x2a, 2])
        .line(".")
        .text("No pets ")
        .run("allowed", &[0x37, 0x08, 0x81])
        .text("\r")
        .set(4, &[])
}

#[test]
fn struck_and_hidden_text_is_marked_whether_a_run_or_a_style_says_so() {
    let read = marked_up().read();
    assert!(read.pages[0].text.starts_with("Notice is ~~30~~60 days"));
    let expected = [
        "Struck 30",
        "Struck twice",
        "Struck by style",
        "Hidden unseen",
        "Hidden white",
        "Struck No pets",
    ];
    assert_eq!(stretches(&read.pages[0]), expected);
}

#[test]
fn text_under_a_black_highlight_is_left_out_and_reported() {
    let read = Doc::default().text("Paid to ").run("Mira", &[0x0c, 0x2a, 1]).line(".").read();
    assert!(!read.pages[0].text.contains("Mira") && read.warnings[0].contains("still holds"));
}

#[test]
fn tracked_changes_read_as_accepted_and_are_kept_with_their_author() {
    let read = Doc::default()
        .text("Notice is ")
        .run("30", DELETED)
        .run("60", INSERTED)
        .text(" days")
        .run("\r", DELETED)
        .set(0, &[])
        .line(" in all.")
        .part(Part::Revisers, &[words(&[0xffff, 1, 0]), string("Ann")])
        .read();
    assert_eq!(texts(&read), ["Notice is 60 days in all."]);
    let revision = &read.pages[0].structure.revisions[0];
    assert_eq!(
        (revision.inserted.clone(), &*revision.deleted, revision.author.as_deref()),
        (10..12, "30", Some("Ann"))
    );
    assert!(read.warnings[0].contains("tracked changes"));
}

#[test]
fn raised_digits_stay_apart_and_symbol_fonts_give_what_they_show() {
    let read = Doc::default()
        .text("1,250")
        .run("3", RAISED)
        .text(" or 50 ")
        .run("m", SYMBOL_FONT)
        .text("g ")
        .run("(", &[0x09, 0x6a, 1, 0, 0xb3, 0xf0])
        .text(" 5 \u{13}SYMBOL 177 \\f \"Symbol\"\u{15} 1 ")
        .run("(", &[0x09, 0x6a, 2, 0, 0xfe, 0xf0])
        .line(" done.")
        .read();
    assert_eq!(texts(&read), ["1,250^3 or 50 µg ≥ 5 ± 1 [x] done."]);
}

fn with_table() -> Doc {
    Doc::default()
        .row(&["Site", "Cost"], &[0, 1000, 3000], &[])
        .row(&["North", "5", "6"], &[0, 1000, 2000, 3010], &[0x60])
        .row(&["", "", "8"], &[0, 1000, 2000, 3000], &[0x20])
        .line("After.")
}

#[test]
fn a_tables_cells_keep_their_columns_across_merged_and_empty_ones() {
    let table = ["Table", "# 0:Site 1-2:Cost", "- 0:North 1:5 2:6", "- 0:North 2:8"];
    assert_eq!(blocks(&with_table().read().pages[0]), [&table[..], &["Paragraph After."]].concat());
}

#[test]
fn cells_that_are_merged_by_flags_span_their_columns() {
    for flags in [[0, 1, 2], [0, 2, 1]] {
        let edges = [0, 1000, 2000, 3000];
        let doc = Doc::default().row(&["Site", "Cost", ""], &edges, &flags).row(
            &["North", "5", "6"],
            &edges,
            &[],
        );
        assert_eq!(blocks(&doc.line("").read().pages[0])[1], "# 0:Site 1-2:Cost");
    }
}

#[test]
fn a_table_inside_a_cell_is_read_as_a_table() {
    let inner = |more: &[u8]| [IN_TABLE, &[0x49, 0x66, 2, 0, 0, 0, 0x4b, 0x24, 1], more].concat();
    let mut doc = Doc::default();
    for [name, cost] in [["Item\r", "Cost\r"], ["Keys\r", "5\r"]] {
        doc = doc.text(name).set(0, &inner(&[])).text(cost).set(0, &inner(&[]));
        doc = doc.text("\r").set(0, &inner(&[0x4c, 0x24, 1]));
    }
    assert_eq!(texts(&doc.row(&[""], &[0, 900], &[]).line("").read()), ["Item | Cost\nKeys | 5"]);
}

fn with_lists() -> Doc {
    let level = |numeral: u8, pattern: &str| {
        [longs(&[1]), vec![numeral], vec![0; 23], string(pattern)].concat()
    };
    let levels = [level(0, "\0."), level(4, "\0(\u{1})"), level(23, "o").repeat(7)].concat();
    let item = |doc: Doc, text: &str, list: u8, depth: u8| {
        doc.text(text).set(0, &[0x0b, 0x46, list, 0, 0x0a, 0x26, depth])
    };
    let items = [
        ("Rent is due.\r", 1, 0),
        ("It is 950.\r", 1, 1),
        ("in cash\r", 1, 2),
        ("Keys are kept.\r", 1, 0),
        ("Again.\r", 2, 0),
    ];
    let uses = [longs(&[2, 77, 0, 0, 0, 77, 0, 0, 1]), longs(&[0, 0, 7, 0x10])];
    let doc = items
        .into_iter()
        .fold(Doc::default(), |doc, (text, list, depth)| item(doc, text, list, depth));
    doc.part(Part::Lists, &[words(&[1]), longs(&[77, 0, 0, 0, 0, 0, 0]), levels])
        .part(Part::ListUses, &uses)
}

#[test]
fn automatic_numbers_are_counted_and_start_again_where_a_list_says() {
    let text = "1. Rent is due.\n1(a) It is 950.\n• in cash\n2. Keys are kept.\n7. Again.";
    assert_eq!(texts(&with_lists().read()), [text]);
}

fn with_all_stories() -> Doc {
    let anchor = |at: u32, id: u32| [longs(&[at, at + 1, id]), vec![0; 22]];
    let drawing =
        |shape: Vec<u8>| [vec![0], record(0xf002, 0, &[record(0xf003, 0, &[shape])])].concat();
    Doc::default()
        .line("Due\u{2}\u{8} soon\u{5}.")
        .story(Story::Footnotes)
        .line("\u{2} By noon.")
        .story(Story::Margins)
        .line("Turned off")
        .line("Acme\u{8}")
        .line("\u{13}PAGE\u{14}1\u{15}")
        .story(Story::Comments)
        .line("\u{5}Why?")
        .story(Story::Boxes)
        .line("In a box.")
        .part(Part::FootnoteMarks, &[longs(&[3, 9]), words(&[1])])
        .part(Part::Footnotes, &[longs(&[0, 11])])
        .part(Part::Margins, &[longs(&[0, 0, 0, 0, 0, 0, 0, 11, 17, 17, 26])])
        .part(Part::CommentMarks, &[longs(&[10, 12]), vec![0; 30]])
        .part(Part::Comments, &[longs(&[0, 6])])
        .part(Part::Commenters, &[string("Bo")])
        .part(Part::Anchors, &anchor(4, 5))
        .part(Part::MarginAnchors, &anchor(15, 6))
        .part(Part::Boxes, &[longs(&[0, 10, 10]), vec![0; 14], longs(&[5, 0]), vec![0; 22]])
        .part(
            Part::Drawings,
            &[
                record(0xf000, 0, &[]),
                drawing(shape(5, &[], &[], &[])),
                drawing(shape(
                    6,
                    &[],
                    &[(0xc0, wide("Draft\0")), (0x380, wide("PowerPlusWaterMarkObject1"))],
                    &[],
                )),
            ],
        )
}

#[test]
fn notes_comments_text_boxes_headers_and_watermarks_are_read() {
    let all = texts(&with_all_stories().read()).join("\n\n");
    let expected = "Due[1] soon.\n\nIn a box.\n\nFootnotes\n\n[1] By noon.\n\nComments\n\nBo: Why?\n\nHeaders and footers\n\nAcme\n\nWatermark: Draft";
    assert_eq!(all, expected);
}

fn with_form() -> Doc {
    let mut doc = Doc::default();
    let entries = [words(&[0xffff, 2, 0]), string("Attic"), string("Garden room")].concat();
    // The kind of field, and its state. 25 is the default, which here is the second entry.
    for (code, bits) in
        [("FORMCHECKBOX", 1 | 1 << 2), ("FORMCHECKBOX", 1), ("FORMDROPDOWN", 2 | 25 << 2)]
    {
        let form =
            [words(&[0xffff, 0xffff, bits, 0, 0, 0, 0, 1]), vec![0; 20], entries.clone()].concat();
        let changes = [location(doc.data.len() as u32), vec![0x06, 0x08, 1]].concat();
        doc.data.extend([longs(&[68 + form.len() as u32, 68]), vec![0; 60], form].concat());
        doc = doc.text(&format!("\u{13} {code} ")).run("\u{1}", &changes).text("\u{15} and ");
    }
    doc.line("so on.")
}

#[test]
fn a_forms_tick_boxes_and_the_chosen_entry_of_a_drop_down_are_read() {
    assert_eq!(texts(&with_form().read()), ["[x] and [ ] and Garden room and so on."]);
}

#[test]
fn a_pasted_scan_is_read_by_ocr_or_else_counts_as_unread() {
    let picture = [shape(1, &[(0x104, 1)], &[], &[]), stored_picture(scan())].concat();
    let mut doc = Doc::default().run("\u{1}", &location(0)).line("").line("See above.");
    doc.data = [longs(&[68 + picture.len() as u32, 68]), vec![0; 60], picture].concat();
    let file = compound(&doc.streams());
    assert!(read(&*file, "").unwrap().pages[0].structure.is_partial);
    assert!(read_with_ocr(file).pages[0].text.contains(SCANNED_TEXT));
}

#[test]
fn an_embedded_document_is_read_and_an_equation_leaves_a_gap() {
    let object = |doc: Doc, number| {
        doc.text("\u{13}EMBED X").run("\u{14}", &location(number)).text("\u{1}\u{15}")
    };
    let mut streams =
        object(object(Doc::default().text("Pay "), 7).text(" as in "), 8).line("this.").streams();
    streams.push(("ObjectPool/_7/Equation Native".into(), vec![1]));
    streams.extend(inside("ObjectPool/_8", Doc::default().line("The annex.").streams()));
    let read = read(compound(&streams), "").unwrap();
    assert_eq!(texts(&read), ["Pay \u{fffd} as in this.", "The annex."]);
    assert!(read.pages[0].structure.is_partial);
}

#[test]
fn a_chart_of_microsoft_graph_is_not_taken_for_an_empty_workbook() {
    let doc = Doc::default().text("See \u{13}EMBED MSGraph.Chart.8").run("\u{14}", &location(7));
    let mut streams = doc.line("\u{1}\u{15}.").streams();
    streams.push(("ObjectPool/_7/Workbook".into(), words(&[0x809, 4, 0x680, 5, 0xa, 0])));
    let read = read(compound(&streams), "").unwrap();
    assert!(texts(&read) == ["See \u{fffd}."] && read.pages[0].structure.is_partial);
}

#[test]
fn a_file_that_was_dropped_on_the_document_is_read_under_its_name() {
    let doc = Doc::default().text("See \u{13}EMBED Package").run("\u{14}", &location(7));
    let mut streams = doc.line("\u{1}\u{15}this.").streams();
    let packet = [&b"\0\0\0\0\x02\0a.csv\0C:\\a.csv\0"[..], &longs(&[0, 0, 7]), b"a;b\n1;2"];
    streams.push(("ObjectPool/_7/\u{1}Ole10Native".into(), packet.concat()));
    let read = read(compound(&streams), "").unwrap();
    assert_eq!(texts(&read), ["See this.", "a | b\n1 | 2"]);
    assert_eq!(read.pages[1].label.as_deref(), Some("a.csv"));
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_cause() {
    let with = |at: usize, word: u16| {
        let mut streams = Doc::default().line("Rent.").streams();
        streams[0].1.splice(at..at + 2, words(&[word]));
        compound(&streams)
    };
    let cases = [
        (with(10, 0x100), DocumentError::Protected),
        (with(2, 104), DocumentError::OldOffice),
        (with(76, 999), DocumentError::Damaged(Format::Doc)),
        (with(10, 0)[..1300].to_vec(), DocumentError::Truncated),
        (compound(&[("EncryptedPackage".into(), vec![1])]), DocumentError::Protected),
        (compound(&[("VisioDocument".into(), vec![1])]), DocumentError::Unsupported),
    ];
    for (file, error) in cases {
        assert_eq!(read(file, "a.doc"), Err(error));
    }
}

#[test]
fn damaged_files_give_pages_or_an_error() {
    for doc in [marked_up(), with_table(), with_lists(), with_all_stories(), with_form()] {
        assert_survives_damage(&doc.streams());
    }
}
