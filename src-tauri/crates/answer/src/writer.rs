//! Has the author write, and takes what it writes into the draft.

use carrel_error::{Error, Result};
use carrel_job::{Job, Pace, Update};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::{
    answer::{Answer, Ending, StandIn},
    author::{Author, Finish, Grammar, Heard, Prompt, Role, Sequel, Traits, Turn, Writing},
    check::Evidence,
    corpus::Corpus,
    draft::Draft,
    judge::Judge,
    record::Record,
};

const FORM_TOKENS: usize = 300;

/// What a task works with.
pub struct Desk<'a> {
    pub corpus: &'a dyn Corpus,
    pub author: &'a mut dyn Author,
    pub judge: &'a dyn Judge,
    /// The user's own, for the model.
    pub instructions: &'a str,
    pub job: &'a Job,
    /// Is given the answer so far each second, so that a crash loses little.
    pub keep: &'a (dyn Fn(&Answer) + Sync),
}

impl std::fmt::Debug for Desk<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Desk").field("corpus", &self.corpus).finish_non_exhaustive()
    }
}

pub(crate) struct Writer<'a> {
    pub author: &'a mut dyn Author,
    /// Known after [`Writer::meet_author`].
    pub traits: Traits,
    pub record: Record<'a>,
    pub instructions: &'a str,
    /// Set if the next prompt will go on from this task's. It lacks the reply.
    pub sequel: Option<Sequel>,
    /// How many runs did not read all that they were given.
    pub shortfalls: usize,
    pace: Pace,
}

/// One run of the model.
pub(crate) struct Step<'a, 's> {
    pub prompt: &'s Prompt,
    pub max_tokens: usize,
    pub evidence: Evidence<'a>,
    /// Whether a sentence that `max_tokens` cuts off is dropped.
    pub drop_fragment: bool,
    /// From the share of this prompt that is read, gives a label and the share of the whole job.
    pub progress: &'s (dyn Fn(f64) -> (String, f64) + Sync),
    /// Is called when the model has read the whole prompt.
    pub read: &'s (dyn Fn(&mut Record) + Sync),
}

impl<'a> Writer<'a> {
    pub fn new(Desk { corpus, author, judge, instructions, job, keep }: Desk<'a>) -> Self {
        let (record, (traits, pace)) = (Record::new(corpus, judge, job, keep), Default::default());
        Self { author, traits, record, instructions, sequel: None, shortfalls: 0, pace }
    }

    /// Waits for the author, or learns of one that has taken over.
    pub async fn meet_author(&mut self) -> Result<()> {
        self.traits = self.author.traits().await?;
        self.record.rest.stats = self.author.stats();
        Ok(())
    }

    pub async fn finish(self, ended: Result<Ending>) -> Answer {
        let answer = self.record.finish(ended).await;
        if let Some(mut sequel) = self.sequel {
            sequel.prompt.turns.push(Turn::new(Role::Assistant, &answer.text));
            self.author.prepare_for(Sequel { may_read: answer.ending.is_finished(), ..sequel });
        }
        answer
    }

    /// Notes that what is written next is a stand-in's, if it is.
    pub fn label(&mut self, wrote: impl Into<String>) {
        let stand_in = self.traits.stand_in.clone();
        self.record
            .rest
            .stand_ins
            .extend(stand_in.map(|model| StandIn { model, wrote: wrote.into() }));
    }

    /// Writes a paragraph of the answer.
    pub async fn write(&mut self, step: Step<'a, '_>) -> Result<Finish> {
        let finish = self.run(step, &mut Sheet::Answer).await?;
        self.record.looped |= self.record.draft.is_looping();
        self.record.settle().await;
        Ok(finish)
    }

    /// Writes a note, which is material for a summary and no answer. Of a loop, it keeps one round.
    pub async fn note(&mut self, step: Step<'a, '_>) -> Result<String> {
        let mut note = Draft::new(self.record.judge);
        self.run(step, &mut Sheet::Note(&mut note)).await?;
        let Some(text) = note.before_loop() else { return Ok(note.text()) };
        let mut sentences = carrel_text::sentences(text.trim_end());
        let is_whole =
            |it: &str| it.ends_with(['.', '!', '?', '。']) && it.contains(char::is_alphabetic);
        if sentences.len() > 1 {
            sentences.pop_if(|last| !is_whole(last));
        }
        let kept = sentences.concat();
        let kept = kept.trim_end_matches([' ', '\n', ',', ';']);
        Ok(if is_whole(kept) || sentences.len() > 1 { kept.into() } else { format!("{kept}…") })
    }

    /// Has the author fill in a form, with no thinking. `None` if it can't: a server may not take a
    /// schema, and the form may not fit the context.
    pub async fn fill<T: DeserializeOwned>(
        &mut self,
        turns: Vec<Turn>,
        schema: Value,
    ) -> Result<Option<T>> {
        let (prompt, job) = (Prompt::without_thinking(turns), self.record.job);
        if self.author.measure(&prompt).await? + FORM_TOKENS > self.traits.context {
            return Ok(None);
        }
        job.busy("Choosing the figures");
        self.record.rest.server.clone_from(&self.traits.server);
        let (grammar, (sender, mut receiver)) =
            (Grammar::Schema(schema), mpsc::unbounded_channel());
        let writing = Writing {
            prompt: &prompt,
            max_tokens: FORM_TOKENS,
            grammar: Some(&grammar),
            stop: &job.stop,
        };
        let written = self.author.write(writing, sender).await;
        self.record.rest.stats = self.author.stats();
        if job.stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let text = |heard| if let Heard::Text(text) = heard { text } else { String::new() };
        let form = String::from_iter(std::iter::from_fn(|| receiver.try_recv().ok()).map(text));
        Ok(written.ok().and_then(|_| serde_json::from_str(&form).ok()))
    }

    async fn run(&mut self, step: Step<'a, '_>, sheet: &mut Sheet<'a, '_>) -> Result<Finish> {
        let Step { prompt, max_tokens, evidence, drop_fragment, progress, read } = step;
        let Self { author, traits, record, shortfalls, pace, .. } = self;
        let (judge, is_checked) = (record.judge, !evidence.is_empty());
        sheet.edit(record, |draft| {
            draft.begin(evidence);
            Vec::new()
        });
        record.rest.server.clone_from(&traits.server);

        let (job, read_before) = (record.job, record.read.clone());
        let (stop, (sender, mut receiver)) = (job.stop.child_token(), mpsc::unbounded_channel());
        let (has_read, after_reading) = oneshot::channel();
        // Beside the author, which so never waits for a sentence to be checked.
        let listen = async {
            let mut has_read = Some(has_read).filter(|_| is_checked);
            loop {
                let heard = tokio::select! {
                    biased;
                    heard = receiver.recv() => heard,
                    updates = record.draft.settle_next() => {
                        record.edit(|_| updates);
                        continue;
                    }
                };
                match heard {
                    None => break,
                    Some(Heard::Reading(share)) => {
                        let (label, fraction) = progress(share);
                        job.send(pace.progress(label, fraction));
                        if share >= 1.0 {
                            read(record);
                            has_read.take().map(|it| it.send(()));
                        }
                    }
                    // What is already on its way would only be more of the loop.
                    Some(heard) => {
                        if sheet.edit(record, |draft| draft.hear(heard)) {
                            stop.cancel();
                            break;
                        }
                    }
                }
            }
            // A check that was left half done would keep the judge from `ready` for ever.
            record.settle().await;
        };
        // Any sooner, it would take a core from the reading that the first word waits for.
        let ready = async {
            if after_reading.await.is_ok() {
                judge.get_ready().await;
            }
        };
        let writing = Writing { prompt, max_tokens, grammar: None, stop: &stop };
        let (written, (), ()) = tokio::join!(author.write(writing, sender), listen, ready);
        let written = written?;

        record.rest.stats = author.stats();
        if let Some(shortfall) = written.shortfall {
            record.read = read_before;
            *shortfalls += 1;
            if *shortfalls == 1 {
                record.note(shortfall);
            }
        }
        if written.finish == Finish::Stopped && job.stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let is_cut = written.finish == Finish::Length;
        sheet.edit(record, |draft| {
            if is_cut {
                draft.cut_off();
            }
            draft.end(drop_fragment && is_cut && !draft.is_looping())
        });
        Ok(written.finish)
    }
}

/// Where a run's text goes.
enum Sheet<'a, 'n> {
    Answer,
    Note(&'n mut Draft<'a>),
}

impl<'a> Sheet<'a, '_> {
    /// Tells whether the text has fallen into a loop.
    fn edit(
        &mut self,
        record: &mut Record<'a>,
        change: impl FnOnce(&mut Draft<'a>) -> Vec<Update>,
    ) -> bool {
        match self {
            Self::Answer => {
                record.edit(change);
                record.draft.is_looping()
            }
            Self::Note(note) => {
                change(note);
                note.is_looping()
            }
        }
    }
}
