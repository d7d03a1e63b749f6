//! What a model is given follows its measured speed, and an answer that is cut off can go on.

use std::fs;

use serde_json::{Value, json};

use crate::{
    mock::{Mock, begun, ended, said},
    support::{Desk, QUICK, assert_mentions},
};

#[test]
fn the_speed_of_reading_is_measured_and_sizes_the_next_questions_passages() {
    let desk = Desk::new();
    desk.first_start();
    let page = |n| {
        format!("Shed {n} is let at a rent of {n}00 euros, and its tenant sweeps the yard. ")
            .repeat(9)
    };
    let file = desk.file("sheds.txt", Vec::from_iter((1..14).map(page)).join("\u{c}"));
    let given = || {
        let reply = desk.reply(&[
            "ask",
            "What rent is a shed let at?",
            "--doc",
            &file,
            "--read",
            "passages",
        ]);
        reply["stats"]["prompt_tokens"].as_u64().unwrap()
    };
    let path = desk.home().join("speeds.json");
    let kept = || serde_json::from_slice::<Value>(&fs::read(&path).unwrap()).unwrap();
    let pretend = |reading: f64| {
        let mut all = kept();
        all.as_object_mut().unwrap().values_mut().for_each(|it| it["reading"] = json!(reading));
        fs::write(&path, all.to_string()).unwrap();
    };
    given();
    pretend(0.001);
    let slow = given();
    pretend(1e9);
    assert!(given() > 2 * slow, "{slow}");
}

#[test]
fn a_cut_answer_goes_on_in_the_same_message_from_its_last_whole_sentence() {
    let desk = Desk::new();
    let server = Mock::new(|request| match request["messages"].as_array().unwrap().len() {
        2 => begun("content", "Either party may terminate. The notice is") + &ended("length", None),
        _ => said("The notice is 90 days."),
    });
    let cut = server.reply(&desk, &["ask", "How does it end?", "--doc", &desk.lease()]);
    let chat = cut["chat"].as_str().unwrap();
    let whole = desk.json(&["chats", "continue", chat]);
    assert_eq!(whole["answer"], "Either party may terminate. The notice is 90 days.");
    assert_eq!(whole["claims"].as_array().unwrap().len(), 2);
    assert_eq!(server.requests()[1]["messages"][2]["content"], "Either party may terminate.");
    assert_eq!(desk.json(&["chats", "show", chat])["messages"].as_array().unwrap().len(), 2);
    assert_mentions(&desk.error(&["chats", "continue", chat]), "no unfinished answer");
}

#[test]
fn a_local_model_goes_on_too() {
    let desk = Desk::new();
    let cut = desk.reply(&["ask", "Tell a long story about a lighthouse."]);
    let go_on = [&["chats", "continue", cut["chat"].as_str().unwrap()], &QUICK[..]].concat();
    let [cut, more] =
        [&cut, &desk.json(&go_on)].map(|it| it["answer"].as_str().unwrap().to_owned());
    assert!(more.len() > cut.len() && more.starts_with(&cut[..20]), "{cut} | {more}");
}

#[test]
fn a_question_that_matches_weakly_is_searched_again_in_the_models_words() {
    let desk = Desk::new();
    let server = Mock::new(|request| match request.to_string().contains("You help to search") {
        true => said("Who repairs the zinc gutters?"),
        false => said("The landlord repairs the zinc gutters."),
    });
    let file =
        desk.file("deed.txt", "Mira rents the shed.\u{c}The landlord repairs the zinc gutters.");
    let ask = [
        "ask",
        "whose job is drippy stuff overhead?",
        "--doc",
        &file,
        "--read",
        "passages",
        "--server",
        &server.url,
    ];
    let reply = desk.json(&ask);
    assert_eq!(server.requests().len(), 2);
    assert_mentions(&reply["citations"][0]["quote"].to_string(), "zinc gutters");
}
