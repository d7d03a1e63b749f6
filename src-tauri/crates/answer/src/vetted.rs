//! A sentence that is checked before it is shown, so that another can take its place.

use carrel_text::{self as text, Excerpt, Verdict};

use crate::{
    check::{Evidence, Finding, Setting, asserted, without_list_mark},
    draft::without_page_markers,
    english::{List, capitalized, words},
    judge::Judge,
    prose::{Prose, Sentence, drops_condition},
    refusal::is_refusal,
};

/// In characters. A longer sentence of the source is too much for a summary.
pub(crate) const LONGEST_QUOTE: usize = 330;
/// A point that code has picked, and a key fact, are quoted even so, and abridged only beyond these.
pub(crate) const LONGEST_POINT: usize = 400;
pub(crate) const LONGEST_FACT: usize = 620;
const LONGEST_MARK: usize = "(xviii".len();
/// A sentence that has one of the first as its first word, or of the second among its first few, needs
/// the one before it.
const LEANING: List =
    List("additionally also he her his however it its other others she their these they those");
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

    /// The source's own words, abridged if they have more than so many characters.
    pub fn quoting(sentence: &Sentence, characters: usize) -> Self {
        Self::by_code(format!("“{}”", sentence.abridged(characters)), &sentence.parts)
    }

    pub fn is_quote(&self) -> bool {
        self.text.starts_with('“')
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

    /// False if it gives a right or a duty without the condition that its source sets.
    pub fn keeps_its_condition(&self, prose: &Prose, among: &[Excerpt]) -> bool {
        !self.rests_on(prose, among).is_some_and(|own| drops_condition(&self.text, &own.said))
    }

    /// The whole sentence that has its [source](Self::source).
    pub fn rests_on<'p>(&self, prose: &'p Prose, among: &[Excerpt]) -> Option<&'p Sentence> {
        prose.holding(&self.source(among)?)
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

/// Whether it stands alone, and is short enough to be quoted in full.
pub(crate) fn is_quotable(sentence: &Sentence) -> bool {
    stands_alone(sentence) && sentence.said.chars().count() <= LONGEST_QUOTE
}

pub(crate) fn stands_alone(sentence: &Sentence) -> bool {
    let said = &sentence.said;
    // A list's "(a)" would have closed by then.
    let is_aside = said.starts_with('(') && said.find(')').is_none_or(|end| end > LONGEST_MARK);
    sentence.is_prose
        && sentence.is_whole()
        && !said.starts_with(['"', '“'])
        && !is_aside
        && (text::ends_sentence(said) || sentence.is_bullet())
        && !leans(said)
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
