//! Dates as documents write them, in figures or in English.

use std::{cmp::Ordering, fmt, ops::Range};

use crate::facts::{Token, month, tokens};

const YEARS: Range<u16> = 1500..2200;
/// What stands between the parts of "the 3rd day of May", and says nothing.
const FILLERS: [&str; 6] = ["st", "nd", "rd", "th", "day", "of"];

/// A day, or a whole month or year. It is shown as ISO 8601 has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub year: u16,
    pub month: Option<u8>,
    pub day: Option<u8>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WrittenDate {
    pub bytes: Range<usize>,
    /// `None` for one such as "01/05/2031", which is another day in another country.
    pub date: Option<Date>,
}

impl Date {
    fn new(year: u16, month: Option<u16>, day: Option<u16>) -> Option<Self> {
        let is_leap =
            year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let days = match month.unwrap_or(1) {
            2 => 28 + u16::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return None,
        };
        let exists = YEARS.contains(&year) && day.is_none_or(|day| (1..=days).contains(&day));
        exists.then(|| Self { year, month: month.map(|it| it as u8), day: day.map(|it| it as u8) })
    }

    /// A text that is one plain date and no more. It may be only a year, or "2031-05".
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let numbers: Option<Vec<u16>> = text.split('-').map(|it| it.parse().ok()).collect();
        match (numbers.as_deref(), &dates(text)[..]) {
            (Some(&[year]), _) => Self::new(year, None, None),
            (Some(&[year, month]), _) => Self::new(year, Some(month), None),
            (_, [only]) if only.bytes.len() == text.len() => only.date,
            _ => None,
        }
    }

    /// Whether it lies before, within or after `period`. `None` if it is too vague to tell.
    pub fn against(self, period: Self) -> Option<Ordering> {
        let mut order = self.year.cmp(&period.year);
        for (own, other) in [(self.month, period.month), (self.day, period.day)] {
            if let (Ordering::Equal, Some(other)) = (order, other) {
                order = own?.cmp(&other);
            }
        }
        Some(order)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.year)?;
        self.month.iter().chain(&self.day).try_for_each(|part| write!(f, "-{part:02}"))
    }
}

/// Those that have a year and a month, in order.
pub fn dates(text: &str) -> Vec<WrittenDate> {
    let (tokens, mut all) = (tokens(text), Vec::<WrittenDate>::new());
    for at in 0..tokens.len() {
        if all.last().is_none_or(|last| last.bytes.end <= tokens[at].start) {
            all.extend(
                in_figures(text, tokens[at].start).or_else(|| in_words(text, &tokens[at..])),
            );
        }
    }
    all
}

/// "2031-05-13", "13/05/2031", "5/13/2031" or "13.5.2031".
fn in_figures(text: &str, start: usize) -> Option<WrittenDate> {
    let is_part = |c: char| c.is_ascii_digit() || "/-.".contains(c);
    if text[..start].ends_with(|c: char| c.is_alphanumeric() || "/-".contains(c)) {
        return None;
    }
    let written = text[start..].split(|c| !is_part(c)).next()?.trim_end_matches(['.', '-']);
    let separator = written.chars().find(|c| !c.is_ascii_digit())?;
    let numbers: Option<Vec<u16>> = written.split(separator).map(|it| it.parse().ok()).collect();
    let day = |year, month, day| Date::new(year, Some(month), Some(day));
    let date = match numbers?[..] {
        [year, b, c] if YEARS.contains(&year) => Some(day(year, b, c)?),
        [a, b, year] => match (day(year, b, a), day(year, a, b)) {
            // Only those who put the day first part it with points.
            (Some(first), Some(other)) => (first == other || separator == '.').then_some(first),
            (first, other) => Some(first.or(other)?),
        },
        _ => return None,
    };
    Some(WrittenDate { bytes: start..start + written.len(), date })
}

/// "May 3, 2031", "3rd day of May 2031", "3-May-2031" or "May 2031".
fn in_words(text: &str, tokens: &[Token]) -> Option<WrittenDate> {
    let (mut day, mut named) = (None, None);
    for (at, token) in tokens.iter().enumerate().take(7) {
        let gap = if at == 0 { "" } else { &text[tokens[at - 1].end()..token.start] };
        if gap.len() > 3 || !gap.chars().all(|c| " \u{a0},.-".contains(c)) {
            return None;
        }
        match (token.text.parse::<u16>(), month(token.text)) {
            (Ok(number @ 1..=31), _) if day.is_none() => day = Some(number),
            (Ok(year), _) => {
                let date = Date::new(year, Some(named?), day)?;
                return Some(WrittenDate { bytes: tokens[0].start..token.end(), date: Some(date) });
            }
            (_, Some(month)) if named.is_none() => named = Some(month as u16),
            _ if at > 0 && FILLERS.iter().any(|it| it.eq_ignore_ascii_case(token.text)) => {}
            _ => return None,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let shown = |it: WrittenDate| it.date.map_or(text[it.bytes].into(), |it| it.to_string());
        dates(text).into_iter().map(shown).collect()
    }

    #[test]
    fn a_day_is_read_however_it_is_written_unless_countries_differ_on_it() {
        for text in [
            "on May 13, 2031.",
            "this 13th day of MAY, 2031",
            "Clause 4, 13 May 2031",
            "May 13th , 2031",
            "13-May-2031",
            "(2031-05-13)",
            "13/05/2031",
            "5/13/2031.",
            "am 13.5.2031",
        ] {
            assert_eq!(read(text), ["2031-05-13"], "{text}");
        }
        assert_eq!(read("from Sept. 2031 to 01/05/2032"), ["2031-09", "01/05/2032"]);
        for text in ["it may 2031", "31/02/2031", "ref. 4-13-5-2031", "1.2.3", "May 13"] {
            assert_eq!(read(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_date_is_compared_as_finely_as_the_period_is_given() {
        let against = |a, b| Date::parse(a).unwrap().against(Date::parse(b).unwrap());
        assert_eq!(against("2031-05-13", "2031"), Some(Ordering::Equal));
        assert_eq!(against("2031-05-13", "June 2031"), Some(Ordering::Less));
        assert_eq!(against("2032-01", "13 May 2031"), Some(Ordering::Greater));
        assert_eq!(against("2031-05", "13 May 2031"), None);
    }

    #[test]
    fn any_text_gives_dates_that_are_slices_of_it_and_read_back() {
        let mut random = fastrand::Rng::with_seed(15);
        let parts = ["3", "13", "2031", "May", "th", " ", " ", "/", "-", ".", ",", "é", "99999"];
        for _ in 0..5000 {
            let text = String::from_iter((0..9).map(|_| parts[random.usize(..parts.len())]));
            for WrittenDate { bytes, date } in dates(&text) {
                assert!(text.get(bytes).is_some(), "{text}");
                assert_eq!(date.and_then(|it| Date::parse(&it.to_string())), date, "{text}");
            }
        }
    }
}
