//! The quotes, dates, numbers and names in a sentence: what can be checked letter by letter.

use std::{collections::HashSet, ops::Range};

use crate::words::{is_stop_word, stems, words};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sort {
    Quote,
    Date,
    Number,
    Name,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fact<'a> {
    pub sort: Sort,
    /// As it stands in the sentence.
    pub text: &'a str,
}

impl Fact<'_> {
    pub fn is_in(&self, source: &str) -> bool {
        match self.sort {
            Sort::Quote => {
                let spaced = |text| format!(" {} ", words(text).join(" "));
                let source = spaced(source);
                // "The rent … is due" leaves words out.
                let parts = self.text.split('…').flat_map(|part| part.split("..."));
                parts.map(spaced).all(|part| part.trim().is_empty() || source.contains(&part))
            }
            Sort::Date => holds_date(source, &figures(self.text, true)),
            Sort::Number => figures(self.text, true).is_subset(&figures(source, false)),
            Sort::Name => stems(self.text).is_subset(&stems(source)),
        }
    }

    /// The year, month and day of a date that has all three.
    pub fn day(&self) -> Option<(i32, u8, u8)> {
        let tokens = tokens(self.text);
        let numbers = Vec::from_iter(tokens.iter().filter_map(|it| it.text.parse::<u16>().ok()));
        let (year, month, day) = match (self.sort, &numbers[..]) {
            (Sort::Date, &[year, month, day]) => (year, month.into(), day),
            (Sort::Date, &[day, year]) => (year, tokens.iter().find_map(|it| month(it.text))?, day),
            _ => return None,
        };
        Some((year.into(), month.try_into().ok()?, day.try_into().ok()?))
    }

    /// The phrases by which the index would know it. Any one will do.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = vec![self.text.to_owned()];
        let tokens = tokens(self.text);
        let values = Vec::from_iter(tokens.iter().filter_map(|token| value(token.text)));
        let month = tokens.iter().find_map(|token| month(token.text));
        match (self.sort, &values[..], month) {
            (Sort::Number, [value], _) => spellings.extend([value.clone(), grouped(value)]),
            (Sort::Date, [.., year], Some(month)) => {
                let days = Vec::from_iter(values.iter().rev().skip(1).cloned()).concat();
                for name in [MONTHS[month - 1], &MONTHS[month - 1][..3]] {
                    spellings.push(format!("{name} {days} {year}"));
                    spellings.push(format!("{days} {name} {year}"));
                }
            }
            _ => {}
        }
        spellings
    }
}

/// A run of letters, or of digits with the points and commas inside them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(skipped) = text[at..].find(|c: char| c.is_alphabetic() || c.is_ascii_digit()) {
        let (start, rest) = (at + skipped, &text[at + skipped..]);
        let is_figure = rest.starts_with(|c: char| c.is_ascii_digit());
        let goes_on = |&(at, c): &(usize, char)| match c {
            _ if !is_figure => c.is_alphabetic(),
            '.' | ',' => rest[at + 1..].starts_with(|c: char| c.is_ascii_digit()),
            _ => c.is_ascii_digit(),
        };
        at = start + rest.char_indices().find(|it| !goes_on(it)).map_or(rest.len(), |(at, _)| at);
        tokens.push(Token { start, text: &text[start..at] });
    }
    tokens
}

/// A number in one spelling: "08,980.50" is "8980.5", and "ninety" is "90".
pub(crate) fn value(token: &str) -> Option<String> {
    if !token.starts_with(|c: char| c.is_ascii_digit()) {
        let among =
            |names: &str| names.split(' ').position(|name| name.eq_ignore_ascii_case(token));
        let spelled = among(SMALL_NUMBERS).or_else(|| among(TENS).map(|at| 20 + 10 * at));
        return spelled.map(|number| number.to_string());
    }
    let is_grouped = token.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    let plain = token.replace(',', if is_grouped { "" } else { "." });
    let plain = match plain.matches('.').count() {
        1 => plain.trim_end_matches('0').trim_end_matches('.'),
        _ => &plain,
    };
    Some(plain.trim_start_matches('0').into()).map(|digits: String| match digits.chars().next() {
        None | Some('.') => format!("0{digits}"),
        Some(_) => digits,
    })
}

pub(crate) fn grouped(value: &str) -> String {
    let mut grouped = value.to_owned();
    let whole = value.find('.').unwrap_or(value.len());
    (1..whole).rev().skip(2).step_by(3).for_each(|at| grouped.insert(at, ','));
    grouped
}

/// From one to twelve. "may" and "march" in lower case are verbs.
pub fn month(token: &str) -> Option<usize> {
    let names = |month: &&str| {
        (token.len() == month.len() || token.len() == 3 || token == "Sept")
            && month.get(..token.len()).is_some_and(|start| start.eq_ignore_ascii_case(token))
    };
    MONTHS.iter().position(names).filter(|_| token.starts_with(char::is_uppercase)).map(|at| at + 1)
}

/// The numbers and months of a text. In a source, each small number of "01/05/2031" may be a month.
fn figures(text: &str, is_claim: bool) -> HashSet<String> {
    let tokens = tokens(text);
    let mut figures = HashSet::new();
    for (at, token) in tokens.iter().enumerate() {
        figures.extend(month(token.text).map(|month| format!("month {month}")));
        let Some(number) = value(token.text) else { continue };
        let joined = text[token.end()..].starts_with(['/', '-']);
        if is_claim && at == 1 && is_iso_date(text) {
            figures.insert(format!("month {number}"));
            continue;
        } else if !is_claim {
            figures.extend(joined.then(|| format!("month {number}")));
            // "twenty-one"
            let unit = tokens.get(at + 1).filter(|next| joined && next.start == token.end() + 1);
            let unit = unit.and_then(|unit| value(unit.text)).filter(|unit| unit.len() == 1);
            figures.extend(
                unit.zip(number.strip_suffix('0')).map(|(unit, ten)| format!("{ten}{unit}")),
            );
        }
        figures.insert(number);
    }
    figures
}

/// Where the source names the month, the day must stand beside it and the year after it.
fn holds_date(source: &str, date: &HashSet<String>) -> bool {
    let tokens = tokens(source);
    let names_month = |&at: &usize| {
        month(tokens[at].text).is_some_and(|month| date.contains(&format!("month {month}")))
    };
    let around = |at: usize| {
        // "3rd of"
        let is_of_day =
            |it: &&Token| it.text.len() <= 2 || it.text.parse().is_ok_and(|day: u8| day <= 31);
        let day = tokens[..at].iter().rev().take(3).take_while(is_of_day);
        &source[tokens[at - day.count()].start..tokens[(at + 4).min(tokens.len() - 1)].end()]
    };
    let mut places = Vec::from_iter((0..tokens.len()).filter(names_month).map(around));
    if places.is_empty() {
        places.push(source);
    }
    places.into_iter().any(|place| date.is_subset(&figures(place, false)))
}

fn is_iso_date(text: &str) -> bool {
    let shape = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    shape.eq(*b"0000-00-00")
}

/// In the order in which they stand, after any quotes.
pub fn facts(sentence: &str) -> Vec<Fact<'_>> {
    let quoted = sentence.split(['"', '“', '”']).collect::<Vec<_>>();
    let quotes = quoted[..quoted.len() - 1].iter().skip(1).step_by(2).map(|quote| quote.trim());
    let mut facts: Vec<Fact> = quotes
        .filter(|quote| quote.contains(' '))
        .map(|text| Fact { sort: Sort::Quote, text })
        .collect();

    let (tokens, mut at) = (tokens(sentence), 0);
    while at < tokens.len() {
        let found = date(sentence, &tokens, at)
            .or_else(|| name(sentence, &tokens, at))
            .or_else(|| number(sentence, &tokens, at));
        let Some((sort, Range { start, end })) = found else {
            at += 1;
            continue;
        };
        facts.push(Fact { sort, text: &sentence[tokens[start].start..tokens[end - 1].end()] });
        at = end;
    }
    facts
}

/// Its sort, and the tokens that it takes.
type Found = Option<(Sort, Range<usize>)>;

fn date(sentence: &str, tokens: &[Token], at: usize) -> Found {
    if sentence.get(tokens[at].start..tokens[at].start + 10).is_some_and(is_iso_date) {
        return Some((Sort::Date, at..at + 3));
    }
    let mut shape = String::new();
    for (index, token) in tokens.iter().enumerate().skip(at).take(4) {
        let gap = if index == at { "" } else { &sentence[tokens[index - 1].end()..token.start] };
        shape.push(match token.text.parse::<u16>() {
            _ if !["", " ", ", ", ". "].contains(&gap) => break,
            Ok(1..=31) => 'd',
            Ok(1000..3000) => 'y',
            _ if month(token.text).is_some() => 'm',
            _ if gap.is_empty() && ["st", "nd", "rd", "th"].contains(&token.text) => 't',
            _ => break,
        });
    }
    let shapes = ["mdty", "dtmy", "mdy", "dmy", "mdt", "dtm", "my", "md", "dm"];
    shapes.iter().find(|it| shape.starts_with(**it)).map(|it| (Sort::Date, at..at + it.len()))
}

/// Words in capitals. One alone at the start of a sentence, or after a colon, is not taken for a name.
fn name(sentence: &str, tokens: &[Token], at: usize) -> Found {
    let is_capital = |token: &Token| {
        token.text.starts_with(char::is_uppercase) && !is_stop_word(&token.text.to_lowercase())
    };
    let joins = |index: usize| match &sentence[tokens[index - 1].end()..tokens[index].start] {
        "" => !tokens[index].text.parse().is_ok_and(|year: u16| year >= 1000),
        " " => is_capital(&tokens[index]) && date(sentence, tokens, index).is_none(),
        _ => false,
    };
    let end = (at + 1..tokens.len()).find(|&index| !joins(index)).unwrap_or(tokens.len());
    let before = sentence[..tokens[at].start].trim_end_matches([' ', '*', '"', '“', '(']);
    let opens = before.is_empty() || before.ends_with([':', '.', '?', '!', '\n', '-']);
    let is_name = is_capital(&tokens[at])
        && tokens[end - 1].end() - tokens[at].start > 2
        && (!opens || end > at + 1);
    let start = if opens && sentence[tokens[at].end()..].starts_with(' ') { at + 1 } else { at };
    is_name.then_some((Sort::Name, start..end))
}

/// "One" is seldom a count, and each half of "twenty-one" is no number by itself.
fn number(sentence: &str, tokens: &[Token], at: usize) -> Found {
    let token = tokens[at];
    let is_spelled = token.text.starts_with(char::is_alphabetic);
    let in_compound =
        sentence[..token.start].ends_with('-') || sentence[token.end()..].starts_with('-');
    let counts = !is_spelled || !(in_compound || token.text.eq_ignore_ascii_case("one"));
    value(token.text).filter(|_| counts).map(|_| (Sort::Number, at..at + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missing<'a>(claim: &'a str, source: &str) -> Vec<&'a str> {
        facts(claim).into_iter().filter(|fact| !fact.is_in(source)).map(|fact| fact.text).collect()
    }

    #[test]
    fn quotes_dates_numbers_and_names_are_picked_out() {
        assert_eq!(
            missing(
                "Later, Mira Okafor paid $1,200.50 on 3rd May 2031 “in full” for seven keys.",
                ""
            ),
            ["in full", "Mira Okafor", "1,200.50", "3rd May 2031", "seven"]
        );
        assert_eq!(missing("Note: One tenant may stay in FY2031.", ""), ["2031"]);
    }

    #[test]
    fn another_spelling_is_the_same_fact_and_another_value_is_not() {
        let source = "Dated 05/03/2031: the ﬁnal fee of 8980.00³ is due in ninety days, by Jan. 7.";
        for claim in [
            "It is 8,980.",
            "It is 90 days.",
            "By 7 January.",
            "On May 3, 2031.",
            "2031-05-03",
            "A \"final fee … is due\".",
        ] {
            assert_eq!(missing(claim, source), [""; 0], "{claim}");
        }
        for claim in ["It is 898.", "It is 19 days.", "By 7 June.", "2031-06-03", "A \"last fee\"."]
        {
            assert_eq!(missing(claim, source).len(), 1, "{claim}");
        }
    }

    #[test]
    fn a_date_is_not_pieced_together_from_others() {
        let source =
            "Plan for 2031-2034, revised on the 3rd of May 2031, as of June 30, 2029 and 2030";
        assert_eq!(missing("In May 2034.", source), ["May 2034"]);
        assert_eq!(missing("On May 3, 2031 and June 30, 2030.", source), [""; 0]);
    }

    #[test]
    fn any_text_holds_its_own_facts() {
        let mut random = fastrand::Rng::with_seed(9);
        let parts =
            ["May", " ", " ", ", ", "12", "2031", "-", ".", "\"", "É", "租", "th", "0", "two"];
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..12)).map(|_| parts[random.usize(..parts.len())]).collect();
            for fact in facts(&text) {
                assert!(text.contains(fact.text) && !fact.spellings().is_empty());
                assert!(fact.is_in(fact.text), "{fact:?} of {text:?}");
            }
        }
    }
}
