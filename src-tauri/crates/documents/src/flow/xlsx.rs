//! Excel workbooks: each sheet as a table of the values that Excel shows.

use std::collections::{BTreeSet, HashMap};

use super::{
    Result,
    archive::Archive,
    number_format::{self, Epoch},
    outline::{Kind, Outline},
    xml::Element,
};
use crate::extract::Reading;

pub(super) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let main = archive.main_part()?;
    let relations = archive.relations(&main)?;
    let workbook = archive.xml(&main)?;
    let mut strings = Vec::new();
    if let Some(shared) = relations.iter().find(|relation| relation.kind == "sharedStrings") {
        archive.stream(&shared.path, "si", |string| strings.push(rich_text(&string)))?;
    }
    let from_1904 =
        workbook.child("workbookPr").and_then(|properties| properties.attribute("date1904"));
    let mut values = Values {
        strings,
        formats: formats(&archive.related(&relations, "styles")?),
        epoch: if matches!(from_1904, Some("1" | "true")) { Epoch::Mac } else { Epoch::Windows },
        has_uncalculated: false,
    };

    for sheet in workbook.all("sheet") {
        let part = relations.iter().find(|part| Some(&*part.id) == sheet.relation());
        let path = &part.ok_or_else(|| archive.damaged())?.path;
        let mut rows = Vec::new();
        archive.stream(path, "row", |row| rows.push(values.of_row(&row)))?;
        rows.retain(|row| !row.is_empty());

        let name = sheet.attribute("name").unwrap_or_default();
        outline.mark(Kind::Part, name);
        if !rows.is_empty() {
            let is_hidden = sheet.attribute("state").is_some_and(|state| state != "visible");
            outline.block(
                Kind::Heading,
                &format!("{name}{}", if is_hidden { " (hidden sheet)" } else { "" }),
            );
        }
        write_table(&rows, outline);
    }
    if values.has_uncalculated {
        reading.warn("Some formulas have no saved result, and are shown as formulas. Open the file in a spreadsheet program, save it and add it again.");
    }
    Ok(())
}

/// Leaves out the columns that are empty from top to bottom.
fn write_table(rows: &[Vec<(usize, String)>], outline: &mut Outline) {
    let used: BTreeSet<usize> = rows.iter().flatten().map(|(column, _)| *column).collect();
    let positions: HashMap<usize, usize> = used.into_iter().zip(0..).collect();
    outline.start_table();
    for row in rows {
        let mut cells = Vec::new();
        for (column, value) in row {
            cells.resize(cells.len().max(positions[column]), "");
            cells.push(value);
        }
        outline.row(cells);
    }
    outline.end_table();
}

/// The number format of each cell style.
fn formats(styles: &Element) -> Vec<String> {
    let custom = styles.child("numFmts").map(|formats| formats.all("numFmt")).unwrap_or_default();
    let format = |style: &Element| {
        let id = style.number("numFmtId");
        let own = custom.iter().find(|format| format.number("numFmtId") == id);
        let code = own.and_then(|format| format.attribute("formatCode"));
        code.unwrap_or_else(|| number_format::built_in(id.unwrap_or(0))).to_owned()
    };
    styles.child("cellXfs").iter().flat_map(|styles| styles.children()).map(format).collect()
}

fn rich_text(string: &Element) -> String {
    // `rPh` is how Japanese is pronounced, and not part of the value.
    let runs = string.children().filter(|child| matches!(&*child.name, "t" | "r"));
    let text: String = runs.map(|run| run.child("t").unwrap_or(run).text()).collect();
    text.replace("_x000D_", "").replace("_x000A_", " ")
}

struct Values {
    strings: Vec<String>,
    formats: Vec<String>,
    epoch: Epoch,
    has_uncalculated: bool,
}

impl Values {
    /// The filled cells, with their columns.
    fn of_row(&mut self, row: &Element) -> Vec<(usize, String)> {
        let mut column = 0;
        let mut cells = Vec::new();
        for cell in row.children() {
            let letters =
                cell.attribute("r").unwrap_or_default().bytes().take_while(u8::is_ascii_uppercase);
            let named = letters
                .take(3)
                .fold(0, |column, letter| column * 26 + usize::from(letter - b'A' + 1));
            column = named.max(column + 1);
            let value = self.of_cell(cell);
            if !value.trim().is_empty() {
                cells.push((column, value));
            }
        }
        cells
    }

    fn of_cell(&mut self, cell: &Element) -> String {
        let value = cell.child("v").map(Element::text).unwrap_or_default();
        match cell.attribute("t").unwrap_or("n") {
            "inlineStr" => cell.child("is").map(rich_text).unwrap_or_default(),
            "s" => value
                .trim()
                .parse()
                .ok()
                .and_then(|at: usize| self.strings.get(at))
                .cloned()
                .unwrap_or_default(),
            "n" if value.is_empty() => cell.child("f").map_or(value, |formula| {
                self.has_uncalculated = true;
                format!("={}", formula.text())
            }),
            "n" => value.trim().parse().map_or(value.clone(), |number| {
                let format = self.formats.get(cell.number("s").unwrap_or(0));
                number_format::show(number, format.map_or("", String::as_str), self.epoch)
            }),
            "b" => if value == "0" { "FALSE" } else { "TRUE" }.to_owned(),
            _ => value,
        }
    }
}
