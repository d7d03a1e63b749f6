//! Guessing the next tokens from the prompt, since answers quote their documents.
//!
//! A model checks several tokens in little more time than it takes to write one. Where the last
//! few tokens also stand earlier in the text, what followed them there is offered as a draft. The
//! model still picks every token itself, so only the speed changes.

use std::time::Duration;

use crate::Token;

/// How many tokens must match for a short draft, and for a long one.
const SHORT_MATCH: usize = 2;
const LONG_MATCH: usize = 5;
/// With the token before them these make batches of 4 and 8, which CPU kernels take whole.
const SHORT_DRAFT: usize = 3;
const LONG_DRAFT: usize = 7;

/// In plain steps: what checking one more token is taken to cost, what may be lost before the
/// first gain, and what may be lost for each token written.
const COST: f64 = 0.1;
const ADVANCE: f64 = 0.3;
const ALLOWANCE: f64 = 0.015;
/// How many drafts are timed before the clock may overrule `COST`.
const TRIAL: u32 = 8;

/// Decides, for one reply, when a draft is worth its cost.
#[derive(Debug, Default)]
pub(crate) struct Drafter {
    /// Steps saved so far, less steps' worth spent on checking.
    gain: f64,
    plain: Timing,
    drafted: Timing,
}

#[derive(Debug, Default)]
struct Timing {
    steps: u32,
    tokens: u32,
    time: Duration,
}

impl Drafter {
    /// At most `limit` tokens that may follow `tokens`.
    pub fn draft<'a>(&self, tokens: &'a [Token], limit: usize) -> &'a [Token] {
        let Self { gain, plain, drafted } = self;
        let is_slower =
            drafted.steps >= TRIAL && drafted.time * plain.tokens > plain.time * drafted.tokens;
        if is_slower || gain + ADVANCE < 0.0 {
            return &[];
        }
        // Of the longest matches, the latest.
        let matched = |end: usize| {
            tokens[..end]
                .iter()
                .rev()
                .zip(tokens.iter().rev())
                .take(4 * LONG_MATCH)
                .take_while(|(a, b)| a == b)
                .count()
        };
        let (length, end) =
            (1..tokens.len()).map(|end| (matched(end), end)).max().unwrap_or_default();
        let wanted = match length {
            LONG_MATCH.. => LONG_DRAFT,
            SHORT_MATCH.. => SHORT_DRAFT,
            _ => 0,
        };
        &tokens[end..tokens.len().min(end + wanted.min(limit))]
    }

    /// Takes note of a step that was offered `drafted` tokens, and gave `written`.
    pub fn record(&mut self, drafted: usize, written: usize, time: Duration) {
        self.gain += (written - 1) as f64 - COST * drafted as f64 + ALLOWANCE * written as f64;
        let timing = if drafted == 0 { &mut self.plain } else { &mut self.drafted };
        timing.steps += 1;
        timing.tokens += written as u32;
        timing.time += time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: Duration = Duration::from_millis(10);
    const QUOTING: [Token; 13] = [1, 2, 3, 4, 5, 6, 9, 2, 3, 8, 1, 2, 3];

    #[test]
    fn the_draft_is_what_followed_the_longest_match() {
        assert_eq!(Drafter::default().draft(&QUOTING, 9), [4, 5, 6]);
        assert_eq!(Drafter::default().draft(&QUOTING, 1), [4]);
        assert_eq!(Drafter::default().draft(&[1, 2, 3, 2], 9), [0; 0]);
    }

    #[test]
    fn drafts_that_always_miss_cost_under_two_percent() {
        let (mut drafter, mut spent) = (Drafter::default(), 0.0);
        for _ in 0..300 {
            let drafted = drafter.draft(&QUOTING, 9).len();
            drafter.record(drafted, 1, STEP);
            spent += COST * drafted as f64;
        }
        assert!(0.0 < spent && spent < 0.02 * 300.0, "{spent}");
    }

    #[test]
    fn drafting_ends_on_a_machine_where_even_hits_are_slower() {
        let mut drafter = Drafter::default();
        drafter.record(0, 1, STEP);
        for _ in 0..TRIAL {
            assert!(!drafter.draft(&QUOTING, 9).is_empty());
            drafter.record(3, 2, 3 * STEP);
        }
        assert!(drafter.draft(&QUOTING, 9).is_empty());
    }
}
