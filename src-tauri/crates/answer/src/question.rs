//! Answering a question, from whole documents or from passages.

use carrel_error::{Error, Result};
use carrel_text::{Excerpt, Span, some_of};
use serde::{Deserialize, Serialize};

use crate::{
    absent::{self, Absent},
    answer::{Answer, Ending},
    author::{Finish, Prompt, Role, Sequel, Turn},
    corpus::{self, Depth, Found, Match, excerpts_at, partly_read},
    coverage,
    draft::Draft,
    figures,
    lookup::Lookup,
    mentions, passages,
    plan::SummaryPlan,
    prompts::{self, Manner},
    record::Record,
    scope,
    writer::{Desk, Step, Writer},
};

const ANSWER_TOKENS: usize = 1024;
const THINKING_TOKENS: usize = 8192;
/// The bounds on the passages of one question. Between them, a faster machine reads more.
const PASSAGE_TOKENS: (usize, usize) = (850, 3000);
/// So many documents of a comparison are searched one by one, and each gets at least so many bytes.
const MOST_COMPARED: usize = 8;
const BYTES_OF_EACH: usize = 1400;
/// So many of the best passages are shown to the user.
const SHOWN: usize = 3;

#[derive(Debug, Clone, Copy, Default)]
pub struct Question<'a> {
    pub text: &'a str,
    /// Oldest first.
    pub earlier: &'a [Exchange],
    pub reading: Reading,
    pub thinking: bool,
    /// Whether one sentence is wanted, as for the cell of a table.
    pub is_terse: bool,
    /// Whether the model is asked even about something that the documents don't name, or that code
    /// could work out.
    pub insists: bool,
}

/// How much of the documents an answer reads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reading {
    /// All of them when that is quick, else the best passages.
    #[default]
    Auto,
    Whole,
    Passages,
}

/// An earlier question and its answer. From this, the next prompt starts with the same tokens.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Exchange {
    pub question: String,
    /// Set if a summary was asked for.
    pub summary: Option<SummaryPlan>,
    pub answer: String,
    /// These two are as its [`Answer`] had them.
    pub given: Vec<Span>,
    pub forgotten_exchanges: usize,
}

/// A prompt that fits the context if any does, and what it holds.
struct Plan {
    prompt: Prompt,
    tokens: usize,
    given: Vec<Excerpt>,
    /// Empty if the documents are read whole.
    passages: Vec<Span>,
    forgotten_exchanges: usize,
}

pub async fn ask(desk: Desk<'_>, question: Question<'_>) -> Answer {
    let mut writer = Writer::new(desk);
    let ended = write(&mut writer, question).await;
    writer.finish(ended).await
}

/// The most tokens that a prompt may take. A low `max_tokens` doesn't change what is read.
pub(crate) fn room(context: usize, max_tokens: usize) -> usize {
    context - max_tokens.max(ANSWER_TOKENS).min(context / 4)
}

async fn write(writer: &mut Writer<'_>, question: Question<'_>) -> Result<Ending> {
    let sources = writer.record.corpus.sources();
    if let Some(sought) = mentions::sought(question.text).filter(|_| !question.insists)
        && mentions::list(&mut writer.record, &sought).await?
    {
        return Ok(Ending::Done);
    }
    // Something to read while the model loads.
    if !sources.is_empty() {
        find(&mut writer.record, question, Depth::Keywords).await?;
    }
    writer.meet_author().await?;
    if declines(&mut writer.record, question) {
        find(&mut writer.record, question, Depth::Full).await?;
        return Ok(Ending::Done);
    }
    if figures::from_every_row(writer, question).await? {
        return Ok(Ending::Done);
    }
    let question = Question { thinking: question.thinking && writer.traits.can_think, ..question };
    let usual = if question.thinking { THINKING_TOKENS } else { ANSWER_TOKENS };
    let max_tokens = writer.traits.max_tokens.unwrap_or(usual);
    let room = room(writer.traits.context, max_tokens);

    let Plan { prompt, given, passages, forgotten_exchanges, .. } =
        plan(writer, question, room).await?;
    let is_whole = passages.is_empty();
    let whole = if is_whole { sources } else { &[] };
    writer.record.rest.given = passages;
    writer.record.rest.forgotten_exchanges = forgotten_exchanges;
    let read = |record: &mut Record| {
        record.read.add(&given);
        whole.iter().for_each(|source| record.read.add_whole(source));
    };
    if figures::from_cited(writer, question, &given).await? {
        read(&mut writer.record);
        return Ok(Ending::Done);
    }
    writer.sequel = Some(Sequel {
        prompt: prompt.clone(),
        shared: whole.iter().map(|source| source.id.clone()).collect(),
        may_read: false,
    });

    let label = |share| match (given.is_empty(), is_whole) {
        (true, _) => "Reading the question".into(),
        (false, true) => coverage::reading(coverage::noun(sources), given.len(), share),
        (false, false) => "Reading the best passages".into(),
    };
    let progress = |share| (label(share), share);
    let write = async |writer: &mut Writer<'_>, prompt: &Prompt| {
        let evidence = writer.record.evidence(&given, question.text);
        let (progress, read) = (&progress, &read);
        writer
            .write(Step { prompt, max_tokens, evidence, drop_fragment: false, progress, read })
            .await
    };
    writer.label("this reply");
    if !given.is_empty() {
        writer.record.hold();
    }
    let mut finish = write(writer, &prompt).await?;
    if finish == Finish::Done
        && let Some(again) = second_try(writer, &prompt, question).await?
    {
        finish = write(writer, &again).await?;
    }
    warn_of_unread(&mut writer.record);
    match finish {
        Finish::Length => Ok(Ending::Cut),
        _ if writer.record.draft.text().is_empty() => {
            Err(Error::failed("The model wrote no answer. Try again, or choose another model"))
        }
        _ => Ok(Ending::Done),
    }
}

/// Takes back a short answer that its source contradicts, and gives the prompt that asks again.
async fn second_try(
    writer: &mut Writer<'_>,
    prompt: &Prompt,
    question: Question<'_>,
) -> Result<Option<Prompt>> {
    let Draft { claims, citations, .. } = &writer.record.draft;
    let Some(claim) = claims.first().filter(|_| writer.record.is_refuted()) else {
        return Ok(None);
    };
    let quotes = Vec::from_iter(claim.citations.iter().map(|&at| &citations[at]));
    let mut turns = prompt.turns.clone();
    turns.push(Turn::new(Role::Assistant, writer.record.draft.text()));
    turns.push(prompts::instructed(
        prompts::correction(&quotes, &claim.doubts, question.text),
        writer.instructions,
    ));
    let again = Prompt::without_thinking(turns);
    if writer.author.measure(&again).await? + ANSWER_TOKENS / 8 > writer.traits.context {
        return Ok(None);
    }
    writer.record.take_back();
    writer.record.note(
        "The documents contradicted the model’s first answer, and this is its second.".into(),
    );
    Ok(Some(again))
}

/// Looks for the best passages, and shows them.
async fn find(record: &mut Record<'_>, question: Question<'_>, depth: Depth) -> Result<Found> {
    let earlier =
        question.earlier.iter().filter(|it| it.summary.is_none() && !it.question.is_empty());
    let earlier = Vec::from_iter(earlier.map(|exchange| exchange.question.as_str()));
    let found = record.corpus.find(question.text, &earlier, depth).await?;
    let best = excerpts_at(record.corpus, found.matches.iter().take(SHOWN).map(|it| &it.span))?;
    record.show_passages(best.iter().map(Excerpt::citation).collect());
    Ok(found)
}

/// Says what the question names and the documents don't: in place of an answer, if it is plainly
/// about that, or else beside the answer.
pub(crate) fn declines(record: &mut Record, question: Question) -> bool {
    if record.corpus.sources().is_empty() {
        return false;
    }
    let Absent { subjects, all } = Absent::from(question.text, Lookup(record.corpus));
    record.needs_support = !all.is_empty() && !question.insists;
    // What could not be read may name it.
    if partly_read(record.corpus).is_some() {
        return false;
    } else if !question.insists && !subjects.is_empty() {
        record.rest.unknown = subjects.iter().map(|&subject| subject.into()).collect();
        record.edit(|draft| draft.insert(&absent::sentence(&subjects)));
    } else if !all.is_empty() {
        record.note(absent::sentence(&all));
    }
    !record.rest.unknown.is_empty()
}

/// A model that says that the documents lack something can't know what was never read.
fn warn_of_unread(record: &mut Record) {
    let Some(names) = partly_read(record.corpus) else { return };
    let Draft { claims, citations, denies, .. } = &record.draft;
    if *denies || (citations.is_empty() && !claims.is_empty()) {
        record.note(format!("Part of {names} could not be read, and the answer may be there."));
    }
}

async fn plan(writer: &mut Writer<'_>, question: Question<'_>, room: usize) -> Result<Plan> {
    if writer.record.corpus.sources().is_empty() {
        return fit(writer, question, room, Vec::new(), Vec::new()).await;
    }
    if question.reading != Reading::Passages {
        match whole(writer, question, room).await? {
            Some(plan) => return Ok(plan),
            None if question.reading == Reading::Whole => writer.record.job.notice(
                "The documents don't fit the model's context, so the best passages are read.",
            ),
            None => {}
        }
    }
    let Found { worth_reading, unindexed, .. } =
        find(&mut writer.record, question, Depth::Full).await?;
    let found = from_each(&mut writer.record, question).await?.unwrap_or(vec![worth_reading]);
    if !unindexed.is_empty() {
        writer.record.note(format!(
            "Carrel was still indexing {}, so parts were searched only for the question’s exact words. Retry later for a full search.",
            some_of(&unindexed)
        ));
    }
    let tokens = (writer.traits.quick / 3).clamp(PASSAGE_TOKENS.0, PASSAGE_TOKENS.1).min(room / 2);
    let mut bytes = (4 * tokens).max(BYTES_OF_EACH * found.len()).min(2 * room);
    loop {
        let (corpus, each) = (writer.record.corpus, bytes / found.len().max(1));
        let spans = found.iter().map(|found| passages::spans(corpus, found, each, each / 2));
        let passages = spans.collect::<Result<Vec<_>>>()?.concat();
        let plan = fit(writer, question, room, Vec::new(), passages).await?;
        // Figures, and some scripts, take far more tokens for their bytes.
        if plan.tokens <= room || bytes < tokens.max(1) {
            return Ok(plan);
        }
        bytes /= 2;
    }
}

/// What is worth reading of each document, if the question compares them. The best passages of all
/// might come from only one.
async fn from_each(
    record: &mut Record<'_>,
    question: Question<'_>,
) -> Result<Option<Vec<Vec<Match>>>> {
    let sources = record.corpus.sources();
    if !scope::compares(question.text, sources) {
        return Ok(None);
    } else if sources.len() > MOST_COMPARED {
        record.note(format!(
            "This goes by the best passages of the {} documents, and not by each. A review table asks each.",
            sources.len()
        ));
        return Ok(None);
    }
    let mut found = Vec::new();
    for source in sources {
        found.push(
            record
                .corpus
                .only(&source.id)
                .find(question.text, &[], Depth::Full)
                .await?
                .worth_reading,
        );
    }
    Ok(Some(found))
}

/// The plan that reads all of the documents, if they fit, and if that is quick or was asked for.
async fn whole(
    writer: &mut Writer<'_>,
    question: Question<'_>,
    room: usize,
) -> Result<Option<Plan>> {
    let Some(pages) = corpus::all_within(writer.record.corpus, room)? else { return Ok(None) };
    let plan = fit(writer, question, room, pages, Vec::new()).await?;
    if plan.tokens > room {
        return Ok(None);
    }
    let unread = writer.author.unread(&plan.prompt).await?;
    let is_quick = unread <= writer.traits.quick.max(PASSAGE_TOKENS.0);
    Ok((is_quick || question.reading == Reading::Whole).then_some(plan))
}

/// Leaves out the oldest exchanges until the prompt fits, or none is left.
async fn fit(
    writer: &mut Writer<'_>,
    question: Question<'_>,
    room: usize,
    pages: Vec<Excerpt>,
    passages: Vec<Span>,
) -> Result<Plan> {
    let (earlier, corpus, instructions) =
        (question.earlier, writer.record.corpus, writer.instructions);
    let is_plain = corpus.sources().is_empty();
    let manner = Manner { names_files: corpus.sources().len() > 1, is_terse: question.is_terse };
    let system = if is_plain { prompts::plain_chat(instructions) } else { prompts::reader(&pages) };
    // What was forgotten stays forgotten, and half of the rest goes at once: each change to the
    // start of the history means evaluating all of it again.
    let mut forgotten = earlier.last().map_or(0, |it| it.forgotten_exchanges).min(earlier.len());
    loop {
        let mut given = pages.clone();
        let mut asking = |text: &str, spans: &[Span]| -> Result<Turn> {
            let excerpts = excerpts_at(corpus, spans.iter().filter(|_| pages.is_empty()))?;
            let turn = prompts::question(&excerpts, text, manner);
            given.extend(excerpts);
            Ok(if is_plain { turn } else { prompts::instructed(turn, instructions) })
        };
        let mut turns = vec![system.clone()];
        for exchange in earlier[forgotten..].iter().filter(|it| !it.answer.is_empty()) {
            turns.push(match &exchange.summary {
                Some(plan) => prompts::Brief::new(plan, instructions, &pages).whole(),
                None => asking(&exchange.question, &exchange.given)?,
            });
            turns.push(Turn::new(Role::Assistant, &exchange.answer));
        }
        turns.push(asking(question.text, &passages)?);

        let prompt = Prompt { turns, thinking: question.thinking };
        let tokens = writer.author.measure(&prompt).await?;
        if tokens <= room || forgotten == earlier.len() {
            return Ok(Plan { prompt, tokens, given, passages, forgotten_exchanges: forgotten });
        }
        forgotten += (earlier.len() - forgotten).div_ceil(2);
    }
}
