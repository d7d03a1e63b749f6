//! An answer while it is written.

use std::time::{Duration, Instant};

use carrel_error::{ErrorCode, Result};
use carrel_job::{Job, Update};
use carrel_text::{Citation, Excerpt};

use crate::{
    answer::{Answer, Ending},
    corpus::Corpus,
    coverage::PagesRead,
    draft::Draft,
    evidence::Evidence,
};

/// A crash loses at most this much of an answer.
const KEEP_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Record<'a> {
    pub corpus: &'a dyn Corpus,
    pub job: &'a Job,
    pub draft: Draft<'a>,
    pub read: PagesRead,
    pub looped: bool,
    /// All of the answer that doesn't come from the draft or the pages that were read.
    pub rest: Answer,
    keep: &'a (dyn Fn(&Answer) + Sync),
    kept_at: Option<Instant>,
}

impl<'a> Record<'a> {
    pub fn new(corpus: &'a dyn Corpus, job: &'a Job, keep: &'a (dyn Fn(&Answer) + Sync)) -> Self {
        let (draft, read, rest) = Default::default();
        Self { corpus, job, draft, read, looped: false, rest, keep, kept_at: None }
    }

    pub fn evidence(&self, excerpts: &[Excerpt], question: &str) -> Evidence<'a> {
        Evidence::new(excerpts, question).among(self.corpus)
    }

    /// Adds something that a reader of the answer should know.
    pub fn note(&mut self, text: String) {
        self.rest.notes.push(text);
    }

    /// Shows them now, and offers them again if no answer is found.
    pub fn show_passages(&mut self, passages: Vec<Citation>) {
        self.rest.nearest.clone_from(&passages);
        self.job.send(Update::Passages { passages });
    }

    /// Changes the draft, and passes on the updates that come of it.
    pub fn edit(&mut self, change: impl FnOnce(&mut Draft<'a>) -> Vec<Update>) {
        let updates = change(&mut self.draft);
        if self.kept_at.is_none_or(|at| at.elapsed() > KEEP_EVERY) && !self.draft.text().is_empty()
        {
            (self.keep)(&self.answer(Ending::Unfinished));
            self.kept_at = Some(Instant::now());
        }
        updates.into_iter().for_each(|update| self.job.send(update));
    }

    /// Whatever was written is kept, however the task `ended`.
    pub fn finish(mut self, ended: Result<Ending>) -> Answer {
        self.edit(|draft| draft.end(false));
        self.answer(match ended {
            Ok(_) if self.looped => Ending::Looped,
            Ok(ending) => ending,
            Err(error) if error.code == ErrorCode::Stopped => Ending::Stopped,
            Err(error) => Ending::Failed(error),
        })
    }

    fn answer(&self, ending: Ending) -> Answer {
        let (Draft { thinking, claims, citations, refuses, .. }, rest) =
            (&self.draft, self.rest.clone());
        let sources = self.corpus.sources();
        let found = sources.is_empty() || (!refuses && !citations.is_empty());
        Answer {
            text: self.draft.text(),
            thinking: thinking.trim().into(),
            ending,
            found,
            nearest: if found { Vec::new() } else { rest.nearest },
            citations: citations.clone(),
            claims: claims.clone(),
            coverage: sources.iter().map(|source| self.read.coverage(source)).collect(),
            ..rest
        }
    }
}
