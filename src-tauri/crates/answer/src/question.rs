//! Answering a question, from whole documents or from passages.

use carrel_error::{Error, Result};
use carrel_text::{Excerpt, Span, Verdict};
use serde::{Deserialize, Serialize};

use crate::{
    absent::{self, Absent},
    answer::{Answer, Ending},
    author::{Finish, Prompt, Role, Sequel, Turn},
    budget::{self, LEAST_ANSWER},
    check::{Evidence, Quote},
    corpus::{self, Depth, Match, excerpts_at, partly_read},
    coverage,
    draft::Draft,
    figures,
    gathering::{self, Gathered},
    lookup::Lookup,
    mentions, passages,
    plan::SummaryPlan,
    prompts::{self, Manner},
    record::Record,
    versions,
    writer::{Desk, Step, Writer},
};

/// Each document of a comparison gets at least so many bytes.
const BYTES_OF_EACH: usize = 1400;
/// So many sentences are pointed out to a model that has made its answer up.
const CLOSEST: usize = 2;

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
    /// An answer to it that was broken off, and is to go on.
    pub begun: Option<&'a Exchange>,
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

/// A long answer takes what the prompt leaves of the context, and can go on from there. Only thinking,
/// and a limit that the user has set, keep more than the least free.
fn room(writer: &Writer, question: Question) -> usize {
    let is_kept = question.thinking || writer.traits.max_tokens.is_some();
    let kept = if is_kept { writer.traits.answer_tokens(question.thinking) } else { 0 };
    budget::room(writer.traits.context, kept)
}

async fn write(writer: &mut Writer<'_>, question: Question<'_>) -> Result<Ending> {
    if let Some(begun) = question.begun {
        return go_on(writer, Question { thinking: false, ..question }, begun).await;
    }
    let sources = writer.record.corpus.sources();
    if let Some(sought) = mentions::sought(question.text).filter(|_| !question.insists)
        && mentions::list(&mut writer.record, &sought).await?
    {
        return Ok(Ending::Done);
    }
    if !question.insists && versions::list_changes(&mut writer.record, question.text).await? {
        return Ok(Ending::Done);
    }
    writer.meet_author().await?;
    if declines(&mut writer.record, question) {
        gathering::find_and_show(&mut writer.record, question, Depth::Full).await?;
        return Ok(Ending::Done);
    }
    if figures::from_every_row(writer, question).await? {
        return Ok(Ending::Done);
    }
    let question = Question { thinking: question.thinking && writer.traits.can_think, ..question };
    let max_tokens = writer.traits.answer_tokens(question.thinking);
    let room = room(writer, question);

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
        writer.write(Step { prompt, max_tokens, evidence, progress, read }).await
    };
    writer.label("this reply");
    if !given.is_empty() {
        writer.record.hold();
    }
    let mut finish = write(writer, &prompt).await?;
    if finish == Finish::Done
        && let Some(again) = second_try(writer, &prompt, &given, question).await?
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

/// Keeps the whole sentences of what was `begun`, and has the author write on from the same text.
async fn go_on(
    writer: &mut Writer<'_>,
    question: Question<'_>,
    begun: &Exchange,
) -> Result<Ending> {
    writer.meet_author().await?;
    let mut sentences = carrel_text::sentences(&begun.answer);
    let is_only = sentences.len() == 1;
    sentences.pop_if(|last| !is_only && !carrel_text::ends_sentence(last));
    let kept = sentences.concat();
    let mut more = [Turn::new(Role::Assistant, kept.trim_end()), prompts::going_on()].to_vec();
    let taken = writer.author.measure(&Prompt::without_thinking(more.clone())).await?;
    let room = writer.traits.context.saturating_sub(taken + LEAST_ANSWER / 8);

    let too_long = || {
        Error::failed(
            "The model’s context has no room for more of this reply. Ask about one part of it",
        )
    };
    let pages = match begun.given.is_empty() {
        true => corpus::all_within(writer.record.corpus, room)?.ok_or_else(too_long)?,
        false => Vec::new(),
    };
    let Plan { mut prompt, tokens, given, passages, forgotten_exchanges } =
        fit(writer, question, room, pages, begun.given.clone()).await?;
    if tokens > room {
        return Err(too_long());
    }
    prompt.turns.append(&mut more);

    let record = &mut writer.record;
    record.read.add(&given);
    let whole = if passages.is_empty() { record.corpus.sources() } else { &[] };
    whole.iter().for_each(|source| record.read.add_whole(source));
    (record.rest.given, record.rest.forgotten_exchanges) = (passages, forgotten_exchanges);
    record.draft.begin(record.evidence(&given, question.text));
    let gap = if kept.ends_with(char::is_whitespace) { "" } else { " " };
    record.edit(|draft| [draft.push(&(kept + gap)), draft.end(false)].concat());

    writer.label("the end of this reply");
    let step = Step {
        prompt: &prompt,
        max_tokens: writer.traits.answer_tokens(false),
        evidence: writer.record.evidence(&given, question.text),
        progress: &|share| ("Reading the reply so far".into(), share),
        read: &|_| {},
    };
    Ok(if writer.write(step).await? == Finish::Length { Ending::Cut } else { Ending::Done })
}

/// Takes back a short answer that its source contradicts, or that has none, and gives the prompt that
/// asks again.
async fn second_try(
    writer: &mut Writer<'_>,
    prompt: &Prompt,
    given: &[Excerpt],
    question: Question<'_>,
) -> Result<Option<Prompt>> {
    let Draft { claims, citations, .. } = &writer.record.draft;
    let Some(claim) = claims.first().filter(|_| writer.record.is_refuted()) else {
        return Ok(None);
    };
    let mut turns = prompt.turns.clone();
    let note = if claim.verdict == Some(Verdict::Contradicted) {
        let quotes = Vec::from_iter(claim.citations.iter().map(|&at| &citations[at]));
        let correction = prompts::correction(&quotes, &claim.doubts, question.text);
        turns.push(Turn::new(Role::Assistant, writer.record.draft.text()));
        turns.push(prompts::instructed(correction, writer.instructions));
        "The documents contradicted the model’s first answer, and this is its second."
    } else {
        // A model that is shown what it made up says it again, so that is left out.
        let closest = Evidence::new(given, "").closest(question.text, CLOSEST);
        let said = Vec::from_iter(closest.iter().map(Quote::said));
        let pointed = turns.pop().and_then(|turn| prompts::pointing_at(&said, turn, question.text));
        let Some(pointed) = pointed.filter(|_| !said.is_empty()) else { return Ok(None) };
        turns.push(pointed);
        "The model’s first answer had no source in the documents, and this is its second."
    };
    let again = Prompt::without_thinking(turns);
    if writer.author.measure(&again).await? + LEAST_ANSWER / 8 > writer.traits.context {
        return Ok(None);
    }
    writer.record.take_back();
    writer.record.note(note.into());
    Ok(Some(again))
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
            Some(plan) => {
                gathering::find_and_show(&mut writer.record, question, Depth::Keywords).await?;
                return Ok(plan);
            }
            None if question.reading == Reading::Whole => writer.record.job.notice(
                "The documents don't fit the model's context, so the best passages are read.",
            ),
            None => {}
        }
    }
    let Gathered { found, best } = gathering::gather(writer, question).await?;
    let subheadings = gathering::subheadings(writer.record.corpus, question.text, &best)?;
    let tokens = writer.traits.passage_tokens().min(room / 2);
    let mut bytes = (4 * tokens).max(BYTES_OF_EACH * found.len()).min(2 * room);
    loop {
        let (corpus, each) = (writer.record.corpus, bytes / found.len().max(1));
        let spans = found.iter().map(|found| passages::spans(corpus, found, each, each / 2));
        let mut passages = spans.collect::<Result<Vec<_>>>()?.concat();
        passages.extend(subheadings.iter().cloned());
        let plan = fit(writer, question, room, Vec::new(), passages).await?;
        // Figures, and some scripts, take far more tokens for their bytes.
        if plan.tokens <= room || bytes < tokens.max(1) {
            let is_given = |it: &&Match| plan.passages.iter().any(|span| span.holds(&it.span));
            gathering::show(&mut writer.record, best.iter().filter(is_given))?;
            return Ok(plan);
        }
        bytes /= 2;
    }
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
    let is_quick = unread <= writer.traits.whole_tokens();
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
    let languages = &Vec::from_iter(corpus.sources().iter().map(|it| it.language));
    let manner =
        Manner { names_files: languages.len() > 1, is_terse: question.is_terse, languages };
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
