//! What a question says of the figure that it wants, in English.

use crate::{
    arithmetic::Operation,
    english::{FALLING, List, PLAIN, RISING, Terms, Word, words, year},
    question::Question,
};

const ASKING: List = List("calculate compute count how sum total what which who");
/// A question with one of these wants an account, and no one figure.
const EXPLAINING: List = List(
    "cause caused causes describe driver drivers drove explain led list mean means reason reasons summarize why",
);
/// These say how figures are to be put together, and name none.
const JOINING: List = List(
    "across all amounted average between both during made make many much over per rate through up within",
);

#[derive(Debug)]
pub(super) struct Asked<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
}

impl<'a> Asked<'a> {
    /// `None` unless it may ask for one figure.
    pub fn new(question: Question<'a>) -> Option<Self> {
        let words = words(question.text);
        let asks = ASKING.is_in(&words) || words.first().is_some_and(Operation::is_named_by);
        let explains = words.iter().enumerate().any(|(at, it)| {
            // "The mean dose" is an average.
            EXPLAINING.has(&it.lower)
                && !(it.lower == "mean" && at > 0 && words[at - 1].lower == "the")
        });
        (asks && !explains && !question.insists && question.text.matches('?').count() <= 1)
            .then_some(Self { text: question.text, words })
    }

    pub fn has(&self, list: &'static str) -> bool {
        List(list).is_in(&self.words)
    }

    /// The operations that it names, apart from the words of `names`: "change in fair value" may be
    /// a row. The likeliest is first.
    pub fn operations(&self, names: &Terms) -> Vec<Operation> {
        let mut free = self.words.clone();
        for name in names {
            // Only once: "the change in the change in fair value".
            if let Some(at) = free.iter().rposition(|word| word.term == *name) {
                free.remove(at);
            }
        }
        // "Made up of", "more than 5"
        free.retain(|word| !List("down less more up").has(&word.lower) || self.has("much"));
        let mut named = Operation::named(
            &free,
            self.text.contains('%') || self.has("rate") && self.has("growth"),
        );
        let is_percent = |word: &Word| List("percent percentage").has(&word.lower);
        let moves = |word: &Word| {
            word.term == "chang"
                || word.term == "differ"
                || RISING.has(&word.lower)
                || FALLING.has(&word.lower)
        };
        // "The change in the percentage of sales" is in points.
        let percent_at = free
            .iter()
            .position(is_percent)
            .filter(|&at| free.get(at + 1).is_some_and(|it| it.lower == "of"));
        if free
            .iter()
            .position(moves)
            .zip(percent_at)
            .is_some_and(|(change, percent)| change < percent)
        {
            named.retain(|&it| it != Operation::PercentChange);
        }
        named.retain(|&it| it != Operation::Product);
        named
    }

    /// The years that it names, and those between if it gives a span.
    pub fn spans(&self, wanted: u16) -> bool {
        let years = Vec::from_iter(self.words.iter().filter(|it| year(&it.term).is_some()));
        let [first, last] = years[..] else { return false };
        let gap = self.text.get(first.bytes.end..last.bytes.start).unwrap_or("-");
        let is_span = ["-", "–", "to", "through"].contains(&gap.trim()) || self.has("between");
        let [a, b] = [first, last].map(|it| year(&it.term).unwrap_or(0));
        is_span && (a.min(b)..=a.max(b)).contains(&wanted)
    }

    /// Its words that name something, and are not among `known`.
    pub fn unexplained(&self, known: &Terms) -> Vec<&Word> {
        let names = |word: &&Word| {
            word.is_telling()
                && ![PLAIN, ASKING, JOINING].iter().any(|list| list.has(&word.lower))
                && !Operation::is_named_by(word)
        };
        self.words.iter().filter(names).filter(|it| !known.contains(&it.term)).collect()
    }
}
