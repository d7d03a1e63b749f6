//! The questions to put to one kind of document: a review table's columns, and a summary's key facts.

use carrel_text::{Excerpt, Heading, words};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    cell::{Column, Kind},
    english::terms,
    headings::{is_title, subject},
    phrasing::Topic,
};

/// A document's kind shows in so many words of its start, and of its end.
const OPENING_WORDS: usize = 700;
const CLOSING_WORDS: usize = 60;
/// It must have so many of a kind's signs, or all if there are fewer.
const FEWEST_SIGNS: usize = 3;
/// Of a checklist that names no key facts.
const FIRST_COLUMNS: usize = 7;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Checklist {
    pub name: String,
    pub columns: Vec<Column>,
    /// Words and phrases by which a document is told to be of this kind.
    pub signs: Vec<String>,
    /// The columns that a summary gives, in its order.
    pub key_facts: Vec<KeyColumn>,
    /// Cues of the sentences that a summary's main points should not miss.
    #[serde(default)]
    pub main_points: Vec<String>,
    /// False for one that comes with Carrel.
    pub is_own: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct KeyColumn {
    pub title: String,
    /// How such a document usually words it, the surest first. "…" stands for some words, and "$"
    /// for a sum of money.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cues: Vec<String>,
    /// Words of the headings that it stands under. With none, those of its title and question count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headings: Vec<String>,
    /// Cues of a sentence or a heading that only looks like it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<String>,
}

impl Checklist {
    /// The one whose signs the document has the most of. Of equals, the first.
    pub fn fitting<'a>(all: &'a [Self], pages: &[Excerpt]) -> Option<&'a Self> {
        let said = |page: &Excerpt| words(&page.page.own_text(page.bytes()));
        let closing = pages.iter().rev().flat_map(|page| said(page).into_iter().rev());
        let mut closing = Vec::from_iter(closing.take(CLOSING_WORDS));
        closing.reverse();
        let mut text = Vec::from_iter(pages.iter().flat_map(said).take(OPENING_WORDS));
        text.extend(
            closing.into_iter().filter(|_| text.len() == OPENING_WORDS).collect::<Vec<_>>(),
        );
        let scored = all.iter().rev().filter_map(|it| Some((it, it.fit(&text)?)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Each repetition of a sign adds less.
    fn fit(&self, text: &[String]) -> Option<f64> {
        let signs = self.signs.iter().map(|sign| words(sign)).filter(|sign| !sign.is_empty());
        let counts = signs.map(|sign| text.windows(sign.len()).filter(|it| *it == sign).count());
        let counts = Vec::from_iter(counts.filter(|&count| count > 0));
        (counts.len() >= self.signs.len().clamp(1, FEWEST_SIGNS))
            .then(|| counts.iter().map(|&count| (count as f64).ln_1p()).sum())
    }

    pub fn column(&self, title: &str) -> Option<&Column> {
        self.columns.iter().find(|it| it.heading() == title)
    }

    /// Each with how it is found.
    pub(crate) fn key_columns(&self) -> Vec<(&Column, KeyColumn)> {
        let bare = |it| (it, KeyColumn::default());
        match &self.key_facts[..] {
            [] => self.columns.iter().take(FIRST_COLUMNS).map(bare).collect(),
            all => {
                all.iter().filter_map(|it| Some((self.column(&it.title)?, it.clone()))).collect()
            }
        }
    }

    /// Those of its questions whose words the pages have, the open ones first.
    fn questions_for(&self, pages: &[Excerpt]) -> Vec<String> {
        let held =
            terms(&String::from_iter(pages.iter().map(|it| it.page.own_text(it.bytes()) + "\n")));
        let mut columns = Vec::from_iter(self.columns.iter().filter(|it| {
            it.question.ends_with('?') && terms(&Topic::of(&it.question).text).is_subset(&held)
        }));
        columns.sort_by_key(|it| (it.kind != Kind::Text, it.kind == Kind::Name));
        columns.into_iter().map(|it| it.question.clone()).collect()
    }
}

/// Questions that the pages can answer: those of their kind, and then one on each main heading.
pub fn first_questions(
    kind: Option<&Checklist>,
    outline: &[Heading],
    pages: &[Excerpt],
) -> Vec<String> {
    let about = |heading: &Heading| {
        let page = pages.iter().find(|it| it.page.number == heading.page)?;
        let subject = subject(heading);
        (is_title(heading) && !page.at(heading.bytes.clone())?.is_boilerplate())
            .then(|| format!("What does it say under “{subject}”?"))
    };
    // The first is often the title.
    let by_headings = outline.iter().skip(1).filter(|it| it.depth == 0).filter_map(about);
    kind.into_iter().flat_map(|it| it.questions_for(pages)).chain(by_headings).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{checklist, excerpts};

    #[test]
    fn a_document_is_of_the_kind_whose_signs_it_has_most_of() {
        let all = [
            checklist("Lease", "landlord, tenant, rent, shall", &[]),
            checklist("Letter", "dear, thank you, yours sincerely", &[]),
            checklist("By hand only", "", &[]),
        ];
        let kind = |text| Checklist::fitting(&all, &excerpts("a", &[text])).map(|it| &*it.name);
        assert_eq!(kind("The tenant shall pay rent. Thank you."), Some("Lease"));
        let letter = format!("Dear Mira, thank you. {}Yours sincerely", "It is so. ".repeat(400));
        assert_eq!(kind(&letter), Some("Letter"));
        assert_eq!(kind("Rent, rent and more rent for the tenant."), None);
    }

    #[test]
    fn only_questions_that_the_document_has_words_for_are_offered() {
        let lease = checklist(
            "Lease",
            "",
            &["Who is the tenant?", "What is the deposit?", "When is the rent due?"],
        );
        let pages = excerpts("a", &["The tenant pays the rent when it is due."]);
        assert_eq!(lease.questions_for(&pages), ["When is the rent due?", "Who is the tenant?"]);
    }
}
