//! Summaries that give the model every page, in order.
//!
//! A document is cut into parts, and the model writes a note on each. While there are more notes
//! than the summary has paragraphs, neighbours are joined and summarized again. Each one that is
//! left becomes a paragraph, so the end of a document can't be lost to its beginning.
//!
//! Every note is stored as it ends, which is all that resuming and another length need.

mod abandoned;
mod parts;
mod task;

use task::{Task, separate};

use super::{
    excerpt::Excerpt,
    prompts,
    writer::{Step, Writer},
};
use crate::{Error, MessageState, Result, SummaryPlan, text};

const TOGETHER_TOKENS: usize = 200;

/// `before` is the state of the reply that this one replaces.
pub(super) async fn write(
    writer: &mut Writer<'_, '_>,
    plan: &SummaryPlan,
    before: MessageState,
) -> Result<MessageState> {
    let documents = writer.record.documents.clone();
    if documents.is_empty() {
        return Err(Error::failed("There is nothing to summarize. Add a document first"));
    }
    let several = documents.len() > 1;
    let total: usize = documents.iter().map(|document| document.text_bytes).sum();
    let shares = documents.len() + usize::from(several);
    let limit = writer.options.max_tokens.map(|tokens| (tokens / shares).max(1));
    let (mut done, mut summaries) = (0.0, Vec::new());
    for document in &documents {
        if several {
            separate(writer.record);
            writer.record.edit(|draft| draft.insert(&format!("### {}\n\n", document.name)));
        }
        let bar = done..done + document.text_bytes as f64 / total.max(1) as f64;
        done = bar.end;
        writer.sequel = None;
        let start = writer.record.draft.text().len();
        let anew = before == MessageState::Done;
        Task { document, plan, bar, limit, anew }.write(writer).await?;
        let summary = writer.record.draft.text().get(start..).unwrap_or_default().trim().to_owned();
        summaries.push((document.name.as_str(), summary));
    }
    if several {
        together(writer, plan, summaries, limit).await?;
    }
    Ok(MessageState::Done)
}

/// A last paragraph on all of the documents, from the start of each one's summary.
async fn together(
    writer: &mut Writer<'_, '_>,
    plan: &SummaryPlan,
    summaries: Vec<(&str, String)>,
    limit: Option<usize>,
) -> Result<()> {
    let characters = writer.context() / summaries.len();
    let quoted = |(name, summary): &(&str, String)| {
        let start = text::chunks(summary, characters).first().copied().unwrap_or_default();
        format!("Document: {name}\n{start}")
    };
    let text = Vec::from_iter(summaries.iter().map(quoted)).join("\n\n");
    let prompt = writer
        .author
        .prompt(prompts::summarize_together(&text, plan, writer.instructions), false)
        .await?;
    if prompt.tokens + TOGETHER_TOKENS > writer.context() {
        writer.job.notice("There are too many documents for a paragraph on all of them together.");
        return Ok(());
    }

    // Its claims can rest only on what the summaries rest on.
    let cited = writer.record.draft.citations.iter().cloned().map(Excerpt::from);
    let evidence = writer.record.evidence(&Vec::from_iter(cited), "");
    writer.sequel = None;
    separate(writer.record);
    writer.record.edit(|draft| draft.insert("### Taken together\n\n"));
    let step = Step {
        prompt,
        max_tokens: limit.unwrap_or(TOGETHER_TOKENS),
        thinking: false,
        evidence,
        drop_fragment: true,
        progress: &|_| ("Putting the summary together".into(), 1.0),
    };
    writer.label("the paragraph on all of the documents");
    writer.write(step, |_| {}).await.map(drop)
}
