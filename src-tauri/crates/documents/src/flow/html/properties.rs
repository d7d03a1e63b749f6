//! What a block of CSS declarations says of how text looks.

use super::selector::split_outside_brackets;
use crate::{
    flow::{
        look::{self, Look, Paint, Shift},
        numbering::Numeral,
    },
    symbols::SymbolFont,
};

/// In points. Text that is moved this far up or left is off the screen.
const FAR: f32 = -700.0;
/// In points. A box that is moved further is placed, and not raised or lowered.
const GREATEST_RISE: f32 = 10.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Declared {
    pub look: Look,
    pub is_removed: Option<bool>,
    pub is_transparent: Option<bool>,
    pub is_off_screen: Option<bool>,
    pub numeral: Option<Numeral>,
    /// Its `content` is more than an ornament.
    pub adds_words: bool,
    /// It has a picture behind it, or lies on whatever is at its place.
    has_backdrop: Option<bool>,
    /// Its letters have a shadow or an outline, or a colour that is not its `color`.
    has_effect: Option<bool>,
    is_relative: Option<bool>,
    /// How far up it is moved if it is relative, in points.
    offset: Option<f32>,
    is_flat: Option<bool>,
    clips: Option<bool>,
}

impl Declared {
    pub fn or(self, lower: Self) -> Self {
        Self {
            look: self.look.or(lower.look),
            is_removed: self.is_removed.or(lower.is_removed),
            is_transparent: self.is_transparent.or(lower.is_transparent),
            is_off_screen: self.is_off_screen.or(lower.is_off_screen),
            numeral: self.numeral.or(lower.numeral),
            adds_words: self.adds_words || lower.adds_words,
            has_backdrop: self.has_backdrop.or(lower.has_backdrop),
            has_effect: self.has_effect.or(lower.has_effect),
            is_relative: self.is_relative.or(lower.is_relative),
            offset: self.offset.or(lower.offset),
            is_flat: self.is_flat.or(lower.is_flat),
            clips: self.clips.or(lower.clips),
        }
    }

    /// For a rule that may or may not match. It can only put in doubt what would hide text.
    pub fn perhaps(self) -> Self {
        let shows = |flag: Option<bool>| flag.filter(|hides| !hides);
        let look = Look {
            ink: self.look.ink.map(|_| Paint::Unknown),
            hidden: shows(self.look.hidden),
            tiny: shows(self.look.tiny),
            ..Look::default()
        };
        let is_painted = self.look.ground.is_some_and(|ground| ground != Paint::Clear);
        Self {
            look,
            is_removed: shows(self.is_removed),
            is_transparent: shows(self.is_transparent),
            has_backdrop: is_painted.then_some(true),
            ..Self::default()
        }
    }

    /// Its look, with what its properties come to together.
    pub fn resolved(self) -> Look {
        let is = |flag: Option<bool>| flag == Some(true);
        let mut look = self.look;
        let is_filled = look.ground.is_some_and(|ground| ground != Paint::Clear);
        if is(self.has_backdrop) || self.is_relative.is_some() && !is_filled {
            look.ground = Some(Paint::Unknown);
        }
        if is(self.has_effect) {
            look.ink = Some(Paint::Unknown);
        }
        look.rise = self.offset.filter(|_| is(self.is_relative)).or(look.rise);
        look
    }

    /// It has no height, and shows nothing outside itself.
    pub fn is_collapsed(self) -> bool {
        self.is_flat == Some(true) && self.clips == Some(true)
    }

    /// Whether it hides or strikes out all that is in the element, in whatever colour.
    pub fn conceals(self) -> bool {
        let Look { hidden, struck, .. } = self.look;
        [self.is_removed, self.is_transparent, self.is_off_screen, hidden, struck]
            .contains(&Some(true))
            || self.is_collapsed()
    }

    /// Tells whether the property is one that matters.
    fn set(&mut self, name: &str, value: &str) -> bool {
        let (look, points) = (&mut self.look, look::points(value));
        match name {
            "display" => self.is_removed = Some(value == "none"),
            "visibility" => look.hidden = Some(matches!(value, "hidden" | "collapse")),
            "opacity" => self.is_transparent = Some(points == Some(0.0)),
            "text-decoration" | "text-decoration-line" => {
                look.struck = Some(value.contains("line-through"))
            }
            "color" if value != "inherit" => look.ink = Some(Paint::parse(value)),
            "color-scheme" if value.contains("dark") => self.has_effect = Some(true),
            "background" | "background-color" => look.ground = Some(background(value)),
            "background-image" => self.has_backdrop = Some(value != "none"),
            "text-shadow" | "-webkit-text-stroke" | "-webkit-text-fill-color" => {
                self.has_effect = Some(value != "none");
            }
            "font-size" => look.set_size(points.unwrap_or(12.0)),
            "font-family" => look.font = Some(font(value)),
            // The family comes last, after the size.
            "font" => {
                look.tiny = Some(false);
                let last = value.split(',').next().and_then(|first| first.rsplit(' ').next());
                look.font = Some(last.filter(|_| !value.contains(['"', '\''])).and_then(font));
            }
            "vertical-align" => {
                look.rise = points;
                look.shift = match value {
                    "super" => Some(Shift::Raised),
                    "sub" => Some(Shift::Lowered),
                    _ => None,
                };
            }
            "position" if value != "static" => self.is_relative = Some(value == "relative"),
            "top" | "left" | "text-indent" | "margin-left" if points.is_some_and(|it| it < FAR) => {
                self.is_off_screen = Some(true);
            }
            "top" => self.offset = points.filter(|it| it.abs() < GREATEST_RISE).map(|it| -it),
            "bottom" => self.offset = points.filter(|it| it.abs() < GREATEST_RISE),
            "content" => self.adds_words = has_words(value),
            "max-height" => self.is_flat = Some(points == Some(0.0)),
            "overflow" => self.clips = Some(value == "hidden"),
            "list-style" | "list-style-type" => {
                let is_type =
                    |word: &&str| !matches!(*word, "inside" | "outside" | "none" | "inherit");
                self.numeral = value.split(' ').find(is_type).map(Numeral::named);
            }
            _ => return false,
        }
        true
    }
}

/// The ordinary declarations and the important ones, unless none of them matters.
pub(super) fn parse(block: &str) -> Option<[Declared; 2]> {
    let (mut declared, mut matters) = ([Declared::default(); 2], false);
    for (name, value) in split_outside_brackets(block, ';').filter_map(|it| it.split_once(':')) {
        let (value, importance) = value.split_once('!').map_or((value, 0), |(value, _)| (value, 1));
        let [name, value] = [name, value].map(|it| it.trim().to_ascii_lowercase());
        matters |= declared[importance].set(&name, &value);
    }
    matters.then_some(declared)
}

pub(super) fn font(families: &str) -> Option<SymbolFont> {
    SymbolFont::named(families.split(',').next()?.trim().trim_matches(['"', '\'']))
}

/// Whether a value of `content` has a count, an attribute, a letter, a digit or a unit. What is
/// written as a code is an icon.
fn has_words(value: &str) -> bool {
    let is_telling = |c: char| c.is_alphanumeric() || "$€£¥%".contains(c);
    let mut strings = value.split(['"', '\'']).skip(1).step_by(2);
    let is_worded = |string: &str| {
        let mut pieces = string.split('\\');
        pieces.next().is_some_and(|it| it.contains(is_telling))
            || pieces.any(|it| {
                it.trim_start_matches(|c: char| c.is_ascii_hexdigit()).contains(is_telling)
            })
    };
    value.contains("counter")
        || value.contains("attr(")
        || !value.contains("url(") && strings.any(is_worded)
}

fn background(value: &str) -> Paint {
    match value {
        "none" | "inherit" | "initial" | "unset" => Paint::Clear,
        _ => Paint::parse(value),
    }
}
