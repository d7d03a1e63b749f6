//! Which of a model's tokens a grammar allows next.

use std::{collections::HashSet, sync::Arc};

use llguidance::{
    Matcher, ParserFactory,
    earley::SlicedBiasComputer,
    toktrie::{ApproximateTokEnv, INVALID_TOKEN, SimpleVob, TokEnv, TokRxInfo, TokTrie},
};

use crate::{
    Grammar, Model, Result, Token,
    grammar::{factory, refused},
    prompt::is_control,
};

/// The tokens that may be sampled. There is at least one, and all are in the vocabulary.
#[derive(Debug, Clone)]
pub struct Mask(SimpleVob);

impl Mask {
    /// From one flag for each token of the vocabulary.
    pub fn from_flags(allowed: &[bool]) -> Self {
        Self(SimpleVob::from_slice(allowed))
    }

    pub fn tokens(&self) -> impl Iterator<Item = Token> {
        self.0.iter()
    }
}

/// A model's tokens, sorted for matching. It is slow to make, and serves every grammar.
pub(crate) struct Vocabulary {
    factory: ParserFactory,
    going_on: Mask,
}

impl Vocabulary {
    pub fn of(model: &impl Model) -> Result<Self> {
        let traits = model.traits();
        let all = 0..traits.vocabulary as Token;
        let stops =
            Vec::from_iter(traits.stop_tokens.iter().copied().filter(|it| all.contains(it)));
        let markers: HashSet<&[u8]> =
            traits.markers.iter().filter(|it| is_control(it)).map(String::as_bytes).collect();
        // A marker is never text: its letters would fit in a JSON string, and end the turn there.
        let pieces = Vec::from_iter(all.clone().map(|token| {
            let mut piece = model.piece(token);
            if stops.contains(&token) || markers.contains(&*piece) {
                piece.insert(0, TokTrie::SPECIAL_TOKEN_MARKER);
            }
            piece
        }));
        let mut trie = TokTrie::from(&TokRxInfo::new(all.end, INVALID_TOKEN), &pieces);
        if !stops.is_empty() {
            trie = trie.with_eos_tokens(&stops);
        }
        // With no tokenizer, llguidance leaves it to the model how to cut fixed text into tokens.
        let tokens: TokEnv = Arc::new(ApproximateTokEnv::new(trie));
        Ok(Self {
            factory: factory(&tokens, &SlicedBiasComputer::general_slices())?,
            going_on: Mask::from_flags(&Vec::from_iter(all.map(|token| !stops.contains(&token)))),
        })
    }

    pub fn guide(&self, grammar: &Grammar) -> Result<Guide> {
        Ok(Guide { matcher: grammar.compile(&self.factory)?, going_on: self.going_on.clone() })
    }
}

/// One answer's place in its grammar.
pub(crate) struct Guide {
    matcher: Matcher,
    /// Every token but those that end a reply.
    pub going_on: Mask,
}

impl Guide {
    pub fn push(&mut self, token: Token) -> Result<()> {
        self.matcher.consume_token(token).map_err(refused)
    }

    /// Whether the answer is whole, and nothing could be added to it.
    pub fn is_complete(&self) -> bool {
        self.matcher.is_stopped()
    }

    /// A mask for the next token, and one for what follows each token of `draft`, for as long as
    /// the draft keeps to the grammar and leaves something to write.
    pub fn masks(&mut self, draft: &[Token]) -> Result<Vec<Mask>> {
        let mut masks = vec![Mask(self.matcher.compute_mask().map_err(refused)?)];
        if !draft.is_empty() {
            let mut ahead = self.matcher.clone();
            for &token in draft {
                if ahead.try_consume_tokens(&[token]).map_err(refused)? == 0 || ahead.is_stopped() {
                    break;
                }
                masks.push(Mask(ahead.compute_mask().map_err(refused)?));
            }
        }
        Ok(masks)
    }
}
