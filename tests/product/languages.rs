//! Documents and questions in other languages, with the real search models and a scripted server.

use serde_json::{Value, json};

use crate::{
    mock::Mock,
    support::{Desk, assert_holds, assert_mentions, succeeds},
};

/// The second page of each is about the rent.
const LEASES: [(&str, [&str; 3]); 4] = [
    (
        "Wie viel muss ich monatlich zahlen?",
        [
            "Der Vermieter hält das Dach und die Fenster in Ordnung.",
            "Der Mieter zahlt ab dem 3. März 2031 eine Miete von 1.200,50 Euro im Monat.",
            "Hunde und Katzen sind in der Wohnung nicht erlaubt.",
        ],
    ),
    (
        "Сколько нужно платить каждый месяц?",
        [
            "Владелец чинит крышу и окна за свой счет.",
            "Арендная плата составляет 1 200,50 евро в месяц.",
            "Держать собак и кошек в квартире нельзя.",
        ],
    ),
    (
        "每个月要付多少钱？",
        ["房东负责修理屋顶和窗户。", "租金为每月1200欧元。", "不得在房内饲养猫狗。"],
    ),
    (
        "كم يجب أن أدفع كل شهر؟",
        [
            "يتولى المالك إصلاح السقف والنوافذ.",
            "يبلغ الإيجار ١٢٠٠ يورو في الشهر.",
            "لا يسمح بتربية الكلاب والقطط في الشقة.",
        ],
    ),
];

fn lease(desk: &Desk, at: usize) -> String {
    desk.file(&format!("{at}.txt"), LEASES[at].1.join("\u{c}"))
}

/// With the prompt's last turn.
fn answer(desk: &Desk, file: &str, question: &str, reply: &str) -> (Value, String) {
    let server = Mock::saying(reply);
    let ask = ["ask", question, "--doc", file, "--server", &server.url, "--json"];
    let answer = serde_json::from_str(&succeeds(&mut desk.command(&ask))).unwrap();
    let messages = server.requests().remove(0)["messages"].take();
    (answer, messages.as_array().unwrap().last().unwrap()["content"].as_str().unwrap().into())
}

#[test]
fn a_page_is_found_in_its_own_language_and_in_english() {
    let desk = Desk::new();
    for (at, (question, _)) in LEASES.iter().enumerate() {
        for question in [question, "How much is the monthly rent?"] {
            let found = desk.json(&["search", question, "--doc", &lease(&desk, at)]);
            assert_eq!(found["hits"][0]["page"], 2, "{question} in {at}");
        }
    }
    let all = desk.json(&["docs", "list"]);
    let languages =
        Vec::from_iter(all["documents"].as_array().unwrap().iter().map(|it| &it["language"]));
    assert_eq!(languages, ["Arabic", "Chinese", "Russian", "German"]);
}

#[test]
fn a_german_reply_has_its_words_and_figures_checked_and_no_noun_taken_for_a_name() {
    let desk = Desk::new();
    let (file, question) = (lease(&desk, 0), "Wie hoch ist die Miete?");
    let said = "Die Miete beträgt ab dem 03.03.2031 im Monat 1 200,50 Euro. Der Mieter zahlt eine Miete von 1.300 Euro im Monat.";
    let (reply, prompt) = answer(&desk, &file, question, said);
    assert!(prompt.ends_with("Answer in German."), "{prompt}");
    assert_holds(
        &reply["claims"][0],
        &json!({"verdict": "words_found", "supported": false, "doubts": []}),
    );
    assert_holds(
        &reply["claims"][1]["doubts"][0],
        &json!({"text": "1.300", "instead": "1.200,50 Euro"}),
    );

    let (reply, _) =
        answer(&desk, &file, "Wie hoch ist die Kaution?", "Der Text macht dazu keine Angaben.");
    assert_holds(&reply, &json!({"found": false, "claims": []}));
}

#[test]
fn an_english_reply_quotes_the_documents_language_and_a_wrong_figure_shows() {
    let desk = Desk::new();
    for at in [2, 3] {
        let said = "The rent is 1,200 euros a month. The monthly rent is 900 euros.";
        let (reply, prompt) = answer(&desk, &lease(&desk, at), "What is the rent?", said);
        assert!(prompt.ends_with("Answer in English."), "{prompt}");
        assert_holds(&reply["citations"][0], &json!({"page": 2, "quote": LEASES[at].1[1]}));
        assert_holds(&reply["claims"][0], &json!({"verdict": "unsure", "doubts": []}));
        assert_eq!(reply["claims"][1]["doubts"][0]["text"], "900");
        assert_mentions(&reply["notes"].to_string(), "only figures and dates were checked");
    }
}
