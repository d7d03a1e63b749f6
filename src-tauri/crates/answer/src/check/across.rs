//! A statement whose words are not its source's, as in a reply in another language. Its source is
//! found by meaning, and only its figures and dates can be checked, so it is never more than unsure.

use carrel_text::{self as text, Amount, Doubt, Language, Sort, Verdict};

use super::{
    Finding,
    evidence::{Evidence, Grounds, Quote},
    numbers::{self, Numbers, Outcome},
};
use crate::{english::words, judge::Judge};

/// So many of the nearest sentences may hold a figure that the nearest lacks.
const CANDIDATES: usize = 3;
/// In bytes. A shorter statement says too little without its question.
const LONGEST_FRAGMENT: usize = 30;

#[derive(Debug)]
pub(super) struct Search {
    statement: String,
    language: Language,
    sought: String,
    quotes: Vec<Quote>,
}

impl Search {
    pub fn new(evidence: &Evidence, statement: &str, language: Language) -> Self {
        let lead = if statement.len() <= LONGEST_FRAGMENT { &*evidence.question } else { "" };
        let sought = format!("{lead} {statement}").trim().into();
        Self { statement: statement.into(), language, sought, quotes: evidence.quotes().collect() }
    }

    /// `None` if no sentence is like it, or that can't be told.
    pub async fn find(self, judge: &dyn Judge) -> Option<Finding> {
        let alike =
            judge.alike(&self.sought, self.quotes.iter().map(Quote::in_words).collect()).await?;
        let mut nearest = alike.into_iter().take(CANDIDATES).map(|at| self.quotes[at].clone());
        let mut cited = vec![nearest.next()?];
        let mut doubts = self.doubts(&cited);
        for quote in nearest {
            let more = [&cited[..], &[quote]].concat();
            let left = self.doubts(&more);
            if left.len() < doubts.len() {
                (cited, doubts) = (more, left);
            }
        }
        let citations = cited.iter().map(|it| it.excerpt.citation()).collect();
        Some(Finding {
            verdict: Verdict::Unsure,
            citations,
            doubts,
            lacked_judge: false,
            is_by_meaning: true,
        })
    }

    fn doubts(&self, quotes: &[Quote]) -> Vec<Doubt> {
        let Self { statement, language, .. } = self;
        let lacks = |it: &text::Fact| !quotes.iter().any(|quote| it.is_in(&quote.said()));
        let is_elsewhere =
            |it: &text::Fact| self.quotes.iter().any(|quote| it.is_in(&quote.said()));
        let doubt = |it: text::Fact| Doubt {
            text: it.text.into(),
            elsewhere: is_elsewhere(&it),
            ..Doubt::default()
        };
        let dates =
            text::facts_in(statement, *language).into_iter().filter(|it| it.sort == Sort::Date);

        // A number in words is not known in the other language.
        let mut claimed = numbers::claimed(statement, *language);
        claimed.retain(|it| text::is_number(&statement[it.digits.clone()]));
        let grounds = &Grounds { quotes: quotes.into(), ..Grounds::default() };
        let numbers = Numbers {
            statement,
            words: &words(statement),
            claimed: &claimed,
            grounds,
            cells: None,
        };
        let figure = |(amount, outcome): (&Amount, Outcome)| match outcome {
            Outcome::Stands | Outcome::InRow(_) | Outcome::Follows => None,
            Outcome::Loose(doubt) | Outcome::Wrong(doubt, _) => Some(doubt),
            Outcome::Missing => Some(doubt(text::Fact {
                sort: Sort::Number,
                text: &statement[amount.digits.clone()],
                language: *language,
            })),
        };
        let figures = claimed.iter().zip(numbers.check()).filter_map(figure);
        dates.filter(lacks).map(doubt).chain(figures).collect()
    }
}
