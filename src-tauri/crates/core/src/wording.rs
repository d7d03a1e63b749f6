//! Sizes, pages and citations in plain words.

use crate::{Citation, Coverage, Doubt, Message, MessageState, Role};

/// A number of bytes, as a person would say it.
pub fn in_words(bytes: u64) -> String {
    match bytes as f64 {
        bytes @ 999.5e6.. => format!("{:.1} GB", bytes / 1e9),
        bytes @ 1e6.. => format!("{:.0} MB", bytes / 1e6),
        bytes => format!("{:.0} kB", (bytes / 1e3).ceil()),
    }
}

/// "page 3", or "pages 3, 7-9".
pub fn pages(numbers: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    format!("{} {}", if numbers.len() == 1 { "page" } else { "pages" }, runs.join(", "))
}

pub fn coverage(Coverage { file, pages: total, read, unreadable }: &Coverage) -> String {
    let mut line = match read.len() as u32 {
        0 => format!("Read none of {file}."),
        1 if *total == 1 => format!("Read all of {file}."),
        all if all == *total => format!("Read all {total} pages of {file}."),
        _ => format!("Read {} of the {total} in {file}.", pages(read)),
    };
    if !unreadable.is_empty() {
        line += &format!(" No text could be read from {}.", pages(unreadable));
    }
    line
}

/// A sentence with its pages and doubts, which go before the white space that ends it.
pub fn cited(
    sentence: &str,
    citations: &[Citation],
    supported: bool,
    doubts: &[Doubt],
    name_files: bool,
) -> String {
    let place = |Citation { file, page, .. }: &Citation| {
        if name_files { format!("{file} p. {page}") } else { format!("p. {page}") }
    };
    let mut places: Vec<String> = citations.iter().map(place).collect();
    places.dedup();
    // A doubt says for itself what is wrong.
    let hedge = if supported || !doubts.is_empty() { "" } else { "closest: " };
    let places = (!places.is_empty()).then(|| format!("{hedge}{}", places.join(", ")));
    let marks = places.into_iter().chain(doubts.iter().map(Doubt::to_string));
    let (words, space) = sentence.split_at(sentence.trim_end().len());
    format!("{words}{}{space}", String::from_iter(marks.map(|mark| format!(" [{mark}]"))))
}

/// A stored message's text, with the pages after each claim.
pub fn cited_message(Message { text, details, .. }: &Message) -> String {
    let (mut result, mut rest) = (String::new(), text.as_str());
    for claim in &details.claims {
        let Some((before, after)) = rest.split_once(&claim.text) else { continue };
        let citations: Vec<Citation> =
            claim.citations.iter().filter_map(|&at| details.citations.get(at).cloned()).collect();
        result += &(before.to_owned()
            + &cited(
                &claim.text,
                &citations,
                claim.supported,
                &claim.doubts,
                details.coverage.len() > 1,
            ));
        rest = after;
    }
    result + rest
}

pub fn speaker(message: &Message) -> &'static str {
    if message.role == Role::User { "You" } else { "Carrel" }
}

/// Why a reply is not whole.
pub fn ending(message: &Message) -> Option<&str> {
    Some(match message.details.state {
        MessageState::Done => return None,
        MessageState::Cut => "Cut off at its length limit.",
        MessageState::Stopped => "Stopped.",
        MessageState::Unfinished => "Unfinished.",
        MessageState::Failed => message.details.error.as_deref().unwrap_or("Failed."),
    })
}

/// Who wrote a reply, if not the chosen model on this computer, and what it no longer saw.
pub fn provenance(Message { details, .. }: &Message) -> Vec<String> {
    let server = details.server.iter().map(|host| format!("The text was sent to {host}."));
    let forgotten = (details.forgotten_messages > 0).then(|| {
        format!("The model no longer sees the first {} messages.", details.forgotten_messages)
    });
    server.chain(details.stand_ins.iter().map(ToString::to_string)).chain(forgotten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_does_not_bear_a_sentence_out_is_only_the_closest() {
        let page = [Citation {
            document: "d".into(),
            file: "a.pdf".into(),
            page: 2,
            quote: String::new(),
        }];
        assert_eq!(cited("Yes. ", &page, true, &[], false), "Yes. [p. 2] ");
        assert_eq!(cited("Yes.", &page, false, &[], true), "Yes. [closest: a.pdf p. 2]");
    }
}
