//! The words and signs that say what a number counts.

use rust_decimal::Decimal;

use crate::{Language, words::is_unspaced};

/// Each line is a dimension, a size within it, and the names of that unit.
const UNITS: &[(&str, &str, &str)] = &[
    ("$", "1", "$|us$|usd|dollar|dollars|us dollars|u.s. dollars"),
    ("$", "0.01", "¢|cent|cents"),
    ("€", "1", "€|eur|euro|euros"),
    ("£", "1", "£|gbp|pound|pounds"),
    ("£", "0.01", "pence"),
    ("¥", "1", "¥|jpy|yen|cny|rmb|yuan"),
    ("₹", "1", "₹|inr|rupee|rupees"),
    ("CHF ", "1", "chf|franc|francs"),
    (PERCENT, "1", "%|percent|per cent"),
    (POINTS, "1", "percentage point|percentage points"),
    (POINTS, "0.01", "basis point|basis points|bps"),
    ("mass", "0.000001", "ng|nanogram|nanograms"),
    ("mass", "0.001", "µg|μg|ug|mcg|microgram|micrograms"),
    ("mass", "1", "mg|milligram|milligrams"),
    ("mass", "1000", "g|gram|grams"),
    ("mass", "1000000", "kg|kilo|kilos|kilogram|kilograms"),
    ("mass", "1000000000", "tonne|tonnes"),
    ("tons", "1", "ton|tons"),
    ("ounces", "1", "oz|ounce|ounces"),
    ("ounces", "16", "lb|lbs"),
    ("volume", "0.001", "µl|μl|microlitre|microlitres|microliter|microliters"),
    ("volume", "1", "ml|millilitre|millilitres|milliliter|milliliters"),
    ("volume", "100", "dl"),
    ("volume", "1000", "l|litre|litres|liter|liters"),
    ("moles", "0.001", "µmol|μmol|umol"),
    ("moles", "1", "mmol"),
    ("moles", "1000", "mol"),
    ("units", "1", "IU"),
    ("pressure", "1", "mmHg"),
    ("length", "1", "mm|millimetre|millimetres|millimeter|millimeters"),
    ("length", "10", "cm|centimetre|centimetres|centimeter|centimeters"),
    ("length", "1000", "m|metre|metres|meter|meters"),
    ("length", "1000000", "km|kilometre|kilometres|kilometer|kilometers"),
    ("inches", "1", "inch|inches"),
    ("inches", "12", "ft|foot|feet"),
    ("inches", "63360", "mile|miles"),
    ("square metres", "1", "m²|m2|sqm|square metres|square meters"),
    ("square feet", "1", "sq ft|square foot|square feet"),
    ("celsius", "1", "°C|° C|degrees celsius"),
    ("fahrenheit", "1", "°F|° F|degrees fahrenheit"),
    ("energy", "1", "kWh"),
    ("energy", "1000", "MWh"),
    ("energy", "1000000", "GWh"),
    ("bytes", "1", "kB|kilobytes"),
    ("bytes", "1000", "MB|megabytes"),
    ("bytes", "1000000", "GB|gigabytes"),
    ("bytes", "1000000000", "TB|terabytes"),
    (TIME, "0.001", "ms|milliseconds"),
    (TIME, "1", "second|seconds"),
    (TIME, "60", "min|minute|minutes"),
    (TIME, "3600", "h|hr|hrs|hour|hours"),
    (TIME, "86400", "day|days|calendar day|calendar days"),
    (TIME, "604800", "week|weeks"),
    ("working days", "1", "business day|business days|working day|working days"),
    (MONTHS, "1", "month|months|calendar month|calendar months"),
    (MONTHS, "3", "quarter|quarters"),
    (MONTHS, "12", "year|years|annum|calendar year|calendar years"),
];
/// The commonest of them in other languages, where no English word is spelled the same.
const FOREIGN_UNITS: &[(&str, &str, &str)] = &[
    ("$", "1", "dólares|dollari|us-dollar|доллара|долларов|دولار|美元|ドル|달러"),
    ("€", "1", "евро|يورو|欧元|ユーロ"),
    ("¥", "1", "元|円"),
    ("CHF ", "1", "franken"),
    (
        PERCENT,
        "1",
        "٪|％|prozent|procent|pour cent|por ciento|por cento|per cento|процента|процентов|بالمئة|بالمائة",
    ),
    (TIME, "3600", "stunde|stunden|heure|heures|hora|horas|часа|часов|ساعة|ساعات|小时|時間"),
    (
        TIME,
        "86400",
        "tage|tagen|jour|jours|día|días|dias|giorni|dagen|день|дня|дней|يوم|يوما|أيام|天|日間",
    ),
    (
        TIME,
        "604800",
        "woche|wochen|semaine|semaines|semana|semanas|settimane|weken|недели|недель|أسابيع|週間",
    ),
    (
        MONTHS,
        "1",
        "monat|monate|monaten|mois|meses|mesi|maanden|месяц|месяца|месяцев|شهر|شهرا|أشهر|个月|か月|ヶ月|개월",
    ),
    (MONTHS, "12", "jahr|jahre|jahren|año|años|anos|anni|jaar|лет|سنوات|年間"),
];
const PERCENT: &str = "%";
const POINTS: &str = "points";
const TIME: &str = "time";
const MONTHS: &str = "months";
const CURRENCIES: [&str; 6] = ["$", "€", "£", "¥", "₹", "CHF "];

/// Each power of ten, with its names and with the letters that stand for it beside money.
const SCALES: [(u32, &str, &str); 9] = [
    (2, "hundred", ""),
    (3, "thousand|thousands|tsd|tausend|milliers|тыс|тысяч|тысячи|ألف|آلاف|千", "k|000|000s|000's"),
    (4, "万|萬|만", ""),
    (5, "lakh|lakhs", ""),
    (
        6,
        "million|millions|mio|millionen|millón|millones|milhões|milioni|miljoen|млн|миллиона|миллионов|مليون|ملايين|百万",
        "m|mm|mn",
    ),
    (7, "crore|crores", ""),
    (8, "亿|億|억", ""),
    (
        9,
        "billion|billions|bn|mrd|milliard|milliards|milliarde|milliarden|mil millones|bilhões|miliardi|miljard|млрд|миллиарда|миллиардов|مليار",
        "b",
    ),
    (12, "trillion|trillions", "tn"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    /// Units of one dimension convert into each other.
    pub dimension: &'static str,
    pub size: Decimal,
    pub name: &'static str,
}

impl Unit {
    /// The unit that `text` starts with, and its length there.
    pub(crate) fn starting(text: &str) -> Option<(Self, usize)> {
        let named = UNITS.iter().chain(FOREIGN_UNITS).flat_map(|&(dimension, size, names)| {
            let names = names.split('|').filter(|name| starts_with_word(text, name));
            names.map(move |name| (dimension, size, name))
        });
        let (dimension, size, name) = named.max_by_key(|(.., name)| name.len())?;
        Some((Self { dimension, size: size.parse().ok()?, name }, name.len()))
    }

    /// The first unit that a header or a caption names, such as "£m", "%" or "Dose (mg)". Outside
    /// brackets only money and percent count, since "Years ended" names no unit.
    pub fn named_in(text: &str) -> Option<Self> {
        let starts = text
            .char_indices()
            .filter(|&(at, c)| !(c.is_alphabetic() && text[..at].ends_with(char::is_alphanumeric)));
        starts.into_iter().find_map(|(at, _)| {
            let (unit, length) = Self::starting(&text[at..])?;
            let is_bracketed = text[..at].trim_end_matches("in ").ends_with('(')
                && text[at + length..].starts_with([')', '/']);
            (unit.is_money() || unit.is_percent() || is_bracketed).then_some(unit)
        })
    }

    pub fn is_money(&self) -> bool {
        CURRENCIES.contains(&self.dimension)
    }

    pub fn is_percent(&self) -> bool {
        self.dimension == PERCENT
    }

    pub fn is_points(&self) -> bool {
        self.dimension == POINTS
    }

    pub fn is_time(&self) -> bool {
        [TIME, MONTHS].contains(&self.dimension)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.dimension, self.size) == (other.dimension, other.size)
    }
}

/// The power of ten that `text` starts with, and its length there.
pub(crate) fn scale_starting(text: &str, is_money: bool) -> Option<(u32, usize)> {
    SCALES.iter().find_map(|&(power, names, letters)| {
        let mut names = names.split('|').chain(letters.split_terminator('|').filter(|_| is_money));
        names.find(|name| starts_with_word(text, name)).map(|name| (power, name.len()))
    })
}

/// In German and French, a "billion" is a million millions.
pub(crate) fn long_scale(text: &str, language: Language) -> Option<(u32, usize)> {
    let mut names = ["billion", "billionen", "billions", "billón", "billones"].into_iter();
    names
        .find(|name| !language.is_english() && starts_with_word(text, name))
        .map(|name| (12, name.len()))
}

/// The power of ten of a header or a caption: "in thousands", "£m" or "$’000". "$5 million" has none.
pub fn scale_named_in(text: &str) -> Option<u32> {
    let marks = ['$', '£', '€', '\'', '’', '‘'];
    text.char_indices().find_map(|(at, _)| {
        let (before, rest) = text.split_at(at);
        let is_free = !before.ends_with(char::is_alphanumeric)
            && !before.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let takes_letters = before.trim_end().ends_with(marks) || rest.starts_with("000s");
        scale_starting(rest, takes_letters).filter(|_| is_free).map(|(power, _)| power)
    })
}

/// "thousand", for 3.
pub fn scale_name(power: u32) -> Option<&'static str> {
    SCALES.iter().find(|it| it.0 == power).and_then(|it| it.1.split('|').next())
}

/// Whatever its case. A word may not go on, and a sign such as "$" may be followed by anything.
pub(crate) fn starts_with_word(text: &str, word: &str) -> bool {
    text.split_at_checked(word.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(word)
            && !(word.ends_with(|c: char| c.is_alphanumeric() && !is_unspaced(c))
                && rest.starts_with(char::is_alphabetic))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_names_a_scale_and_a_unit() {
        for (header, scale, unit) in [
            ("2031 £m", Some(6), Some("£")),
            ("US$’000", Some(3), Some("$")),
            ("(Dollars in millions)", Some(6), Some("$")),
            ("RMB’Million", Some(6), Some("¥")),
            ("Dose (mg)", None, Some("mass")),
            ("Margin %", None, Some("%")),
            ("Years ended May 31", None, None),
            ("Loans over $5 million", None, Some("$")),
        ] {
            let dimension = Unit::named_in(header).map(|it| it.dimension);
            assert_eq!((scale_named_in(header), dimension), (scale, unit), "{header}");
        }
    }
}
