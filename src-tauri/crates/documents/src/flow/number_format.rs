//! A spreadsheet's number as Excel shows it, by ssfmt. Three things differ, where Excel's way would
//! mislead without the sheet around it: a date is always year-month-day, a loss that only its colour
//! marks has a minus sign, and a number with no format keeps all its digits.

use std::{collections::HashMap, panic::catch_unwind, rc::Rc};

use ssfmt::{
    DateSystem, FormatOptions, NumberFormat,
    ast::{Color, DatePart, FormatPart, NamedColor, Section},
};

/// Excel's own limit.
const LONGEST_CODE: usize = 255;
/// Excel keeps no more. Past them ssfmt shows binary noise, or the most that 64 bits hold.
const DIGITS: usize = 15;

/// A workbook's formats by id, each parsed once.
#[derive(Default)]
pub(super) struct Formats {
    codes: HashMap<usize, String>,
    parsed: HashMap<usize, Rc<Format>>,
}

impl Formats {
    pub fn define(&mut self, id: usize, code: &str) {
        self.codes.insert(id, code.to_owned());
    }

    pub fn get(&mut self, id: usize, from_1904: bool) -> &Rc<Format> {
        let code = self.codes.get(&id).map_or(built_in(id), String::as_str);
        self.parsed.entry(id).or_insert_with(|| Rc::new(Format::new(code, from_1904)))
    }
}

#[derive(Default)]
pub(super) struct Format {
    digits: Option<NumberFormat>,
    options: FormatOptions,
    /// Those for numbers, each with whether it shows nothing. To ssfmt that is the same as General.
    sections: Vec<(Section, bool)>,
    around_text: Vec<String>,
}

impl Format {
    fn new(code: &str, from_1904: bool) -> Self {
        let date_system = if from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let mut format = Self { digits: parse(code), options, ..Self::default() };
        if code.trim().is_empty() || code.chars().count() > LONGEST_CODE {
            return format;
        }
        for (at, code) in split(code).into_iter().enumerate().take(4) {
            let parsed = catch_unwind(|| NumberFormat::parse(code)).ok().and_then(Result::ok);
            let section = match parsed.as_ref().and_then(|it| it.sections().first()) {
                Some(section) => section.clone(),
                None if code.trim().is_empty() => blank_section(),
                None => return Self { sections: Vec::new(), ..format },
            };
            let is_general = code.to_ascii_lowercase().contains("general");
            if at == 3 || section.has_text_placeholder() {
                if !is_general {
                    let texts = section.parts.split(|it| *it == FormatPart::TextPlaceholder);
                    format.around_text = texts.map(literals).collect();
                }
                break;
            }
            let is_blank = !is_general && section.parts.iter().all(is_spacing);
            format.sections.push((section, is_blank));
        }
        format
    }

    /// What is shown, if anything is, and the number of any colour that the format gives it.
    pub fn number(&self, number: f64) -> Option<(String, Option<usize>)> {
        let applies = |(at, (section, _)): &(usize, &(Section, bool))| match section.condition {
            Some(condition) => condition.evaluate(number),
            None if *at + 1 == self.sections.len() => true,
            None if *at == 0 => number > 0.0 || number == 0.0 && self.sections.len() == 2,
            None => number < 0.0,
        };
        let section = self.sections.iter().enumerate().find(applies).map(|(_, section)| section);
        let colour = section.and_then(|(section, _)| section.color).map(palette_number);
        let is_blank = section.is_some_and(|(_, is_blank)| *is_blank);
        (!is_blank).then(|| (show(number, self.digits.as_ref(), &self.options), colour))
    }

    /// What stands before and after a text. One alone stands in its place, and none leave it as it is.
    pub fn around_text(&self) -> &[String] {
        &self.around_text
    }
}

/// At each semicolon that is not quoted or escaped.
fn split(code: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let parts = code.split(|c| {
        let is_plain = !is_quoted && !is_escaped;
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_plain && matches!(c, '\\' | '_' | '*');
        is_plain && c == ';'
    });
    parts.collect()
}

fn blank_section() -> Section {
    Section { condition: None, color: None, parts: Vec::new(), metadata: Default::default() }
}

fn is_spacing(part: &FormatPart) -> bool {
    match part {
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => text.trim().is_empty(),
        _ => matches!(part, FormatPart::Skip(_) | FormatPart::Fill(' ')),
    }
}

fn literals(parts: &[FormatPart]) -> String {
    let texts = parts.iter().filter_map(|part| match part {
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => Some(&**text),
        _ => None,
    });
    texts.collect()
}

fn palette_number(colour: Color) -> usize {
    use NamedColor::*;
    match colour {
        Color::Indexed(from_one) => usize::from(from_one) + 7,
        Color::Named(name) => {
            let names = [Black, White, Red, Green, Blue, Yellow, Magenta, Cyan];
            names.iter().position(|&it| it == name).unwrap_or(0)
        }
    }
}

/// Excel spells some of these by the reader's locale, so ssfmt has no code for them.
fn built_in(id: usize) -> &'static str {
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
fn parse(code: &str) -> Option<NumberFormat> {
    let code = Some(code).filter(|code| code.chars().count() <= LONGEST_CODE)?;
    // ssfmt panics on some damaged codes, which must cost no more than the format.
    let format = catch_unwind(|| NumberFormat::parse(code)).ok()?.ok()?;
    let parts = &format.sections().first()?.parts;
    let has = |wanted: &[DatePart]| {
        parts.iter().any(|part| matches!(part, FormatPart::DatePart(it) if wanted.contains(it)))
    };
    let is_general =
        |part: &FormatPart| matches!(part, FormatPart::TextPlaceholder | FormatPart::GeneralNumber);
    // A format for text leaves a number alone. A blank first section is no such thing.
    if parts.contains(&FormatPart::TextPlaceholder)
        || parts.iter().all(is_general) && !code.starts_with(';')
    {
        return None;
    }
    use DatePart::*;
    let has_month = has(&[Month, Month2, MonthAbbr, MonthFull]);
    if has_month && has(&[Year2, Year3, Year4]) && !has(&[Day, Day2]) {
        return NumberFormat::parse("mmm yyyy").ok();
    }
    if !has_month || !has(&[Day, Day2]) {
        return Some(format);
    }
    let time = match (has(&[Hour, Hour2]), has(&[Second, Second2])) {
        (_, true) => " hh:mm:ss",
        (true, false) => " hh:mm",
        (false, false) => "",
    };
    NumberFormat::parse(&format!("yyyy-mm-dd{time}")).ok()
}

fn show(number: f64, format: Option<&NumberFormat>, options: &FormatOptions) -> String {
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
            (45351.0, "mmm-yy", "Feb 2024"),
            (45351.0, "dddd", "Thursday"),
            (45351.0, "yyyy", "2024"),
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
    fn a_blank_section_shows_nothing_and_a_section_for_text_wraps_it() {
        let each = |code| {
            let format = Format::new(code, false);
            let shown = [5.0, -5.0, 0.0].map(|it| format.number(it).map_or("_".into(), |it| it.0));
            format!("{} {:?}", shown.join(" "), format.around_text())
        };
        assert_eq!(each(";;;"), r#"_ _ _ [""]"#);
        assert_eq!(each(r#""""#), "_ _ _ []");
        assert_eq!(each("0;-0;;@"), r#"5 -5 _ ["", ""]"#);
        assert_eq!(each("General;General;"), "5 -5 _ []");
        assert_eq!(each(";(0)"), "_ (5) _ []");
        assert_eq!(each(r#"[>1]"";0"#), "_ -5 0 []");
        assert_eq!(each(r#""No; "@"#), r#"5 -5 0 ["No; ", ""]"#);
        assert_eq!(Format::new("[White]0", false).number(5.0), Some(("5".into(), Some(1))));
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
