//! Telling "the document doesn't say" from a negative answer. The rules here are for English.

use carrel_text::{self as text, Language};

use crate::foreign;

/// What a model calls the text that it was given, and the words that may stand around that.
const SOURCES: &str = "context document documents excerpt excerpts information page pages passage \
    passages source sources text texts";
const POINTERS: &str = "the this these those your provided given available above supplied shared";
const TELLING: &str = "address answer contain cover detail discuss give have hold include indicate \
    list provide show tell";
/// Only a text can fail to do these.
const SAYING: &str = "mention say specify state";
const FOUND: &str = "addressed available contained discussed found given included listed provided \
    specified stated";
const ADVERBS: &str = "actually clearly directly explicitly expressly specifically";

/// "The lease does not allow pets" and "Confidential Information does not include public facts" are
/// answers. A refusal speaks of what the text says, or of what the model knows.
pub(crate) fn is_refusal(sentence: &str, language: Language) -> bool {
    if !language.is_english() {
        return foreign::is_refusal(sentence, language);
    }
    let spelled = sentence.replace('’', "'").replace("can't", "cannot").replace("n't", " not");
    let mut words = text::words(&spelled.replace("cannot", "can not"));
    words.retain(|word| !ADVERBS.split(' ').any(|it| it == word));
    let is = |list: &str, at: usize| {
        words.get(at).is_some_and(|word| list.split(' ').any(|it| it == word))
    };
    let was =
        |list: &str, at: usize, back: usize| at.checked_sub(back).is_some_and(|at| is(list, at));
    // With a capital in mid-sentence it is a term of the document's own: "the Information".
    let is_source = |at: usize| {
        is(SOURCES, at)
            && (at == 0 || (was(POINTERS, at, 1) && sentence.contains(words[at].as_str())))
    };
    let ends_with_source = |end: usize| {
        (1..=3).any(|back| {
            end >= back
                && is_source(end - back)
                && (end - back + 1..end).all(|at| is(POINTERS, at) || is("you", at))
        })
    };
    let in_source = |at: usize| is("in within by from", at) && (at + 2..at + 4).any(is_source);

    (0..words.len()).any(|at| match words[at].as_str() {
        "not" if was("i we", at, 2) => {
            is("know find determine answer tell see", at + 1) || is("information", at + 3)
        }
        "not" if was("do does did", at, 1) => {
            is(SAYING, at + 1) || (is(TELLING, at + 1) && ends_with_source(at - 1))
        }
        "not" => {
            is("mentioned", at + 1)
                || (is(FOUND, at + 1) && (in_source(at + 2) || in_source(at + 3)))
                || (is(FOUND, at + 1)
                    && at + 2 == words.len()
                    && (at == 0 || ends_with_source(at - 1)))
                || (is("enough", at + 1) && is("information", at + 2))
        }
        "no" if is("mention", at + 1) => true,
        "no" if is("information", at + 1) => {
            was("there", at, 2)
                || was("i", at, 2)
                || (at > 0 && ends_with_source(at - 1))
                || is("about on regarding", at + 2)
                || (at + 2..at + 6).any(in_source)
        }
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_told_from_a_negative_answer() {
        for refusal in [
            "The documents do not say.",
            "The lease does not specify a deposit.",
            "The text doesn’t explicitly state a date.",
            "The provided passages do not contain information about pets.",
            "The information provided does not include the rent.",
            "That is not mentioned.",
            "The fee is not specified in the given text.",
            "This information is not available.",
            "There is no information on parking.",
            "I can't find that.",
            "Not found.",
        ] {
            assert!(is_refusal(refusal, Language::ENGLISH), "{refusal}");
        }
        for answer in [
            "No.",
            "The lease does not allow pets.",
            "The price does not include tax.",
            "Confidential Information does not include public facts.",
            "The Loan Documents do not include side letters.",
            "Under the document, the licence does not include source code.",
            "Information that was not provided in writing is not confidential.",
            "No information may be disclosed to others.",
            "In this context, parking is not available on Sundays.",
        ] {
            assert!(!is_refusal(answer, Language::ENGLISH), "{answer}");
        }
    }
}
