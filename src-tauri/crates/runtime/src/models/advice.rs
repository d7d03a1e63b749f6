//! What each model would mean on this machine, and the one to recommend.

use std::{collections::BTreeMap, sync::PoisonError};

use carrel_engine::{Engine, Processors, Throughput};
use carrel_error::Result;
use carrel_job::Job;
use carrel_models::{Engine as EngineKind, Listing, Shape};
use serde::Serialize;
use specta::Type;

use super::Models;
use crate::{runner::may_use_gpu, speeds::Speeds};

const FILE: &str = "processors.json";
/// About 450 words.
const TOKENS_PER_PAGE: f64 = 600.0;

/// A model that may be recommended, and what it takes to be.
struct Rung {
    id: &'static str,
    gibibytes: u64,
    most_seconds_per_page: f64,
    least_tokens_per_second: f64,
}

/// The best first. A step up gains less the higher it is, so it is worth less waiting.
const LADDER: [Rung; 4] = [
    Rung {
        id: "qwen3.6-35b-a3b",
        gibibytes: 48,
        most_seconds_per_page: 2.0,
        least_tokens_per_second: 15.0,
    },
    Rung {
        id: "qwen3.5-9b",
        gibibytes: 16,
        most_seconds_per_page: 5.0,
        least_tokens_per_second: 8.0,
    },
    Rung {
        id: "qwen3.5-4b",
        gibibytes: 8,
        most_seconds_per_page: 20.0,
        least_tokens_per_second: 4.0,
    },
    Rung {
        id: "qwen3.5-2b",
        gibibytes: 4,
        most_seconds_per_page: 40.0,
        least_tokens_per_second: 2.0,
    },
];
const SMALLEST: &str = "qwen3.5-0.8b";

/// How long a model makes its user wait.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Waiting {
    pub seconds_per_page: f64,
    pub tokens_per_second: f64,
    /// Such as "about 30 seconds a page".
    pub in_words: String,
}

impl From<Speeds> for Waiting {
    fn from(Speeds { reading, writing }: Speeds) -> Self {
        let seconds = TOKENS_PER_PAGE / reading;
        let in_words = match seconds {
            ..0.67 => format!("about {:.0} pages a second", seconds.recip()),
            ..1.5 => "about a page a second".into(),
            ..12.5 => format!("about {seconds:.0} seconds a page"),
            ..92.5 => format!("about {} seconds a page", (seconds / 5.0).round() * 5.0),
            _ => format!("about {:.0} minutes a page", seconds / 60.0),
        };
        Self { seconds_per_page: seconds, tokens_per_second: writing, in_words }
    }
}

impl Models {
    /// Takes a second or two, once. A machine that can't be measured gets a cautious guess.
    pub async fn measure_machine(&self, job: &Job) {
        let engine = self.home.engine();
        if self.processors(engine).is_none() {
            job.busy("Measuring this computer");
            if let Err(error) = self.probe(engine).await {
                tracing::warn!("the machine could not be measured: {error}");
            }
        }
    }

    /// Measures anew, and keeps the result.
    pub async fn probe(&self, engine: EngineKind) -> Result<Processors> {
        let (worker, threads) = (format!("carrel-{engine}"), carrel_sensors::compute_threads());
        let processors = Engine::probe(&self.workers, &worker, threads, may_use_gpu()).await?;
        self.measured
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(engine, processors.clone());
        self.home.remember(FILE, &key(engine), &processors);
        Ok(processors)
    }

    /// On the processor that would run it.
    pub(crate) fn throughput(&self, shape: &Shape, engine: EngineKind) -> Option<Throughput> {
        throughput_for(&self.processors(engine)?, shape)
    }

    pub(crate) fn has_slow_gpu(&self, engine: EngineKind) -> bool {
        self.processors(engine).is_some_and(|it| it.has_slow_gpu())
    }

    /// As it has been timed at work, or else from the measurement of the machine.
    pub(super) fn waiting(&self, listing: &Listing, usual: EngineKind) -> Option<Waiting> {
        let timed = listing.installed().and_then(|model| {
            let all: BTreeMap<String, Speeds> = self.home.speeds();
            all.into_iter().find(|(key, _)| key.starts_with(&model.fingerprint)).map(|it| it.1)
        });
        let expected = || {
            let (shape, engine) =
                (listing.shape()?, listing.installed().map_or(usual, |it| it.engine));
            Some(Speeds::in_memory(&shape, self.throughput(&shape, engine)?))
        };
        timed.or_else(expected).map(Waiting::from)
    }

    pub(super) fn recommended(&self) -> &'static str {
        let engine = self.home.engine();
        let guess = || Processors { cpu: Some(Speeds::guessed_throughput(engine)), gpu: None };
        let processors = self.processors(engine).unwrap_or_else(guess);
        recommended(carrel_sensors::memory().total_bytes, &processors, engine)
    }

    fn processors(&self, engine: EngineKind) -> Option<Processors> {
        let measured =
            self.measured.lock().unwrap_or_else(PoisonError::into_inner).get(&engine).cloned();
        measured.or_else(|| self.home.remembered(FILE).remove(&key(engine)))
    }
}

/// All that a measurement depends on, as far as that can be told without one.
fn key(engine: EngineKind) -> String {
    let (version, threads) = (env!("CARGO_PKG_VERSION"), carrel_sensors::compute_threads());
    format!(
        "{version}, {engine}, {threads} threads, GPU {}",
        if may_use_gpu() { "on" } else { "off" }
    )
}

/// A model that a GPU's memory can't hold with its state runs on the processor.
fn throughput_for(processors: &Processors, shape: &Shape) -> Option<Throughput> {
    let Processors { cpu, gpu } = processors;
    let holds = |memory| cpu.is_none() || shape.weight_bytes / 4 * 5 < memory;
    let gpu = gpu.as_ref().filter(|gpu| holds(gpu.memory_bytes) && !processors.has_slow_gpu());
    gpu.map(|gpu| gpu.throughput).or(*cpu)
}

fn recommended(memory: u64, processors: &Processors, engine: EngineKind) -> &'static str {
    let suits = |rung: &Rung| {
        let shape = carrel_models::guessed_shape(rung.id, engine)?;
        let waiting = Waiting::from(Speeds::in_memory(&shape, throughput_for(processors, &shape)?));
        // A system reports somewhat less than the memory that it was sold with.
        let suits = memory >= (rung.gibibytes << 30) / 100 * 85
            && waiting.seconds_per_page <= rung.most_seconds_per_page
            && waiting.tokens_per_second >= rung.least_tokens_per_second;
        suits.then_some(rung.id)
    };
    LADDER.iter().find_map(suits).unwrap_or(SMALLEST)
}

#[cfg(test)]
mod tests {
    use carrel_engine::Gpu;

    use super::*;

    /// In gigabytes a second, as the probe gives them.
    fn throughput(reading: f64, writing: f64) -> Throughput {
        Throughput { reading: reading * 1e9, writing: writing * 1e9 }
    }

    #[test]
    fn the_recommended_model_is_the_best_that_fits_and_is_quick_enough() {
        let gpu = |gibibytes: u64| Gpu {
            name: String::new(),
            memory_bytes: gibibytes << 30,
            throughput: throughput(4000.0, 250.0),
        };
        let (slow, usual) = (throughput(45.0, 10.0), throughput(200.0, 25.0));
        for (gibibytes, cpu, gpu, expected) in [
            (64, Some(throughput(10.0, 5.0)), None, "qwen3.5-0.8b"),
            (64, Some(slow), None, "qwen3.5-2b"),
            (4, Some(usual), None, "qwen3.5-2b"),
            (8, Some(usual), None, "qwen3.5-4b"),
            (64, Some(usual), None, "qwen3.5-4b"),
            (32, Some(slow), Some(gpu(4)), "qwen3.5-4b"),
            (32, Some(usual), Some(Gpu { throughput: slow, ..gpu(16) }), "qwen3.5-4b"),
            (64, Some(slow), Some(gpu(8)), "qwen3.5-9b"),
            (8, None, Some(gpu(8)), "qwen3.5-4b"),
            (32, None, Some(gpu(32)), "qwen3.5-9b"),
            (128, None, Some(gpu(128)), "qwen3.6-35b-a3b"),
        ] {
            let engine = if cpu.is_some() { EngineKind::Llama } else { EngineKind::Mlx };
            let processors = Processors { cpu, gpu };
            assert_eq!(
                recommended(gibibytes << 30, &processors, engine),
                expected,
                "{processors:?}"
            );
        }
    }

    #[test]
    fn a_wait_is_rounded_as_an_estimate_deserves() {
        let in_words = |reading| Waiting::from(Speeds { reading, writing: 1.0 }).in_words;
        assert_eq!(in_words(2000.0), "about 3 pages a second");
        assert_eq!(in_words(500.0), "about a page a second");
        assert_eq!(in_words(100.0), "about 6 seconds a page");
        assert_eq!(in_words(19.0), "about 30 seconds a page");
        assert_eq!(in_words(3.0), "about 3 minutes a page");
    }
}
