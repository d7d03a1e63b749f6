//! A spreadsheet's number as Excel shows it, by ssfmt. Three things differ, where Excel's way would
//! mislead without the sheet around it: a date is always year-month-day, a loss that only its colour
//! marks has a minus sign, and a number with no format keeps all its digits.

use std::panic::catch_unwind;

use ssfmt::{
    FormatOptions, NumberFormat,
    ast::{DatePart, FormatPart},
};

/// Excel's own limit.
const LONGEST_CODE: usize = 255;
/// Excel keeps no more. Past them ssfmt shows binary noise, or the most that 64 bits hold.
const DIGITS: usize = 15;

/// Excel spells some of these by the reader's locale, so ssfmt has no code for them.
pub(super) fn built_in(id: usize) -> &'static str {
    match id {
        5 | 6 | 41 | 42 => "#,##0;(#,##0)",
        7 | 8 | 43 | 44 => "#,##0.00;(#,##0.00)",
        27..=31 | 34..=36 | 50..=58 => "yyyy-mm-dd",
        32 => "h:mm",
        33 => "h:mm:ss",
        _ => ssfmt::format_code_from_id(id as u32).unwrap_or_default(),
    }
}

/// `None` if the code leaves numbers as they are, or makes no sense.
pub(super) fn parse(code: &str) -> Option<NumberFormat> {
    let code = Some(code).filter(|code| code.chars().count() <= LONGEST_CODE)?;
    // ssfmt panics on some damaged codes, which must cost no more than the format.
    let format = catch_unwind(|| NumberFormat::parse(code)).ok()?.ok()?;
    let parts = &format.sections().first()?.parts;
    let has = |wanted: &[DatePart]| {
        parts.iter().any(|part| matches!(part, FormatPart::DatePart(it) if wanted.contains(it)))
    };
    if parts
        .iter()
        .all(|part| matches!(part, FormatPart::TextPlaceholder | FormatPart::GeneralNumber))
    {
        return None;
    }
    use DatePart::*;
    if !has(&[
        Year2, Year3, Year4, Month, Month2, MonthAbbr, MonthFull, Day, Day2, DayAbbr, DayFull,
    ]) {
        return Some(format);
    }
    let time = match (has(&[Hour, Hour2]), has(&[Second, Second2])) {
        (_, true) => " hh:mm:ss",
        (true, false) => " hh:mm",
        (false, false) => "",
    };
    NumberFormat::parse(&format!("yyyy-mm-dd{time}")).ok()
}

pub(super) fn show(number: f64, format: Option<&NumberFormat>, options: &FormatOptions) -> String {
    let Some((format, shown)) = format.and_then(|it| Some((it, apply(it, number, options)?)))
    else {
        return plain(number);
    };
    // Under a condition ssfmt leaves out every sign.
    let reads_as_gain = || match format.has_condition() {
        true => !shown.contains(['-', '(']),
        false => apply(format, -number, options).as_ref() == Some(&shown),
    };
    if number < 0.0 && reads_as_gain() { format!("-{shown}") } else { shown }
}

fn apply(format: &NumberFormat, number: f64, options: &FormatOptions) -> Option<String> {
    // Excel rounds a half away from zero, also where binary stores it as a hair less.
    let nudged = if number.fract() == 0.0 { number } else { number * (1.0 + 2.0 * f64::EPSILON) };
    let shown = catch_unwind(|| format.try_format(nudged, options)).ok()?.ok()?;
    let shown = shown.trim();
    (!shown.is_empty() && shown.matches(char::is_numeric).count() <= DIGITS)
        .then(|| shown.to_owned())
}

/// To the digits that Excel keeps: 0.1 + 0.2 is 0.3.
pub(super) fn plain(number: f64) -> String {
    format!("{number:.*e}", DIGITS - 1).parse().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use ssfmt::DateSystem;

    use super::*;

    fn shown(number: f64, code: &str) -> String {
        show(number, parse(code).as_ref(), &FormatOptions::default())
    }

    #[test]
    fn numbers_read_as_their_format_means_them() {
        let cases = [
            (0.1 + 0.2, "General", "0.3"),
            (123456789012.0, "General", "123456789012"),
            (123456789012.0, "@", "123456789012"),
            (0.0725, "0.0%", "7.3%"),
            (1.005, "0.00", "1.01"),
            (1234567.891, "#,##0.00", "1,234,567.89"),
            (2.5, "0", "3"),
            (-1250.0, r#"_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_)"#, "$(1,250)"),
            (-1250.0, "0;[Red]0", "-1250"),
            (-1250.0, "0_);[Red]0", "-1250"),
            (-500.0, r#"0 "Dr";0 "Cr""#, "500 Cr"),
            (-1250.0, "[<1000]0;0,", "-1250"),
            (950.5, r"#,##0.00\ [$€-407]", "950.50 €"),
            (30.0, r#"0 "days""#, "30 days"),
            (30.0, r#"General" days""#, "30 days"),
            (2_500_000.0, r#"0.0,,"M""#, "2.5M"),
            (25_000.0, r#"[>=1000]0.0,"K";0"#, "25.0K"),
            (2134.0, "00000", "02134"),
            (123456789.0, "000-00-0000", "123-45-6789"),
            (45351.0, "d/m/yy", "2024-02-29"),
            (45351.75, "[$-409]mmm d, yyyy h:mm AM/PM", "2024-02-29 18:00"),
            (1.0, "yyyy-mm-dd", "1900-01-01"),
            (1.5, "[h]:mm:ss", "36:00:00"),
            (-3.0, "yyyy-mm-dd", "-3"),
            (12000.0, "0.00E+00", "1.20E+04"),
            (1e20, "#,##0", "100000000000000000000"),
            (1234567.1, "0.00000000", "1234567.10000000"),
            (1234567.1, "0.0000000000", "1234567.1"),
            (0.999, "0.00", "1.00"),
            (-0.5, "0.0%", "-50.0%"),
            (1.25, "# ?/?", "1 1/4"),
            (0.75, "h:mm AM/PM", "6:00 PM"),
            (0.5, "#,##0.0_);(#,##0.0)", "0.5"),
            (1e10, "yyyy-mm-dd", "10000000000"),
            (7.0, "][", "7"),
        ];
        let wrong = cases.iter().map(|(number, code, wanted)| (code, shown(*number, code), wanted));
        assert_eq!(Vec::from_iter(wrong.filter(|(_, shown, wanted)| shown != *wanted)), []);
        let mac = FormatOptions { date_system: DateSystem::Date1904, ..FormatOptions::default() };
        assert_eq!(show(1.0, parse(built_in(14)).as_ref(), &mac), "1904-01-02");
    }

    #[test]
    fn any_code_shows_any_number_as_something() {
        let parts = [
            "0",
            "#",
            "?",
            ".",
            ",",
            "%",
            ";",
            "/",
            "E+",
            "é",
            "\"",
            "\\",
            "[",
            "]",
            "[h]",
            "[>1]",
            "[$€-407]",
            "y",
            "m",
            "s",
            "AM/PM",
            "_",
            "*",
            "@",
            "General",
            "0000000000",
            "??????????",
            "99999999999",
        ];
        let numbers =
            [0.0, -1.5, 0.333, 45351.99999, 1e-300, 1e19, -1e308, f64::NAN, f64::INFINITY];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let code: String =
                (0..random.usize(..8)).map(|_| parts[random.usize(..parts.len())]).collect();
            assert_ne!(shown(numbers[random.usize(..numbers.len())], &code), "", "{code}");
        }
    }
}
