//! OpenDocument spreadsheets. A cell holds its value, and also the text that was shown for it.

mod cells;
mod drawings;
mod lines;
mod styles;

use std::collections::HashSet;

use drawings::Drawings;
use lines::Lines;
use styles::{Look, Styles};

use super::{
    Result,
    archive::Archive,
    outline::Outline,
    sheet::{Area, Comment, Content, Place, Sheet},
    xml::{Element, Node},
};
use crate::{DocumentError, extract::Reading};

pub(super) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    if !archive.optional_xml("META-INF/manifest.xml")?.all("encryption-data").is_empty() {
        return Err(DocumentError::Protected);
    }
    let (content, shared) = (archive.xml("content.xml")?, archive.optional_xml("styles.xml")?);
    let styles = Styles::new(&shared, &content);
    let mut pictures_met = HashSet::new();
    let body = content.at(&["body", "spreadsheet"]).ok_or_else(|| archive.damaged())?;

    for table in body.children().filter(|child| child.name == "table") {
        let look = styles.look("table", table.attribute("style-name"));
        let name = table.attribute("name").unwrap_or_default();
        let mut sheet = Sheet::new(name, look.is_shown == Some(false), outline);
        let [rows, columns] = ["table-row", "table-column"].map(|it| Lines::of(table, it, &styles));
        (sheet.hidden_rows, sheet.hidden_columns) = (rows.hidden(), columns.hidden());
        let mut drawings = Drawings {
            archive,
            styles: &styles,
            rows: &rows,
            columns: &columns,
            met: &mut pictures_met,
        };
        if let Some(shapes) = table.child("shapes") {
            drawings.read(shapes, Place::default(), &mut sheet)?;
        }
        read_rows(table, &mut drawings, &mut sheet)?;
        read_rules(table, &styles, &mut sheet);
        read_controls(table, &mut sheet);
        for line in styles.printed_lines(look.page) {
            sheet.pay(line.len())?;
            sheet.margins.push(line.clone());
        }
        sheet.write(outline, reading)?;
    }
    Ok(())
}

fn read_rows(table: &Element, drawings: &mut Drawings, sheet: &mut Sheet) -> Result<()> {
    let Drawings { styles, rows, columns, .. } = *drawings;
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
                let look = styles.look("table-cell", name.or(Some("Default")));
                // Repeats are paid for by their markup, which is walked each time.
                sheet.pay(weight)?;
                cells::put(cell, place, look, styles, is_protected, sheet)?;
            }
            sheet.comments.extend(cell.child("annotation").map(|it| comment(it, first, styles)));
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
    Comment { place, author, text: styles.pieces(note, Look::default()) }
}

fn read_rules(table: &Element, styles: &Styles, sheet: &mut Sheet) {
    for rules in table.child("conditional-formats").into_iter().flat_map(Element::children) {
        let mut applied = rules.children().filter_map(|rule| rule.attribute("apply-style-name"));
        let alters = applied.any(|name| styles.look("table-cell", Some(name)).alters());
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

fn read_controls(table: &Element, sheet: &mut Sheet) {
    let forms = table.child("forms").into_iter().flat_map(Element::children);
    for control in forms.flat_map(Element::children) {
        let is_ticked = control.attribute("current-state") == Some("checked")
            || control.attribute("current-selected") == Some("true");
        match &*control.name {
            "checkbox" | "radio" => sheet
                .draw(Content::tick_box(is_ticked, control.attribute("label").unwrap_or_default())),
            "listbox" | "combobox" | "text" | "textarea" => sheet.draw(Content::Unread),
            _ => {}
        }
    }
}

/// How many rows or columns an attribute says, which is at least one.
fn count(element: &Element, attribute: &str) -> usize {
    element.number(attribute).unwrap_or(1).max(1)
}

/// In points, from "2.5cm".
fn length(text: &str) -> Option<f32> {
    let units = [("cm", 28.346), ("mm", 2.8346), ("in", 72.0), ("pt", 1.0), ("pc", 12.0)];
    let points =
        |(unit, size): (&str, f32)| Some(text.strip_suffix(unit)?.parse::<f32>().ok()? * size);
    units.into_iter().find_map(points)
}

#[cfg(test)]
mod tests;
