//! Making sure that a model writes sense on this machine, and finding another way to run it if not.
//!
//! A damaged conversion, or a fault in an engine or a GPU's driver, raises no error. It only makes
//! the model no better than chance at plain English.

use carrel_engine::{Engine, Input};
use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_models::{Engine as EngineKind, Installed};
use serde::{Deserialize, Serialize};

use crate::{runner::Launch, runtime::Runtime};

const FILE: &str = "soundness.json";
const PARAGRAPH: &str = "The library is open every day from nine in the morning until six in the \
    evening. If you would like to borrow a book, please bring it to the front desk and show your \
    card. Books must be returned within three weeks.";
/// Far above what a weak model scores, and far below chance, which is the size of the vocabulary.
const WORST_PERPLEXITY: f64 = 1000.0;
/// The memory estimate has room for the logits of so many tokens.
const BATCH: usize = 8;

/// Where a model was found to write sense.
#[derive(Debug, Serialize, Deserialize)]
struct Sound {
    gpu: Option<String>,
    /// Whether it wrote nonsense on the GPU.
    avoids_gpu: bool,
}

/// Whether a load checks the model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Checking {
    /// Unless it has passed before, on the same processor.
    #[default]
    First,
    Always,
    Never,
}

impl Runtime {
    pub(crate) async fn start_soundly(
        &self,
        launch: &mut Launch,
        model: &Installed,
        checking: Checking,
        job: &Job,
    ) -> Result<Engine> {
        let key = format!("{} in {}", model.fingerprint, env!("CARGO_PKG_VERSION"));
        let known: Option<Sound> =
            self.home.remembered(FILE).remove(&key).filter(|_| checking != Checking::Always);
        let mut avoids_gpu =
            known.as_ref().is_some_and(|it| it.avoids_gpu) && launch.give_up_gpu(model.engine);
        let mut notice = None;
        loop {
            let mut engine = match job.unless_stopped(launch.start(&self.governor)).await? {
                Ok(engine) => engine,
                Err(_) if launch.give_up_gpu(model.engine) => {
                    notice = Some(
                        "The graphics processor could not take this model, so it runs without it.",
                    );
                    continue;
                }
                Err(error) => return Err(with_way_left(error, model)),
            };
            let gpu = engine.info().gpu.clone();
            if checking != Checking::Never && known.as_ref().is_none_or(|it| it.gpu != gpu) {
                job.busy("Checking the model");
                if let Err(error) = job.unless_stopped(check(&mut engine, job)).await? {
                    if gpu.is_none() || !launch.give_up_gpu(model.engine) {
                        return Err(with_way_left(error, model));
                    }
                    engine.end().await;
                    avoids_gpu = true;
                    notice = Some(
                        "The model does not work on the graphics processor, so it runs without it. A newer driver may help.",
                    );
                    continue;
                }
                self.home.remember(FILE, &key, &Sound { gpu, avoids_gpu });
            }
            notice.into_iter().for_each(|text| job.notice(text));
            return Ok(engine);
        }
    }
}

async fn check(engine: &mut Engine, job: &Job) -> Result<()> {
    let tokens = engine.tokenize(Input::Raw(PARAGRAPH.into())).await?.tokens;
    match engine.perplexity(tokens, BATCH, &job.stop, drop).await? {
        ..=WORST_PERPLEXITY => Ok(()),
        perplexity => Err(Error::failed(format!(
            "It writes nonsense here: its perplexity on plain English is {:.0}, where a sound model's is under {WORST_PERPLEXITY}. Its file may be damaged, so download it again or choose another",
            perplexity.min(1e9)
        ))),
    }
}

fn with_way_left(error: Error, model: &Installed) -> Error {
    let error = error.about(&model.id);
    if model.engine == EngineKind::Llama {
        return error;
    }
    let way = "llama.cpp may work in place of MLX: choose it under Models, or add `--engine llama`";
    Error::new(error.code, format!("{error} {way}"))
}
