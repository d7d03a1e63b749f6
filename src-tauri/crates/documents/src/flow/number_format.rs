//! A spreadsheet's number as people read it: a date, a percentage, an amount. The format gives the
//! meaning and the decimals. Dates are always year-month-day, and a loss always has its minus sign.

/// The day from which a workbook counts.
#[derive(Clone, Copy)]
pub(super) enum Epoch {
    Windows,
    Mac,
}

/// The last day of the year 9999.
const LAST_DAY: f64 = 2_958_466.0;

/// Only what `show` looks at: Excel itself spells these by the reader's locale.
pub(super) fn built_in(id: usize) -> &'static str {
    match id {
        1 => "0",
        2 => "0.00",
        3 | 5 | 6 | 37 | 38 | 41 | 42 => "#,##0",
        4 | 7 | 8 | 39 | 40 | 43 | 44 => "#,##0.00",
        9 => "0%",
        10 => "0.00%",
        14..=17 | 27..=31 | 34..=36 | 50..=58 => "yyyy-mm-dd",
        18 | 20 | 32 => "h:mm",
        19 | 21 | 33 | 45 | 47 => "h:mm:ss",
        22 => "yyyy-mm-dd h:mm",
        46 => "[h]:mm:ss",
        _ => "",
    }
}

pub(super) fn show(number: f64, format: &str, epoch: Epoch) -> String {
    let Format { code, before, after, is_duration } = Format::parse(format);
    if code.contains("general")
        || code.contains(['e', '@']) && !code.contains(['y', 'd'])
        || code.contains("?/")
    {
        return plain(number);
    }
    if is_duration || code.contains(['y', 'd', 'h', 's', 'm']) {
        let in_range = (0.0..LAST_DAY).contains(&number);
        return if in_range { moment(number, &code, is_duration, epoch) } else { plain(number) };
    }
    if !code.contains(['0', '#']) {
        return plain(number);
    }

    let (whole, fraction) = code.split_once('.').unwrap_or((&code, ""));
    let is_percent = code.contains('%');
    // A comma after the last digit shows the number in thousands, often with a "K" after it.
    let thousands = code.rsplit(['0', '#']).next().unwrap_or_default().matches(',').count();
    let scaled =
        number.abs() * if is_percent { 100.0 } else { 1.0 } / 1000_f64.powi(thousands as i32);
    let decimals = fraction.matches(['0', '#']).count().min(15);
    // Excel rounds a half away from zero, also where binary stores it as a hair less.
    let digits = format!("{:.decimals$}", scaled * (1.0 + 4.0 * f64::EPSILON));
    let (units, decimals) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let mut units = format!("{units:0>width$}", width = whole.matches('0').count());
    if whole.trim_end_matches(|c| !matches!(c, '0' | '#')).contains(',') {
        for at in (1..units.len()).rev().skip(2).step_by(3) {
            units.insert(at, ',');
        }
    }
    let sign = if number < 0.0 { "-" } else { "" };
    format!(
        "{sign}{}{units}{decimals}{}{after}",
        before.trim_start(),
        if is_percent { "%" } else { "" }
    )
}

/// The first section of a format: its codes in lower case, and the text around the number.
#[derive(Default)]
struct Format {
    code: String,
    before: String,
    after: String,
    is_duration: bool,
}

impl Format {
    fn parse(format: &str) -> Self {
        let mut parsed = Self::default();
        let mut rest = format.chars();
        while let Some(c) = rest.next() {
            let mut until = |end: char| rest.by_ref().take_while(|&c| c != end).collect::<String>();
            let literal = match c {
                ';' => break,
                '"' => until('"'),
                '[' => {
                    let inside = until(']');
                    parsed.is_duration |=
                        matches!(&*inside.to_lowercase(), "h" | "hh" | "m" | "mm" | "s" | "ss");
                    let currency =
                        inside.strip_prefix('$').and_then(|named| named.split('-').next());
                    currency.unwrap_or_default().to_owned()
                }
                '\\' => rest.next().map(String::from).unwrap_or_default(),
                // Padding, as wide as the next character or filled with it.
                '_' | '*' => rest.next().map(|_| String::new()).unwrap_or_default(),
                _ if c == '$' || c == ' ' || !c.is_ascii() => c.to_string(),
                _ => {
                    parsed.code.push(c.to_ascii_lowercase());
                    continue;
                }
            };
            let side = if parsed.code.contains(['0', '#']) {
                &mut parsed.after
            } else {
                &mut parsed.before
            };
            side.extend(literal.chars().filter(|c| !matches!(c, '(' | ')' | '-')));
        }
        parsed.after.truncate(parsed.after.trim_end().len());
        parsed
    }
}

/// Fifteen digits, as Excel keeps: 0.1 + 0.2 is 0.3.
fn plain(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

fn moment(number: f64, code: &str, is_duration: bool, epoch: Epoch) -> String {
    let seconds = (number * 86_400.0).round() as i64;
    let has_time = is_duration || code.contains(['h', 's']);
    let has_date = !is_duration && (code.contains(['y', 'd']) || !has_time);
    let hours = if is_duration { seconds / 3600 } else { seconds / 3600 % 24 };
    let mut time = format!("{hours:02}:{:02}", seconds / 60 % 60);
    if code.contains('s') {
        time = format!("{time}:{:02}", seconds % 60);
    }
    let day = seconds / 86_400;
    // Excel believes that 1900 was a leap year.
    let since_1970 = match epoch {
        Epoch::Windows if day < 60 => day - 25_568,
        Epoch::Windows => day - 25_569,
        Epoch::Mac => day - 24_107,
    };
    let date = mail_parser::DateTime::from_timestamp(since_1970 * 86_400);
    let date = format!("{:04}-{:02}-{:02}", date.year, date.month, date.day);
    match (has_date, has_time) {
        (true, true) => format!("{date} {time}"),
        (true, false) => date,
        (false, _) => time,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_their_format_means_them() {
        let cases = [
            (0.1 + 0.2, "General", "0.3"),
            (0.0725, "0.0%", "7.3%"),
            (1234567.891, "#,##0.00", "1,234,567.89"),
            (2.5, "0", "3"),
            (-1250.0, r#"_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_)"#, "-$1,250"),
            (950.5, r"#,##0.00\ [$€-407]", "950.50 €"),
            (30.0, r#"0 "days""#, "30 days"),
            (2_500_000.0, r#"0.0,,"M""#, "2.5M"),
            (2134.0, "00000", "02134"),
            (45351.0, "d/m/yy", "2024-02-29"),
            (45351.75, "[$-409]mmm d, yyyy h:mm AM/PM", "2024-02-29 18:00"),
            (1.0, "yyyy-mm-dd", "1900-01-01"),
            (1.5, "[h]:mm:ss", "36:00:00"),
            (-3.0, "yyyy-mm-dd", "-3"),
            (12000.0, "0.00E+00", "12000"),
        ];
        for (number, format, shown) in cases {
            assert_eq!(show(number, format, Epoch::Windows), shown, "{format}");
        }
        assert_eq!(show(0.0, built_in(14), Epoch::Mac), "1904-01-01");
    }
}
