//! How fast a model runs on this machine: estimated at first, then measured as it works, and kept.

use std::collections::BTreeMap;

use carrel_engine::{Outcome, Throughput};
use carrel_models::{Engine as EngineKind, Shape};
use serde::{Deserialize, Serialize};

use crate::{
    home::Home,
    limit::{APPLE_SILICON, Fitted},
};

const FILE: &str = "speeds.json";

/// Until the machine is measured: see [`Throughput`].
const READING_ON_A_CORE: f64 = 50e9;
const READING_ON_MLX_ON_A_CPU: f64 = 1e9;
const READING_ON_APPLE_SILICON: f64 = 1000e9;
const WRITING: f64 = 20e9;
const WRITING_ON_APPLE_SILICON: f64 = 70e9;
/// Bytes a second in small pieces from an SSD.
const DISK: f64 = 1.5e9;
/// The share of a step that goes into products of weights.
const PRODUCTS: f64 = 0.85;

/// Fewer tokens than these, read and written, time the overhead more than the model.
const FEWEST_READ: usize = 200;
const FEWEST_WRITTEN: usize = 24;
/// A speed stays until one is measured that differs by this factor. What a model is given follows
/// from it, and should not change with each question.
const TOLERANCE: f64 = 1.3;

/// Tokens a second.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Speeds {
    pub reading: f64,
    pub writing: f64,
}

impl Speeds {
    pub fn guessed_throughput(engine: EngineKind) -> Throughput {
        let (reading, writing) = match engine {
            _ if APPLE_SILICON => (READING_ON_APPLE_SILICON, WRITING_ON_APPLE_SILICON),
            EngineKind::Llama => {
                (READING_ON_A_CORE * carrel_sensors::compute_threads() as f64, WRITING)
            }
            EngineKind::Mlx => (READING_ON_MLX_ON_A_CPU, READING_ON_MLX_ON_A_CPU),
        };
        Throughput { reading, writing }
    }

    /// Of a model that reads nothing from disk. Reading leaves out the output matrix, which makes
    /// up for the rest of a step's work.
    pub fn in_memory(shape: &Shape, Throughput { reading, writing }: Throughput) -> Self {
        let active = shape.active_bytes().max(1) as f64;
        Self { reading: reading / active, writing: PRODUCTS * writing / active }
    }

    pub fn estimated(Fitted { setup, plan, .. }: &Fitted, measured: Option<Throughput>) -> Self {
        let throughput = measured.unwrap_or_else(|| Self::guessed_throughput(setup.engine));
        let Self { reading, writing } = Self::in_memory(&setup.shape, throughput);
        let [per_read, per_written] =
            setup.shape.experts.zip(plan.streaming).map_or([0.0; 2], |(experts, streaming)| {
                let missing = experts.bytes.saturating_sub(streaming.cache_bytes) as f64;
                [
                    missing / streaming.batch as f64,
                    missing * experts.used as f64 / experts.count as f64,
                ]
            });
        Self {
            reading: (reading.recip() + per_read / DISK).recip(),
            writing: (writing.recip() + per_written / DISK).recip(),
        }
    }

    pub fn after(self, outcome: &Outcome) -> Self {
        let next = |known: f64, tokens: usize, fewest, seconds: f64| {
            let measured = tokens as f64 / seconds;
            let differs = (measured / known).max(known / measured) > TOLERANCE;
            if tokens >= fewest && measured.is_finite() && differs {
                (measured * 100.0).ceil() / 100.0
            } else {
                known
            }
        };
        Self {
            reading: next(
                self.reading,
                outcome.evaluated_tokens,
                FEWEST_READ,
                outcome.reading_seconds,
            ),
            writing: next(
                self.writing,
                outcome.tokens.len(),
                FEWEST_WRITTEN,
                outcome.writing_seconds,
            ),
        }
    }
}

impl Home {
    /// By a key that starts with a model's fingerprint, and says how it is run.
    pub(crate) fn speeds(&self) -> BTreeMap<String, Speeds> {
        self.remembered(FILE)
    }

    pub(crate) fn keep_speeds(&self, key: &str, speeds: Speeds) {
        self.remember(FILE, key, &speeds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speed_follows_a_long_run_that_differs_much_and_is_kept() {
        let known = Speeds { reading: 100.0, writing: 10.0 };
        let read = |evaluated_tokens, reading_seconds| {
            known.after(&Outcome { evaluated_tokens, reading_seconds, ..Outcome::default() })
        };
        assert_eq!([read(20, 2.0), read(900, 10.0), read(900, 0.0)], [known; 3]);
        assert_eq!(read(900, 2.0), Speeds { reading: 450.0, ..known });

        let folder = tempfile::TempDir::new().unwrap();
        Home::new(folder.path().into()).keep_speeds("a", known);
        assert_eq!(Home::new(folder.path().into()).speeds()["a"], known);
    }
}
