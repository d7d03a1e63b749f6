//! A calculation in words: the result, each operand with its source, and the formula.

use carrel_text::{Amount, Excerpt, Sign, as_markdown};

use super::Statement;
use crate::arithmetic::Operation;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Operand {
    /// What it is of: a row's name, or the words before it in its sentence.
    pub subject: String,
    /// A column's name, if it has one.
    pub column: String,
    pub year: Option<u16>,
    /// For a date, the number of its day.
    pub amount: Amount,
    pub text: String,
    pub source: Excerpt,
}

#[derive(Debug)]
pub(super) struct Working {
    /// With none, the only operand is the answer.
    pub operation: Option<Operation>,
    pub operands: Vec<Operand>,
    pub is_sure: bool,
}

impl Operand {
    pub fn name(&self) -> String {
        let parts = [&self.subject, &self.column].into_iter().filter(|it| !it.is_empty());
        Vec::from_iter(parts.map(String::as_str)).join(", ")
    }

    pub fn line(&self) -> String {
        match self.name() {
            name if name.is_empty() => self.text.clone(),
            name => format!("{name}: {}", self.text),
        }
    }
}

impl Working {
    /// `None` if the operands don't go together.
    pub fn statements(mut self, is_terse: bool) -> Option<Vec<Statement>> {
        let sources = |operands: &[Operand]| {
            let quoted = operands.iter().filter(|it| !it.source.bytes().is_empty());
            Vec::from_iter(quoted.map(|it| it.source.clone()))
        };
        let Some(operation) = self.operation else {
            let only = self.operands.first()?;
            let text = format!("{}: **{}**.", as_markdown(&only.name()), as_markdown(&only.text));
            return Some(vec![Statement {
                text,
                sources: sources(&self.operands),
                is_sure: self.is_sure,
            }]);
        };
        match operation {
            Operation::Days | Operation::Share => {
                self.operands.sort_by_key(|it| it.amount.value().abs())
            }
            Operation::Ratio => {}
            _ if self.is_over_time() => self.operands.sort_by_key(|it| it.year),
            Operation::Change => self.operands.sort_by_key(|it| it.amount.value()),
            _ => {}
        }
        let amounts = Vec::from_iter(self.operands.iter().map(|it| &it.amount));
        let result = operation.result(&amounts)?;
        let formula = (operation != Operation::Days).then(|| operation.formula(&amounts)).flatten();
        let (sentence, all) = (self.sentence(operation, &result), sources(&self.operands));
        if is_terse {
            let text =
                format!("{sentence}{}.", formula.map(|it| format!(" ({it})")).unwrap_or_default());
            return Some(vec![Statement { text, sources: all, is_sure: self.is_sure }]);
        }
        let mut statements = vec![Statement {
            text: format!("{sentence}.\n\n"),
            sources: all,
            is_sure: self.is_sure,
        }];
        for operand in &self.operands {
            let text = format!("- {}\n", as_markdown(&operand.line()));
            statements.push(Statement {
                text,
                sources: sources(std::slice::from_ref(operand)),
                is_sure: true,
            });
        }
        let last = formula.map(|it| format!("\n{it} = {}", as_markdown(&result.to_string())));
        statements.extend(last.map(|text| Statement { text, sources: Vec::new(), is_sure: true }));
        Some(statements)
    }

    /// Whether it is of one thing in different years.
    fn is_over_time(&self) -> bool {
        let differs = |(at, it): (usize, &Operand)| {
            it.year.is_some() && self.operands[..at].iter().all(|other| other.year != it.year)
        };
        self.operands.iter().enumerate().all(differs) && self.share(|it| &it.subject).is_some()
    }

    /// What all operands have alike.
    fn share(&self, part: fn(&Operand) -> &String) -> Option<&String> {
        let first = part(self.operands.first()?);
        (!first.is_empty() && self.operands.iter().all(|it| part(it) == first)).then_some(first)
    }

    fn sentence(&self, operation: Operation, result: &Amount) -> String {
        let (subject, column) = (self.share(|it| &it.subject), self.share(|it| &it.column));
        let name = |it: &Operand| {
            as_markdown(&match it.year {
                Some(year) if self.is_over_time() && !it.column.contains('/') => year.to_string(),
                _ if operation == Operation::Days || it.name().is_empty() => it.text.clone(),
                _ if subject.is_some() && !it.column.is_empty() => it.column.clone(),
                _ if column.is_some() => it.subject.clone(),
                _ => it.name(),
            })
        };
        let names = Vec::from_iter(self.operands.iter().map(name));
        let (a, b, last) = (&names[0], &names[1], names.len() - 1);
        let all = format!("{} and {}", names[..last].join(", "), names[last]);
        let shared = subject.or(column).map(|it| as_markdown(it));
        let of = shared.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let bold = |amount: &Amount| format!("**{}**", as_markdown(&amount.to_string()));
        let figure = bold(result);
        match (operation, shared.filter(|_| self.is_over_time())) {
            (Operation::Change | Operation::PercentChange, Some(subject)) => {
                let size = bold(&result.with_value(result.number));
                let moved = match result.sign {
                    _ if result.number.is_zero()
                        || self.operands.iter().any(|it| it.amount.sign == Sign::Minus) =>
                    {
                        format!("changed by {figure}")
                    }
                    Sign::Minus => format!("fell by {size}"),
                    _ => format!("rose by {size}"),
                };
                format!("{subject} {moved} from {a} to {b}")
            }
            (Operation::Average, Some(subject)) => {
                format!("The average of {subject} over {all} is {figure}")
            }
            (Operation::Total, Some(subject)) => {
                format!("The total of {subject} over {all} is {figure}")
            }
            (Operation::Change, _) => format!("The difference between {all}{of} is {figure}"),
            (Operation::PercentChange, _) => format!("The change from {a} to {b}{of} is {figure}"),
            (Operation::Ratio, _) => format!("The ratio of {a} to {b}{of} is {figure}"),
            (Operation::Share, _) => format!("As a share of {b}, {a}{of} is {figure}"),
            (Operation::Average, _) => format!("The average of {all}{of} is {figure}"),
            (Operation::Total, _) => format!("The total of {all}{of} is {figure}"),
            (Operation::Product, _) => format!("The product of {all}{of} is {figure}"),
            (Operation::Days, _) => format!("From {a} to {b} is {figure}"),
        }
    }
}
