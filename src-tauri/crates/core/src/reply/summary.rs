//! Summaries that give the model every page, in order.
//!
//! A document that fits the context is summarized in one go. A longer one is cut into parts, and
//! while there are too many of those, notes on them are joined into fewer. Each part that is left
//! becomes a paragraph, so the end of a document can't be lost to its beginning.

use std::ops::Range;

use carrel_engine::{Role, Turn};
use carrel_vault::DocumentRow;

use super::{
    evidence::Evidence,
    excerpt::Excerpt,
    prompts,
    record::Record,
    sequel::Sequel,
    writer::{Step, Writer},
};
use crate::{Error, MessageState, Result, text};

const MAX_PARAGRAPHS: usize = 5;
const SUMMARY_TOKENS: usize = 512;
const PARAGRAPH_TOKENS: usize = 200;
/// Reading slows as the context fills, and small models attend less well.
const MAX_PART_TOKENS: usize = 6000;
/// The share of the progress bar for the first stage, which reads the document itself.
const FIRST_STAGE: f64 = 0.9;

/// Text for one run of the model, and the excerpts that it stands for.
#[derive(Debug, Clone, PartialEq)]
struct Part {
    text: String,
    tokens: usize,
    excerpts: Range<usize>,
}

/// One document's share of the job.
struct Task<'a> {
    document: &'a DocumentRow,
    /// Its stretch of the progress bar.
    bar: Range<f64>,
    /// The most tokens for its summary, if the caller set a limit.
    limit: Option<usize>,
}

pub(super) async fn write(writer: &mut Writer<'_, '_>) -> Result<MessageState> {
    let documents = writer.record.documents.clone();
    if documents.is_empty() {
        return Err(Error::failed("There is nothing to summarize. Add a document first"));
    }
    let total: usize = documents.iter().map(|document| document.text_bytes).sum();
    let limit = writer.options.max_tokens.map(|tokens| (tokens / documents.len()).max(1));
    let mut done = 0.0;
    for document in &documents {
        if documents.len() > 1 {
            separate(writer.record);
            writer.record.edit(|draft| draft.insert(&format!("### {}\n\n", document.name)));
        }
        let bar = done..done + document.text_bytes as f64 / total.max(1) as f64;
        done = bar.end;
        writer.sequel = None;
        let task = Task { document, bar, limit };
        let pages = Excerpt::pages_of(writer.record.vault, document)?;
        if !task.in_one_go(writer, &pages).await? {
            task.in_stages(writer, pages).await?;
        }
    }
    Ok(MessageState::Done)
}

impl Task<'_> {
    /// False if the document doesn't fit. Its prompt starts as a question's does, so that
    /// questions after the summary needn't read the document again.
    async fn in_one_go(&self, writer: &mut Writer<'_, '_>, pages: &[Excerpt]) -> Result<bool> {
        let turns =
            vec![prompts::reader(pages), Turn::new(Role::User, prompts::SUMMARIZE_DOCUMENT)];
        let prompt = writer.prompt(turns.clone(), false).await?;
        if prompt.tokens.len() + SUMMARY_TOKENS.min(writer.context() / 4) > writer.context() {
            return Ok(false);
        }
        writer.sequel =
            Some(Sequel { turns, thinking: false, shared: vec![self.document.id.clone()] });
        let progress = |share| (self.reading(pages, share), self.on_bar(share));
        let step = step(prompt, self.limit.unwrap_or(SUMMARY_TOKENS), pages, &progress);
        writer.write(step, |record| record.read.add_whole(self.document)).await?;
        Ok(true)
    }

    async fn in_stages(&self, writer: &mut Writer<'_, '_>, pages: Vec<Excerpt>) -> Result<()> {
        let budget = (writer.context() * 3 / 8).min(MAX_PART_TOKENS);
        // Three notes must fit a part, or joining them would not make fewer.
        let note_tokens = PARAGRAPH_TOKENS.min(budget / 4);
        let (excerpts, pieces) = measure(writer, pages, budget).await?;
        let mut parts = join(pieces, budget, 1);

        for stage in 0.. {
            let is_last = parts.len() <= MAX_PARAGRAPHS;
            let mut notes = Vec::new();
            for (index, part) in parts.iter().enumerate() {
                let source = &excerpts[part.excerpts.clone()];
                let progress = |share: f64| {
                    let of_stage = (index as f64 + share) / parts.len() as f64;
                    match stage {
                        0 => (
                            self.reading(source, share),
                            self.on_bar(of_stage * if is_last { 1.0 } else { FIRST_STAGE }),
                        ),
                        _ => (
                            "Putting the summary together".into(),
                            self.on_bar(
                                FIRST_STAGE
                                    + (1.0 - FIRST_STAGE) * if is_last { of_stage } else { 0.0 },
                            ),
                        ),
                    }
                };
                let prompt = writer.prompt(prompts::summarize_part(&part.text), false).await?;
                let mark_read = |record: &mut Record| record.read.add(source);
                if is_last {
                    let max_tokens =
                        self.limit.map_or(note_tokens, |limit| (limit / parts.len()).max(1));
                    separate(writer.record);
                    writer.write(step(prompt, max_tokens, source, &progress), mark_read).await?;
                    continue;
                }
                match writer.note(step(prompt, note_tokens, source, &progress), mark_read).await {
                    Ok(text) => notes.push(Part {
                        text,
                        tokens: note_tokens,
                        excerpts: part.excerpts.clone(),
                    }),
                    Err(error) => {
                        keep_notes(
                            writer.record,
                            if stage == 0 { &notes } else { &parts },
                            &excerpts,
                        );
                        return Err(error);
                    }
                }
            }
            if is_last {
                break;
            }
            let paragraphs = MAX_PARAGRAPHS.min(notes.len() / 2);
            parts = join(notes, budget, paragraphs);
        }
        writer.record.read.add_whole(self.document);
        Ok(())
    }

    fn reading(&self, excerpts: &[Excerpt], share: f64) -> String {
        let at = excerpts.get((share * excerpts.len() as f64) as usize).or(excerpts.last());
        format!("Reading page {} of {}", at.map_or(1, |excerpt| excerpt.page), self.document.pages)
    }

    fn on_bar(&self, share: f64) -> f64 {
        self.bar.start + share * (self.bar.end - self.bar.start)
    }
}

fn step<'a>(
    prompt: carrel_engine::Prompt,
    max_tokens: usize,
    source: &[Excerpt],
    progress: &'a (dyn Fn(f64) -> (String, f64) + Sync),
) -> Step<'a> {
    Step {
        prompt,
        max_tokens,
        thinking: false,
        evidence: Evidence::new(source, ""),
        drop_fragment: true,
        progress,
    }
}

/// Starts a new paragraph, if any text is there.
fn separate(record: &mut Record) {
    if record.draft.needs_break() {
        record.edit(|draft| draft.insert("\n\n"));
    }
}

/// A summary that ends early shows the notes that it had, so that the reading is not lost.
fn keep_notes(record: &mut Record, notes: &[Part], excerpts: &[Excerpt]) {
    for note in notes {
        separate(record);
        record.draft.begin(Evidence::new(&excerpts[note.excerpts.clone()], ""));
        record.edit(|draft| [draft.push(&note.text), draft.end(false)].concat());
    }
}

/// Counts each page's tokens, and cuts up any that has more than `budget`.
async fn measure(
    writer: &mut Writer<'_, '_>,
    mut excerpts: Vec<Excerpt>,
    budget: usize,
) -> Result<(Vec<Excerpt>, Vec<Part>)> {
    loop {
        let counts = writer
            .runner
            .engine
            .count(excerpts.iter().map(|excerpt| excerpt.text.clone()).collect())
            .await?;
        let mut smaller = Vec::new();
        for (excerpt, &tokens) in excerpts.iter().zip(&counts) {
            let characters = excerpt.text.chars().count();
            let texts = if tokens > budget {
                text::chunks(&excerpt.text, characters * budget / tokens * 3 / 4)
            } else {
                vec![&*excerpt.text]
            };
            smaller.extend(
                texts.into_iter().map(|text| Excerpt { text: text.into(), ..excerpt.clone() }),
            );
        }
        if smaller.len() == excerpts.len() {
            // Two more for the gap that will follow each.
            let piece = |(at, (excerpt, tokens)): (usize, (&Excerpt, usize))| Part {
                text: excerpt.text.clone(),
                tokens: tokens + 2,
                excerpts: at..at + 1,
            };
            let pieces = excerpts.iter().zip(counts).enumerate().map(piece).collect();
            return Ok((excerpts, pieces));
        }
        excerpts = smaller;
    }
}

/// Joins neighbours into parts of at most `budget` tokens and of even size: as few as can be,
/// but `at_least` so many where the pieces allow.
fn join(pieces: Vec<Part>, budget: usize, at_least: usize) -> Vec<Part> {
    let pack = |size: usize| {
        let mut groups: Vec<(Range<usize>, usize)> = Vec::new();
        for (at, piece) in pieces.iter().enumerate() {
            match groups.last_mut().filter(|(_, tokens)| tokens + piece.tokens <= size) {
                Some((group, tokens)) => (group.end, *tokens) = (at + 1, *tokens + piece.tokens),
                None => groups.push((at..at + 1, piece.tokens)),
            }
        }
        groups
    };
    let count = pack(budget).len().max(at_least);
    let smallest_size =
        Vec::from_iter(0..=budget).partition_point(|&size| pack(size).len() > count);
    let part = |(group, tokens): (Range<usize>, usize)| Part {
        text: pieces[group.clone()]
            .iter()
            .map(|piece| piece.text.as_str())
            .collect::<Vec<_>>()
            .join("\n\n"),
        tokens,
        excerpts: pieces[group.start].excerpts.start..pieces[group.end - 1].excerpts.end,
    };
    pack(smallest_size).into_iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(sizes: &[usize]) -> Vec<Part> {
        sizes
            .iter()
            .enumerate()
            .map(|(at, &tokens)| Part { text: at.to_string(), tokens, excerpts: at..at + 1 })
            .collect()
    }

    #[test]
    fn parts_are_even_so_that_the_last_is_no_scrap() {
        let sizes = |at_least| {
            join(pieces(&[10; 12]), 100, at_least)
                .iter()
                .map(|part| part.tokens)
                .collect::<Vec<_>>()
        };
        assert_eq!(sizes(1), [60, 60]);
        assert_eq!(sizes(4), [30, 30, 30, 30]);
    }

    #[test]
    fn every_piece_is_in_one_part_in_order_and_within_the_budget() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..200 {
            let sizes: Vec<usize> =
                (0..random.usize(1..60)).map(|_| random.usize(1..=100)).collect();
            let parts = join(pieces(&sizes), 100, random.usize(1..6));

            assert!(parts.iter().all(|part| part.tokens <= 100));
            assert!(parts.iter().flat_map(|part| part.excerpts.clone()).eq(0..sizes.len()));
            assert!(
                parts
                    .iter()
                    .flat_map(|part| part.text.split("\n\n"))
                    .eq((0..sizes.len()).map(|at| at.to_string()))
            );
        }
    }
}
