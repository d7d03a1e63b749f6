//! The generation loop: reuse what the state holds, read the rest, write.

use std::time::{Duration, Instant};

use crate::{
    EngineError, Event, Finish, Generate, Model, Outcome, Prompt, Result, Token, drafting::Drafter,
    output::Output, state::State,
};

const TOKENS_PER_SPEED_REPORT: usize = 8;

/// Where a generation's events go, and how it learns that it should stop.
pub(crate) trait Listener {
    fn event(&mut self, event: Event);
    /// Comes before each step, with the time that the last one took. Gives the reason to end here.
    fn rest(&mut self, worked: Duration) -> Option<Finish>;
}

pub(crate) fn generate<M: Model>(
    state: &mut State<M>,
    request: &Generate,
    listener: &mut impl Listener,
) -> Result<Outcome> {
    let started = Instant::now();
    let tokens = &request.prompt.tokens;
    // Sampling needs the last token's logits, which only evaluating it gives.
    let spare = usize::from(request.max_tokens > 0);
    check(state, tokens, spare)?;

    let reused_tokens = state.rewind(&tokens[..tokens.len() - spare])?;
    let interrupted = read(state, &request.prompt, listener)?;
    let mut outcome = Outcome {
        finish: interrupted.unwrap_or(Finish::Done),
        tokens: Vec::new(),
        reused_tokens,
        evaluated_tokens: state.tokens().len() - reused_tokens,
        reading_seconds: started.elapsed().as_secs_f64(),
        writing_seconds: 0.0,
        drafting_saved_seconds: 0.0,
    };
    if interrupted.is_none() && request.max_tokens > 0 {
        write(state, request, listener, started, &mut outcome)?;
    }
    Ok(outcome)
}

/// How surprised the model is by a text: lower is better, and one is certainty.
pub(crate) fn perplexity<M: Model>(
    state: &mut State<M>,
    tokens: &[Token],
    listener: &mut impl Listener,
) -> Result<f64> {
    check(state, tokens, 0)?;
    state.clear()?;
    let (given, targets, batch) =
        (&tokens[..tokens.len() - 1], &tokens[1..], state.model.traits().batch);
    let mut sum = 0.0;
    for (given, following) in given.chunks(batch).zip(targets.chunks(batch)) {
        if listener.rest(Duration::ZERO) == Some(Finish::Cancelled) {
            return Err(EngineError::Failed("scoring was cancelled".into()));
        }
        sum += state.score(given, following)?.into_iter().map(f64::from).sum::<f64>();
        listener.event(Event::Reading { done: state.tokens().len(), total: targets.len() });
    }
    Ok((-sum / targets.len().max(1) as f64).exp())
}

/// Engines abort the process on these, so they are refused here.
fn check<M: Model>(state: &State<M>, tokens: &[Token], spare: usize) -> Result<()> {
    let traits = state.model.traits();
    if tokens.is_empty() {
        return Err(EngineError::Failed("the prompt is empty".into()));
    }
    if tokens.len() + spare > traits.context {
        return Err(EngineError::TooLong { tokens: tokens.len(), context: traits.context });
    }
    match tokens.iter().find(|&&token| token as usize >= traits.vocabulary) {
        Some(token) => Err(EngineError::Model(format!(
            "the tokenizer gave token {token}, and the model has only {}",
            traits.vocabulary
        ))),
        None => Ok(()),
    }
}

fn read<M: Model>(
    state: &mut State<M>,
    prompt: &Prompt,
    listener: &mut impl Listener,
) -> Result<Option<Finish>> {
    let (recurrent, batch) = (state.model.traits().recurrent, state.model.traits().batch);
    let stops =
        if recurrent { vec![prompt.shared, prompt.history, prompt.settled] } else { vec![] };
    let (start, end) = (state.tokens().len(), prompt.tokens.len());
    let mut worked = Duration::ZERO;
    loop {
        let at = state.tokens().len();
        if stops.contains(&at) {
            state.checkpoint()?;
        }
        listener.event(Event::Reading { done: at - start, total: end - start });
        if at == end {
            return Ok(None);
        }
        if let Some(finish) = listener.rest(worked) {
            return Ok(Some(finish));
        }
        let step = Instant::now();
        let next =
            stops.iter().copied().filter(|&stop| stop > at).fold(end.min(at + batch), usize::min);
        state.append(&prompt.tokens[at..next])?;
        worked = step.elapsed();
    }
}

fn write<M: Model>(
    state: &mut State<M>,
    request: &Generate,
    listener: &mut impl Listener,
    started: Instant,
    outcome: &mut Outcome,
) -> Result<()> {
    let limit = request.max_tokens.min(state.model.traits().context - state.tokens().len());
    let mut output = Output::new(request.prompt.output);
    // Their events have been sent. This brings back an open tag, or half a character.
    for &token in
        &request.prompt.tokens[request.prompt.tokens.len().saturating_sub(request.resumed)..]
    {
        output.push(&state.model.piece(token));
    }
    let stop_tokens = state.model.traits().stop_tokens.clone();
    let drafts = request.draft && M::CHECKS_DRAFTS && !state.model.traits().recurrent;
    let (mut drafter, mut worked) = (Drafter::default(), Duration::ZERO);
    state.model.begin(&request.sampling)?;
    outcome.finish = 'reply: loop {
        let before = outcome.tokens.len();
        if before == limit {
            break Finish::Length;
        }
        if let Some(finish) = listener.rest(worked) {
            break finish;
        }
        let step = Instant::now();
        let guess = if drafts && before > 0 {
            drafter.draft(state.tokens(), limit - before - 1)
        } else {
            &[]
        };
        let draft =
            Vec::from_iter(guess.iter().copied().take_while(|token| !stop_tokens.contains(token)));
        let written = state.next(&draft)?;
        worked = step.elapsed();
        if before == 0 {
            outcome.reading_seconds = started.elapsed().as_secs_f64();
        } else {
            drafter.record(draft.len(), written.len(), worked);
        }

        for token in written {
            if stop_tokens.contains(&token) {
                break 'reply Finish::Done;
            }
            outcome.tokens.push(token);
            outcome.writing_seconds = started.elapsed().as_secs_f64() - outcome.reading_seconds;
            output
                .push(&state.model.piece(token))
                .into_iter()
                .for_each(|event| listener.event(event));
        }
        let count = outcome.tokens.len();
        if count / TOKENS_PER_SPEED_REPORT > before / TOKENS_PER_SPEED_REPORT {
            listener.event(Event::Speed((count - 1) as f64 / outcome.writing_seconds.max(1e-9)));
        }
    };
    outcome.drafting_saved_seconds = drafter.seconds_saved();
    if outcome.finish != Finish::Paused {
        output.finish().into_iter().for_each(|event| listener.event(event));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Sampling,
        scripted::{Scripted, chat},
    };

    #[derive(Default)]
    struct Heard {
        events: Vec<Event>,
        cancel_after: Option<usize>,
    }

    impl Listener for Heard {
        fn event(&mut self, event: Event) {
            self.events.push(event);
        }

        fn rest(&mut self, _: Duration) -> Option<Finish> {
            self.cancel_after.filter(|&count| self.events.len() >= count).map(|_| Finish::Cancelled)
        }
    }

    fn run(state: &mut State<Scripted>, turns: &[&str], cancel_after: Option<usize>) -> Outcome {
        let prompt = chat(&state.model, turns);
        let request = Generate {
            prompt,
            sampling: Sampling::GREEDY,
            max_tokens: 50,
            draft: true,
            resumed: 0,
        };
        let outcome = generate(state, &request, &mut Heard { cancel_after, ..Heard::default() });
        assert_eq!(state.tokens(), state.model.held);
        outcome.unwrap()
    }

    const DOCUMENT: &str = "A lease of some length, well beyond one batch.";

    #[test]
    fn a_next_turn_evaluates_only_what_is_new() {
        for recurrent in [false, true] {
            let mut state = State::new(Scripted::new(recurrent, "Yes."));
            let first = run(&mut state, &[DOCUMENT, "One?"], None);
            assert_eq!(
                (first.finish, state.model.text(&first.tokens)),
                (Finish::Done, "Yes.".into())
            );

            let second = run(&mut state, &[DOCUMENT, "One?", "Yes.", "Two?"], None);
            assert_eq!(second.evaluated_tokens, "user:Two?_assistant:".len());
        }
    }

    #[test]
    fn a_recurrent_model_goes_back_to_checkpoints_for_retries_edits_and_new_chats() {
        let mut state = State::new(Scripted::new(true, "Yes."));
        let mut turns = vec![DOCUMENT];
        for _ in 0..6 {
            turns.push("Again?");
            run(&mut state, &turns, None);
            assert_eq!(run(&mut state, &turns, None).evaluated_tokens, "assistant:".len());
            turns.push("Not what it wrote.");
        }
        turns.truncate(turns.len() - 2);
        turns.push("Edit?");
        assert_eq!(run(&mut state, &turns, None).evaluated_tokens, "Edit?_assistant:".len());
        assert_eq!(
            run(&mut state, &[DOCUMENT, "New?"], None).evaluated_tokens,
            "New?_assistant:".len()
        );
    }

    #[test]
    fn a_quote_takes_few_steps_unless_the_state_cannot_go_back() {
        for (recurrent, steps) in
            [(false, 1..DOCUMENT.len() / 2), (true, DOCUMENT.len()..usize::MAX)]
        {
            let mut state = State::new(Scripted::new(recurrent, DOCUMENT));
            let outcome = run(&mut state, &[DOCUMENT, "Quote it."], None);
            assert_eq!(
                (outcome.finish, state.model.text(&outcome.tokens)),
                (Finish::Done, DOCUMENT.into())
            );
            assert!(steps.contains(&state.model.steps), "{}", state.model.steps);
        }
    }

    #[test]
    fn perplexity_is_the_geometric_mean_over_all_tokens_but_the_first() {
        let mut state = State::new(Scripted::new(false, ""));
        let tokens = [&[200][..], &[2; 9], &[8; 9]].concat();
        assert!(
            (perplexity(&mut state, &tokens, &mut Heard::default()).unwrap() - 4.0).abs() < 1e-5
        );
    }

    #[test]
    fn reading_that_was_stopped_goes_on_where_it_was() {
        let mut state = State::new(Scripted::new(true, "Yes."));
        let stopped = run(&mut state, &[DOCUMENT, "One?"], Some(3));
        assert_eq!((stopped.finish, stopped.evaluated_tokens), (Finish::Cancelled, 16));
        assert_eq!(run(&mut state, &[DOCUMENT, "One?"], None).reused_tokens, 16);
    }

    #[test]
    fn a_prompt_at_the_limit_is_refused_and_one_below_it_is_answered() {
        let mut state = State::new(Scripted::new(false, "Yes."));
        let prompt = chat(&state.model, &[DOCUMENT, "One?"]);
        let length = prompt.tokens.len();
        let request = Generate {
            prompt,
            sampling: Sampling::GREEDY,
            max_tokens: 50,
            draft: true,
            resumed: 0,
        };

        state.model.traits.context = length;
        let refused = generate(&mut state, &request, &mut Heard::default());
        assert_eq!(refused, Err(EngineError::TooLong { tokens: length, context: length }));

        state.model.traits.context = length + 1;
        let outcome = generate(&mut state, &request, &mut Heard::default()).unwrap();
        assert_eq!((outcome.finish, outcome.tokens.len()), (Finish::Length, 1));
    }

    #[test]
    fn exported_parts_import_in_order_and_only_in_order() {
        let mut state = State::new(Scripted::new(true, "Yes."));
        run(&mut state, &[DOCUMENT, "One?"], None);
        let Prompt { tokens, shared, settled, .. } = chat(&state.model, &[DOCUMENT, "One?"]);
        let (mut document, mut turn) = (Vec::new(), Vec::new());
        state.export(0..shared, &mut document).unwrap();
        state.export(shared..settled, &mut turn).unwrap();
        assert!(state.export(0..shared - 1, &mut Vec::new()).is_err());

        let mut state = State::new(Scripted::new(true, "Yes."));
        assert!(state.import(&tokens[..settled], shared, &mut &turn[..]).is_err());
        state.import(&tokens[..shared], 0, &mut &document[..]).unwrap();
        state.import(&tokens[..settled], shared, &mut &turn[..]).unwrap();
        assert_eq!(run(&mut state, &[DOCUMENT, "One?"], None).reused_tokens, settled);
    }
}
