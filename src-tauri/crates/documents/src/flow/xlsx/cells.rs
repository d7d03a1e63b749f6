//! The values of a sheet's rows.

use std::collections::HashMap;

use super::styles::{Styles, unescaped};
use crate::flow::{
    Result,
    sheet::{self, Content, Piece, Place, Sheet, Value},
    xml::Element,
};

pub(super) struct Cells<'a> {
    strings: &'a [Vec<Piece>],
    styles: &'a Styles,
    zero_is_placeholder: bool,
    /// Where each formula that several cells share is written out.
    shared: HashMap<usize, Place>,
}

impl<'a> Cells<'a> {
    pub fn new(strings: &'a [Vec<Piece>], styles: &'a Styles, zero_is_placeholder: bool) -> Self {
        Self { strings, styles, zero_is_placeholder, shared: HashMap::new() }
    }

    pub fn read_row(&mut self, cells: &Element, row: usize, sheet: &mut Sheet) -> Result<()> {
        let mut column = 0;
        for cell in cells.children().filter(|cell| cell.name == "c") {
            column = cell.attribute("r").map_or(column + 1, |name| Place::named(name).column);
            self.read_cell(cell, Place { row, column }, sheet)?;
        }
        Ok(())
    }

    fn read_cell(&mut self, cell: &Element, place: Place, sheet: &mut Sheet) -> Result<()> {
        let style = self.styles.of_cell(cell.number("s").unwrap_or(0));
        let mut put = |value: Value| sheet.put(place, &value, style);
        let stored = cell.child("v").map(Element::text);
        if let Some(formula) = self.uncalculated(cell, stored.as_deref(), place) {
            return put(Value::Formula(&formula));
        }
        let stored = stored.unwrap_or_default();
        match (cell.attribute("t").unwrap_or("n"), stored.trim()) {
            (_, "") | ("inlineStr", _) => match cell.child("is") {
                Some(string) => put(Value::Text(&self.styles.rich_text(string))),
                None => put(Value::Text(&[Piece::plain(&stored)])),
            },
            ("s", at) => match at.parse().ok().and_then(|at: usize| self.strings.get(at)) {
                Some(string) => put(Value::Text(string)),
                None => {
                    sheet.draw(Content::Unread);
                    Ok(())
                }
            },
            ("n", number) if let Ok(number) = number.parse() => put(Value::Number(number)),
            ("b", truth) => put(Value::Shown(&sheet::truth(!matches!(truth, "0" | "false")), None)),
            // A picture in a cell leaves an error for the programs that can't show it.
            ("e", _) if cell.attribute("vm").is_some() => {
                sheet.draw(Content::Unread);
                Ok(())
            }
            ("d", date) => {
                let date = date.trim_end_matches('Z').trim_end_matches("T00:00:00");
                put(Value::Shown(&[Piece::plain(date.replace('T', " "))], None))
            }
            ("e", error) => put(Value::Shown(&[Piece::plain(error)], None)),
            _ => put(Value::Text(&[Piece::plain(unescaped(&stored))])),
        }
    }

    /// The cell's formula, if it has one and no result.
    fn uncalculated(&mut self, cell: &Element, stored: Option<&str>, at: Place) -> Option<String> {
        let formula = cell.child("f")?;
        let origin = formula.number("si").map(|id| *self.shared.entry(id).or_insert(at));
        let has_result = match stored.map(str::trim) {
            None => cell.child("is").is_some(),
            Some("") => cell.attribute("t") == Some("str") && !self.zero_is_placeholder,
            Some(value) => !(self.zero_is_placeholder && value.parse() == Ok(0.0)),
        };
        (!has_result).then(|| match origin.filter(|&origin| origin != at) {
            Some(origin) if formula.nodes.is_empty() => format!("(copied from {})", origin.name()),
            _ => formula.text(),
        })
    }
}
