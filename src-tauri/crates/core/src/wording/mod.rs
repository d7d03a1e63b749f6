//! Sizes, places and replies in plain words. The command line, the exports and the window all show
//! these.

mod cells;
mod changes;
mod coverage;
mod folders;
mod marks;
mod sentences;
mod verdicts;

pub use carrel_text::{in_words, numbered, some_of};
pub use cells::cell;
pub(crate) use cells::{about_cell, author, cell_mark, decided, no_value, plain};
pub(crate) use changes::change_tally;
pub use changes::{change_heading, explanation_request};
pub use coverage::coverage;
pub use folders::passed_over;
pub use marks::{cited, cited_message, quote, quote_with_header, source_place, worded};
pub(crate) use marks::{claims, footnote, marked, marks, places_by_verdict};
pub use sentences::SENTENCES;
pub use verdicts::tally;
pub(crate) use verdicts::{label as verdict_label, of as verdict_of};

use crate::api::{Message, MessageState, Role, SummaryLength, SummaryPlan, Wording};

pub const NO_ANSWER: &str = "No answer was found in the documents.";
const TITLE_CHARACTERS: usize = 60;

/// A question on one line, cut at a word if it is long.
pub(crate) fn title_from(question: &str) -> String {
    carrel_text::shortened(&Vec::from_iter(question.split_whitespace()).join(" "), TITLE_CHARACTERS)
}

/// What stands in a chat as the user's request for a summary.
pub fn summary_request(SummaryPlan { length, focus, kind }: &SummaryPlan) -> String {
    let request = match length {
        SummaryLength::Brief => "Summarize briefly",
        SummaryLength::Standard => "Summarize",
        SummaryLength::Sections => "Summarize by section",
    };
    let kind = String::from_iter(kind.iter().map(|kind| format!(" as “{kind}”")));
    let focus = if focus.is_empty() { String::new() } else { format!(", with a focus on {focus}") };
    format!("{request}{kind}{focus}")
}

/// All that the window says about a message.
pub(crate) fn of(message: &Message) -> Wording {
    if message.role == Role::User {
        return Wording::default();
    }
    let is_declined = !message.details.unknown.is_empty();
    let no_answer = (found_nothing(message) && !is_declined).then_some(NO_ANSWER);
    Wording {
        marks: marks::in_text(message),
        tally: verdicts::tally_of(message),
        outcome: ending(message).or(no_answer).map(String::from),
        can_go_on: message.can_go_on(),
        coverage: coverage(message).into_iter().chain(circumstances(message)).collect(),
        copy: marks::with_sources(message),
    }
}

/// A reply that was cut off may just not have come to its answer, so it is shown as far as it got.
pub(crate) fn shows_answer(reply: &Message) -> bool {
    reply.is_finished() && (reply.details.found || reply.details.state == MessageState::Cut)
}

/// All that stands under a message.
pub fn about(message: &Message) -> Vec<String> {
    let Wording { tally, outcome, coverage, .. } = &message.wording;
    tally.iter().chain(outcome).chain(&message.details.notes).chain(coverage).cloned().collect()
}

pub fn found_nothing(Message { role, details, .. }: &Message) -> bool {
    *role == Role::Assistant
        && !details.found
        && details.state == MessageState::Done
        && details.summary.is_none()
}

pub fn speaker(message: &Message) -> &'static str {
    if message.role == Role::User { "You" } else { "Carrel" }
}

/// Why a reply is not whole.
pub fn ending(message: &Message) -> Option<&str> {
    Some(match message.details.state {
        MessageState::Done => return None,
        MessageState::Cut if message.details.looped => {
            "The model kept repeating itself, so Carrel ended this reply."
        }
        MessageState::Cut => "This reply reached the limit on its length.",
        MessageState::Stopped => "This reply was stopped.",
        MessageState::Unfinished => "This reply was not finished.",
        MessageState::Failed => message.details.error.as_deref().unwrap_or("This reply failed."),
    })
}

/// A reply's notes, and how it came about.
pub fn provenance(message: &Message) -> Vec<String> {
    message.details.notes.iter().cloned().chain(circumstances(message)).collect()
}

/// Who wrote a reply, if not the chosen model on this computer, and what it no longer saw.
fn circumstances(Message { details, .. }: &Message) -> impl Iterator<Item = String> {
    let server = details.server.iter().map(|host| format!("The text was sent to {host}."));
    let forgotten = (details.forgotten_messages > 0).then(|| {
        format!("The model no longer sees the first {} messages.", details.forgotten_messages)
    });
    let by_code = details.is_calculated.then(|| "Carrel’s code gave this answer.".to_owned());
    by_code
        .into_iter()
        .chain(server)
        .chain(details.stand_ins.iter().map(ToString::to_string))
        .chain(forgotten)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_one_line_cut_at_a_word_or_a_character() {
        assert_eq!(title_from(" When does\nit end? "), "When does it end?");
        assert_eq!(title_from(&"tenant ".repeat(20)), format!("{}…", ["tenant"; 8].join(" ")));
        assert_eq!(title_from(&"租".repeat(99)), format!("{}…", "租".repeat(60)));
    }
}
