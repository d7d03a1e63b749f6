//! A reply while it is written: text goes in, and comes out as marked sentences.
//!
//! What the model wrote stays as it is. Only its own page markers are left out, since a reader would
//! take them for citations that were checked.

use std::{collections::VecDeque, future, mem, pin::Pin};

use carrel_job::Update;
use carrel_text::{self as text, Citation, Repetition, Verdict};

use crate::{
    answer::Claim,
    author::Heard,
    check::{Evidence, Finding, Setting, asserted, without_list_mark},
    judge::Judge,
    refusal::is_refusal,
};

/// In bytes. Text that runs on for longer is checked in parts, so that each token costs the same.
const LONGEST_SENTENCE: usize = 1000;

pub(crate) struct Draft<'a> {
    pub thinking: String,
    /// Those whose check has ended.
    pub claims: Vec<Claim>,
    pub citations: Vec<Citation>,
    /// Whether the first thing that it says, or any, is that the documents lack the answer.
    pub refuses: bool,
    pub denies: bool,
    /// Whether a claim went unsupported that a judge might have found for.
    pub lacked_judge: bool,
    pub is_cited_by_meaning: bool,
    /// The finished sentences.
    finished: String,
    /// The sentence being written.
    open: String,
    /// The finished sentences that no update has told of yet. The first waits for its check.
    waiting: VecDeque<(String, Option<Check<'a>>)>,
    judge: &'a dyn Judge,
    evidence: Evidence<'a>,
    repetition: Repetition,
    /// Where the paragraph being written starts, in `finished` and in `claims`.
    paragraph: (usize, usize),
}

/// It does nothing until it is polled, so one claim is judged at a time.
type Check<'a> = Pin<Box<dyn Future<Output = Finding> + Send + 'a>>;

impl<'a> Draft<'a> {
    pub fn new(judge: &'a dyn Judge) -> Self {
        let (thinking, claims, citations, finished, open, waiting, evidence, repetition, paragraph) =
            Default::default();
        Self {
            thinking,
            claims,
            citations,
            refuses: false,
            denies: false,
            lacked_judge: false,
            is_cited_by_meaning: false,
            finished,
            open,
            waiting,
            judge,
            evidence,
            repetition,
            paragraph,
        }
    }

    /// For text about documents that is not checked as it is written.
    pub fn of_note(judge: &'a dyn Judge) -> Self {
        Self { repetition: Repetition::strict(), ..Self::new(judge) }
    }

    /// Starts a paragraph that rests on `evidence`. With none, its text passes unchecked.
    pub fn begin(&mut self, evidence: Evidence<'a>) {
        self.repetition =
            if evidence.is_empty() { Repetition::lenient() } else { Repetition::strict() };
        self.evidence = evidence;
        let checks = self.waiting.iter().filter(|(_, check)| check.is_some());
        self.paragraph = (self.finished.len(), self.claims.len() + checks.count());
    }

    pub fn text(&self) -> String {
        [self.finished.as_str(), &self.open].concat().trim_end().to_owned()
    }

    /// Whether the paragraph that was begun last has fallen into a loop.
    pub fn is_looping(&self) -> bool {
        self.repetition.is_loop()
    }

    /// The paragraph as it was written, up to where its loop comes round again.
    pub fn before_loop(&self) -> Option<&str> {
        self.repetition.first_round()
    }

    /// Tells it that a limit has ended the paragraph.
    pub fn cut_off(&mut self) {
        self.repetition.cut_off();
    }

    /// The line breaks that a new paragraph still needs.
    pub fn missing_break(&self) -> &'static str {
        match &self.finished {
            text if text.is_empty() || text.ends_with("\n\n") => "",
            text if text.ends_with('\n') => "\n",
            _ => "\n\n",
        }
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
                let taken = self.take_back();
                self.thinking += &taken;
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
            done.iter().for_each(|sentence| self.keep(sentence));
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
        updates.extend(self.told());
        updates
    }

    /// Ends the paragraph. With `drop_fragment`, without a last sentence that was cut off.
    pub fn end(&mut self, drop_fragment: bool) -> Vec<Update> {
        let open = mem::take(&mut self.open);
        if drop_fragment && !text::ends_sentence(&open) && self.finished.len() > self.paragraph.0 {
            return Vec::new();
        }
        text::sentences(&open).into_iter().for_each(|sentence| self.keep(sentence));
        self.told()
    }

    /// Adds text that is Carrel's own, and no claim: a heading, or the gap between paragraphs.
    pub fn insert(&mut self, text: &str) -> Vec<Update> {
        self.finished.truncate(self.finished.trim_end_matches(' ').len());
        self.append(text)
    }

    /// Adds text as it is, with no check.
    pub fn append(&mut self, text: &str) -> Vec<Update> {
        self.add(text, None)
    }

    /// Adds a claim that code has made from the cited text.
    pub fn state(&mut self, sentence: &str, finding: Finding) -> Vec<Update> {
        self.add(sentence, Some(Box::pin(future::ready(finding))))
    }

    pub fn is_settled(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Waits for the next check to end, and for ever if there is none. It may be dropped and called
    /// again, and loses nothing.
    pub async fn settle_next(&mut self) -> Vec<Update> {
        let Some((sentence, Some(check))) = self.waiting.front_mut() else {
            return future::pending().await;
        };
        let Finding { verdict, citations, doubts, lacked_judge, is_by_meaning } = check.await;
        let text = mem::take(sentence);
        self.waiting.pop_front();
        self.lacked_judge |= lacked_judge;
        self.is_cited_by_meaning |= is_by_meaning;
        let claim = Claim {
            text: without_list_mark(&text).into(),
            citations: citations.iter().map(|citation| self.number(citation)).collect(),
            supported: verdict == Verdict::Supported,
            verdict: Some(verdict),
            doubts: doubts.clone(),
        };
        self.claims.push(claim);
        let update = Update::Sentence { text, citations, verdict: Some(verdict), doubts };
        [update].into_iter().chain(self.told()).collect()
    }

    /// Removes the paragraph, and gives its text.
    pub fn take_back(&mut self) -> String {
        let taken = self.finished.split_off(self.paragraph.0) + &mem::take(&mut self.open);
        self.waiting.clear();
        self.claims.truncate(self.paragraph.1);
        let cited = self.claims.iter().flat_map(|claim| &claim.citations).max();
        self.citations.truncate(cited.map_or(0, |last| last + 1));
        self.refuses &= !self.finished.is_empty();
        self.denies &= !self.finished.is_empty();
        let evidence = mem::take(&mut self.evidence);
        self.begin(evidence);
        taken
    }

    fn add(&mut self, text: &str, check: Option<Check<'a>>) -> Vec<Update> {
        self.finished += text;
        self.waiting.push_back((text.into(), check));
        [Update::Text { text: text.into() }].into_iter().chain(self.told()).collect()
    }

    fn keep(&mut self, sentence: &str) {
        let (sentence, check) = if self.evidence.is_empty() {
            (sentence.into(), None)
        } else {
            let sentence = without_page_markers(sentence, &self.evidence);
            let check = self.check(&sentence);
            (sentence, check)
        };
        self.finished += &sentence;
        self.waiting.push_back((sentence, check));
    }

    fn check(&mut self, sentence: &str) -> Option<Check<'a>> {
        let setting = Setting { before: &self.finished, question: &self.evidence.question };
        let case = asserted(sentence, setting).map(|statement| self.evidence.examine(&statement));
        // "This document does not contain the whole agreement" may be the document's own words.
        if is_refusal(sentence, self.evidence.language_of(sentence))
            && !case.as_ref().is_some_and(|case| case.is_quoted())
        {
            self.refuses |= self.claims.is_empty() && self.waiting.iter().all(|it| it.1.is_none());
            self.denies = true;
            return None;
        }
        Some(Box::pin(case?.decide(self.judge)))
    }

    /// The updates for the sentences that wait for no check.
    fn told(&mut self) -> Vec<Update> {
        let unchecked = self.waiting.iter().take_while(|(_, check)| check.is_none()).count();
        let update = |(text, _)| Update::Sentence {
            text,
            citations: Vec::new(),
            verdict: None,
            doubts: Vec::new(),
        };
        self.waiting.drain(..unchecked).map(update).collect()
    }

    fn number(&mut self, citation: &Citation) -> usize {
        self.citations.iter().position(|known| known == citation).unwrap_or_else(|| {
            self.citations.push(citation.clone());
            self.citations.len() - 1
        })
    }
}

/// Removes "[Page 3]" and "[pp. 3-4]", which copy the prompt's labels, unless the documents have them.
pub(crate) fn without_page_markers(sentence: &str, evidence: &Evidence) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{NoJudge, excerpts, run};

    /// Writes `text` a character at a time, and checks that the sentences make up the result.
    fn write(text: &str, drop_fragment: bool) -> Draft<'static> {
        let mut draft = Draft::new(&NoJudge);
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
        while !draft.is_settled() {
            updates.extend(run(draft.settle_next()));
        }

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
        assert_eq!(draft.claims.iter().map(pages).collect::<Vec<_>>(), [[1], [2]]);
        assert!(draft.claims[0].supported);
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
        draft.hear(Heard::TextWasThinking);
        assert_eq!(draft.thinking, "The landlord repairs the roof. Hm");
        assert!(draft.text().is_empty() && draft.claims.is_empty() && draft.citations.is_empty());
    }

    #[test]
    fn plain_chat_passes_untouched() {
        let text = "let a = b[p.0];\nlet a = b[p.0];\nlet a = b[p.0];\n\n  done";
        let mut draft = Draft::new(&NoJudge);
        draft.push(text);
        draft.end(false);
        assert_eq!((draft.text().as_str(), draft.claims.len()), (text, 0));
    }
}
