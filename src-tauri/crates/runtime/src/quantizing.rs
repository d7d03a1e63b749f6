//! Making a smaller model on this machine, and measuring it beside its source.

use std::path::Path;

use carrel_engine::{Bits, Engine, Event, Generate, Input, Prompt, Quantize};
use carrel_error::{Error, Result};
use carrel_job::{Job, Pace};
use carrel_models::{Engine as EngineKind, Installed, Precision, Recipe};
use serde::Serialize;
use specta::Type;

use crate::{
    options::{Options, Purpose},
    runner::Launch,
    runtime::Runtime,
};

/// Both are the project's own, and they share no passage.
const CALIBRATION: &str = include_str!("../texts/calibration.txt");
const COMPARISON: &str = include_str!("../texts/comparison.txt");
/// With fewer, some weights would seem not to matter at all.
const FEWEST_WORDS: usize = 200;
const CONTEXT: usize = 1024;
/// The tokens that are read, and then written, for the speeds.
const TIMED: [usize; 2] = [128, 16];

/// The text that shows which weights matter most.
#[derive(Debug, Clone, PartialEq)]
pub enum Calibration {
    BuiltIn,
    /// The user's. It shapes weights that are not encrypted.
    Text(String),
    None,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Quantizing {
    /// An id, a GGUF file or a folder of safetensors.
    pub source: String,
    pub id: Option<String>,
    pub bits: u8,
    pub calibration: Calibration,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Quantized {
    pub id: String,
    pub path: String,
    pub bits: u8,
    pub calibrated: bool,
    pub source: Figures,
    pub result: Figures,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Figures {
    pub bytes: u64,
    pub reading_tokens_per_second: f64,
    pub writing_tokens_per_second: f64,
    /// On a text that neither was calibrated with. Lower is better.
    pub perplexity: f64,
}

impl Runtime {
    pub async fn quantize(&self, order: &Quantizing, job: &Job) -> Result<Quantized> {
        let bits =
            Bits::new(order.bits).ok_or_else(|| Error::failed("Choose 2, 3, 4 or 8 bits"))?;
        let text = match &order.calibration {
            // The quantizer has no use for one at 8 bits.
            _ if bits == Bits::Eight => None,
            Calibration::None => None,
            Calibration::BuiltIn => Some(CALIBRATION.to_owned()),
            Calibration::Text(text) if text.len() < 5 * FEWEST_WORDS => {
                return Err(Error::failed(format!(
                    "The calibration text is too short. Give one of at least {FEWEST_WORDS} words"
                )));
            }
            Calibration::Text(text) => Some(text.clone()),
        };
        let recipe = Recipe { bits: order.bits, calibrated: text.is_some() };
        let id = self.models.store.id_to_make(&order.source, order.id.as_deref(), recipe)?;
        let (source, is_copy) = self.precise(&order.source, &id, job).await?;
        let report = async {
            let made = self.make(&source, &id, recipe, bits, text, job).await?;
            Ok(Quantized {
                path: made.path.to_string_lossy().into_owned(),
                bits: recipe.bits,
                calibrated: recipe.calibrated,
                source: self.figures(&source, "Measuring the source", job).await?,
                result: self.figures(&made, "Measuring the new model", job).await?,
                id: made.id,
            })
        };
        let report = report.await;
        if is_copy {
            self.unload().await;
            self.remove_model(&source.id)?;
        }
        report
    }

    /// The source as a GGUF file that has lost nothing, and whether that is only a working copy.
    async fn precise(&self, name: &str, id: &str, job: &Job) -> Result<(Installed, bool)> {
        let (models, llama) = (&self.models, Some(EngineKind::Llama));
        if models.store.is_checkpoint(name) {
            let (copy, precision) = (format!("{id}-source"), Some(Precision::F16));
            return Ok((
                models.import(Path::new(name), Some(&copy), llama, precision, job).await?,
                true,
            ));
        }
        if models.store.comes_unquantized(name) {
            let original = models.install_as(name, llama, Precision::F16, job).await?;
            job.notice(format!(
                "It is made from {}, which stays until you remove it.",
                original.id
            ));
            return Ok((original, false));
        }
        let options = Options {
            model: Some(name.into()),
            engine: llama,
            fetch_model: true,
            ..Options::default()
        };
        Ok((models.resolve_model(&options, job).await?, false))
    }

    async fn make(
        &self,
        source: &Installed,
        id: &str,
        recipe: Recipe,
        bits: Bits,
        calibration: Option<String>,
        job: &Job,
    ) -> Result<Installed> {
        let mut turn = self.slot.claim(job).await?;
        let lock = self.make_room(turn.take().as_mut(), job).await?;
        let fitted = self.models.fit_or_refuse(source, Purpose::Exact, &options_for(source))?;
        let Launch { workers, name, load } = Launch::new(&self.models, source, &fitted);
        let (source, id, effort) = (source.clone(), id.to_owned(), self.governor.effort());
        let (runtime, watched) = (tokio::runtime::Handle::current(), job.clone());
        let write = move |target: &Path| {
            let order = Quantize { source: load, target: target.into(), bits, calibration };
            let (mut lock, mut report) = (Some(lock), reporter(&watched));
            // By its first word the worker has taken its memory. Other processes wait only for that.
            let on_event = |event| {
                drop(lock.take());
                report(event);
            };
            let work = Engine::quantize(&workers, &name, order, effort, on_event);
            Ok::<_, Error>(runtime.block_on(watched.unless_stopped(work))??)
        };
        self.models
            .with_progress(job, move |store, on| store.make(&id, &source, recipe, on, write))
            .await
    }

    async fn figures(&self, model: &Installed, label: &str, job: &Job) -> Result<Figures> {
        let turn = self.slot.claim(job).await?;
        let mut runner =
            self.load(turn, model.clone(), Purpose::Exact, &options_for(model), job).await?;
        job.busy(label);
        let mut tokens = runner.engine.tokenize(Input::Raw(COMPARISON.into())).await?.tokens;
        tokens.truncate(runner.engine.info().context - TIMED[1]);
        let prompt = Prompt {
            tokens: tokens[tokens.len().saturating_sub(TIMED[0])..].to_vec(),
            ..Prompt::default()
        };
        let perplexity =
            job.unless_stopped(runner.engine.perplexity(tokens, 64, &job.stop, drop)).await??;
        let request = Generate { max_tokens: TIMED[1], ..Generate::read(prompt) };
        let (mut tally, requested) = (runner.tally(), std::time::Instant::now());
        tally.add(
            requested,
            &job.unless_stopped(runner.engine.generate(request, &job.stop, drop)).await??,
        );
        Ok(Figures {
            bytes: runner.fitted.setup.shape.weight_bytes,
            reading_tokens_per_second: tally.stats().prompt_tokens_per_second,
            writing_tokens_per_second: tally.stats().tokens_per_second,
            perplexity,
        })
    }
}

fn options_for(model: &Installed) -> Options {
    Options { engine: Some(model.engine), context: Some(CONTEXT), ..Options::default() }
}

fn reporter(job: &Job) -> impl FnMut(Event) {
    let mut paces = [Pace::default(), Pace::default()];
    move |event| {
        let (stage, label, done, total) = match event {
            Event::Reading { done, total } => (0, "Finding which weights matter most", done, total),
            Event::Rounding { done, total } => (1, "Rounding the weights", done, total),
            _ => return,
        };
        job.send(paces[stage].progress(label.into(), done as f64 / total.max(1) as f64));
    }
}
