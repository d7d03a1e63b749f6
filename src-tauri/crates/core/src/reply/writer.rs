//! Runs the model for a reply, and sends what it writes to the draft.

use std::time::Instant;

use carrel_engine::{Event, Finish, Generate};

use carrel_vault::Owners;

use super::{
    author::{Author, Prompt},
    draft::Draft,
    evidence::Evidence,
    record::Record,
    remote::Distant,
    sequel::Sequel,
};
use crate::{
    Carrel, Error, Job, Options, Result, StandIn, Stats, Update, job::Pace, runner::Tally,
};

pub(super) struct Writer<'a, 'r> {
    pub author: Author,
    pub record: &'a mut Record<'r>,
    pub options: &'a Options,
    /// The user's own, for this chat.
    pub instructions: &'a str,
    /// Set if the chat's next prompt will go on from this reply's.
    pub sequel: Option<Sequel>,
    pub job: &'a Job,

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
        author: Author,
        record: &'a mut Record<'r>,
        owners: &'a Owners,
        options: &'a Options,
        instructions: &'a str,
        job: &'a Job,
    ) -> Self {
        let tally = match &author {
            Author::Local { runner, .. } => Tally::new(runner),
            Author::Remote(Distant { server, .. }) => Tally::starting_from(Stats {
                engine: "remote".into(),
                model: server.model.clone(),
                ..Stats::default()
            }),
        };
        record.stats = Some(tally.stats());
        Self {
            tally,
            author,
            record,
            options,
            instructions,
            carrel,
            owners,
            job,
            pace: Pace::default(),
            sequel: None,
        }
    }

    /// Between sections of about `tokens`, lets a smaller model take over, or the chosen one again.
    pub async fn suit_the_heat(&mut self, tokens: usize) -> Result<()> {
        let Author::Local { runner, chosen } = &mut self.author else { return Ok(()) };
        self.carrel.suit_the_heat(runner, chosen, tokens, self.options, self.job).await
    }

    /// Notes that what is written next is a stand-in's, if it is.
    pub fn label(&mut self, wrote: impl Into<String>) {
        if let Author::Local { runner, chosen } = &self.author
            && runner.model != *chosen
        {
            self.record
                .stand_ins
                .push(StandIn { model: runner.model.id.clone(), wrote: wrote.into() });
        }
    }

    pub fn context(&self) -> usize {
        self.author.context()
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
        let Self { author, record, options, carrel, owners, job, tally, pace, .. } = self;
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

        if let Author::Remote(Distant { remote, .. }) = author {
            record.server = Some(remote.host());
        }
        let vault = record.vault;
        let show_speed =
            |speed| carrel.slot.change_shown(|shown| shown.model.tokens_per_second = Some(speed));
        let (stop, mut read) = (job.stop.child_token(), Some(read));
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
        let outcome = match author {
            Author::Local { runner, .. } => {
                let prompt = step.prompt.tokenized;
                runner
                    .restore(vault, &prompt.tokens[..prompt.tokens.len().saturating_sub(1)])
                    .await?;
                let kv_bytes = runner.kv_bytes(prompt.tokens.len());
                carrel.slot.change_shown(|shown| shown.kv_bytes = kv_bytes);
                let sampling = options.sampling(runner.engine.info(), step.thinking);
                let request = Generate {
                    prompt,
                    sampling,
                    max_tokens: step.max_tokens,
                    draft: !options.no_draft,
                    resumed: 0,
                };
                let requested = Instant::now();
                let outcome =
                    runner.generate(request, Some((vault, owners)), job, &stop, on_event).await?;
                tally.add(requested, &outcome);
                show_speed(tally.stats().tokens_per_second);
                outcome
            }
            Author::Remote(distant) => {
                let requested = Instant::now();
                let (outcome, generated) = distant
                    .generate(
                        &step.prompt.turns,
                        step.max_tokens,
                        options.temperature,
                        &stop,
                        on_event,
                    )
                    .await?;
                tally.add_counted(requested, &outcome, generated);
                outcome
            }
        };
        record.stats = Some(tally.stats());
        if outcome.finish == Finish::Cancelled && job.stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let drop_fragment = step.drop_fragment && outcome.finish == Finish::Length;
        edit(record, &mut |draft| draft.end(drop_fragment));
        Ok(outcome.finish)
    }
}
