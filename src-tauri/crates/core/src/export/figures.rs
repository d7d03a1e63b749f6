//! Telling the number that a table's cell shows, for a spreadsheet to calculate with.

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];
const MINUSES: [char; 3] = ['-', '−', '–'];
/// Besides the point or the comma, these part thousands.
const GAPS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
/// A spreadsheet keeps no more, so a longer number is an account's or a card's.
const MOST_DIGITS: usize = 15;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Figure {
    pub value: f64,
    /// Excel's code for showing it as the document does.
    pub format: String,
}

/// The mark before the decimals. "1,250" may be either, so the table's other cells decide.
pub(super) fn decimal_mark<'a>(cells: impl Iterator<Item = &'a str>) -> char {
    let vote =
        |cell| i64::from(figure(cell, ',').is_some()) - i64::from(figure(cell, '.').is_some());
    if cells.map(vote).sum::<i64>() > 0 { ',' } else { '.' }
}

/// "1,250.50", "($40)", "−3 %" or "12 €". A code such as "007" is none.
pub(super) fn figure(text: &str, decimal_mark: char) -> Option<Figure> {
    let start = text.find(|c: char| c.is_ascii_digit() || c == decimal_mark)?;
    let end = text.rfind(|c: char| c.is_ascii_digit()).filter(|&last| last >= start)? + 1;
    let (before, digits, after) = (&text[..start], &text[start..end], &text[end..]);
    let signs = String::from_iter([before, "0", after].concat().split_whitespace());
    let currency = signs.chars().find(|c| CURRENCIES.contains(c));
    let (is_percent, in_brackets) = (signs.contains('%'), signs.contains('('));
    let is_negative = match &*signs.replacen(CURRENCIES, "", 1).replace(MINUSES, "-") {
        "0" | "+0" | "0%" | "+0%" => false,
        "-0" | "(0)" | "-0%" | "(0%)" | "(0)%" => true,
        _ => return None,
    };

    let (whole, decimals) = digits.split_once(decimal_mark).unwrap_or((digits, ""));
    let groups = Vec::from_iter(whole.split(|c| GAPS.contains(&c) || c == ',' || c == '.'));
    let (plain, is_grouped) = (groups.concat(), groups.len() > 1);
    let is_sound = [&plain, decimals].concat().bytes().all(|byte| byte.is_ascii_digit())
        && plain.len() + decimals.len() <= MOST_DIGITS
        && (plain.len() <= 1 || !plain.starts_with('0'))
        && (!is_grouped || (1..=3).contains(&groups[0].len()))
        && groups[1..].iter().all(|group| group.len() == 3);
    let (sign, exponent) = (if is_negative { "-" } else { "" }, if is_percent { -2 } else { 0 });
    let value =
        format!("{sign}0{plain}.{decimals}e{exponent}").parse().ok().filter(|_| is_sound)?;

    let mut format = String::from(if is_grouped { "#,##0" } else { "0" });
    format.extend((!decimals.is_empty()).then(|| format!(".{}", "0".repeat(decimals.len()))));
    format.extend(is_percent.then_some('%'));
    let format = match currency {
        Some(symbol) if before.contains(symbol) => format!("\"{symbol}\"{format}"),
        Some(symbol) => format!("{format}\" {symbol}\""),
        None => format,
    };
    Some(Figure {
        value,
        format: if in_brackets { format!("{format};({format})") } else { format },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_keeps_its_value_and_its_looks_and_a_code_is_no_amount() {
        for (text, mark, value, format) in [
            ("1,250.50", '.', 1250.5, "#,##0.00"),
            ("$ (40)", '.', -40.0, "\"$\"0;(\"$\"0)"),
            ("−12.3 %", '.', -0.123, "0.0%"),
            (".5", '.', 0.5, "0.0"),
            ("1.234,5 €", ',', 1234.5, "#,##0.0\" €\""),
        ] {
            assert_eq!(figure(text, mark), Some(Figure { value, format: format.into() }), "{text}");
        }
        let codes =
            ["007", "2031-05-03", "4.2.1", "12,34", "1,250³", "-1+1", "555 1234", "5.", "—"];
        for text in codes.into_iter().chain(["4111111111111111", "1e5", "A1", "1 kg", ". é"]) {
            assert_eq!(figure(text, '.'), None, "{text}");
        }
    }

    #[test]
    fn the_other_cells_tell_what_a_comma_means() {
        assert_eq!(decimal_mark(["1.250", "15,50", "Rent"].into_iter()), ',');
        assert_eq!(decimal_mark(["1.250", "1,250"].into_iter()), '.');
    }
}
