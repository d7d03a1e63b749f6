//! Guessing the next tokens from the prompt, since answers quote their documents.
//!
//! A model checks several tokens in little more time than it takes to write one. Where the last
//! few tokens also stand earlier in the text, what followed them there is offered as a draft. The
//! model still picks every token itself, so only the speed changes.

use std::time::Duration;

use crate::Token;

/// How many tokens must match for a short draft, and for a long one. Shorter matches are mostly
/// stock phrases, and go on differently too often to pay.
const SHORT_MATCH: usize = 5;
const LONG_MATCH: usize = 12;
/// With the token before them these make batches of 4 and 8, which CPU kernels take whole.
const SHORT_DRAFT: usize = 3;
const LONG_DRAFT: usize = 7;

/// What checking one more token costs, in plain steps, as measured on a CPU.
const COST: f64 = 0.3;
/// How many drafts are timed before the clock may overrule `COST`.
const TRIAL: u32 = 8;

/// Decides, for one reply, when a draft is worth its cost.
#[derive(Debug, Default)]
pub(crate) struct Drafter {
    /// Steps saved so far, less steps' worth spent on checking.
    gain: f64,
    plain: Timing,
    drafted: Timing,
    /// Whether the last step had a wrong draft, for which a recurrent model pays in this one.
    missed: bool,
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
        let Self { gain, plain, drafted, .. } = self;
        let is_slower =
            drafted.steps >= TRIAL && drafted.time * plain.tokens > plain.time * drafted.tokens;
        if is_slower {
            return &[];
        }
        // Of the longest matches, the latest.
        let matched = |end: usize| {
            tokens[..end]
                .iter()
                .rev()
                .zip(tokens.iter().rev())
                .take(2 * LONG_MATCH)
                .take_while(|(a, b)| a == b)
                .count()
        };
        let (length, end) =
            (1..tokens.len()).map(|end| (matched(end), end)).max().unwrap_or_default();
        // While drafts have cost more than they saved, only a plain quote gets one, and a short one.
        let wanted = match (length, *gain >= 0.0) {
            (LONG_MATCH.., true) => LONG_DRAFT,
            (SHORT_MATCH.., true) | (LONG_MATCH.., false) => SHORT_DRAFT,
            _ => 0,
        };
        &tokens[end..tokens.len().min(end + wanted.min(limit))]
    }

    /// What the drafted steps' tokens would have taken at the pace of this reply's plain steps,
    /// less what they took.
    pub fn seconds_saved(&self) -> f64 {
        let Self { plain, drafted, .. } = self;
        let Some(step) = plain.time.checked_div(plain.tokens) else { return 0.0 };
        (step * drafted.tokens).as_secs_f64() - drafted.time.as_secs_f64()
    }

    /// Takes note of a step that was offered `drafted` tokens, and gave `written`.
    pub fn record(&mut self, drafted: usize, written: usize, time: Duration) {
        self.gain += (written - 1) as f64 - COST * drafted as f64;
        let follows_a_miss = std::mem::replace(&mut self.missed, written <= drafted);
        let timing =
            if drafted == 0 && !follows_a_miss { &mut self.plain } else { &mut self.drafted };
        timing.steps += 1;
        timing.tokens += written as u32;
        timing.time += time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: Duration = Duration::from_millis(10);

    /// A document of the tokens 0 to 99, and a reply that has quoted so many from 20 on.
    fn quoting(length: Token) -> Vec<Token> {
        (0..100).chain([777]).chain(20..20 + length).collect()
    }

    #[test]
    fn the_longer_the_match_the_longer_the_draft_of_what_followed_it() {
        let drafter = Drafter::default();
        assert_eq!(drafter.draft(&quoting(4), 9), [0; 0]);
        assert_eq!(drafter.draft(&quoting(5), 9), [25, 26, 27]);
        assert_eq!(drafter.draft(&quoting(5), 1), [25]);
        assert_eq!(drafter.draft(&quoting(12), 9), [32, 33, 34, 35, 36, 37, 38]);
    }

    #[test]
    fn after_a_miss_only_a_plain_quote_is_drafted_until_the_loss_is_made_good() {
        let mut drafter = Drafter::default();
        drafter.record(3, 1, STEP);
        assert_eq!(
            (drafter.draft(&quoting(11), 9).len(), drafter.draft(&quoting(12), 9).len()),
            (0, 3)
        );
        drafter.record(3, 4, STEP);
        assert_eq!(
            (drafter.draft(&quoting(11), 9).len(), drafter.draft(&quoting(12), 9).len()),
            (3, 7)
        );
    }

    #[test]
    fn drafting_ends_on_a_machine_where_even_hits_are_slower() {
        let mut drafter = Drafter::default();
        drafter.record(0, 1, STEP);
        for _ in 0..TRIAL {
            assert!(!drafter.draft(&quoting(5), 9).is_empty());
            drafter.record(3, 2, 3 * STEP);
        }
        assert!(drafter.draft(&quoting(5), 9).is_empty());
        assert!((drafter.seconds_saved() + (TRIAL * STEP).as_secs_f64()).abs() < 1e-9);
    }
}
