//! Whether a claimed amount is a stated one, with its sign, unit, scale, period and bound.

use carrel_text::{Amount, Bound, Sign};
use rust_decimal::Decimal;

use crate::{
    arithmetic::rounded,
    english::{FALLING, List, Word},
};

/// With one of these, a sentence may give a negative amount without its minus.
const NEGATIVE: List = List(
    "charge charges cost costs creditors deficit expenditure expenditures expense expenses forfeited \
     liabilities liability loss losses lost minus negative outflow outflows paid payments repaid \
     repurchased spent used",
);
const BOUNDING: List =
    List("cap capped ceiling floor least limit max maximum minimum more most up within");
/// How far "about" may be from the amount, in hundredths of it.
const ABOUT: i64 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Same,
    /// The claim leaves out a scale or a bound, or adds one that the source may have elsewhere.
    Loose,
    /// The same digits say something else.
    Turned,
    Unrelated,
}

/// An amount of a source, with the words around it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stated<'a> {
    pub amount: &'a Amount,
    pub words: &'a [Word],
    pub is_cell: bool,
}

pub(super) fn likeness(claimed: &Amount, words: &[Word], source: Stated) -> Likeness {
    let stated = source.amount;
    let is_equal = is_as_large(claimed, stated);
    if !is_equal && claimed.number != stated.number {
        return Likeness::Unrelated;
    }
    let is_other_kind = match (claimed.unit, stated.unit) {
        (Some(a), Some(b)) => a.dimension != b.dimension,
        (Some(unit), None) => unit.is_percent() && stated.scale.is_some(),
        _ => false,
    };
    let is_negative = |words| NEGATIVE.is_in(words) || FALLING.is_in(words);
    let is_other_sign = match (claimed.sign, stated.sign) {
        (Sign::Plus, Sign::Minus) => !is_negative(words),
        (Sign::Minus, Sign::Plus) => source.is_cell || !is_negative(source.words),
        _ => false,
    };
    let is_other_period = match (claimed.per, stated.per) {
        (Some(a), Some(b)) => !a.is_same(&b),
        (Some(per), None) | (None, Some(per)) => !per.is_time(),
        (None, None) => false,
    };
    let is_other_bound = matches!(
        (claimed.bound, stated.bound),
        (Some(Bound::Least), Some(Bound::Most)) | (Some(Bound::Most), Some(Bound::Least))
    );
    let drops_bound = stated.is_bound_sure
        && stated.bound != Some(Bound::About)
        && claimed.bound.is_none()
        && !BOUNDING.is_in(words);
    // A table's unit may stand where no reader found it, and a bare number only repeats the cell.
    let is_scale_open = source.is_cell
        && (claimed.unit.zip(stated.unit)).is_none_or(|(a, b)| a.is_same(&b))
        && (stated.scale.is_none() || (claimed.scale.is_none() && claimed.unit.is_none()));
    if is_other_kind && claimed.number != stated.number {
        Likeness::Unrelated
    } else if is_other_kind || is_other_sign || is_other_period || is_other_bound {
        Likeness::Turned
    } else if !is_equal {
        if is_scale_open { Likeness::Loose } else { Likeness::Turned }
    } else if drops_bound {
        Likeness::Loose
    } else {
        Likeness::Same
    }
}

/// Whatever their signs. "$11.7 billion" may stand for more digits, and "12 months" for "1 year".
fn is_as_large(claimed: &Amount, stated: &Amount) -> bool {
    let converts = claimed.unit.zip(stated.unit).is_some_and(|(a, b)| a.dimension == b.dimension);
    let [own, other] = [claimed, stated].map(|it| match converts {
        true => it.factor(),
        false => Amount { unit: None, ..it.clone() }.factor(),
    });
    let Some(number) = stated.number.checked_mul(other).and_then(|it| it.checked_div(own)) else {
        return false;
    };
    let is_rough = claimed.bound == Some(Bound::About);
    let may_round =
        claimed.number.mantissa() >= 10 && (claimed.scale.is_some() || claimed.is_percent());
    number == claimed.number
        || (may_round && rounded(number, claimed.number.scale()) == claimed.number)
        || (is_rough && (number - claimed.number).abs() <= number * Decimal::new(ABOUT, 2))
}

/// Whether the two could stand in each other's place.
pub(super) fn is_same_kind(a: &Amount, b: &Amount) -> bool {
    a.is_year() == b.is_year() && a.unit.map(|it| it.dimension) == b.unit.map(|it| it.dimension)
}
