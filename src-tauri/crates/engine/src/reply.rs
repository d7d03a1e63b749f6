//! A reply so far, and what that means for its next token.

use std::collections::VecDeque;

use crate::{
    Event, Finish, Generate, Mask, Model, OutputMode, Result, Token,
    guide::Guide,
    output::Output,
    thinking::{self, Repeats},
};

pub(crate) struct Reply {
    output: Output,
    /// Its tokens, with those from before a pause, and the most that it may have.
    length: usize,
    limit: usize,
    /// What the model is fed to end its thinking, and the length at which that is due.
    closing: Vec<Token>,
    budget: usize,
    repeats: Repeats,
    guide: Option<Guide>,
    /// A grammar leaves the model no way to open its thinking, or to write the `gap` after it.
    /// So it is fed those, and this is what it is still owed.
    owed: VecDeque<Token>,
    gap: Vec<Token>,
}

impl Reply {
    /// After a pause it comes to the same state again, so a pause changes no decision.
    pub fn new(model: &impl Model, request: &Generate, guide: Option<Guide>) -> Result<Self> {
        let prompt = &request.prompt;
        let earlier = &prompt.tokens[prompt.tokens.len().saturating_sub(request.resumed)..];
        let room = request.max_tokens.min(model.traits().context - prompt.tokens.len());
        let (limit, closing) = (earlier.len() + room, thinking::closing(model)?);
        let (mode, owed) = match (&guide, prompt.output) {
            (Some(_), OutputMode::Unopened) => {
                (OutputMode::Thinking, model.encode(thinking::OPENING)?)
            }
            // What a grammar allows is the answer, even white space or the letters of a tag.
            (Some(_), OutputMode::Answer) => (OutputMode::Raw, Vec::new()),
            (_, mode) => (mode, Vec::new()),
        };
        let mut reply = Self {
            output: Output::new(mode),
            length: 0,
            limit,
            budget: thinking::budget(limit, closing.len()),
            closing,
            repeats: Repeats::default(),
            guide,
            owed: owed.into(),
            gap: model.encode(thinking::GAP)?,
        };
        for &token in earlier {
            // Its events have been sent.
            reply.push(token, &model.piece(token))?;
        }
        Ok(reply)
    }

    pub fn push(&mut self, token: Token, piece: &[u8]) -> Result<Vec<Event>> {
        self.length += 1;
        if self.owed.pop_front().is_some() {
            return Ok(Vec::new());
        }
        let was_thinking = self.output.is_thinking();
        let mut events = self.output.push(piece);
        if self.output.is_thinking() {
            self.repeats.push(token);
            return Ok(events);
        }
        self.repeats = Repeats::default();
        match &mut self.guide {
            Some(_) if was_thinking => {
                // The token that ends the tag may hold more, which the grammar has not seen.
                events.retain(|event| matches!(event, Event::Thinking(_)));
                self.output = Output::new(OutputMode::Raw);
                self.owed.extend(&self.gap);
            }
            Some(guide) => guide.push(token)?,
            None => {}
        }
        Ok(events)
    }

    /// Why no token can follow, if none can.
    pub fn ending(&self) -> Option<Finish> {
        let complete = self.guide.as_ref().is_some_and(Guide::is_complete);
        complete.then_some(Finish::Done).or((self.length >= self.limit).then_some(Finish::Length))
    }

    /// How many tokens the model may write before it is cut short.
    pub fn room(&self) -> usize {
        let end = if self.output.is_thinking() { self.budget } else { self.limit };
        end.saturating_sub(self.length)
    }

    /// The tokens that come next whatever the model would write: those that it is owed, or those
    /// that end its thinking, if it has thought enough and an answer can follow them.
    pub fn fed(&self) -> Option<Vec<Token>> {
        if !self.owed.is_empty() {
            return Some(self.owed.iter().copied().take(self.limit - self.length).collect());
        }
        let due = self.output.is_thinking() && (self.room() == 0 || self.repeats.is_loop());
        (due && self.length + self.closing.len() < self.limit).then(|| self.closing.clone())
    }

    /// Under a grammar, cuts `draft` to what can be checked, and gives a mask for each of its
    /// tokens and for the one after them.
    pub fn masks(&mut self, model: &impl Model, draft: &mut Vec<Token>) -> Result<Vec<Mask>> {
        let masks = match &mut self.guide {
            None => return Ok(Vec::new()),
            // Thinking is free, but may not end the reply, and a draft may not run on past its tag.
            Some(guide) if self.output.is_thinking() => {
                let inside = draft.iter().take_while(|&&token| !model.piece(token).contains(&b'>'));
                vec![guide.going_on.clone(); inside.count() + 1]
            }
            Some(guide) => guide.masks(draft)?,
        };
        draft.truncate(masks.len() - 1);
        Ok(masks)
    }

    pub fn finish(self) -> Vec<Event> {
        self.output.finish()
    }
}
