//! Whether a hyphen at a line's end belongs to the word. The document is its own dictionary.

use std::collections::HashSet;

use super::{Joint, Sheet, writing};

/// For a document that is too short to be its own dictionary.
const COMPOUND_STARTS: [&str; 10] =
    ["cross", "full", "half", "high", "long", "low", "self", "short", "third", "well"];

/// The words that a document prints whole, in lower case.
pub(super) struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn of(sheets: &[Sheet]) -> Self {
        let mut words = HashSet::new();
        let mut last_was_cut = false;
        for token in sheets.iter().flat_map(|sheet| &sheet.lines).flat_map(|line| &line.tokens) {
            let is_cut = token.text.ends_with(['-', writing::SOFT_HYPHEN]);
            let is_remainder = last_was_cut && token.joint == Joint::Wrap;
            if !is_cut && !is_remainder {
                words.insert(bare(&token.text));
            }
            last_was_cut = is_cut;
        }
        Self(words)
    }

    /// What remains of a line's last word, and what follows it, when the next line is joined on.
    pub fn wrap<'a>(&self, last: &'a str, next: &str) -> (&'a str, &'static str) {
        if last.ends_with(writing::SOFT_HYPHEN) || writing::joins_without_space(last, next) {
            return (last, "");
        }
        match last.strip_suffix(['-', '–', '—', '/']) {
            Some(stem) if !stem.ends_with(char::is_alphanumeric) => (last, " "),
            Some(stem) if last.ends_with('-') => {
                let known = |word: &str| self.0.contains(&bare(word));
                let cut =
                    stem.ends_with(char::is_alphabetic) && next.starts_with(char::is_alphabetic);
                // Each half of "third-party" is a word, and "state-of-the-" has hyphens already.
                let starts_compounds =
                    COMPOUND_STARTS.contains(&&*bare(stem)) || known(stem) && bare(stem).len() > 5;
                let compound = known(&format!("{last}{next}"))
                    || !next.starts_with(char::is_lowercase)
                    || stem.contains('-') && known(next)
                    || starts_compounds && bare(next).len() > 5
                    || stem.chars().count() > 3
                        && next.chars().count() > 3
                        && known(stem)
                        && known(next);
                if matches!(next, "and" | "or" | "und" | "oder") && !known(&format!("{stem}{next}"))
                {
                    (last, " ")
                } else if cut && (known(&format!("{stem}{next}")) || !compound) {
                    (stem, "")
                } else {
                    (last, "")
                }
            }
            Some(_) => (last, ""),
            None => (last, " "),
        }
    }
}

fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}
