//! A document at a glance, with no language model: its outline, its key sentences and some questions.

use carrel_answer::{Checklist, first_questions};
use carrel_error::Result;
use carrel_job::blocking;
use carrel_text::{Excerpt, Outline, key_sentences};

use super::Library;
use crate::{
    api::{Document, Overview},
    stored::row,
};

/// Enough for the main clauses of a long contract.
const HEADINGS: usize = 40;
const KEY_SENTENCES: usize = 5;
const QUESTIONS: usize = 3;
/// Of a longer document, key sentences come from so many pages, spread evenly.
const PAGES: u32 = 120;

impl Library {
    pub async fn overview(&self, document: &Document) -> Result<Overview> {
        let (vault, checklists) = (self.access.vault()?, self.checklists.list()?);
        let document = row(&vault, document)?;
        blocking(move || {
            let (mut outline, mut sample) = (Outline::default(), Vec::new());
            for page in vault.pages(&document) {
                let page = page?;
                outline.add(&page);
                if (page.number - 1) % document.pages.div_ceil(PAGES) == 0 {
                    sample.push(Excerpt::whole(&document.id, &document.name, page));
                }
            }
            let sentences = key_sentences(&sample, KEY_SENTENCES);
            let key_sentences = sentences.iter().map(Excerpt::citation).collect();
            let (outline, kind) =
                (outline.finish(HEADINGS), Checklist::fitting(&checklists, &sample));
            let mut questions = first_questions(kind, &outline, &sample);
            questions.truncate(QUESTIONS);
            Ok(Overview { kind: kind.map(|it| it.name.clone()), outline, key_sentences, questions })
        })
        .await
    }
}
