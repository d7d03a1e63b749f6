//! The terms that documents use for what a question calls otherwise. They are English.

use std::sync::LazyLock;

use carrel_text::{stem, words};

/// Each asked term, the same as [`spaced`] gives it, and the written ones.
static GLOSSARY: LazyLock<Vec<(&str, String, Vec<&str>)>> = LazyLock::new(|| {
    let lines = include_str!("glossary.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once(" = ")).flat_map(|(asked, written)| {
        asked.split(" | ").map(|term| (term, spaced(term), written.split(" | ").collect()))
    });
    entries.collect()
});

/// Those that the question doesn't have itself. A phrase that `is_used` in the documents needs none.
pub(crate) fn other_terms(question: &str, is_used: impl Fn(&str) -> bool) -> Vec<String> {
    let (asked, mut terms) = (spaced(question), Vec::new());
    let entries = GLOSSARY
        .iter()
        .filter(|it| asked.contains(&it.1) && !(it.0.contains(' ') && is_used(it.0)));
    for &term in entries.flat_map(|it| &it.2) {
        if !asked.contains(&spaced(term)) && !terms.iter().any(|it| it == term) {
            terms.push(term.to_owned());
        }
    }
    terms
}

/// Its stems, each with a space on both sides.
fn spaced(text: &str) -> String {
    words(text).iter().fold(" ".into(), |all, word| all + &stem(word) + " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_term_in_any_form_brings_the_words_that_the_question_lacks() {
        assert_eq!(other_terms("Were there Heart Attacks?", |_| true), [""; 0]);
        let other_terms = |question| other_terms(question, |_| false);
        assert_eq!(other_terms("Were there Heart Attacks?"), ["myocardial infarction"]);
        assert_eq!(
            other_terms("Is SG&A in the cost of sales, or in COGS?"),
            ["cost of revenue", "selling, general and administrative"]
        );
        assert_eq!(other_terms("Who attacks the ship's heart?"), [""; 0]);
    }
}
