//! Sentence boundaries: Unicode's, less those after abbreviations and list numbers.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::{Cuts, Page, language::foreign_month, month};

/// In bytes. A longer line is no heading, so it would end with a stop if it were whole.
const LONGEST_HEADING: usize = 120;

const ABBREVIATIONS: &[&str] = &[
    "al", "approx", "art", "cf", "co", "corp", "dr", "eq", "fig", "figs", "inc", "jr", "ltd", "mr",
    "mrs", "ms", "no", "nos", "para", "pp", "prof", "ref", "sec", "sr", "st", "vol", "vs",
];
/// Those of other languages that no English sentence ends with.
const FOREIGN_ABBREVIATIONS: &[&str] = &[
    "abs", "bzw", "ca", "gem", "ggf", "inkl", "mio", "mme", "mrd", "nr", "núm", "pág", "sra",
    "vgl", "ziff", "zzgl", "им", "см", "ст", "тыс", "ул",
];
/// German writes an ordinal with a stop, after one of these: "am 3. Mai".
const BEFORE_ORDINALS: &[&str] = &["beim", "dem", "den", "der", "des", "im", "vom", "zum", "zur"];

/// Pieces that together are exactly `text`. Each is a sentence or a line, with the white space after it.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut starts = Vec::new();
    for (at, piece) in text.split_sentence_bound_indices() {
        let goes_on = starts.last().is_some_and(|&start| {
            piece.trim().is_empty() || is_unfinished(&text[start..at], piece)
        });
        if !goes_on {
            starts.push(at);
        }
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| &text[start..end]).collect()
}

/// Whether it ends as a sentence does, in any script, and is so not broken off.
pub fn ends_sentence(text: &str) -> bool {
    let bare = text.trim_end().trim_end_matches(['"', '”', '’', '\'', ')', ']', '»']);
    bare.ends_with(['.', '!', '?', '。', '！', '？', '؟', '।'])
}

/// Where those bytes of a page break off in the middle of a sentence. The page may do so itself.
pub fn cuts(page: &Page, bytes: Range<usize>) -> Cuts {
    let text = &page.text;
    let starts_low = |text: &str| {
        text.split_whitespace().next().is_some_and(|word| {
            word.starts_with(char::is_lowercase)
                && !word.ends_with([')', '.'])
                && !word.contains(char::is_uppercase)
        })
    };
    let quote = text[bytes.clone()].trim();
    let start = bytes.end - text[bytes].trim_start().len();
    let before = text[..start].trim_end_matches([' ', '\t']);
    let after = text[start + quote.len()..].trim_start_matches([' ', '\t', '\r']);
    let last_line = quote.rsplit('\n').next().unwrap_or_default();
    let is_prose = page.table_at((start + quote.len()).saturating_sub(1)).is_none();
    Cuts {
        start: match before.is_empty() || before.ends_with('\n') {
            true => is_prose && starts_low(quote),
            false => !ends_sentence(before),
        },
        end: !ends_sentence(quote)
            && match after.trim_start() {
                "" => is_prose && last_line.len() > LONGEST_HEADING,
                next => !after.starts_with('\n') || (is_prose && starts_low(next)),
            },
    }
}

fn is_unfinished(sentence: &str, next: &str) -> bool {
    if sentence.contains('\n') {
        return false;
    }
    let Some(body) = sentence.trim_end().strip_suffix('.') else { return false };
    let word = body.rsplit(|c: char| c.is_whitespace() || "([*".contains(c)).next().unwrap_or(body);
    if word.eq_ignore_ascii_case("no") {
        return next.starts_with(|c: char| c.is_ascii_digit());
    }
    let is_list_number = !body.contains(char::is_alphabetic)
        && body.trim().len() <= 8
        && word.len() <= 5
        && word.split('.').all(|n| n.len() <= 2);
    let is_initials = word
        .split('.')
        .all(|part| part.chars().count() == 1 && part.starts_with(char::is_alphabetic));
    let before = body[..body.len() - word.len()].split_whitespace().next_back().unwrap_or_default();
    let after = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_month = match month(after) {
        Some(_) => before.eq_ignore_ascii_case("am"),
        None => foreign_month(after, None).is_some(),
    };
    let is_ordinal = word.parse::<u8>().is_ok() && (is_month || BEFORE_ORDINALS.contains(&before));
    let lower = word.to_lowercase();
    is_list_number
        || is_initials
        || is_ordinal
        || [ABBREVIATIONS, FOREIGN_ABBREVIATIONS].iter().any(|it| it.contains(&&*lower))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(marked: &str) {
        assert_eq!(sentences(&marked.replace('|', "")).join("|"), marked);
    }

    #[test]
    fn abbreviations_amounts_and_list_numbers_end_no_sentence() {
        check("Dr. J. Smith paid $1.50 to Acme Inc. Holdings. |See Fig. 3, i.e. The chart. |Done");
        check("Terms:\n\n|1. Rent is due. |It is fixed.\n|2. **Notice** is 90 days.");
        check("No. |It is case No. 7 of 2019. |Then it ended.");
        check(
            "Ab 3. März gilt Nr. 4. |Am 2. April endet der 5. Teil. |See page 3. |April is next.",
        );
        check("租金每月支付。|押金退还。");
    }

    #[test]
    fn a_quote_is_cut_where_its_sentence_goes_on() {
        let cut = |sketch: &str, quote: &str| {
            let page = crate::testing::page(sketch);
            let at = page.text.find(quote).unwrap();
            let Cuts { start, end } = cuts(&page, at..at + quote.len());
            [start, end]
        };
        assert_eq!(cut("P It is due. The tenant pays. So.", "The tenant pays."), [false, false]);
        assert_eq!(cut("H1 4. Rent\nP The tenant pays.", "4. Rent\n"), [false, false]);
        assert_eq!(cut("T rent | 900\nT tax | 5", "rent | 900\n"), [false, false]);
        assert_eq!(cut("P Unless it rains, He pays, save on Sundays.", "He pays, "), [true, true]);
        assert_eq!(cut("P and so he pays\nP unless it rains.", "and so he pays"), [true, true]);
    }

    #[test]
    fn the_pieces_always_make_up_the_text() {
        let mut random = fastrand::Rng::with_seed(5);
        let parts =
            ["A", "b", ". ", ".", "\n", "\r\n", " ", "1", "?", "。", "é", "Dr", "(", "\u{2029}"];
        for _ in 0..2000 {
            let text: String =
                (0..random.usize(..15)).map(|_| parts[random.usize(..parts.len())]).collect();
            assert_eq!(sentences(&text).concat(), text);
        }
    }
}
