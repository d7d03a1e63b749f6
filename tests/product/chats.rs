//! What one command stores, the next one finds.

use carrel_core::{Chat, Job, Message, Reading};
use serde_json::json;

use crate::support::{Desk, QUICK, assert_mentions, quick};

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

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_and_a_retry_keep_the_earlier_versions_and_the_model_sees_only_its_own() {
    let desk = Desk::new();
    let (carrel, options, job) = (desk.core().await, quick(), Job::silent());
    let chat = &carrel.chats.create(&[]).unwrap().id;
    let first =
        carrel.replies.ask(chat, "Name a colour.", Reading::Auto, &options, &job).await.unwrap();
    let second =
        carrel.replies.ask(chat, "Name a fruit.", Reading::Auto, &options, &job).await.unwrap();

    let retried = carrel.replies.retry_reply(chat, first.id, &options, &job).await.unwrap();
    let edited =
        carrel.replies.edit(chat, retried.id, "Name a bird.", &options, &job).await.unwrap();
    let prompt = |reply: &Message| reply.details.stats.as_ref().unwrap().prompt_tokens;
    assert_eq!([prompt(&retried), prompt(&edited)], [prompt(&first); 2]);
    assert_eq!(edited.versions, [first.id, retried.id, edited.id]);
    let texts = |chat: Chat| Vec::from_iter(chat.messages.into_iter().map(|it| it.text));
    assert_eq!(texts(carrel.chats.get(chat).unwrap()), ["Name a bird.", &edited.text]);

    let hit = carrel
        .chats
        .search("name fruits", None)
        .unwrap()
        .into_iter()
        .find(|it| it.text == "Name a fruit.")
        .unwrap();
    assert_eq!(
        texts(carrel.chats.show_message(chat, hit.message).unwrap()),
        ["Name a colour.", &first.text, "Name a fruit.", &second.text]
    );
}

#[test]
fn a_chat_keeps_its_instructions_and_its_model() {
    let desk = Desk::new();
    let tokens = |reply: &serde_json::Value| reply["stats"]["prompt_tokens"].as_u64().unwrap();
    let (lease, instructions) =
        (desk.lease(), "Answer as a pirate would, in rhyme, and end with the word ahoy.");
    let plain = desk.reply(&["ask", "Who pays?", "--doc", &lease]);
    let instructed =
        desk.reply(&["ask", "Who pays?", "--doc", &lease, "--instructions", instructions]);
    assert!(tokens(&instructed) > tokens(&plain) + 12);
    assert!(
        instructed["stats"]["reused_tokens"].as_u64() > Some(50),
        "the document's snapshot is still shared"
    );

    let id = instructed["chat"].as_str().unwrap();
    assert_mentions(&desk.error(&["chats", "set", id, "--model", "qwen3.5-9b"]), "not installed");
    assert_eq!(
        desk.json(&["chats", "set", id, "--model", "smollm2-135m-f16"])["instructions"],
        instructions
    );
    assert_eq!(
        desk.json(&["ask", "When?", "--chat", id, "--max-tokens", "4"])["stats"]["model"],
        "smollm2-135m-f16"
    );
}

#[test]
fn each_export_has_the_quotes_with_their_files_and_pages() {
    let desk = Desk::new();
    let reply = desk.reply(&[
        "ask",
        "Is the rent 1,200 euros, or <b>$5</b> to $9?",
        "--doc",
        &desk.lease(),
    ]);
    let (id, citation) = (reply["chat"].as_str().unwrap(), &reply["citations"][0]);
    let export = |format| desk.text(&["chats", "export", id, "--format", format]);
    for text in ["markdown", "html"].map(export) {
        assert_mentions(&text, citation["quote"].as_str().unwrap());
        assert_mentions(&text, &format!("lease.pdf, p. {}", citation["page"]));
    }
    assert_mentions(&export("html"), "&lt;b&gt;$5&lt;/b&gt; to $9?");
    let exported: serde_json::Value = serde_json::from_str(&export("json")).unwrap();
    assert_eq!(exported["messages"][1]["citations"], reply["citations"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_temporary_chat_changes_no_byte_of_the_vault() {
    let desk = Desk::new();
    desk.reply(&["ask", "What is the rent?", "--doc", &desk.lease(), "--temporary"]);
    assert!(!desk.home().exists());

    let (carrel, job) = (desk.core().await, Job::silent());
    let lease = carrel.library.add_document(desk.lease().as_ref(), None, &job).await.unwrap();
    // From another process: closing a file here would drop SQLite's locks on it.
    let stored = || {
        crate::support::succeeds(
            desk.isolated("sh").args(["-c", "cd \"$CARREL_HOME\" && cksum *.db*"]),
        )
    };
    let before = stored();
    carrel.vault.begin_temporary_chat(&[lease]).await.unwrap();
    let chat = carrel.chats.left_off().unwrap().chat.unwrap().id;
    let note = carrel
        .library
        .add_document(desk.file("note.txt", "The key is under the mat.").as_ref(), None, &job)
        .await
        .unwrap();
    carrel.chats.attach(&chat, &note).unwrap();
    let reply = carrel
        .replies
        .ask(&chat, "What is the rent?", Reading::Passages, &quick(), &job)
        .await
        .unwrap();
    assert!(reply.details.coverage[0].read.contains(&2));
    carrel.vault.end_temporary_chat().await.unwrap();

    assert_eq!(stored(), before);
    assert!(carrel.chats.get(&chat).is_err() && carrel.library.documents().unwrap().len() == 1);
}

#[test]
fn a_chat_longer_than_the_context_goes_on_and_says_what_is_left_out() {
    let desk = Desk::new();
    let question = format!("{}Name a colour.", "This is padding, and nothing more. ".repeat(15));
    let id = desk.reply(&["ask", &question, "--context", "512"])["chat"].take();
    let next =
        [&["ask", &question, "--context", "512", "--chat", id.as_str().unwrap()][..], &QUICK]
            .concat();
    let said = [(); 3].map(|()| desk.text(&next));
    assert_mentions(&said[2], "The model no longer sees the first");
}
