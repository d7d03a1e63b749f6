//! Checking any text against documents, with no language model.

use carrel_error::Result;
use carrel_job::Job;
use carrel_text::Citation;
use serde::Serialize;

use crate::{
    answer::Claim,
    corpus::{Corpus, Depth, excerpts_at, partly_read},
    draft::Draft,
    evidence::Evidence,
    passages,
};

/// Any text, tied to documents.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Checked {
    pub citations: Vec<Citation>,
    pub claims: Vec<Claim>,
}

/// Ties each sentence to the corpus, as a reply's sentences are.
pub async fn check(corpus: &dyn Corpus, text: &str, job: &Job) -> Result<Checked> {
    if let Some(names) = partly_read(corpus) {
        job.notice(format!(
            "Part of {names} could not be read, so what is not found may be there."
        ));
    }
    let mut draft = Draft::default();
    for sentence in carrel_text::sentences(text) {
        let found = corpus.find(sentence, &[], Depth::Keywords).await?;
        let spans = passages::spans(corpus, &found.worth_reading, usize::MAX, 0)?;
        let excerpts = excerpts_at(corpus, &spans)?;
        draft.begin(Evidence::new(&excerpts, "").among(corpus));
        [draft.push(sentence), draft.end(false)].concat().into_iter().for_each(|it| job.send(it));
    }
    Ok(Checked { citations: draft.citations, claims: draft.claims })
}
