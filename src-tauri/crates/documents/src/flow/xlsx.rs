//! Excel workbooks: each sheet as a table of the values that Excel shows.

use std::{
    collections::{BTreeSet, HashMap},
    rc::Rc,
};

use carrel_text::Standing;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::{
    Result,
    archive::Archive,
    number_format,
    outline::{Kind, Outline, Traits},
    xml::Element,
};
use crate::{allowance::Allowance, extract::Reading};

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
        archive.stream(&shared.path, "si", |string| {
            strings.push(rich_text(&string));
            Ok(())
        })?;
    }
    let from_1904 =
        workbook.child("workbookPr").and_then(|properties| properties.attribute("date1904"));
    let styles = archive.related(&relations, "styles")?;
    let date_system = match from_1904 {
        Some("1" | "true") => DateSystem::Date1904,
        _ => DateSystem::Date1900,
    };
    let mut values = Values {
        strings,
        formats: formats(&styles),
        options: FormatOptions { date_system, ..FormatOptions::default() },
        has_uncalculated: false,
    };

    for sheet in workbook.all("sheet") {
        let part = relations.iter().find(|part| Some(&*part.id) == sheet.relation());
        let path = &part.ok_or_else(|| archive.damaged())?.path;
        let mut rows = Vec::new();
        let mut allowance = outline.allowance().clone();
        let mut number = 0;
        let rest = archive.stream(path, "row", |row| {
            number = row.number("r").unwrap_or(0).max(number + 1);
            let cells = values.of_row(&row, &mut allowance)?;
            rows.extend((!cells.is_empty()).then_some((number, cells)));
            Ok(())
        })?;

        let name = sheet.attribute("name").unwrap_or_default();
        outline.start_part(name);
        let is_hidden = sheet.attribute("state").is_some_and(|state| state != "visible");
        outline.set_standing(is_hidden.then_some(Standing::Hidden));
        if !rows.is_empty() {
            outline.block(
                Kind::Heading(1),
                &format!("{name}{}", if is_hidden { " (hidden sheet)" } else { "" }),
            );
        }
        write_table(rows, &merges(&rest), outline)?;
    }
    if values.has_uncalculated {
        reading.warn("Some formulas have no saved result, and are shown as formulas. Open the file in a spreadsheet program, save it and add it again.");
    }
    Ok(())
}

/// A row and a column, from 1.
type Place = (usize, usize);

/// A filled cell.
struct Value {
    column: usize,
    shown: String,
    raw: Option<String>,
}

/// "C7" is row 7 and column 3. What is missing is 0.
fn place(name: &str) -> Place {
    let letters = name.bytes().take_while(u8::is_ascii_uppercase).take(3);
    let row = name[letters.clone().count()..].parse().unwrap_or(0);
    (row, letters.fold(0, |column, letter| column * 26 + usize::from(letter - b'A' + 1)))
}

/// The last place of each merged range, by its first.
fn merges(sheet: &Element) -> HashMap<Place, Place> {
    let ranges = sheet.all("mergeCell").into_iter();
    let corners = ranges.filter_map(|range| range.attribute("ref")?.split_once(':'));
    corners.map(|(first, last)| (place(first), place(last))).collect()
}

/// Leaves out the rows and columns that are empty from end to end.
fn write_table(
    rows: Vec<(usize, Vec<Value>)>,
    merges: &HashMap<Place, Place>,
    outline: &mut Outline,
) -> Result<()> {
    let used: BTreeSet<usize> = rows.iter().flat_map(|row| &row.1).map(|it| it.column).collect();
    let used = Vec::from_iter(used);
    let numbers: Vec<usize> = rows.iter().map(|row| row.0).collect();
    let up_to = |all: &[usize], last: usize| all.partition_point(|&one| one <= last);
    outline.start_sheet();
    for (index, (number, cells)) in rows.into_iter().enumerate() {
        let mut next = 0;
        for Value { column, shown, raw } in cells {
            let at = up_to(&used, column) - 1;
            (next..at).for_each(|_| outline.start_cell());
            next = at + 1;
            let last = merges.get(&(number, column)).copied().unwrap_or_default();
            let rows = up_to(&numbers, last.0).saturating_sub(index);
            let columns = up_to(&used, last.1).saturating_sub(at);
            outline.start_cell_with(Traits { columns, rows, is_header: false, raw });
            outline.text(&shown);
        }
        outline.end_row();
        outline.allowance().check()?;
    }
    outline.end_table();
    Ok(())
}

/// The number format of each cell style.
fn formats(styles: &Element) -> Vec<Option<Rc<NumberFormat>>> {
    let parse = |code| number_format::parse(code).map(Rc::new);
    let custom = styles.child("numFmts").into_iter().flat_map(Element::children);
    let mut by_id: HashMap<_, _> = custom
        .filter_map(|it| Some((it.number("numFmtId")?, parse(it.attribute("formatCode")?))))
        .collect();
    let format = |style: &Element| {
        let id = style.number("numFmtId").unwrap_or(0);
        by_id.entry(id).or_insert_with(|| parse(number_format::built_in(id))).clone()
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
    formats: Vec<Option<Rc<NumberFormat>>>,
    options: FormatOptions,
    has_uncalculated: bool,
}

impl Values {
    fn of_row(&mut self, row: &Element, allowance: &mut Allowance) -> Result<Vec<Value>> {
        let mut column = 0;
        let mut cells = Vec::new();
        for cell in row.children() {
            column = place(cell.attribute("r").unwrap_or_default()).1.max(column + 1);
            let shown = self.of_cell(cell);
            allowance.spend(shown.len())?;
            if !shown.trim().is_empty() {
                let stored =
                    cell.child("v").filter(|_| matches!(cell.attribute("t"), None | Some("n")));
                let raw =
                    stored.and_then(|it| it.text().trim().parse().ok()).map(number_format::plain);
                cells.push(Value { column, raw: raw.filter(|raw| *raw != shown), shown });
            }
        }
        Ok(cells)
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
                number_format::show(number, format.and_then(Option::as_deref), &self.options)
            }),
            "b" => if value == "0" { "FALSE" } else { "TRUE" }.to_owned(),
            _ => value,
        }
    }
}
