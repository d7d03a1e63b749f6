//! A model on this computer as an author.

use std::{sync::Arc, time::Instant};

use async_trait::async_trait;
use carrel_answer::{
    Author, Choosing, Chosen, Heard, Prompt, Sequel, Stats, Traits, Writing, Written,
};
use carrel_engine::{Choose, Event, Generate};
use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_models::Installed;
use carrel_vault::{Owners, Vault};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::{sequel, translate};
use crate::{options::Options, runner::Tally, runtime::Runtime, slot::Lease};

/// It takes its turn with the model at its first call, and keeps it until it is dropped.
#[derive(Debug)]
pub struct LocalAuthor {
    task: Task,
    seat: Option<Seat>,
}

#[derive(Debug)]
struct Task {
    runtime: Runtime,
    /// Holds the snapshots.
    vault: Arc<Vault>,
    /// Whose the snapshots are that hold more than documents. With none, no such is saved.
    owners: Option<Owners>,
    options: Options,
    job: Job,
}

#[derive(Debug)]
struct Seat {
    /// It may hold a stand-in for the model that was `chosen`.
    runner: Lease,
    chosen: Installed,
    tally: Tally,
}

impl LocalAuthor {
    pub fn new(
        runtime: Runtime,
        vault: Arc<Vault>,
        owners: Option<Owners>,
        options: Options,
        job: Job,
    ) -> Self {
        Self { task: Task { runtime, vault, owners, options, job }, seat: None }
    }

    async fn seated(&mut self) -> Result<(&Task, &mut Seat)> {
        let Task { runtime, options, job, .. } = &self.task;
        let seat = match self.seat.take() {
            Some(seat) => seat,
            None => {
                let (runner, chosen) = runtime.lease_for_reply(options, job).await?;
                Seat { tally: runner.tally(), runner, chosen }
            }
        };
        Ok((&self.task, self.seat.insert(seat)))
    }

    /// Tokenizes a prompt, and brings the model as far along it as snapshots go.
    async fn restored(&mut self, prompt: &Prompt) -> Result<carrel_engine::Prompt> {
        let (Task { runtime, vault, .. }, Seat { runner, .. }) = self.seated().await?;
        let prompt = runner.engine.tokenize(translate::input(prompt)).await?;
        runner.restore(vault, &prompt.tokens[..prompt.tokens.len().saturating_sub(1)]).await?;
        let kv_bytes = runner.kv_bytes(prompt.tokens.len());
        runtime.slot.change_shown(|shown| shown.kv_bytes = kv_bytes);
        Ok(prompt)
    }
}

#[async_trait]
impl Author for LocalAuthor {
    async fn traits(&mut self) -> Result<Traits> {
        let (task, Seat { runner, chosen, .. }) = self.seated().await?;
        Ok(Traits {
            context: runner.engine.info().context,
            reading_speed: runner.speeds.reading,
            writing_speed: runner.speeds.writing,
            size: Some(runner.fitted.setup.shape.parameters() / 1e9),
            max_tokens: task.options.max_tokens,
            can_think: runner.engine.info().can_think,
            chosen: chosen.fingerprint.clone(),
            writing: runner.model.fingerprint.clone(),
            stand_in: (runner.model != *chosen).then(|| runner.model.id.clone()),
            server: None,
        })
    }

    async fn measure(&mut self, prompt: &Prompt) -> Result<usize> {
        let (_, Seat { runner, .. }) = self.seated().await?;
        Ok(runner.engine.tokenize(translate::input(prompt)).await?.tokens.len())
    }

    async fn count(&mut self, texts: Vec<String>) -> Result<Vec<usize>> {
        let (_, Seat { runner, .. }) = self.seated().await?;
        Ok(runner.engine.count(texts).await?)
    }

    async fn unread(&mut self, prompt: &Prompt) -> Result<usize> {
        let (task, Seat { runner, .. }) = self.seated().await?;
        let prompt = runner.engine.tokenize(translate::input(prompt)).await?;
        Ok(prompt.shared.saturating_sub(runner.known(&task.vault, &prompt.tokens).await?))
    }

    async fn write(
        &mut self,
        writing: Writing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Written> {
        let prompt = self.restored(writing.prompt).await?;
        let (Task { runtime, vault, owners, options, job }, Seat { runner, tally, .. }) =
            self.seated().await?;
        let show_speed =
            |speed| runtime.slot.change_shown(|shown| shown.model.tokens_per_second = Some(speed));
        let mut pass_on = translate::events_to(heard);
        let on_event = |event| match event {
            Event::Speed(speed) => show_speed(speed),
            event => pass_on(event),
        };
        let request = Generate {
            sampling: options.sampling(runner.engine.info(), writing.prompt.thinking),
            max_tokens: writing.max_tokens,
            draft: !options.no_draft,
            grammar: writing.grammar.map(translate::grammar),
            ..Generate::read(prompt)
        };
        let (keep, requested) = (owners.as_ref().map(|owners| (&**vault, owners)), Instant::now());
        let outcome = runner.generate(request, keep, job, writing.stop, on_event).await?;
        tally.add(requested, &outcome);
        runner.time(&outcome, &runtime.models.home);
        show_speed(tally.stats().tokens_per_second);
        Ok(Written { finish: translate::finish(outcome.finish), shortfall: None })
    }

    async fn choose(
        &mut self,
        Choosing { turns, options, stop }: Choosing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Chosen> {
        let prompt = self.restored(&Prompt::without_thinking(turns.into())).await?;
        let (Task { runtime, vault, owners, job, .. }, Seat { runner, tally, .. }) =
            self.seated().await?;
        let request = Choose { prompt, options: options.into() };
        let (keep, requested) = (owners.as_ref().map(|owners| (&**vault, owners)), Instant::now());
        let chosen = runner.choose(request, keep, job, stop, translate::events_to(heard)).await?;
        tally.add(requested, &chosen.outcome);
        runner.time(&chosen.outcome, &runtime.models.home);

        let shares = Vec::from_iter(chosen.scores.iter().map(|score| score.share));
        let best = (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        Ok(Chosen {
            index: best.ok_or_else(Error::stopped)?,
            shares: Some(shares),
            shortfall: None,
        })
    }

    /// Lets a smaller model take over while the machine is hot, and the chosen one afterwards.
    async fn between_sections(&mut self, tokens: usize) -> Result<()> {
        let (Task { runtime, options, job, .. }, Seat { runner, chosen, .. }) =
            self.seated().await?;
        runtime.suit_the_heat(runner, chosen, tokens, options, job).await
    }

    /// Keeps its turn and goes on in the background, giving way to any question.
    fn prepare_for(&mut self, sequel: Sequel) {
        let Some(Seat { mut runner, .. }) = self.seat.take() else { return };
        let Task { runtime, vault, owners, .. } = &self.task;
        let (slot, vault, owners) = (runtime.slot.clone(), Arc::clone(vault), owners.clone());
        tokio::spawn(async move {
            let stop = CancellationToken::new();
            let work = sequel::prepare(sequel, &mut runner, &vault, owners.as_ref(), &stop);
            // Whatever fails here is found out, and reported, by the next question.
            slot.giving_way(&stop, work).await.ok();
        });
    }

    fn stats(&self) -> Option<Stats> {
        self.seat.as_ref().map(|seat| seat.tally.stats())
    }
}
