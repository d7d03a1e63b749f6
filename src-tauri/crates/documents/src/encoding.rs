//! Bytes to text. chardet names the encoding, and encoding_rs decodes it.
//!
//! chardetng, which Firefox uses, doesn't serve: it reads every "£" of a British file as "Ł" or, if
//! told to expect Western text, misreads Polish, Czech and Turkish. It ignores declarations too.

use std::{borrow::Cow, panic::catch_unwind};

use chardet::{DetectOptions, utils::DETERMINISTIC_CONFIDENCE};
use encoding_rs::*;

use crate::{DocumentError, extract::Reading};

/// The encodings that chardet may choose from, by its names for them. Mac Roman is left out because
/// it wins over Windows-1252 in short English, whose "’" then reads "í". UTF-16 counts only with its
/// byte-order mark, because one stray NUL makes a short file pass for it.
const ENCODINGS: &[(&str, &Encoding)] = &[
    ("ascii", UTF_8),
    ("utf-8", UTF_8),
    ("utf-8-sig", UTF_8),
    ("utf-16", UTF_16LE),
    ("big5hkscs", BIG5),
    ("cp866", IBM866),
    ("cp874", WINDOWS_874),
    ("cp932", SHIFT_JIS),
    ("cp949", EUC_KR),
    ("cp1250", WINDOWS_1250),
    ("cp1251", WINDOWS_1251),
    ("cp1252", WINDOWS_1252),
    ("cp1253", WINDOWS_1253),
    ("cp1254", WINDOWS_1254),
    ("cp1255", WINDOWS_1255),
    ("cp1256", WINDOWS_1256),
    ("cp1257", WINDOWS_1257),
    ("cp1258", WINDOWS_1258),
    ("euc_jis_2004", EUC_JP),
    ("gb18030", GB18030),
    ("iso2022_jp_2", ISO_2022_JP),
    ("iso8859-1", WINDOWS_1252),
    ("iso8859-2", ISO_8859_2),
    ("iso8859-15", ISO_8859_15),
    ("koi8-r", KOI8_R),
    ("koi8-u", KOI8_U),
];

/// chardet weighs only the first 16 KB that it is given. This many bytes of that are left for what
/// leads up to the first character beyond ASCII.
const LEAD_IN: usize = 4096;

/// The text, and whether some bytes were no character and became U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool), DocumentError> {
    decode_as(detect(bytes).0, bytes)
}

/// The text, with a warning of whatever may be wrong with it.
pub(crate) fn read<'a>(
    bytes: &'a [u8],
    reading: &mut Reading,
) -> Result<Cow<'a, str>, DocumentError> {
    let (encoding, is_guess) = detect(bytes);
    let (text, is_lossy) = decode_as(encoding, bytes)?;
    if is_lossy {
        reading.warn("Some characters could not be decoded, and are shown as \u{fffd}.");
    }
    if is_guess && !bytes.is_ascii() {
        reading.warn(format!(
            "The text's encoding was guessed to be {}. If accents or symbols look wrong, \
             save the file as UTF-8 and add it again.",
            encoding.name()
        ));
    }
    Ok(text)
}

fn decode_as<'a>(
    encoding: &'static Encoding,
    bytes: &'a [u8],
) -> Result<(Cow<'a, str>, bool), DocumentError> {
    let (text, _, is_lossy) = encoding.decode(bytes);
    let is_text = !text.trim_end_matches('\0').contains('\0');
    is_text.then_some((text, is_lossy)).ok_or(DocumentError::NulInText)
}

/// The encoding, and whether chardet had only the frequencies of letters to go by.
fn detect(bytes: &[u8]) -> (&'static Encoding, bool) {
    let among_all_but = |left_out: &str, bytes: &[u8]| {
        let names = ENCODINGS.iter().map(|(name, _)| name.to_string());
        let options = DetectOptions {
            include_encodings: Some(names.filter(|name| name != left_out).collect()),
            max_bytes: usize::MAX,
            compat_names: false,
            ..DetectOptions::default()
        };
        catch_unwind(|| chardet::detect_with(bytes, &options).ok())
    };
    let ask = |bytes| {
        // Its check of GB18030 panics on some bytes that are none, such as Windows-1252's "€5–9".
        let result =
            among_all_but("", bytes).or_else(|_| among_all_but("gb18030", bytes)).ok()??;
        let known = ENCODINGS.iter().find(|(name, _)| result.encoding.as_deref() == Some(name))?.1;
        let is_unicode = known.output_encoding() == UTF_8;
        Some((known, !is_unicode && result.confidence < DETERMINISTIC_CONFIDENCE))
    };
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(LEAD_IN);
    match ask(bytes) {
        Some(guess @ (_, true)) if start > 0 => (ask(&bytes[start..]).unwrap_or(guess).0, true),
        // chardet names none for what starts as a binary format does, and "BMI" starts as a bitmap.
        detected => detected.unwrap_or((UTF_8, false)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_pages_are_detected() {
        let cases = [
            (WINDOWS_1252, "Le loyer s’élève à 950 € par mois, payable d’avance."),
            (WINDOWS_1252, "Item,Cost\nRent,£950\n"),
            (WINDOWS_1250, "Nájemné činí devět set korun měsíčně a platí se předem."),
            (WINDOWS_1251, "Арендная плата вносится ежемесячно до пятого числа."),
            (WINDOWS_1252, "It’s due on the first day."),
            (SHIFT_JIS, "家賃は毎月末日までに支払うものとする。"),
            (ISO_2022_JP, "家賃は毎月末日までに支払うものとする。"),
            (BIG5, "租金應於每月五日前繳納，不得藉詞拖延。"),
            (GBK, "租金应当在每月五日之前支付，不得拖延。"),
            (EUC_KR, "임대료는 매월 말일까지 지급하여야 한다."),
        ];
        for (encoding, text) in cases {
            assert_eq!(decode(&encoding.encode(text).0).unwrap().0, text, "{}", encoding.name());
        }
    }

    #[test]
    fn bytes_that_nearly_make_a_long_gb18030_character_are_read() {
        for text in ["Seats cost €5–9 each, payable at the café.", "Le code ÿ1ª8 a été payé."]
        {
            assert_eq!(decode(&WINDOWS_1252.encode(text).0).unwrap().0, text);
        }
    }

    #[test]
    fn text_that_starts_as_a_binary_format_does_is_text() {
        for text in ["BMI,Größe\n24,180\n", "OTTO GmbH", "ID3,Name", "MZ-17"] {
            assert_eq!(decode(text.as_bytes()).unwrap().0, text);
        }
        assert_eq!(decode(b"BM\x46\0\0\0\0\0\0\0\x36\0\0\0\x28"), Err(DocumentError::NulInText));
    }

    #[test]
    fn utf16_is_read_by_its_mark_and_any_other_nul_is_named() {
        for text in ["Rent: 950 €\n", "Плата за май и июнь\n"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let marked =
                    Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(order));
                assert_eq!(decode(&marked).unwrap().0, text);
                assert_eq!(decode(&marked[2..]), Err(DocumentError::NulInText));
            }
        }
        for csv in ["a,b\nRe\0nt,1\n", "a,b\nR\0ent,1\n", "a\0,b\n"] {
            assert_eq!(crate::testing::read(csv, "a.csv"), Err(DocumentError::NulInText));
        }
    }

    #[test]
    fn a_stale_declaration_is_overruled_and_a_late_accent_counts() {
        let page = "<meta charset=windows-1252>Größe";
        assert_eq!(decode(page.as_bytes()).unwrap().0, page);
        let long = format!("{}Café,5", "Keys,5\n".repeat(50_000));
        assert!(decode(&WINDOWS_1252.encode(&long).0).unwrap().0.ends_with("Café,5"));
    }

    #[test]
    fn a_script_that_starts_late_is_weighed() {
        let late = "Арендная плата вносится ежемесячно до пятого числа.\n".repeat(5);
        let long = "Keys,5\n".repeat(50_000) + &late;
        assert!(decode(&WINDOWS_1251.encode(&long).0).unwrap().0.ends_with(&late));
    }

    #[test]
    fn a_guess_is_warned_of_and_unicode_or_a_declaration_is_not() {
        let warns = |bytes: &[u8], name| {
            crate::testing::read(bytes, name).unwrap().warnings.concat().contains("was guessed")
        };
        let whole = "Größe, Maß und Gebühr für März".as_bytes();
        assert!(warns(b"Rent,\xa3950", "a.csv"));
        assert!(warns(&[whole, b"\xff", whole].concat(), "a.txt"));
        assert!(!warns(whole, "a.txt") && !warns(b"Rent,950", "a.csv"));
        assert!(!warns("One page.\u{c}".repeat(9).as_bytes(), "a.txt"));
        assert!(!warns(b"<meta charset=koi8-r><p>\xc4\xc1", "a.html"));
    }
}
