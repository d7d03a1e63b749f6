//! What someone who has the key finds in the files after a deletion.

use std::fs;

use aes_gcm::aes::{
    Aes256,
    cipher::{BlockCipherDecrypt, KeyInit},
};

use crate::{
    Owners, Span, Vault, database, documents::tests::document, keys::Key,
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

#[test]
fn a_deleted_document_and_its_chats_leave_no_trace_even_with_the_key() {
    let (folder, vault, _) = new_vault();
    let long = "On the coast of zanzibar. ".repeat(2000);
    let kept = vault.add_document(&document("kept.txt", &["about madagascar"])).unwrap();
    let id = vault.add_document(&document("zanzibar.txt", &["about zanzibar", &long])).unwrap().id;
    vault.set_note(&id, "a prompt", "on zanzibar").unwrap();
    let chats = [(); 2].map(|()| vault.create_chat(&[id.clone(), kept.id.clone()]).unwrap());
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
    let span = Span { model: "zanzibar", tokens: &[1, 2], start: 0 };
    let owners = Owners { chat: None, documents: vec![id.clone()] };
    vault.keep_snapshot(span, vault.write_snapshot(span).unwrap(), &owners, u64::MAX).unwrap();
    let holds =
        |word: &str| decrypted(&vault).windows(word.len()).any(|bytes| bytes == word.as_bytes());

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
