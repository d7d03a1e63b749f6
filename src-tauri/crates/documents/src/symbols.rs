//! Fonts that draw symbols in the places of letters: in Symbol, "m" is "µ".

/// Stands in the text for a glyph whose character is not known.
pub const UNREAD: char = '\u{fffd}';

/// Codes 0x20 to 0x7e, and 0xa0 to 0xfe.
const SYMBOL_LOW: &str = " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_\
                          ‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓\
                           ◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\u{fffd}⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SymbolFont {
    Symbol,
    Wingdings,
    Wingdings2,
    Wingdings3,
    /// Webdings and the like, whose pictures have no agreed characters.
    Pictures,
}

impl SymbolFont {
    /// Takes a family's name, or a PDF's name for a subset of it: "ABCDEF+SymbolMT".
    pub fn named(name: &str) -> Option<Self> {
        let name = name.rsplit('+').next()?.to_ascii_lowercase().replace([' ', '-', ','], "");
        let family = name.trim_end_matches("regular").trim_end_matches("italic");
        match family.trim_end_matches("bold").trim_end_matches("mt") {
            "symbol" | "symbolps" | "standardsymbolsps" => Some(Self::Symbol),
            "wingdings" => Some(Self::Wingdings),
            "wingdings2" => Some(Self::Wingdings2),
            "wingdings3" => Some(Self::Wingdings3),
            "webdings" | "mtextra" | "monotypesorts" => Some(Self::Pictures),
            _ => None,
        }
    }

    /// What the font shows for a stored character. Word stores a code as it is or added to U+F000,
    /// and any other character is already the right one.
    pub fn shows(self, stored: char) -> char {
        match u32::from(stored) {
            code @ (0x20..=0xff | 0xf020..=0xf0ff) => self.glyph(code as u8).unwrap_or(UNREAD),
            _ => stored,
        }
    }

    fn glyph(self, code: u8) -> Option<char> {
        let nth = |characters: &str, first: u8| characters.chars().nth(usize::from(code - first));
        Some(match (self, code) {
            (_, b' ') => ' ',
            (Self::Symbol, ..0x7f) => nth(SYMBOL_LOW, 0x20)?,
            (Self::Symbol, 0xa0..) => nth(SYMBOL_HIGH, 0xa0)?,
            (Self::Wingdings, 0x6f..=0x72 | 0xa8) | (Self::Wingdings2, 0x2a | 0x35 | 0xa3) => '☐',
            (Self::Wingdings, 0xfe) | (Self::Wingdings2, 0x52) => '☑',
            (Self::Wingdings, 0x78 | 0xfd) | (Self::Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Self::Wingdings, 0xfc) | (Self::Wingdings2, 0x50) => '✓',
            (Self::Wingdings, 0xfb) | (Self::Wingdings2, 0x4f) => '✗',
            (Self::Wingdings, 0x6c..=0x6e | 0x73..=0x77 | 0x9e..=0xa7 | 0xd8)
            | (Self::Wingdings2, 0x95..=0xa2) => '•',
            (Self::Wingdings, 0x28 | 0x29) => '☎',
            (Self::Wingdings, 0x2a | 0x2b) => '✉',
            (Self::Wingdings, 0x4a) => '☺',
            (Self::Wingdings, 0x4c) => '☹',
            (Self::Wingdings, 0xab) => '★',
            (Self::Wingdings, 0x80..=0x8a) => nth("⓪①②③④⑤⑥⑦⑧⑨⑩", 0x80)?,
            (Self::Wingdings, 0x8b..=0x95) => nth("⓿❶❷❸❹❺❻❼❽❾❿", 0x8b)?,
            (Self::Wingdings, 0xdf | 0xe7 | 0xef) => '←',
            (Self::Wingdings, 0xe0 | 0xe8 | 0xf0) => '→',
            (Self::Wingdings, 0xe1 | 0xe9 | 0xf1) => '↑',
            (Self::Wingdings, 0xe2 | 0xea | 0xf2) => '↓',
            (Self::Wingdings3, 0x21..=0x24) => nth("←→↑↓", 0x21)?,
            (Self::Wingdings3, 0x66..=0x69) => nth("←→↑↓", 0x66)?,
            (Self::Wingdings3, 0x70..=0x77) => nth("▲▼△▽◀▶◁▷", 0x70)?,
            (Self::Wingdings3, 0x7c..=0x7d) => nth("◂▸", 0x7c)?,
            (Self::Wingdings3, 0x81..=0x84) => nth("▲▼◀▶", 0x81)?,
            _ => return None,
        })
    }
}

/// How the text writes a tick box, if this character is one.
pub fn tick_box(c: char) -> Option<&'static str> {
    match c {
        '☐' => Some("[ ]"),
        '☑' | '☒' => Some("[x]"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_font_shows_the_same_for_a_code_and_for_its_private_form() {
        let symbol = SymbolFont::named("ABCDEF+SymbolMT").unwrap();
        let shown = |text: &str| String::from_iter(text.chars().map(|c| symbol.shows(c)));
        assert_eq!(shown("m\u{f06d}\u{f0b3}±-5\u{f0b4}\u{f0e5}\u{f0f2}≤"), "µµ≥±−5×∑∫≤");
        assert_eq!((SYMBOL_LOW.chars().count(), SYMBOL_HIGH.chars().count()), (95, 95));
        assert_eq!(SymbolFont::named("Segoe UI Symbol"), None);
    }

    #[test]
    fn a_picture_with_no_character_is_marked() {
        let wingdings = SymbolFont::named("Wingdings-Regular").unwrap();
        assert_eq!(tick_box(wingdings.shows('\u{f0fe}')), Some("[x]"));
        assert_eq!(wingdings.shows('N'), UNREAD);
    }
}
