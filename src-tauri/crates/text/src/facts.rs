//! The quotes, dates, numbers and names in a sentence: what can be checked letter by letter.

use std::{cmp::Ordering, collections::HashSet, ops::Range};

use crate::{
    Language,
    dates::{dates_in, in_any_language},
    language::foreign_month,
    numerals::{Token, grouped, tokens, value},
    words::words,
};

pub(crate) const MONTHS: [&str; 12] = [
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
    /// The sentence's.
    pub language: Language,
}

impl Fact<'_> {
    pub fn is_in(&self, source: &str) -> bool {
        let language = self.language;
        match self.sort {
            Sort::Quote => {
                let spaced = |text| format!(" {} ", words(text).join(" "));
                let source = spaced(source);
                // "The rent … is due" leaves words out.
                let parts = self.text.split('…').flat_map(|part| part.split("..."));
                parts.map(spaced).all(|part| part.trim().is_empty() || source.contains(&part))
            }
            Sort::Date => self.is_date_in(source),
            Sort::Number => {
                figures(self.text, true, language).is_subset(&figures(source, false, language))
            }
            Sort::Name => language.stems(self.text).is_subset(&language.stems(source)),
        }
    }

    /// The source may be in another language.
    fn is_date_in(&self, source: &str) -> bool {
        let own = dates_in(self.text, self.language).pop().and_then(|it| it.date);
        let stated = Vec::from_iter(in_any_language(source).into_iter().map(|it| it.date));
        match own {
            Some(own)
                if stated.iter().flatten().any(|it| it.against(own) == Some(Ordering::Equal)) =>
            {
                true
            }
            // An English table may have the day in one row, and the year in the next.
            Some(_) if !self.language.is_english() && !stated.contains(&None) => false,
            _ => holds_date(source, &figures(self.text, true, self.language), self.language),
        }
    }

    /// The phrases by which the index would know it. Any one will do.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = vec![self.text.to_owned()];
        let tokens = tokens(self.text, self.language);
        let values = Vec::from_iter(tokens.iter().filter_map(|it| value(it.text, self.language)));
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

/// From one to twelve, in English. "may" and "march" in lower case are verbs.
pub fn month(token: &str) -> Option<usize> {
    let names = |month: &&str| {
        (token.len() == month.len() || token.len() == 3 || token == "Sept")
            && month.get(..token.len()).is_some_and(|start| start.eq_ignore_ascii_case(token))
    };
    MONTHS.iter().position(names).filter(|_| token.starts_with(char::is_uppercase)).map(|at| at + 1)
}

/// In English or in `language`. With none, in any.
pub(crate) fn month_in(token: &str, language: Option<Language>) -> Option<usize> {
    month(token).or_else(|| foreign_month(token, language))
}

/// The numbers and months of a text. In a source, each small number of "01/05/2031" may be a month.
fn figures(text: &str, is_claim: bool, language: Language) -> HashSet<String> {
    let (tokens, value) = (tokens(text, language), |token| value(token, language));
    let mut figures = HashSet::new();
    for (at, token) in tokens.iter().enumerate() {
        figures.extend(month_in(token.text, Some(language)).map(|month| format!("month {month}")));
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
fn holds_date(source: &str, date: &HashSet<String>, language: Language) -> bool {
    let tokens = tokens(source, language);
    let names_month = |&at: &usize| {
        month_in(tokens[at].text, Some(language))
            .is_some_and(|month| date.contains(&format!("month {month}")))
    };
    let around = |at: usize| {
        // "3rd of"
        let is_of_day = |it: &&Token| it.text.len() <= 2 || it.whole().is_some_and(|day| day <= 31);
        let day = tokens[..at].iter().rev().take(3).take_while(is_of_day);
        &source[tokens[at - day.count()].start..tokens[(at + 4).min(tokens.len() - 1)].end()]
    };
    let mut places = Vec::from_iter((0..tokens.len()).filter(names_month).map(around));
    if places.is_empty() {
        places.push(source);
    }
    places.into_iter().any(|place| date.is_subset(&figures(place, false, language)))
}

fn is_iso_date(text: &str) -> bool {
    let shape = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    shape.eq(*b"0000-00-00")
}

/// Of an English sentence.
pub fn facts(sentence: &str) -> Vec<Fact<'_>> {
    facts_in(sentence, Language::ENGLISH)
}

/// In the order in which they stand, after any quotes.
pub fn facts_in(sentence: &str, language: Language) -> Vec<Fact<'_>> {
    let quoted = sentence.split(['"', '“', '”', '„', '«', '»', '「', '」']).collect::<Vec<_>>();
    let quotes = quoted[..quoted.len() - 1].iter().skip(1).step_by(2).map(|quote| quote.trim());
    let mut facts: Vec<Fact> = quotes
        .filter(|quote| quote.contains(' '))
        .map(|text| Fact { sort: Sort::Quote, text, language })
        .collect();

    let (tokens, mut at) = (tokens(sentence, language), 0);
    let dates = if language.is_english() { Vec::new() } else { dates_in(sentence, language) };
    while at < tokens.len() {
        if let Some(date) = dates.iter().find(|it| it.bytes.start == tokens[at].start) {
            facts.push(Fact { sort: Sort::Date, text: &sentence[date.bytes.clone()], language });
            at = tokens.partition_point(|it| it.start < date.bytes.end);
            continue;
        }
        let found = date(sentence, &tokens, at, language)
            .or_else(|| name(sentence, &tokens, at, language))
            .or_else(|| number(sentence, &tokens, at, language));
        let Some((sort, Range { start, end })) = found else {
            at += 1;
            continue;
        };
        facts.push(Fact {
            sort,
            text: &sentence[tokens[start].start..tokens[end - 1].end()],
            language,
        });
        at = end;
    }
    facts
}

/// Its sort, and the tokens that it takes.
type Found = Option<(Sort, Range<usize>)>;

fn date(sentence: &str, tokens: &[Token], at: usize, language: Language) -> Found {
    if sentence.get(tokens[at].start..tokens[at].start + 10).is_some_and(is_iso_date) {
        return Some((Sort::Date, at..at + 3));
    }
    let mut shape = String::new();
    for (index, token) in tokens.iter().enumerate().skip(at).take(4) {
        let gap = if index == at { "" } else { &sentence[tokens[index - 1].end()..token.start] };
        shape.push(match token.whole() {
            _ if !["", " ", ", ", ". "].contains(&gap) => break,
            Some(1..=31) => 'd',
            Some(1000..3000) => 'y',
            _ if month_in(token.text, Some(language)).is_some() => 'm',
            _ if gap.is_empty() && ["st", "nd", "rd", "th"].contains(&token.text) => 't',
            _ => break,
        });
    }
    let shapes = ["mdty", "dtmy", "mdy", "dmy", "mdt", "dtm", "my", "md", "dm"];
    shapes.iter().find(|it| shape.starts_with(**it)).map(|it| (Sort::Date, at..at + it.len()))
}

/// Words in capitals. One alone at the start of a sentence, or after a colon, is not taken for a name.
fn name(sentence: &str, tokens: &[Token], at: usize, language: Language) -> Found {
    let is_capital = |token: &Token| {
        token.text.starts_with(char::is_uppercase)
            && !language.is_stop_word(&token.text.to_lowercase())
    };
    let joins = |index: usize| match &sentence[tokens[index - 1].end()..tokens[index].start] {
        "" => !tokens[index].text.parse().is_ok_and(|year: u16| year >= 1000),
        " " => is_capital(&tokens[index]) && date(sentence, tokens, index, language).is_none(),
        _ => false,
    };
    let end = (at + 1..tokens.len()).find(|&index| !joins(index)).unwrap_or(tokens.len());
    let before = sentence[..tokens[at].start].trim_end_matches([' ', '*', '"', '“', '(']);
    let opens = before.is_empty() || before.ends_with([':', '.', '?', '!', '\n', '-']);
    let is_name = is_capital(&tokens[at])
        && tokens[end - 1].end() - tokens[at].start > 2
        && (!opens || end > at + 1);
    let start = if opens && sentence[tokens[at].end()..].starts_with(' ') { at + 1 } else { at };
    // "Der Mieter" and "dem Mieter Ersatz" are nouns, and "mit Mira Okafor" is a name.
    let follows_capital = at > 0 && is_capital(&tokens[at - 1]) && joins(at);
    let is_noun = language.capitalizes_nouns()
        && (end < start + 2 || follows_capital || (at > 0 && leads_to_noun(tokens[at - 1].text)));
    (is_name && !is_noun).then_some((Sort::Name, start..end))
}

/// German articles, and the adjectives that follow them, end in one of these.
fn leads_to_noun(word: &str) -> bool {
    ["e", "em", "en", "er", "es", "as", "ein", "im", "am", "um", "ur"]
        .iter()
        .any(|it| word.ends_with(it))
}

/// "One" is seldom a count, and each half of "twenty-one" is no number by itself.
fn number(sentence: &str, tokens: &[Token], at: usize, language: Language) -> Found {
    let token = tokens[at];
    let is_spelled = token.text.starts_with(char::is_alphabetic);
    let in_compound =
        sentence[..token.start].ends_with('-') || sentence[token.end()..].starts_with('-');
    let counts = !is_spelled || !(in_compound || token.text.eq_ignore_ascii_case("one"));
    value(token.text, language).filter(|_| counts).map(|_| (Sort::Number, at..at + 1))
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
    fn names_dates_and_numbers_are_those_of_the_sentences_language() {
        let missing = |code, claim, source| {
            let facts = facts_in(claim, Language::from_code(code).unwrap()).into_iter();
            Vec::from_iter(facts.filter(|it| !it.is_in(source)).map(|it| it.text))
        };
        let claim = "Der Mieter zahlt dem Vermieter Ersatz von 1.200 Euro, ab 3. März 2031 mit Mira Okafor.";
        assert_eq!(missing("deu", claim, ""), ["1.200", "3. März 2031", "Mira Okafor"]);
        assert_eq!(missing("deu", claim, "Mira Okafor: 1 200,00 ab 03.03.2031"), [""; 0]);
        assert_eq!(
            missing("rus", "Он жил в Москве с 5 мая 2031 года.", "Москва, 05.05.2031"),
            [""; 0]
        );
        assert_eq!(missing("cmn", "于2031年5月3日支付", "2031年3月5日"), ["2031年5月3日"]);
        assert_eq!(missing("eng", "On May 3, 2031.", "el 3 de mayo de 2031"), [""; 0]);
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
        let parts = [
            "May", " ", " ", ", ", "12", "2031", "-", ".", "\"", "É", "租", "th", "0", "two", "٣",
            "年", "月",
        ];
        let languages = ["eng", "deu", "cmn"].map(|it| Language::from_code(it).unwrap());
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..12)).map(|_| parts[random.usize(..parts.len())]).collect();
            for fact in facts_in(&text, languages[random.usize(..3)]) {
                assert!(text.contains(fact.text) && !fact.spellings().is_empty());
                assert!(fact.is_in(fact.text), "{fact:?} of {text:?}");
            }
        }
    }
}
