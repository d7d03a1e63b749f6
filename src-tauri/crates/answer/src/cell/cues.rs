//! Finding a key fact as a practised reader does: by its heading, and by the words that such documents
//! use for it. No model is needed for that.

use std::cmp::Reverse;

use carrel_error::Result;
use carrel_text::{Amount, Excerpt, Heading, Line, Sign, Table, ends_sentence};

use super::{Cell, Clause, Outcome, Value, people::name_in};
use crate::{
    check::Evidence,
    english::{List, bytes_in, terms, words, year},
    headings,
    phrasing::Topic,
    vetted::Vetted,
};

/// The relevance of a clause that is found in this way.
const CUED: f32 = 10.0;
/// In bytes. A shorter text with no full stop is a label.
const LONGEST_LABEL: usize = 200;
/// A table under one of these is of the whole business, and not of a segment.
const OF_STATEMENTS: List = List("consolidated statement statements");

impl Cell<'_, '_> {
    /// The best first: those with a cue under a heading that names the subject or in an abstract, then
    /// the first under such a heading, then those with a cue elsewhere. Parts of sentences go last.
    pub(super) fn cued_clauses(&self, pages: &[Excerpt]) -> Vec<Clause> {
        let (column, cues) = (self.asking.column, self.asking.cues.unwrap_or_default());
        let wanted = terms(&format!("{} {}", column.title, Topic::of(&column.question).text));
        let names_it = |heading: &Heading| {
            let mut own = terms(headings::subject(heading));
            own.retain(|it| {
                it.len() > 1 && it.contains(char::is_alphabetic) && !List("articl section").has(it)
            });
            !own.is_empty() && 2 * own.intersection(&wanted).count() >= own.len()
        };
        let (headed, others): (Vec<_>, Vec<_>) =
            headings::of(pages).into_iter().partition(names_it);
        let leading =
            others.iter().find(|it| headings::subject(it).eq_ignore_ascii_case("abstract"));
        let may_hold = |page: &&Excerpt| {
            headed.iter().any(|it| it.page == page.page.number)
                || cues.iter().any(|cue| after(cue, &page.page.own_text(page.bytes())).is_some())
        };
        let all = Clause::all_of(&Evidence::new(
            &Vec::from_iter(pages.iter().filter(may_hold).cloned()),
            "",
        ));
        let first_under = |heading: &Heading| {
            let is_text = |it: &Clause| {
                ends_sentence(&it.said) || it.said.ends_with(':') || it.said.len() > LONGEST_LABEL
            };
            all.iter().position(|it| {
                it.excerpt().page.number >= heading.page
                    && is_text(it)
                    && heading.holds(it.excerpt())
            })
        };
        let firsts = Vec::from_iter(headed.iter().filter_map(first_under));
        let ranked = all.iter().enumerate().filter_map(|(at, clause)| {
            let cue = cues.iter().position(|cue| {
                after(cue, &clause.quote.excerpt.page.live_words(clause.excerpt().bytes()))
                    .is_some()
            });
            let rank = match cue {
                Some(_) if headed.iter().chain(leading).any(|it| it.holds(clause.excerpt())) => 0,
                _ if firsts.contains(&at) => 1,
                _ => cue.map(|_| 2)?,
            };
            (!clause.excerpt().is_boilerplate())
                .then(|| ((clause.citation().cut.start, rank, cue), clause))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by_key(|it| it.0);
        ranked.into_iter().map(|it| Clause { relevance: CUED, ..it.1.clone() }).collect()
    }

    /// The name right after a cue: "governed by the laws of the State of Ohio".
    pub(super) fn cued_name(&self) -> Result<Option<Outcome>> {
        let cues = self.asking.cues.unwrap_or_default();
        if cues.is_empty() {
            return Ok(None);
        }
        let named = |clause: &Clause| {
            let said = clause.excerpt().page.live_words(clause.excerpt().bytes());
            let (cue, rest) = cues.iter().find_map(|cue| Some((cue, after(cue, &said)?)))?;
            // A label's value ends with its line.
            let rest = if cue.ends_with(':') { rest.lines().next()? } else { rest };
            // In a clause that is all in capitals, nothing shows where a name ends.
            let rest = Some(rest).filter(|it| it.contains(char::is_lowercase))?;
            let rest = Vec::from_iter(rest.split_whitespace()).join(" ");
            let rest = rest.strip_prefix("the ").unwrap_or(&rest);
            let name = name_in(rest, true).filter(|_| rest.starts_with(char::is_uppercase))?.0;
            let name = name.trim_end_matches('.').into();
            Some(Outcome::Stated(
                Vetted::by_code(name, std::slice::from_ref(clause.excerpt())),
                None,
            ))
        };
        Ok(self.cued_clauses(&self.pages()?).iter().find_map(named))
    }

    /// The latest figure of the row that a cue labels, with its column's name.
    pub(super) fn cued_figure(&self) -> Result<Option<Outcome>> {
        let labels =
            Vec::from_iter(self.asking.cues.unwrap_or_default().iter().map(|it| terms(it)));
        let pages = if labels.is_empty() { Vec::new() } else { self.pages()? };
        let mut found = Vec::new();
        for excerpt in &pages {
            for block in &excerpt.page.structure.blocks {
                let Some(table) = excerpt.page.table(block.bytes.start) else { continue };
                let is_whole =
                    OF_STATEMENTS.is_in(&words(&excerpt.page.surroundings(block.bytes.start)));
                for line in &table.lines {
                    let label = terms(&without_brackets(&line.label));
                    let Some(cue) = labels.iter().position(|it| *it == label) else { continue };
                    let Some((year, text, value)) = latest(&table, line) else { continue };
                    let stated =
                        excerpt.at(line.bytes.clone()).map(|row| Vetted::by_code(text, &[row]));
                    found.extend(stated.map(|it| ((Reverse(year), !is_whole, cue), it, value)));
                }
            }
        }
        Ok(found
            .into_iter()
            .min_by_key(|it| it.0)
            .map(|(_, stated, value)| Outcome::Stated(stated, Some(value))))
    }
}

/// `None` unless its column names a year, since a figure says nothing without its period.
fn latest(table: &Table, line: &Line) -> Option<(u16, String, Value)> {
    let dated = line
        .figures()
        .filter(|it| it.1.unit.is_none_or(|unit| unit.is_money()))
        .filter_map(|(entry, amount)| {
            let column = table.columns.get(entry.column)?;
            Some((words(column).iter().filter_map(|it| year(&it.term)).max()?, column, amount))
        });
    let (year, column, amount) = dated.min_by_key(|it| Reverse(it.0))?;
    // Only a table's first and last rows have the currency's sign.
    let mut units = table.lines.iter().flat_map(Line::figures).filter_map(|it| it.1.unit);
    let unit = amount.unit.or_else(|| units.find(|it| it.is_money()));
    let sign = if amount.sign == Sign::Plus { Sign::Plus } else { Sign::Minus };
    let amount = Amount { sign, unit, ..amount.clone() };
    Some((year, format!("{amount} ({})", without_brackets(column).trim()), Value::of(&amount)?))
}

/// "Net income (loss)" is "Net income".
fn without_brackets(label: &str) -> String {
    label.split('(').map(|it| it.split_once(')').map_or(it, |it| it.1)).collect()
}

/// What follows the cue in the text, if it has the cue's words. Neither case nor spacing counts.
fn after<'t>(cue: &str, text: &'t str) -> Option<&'t str> {
    cue.split('…').try_fold(text, |rest, phrase| {
        let wanted = Vec::from_iter(phrase.split_whitespace().map(str::to_lowercase));
        let pieces = Vec::from_iter(rest.split_whitespace());
        let is = |(piece, wanted): (&&str, &String)| {
            let piece = piece.to_lowercase();
            piece == *wanted || piece.trim_matches(|c: char| !c.is_alphanumeric()) == wanted
        };
        let found =
            pieces.windows(wanted.len().max(1)).find(|it| it.iter().zip(&wanted).all(is))?;
        rest.get(bytes_in(rest, found.last()?).end..)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_whole_words_in_any_case_with_any_words_for_its_gaps() {
        let text = "It is GOVERNED, as before, by the laws\nof Ohio. From: Mira";
        assert_eq!(after("governed … laws of", text), Some(" Ohio. From: Mira"));
        assert_eq!(after("from:", text), Some(" Mira"));
        assert!(
            ["laws of … governed", "govern", "by:"].iter().all(|cue| after(cue, text).is_none())
        );
    }
}
