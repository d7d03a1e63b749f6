//! Making a smaller model: the source reads a text, and is then rounded by what that showed.

use std::time::Instant;

use carrel_engine::{EngineError, Event, Listener, Quantize, Result};

use crate::{
    ffi::{self, Context, ContextOptions, Importance, Placement, Sequence, Weights},
    redo::Redo,
};

/// The text is read in passages of this many tokens, each from an empty state.
const PASSAGE: usize = 512;
const BATCH: usize = 64;
/// More takes longer, and changes little.
const MOST_TOKENS: usize = 32 * PASSAGE;

pub fn quantize(order: &Quantize, listener: &mut dyn Listener) -> Result<()> {
    let Quantize { source, target, bits, calibration } = order;
    let weights = Weights::load(&source.path, Placement::of(source))?;
    let has = weights.bits_per_weight();
    if has < bits.least_of_source() {
        return Err(EngineError::Model(format!(
            "it has {has:.1} bits a weight, so one of {bits} bits would be no smaller. Start from a more precise file"
        )));
    }
    let importance = match calibration {
        Some(text) => calibrate(weights, text, source.threads, listener)?,
        None => {
            drop(weights);
            Importance::default()
        }
    };
    ffi::quantize([&source.path, target], *bits, &importance, source.threads, |done, total| {
        listener.event(Event::Rounding { done, total });
    })
}

fn calibrate(
    weights: Weights,
    text: &str,
    threads: usize,
    listener: &mut dyn Listener,
) -> Result<Importance> {
    let mut tokens = weights.encode(&text[..text.floor_char_boundary(16 * MOST_TOKENS)])?;
    tokens.truncate(MOST_TOKENS);
    let passage = PASSAGE.min(weights.trained_context()).max(1);
    let options = ContextOptions {
        tokens: passage,
        batch: BATCH,
        threads,
        quantize_kv: false,
        calibrating: true,
    };
    let (mut context, mut done) = (Context::new(weights, options)?, 0);
    for passage in tokens.chunks(passage) {
        context.truncate(Sequence::Main, 0)?;
        for batch in passage.chunks(context.batch()) {
            listener.event(Event::Reading { done, total: tokens.len() });
            let started = Instant::now();
            // The last layer sees only the tokens that get logits.
            context.decode(batch, batch.len(), Redo::None)?;
            done += batch.len();
            if listener.rest(started.elapsed()).is_some() {
                return Err(EngineError::Failed(
                    "the machine is too hot or short of memory".into(),
                ));
            }
        }
    }
    Ok(context.take_importance())
}
