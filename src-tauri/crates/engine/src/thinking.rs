//! When a model has thought enough: it goes round in circles, or the answer needs what room is left.

use std::collections::VecDeque;

use crate::{Model, Result, Token};

/// How Qwen's templates write a think block, and what stands between it and the answer.
pub(crate) const OPENING: &str = "<think>\n";
pub(crate) const CLOSING: &str = "\n</think>";
pub(crate) const GAP: &str = "\n\n";

/// What is kept for the answer, or half of the reply if that is less.
const ANSWER_TOKENS: usize = 1024;

/// A loop is a stretch of up to `LONGEST_ROUND` tokens that comes `ROUNDS` times with nothing in
/// between, and whose repeats take `SHORTEST_LOOP` tokens. Checking a sum twice, quoting a clause
/// again or ruling a line is none.
const LONGEST_ROUND: usize = 512;
const ROUNDS: usize = 3;
const SHORTEST_LOOP: usize = 200;

/// The tokens that end a think block. The gap's are the same as after a tag that the model wrote.
pub(crate) fn closing(model: &impl Model) -> Result<Vec<Token>> {
    Ok([model.encode(CLOSING)?, model.encode(GAP)?].concat())
}

/// How many tokens a reply of at most `limit` may have when a `closing` of so many ends its thinking.
pub(crate) fn budget(limit: usize, closing: usize) -> usize {
    let room = limit.saturating_sub(closing);
    room - ANSWER_TOKENS.min(room.div_ceil(2))
}

/// Watches one think block, at a fixed cost for each token.
#[derive(Debug, Default)]
pub(crate) struct Repeats {
    /// Latest first.
    recent: VecDeque<Token>,
    /// For each distance from one on, how many tokens in a row were the same as that far back.
    runs: Vec<usize>,
}

impl Repeats {
    pub fn push(&mut self, token: Token) {
        self.runs.resize(self.recent.len(), 0);
        for (run, &earlier) in self.runs.iter_mut().zip(&self.recent) {
            *run = if earlier == token { *run + 1 } else { 0 };
        }
        self.recent.push_front(token);
        self.recent.truncate(LONGEST_ROUND);
    }

    pub fn is_loop(&self) -> bool {
        (1..).zip(&self.runs).any(|(round, &run)| run >= SHORTEST_LOOP.max((ROUNDS - 1) * round))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After how many of `tokens` a loop is seen.
    fn seen_after(tokens: impl Iterator<Item = Token>) -> Option<usize> {
        let mut repeats = Repeats::default();
        let at = tokens.take(5000).position(|token| {
            repeats.push(token);
            repeats.is_loop()
        });
        at.map(|at| at + 1)
    }

    #[test]
    fn a_short_round_is_a_loop_after_many_repeats_and_a_long_one_after_two() {
        for (round, after) in [(1, 201), (30, 230), (512, 1536)] {
            assert_eq!(seen_after((0..round).cycle()), Some(after));
        }
    }

    #[test]
    fn saying_a_thing_twice_or_again_about_something_else_is_no_loop() {
        assert_eq!(seen_after((0..400).chain(0..400).chain(1000..)), None);
        assert_eq!(seen_after((1000..).flat_map(|clause| (0..150).chain([clause]))), None);
    }

    #[test]
    fn the_answer_keeps_half_of_a_short_reply_and_a_fixed_part_of_a_long_one() {
        assert_eq!([2, 4, 103, 4099].map(|limit| budget(limit, 3)), [0, 0, 50, 3072]);
    }
}
