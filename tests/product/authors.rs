//! Choosing and writing to a grammar as a task does it: by the test model here, or on a server.

use std::sync::Arc;

use carrel_answer::{
    Author, Choosing, Chosen, Finish, Grammar, Heard, Prompt, Role, Turn, Writing,
};
use carrel_core::{Carrel, ErrorCode, Job, Options, Result};
use carrel_engine::CancellationToken;
use carrel_runtime::{LocalAuthor, Remote, RemoteAuthor, Server};
use carrel_vault::Vault;
use serde_json::{Value, json};
use tokio::sync::mpsc::unbounded_channel;

use crate::{
    mock::{Mock, begun, ended, said, status},
    network::llama_server,
    support::{Desk, assert_mentions, quick},
};

const CITIES: [&str; 3] = ["Berlin", "Paris", "Buenos Aires"];

fn turns() -> Vec<Turn> {
    vec![Turn::new(Role::User, "What is the capital of France?")]
}

async fn choose(author: &mut impl Author, stop: &CancellationToken) -> Result<Chosen> {
    let choosing = Choosing { turns: &turns(), options: &CITIES.map(String::from), stop };
    author.choose(choosing, unbounded_channel().0).await
}

async fn write(
    author: &mut impl Author,
    grammar: &Grammar,
    max_tokens: usize,
) -> Result<(String, Finish)> {
    let (prompt, stop) = (&Prompt::without_thinking(turns()), &CancellationToken::new());
    let (sender, mut heard) = unbounded_channel();
    let writing = Writing { prompt, max_tokens, grammar: Some(grammar), stop };
    let (finish, mut answer) = (author.write(writing, sender).await?.finish, String::new());
    while let Some(heard) = heard.recv().await {
        if let Heard::Text(text) = heard {
            answer += &text;
        }
    }
    Ok((answer, finish))
}

fn vault() -> Arc<Vault> {
    Arc::new(Vault::in_memory().unwrap())
}

fn remote(carrel: &Carrel, vault: &Arc<Vault>, url: &str) -> RemoteAuthor {
    let gate = carrel.runtime.home.gate_for_chats(vault, &Job::silent());
    let remote = Remote::new(url, Some("sesame".into()), gate).unwrap();
    RemoteAuthor::new(
        Server { url: url.into(), model: "any".into(), context: 2048 },
        remote,
        quick(),
    )
}

/// What every author of the test model must do.
async fn check(author: &mut impl Author) {
    let Chosen { index, shares, shortfall } =
        choose(author, &CancellationToken::new()).await.unwrap();
    let shares = shares.unwrap();
    assert_eq!((CITIES[index], shortfall), ("Paris", None));
    assert!(shares[index] > 0.5 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6, "{shares:?}");

    let schema = Grammar::Schema(json!({
        "type": "object",
        "properties": { "capital": { "type": "string", "maxLength": 12 } },
        "required": ["capital"],
        "additionalProperties": false,
    }));
    let (answer, finish) = write(author, &schema, 60).await.unwrap();
    let answer: Value = serde_json::from_str(&answer).unwrap();
    assert!(finish == Finish::Done && answer["capital"].is_string(), "{answer}");
    assert_eq!(write(author, &schema, 3).await.unwrap().1, Finish::Length);
}

#[tokio::test]
async fn a_model_here_chooses_and_writes_to_a_grammar_and_a_stop_or_a_bad_grammar_does_no_harm() {
    let desk = Desk::new();
    let (runtime, options) =
        (desk.core().await.runtime, Options { context: Some(1024), ..quick() });
    let mut author = LocalAuthor::new(runtime, vault(), None, options, Job::silent());

    let stopped = CancellationToken::new();
    stopped.cancel();
    assert_eq!(choose(&mut author, &stopped).await.unwrap_err().code, ErrorCode::Stopped);
    let refused = write(&mut author, &Grammar::Regex("(".into()), 9).await.unwrap_err();
    assert_mentions(&refused.message, "unclosed group");
    check(&mut author).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_choice_waits_out_a_pause_and_then_goes_on() {
    let desk = Desk::new();
    let (runtime, options) =
        (desk.core().await.runtime, Options { context: Some(1024), ..quick() });
    let governor = runtime.governor.clone();
    let job = Job::new(move |update| {
        if matches!(update, carrel_core::Update::Progress { label, .. } if label == "Paused") {
            governor.set_overridden(true);
        }
    });
    let mut author = LocalAuthor::new(runtime.clone(), vault(), None, options, job);
    author.traits().await.unwrap();

    for (file, reading) in
        [("name", "coretemp"), ("temp1_crit", "105000"), ("temp1_input", "104000")]
    {
        let file = format!("sys/class/hwmon/hwmon0/{file}");
        crate::machine::record(&desk.path("sensors"), &file, reading);
    }
    let choosing = async {
        runtime.governor.until(|now| now.percent == 0).await;
        choose(&mut author, &CancellationToken::new()).await.unwrap()
    };
    let chosen = tokio::select! { never = runtime.govern(None) => match never {}, chosen = choosing => chosen };
    assert!(CITIES[chosen.index] == "Paris" && runtime.governor.now().overridden, "{chosen:?}");
}

#[tokio::test]
async fn a_real_llama_server_chooses_and_writes_to_a_schema_and_refuses_a_regex() {
    let desk = Desk::new();
    let ((_server, address), vault) = (llama_server(&desk, crate::support::MODEL, 1), vault());
    let mut author = remote(&desk.core().await, &vault, &format!("http://{address}"));
    check(&mut author).await;
    let refused = write(&mut author, &Grammar::Regex("[0-9]".into()), 9).await.unwrap_err();
    assert_mentions(&refused.message, "response_format");
}

#[tokio::test]
async fn a_server_that_takes_less_still_chooses_and_one_that_ignores_the_form_is_found_out() {
    let desk = Desk::new();
    let (carrel, vault, stop) = (desk.core().await, vault(), CancellationToken::new());
    let author = |mock: &Mock| remote(&carrel, &vault, &mock.url);

    let strict = Mock::new(|request| {
        match ["reasoning_effort", "logprobs"].into_iter().find(|it| request.get(it).is_some()) {
            Some(field) => status(400, &format!("unknown field {field}")),
            None => said("{\"answer\": \"Buenos Aires\"}"),
        }
    });
    let chosen = choose(&mut author(&strict), &stop).await;
    assert_eq!(chosen, Ok(Chosen { index: 2, shares: None, shortfall: None }));
    let [_, _, last] = &strict.requests()[..] else { panic!("{:?}", strict.requests()) };
    let schema = &last["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["properties"]["answer"]["enum"], json!(CITIES));

    let chatty = Mock::saying("It is Paris.");
    let refused = choose(&mut author(&chatty), &stop).await.unwrap_err();
    assert_mentions(&refused.message, "chose none of the options");
    for grammar in [Grammar::Object, Grammar::Regex("[A-Z][a-z]+".into())] {
        let refused = write(&mut author(&chatty), &grammar, 20).await.unwrap_err();
        assert_mentions(&refused.message, "did not keep to the form");
    }
    assert_eq!(chatty.requests()[1]["response_format"], json!({ "type": "json_object" }));

    let tagged = "{\"tag\": \"</think>\"}";
    let thinker = Mock::new(move |_| {
        let answer = json!({ "choices": [{ "delta": { "content": tagged } }] });
        begun("reasoning_content", "Hm.") + &format!("data: {answer}\n\n") + &ended("stop", None)
    });
    let written = write(&mut author(&thinker), &Grammar::Object, 20).await;
    assert_eq!(written, Ok((tagged.into(), Finish::Done)));

    let stopping = stop.clone();
    let hanging = Mock::new(move |_| {
        stopping.cancel();
        begun("content", "{")
    });
    assert_eq!(choose(&mut author(&hanging), &stop).await.unwrap_err().code, ErrorCode::Stopped);
}
