//! What a question asks for, and where it says to look. The words for places are English.

use carrel_text::{self as text, Language, Part};

/// The most pages that "pages 3-90" stands for.
const MOST_PAGES: u32 = 6;
/// "Und wann?" has no subject, and "Wie hoch ist die Miete?" has one.
const FEW_WORDS: usize = 3;

#[derive(Debug, Default, PartialEq)]
pub struct Question {
    /// Without its instructions on the form of the answer, and after the subject of a follow-up.
    pub text: String,
    /// All of it, for the headings that it names.
    pub asked: String,
    /// What it has in quotation marks.
    pub phrases: Vec<String>,
    pub pages: Vec<PageName>,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PageName {
    /// Physical or printed.
    Number(u32),
    Last,
}

impl Question {
    /// `earlier` holds the chat's questions so far, oldest first.
    pub fn new(asked: &str, earlier: &[&str]) -> Self {
        let mut text = without_instructions(asked);
        if leans(&text, earlier) {
            let subject = earlier.iter().rfind(|one| !leans(one, earlier));
            if let Some(subject) = subject.or(earlier.first()) {
                text = format!("{} {text}", without_instructions(subject));
            }
        }
        let quoted = text::facts(asked).into_iter().filter(|fact| fact.sort == text::Sort::Quote);
        let starts = asked.match_indices(' ').map(|(at, _)| at).chain([0]);
        Self {
            phrases: quoted.map(|fact| fact.text.to_owned()).collect(),
            pages: named_pages(asked),
            parts: starts.filter_map(|at| Part::starting(&asked[at..])).collect(),
            text: with_plain_years(&text),
            asked: asked.into(),
        }
    }
}

/// In another language than English, only a question with at most one telling word is taken to.
fn leans(question: &str, earlier: &[&str]) -> bool {
    match Language::of(question, &[Language::of(&earlier.join(" "), &[])]) {
        Language::ENGLISH => text::leans_on_earlier_question(question),
        other => other.stems(question).len() <= 1 && text::words(question).len() <= FEW_WORDS,
    }
}

/// Drops sentences such as "Round your answer.", whose words would be searched for too.
fn without_instructions(asked: &str) -> String {
    let is_instruction = |sentence: &str| {
        let words = text::words(sentence);
        let is = |list: &str, word: &String| list.split(' ').any(|it| it == word);
        // "Explain the fee" is a request of its own, and "If not, then explain why" is none.
        let is_fallback = words.first().is_some_and(|it| it == "if")
            && words.iter().any(|it| is("explain say state", it));
        !sentence.contains('?')
            && (is_fallback
                || words.iter().any(|it| is("answer asked format question response", it)))
    };
    let sentences = text::sentences(asked).into_iter().enumerate();
    let kept = sentences.filter(|&(at, sentence)| at == 0 || !is_instruction(sentence));
    kept.map(|(_, sentence)| sentence).collect::<String>().trim().to_owned()
}

/// Documents say "2031" or "fiscal 2031" where analysts ask about "FY2031".
fn with_plain_years(text: &str) -> String {
    let starts_year = |rest: &&str| rest.get(..4).is_some_and(|year| year.parse::<u16>().is_ok());
    let mut pieces = text.split("FY");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.extend(
            Some(piece.trim_start()).filter(starts_year).map_or(["FY", piece], |year| ["", year]),
        );
    }
    plain
}

fn named_pages(asked: &str) -> Vec<PageName> {
    let asked = asked.to_lowercase().replace(['-', '–'], " to ");
    let words: Vec<&str> =
        asked.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let number = |at: usize| words.get(at).and_then(|word| word.parse::<u32>().ok());
    let mut pages = Vec::new();
    for (at, word) in words.iter().enumerate() {
        if !matches!(*word, "page" | "pages" | "p" | "pp" | "slide" | "slides") {
            continue;
        }
        let before = at.checked_sub(1).map_or("", |at| words[at]);
        match (number(at + 1), words.get(at + 2).copied(), number(at + 3), before) {
            (Some(first), Some("to"), Some(last), _) => {
                let last = last.min(first.saturating_add(MOST_PAGES - 1)).max(first);
                pages.extend((first..=last).map(PageName::Number));
            }
            (Some(first), Some("and"), Some(second), _) => {
                pages.extend([first, second].map(PageName::Number));
            }
            (Some(page), ..) => pages.push(PageName::Number(page)),
            (.., "first" | "front" | "cover" | "title") => pages.push(PageName::Number(1)),
            (.., "last" | "final") => pages.push(PageName::Last),
            _ => {}
        }
    }
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_and_parts_are_named_in_several_ways() {
        let question =
            Question::new("Compare pp. 3-5 and the cover page with annex B, clause 4.1", &[]);
        assert_eq!(question.pages, [3, 4, 5, 1].map(PageName::Number));
        let parts = question.parts.iter().map(|part| (part.kind, part.label.as_deref()));
        assert_eq!(Vec::from_iter(parts), [("annex", Some("B")), ("clause", Some("4.1"))]);
        assert!(Question::new("Which part of the table is 4294967295?", &[]).parts.is_empty());
    }

    #[test]
    fn the_form_of_the_answer_is_not_searched_for() {
        assert_eq!(
            Question::new("What is the fee? Answer in euros.", &[]).text,
            "What is the fee?"
        );
        assert_eq!(Question::new("FYI: FY2031 or FY 2032?", &[]).text, "FYI: 2031 or 2032?");
        assert_eq!(Question::new("Is it due? If not, say why.", &[]).text, "Is it due?");
        assert_eq!(Question::new("Answer times", &[]).text, "Answer times");
    }
}
