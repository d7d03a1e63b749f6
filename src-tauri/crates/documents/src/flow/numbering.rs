//! Automatic numbers. A contract's "Section 4.2(b)" is in no text: Word and LibreOffice count it.

use super::look::Look;
use crate::{numerals, symbols::SymbolFont};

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
    /// "1st"
    Ordinal,
    /// "One"
    Words,
    /// "First"
    OrdinalWords,
    Chinese,
    /// One of these signs for each number.
    Signs(&'static str),
}

const CIRCLED: &str = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳";
/// Word's name for each, and its signs.
const SIGNS: [(&str, &str); 12] = [
    ("decimalEnclosedCircle", CIRCLED),
    ("decimalEnclosedCircleChinese", CIRCLED),
    ("russianLower", "абвгдежзиклмнопрстуфхцчшщыэюя"),
    ("russianUpper", "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
    ("lower-greek", "αβγδεζηθικλμνξοπρστυφχψω"),
    ("hebrew2", "אבגדהוזחטיכלמנסעפצקרשת"),
    ("arabicAlpha", "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    ("ideographTraditional", "甲乙丙丁戊己庚辛壬癸"),
    ("aiueoFullWidth", "アイウエオカキクケコサシスセソタチツテトナニヌネノ"),
    ("irohaFullWidth", "イロハニホヘトチリヌルヲワカヨタレソツネナラム"),
    ("ganada", "가나다라마바사아자차카타파하"),
    ("chicago", "*†‡§"),
];

impl Numeral {
    /// From how it writes the number one, which is how HTML and OpenDocument name it.
    pub fn like(one: &str) -> Self {
        // LibreOffice names the others by their first three: "1st, 2nd, 3rd, ...".
        match one.split(',').next().unwrap_or_default() {
            "" => Self::None,
            "a" => Self::LowerLetter,
            "A" => Self::UpperLetter,
            "i" => Self::LowerRoman,
            "I" => Self::UpperRoman,
            "01" => Self::TwoDigits,
            "1st" => Self::Ordinal,
            "One" => Self::Words,
            "First" => Self::OrdinalWords,
            "一" => Self::Chinese,
            one => {
                let signs = SIGNS.iter().find(|(_, signs)| signs.starts_with(one));
                signs.map_or(Self::Decimal, |(_, signs)| Self::Signs(signs))
            }
        }
    }

    /// From its name in Word or in CSS.
    pub fn named(name: &str) -> Self {
        match name {
            "bullet" | "disc" | "circle" | "square" => Self::Bullet,
            "none" => Self::None,
            "decimalZero" | "decimal-leading-zero" => Self::TwoDigits,
            "lowerLetter" | "lower-alpha" | "lower-latin" => Self::LowerLetter,
            "upperLetter" | "upper-alpha" | "upper-latin" => Self::UpperLetter,
            "lowerRoman" | "lower-roman" => Self::LowerRoman,
            "upperRoman" | "upper-roman" => Self::UpperRoman,
            "ordinal" => Self::Ordinal,
            "cardinalText" => Self::Words,
            "ordinalText" => Self::OrdinalWords,
            _ if name.contains("eseCounting") => Self::Chinese,
            _ => {
                let signs = SIGNS.iter().find(|(known, _)| *known == name);
                signs.map_or(Self::Decimal, |(_, signs)| Self::Signs(signs))
            }
        }
    }

    /// Numbers are spelled only in English. In another language digits are the nearer reading.
    pub fn in_language(self, language: Option<&str>) -> Self {
        let is_spelled = matches!(self, Self::Ordinal | Self::Words | Self::OrdinalWords);
        if is_spelled && language.is_some_and(|it| !it.starts_with("en")) {
            Self::Decimal
        } else {
            self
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
            return bullet(&level.pattern, None).to_owned();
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
        Numeral::Ordinal => numerals::ordinal(number),
        Numeral::Words => capitalized(&numerals::words(number)),
        Numeral::OrdinalWords => capitalized(&numerals::ordinal_words(number)),
        Numeral::Chinese => numerals::chinese(number),
        Numeral::Signs(signs) => {
            let sign = number.checked_sub(1).and_then(|index| signs.chars().nth(index));
            sign.map_or_else(|| number.to_string(), String::from)
        }
    }
}

fn capitalized(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// The marker for a bullet. Its shape is kept only where it says something, as a tick does.
pub(super) fn bullet(stored: &str, font: Option<SymbolFont>) -> &'static str {
    // Office offers this shadowed square among its ordinary bullets.
    if font == Some(SymbolFont::Wingdings) && matches!(stored, "q" | "\u{f071}") {
        return "•";
    }
    let look = Look { font: Some(font), ..Look::default() };
    match look.shown(stored).trim() {
        "[x]" => "[x]",
        "[ ]" => "[ ]",
        "✓" | "✔" => "✓",
        "✗" | "✘" => "✗",
        _ => "•",
    }
}
