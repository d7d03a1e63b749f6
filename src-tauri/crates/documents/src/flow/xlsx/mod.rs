//! Excel workbooks since 2007.

mod cells;
mod comments;
mod drawings;
mod styles;

use std::collections::{HashMap, HashSet};

use cells::Cells;
use drawings::{Drawings, Sizes};
use styles::Styles;

use super::{
    Result,
    archive::{Archive, Relation, of_kind},
    outline::Outline,
    sheet::{self, Area, Content, Sheet},
    xml::Element,
};
use crate::extract::Reading;

/// In points. No text can be made out in a lower row.
const LOWEST_ROW: f32 = 2.0;

pub(super) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let main = archive.main_part()?;
    let relations = archive.relations(&main)?;
    let workbook = archive.xml(&main)?;
    let is_set = |name, flag| workbook.child(name).is_some_and(|element| element.is_on(flag));
    let styles = Styles::new(
        &archive.related(&relations, "styles")?,
        &archive.related(&relations, "theme")?,
        is_set("workbookPr", "date1904"),
    );
    let mut strings = Vec::new();
    if let Some(shared) = of_kind(&relations, "sharedStrings").next() {
        archive.stream(shared, "si", |string| {
            strings.push(styles.rich_text(&string));
            Ok(())
        })?;
    }
    // Writers that can't calculate store 0, and ask for all to be calculated on opening. Excel
    // leaves the order in which it calculated.
    let zero_is_placeholder =
        is_set("calcPr", "fullCalcOnLoad") && of_kind(&relations, "calcChain").next().is_none();
    let people = archive.related(&relations, "person")?;
    let people = comments::names(&people);
    let mut pictures_met = HashSet::new();

    let paths = paths(&relations);
    for entry in workbook.all("sheet") {
        let path =
            *entry.relation().and_then(|id| paths.get(id)).ok_or_else(|| archive.damaged())?;
        let is_hidden = entry.attribute("state").is_some_and(|state| state != "visible");
        let mut sheet = Sheet::new(entry.attribute("name").unwrap_or_default(), is_hidden, outline);
        let mut cells = Cells::new(&strings, &styles, zero_is_placeholder);
        let mut sizes = Sizes::default();
        let mut number = 0;
        let rest = archive.stream(path, "row", |row| {
            number = row.number("r").unwrap_or(number + 1);
            let height = decimal(&row, "ht");
            sizes.heights.extend(height.map(|height| (number, height)));
            if row.is_on("hidden") || height.is_some_and(|height| height < LOWEST_ROW) {
                sheet.hidden_rows.push(number..=number);
            }
            cells.read_row(&row, number, &mut sheet)
        })?;
        read_columns(&rest, &mut sizes, &mut sheet);
        read_areas(&rest, &styles, &mut sheet);

        let parts = archive.relations(path)?;
        for table in of_kind(&parts, "table") {
            sheet.painted.add(painted_part(&archive.optional_xml(table)?));
        }
        Drawings { archive, styles: &styles, sizes, sheet: &mut sheet, met: &mut pictures_met }
            .read(&parts)?;
        comments::read(archive, &parts, &people, &styles, &mut sheet)?;
        sheet.write(outline, reading)?;
    }
    Ok(())
}

fn read_columns(rest: &Element, sizes: &mut Sizes, sheet: &mut Sheet) {
    for column in rest.child("cols").into_iter().flat_map(Element::children) {
        let Some((first, last)) = column.number("min").zip(column.number("max")) else { continue };
        let width = decimal(column, "width");
        sizes.widths.extend(width.map(|width| (first, (last, width))));
        if column.is_on("hidden") || width == Some(0.0) {
            sheet.hidden_columns.push(first..=last);
        }
    }
}

/// What a sheet's part says after its rows.
fn read_areas(rest: &Element, styles: &Styles, sheet: &mut Sheet) {
    let merges = rest.all("mergeCell").into_iter().filter_map(|merge| merge.attribute("ref"));
    sheet.merges.extend(merges.map(Area::named));
    for rules in rest.all("conditionalFormatting") {
        let alters = rules.children().any(|rule| styles.rule_alters(rule));
        // Rules of the newer kinds have their areas in an element.
        let areas = rules.child("sqref").map(Element::text);
        let areas = areas.as_deref().or(rules.attribute("sqref")).unwrap_or_default();
        for area in areas.split_whitespace().map(Area::named) {
            sheet.recoloured.add(area);
            if alters {
                sheet.restyled.add(area);
            }
        }
    }
    if rest.child("picture").is_some() {
        sheet.painted.add(Area::ALL);
    }
    if !rest.all("oleObject").is_empty() {
        sheet.draw(Content::Unread);
    }
    let margins = rest.child("headerFooter").into_iter().flat_map(Element::children);
    sheet.margins.extend(margins.flat_map(|code| sheet::printed_lines(&code.text())));
}

/// The cells of a table that its style may give a dark fill.
fn painted_part(table: &Element) -> Area {
    let area = Area::named(table.attribute("ref").unwrap_or_default());
    let style = table.child("tableStyleInfo").and_then(|style| style.attribute("name"));
    let is_light = |name: &str| ["Light", "Medium"].iter().any(|shade| name.contains(shade));
    if style.is_none_or(is_light) { area.top_row() } else { area }
}

fn paths(relations: &[Relation]) -> HashMap<&str, &str> {
    relations.iter().map(|relation| (&*relation.id, &*relation.path)).collect()
}

fn decimal(element: &Element, attribute: &str) -> Option<f32> {
    element.attribute(attribute)?.parse().ok()
}

#[cfg(test)]
mod tests;
