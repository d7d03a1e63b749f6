//! Checking any text against documents, with no language model.

use carrel_error::{Error, Result};
use carrel_job::{Job, Pace};

use crate::{
    answer::{Answer, Ending},
    corpus::{self, Corpus, Depth, excerpts_at, partly_read},
    foreign::is_english,
    judge::Judge,
    passages,
    record::Record,
};

/// Documents of up to about so many tokens are gone through whole, with no search.
const WHOLE_TOKENS: usize = 2000;

/// Marks each sentence of `text`, as a reply's sentences are. The answer's text is `text`.
pub async fn check(
    corpus: &dyn Corpus,
    judge: &dyn Judge,
    text: &str,
    job: &Job,
    keep: &(dyn Fn(&Answer) + Sync),
) -> Answer {
    let mut record = Record::new(corpus, judge, job, keep);
    if let Some(names) = partly_read(corpus) {
        record
            .note(format!("Part of {names} could not be read, so what is not found may be there."));
    }
    let ended = mark(&mut record, &unwrapped(text)).await;
    Answer { found: true, ..record.finish(ended).await }
}

async fn mark(record: &mut Record<'_>, text: &str) -> Result<Ending> {
    let (corpus, sentences, mut pace) =
        (record.corpus, carrel_text::sentences(text), Pace::default());
    let whole = corpus::all_within(corpus, WHOLE_TOKENS)?;
    if let Some(pages) = &whole {
        let evidence = record.evidence(pages, "");
        record.draft.begin(evidence);
    }
    for (index, sentence) in sentences.iter().enumerate() {
        if record.job.stop.is_cancelled() {
            record.edit(|draft| draft.append(&sentences[index..].concat()));
            return Err(Error::stopped());
        }
        let label = format!("Checking sentence {} of {}", index + 1, sentences.len());
        record.job.send(pace.progress(label, index as f64 / sentences.len() as f64));
        if whole.is_none() {
            let is_english =
                is_english(sentence) && corpus.sources().iter().all(|it| it.language.is_english());
            let found = corpus
                .find(sentence, &[], if is_english { Depth::Keywords } else { Depth::Unranked })
                .await?;
            let spans = passages::spans(corpus, &found.worth_reading, usize::MAX, 0)?;
            let evidence = record.evidence(&excerpts_at(corpus, &spans)?, "");
            record.draft.begin(evidence);
        }
        record.edit(|draft| [draft.push(sentence), draft.end(false)].concat());
        record.settle().await;
    }
    Ok(Ending::Done)
}

/// Text that was copied from a page or an e-mail has line breaks in its sentences.
fn unwrapped(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.trim().lines() {
        let is_item =
            line.split(' ').next().is_some_and(|it| it.len() <= 4 && it.ends_with([')', '.']));
        let goes_on = line.starts_with(char::is_lowercase) && !is_item && !joined.ends_with('\n');
        if !joined.is_empty() {
            joined.push(if goes_on { ' ' } else { '\n' });
        }
        joined += line;
    }
    joined
}
