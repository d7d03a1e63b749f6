//! Numbers as people write them: with a sign, a currency or a unit, a scale and a bound.

use std::{fmt, ops::Range};

use rust_decimal::Decimal;

use crate::{
    Language,
    numerals::{Token, grouped, plain, tokens, value},
    units::{Unit, long_scale, scale_name, scale_starting, starts_with_word},
};

const MINUS: [char; 3] = ['-', '−', '–'];
/// Of two that end alike, the longer goes first.
const BOUNDS: [(Bound, &str); 5] = [
    (Bound::Most, "no more than|not more than|no greater than|not exceed|not exceeding"),
    (Bound::Least, "no less than|not less than|no fewer than"),
    (Bound::Least, "at least|more than|greater than|in excess of|minimum of|≥|>=|>"),
    (Bound::Most, "at most|less than|fewer than|maximum of|≤|<=|<"),
    (Bound::About, "about|approximately|roughly|around|nearly|almost|~|≈"),
];
/// These may also mean something else: "over 12 months", "under 4.2", "went up to 9".
const LOOSE_BOUNDS: [(Bound, &str); 2] =
    [(Bound::Least, "over|above|exceeding"), (Bound::Most, "up to|under|below")];
const PERIODS: [(&str, &str); 7] = [
    ("hourly", "hour"),
    ("daily", "day"),
    ("weekly", "week"),
    ("monthly", "month"),
    ("quarterly", "quarter"),
    ("yearly", "year"),
    ("annually", "year"),
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Amount {
    /// From its sign or its currency to the end of its unit.
    pub bytes: Range<usize>,
    pub digits: Range<usize>,
    /// With no sign or scale, and with as many decimals as were written.
    pub number: Decimal,
    pub sign: Sign,
    /// A power of ten.
    pub scale: Option<u32>,
    pub unit: Option<Unit>,
    /// The month of "$5 a month", or the kilogram of "5 mg/kg".
    pub per: Option<Unit>,
    pub bound: Option<Bound>,
    /// Whether the words before it surely mean that bound.
    pub is_bound_sure: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sign {
    #[default]
    Plus,
    Minus,
    /// In a table that is a minus. In a sentence it may be an aside.
    Brackets,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Least,
    Most,
    About,
}

impl Amount {
    /// With its sign, and in its own scale.
    pub fn signed(&self) -> Decimal {
        if self.sign == Sign::Minus { -self.number } else { self.number }
    }

    /// With its sign and its scale, and in the first unit of its dimension.
    pub fn value(&self) -> Decimal {
        self.signed().saturating_mul(self.factor())
    }

    /// What one of its `number` is worth.
    pub fn factor(&self) -> Decimal {
        Decimal::from(10_u64.pow(self.scale.unwrap_or(0)))
            * self.unit.map_or(Decimal::ONE, |unit| unit.size)
    }

    pub fn is_year(&self) -> bool {
        let is_bare = self.bytes.len() <= 6 && self.unit.is_none() && self.scale.is_none();
        is_bare
            && self.digits.len() == 4
            && (Decimal::from(1900)..Decimal::from(2100)).contains(&self.number)
    }

    pub fn is_percent(&self) -> bool {
        self.unit.is_some_and(|unit| unit.is_percent())
    }

    /// Another value in the same scale and unit.
    pub fn with_value(&self, signed: Decimal) -> Self {
        let sign = if signed < Decimal::ZERO { Sign::Minus } else { Sign::Plus };
        Self { number: signed.abs(), sign, scale: self.scale, unit: self.unit, ..Self::default() }
    }
}

/// "−$1,250 thousand", "12.5%" or "25 mg".
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let currency = self.unit.filter(|it| it.is_money() && it.size == Decimal::ONE);
        let sign = if self.sign == Sign::Minus { "−" } else { "" };
        write!(f, "{sign}{}{}", currency.map_or("", |it| it.dimension), spelled(self.number))?;
        if let Some(scale) = self.scale.and_then(scale_name) {
            write!(f, " {scale}")?;
        }
        match self.unit {
            Some(unit) if unit.is_percent() => f.write_str("%"),
            Some(unit) if currency.is_none() => write!(f, " {}", unit.name),
            _ => Ok(()),
        }
    }
}

/// With commas between its thousands, and a true minus.
pub fn spelled(number: Decimal) -> String {
    let sign = if number < Decimal::ZERO { "−" } else { "" };
    format!("{sign}{}", grouped(&number.abs().to_string()))
}

/// Of an English text.
pub fn amounts(text: &str) -> Vec<Amount> {
    amounts_in(text, Language::ENGLISH)
}

/// In order. The numbers of dates are among them, and those of codes such as "Q2" are not.
pub fn amounts_in(text: &str, language: Language) -> Vec<Amount> {
    let mut amounts = Vec::<Amount>::new();
    for token in tokens(text, language) {
        let taken = amounts.last().map_or(0, |last| last.bytes.end);
        if token.start >= taken {
            amounts.extend(read(text, token, taken, language));
        }
    }
    // In "5 to 10 mg" and "$1.2–1.5 billion", each end lends the other what it lacks.
    for at in 1..amounts.len() {
        let [first, last] = &mut amounts[at - 1..=at] else { continue };
        let gap = text[first.bytes.end..last.bytes.start].trim();
        let is_range = ["-", "–", "to", "and"].contains(&gap) && first.number < last.number;
        if is_range && first.bytes.end == first.digits.end && !first.is_year() && !last.is_year() {
            (first.scale, first.per) = (last.scale, last.per);
            (first.unit, last.unit) = (first.unit.or(last.unit), last.unit.or(first.unit));
        }
    }
    amounts
}

/// `taken` is where the amount before it ends.
fn read(text: &str, token: Token, taken: usize, language: Language) -> Option<Amount> {
    let (number, end) = number(text, token, language)?;
    let mut amount = Amount { digits: token.start..end, number, ..Amount::default() };

    let mut before = &text[taken..token.start];
    let mut is_bracketed = false;
    for _ in 0..3 {
        let unsigned = before.strip_suffix(MINUS).filter(|rest| {
            let all = &text[..taken + rest.len()];
            !all.ends_with(|c: char| c.is_alphanumeric() || "%)-".contains(c))
        });
        if let Some(rest) = unsigned {
            (before, amount.sign) = (rest, Sign::Minus);
        } else if let Some(rest) = before.strip_suffix('(').filter(|_| closes(&text[end..])) {
            (before, is_bracketed) = (rest, true);
        } else if let Some((rest, unit)) = currency_ending(before) {
            (before, amount.unit) = (rest, Some(unit));
        }
    }
    let start = taken + before.len();
    if text[..start].ends_with(|c: char| c.is_lowercase() || c.is_uppercase())
        && start == token.start
    {
        return None;
    }
    if is_bracketed && amount.sign == Sign::Plus {
        amount.sign = Sign::Brackets;
    }
    (amount.bound, amount.is_bound_sure) = bound(&text[..start]);
    let after = read_ending(&mut amount, &text[end..], is_bracketed, language);
    Some(Amount { bytes: start..text.len() - after.len(), ..amount })
}

/// Takes the scale, the unit and the period that `after` starts with, and gives what is left.
fn read_ending<'a>(
    amount: &mut Amount,
    mut after: &'a str,
    is_bracketed: bool,
    language: Language,
) -> &'a str {
    let close = |text: &'a str| text.strip_prefix(')').filter(|_| is_bracketed).unwrap_or(text);
    let next = |text: &'a str| text.strip_prefix([' ', '\u{a0}', '\u{202f}', '-']).unwrap_or(text);
    after = close(after);
    while let Some((power, length)) = long_scale(next(after), language)
        .or_else(|| scale_starting(next(after), amount.unit.is_some()))
        .filter(|&(power, _)| Some(power) > amount.scale && !next(after).starts_with('0'))
    {
        amount.scale = Some((amount.scale.unwrap_or(0) + power).min(15));
        after = &next(after)[length..];
    }
    if let Some((unit, length)) = Unit::starting(next(after)) {
        let rest = &next(after)[length..];
        // The sign in "5 $6" is the next amount's.
        let is_next = unit.is_money()
            && unit.name == unit.dimension
            && rest.trim_start_matches([' ', '(']).starts_with(char::is_numeric);
        if amount.unit.is_none() && !is_next {
            (amount.unit, after) = (Some(unit), rest);
        }
    }
    after = close(after);
    if let Some((unit, rest)) = period(after).filter(|_| amount.unit.is_some()) {
        (amount.per, after) = (Some(unit), rest);
    }
    after
}

/// Its value, and where it ends.
fn number(text: &str, token: Token, language: Language) -> Option<(Decimal, usize)> {
    let after = &text[token.end()..];
    if token.text.starts_with(char::is_alphabetic) {
        let whole = |word: &str| value(word, language)?.parse::<u8>().ok();
        let tens = whole(token.text)?;
        let next =
            after.strip_prefix('-').and_then(|it| it.split(|c: char| !c.is_alphabetic()).next());
        let ones =
            next.and_then(|word| Some((whole(word)?, word))).filter(|it| tens >= 20 && it.0 < 10);
        let (sum, length) = ones.map_or((tens, 0), |(ones, word)| (tens + ones, 1 + word.len()));
        // The digits of "thirty (30) days" say it again, and have the unit.
        let digits = after[length..].strip_prefix(" (");
        let is_repeated = digits.is_some_and(|it| it.starts_with(char::is_numeric));
        return (!is_repeated).then(|| (sum.into(), token.end() + length));
    }
    Some((plain(token.text, language).parse().ok()?, token.end()))
}

/// Whether a bracket closes after a number, or after its percent sign or its scale.
fn closes(after: &str) -> bool {
    let rest = after.trim_start_matches([' ', '%']);
    rest[scale_starting(rest, true).map_or(0, |it| it.1)..].starts_with(')')
}

/// "$", "US$" or "EUR ", and what stands before it.
fn currency_ending(before: &str) -> Option<(&str, Unit)> {
    let bare = before.trim_end_matches([' ', '\u{a0}']);
    let sign = bare.strip_suffix(['$', '£', '€', '¥', '₹']);
    let rest = sign.unwrap_or(bare).trim_end_matches(|c: char| c.is_ascii_uppercase());
    let name = &bare[sign.unwrap_or(rest).len()..];
    let (unit, length) = Unit::starting(name)?;
    (unit.is_money() && length == name.len()).then_some((rest, unit))
}

fn period(after: &str) -> Option<(Unit, &str)> {
    let rest = after.trim_start_matches(' ');
    if let Some((adverb, name)) = PERIODS.iter().find(|it| starts_with_word(rest, it.0)) {
        return Some((Unit::starting(name)?.0, &rest[adverb.len()..]));
    }
    let rest = ["/", "per ", "a ", "an ", "each ", "every "]
        .iter()
        .find_map(|it| rest.strip_prefix(it))?;
    Unit::starting(rest).map(|(unit, length)| (unit, &rest[length..]))
}

fn bound(before: &str) -> (Option<Bound>, bool) {
    let before = before.trim_end();
    let ends = |words: &str| {
        let start = before.len().checked_sub(words.len());
        start.and_then(|at| before.split_at_checked(at)).is_some_and(|(rest, end)| {
            end.eq_ignore_ascii_case(words)
                && !(words.starts_with(char::is_alphabetic) && rest.ends_with(char::is_alphabetic))
        })
    };
    let among = |bounds: &[(Bound, &str)]| {
        bounds.iter().find(|(_, names)| names.split('|').any(ends)).map(|it| it.0)
    };
    among(&BOUNDS).map_or((among(&LOOSE_BOUNDS), false), |bound| (Some(bound), true))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let one = |it: &Amount| {
            let bound = it.bound.map(|bound| format!("{bound:?} ")).unwrap_or_default();
            let per = it.per.map(|unit| format!("/{}", unit.name)).unwrap_or_default();
            format!("{bound}{it}{per}{}", if it.sign == Sign::Brackets { "()" } else { "" })
        };
        Vec::from_iter(amounts(text).iter().map(one)).join("; ")
    }

    #[test]
    fn an_amount_is_read_with_all_that_belongs_to_it() {
        for (text, wanted) in [
            ("-1,250 and −$3.50, $(7) or (13%)", "−1,250; −$3.50; $7(); 13%()"),
            ("US$8.2m, EUR 5bn, 4 million euros", "$8.2 million; €5 billion; €4 million"),
            ("25mg/kg, or 1 g daily", "25 mg/kg; 1 g/day"),
            ("thirty (30) business days; twenty-one days", "30 business days(); 21 days"),
            ("5-10 mg, $1.2 to 1.5 billion", "5 mg; 10 mg; $1.2 billion; $1.5 billion"),
            ("no more than $9 a month, ≥ 18 °C", "Most $9/month; Least 18 °C"),
            ("Q2 of 2030-31, a 90-day term", "2,030; 31; 90 day"),
            ("1.200,50 € | $ 17", "€1,200.50; $17"),
        ] {
            assert_eq!(read(text), wanted, "{text}");
        }
    }

    #[test]
    fn scales_and_units_are_read_in_other_languages() {
        for (code, text, english) in [
            ("deu", "1,5 Milliarden Euro", "€1.5 billion"),
            ("deu", "1 Billion", "1 trillion"),
            ("deu", "30 Tagen", "30 days"),
            ("fra", "1 200,50 €", "€1,200.50"),
            ("spa", "2 mil millones", "2 billion"),
            ("rus", "3 млн долларов", "$3 million"),
            ("cmn", "租金为120万元", "¥1.2 million"),
            ("ara", "٦ أشهر", "6 months"),
        ] {
            let own = amounts_in(text, Language::from_code(code).unwrap()).remove(0);
            let [own, english] = [own, amounts(english).remove(0)]
                .map(|it| (it.value(), it.unit.map(|it| it.dimension)));
            assert_eq!(own, english, "{text}");
        }
    }

    #[test]
    fn amounts_of_any_text_lie_apart_and_can_be_sliced() {
        let mut random = fastrand::Rng::with_seed(3);
        let parts = [
            "9",
            "99999999999999",
            ".",
            ",",
            " ",
            "-",
            "−",
            "(",
            ")",
            "$",
            "US",
            "%",
            "million",
            "µg",
            "/",
            "é",
            "twenty",
            "to",
            "trillion",
            "≥",
        ];
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..12)).map(|_| parts[random.usize(..parts.len())]).collect();
            let mut end = 0;
            for amount in amounts(&text) {
                assert!(end <= amount.bytes.start, "{text:?}");
                assert!(text[amount.bytes.clone()].contains(&text[amount.digits.clone()]));
                assert!(amount.value().abs() <= Decimal::MAX && !amount.to_string().is_empty());
                end = amount.bytes.end;
            }
        }
    }
}
