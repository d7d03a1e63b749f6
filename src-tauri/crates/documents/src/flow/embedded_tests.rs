//! A picture reaches OCR from every format that can hold one.

use image::GrayImage;

use super::packaged_tests::{Parts, book, deck, docx, odt, relations, with, zipped};
use crate::{
    fixtures::{SCANNED_TEXT, lettering},
    picture,
    testing::read,
};

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = |three: &[u8]| {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(*three.get(at).unwrap_or(&0)));
        (0..=three.len()).map(move |at| char::from(DIGITS[bits >> (18 - 6 * at) & 63]))
    };
    bytes.chunks(3).flat_map(digits).collect()
}

#[test]
fn a_scan_asks_for_ocr_wherever_it_is_embedded_unless_it_is_hidden() {
    let scan = GrayImage::from_raw(612, 792, lettering(SCANNED_TEXT)).unwrap();
    let scan = picture::png(&scan).unwrap();
    let holding = |parts: Parts| zipped(&[parts, vec![("a.png".into(), scan.clone())]].concat());
    let link = relations(&[("image", "/a.png")]);
    let word = |drawing: &str| {
        holding(with(
            docx(&format!("<p><r>{drawing}</r></p>")),
            "word/_rels/document.xml.rels",
            &link,
        ))
    };
    let slide = |flags: &str| {
        let slide =
            format!(r#"<s {flags}><pic><blipFill><blip embed="/a.png"/></blipFill></pic></s>"#);
        holding(with(with(deck(), "ppt/s/a.xml", &slide), "ppt/s/_rels/a.xml.rels", &link))
    };
    let writer = |image: &str| {
        holding(with(
            odt(),
            "content.xml",
            &format!("<d><body><p><frame>{image}</frame></p></body></d>"),
        ))
    };
    let hex = String::from_iter(scan.iter().map(|byte| format!("{byte:02x}")));
    let address = format!("data:image/png;base64,{}", base64(&scan));
    let cases = [
        ("a.docx", word(r#"<drawing><blip embed="/a.png"/></drawing>"#), true),
        ("a.docx", word(r#"<pict><shape><imagedata r:id="/a.png"/></shape></pict>"#), true),
        ("a.docx", word(r#"<rPr><vanish/></rPr><drawing><blip embed="/a.png"/></drawing>"#), false),
        ("a.pptx", slide(""), true),
        ("a.pptx", slide(r#"show="0""#), false),
        ("a.odt", writer(r#"<image href="a.png"/>"#), true),
        (
            "a.odt",
            writer(&format!("<image><binary-data>{}</binary-data></image>", base64(&scan))),
            true,
        ),
        (
            "a.rtf",
            format!(r"{{\rtf1{{\*\shppict{{\pict{{\*\blipuid 0f}}\pngblip {hex}}}}}}}").into(),
            true,
        ),
        ("a.epub", holding(with(book(), "b/a.xhtml", r#"<img src="../a.png"/>"#)), true),
        ("a.html", format!("<img src='{address}'>").into(), true),
        ("a.html", format!("<img hidden src='{address}'>").into(), false),
        ("a.md", format!("![]({address})").into(), true),
    ];
    for (at, (name, file, is_seen)) in cases.into_iter().enumerate() {
        assert_eq!(read(file, name).unwrap().lacked_ocr, is_seen, "case {at}, {name}");
    }
}
