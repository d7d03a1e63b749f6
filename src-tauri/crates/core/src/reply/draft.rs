//! A reply while it is written: text goes in, and comes out as tidy, cited sentences.

use std::{collections::HashSet, mem};

use carrel_engine::Event;

use super::{evidence::Evidence, prompts};
use crate::{Citation, Claim, Update, text};

/// After so many repeated sentences in a row, the model is taken to be in a loop.
const LOOP: usize = 2;
/// Shorter sentences, such as the cells of a table, may well stand twice.
const WORDS_OF_A_REPEAT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub thinking: String,
    pub claims: Vec<Claim>,
    pub citations: Vec<Citation>,
    /// The finished sentences.
    finished: String,
    /// The sentence being written.
    open: String,
    evidence: Evidence,
    said: HashSet<Vec<String>>,
    repeats: usize,
    /// Where the paragraph being written starts, in `finished` and in `claims`.
    paragraph: (usize, usize),
}

impl Draft {
    /// Starts a paragraph that rests on `evidence`. With none, its text passes untouched.
    pub fn begin(&mut self, evidence: Evidence) {
        (self.evidence, self.repeats) = (evidence, 0);
        self.paragraph = (self.finished.len(), self.claims.len());
    }

    pub fn text(&self) -> String {
        [self.finished.as_str(), &self.open].concat().trim_end().to_owned()
    }

    /// The paragraph that was begun last.
    pub fn paragraph(&self) -> &str {
        self.finished.get(self.paragraph.0..).unwrap_or_default().trim()
    }

    pub fn is_looping(&self) -> bool {
        self.repeats >= LOOP
    }

    pub fn needs_break(&self) -> bool {
        !self.finished.is_empty() && !self.finished.ends_with("\n\n")
    }

    /// Takes what the model has written.
    pub fn hear(&mut self, event: &Event) -> Vec<Update> {
        match event {
            Event::Text(more) => self.push(more),
            Event::Thinking(more) => {
                self.thinking += more;
                vec![Update::Thinking { text: more.clone() }]
            }
            Event::TextWasThinking => {
                self.take_back();
                vec![Update::TextWasThinking]
            }
            Event::Reading { .. } | Event::Speed(_) => Vec::new(),
        }
    }

    pub fn push(&mut self, more: &str) -> Vec<Update> {
        let mut updates = vec![Update::Text { text: more.into() }];
        let text = mem::take(&mut self.open) + more;
        let sentences = text::sentences(&text);
        // A boundary is sure only once a letter follows it: "etc. (and" goes on.
        let sure = sentences
            .iter()
            .rposition(|sentence| sentence.contains(char::is_alphabetic))
            .unwrap_or(0);
        updates.extend(sentences[..sure].iter().filter_map(|sentence| self.keep(sentence)));
        self.open = sentences[sure..].concat();
        updates
    }

    /// Ends the paragraph. With `drop_fragment`, without a last sentence that was cut off.
    pub fn end(&mut self, drop_fragment: bool) -> Vec<Update> {
        let open = mem::take(&mut self.open);
        let is_whole = open.trim_end().ends_with(['.', '!', '?', '。']);
        if drop_fragment && !is_whole && self.finished.len() > self.paragraph.0 {
            return Vec::new();
        }
        text::sentences(&open).into_iter().filter_map(|sentence| self.keep(sentence)).collect()
    }

    /// Adds text that is Carrel's own, and no claim: a heading, or the gap between paragraphs.
    pub fn insert(&mut self, text: &str) -> Vec<Update> {
        self.finished.truncate(self.finished.trim_end_matches(' ').len());
        self.finished += text;
        vec![Update::Text { text: text.into() }, uncited(text)]
    }

    /// Moves the paragraph to the thinking.
    fn take_back(&mut self) {
        self.thinking += &self.finished.split_off(self.paragraph.0);
        self.thinking += &mem::take(&mut self.open);
        self.claims.truncate(self.paragraph.1);
        let cited = self.claims.iter().flat_map(|claim| &claim.citations).max();
        self.citations.truncate(cited.map_or(0, |last| last + 1));
        self.said.clear();
    }

    fn keep(&mut self, sentence: &str) -> Option<Update> {
        if self.evidence.is_empty() {
            self.finished += sentence;
            return Some(uncited(sentence));
        }
        let sentence = without_markers(sentence);
        let claim = without_list_mark(sentence.trim());
        let mut stems = Vec::from_iter(text::stems(claim));
        stems.sort();
        let is_repeat =
            self.is_looping() || (stems.len() >= WORDS_OF_A_REPEAT && !self.said.insert(stems));
        self.repeats = if is_repeat { self.repeats + 1 } else { 0 };
        // Dropping one item of a numbered list would leave a gap in its numbers.
        let is_numbered = claim != sentence.trim() && sentence.trim().starts_with(char::is_numeric);
        if self.is_looping() || (is_repeat && !is_numbered) {
            // The line that it ended still ends.
            let line_end = &sentence[sentence.trim_end().len()..];
            let ends_line = line_end.contains('\n') && self.finished.ends_with(' ');
            return ends_line.then(|| {
                self.finished += line_end;
                uncited(line_end)
            });
        }
        self.finished += &sentence;

        let (mut citations, mut supported, mut doubts) = Default::default();
        if claim.contains(char::is_alphanumeric) {
            // A lead-in, or a refusal, says nothing that a page could bear out.
            let asserts =
                !claim.trim_end_matches('*').ends_with(':') && !prompts::is_refusal(claim);
            let support = if asserts { self.evidence.support(claim) } else { Default::default() };
            let numbers = support.citations.iter().map(|citation| self.number(citation)).collect();
            self.claims.push(Claim {
                text: claim.into(),
                citations: numbers,
                supported: support.supported,
                doubts: support.doubts.clone(),
            });
            (citations, supported, doubts) = (support.citations, support.supported, support.doubts);
        }
        Some(Update::Sentence { text: sentence, citations, supported, doubts })
    }

    fn number(&mut self, citation: &Citation) -> usize {
        self.citations.iter().position(|known| known == citation).unwrap_or_else(|| {
            self.citations.push(citation.clone());
            self.citations.len() - 1
        })
    }
}

fn uncited(text: &str) -> Update {
    Update::Sentence {
        text: text.into(),
        citations: Vec::new(),
        supported: false,
        doubts: Vec::new(),
    }
}

/// Removes markers such as "[Page 3]", "[pp. 3-4]" or "[2]", which the model may have invented.
fn without_markers(sentence: &str) -> String {
    let is_marker = |inside: &str| {
        let inside = inside.to_lowercase();
        let numbers = ["pages", "page", "pp.", "p.", "source", ""]
            .iter()
            .find_map(|word| inside.strip_prefix(word));
        numbers.is_some_and(|numbers| {
            numbers.contains(char::is_numeric)
                && numbers.chars().all(|c| c.is_ascii_digit() || " ,-–".contains(c))
        })
    };
    let mut parts = sentence.split('[');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(']') {
            Some((inside, rest)) if is_marker(inside) => {
                // With it goes the address that would make it a link.
                let address = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
                let rest = address.map_or(rest, |(_, rest)| rest);
                kept.truncate(kept.trim_end_matches(' ').len());
                kept += if kept.is_empty() { rest.trim_start() } else { rest };
            }
            _ => kept.extend(["[", part]),
        }
    }
    kept
}

/// The 2 of "2. Rent is due" is no number that the document must hold.
fn without_list_mark(sentence: &str) -> &str {
    let is_mark = |mark: &str| {
        let is_number = |digits: &str| digits.parse::<u8>().is_ok();
        mark.chars().all(|c| "-*+•#>".contains(c))
            || mark.strip_suffix(['.', ')']).is_some_and(is_number)
    };
    sentence
        .split_once(' ')
        .filter(|(mark, _)| is_mark(mark))
        .map_or(sentence, |(_, rest)| rest.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reply::excerpt::excerpts;

    /// Writes `text` a character at a time, and checks that the sentences make up the result.
    fn write(text: &str, drop_fragment: bool) -> Draft {
        let mut draft = Draft::default();
        let pages = [
            "The tenant pays rent of $1,200 and a fee of $50.",
            "The landlord repairs the roof each spring.",
        ];
        draft.begin(Evidence::new(&excerpts("lease", &pages), ""));
        let mut updates: Vec<Update> =
            text.chars().flat_map(|c| draft.push(&c.to_string())).collect();
        updates.extend(draft.end(drop_fragment));

        let sentence =
            |update| if let Update::Sentence { text, .. } = update { text } else { String::new() };
        assert_eq!(updates.into_iter().map(sentence).collect::<String>().trim_end(), draft.text());
        assert!(draft.claims.iter().all(|claim| draft.text().contains(&claim.text)));
        draft
    }

    #[test]
    fn each_sentence_is_cited_by_code_and_the_models_markers_go() {
        let draft = write(
            "Terms:\n1. Rent is $1,200 and the fee $50 [Page 9][2](#p2).\n2. The landlord repairs the roof [sic].",
            false,
        );

        assert_eq!(
            draft.text(),
            "Terms:\n1. Rent is $1,200 and the fee $50.\n2. The landlord repairs the roof [sic]."
        );
        let pages = |claim: &Claim| {
            claim.citations.iter().map(|&at| draft.citations[at].page).collect::<Vec<_>>()
        };
        assert_eq!(draft.claims.iter().map(pages).collect::<Vec<_>>(), [vec![], vec![1], vec![2]]);
        assert!(draft.claims[1].supported);
    }

    #[test]
    fn repeats_are_dropped_and_a_loop_is_noticed() {
        let sentence = "The landlord repairs the roof each spring. ";
        let once = write(&format!("{sentence}{sentence}Rent is due."), false);
        assert_eq!((once.text(), once.is_looping()), (format!("{sentence}Rent is due."), false));

        let list = format!("{sentence}{sentence}\nNo pets.\n1. {sentence}\n2. Rent is due.");
        assert_eq!(
            write(&list, false).text(),
            format!("{sentence} \nNo pets.\n1. {sentence}\n2. Rent is due.")
        );

        let looping = write(&sentence.repeat(4), false);
        assert_eq!((looping.text(), looping.is_looping()), (sentence.trim().into(), true));
    }

    #[test]
    fn a_fragment_is_dropped_unless_it_is_all_there_is() {
        assert_eq!(write("Rent is due. The land", true).text(), "Rent is due.");
        assert_eq!(write("The land", true).text(), "The land");
    }

    #[test]
    fn text_that_was_thinking_leaves_no_claim_or_citation() {
        let mut draft = write("The landlord repairs the roof. Hm", false);
        draft.take_back();
        assert_eq!(draft.thinking, "The landlord repairs the roof. Hm");
        assert!(draft.text().is_empty() && draft.claims.is_empty() && draft.citations.is_empty());
    }

    #[test]
    fn plain_chat_passes_untouched() {
        let text = "let a = b[p.0];\nlet a = b[p.0];\nlet a = b[p.0];\n\n  done";
        let mut draft = Draft::default();
        draft.push(text);
        draft.end(false);
        assert_eq!((draft.text().as_str(), draft.claims.len()), (text, 0));
    }
}
