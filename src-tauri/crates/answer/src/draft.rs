//! A reply while it is written: text goes in, and comes out as cited sentences.
//!
//! What the model wrote stays as it is. Only its own page markers are left out, since a reader would
//! take them for citations that were checked.

use std::mem;

use carrel_job::Update;
use carrel_text::{self as text, Citation, Repetition};

use crate::{
    answer::Claim,
    author::Heard,
    evidence::{Evidence, Support},
    refusal::is_refusal,
};

/// In bytes. Text that runs on for longer is checked in parts, so that each token costs the same.
const LONGEST_SENTENCE: usize = 1000;

#[derive(Debug, Default)]
pub(crate) struct Draft<'a> {
    pub thinking: String,
    pub claims: Vec<Claim>,
    pub citations: Vec<Citation>,
    /// Whether the first claim says that the documents lack the answer.
    pub refuses: bool,
    /// The finished sentences.
    finished: String,
    /// The sentence being written.
    open: String,
    evidence: Evidence<'a>,
    repetition: Repetition,
    /// Where the paragraph being written starts, in `finished` and in `claims`.
    paragraph: (usize, usize),
}

impl<'a> Draft<'a> {
    /// Starts a paragraph that rests on `evidence`. With none, its text passes unchecked.
    pub fn begin(&mut self, evidence: Evidence<'a>) {
        self.repetition =
            if evidence.is_empty() { Repetition::lenient() } else { Repetition::strict() };
        self.evidence = evidence;
        self.paragraph = (self.finished.len(), self.claims.len());
    }

    pub fn text(&self) -> String {
        [self.finished.as_str(), &self.open].concat().trim_end().to_owned()
    }

    /// The paragraph that was begun last.
    pub fn paragraph(&self) -> &str {
        self.finished.get(self.paragraph.0..).unwrap_or_default().trim()
    }

    /// Whether that paragraph has fallen into a loop.
    pub fn is_looping(&self) -> bool {
        self.repetition.is_loop()
    }

    pub fn needs_break(&self) -> bool {
        !self.finished.is_empty() && !self.finished.ends_with("\n\n")
    }

    /// Takes what the model has written.
    pub fn hear(&mut self, heard: Heard) -> Vec<Update> {
        match heard {
            Heard::Text(more) => self.push(&more),
            Heard::Thinking(more) => {
                self.thinking += &more;
                vec![Update::Thinking { text: more }]
            }
            Heard::TextWasThinking => {
                self.take_back();
                vec![Update::TextWasThinking]
            }
            Heard::Reading(_) => Vec::new(),
        }
    }

    pub fn push(&mut self, mut more: &str) -> Vec<Update> {
        let mut updates = vec![Update::Text { text: more.into() }];
        self.repetition.push(more);
        while !more.is_empty() {
            let piece;
            (piece, more) = more.split_at(more.floor_char_boundary(LONGEST_SENTENCE));
            let text = mem::take(&mut self.open) + piece;
            let sentences = text::sentences(&text);
            // A boundary is sure only once a letter follows it: "etc. (and" goes on.
            let sure = sentences.iter().rposition(|it| it.contains(char::is_alphabetic));
            let (done, open) = sentences.split_at(sure.unwrap_or(0));
            updates.extend(done.iter().map(|sentence| self.keep(sentence)));
            self.open = open.concat();
            if self.open.len() > LONGEST_SENTENCE {
                let after_last_word =
                    self.open.rfind([' ', '\n']).filter(|&at| at > LONGEST_SENTENCE / 2);
                let rest =
                    self.open.split_off(after_last_word.map_or(self.open.len(), |at| at + 1));
                updates.extend(self.end(false));
                self.open = rest;
            }
        }
        updates
    }

    /// Ends the paragraph. With `drop_fragment`, without a last sentence that was cut off.
    pub fn end(&mut self, drop_fragment: bool) -> Vec<Update> {
        let open = mem::take(&mut self.open);
        let is_whole = open.trim_end().ends_with(['.', '!', '?', '。']);
        if drop_fragment && !is_whole && self.finished.len() > self.paragraph.0 {
            return Vec::new();
        }
        text::sentences(&open).into_iter().map(|sentence| self.keep(sentence)).collect()
    }

    /// Adds text that is Carrel's own, and no claim: a heading, or the gap between paragraphs.
    pub fn insert(&mut self, text: &str) -> Vec<Update> {
        self.finished.truncate(self.finished.trim_end_matches(' ').len());
        self.finished += text;
        vec![Update::Text { text: text.into() }, sentence_update(text.into(), Support::default())]
    }

    /// Moves the paragraph to the thinking.
    fn take_back(&mut self) {
        self.thinking += &self.finished.split_off(self.paragraph.0);
        self.thinking += &mem::take(&mut self.open);
        self.claims.truncate(self.paragraph.1);
        let cited = self.claims.iter().flat_map(|claim| &claim.citations).max();
        self.citations.truncate(cited.map_or(0, |last| last + 1));
        self.refuses &= !self.claims.is_empty();
        let evidence = mem::take(&mut self.evidence);
        self.begin(evidence);
    }

    fn keep(&mut self, sentence: &str) -> Update {
        if self.evidence.is_empty() {
            self.finished += sentence;
            return sentence_update(sentence.into(), Support::default());
        }
        let sentence = without_page_markers(sentence, &self.evidence);
        self.finished += &sentence;
        let claim = without_list_mark(sentence.trim());
        if !claim.contains(char::is_alphanumeric) {
            return sentence_update(sentence, Support::default());
        }

        let mut support = self.evidence.support(claim);
        // "This document does not contain the whole agreement" may be the document's own words.
        let is_quoted =
            || support.supported && support.citations.iter().any(|it| is_refusal(&it.quote));
        let refuses = is_refusal(claim) && !is_quoted();
        // A refusal, or a lead-in, says nothing that a page could bear out.
        if refuses || claim.trim_end_matches('*').ends_with(':') {
            support = Support::default();
        }
        self.refuses |= refuses && self.claims.is_empty();
        let citations = support.citations.iter().map(|citation| self.number(citation)).collect();
        self.claims.push(Claim {
            text: claim.into(),
            citations,
            supported: support.supported,
            doubts: support.doubts.clone(),
        });
        sentence_update(sentence, support)
    }

    fn number(&mut self, citation: &Citation) -> usize {
        self.citations.iter().position(|known| known == citation).unwrap_or_else(|| {
            self.citations.push(citation.clone());
            self.citations.len() - 1
        })
    }
}

fn sentence_update(text: String, Support { citations, supported, doubts }: Support) -> Update {
    Update::Sentence { text, citations, supported, doubts }
}

/// Removes "[Page 3]" and "[pp. 3-4]", which copy the prompt's labels, unless the documents have them.
fn without_page_markers(sentence: &str, evidence: &Evidence) -> String {
    let is_marker = |inside: &str| {
        let lower = inside.to_lowercase();
        let numbers =
            ["pages", "page", "pp.", "p."].iter().find_map(|word| lower.strip_prefix(word));
        numbers.is_some_and(|numbers| {
            numbers.contains(char::is_numeric)
                && numbers.chars().all(|c| c.is_ascii_digit() || " ,-–".contains(c))
        }) && !evidence.has(&format!("[{inside}]"))
    };
    let mut parts = sentence.split('[');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(']') {
            Some((inside, rest)) if is_marker(inside) && !rest.starts_with('(') => {
                kept.truncate(kept.trim_end_matches(' ').len());
                kept += if kept.is_empty() { rest.trim_start_matches(' ') } else { rest };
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
    use crate::testing::excerpts;

    /// Writes `text` a character at a time, and checks that the sentences make up the result.
    fn write(text: &str, drop_fragment: bool) -> Draft<'static> {
        let mut draft = Draft::default();
        let pages = [
            "The tenant pays rent of $1,200 and a fee of $50.",
            "The landlord repairs the roof each spring, as the survey says [p. 7].",
            "This document does not contain the house rules.",
        ];
        draft.begin(Evidence::new(&excerpts("lease", &pages), ""));
        let mut updates = Vec::new();
        for c in text.chars() {
            updates.extend(draft.push(&c.to_string()));
            assert!(draft.open.len() <= LONGEST_SENTENCE);
        }
        updates.extend(draft.end(drop_fragment));

        let sentence =
            |update| if let Update::Sentence { text, .. } = update { text } else { String::new() };
        assert_eq!(updates.into_iter().map(sentence).collect::<String>().trim_end(), draft.text());
        assert!(draft.claims.iter().all(|claim| draft.finished.contains(&claim.text)));
        draft
    }

    #[test]
    fn each_sentence_is_cited_by_code_and_the_models_page_markers_go() {
        let draft = write(
            "Terms:\n1. Rent is $1,200 and the fee $50 [Page 9].\n2. The landlord repairs the roof [p. 7].",
            false,
        );
        assert_eq!(
            draft.text(),
            "Terms:\n1. Rent is $1,200 and the fee $50.\n2. The landlord repairs the roof [p. 7]."
        );
        let pages = |claim: &Claim| {
            claim.citations.iter().map(|&at| draft.citations[at].page).collect::<Vec<_>>()
        };
        assert_eq!(draft.claims.iter().map(pages).collect::<Vec<_>>(), [vec![], vec![1], vec![2]]);
        assert!(draft.claims[1].supported);
    }

    #[test]
    fn what_was_written_stays_as_it_is() {
        let shared =
            "The tenant pays rent of $1,200.\nThe landlord repairs the roof each spring.\n";
        let run_on = String::from_iter((0..2000).map(|n| format!("wörd {n} ")));
        for text in [
            "The tenant owes the landlord a roof fee. The landlord owes the tenant a roof fee.",
            "See Okafor v Harbour [2019] UKSC 5 at [12], and [3, 4].",
            &format!("Mill lease\n{shared}\nGranary lease\n{shared}It ends in May."),
            run_on.trim_end(),
        ] {
            let draft = write(text, false);
            assert_eq!((draft.text().as_str(), draft.is_looping()), (text, false));
        }
    }

    #[test]
    fn a_loop_is_noticed_and_stays_on_show() {
        let text = "The landlord repairs the roof each spring. ".repeat(9);
        let draft = write(&text, false);
        assert_eq!((draft.text().as_str(), draft.is_looping()), (text.trim(), true));
    }

    #[test]
    fn the_documents_own_words_are_no_refusal() {
        assert!(write("The document does not contain the deposit.", false).refuses);
        assert!(write("The text does not say what the tenant pays as rent.", false).refuses);
        assert!(!write("Rent is $1,200. The text does not say when.", false).refuses);
        let own = write("This document does not contain the house rules.", false);
        assert!(!own.refuses && own.claims[0].supported);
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
