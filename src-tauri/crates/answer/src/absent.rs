//! What a question names and the documents don't. The rules are for English.

use carrel_text::{self as text, Fact, Sort};

use crate::{foreign, lookup::Lookup};

const ASKING: &str = "what which who whom whose when where why how";
const AUXILIARIES: &str =
    "are can could did do does has had have is may must should was were will would";
const LEADING_TO_A_SUBJECT: &str = "about by for of";
/// After these comes a bound, a comparison or a supposition, which the documents need not name.
const SUPPOSING: &str = "after assuming before besides between beyond compared earlier except from \
    if later like other over past prior since suppose than through till under unless unlike until \
    versus whether within";
/// Names of times and languages say nothing of what a question is about.
const NO_SUBJECTS: &str = "monday tuesday wednesday thursday friday saturday sunday english";

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Absent<'a> {
    /// What the question is plainly about. A small model would answer about the nearest thing that
    /// the documents do have.
    pub subjects: Vec<&'a str>,
    /// Those, and the other names, dates and reference numbers that are missing.
    pub all: Vec<&'a str>,
}

impl<'a> Absent<'a> {
    /// No abbreviation counts, which the documents may spell out, and no amount, which the user may
    /// be supposing.
    pub fn from(question: &'a str, documents: Lookup) -> Self {
        let mut absent = Self::default();
        let sentences = text::sentences(question).into_iter();
        for sentence in sentences.filter(|it| it.trim_end().ends_with('?')) {
            let words = text::words(sentence);
            let is_english = words.iter().any(|word| is(ASKING, word) || is(AUXILIARIES, word))
                && foreign::is_english(sentence);
            for fact in text::facts(sentence).iter().filter(|_| is_english) {
                let start = fact.text.as_ptr().addr() - sentence.as_ptr().addr();
                let (before, after) = (&sentence[..start], &sentence[start + fact.text.len()..]);
                if names_something(fact, before) && !documents.has_words_of(fact) {
                    absent.all.push(fact.text);
                    absent.subjects.extend(is_subject(fact, before, after).then_some(fact.text));
                }
            }
        }
        // With few of its words there, the documents are in another language or were read badly.
        if absent.all.is_empty() || !documents.speak_as(question) {
            Self::default()
        } else {
            absent
        }
    }
}

pub(crate) fn sentence(absent: &[&str]) -> String {
    format!("The documents don’t mention “{}”.", absent.join("” or “"))
}

fn is(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

fn names_something(fact: &Fact, before: &str) -> bool {
    match fact.sort {
        Sort::Quote => false,
        Sort::Name => {
            text::month(fact.text).is_none() && !is(NO_SUBJECTS, &fact.text.to_lowercase())
        }
        Sort::Date => fact.text.split(' ').any(|part| part.len() == 4 && text::is_number(part)),
        Sort::Number => {
            is_reference(before)
                || fact.text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
        }
    }
}

fn is_reference(before: &str) -> bool {
    let before = before.trim_end().to_lowercase();
    ["number", "numbers", "no.", "code", "#"].iter().any(|word| before.ends_with(word))
}

/// "What does Tomas pay?" is about Tomas, and "What was paid in 2019?" about that year. But a lease
/// tells the rent in 2032, and whether it ends before 2035, without naming either.
fn is_subject(fact: &Fact, before: &str, after: &str) -> bool {
    let words = text::words(before);
    let has = |list: &str| words.iter().any(|word| is(list, word));
    let last = words.last().map_or("", String::as_str);
    // In a title, capitals mark no names.
    let is_title = before.split(' ').skip(1).any(|word| {
        word.starts_with(char::is_uppercase)
            && (is(AUXILIARIES, &word.to_lowercase()) || word == "The")
    });
    // A choice among the documents may come out empty, and that is an answer.
    let chooses = has("which");
    if !has(ASKING) || has(SUPPOSING) || is_title {
        return false;
    }
    match fact.sort {
        Sort::Name => {
            after.starts_with(['\'', '’'])
                || is(AUXILIARIES, last)
                || is(LEADING_TO_A_SUBJECT, last)
        }
        _ if is_reference(before) => true,
        _ => !chooses && last != "by" && (has("did was were") || is("fy fiscal", last)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Shelf;

    #[test]
    fn a_missing_word_is_a_hint_unless_the_question_is_plainly_about_it() {
        let page = "Okafor, Mira pays the rent from 3 March 2031. Invoice 417 gives notice that the lease ends.";
        let shelf = Shelf::new(&[("a", &[page])]);
        let check = |question, subjects: &[&str], all: &[&str]| {
            let absent = Absent::from(question, Lookup(&shelf));
            assert_eq!((&absent.subjects[..], &absent.all[..]), (subjects, all), "{question}");
        };
        for (question, subject) in [
            ("What rent does Tomas Okafor pay?", "Tomas Okafor"),
            ("When is Tomas's rent paid?", "Tomas"),
            ("What was the rent in June 2029?", "June 2029"),
            ("What is the FY2029 rent?", "2029"),
            ("What is on invoice number 418?", "418"),
        ] {
            check(question, &[subject], &[subject]);
        }
        for (question, hint) in [
            ("Which leases end before 2035?", "2035"),
            ("Which leases end in 2035?", "2035"),
            ("What was the rent since 2020?", "2020"),
            ("What is the rent in June 2032?", "June 2032"),
            ("Does Tomas pay rent?", "Tomas"),
            ("What is the rent in Euros?", "Euros"),
            ("What notice ends the lease if Tomas moves in?", "Tomas"),
            ("What Is The Monthly Rent?", "Monthly Rent"),
        ] {
            check(question, &[], &[hint]);
        }
        for question in [
            "What rent does Mira Okafor pay in March 2031?",
            "What is the rent for January?",
            "What if I give 45 days' notice, with VAT? Answer in French.",
            "Wie hoch ist die Miete?",
            "How do Spanish courts treat verbal agreements?",
        ] {
            check(question, &[], &[]);
        }
    }
}
