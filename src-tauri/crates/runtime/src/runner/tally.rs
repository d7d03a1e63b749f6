//! Adds up the figures of a reply, which may take many generations.

use std::time::Instant;

use carrel_answer::Stats;
use carrel_engine::Outcome;

#[derive(Debug)]
pub(crate) struct Tally {
    stats: Stats,
    started: Instant,
    reading_seconds: f64,
    writing_seconds: f64,
    /// The first token of each generation comes from reading, so it is not one of these.
    timed_tokens: usize,
}

impl Tally {
    /// Starts the clock for the first token.
    pub fn new(engine: String, model: String, gpu: Option<String>) -> Self {
        Self {
            stats: Stats { engine, model, gpu, ..Stats::default() },
            started: Instant::now(),
            reading_seconds: 0.0,
            writing_seconds: 0.0,
            timed_tokens: 0,
        }
    }

    /// Takes a generation that was asked for at `requested`.
    pub fn add(&mut self, requested: Instant, outcome: &Outcome) {
        self.add_counted(requested, outcome, outcome.tokens.len());
    }

    /// For a server, which tells only how many tokens it wrote.
    pub fn add_counted(&mut self, requested: Instant, outcome: &Outcome, generated: usize) {
        if self.stats.prompt_tokens == 0 {
            let seconds = (requested - self.started).as_secs_f64() + outcome.reading_seconds;
            self.stats.first_token_ms = (seconds * 1000.0).round() as u64;
        }
        self.stats.prompt_tokens += outcome.reused_tokens + outcome.evaluated_tokens;
        self.stats.reused_tokens += outcome.reused_tokens;
        self.stats.generated_tokens += generated;
        self.stats.drafting_saved_ms += (outcome.drafting_saved_seconds * 1000.0).round() as i64;
        self.timed_tokens += generated.saturating_sub(1);
        self.reading_seconds += outcome.reading_seconds;
        self.writing_seconds += outcome.writing_seconds;
    }

    pub fn stats(&self) -> Stats {
        let speed = |tokens: usize, seconds: f64| {
            if seconds > 0.0 { (tokens as f64 / seconds * 100.0).round() / 100.0 } else { 0.0 }
        };
        let evaluated = self.stats.prompt_tokens - self.stats.reused_tokens;
        Stats {
            tokens_per_second: speed(self.timed_tokens, self.writing_seconds),
            prompt_tokens_per_second: speed(evaluated, self.reading_seconds),
            ..self.stats.clone()
        }
    }
}
