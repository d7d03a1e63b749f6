//! The engine contract, on llama.cpp.

use std::{
    io::{Read, Write},
    mem,
    ops::Range,
};

use carrel_engine::{
    EngineError, Listener, Load, Mask, Model, Processors, Quantize, Result, Sampling, Token, Traits,
};

use crate::{
    ffi::{Context, ContextOptions, Part, Placement, Sampler, Sequence, Weights},
    redo::Redo,
    stretches::Stretches,
};

/// Names the layout of exported states. The dependency is pinned, and a test holds this to it.
const LLAMA_CPP_SYS: &str = "0.1.161";

/// Stop waits for the batch in hand. A CPU gains little from more; a GPU needs more to be busy.
const CPU_BATCH: usize = 128;
const GPU_BATCH: usize = 512;

/// Part of the layout of exported states.
const TOKENS_PER_PART: usize = 64;

#[derive(Debug)]
pub struct Llama {
    context: Context,
    traits: Traits,
    stretches: Stretches,
    sampler: Sampler,
    /// Evaluated only when more is asked for: the last token sampled, which so shows sooner, and
    /// those before it that a recurrent model gave up with a wrong draft.
    pending: Vec<Token>,
    /// The tokens evaluated, which leaves out `pending`.
    length: usize,
}

impl Llama {
    fn evaluate(&mut self, tokens: &[Token]) -> Result<()> {
        let mut redo =
            if self.pending.len() > 1 { Redo::Of(self.pending.len() - 1) } else { Redo::None };
        let tokens = [&mem::take(&mut self.pending), tokens].concat();
        for batch in tokens.chunks(self.context.batch()) {
            self.context.decode(batch, 1, mem::take(&mut redo))?;
            self.length += batch.len();
        }
        Ok(())
    }

    /// llama.cpp gives state only as one buffer. Taking a few tokens at a time keeps that small,
    /// but each part of a recurrent model would repeat its recurrent state.
    fn parts(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let step = if self.traits.recurrent { range.len().max(1) } else { TOKENS_PER_PART };
        range.clone().step_by(step).map(|start| start..range.end.min(start + step)).collect()
    }
}

impl Model for Llama {
    type Checkpoint = Vec<u8>;

    fn probe(threads: usize, gpu: bool) -> Result<Processors> {
        crate::ffi::probe(threads, gpu)
    }

    fn quantize(order: &Quantize, listener: &mut dyn Listener) -> Result<()> {
        crate::quantizing::quantize(order, listener)
    }

    fn load(request: &Load) -> Result<Self> {
        let weights = Weights::load(&request.path, Placement::of(request))?;
        let usual_batch = if weights.placement() == Placement::Gpu { GPU_BATCH } else { CPU_BATCH };
        let options = ContextOptions {
            tokens: request.context.min(weights.trained_context()),
            batch: request.streaming.map_or(usual_batch, |streaming| streaming.batch),
            threads: request.threads,
            quantize_kv: request.quantize_kv,
            calibrating: false,
        };
        let markers = (0..weights.vocabulary_size() as Token)
            .filter(|&token| weights.is_marker(token) && !weights.swallows_space(token));
        let stretches = Stretches::new(markers.map(|token| weights.piece(token)))?;
        let context = Context::new(weights, options)?;
        let traits = traits(&context, options);
        let sampler = Sampler::new(&Sampling::GREEDY, traits.vocabulary);
        Ok(Self { context, traits, stretches, sampler, pending: Vec::new(), length: 0 })
    }

    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn encode(&self, text: &str) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        for stretch in self.stretches.of(text) {
            tokens.extend(self.context.weights().encode(stretch)?);
        }
        Ok(tokens)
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

    fn next(&mut self, allowed: Option<&Mask>) -> Result<Token> {
        self.evaluate(&[])?;
        let last = self.context.with_logits().start;
        Ok(*self.pending.push_mut(self.context.sample(&mut self.sampler, last, allowed)?))
    }

    fn next_with_draft(&mut self, draft: &[Token], allowed: &[Mask]) -> Result<Vec<Token>> {
        if self.pending.len() != 1 || draft.len() >= self.context.batch() {
            return Ok(vec![self.next(allowed.first())?]);
        }
        // Sharing no range shares only a recurrent state, which is then written to a new place.
        let (end, mut tokens) = (self.length..self.length, mem::take(&mut self.pending));
        self.context.share(Sequence::Main, Sequence::Scratch, end.clone());
        let redo = if self.traits.recurrent { Redo::Possible } else { Redo::None };
        self.context.decode(&[&tokens, draft].concat(), draft.len() + 1, redo)?;
        let mut written = Vec::new();
        while draft.starts_with(&written) {
            let at = written.len();
            written.push(self.context.sample(&mut self.sampler, at, allowed.get(at))?);
        }
        tokens.extend(&written);
        let is_lost = self.traits.recurrent && written.len() <= draft.len();
        if is_lost {
            self.context.share(Sequence::Scratch, Sequence::Main, end);
        }
        self.pending = tokens.split_off(if is_lost { 0 } else { written.len() });
        self.length += tokens.len();
        self.context.truncate(Sequence::Scratch, 0)?;
        self.context.truncate(Sequence::Main, self.length)?;
        Ok(written)
    }

    fn score_next(&mut self, candidates: &[Token]) -> Result<Vec<f32>> {
        let logits = self.context.logits(self.context.with_logits().start)?;
        Ok(candidates.iter().copied().map(log_softmax(logits)).collect())
    }

    fn score(&mut self, tokens: &[Token], targets: &[Token]) -> Result<Vec<f32>> {
        self.evaluate(&[])?;
        self.context.decode(tokens, tokens.len(), Redo::None)?;
        self.length += tokens.len();
        targets
            .iter()
            .enumerate()
            .map(|(at, &target)| Ok(log_softmax(self.context.logits(at)?)(target)))
            .collect()
    }

    fn checkpoint(&mut self) -> Result<Vec<u8>> {
        self.evaluate(&[])?;
        self.context.save(Sequence::Main, Part::Recurrent)
    }

    fn restore(&mut self, length: usize, checkpoint: Option<&Vec<u8>>) -> Result<()> {
        (self.pending, self.length) = (Vec::new(), length);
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
        for part in self.parts(range) {
            self.context.share(Sequence::Main, Sequence::Scratch, part);
            let saved = checkpoint
                .map_or(Ok(()), |bytes| {
                    self.context.load(Sequence::Scratch, Part::Recurrent, bytes)
                })
                .and_then(|()| self.context.save(Sequence::Scratch, Part::Whole));
            self.context.truncate(Sequence::Scratch, 0)?;
            let saved = saved?;
            output.write_all(&(saved.len() as u64).to_le_bytes())?;
            output.write_all(&saved)?;
        }
        Ok(())
    }

    fn import(&mut self, range: Range<usize>, input: &mut dyn Read) -> Result<()> {
        self.evaluate(&[])?;
        let mut saved = Vec::new();
        for part in self.parts(range) {
            let mut size = [0; 8];
            input.read_exact(&mut size)?;
            let size = u64::from_le_bytes(size);
            saved.clear();
            if input.take(size).read_to_end(&mut saved)? as u64 != size {
                return Err(EngineError::Failed("the saved state is cut short".into()));
            }
            self.context.load(Sequence::Scratch, Part::Whole, &saved)?;
            self.length = part.end;
            self.context.share(Sequence::Scratch, Sequence::Main, part);
            self.context.truncate(Sequence::Scratch, 0)?;
        }
        Ok(())
    }
}

/// Gives the natural logarithm of a token's probability.
fn log_softmax(logits: &[f32]) -> impl Fn(Token) -> f32 {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f64 = logits.iter().map(|logit| f64::from((logit - largest).exp())).sum();
    move |token| logits[token as usize] - largest - total.ln() as f32
}

fn traits(context: &Context, options: ContextOptions) -> Traits {
    let weights = context.weights();
    let text = |token| String::from_utf8_lossy(&weights.piece(token)).into_owned();
    let all = 0..weights.vocabulary_size() as Token;
    let kv = if context.is_quantized() { "q8_0" } else { "f16" };
    Traits {
        state_format: format!("llama-cpp-sys {LLAMA_CPP_SYS}, {kv}, parts of {TOKENS_PER_PART}"),
        context: options.tokens,
        batch: context.batch(),
        vocabulary: all.len(),
        recurrent: weights.is_recurrent(),
        gpu: crate::ffi::gpu()
            .filter(|_| weights.placement() == Placement::Gpu)
            .map(|gpu| gpu.name()),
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
    use std::{env, path::Path};

    use carrel_engine::Bits;

    use super::*;
    use crate::ffi::{Importance, quantize};

    /// Only quantized weights go through the kernel whose products are kept.
    #[test]
    #[cfg_attr(windows, ignore = "scripts/setup-reference does not run here")]
    fn a_quantized_hybrid_model_is_left_by_any_draft_as_it_is_by_plain_steps() {
        let source = Path::new(&env::var_os("CARREL_REFERENCE").unwrap()).join("qwen3_5-chat.gguf");
        let folder = tempfile::tempdir().unwrap();
        let load = Load {
            path: folder.path().join("model.gguf"),
            context: 256,
            threads: 2,
            ..Load::default()
        };
        Placement::of(&load);
        quantize([&source, &load.path], Bits::Three, &Importance::default(), 2, |_, _| {}).unwrap();
        let mut model = Llama::load(&load).unwrap();
        let mut scores_after = |write: &dyn Fn(&mut Llama) -> Vec<Token>| {
            model.restore(0, None).unwrap();
            model.append(&[785, 25239, 21241]).unwrap();
            // Chance keeps the reply from being one token over and over.
            model.begin(&Sampling { temperature: 100.0, top_k: 40, ..Sampling::GREEDY }).unwrap();
            let written = [vec![model.next(None).unwrap()], write(&mut model)].concat();
            model.append(&[13]).unwrap();
            (written, model.score_next(&Vec::from_iter(0..500)).unwrap())
        };
        let plainly = |model: &mut Llama, count| {
            Vec::from_iter((0..count).map(|_| model.next(None).unwrap()))
        };
        let (reply, _) = scores_after(&|model| plainly(model, 5));
        for right in 0..=4 {
            let draft = [&reply[1..=right], &[7; 4][right..]].concat();
            let (expected, plain) = scores_after(&|model| plainly(model, right + 1));
            let (written, drafted) =
                scores_after(&|model| model.next_with_draft(&draft, &[]).unwrap());
            let off = plain.iter().zip(drafted).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(written == expected && off < 0.05, "{right}: {written:?}, {off}");
        }
    }

    #[test]
    fn the_state_format_names_the_pinned_llama_cpp() {
        let pin = format!("llama-cpp-sys-2 = {{ version = \"={}\"", super::LLAMA_CPP_SYS);
        assert!(include_str!("../../../../Cargo.toml").contains(&pin));
    }
}
