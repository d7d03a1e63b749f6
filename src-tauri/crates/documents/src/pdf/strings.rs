//! PDF's text strings: UTF-16, UTF-8, or an encoding of its own.

use encoding_rs::Encoding;
use hayro::hayro_syntax::object::{self, Dict};

/// Where PDFDocEncoding departs from Latin-1: the bytes from 0x80 to 0xA0.
const UPPER: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €";

pub(super) fn text(dict: &Dict, key: &str) -> Option<String> {
    dict.get::<object::String>(key).map(|string| decode(string.as_bytes()))
}

pub(super) fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    let upper = |byte: u8| UPPER.chars().nth(byte.checked_sub(0x80)?.into());
    bytes.iter().map(|&byte| upper(byte).unwrap_or(byte.into())).collect()
}
