//! Finding passages: by keywords and by meaning, with the best of both reranked.

mod finder;
mod indexing;
mod named;
mod question;
mod ranking;
mod subject;

use carrel_vault::PassageRow;
pub use finder::Depth;
pub(crate) use finder::{Finder, Found};
pub(crate) use question::Question;

use crate::{Carrel, Hit, Hits, Job, Result};

impl Carrel {
    /// Looks in `documents`, or in the whole vault.
    pub async fn search(
        &self,
        query: &str,
        documents: Option<&[String]>,
        limit: usize,
        depth: Depth,
        job: &Job,
    ) -> Result<Hits> {
        let (vault, question) = (self.vault()?, Question::new(query, &[]));
        let found = self.finder.find(&vault, &question, documents, limit, depth, job).await?;
        Ok(Hits { hits: found.passages.into_iter().map(Hit::from).collect(), times: found.times })
    }
}

impl From<PassageRow> for Hit {
    fn from(PassageRow { document, name, page, place, header, text, .. }: PassageRow) -> Self {
        let [heading, header] =
            [place.heading, header].map(|text| Some(text).filter(|text| !text.is_empty()));
        Self { document, file: name, page, heading, header, text }
    }
}

/// What the search models are given of a passage.
fn in_context(PassageRow { place, header, text, .. }: &PassageRow) -> String {
    let opening = place.heading.split(' ').next().unwrap_or_default();
    let has_heading = text.trim_start_matches(['#', ' ']).starts_with(opening);
    let parts = [if has_heading { "" } else { &place.heading }, header, text];
    // Each bar would be a token, and a table has as many bars as figures.
    parts.join("\n").trim_start().replace(" | ", "  ")
}

#[cfg(test)]
pub(crate) mod tests {
    use carrel_vault::{DocumentRow, NewDocument, Original, PageRow, Vault};

    use super::*;
    use crate::text::Cutter;

    pub fn add(vault: &Vault, name: &str, pages: &[&str]) -> DocumentRow {
        let mut cutter = Cutter::default();
        let page = |(number, text): (u32, &&str)| {
            let (source, label) = ("text".into(), Some((number + 100).to_string()));
            let row = PageRow { number, source, label, text: text.to_string(), layout: Vec::new() };
            (row, cutter.page(text, &[]))
        };
        let new = NewDocument {
            name: name.into(),
            format: "text".into(),
            original: Original { bytes: pages.concat().into_bytes(), password: None },
            pages: (1..).zip(pages).map(page).collect(),
            warnings: Vec::new(),
        };
        vault.add_document(&new).unwrap()
    }

    #[tokio::test]
    async fn a_question_finds_its_page_by_words_by_place_or_by_the_questions_before() {
        let vault = Vault::in_memory().unwrap();
        let pages = [
            "Contents\nAnnex B .... 5",
            "The warranty runs for two years.",
            "12.3 Rent is due monthly, and is due in cash.\n\nRent, rent and more rent is due.",
            "Cash is due to the landlord. Rent in arrears bears interest.",
            "Annex B\n\nKeys are listed here.",
            "Late Fees\n\nRent for the shed is extra.",
        ];
        let documents = [add(&vault, "a", &pages).id];
        let finder = Finder::new(carrel_models::Store::new("none".into()), "none".into());
        let first = async |text, earlier: &[&str]| {
            let (question, job) = (Question::new(text, earlier), Job::silent());
            let found = finder.find(&vault, &question, Some(&documents), 9, Depth::Full, &job);
            found.await.unwrap().passages.first().map(|passage| passage.page)
        };

        assert_eq!(first("When is the rent due?", &["Is there a warranty?"]).await, Some(3));
        assert_eq!(first("And when does that end?", &["Is there a warranty?"]).await, Some(2));
        assert_eq!(first("Why?", &["Is there a warranty?", "When does it end?"]).await, Some(2));
        assert_eq!(first("Where is \"rent in arrears\" due?", &[]).await, Some(4));
        assert_eq!(first("What does clause 12.3 say?", &[]).await, Some(3));
        assert_eq!(first("Is rent due on p. 2?", &[]).await, Some(2));
        assert_eq!(first("What is on page 104?", &[]).await, Some(4));
        assert_eq!(first("What is on the last page?", &[]).await, Some(6));
        assert!(first("When is rent due in cash, in the annex?", &[]).await >= Some(5));
        assert_eq!(first("What is on page 99?", &[]).await, None);
    }
}
