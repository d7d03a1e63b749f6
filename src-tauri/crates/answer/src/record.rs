//! An answer while it is written.

use std::time::{Duration, Instant};

use carrel_error::{ErrorCode, Result};
use carrel_job::{Job, Update};
use carrel_text::{Citation, Excerpt, Verdict, as_markdown};

use crate::{
    answer::{Answer, Claim, Ending},
    check::{Evidence, Finding},
    corpus::Corpus,
    coverage::PagesRead,
    draft::Draft,
    judge::Judge,
    vetted::Vetted,
};

/// A crash loses at most this much of an answer.
const KEEP_EVERY: Duration = Duration::from_secs(1);
/// In claims. A longer answer is not written again for one fault.
const SHORT_ANSWER: usize = 3;
const NO_JUDGE: &str = "The model that checks meaning was not available, so only statements in nearly \
    the documents’ own words are marked as supported.";
const BY_MEANING: &str = "Where the reply is not in its source’s words or language, the nearest sentence \
    is cited, and only figures and dates were checked.";

pub(crate) struct Record<'a> {
    pub corpus: &'a dyn Corpus,
    pub judge: &'a dyn Judge,
    pub job: &'a Job,
    pub draft: Draft<'a>,
    pub read: PagesRead,
    pub looped: bool,
    /// Whether the question names something that was not found, so that only a supported claim
    /// counts as an answer.
    pub needs_support: bool,
    /// All of the answer that doesn't come from the draft or the pages that were read. With `found`, it
    /// is an answer though it cites nothing.
    pub rest: Answer,
    /// While the answer may yet be taken back: the updates for displays that can't take text back.
    held: Option<Vec<Update>>,
    keep: &'a (dyn Fn(&Answer) + Sync),
    kept_at: Option<Instant>,
}

impl<'a> Record<'a> {
    pub fn new(
        corpus: &'a dyn Corpus,
        judge: &'a dyn Judge,
        job: &'a Job,
        keep: &'a (dyn Fn(&Answer) + Sync),
    ) -> Self {
        let (draft, (read, rest, held, kept_at)) = (Draft::new(judge), Default::default());
        Self {
            corpus,
            judge,
            job,
            draft,
            read,
            looped: false,
            needs_support: false,
            rest,
            held,
            keep,
            kept_at,
        }
    }

    pub fn evidence(&self, excerpts: &[Excerpt], question: &str) -> Evidence<'a> {
        Evidence::new(excerpts, question).among(self.corpus)
    }

    /// Adds something that a reader of the answer should know.
    pub fn note(&mut self, text: String) {
        if !self.rest.notes.contains(&text) {
            self.rest.notes.push(text);
        }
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
        for update in updates {
            match (&mut self.held, update) {
                (Some(held), Update::TextWasThinking) => {
                    held.clear();
                    self.job.send(Update::TextWasThinking);
                }
                (Some(held), update @ Update::Sentence { .. }) => held.push(update),
                (_, update) => self.job.send(update),
            }
        }
        if !self.draft.claims.is_empty() && !self.is_refuted() {
            self.release();
        }
    }

    /// Adds a claim that code has made from the cited text.
    pub fn state(&mut self, sentence: &str, verdict: Verdict, citations: Vec<Citation>) {
        self.edit(|draft| draft.state(sentence, Finding::by_code(verdict, citations)));
    }

    /// Adds a sentence that has had its check, and the white space after it.
    pub async fn add(&mut self, Vetted { text, finding }: Vetted, gap: &str) {
        self.edit(|draft| draft.state(&(as_markdown(&text) + gap), finding));
        self.settle().await;
    }

    /// Starts a new paragraph, if any text is there.
    pub fn separate(&mut self) {
        let gap = self.draft.missing_break();
        if !gap.is_empty() {
            self.edit(|draft| draft.insert(gap));
        }
    }

    /// Adds a heading of Markdown, such as "### Rent".
    pub fn head(&mut self, heading: &str) {
        self.separate();
        self.edit(|draft| draft.insert(&format!("{heading}\n\n")));
    }

    /// Waits for the checks of all that has been written.
    pub async fn settle(&mut self) {
        while !self.draft.is_settled() {
            let updates = self.draft.settle_next().await;
            self.edit(|_| updates);
        }
    }

    /// Keeps the answer's sentences back until it is sure not to be [refuted](Record::is_refuted).
    pub fn hold(&mut self) {
        self.held = Some(Vec::new());
    }

    /// Whether the answer is short, starts with a claim that is contradicted or made up, and can be
    /// taken back. Where the documents lack what the question names, no second answer would do better.
    pub fn is_refuted(&self) -> bool {
        let claims = &self.draft.claims;
        let is_made_up = !self.needs_support && self.draft.citations.is_empty();
        let is_wrong = |it: &Claim| match it.verdict {
            Some(Verdict::NoSource) => is_made_up,
            verdict => verdict == Some(Verdict::Contradicted),
        };
        self.held.is_some() && claims.len() <= SHORT_ANSWER && claims.first().is_some_and(is_wrong)
    }

    pub fn take_back(&mut self) {
        self.held = None;
        self.draft.take_back();
        self.job.send(Update::TakenBack);
    }

    fn release(&mut self) {
        self.held.take().into_iter().flatten().for_each(|update| self.job.send(update));
    }

    /// Whatever was written is kept, however the task `ended`.
    pub async fn finish(mut self, ended: Result<Ending>) -> Answer {
        self.release();
        self.edit(|draft| draft.end(false));
        self.settle().await;
        if self.draft.lacked_judge && !self.job.stop.is_cancelled() {
            self.note(NO_JUDGE.into());
        }
        if self.draft.is_cited_by_meaning {
            self.note(BY_MEANING.into());
        }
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
        let is_guess = self.needs_support && !claims.iter().any(|claim| claim.supported);
        let found =
            rest.found || sources.is_empty() || !(*refuses || citations.is_empty() || is_guess);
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
