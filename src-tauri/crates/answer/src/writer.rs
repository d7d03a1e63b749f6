//! Has the author write, and takes what it writes into the draft.

use std::collections::HashSet;

use carrel_error::{Error, Result};
use carrel_job::{Job, Pace, Update};
use tokio::sync::mpsc;

use crate::{
    answer::{Answer, Ending, StandIn},
    author::{Author, Finish, Heard, Prompt, Role, Sequel, Traits, Turn, Writing},
    corpus::Corpus,
    draft::Draft,
    evidence::Evidence,
    record::Record,
};

/// What a task works with.
pub struct Desk<'a> {
    pub corpus: &'a dyn Corpus,
    pub author: &'a mut dyn Author,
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
    pub fn new(Desk { corpus, author, instructions, job, keep }: Desk<'a>) -> Self {
        let (record, (traits, pace)) = (Record::new(corpus, job, keep), Default::default());
        Self { author, traits, record, instructions, sequel: None, shortfalls: 0, pace }
    }

    /// Waits for the author, or learns of one that has taken over.
    pub async fn meet_author(&mut self) -> Result<()> {
        self.traits = self.author.traits().await?;
        self.record.rest.stats = self.author.stats();
        Ok(())
    }

    pub fn finish(self, ended: Result<Ending>) -> Answer {
        let answer = self.record.finish(ended);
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
        Ok(finish)
    }

    /// Writes a note, which is material for a summary and no answer. Of a loop, it keeps one round.
    pub async fn note(&mut self, step: Step<'a, '_>) -> Result<String> {
        let mut note = Draft::default();
        self.run(step, &mut Sheet::Note(&mut note)).await?;
        let (text, mut seen) = (note.text(), HashSet::new());
        let mut sentences = carrel_text::sentences(&text);
        if note.is_looping() {
            sentences.retain(|it| seen.insert(it.trim().trim_start_matches(char::is_numeric)));
            sentences.pop_if(|last| {
                seen.iter().any(|it| it.len() > last.len() && it.starts_with(*last))
            });
        }
        Ok(sentences.concat().trim_end().into())
    }

    async fn run(&mut self, step: Step<'a, '_>, sheet: &mut Sheet<'a, '_>) -> Result<Finish> {
        let Step { prompt, max_tokens, evidence, drop_fragment, progress, read } = step;
        let Self { author, traits, record, shortfalls, pace, .. } = self;
        sheet.edit(record, |draft| {
            draft.begin(evidence);
            Vec::new()
        });
        record.rest.server.clone_from(&traits.server);

        let (job, read_before) = (record.job, record.read.clone());
        let (stop, (sender, mut receiver)) = (job.stop.child_token(), mpsc::unbounded_channel());
        // Beside the author, which so never waits for a sentence to be checked.
        let listen = async {
            while let Some(heard) = receiver.recv().await {
                if let Heard::Reading(share) = heard {
                    let (label, fraction) = progress(share);
                    job.send(pace.progress(label, fraction));
                    if share >= 1.0 {
                        read(record);
                    }
                } else if sheet.edit(record, |draft| draft.hear(heard)) {
                    // What is already on its way would only be more of the loop.
                    stop.cancel();
                    break;
                }
            }
        };
        let writing = Writing { prompt, max_tokens, grammar: None, stop: &stop };
        let (written, ()) = tokio::join!(author.write(writing, sender), listen);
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
        sheet.edit(record, |draft| draft.end(drop_fragment && written.finish == Finish::Length));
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
