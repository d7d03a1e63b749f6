//! Runs the model for a reply, and sends what it writes to the draft.

use std::time::Instant;

use carrel_engine::{Event, Finish, Generate, Input, Prompt, Turn};

use super::{draft::Draft, evidence::Evidence, record::Record, sequel::Sequel};
use crate::{
    Error, Job, Options, Result, Update,
    job::Pace,
    runner::{Lease, Slot, Tally},
};

pub(super) struct Writer<'a, 'r> {
    pub runner: Lease,
    pub record: &'a mut Record<'r>,
    pub options: &'a Options,
    /// Set if the chat's next prompt will go on from this reply's.
    pub sequel: Option<Sequel>,
    slot: &'a Slot,
    pub job: &'a Job,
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
        runner: Lease,
        slot: &'a Slot,
        record: &'a mut Record<'r>,
        options: &'a Options,
        job: &'a Job,
    ) -> Self {
        let tally = Tally::new(&runner.model);
        record.stats = Some(tally.stats());
        Self { tally, runner, record, options, slot, job, pace: Pace::default(), sequel: None }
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
        let Self { runner, record, options, slot, job, tally, pace, .. } = self;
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
        };
        let (stop, requested, mut read) = (job.stop.child_token(), Instant::now(), Some(read));
        let on_event = |event| match event {
            Event::Reading { done, total } => {
                let (label, fraction) = (step.progress)(done as f64 / total.max(1) as f64);
                job.send(pace.progress(label, fraction));
                if let Some(read) = read.take_if(|_| done == total) {
                    read(record);
                }
            }
            Event::Speed(tokens_per_second) => slot.show_speed(tokens_per_second),
            event => {
                if edit(record, &mut |draft| draft.hear(&event)) {
                    stop.cancel();
                }
            }
        };
        let outcome = runner.engine.generate(request, &stop, on_event).await?;

        tally.add(requested, &outcome);
        let stats = record.stats.insert(tally.stats());
        slot.show_speed(stats.tokens_per_second);
        if outcome.finish == Finish::Cancelled && job.stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let drop_fragment = step.drop_fragment && outcome.finish == Finish::Length;
        edit(record, &mut |draft| draft.end(drop_fragment));
        Ok(outcome.finish)
    }
}
