//! Who writes a reply: a model on this computer, or the user's own server.

use carrel_engine::{Input, Turn};
use carrel_models::Installed;
use carrel_vault::Vault;

use super::remote::{Distant, estimate};
use crate::{Result, runner::Lease};

pub(super) enum Author {
    /// `runner` may hold a stand-in for the model that was `chosen`.
    Local {
        runner: Lease,
        chosen: Installed,
    },
    Remote(Distant),
}

pub(super) struct Prompt {
    pub turns: Vec<Turn>,
    /// Empty for a server, which has its own template and tokenizer.
    pub tokenized: carrel_engine::Prompt,
    pub tokens: usize,
}

impl Author {
    pub fn context(&self) -> usize {
        match self {
            Self::Local { runner, .. } => runner.engine.info().context,
            Self::Remote(distant) => distant.server.context,
        }
    }

    pub fn can_think(&self) -> bool {
        matches!(self, Self::Local { runner, .. } if runner.engine.info().can_think)
    }

    /// How many tokens it reads in a time that feels quick.
    pub fn quick_tokens(&self) -> usize {
        match self {
            Self::Local { runner, .. } => runner.quick_tokens,
            Self::Remote(distant) => distant.server.context,
        }
    }

    /// What tells apart the model that was chosen, and the one that writes now.
    pub fn fingerprints(&self) -> [String; 2] {
        match self {
            Self::Local { runner, chosen } => {
                [chosen, &runner.model].map(|it| it.fingerprint.clone())
            }
            Self::Remote(Distant { server, .. }) => {
                [(); 2].map(|()| format!("{} at {}", server.model, server.url))
            }
        }
    }

    pub async fn prompt(&mut self, turns: Vec<Turn>, thinking: bool) -> Result<Prompt> {
        let Self::Local { runner, .. } = self else {
            let tokens = turns.iter().map(|turn| estimate(&turn.content) + 8).sum();
            return Ok(Prompt { turns, tokenized: carrel_engine::Prompt::default(), tokens });
        };
        let tokenized =
            runner.engine.tokenize(Input::Chat { turns: turns.clone(), thinking }).await?;
        Ok(Prompt { turns, tokens: tokenized.tokens.len(), tokenized })
    }

    /// How many tokens each text takes inside a turn.
    pub async fn count(&mut self, texts: Vec<String>) -> Result<Vec<usize>> {
        match self {
            Self::Local { runner, .. } => Ok(runner.engine.count(texts).await?),
            Self::Remote(_) => Ok(texts.iter().map(|text| estimate(text)).collect()),
        }
    }

    /// How many tokens of the prompt's documents this computer would have to read.
    pub async fn unread(
        &mut self,
        vault: &Vault,
        Prompt { tokenized, .. }: &Prompt,
    ) -> Result<usize> {
        let Self::Local { runner, .. } = self else { return Ok(0) };
        Ok(tokenized.shared.saturating_sub(runner.known(vault, &tokenized.tokens).await?))
    }
}
