//! What the model was given to answer from, and what it was not.

use carrel_text::{numbered, some_of};

use crate::api::{Coverage, Message};

/// Past this many, the documents that were not read are counted instead of named.
const NAMED_UNREAD: usize = 5;

/// A line for each document.
pub fn coverage(message: &Message) -> Vec<String> {
    let all = &message.details.coverage;
    if !message.details.unknown.is_empty() {
        return vec!["The model was not asked.".into()];
    }
    if message.details.is_draft {
        let files = Vec::from_iter(all.iter().map(|one| one.file.clone()));
        return Vec::from_iter(
            (!files.is_empty()).then(|| format!("Checked against {}.", some_of(&files))),
        );
    }
    if message.details.matches.is_some() {
        return vec![
            "Each document was asked by itself, from its passages that fit the question best."
                .into(),
        ];
    }
    // A reply that ended early may have no coverage although its chat has documents.
    if all.is_empty() && message.is_finished() {
        return vec!["Plain chat: no documents were read.".into()];
    }
    let (unread, read): (Vec<_>, Vec<_>) = all.iter().partition(|one| one.read.is_empty());
    if unread.len() <= NAMED_UNREAD {
        return all.iter().map(line).collect();
    }
    let rest = format!("Read none of {} of the {} documents.", unread.len(), all.len());
    read.into_iter().map(line).chain([rest]).collect()
}

fn line(coverage: &Coverage) -> String {
    let Coverage { file, pages: total, read, excerpts, unreadable, paging, places, .. } = coverage;
    let Coverage { partial, withheld, .. } = coverage;
    let pages = |numbers: &[u32]| numbered(paging.noun(), numbers);
    let whole =
        Vec::from_iter(read.iter().copied().filter(|it| excerpts.binary_search(it).is_err()));
    let mut line = match whole.len() as u32 {
        _ if read.is_empty() => format!("Read none of {file}."),
        all if all == *total && !partial.is_empty() => format!("Read {file} only in part."),
        all if all == *total && (all == 1 || !paging.is_numbered()) => {
            format!("Read all of {file}.")
        }
        all if all == *total => format!("Read all {total} {}s of {file}.", paging.noun()),
        _ if !places.is_empty() => format!("Read excerpts from {file}: {}.", some_of(places)),
        0 if *total == 1 => format!("Read excerpts from {file}."),
        0 => format!("Read excerpts from {} of the {total} in {file}.", pages(read)),
        _ if excerpts.is_empty() => format!("Read {} of the {total} in {file}.", pages(read)),
        _ => format!(
            "Read {} and excerpts from {} of the {total} in {file}.",
            pages(&whole),
            pages(excerpts)
        ),
    };
    if !unreadable.is_empty() {
        line += &format!(" No text could be read from {}.", pages(unreadable));
    }
    if !partial.is_empty() {
        let place = if paging.is_numbered() { pages(partial) } else { "it".into() };
        line += &format!(" Some of {place} could not be read.");
    }
    if *withheld {
        line += " Struck and hidden text was left out.";
    }
    line
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::stored::tests::reply;

    #[track_caller]
    fn check(own: Value, wanted: &str) {
        let mut one = json!({"file": "a", "pages": 9, "read": [], "unreadable": []});
        one.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        assert_eq!(coverage(&reply("", json!({"coverage": [one]}))), [wanted]);
    }

    #[test]
    fn a_line_says_what_was_read_and_what_was_not() {
        check(json!({}), "Read none of a.");
        check(json!({"pages": 2, "read": [1, 2], "paging": "slides"}), "Read all 2 slides of a.");
        check(json!({"pages": 2, "read": [1, 2], "paging": "sections"}), "Read all of a.");
        check(
            json!({"read": [3, 7, 8, 9], "unreadable": [2]}),
            "Read pages 3, 7-9 of the 9 in a. No text could be read from page 2.",
        );
        check(
            json!({"read": [1, 4], "excerpts": [4]}),
            "Read page 1 and excerpts from page 4 of the 9 in a.",
        );
        check(
            json!({"read": [1, 4], "paging": "sections", "places": ["clause 2", "“Fees”"]}),
            "Read excerpts from a: clause 2 and “Fees”.",
        );
    }

    #[test]
    fn a_document_that_was_read_in_part_is_never_said_to_be_read_whole() {
        check(
            json!({"pages": 2, "read": [1, 2], "partial": [2]}),
            "Read a only in part. Some of page 2 could not be read.",
        );
        check(
            json!({"pages": 1, "read": [1], "partial": [1], "paging": "sheets", "withheld": true}),
            "Read a only in part. Some of it could not be read. Struck and hidden text was left out.",
        );
    }

    #[test]
    fn only_a_finished_reply_is_called_plain_chat() {
        assert_eq!(coverage(&reply("", json!({}))), ["Plain chat: no documents were read."]);
        assert!(coverage(&reply("", json!({"state": "failed"}))).is_empty());
    }
}
