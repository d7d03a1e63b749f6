//! What one command stores, the next one finds.

use serde_json::json;

use crate::support::{Desk, assert_mentions};

#[test]
fn a_chat_is_continued_shown_exported_renamed_and_deleted() {
    let desk = Desk::new();
    let first = desk.reply(&["ask", "What is the rent, in $ or $$?", "--doc", &desk.lease()]);
    let id = first["chat"].as_str().unwrap();
    let second = desk.reply(&["ask", "Who pays it?", "--chat", id]);
    assert_eq!((&second["chat"], &second["coverage"]), (&first["chat"], &first["coverage"]));

    let shown = desk.json(&["chats", "show", id]);
    let messages: Vec<_> = shown["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|m| json!([m["role"], m["text"]]))
        .collect();
    let expected = json!([
        ["user", "What is the rent, in $ or $$?"],
        ["assistant", first["answer"]],
        ["user", "Who pays it?"],
        ["assistant", second["answer"]],
    ]);
    assert_eq!(json!(messages), expected);

    desk.json(&["chats", "rename", id, "Granary"]);
    assert_eq!(desk.json(&["chats", "list"])["chats"][0]["title"], "Granary");
    assert_mentions(
        &desk.text(&["chats", "export", id]),
        "# Granary\n\n## You\n\nWhat is the rent, in $ or $$?",
    );

    desk.json(&["chats", "delete", id]);
    assert_eq!(desk.json(&["chats", "list"]), json!({"chats": []}));
    assert_mentions(&desk.error(&["chats", "show", id]), "no such chat");
}

#[test]
fn a_chat_outlives_its_document() {
    let desk = Desk::new();
    let reply =
        desk.reply(&["ask", "What is the rent?", "--doc", &desk.lease(), "--read", "passages"]);
    desk.json(&["docs", "remove", "lease.pdf"]);

    assert_eq!(desk.json(&["docs", "list"]), json!({"documents": []}));
    assert_eq!(desk.json(&["search", "rent"])["hits"], json!([]));
    assert_eq!(
        desk.reply(&["ask", "And now?", "--chat", reply["chat"].as_str().unwrap()])["coverage"],
        json!([])
    );
}

#[test]
fn several_commands_can_make_and_fill_one_vault_at_once() {
    let desk = Desk::new();
    std::thread::scope(|scope| {
        for n in 0..4 {
            let desk = &desk;
            scope.spawn(move || {
                desk.json(&["docs", "add", &desk.file(&format!("{n}.txt"), format!("Note {n}"))])
            });
        }
    });
    assert_eq!(desk.json(&["docs", "list"])["documents"].as_array().unwrap().len(), 4);
}

#[test]
fn status_and_the_catalog_need_no_vault() {
    let desk = Desk::new();
    let status = desk.json(&["status"]);
    assert!(
        status["memory"]["total_bytes"].as_u64() >= status["memory"]["available_bytes"].as_u64()
    );
    assert!(status["memory"]["available_bytes"].as_u64() > Some(0));
    assert!(status.get("thermal").is_some() && status.get("battery").is_some());

    let list = desk.json(&["models", "list"]);
    let path = |id: &str| {
        list["models"].as_array().unwrap().iter().find(|model| model["id"] == id).unwrap()["path"]
            .clone()
    };
    assert!(std::path::Path::new(path("smollm2-135m").as_str().unwrap()).exists());
    assert!(path("qwen3.5-9b").is_null());
    assert!(!desk.home().exists());
}
