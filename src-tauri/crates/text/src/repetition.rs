//! Noticing that a model has fallen into a loop.
//!
//! A sentence may well stand twice, and two documents may share whole paragraphs. So only the very
//! same words count, in the same order, again and again with nothing new between them.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    mem,
};

/// How often the words must stand in a row, and the most that one round of them may be.
const ROUNDS: usize = 4;
const LONGEST_ROUND: usize = 400;

#[derive(Debug)]
pub struct Repetition {
    /// How many words must be repeats, so that a few equal cells of a table are no loop.
    least: usize,
    /// The last words, the latest first.
    words: VecDeque<u64>,
    /// For each of `words`, how the text has been repeating itself from that far back.
    runs: Vec<Run>,
    word: String,
    starts_line: bool,
    text: String,
    found: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Run {
    words: usize,
    /// The byte at which its first word starts.
    start: usize,
}

impl Repetition {
    /// For text about documents.
    pub fn strict() -> Self {
        Self::of(48)
    }

    /// For thinking, and for plain chat, where the user may have asked for a refrain.
    pub fn lenient() -> Self {
        Self::of(400)
    }

    fn of(least: usize) -> Self {
        let (words, word, text, found) = Default::default();
        let runs = vec![Run::default(); LONGEST_ROUND];
        Self { least, words, runs, word, starts_line: true, text, found }
    }

    pub fn is_loop(&self) -> bool {
        self.found.is_some()
    }

    /// The text up to where the loop's second round starts.
    pub fn first_round(&self) -> Option<&str> {
        self.found.map(|start| &self.text[..start])
    }

    /// Tells it that a limit cut the text off. A loop that was still going on then needs fewer words.
    pub fn cut_off(&mut self) {
        self.look(self.least / 4);
    }

    pub fn push(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_alphanumeric() {
                self.word.push(c);
                self.text.push(c);
            }
            // From Thai on, scripts may have no spaces, and each character counts as a word.
            if !c.is_alphanumeric() || c >= '\u{e00}' {
                self.end_word(c);
            }
            self.text.extend(Some(c).filter(|c| !c.is_alphanumeric()));
            self.starts_line |= c == '\n';
        }
    }

    fn look(&mut self, least: usize) {
        let is_loop = |&(round, run): &(usize, &Run)| run.words >= least.max((ROUNDS - 1) * round);
        self.found = self.found.or((1..).zip(&self.runs).find(is_loop).map(|(_, run)| run.start));
    }

    fn end_word(&mut self, next: char) {
        let word = mem::take(&mut self.word);
        if word.is_empty() {
            return;
        }
        // A list that loops still counts up.
        if mem::take(&mut self.starts_line) && ".)".contains(next) && word.parse::<u32>().is_ok() {
            return;
        }
        let mut hasher = DefaultHasher::new();
        word.hash(&mut hasher);
        let (start, word) = (self.text.len() - word.len(), hasher.finish());
        for (earlier, run) in self.words.iter().zip(&mut self.runs) {
            run.start = if run.words == 0 { start } else { run.start };
            run.words = if *earlier == word { run.words + 1 } else { 0 };
        }
        self.look(self.least);
        self.words.truncate(LONGEST_ROUND - 1);
        self.words.push_front(word);
    }
}

impl Default for Repetition {
    fn default() -> Self {
        Self::lenient()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loops(text: &str) -> bool {
        let mut repetition = Repetition::strict();
        repetition.push(text);
        repetition.is_loop()
    }

    #[test]
    fn a_loop_that_a_limit_cuts_short_is_one_and_knows_where_it_began() {
        let text = format!("Énds with {}governing l", "governing law waivers, ".repeat(9));
        let mut repetition = Repetition::strict();
        repetition.push(&text);
        assert!(!repetition.is_loop());
        repetition.cut_off();
        assert_eq!(repetition.first_round().unwrap(), "Énds with governing law waivers, ");
    }

    #[test]
    fn only_the_same_words_over_and_over_are_a_loop() {
        let terms = "The tenant pays the rent on the first day. The landlord repairs the roof each spring.\n";
        assert!(loops(&terms.repeat(4)));
        assert!(loops(&String::from_iter((1..9).map(|n| format!("{n}. {terms}")))));
        assert!(loops(&"and so on ".repeat(30)) && loops(&"租金每月支付".repeat(12)));

        assert!(!loops(&terms.repeat(3)));
        assert!(!loops(&String::from_iter((1..99).map(|n| format!("Lease {n}\n{terms}")))));
        assert!(!loops(&String::from_iter((1..99).map(|n| format!("| {n} | paid | 500 |\n")))));
    }
}
