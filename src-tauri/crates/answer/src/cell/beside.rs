//! A key fact that is a name or a date right beside a cue.

use carrel_text::{Excerpt, WrittenDate, dates_in};

use super::{Cell, Fact, Outcome, cues::Sign, naming::JOINING, parties::name_in};
use crate::{cue, english::bytes_in, prose::Sentence, vetted::Vetted};

/// A date's cue stands within so many bytes before it.
const NEAR: usize = 32;

impl Cell<'_, '_> {
    /// The name right after a cue: "governed by the laws of the State of Ohio".
    pub(super) fn cued_name(&self, fact: Fact) -> Option<Outcome> {
        let cues = &fact.key.cues;
        let named = |(_, sentence): (Sign, &Sentence)| {
            let mut leading = cues.iter().filter(|it| !it.starts_with('…'));
            let rest = leading.find_map(|it| cue::after(it, &sentence.said))?.trim_start();
            // In a clause that is all in capitals, nothing shows where a name ends.
            let rest = Some(rest).filter(|it| it.contains(char::is_lowercase))?;
            let rest = rest.strip_prefix("the ").unwrap_or(rest);
            let name = name_in(rest, true).filter(|_| rest.starts_with(char::is_uppercase))?.0;
            let name = name.trim_end_matches('.').into();
            Some(Outcome::Stated(Vetted::by_code(name, &sentence.parts), None))
        };
        let after = || self.cued(fact).into_iter().find_map(named);
        cues.iter().find_map(|it| name_before(it, fact.pages)).or_else(after)
    }
}

/// The latest date right after a cue, on the first page that has one: "year ended May 3, 2031".
pub(super) fn cued_date(fact: Fact) -> Option<Outcome> {
    let cues = &fact.key.cues;
    let on = |page: &Excerpt| {
        let live = page.page.blanked(page.bytes());
        let cued = |it: WrittenDate| {
            let line = &live
                [live.floor_char_boundary(it.bytes.start.saturating_sub(NEAR))..it.bytes.start];
            let ends_it =
                |cue: &String| cue::after(cue, line).is_some_and(|it| it.trim().is_empty());
            let start = cues.iter().find(|it| ends_it(it)).and_then(|it| cue::before(it, line))?;
            let start = bytes_in(&live, start).end;
            Some((it.date?, page.part(&page.text()[start..it.bytes.end])))
        };
        let all = dates_in(&live, page.page.language).into_iter().filter_map(cued);
        let (date, place) = all.rev().max_by_key(|it| it.0)?;
        Some(Outcome::Stated(Vetted::by_code(date.to_string(), &[place]), None))
    };
    fact.pages.iter().find_map(on)
}

/// For a cue that starts with "…": the words in capitals before it, where a document opens.
fn name_before(cue: &str, pages: &[Excerpt]) -> Option<Outcome> {
    let (cue, page) = (cue.strip_prefix('…')?, pages.first()?);
    let live = page.page.blanked(page.bytes());
    let line = cue::before(cue, &live)?.trim_end().lines().next_back()?;
    let is_capital =
        |it: &str| it.starts_with(char::is_uppercase) && !it.ends_with(['-', ')', ':']);
    let may_be_part = |it: &&str| is_capital(it) || JOINING.has(it) || matches!(*it, "&" | "plc");
    let first = line.rsplit(' ').take_while(may_be_part).filter(|it| is_capital(it)).last()?;
    let name = page.part(&page.text()[bytes_in(&live, first).start..bytes_in(&live, line).end]);
    Some(Outcome::Stated(Vetted::by_code(name.text().into(), &[name]), None))
}
