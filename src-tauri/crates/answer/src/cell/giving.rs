//! How much of the document a cell's model is given.

use carrel_error::Result;
use carrel_text::Excerpt;

use super::{Cell, Clause, UNRELATED};
use crate::{
    author::Turn,
    budget::BYTES_PER_TOKEN,
    corpus::{self, Match, excerpts_at},
    passages,
    prompts::{self, Text},
};

/// From so many tokens on, whole clauses are given, and not only their best sentences.
const FOR_WHOLE_CLAUSES: usize = 450;
/// A retry is given so many times as much.
const FOR_A_RETRY: usize = 3;

impl Cell<'_, '_> {
    /// Whether there is nothing to ask the model about. One that reads quickly is asked about
    /// whatever was found, since it may see what the reranker doesn't.
    pub(super) async fn has_nothing_to_read(&mut self) -> Result<bool> {
        let Some(best) = self.clauses.all.first() else { return Ok(true) };
        let is_unrelated = best.relevance < UNRELATED;
        self.writer.meet_author().await?;
        Ok(is_unrelated && self.is_hurried())
    }

    /// Whether the model reads so slowly that the reranker's word is taken where it has one.
    pub(super) fn is_hurried(&self) -> bool {
        self.clauses.are_ranked && self.budget() < FOR_WHOLE_CLAUSES
    }

    /// The logarithm of each option's probability, less the model's lean.
    pub(super) async fn scores(
        &mut self,
        clauses: &[Clause],
        options: &[String],
        request: &str,
    ) -> Result<Vec<f64>> {
        let turns = self.turns(clauses, request).await?;
        let mut scores = self.writer.scores(turns, options).await?;
        self.asking.lean.take_off(&mut scores);
        Ok(scores)
    }

    pub(super) async fn turns(&mut self, clauses: &[Clause], request: &str) -> Result<Vec<Turn>> {
        self.writer.meet_author().await?;
        if let Some(turns) = self.with_whole_document(request).await? {
            return Ok(turns);
        }
        let given = self.around(clauses)?;
        self.writer.record.read.add(&given);
        Ok(prompts::cell(Text::Excerpts(&given), &self.asking.column.question, request))
    }

    /// A document that is no longer than all of its questions' clauses together is given whole, and
    /// so is read only once.
    async fn with_whole_document(&mut self, request: &str) -> Result<Option<Vec<Turn>>> {
        let room = (self.budget() * self.asking.questions).min(self.writer.traits.context / 2);
        let corpus = self.writer.record.corpus;
        let Some(pages) = corpus::all_within(corpus, room)? else { return Ok(None) };
        let turns = prompts::cell(Text::Whole(&pages), &self.asking.column.question, request);
        let tokens = self.writer.author.count(vec![turns[0].content.clone()]).await?;
        if tokens.iter().sum::<usize>() > room {
            return Ok(None);
        }
        let read = &mut self.writer.record.read;
        read.add(&pages);
        corpus.sources().iter().for_each(|source| read.add_whole(source));
        Ok(Some(turns))
    }

    /// The sentences, with as much around them as the model can afford.
    fn around(&self, clauses: &[Clause]) -> Result<Vec<Excerpt>> {
        let (corpus, mut given) = (self.writer.record.corpus, Vec::new());
        let mut room = BYTES_PER_TOKEN * self.budget();
        if self.budget() >= FOR_WHOLE_CLAUSES {
            let own = clauses.iter().map(|it| Match { span: it.excerpt().span(), header: 0..0 });
            let found = Vec::from_iter(own.chain(self.clauses.passages.iter().cloned()));
            given = excerpts_at(corpus, &passages::spans(corpus, &found, room, room / 2)?)?;
        }
        for (at, clause) in clauses.iter().enumerate() {
            let fits = at == 0 || clause.said.len() <= room;
            if fits && !given.iter().any(|it| clause.starts_in(it)) {
                room = room.saturating_sub(clause.said.len());
                let new = Vec::from_iter(clause.excerpts().filter(|it| !given.contains(it)));
                given.extend(new);
            }
        }
        Ok(given)
    }

    /// In tokens.
    fn budget(&self) -> usize {
        let traits = &self.writer.traits;
        let usual = traits.cell_tokens();
        (usual * if self.asking.is_retry { FOR_A_RETRY } else { 1 }).min(traits.context / 3)
    }
}
