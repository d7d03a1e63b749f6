//! Answering a question, from whole documents or from passages.

use carrel_engine::{Finish, Role, Turn};
use carrel_vault::NewMessage;

use super::{
    author::Prompt,
    excerpt::{Excerpt, Place},
    history::{Exchange, Reading, Request},
    lookup::Lookup,
    prompts::{self, Manner},
    record::{Record, to_json},
    retrieve::{self, CANDIDATES},
    sequel::Sequel,
    writer::{Step, Writer},
};
use crate::{
    Depth, Job, MessageState, Result,
    search::{Finder, Found, Question},
};

const ANSWER_TOKENS: usize = 1024;
const THINKING_TOKENS: usize = 8192;
/// The bounds on the passages of one question. Between them, a faster machine reads more.
const PASSAGE_TOKENS: (usize, usize) = (850, 3000);

/// A prompt that fits the context, and what it holds.
struct Plan {
    prompt: Prompt,
    given: Vec<Excerpt>,
    /// Empty if the documents are read whole.
    passages: Vec<Place>,
    forgotten_exchanges: usize,
}

struct Asked<'a> {
    earlier: &'a [Exchange],
    question: &'a str,
    finder: &'a Finder,
    instructions: &'a str,
    manner: Manner,
    thinking: bool,
    /// The most tokens that the prompt may take.
    room: usize,
}

/// The most tokens that a prompt may take. A low `max_tokens` doesn't change what is read.
pub(super) fn room(context: usize, max_tokens: usize) -> usize {
    context - max_tokens.max(ANSWER_TOKENS).min(context / 4)
}

/// Looks for the best passages, and shows them.
pub(super) async fn find(
    finder: &Finder,
    record: &mut Record<'_>,
    earlier: &[Exchange],
    question: &str,
    depth: Depth,
    job: &Job,
) -> Result<Found> {
    let questions = earlier.iter().filter(|exchange| exchange.request.summary.is_none());
    let questions = Vec::from_iter(questions.map(|exchange| exchange.question.as_str()));
    let (question, ids) = (Question::new(question, &questions), retrieve::ids(&record.documents));
    let found = finder.find(record.vault, &question, Some(&ids), CANDIDATES, depth, job).await?;
    record.show_passages(retrieve::shown(&found.passages));
    Ok(found)
}

pub(super) async fn write(
    writer: &mut Writer<'_, '_>,
    finder: &Finder,
    earlier: &[Exchange],
    last: &Exchange,
    thinking: bool,
) -> Result<MessageState> {
    // A retry asks the model all the same.
    if last.reply.text.is_empty() && declines(writer.record, &last.question) {
        find(finder, writer.record, earlier, &last.question, Depth::Full, writer.job).await?;
        return Ok(MessageState::Done);
    }
    let thinking = thinking && writer.author.can_think();
    let max_tokens =
        writer.options.max_tokens.unwrap_or(if thinking { THINKING_TOKENS } else { ANSWER_TOKENS });
    let room = room(writer.context(), max_tokens);
    let manner =
        Manner { names_files: writer.record.documents.len() > 1, is_terse: last.request.alone };
    let asked = Asked {
        earlier,
        question: &last.question,
        finder,
        instructions: writer.instructions,
        manner,
        thinking,
        room,
    };

    let Plan { prompt, given, passages, forgotten_exchanges } =
        plan(writer, &asked, last.request.reading).await?;
    let whole = passages.is_empty();
    let request = to_json(&Request { passages, ..last.request.clone() });
    writer.record.vault.update_message(
        last.question_id,
        &NewMessage { text: &last.question, details: &request },
    )?;
    writer.record.forgotten_messages = 2 * forgotten_exchanges;

    let shared =
        writer.record.documents.iter().filter(|_| whole).map(|document| document.id.clone());
    writer.sequel = Some(Sequel {
        turns: prompt.turns.clone(),
        thinking,
        shared: shared.collect(),
        goes_on: !last.request.alone,
    });

    let progress = |share: f64| {
        let label = match (given.is_empty(), whole) {
            (true, _) => "Reading the question".into(),
            (false, true) => Excerpt::reading(&given, share),
            (false, false) => "Reading the best passages".into(),
        };
        (label, share)
    };
    let evidence = writer.record.evidence(&given, &last.question);
    let step =
        Step { prompt, max_tokens, thinking, evidence, drop_fragment: false, progress: &progress };
    let mark_read = |record: &mut Record| {
        record.read.add(&given);
        record
            .documents
            .iter()
            .filter(|_| whole)
            .for_each(|document| record.read.add_whole(document));
    };
    writer.label("this reply");
    let finish = writer.write(step, mark_read).await?;
    Ok(if finish == Finish::Length { MessageState::Cut } else { MessageState::Done })
}

/// Says so, if the question is about something that the documents never name.
fn declines(record: &mut Record, question: &str) -> bool {
    // What could not be read may name it.
    let documents = &record.documents;
    if documents.is_empty() || documents.iter().any(|document| !document.unreadable.is_empty()) {
        return false;
    }
    let unknown = Lookup::new(record.vault, documents).unknown_subjects(question);
    if !unknown.is_empty() {
        let text = format!("The documents don’t mention “{}”.", unknown.join("” or “"));
        record.edit(|draft| draft.insert(&text));
    }
    record.unknown = unknown.into_iter().map(str::to_owned).collect();
    !record.unknown.is_empty()
}

async fn plan(writer: &mut Writer<'_, '_>, asked: &Asked<'_>, reading: Reading) -> Result<Plan> {
    if writer.record.documents.is_empty() {
        return fit(writer, asked, prompts::plain_chat(asked.instructions), Vec::new(), Vec::new())
            .await;
    }
    if reading != Reading::Passages {
        match whole(writer, asked, reading).await? {
            Some(plan) => return Ok(plan),
            None if reading == Reading::Whole => {
                writer.job.notice(
                    "The documents don't fit the model's context, so the best passages are read.",
                );
            }
            None => {}
        }
    }
    let Asked { finder, earlier, question, .. } = *asked;
    writer.job.busy("Finding the best passages");
    let found = find(finder, writer.record, earlier, question, Depth::Full, writer.job).await?;
    let found = retrieve::worth_reading(writer.record.vault, &writer.record.documents, found)?;
    let tokens = (writer.author.quick_tokens() / 3)
        .clamp(PASSAGE_TOKENS.0, PASSAGE_TOKENS.1)
        .min(asked.room / 2);
    let mut bytes = 4 * tokens;
    loop {
        let passages = retrieve::places(&found, bytes);
        let is_least = bytes < tokens;
        let plan = fit(writer, asked, prompts::reader(&[]), Vec::new(), passages).await?;
        // Figures, and some scripts, take far more tokens for their bytes.
        if plan.prompt.tokens <= asked.room || is_least {
            return Ok(plan);
        }
        bytes /= 2;
    }
}

/// The plan that reads all of the documents, if they fit, and if that is quick or was asked for.
async fn whole(
    writer: &mut Writer<'_, '_>,
    asked: &Asked<'_>,
    reading: Reading,
) -> Result<Option<Plan>> {
    let Record { vault, documents, .. } = &*writer.record;
    let Some(pages) = Excerpt::all_within(vault, documents, asked.room)? else { return Ok(None) };
    let plan = fit(writer, asked, prompts::reader(&pages), pages, Vec::new()).await?;
    if plan.prompt.tokens > asked.room {
        return Ok(None);
    }
    let unread = writer.author.unread(writer.record.vault, &plan.prompt).await?;
    let quick = unread <= writer.author.quick_tokens().max(PASSAGE_TOKENS.0);
    Ok((quick || reading == Reading::Whole).then_some(plan))
}

/// Leaves out the oldest exchanges until the prompt fits, or none is left.
async fn fit(
    writer: &mut Writer<'_, '_>,
    asked: &Asked<'_>,
    system: Turn,
    pages: Vec<Excerpt>,
    passages: Vec<Place>,
) -> Result<Plan> {
    let earlier = asked.earlier;
    // What was forgotten stays forgotten, and half of the rest goes at once: each change to the
    // start of the history means evaluating all of it again.
    let mut forgotten = earlier
        .last()
        .map_or(0, |exchange| exchange.reply.details.forgotten_messages / 2)
        .min(earlier.len());
    loop {
        let Record { vault, documents, .. } = &*writer.record;
        let mut given = pages.clone();
        let mut question = |text: &str, places: &[Place]| {
            let places = places.iter().filter(|_| pages.is_empty());
            let excerpts = places
                .filter_map(|place| place.excerpt(vault, documents).transpose())
                .collect::<Result<Vec<_>>>()?;
            given.extend_from_slice(&excerpts);
            let turn = prompts::question(&excerpts, text, asked.manner);
            Ok::<_, crate::Error>(if documents.is_empty() {
                turn
            } else {
                prompts::instructed(turn, asked.instructions)
            })
        };
        let mut turns = vec![system.clone()];
        for Exchange { question: text, request, reply, .. } in
            earlier[forgotten..].iter().filter(|exchange| !exchange.reply.text.is_empty())
        {
            turns.push(match &request.summary {
                Some(plan) => prompts::Brief::new(plan, asked.instructions, &pages).whole(),
                None => question(text, &request.passages)?,
            });
            turns.push(Turn::new(Role::Assistant, &reply.text));
        }
        turns.push(question(asked.question, &passages)?);

        let prompt = writer.author.prompt(turns, asked.thinking).await?;
        if prompt.tokens <= asked.room || forgotten == earlier.len() {
            return Ok(Plan { prompt, given, passages, forgotten_exchanges: forgotten });
        }
        forgotten += (earlier.len() - forgotten).div_ceil(2);
    }
}
