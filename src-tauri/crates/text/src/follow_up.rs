//! Telling a question that has a subject of its own from one that borrows the last one's.

use crate::words::{is_stop_word, words};

const POINTING: &str = "he her him his it its she that their them they this these those";
const ARTICLES: &str = "a an the each any";
const ASKING: &str = "what which who whom whose when where why how is are does do did can may must";
/// Words that ask for more, and name nothing.
const ASKING_MORE: &str = "continue detail details elaborate else ever exactly example explain far \
    go long more next no not often really since soon sure until";
/// With more telling words than this, a question can be searched for by itself.
const FEW_WORDS: usize = 4;

/// True of "Why?", "And the windows?" and "When does that end?", but not of "What is the rent?".
pub fn leans_on_earlier_question(question: &str) -> bool {
    let words = words(question);
    let is = |list: &str, at: usize| {
        words.get(at).is_some_and(|word| list.split(' ').any(|it| it == word))
    };
    let telling = (0..words.len())
        .filter(|&at| !is_stop_word(&words[at]) && !is(ASKING_MORE, at) && !is(POINTING, at));
    let goes_on = (is("and", 0) && !is(ASKING, 1))
        || (0..2).any(|at| is("what how", at) && is("about", at + 1));
    // "The tenant … its flat" and "this lease" point within the question, and "is it legal to" nowhere.
    let points_outside = |at: usize| {
        let is_last = at + 1 == words.len();
        let is_within = (0..at).any(|at| is(ARTICLES, at)) || is("this these", at);
        let is_empty = is("it", at) && is("to", at + 2);
        is(POINTING, at) && (is_last || !(is_within || is_empty))
    };
    match telling.count() {
        0 => true,
        count => count <= FEW_WORDS && (goes_on || (0..words.len()).any(points_outside)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_follow_up_is_told_from_a_new_question() {
        for follow_up in [
            "Why?",
            "For how long?",
            "Tell me more.",
            "And when does that end?",
            "And the windows?",
            "What about pets?",
            "How much notice does it take?",
            "What is the penalty for that?",
        ] {
            assert!(leans_on_earlier_question(follow_up), "{follow_up}");
        }
        for question in [
            "What is the rent?",
            "And what is the deposit?",
            "Pets?",
            "Who signed this lease?",
            "Can the tenant sublet its flat?",
            "Who pays the tax that is due?",
            "Is it allowed to smoke?",
        ] {
            assert!(!leans_on_earlier_question(question), "{question}");
        }
    }
}
