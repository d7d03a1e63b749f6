//! Figures about a model: how surprised it is by a text, and what checking a draft costs it.

use std::time::{Duration, Instant};

use crate::{
    DraftCosts, EngineError, Event, Finish, Listener, Model, Prompt, Result, Sampling, Token,
    generate::{check, read},
    state::State,
};

/// Lower is better, and one is certainty. The logits of a whole `batch` are in memory at once.
pub(crate) fn perplexity<M: Model>(
    state: &mut State<M>,
    tokens: &[Token],
    batch: usize,
    listener: &mut impl Listener,
) -> Result<f64> {
    check(state, tokens, 0)?;
    state.clear()?;
    let (given, targets) = (&tokens[..tokens.len() - 1], &tokens[1..]);
    let batch = batch.clamp(1, state.model.traits().batch);
    let mut sum = 0.0;
    for (given, following) in given.chunks(batch).zip(targets.chunks(batch)) {
        go_on(listener)?;
        sum += state.score(given, following)?.into_iter().map(f64::from).sum::<f64>();
        listener.event(Event::Reading { done: state.tokens().len(), total: targets.len() });
    }
    // JSON has no infinity, and a model that is broken may give anything.
    Ok((-sum / targets.len().max(1) as f64).exp().min(f64::MAX))
}

/// Writes greedily from the prompt, and then again with drafts that are made from that reply and
/// are wrong from each place on in turn.
pub(crate) fn draft_costs<M: Model>(
    state: &mut State<M>,
    prompt: &Prompt,
    listener: &mut impl Listener,
) -> Result<DraftCosts> {
    const DRAFT: usize = DraftCosts::TOKENS;
    check(state, &prompt.tokens, DraftCosts::WRITTEN)?;
    let vocabulary = state.model.traits().vocabulary as Token;
    let mut reply = begin(state, prompt, listener)?;
    while reply.len() < DraftCosts::WRITTEN {
        go_on(listener)?;
        reply.extend(state.next(&[], &[])?);
    }

    let (mut again, mut steps) = (begin(state, prompt, listener)?, vec![Vec::new(); DRAFT + 1]);
    for right in (0..DraftCosts::ROUNDS).flat_map(|_| 0..=DRAFT) {
        go_on(listener)?;
        let Some(coming) = reply.get(again.len()..again.len() + DRAFT) else { break };
        let spoil = |(at, token): (usize, &Token)| (token + Token::from(at >= right)) % vocabulary;
        let draft = Vec::from_iter(coming.iter().enumerate().map(spoil));
        let mut step = |draft| timed(|| state.next(draft, &[]).map(|tokens| again.extend(tokens)));
        // A recurrent model pays for a wrong draft in the step after it.
        let both = step(&draft)? + step(&[])?;
        // A machine's speed drifts, so the plain step is timed right here, once the engine is used to it.
        step(&[])?;
        steps[right].push(both / step(&[])? - 1.0);
    }
    let steps = steps.into_iter().map(median).collect();
    Ok(DraftCosts { steps, same_output: again == reply })
}

/// Reads the prompt, and gives the first token of a greedy reply.
fn begin<M: Model>(
    state: &mut State<M>,
    prompt: &Prompt,
    listener: &mut impl Listener,
) -> Result<Vec<Token>> {
    if read(state, prompt, true, listener)?.finish != Finish::Done {
        return Err(stopped());
    }
    state.model.begin(&Sampling::GREEDY)?;
    state.next(&[], &[])
}

fn go_on(listener: &mut impl Listener) -> Result<()> {
    match listener.rest(Duration::ZERO) {
        Some(Finish::Cancelled) => Err(stopped()),
        _ => Ok(()),
    }
}

fn stopped() -> EngineError {
    EngineError::Failed("measuring was stopped".into())
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    work().map(|()| started.elapsed().as_secs_f64())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scripted::{Heard, Scripted};

    #[test]
    fn perplexity_is_the_geometric_mean_over_all_tokens_but_the_first() {
        let mut state = State::new(Scripted::new(false, ""));
        let tokens = [&[200][..], &[2; 9], &[8; 9]].concat();
        for batch in [3, 100] {
            let perplexity = perplexity(&mut state, &tokens, batch, &mut Heard::default());
            assert!((perplexity.unwrap() - 4.0).abs() < 1e-5);
        }
    }
}
