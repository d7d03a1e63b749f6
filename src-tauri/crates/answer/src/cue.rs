//! A checklist's cue: words that documents of a kind use for something, with "…" for any words.

use crate::english::bytes_in;

/// What follows the cue in the text, if it has the cue's words. Neither case nor spacing counts.
pub(crate) fn after<'t>(cue: &str, text: &'t str) -> Option<&'t str> {
    cue.split('…').try_fold(text, |rest, phrase| {
        let wanted = Vec::from_iter(phrase.split_whitespace().map(str::to_lowercase));
        let pieces = Vec::from_iter(rest.split_whitespace());
        let is = |(piece, wanted): (&&str, &String)| {
            let piece = piece.to_lowercase();
            piece == *wanted || piece.trim_matches(|c: char| !c.is_alphanumeric()) == wanted
        };
        let found =
            pieces.windows(wanted.len().max(1)).find(|it| it.iter().zip(&wanted).all(is))?;
        rest.get(bytes_in(rest, found.last()?).end..)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_whole_words_in_any_case_with_any_words_for_its_gaps() {
        let text = "It is GOVERNED, as before, by the laws\nof Ohio. From: Mira";
        assert_eq!(after("governed … laws of", text), Some(" Ohio. From: Mira"));
        assert_eq!(after("from:", text), Some(" Mira"));
        assert!(
            ["laws of … governed", "govern", "by:"].iter().all(|cue| after(cue, text).is_none())
        );
    }
}
