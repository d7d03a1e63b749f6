//! Reading a chat's documents before anyone asks about them.

use carrel_answer::{Corpus, Preface};
use carrel_engine::{Event, Finish, Generate};
use carrel_error::{Error, Result};
use carrel_job::{Job, Pace};
use carrel_vault::{Owners, Vault};
use tokio_util::sync::CancellationToken;

use super::translate;
use crate::{
    governor::Restraint,
    options::{Options, Purpose},
    runner::Runner,
    runtime::Runtime,
};

/// How many tokens are read between snapshots. A question that takes over waits for at most this
/// many to be saved. Each snapshot of a recurrent model repeats its recurrent state, so it takes fewer.
const STRETCH: usize = 512;
const RECURRENT_STRETCH: usize = 2048;

enum Ended {
    Read,
    TooLong,
    GaveWay,
}

impl Runtime {
    /// Reads the corpus into snapshots, if a model is installed and it fits the context. True if it
    /// did. Any question goes first, and reading then goes on where it was.
    pub async fn read_ahead(
        &self,
        corpus: &dyn Corpus,
        thinking: bool,
        vault: &Vault,
        options: &Options,
        job: &Job,
    ) -> Result<bool> {
        let Some(model) = self.models.installed_model(options) else { return Ok(false) };
        loop {
            job.unless_stopped(self.governor.until(Restraint::allows_background)).await?;
            let turn = job.unless_stopped(self.slot.queue()).await?;

            let mut runner = self.load(turn, model.clone(), Purpose::Chat, options, job).await?;
            let context = runner.engine.info().context;
            let Some(preface) = Preface::of(corpus, context, thinking)? else { return Ok(false) };
            let stop = job.stop.child_token();
            let hold_back = async {
                self.governor.until(|now| !now.allows_background()).await;
                stop.cancel();
                std::future::pending().await
            };
            let reading =
                self.slot.giving_way(&stop, read(&mut runner, vault, &preface, &stop, job));
            match tokio::select! { ended = reading => ended?, never = hold_back => never } {
                Ended::Read => return Ok(true),
                Ended::TooLong => return Ok(false),
                Ended::GaveWay if job.stop.is_cancelled() => return Err(Error::stopped()),
                Ended::GaveWay => job.busy(match self.governor.now().cause {
                    None => "Reading goes on after this answer",
                    Some(_) => "Reading goes on when the computer has recovered",
                }),
            }
        }
    }
}

async fn read(
    runner: &mut Runner,
    vault: &Vault,
    preface: &Preface,
    stop: &CancellationToken,
    job: &Job,
) -> Result<Ended> {
    if stop.is_cancelled() {
        return Ok(Ended::GaveWay);
    }
    let prompt = runner.engine.tokenize(translate::input(&preface.prompt)).await?;
    if prompt.tokens.len() > preface.room {
        return Ok(Ended::TooLong);
    }

    let prompt = prompt.prefix(prompt.shared);
    let owners = Owners { chat: None, documents: preface.documents.clone() };
    let stretch = if runner.engine.info().recurrent { RECURRENT_STRETCH } else { STRETCH };
    runner.restore(vault, &prompt.tokens).await?;
    let (mut at, mut pace) = (runner.engine.reusable(&prompt.tokens).await?, Pace::default());
    while at < prompt.shared {
        let next = prompt.prefix(at + stretch);
        let on_event = |event| {
            if let Event::Reading { done, .. } = event {
                let share = (at + done) as f64 / prompt.shared as f64;
                job.send(pace.progress(preface.reading(share), share));
            }
        };
        let outcome = runner
            .generate(Generate::read(next.clone()), None, &Job::silent(), stop, on_event)
            .await?;
        // Not cut short by a question, which would otherwise cost the reading its place.
        runner.save(vault, &next.tokens, &owners, &CancellationToken::new()).await;
        if outcome.finish == Finish::Cancelled {
            return Ok(Ended::GaveWay);
        }
        at = next.tokens.len();
    }
    Ok(Ended::Read)
}
