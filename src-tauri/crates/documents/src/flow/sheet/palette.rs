//! Excel's numbered colours.

use crate::flow::look::Paint;

/// From 8 on, unless a workbook has its own. 0 to 7 repeat the first.
const PALETTE: [u32; 56] = [
    0x000000, 0xffffff, 0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xff00ff, 0x00ffff, 0x800000,
    0x008000, 0x000080, 0x808000, 0x800080, 0x008080, 0xc0c0c0, 0x808080, 0x9999ff, 0x993366,
    0xffffcc, 0xccffff, 0x660066, 0xff8080, 0x0066cc, 0xccccff, 0x000080, 0xff00ff, 0xffff00,
    0x00ffff, 0x800080, 0x800000, 0x008080, 0x0000ff, 0x00ccff, 0xccffff, 0xccffcc, 0xffff99,
    0x99ccff, 0xff99cc, 0xcc99ff, 0xffcc99, 0x3366ff, 0x33cccc, 0x99cc00, 0xffcc00, 0xff9900,
    0xff6600, 0x666699, 0x969696, 0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366,
    0x333399, 0x333333,
];

/// `own` is the workbook's palette from 8 on, if it has one.
pub(in crate::flow) fn numbered_colour(number: usize, own: &[Paint]) -> Paint {
    let usual = |at: usize| match PALETTE.get(at).map(|colour| colour.to_be_bytes()) {
        Some([_, channels @ ..]) => Paint::Solid(channels),
        None => Paint::Unknown,
    };
    match number.checked_sub(8) {
        Some(at) => own.get(at).copied().unwrap_or_else(|| usual(at)),
        None => usual(number),
    }
}
