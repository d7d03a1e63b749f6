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
    // RTF's own syntax is ASCII, so a file that claims UTF-16 is wrong.
    codepage::to_encoding(number.try_into().ok()?).filter(|it| it.is_ascii_compatible())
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
