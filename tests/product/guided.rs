//! Choosing among options, and answers held to a grammar, on dense and hybrid models in both engines.

use carrel_core::EngineKind::{self, Llama, Mlx};
use carrel_engine::{
    CancellationToken, Choose, Engine, Event, Finish, Generate, Grammar, Input, Outcome, Prompt,
    Role, Sampling, Token, Turn,
};
use serde_json::{Value, json};

use crate::{
    mlx::{import, reference},
    qwen::{chat_model, start},
    support::Desk,
};

const QUESTION: &str = "The tenant may sublet with the landlord's consent. May we sublet?";

async fn prompt(engine: &mut Engine, question: &str, thinking: bool) -> Prompt {
    let turns = vec![Turn::new(Role::User, question)];
    engine.tokenize(Input::Chat { turns, thinking }).await.unwrap()
}

/// The logarithm of the probability of all of `tokens` but the first, read from an empty state.
async fn from_scratch(engine: &mut Engine, tokens: Vec<Token>) -> f64 {
    let scored = (tokens.len() - 1) as f64;
    -scored * engine.perplexity(tokens, 64, &CancellationToken::new(), drop).await.unwrap().ln()
}

async fn check_choosing(engine: &mut Engine) {
    let prompt = prompt(engine, QUESTION, false).await;
    let options =
        ["Only with consent", "Y", "No, never", "Only in writing", "租"].map(String::from);
    let request = Choose { prompt: prompt.clone(), options: options.to_vec() };
    let stop = CancellationToken::new();
    let first = engine.choose(request.clone(), &stop, drop).await.unwrap();
    assert_eq!(first.outcome.evaluated_tokens, prompt.tokens.len());
    assert_eq!(engine.reusable(&prompt.tokens).await.unwrap(), prompt.tokens.len());
    let again = engine.choose(request, &stop, drop).await.unwrap();
    assert!(again.outcome.reused_tokens >= prompt.settled, "{again:?}");

    let of_prompt = from_scratch(engine, prompt.tokens.clone()).await;
    for (at, option) in options.into_iter().enumerate() {
        let tokens = engine.tokenize(Input::Raw(option)).await.unwrap().tokens;
        let expected =
            from_scratch(engine, [&prompt.tokens[..], &tokens].concat()).await - of_prompt;
        for chosen in [&first, &again] {
            let found = chosen.scores[at].log_probability;
            // llama.cpp keeps keys and values in 16 bits, and sums them by the batch.
            assert!((found - expected).abs() < 0.05, "option {at}: {found}, not {expected}");
        }
    }
}

/// The thinking and the answer.
async fn write(engine: &mut Engine, request: Generate) -> (String, String, Outcome) {
    let (mut thinking, mut answer) = (String::new(), String::new());
    let hear = |event| match event {
        Event::Thinking(text) => thinking += &text,
        Event::Text(text) => answer += &text,
        _ => {}
    };
    let outcome = engine.generate(request, &CancellationToken::new(), hear).await.unwrap();
    (thinking, answer, outcome)
}

/// Whether an answer meets its grammar, judged without llguidance.
type IsMet = fn(&str) -> bool;

/// The weights are random, so each has a bound on its length.
fn grammars() -> [(Grammar, IsMet); 3] {
    let schema = json!({
        "type": "object",
        "properties": {
            "a": { "type": "string", "maxLength": 4 },
            "b": { "type": "array", "items": { "$ref": "#/$defs/day" }, "maxItems": 2 },
        },
        "required": ["a", "b"],
        "additionalProperties": false,
        "$defs": { "day": { "type": "integer", "minimum": 1, "maximum": 31 } },
    });
    let meets_schema = |text: &str| {
        let Ok(Value::Object(fields)) = serde_json::from_str(text) else { return false };
        let is_day = |day: &Value| day.as_u64().is_some_and(|day| (1..=31).contains(&day));
        fields.len() == 2
            && fields["a"].as_str().is_some_and(|text| text.chars().count() <= 4)
            && fields["b"].as_array().is_some_and(|days| days.len() <= 2 && days.iter().all(is_day))
    };
    let is_amount =
        |text: &str| text.strip_suffix(" €").is_some_and(|it| it.parse::<u16>().is_ok());
    let quote = r#"start: "«" WORDS "»"
        WORDS: %regex { "substring_words": "may sublet with consent" }"#;
    let is_quote = |text: &str| {
        let words = text.strip_prefix('«').and_then(|rest| rest.strip_suffix('»'));
        words.is_some_and(|words| QUOTED.contains(words))
    };
    const QUOTED: &str = "may sublet with consent";
    [
        (Grammar::Schema(schema), meets_schema),
        (Grammar::Regex("[0-9]{1,4} €".into()), is_amount),
        (Grammar::Lark(quote.into()), is_quote),
    ]
}

/// Fifty replies, and so two hundred in the four tests.
async fn check_replies(engine: &mut Engine) {
    let (prompt, grammars) = (prompt(engine, "When?", false).await, grammars());
    let mut answers = std::collections::HashSet::new();
    for (seed, (grammar, is_met)) in (0..50).zip(grammars.iter().cycle()) {
        let sampling = match seed {
            0..3 => Sampling::GREEDY,
            3..9 => Sampling { temperature: 2.0, seed, ..Sampling::GREEDY },
            _ => Sampling { temperature: 1.0, top_p: 0.8, top_k: 20, presence_penalty: 1.0, seed },
        };
        let request = Generate {
            sampling,
            max_tokens: 400,
            draft: true,
            grammar: Some(grammar.clone()),
            ..Generate::read(prompt.clone())
        };
        let (_, answer, outcome) = write(engine, request).await;
        assert!(outcome.finish == Finish::Done && is_met(&answer), "seed {seed}: {answer:?}");
        answers.insert(answer);
    }

    assert!(answers.len() > 20, "{answers:?}");
}

/// The answer goes on from the middle of its grammar, as it does after a pause.
async fn check_thinking_and_resuming(engine: &mut Engine) {
    let mut request = Generate {
        max_tokens: 60,
        draft: true,
        grammar: Some(Grammar::Regex("[0-9]{3}-[0-9]{3}".into())),
        ..Generate::read(prompt(engine, "When?", true).await)
    };
    let (thinking, answer, Outcome { finish, tokens, .. }) = write(engine, request.clone()).await;
    assert!(finish == Finish::Done && thinking.contains(char::is_alphabetic), "{thinking:?}");
    assert!(answer.len() == 7 && answer.replace('-', "").parse::<u32>().is_ok(), "{answer:?}");

    // Qwen has a token for each digit.
    request.resumed = tokens.len() - 5;
    request.prompt.tokens.extend(&tokens[..request.resumed]);
    let (_, rest, outcome) = write(engine, Generate { max_tokens: 4, ..request }).await;
    assert_eq!((&*rest, outcome.finish), (&answer[2..6], Finish::Length));
}

/// Each draft here is the repeat of a stretch that the grammar fixes, and runs past its end.
async fn check_drafting(engine: &mut Engine) {
    let request = Generate {
        max_tokens: 60,
        grammar: Some(Grammar::Regex("(1234567){3}[a-z]89".into())),
        ..Generate::read(prompt(engine, "When?", false).await)
    };
    let (_, plain, _) = write(engine, request.clone()).await;
    let (_, drafted, _) = write(engine, Generate { draft: true, ..request }).await;
    assert!(plain.len() == 24 && drafted == plain, "{plain} {drafted}");
}

async fn check(kind: EngineKind, model: std::path::PathBuf, recurrent: bool) {
    let mut engine = start(kind, model).await;
    assert_eq!(engine.info().recurrent, recurrent);
    check_choosing(&mut engine).await;
    check_replies(&mut engine).await;
    check_thinking_and_resuming(&mut engine).await;
    check_drafting(&mut engine).await;
}

#[tokio::test]
async fn a_dense_model_on_llama_chooses_as_from_scratch_and_keeps_to_grammars() {
    let desk = Desk::new();
    let flags = ["--engine", "llama", "--precision", "f32"];
    let imported = import(&desk, &reference("tiny/qwen3"), &flags);
    check(Llama, imported["path"].as_str().unwrap().into(), false).await;
}

#[tokio::test]
async fn a_hybrid_model_on_llama_chooses_as_from_scratch_and_keeps_to_grammars() {
    check(Llama, chat_model(Llama), true).await;
}

#[tokio::test]
async fn a_dense_model_on_mlx_chooses_as_from_scratch_and_keeps_to_grammars() {
    check(Mlx, reference("tiny/qwen3"), false).await;
}

#[tokio::test]
async fn a_hybrid_model_on_mlx_chooses_as_from_scratch_and_keeps_to_grammars() {
    check(Mlx, reference("tiny/qwen3_5"), true).await;
}
