//! Giving the model every page, in order.
//!
//! A document is cut into parts, and the model writes a note on each. While there are more notes
//! than the summary has room for, neighbours are joined and summarized again, so the end of a
//! document can't be lost to its beginning. Every note is stored as it ends, which is all that
//! resuming and another length need.

use carrel_error::{Error, Result};
use carrel_job::Update;
use carrel_text::Excerpt;

use super::{
    Task,
    parts::{self, Part, join},
    points::Points,
    recipe,
};
use crate::{
    author::{Prompt, Sequel},
    corpus::may_fit,
    english::capitalized,
    headings,
    plan::SummaryLength,
    prompts,
    record::Record,
    writer::Writer,
};

/// A document is cut into about so many parts. The less a part holds, the more concrete its note, and
/// the faster it is read. Talk changes its subject more often.
const PARTS: usize = 8;
const SPOKEN_PARTS: usize = 12;
/// A standard summary is made of at most so many notes, and takes at least so many words of each.
const MOST_NOTES: usize = 8;
const WORDS_A_NOTE: usize = 35;
/// Its points have about a word for so many bytes of the document, within these bounds. Talk takes
/// several times as many to say the same.
const BYTES_A_WORD: usize = 110;
const SPOKEN_BYTES_A_WORD: usize = 500;
const WORDS: (usize, usize) = (100, 450);
const NOTE_TOKENS: usize = 120;
/// The note on a longer part may have one token for so many of it.
const CONDENSING: usize = 30;
/// The share of the progress bar for the first stage, which reads the document itself.
const FIRST_STAGE: f64 = 0.9;

/// One run of the model over one part.
struct Run<'a> {
    text: &'a str,
    source: &'a [Excerpt],
    max_tokens: usize,
    /// The pages that it reads. It has none if its text is notes.
    pages: &'a [Excerpt],
    /// Whether a note that was written before will do.
    may_reuse: bool,
    progress: &'a (dyn Fn(f64) -> (String, f64) + Sync),
}

impl Task<'_> {
    pub(super) async fn read(
        &self,
        writer: &mut Writer<'_>,
        points: &mut Points<'_>,
    ) -> Result<()> {
        let shortfalls = writer.shortfalls;
        if points.choice.only_quotes() {
            writer.record.read.add(self.pages);
            points.show(writer, "", self.pages, None, usize::MAX).await?;
        } else if let Some(prompt) = self.whole_prompt(writer).await? {
            self.in_one_go(writer, points, prompt).await?;
        } else {
            self.in_stages(writer, points).await?;
        }
        if writer.shortfalls == shortfalls {
            writer.record.read.add_whole(self.document);
        }
        points.finish(writer).await;
        Ok(())
    }

    /// `None` unless the document fits, and is quick to read or was read ahead. It starts as a
    /// question's does, so that the two share a snapshot.
    async fn whole_prompt(&self, writer: &mut Writer<'_>) -> Result<Option<Prompt>> {
        let traits = &writer.traits;
        if self.asked.plan.length == SummaryLength::Sections
            || !may_fit(self.document.text_bytes, traits.context)
        {
            return Ok(None);
        }
        let prompt =
            Prompt::without_thinking(vec![prompts::reader(self.pages), self.brief.whole()]);
        let room = traits.context - traits.summary_tokens().min(traits.context / 4);
        let is_quick = writer.author.measure(&prompt).await? <= room
            && writer.author.unread(&prompt).await?
                <= traits.whole_tokens().max(traits.part_tokens());
        Ok(is_quick.then_some(prompt))
    }

    async fn in_one_go(
        &self,
        writer: &mut Writer<'_>,
        points: &mut Points<'_>,
        prompt: Prompt,
    ) -> Result<()> {
        let shared = vec![self.document.id.clone()];
        writer.sequel = Some(Sequel { prompt: prompt.clone(), shared, may_read: false });
        let usual = match self.asked.plan.length {
            SummaryLength::Brief => NOTE_TOKENS,
            _ => writer.traits.summary_tokens().min(2 * self.words()),
        };
        let progress = |share: f64| match share < 1.0 {
            true => (self.reading(self.pages, share), self.on_bar(share * FIRST_STAGE)),
            false => ("Writing the main points".into(), self.on_bar(FIRST_STAGE)),
        };
        let read = |record: &mut Record| record.read.add(self.pages);
        let note = writer.note(&prompt, self.limit.unwrap_or(usual), &progress, &read).await?;
        if note.is_empty() {
            return Err(wrote_nothing(self.pages));
        }
        points.show(writer, &note, self.pages, None, usize::MAX).await?;
        Ok(())
    }

    async fn in_stages(&self, writer: &mut Writer<'_>, points: &mut Points<'_>) -> Result<()> {
        let budget = writer.traits.part_tokens();
        // Three notes must fit a part, or joining them would not make fewer.
        let note_tokens = NOTE_TOKENS.max(budget / CONDENSING).min(budget / 4);
        let length = self.asked.plan.length;
        let most = match length {
            SummaryLength::Brief => 1,
            SummaryLength::Standard if points.choice.has_picks() => usize::MAX,
            SummaryLength::Standard => (self.words() / WORDS_A_NOTE).clamp(2, MOST_NOTES),
            SummaryLength::Sections => usize::MAX,
        };
        let count = if self.talk.is_some() { SPOKEN_PARTS } else { PARTS };
        let breaks = headings::main(self.pages).into_iter().map(|it| (it.page, it.bytes.start));
        let (excerpts, mut parts) =
            parts::cut(writer, self.pages, &Vec::from_iter(breaks), (count, budget)).await?;
        let mut words = if length == SummaryLength::Standard { self.words() } else { usize::MAX };

        for stage in 0.. {
            let is_shown = parts.len() <= most;
            let limit = self.limit.filter(|_| is_shown);
            let max_tokens =
                limit.map_or(note_tokens, |limit| (limit / parts.len()).clamp(1, note_tokens));
            let mut notes = Vec::new();
            for (index, part) in parts.iter().enumerate() {
                let source = &excerpts[part.excerpts.clone()];
                let progress = |share: f64| {
                    let done = (index as f64 + share) / parts.len() as f64;
                    let (label, done) = match (stage, is_shown) {
                        (0, true) => (self.reading(source, share), done),
                        (0, false) => (self.reading(source, share), done * FIRST_STAGE),
                        _ => ("Putting the summary together".into(), FIRST_STAGE),
                    };
                    (label, self.on_bar(done))
                };
                let may_reuse = !(is_shown && self.asked.anew);
                let run = Run {
                    text: &part.text,
                    source,
                    pages: if stage == 0 { source } else { &[] },
                    max_tokens,
                    may_reuse,
                    progress: &progress,
                };
                // Notes on notes on talk drift from what was said, so code picks among the first ones.
                let is_pooled =
                    stage > 0 && self.talk.is_some() && length == SummaryLength::Standard;
                let text =
                    if is_pooled { Ok(part.text.clone()) } else { self.note(writer, run).await };
                let text = text.inspect_err(|_| {
                    if !is_shown {
                        keep_notes(
                            &mut writer.record,
                            if stage == 0 { &notes } else { &parts },
                            &excerpts,
                        );
                    }
                })?;
                if is_shown {
                    let title = (length == SummaryLength::Sections).then(|| title(source));
                    let shown =
                        points.show(writer, &text, source, title, words / (parts.len() - index));
                    words = words.saturating_sub(shown.await?);
                } else if stage == 0 {
                    writer
                        .record
                        .job
                        .send(Update::Section { title: title(source), text: text.clone() });
                }
                notes.push(Part { text, tokens: note_tokens, excerpts: part.excerpts.clone() });
            }
            if is_shown {
                break;
            }
            let at_least = most.min(notes.len() / 2);
            parts = join(notes, budget, at_least);
        }
        Ok(())
    }

    /// Gives the note, from the vault if it was written before.
    async fn note(&self, writer: &mut Writer<'_>, run: Run<'_>) -> Result<String> {
        let Run { text, source, pages, max_tokens, may_reuse, progress } = run;
        let (corpus, document) = (writer.record.corpus, &self.document.id);
        let speakers = self.talk.as_ref().map(|it| it.main_speakers(pages)).unwrap_or_default();
        let prompt = Prompt::without_thinking(match &speakers[..] {
            [] => self.brief.part(text),
            _ => self.brief.talk(text, &speakers, !writer.traits.is_easily_distracted()),
        });
        let recipe = |model: &str| recipe(model, &prompt.turns, max_tokens);
        let stored = |model: &str| {
            Ok::<_, Error>(
                corpus.note(document, &recipe(model))?.filter(|it| may_reuse && !it.is_empty()),
            )
        };
        let mut note = stored(&writer.traits.chosen)?;
        if note.is_none() {
            // Another tokenizer may cut the same text into more tokens.
            writer
                .author
                .between_sections(writer.traits.part_tokens() * 3 / 2 + max_tokens)
                .await?;
            writer.meet_author().await?;
            writer.label(format!("the summary of {} of {}", stretch(source), self.document.name));
            note = stored(&writer.traits.writing)?;
        }
        if let Some(note) = note {
            writer.record.read.add(pages);
            return Ok(note);
        }

        let (shortfalls, read_before) = (writer.shortfalls, writer.record.read.clone());
        let read = |record: &mut Record| record.read.add(pages);
        let note = writer.note(&prompt, max_tokens, progress, &read).await?;
        if note.is_empty() {
            writer.record.read = read_before;
            return Err(wrote_nothing(source));
        }
        if writer.shortfalls == shortfalls {
            // A full disk costs only the chance to use it again.
            corpus.keep_note(document, &recipe(&writer.traits.writing), &note).ok();
        }
        Ok(note)
    }

    /// About how many the points of a standard summary have.
    pub(super) fn words(&self) -> usize {
        let bytes = if self.talk.is_some() { SPOKEN_BYTES_A_WORD } else { BYTES_A_WORD };
        (self.document.text_bytes / bytes).clamp(WORDS.0, WORDS.1)
    }

    fn reading(&self, excerpts: &[Excerpt], share: f64) -> String {
        let at = excerpts.get((share * excerpts.len() as f64) as usize).or(excerpts.last());
        format!(
            "Reading {} {} of {}",
            self.document.paging.noun(),
            at.map_or(1, |excerpt| excerpt.page.number),
            self.document.pages
        )
    }

    fn on_bar(&self, share: f64) -> f64 {
        self.bar.start + share * (self.bar.end - self.bar.start)
    }
}

fn wrote_nothing(source: &[Excerpt]) -> Error {
    let pages = stretch(source);
    Error::failed(format!(
        "The model wrote nothing about {pages}. Try again, or choose another model"
    ))
}

/// "pages 3–9", or where the file numbers none, "clause 2 to clause 7".
fn stretch(source: &[Excerpt]) -> String {
    let (Some(first), Some(last)) = (source.first(), source.last()) else { return String::new() };
    if !first.page.paging.is_numbered() {
        let edge = |it: &Excerpt, line: Option<&str>| it.part(line.unwrap_or(it.text())).place();
        let from = edge(first, first.text().trim().lines().next());
        let to = edge(last, last.text().trim().lines().next_back());
        return if from == to { from } else { format!("{from} to {to}") };
    }
    match (first.page.paging.noun(), first.page.number, last.page.number) {
        (noun, first, last) if first == last => format!("{noun} {first}"),
        (noun, first, last) => format!("{noun}s {first}–{last}"),
    }
}

fn title(source: &[Excerpt]) -> String {
    capitalized(&stretch(source))
}

/// A summary that ends early shows the notes that it had, each sentence with its mark.
fn keep_notes(record: &mut Record, notes: &[Part], excerpts: &[Excerpt]) {
    for note in notes {
        record.separate();
        record.draft.begin(record.evidence(&excerpts[note.excerpts.clone()], ""));
        record.edit(|draft| [draft.push(&note.text), draft.end(false)].concat());
    }
}
