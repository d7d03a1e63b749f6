//! Finding the sentences of one document that a column's question is about.

use carrel_error::Result;
use carrel_text::{BlockKind, Citation, Excerpt};

use crate::{
    check::{Evidence, Quote},
    corpus::{Corpus, Depth, Match, excerpts_at},
    english::{List, terms},
    foreign::is_english,
    headings::is_run_in_title,
    phrasing::{Topic, bare},
};

/// The sentences of so many of the best passages are reranked, and so many more for their words.
const BEST_PASSAGES: usize = 2;
const BY_WORDS: usize = 10;
const MOST_RERANKED: usize = 20;
/// What holding all of the topic's words, and its main word, adds to the reranker's score.
const ALL_WORDS: f32 = 10.0;
const MAIN_WORD: f32 = 2.0;
/// With no reranker, a sentence that has half of the words stands at zero.
const UNRANKED: f32 = -5.0;
/// The relevance of a clause that has a key fact's cue or heading, and the most bytes that it has.
const CUED: f32 = 10.0;
const LONGEST_CUED: usize = 1500;
const OPENING_PAGES: u32 = 4;

#[derive(Debug, Clone)]
pub(super) struct Clause {
    pub quote: Quote,
    /// The title right before it, which says what it is about and lays nothing down.
    pub title: Option<Excerpt>,
    /// Its live words, after those of its lead-in. A row has its columns' names.
    pub said: String,
    /// Above zero, it is probably on the topic.
    pub relevance: f32,
    pub has_act: bool,
}

#[derive(Debug, Default)]
pub(super) struct Clauses {
    /// Best first.
    pub all: Vec<Clause>,
    /// The passages that they are from, best first.
    pub passages: Vec<Match>,
    /// Whether the reranker and the judge know the language, so that a low score means something.
    pub are_ranked: bool,
}

impl Clause {
    /// Each sentence of the excerpts, without running headers. A title goes with the next one.
    pub fn all_of(evidence: &Evidence) -> Vec<Self> {
        let (mut all, mut title) = (Vec::new(), None::<Excerpt>);
        for quote in evidence.quotes().filter(is_body) {
            let said = quote.in_words();
            if is_run_in_title(&said)
                && quote.excerpt.page.table_at(quote.excerpt.bytes().start).is_none()
            {
                title = Some(quote.excerpt);
                continue;
            }
            let (page, start) = (&quote.excerpt.page, quote.excerpt.bytes().start);
            let adjoins = |it: &Excerpt| {
                it.page == *page
                    && page.text.get(it.bytes().end..start).is_some_and(|gap| gap.trim().is_empty())
            };
            let title = title.take().filter(adjoins);
            all.push(Self { quote, title, said, relevance: 0.0, has_act: false });
        }
        all
    }

    pub fn cued(part: &Excerpt) -> Self {
        let excerpt = part.part(&part.text()[..part.text().floor_char_boundary(LONGEST_CUED)]);
        let quote = Quote { excerpt, lead: None };
        Self { said: quote.in_words(), quote, title: None, relevance: CUED, has_act: false }
    }

    fn with_title(&self) -> String {
        let title = self.title.iter().map(|it| it.page.live_words(it.bytes()) + " ");
        String::from_iter(title) + &self.said
    }

    pub fn excerpt(&self) -> &Excerpt {
        &self.quote.excerpt
    }

    /// With its lead-in and its title.
    pub fn excerpts(&self) -> impl Iterator<Item = Excerpt> {
        self.quote.lead.iter().chain(&self.title).chain([&self.quote.excerpt]).cloned()
    }

    pub fn starts_in(&self, passage: &Excerpt) -> bool {
        passage.page == self.excerpt().page
            && passage.bytes().contains(&self.excerpt().bytes().start)
    }

    pub fn citation(&self) -> Citation {
        self.quote.excerpt.citation()
    }

    /// What it lays down, without the case that it opens with or the proviso at its end. "If the
    /// tenant sublets, the rent doubles" is about subletting, and doesn't allow it.
    pub fn rule(&self) -> &str {
        let provisos = ["; provided", ", provided", ", except that"];
        let end = provisos.iter().filter_map(|it| self.said.find(it)).min();
        let rule = &self.said[..end.unwrap_or(self.said.len())];
        let words = Vec::from_iter(
            rule.split(' ')
                .map(bare)
                .skip_while(|it| it.len() < 2 || !it.starts_with(char::is_alphabetic))
                .take(3),
        );
        let supposes = words == ["in", "the", "event"]
            || words.first().is_some_and(|it| List("if should upon when where").has(it));
        let after_case = rule.split_once([',', ';']).filter(|_| supposes);
        after_case.map_or(rule, |it| it.1.trim_start())
    }
}

impl Clauses {
    /// Only those that `may_hold` the answer are ranked.
    pub async fn on(
        topic: &Topic,
        corpus: &dyn Corpus,
        may_hold: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let passages = corpus.find(&topic.text, &[], Depth::Unranked).await?.matches;
        let excerpts = excerpts_at(corpus, passages.iter().map(|it| &it.span))?;
        let evidence = Evidence::new(&excerpts, "");
        let mut all = Clause::all_of(&evidence);
        all.retain(|it| may_hold(&it.said));
        for clause in &mut all {
            clause.has_act =
                topic.act.as_ref().is_some_and(|act| terms(&clause.said).contains(act));
            let share = evidence.share_of(&topic.text, &clause.with_title()) as f32;
            clause.relevance = ALL_WORDS * share + MAIN_WORD * f32::from(clause.has_act);
        }
        let first = Vec::from_iter(all.iter().take(MOST_RERANKED - BY_WORDS).cloned());
        let best = &excerpts[..excerpts.len().min(BEST_PASSAGES)];
        let is_in_best = |clause: &Clause| best.iter().any(|it| clause.starts_in(it));
        by_relevance(&mut all);
        all.truncate(BY_WORDS);
        for clause in first.into_iter().filter(is_in_best) {
            if !all.iter().any(|it| it.excerpt() == clause.excerpt()) {
                all.push(clause);
            }
        }

        let said = Vec::from_iter(all.iter().map(Clause::with_title));
        let is_known = [&said.join(" "), &topic.text].into_iter().all(|it| is_english(it));
        let scores = if is_known { corpus.rerank(&topic.text, said).await? } else { None };
        for (at, clause) in all.iter_mut().enumerate() {
            clause.relevance += scores.as_ref().and_then(|it| it.get(at)).unwrap_or(&UNRANKED);
        }
        by_relevance(&mut all);
        Ok(Self { all, passages, are_ranked: scores.is_some() })
    }

    /// The first sentences of the document that `may_hold` the answer, in order.
    pub fn opening(corpus: &dyn Corpus, may_hold: impl Fn(&str) -> bool) -> Result<Vec<Clause>> {
        let mut pages = Vec::new();
        for source in corpus.sources() {
            let first = crate::Source { pages: source.pages.min(OPENING_PAGES), ..source.clone() };
            pages.extend(first.excerpts(corpus)?);
        }
        let mut all = Clause::all_of(&Evidence::new(&pages, ""));
        all.retain(|it| may_hold(&it.said));
        Ok(all)
    }
}

fn by_relevance(clauses: &mut [Clause]) {
    clauses.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
}

fn is_body(Quote { excerpt, .. }: &Quote) -> bool {
    excerpt.page.blocks_in(excerpt.bytes()).iter().any(|it| it.kind != BlockKind::Furniture)
}
