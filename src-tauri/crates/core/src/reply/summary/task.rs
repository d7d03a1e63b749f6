//! The summary of one document.

use std::ops::Range;

use carrel_vault::DocumentRow;

use super::parts::{Part, join, measure};
use crate::{
    Error, Result, SummaryLength, SummaryPlan, Update,
    reply::{
        excerpt::Excerpt,
        prompts::{self, Brief},
        record::Record,
        sequel::Sequel,
        writer::{Step, Writer},
    },
    text,
};

const MAX_PARAGRAPHS: usize = 5;
/// A standard summary has about so many words for each part of the document, within these bounds.
const WORDS_A_PART: usize = 44;
const WORDS: (usize, usize) = (220, 450);
/// It opens with two of the document's first so many sentences, judged by so many pages.
const OPENING_SENTENCES: usize = 8;
const OPENING_PAGES: usize = 100;
const SUMMARY_TOKENS: usize = 512;
const PARAGRAPH_TOKENS: usize = 200;
/// Reading slows as the context fills, and small models attend less well.
const MAX_PART_TOKENS: usize = 6000;
/// The share of the progress bar for the first stage, which reads the document itself.
const FIRST_STAGE: f64 = 0.9;

pub(super) struct Task<'a> {
    pub document: &'a DocumentRow,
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
    pub async fn write(&self, writer: &mut Writer<'_, '_>) -> Result<()> {
        let pages = Excerpt::pages_of(writer.record.vault, self.document)?;
        let brief = Brief::new(self.plan, writer.instructions, &pages);
        if self.plan.length == SummaryLength::Sections
            || !self.in_one_go(writer, &brief, &pages).await?
        {
            self.in_stages(writer, &brief, pages).await?;
        }
        writer.record.read.add_whole(self.document);
        Ok(())
    }

    /// False unless the document fits, and is quick to read or was read ahead. Its prompt starts
    /// as a question's does, so that the two share a snapshot.
    async fn in_one_go(
        &self,
        writer: &mut Writer<'_, '_>,
        brief: &Brief<'_>,
        pages: &[Excerpt],
    ) -> Result<bool> {
        if !Excerpt::may_fit(self.document.text_bytes, writer.context()) {
            return Ok(false);
        }
        let turns = vec![prompts::reader(pages), brief.whole()];
        let prompt = writer.author.prompt(turns.clone(), false).await?;
        if prompt.tokens + SUMMARY_TOKENS.min(writer.context() / 4) > writer.context() {
            return Ok(false);
        }
        let unread = writer.author.unread(writer.record.vault, &prompt).await?;
        if unread > writer.author.quick_tokens().max(budget(writer)) {
            return Ok(false);
        }
        let shared = vec![self.document.id.clone()];
        writer.sequel = Some(Sequel { turns, thinking: false, shared, goes_on: true });
        let usual = if self.plan.length == SummaryLength::Brief {
            PARAGRAPH_TOKENS
        } else {
            SUMMARY_TOKENS
        };
        let step = Step {
            prompt,
            max_tokens: self.limit.unwrap_or(usual),
            thinking: false,
            evidence: writer.record.evidence(pages, ""),
            drop_fragment: true,
            progress: &|share| (self.reading(pages, share), self.on_bar(share)),
        };
        writer.label(format!("the summary of {}", self.document.name));
        writer.write(step, |record| record.read.add_whole(self.document)).await?;
        Ok(true)
    }

    async fn in_stages(
        &self,
        writer: &mut Writer<'_, '_>,
        brief: &Brief<'_>,
        pages: Vec<Excerpt>,
    ) -> Result<()> {
        let budget = budget(writer);
        // Three notes must fit a part, or joining them would not make fewer.
        let note_tokens = PARAGRAPH_TOKENS.min(budget / 4);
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
            if is_shown && is_standard && self.limit.is_none() {
                quote_opening(writer.record, &excerpts);
            }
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
                            writer.record,
                            if stage == 0 { &notes } else { &parts },
                            &excerpts,
                        );
                    }
                })?;
                if stage == 0 && !is_shown {
                    writer
                        .job
                        .send(Update::Section { title: page_range(source), text: text.clone() });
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
        writer: &mut Writer<'_, '_>,
        brief: &Brief<'_>,
        run: Run<'_>,
    ) -> Result<String> {
        let Run { text, source, max_tokens, is_shown, words, progress } = run;
        let (vault, document) = (writer.record.vault, &self.document.id);
        let turns = brief.part(text);
        let words_given = String::from_iter(turns.iter().map(|turn| turn.content.as_str()));
        let recipe = |model: &str| format!("{model} {max_tokens}{words_given}");
        let stored = |model: &str| {
            Ok::<_, Error>(
                vault.note(document, &recipe(model))?.filter(|_| !(is_shown && self.anew)),
            )
        };
        let [chosen, _] = writer.author.fingerprints();
        let mut note = stored(&chosen)?;
        if note.is_none() {
            // Another tokenizer may cut the same text into more tokens.
            writer.suit_the_heat(budget(writer) * 3 / 2 + max_tokens).await?;
            writer.label(format!(
                "the summary of {} of {}",
                page_range(source).to_lowercase(),
                self.document.name
            ));
        }
        let [_, writing] = writer.author.fingerprints();
        if note.is_none() {
            note = stored(&writing)?;
        }

        if is_shown {
            separate(writer.record);
        }
        if is_shown && self.plan.length == SummaryLength::Sections {
            writer.record.edit(|draft| draft.insert(&format!("#### {}\n\n", page_range(source))));
        }
        if let Some(note) = note {
            writer.record.read.add(source);
            if is_shown {
                show(writer.record, start_of(&note, words), source);
            }
            return Ok(note);
        }

        let step = Step {
            prompt: writer.author.prompt(turns, false).await?,
            max_tokens,
            thinking: false,
            evidence: writer.record.evidence(source, ""),
            drop_fragment: true,
            progress,
        };
        let mark_read = |record: &mut Record| record.read.add(source);
        let note = if is_shown && words.is_none() {
            writer.write(step, mark_read).await?;
            writer.record.draft.paragraph().to_owned()
        } else {
            let note = writer.note(step, mark_read).await?;
            if is_shown {
                show(writer.record, start_of(&note, words), source);
            }
            note
        };
        // A full disk costs only the chance to use it again.
        vault.set_note(document, &recipe(&writing), &note).ok();
        Ok(note)
    }

    fn reading(&self, excerpts: &[Excerpt], share: f64) -> String {
        let at = excerpts.get((share * excerpts.len() as f64) as usize).or(excerpts.last());
        format!("Reading page {} of {}", at.map_or(1, |excerpt| excerpt.page), self.document.pages)
    }

    fn on_bar(&self, share: f64) -> f64 {
        self.bar.start + share * (self.bar.end - self.bar.start)
    }
}

/// The most tokens in a part.
fn budget(writer: &Writer<'_, '_>) -> usize {
    (writer.context() * 3 / 8).min(MAX_PART_TOKENS)
}

/// No note on a part says what the whole is. A document's first sentences usually do.
fn quote_opening(record: &mut Record, excerpts: &[Excerpt]) {
    let pages = Vec::from_iter(excerpts.iter().take(OPENING_PAGES).map(|it| it.text.as_str()));
    let opening = text::key_sentences(&pages, 2, OPENING_SENTENCES);
    for (index, &(at, sentence)) in opening.iter().enumerate() {
        record.edit(|draft| draft.insert(if index == 0 { "> " } else { " " }));
        show(record, sentence, &excerpts[at..=at]);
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

fn page_range(source: &[Excerpt]) -> String {
    match [source.first(), source.last()].map(|excerpt| excerpt.map_or(1, |it| it.page)) {
        [first, last] if first == last => format!("Page {first}"),
        [first, last] => format!("Pages {first}–{last}"),
    }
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
