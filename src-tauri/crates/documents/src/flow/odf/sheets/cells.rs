//! What a cell shows.

use super::{Book, count, text};
use crate::flow::{
    Result,
    look::Look,
    number_format,
    sheet::{self, Area, Piece, Place, Sheet, Style, Value},
    xml::Element,
};

pub(super) fn has_value(cell: &Element) -> bool {
    stored(cell).or(cell.attribute("formula")).is_some()
}

fn stored(cell: &Element) -> Option<&str> {
    let names = ["value", "date-value", "time-value", "boolean-value", "string-value"];
    names.into_iter().find_map(|name| cell.attribute(name))
}

pub(super) fn put(
    cell: &Element,
    place: Place,
    style: &str,
    book: &Book,
    is_protected: bool,
    sheet: &mut Sheet,
) -> Result<()> {
    let spans = ["number-rows-spanned", "number-columns-spanned"].map(|it| count(cell, it) - 1);
    if spans != [0, 0] {
        let row = place.row.saturating_add(spans[0]);
        let last = Place { row, column: place.column.saturating_add(spans[1]) };
        sheet.merges.push(Area { first: place, last });
    }
    // What a merged cell lies over.
    if cell.name != "table-cell" {
        return Ok(());
    }
    let number = cell.attribute("value").and_then(|value| value.parse::<f64>().ok());
    let own = book.styles.named(style, &["table-cell"]);
    let format = book.formats.of(own.number_format, number);
    let look = Look { ink: format.and_then(|format| format.ink), ..Look::default() };
    let style = Style { look: look.or(own.look()), format: book.as_stored.clone() };
    let mut pieces = text::pieces(cell, &book.styles);
    let shown = String::from_iter(pieces.iter().map(|piece| &*piece.text));
    let shown = shown.trim();
    let has_text = cell.child("p").is_some();
    let (formula, stored) = (cell.attribute("formula").map(typed), stored(cell));
    let plain = number.map(number_format::plain);
    let plain = plain.as_deref().or(stored).unwrap_or_default();
    sheet.pay(plain.len() + formula.as_ref().map_or(0, String::len))?;

    let value = match (&formula, cell.attribute("date-value")) {
        (Some(formula), _) if !has_text && (stored.is_none() || number == Some(0.0)) => {
            Value::Formula(formula)
        }
        _ if is_protected && own.protection == Some("hidden-and-protected") => {
            Value::Withheld(shown)
        }
        // Many sheets leave their zeros blank only to be easier to read.
        _ if shown.is_empty() && has_text && number == Some(0.0) => return Ok(()),
        _ if shown.is_empty() && (has_text || format.is_some_and(|format| format.is_blank)) => {
            Value::Withheld(plain)
        }
        (_, Some(date)) if !has_text || format.is_none_or(|format| format.has_day) => {
            let length =
                format.map_or(date.trim_end_matches("T00:00:00").len(), |it| it.date_length);
            pieces = vec![Piece::plain(date.get(..length).unwrap_or(date).replace('T', " "))];
            Value::Shown(&pieces, None)
        }
        // The writer left the formatting to the program, or the column was too narrow.
        _ if !has_text || number.is_some() && shown.chars().all(|c| c == '#') => {
            let percent = number.filter(|_| cell.attribute("value-type") == Some("percentage"));
            pieces = match (percent, cell.attribute("boolean-value")) {
                (Some(share), _) => vec![Piece::plain(number_format::plain(share * 100.0) + "%")],
                (_, Some(truth)) => sheet::truth(truth == "true").into(),
                _ => {
                    vec![Piece::plain([plain, cell.attribute("currency").unwrap_or("")].join(" "))]
                }
            };
            Value::Shown(&pieces, number)
        }
        _ => {
            // Only its colour marks it as a loss.
            let is_unsigned = number.is_some_and(|number| number < 0.0)
                && format.is_some_and(|format| format.ink.is_some())
                && !shown.contains(['-', '−', '(']);
            pieces.splice(..0, is_unsigned.then(|| Piece::plain("-")));
            Value::Shown(&pieces, number)
        }
    };
    sheet.put(place, &value, &style)
}

/// "SUM(B2:B3)", of "of:=SUM([.B2:.B3])".
fn typed(formula: &str) -> String {
    let formula = formula.split_once('=').map_or(formula, |(_, rest)| rest);
    formula.replace("[.", "").replace(":.", ":").replace(['[', ']'], "")
}
