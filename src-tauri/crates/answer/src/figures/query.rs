//! A question over all rows of a sheet: what to measure, and which rows count.

use std::collections::BTreeSet;

use carrel_error::Result;
use carrel_text::{self as text, Bound, Line};
use serde::Deserialize;
use serde_json::json;

use super::{
    asked::Asked,
    filter::{Filter, Test, day},
    ledger::Ledger,
};
use crate::{
    english::{List, Terms, Word, overlap, terms, year},
    prompts,
    writer::Writer,
};

const MEASURES: [(Measure, List); 5] = [
    (Measure::Largest, List("biggest greatest highest largest max maximum most")),
    (Measure::Smallest, List("cheapest fewest least lowest min minimum smallest")),
    (Measure::Average, List("average mean")),
    (Measure::Count, List("count many number")),
    (Measure::Total, List("altogether combined much sum total")),
];
/// These say how rows are compared or what they are, and name no column or value.
const FILTERING: List = List(
    "above apart before below csv entries entry equal except exceeding excluding fewer file greater items least \
     less line lines listed more most not other overall records row rows sheet since spreadsheet under",
);
const DENYING: List = List("apart except excluding not other without");
/// So many of a column's values are shown to the model.
const EXAMPLES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Measure {
    Count,
    Total,
    Average,
    Largest,
    Smallest,
}

#[derive(Debug, Clone)]
pub(super) struct Query {
    pub measure: Measure,
    /// Of figures. A count has none.
    pub column: Option<usize>,
    /// "Which region has the largest total?" compares the sums of this column's values.
    pub group: Option<usize>,
    pub filters: Vec<Filter>,
    /// Whether it accounts for each word of the question.
    pub is_sure: bool,
}

pub(super) fn is_asked_for(asked: &Asked) -> bool {
    MEASURES.iter().any(|(_, list)| list.is_in(&asked.words))
}

impl Query {
    /// From the question's words. `None` if it names nothing of this sheet, or if the sheet is a
    /// statement with a column for each year, whose rows don't add up.
    pub fn read(asked: &Asked, ledger: &Ledger) -> Option<Self> {
        let names = Vec::from_iter(
            ledger.columns.iter().map(|name| terms(name.split('(').next().unwrap_or(name))),
        );
        if names.iter().flatten().any(|term| year(term).is_some()) {
            return None;
        }
        let said = Terms::from_iter(asked.words.iter().map(|it| it.term.clone()));
        let named = named_columns(&names, &said);
        let place = |column: &usize| {
            asked
                .words
                .iter()
                .rfind(|it| names[*column].contains(&it.term))
                .map_or(0, |it| it.bytes.start)
        };
        let numeric = Vec::from_iter((0..names.len()).filter(|&it| is_quantity(ledger, it)));
        let mut figures = Vec::from_iter(named.iter().copied().filter(|it| numeric.contains(it)));
        figures.sort_by_key(place);

        let mut known = Terms::from_iter(named.iter().flat_map(|&it| names[it].clone()));
        let mut filters = by_values(asked, ledger, &known);
        filters.extend(by_date(asked, ledger, &named));
        let mut compared = Vec::new();
        for amount in text::amounts(asked.text).iter().filter(|it| !it.is_year()) {
            let Some(test) = comparison(asked.text, amount) else { continue };
            let before = figures.iter().rfind(|it| place(it) < amount.bytes.start);
            let only = numeric.first().filter(|_| numeric.len() == 1);
            let Some(&column) = before.or(figures.first()).or(only) else { continue };
            known.extend(
                asked
                    .words
                    .iter()
                    .filter(|it| overlap(&it.bytes, &amount.bytes))
                    .map(|it| it.term.clone()),
            );
            filters.push(Filter {
                column,
                test,
                values: vec![asked.text[amount.bytes.clone()].into()],
            });
            compared.push(column);
        }
        known.extend(filters.iter().flat_map(|it| terms(&it.values.join(" "))));

        // "At least" is no measure, and "Total" may be a column.
        let is_free = |at: &usize| *at == 0 || asked.words[at - 1].lower != "at";
        let free = Vec::from_iter(
            (0..asked.words.len()).filter(is_free).map(|at| asked.words[at].clone()),
        );
        let mut measure = MEASURES.iter().find(|(_, list)| list.is_in(&free))?.0;
        let plain = figures.iter().find(|it| !compared.contains(it));
        if measure == Measure::Count && plain.is_some() {
            measure = Measure::Total;
        }
        let only = numeric.first().filter(|_| numeric.len() == 1);
        let column =
            plain.or(figures.first()).or(only).copied().filter(|_| measure != Measure::Count);
        let is_extreme = matches!(measure, Measure::Largest | Measure::Smallest);
        let is_key = |it: &&usize| {
            !numeric.contains(it) && filters.iter().all(|filter| filter.column != **it)
        };
        let key = named.iter().find(is_key).copied();
        let group = key
            .filter(|_| is_extreme && asked.has("total overall combined altogether most fewest"));

        known.extend(
            terms(&ledger.name.replace(['_', '.'], " ")).into_iter().chain(thing(&asked.words)),
        );
        let is_known = |it: &Word| {
            FILTERING.has(&it.lower) || MEASURES.iter().any(|(_, list)| list.has(&it.lower))
        };
        let heeds_denial =
            !DENYING.is_in(&asked.words) || filters.iter().any(|it| it.test == Test::IsNot);
        // "How many regions" counts no rows, and "the total by region" is several.
        let is_one_figure = is_extreme
            || key.is_none_or(|it| is_row_name(ledger, it))
                && !asked.has("by each per distinct different unique");
        let is_sure = asked.unexplained(&known).into_iter().all(is_known)
            && heeds_denial
            && is_one_figure
            && (column.is_some() || measure == Measure::Count);
        let is_about_it = is_sure || !named.is_empty() || !filters.is_empty();
        (is_about_it && is_one_figure).then_some(Self { measure, column, group, filters, is_sure })
    }

    /// From the model, for a question whose words don't settle it.
    pub async fn ask(
        writer: &mut Writer<'_>,
        asked: &Asked<'_>,
        ledger: &Ledger,
    ) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Form {
            measure: Measure,
            column: String,
            filters: Vec<Condition>,
        }
        #[derive(Deserialize)]
        struct Condition {
            column: String,
            test: Test,
            value: String,
        }
        let object = |properties: serde_json::Value| {
            let required = Vec::from_iter(
                properties.as_object().into_iter().flat_map(|it| it.keys().cloned()),
            );
            json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
        };
        let column = json!({"enum": ledger.columns});
        let condition = object(
            json!({"column": column, "test": {"enum": Test::ALL}, "value": {"type": "string", "maxLength": 80}}),
        );
        let schema = object(json!({
            "measure": {"enum": ["count", "total", "average", "largest", "smallest", "none"]},
            "column": column,
            "filters": {"type": "array", "items": condition, "maxItems": 4},
        }));
        let described = |(at, name): (usize, &String)| {
            let values = BTreeSet::from_iter(ledger.entries(at).map(|it| it.text.as_str()));
            let shown = values.iter().take(if values.len() > EXAMPLES { 3 } else { EXAMPLES });
            format!(
                "{name}: {}",
                Vec::from_iter(shown.map(|it| text::shortened(it, 40))).join("; ")
            )
        };
        let columns = Vec::from_iter(ledger.columns.iter().enumerate().map(described));
        let form: Option<Form> = writer.fill(prompts::query(asked.text, &columns), schema).await?;

        let index = |name: &str| ledger.columns.iter().position(|it| it == name);
        let filter = |it: Condition| {
            Some(Filter { column: index(&it.column)?, test: it.test, values: vec![it.value] })
        };
        Ok(form.and_then(|Form { measure, column, filters }| {
            let filters = filters.into_iter().map(filter).collect::<Option<_>>()?;
            let column = index(&column).filter(|_| measure != Measure::Count);
            Some(Self { measure, column, group: None, filters, is_sure: false })
        }))
    }

    pub fn passes(&self, line: &Line) -> bool {
        self.filters.iter().all(|filter| filter.passes(line))
    }
}

/// Those that the question has in full, and that are no part of another such.
fn named_columns(names: &[Terms], said: &Terms) -> Vec<usize> {
    let whole = Vec::from_iter(
        (0..names.len()).filter(|&it| !names[it].is_empty() && names[it].is_subset(said)),
    );
    let is_part = |it: usize| {
        whole.iter().any(|&other| names[it] != names[other] && names[it].is_subset(&names[other]))
    };
    whole.iter().copied().filter(|&it| !is_part(it)).collect()
}

/// Figures that can be added up, and no years or reference numbers.
fn is_quantity(ledger: &Ledger, column: usize) -> bool {
    let is_label =
        List("code id no number year").is_in(&crate::english::words(&ledger.columns[column]));
    ledger.is_numeric(column) && !is_label
}

/// Whether each row has a value of its own there.
fn is_row_name(ledger: &Ledger, column: usize) -> bool {
    BTreeSet::from_iter(ledger.entries(column).map(|it| &it.text)).len() == ledger.rows.len()
}

/// What a row is called: the "invoices" of "how many invoices", if no word stands before it.
fn thing(words: &[Word]) -> Option<String> {
    let at = words.iter().position(|it| List("all many number which").has(&it.lower))?;
    let mut after = words[at + 1..].iter().skip_while(|it| !it.is_telling());
    after
        .next()
        .filter(|it| it.lower.ends_with('s') || words[at].lower == "which")
        .map(|it| it.term.clone())
}

/// A filter for each column of text that has values which the question names in full.
fn by_values(asked: &Asked, ledger: &Ledger, column_words: &Terms) -> Vec<Filter> {
    let said = Terms::from_iter(asked.words.iter().map(|it| it.term.clone()));
    let mut named = Vec::<(usize, &str, Terms)>::new();
    for column in (0..ledger.columns.len()).filter(|&it| !ledger.is_numeric(it)) {
        let values = BTreeSet::from_iter(ledger.entries(column).map(|it| it.text.as_str()));
        let own = values
            .into_iter()
            .filter(|it| it.len() <= asked.text.len())
            .map(|it| (column, it, terms(it)));
        named.extend(own.filter(|(_, value, it)| {
            it.is_subset(&said) && !it.is_subset(column_words) && day(value).is_none()
        }));
    }
    let all = named.clone();
    named.retain(|it| !all.iter().any(|more| it.2 != more.2 && it.2.is_subset(&more.2)));
    let filter = |of_column: &[(usize, &str, Terms)]| {
        let at = asked
            .words
            .iter()
            .position(|it| of_column.iter().any(|value| value.2.contains(&it.term)))
            .unwrap_or(0);
        let test = if DENYING.is_in(&asked.words[at.saturating_sub(3)..at]) {
            Test::IsNot
        } else {
            Test::Is
        };
        Filter {
            column: of_column[0].0,
            test,
            values: of_column.iter().map(|it| it.1.into()).collect(),
        }
    };
    named.chunk_by(|a, b| a.0 == b.0).map(filter).collect()
}

/// For an only date, month or year of the question, on the column of dates that it names or the only one.
fn by_date(asked: &Asked, ledger: &Ledger, named: &[usize]) -> Option<Filter> {
    let facts = text::facts(asked.text)
        .into_iter()
        .filter(|it| it.sort == text::Sort::Date || year(it.text).is_some());
    let [date] = &Vec::from_iter(facts)[..] else { return None };
    let wanted = day(date.text)?;
    let has_dates = |&column: &usize| {
        ledger.entries(column).all(|it| day(&it.text).is_some_and(|own| own.len() >= wanted.len()))
    };
    let columns = Vec::from_iter(
        (0..ledger.columns.len())
            .filter(|it| ledger.entries(*it).next().is_some())
            .filter(has_dates),
    );
    let column = *columns.iter().find(|it| columns.len() == 1 || named.contains(it))?;
    let before = asked.text[..crate::english::bytes_in(asked.text, date.text).start]
        .split_whitespace()
        .next_back();
    let test = match before.map(str::to_lowercase).as_deref() {
        Some("before") => Test::Under,
        Some("after") => Test::Over,
        Some("since" | "from") => Test::AtLeast,
        Some("until" | "through") => Test::AtMost,
        _ => Test::Is,
    };
    Some(Filter { column, test, values: vec![date.text.into()] })
}

fn comparison(question: &str, amount: &text::Amount) -> Option<Test> {
    let (before, after) =
        (question[..amount.bytes.start].to_lowercase(), &question[amount.bytes.end..]);
    let includes = ["at least", "at most", "up to", "no more than", "no less than", "≥", "≤", "="];
    let includes = includes.iter().any(|it| before.trim_end().ends_with(it));
    Some(match amount.bound {
        Some(Bound::Least) if includes => Test::AtLeast,
        Some(Bound::Least) => Test::Over,
        Some(Bound::Most) if includes => Test::AtMost,
        Some(Bound::Most) => Test::Under,
        _ if after.starts_with(" or more") => Test::AtLeast,
        _ if after.starts_with(" or less") || after.starts_with(" or fewer") => Test::AtMost,
        _ => return None,
    })
}
