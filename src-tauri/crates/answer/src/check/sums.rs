//! Arithmetic in a statement, done again from the cited numbers.

use carrel_text::{Amount, Sign};

use super::amounts::{Likeness, Stated, likeness};
use crate::{
    arithmetic::{Operation, rounded},
    english::Word,
};

/// Among more, some pair would give any result by chance.
const MOST_OPERANDS: usize = 6;
/// The words that say what an amount is stand within so many bytes before it, and after it.
const REACH: (usize, usize) = (60, 16);
const SIGNS: [(&[&str], Operation); 5] = [
    (&[" + "], Operation::Total),
    (&[" - ", " − ", " – "], Operation::Change),
    (&[" / ", " ÷ "], Operation::Ratio),
    (&[" / ", " ÷ "], Operation::Share),
    (&[" x ", " × "], Operation::Product),
];

pub(super) enum Sum {
    Holds,
    /// It is said to be a result, and this is the working of the true one.
    Gives(String),
    None,
}

/// The numbers that a result may come from. Each list is tried alone.
pub(super) struct Sums<'a> {
    pub statement: &'a str,
    pub words: &'a [Word],
    /// Those of the statement that stand in the source.
    pub own: Vec<&'a Amount>,
    /// Those of the rows and columns that it names.
    pub cells: Vec<&'a Amount>,
    /// Those of the cited sentences.
    pub cited: Vec<&'a Amount>,
}

impl Sums<'_> {
    pub fn redo(&self, result: &Amount) -> Sum {
        let follows = |operation: Operation| {
            let sets = self.operands(operation);
            sets.iter().any(|operands| self.is_result(result, operation, operands))
        };
        if self.named(self.words, result).into_iter().any(follows) {
            return Sum::Holds;
        }
        let reach = result.bytes.start.saturating_sub(REACH.0)..result.bytes.end + REACH.1;
        let beside =
            Vec::from_iter(self.words.iter().filter(|it| reach.contains(&it.bytes.start)).cloned());
        let working = || {
            let operands = [&self.own, &self.cells].into_iter().find(|it| it.len() >= 2)?;
            let fitting = self.named(&beside, result).into_iter().find_map(|operation| {
                let right = operation.result(operands)?;
                (right.is_percent() == result.is_percent()).then_some((operation, right))
            });
            let (operation, right) = fitting?;
            Some(format!("{} = {right}", operation.formula(operands)?))
        };
        working().map_or(Sum::None, Sum::Gives)
    }

    /// A sum is of all the operands that the statement gives or names. A percentage of the later
    /// figure is a common mistake, so a change keeps the order of the years, or of "from" and "to".
    fn operands(&self, operation: Operation) -> Vec<Vec<&Amount>> {
        let lists = [&self.cells, &self.own, &self.cited];
        let mut lists =
            Vec::from_iter(lists.into_iter().filter(|it| (2..=MOST_OPERANDS).contains(&it.len())));
        let is_given = self.cells.len().max(self.own.len()) >= 2;
        if is_given {
            lists.retain(|&list| !std::ptr::eq(list, &self.cited));
        }
        if operation == Operation::PercentChange && self.cells.len() == 2 {
            return vec![self.cells.clone()];
        }
        let is_start = |it: &Amount| {
            self.statement.get(..it.bytes.start).is_some_and(|it| it.ends_with("from "))
        };
        let has_start =
            operation == Operation::PercentChange && self.own.iter().any(|it| is_start(it));
        let mut sets =
            Vec::from_iter(lists.iter().filter(|_| operation.takes(3)).map(|&list| list.clone()));
        for list in lists.into_iter().filter(|_| !(is_given && operation.takes(3))) {
            let pairs = (0..list.len()).flat_map(|a| (0..list.len()).map(move |b| (a, b)));
            let pairs = pairs.filter(|&(a, b)| a != b && (!has_start || is_start(list[a])));
            sets.extend(pairs.map(|(a, b)| vec![list[a], list[b]]));
        }
        sets
    }

    fn named(&self, words: &[Word], result: &Amount) -> Vec<Operation> {
        let has = |signs: &[&str]| signs.iter().any(|it| self.statement.contains(it));
        let written = SIGNS.iter().filter(|(signs, _)| self.statement.contains('=') && has(signs));
        let mut named = Vec::from_iter(written.map(|it| it.1));
        if named.contains(&Operation::Change) && named.contains(&Operation::Ratio) {
            named.insert(0, Operation::PercentChange);
        }
        named.extend(Operation::named(words, result.is_percent()));
        // "$100 a month for 12 months, a total of $1,200"
        named.extend(named.contains(&Operation::Total).then_some(Operation::Product));
        named
    }

    fn is_result(&self, claimed: &Amount, operation: Operation, operands: &[&Amount]) -> bool {
        let is_rate = operands[0].per.is_some() || operands[0].unit.is_some_and(|it| it.is_money());
        let is_count = operands.get(1).is_some_and(|it| it.unit.is_none_or(|unit| unit.is_time()));
        let Some(mut result) = operation.apply(operands) else { return false };
        if operation == Operation::Product
            && !(is_rate && is_count)
            && !self.statement.contains('=')
        {
            return false;
        }
        // Which way it went is checked by the statement's words.
        if matches!(operation, Operation::Change | Operation::PercentChange)
            && claimed.sign != Sign::Minus
        {
            result.sign = Sign::Plus;
        }
        if result.factor() == claimed.factor() && claimed.number.mantissa() >= 10 {
            result.number = rounded(result.number, claimed.number.scale());
        }
        let claimed = Amount { per: None, ..claimed.clone() };
        let source = Stated { amount: &result, words: self.words, is_cell: false };
        claimed.is_percent() == result.is_percent()
            && likeness(&claimed, self.words, source) == Likeness::Same
    }
}
