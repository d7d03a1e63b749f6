//! Whether the documents hold a fact anywhere.

use carrel_text::{self as text, Fact, Language, Sort, Words};

use crate::corpus::Corpus;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Lookup<'a>(pub &'a dyn Corpus);

impl Lookup<'_> {
    /// In their own live text. A name's words may stand in any order, in one passage.
    pub fn says(&self, fact: &Fact) -> bool {
        match fact.sort {
            Sort::Name => self.0.says(Words::All(&fact.language.search_terms(fact.text))),
            Sort::Quote | Sort::Date | Sort::Number => self.0.says(Words::Any(&fact.spellings())),
        }
    }

    /// Whether they are all in English, and hold at least a third of a text's telling words.
    pub fn speak_as(&self, text: &str) -> bool {
        let terms = Language::ENGLISH.search_terms(text);
        let known =
            terms.iter().filter(|&term| self.0.holds(Words::Any(std::slice::from_ref(term))));
        self.0.sources().iter().all(|it| it.language.is_english())
            && known.count() * 3 >= terms.len()
    }

    /// Words in capitals may be no name at all, so each only has to stand somewhere.
    pub fn has_words_of(&self, fact: &Fact) -> bool {
        match fact.sort {
            Sort::Name => (fact.text.split(' ').filter(|word| word.contains(char::is_lowercase)))
                .all(|word| self.0.holds(Words::Any(&[word.to_owned()]))),
            // A table's header may have the day in one row, and the year in the next.
            Sort::Date if self.0.holds(Words::All(&text::words(fact.text))) => true,
            _ => self.0.holds(Words::Any(&fact.spellings())),
        }
    }
}
