//! How much an author is given to read, and may write. A faster one gets more, as far as a model of
//! its size makes use of it. All are in tokens.

use crate::author::Traits;

/// About, in English.
pub(crate) const BYTES_PER_TOKEN: usize = 4;

/// What is worth waiting for, in seconds: all of the documents, a question's passages and a cell's.
const WHOLE_SECONDS: f64 = 30.0;
const PASSAGES_SECONDS: f64 = 12.0;
/// Further passages mislead a small model about as often as they help it, so they are worth less waiting.
const FEW_PASSAGES_SECONDS: f64 = 6.0;
const CELL_SECONDS: f64 = 2.0;
/// Shortening a sentence takes about so many tokens each way.
const SHORTENING: (f64, f64) = (130.0, 30.0);
/// A timeline's events are worded for so long.
const TIMELINE_SECONDS: f64 = 60.0;
/// A summary's sentence that failed the check is written again if that takes no longer.
const REWRITING_SECONDS: f64 = 2.0;
/// The least of each, however slow the machine.
const LEAST_WHOLE: usize = 2400;
const LEAST_PASSAGES: usize = 850;
const LEAST_OF_CELL: usize = 220;

/// A model attends well to so many tokens for each billion parameters, within these bounds.
const SPAN_PER_BILLION: f64 = 3000.0;
const SPAN: (usize, usize) = (6000, 32_000);

/// The seconds, and the bounds, of writing an answer and a summary.
const ANSWER: (f64, usize, usize) = (120.0, LEAST_ANSWER, 8192);
const SUMMARY: (f64, usize, usize) = (30.0, 512, 1536);
pub(crate) const LEAST_ANSWER: usize = 1024;
const THINKING: usize = 7168;

/// Asking for other words to search by takes about so many tokens each way, and may take so long.
pub(crate) const REWORDING: usize = 40;
const REWORDING_SECONDS: f64 = 3.0;
/// In billions. A smaller model only repeats the question.
const LEAST_SIZE_TO_REWORD: f64 = 2.5;

impl Traits {
    pub(crate) fn whole_tokens(&self) -> usize {
        self.read_in(WHOLE_SECONDS).max(LEAST_WHOLE)
    }

    pub(crate) fn passage_tokens(&self) -> usize {
        let seconds =
            if self.is_easily_distracted() { FEW_PASSAGES_SECONDS } else { PASSAGES_SECONDS };
        self.read_in(seconds).clamp(LEAST_PASSAGES, self.span() / 2)
    }

    pub(crate) fn cell_tokens(&self) -> usize {
        self.read_in(CELL_SECONDS).clamp(LEAST_OF_CELL, self.span() / 3)
    }

    /// Of one part of a long summary. It doesn't follow the speed, so that a summary that was broken
    /// off is cut into the same parts again.
    pub(crate) fn part_tokens(&self) -> usize {
        (self.context * 3 / 8).min(self.span())
    }

    pub(crate) fn answer_tokens(&self, thinking: bool) -> usize {
        self.max_tokens.unwrap_or(self.written_in(ANSWER) + if thinking { THINKING } else { 0 })
    }

    pub(crate) fn summary_tokens(&self) -> usize {
        self.written_in(SUMMARY)
    }

    /// How many events of a timeline it is asked to word.
    pub(crate) fn worded_events(&self) -> usize {
        ((TIMELINE_SECONDS / self.seconds_to_shorten()) as usize).max(1)
    }

    pub(crate) fn pays_to_rewrite(&self) -> bool {
        self.seconds_to_shorten() <= REWRITING_SECONDS
    }

    /// Whether it is misled by passages that match only weakly.
    pub(crate) fn is_easily_distracted(&self) -> bool {
        self.span() == SPAN.0
    }

    pub(crate) fn pays_to_reword(&self) -> bool {
        let seconds = REWORDING as f64 * (2.0 / self.reading_speed + 1.0 / self.writing_speed);
        seconds <= REWORDING_SECONDS && self.size.is_none_or(|it| it >= LEAST_SIZE_TO_REWORD)
    }

    fn seconds_to_shorten(&self) -> f64 {
        SHORTENING.0 / self.reading_speed + SHORTENING.1 / self.writing_speed
    }

    fn span(&self) -> usize {
        self.size.map_or(SPAN.1, |it| (it * SPAN_PER_BILLION) as usize).clamp(SPAN.0, SPAN.1)
    }

    fn read_in(&self, seconds: f64) -> usize {
        (self.reading_speed * seconds) as usize
    }

    fn written_in(&self, (seconds, least, most): (f64, usize, usize)) -> usize {
        ((self.writing_speed * seconds) as usize).min(self.context / 4).clamp(least, most)
    }
}

/// The most tokens that a prompt may take. A low `max_tokens` doesn't change what is read.
pub(crate) fn room(context: usize, max_tokens: usize) -> usize {
    context - max_tokens.max(LEAST_ANSWER).min(context / 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn budgets_grow_with_speed_as_far_as_the_models_size_allows() {
        let budgets = |size, reading_speed, writing_speed| {
            let it = Traits {
                context: 32_768,
                size: Some(size),
                reading_speed,
                writing_speed,
                ..Traits::default()
            };
            (it.passage_tokens(), it.answer_tokens(false), it.part_tokens(), it.pays_to_reword())
        };
        assert_eq!(budgets(1.6, 35.0, 8.0), (850, 1024, 6000, false));
        assert_eq!(budgets(1.6, 2000.0, 150.0), (3000, 8192, 6000, false));
        assert_eq!(budgets(3.5, 18.0, 6.0), (850, 1024, 10_500, false));
        assert_eq!(budgets(8.0, 400.0, 40.0), (4800, 4800, 12_288, true));
        assert_eq!(budgets(8.0, 4000.0, 100.0).0, 12_000);
    }
}
