//! Automatic numbers. A contract's "Section 4.2(b)" is in no text: Word and LibreOffice count it.

use crate::numerals;

pub(super) const LEVELS: usize = 10;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Numeral {
    #[default]
    Bullet,
    None,
    Decimal,
    TwoDigits,
    LowerLetter,
    UpperLetter,
    LowerRoman,
    UpperRoman,
}

impl Numeral {
    /// From how it writes the number one, which is how HTML and OpenDocument name it.
    pub fn like(one: &str) -> Self {
        match one {
            "" => Self::None,
            "a" => Self::LowerLetter,
            "A" => Self::UpperLetter,
            "i" => Self::LowerRoman,
            "I" => Self::UpperRoman,
            _ => Self::Decimal,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Level {
    pub numeral: Numeral,
    pub start: usize,
    /// `%1` stands for the first level's number, and so on: "%1.%2".
    pub pattern: String,
    /// Writes every level's number in digits, so that "Article II" has a "Section 2.01".
    pub is_legal: bool,
}

pub(super) type Levels = [Level; LEVELS];

/// The latest number at each level of one list.
#[derive(Default)]
pub(super) struct Counter([Option<usize>; LEVELS]);

impl Counter {
    pub fn restart(&mut self, depth: usize) {
        self.0.iter_mut().skip(depth).for_each(|number| *number = None);
    }

    pub fn set_next(&mut self, depth: usize, next: usize) {
        self.0[depth.min(LEVELS - 1)] = next.checked_sub(1);
    }

    /// Counts an item, and gives its marker.
    pub fn next(&mut self, levels: &Levels, depth: usize) -> String {
        let depth = depth.min(LEVELS - 1);
        let level = &levels[depth];
        self.0[depth] = Some(self.0[depth].map_or(level.start, |number| number + 1));
        self.restart(depth + 1);
        if level.numeral == Numeral::Bullet {
            return "•".to_owned();
        }
        let mut marker = level.pattern.clone();
        for (above, style) in levels.iter().enumerate().take(depth + 1).rev() {
            let number = *self.0[above].get_or_insert(style.start);
            let in_digits = level.is_legal && style.numeral != Numeral::TwoDigits;
            let numeral = if in_digits { Numeral::Decimal } else { style.numeral };
            marker = marker.replace(&format!("%{}", above + 1), &write(numeral, number));
        }
        marker
    }
}

pub(super) fn write(numeral: Numeral, number: usize) -> String {
    match numeral {
        Numeral::Bullet | Numeral::None => String::new(),
        Numeral::Decimal => number.to_string(),
        Numeral::TwoDigits => format!("{number:02}"),
        Numeral::LowerLetter => numerals::letters(number),
        Numeral::UpperLetter => numerals::letters(number).to_uppercase(),
        Numeral::LowerRoman => numerals::roman(number),
        Numeral::UpperRoman => numerals::roman(number).to_uppercase(),
    }
}
