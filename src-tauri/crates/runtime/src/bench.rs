//! Measuring a model on this machine.

use std::time::{Duration, Instant};

use carrel_answer::Stats;
use carrel_engine::{DraftCosts, Event, Finish, Generate, Input, Prompt, Sampling, Token};
use carrel_error::{Error, Result};
use carrel_job::{Job, Pace};
use carrel_vault::{Owners, Protection, Vault};
use serde::Serialize;

use crate::{
    fit::Fit,
    options::{Options, Purpose},
    runtime::Runtime,
    slot::Lease,
    soundness::Checking,
};

const WRITTEN_TOKENS: usize = 64;
/// The end of each prompt stands for a new question: it is left out of the snapshot.
const QUESTION_TOKENS: usize = 16;
/// Perplexity is of this many tokens at the text's start, read as one.
const SCORED_TOKENS: usize = 2048;

#[derive(Debug, Clone, Default)]
pub struct Bench {
    /// The prompt lengths to measure, in tokens.
    pub contexts: Vec<usize>,
    /// A text to take the prompts from, and to give the perplexity of.
    pub text: Option<String>,
    /// Keeps keys and values at 16 bits, as `complete` does, and not as chats do.
    pub exact_kv: bool,
    /// Also measures what checking a draft costs.
    pub drafts: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BenchReport {
    pub engine: String,
    pub model: String,
    /// The engine's version, and the type of its keys and values.
    pub state_format: String,
    pub threads: usize,
    pub load_ms: u64,
    pub rows: Vec<BenchRow>,
    /// Of the text that was given. Lower is better; compare only models with one tokenizer.
    pub perplexity: Option<f64>,
    /// The command and its workers together, looked at ten times a second.
    pub peak_memory_bytes: u64,
    /// What was expected before the model was loaded.
    pub estimate: Fit,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BenchRow {
    /// The prompt's length in tokens.
    pub context: usize,
    pub reading_tokens_per_second: f64,
    pub writing_tokens_per_second: f64,
    /// From the loaded model to the first token.
    pub first_token_cold_ms: u64,
    /// The same in a new worker, from a snapshot. `null` if none could be saved.
    pub first_token_restored_ms: Option<u64>,
    /// That with starting the worker and loading the model.
    pub first_token_after_restart_ms: Option<u64>,
    pub snapshot_bytes: u64,
    /// What the processor used for the cold run. `null` where there is no sensor.
    pub joules: Option<f64>,
    /// `null` unless they were asked for.
    pub drafts: Option<DraftCosts>,
}

impl Runtime {
    /// Uses a vault of its own, and deletes it afterwards.
    pub async fn bench(&self, bench: &Bench, options: &Options, job: &Job) -> Result<BenchReport> {
        let mut peak_memory_bytes = 0;
        let watch_memory = async {
            loop {
                peak_memory_bytes = peak_memory_bytes.max(carrel_sensors::app_memory().all_bytes);
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        let report = tokio::select! {
            report = self.measure(bench, options, job) => report?,
            never = watch_memory => never,
        };
        Ok(BenchReport { peak_memory_bytes, ..report })
    }

    async fn measure(&self, bench: &Bench, options: &Options, job: &Job) -> Result<BenchReport> {
        let text = match &bench.text {
            Some(text) => text.clone(),
            None => (1..400)
                .map(|n| format!("Entry {n} records {} crates for dock {}. ", n * 37 % 101, n % 7))
                .collect(),
        };
        let purpose = if bench.exact_kv { Purpose::Exact } else { Purpose::Chat };
        let options = &Options { checking: Checking::Never, ..options.clone() };
        self.models.resolve_model(options, job).await?;
        let fresh_worker = async || {
            if let Some(mut old) = self.slot.queue().await.take() {
                old.engine.end().await;
            }
            self.lease(options, purpose, job).await
        };

        let started = Instant::now();
        let mut runner = fresh_worker().await?;
        let load_ms = started.elapsed().as_millis() as u64;
        let (info, Stats { engine, model, .. }) =
            (runner.engine.info().clone(), runner.tally().stats());
        let estimate = runner.fit();
        let tokens = runner.engine.tokenize(Input::Raw(text)).await?.tokens;
        if tokens.len() < 2 {
            return Err(Error::failed("The text is too short to measure with"));
        }
        let perplexity = match bench.text {
            Some(_) => {
                let scored = tokens[..tokens.len().min(SCORED_TOKENS).min(info.context)].to_vec();
                job.busy("Measuring perplexity");
                Some(runner.engine.perplexity(scored, usize::MAX, &job.stop, |_| {}).await?)
            }
            None => None,
        };
        drop(runner);

        let folder = tempfile::TempDir::with_prefix_in("bench-", self.home.made()?)
            .map_err(Error::failed)?;
        let passphrase: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        let (vault, _) = Vault::create(folder.path(), Protection::Passphrase(&passphrase))?;

        let written = options.max_tokens.unwrap_or(WRITTEN_TOKENS);
        let mut rows = Vec::new();
        for &context in &bench.contexts {
            if context + written > info.context {
                job.notice(format!(
                    "{context} tokens and a reply don't fit this model's context of {}.",
                    info.context
                ));
                continue;
            }
            let tokens: Vec<Token> = tokens.iter().copied().cycle().take(context).collect();
            let prompt = Prompt {
                tokens,
                shared: context.saturating_sub(QUESTION_TOKENS),
                ..Prompt::default()
            };

            let (mut runner, energy) =
                (fresh_worker().await?, carrel_sensors::EnergyMeter::start());
            let cold = run(&mut runner, &vault, &prompt, written, job).await?;
            let joules = energy.and_then(|meter| meter.joules());
            runner
                .save(&vault, &prompt.tokens[..prompt.shared], &Owners::default(), &job.stop)
                .await;
            drop(runner);
            let restarted = Instant::now();
            let mut runner = fresh_worker().await?;
            let restored = run(&mut runner, &vault, &prompt, 1, job).await?;
            let restart_ms = restarted.elapsed().as_millis() as u64;
            let drafts = match bench.drafts {
                true => Some(runner.engine.draft_costs(prompt, &job.stop).await?),
                false => None,
            };
            drop(runner);

            rows.push(BenchRow {
                context,
                reading_tokens_per_second: cold.prompt_tokens_per_second,
                writing_tokens_per_second: cold.tokens_per_second,
                first_token_cold_ms: cold.first_token_ms,
                first_token_restored_ms: (restored.reused_tokens > 0)
                    .then_some(restored.first_token_ms),
                first_token_after_restart_ms: (restored.reused_tokens > 0).then_some(restart_ms),
                snapshot_bytes: vault.snapshot_bytes()?,
                joules,
                drafts,
            });
            vault.evict_snapshots(0)?;
        }
        let threads = carrel_sensors::compute_threads();
        Ok(BenchReport {
            engine,
            model,
            state_format: info.state_format,
            threads,
            load_ms,
            rows,
            perplexity,
            peak_memory_bytes: 0,
            estimate,
        })
    }
}

async fn run(
    runner: &mut Lease,
    vault: &Vault,
    prompt: &Prompt,
    max_tokens: usize,
    job: &Job,
) -> Result<Stats> {
    let mut tally = runner.tally();
    runner.restore(vault, &prompt.tokens[..prompt.shared]).await?;
    let request = Generate {
        prompt: prompt.clone(),
        sampling: Sampling::GREEDY,
        max_tokens,
        draft: false,
        resumed: 0,
        grammar: None,
    };
    let (requested, mut pace) = (Instant::now(), Pace::default());
    let on_event = |event| {
        if let Event::Reading { done, total } = event {
            job.send(pace.progress(
                format!("Measuring at {} tokens", prompt.tokens.len()),
                done as f64 / total.max(1) as f64,
            ));
        }
    };
    let outcome = runner.generate(request, None, job, &job.stop, on_event).await?;
    if outcome.finish == Finish::Cancelled {
        return Err(Error::stopped());
    }
    tally.add(requested, &outcome);
    Ok(tally.stats())
}
