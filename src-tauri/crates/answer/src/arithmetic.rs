//! The closed list of what code works out, both for an answer and to check one.

use carrel_text::{Amount, spelled};
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

use crate::english::{FALLING, List, RISING, Word};

const CHANGE: List = List("change changed changes difference differ minus more less variance");
const PERCENT: List = List("percent percentage");
const SHARE: List = List("fraction portion proportion share");
const RATIO: List = List("divided ratio times");
const AVERAGE: List = List("average averaged averages mean");
const TOTAL: List = List("altogether combined plus sum together total totals");
const PRODUCT: List = List("multiplied times");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Operation {
    /// From the first operand to the second, as is the next.
    Change,
    PercentChange,
    /// Of the first to the second, as is the next.
    Ratio,
    Share,
    Average,
    Total,
    Product,
    /// Its operands are the numbers of two days.
    Days,
}

impl Operation {
    /// Those that the words may speak of, the most telling first.
    pub fn named(words: &[Word], is_percent: bool) -> Vec<Self> {
        let changes = [CHANGE, RISING, FALLING].iter().any(|list| list.is_in(words));
        let is_percent = is_percent || PERCENT.is_in(words);
        let all = [
            (Self::Average, AVERAGE.is_in(words)),
            (Self::PercentChange, changes && is_percent),
            (Self::Change, changes),
            (Self::Ratio, RATIO.is_in(words)),
            (Self::Share, is_percent || SHARE.is_in(words)),
            (Self::Total, TOTAL.is_in(words)),
            (Self::Product, PRODUCT.is_in(words)),
        ];
        all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    pub fn is_named_by(word: &Word) -> bool {
        !Self::named(std::slice::from_ref(word), false).is_empty()
    }

    pub fn takes(self, operands: usize) -> bool {
        operands == 2 || (operands > 2 && matches!(self, Self::Average | Self::Total))
    }

    /// In the scale and the unit of the first operand, where it has any. `None` if the operands
    /// don't go together, or if it would divide by zero or overflow.
    pub fn apply(self, operands: &[&Amount]) -> Option<Amount> {
        let (values, hundred) = (self.values(operands)?, Decimal::ONE_HUNDRED);
        let sum = || values.iter().try_fold(Decimal::ZERO, |sum, &it| sum.checked_add(it));
        let (a, b) = (values[0], values[1]);
        let result = match self {
            Self::Change | Self::Days => b.checked_sub(a)?,
            Self::PercentChange => b.checked_sub(a)?.checked_div(a.abs())?.checked_mul(hundred)?,
            Self::Ratio => a.checked_div(b)?,
            Self::Share => a.checked_div(b)?.checked_mul(hundred)?,
            Self::Average => sum()?.checked_div(values.len().into())?,
            Self::Total => sum()?,
            Self::Product => a.checked_mul(b)?,
        };
        let like = |example: &str| carrel_text::amounts(example).pop();
        let form = match self {
            Self::PercentChange | Self::Share => like("1%")?,
            Self::Ratio => Amount::default(),
            Self::Days => like("1 days")?,
            Self::Change if operands[0].is_percent() => like("1 percentage points")?,
            _ => operands[0].clone(),
        };
        Some(form.with_value(result))
    }

    /// [`Operation::apply`], rounded for a reader where it divides.
    pub fn result(self, operands: &[&Amount]) -> Option<Amount> {
        let is_exact = matches!(self, Self::Change | Self::Total | Self::Product | Self::Days);
        self.apply(operands).map(|result| if is_exact { result } else { tidied(&result) })
    }

    /// "(1,250 − 1,000) ÷ 1,000"
    pub fn formula(self, operands: &[&Amount]) -> Option<String> {
        let values = self.values(operands)?;
        let written = |&it: &Decimal| match it < Decimal::ZERO {
            true => format!("({})", spelled(it)),
            false => spelled(it),
        };
        let all = Vec::from_iter(values.iter().map(written));
        let (a, b) = (&all[0], &all[1]);
        Some(match self {
            Self::Change | Self::Days => format!("{b} − {a}"),
            Self::PercentChange => format!("({b} − {a}) ÷ {}", spelled(values[0].abs())),
            Self::Ratio | Self::Share => format!("{a} ÷ {b}"),
            Self::Average => format!("({}) ÷ {}", all.join(" + "), all.len()),
            Self::Total => all.join(" + "),
            Self::Product => format!("{a} × {b}"),
        })
    }

    /// Each in the first one's scale and unit.
    fn values(self, operands: &[&Amount]) -> Option<Vec<Decimal>> {
        let first = operands.first().filter(|_| self.takes(operands.len()))?;
        let value = |it: &&Amount| match (first.unit, it.unit) {
            _ if self == Self::Product => Some(it.signed()),
            (Some(a), Some(b)) if a.dimension != b.dimension => None,
            _ if first.is_percent() != it.is_percent() => None,
            _ if first.factor() == it.factor() => Some(it.signed()),
            _ => Some(it.value().checked_div(first.factor())?.normalize()),
        };
        operands.iter().map(value).collect()
    }
}

pub(crate) fn rounded(number: Decimal, decimals: u32) -> Decimal {
    number.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero)
}

/// To two decimals, or to three digits if it is under one.
pub(crate) fn tidied(amount: &Amount) -> Amount {
    let number = amount.number;
    let short = if number < Decimal::ONE { number.round_sf(3) } else { Some(rounded(number, 2)) };
    Amount { number: short.unwrap_or(number).normalize(), ..amount.clone() }
}

#[cfg(test)]
mod tests {
    use super::{Operation::*, *};

    fn worked(operation: Operation, operands: &str) -> Option<String> {
        let operands = carrel_text::amounts(operands);
        let operands = Vec::from_iter(&operands);
        Some(format!("{} = {}", operation.formula(&operands)?, operation.result(&operands)?))
    }

    #[test]
    fn results_are_exact_and_keep_their_unit() {
        for (operation, operands, wanted) in [
            (Total, "$0.1; $0.2", "0.1 + 0.2 = $0.3"),
            (Change, "$2 million; $1,500 thousand", "1.5 − 2 = −$0.5 million"),
            (Change, "4%; 6.5%", "6.5 − 4 = 2.5 percentage points"),
            (PercentChange, "-200; 100", "(100 − (−200)) ÷ 200 = 150%"),
            (Average, "1 g; 500 mg; 2 g", "(1 + 0.5 + 2) ÷ 3 = 1.17 g"),
            (Ratio, "1; 300", "1 ÷ 300 = 0.00333"),
        ] {
            assert_eq!(worked(operation, operands).as_deref(), Some(wanted));
        }
    }

    #[test]
    fn what_does_not_go_together_is_not_worked_out() {
        for (operation, operands) in
            [(Total, "$5; €5"), (Total, "5; 5%"), (Share, "5; 0"), (Change, "1; 2; 3"), (Total, "")]
        {
            assert_eq!(worked(operation, operands), None, "{operands}");
        }
    }
}
