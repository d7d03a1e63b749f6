//! Who speaks in a transcript.

use std::collections::HashMap;

use crate::Excerpt;

/// In words.
const LONGEST_NAME: usize = 5;
/// A form's labels stand once or twice each, and speakers take many turns.
const TURNS_OF_EACH: usize = 3;

/// Each speaker's name, where it first stands. Empty unless most lines are turns: "Mira: I agree."
pub fn speakers(pages: &[Excerpt]) -> Vec<Excerpt> {
    let (mut names, mut turns, mut lines) = (Vec::new(), HashMap::<&str, usize>::new(), 0);
    for page in pages {
        for line in page.text().lines().filter(|line| line.contains(char::is_alphabetic)) {
            lines += 1;
            let Some(name) = speaker(line) else { continue };
            let count = turns.entry(name).or_default();
            *count += 1;
            names.extend((*count == 1).then(|| page.part(name)));
        }
    }
    let all: usize = turns.values().sum();
    let is_talk = names.len() > 1 && 2 * all > lines && all >= TURNS_OF_EACH * names.len();
    names.retain(|name| is_talk && name.page.all_unsaid(name.bytes()).is_none());
    names
}

/// What each of those says, turn by turn. A turn of several lines comes in as many parts.
pub fn turns(pages: &[Excerpt]) -> Vec<(String, Excerpt)> {
    let (mut turns, mut speaking) = (Vec::new(), None);
    for page in pages {
        for line in page.text().lines().filter(|line| line.contains(char::is_alphabetic)) {
            let name = speaker(line);
            speaking = name.or(speaking);
            let said = line.split_once(": ").filter(|_| name.is_some()).map_or(line, |it| it.1);
            turns.extend(speaking.map(|name| (name.into(), page.part(said))));
        }
    }
    turns
}

fn speaker(line: &str) -> Option<&str> {
    let (label, _) = line.split_once(": ")?;
    // A time may stand before the name.
    let name = label.trim_start_matches(|c: char| !c.is_alphabetic());
    (name.starts_with(char::is_uppercase) && name.split(' ').count() <= LONGEST_NAME)
        .then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(sketch: &str) -> Vec<String> {
        let page = Excerpt::whole("a", "a", crate::testing::page(sketch));
        speakers(&[page]).iter().map(|it| it.text().into()).collect()
    }

    #[test]
    fn a_turn_goes_on_until_another_name_and_over_a_pages_end() {
        let pages =
            crate::testing::pages(&["P Minutes\nP Mira: Shall we?", "P Now.\nP Tomas: Yes."]);
        let pages = Vec::from_iter(pages.into_iter().map(|it| Excerpt::whole("a", "a", it)));
        let said = turns(&pages).into_iter().map(|(name, it)| format!("{name}/{}", it.text()));
        assert_eq!(Vec::from_iter(said), ["Mira/Shall we?", "Mira/Now.", "Tomas/Yes."]);
    }

    #[test]
    fn those_who_take_turns_are_speakers_and_a_forms_labels_are_not() {
        assert_eq!(
            names(&"P [0:05] Mira Okafor: Shall we?\nP Tomas: Yes.\n".repeat(3)),
            ["Mira Okafor", "Tomas"]
        );
        assert!(names("P From: Mira\nP To: Tomas\nP Date: 3 May\nP Subject: Rent").is_empty());
        assert!(
            names(
                &"P Plan: Rest.\nP Seen: Today.\nP He is well.\nP He walks.\nP He eats.\n"
                    .repeat(3)
            )
            .is_empty()
        );
    }
}
