//! What someone who has the key finds in the files after a deletion.

use std::fs;

use aes_gcm::aes::{
    Aes256,
    cipher::{BlockCipherDecrypt, KeyInit},
};

use super::*;
use carrel_text::Words;

use crate::{
    Owners, Scope, TokenRange, Unlock, Vault, database, documents::tests::document, keys::Key,
    messages::tests::exchange, vault::tests::new_vault,
};

/// Every page of `vault.db`, free ones too, decrypted without SQLite: AES-256-CBC, and then the
/// page's initialization vector and 64 bytes of HMAC.
fn decrypted(vault: &Vault) -> Vec<u8> {
    let key = Key::derive(vault.master().bytes(), "carrel vault.db");
    let cipher = Aes256::new_from_slice(key.bytes()).unwrap();
    let file = fs::read(vault.folder().unwrap().join(database::NAME)).unwrap();
    let mut plain = Vec::new();
    for page in file.chunks(4096) {
        let (blocks, _) = page.as_chunks::<16>();
        let (blocks, tail) = blocks.split_at(blocks.len() - 5);
        for (block, before) in blocks.iter().zip([&tail[0]].into_iter().chain(blocks)) {
            let mut block = (*block).into();
            cipher.decrypt_block(&mut block);
            plain.extend(block.iter().zip(before).map(|(a, b)| a ^ b));
        }
    }
    plain
}

fn holds(vault: &Vault, word: &str) -> bool {
    decrypted(vault).windows(word.len()).any(|bytes| bytes == word.as_bytes())
}

/// A document of so many passages, whose words all start with `word`.
fn add(vault: &Vault, word: &str, passages: usize) -> String {
    let pages = Vec::from_iter((0..passages).map(|n| format!("{word} {word}{}", letters(n))));
    let pages = Vec::from_iter(pages.iter().map(String::as_str));
    vault.add_document(&document(word, &pages)).unwrap().id
}

fn letters(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

fn found(vault: &Vault, word: &str) -> usize {
    vault.match_words(Words::Any(&[word.into()]), Scope::Vault, usize::MAX).unwrap().len()
}

#[test]
fn a_deleted_document_and_its_chats_leave_no_trace_even_with_the_key() {
    let (folder, vault, _) = new_vault();
    let long = "On the coast of zanzibar. ".repeat(2000);
    let kept = vault.add_document(&document("kept.txt", &["about madagascar"])).unwrap();
    let added = vault.add_document(&document("zanzibar.txt", &["about zanzibar", &long])).unwrap();
    let id = added.id.clone();
    vault.set_summary_note(&id, "a prompt", "on zanzibar").unwrap();
    let chats = [(); 2].map(|()| vault.create_chat(&[added.clone(), kept.clone()]).unwrap());
    for chat in &chats {
        let first = vault.add_exchange(chat, None, exchange("Is it zanzibar?", &long)).unwrap();
        vault.update_message(first, &exchange("", "It is zanzibar.")[1]).unwrap();
        vault
            .add_exchange(chat, Some(first), exchange("Is it zanzibar, though?", "Yes, zanzibar."))
            .unwrap();
        vault
            .set_chat_title(chat, "zanzibar")
            .and(vault.set_chat_draft(chat, "And zanzibar"))
            .unwrap();
    }
    let span = TokenRange { model: "zanzibar", tokens: &[1, 2], start: 0 };
    let owners = Owners { chat: None, documents: vec![id.clone()] };
    vault.keep_snapshot(span, vault.write_snapshot(span).unwrap(), &owners, u64::MAX).unwrap();
    let holds = |word: &str| holds(&vault, word);

    vault.purge().unwrap();
    assert!(holds("anzibar") && folder.path().join("cache.db").exists());
    vault.remove_document(&id).unwrap();
    assert_eq!(vault.messages(&chats[0]).unwrap().len(), 2);
    vault.delete_chat(&chats[0]).unwrap();
    vault.set_chat_discarded(&chats[1], true).and(vault.delete_discarded(0)).unwrap();

    assert!(!holds("anzibar") && !holds(&id) && holds("madagascar"));
    assert_eq!(fs::metadata(folder.path().join("vault.db-wal")).unwrap().len(), 0);
    assert!(!folder.path().join("cache.db").exists());
}

#[test]
fn a_small_document_and_a_large_one_both_leave_no_word_and_give_their_space_back() {
    let (folder, vault, _) = new_vault();
    let size = || fs::metadata(folder.path().join(database::NAME)).unwrap().len();
    add(&vault, "madagascar", 700);
    let documents = [("zanzibar", 2), ("timbuktu", 3000)].map(|(it, n)| (it, add(&vault, it, n)));
    vault.purge().unwrap();
    let before = size();
    for (word, id) in documents {
        assert!(holds(&vault, &word[1..]));
        vault.remove_document(&id).unwrap();
        assert!(!holds(&vault, &word[1..]), "{word}");
    }
    assert!(found(&vault, "madagascar") == 700 && size() < before / 2);
    tell_index(&vault.db(), "integrity-check", 0).unwrap();
}

#[test]
fn others_write_between_the_steps_and_a_deletion_that_was_cut_off_is_finished_later() {
    let (folder, vault, code) = new_vault();
    let other = Vault::open(folder.path(), Unlock::Secret(&code)).unwrap();
    let id = add(&vault, "zanzibar", 3000);
    let left = || {
        other
            .db()
            .query_row("SELECT count(*) FROM passages", [], |row| row.get::<_, u32>(0))
            .unwrap()
    };
    let mut counts = Vec::new();
    std::thread::scope(|scope| {
        let deleting = scope.spawn(|| vault.remove_document(&id).unwrap());
        while !deleting.is_finished() {
            other.set_setting("a reply", &counts.len().to_string()).unwrap();
            counts.push(left());
            std::thread::sleep(database::POLL);
        }
    });
    assert!(counts.iter().any(|count| (1..3000).contains(count)), "{counts:?}");

    let id = add(&vault, "timbuktu", 3000);
    doom_document(&vault.db(), &id).unwrap();
    assert!(found(&other, "timbuktu") == 0 && other.set_document_discarded(&id, false).is_err());
    other.delete_discarded(60).unwrap();
    assert!(!holds(&vault, "imbuktu"));
}

#[test]
fn a_discarded_document_is_nowhere_until_it_comes_back_with_its_rows() {
    let vault = Vault::in_memory().unwrap();
    let added = [vault.add_document(&document("a", &["zanzibar"])).unwrap()];
    let (chat, matter) =
        (vault.create_chat(&added).unwrap(), vault.create_collection("M").unwrap());
    vault.add_to_collection(&matter, &added).unwrap();
    let review =
        vault.create_review(crate::NewReview { documents: &added, ..Default::default() }).unwrap();
    let places = || {
        [
            vault.documents().unwrap().len(),
            vault.chat_documents(&chat).unwrap().len(),
            vault.collection(&matter).unwrap().documents.len(),
            vault.review(&review).unwrap().lines.len(),
            found(&vault, "zanzibar"),
        ]
    };
    vault.set_document_discarded(&added[0].id, true).and(vault.delete_discarded(60)).unwrap();
    assert_eq!(places(), [0; 5]);
    vault.set_document_discarded(&added[0].id, false).unwrap();
    assert_eq!(places(), [1; 5]);

    // Added again, it is a new document.
    vault.set_document_discarded(&added[0].id, true).unwrap();
    vault.add_document(&document("a", &["zanzibar"])).and(vault.delete_discarded(60)).unwrap();
    assert_eq!(places(), [1, 0, 0, 0, 1]);
}

#[test]
fn no_reading_of_a_removed_document_leaves_a_trace() {
    let (_folder, vault, _) = new_vault();
    add(&vault, "madagascar", 300);
    let id = add(&vault, "zanzibar", 1);
    vault.replace_reading(&id, 0, &document("", &["tanganyika"]).content).unwrap();
    vault.stage(&id, &document("", &["kilimanjaro"]).content).unwrap();

    vault.remove_document(&id).unwrap();
    // The index stores only how a word differs from the one before it.
    assert_eq!(["nzibar", "nganyika", "limanjaro"].map(|it| holds(&vault, it)), [false; 3]);
    assert_eq!(found(&vault, "madagascar"), 300);
}
