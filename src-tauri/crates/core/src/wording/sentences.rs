//! Fixed sentences that both the window and the commands say.

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Sentences {
    pub backup_is_written: &'static str,
    pub draft_request: &'static str,
    pub earlier_backups_open: &'static str,
    pub keep_code_apart: &'static str,
    pub old_code_is_void: &'static str,
    pub other_kind: &'static str,
    pub passphrases_differ: &'static str,
    pub timeline_request: &'static str,
    pub weights_are_not_encrypted: &'static str,
    pub when_carrel_connects: &'static str,
}

pub const SENTENCES: Sentences = Sentences {
    backup_is_written: "The backup is written. It opens with your passphrase or recovery code as they are now.",
    draft_request: "Check this draft",
    earlier_backups_open: "Earlier backups still open by themselves, so make a new one and delete those.",
    keep_code_apart: "It opens your vault, so keep it away from the computer that holds the vault.",
    old_code_is_void: "The old code no longer opens this vault.",
    other_kind: carrel_answer::OTHER_KIND,
    passphrases_differ: "The two passphrases differ.",
    timeline_request: "Make a timeline",
    weights_are_not_encrypted: "The text shapes the new model's weights, which are not encrypted. Use nothing confidential.",
    when_carrel_connects: "Carrel connects only to download a model, and for a chat or a table that is set to use your server.",
};
