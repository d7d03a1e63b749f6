//! OpenDocument spreadsheets. A cell holds its value, and also the text that was shown for it.

mod cells;
mod drawings;
mod formats;
mod lines;
mod text;

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use drawings::Drawings;
use formats::NumberFormats;
use lines::Lines;

use super::{forms, parts, styles::Styles};
use crate::{
    extract::Reading,
    flow::{
        Result,
        archive::Archive,
        number_format::Format,
        outline::Outline,
        sheet::{Area, Comment, Place, Sheet},
        xml::{Element, Node},
    },
};

/// What all the sheets share.
struct Book<'a> {
    styles: Styles<'a>,
    /// Rules of conditional formatting call a style by the name that people see.
    stored_names: HashMap<&'a str, &'a str>,
    formats: NumberFormats<'a>,
    /// The format of every cell, since its text is formatted already.
    as_stored: Rc<Format>,
    controls: HashMap<&'a str, &'a Element>,
    printed_lines: HashMap<&'a str, Vec<String>>,
}

impl<'a> Book<'a> {
    fn new(common: &'a Element, content: &'a Element) -> Self {
        let lists = [common.child("styles"), content.child("automatic-styles")];
        let all = || lists.into_iter().flatten().flat_map(Element::children);
        let names =
            |style: &'a Element| style.attribute("display-name").zip(style.attribute("name"));
        let lines = |page: &'a Element| Some((page.attribute("name")?, text::printed_lines(page)));
        Self {
            styles: Styles::new(common, content),
            stored_names: all().filter_map(names).collect(),
            formats: NumberFormats::new(all()),
            as_stored: Rc::default(),
            controls: forms::controls(content),
            printed_lines: common.all("master-page").into_iter().filter_map(lines).collect(),
        }
    }
}

pub(in crate::flow) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let (content, common) = parts(archive)?;
    let book = &Book::new(&common, &content);
    let mut met = HashSet::new();
    let body = content.at(&["body", "spreadsheet"]).ok_or_else(|| archive.damaged())?;

    for table in body.children().filter(|child| child.name == "table") {
        let style = book.styles.of(table, &["table"]);
        let name = table.attribute("name").unwrap_or_default();
        let mut sheet = Sheet::new(name, style.display == Some("false"), outline);
        let [rows, columns] =
            &["table-row", "table-column"].map(|it| Lines::of(table, it, &book.styles));
        (sheet.hidden_rows, sheet.hidden_columns) = (rows.hidden(), columns.hidden());
        let mut drawings = Drawings { archive, book, rows, columns, met: &mut met };
        if let Some(shapes) = table.child("shapes") {
            drawings.read(shapes, Place::default(), &mut sheet)?;
        }
        read_rows(table, &mut drawings, &mut sheet)?;
        read_rules(table, book, &mut sheet);
        for line in style.page.and_then(|page| book.printed_lines.get(page)).into_iter().flatten() {
            sheet.pay(line.len())?;
            sheet.margins.push(line.clone());
        }
        sheet.write(outline, reading)?;
    }
    Ok(())
}

fn read_rows(table: &Element, drawings: &mut Drawings, sheet: &mut Sheet) -> Result<()> {
    let Drawings { book, rows, columns, .. } = *drawings;
    let is_protected = table.attribute("protected") == Some("true");
    for row in &rows.0 {
        let mut column = 1_usize;
        for cell in row.element.children() {
            let first = Place { row: *row.numbers.start(), column };
            column = column.saturating_add(count(cell, "number-columns-repeated"));
            let last = Place { row: *row.numbers.end(), column: column - 1 };
            if cell.nodes.is_empty() && !cells::has_value(cell) {
                continue;
            }
            let weight = if first == last { 0 } else { weight(cell) };
            for place in (first.row..=last.row).flat_map(|row| {
                (first.column..=last.column).map(move |column| Place { row, column })
            }) {
                let name = cell.attribute("style-name").or(row.cell_style);
                let name = name.or_else(|| columns.around(place.column)?.cell_style);
                // Repeats are paid for by their markup, which is walked each time.
                sheet.pay(weight)?;
                cells::put(cell, place, name.unwrap_or("Default"), book, is_protected, sheet)?;
            }
            sheet
                .comments
                .extend(cell.child("annotation").map(|it| comment(it, first, &book.styles)));
            drawings.read(cell, first, sheet)?;
        }
    }
    Ok(())
}

fn weight(element: &Element) -> usize {
    let of_node = |node: &Node| match node {
        Node::Element(child) => weight(child),
        Node::Text(text) => text.len(),
    };
    1 + element.nodes.iter().map(of_node).sum::<usize>()
}

fn comment(note: &Element, place: Place, styles: &Styles) -> Comment {
    let author = note.child("creator").map(Element::text).unwrap_or_default();
    Comment { place, author, text: text::pieces(note, styles) }
}

fn read_rules(table: &Element, book: &Book, sheet: &mut Sheet) {
    for rules in table.child("conditional-formats").into_iter().flat_map(Element::children) {
        let mut applied = rules.children().filter_map(|rule| rule.attribute("apply-style-name"));
        let alters = applied.any(|name| {
            let name = book.stored_names.get(name).unwrap_or(&name);
            let style = book.styles.named(name, &["table-cell"]);
            !style.look().is_live() || style.number_format.is_some()
        });
        let alters = alters || rules.children().any(|rule| rule.is_off("show-value"));
        // "Sheet1.A2:Sheet1.B9". Between quotes is a sheet's name, which may hold anything.
        let areas = rules.attribute("target-range-address").unwrap_or_default();
        for area in String::from_iter(areas.split('\'').step_by(2)).split_whitespace() {
            let corners = area.split(':').filter_map(|corner| corner.rsplit('.').next());
            let area = Area::named(&Vec::from_iter(corners).join(":"));
            sheet.recoloured.add(area);
            if alters {
                sheet.restyled.add(area);
            }
        }
    }
}

/// How many rows or columns an attribute says, which is at least one.
fn count(element: &Element, attribute: &str) -> usize {
    element.number(attribute).unwrap_or(1).max(1)
}

#[cfg(test)]
mod tests;
