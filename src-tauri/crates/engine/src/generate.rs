//! The generation loop: reuse what the state holds, read the rest, write.

use std::time::{Duration, Instant};

use crate::{
    EngineError, Event, Finish, Generate, Model, Outcome, Prompt, Result, Token, drafting::Drafter,
    reply::Reply, state::State,
};

const TOKENS_PER_SPEED_REPORT: usize = 8;

/// Where a generation's events go, and how it learns that it should stop.
pub trait Listener {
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
    let writes = request.max_tokens > 0;
    check(state, &request.prompt.tokens, usize::from(writes))?;
    // Before the prompt, which may take minutes to read.
    let guide = request.grammar.as_ref().map(|grammar| state.guide(grammar)).transpose()?;
    let mut outcome = read(state, &request.prompt, writes, listener)?;
    if outcome.finish == Finish::Done && writes {
        let reply = Reply::new(&state.model, request, guide)?;
        write(state, request, reply, listener, started, &mut outcome)?;
    }
    Ok(outcome)
}

/// Engines abort the process on these, so they are refused here.
pub(crate) fn check<M: Model>(state: &State<M>, tokens: &[Token], spare: usize) -> Result<()> {
    let traits = state.model.traits();
    if tokens.is_empty() {
        return Err(EngineError::Failed("the prompt is empty".into()));
    }
    if tokens.len() + spare > traits.context {
        return Err(EngineError::TooLong { tokens: tokens.len(), context: traits.context });
    }
    check_tokens(state, tokens)
}

pub(crate) fn check_tokens<M: Model>(state: &State<M>, tokens: &[Token]) -> Result<()> {
    let traits = state.model.traits();
    match tokens.iter().find(|&&token| token as usize >= traits.vocabulary) {
        Some(token) => Err(EngineError::Model(format!(
            "the tokenizer gave token {token}, and the model has only {}",
            traits.vocabulary
        ))),
        None => Ok(()),
    }
}

/// Brings the state to the prompt's end. Only evaluating the last token gives its logits, so
/// `for_logits` has that done even if the state holds it.
pub(crate) fn read<M: Model>(
    state: &mut State<M>,
    prompt: &Prompt,
    for_logits: bool,
    listener: &mut impl Listener,
) -> Result<Outcome> {
    let started = Instant::now();
    let (recurrent, batch) = (state.model.traits().recurrent, state.model.traits().batch);
    let stops =
        if recurrent { vec![prompt.shared, prompt.history, prompt.settled] } else { vec![] };
    let end = prompt.tokens.len();
    let start = state.rewind(&prompt.tokens[..end - usize::from(for_logits)])?;
    let mut worked = Duration::ZERO;
    let finish = loop {
        let at = state.tokens().len();
        if stops.contains(&at) {
            state.checkpoint()?;
        }
        listener.event(Event::Reading { done: at - start, total: end - start });
        if at == end {
            break Finish::Done;
        }
        if let Some(finish) = listener.rest(worked) {
            break finish;
        }
        let step = Instant::now();
        let next =
            stops.iter().copied().filter(|&stop| stop > at).fold(end.min(at + batch), usize::min);
        state.append(&prompt.tokens[at..next])?;
        worked = step.elapsed();
    };
    Ok(Outcome {
        finish,
        reused_tokens: start,
        evaluated_tokens: state.tokens().len() - start,
        reading_seconds: started.elapsed().as_secs_f64(),
        ..Outcome::default()
    })
}

fn write<M: Model>(
    state: &mut State<M>,
    request: &Generate,
    mut reply: Reply,
    listener: &mut impl Listener,
    started: Instant,
    outcome: &mut Outcome,
) -> Result<()> {
    let stop_tokens = state.model.traits().stop_tokens.clone();
    let (mut drafter, mut worked) = (Drafter::default(), Duration::ZERO);
    state.model.begin(&request.sampling)?;
    outcome.finish = 'reply: loop {
        let before = outcome.tokens.len();
        if let Some(finish) = reply.ending().or_else(|| listener.rest(worked)) {
            break finish;
        }
        let step = Instant::now();
        let written = if let Some(fed) = reply.fed() {
            fed.chunks(state.model.traits().batch).try_for_each(|batch| state.append(batch))?;
            state.model.begin(&request.sampling)?;
            fed
        } else {
            let guess = if request.draft && before > 0 {
                drafter.draft(state.tokens(), reply.room().saturating_sub(1))
            } else {
                &[]
            };
            let mut draft = Vec::from_iter(
                guess.iter().copied().take_while(|token| !stop_tokens.contains(token)),
            );
            let allowed = reply.masks(&state.model, &mut draft)?;
            let written = state.next(&draft, &allowed)?;
            if before > 0 {
                drafter.record(draft.len(), written.len(), step.elapsed());
            }
            written
        };
        worked = step.elapsed();
        if before == 0 {
            outcome.reading_seconds = started.elapsed().as_secs_f64();
        }

        for token in written {
            if stop_tokens.contains(&token) {
                break 'reply Finish::Done;
            }
            outcome.tokens.push(token);
            outcome.writing_seconds = started.elapsed().as_secs_f64() - outcome.reading_seconds;
            reply
                .push(token, &state.model.piece(token))?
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
        reply.finish().into_iter().for_each(|event| listener.event(event));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        Grammar, OutputMode,
        scripted::{Heard, Scripted, chat},
    };

    fn run(state: &mut State<Scripted>, turns: &[&str], cancel_after: Option<usize>) -> Outcome {
        let prompt = chat(&state.model, turns);
        let request = Generate { max_tokens: 50, draft: true, ..Generate::read(prompt) };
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
    fn a_quote_takes_few_steps() {
        for recurrent in [false, true] {
            let mut state = State::new(Scripted::new(recurrent, DOCUMENT));
            let outcome = run(&mut state, &[DOCUMENT, "Quote it."], None);
            assert_eq!(
                (outcome.finish, state.model.text(&outcome.tokens)),
                (Finish::Done, DOCUMENT.into())
            );
            assert!(state.model.steps < DOCUMENT.len() / 2, "{}", state.model.steps);
        }
    }

    fn think(
        model: Scripted,
        output: OutputMode,
        max_tokens: usize,
        stretch: usize,
    ) -> (String, String, Finish) {
        let prompt = Prompt { output, ..chat(&model, &[DOCUMENT, "Why?"]) };
        let request = Generate { max_tokens, draft: true, ..Generate::read(prompt) };
        with_pauses(&mut State::new(model), request, stretch)
    }

    /// Deaf to reading. A recurrent model reads its reply again after a pause, and if that counted
    /// towards the next pause, a long reply would get no further.
    struct OfWriting<'a>(&'a mut Heard);

    impl Listener for OfWriting<'_> {
        fn event(&mut self, event: Event) {
            if !matches!(event, Event::Reading { .. }) {
                self.0.event(event);
            }
        }

        fn rest(&mut self, worked: Duration) -> Option<Finish> {
            self.0.rest(worked)
        }
    }

    /// The thinking, the answer and the end of a reply that is paused after each `stretch` of events.
    fn with_pauses(
        state: &mut State<Scripted>,
        mut request: Generate,
        stretch: usize,
    ) -> (String, String, Finish) {
        let mut heard = Heard::default();
        let finish = loop {
            heard.pause_after = Some(heard.events.len().saturating_add(stretch));
            let Outcome { finish, tokens, .. } =
                generate(state, &request, &mut OfWriting(&mut heard)).unwrap();
            assert_eq!(state.tokens(), state.model.held);
            request.max_tokens -= tokens.len();
            request.resumed += tokens.len();
            request.prompt.tokens.extend(tokens);
            if finish != Finish::Paused {
                break finish;
            }
        };
        let (mut thinking, mut answer) = (String::new(), String::new());
        for event in heard.events {
            match event {
                Event::Thinking(text) => thinking += &text,
                Event::Text(text) => answer += &text,
                _ => {}
            }
        }
        (thinking, answer, finish)
    }

    /// Checks that `thought` is cut to `kept` bytes, on both kinds of model, paused or not.
    #[track_caller]
    fn check_thinking(thought: &str, max_tokens: usize, kept: std::ops::RangeInclusive<usize>) {
        for (recurrent, stretch) in
            [(false, usize::MAX), (true, usize::MAX), (false, 40), (true, 40)]
        {
            let model = Scripted::thinking(recurrent, thought, "Yes.");
            let (thinking, answer, finish) =
                think(model, OutputMode::Thinking, max_tokens, stretch);
            let thinking = thinking.strip_suffix('\n').unwrap();
            assert_eq!((&*answer, finish), ("Yes.", Finish::Done));
            assert!(thought.starts_with(thinking) && kept.contains(&thinking.len()), "{thinking}");
        }
    }

    fn counting() -> String {
        (0..500).map(|number| format!("clause {number},")).collect()
    }

    #[test]
    fn thinking_that_loops_is_closed_and_the_answer_follows() {
        // A draft may add its few tokens before the loop is seen.
        check_thinking(&"Wait, no. ".repeat(100), 800, 210..=217);
    }

    #[test]
    fn thinking_is_closed_in_time_to_answer_within_the_limit_or_the_context() {
        check_thinking(&counting(), 611, 300..=300);
        let prompt = chat(&Scripted::new(false, ""), &[DOCUMENT, "Why?"]).tokens.len();
        let half = (1000 - prompt - "\n</think>\n\n".len()) / 2;
        check_thinking(&counting(), 5000, half..=half);
    }

    #[test]
    fn thinking_that_ends_by_itself_is_left_alone() {
        check_thinking(&format!("{}\n</think>\n\n", &counting()[..290]), 611, 290..=290);
    }

    #[test]
    fn thinking_that_the_model_opened_is_closed_too_but_raw_text_and_answers_never_are() {
        let (round, whole) = ("no. ".repeat(100), usize::MAX);
        let opened = format!("<think>{round}");
        let reply = |text, mode| think(Scripted::thinking(false, text, "Yes."), mode, 800, whole).1;

        assert_eq!(reply(&opened, OutputMode::Answer), "Yes.");
        assert_eq!(reply(&opened, OutputMode::Raw), opened);
        assert_eq!(reply(&round, OutputMode::Answer), round);
    }

    /// Checks what a model that wants to write `wanted`, and "42" once its thinking is closed, gives
    /// under `grammar`: on both kinds of model, paused or not.
    #[track_caller]
    fn check_guided(
        (wanted, output, max_tokens): (&str, OutputMode, usize),
        grammar: &Grammar,
        expected: (&str, &str, Finish),
    ) {
        for (recurrent, stretch) in [(false, usize::MAX), (true, usize::MAX), (false, 1), (true, 3)]
        {
            let mut state = State::new(Scripted::thinking(recurrent, wanted, "42"));
            let prompt = Prompt { output, ..chat(&state.model, &[QUOTED, "How many?"]) };
            let grammar = Some(grammar.clone());
            let request = Generate { max_tokens, draft: true, grammar, ..Generate::read(prompt) };
            let (thinking, answer, finish) = with_pauses(&mut state, request, stretch);
            assert_eq!((thinking.trim_end(), &*answer, finish), expected, "{recurrent} {stretch}");
        }
    }

    /// Tempts a draft to run past the end of thinking, and out of a grammar.
    const QUOTED: &str = "Let me count them.</think> It is forty-two, or 42.";

    fn regex(text: &str) -> Grammar {
        Grammar::Regex(text.into())
    }

    #[test]
    fn a_grammar_lets_through_what_meets_it_and_changes_what_does_not() {
        let schema = Grammar::Schema(json!({
            "properties": { "n": { "type": "integer" } },
            "required": ["n"],
            "type": "object",
        }));
        let lark = Grammar::Lark("start: \"a\" | \"(\" start \")\"".into());
        for (wanted, grammar, answer) in [
            ("{\"n\": 7} and more", &schema, "{\"n\": 7}"),
            ("{\"a\": \"</think><end>\"}", &Grammar::Object, "{\"a\": \"</think><end>\"}"),
            ("((a", &lark, "((a))"),
            (" 12", &regex(r" \d+"), " 12"),
            (QUOTED, &regex("Let me count the [0-9]"), "Let me count the 0"),
            ("Anything", &regex(""), ""),
        ] {
            check_guided((wanted, OutputMode::Answer, 50), grammar, ("", answer, Finish::Done));
        }
    }

    #[test]
    fn an_answer_is_cut_by_the_limit_only_if_its_grammar_could_go_on() {
        let wanted = ("1234", OutputMode::Answer, 3);
        check_guided(wanted, &regex("[0-9]{3}"), ("", "123", Finish::Done));
        check_guided(wanted, &regex("[0-9]{4}"), ("", "123", Finish::Length));
    }

    #[test]
    fn a_grammar_holds_for_the_answer_however_the_thinking_starts_and_ends() {
        let (number, opened) = (regex("[0-9]+"), format!("<think>\n{QUOTED}"));
        let counted = ("Let me count them.", "42", Finish::Done);
        // The script goes on only after a closing tag on a line of its own.
        let [closed, opened] = [QUOTED, &opened].map(|it| it.replace("</think>", "\n</think>"));
        check_guided((&closed, OutputMode::Thinking, 200), &number, counted);
        check_guided((&opened, OutputMode::Unopened, 200), &number, counted);
        check_guided(
            (QUOTED, OutputMode::Thinking, 31),
            &number,
            ("Let me cou", "42", Finish::Done),
        );
        check_guided(
            (QUOTED, OutputMode::Thinking, 200),
            &regex("[0-9]"),
            (counted.0, "4", Finish::Done),
        );
        // It would end the reply here, with no answer.
        check_guided(("Hm", OutputMode::Thinking, 17), &number, ("Hm\u{1}", "42", Finish::Done));
    }

    #[test]
    fn a_quote_under_a_grammar_still_takes_few_steps_even_with_no_stop_token() {
        let mut state = State::new(Scripted::new(false, DOCUMENT));
        state.model.traits.stop_tokens.clear();
        let prompt = chat(&state.model, &[DOCUMENT, "Quote it."]);
        let grammar = Some(regex(r"[^.]+\."));
        let request = Generate { max_tokens: 99, draft: true, grammar, ..Generate::read(prompt) };

        let reply = with_pauses(&mut state, request, usize::MAX);
        assert_eq!(reply, (String::new(), DOCUMENT.into(), Finish::Done));
        assert!(state.model.steps < DOCUMENT.len() / 2, "{}", state.model.steps);
    }

    #[test]
    fn a_bad_grammar_is_refused_before_the_prompt_is_read() {
        let mut state = State::new(Scripted::new(false, ""));
        let prompt = chat(&state.model, &[DOCUMENT, "One?"]);
        let request =
            Generate { max_tokens: 9, grammar: Some(regex("(")), ..Generate::read(prompt) };
        let refused = generate(&mut state, &request, &mut Heard::default());
        assert!(matches!(refused, Err(EngineError::Grammar(_))) && state.tokens().is_empty());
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
        let request = Generate { max_tokens: 50, draft: true, ..Generate::read(prompt) };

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
