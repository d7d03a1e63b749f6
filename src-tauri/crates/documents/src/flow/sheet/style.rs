//! What a spreadsheet's formatting does to the way that its text reads.

use std::rc::Rc;

use crate::{
    flow::number_format::Format,
    print::writing,
    symbols::{self, SymbolFont},
};

/// Red, green and blue.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::flow) struct Colour(pub [u8; 3]);

/// Excel's numbered colours from 8 on, unless a workbook has its own. 0 to 7 repeat the first.
const PALETTE: [u32; 56] = [
    0x000000, 0xffffff, 0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xff00ff, 0x00ffff, 0x800000,
    0x008000, 0x000080, 0x808000, 0x800080, 0x008080, 0xc0c0c0, 0x808080, 0x9999ff, 0x993366,
    0xffffcc, 0xccffff, 0x660066, 0xff8080, 0x0066cc, 0xccccff, 0x000080, 0xff00ff, 0xffff00,
    0x00ffff, 0x800080, 0x800000, 0x008080, 0x0000ff, 0x00ccff, 0xccffff, 0xccffcc, 0xffff99,
    0x99ccff, 0xff99cc, 0xcc99ff, 0xffcc99, 0x3366ff, 0x33cccc, 0x99cc00, 0xffcc00, 0xff9900,
    0xff6600, 0x666699, 0x969696, 0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366,
    0x333399, 0x333333,
];

impl Colour {
    pub const BLACK: Self = Self([0; 3]);
    pub const WHITE: Self = Self([255; 3]);

    /// From "#RRGGBB", "RRGGBB" or "AARRGGBB". Excel ignores the opacity.
    pub fn from_hex(hex: &str) -> Option<Self> {
        u32::from_str_radix(hex.trim_start_matches('#'), 16).ok().map(Self::from_number)
    }

    fn from_number(number: u32) -> Self {
        let [_, red, green, blue] = number.to_be_bytes();
        Self([red, green, blue])
    }

    /// `own` is the workbook's palette from 8 on, if it has one.
    pub fn numbered(number: usize, own: &[Self]) -> Option<Self> {
        let usual = |at: usize| PALETTE.get(at).copied().map(Self::from_number);
        match number.checked_sub(8) {
            Some(at) => own.get(at).copied().or_else(|| usual(at)),
            None => usual(number),
        }
    }

    /// Lighter by a share of the way to white, or darker if that is negative.
    pub fn tinted(self, tint: f32) -> Self {
        let end = if tint > 0.0 { 255.0 } else { 0.0 };
        Self(self.0.map(f32::from).map(|level| (level + (end - level) * tint.abs()) as u8))
    }

    pub fn is_black(self) -> bool {
        self.0.iter().all(|&level| level < 56)
    }

    pub fn blends_with(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(level, other)| level.abs_diff(other) <= 16)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::flow) enum Shift {
    #[default]
    Level,
    Raised,
    Lowered,
}

#[derive(Clone, Copy, Default)]
pub(in crate::flow) struct Font {
    pub is_struck: bool,
    pub shift: Shift,
    pub symbols: Option<SymbolFont>,
    /// `None` if it isn't known, or adapts to what is behind it.
    pub colour: Option<Colour>,
}

#[derive(Clone, Default)]
pub(in crate::flow) struct Style {
    pub font: Font,
    /// What is behind the text, if that is one known colour.
    pub fill: Option<Colour>,
    pub format: Rc<Format>,
}

/// Some text as it is stored, in a font of its own or else in its cell's.
#[derive(Clone)]
pub(in crate::flow) struct Piece {
    pub text: String,
    pub font: Option<Font>,
}

impl Piece {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), font: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sight {
    Seen,
    /// It has the colour of what is behind it.
    Blended,
    /// It is black on black, which is how people redact.
    BlackedOut,
    /// Its format shows nothing.
    Withheld,
}

/// Some text as it reads.
pub(super) struct Run {
    pub text: String,
    pub is_struck: bool,
    pub sight: Sight,
}

impl Run {
    pub fn new(text: &str, font: Font, fill: Option<Colour>) -> Self {
        let mut shown = String::with_capacity(text.len());
        for c in text.chars().map(|c| font.symbols.map_or(c, |symbols| symbols.shows(c))) {
            shown.push_str(symbols::tick_box(c).unwrap_or(c.encode_utf8(&mut [0; 4])));
        }
        let text = match font.shift {
            Shift::Level => shown,
            Shift::Raised => writing::raised(&shown),
            Shift::Lowered => writing::lowered(&shown),
        };
        let sight = match font.colour.zip(fill).filter(|(ink, fill)| ink.blends_with(*fill)) {
            Some((_, fill)) if fill.is_black() => Sight::BlackedOut,
            Some(_) => Sight::Blended,
            None => Sight::Seen,
        };
        Self { text, is_struck: font.is_struck, sight }
    }

    pub fn of(piece: &Piece, around: Font, fill: Option<Colour>) -> Self {
        let font = piece.font.unwrap_or(around);
        Self::new(&piece.text, Font { colour: font.colour.or(around.colour), ..font }, fill)
    }
}
