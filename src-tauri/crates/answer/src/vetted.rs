//! A sentence that is checked before it is shown, so that another can take its place.

use std::ops::Range;

use carrel_text::{self as text, Block, Excerpt, Verdict, shortened};

use crate::{
    check::{Evidence, Finding, Quote, Setting, asserted, without_list_mark},
    draft::without_page_markers,
    english::{List, capitalized, words},
    judge::Judge,
    refusal::is_refusal,
};

/// In characters. A longer sentence of the source is too much for a summary.
pub(crate) const LONGEST_QUOTE: usize = 330;
/// A key fact is quoted even so, and cut only here.
const LONGEST_FACT: usize = 520;
const LONGEST_MARK: usize = "(xviii".len();
/// A sentence that has one of the first as its first word, or of the second among its first few, needs
/// the one before it.
const LEANING: List =
    List("additionally also he her his however it its other she their these they those");
const POINTING: List = List("foregoing such");
const THE_TEXT: List = List("author authors document excerpt passage section summary text");
const TELLING_OF: List = List(
    "addresses concludes contains covers describes details discusses emphasizes explains explores \
     focuses highlights includes mentions notes outlines presents provides specifies states \
     suggests summarizes",
);

#[derive(Debug, Clone)]
pub(crate) struct Vetted {
    /// Plain, and not Markdown.
    pub text: String,
    pub finding: Finding,
}

impl Vetted {
    /// `None` if the model's sentence asserts nothing, or only names what the text is about.
    pub async fn new(sentence: &str, evidence: &Evidence<'_>, judge: &dyn Judge) -> Option<Self> {
        let sentence = without_page_markers(without_list_mark(sentence), evidence);
        let is_redacted = sentence.contains("***");
        let plain = direct(&if is_redacted { sentence } else { sentence.replace("**", "") })?;
        let statement = asserted(&plain, Setting { before: "", question: "" })?;
        let case = evidence.examine(&statement);
        if is_refusal(&plain, evidence.language_of(&plain)) && !case.is_quoted() {
            return None;
        }
        Some(Self { text: plain, finding: case.decide(judge).await })
    }

    /// The first sentence of a reply, unless that was broken off.
    pub async fn first_of(reply: &str, evidence: &Evidence<'_>, judge: &dyn Judge) -> Option<Self> {
        let first = text::sentences(reply.trim()).into_iter().next();
        Self::new(first.filter(|it| text::ends_sentence(it))?, evidence, judge).await
    }

    /// The source's own words, cut short if they are many.
    pub fn quoting(quote: &Quote) -> Self {
        let text = format!("“{}”", shortened(&own_words(quote), LONGEST_FACT));
        Self::by_code(text, std::slice::from_ref(&quote.excerpt))
    }

    /// What code has read from these. It is unsure only where OCR was.
    pub fn by_code(text: String, sources: &[Excerpt]) -> Self {
        let citations = Vec::from_iter(sources.iter().map(Excerpt::citation));
        let is_misread = citations.iter().any(|it| !it.doubtful.is_empty());
        let verdict = if is_misread { Verdict::Unsure } else { Verdict::Supported };
        Self { text, finding: Finding::by_code(verdict, citations) }
    }

    /// For a sentence on a whole document, which has not used up the place that it cites.
    pub fn without_sources(mut self) -> Self {
        self.finding.citations.clear();
        self
    }

    /// The two as one claim.
    pub fn and(mut self, next: Self) -> Self {
        self.finding.verdict = self.finding.verdict.max(next.finding.verdict);
        self.finding.citations.extend(next.finding.citations);
        Self { text: format!("{} {}", self.text, next.text), ..self }
    }

    /// Whether its source bears it out. Of a sentence in another language than its source, no more
    /// can be asked than that it has no fault.
    pub fn passes(&self) -> bool {
        self.finding.verdict <= Verdict::WordsFound
            || (self.finding.is_by_meaning && self.is_faultless())
    }

    /// Whether it has a source, and nothing in it is known to be wrong.
    pub fn is_faultless(&self) -> bool {
        self.finding.verdict <= Verdict::Unsure && self.finding.doubts.is_empty()
    }

    /// What it rests on first, among the excerpts that it was checked against.
    pub fn source(&self, among: &[Excerpt]) -> Option<Excerpt> {
        let cited = self.finding.citations.first()?;
        let is_its = |it: &&Excerpt| it.document == cited.document && it.page.number == cited.page;
        among.iter().find(is_its)?.at(cited.bytes.clone()?)
    }
}

/// Whether it needs the sentence before it.
pub(crate) fn leans(sentence: &str) -> bool {
    let all = Vec::from_iter(
        words(sentence).into_iter().skip_while(|it| text::is_number(&it.lower)).take(5),
    );
    let is_example = all.windows(2).any(|it| it[0].lower == "such" && it[1].lower == "as");
    all.first().is_some_and(|it| LEANING.has(&it.lower)) || (POINTING.is_in(&all) && !is_example)
}

/// Whether it is a sentence of prose that stands alone, and short enough to be quoted in full.
pub(crate) fn is_quotable(quote: &Quote) -> bool {
    stands_alone(quote) && own_words(quote).chars().count() <= LONGEST_QUOTE
}

pub(crate) fn stands_alone(quote: &Quote) -> bool {
    let (Excerpt { page, .. }, said) = (&quote.excerpt, own_words(quote));
    let is_prose = page.blocks_in(quote.excerpt.bytes()).iter().all(Block::is_prose);
    // A list's "(a)" would have closed by then.
    let is_aside = said.starts_with('(') && said.find(')').is_none_or(|end| end > LONGEST_MARK);
    is_prose
        && !said.starts_with(char::is_lowercase)
        && !said.starts_with(['"', '“'])
        && !is_aside
        && (text::ends_sentence(&said) || said.ends_with(';'))
        && !quote.excerpt.citation().cut.start
        && !leans(&said)
}

/// On one line, and without the number of its clause.
fn own_words(quote: &Quote) -> String {
    let unnumbered = |Excerpt { page, .. }: &Excerpt, bytes: &Range<usize>| {
        let marker = page.blocks_in(bytes).first().and_then(|it| it.marker.as_ref());
        page.live_words(&(marker.map_or(0, |it| it.end).clamp(bytes.start, bytes.end)..bytes.end))
    };
    let parts = Vec::from_iter(
        quote.lead.iter().chain([&quote.excerpt]).map(|it| unnumbered(it, it.bytes())),
    );
    Vec::from_iter(parts.iter().flat_map(|it| it.split_whitespace())).join(" ")
}

/// Without "The text states that". `None` for "The text describes a lease".
fn direct(sentence: &str) -> Option<String> {
    let all = words(sentence);
    let is_about_text = match &all[..] {
        [first, second, ..] if List("the this").has(&first.lower) => THE_TEXT.has(&second.lower),
        [first, ..] => first.lower == "it",
        [] => false,
    };
    let verb = all.iter().take(5).position(|it| TELLING_OF.has(&it.lower));
    let Some(verb) = verb.filter(|_| is_about_text) else { return Some(sentence.trim().into()) };
    let rest = all.get(verb + 1).filter(|it| it.lower == "that")?;
    Some(capitalized(sentence[rest.bytes.end..].trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_about_the_text_loses_its_lead_in_or_is_dropped() {
        for (sentence, wanted) in [
            ("The text also states that rent is due.", Some("Rent is due.")),
            ("The text describes a consulting agreement.", None),
            ("It outlines the duties of both.", None),
            ("The rent includes heating.", Some("The rent includes heating.")),
            ("The text is set in red.", Some("The text is set in red.")),
        ] {
            assert_eq!(direct(sentence).as_deref(), wanted);
        }
    }
}
