//! Bytes to text. chardet names the encoding, and encoding_rs decodes it.

use std::borrow::Cow;

use chardet::DetectOptions;
use encoding_rs::*;

use crate::DocumentError;

/// The encodings that chardet may choose from, by its names for them. Mac Roman is left out because
/// it wins over Windows-1252 in short English, whose "’" then reads "í".
const ENCODINGS: &[(&str, &Encoding)] = &[
    ("ascii", UTF_8),
    ("utf-8", UTF_8),
    ("utf-8-sig", UTF_8),
    ("utf-16", UTF_16LE),
    ("utf-16-le", UTF_16LE),
    ("utf-16-be", UTF_16BE),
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

/// The text, and whether some bytes were no character and became U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool), DocumentError> {
    let options = DetectOptions {
        include_encodings: Some(ENCODINGS.iter().map(|(name, _)| name.to_string()).collect()),
        max_bytes: usize::MAX,
        compat_names: false,
        ..DetectOptions::default()
    };
    let detected = chardet::detect_with(bytes, &options).ok().and_then(|result| result.encoding);
    let known = ENCODINGS.iter().find(|(name, _)| detected.as_deref() == Some(name));
    // chardet names none for what starts as a binary format does, and "BMI" starts as a bitmap.
    let (text, _, is_lossy) = known.map_or(UTF_8, |known| known.1).decode(bytes);
    let is_text = !text.trim_end_matches('\0').contains('\0');
    is_text.then_some((text, is_lossy)).ok_or(DocumentError::Unsupported)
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
    fn text_that_starts_as_a_binary_format_does_is_text() {
        for text in ["BMI,Größe\n24,180\n", "OTTO GmbH", "ID3,Name", "MZ-17"] {
            assert_eq!(decode(text.as_bytes()).unwrap().0, text);
        }
        assert_eq!(decode(b"BM\x46\0\0\0\0\0\0\0\x36\0\0\0\x28"), Err(DocumentError::Unsupported));
    }

    #[test]
    fn utf16_is_read_with_or_without_a_mark() {
        for text in ["Rent: 950 €\n", "Плата за май и июнь\n"] {
            for marked in [text.to_owned(), format!("\u{feff}{text}")] {
                for order in [u16::to_le_bytes, u16::to_be_bytes] {
                    let bytes: Vec<u8> = marked.encode_utf16().flat_map(order).collect();
                    assert_eq!(decode(&bytes).unwrap().0, text);
                }
            }
        }
    }

    #[test]
    fn a_stale_declaration_is_overruled_and_a_late_accent_counts() {
        let page = "<meta charset=windows-1252>Größe";
        assert_eq!(decode(page.as_bytes()).unwrap().0, page);
        let long = format!("{}Café,5", "Keys,5\n".repeat(50_000));
        assert!(decode(&WINDOWS_1252.encode(&long).0).unwrap().0.ends_with("Café,5"));
    }
}
