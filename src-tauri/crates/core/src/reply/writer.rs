//! Runs the model for a reply, and sends what it writes to the draft.

use std::time::Instant;

use carrel_engine::{Event, Finish, Generate, Input, Prompt, Turn};
use carrel_models::Installed;
use carrel_vault::Owners;

use super::{draft::Draft, evidence::Evidence, record::Record, sequel::Sequel};
use crate::{
    Carrel, Error, Job, Options, Result, StandIn, Update,
    job::Pace,
    runner::{Lease, Tally},
};

pub(super) struct Writer<'a, 'r> {
    pub runner: Lease,
    pub record: &'a mut Record<'r>,
    pub options: &'a Options,
    /// Set if the chat's next prompt will go on from this reply's.
    pub sequel: Option<Sequel>,
    pub job: &'a Job,
    /// The model that was asked for. `runner` may hold its stand-in.
    pub chosen: Installed,
    carrel: &'a Carrel,
    owners: &'a Owners,
    tally: Tally,
    pace: Pace,
}

/// One run of the model.
pub(super) struct Step<'a> {
    pub prompt: Prompt,
    pub max_tokens: usize,
    pub thinking: bool,
    pub evidence: Evidence,
    /// Whether a sentence that `max_tokens` cuts off is dropped.
    pub drop_fragment: bool,
    /// From the share of this prompt that is read, gives a label and the share of the whole job.
    pub progress: &'a (dyn Fn(f64) -> (String, f64) + Sync),
}

impl<'a, 'r> Writer<'a, 'r> {
    pub fn new(
        carrel: &'a Carrel,
        (runner, chosen): (Lease, Installed),
        record: &'a mut Record<'r>,
        owners: &'a Owners,
        options: &'a Options,
        job: &'a Job,
    ) -> Self {
        let tally = Tally::new(&runner.model);
        record.stats = Some(tally.stats());
        Self {
            tally,
            runner,
            chosen,
            record,
            options,
            carrel,
            owners,
            job,
            pace: Pace::default(),
            sequel: None,
        }
    }

    /// Between sections of about `tokens`, lets a smaller model take over, or the chosen one again.
    pub async fn suit_the_heat(&mut self, tokens: usize) -> Result<()> {
        self.carrel
            .suit_the_heat(&mut self.runner, &self.chosen, tokens, self.options, self.job)
            .await
    }

    /// Notes that what is written next is a stand-in's, if it is.
    pub fn label(&mut self, wrote: impl Into<String>) {
        if self.runner.model != self.chosen {
            self.record
                .stand_ins
                .push(StandIn { model: self.runner.model.id.clone(), wrote: wrote.into() });
        }
    }

    pub fn context(&self) -> usize {
        self.runner.engine.info().context
    }

    pub async fn prompt(&mut self, turns: Vec<Turn>, thinking: bool) -> Result<Prompt> {
        Ok(self.runner.engine.tokenize(Input::Chat { turns, thinking }).await?)
    }

    /// Writes a paragraph of the reply. `read` is told when the model has read the whole prompt.
    pub async fn write(
        &mut self,
        step: Step<'_>,
        read: impl FnOnce(&mut Record) + Send,
    ) -> Result<Finish> {
        self.run(step, None, read).await
    }

    /// Writes text that the user doesn't see.
    pub async fn note(
        &mut self,
        step: Step<'_>,
        read: impl FnOnce(&mut Record) + Send,
    ) -> Result<String> {
        let mut note = Draft::default();
        self.run(step, Some(&mut note), read).await?;
        Ok(note.text())
    }

    async fn run(
        &mut self,
        step: Step<'_>,
        mut note: Option<&mut Draft>,
        read: impl FnOnce(&mut Record) + Send,
    ) -> Result<Finish> {
        let Self { runner, record, options, carrel, owners, job, tally, pace, .. } = self;
        let mut edit = |record: &mut Record, change: &mut dyn FnMut(&mut Draft) -> Vec<Update>| {
            match &mut note {
                Some(note) => {
                    change(note);
                    note.is_looping()
                }
                None => {
                    record.edit(change);
                    record.draft.is_looping()
                }
            }
        };
        let mut evidence = step.evidence;
        edit(record, &mut |draft| {
            draft.begin(std::mem::take(&mut evidence));
            Vec::new()
        });

        let before_last = step.prompt.tokens.len().saturating_sub(1);
        runner.restore(record.vault, &step.prompt.tokens[..before_last]).await?;

        let sampling = options.sampling(runner.engine.info(), step.thinking);
        let request = Generate {
            prompt: step.prompt,
            sampling,
            max_tokens: step.max_tokens,
            draft: !options.no_draft,
            resumed: 0,
        };
        let kv_bytes = runner.kv_bytes(request.prompt.tokens.len());
        carrel.slot.change_shown(|shown| shown.kv_bytes = kv_bytes);
        let show_speed =
            |speed| carrel.slot.change_shown(|shown| shown.model.tokens_per_second = Some(speed));
        let keep = Some((&**record.vault, *owners));
        let (stop, requested, mut read) = (job.stop.child_token(), Instant::now(), Some(read));
        let on_event = |event| match event {
            Event::Reading { done, total } => {
                let (label, fraction) = (step.progress)(done as f64 / total.max(1) as f64);
                job.send(pace.progress(label, fraction));
                if let Some(read) = read.take_if(|_| done == total) {
                    read(record);
                }
            }
            Event::Speed(tokens_per_second) => show_speed(tokens_per_second),
            event => {
                if edit(record, &mut |draft| draft.hear(&event)) {
                    stop.cancel();
                }
            }
        };
        let outcome = runner.generate(request, keep, job, &stop, on_event).await?;

        tally.add(requested, &outcome);
        let stats = record.stats.insert(tally.stats());
        show_speed(stats.tokens_per_second);
        if outcome.finish == Finish::Cancelled && job.stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let drop_fragment = step.drop_fragment && outcome.finish == Finish::Length;
        edit(record, &mut |draft| draft.end(drop_fragment));
        Ok(outcome.finish)
    }
}
