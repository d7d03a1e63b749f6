//! A value that is picked from those that the document has.

use carrel_error::Result;
use carrel_text::{self as text, Amount, Language, Sign};

use super::{
    Cell, Clause, Clauses, Kind, Outcome, Value, bears_out,
    deciding::{FOLLOWS, weight_of},
    highest, with_denial,
};
use crate::{
    english::{List, overlap, terms, words},
    phrasing::{Topic, names_documents},
};

const MOST_CLAUSES: usize = 4;
const MOST_CANDIDATES: usize = 8;
/// So many of the model's likeliest candidates are judged.
const JUDGED: usize = 2;
/// A question with no other words asks for the document's own date, which stands at its start.
const OF_ITS_DATE: List =
    List("date dated entered executed into issued made published sent signed written");

#[derive(Debug)]
pub(super) struct Candidate {
    /// As the model is shown it, and as the cell is.
    written: String,
    shown: String,
    value: Value,
    clause: Clause,
    /// False for a date that could be two different days.
    is_plain: bool,
}

impl Candidate {
    pub fn name(name: String, clause: &Clause) -> Self {
        let (written, value) = (name.clone(), Value::Text(name.clone()));
        Self { written, shown: name, value, clause: clause.clone(), is_plain: true }
    }

    fn found(&self, is_borne_out: bool) -> Outcome {
        Outcome::Found {
            text: self.shown.clone(),
            value: self.value.clone(),
            clauses: vec![self.clause.clone()],
            is_confirmed: is_borne_out && self.is_plain,
        }
    }
}

impl Cell<'_, '_> {
    /// Its document's.
    fn language(&self) -> Language {
        self.writer.record.corpus.sources().first().map(|it| it.language).unwrap_or_default()
    }

    pub(super) async fn date(&mut self) -> Result<Outcome> {
        let language = self.language();
        let has_date = |said: &str| !text::dates_in(said, language).is_empty();
        let topic = Topic::of(&self.asking.column.question).text;
        let mut clauses = Vec::new();
        if words(&topic).iter().all(|it| !it.is_telling() || OF_ITS_DATE.has(&it.lower)) {
            clauses = Clauses::opening(self.writer.record.corpus, has_date)?;
            if let Some(own) = clauses.iter().find(|it| dates_itself(&it.said)) {
                // The judge finds no statement in a label.
                if let [only] = &dates_in(own)[..]
                    && is_dateline(&own.said)
                {
                    return Ok(only.found(true));
                }
                clauses = vec![own.clone()];
            }
            clauses.truncate(2);
        }
        if clauses.is_empty() {
            self.find(has_date).await?;
            clauses = self.best(MOST_CLAUSES);
        } else {
            clauses[0].relevance = 10.0;
            self.writer.record.rest.nearest = clauses.iter().map(Clause::citation).collect();
            self.clauses.all.clone_from(&clauses);
        }
        self.pick(clauses.iter().flat_map(dates_in).collect()).await
    }

    pub(super) async fn amount(&mut self) -> Result<Outcome> {
        let language = self.language();
        self.find(|said| !amounts_of(said, language).is_empty()).await?;
        let mut all = Vec::from_iter(self.best(MOST_CLAUSES).iter().flat_map(amounts_in));
        let asked = text::amounts(&self.asking.column.question);
        all.retain(|it| !asked.iter().any(|own| Value::of(own).as_ref() == Some(&it.value)));
        self.pick(all).await
    }

    pub(super) async fn pick(&mut self, all: Vec<Candidate>) -> Result<Outcome> {
        let (judge, question) = (self.writer.record.judge, &self.asking.column.question);
        let mut candidates = Vec::<Candidate>::new();
        for candidate in all {
            if !candidates.iter().any(|it| it.shown == candidate.shown) {
                candidates.push(candidate);
            }
        }
        candidates.truncate(MOST_CANDIDATES);
        // The model has nothing to add. A word in capitals, though, is not surely a name.
        if let [only] = &candidates[..]
            && only.clause.relevance > 0.0
            && !self.asking.is_retry
            && self.asking.column.kind != Kind::Name
            && bears_out(judge, question, &only.clause, &only.written).await
        {
            return Ok(only.found(true));
        }
        if candidates.is_empty() || self.has_nothing_to_read().await? {
            return Ok(Outcome::NotFound);
        }
        let mut clauses = Vec::from_iter(candidates.iter().map(|it| it.clause.clone()));
        clauses.dedup_by(|a, b| a.excerpt() == b.excerpt());
        let (options, request) =
            with_denial(candidates.iter().map(|it| it.written.clone()).collect());
        let mut scores = self.scores(&clauses, &options, &request).await?;
        scores
            .iter_mut()
            .zip(&candidates)
            .for_each(|(score, it)| *score += 2.0 * weight_of(&it.clause));

        let mut likeliest = Vec::from_iter(0..candidates.len());
        likeliest.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let mut following = Vec::new();
        for &at in likeliest.iter().take(JUDGED) {
            if bears_out(judge, question, &candidates[at].clause, &candidates[at].written).await {
                scores[at] += FOLLOWS;
                following.push(at);
            }
        }
        let chosen = highest(&scores);
        Ok(match candidates.get(chosen) {
            // A judge that finds for two values has not told them apart.
            Some(candidate) => candidate.found(following == [chosen]),
            None if following.is_empty() => Outcome::NotFound,
            None => Outcome::Unclear,
        })
    }
}

/// "This lease is made on…", or "Date: …". Another date at the start is often another document's.
fn dates_itself(said: &str) -> bool {
    let start = text::dates(said).first().map_or(0, |it| it.bytes.start);
    let before = words(&said[..start]);
    let is_own = |at: usize| {
        before[at].lower == "this"
            && before[at..].iter().take(6).any(|it| names_documents(&it.lower))
    };
    is_dateline(said) || ((0..before.len()).any(is_own) && OF_ITS_DATE.is_in(&before))
}

fn is_dateline(said: &str) -> bool {
    let before = words(&said[..text::dates(said).first().map_or(0, |it| it.bytes.start)]);
    !before.is_empty() && before.iter().all(|it| List("date dated").has(&it.lower))
}

fn dates_in(clause: &Clause) -> Vec<Candidate> {
    let candidate = |it: text::WrittenDate| {
        let written = clause.said[it.bytes].to_owned();
        let shown = it.date.map_or(written.clone(), |date| date.to_string());
        let (value, is_plain) = (Value::Text(shown.clone()), it.date.is_some());
        Candidate { written, shown, value, clause: clause.clone(), is_plain }
    };
    text::dates_in(&clause.said, clause.excerpt().page.language)
        .into_iter()
        .map(candidate)
        .collect()
}

fn amounts_in(clause: &Clause) -> Vec<Candidate> {
    let candidate = |written: &str, amount: &Amount| {
        let period = amount.per.map(|unit| format!(" per {}", unit.name)).unwrap_or_default();
        let (shown, value) = (format!("{amount}{period}"), Value::of(amount)?);
        Some(Candidate {
            written: written.into(),
            shown,
            value,
            clause: clause.clone(),
            is_plain: true,
        })
    };
    // A table gives its figures their scale and their currency.
    let (page, start) = (&clause.excerpt().page, clause.excerpt().bytes().start);
    let line = page.table(start).and_then(|table| table.lines.get(table.line_at(start)?).cloned());
    let entries = line.into_iter().flat_map(|line| line.entries);
    let figures = entries.filter_map(|entry| {
        let amount = entry.amount.filter(|it| !it.is_year())?;
        let sign = if amount.sign == Sign::Plus { Sign::Plus } else { Sign::Minus };
        candidate(&entry.text, &Amount { sign, ..amount })
    });
    let figures = Vec::from_iter(figures);
    if !figures.is_empty() {
        return figures;
    }
    let written = |it: &Amount| clause.said[it.bytes.clone()].replace(['(', ')'], "");
    amounts_of(&clause.said, page.language)
        .iter()
        .filter_map(|it| candidate(&written(it), it))
        .collect()
}

/// Without dates, years and the numbers of clauses.
fn amounts_of(said: &str, language: Language) -> Vec<Amount> {
    let (dates, mut amounts) = (text::dates_in(said, language), text::amounts_in(said, language));
    let is_reference = |it: &Amount| {
        let before = said[..it.bytes.start].split_whitespace().next_back().map(terms);
        let follows = |word: &String| {
            List("articl claus exhibit item note page paragraph schedul section").has(word)
        };
        before.is_none_or(|terms| terms.iter().any(follows))
            && said[it.bytes.end..].starts_with(['.', ' ', ',', '(', ')'])
    };
    amounts.retain(|it| {
        let is_bare = it.unit.is_none() && it.scale.is_none();
        !(it.is_year()
            || dates.iter().any(|date| overlap(&date.bytes, &it.bytes))
            || (is_bare && is_reference(it)))
    });
    amounts
}
