use crate::{
    Extraction, Format,
    fixtures::{self, SCANNED_TEXT},
    flow::binary_fixtures::*,
    testing::{read, read_with_ocr, texts},
};

const ATTACHMENT: &str = "__attach_version1.0_#00000000";
const SECOND_ATTACHMENT: &str = "__attach_version1.0_#00000001";

fn stream(tag: &str, bytes: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (format!("__substg1.0_{tag}"), bytes.into())
}

fn numbers(head: usize, numbers: &[(u16, u64)]) -> (String, Vec<u8>) {
    let entry =
        |&(id, value): &(u16, u64)| [words(&[3, id, 0, 0]), value.to_le_bytes().into()].concat();
    (
        "__properties_version1.0".into(),
        [vec![0; head], numbers.iter().flat_map(entry).collect()].concat(),
    )
}

fn message(streams: &[(String, Vec<u8>)]) -> Streams {
    [&[numbers(32, &[])], streams].concat()
}

fn rich(rtf: &str) -> (String, Vec<u8>) {
    stream("10090102", compressed_rtf::compress_rtf(rtf).unwrap())
}

fn open(streams: &Streams) -> Extraction {
    read(compound(streams), "download").unwrap()
}

/// Noon in Greenwich on 9 June 2025.
const NOON: u64 = (1_749_470_400 + 11_644_473_600) * 10_000_000;

fn letter() -> Streams {
    let recipient = |number: u8, kind: u64, name: &str, address: &str| {
        let streams = vec![
            numbers(8, &[(0x0c15, kind)]),
            stream("3001001F", wide(name)),
            stream("3003001F", wide(address)),
        ];
        inside(&format!("__recip_version1.0_#0000000{number}"), streams)
    };
    let own = vec![
        numbers(32, &[(0x0039, NOON)]),
        stream("0037001F", wide("Café")),
        stream("0C1A001F", wide("Ann")),
        stream("0C1F001F", wide("/O=ACME/CN=ANN")),
        stream("5D01001F", wide("ann@example.org")),
        stream("1000001F", wide("See the £ sum.\r\n")),
    ];
    [own, recipient(0, 2, "Cy", "/O=ACME/CN=CY"), recipient(1, 1, "Bo", "bo@example.org")].concat()
}

#[test]
fn a_message_gives_its_subject_people_date_and_body() {
    let read = open(&letter());
    let text = "Café\n\nFrom: Ann <ann@example.org>\nTo: Bo <bo@example.org>\nCc: Cy\n\
        Date: Mon, 9 Jun 2025 12:00:00 +0000\n\nSee the £ sum.";
    assert_eq!((read.format, texts(&read)), (Format::Msg, vec![text]));
}

#[test]
fn the_date_is_the_senders_own_where_the_headers_have_it() {
    let headers = stream("007D001F", wide("Date: Tue, 10 Jun 2025 00:00:00 +1200\r\n\r\n"));
    let read = open(&[letter(), vec![headers]].concat());
    assert!(read.pages[0].text.contains("Date: Tue, 10 Jun 2025 00:00:00 +1200"));
}

#[test]
fn a_meeting_gives_its_time_and_place() {
    let names =
        ("__nameid_version1.0/__substg1.0_00030102".into(), longs(&[0x820d, 6, 0x8208, 0x1_0006]));
    let read =
        open(&vec![numbers(32, &[(0x8000, NOON)]), stream("8001001F", wide("The hall")), names]);
    assert_eq!(texts(&read), ["Starts: Mon, 9 Jun 2025 12:00:00 +0000\nLocation: The hall"]);
}

#[test]
fn narrow_strings_and_html_are_read_in_their_own_code_pages() {
    let streams = vec![
        numbers(32, &[(0x3ffd, 1251), (0x3fde, 20866)]),
        stream("0037001E", b"\xe4\xe0\0"),
        stream("1000001E", b"Plain."),
        stream("10130102", b"<p>\xc4\xc1 <s>30</s>60"),
    ];
    assert_eq!(texts(&open(&streams)), ["да\n\nда ~~30~~60"]);
}

const WOVEN: &str = r"{\rtf1\ansi\ansicpg1252\fromhtml1 \deff0{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}
{\*\htmltag19 <style>p \{\}</style><table><tr><td>}Item{\*\htmltag <td>}\htmlrtf\tab x\htmlrtf0 Cost
{\*\mhtmltag <img src=x>}{\*\htmltag <tr><td>}\htmlrtf{\f1\htmlrtf0\'e4\'e0\htmlrtf}\htmlrtf0{\*\htmltag <td>}5 \u8364?{\*\htmltag </table>}}";

#[test]
fn a_compressed_body_is_read_as_the_html_or_rtf_that_it_is() {
    let with = |body| open(&message(&[stream("1000001F", wide("Plain.")), body]));
    assert_eq!(texts(&with(rich(WOVEN))), ["Item | Cost\nда | 5 €"]);
    assert_eq!(texts(&with(rich(r"{\rtf1\ansi Pay 10{\super 2}.}"))), ["Pay 10^2."]);
    assert_eq!(texts(&with(rich(r"{\rtf1\ansi\fromtext Other.}"))), ["Plain."]);
    let damaged = with(stream("10090102", b"LZFu"));
    assert!(texts(&damaged) == ["Plain."] && damaged.pages[0].structure.is_partial);
}

fn attached(folder: &str, name: &str, file: impl Into<Vec<u8>>) -> Streams {
    inside(folder, vec![stream("3707001F", wide(name)), stream("37010102", file)])
}

fn embedded(inner: Streams) -> Streams {
    let streams = [vec![stream("3001001F", wide("Fwd"))], inside("__substg1.0_3701000D", inner)];
    inside(SECOND_ATTACHMENT, streams.concat())
}

fn forwarded() -> Streams {
    let own = vec![numbers(24, &[(0x3ffd, 1251)]), stream("1000001E", b"\xe4\xe0")];
    let inner = [own, attached(ATTACHMENT, "a.csv", "Item;Cost\nKeys;5")].concat();
    [
        message(&[rich(WOVEN)]),
        attached(ATTACHMENT, "lease.pdf", fixtures::pdf(&["Rent is 950."])),
        embedded(inner),
    ]
    .concat()
}

#[test]
fn attached_files_and_messages_follow_the_body() {
    let read = open(&forwarded());
    assert_eq!(texts(&read)[1..], ["Rent is 950.", "да", "Item | Cost\nKeys | 5"]);
    assert_eq!(read.pages[1].label.as_deref(), Some("lease.pdf"));
}

#[test]
fn an_attachment_that_is_only_a_link_or_lies_too_deep_is_reported() {
    let link =
        open(&[letter(), inside(ATTACHMENT, vec![stream("3707001F", wide("plan.docx"))])].concat());
    assert!(link.pages[0].structure.is_partial && link.warnings[1].contains("plan.docx"));
    let deep = open(&(0..9).fold(letter(), |inner, _| [letter(), embedded(inner)].concat()));
    assert!(deep.warnings.iter().any(|warning| warning.contains("nested deeper")));
}

#[test]
fn a_scan_in_the_body_is_read_there() {
    let picture =
        inside(ATTACHMENT, vec![stream("3712001F", wide("1@x")), stream("37010102", scan())]);
    let body = message(&[stream("10130102", "<p>Signed:<p><img src='cid:1@x'>")]);
    let read = read_with_ocr(compound(&[body, picture].concat()));
    assert_eq!(texts(&read), [format!("Signed:\n\n{SCANNED_TEXT}")]);
}

#[test]
fn signed_mail_is_read_from_what_was_signed() {
    let signed = "Content-Type: multipart/signed; boundary=b\r\n\r\n--b\r\n\r\nPay 950.\r\n\
        --b\r\nContent-Type: application/pkcs7-signature\r\n\r\nxyz\r\n--b--\r\n";
    let class = message(&[stream("001A001F", wide("IPM.Note.SMIME.MultipartSigned"))]);
    let read = open(&[class, attached(ATTACHMENT, "smime.p7m", signed)].concat());
    assert_eq!((texts(&read), read.warnings.len()), (vec!["Pay 950."], 0));
}

#[test]
fn damaged_files_give_pages_or_an_error() {
    let stored =
        [&longs(&[12 + WOVEN.len() as u32, 0])[..], b"MELA\0\0\0\0", WOVEN.as_bytes()].concat();
    [letter(), forwarded(), message(&[stream("10090102", stored)])]
        .iter()
        .for_each(assert_survives_damage);
}
