//! Whether a page's characters are the ones that it shows. A font with a wrong table draws the
//! right shapes and gives the wrong text: "7KH FRQWUDFW".

use crate::print::Glyph;

#[derive(Default)]
struct Census {
    all: usize,
    /// Only those of ASCII: a wrong table seldom gives others.
    letters: usize,
    /// Those of the eight commonest in languages that use them.
    common: usize,
    rare_symbols: usize,
    /// A bit for each letter of the alphabet that was seen.
    alphabet: u32,
}

impl Census {
    fn of(glyphs: &[Glyph]) -> Self {
        let mut census = Self::default();
        for c in glyphs.iter().flat_map(|glyph| glyph.text.chars()).map(|c| c.to_ascii_lowercase())
        {
            census.all += 1;
            census.rare_symbols += usize::from("!\"#&'*+<=>@\\^`~".contains(c));
            if c.is_ascii_lowercase() {
                census.letters += 1;
                census.common += usize::from("etaoinsr".contains(c));
                census.alphabet |= 1 << (c as u8 - b'a');
            }
        }
        census
    }

    /// `None` unless there is enough varied text in Latin letters to judge by.
    fn common_percent(&self) -> Option<usize> {
        let enough =
            self.letters > 120 && self.letters * 2 > self.all && self.alphabet.count_ones() > 18;
        enough.then(|| self.common * 100 / self.letters)
    }
}

pub(super) fn is_gibberish(glyphs: &[Glyph]) -> bool {
    let census = Census::of(glyphs);
    let Census { all, letters, rare_symbols, .. } = census;
    census.common_percent().is_some_and(|percent| percent < 36)
        || all > 100 && rare_symbols * 100 > all * 30 && letters * 4 < all
}

/// Stricter than not being gibberish. Common letters are 60% of prose, and 31% of the alphabet.
pub(super) fn is_language(glyphs: &[Glyph]) -> bool {
    let census = Census::of(glyphs);
    census.common_percent().is_some_and(|percent| percent > 54)
        && census.rare_symbols * 30 < census.all
}
