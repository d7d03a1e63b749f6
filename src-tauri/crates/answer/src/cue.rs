//! A checklist's cue: words that documents of a kind use for something. In it, "…" stands for some
//! words and "$" for a sum of money.

use crate::english::{List, bytes_in};

/// The most words that "…" stands for.
const LONGEST_GAP: usize = 30;
const MONEY: List = List("chf dollars eur euros gbp pounds usd");

/// What stands between two spaces of a text.
struct Piece<'t> {
    written: &'t str,
    lower: String,
}

/// What follows the cue in the text, if it has the cue's words. Neither case nor spacing counts.
pub(crate) fn after<'t>(cue: &str, text: &'t str) -> Option<&'t str> {
    text.get(bytes_in(text, end_of(cue, &pieces(text))?.written).end..)
}

/// What stands before a cue that has no gap.
pub(crate) fn before<'t>(cue: &str, text: &'t str) -> Option<&'t str> {
    let through = &text[..text.len() - after(cue, text)?.len()];
    let first =
        through.split_whitespace().nth_back(cue.split_whitespace().count().checked_sub(1)?)?;
    Some(&text[..bytes_in(text, first).start])
}

/// The index of the first of the cues that the text has.
pub(crate) fn first_in(cues: &[impl AsRef<str>], text: &str) -> Option<usize> {
    let pieces = pieces(text);
    cues.iter().position(|cue| end_of(cue.as_ref(), &pieces).is_some())
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    text.split_whitespace()
        .map(|written| Piece { written, lower: written.to_lowercase() })
        .collect()
}

/// The last piece of the first stretch that has the cue.
fn end_of<'p, 't>(cue: &str, pieces: &'p [Piece<'t>]) -> Option<&'p Piece<'t>> {
    // Where the phrases so far can end. The first may start anywhere.
    let mut ends = None::<Vec<usize>>;
    for phrase in cue.to_lowercase().split('…') {
        let wanted = Vec::from_iter(phrase.split_whitespace());
        let may_start = |at: usize| {
            ends.as_ref().is_none_or(|ends| {
                ends[..ends.partition_point(|&end| end <= at)]
                    .last()
                    .is_some_and(|end| at - end <= LONGEST_GAP)
            })
        };
        let found = pieces.windows(wanted.len().max(1)).enumerate().filter(|(at, own)| {
            own.iter().zip(&wanted).all(|(piece, wanted)| piece.is(wanted)) && may_start(*at)
        });
        ends = Some(found.map(|(at, own)| at + own.len()).collect());
    }
    pieces.get(ends?.first()? - 1)
}

impl Piece<'_> {
    fn is(&self, wanted: &str) -> bool {
        let bare = self.lower.trim_matches(|c: char| !c.is_alphanumeric());
        match wanted {
            // A filed contract has stars for the sums that it keeps secret.
            "$" => {
                MONEY.has(bare)
                    || self.lower.contains(['$', '€', '£', '¥', '₹'])
                    || self.lower.contains("[*")
            }
            _ => self.lower == wanted || bare == wanted,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_whole_words_in_any_case_with_some_words_for_its_gaps() {
        let text = "It is GOVERNED, as before, by the laws\nof Ohio. From: Mira";
        assert_eq!(after("governed … laws of", text), Some(" Ohio. From: Mira"));
        assert_eq!(before("as before", text), Some("It is GOVERNED, "));
        assert_eq!(after("from:", text), Some(" Mira"));
        assert_eq!(first_in(&["laws of … governed", "govern", "by:"], text), None);

        let far = format!("He pays {}£5.", "and so on ".repeat(11));
        assert_eq!(first_in(&["pays … $"], &far), None);
        assert_eq!(
            first_in(&["fee of $", "pays … $"], &format!("{far} She pays 9 euros.")),
            Some(1)
        );
    }
}
