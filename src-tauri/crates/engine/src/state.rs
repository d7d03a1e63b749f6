//! Which tokens a model's state holds, and how far back it can go.

use std::{
    collections::BTreeMap,
    io::{Read, Write},
    ops::Range,
};

use crate::{
    EngineError, Grammar, Mask, Model, Result, Token,
    guide::{Guide, Vocabulary},
    prompt::common_length,
};

/// Enough for the end of the documents, the last question's start and end, and the next one's
/// start. One checkpoint of Qwen3.5-4B takes 50 MiB.
const MAX_CHECKPOINTS: usize = 4;

pub(crate) struct State<M: Model> {
    pub model: M,
    tokens: Vec<Token>,
    /// By length. Each is a prefix of `tokens`.
    checkpoints: BTreeMap<usize, M::Checkpoint>,
    /// Made for the first grammar.
    vocabulary: Option<Vocabulary>,
}

impl<M: Model> State<M> {
    pub fn new(model: M) -> Self {
        Self { model, tokens: Vec::new(), checkpoints: BTreeMap::new(), vocabulary: None }
    }

    pub fn guide(&mut self, grammar: &Grammar) -> Result<Guide> {
        match &mut self.vocabulary {
            Some(vocabulary) => vocabulary.guide(grammar),
            none => none.insert(Vocabulary::of(&self.model)?).guide(grammar),
        }
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The longest start of `tokens` that the state holds, or can return to.
    pub fn reusable(&self, tokens: &[Token]) -> usize {
        let common = common_length(&self.tokens, tokens);
        if common == self.tokens.len() || !self.model.traits().recurrent {
            return common;
        }
        self.checkpoints.range(..=common).next_back().map_or(0, |(&length, _)| length)
    }

    /// Returns to the longest reusable start of `tokens`, and gives its length.
    pub fn rewind(&mut self, tokens: &[Token]) -> Result<usize> {
        let length = self.reusable(tokens);
        if length < self.tokens.len() {
            self.model.restore(length, self.checkpoints.get(&length))?;
            self.tokens.truncate(length);
            self.checkpoints.retain(|&at, _| at <= length);
        }
        Ok(length)
    }

    /// Forgets all, for when an error has left the model's state unknown.
    pub fn clear(&mut self) -> Result<()> {
        self.tokens.clear();
        self.checkpoints.clear();
        self.model.restore(0, None)
    }

    pub fn append(&mut self, tokens: &[Token]) -> Result<()> {
        self.model.append(tokens)?;
        self.tokens.extend(tokens);
        Ok(())
    }

    pub fn next(&mut self, draft: &[Token], allowed: &[Mask]) -> Result<Vec<Token>> {
        let written = if draft.is_empty() {
            vec![self.model.next(allowed.first())?]
        } else {
            self.model.next_with_draft(draft, allowed)?
        };
        self.tokens.extend(&written);
        Ok(written)
    }

    pub fn score(&mut self, tokens: &[Token], targets: &[Token]) -> Result<Vec<f32>> {
        let scores = self.model.score(tokens, targets)?;
        self.tokens.extend(tokens);
        Ok(scores)
    }

    /// Makes the present length one to return to. The earliest, the documents' end, is always kept.
    pub fn checkpoint(&mut self) -> Result<()> {
        let length = self.tokens.len();
        if !self.model.traits().recurrent || length == 0 || self.checkpoints.contains_key(&length) {
            return Ok(());
        }
        if self.checkpoints.len() == MAX_CHECKPOINTS
            && let Some(&second) = self.checkpoints.keys().nth(1)
        {
            self.checkpoints.remove(&second);
        }
        self.checkpoints.insert(length, self.model.checkpoint()?);
        Ok(())
    }

    pub fn export(&mut self, range: Range<usize>, output: &mut dyn Write) -> Result<()> {
        let held =
            self.tokens.get(..range.end).is_some_and(|start| self.reusable(start) == range.end);
        if !held || range.is_empty() {
            return Err(EngineError::Failed("the state to be saved is no longer held".into()));
        }
        if range.end == self.tokens.len() {
            self.checkpoint()?;
        }
        self.model.export(range.clone(), self.checkpoints.get(&range.end), output)
    }

    /// Adds the exported state of `tokens[start..]`.
    pub fn import(&mut self, tokens: &[Token], start: usize, input: &mut dyn Read) -> Result<()> {
        let fits = start < tokens.len() && tokens.len() <= self.model.traits().context;
        if !fits || self.rewind(&tokens[..start])? != start {
            return Err(EngineError::Failed("the saved state does not continue this one".into()));
        }
        self.model.import(start..tokens.len(), input)?;
        self.tokens.extend(&tokens[start..]);
        self.checkpoint()
    }
}
