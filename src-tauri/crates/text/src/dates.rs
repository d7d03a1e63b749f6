//! Dates as documents write them, in figures or in words.

use std::{cmp::Ordering, fmt, ops::Range};

use crate::{
    Language,
    facts::{MONTHS, month_in},
    numerals::{Token, ascii_digit, is_digit, tokens},
};

const YEARS: Range<u16> = 1500..2200;
/// What stands between the parts of "the 3rd day of May", and says nothing.
const FILLERS: [&str; 12] =
    ["st", "nd", "rd", "th", "day", "of", "de", "del", "er", "º", "من", "عام"];
/// What follows the year, the month and the day in Chinese and Japanese, and in Korean.
const COUNTERS: [[char; 2]; 3] = [['年', '년'], ['月', '월'], ['日', '일']];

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

    /// "3 May 2031".
    pub fn in_words(self) -> String {
        let month = self.month.and_then(|it| MONTHS.get(usize::from(it).checked_sub(1)?));
        let parts = [self.day.map(|it| it.to_string()), month.map(ToString::to_string)];
        parts.into_iter().flatten().map(|it| it + " ").collect::<String>() + &self.year.to_string()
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

/// Of an English text.
pub fn dates(text: &str) -> Vec<WrittenDate> {
    dates_in(text, Language::ENGLISH)
}

/// Those that have a year and a month, in order.
pub fn dates_in(text: &str, language: Language) -> Vec<WrittenDate> {
    read(text, Some(language))
}

pub(crate) fn in_any_language(text: &str) -> Vec<WrittenDate> {
    read(text, None)
}

fn read(text: &str, language: Option<Language>) -> Vec<WrittenDate> {
    let (tokens, mut all) = (tokens(text, Language::ENGLISH), Vec::<WrittenDate>::new());
    for at in 0..tokens.len() {
        if all.last().is_none_or(|last| last.bytes.end <= tokens[at].start) {
            all.extend(
                in_figures(text, tokens[at].start, language)
                    .or_else(|| in_words(text, &tokens[at..], language))
                    .or_else(|| with_counters(&tokens[at..])),
            );
        }
    }
    all
}

/// "2031-05-13", "13/05/2031", "5/13/2031" or "13.5.2031".
fn in_figures(text: &str, start: usize, language: Option<Language>) -> Option<WrittenDate> {
    let is_part = |c: char| is_digit(c) || "/-.".contains(c);
    if text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || "/-".contains(c)) {
        return None;
    }
    let written = text[start..].split(|c| !is_part(c)).next()?.trim_end_matches(['.', '-']);
    let separator = written.chars().find(|&c| !is_digit(c))?;
    let is_day_first = separator == '.' || language.is_some_and(|it| !it.is_english());
    let digits = String::from_iter(written.chars().map(ascii_digit));
    let numbers: Option<Vec<u16>> = digits.split(separator).map(|it| it.parse().ok()).collect();
    let day = |year, month, day| Date::new(year, Some(month), Some(day));
    let date = match numbers?[..] {
        [year, b, c] if YEARS.contains(&year) => Some(day(year, b, c)?),
        [a, b, year] => match (day(year, b, a), day(year, a, b)) {
            // Only English is also written with the month first, and then never with points.
            (Some(first), Some(other)) => (first == other || is_day_first).then_some(first),
            (first, other) => Some(first.or(other)?),
        },
        _ => return None,
    };
    Some(WrittenDate { bytes: start..start + written.len(), date })
}

/// "May 3, 2031", "3rd day of May 2031", "3-May-2031" or "May 2031".
fn in_words(text: &str, tokens: &[Token], language: Option<Language>) -> Option<WrittenDate> {
    let (mut day, mut named) = (None, None);
    for (at, token) in tokens.iter().enumerate().take(7) {
        let gap = if at == 0 { "" } else { &text[tokens[at - 1].end()..token.start] };
        if gap.len() > 3 || !gap.chars().all(|c| " \u{a0},.-".contains(c)) {
            return None;
        }
        match (token.whole(), month_in(token.text, language)) {
            (Some(number @ 1..=31), _) if day.is_none() => day = Some(number),
            (Some(year), _) => {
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

/// "2031年5月3日" or "2031년 5월".
fn with_counters(tokens: &[Token]) -> Option<WrittenDate> {
    let part = |at: usize| {
        let [number, counter] = tokens.get(2 * at..2 * at + 2)? else { return None };
        let rest = counter.text.strip_prefix(COUNTERS[at])?;
        Some((number.whole()?, counter.end() - rest.len(), rest.is_empty()))
    };
    let (year, month) = (part(0).filter(|it| it.2)?, part(1)?);
    let day = part(2).filter(|_| month.2);
    let date = Date::new(year.0, Some(month.0), day.map(|it| it.0))?;
    Some(WrittenDate { bytes: tokens[0].start..day.unwrap_or(month).1, date: Some(date) })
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
    fn a_day_is_read_in_its_documents_language() {
        for (code, text) in [
            ("deu", "am 3. Mai 2031"),
            ("fra", "le 03/05/2031"),
            ("spa", "el 3 de mayo de 2031"),
            ("rus", "3 мая 2031 г."),
            ("ara", "في ٣ مايو ٢٠٣١"),
            ("cmn", "于2031年5月3日支付"),
            ("kor", "2031년 5월 3일에"),
        ] {
            let [only] = &dates_in(text, Language::from_code(code).unwrap())[..] else {
                panic!("{text}")
            };
            assert_eq!(only.date, Date::parse("2031-05-03"), "{text}");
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
