//! Has the author write, and takes what it writes into the draft.

use carrel_error::{Error, Result};
use carrel_job::{Job, Pace, Update};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::{
    answer::{Answer, Ending, StandIn},
    author::{
        Author, Choosing, Finish, Grammar, Heard, Prompt, Role, Sequel, Traits, Turn, Writing,
    },
    check::Evidence,
    corpus::Corpus,
    draft::Draft,
    judge::Judge,
    prompts,
    record::Record,
};

const FORM_TOKENS: usize = 300;
/// The least probability that an option is given. A server may say only which one it chose.
const LEAST_SHARE: f64 = 0.001;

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

    /// Writes a note, which is material for a summary and no answer. Of a loop, it keeps one round,
    /// and a sentence that `max_tokens` cuts off is dropped. `progress` and `read` are as in a [`Step`].
    pub async fn note(
        &mut self,
        prompt: &Prompt,
        max_tokens: usize,
        progress: &(dyn Fn(f64) -> (String, f64) + Sync),
        read: &(dyn Fn(&mut Record) + Sync),
    ) -> Result<String> {
        let (mut note, evidence) = (Draft::of_note(self.record.judge), Evidence::default());
        let step = Step { prompt, max_tokens, evidence, progress, read };
        self.run(step, &mut Sheet::Note(&mut note)).await?;
        let Some(text) = note.before_loop() else { return Ok(note.text()) };
        let mut sentences = carrel_text::sentences(text.trim_end());
        let is_whole =
            |it: &str| carrel_text::ends_sentence(it) && it.contains(char::is_alphabetic);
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
        let form = self.run_aside(&prompt, FORM_TOKENS, Some(&Grammar::Schema(schema))).await;
        if job.stop.is_cancelled() {
            return Err(Error::stopped());
        }
        Ok(form.ok().and_then(|form| serde_json::from_str(&form).ok()))
    }

    /// Has the author write a few words for code to read, with no thinking.
    pub async fn jot(&mut self, mut turns: Vec<Turn>, max_tokens: usize) -> Result<String> {
        self.instruct(&mut turns);
        self.aside(turns, max_tokens).await
    }

    /// The same, of turns that hold the user's instructions already.
    pub async fn aside(&mut self, turns: Vec<Turn>, max_tokens: usize) -> Result<String> {
        self.run_aside(&Prompt::without_thinking(turns), max_tokens, None).await
    }

    /// As [`scores`] gives them.
    pub async fn scores(&mut self, mut turns: Vec<Turn>, options: &[String]) -> Result<Vec<f64>> {
        self.instruct(&mut turns);
        self.record.rest.server.clone_from(&self.traits.server);
        let (scores, shortfall) = scores(self.author, &turns, options, self.record.job).await?;
        self.record.rest.stats = self.author.stats();
        self.record.rest.notes.extend(shortfall);
        Ok(scores)
    }

    fn instruct(&self, turns: &mut Vec<Turn>) {
        let last = turns.pop().map(|turn| prompts::instructed(turn, self.instructions));
        turns.extend(last);
    }

    /// What the author writes here is no part of the answer.
    async fn run_aside(
        &mut self,
        prompt: &Prompt,
        max_tokens: usize,
        grammar: Option<&Grammar>,
    ) -> Result<String> {
        self.record.rest.server.clone_from(&self.traits.server);
        let ((sender, mut receiver), stop) = (mpsc::unbounded_channel(), &self.record.job.stop);
        let written =
            self.author.write(Writing { prompt, max_tokens, grammar, stop }, sender).await;
        self.record.rest.stats = self.author.stats();
        if stop.is_cancelled() {
            return Err(Error::stopped());
        }
        self.record.rest.notes.extend(written?.shortfall);
        let text = |heard| if let Heard::Text(text) = heard { text } else { String::new() };
        Ok(std::iter::from_fn(|| receiver.try_recv().ok()).map(text).collect())
    }

    async fn run(&mut self, step: Step<'a, '_>, sheet: &mut Sheet<'a, '_>) -> Result<Finish> {
        let Step { prompt, max_tokens, evidence, progress, read } = step;
        let Self { author, traits, record, shortfalls, pace, .. } = self;
        let is_note = matches!(sheet, Sheet::Note(_));
        let (judge, is_checked) = (record.judge, is_note || !evidence.is_empty());
        if !is_note {
            record.draft.begin(evidence);
        }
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
            draft.end(is_note && is_cut && !draft.is_looping())
        });
        Ok(written.finish)
    }
}

/// The logarithm of each option's probability, and what to tell the user if not all was read.
pub(crate) async fn scores(
    author: &mut dyn Author,
    turns: &[Turn],
    options: &[String],
    job: &Job,
) -> Result<(Vec<f64>, Option<String>)> {
    let choosing = Choosing { turns, options, stop: &job.stop };
    let chosen = author.choose(choosing, mpsc::unbounded_channel().0).await?;
    let certain = || (0..options.len()).map(|at| f64::from(at == chosen.index)).collect();
    let shares: Vec<f64> = chosen.shares.unwrap_or_else(certain);
    Ok((shares.iter().map(|share| share.max(LEAST_SHARE).ln()).collect(), chosen.shortfall))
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
