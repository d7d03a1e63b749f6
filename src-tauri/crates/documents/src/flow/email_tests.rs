//! What an e-mail holds besides its text.

use image::GrayImage;

use super::binary_fixtures::{scan, wide};
use crate::{
    fixtures::SCANNED_TEXT,
    picture,
    testing::{read, read_with_ocr, texts},
};

/// A body, and one more part.
fn mail(headers: &str, part: &[u8]) -> Vec<u8> {
    let head = format!(
        "From: ann@example.org\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
        --b\r\nContent-Type: text/html\r\n\r\n<p>See it.<img src=\"cid:1@x\">\r\n--b\r\n{headers}\r\n\r\n"
    );
    [head.as_bytes(), part, b"\r\n--b--\r\n"].concat()
}

#[test]
fn a_scan_in_the_body_is_read_there_and_a_logo_adds_nothing() {
    let logo = picture::png(&GrayImage::from_fn(160, 60, |x, _| [x as u8].into())).unwrap();
    for how in ["inline", "attachment"] {
        let headers =
            format!("Content-Type: image/png\r\nContent-ID: <1@x>\r\nContent-Disposition: {how}");
        let body = "From: ann@example.org\n\nSee it.";
        assert_eq!(
            texts(&read_with_ocr(mail(&headers, &scan()))),
            [format!("{body}\n\n{SCANNED_TEXT}")]
        );
        let read = read(mail(&headers, &logo), "a.eml").unwrap();
        assert_eq!((texts(&read), read.warnings.len()), (vec![body], 0));
    }
}

#[test]
fn an_attached_text_file_reads_as_it_does_by_itself_whatever_its_label() {
    let file = b"Name;Betrag\nM\xfcller;\x80500\nSch\xe4fer;\xa320\n";
    let cases: [(&str, &[u8], &[u8]); 4] = [
        ("base64", b"TmFtZTtCZXRyYWcKTfxsbGVyO4A1MDAKU2No5GZlcjujMjAK", file),
        ("quoted-printable", b"Name;Betrag=0AM=FCller;=80500=0ASch=E4fer;=A320=0A", file),
        ("8bit", file, file),
        ("binary", &wide("\u{feff}a;é\n1;2"), &wide("\u{feff}a;é\n1;2")),
    ];
    for (encoding, sent, file) in cases {
        for label in ["", "; charset=utf-8", "; charset=koi8-r"] {
            let headers = format!(
                "Content-Type: text/csv{label}\r\nContent-Transfer-Encoding: {encoding}\r\n\
                Content-Disposition: attachment; filename=a.csv"
            );
            let in_mail = read(mail(&headers, sent), "a.eml").unwrap();
            assert_eq!(texts(&in_mail)[1..], texts(&read(file, "a.csv").unwrap()), "{headers}");
        }
    }
}

#[test]
fn a_body_that_states_no_encoding_has_it_guessed() {
    let mail = b"From: ann@example.org\r\n\r\nLe loyer s\x92\xe9l\xe8ve \xe0 950 \x80 par mois, payable d\x92avance.";
    let text = "From: ann@example.org\n\nLe loyer s’élève à 950 € par mois, payable d’avance.";
    let read = read(mail, "a.eml").unwrap();
    assert!(texts(&read) == [text] && read.warnings[0].contains("guessed"));
}
