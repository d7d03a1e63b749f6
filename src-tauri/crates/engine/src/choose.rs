//! Scoring several continuations of one prompt, which is read once.

use std::{
    cmp::Reverse,
    time::{Duration, Instant},
};

use crate::{
    Chosen, EngineError, Finish, Model, OutputMode, Prompt, Result, Score, Token,
    generate::{Listener, check, check_tokens, read},
    state::State,
    thinking,
};

pub(crate) fn choose<M: Model>(
    state: &mut State<M>,
    mut prompt: Prompt,
    options: &[Vec<Token>],
    listener: &mut impl Listener,
) -> Result<Chosen> {
    let firsts: Option<Vec<Token>> = options.iter().map(|it| it.first().copied()).collect();
    let Some(firsts) = firsts.filter(|firsts| !firsts.is_empty()) else {
        return Err(EngineError::Failed("a choice needs options, and none may be empty".into()));
    };
    // Some templates open the think tag even when thinking is off.
    if prompt.output == OutputMode::Thinking {
        prompt.tokens.extend(thinking::closing(&state.model)?);
    }
    check(state, &prompt.tokens, options.iter().map(Vec::len).max().unwrap_or(0))?;
    check_tokens(state, &options.concat())?;

    let started = Instant::now();
    let mut outcome = read(state, &prompt, true, listener)?;
    if outcome.finish != Finish::Done {
        return Ok(Chosen { outcome, scores: Vec::new() });
    }
    let mut sums = Vec::from_iter(state.model.score_next(&firsts)?.into_iter().map(f64::from));
    let (batch, mut worked) = (state.model.traits().batch, Duration::ZERO);
    for (option, sum) in options.iter().zip(&mut sums).filter(|(option, _)| option.len() > 1) {
        state.checkpoint()?;
        for (given, following) in
            option[..option.len() - 1].chunks(batch).zip(option[1..].chunks(batch))
        {
            if let Some(finish) = listener.rest(worked) {
                outcome.finish = finish;
                return Ok(Chosen { outcome, scores: Vec::new() });
            }
            let step = Instant::now();
            *sum += state.score(given, following)?.into_iter().map(f64::from).sum::<f64>();
            worked = step.elapsed();
        }
        state.rewind(&prompt.tokens)?;
    }
    if !sums.iter().all(|sum| sum.is_finite()) {
        return Err(EngineError::Model("it gave a score that is not a number".into()));
    }
    outcome.reading_seconds = started.elapsed().as_secs_f64();
    Ok(Chosen { outcome, scores: scores(options, &sums) })
}

/// Whatever starts with "Yes, in part" starts with "Yes" too, so the shorter option would always
/// win. Each keeps only the probability that no longer one has claimed.
fn scores(options: &[Vec<Token>], log_probabilities: &[f64]) -> Vec<Score> {
    let largest = log_probabilities.iter().copied().fold(f64::MIN, f64::max);
    let mut longest_first = Vec::from_iter(0..options.len());
    longest_first.sort_by_key(|&at| Reverse(options[at].len()));
    let mut kept = vec![0.0; options.len()];
    for at in longest_first {
        let longer = options.iter().zip(&kept).filter(|(it, _)| it.starts_with(&options[at]));
        let claimed: f64 = longer.map(|(_, kept)| kept).sum();
        kept[at] = ((log_probabilities[at] - largest).exp() - claimed).max(0.0);
    }
    let total: f64 = kept.iter().sum();
    let score = |(&log_probability, kept)| Score { log_probability, share: kept / total };
    log_probabilities.iter().zip(kept).map(score).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scripted::{Heard, Scripted, chat};

    const TURNS: [&str; 2] = ["A lease of some length.", "May we sublet?"];
    const OPTIONS: [&str; 3] = ["Only with consent", "Y", "No"];

    fn run(
        state: &mut State<Scripted>,
        prompt: &Prompt,
        options: &[&str],
        mut heard: Heard,
    ) -> Result<Chosen> {
        let options = Vec::from_iter(options.iter().map(|it| state.model.encode(it).unwrap()));
        let chosen = choose(state, prompt.clone(), &options, &mut heard);
        assert_eq!(state.tokens(), state.model.held);
        chosen
    }

    #[test]
    fn the_prompt_is_evaluated_once_and_each_option_scored_from_its_end() {
        for recurrent in [false, true] {
            let mut state = State::new(Scripted::new(recurrent, ""));
            let prompt = chat(&state.model, &TURNS);
            let chosen = run(&mut state, &prompt, &OPTIONS, Heard::default()).unwrap();

            for (option, score) in OPTIONS.iter().zip(chosen.scores) {
                let expected: f64 = option.bytes().map(|byte| -f64::from(byte).ln()).sum();
                assert!((score.log_probability - expected).abs() < 1e-4, "{option}");
            }
            let all_but_the_last = OPTIONS.concat().len() - OPTIONS.len();
            assert_eq!(state.model.evaluated, prompt.tokens.len() + all_but_the_last);
            assert_eq!(state.tokens(), prompt.tokens);
        }
    }

    #[test]
    fn a_pause_among_the_options_gives_no_scores_and_keeps_what_was_read() {
        let mut state = State::new(Scripted::new(true, ""));
        let prompt = chat(&state.model, &TURNS);
        let whole = run(&mut state, &prompt, &OPTIONS, Heard::default()).unwrap();

        // The header takes two batches, and so three reports of progress.
        let pausing = Heard { pause_after: Some(3), ..Heard::default() };
        let paused = run(&mut state, &prompt, &OPTIONS, pausing).unwrap();
        assert_eq!((paused.outcome.finish, paused.scores), (Finish::Paused, Vec::new()));
        assert_eq!(state.tokens(), prompt.tokens);

        let again = run(&mut state, &prompt, &OPTIONS, Heard::default()).unwrap();
        assert_eq!((again.outcome.reused_tokens, again.scores), (prompt.settled, whole.scores));
    }

    #[test]
    fn thinking_that_the_template_opened_is_closed_first() {
        let mut state = State::new(Scripted::new(false, ""));
        let prompt = Prompt { output: OutputMode::Thinking, ..chat(&state.model, &TURNS) };
        run(&mut state, &prompt, &OPTIONS, Heard::default()).unwrap();
        assert!(state.model.text(state.tokens()).ends_with("assistant:\n</think>\n\n"));
    }

    #[test]
    fn options_that_are_missing_empty_or_too_long_are_refused_before_any_reading() {
        let mut state = State::new(Scripted::new(false, ""));
        let prompt = chat(&state.model, &TURNS);
        for options in [&[][..], &["Yes", ""], &["Yes", &"long".repeat(240)]] {
            assert!(run(&mut state, &prompt, options, Heard::default()).is_err());
        }
        assert_eq!(state.model.evaluated, 0);
    }

    #[test]
    fn an_option_that_starts_another_keeps_only_the_rest_of_its_probability() {
        let options = [vec![1], vec![1, 2], vec![1, 2, 3], vec![4], vec![4]];
        let tiny = [0.4, 0.3, 0.05, 0.1, 0.1].map(|chance: f64| chance.ln() - 900.0);
        for (score, share) in scores(&options, &tiny).iter().zip([0.2, 0.5, 0.1, 0.2, 0.0]) {
            assert!((score.share - share).abs() < 1e-9, "{score:?}");
        }
    }
}
