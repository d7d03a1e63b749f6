//! The start that all prompts about some documents share, for reading ahead of any question.

use carrel_error::Result;

use crate::{
    author::{Prompt, Role, Turn},
    budget,
    corpus::{self, Corpus},
    coverage, prompts,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Preface {
    /// The documents are in its system turn. A token of a question follows.
    pub prompt: Prompt,
    /// Their ids.
    pub documents: Vec<String>,
    /// If the prompt takes more tokens than this, no question will start with it.
    pub room: usize,
    pages: usize,
    noun: &'static str,
}

impl Preface {
    /// `None` if there is nothing to read, or plainly too much for `context` tokens.
    pub fn of(corpus: &dyn Corpus, context: usize, thinking: bool) -> Result<Option<Self>> {
        let room = budget::room(context, 0);
        let pages = corpus::all_within(corpus, room)?.filter(|pages| !pages.is_empty());
        Ok(pages.map(|pages| Self {
            prompt: Prompt {
                turns: vec![prompts::reader(&pages), Turn::new(Role::User, "?")],
                thinking,
            },
            documents: corpus.sources().iter().map(|source| source.id.clone()).collect(),
            room,
            pages: pages.len(),
            noun: coverage::noun(corpus.sources()),
        }))
    }

    /// Says how far reading has come.
    pub fn reading(&self, share: f64) -> String {
        coverage::reading(self.noun, self.pages, share)
    }
}
