//! Whether the documents hold a fact anywhere, and what follows for a question when they don't.

use std::sync::Arc;

use carrel_vault::{DocumentRow, Scope, Vault, Words};

use super::retrieve;
use crate::text::{self, Fact, Sort};

const QUESTION_WORDS: [&str; 7] = ["what", "which", "who", "whom", "when", "where", "how"];

#[derive(Debug, Clone)]
pub(super) struct Lookup {
    vault: Arc<Vault>,
    documents: Vec<String>,
}

impl Lookup {
    pub fn new(vault: &Arc<Vault>, documents: &[DocumentRow]) -> Self {
        Self { vault: Arc::clone(vault), documents: retrieve::ids(documents) }
    }

    /// A name's words may stand in any order, in one passage.
    pub fn holds(&self, fact: &Fact) -> bool {
        match fact.sort {
            Sort::Name => self.matches(Words::All(&text::search_terms(fact.text))),
            Sort::Quote | Sort::Date | Sort::Number => self.matches(Words::Any(&fact.spellings())),
        }
    }

    /// The names, dates and reference numbers that a question asks about and the documents lack.
    /// A small model would answer about the nearest thing that they do have.
    ///
    /// It errs towards none: only a plain question in English counts, and no abbreviation, which
    /// the documents may spell out, and no amount, which the user may be supposing.
    pub fn unknown_subjects<'a>(&self, question: &'a str) -> Vec<&'a str> {
        let is_plain_question = |sentence: &&str| {
            let mut words = sentence.split(|c: char| !c.is_alphabetic());
            words.any(|word| QUESTION_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)))
                && sentence.trim_end().ends_with('?')
        };
        let mut unknown = Vec::new();
        for sentence in text::sentences(question).into_iter().filter(is_plain_question) {
            let facts = text::facts(sentence).into_iter().filter(|fact| is_subject(fact, sentence));
            unknown.extend(facts.filter(|fact| !self.holds_any_of(fact)).map(|fact| fact.text));
        }
        // With few of its words there, the documents are in another language or were read badly.
        let terms = text::search_terms(question);
        let known =
            terms.iter().filter(|&term| self.matches(Words::Any(std::slice::from_ref(term))));
        if unknown.is_empty() || known.count() * 3 < terms.len() { Vec::new() } else { unknown }
    }

    /// Words in capitals may be no name at all, so each only has to stand somewhere.
    fn holds_any_of(&self, fact: &Fact) -> bool {
        match fact.sort {
            Sort::Name => (fact.text.split(' ').filter(|word| word.contains(char::is_lowercase)))
                .all(|word| self.matches(Words::Any(&[word.to_owned()]))),
            _ => self.holds(fact),
        }
    }

    /// If the vault can't say, nothing is claimed to be absent.
    fn matches(&self, words: Words) -> bool {
        let found = self.vault.match_words(words, Scope::Documents(&self.documents), 1);
        !found.is_ok_and(|found| found.is_empty())
    }
}

fn is_subject(fact: &Fact, sentence: &str) -> bool {
    let before = sentence.split(fact.text).next().unwrap_or_default().to_lowercase();
    match fact.sort {
        Sort::Quote => false,
        Sort::Name => true,
        Sort::Date => fact.text.split(' ').any(|part| part.len() == 4 && text::is_number(part)),
        Sort::Number => {
            let is_year = fact.text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
            let named = ["number", "numbers", "no.", "code", "#"];
            is_year || named.iter().any(|word| before.trim_end().ends_with(word))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::add;

    #[test]
    fn only_a_missing_name_date_or_reference_makes_a_question_unanswerable() {
        let vault = Arc::new(Vault::in_memory().unwrap());
        let page = "Okafor, Mira pays the rent from 3 March 2031. Invoice 417 gives the notice.";
        let lookup = Lookup::new(&vault, &[add(&vault, "a", &[page])]);
        for (question, unknown) in [
            ("What rent does Mira Okafor pay in March 2031?", &[][..]),
            ("What rent does Tomas Okafor pay?", &["Tomas Okafor"]),
            ("What is the rent in June 2031, and in 2032?", &["June 2031", "2032"]),
            ("What is on invoice number 418?", &["418"]),
            ("What if I give 45 days' notice, with VAT? Answer in French.", &[]),
            ("Does Tomas pay rent?", &[]),
            ("Wie hoch ist die Miete?", &[]),
            ("How do Spanish courts treat verbal agreements?", &[]),
        ] {
            assert_eq!(lookup.unknown_subjects(question), unknown, "{question}");
        }
    }
}
