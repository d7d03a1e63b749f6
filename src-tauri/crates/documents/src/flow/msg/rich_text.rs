//! Outlook keeps a body as compressed RTF, which may only wrap the HTML or the text that was sent.

use crate::flow::binary::Fields;

const HEAD: usize = 16;
/// Two bytes and a bit stand for at most seventeen.
const MOST_GROWTH: usize = 9;

pub(super) fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    // The library trusts the lengths in the header.
    let packed = packed.get(..4 + packed.size_at(0)?)?;
    let (head, body) = packed.split_at_checked(HEAD)?;
    if head.part(8, 4)? == b"MELA" {
        return Some(body.to_vec());
    }
    head.size_at(4).filter(|&length| length <= MOST_GROWTH * body.len())?;
    Some(compressed_rtf::decompress_rtf(packed).ok()?.chars().map(|byte| byte as u8).collect())
}

/// Whether its header says that it was converted from "html" or "text".
pub(super) fn is_made_from(rich: &[u8], source: &str) -> bool {
    let head = rich.get(1..).unwrap_or_default().split(|&byte| byte == b'{').next();
    let mut words = head.unwrap_or_default().split(|&byte| byte == b'\\');
    words.any(|word| word.strip_prefix(b"from").is_some_and(|it| it.starts_with(source.as_bytes())))
}
