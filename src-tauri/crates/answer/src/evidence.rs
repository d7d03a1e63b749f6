//! Ties a sentence of a reply to the sentences of the source that it rests on.
//!
//! Code does this, not the model: small models seldom write markers, and invent those they write.
//! It compares words, weighted by how rare they are in the source. It does not judge meaning.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    ops::Range,
};

use carrel_text::{self as text, Citation, Doubt, Excerpt, Fact, Sort};

use crate::{corpus::Corpus, lookup::Lookup, standing};

/// Shares of a claim's weight: that its best quote must hold to be cited at all, that a second
/// quote must add, and that all quotes must hold for the claim to count as supported.
const CITED: f64 = 0.3;
const ALSO_CITED: f64 = 0.2;
const SUPPORTED: f64 = 0.7;
/// The share that a second quote must add in words alone, before its numbers count as the claim's.
const VOUCHES: f64 = 0.15;
/// A quote of two sentences must hold this much more than one of a single sentence.
const PAIR_COST: f64 = 0.12;
/// How much the question's words count. They settle where a short answer such as "42" came from.
const QUESTION_WEIGHT: f64 = 0.1;
/// In characters. Tables and transcripts can go on for a page without a full stop.
const MAX_SENTENCE: usize = 500;
/// So many quotes that hold the same are told apart by where they stand.
const MOST_EQUALS: usize = 32;
/// With one of these, a claim or its question is about what a reviewer said.
const OF_COMMENTS: &str = "annotation annotations comment commented commenter comments remark \
    remarks reviewer reviewers";

#[derive(Debug, Default)]
pub(crate) struct Evidence<'a> {
    excerpts: Vec<Excerpt>,
    quotes: Vec<Quote>,
    /// For each stem, how many sentences hold it.
    frequency: HashMap<String, usize>,
    sentences: usize,
    asked: String,
    question: HashSet<String>,
    /// The excerpts' own live text, with their files' names.
    source: String,
    /// The reviewers' comments among them.
    comments: String,
    documents: Option<Lookup<'a>>,
}

#[derive(Debug)]
struct Quote {
    /// Which of the excerpts it is from, and its bytes on that page.
    excerpt: usize,
    bytes: Range<usize>,
    stems: HashSet<String>,
    /// For a quote of two sentences, the stems that only the one has, and only the other.
    halves: Option<[HashSet<String>; 2]>,
    is_comment: bool,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Support {
    pub citations: Vec<Citation>,
    pub supported: bool,
    pub doubts: Vec<Doubt>,
}

impl<'a> Evidence<'a> {
    pub fn new(excerpts: &[Excerpt], question: &str) -> Self {
        let mut evidence =
            Self { asked: question.into(), question: text::stems(question), ..Self::default() };
        for excerpt in excerpts {
            evidence.add(excerpt);
        }
        evidence
    }

    /// Has a fact that the excerpts lack looked for in the rest of their documents.
    pub fn among(self, corpus: &'a dyn Corpus) -> Self {
        Self { documents: Some(Lookup(corpus)), ..self }
    }

    fn add(&mut self, excerpt: &Excerpt) {
        let (page, all) = (&excerpt.page, excerpt.bytes());
        self.source.extend([&excerpt.file, "\n", &page.own_text(all), "\n"]);
        self.comments.extend(page.comments(all).iter().map(|bytes| page.live(bytes) + "\n"));
        let index = self.excerpts.len();
        self.excerpts.push(excerpt.clone());
        let quote = |bytes: Range<usize>, stems, halves| {
            let is_comment = !page.comments(&bytes).is_empty();
            Quote { excerpt: index, bytes, stems, halves, is_comment }
        };
        let live = page.blanked(all);
        let bytes = |part: &str| {
            let start = all.start + part.trim().as_ptr().addr() - live.as_ptr().addr();
            start..start + part.trim().len()
        };
        let mut previous: Option<(&str, HashSet<String>)> = None;
        for sentence in text::sentences(&live).into_iter().filter(|it| !it.trim().is_empty()) {
            let parts = if sentence.len() > MAX_SENTENCE {
                text::chunks(sentence, MAX_SENTENCE)
            } else {
                vec![sentence]
            };
            for &part in &parts {
                let stems = text::stems(&page.live(&bytes(part)));
                stems.iter().for_each(|stem| *self.frequency.entry(stem.clone()).or_default() += 1);
                self.sentences += 1;
                self.quotes.push(quote(bytes(part), stems.clone(), None));
                // Only whole sentences adjoin with nothing between them.
                let whole = (parts.len() == 1).then_some((sentence, stems));
                if let (Some((first, a)), Some((second, b))) = (&previous, &whole)
                    && page.comments(&bytes(first)).len() == page.comments(&bytes(second)).len()
                {
                    self.quotes.push(quote(
                        bytes(first).start..bytes(second).end,
                        a | b,
                        Some([a - b, b - a]),
                    ));
                }
                previous = whole;
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.excerpts.is_empty()
    }

    /// Whether the excerpts hold exactly this.
    pub fn has(&self, text: &str) -> bool {
        self.source.contains(text)
    }

    /// A comment is cited only where the document's own text falls short, and it bears out only
    /// what is said to be from a comment.
    pub fn support(&self, claim: &str) -> Support {
        let (own, _) = self.support_from(claim, false);
        if own.supported || self.comments.is_empty() {
            return own;
        }
        let (any, cites_comment) = self.support_from(claim, true);
        let words = [text::words(claim), text::words(&self.asked)].concat();
        let is_attributed = OF_COMMENTS.split(' ').any(|word| words.iter().any(|it| it == word));
        if cites_comment {
            Support { supported: any.supported && is_attributed, ..any }
        } else {
            own
        }
    }

    /// Also tells whether a comment is cited.
    fn support_from(&self, claim: &str, with_comments: bool) -> (Support, bool) {
        let mut open = text::stems(claim);
        // "Yes." is about what was asked.
        if open.iter().all(|stem| stem == "yes" || stem == "no") && !open.is_empty() {
            let total = self.weight(self.question.iter());
            let nearest = self.best(&self.question, total, CITED, with_comments);
            let citations = Vec::from_iter(nearest.map(|it| self.quoted(it).citation()));
            let is_comment = nearest.is_some_and(|quote| quote.is_comment);
            return (Support { citations, ..Support::default() }, is_comment);
        }

        let total = self.weight(open.iter());
        let (mut quoted, mut cited, mut cites_comment) = (Vec::new(), String::new(), false);
        for least in [CITED, ALSO_CITED] {
            let Some(quote) = self.best(&open, total, least, with_comments) else { break };
            if !quoted.is_empty() && !shares_a_word(&open, &quote.stems) {
                break;
            }
            let excerpt = self.quoted(quote);
            let words = open.intersection(&quote.stems).filter(|stem| !text::is_number(stem));
            if quoted.is_empty() || self.weight(words) / total >= VOUCHES {
                cited.extend([&excerpt.page.live(excerpt.bytes()), "\n"]);
            }
            open.retain(|stem| !quote.stems.contains(stem));
            cites_comment |= quote.is_comment;
            quoted.push(excerpt);
        }
        let doubt = |fact: &Fact| match fact.is_in(&cited) {
            true => standing::misread(fact, &quoted),
            false => {
                standing::unsaid_fact(fact, &quoted).or_else(|| self.doubt(fact, cites_comment))
            }
        };
        let mut doubts = Vec::from_iter(text::facts(claim).iter().filter_map(doubt));
        // A number in another spelling has now been checked as a fact.
        open.retain(|stem| !text::is_number(stem));
        let enough = !quoted.is_empty() && 1.0 - self.weight(open.iter()) / total >= SUPPORTED;
        open.retain(|stem| !doubts.iter().any(|it| text::stems(&it.text).contains(stem)));
        doubts.extend(standing::unsaid_words(claim, &open, &quoted));
        let citations = quoted.iter().map(Excerpt::citation).collect();
        (Support { supported: enough && doubts.is_empty(), citations, doubts }, cites_comment)
    }

    fn quoted(&self, Quote { excerpt, bytes, .. }: &Quote) -> Excerpt {
        let excerpt = &self.excerpts[*excerpt];
        excerpt.part(&excerpt.page.text[bytes.clone()])
    }

    /// For a fact that the cited text lacks. A figure must stand there. A name or a quote need only
    /// be the documents' own: a sentence says "the company" where its claim gives the name.
    fn doubt(&self, fact: &Fact, cites_comment: bool) -> Option<Doubt> {
        let is_said = fact.is_in(&self.source)
            || (cites_comment && fact.is_in(&self.comments))
            || self.documents.as_ref().is_some_and(|it| it.says(fact));
        // The year that was asked about stands in a table's header, and not in the row.
        let is_figure = matches!(fact.sort, Sort::Number | Sort::Date) && !fact.is_in(&self.asked);
        if is_said && !is_figure {
            return None;
        }
        let elsewhere = is_said || fact.is_in(&self.comments);
        let unsaid = standing::unsaid_fact(fact, if elsewhere { &[] } else { &self.excerpts });
        Some(unsaid.unwrap_or(Doubt { text: fact.text.into(), elsewhere, standing: None }))
    }

    /// The quote that holds the most of `stems`, if that is at least the share `least` of `total`.
    fn best(
        &self,
        stems: &HashSet<String>,
        total: f64,
        least: f64,
        with_comments: bool,
    ) -> Option<&Quote> {
        let question_total = self.weight(self.question.iter()).max(1.0);
        let quotes = self.quotes.iter().filter(|quote| with_comments || !quote.is_comment);
        let scored = quotes.filter_map(|quote| {
            let share = self.weight(stems.intersection(&quote.stems)) / total;
            let topical = self.weight(self.question.intersection(&quote.stems)) / question_total;
            let cost = if quote.halves.is_some() { PAIR_COST } else { 0.0 };
            let all_count = quote.halves.iter().flatten().all(|half| shares_a_word(stems, half));
            (share >= least && all_count)
                .then_some((share + QUESTION_WEIGHT * topical - cost, quote))
        });
        let scored = Vec::from_iter(scored);
        let top = scored.iter().map(|it| it.0).reduce(f64::max)?;
        let equals = scored.iter().filter(|it| it.0 > top - 1e-9).map(|it| it.1);
        // Of equals, the first that stands under the most of what was asked or claimed.
        let asked = stems | &self.question;
        equals.take(MOST_EQUALS).min_by_key(|Quote { excerpt, bytes, stems, .. }| {
            let around = text::stems(&self.excerpts[*excerpt].page.surroundings(bytes.start));
            Reverse(around.difference(stems).filter(|&stem| asked.contains(stem)).count())
        })
    }

    /// A word that the source lacks weighs as much as one that it has once.
    fn weight<'s>(&self, stems: impl Iterator<Item = &'s String>) -> f64 {
        let rarity = |stem| {
            self.sentences as f64 / self.frequency.get(stem).map_or(1.0, |&count| count as f64)
        };
        stems.map(|stem| rarity(stem).ln_1p()).sum()
    }
}

/// No sentence joins a quote for a number alone: a wrong number would often find one.
fn shares_a_word(claim: &HashSet<String>, sentence: &HashSet<String>) -> bool {
    claim.intersection(sentence).any(|stem| !text::is_number(stem))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::excerpts;

    const PAGES: [&str; 2] = [
        "The tenant pays rent of $1,200 a month. The deposit is 90 dollars.",
        "Repairs fall to the landlord. Either party may terminate the lease upon 90 days' written notice.",
    ];

    fn support(question: &str, claim: &str) -> (Vec<(u32, String)>, bool) {
        let Support { citations, supported, .. } =
            Evidence::new(&excerpts("lease", &PAGES), question).support(claim);
        assert!(
            citations
                .iter()
                .all(|citation| PAGES[citation.page as usize - 1].contains(&citation.quote))
        );
        (citations.into_iter().map(|citation| (citation.page, citation.quote)).collect(), supported)
    }

    #[test]
    fn a_paraphrase_gets_the_documents_own_sentence() {
        let rent = vec![(1, "The tenant pays rent of $1,200 a month.".to_owned())];
        assert_eq!(support("", "Rent of 1200 is what tenants pay each month."), (rent, true));
    }

    #[test]
    fn one_wrong_digit_loses_the_support_and_keeps_the_place() {
        let (citations, supported) =
            support("", "Either party may terminate the lease upon 60 days' written notice.");
        assert_eq!((citations[0].0, supported), (2, false));
    }

    #[test]
    fn changing_any_one_digit_of_a_supported_claim_gets_it_marked() {
        let evidence = Evidence::new(&excerpts("lease", &PAGES), "");
        for claim in ["The tenant pays 1,200 a month.", "Notice is 90 days.", "The deposit is 90."]
        {
            assert!(evidence.support(claim).supported, "{claim}");
            for (at, old) in claim.char_indices().filter(|(_, c)| c.is_ascii_digit()) {
                for digit in ('0'..='9').filter(|&digit| digit != old) {
                    let changed = format!("{}{digit}{}", &claim[..at], &claim[at + 1..]);
                    let Support { supported, doubts, .. } = evidence.support(&changed);
                    assert!(!supported && doubts.len() == 1, "{changed}");
                }
            }
        }
    }

    #[test]
    fn a_doubt_says_whether_the_documents_hold_the_fact_somewhere_else() {
        let evidence = Evidence::new(&excerpts("lease", &PAGES), "");
        let claim = "The tenant Tomas pays a rent of $90 a month, “come what may”.";
        assert_eq!(
            Vec::from_iter(evidence.support(claim).doubts.iter().map(Doubt::to_string)),
            [
                "“come what may” not found in the documents",
                "“Tomas” not found in the documents",
                "“90” not in the cited passage"
            ]
        );
    }

    #[test]
    fn a_claim_from_two_pages_cites_both() {
        let (citations, supported) =
            support("", "The tenant pays rent monthly and repairs fall to the landlord.");
        assert_eq!((citations.len(), citations[0].0 + citations[1].0, supported), (2, 3, true));
    }

    #[test]
    fn the_question_settles_where_a_bare_answer_came_from() {
        assert_eq!(support("How much notice?", "90").0[0].0, 2);
        assert_eq!(support("How much is the deposit?", "90").0[0].0, 1);
        assert_eq!(
            support("Do repairs fall to the landlord?", "Yes."),
            (vec![(2, "Repairs fall to the landlord.".into())], false)
        );
    }

    #[test]
    fn general_knowledge_and_empty_claims_cite_nothing() {
        assert_eq!(support("", "Paris is the capital of France."), (vec![], false));
        assert_eq!(support("", "---"), (vec![], false));
    }

    #[test]
    fn near_identical_documents_each_resolve_to_their_own_page() {
        let contract = |n| {
            excerpts(&format!("{n}.pdf"), &[&format!("The supplier charges a fee of {n}00 euros.")])
        };
        let evidence = Evidence::new(&(1..=10).flat_map(contract).collect::<Vec<_>>(), "");
        for n in 1..=10 {
            assert_eq!(
                evidence.support(&format!("The fee is {n}00 euros.")).citations[0].file,
                format!("{n}.pdf")
            );
        }
    }
}
