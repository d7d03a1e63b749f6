//! The summary of one document.

use std::ops::Range;

use carrel_error::{Error, Result};
use carrel_job::Update;
use carrel_text::{self as text, Excerpt};

use super::parts::{Part, join, measure};
use crate::{
    answer::Ending,
    author::{Finish, Prompt, Sequel},
    corpus::{Source, may_fit},
    plan::{SummaryLength, SummaryPlan},
    prompts::{self, Brief},
    record::Record,
    writer::{Step, Writer},
};

const MAX_PARAGRAPHS: usize = 5;
/// A standard summary has about so many words for each part of the document, within these bounds.
const WORDS_A_PART: usize = 44;
const WORDS: (usize, usize) = (220, 450);
const PARAGRAPH_TOKENS: usize = 200;
/// The note on a longer part may have one token for so many of it.
const CONDENSING: usize = 30;
/// The share of the progress bar for the first stage, which reads the document itself.
const FIRST_STAGE: f64 = 0.9;

pub(super) struct Task<'a> {
    pub document: &'a Source,
    pub plan: &'a SummaryPlan,
    /// Its stretch of the progress bar.
    pub bar: Range<f64>,
    /// The most tokens for its summary, if the caller set a limit.
    pub limit: Option<usize>,
    /// Whether the user has seen this summary, and wants other words.
    pub anew: bool,
}

/// One run of the model over one part.
struct Run<'a> {
    text: &'a str,
    source: &'a [Excerpt],
    max_tokens: usize,
    /// Whether it is a paragraph of the summary, or a note on the way to one.
    is_shown: bool,
    /// How many of its words are shown, if not all.
    words: Option<usize>,
    progress: &'a (dyn Fn(f64) -> (String, f64) + Sync),
}

impl Task<'_> {
    pub async fn write(&self, writer: &mut Writer<'_>) -> Result<Ending> {
        let pages = self.document.excerpts(writer.record.corpus)?;
        if pages.iter().all(|page| page.page.all_unsaid(page.bytes()).is_some()) {
            let name = &self.document.name;
            return Err(Error::failed(format!(
                "All of the text of {name} is struck out or hidden"
            )));
        }
        let brief = Brief::new(self.plan, writer.instructions, &pages);
        if self.plan.length != SummaryLength::Sections
            && let Some(ending) = self.in_one_go(writer, &brief, &pages).await?
        {
            return Ok(ending);
        }
        let shortfalls = writer.shortfalls;
        self.in_stages(writer, &brief, pages).await?;
        if writer.shortfalls == shortfalls {
            writer.record.read.add_whole(self.document);
        }
        Ok(Ending::Done)
    }

    /// `None` unless the document fits, and is quick to read or was read ahead. Its prompt starts
    /// as a question's does, so that the two share a snapshot.
    async fn in_one_go(
        &self,
        writer: &mut Writer<'_>,
        brief: &Brief<'_>,
        pages: &[Excerpt],
    ) -> Result<Option<Ending>> {
        if !may_fit(self.document.text_bytes, writer.traits.context) {
            return Ok(None);
        }
        let prompt = Prompt::without_thinking(vec![prompts::reader(pages), brief.whole()]);
        let tokens = writer.author.measure(&prompt).await?;
        if tokens + writer.traits.summary_tokens().min(writer.traits.context / 4)
            > writer.traits.context
        {
            return Ok(None);
        }
        if writer.author.unread(&prompt).await?
            > writer.traits.whole_tokens().max(writer.traits.part_tokens())
        {
            return Ok(None);
        }
        let shared = vec![self.document.id.clone()];
        writer.sequel = Some(Sequel { prompt: prompt.clone(), shared, may_read: false });
        let usual = if self.plan.length == SummaryLength::Brief {
            PARAGRAPH_TOKENS
        } else {
            writer.traits.summary_tokens()
        };
        let step = Step {
            prompt: &prompt,
            max_tokens: self.limit.unwrap_or(usual),
            evidence: writer.record.evidence(pages, ""),
            drop_fragment: self.limit.is_some(),
            progress: &|share| (self.reading(pages, share), self.on_bar(share)),
            read: &|record| {
                record.read.add(pages);
                record.read.add_whole(self.document);
            },
        };
        writer.label(format!("the summary of {}", self.document.name));
        let finish = writer.write(step).await?;
        if writer.record.draft.paragraph().is_empty() {
            return Err(wrote_nothing(pages));
        }
        // A summary that the user has limited is meant to end there.
        let is_cut = finish == Finish::Length && self.limit.is_none();
        Ok(Some(if is_cut { Ending::Cut } else { Ending::Done }))
    }

    async fn in_stages(
        &self,
        writer: &mut Writer<'_>,
        brief: &Brief<'_>,
        pages: Vec<Excerpt>,
    ) -> Result<()> {
        let budget = writer.traits.part_tokens();
        // Three notes must fit a part, or joining them would not make fewer.
        let note_tokens = PARAGRAPH_TOKENS.max(budget / CONDENSING).min(budget / 4);
        let paragraphs = match self.plan.length {
            SummaryLength::Brief => 1,
            SummaryLength::Standard => MAX_PARAGRAPHS,
            SummaryLength::Sections => usize::MAX,
        };
        let (excerpts, pieces) = measure(writer, pages, budget).await?;
        let mut parts = join(pieces, budget, 1);

        let is_standard = self.plan.length == SummaryLength::Standard;
        let words = (WORDS_A_PART * parts.len()).clamp(WORDS.0, WORDS.1);

        for stage in 0.. {
            let is_shown = parts.len() <= paragraphs;
            let limit = self.limit.filter(|_| is_shown);
            let max_tokens =
                limit.map_or(note_tokens, |limit| (limit / parts.len()).clamp(1, note_tokens));
            let words = is_standard.then_some(words / parts.len());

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
                let run = Run {
                    text: &part.text,
                    source,
                    max_tokens,
                    is_shown,
                    words,
                    progress: &progress,
                };
                let text = self.run(writer, brief, run).await.inspect_err(|_| {
                    if !is_shown {
                        keep_notes(
                            &mut writer.record,
                            if stage == 0 { &notes } else { &parts },
                            &excerpts,
                        );
                    }
                })?;
                if stage == 0 && !is_shown {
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
            let at_least = paragraphs.min(notes.len() / 2);
            parts = join(notes, budget, at_least);
        }
        Ok(())
    }

    /// Gives the note, from the vault if it was written before.
    async fn run(
        &self,
        writer: &mut Writer<'_>,
        brief: &Brief<'_>,
        run: Run<'_>,
    ) -> Result<String> {
        let Run { text, source, max_tokens, is_shown, words, progress } = run;
        let (corpus, document) = (writer.record.corpus, &self.document.id);
        let turns = brief.part(text);
        let words_given = String::from_iter(turns.iter().map(|turn| turn.content.as_str()));
        let recipe = |model: &str| format!("{model} {max_tokens}{words_given}");
        let stored = |model: &str| {
            Ok::<_, Error>(
                corpus
                    .note(document, &recipe(model))?
                    .filter(|it| !(it.is_empty() || (is_shown && self.anew))),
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
        }
        let writing = writer.traits.writing.clone();
        if note.is_none() {
            note = stored(&writing)?;
        }

        if is_shown {
            separate(&mut writer.record);
        }
        if is_shown && self.plan.length == SummaryLength::Sections {
            writer.record.edit(|draft| {
                draft.insert(&format!("#### {}\n\n", text::as_markdown(&title(source))))
            });
        }
        if let Some(note) = note {
            writer.record.read.add(source);
            if is_shown {
                show(&mut writer.record, start_of(&note, words), source);
                writer.record.settle().await;
            }
            return Ok(note);
        }

        let step = Step {
            prompt: &Prompt::without_thinking(turns),
            max_tokens,
            evidence: writer.record.evidence(source, ""),
            drop_fragment: true,
            progress,
            read: &|record| record.read.add(source),
        };
        let (shortfalls, read_before) = (writer.shortfalls, writer.record.read.clone());
        let note = if is_shown && words.is_none() {
            writer.write(step).await?;
            writer.record.draft.paragraph().to_owned()
        } else {
            let note = writer.note(step).await?;
            if is_shown {
                show(&mut writer.record, start_of(&note, words), source);
                writer.record.settle().await;
            }
            note
        };
        if note.is_empty() {
            writer.record.read = read_before;
            return Err(wrote_nothing(source));
        }
        if writer.shortfalls == shortfalls && !writer.record.draft.is_looping() {
            // A full disk costs only the chance to use it again.
            corpus.keep_note(document, &recipe(&writing), &note).ok();
        }
        Ok(note)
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

/// The first sentences, as far as `words` goes, and at least one.
fn start_of(note: &str, words: Option<usize>) -> &str {
    let (mut end, mut count) = (0, 0);
    for sentence in text::sentences(note) {
        count += sentence.split_whitespace().count().max(sentence.len() / 10);
        let is_complete = end > 0 && !note[..end].trim_end().ends_with(':');
        if is_complete && words.is_some_and(|words| count > words) {
            break;
        }
        end += sentence.len();
    }
    note[..end].trim_end()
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
    let stretch = stretch(source);
    let mut letters = stretch.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Starts a new paragraph, if any text is there.
pub(super) fn separate(record: &mut Record) {
    if record.draft.needs_break() {
        record.edit(|draft| draft.insert("\n\n"));
    }
}

fn show(record: &mut Record, note: &str, source: &[Excerpt]) {
    let evidence = record.evidence(source, "");
    record.draft.begin(evidence);
    record.edit(|draft| [draft.push(note), draft.end(false)].concat());
}

/// A summary that ends early shows the notes that it had.
fn keep_notes(record: &mut Record, notes: &[Part], excerpts: &[Excerpt]) {
    for note in notes {
        separate(record);
        show(record, &note.text, &excerpts[note.excerpts.clone()]);
    }
}
