//! What a judge is given of a statement's source.

use carrel_text::{self as text, Excerpt, Fact, Sort};

use super::{cells, review::Review, wording::is_party_in};
use crate::english::{List, Terms, Word, terms, words};

impl Review<'_> {
    /// Who is meant, where the statement has a name and its source "the Tenant" or "we".
    fn introductions(&self) -> Vec<String> {
        let (Some(quote), cited) = (self.grounds.quotes.first(), self.cited()) else {
            return Vec::new();
        };
        let (said, Excerpt { document, file, .. }) = (words(&cited), &quote.excerpt);
        let defined = said.windows(2).filter(|it| it[0].lower == "the").map(|it| &it[1]);
        let is_role = |it: &&Word| is_party_in(&self.evidence.source, &it.lower);
        let roles = &Terms::from_iter(defined.filter(is_role).map(|it| it.term.clone()))
            - &terms(self.statement);
        let introduction = |name: Fact| {
            let is_author =
                List("company our we").is_in(&said) && name.is_in(&file.replace(['_', '.'], " "));
            let sentence = self.evidence.introduction(document, name.text, &roles);
            let sentence = sentence.map(|it| it.page.live_words(it.bytes()));
            is_author.then(|| format!("We are the company {}.", name.text)).or(sentence)
        };
        // A capital at the start of a sentence is otherwise no sign of a name.
        let padded = format!("so {}", self.statement);
        let names = text::facts(&padded).into_iter().filter(|it| it.sort == Sort::Name);
        names.filter(|name| !name.is_in(&cited)).filter_map(introduction).take(2).collect()
    }

    /// The cited sentences, and then those with their neighbours. A judge can't do sums, so it is told those that are right.
    pub fn sources(&self) -> Vec<String> {
        let leads = self.grounds.quotes.iter().filter_map(|quote| quote.lead.clone());
        let mut cited = Vec::from_iter(self.quotes.iter().cloned().chain(leads));
        cited.sort_by_key(|it| (it.page.number, it.bytes().start));
        cited.dedup();
        let results = self
            .results
            .iter()
            .map(|it| format!("That comes to {}.", &self.statement[it.bytes.clone()]));
        let introductions = self.introductions();
        let source = |excerpts: &[Excerpt]| {
            let said = |it: &Excerpt| {
                cells::in_words(it).unwrap_or_else(|| it.page.live_words(it.bytes()))
            };
            let all = introductions.iter().cloned().chain(excerpts.iter().map(said));
            Vec::from_iter(all.chain(results.clone())).join(" ")
        };
        let mut sources = vec![source(&cited)];
        sources.extend(self.cells.is_none().then(|| source(&self.grounds.around)));
        sources.dedup();
        sources
    }
}
