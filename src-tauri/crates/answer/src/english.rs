//! A sentence as words that can be compared, and the English words that the checks know.

use std::{collections::BTreeSet, ops::Range};

use carrel_text as text;

pub(crate) type Terms = BTreeSet<String>;

/// Some words in lower case, with spaces between them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct List(pub &'static str);

pub(crate) const RISING: List = List(
    "climbed gained grew grow growing grown grows growth higher increase increased increases \
     increasing raise raised raises raising rise risen rises rising rose up",
);
pub(crate) const FALLING: List = List(
    "cut cuts decline declined declines declining decrease decreased decreases decreasing down drop \
     dropped drops fall fallen falling falls fell lower lowered lowering reduce reduced reduces \
     reducing reduction shrank",
);
/// What may stand around a figure and its names, and say no more than they do.
pub(crate) const PLAIN: List = List(
    "amount amounted amounts balance calculate came company compared compute data end ended ending \
     equal equals figure figures firm fiscal fy group incurred number period q reached recorded \
     reported respectively shown stood table terms totaled totalled value versus vs worth year years",
);

impl List {
    pub fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|it| it == word)
    }

    pub fn first_in(self, words: &[Word]) -> Option<&Word> {
        words.iter().find(|word| self.has(&word.lower))
    }

    pub fn is_in(self, words: &[Word]) -> bool {
        self.first_in(words).is_some()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Word {
    pub lower: String,
    /// Its stem. "FY31" and "FY2031" are "2031".
    pub term: String,
    /// Of all that stands between the spaces around it, but for punctuation.
    pub bytes: Range<usize>,
}

impl Word {
    pub fn is_telling(&self) -> bool {
        !text::is_stop_word(&self.lower)
    }

    /// What stands between it and a later word of `text`. The two of "sub-let" have the same bytes.
    pub fn gap_to<'t>(&self, later: &Self, text: &'t str) -> &'t str {
        text.get(self.bytes.end..later.bytes.start).unwrap_or_default()
    }
}

pub(crate) fn words(text: &str) -> Vec<Word> {
    let piece = |piece: &str| {
        let bare = piece.trim_matches(|c: char| !c.is_alphanumeric());
        let start = bytes_in(text, bare).start;
        let word = move |lower: String| {
            let term = match lower.strip_prefix("fy").and_then(|it| it.parse::<u16>().ok()) {
                Some(year) => if year < 100 { 2000 + year } else { year }.to_string(),
                None => text::stem(&lower),
            };
            (lower, term)
        };
        let bytes = start..start + bare.len();
        let all = text::words(bare).into_iter().map(word);
        Vec::from_iter(all.map(|(lower, term)| Word { lower, term, bytes: bytes.clone() }))
    };
    text.split_whitespace().flat_map(piece).collect()
}

pub(crate) fn terms(text: &str) -> Terms {
    words(text).into_iter().filter(Word::is_telling).map(|word| word.term).collect()
}

pub(crate) fn year(term: &str) -> Option<u16> {
    term.parse().ok().filter(|year| (1900..2100).contains(year))
}

/// Where `part`, which must be a slice of `whole`, stands in it.
pub(crate) fn bytes_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
