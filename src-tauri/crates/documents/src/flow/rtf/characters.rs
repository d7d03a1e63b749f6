//! RTF's control words, and those that name characters and encodings.

use encoding_rs::Encoding;

/// The word, its number, and what follows them.
pub(super) fn control_word(bytes: &[u8]) -> (&str, Option<i32>, &[u8]) {
    let (word, rest) =
        bytes.split_at(bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let sign = usize::from(matches!(rest, [b'-', b'0'..=b'9', ..]));
    let (number, rest) =
        rest.split_at(sign + rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count());
    let text = |ascii| str::from_utf8(ascii).unwrap_or_default();
    (text(word), text(number).parse().ok(), rest.strip_prefix(b" ").unwrap_or(rest))
}

pub(super) fn symbol(word: &str) -> Option<&'static str> {
    Some(match word {
        "tab" | "emspace" | "enspace" | "nestcell" => " ",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => return None,
    })
}

pub(super) fn code_page(number: i32) -> Option<&'static Encoding> {
    match number {
        932 => Some(encoding_rs::SHIFT_JIS),
        936 => Some(encoding_rs::GBK),
        949 => Some(encoding_rs::EUC_KR),
        950 => Some(encoding_rs::BIG5),
        10000 => Some(encoding_rs::MACINTOSH),
        65001 => Some(encoding_rs::UTF_8),
        _ => Encoding::for_label(format!("windows-{number}").as_bytes()),
    }
}

pub(super) fn character_set(number: i32) -> Option<&'static Encoding> {
    code_page(match number {
        77 => 10000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}
