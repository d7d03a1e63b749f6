//! A question with the kind of value that answers it.

use carrel_error::{Error, Result};
use carrel_text::{self as text, Amount, Date};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    english::List,
    phrasing::{AUXILIARIES, BEING, DETERMINERS, bare, pieces},
};

/// Each is scored by the model, so more would be slow, and are seldom a choice.
const MOST_OPTIONS: usize = 20;
const LONGEST_QUESTION: usize = 2000;

const OF_DATES: List = List("date dated deadline");
const OF_AMOUNTS: List = List(
    "age amount assets cap cost count debt deposit dosage dose duration earnings fee income length \
     loss margin number percentage period price profit rate rent revenue revenues salary sales size \
     sum total value weight",
);
const OF_NAMES: List = List(
    "author authors buyer city client companies company country court courts customer employer \
     journal jurisdiction landlord law name names parties party seller state supplier tenant",
);
/// "The invoice number" is a code, and no amount.
const OF_CODES: List =
    List("account case invoice order patient phone policy reference registration");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    YesNo,
    Date,
    Amount,
    Name,
    Choice,
    Quotation,
    #[default]
    Text,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Column {
    /// A word or two to head it. If empty, the question does.
    pub title: String,
    pub question: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    /// Of a choice.
    pub options: Vec<String>,
}

/// A date is text, as ISO 8601 has it. A number has its scale, and is in the unit that was written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(untagged)]
pub enum Value {
    Truth(bool),
    Number(f64),
    Text(String),
}

impl Column {
    /// With the kind that the question's words suggest.
    pub fn asking(question: &str) -> Self {
        let (question, options) = (question.trim(), options_in(question));
        let kind = if options.is_empty() { kind_of(question) } else { Kind::Choice };
        Self { title: String::new(), question: question.into(), kind, options }
    }

    pub fn heading(&self) -> &str {
        if self.title.is_empty() { &self.question } else { &self.title }
    }

    /// Tidied, or an error that says what it lacks.
    pub fn checked(&self) -> Result<Self> {
        let mut options = Vec::new();
        for option in self.options.iter().map(|it| it.trim().to_owned()) {
            if self.kind == Kind::Choice && !option.is_empty() && !options.contains(&option) {
                options.push(option);
            }
        }
        let (title, question) = (self.title.trim().into(), self.question.trim());
        if question.is_empty() {
            Err(Error::failed("A question can't be empty"))
        } else if question.chars().count() > LONGEST_QUESTION {
            Err(Error::failed(format!("A question may have {LONGEST_QUESTION} characters at most")))
        } else if self.kind == Kind::Choice && !(2..=MOST_OPTIONS).contains(&options.len()) {
            Err(Error::failed(format!("A choice needs from 2 to {MOST_OPTIONS} options")))
        } else {
            Ok(Self { title, question: question.into(), kind: self.kind, options })
        }
    }

    /// Whether an answer to the one stands for the other.
    pub fn asks_as(&self, other: &Self) -> bool {
        (&self.question, self.kind, &self.options) == (&other.question, other.kind, &other.options)
    }

    /// What a person typed, as the cell shows it and as its value.
    pub fn read(&self, typed: &str) -> Result<(String, Value)> {
        let typed = typed.trim();
        let as_text = |text: String| (text.clone(), Value::Text(text));
        let (read, wanted) = match self.kind {
            Kind::YesNo => {
                let truth = ["no", "yes"].iter().position(|it| it.eq_ignore_ascii_case(typed));
                (
                    truth.map(|at| (yes_or_no(at == 1).into(), Value::Truth(at == 1))),
                    "yes or no".into(),
                )
            }
            Kind::Date => (
                Date::parse(typed).map(|date| as_text(date.to_string())),
                "a date, such as 2031-05-13 or 13 May 2031".into(),
            ),
            Kind::Amount => {
                let amounts = text::amounts(typed);
                let only = amounts.first().filter(|_| amounts.len() == 1).and_then(Value::of);
                (only.map(|it| (typed.into(), it)), "one amount, such as $1,200 or 30 days".into())
            }
            Kind::Choice => {
                let is_it = |it: &&String| it.to_lowercase() == typed.to_lowercase();
                let option = self.options.iter().find(is_it).cloned();
                (option.map(as_text), format!("one of: {}", self.options.join(", ")))
            }
            Kind::Name | Kind::Quotation | Kind::Text => {
                ((!typed.is_empty()).then(|| as_text(typed.into())), "some text".into())
            }
        };
        read.ok_or_else(|| Error::failed(format!("This column takes {wanted}")))
    }
}

impl Value {
    pub(crate) fn of(amount: &Amount) -> Option<Self> {
        let scale = Decimal::from(10_u64.pow(amount.scale.unwrap_or(0)));
        amount.signed().checked_mul(scale)?.to_string().parse().ok().map(Self::Number)
    }
}

pub(crate) fn yes_or_no(truth: bool) -> &'static str {
    if truth { "Yes" } else { "No" }
}

/// "What is the use: office, shop or home?", or "… (office / shop / home)".
fn options_in(question: &str) -> Vec<String> {
    let end = question.trim().trim_end_matches(['?', '.']);
    let list = match end.strip_suffix(')') {
        Some(rest) => rest.rsplit_once('(').filter(|it| it.1.contains(" / ")),
        None => end.rsplit_once(": ").filter(|it| it.1.contains(" or ")),
    };
    let list = list.map_or(String::new(), |it| it.1.replace(" or ", ",").replace(" / ", ","));
    let options = list.split(',').map(str::trim).filter(|it| !it.is_empty());
    let options = Vec::from_iter(options.map(String::from));
    let are_short = options.iter().all(|it| it.split(' ').count() <= 4);
    let is_choice = are_short && (2..=MOST_OPTIONS).contains(&options.len());
    if is_choice { options } else { Vec::new() }
}

fn kind_of(question: &str) -> Kind {
    let words = Vec::from_iter(pieces(question).into_iter().map(bare));
    let words = Vec::from_iter(words.iter().map(String::as_str));
    // "What is the rent, and when is it due?" has no one value.
    let asks_again = |it: &[&str]| {
        List("and or").has(it[0]) && List("how if so what when where which who why").has(it[1])
    };
    if words.windows(2).any(asks_again) || question.matches('?').count() > 1 {
        return Kind::Text;
    }
    match words[..] {
        ["quote", ..] | ["which" | "what", "clause" | "sentence", ..] => Kind::Quotation,
        ["can" | "could" | "will" | "would", "you", ..] => Kind::Text,
        [verb, _, ..] if AUXILIARIES.has(verb) => Kind::YesNo,
        ["who" | "whom" | "whose", ..] => Kind::Name,
        ["how", "much" | "many" | "long" | "old", ..] => Kind::Amount,
        // "When is the rent due?" is seldom answered by a date, and "When was it signed?" always.
        ["when", "was" | "were" | "did", ..] => Kind::Date,
        ["when", .., last] if List("begin dated end expire signed start").has(last) => Kind::Date,
        ["what" | "which", verb, ref rest @ ..] if BEING.has(verb) => kind_named(rest),
        ["what" | "which", ref rest @ ..] | [_, "what" | "which", ref rest @ ..] => {
            let nouns =
                rest.iter().take(4).take_while(|it| !AUXILIARIES.has(it) && !DETERMINERS.has(it));
            let kinds = nouns.map(|noun| kind_named(&[noun]));
            kinds.into_iter().find(|&kind| kind != Kind::Text).unwrap_or_default()
        }
        // A heading, such as "Start date".
        _ if words.len() <= 4 && !question.contains('?') => kind_named(&words),
        _ => Kind::Text,
    }
}

/// By the last noun of "the monthly rent of the flat".
fn kind_named(phrase: &[&str]) -> Kind {
    let mut parts = phrase.split(|it| List("at by for from in of on that to under").has(it));
    match parts.next().unwrap_or_default() {
        [.., before, "number"] if OF_CODES.has(before) => Kind::Name,
        [.., noun] if OF_DATES.has(noun) => Kind::Date,
        [.., noun] if OF_AMOUNTS.has(noun) => Kind::Amount,
        [.., noun] if OF_NAMES.has(noun) => Kind::Name,
        _ => Kind::Text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kind_follows_from_the_question_and_is_free_text_when_in_doubt() {
        let questions = [
            (Kind::YesNo, "May the tenant sublet?|Is there a break clause?"),
            (Kind::Date, "When does the lease end?|On what date was it signed?|Start date"),
            (Kind::Amount, "What is the monthly rent of the flat?|How long is the term?"),
            (Kind::Name, "Who pays?|Which country's courts decide?|What is the invoice number?"),
            (Kind::Choice, "What is the use: office, shop or home?|Use (office / shop)"),
            (Kind::Quotation, "Quote the clause on repairs."),
            (Kind::Text, "When is the rent due?|What is the rent, and who pays it?|Wer zahlt?"),
            (
                Kind::Text,
                "What are the tenant's duties?|Can you sum it up?|What must the tenant do?",
            ),
        ];
        for (kind, question) in questions.iter().flat_map(|it| it.1.split('|').map(|q| (it.0, q))) {
            assert_eq!(Column::asking(question).kind, kind, "{question}");
        }
        assert_eq!(Column::asking("Use: office, shop or home").options, ["office", "shop", "home"]);
    }

    #[test]
    fn what_a_person_types_must_be_of_the_columns_kind() {
        let read = |question, typed| Column::asking(question).read(typed).map(|it| it.1).ok();
        assert_eq!(read("May it?", " YES"), Some(Value::Truth(true)));
        assert_eq!(read("End date", "3 May 2031"), Some(Value::Text("2031-05-03".into())));
        assert_eq!(read("Rent", "-$1.5 million"), Some(Value::Number(-1_500_000.0)));
        assert_eq!(read("Use: shop or home", "Home"), Some(Value::Text("home".into())));
        for (question, typed) in
            [("May it?", "maybe"), ("End date", "01/05/2031"), ("Rent", "$5 or $9"), ("Who?", " ")]
        {
            assert_eq!(read(question, typed), None, "{typed}");
        }
    }
}
