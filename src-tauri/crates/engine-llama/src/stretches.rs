//! Cutting text before its markers.
//!
//! llama.cpp takes time by the square of the markers in a text, and a chat has two for each message.
//! It tokenizes what lies between them apart in any case, so a cut there changes no token.

use aho_corasick::{AhoCorasick, MatchKind};
use carrel_engine::{EngineError, Result};

#[derive(Debug)]
pub struct Stretches(AhoCorasick);

impl Stretches {
    /// No marker may be one that swallows the white space before it.
    pub fn new(markers: impl Iterator<Item = Vec<u8>>) -> Result<Self> {
        // White space may be swallowed by the marker before it.
        let markers = markers.filter(|text| text.first().is_some_and(u8::is_ascii_graphic));
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(markers);
        finder.map(Self).map_err(|error| EngineError::Model(error.to_string()))
    }

    pub fn of<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let ends = self.0.find_iter(text).map(|marker| marker.start()).chain([text.len()]);
        ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
            .filter(|stretch| !stretch.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stretch_holds_one_marker_and_the_longest_that_fits() {
        let markers = ["<a>", "<b>", "<a><b>", "  ", ""].map(Vec::from);
        let stretches = Stretches::new(markers.into_iter()).unwrap();
        let cut = |text| Vec::from_iter(stretches.of(text));

        assert_eq!(cut("é<a>x  y<b><a><b>z"), ["é", "<a>x  y", "<b>", "<a><b>z"]);
        assert_eq!(cut("<a>"), ["<a>"]);
        assert_eq!(cut(""), [""; 0]);
    }
}
