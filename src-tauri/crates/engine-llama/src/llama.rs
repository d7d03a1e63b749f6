//! The engine contract, on llama.cpp.

use std::{
    io::{Read, Write},
    ops::Range,
};

use carrel_engine::{EngineError, Load, Model, Result, Sampling, Token, Traits};

use crate::ffi::{self, Context, ContextOptions, Part, Sampler, Sequence, Weights};

/// Names the layout of exported states. The dependency is pinned, and a test holds this to it.
const LLAMA_CPP_SYS: &str = "0.1.161";

/// Stop waits for the batch in hand. A CPU gains little from more; a GPU needs more to be busy.
const CPU_BATCH: usize = 128;
const GPU_BATCH: usize = 512;

#[derive(Debug)]
pub struct Llama {
    context: Context,
    traits: Traits,
    sampler: Sampler,
    /// The last token sampled. It is evaluated only when more is asked for, so it shows sooner.
    pending: Option<Token>,
    /// The tokens evaluated, which leaves out `pending`.
    length: usize,
}

impl Llama {
    fn evaluate(&mut self, tokens: &[Token]) -> Result<()> {
        let tokens: Vec<Token> =
            self.pending.take().into_iter().chain(tokens.iter().copied()).collect();
        for batch in tokens.chunks(self.context.batch()) {
            self.context.decode(batch)?;
            self.length += batch.len();
        }
        Ok(())
    }
}

impl Model for Llama {
    type Checkpoint = Vec<u8>;

    fn load(request: &Load) -> Result<Self> {
        let weights = Weights::load(&request.path)?;
        let options = ContextOptions {
            tokens: request.context.min(weights.trained_context()),
            batch: if ffi::has_gpu() { GPU_BATCH } else { CPU_BATCH },
            threads: request.threads,
        };
        let context = Context::new(weights, options)?;
        let traits = traits(&context, options);
        let sampler = Sampler::new(&Sampling::GREEDY, traits.vocabulary);
        Ok(Self { context, traits, sampler, pending: None, length: 0 })
    }

    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn encode(&self, text: &str) -> Result<Vec<Token>> {
        self.context.weights().encode(text)
    }

    fn piece(&self, token: Token) -> Vec<u8> {
        self.context.weights().piece(token)
    }

    fn append(&mut self, tokens: &[Token]) -> Result<()> {
        self.evaluate(tokens)
    }

    fn begin(&mut self, sampling: &Sampling) -> Result<()> {
        self.sampler = Sampler::new(sampling, self.traits.vocabulary);
        Ok(())
    }

    fn next(&mut self) -> Result<Token> {
        self.evaluate(&[])?;
        Ok(*self.pending.insert(self.context.sample(&mut self.sampler)?))
    }

    fn checkpoint(&mut self) -> Result<Vec<u8>> {
        self.evaluate(&[])?;
        self.context.save(Sequence::Main, Part::Recurrent)
    }

    fn restore(&mut self, length: usize, checkpoint: Option<&Vec<u8>>) -> Result<()> {
        (self.pending, self.length) = (None, length);
        if let Some(checkpoint) = checkpoint {
            self.context.load(Sequence::Main, Part::Recurrent, checkpoint)?;
        }
        self.context.truncate(Sequence::Scratch, 0)?;
        self.context.truncate(Sequence::Main, length)
    }

    fn export(
        &mut self,
        range: Range<usize>,
        checkpoint: Option<&Vec<u8>>,
        output: &mut dyn Write,
    ) -> Result<()> {
        if range.end > self.length {
            self.evaluate(&[])?;
        }
        self.context.share(Sequence::Main, Sequence::Scratch, range);
        let saved = checkpoint
            .map_or(Ok(()), |bytes| self.context.load(Sequence::Scratch, Part::Recurrent, bytes))
            .and_then(|()| self.context.save(Sequence::Scratch, Part::Whole));
        self.context.truncate(Sequence::Scratch, 0)?;
        let saved = saved?;
        output.write_all(&(saved.len() as u64).to_le_bytes())?;
        Ok(output.write_all(&saved)?)
    }

    fn import(&mut self, range: Range<usize>, input: &mut dyn Read) -> Result<()> {
        self.evaluate(&[])?;
        let mut size = [0; 8];
        input.read_exact(&mut size)?;
        let size = u64::from_le_bytes(size);
        let mut saved = Vec::new();
        if input.take(size).read_to_end(&mut saved)? as u64 != size {
            return Err(EngineError::Failed("the saved state is cut short".into()));
        }
        self.context.load(Sequence::Scratch, Part::Whole, &saved)?;
        self.length = range.end;
        self.context.share(Sequence::Scratch, Sequence::Main, range);
        self.context.truncate(Sequence::Scratch, 0)
    }
}

fn traits(context: &Context, options: ContextOptions) -> Traits {
    let weights = context.weights();
    let text = |token| String::from_utf8_lossy(&weights.piece(token)).into_owned();
    let all = 0..weights.vocabulary_size() as Token;
    Traits {
        state_format: format!("llama-cpp-sys {LLAMA_CPP_SYS}, f16"),
        context: options.tokens,
        batch: context.batch(),
        vocabulary: all.len(),
        recurrent: weights.is_recurrent(),
        template: weights.template(),
        bos_text: weights.bos().map(text).unwrap_or_default(),
        eos_text: weights.eos().map(text).unwrap_or_default(),
        leading_token: weights.bos().filter(|_| weights.adds_bos()),
        stop_tokens: all.clone().filter(|&token| weights.ends_reply(token)).collect(),
        markers: all.filter(|&token| weights.is_marker(token)).map(text).collect(),
        sampling: weights.metadata(c"general.sampling.temp").map(|temperature| Sampling {
            temperature,
            top_p: weights.metadata(c"general.sampling.top_p").unwrap_or(1.0),
            top_k: weights.metadata(c"general.sampling.top_k").unwrap_or(0),
            ..Sampling::GREEDY
        }),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_state_format_names_the_pinned_llama_cpp() {
        let pin = format!("llama-cpp-sys-2 = {{ version = \"={}\"", super::LLAMA_CPP_SYS);
        assert!(include_str!("../../../../Cargo.toml").contains(&pin));
    }
}
