//! Whether a page's characters are the ones that it shows. A font with a wrong table draws the
//! right shapes and gives the wrong text: "7KH FRQWUDFW".

use crate::print::Glyph;

/// More than half of the letters of any language that uses them, and under a third of the alphabet.
const COMMON_LETTERS: &str = "etaoinsr";
const RARE_SYMBOLS: &str = "!\"#&'*+<=>@\\^`~";
/// A shorter text can be anything by chance.
const SHORTEST: usize = 120;

/// Judges only by ASCII, since a wrong table seldom gives anything else.
pub(super) fn is_gibberish(glyphs: &[Glyph]) -> bool {
    let (mut all, mut counts) = (0, [0_usize; 128]);
    for c in glyphs.iter().flat_map(|glyph| glyph.text.chars()) {
        all += 1;
        if let Some(count) = counts.get_mut(c.to_ascii_lowercase() as usize) {
            *count += 1;
        }
    }
    let count_of = |some: &str| some.bytes().map(|c| counts[usize::from(c)]).sum::<usize>();
    let alphabet = &counts[usize::from(b'a')..=usize::from(b'z')];
    let letters: usize = alphabet.iter().sum();
    // A table of a few repeated codes is not meant to be language.
    let is_varied = alphabet.iter().filter(|&&count| count > 0).count() > 18;

    if letters > SHORTEST && letters * 2 > all && is_varied {
        count_of(COMMON_LETTERS) * 100 < letters * 36
    } else {
        all > SHORTEST && count_of(RARE_SYMBOLS) * 100 > all * 30 && letters * 4 < all
    }
}
