//! `timeline`.

use serde_json::json;

use crate::{
    fixtures::pdf,
    support::{Desk, assert_holds, assert_mentions},
};

#[test]
fn a_collections_events_are_in_order_each_with_its_page_and_need_no_model() {
    let desk = Desk::new();
    let lease = pdf(&["The lease ends on 30 April 2031.", "It was signed on May 2, 2029."]);
    let letter = "The roof was mended on 04/05/2030. The rent rose in January 2030.";
    let files = [desk.file("lease.pdf", lease), desk.file("letter.txt", letter)];
    desk.text(&["collections", "create", "Mill"]);
    desk.text(&["docs", "add", &files[0], &files[1], "--collection", "Mill"]);

    let reply = desk.json(&["timeline", "--collection", "Mill", "--quotes"]);

    let events = json!([
        {"date": "2029-05-02", "written": "May 2, 2029", "citation": 0},
        {"date": "2030-01"},
        {"date": "2031-04-30"},
        {"date": null, "written": "04/05/2030"},
    ]);
    let citations =
        json!([{"page": 2}, {"file": "letter.txt"}, {"page": 1}, {"file": "letter.txt"}]);
    assert_holds(&reply, &json!({"events": events, "citations": citations, "stats": null}));

    let copy =
        desk.file("copy.txt", "The rent rose in January 2030. The rent rose in January 2030.");
    let both = desk.json(&["timeline", &files[1], &copy, "--quotes"]);
    assert_eq!(both["answer"].as_str().unwrap().matches("rent rose").count(), 1);
    assert_eq!(both["claims"][0]["citations"], json!([0, 1]));
    assert_holds(&both, &json!({"events": [{"citation": 0}, {"citation": 1}, {"date": null}]}));
    let none = desk.file("none.txt", "Nothing happened.");
    assert_mentions(&desk.text(&["timeline", &none, "--quotes"]), "No sentence has a date");
}

#[test]
fn the_model_is_asked_about_a_long_sentence_and_the_event_keeps_its_date_whatever_it_writes() {
    let desk = Desk::new();
    let long = "Having walked through the granary with the surveyor, and having found the roof, the \
        gutters, the floors and the windows in the state that the schedule describes, the tenant \
        returned all keys to the landlord on 3 May 2031 at the office in Harbour Street.";

    let reply = desk.reply(&["timeline", &desk.file("letter.txt", long)]);

    assert!(reply["stats"]["generated_tokens"].as_u64().unwrap() > 0);
    assert_mentions(reply["events"][0]["text"].as_str().unwrap(), "2031");
    assert_holds(&reply, &json!({"claims": [{"supported": true}], "citations": [{"quote": long}]}));
}
