//! What a run's formatting does to its meaning: whether it is seen, struck, raised or a symbol.

use std::borrow::Cow;

use carrel_text::Standing;

use crate::{
    print::writing,
    symbols::{self, SymbolFont},
};

/// Colours that differ by no more than this in each channel look the same.
const ALIKE: u8 = 16;
/// No channel of a colour that passes for black is brighter.
const DARK: u8 = 0x40;
/// In points. Type of this size is a speck.
const SPECK: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Paint {
    Solid([u8; 3]),
    Clear,
    /// A picture, a gradient, or a colour that the program picks. Text in or on it counts as seen.
    Unknown,
    /// White paper, unless the text lies on a floating shape. Only laying it out would tell.
    PaperOrShape,
}

impl Paint {
    pub const BLACK: Self = Self::Solid([0; 3]);
    pub const WHITE: Self = Self::Solid([0xff; 3]);

    /// A colour as CSS writes it, or as the six digits that Office does.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        if let (6, Ok(number)) = (text.len(), u32::from_str_radix(text, 16)) {
            let [_, red, green, blue] = number.to_be_bytes();
            return Self::Solid([red, green, blue]);
        }
        let Ok(colour) = color::parse_color(text) else { return Self::Unknown };
        match colour.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array() {
            [.., 0] => Self::Clear,
            [red, green, blue, 0xff] => Self::Solid([red, green, blue]),
            _ => Self::Unknown,
        }
    }

    pub fn is_dark(self) -> bool {
        matches!(self, Self::Solid(channels) if channels.iter().all(|&it| it <= DARK))
    }

    fn is_like(self, other: Self) -> bool {
        let (Self::Solid(a), Self::Solid(b)) = (self, other) else { return false };
        a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= ALIKE)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Shift {
    #[default]
    Level,
    Raised,
    Lowered,
}

/// What is `None` is left to a style further down. In the end it is plain type on white paper.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Look {
    pub struck: Option<bool>,
    pub hidden: Option<bool>,
    pub tiny: Option<bool>,
    pub shift: Option<Shift>,
    /// In points. Unlike `shift`, it is also used to nudge whole lines.
    pub rise: Option<f32>,
    pub font: Option<Option<SymbolFont>>,
    pub ink: Option<Paint>,
    pub ground: Option<Paint>,
}

impl Look {
    pub fn on(ground: Paint) -> Self {
        Self { ground: Some(ground), ..Self::default() }
    }

    /// With what it leaves open taken from the style that it is based on.
    pub fn or(self, base: Self) -> Self {
        Self {
            struck: self.struck.or(base.struck),
            hidden: self.hidden.or(base.hidden),
            tiny: self.tiny.or(base.tiny),
            shift: self.shift.or(base.shift),
            rise: self.rise.or(base.rise),
            font: self.font.or(base.font),
            ink: self.ink.or(base.ink),
            ground: self.ground.or(base.ground),
        }
    }

    /// The same for what it stands in, whose ground shows through a clear one.
    pub fn inside(self, outer: Self) -> Self {
        Self { ground: self.ground.filter(|&it| it != Paint::Clear), ..self }.or(outer)
    }

    /// For a mark that stands for something else, such as a note or a tick box.
    pub fn as_mark(self) -> Self {
        Self { shift: None, rise: None, font: None, ..self }
    }

    pub fn set_size(&mut self, points: f32) {
        self.tiny = Some(points <= SPECK);
    }

    /// Black on black, which is how people redact who have no tool for it.
    pub fn is_redacted(&self) -> bool {
        self.ink.is_some_and(Paint::is_dark) && self.ground.is_some_and(Paint::is_dark)
    }

    pub fn standing(&self) -> Option<Standing> {
        let ground = self.ground.filter(|&it| it != Paint::Clear).unwrap_or(Paint::WHITE);
        let blends = self.ink.is_some_and(|ink| ink == Paint::Clear || ink.is_like(ground));
        if blends || self.hidden == Some(true) || self.tiny == Some(true) {
            Some(Standing::Hidden)
        } else {
            (self.struck == Some(true)).then_some(Standing::Struck)
        }
    }

    /// It counts as seen, and is not if it stands on bare paper.
    pub fn may_blend(&self) -> bool {
        self.ground == Some(Paint::PaperOrShape)
            && self.ink.is_some_and(|it| it.is_like(Paint::WHITE))
    }

    pub fn is_live(&self) -> bool {
        self.standing().is_none() && !self.is_redacted()
    }

    /// The characters that a person sees for the stored ones.
    pub fn shown<'a>(&self, stored: &'a str) -> Cow<'a, str> {
        let font = self.font.flatten();
        if font.is_none() && stored.is_ascii() {
            return stored.into();
        }
        let mut shown = String::with_capacity(stored.len());
        for c in stored.chars() {
            let c = font.filter(|_| !c.is_whitespace()).map_or(c, |font| font.shows(c));
            match symbols::tick_box(c) {
                Some(tick) => shown.extend([" ", tick, " "]),
                None => writing::push_plain(&mut shown, c),
            }
        }
        // These codes mean something only in a symbol font, and the run names none that is known.
        shown.replace(is_symbol_code, symbols::UNREAD.encode_utf8(&mut [0; 4])).into()
    }
}

pub(super) fn is_symbol_code(c: char) -> bool {
    matches!(c, '\u{f020}'..='\u{f0ff}')
}

pub(super) fn tick(is_ticked: bool) -> &'static str {
    if is_ticked { " [x] " } else { " [ ] " }
}

/// A length as CSS and OpenDocument write it, in points. An em is taken to be that of body text.
pub(super) fn points(length: &str) -> Option<f32> {
    let length = length.trim();
    let number = length.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let unit = match &length[number.len()..] {
        "pt" => 1.0,
        "" | "px" => 0.75,
        "in" => 72.0,
        "cm" => 72.0 / 2.54,
        "mm" => 7.2 / 2.54,
        "em" | "rem" | "pc" => 12.0,
        "ex" => 6.0,
        "%" => 0.12,
        _ => return None,
    };
    Some(number.parse::<f32>().ok()? * unit).filter(|points| points.is_finite())
}
