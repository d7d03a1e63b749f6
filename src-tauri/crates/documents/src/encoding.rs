//! Bytes to text, in whatever encoding they are.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};

/// Enough to tell encodings apart, from the first byte that is not ASCII.
const SAMPLE: usize = 1 << 18;

pub(crate) struct Decoded {
    /// Every line ends in `\n`.
    pub text: String,
    /// Some bytes were no character, and became U+FFFD.
    pub lossy: bool,
}

/// `declared` is what the file says of itself. It counts for less than what the bytes show, since
/// editors convert a file and leave its declaration.
pub(crate) fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Decoded {
    let (text, lossy) = utf32(bytes).unwrap_or_else(|| {
        let (text, _, lossy) = detect(bytes, declared).decode(bytes);
        (text.into_owned(), lossy)
    });
    // DOS ends a file with Ctrl-Z, and some programs pad one with zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let text = without_colour_codes(&text).replace(['\u{a0}', '\u{202f}'], " ");
    Decoded { text: text.replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n"), lossy }
}

/// A saved terminal log has them: escape, "[", numbers, and a letter.
fn without_colour_codes(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().into_iter();
    let rest = pieces.map(|piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece)
    });
    first.chain(rest).collect()
}

/// Text has a stray control character at most. A tenth of random bytes are one.
pub(crate) fn is_binary(text: &str) -> bool {
    let is_stray =
        |c: &char| c.is_ascii_control() && !matches!(c, '\t'..='\r' | '\u{1b}' | '\u{8}');
    text.chars().filter(is_stray).count() > 1 + text.chars().count() / 50
}

fn detect(bytes: &[u8], declared: Option<&'static Encoding>) -> &'static Encoding {
    if let Some(encoding) =
        Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| utf16(bytes))
    {
        return encoding;
    }
    if bytes.is_ascii() && bytes.windows(3).any(|escape| escape == b"\x1b$B") {
        return ISO_2022_JP;
    }
    // Other encodings almost never form UTF-8 by chance, so a few bad bytes are damage.
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    if good >= bad * 4 {
        return UTF_8;
    }
    declared.filter(|encoding| encoding.output_encoding() != UTF_8).unwrap_or_else(|| {
        let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
        let end = bytes.len().min(start + SAMPLE);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[start..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Deny)
    })
}

/// With no byte-order mark, UTF-16 shows in the zeros beside spaces, digits and Latin letters.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes[..bytes.len().min(4096)].chunks_exact(2).filter(|unit| *unit != [0, 0]);
    let zeros = |side: usize| units.clone().filter(|unit| unit[side] == 0).count();
    let is_side = |side: usize| {
        zeros(side) > 4 * zeros(1 - side)
            && zeros(side) * 30 > units.clone().count()
            && (zeros(side) > 2 || zeros(side) == units.clone().count())
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| is_side(side)).map(|found| found.1)
}

fn utf32(bytes: &[u8]) -> Option<(String, bool)> {
    let number = match bytes {
        [0xff, 0xfe, 0, 0, ..] => u32::from_le_bytes,
        [0, 0, 0xfe, 0xff, ..] => u32::from_be_bytes,
        _ => return None,
    };
    let characters = bytes.as_chunks::<4>().0.iter().map(|&unit| char::from_u32(number(unit)));
    let text: String = characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    let lossy = text.contains(char::REPLACEMENT_CHARACTER);
    Some((text, lossy))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn code_pages_are_detected() {
        let cases = [
            (WINDOWS_1252, "Le loyer s’élève à 950 € par mois, payable d’avance."),
            (WINDOWS_1250, "Nájemné činí devět set korun měsíčně a platí se předem."),
            (WINDOWS_1251, "Арендная плата вносится ежемесячно до пятого числа."),
            (SHIFT_JIS, "家賃は毎月末日までに支払うものとする。"),
            (ISO_2022_JP, "家賃は毎月末日までに支払うものとする。"),
            (BIG5, "租金應於每月五日前繳納，不得藉詞拖延。"),
            (GBK, "租金应当在每月五日之前支付，不得拖延。"),
            (EUC_KR, "임대료는 매월 말일까지 지급하여야 한다."),
        ];
        for (encoding, text) in cases {
            assert_eq!(decode(&encoding.encode(text).0, None).text, text, "{}", encoding.name());
        }
    }

    #[test]
    fn wide_encodings_are_read_with_or_without_a_mark() {
        for text in ["Rent: 950 €\n", "Плата за май и июнь\n"] {
            for marked in [text.to_owned(), format!("\u{feff}{text}")] {
                for order in [u16::to_le_bytes, u16::to_be_bytes] {
                    let bytes: Vec<u8> = marked.encode_utf16().flat_map(order).collect();
                    assert_eq!(decode(&bytes, None).text, text);
                }
            }
            let marked = format!("\u{feff}{text}");
            let bytes: Vec<u8> = marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
            assert_eq!(decode(&bytes, None).text, text);
        }
    }

    #[test]
    fn line_ends_are_made_alike() {
        assert_eq!(decode(b"\xef\xbb\xbfa\r\nb\rc\nd\x1a", None).text, "a\nb\nc\nd");
    }

    #[test]
    fn no_break_spaces_and_terminal_colours_leave_plain_text() {
        assert_eq!(decode("\x1b[1;32m950\u{a0}€\x1b[0m".as_bytes(), None).text, "950 €");
    }

    #[test]
    fn one_bad_byte_leaves_the_rest_utf8_and_a_stale_declaration_is_overruled() {
        let damaged = decode(&["Größe, Höhe, Tür ".as_bytes(), b"\xff"].concat(), None);
        assert_eq!((&*damaged.text, damaged.lossy), ("Größe, Höhe, Tür \u{fffd}", true));
        assert_eq!(decode("Größe".as_bytes(), Some(WINDOWS_1252)).text, "Größe");
    }
}
