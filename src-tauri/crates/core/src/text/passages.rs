//! Cutting text into pieces at its most natural breaks.

use std::ops::Range;

use text_splitter::{ChunkConfig, TextSplitter};

/// In characters: about 150 words, so that several fit a prompt that is quick to read.
const PASSAGE: Range<usize> = 700..1000;
const OVERLAP: usize = 120;

/// The byte ranges of a page that are searched. Running headers and footers are left out, unless
/// the page has nothing else.
pub(crate) fn passages(text: &str, furniture: &[Range<usize>]) -> Vec<Range<usize>> {
    let starts = [0].into_iter().chain(furniture.iter().map(|range| range.end));
    let ends = furniture.iter().map(|range| range.start).chain([text.len()]);
    let config =
        ChunkConfig::new(PASSAGE).with_overlap(OVERLAP).expect("the overlap is below the capacity");
    let splitter = TextSplitter::new(config);

    let mut passages = Vec::new();
    for (start, end) in starts.zip(ends) {
        let pieces = splitter.chunk_indices(text.get(start..end).unwrap_or_default());
        passages.extend(pieces.map(|(at, piece)| start + at..start + at + piece.len()));
    }
    if passages.is_empty() && !furniture.is_empty() { self::passages(text, &[]) } else { passages }
}

/// Pieces of at most `characters` that hold all of `text` but the white space between them.
pub(crate) fn chunks(text: &str, characters: usize) -> Vec<&str> {
    TextSplitter::new(characters.max(1)).chunks(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_of_the_body_is_in_a_passage_and_no_furniture_is() {
        let body: String =
            (0..900).map(|n| format!("w{n}{} ", if n % 13 == 0 { "." } else { "" })).collect();
        let text = format!("HEADER\n{body}\nFOOTER");
        let ranges = passages(&text, &[0..6, text.len() - 6..text.len()]);

        let words: Vec<&str> =
            ranges.iter().flat_map(|range| text[range.clone()].split_whitespace()).collect();
        assert!(body.split_whitespace().all(|word| words.contains(&word)));
        assert!(!words.contains(&"HEADER") && !words.contains(&"FOOTER"));
        assert!(ranges.iter().all(|range| range.len() <= PASSAGE.end));
    }

    #[test]
    fn a_page_of_furniture_alone_can_still_be_found() {
        let all = 0..7;
        assert_eq!(passages("Annex B", std::slice::from_ref(&all)), [all]);
    }
}
