//! Summaries that give the model every page, in order.
//!
//! A document is cut into parts, and the model writes a note on each. While there are more notes
//! than the summary has paragraphs, neighbours are joined and summarized again. Each one that is
//! left becomes a paragraph, so the end of a document can't be lost to its beginning.
//!
//! Every note is stored as it ends, which is all that resuming and another length need.

mod parts;
mod task;

use carrel_error::{Error, Result};
use carrel_text::{self as text, Citation, Span, as_markdown};
use task::{Task, separate};

use crate::{
    answer::{Answer, Ending},
    author::Prompt,
    corpus::excerpts_at,
    plan::SummaryPlan,
    prompts,
    writer::{Desk, Step, Writer},
};

const TOGETHER_TOKENS: usize = 200;

/// With `anew`, the user has seen this summary and wants other words. Without, it goes on from the
/// sections that were written before.
pub async fn summarize(desk: Desk<'_>, plan: &SummaryPlan, anew: bool) -> Answer {
    let mut writer = Writer::new(desk);
    let ended = write(&mut writer, plan, anew).await;
    writer.finish(ended).await
}

async fn write(writer: &mut Writer<'_>, plan: &SummaryPlan, anew: bool) -> Result<Ending> {
    let documents = writer.record.corpus.sources();
    if documents.is_empty() {
        return Err(Error::failed("There is nothing to summarize. Add a document first"));
    }
    writer.meet_author().await?;
    let several = documents.len() > 1;
    let total: usize = documents.iter().map(|document| document.text_bytes).sum();
    let shares = documents.len() + usize::from(several);
    let limit = writer.traits.max_tokens.map(|tokens| (tokens / shares).max(1));
    let (mut done, mut summaries, mut ending) = (0.0, Vec::new(), Ending::Done);
    for document in documents {
        if several {
            separate(&mut writer.record);
            writer
                .record
                .edit(|draft| draft.insert(&format!("### {}\n\n", as_markdown(&document.name))));
        }
        let bar = done..done + document.text_bytes as f64 / total.max(1) as f64;
        done = bar.end;
        writer.sequel = None;
        let start = writer.record.draft.text().len();
        if (Task { document, plan, bar, limit, anew }).write(writer).await? == Ending::Cut {
            ending = Ending::Cut;
        }
        let summary = writer.record.draft.text().get(start..).unwrap_or_default().trim().to_owned();
        summaries.push((document.name.as_str(), summary));
    }
    if several {
        together(writer, plan, summaries, limit).await?;
    }
    Ok(ending)
}

/// A last paragraph on all of the documents, from the start of each one's summary.
async fn together(
    writer: &mut Writer<'_>,
    plan: &SummaryPlan,
    summaries: Vec<(&str, String)>,
    limit: Option<usize>,
) -> Result<()> {
    let characters = writer.traits.context / summaries.len();
    let quoted = |(name, summary): &(&str, String)| {
        let start = text::chunks(summary, characters).first().copied().unwrap_or_default();
        format!("Document: {name}\n{start}")
    };
    let text = Vec::from_iter(summaries.iter().map(quoted)).join("\n\n");
    let prompt =
        Prompt::without_thinking(prompts::summarize_together(&text, plan, writer.instructions));
    if writer.author.measure(&prompt).await? + TOGETHER_TOKENS > writer.traits.context {
        writer
            .record
            .job
            .notice("There are too many documents for a paragraph on all of them together.");
        return Ok(());
    }

    // Its claims can rest only on what the summaries rest on.
    let span = |Citation { document, page, bytes, .. }: &Citation| {
        let source = writer.record.corpus.sources().iter().find(|it| it.id == *document)?;
        let (document, reading) = (document.clone(), source.reading);
        Some(Span { document, page: *page, bytes: bytes.clone()?, reading })
    };
    let cited = Vec::from_iter(writer.record.draft.citations.iter().filter_map(span));
    let evidence = writer.record.evidence(&excerpts_at(writer.record.corpus, &cited)?, "");
    writer.sequel = None;
    separate(&mut writer.record);
    writer.record.edit(|draft| draft.insert("### Taken together\n\n"));
    let step = Step {
        prompt: &prompt,
        max_tokens: limit.unwrap_or(TOGETHER_TOKENS),
        evidence,
        drop_fragment: true,
        progress: &|_| ("Putting the summary together".into(), 1.0),
        read: &|_| {},
    };
    writer.label("the paragraph on all of the documents");
    writer.write(step).await.map(drop)
}
