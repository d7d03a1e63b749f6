//! Word documents, as they read with every tracked change accepted.

use std::collections::{HashMap, HashSet};

use carrel_text::Standing;

use super::{
    Result,
    archive::Archive,
    numbering::{Counter, LEVELS, Level, Levels, Numeral},
    outline::{Kind, Outline, Traits},
    xml::Element,
};
use crate::{allowance::Allowance, extract::Reading, print::writing};

/// Styles are based on each other, and in a damaged file in a circle.
const LONGEST_STYLE_CHAIN: usize = 16;

pub(super) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let main = archive.main_part()?;
    let relations = archive.relations(&main)?;
    let styles = archive.related(&relations, "styles")?;
    let lists = lists(&archive.related(&relations, "numbering")?, outline.allowance().clone())?;
    let mut walk = Walk {
        outline,
        styles: styles
            .children()
            .filter_map(|style| Some((style.attribute("styleId")?, style)))
            .collect(),
        lists,
        counters: HashMap::new(),
        notes: Vec::new(),
        has_changes: false,
    };
    let document = archive.xml(&main)?;
    walk.children(&document);
    if !document.all("altChunk").is_empty() {
        reading.warn("Part of this document is embedded in another format and was not read. Open it in Word, save it again and add that.");
    }

    for (kind, title) in [("footnote", "Footnotes"), ("endnote", "Endnotes")] {
        let notes = archive.related(&relations, &format!("{kind}s"))?;
        let by_id: HashMap<_, _> =
            notes.children().map(|note| (note.attribute("id"), note)).collect();
        let cited = walk
            .notes
            .clone()
            .into_iter()
            .zip(1..)
            .filter(|((cited, _), _)| cited.starts_with(kind));
        for (index, ((_, id), number)) in cited.enumerate() {
            if index == 0 {
                walk.outline.block(Kind::Heading(1), title);
            }
            walk.aside(Kind::Item, &format!("[{number}]"), by_id.get(&Some(&*id)).copied())?;
        }
    }

    let comments = archive.related(&relations, "comments")?;
    for (index, comment) in comments.children().enumerate() {
        if index == 0 {
            walk.outline.block(Kind::Heading(1), "Comments");
        }
        walk.aside(
            Kind::Comment,
            &format!("{}:", comment.attribute("author").unwrap_or("Comment")),
            Some(comment),
        )?;
    }

    // A letterhead or a "Draft" mark is text that the user sees. A bare page number is not.
    let mut seen = HashSet::new();
    for relation in
        relations.iter().filter(|relation| matches!(&*relation.kind, "header" | "footer"))
    {
        let margin = archive.optional_xml(&relation.path)?;
        let text: String = margin.all("t").iter().map(|text| text.text()).collect();
        if text.contains(char::is_alphabetic) && seen.insert(text) {
            if seen.len() == 1 {
                walk.outline.block(Kind::Heading(1), "Headers and footers");
            }
            walk.children(&margin);
        }
    }
    if walk.has_changes {
        reading.warn(
            "This document has tracked changes. It was read as if all of them were accepted.",
        );
    }
    Ok(())
}

struct List {
    /// Lists with the same definition share one count.
    definition: String,
    levels: Levels,
    /// The depth at which the count starts again when this list is first used.
    restarts: Option<usize>,
    /// The paragraph style that each level belongs to.
    styles: Vec<(String, usize)>,
}

impl List {
    fn text_bytes(&self) -> usize {
        let patterns = self.levels.iter().map(|level| level.pattern.len());
        let styles = self.styles.iter().map(|(style, _)| 1 + style.len());
        self.definition.len() + patterns.chain(styles).sum::<usize>()
    }
}

/// Each list pays for its own copy of its definition.
fn lists(numbering: &Element, mut allowance: Allowance) -> Result<HashMap<String, List>> {
    let definitions: HashMap<_, _> = numbering
        .all("abstractNum")
        .into_iter()
        .map(|found| (found.attribute("abstractNumId"), found))
        .collect();
    let list = |instance: &Element| {
        let mut definition = *definitions.get(&instance.value(&["abstractNumId"]))?;
        if let Some(style) = definition.value(&["numStyleLink"]) {
            definition =
                definitions.values().find(|other| other.value(&["styleLink"]) == Some(style))?;
        }
        let id = definition.attribute("abstractNumId")?.to_owned();
        let mut list =
            List { definition: id, levels: Levels::default(), restarts: None, styles: Vec::new() };
        let depth = |element: &Element| element.number("ilvl").unwrap_or(0).min(LEVELS - 1);
        for element in definition.all("lvl").into_iter().chain(instance.all("lvl")) {
            list.levels[depth(element)] = level(element);
            list.styles
                .extend(element.value(&["pStyle"]).map(|style| (style.to_owned(), depth(element))));
        }
        for change in instance.all("lvlOverride").into_iter().rev() {
            if let Some(start) = change.child("startOverride").and_then(|start| start.number("val"))
            {
                list.levels[depth(change)].start = start;
                list.restarts = Some(depth(change));
            }
        }
        Some((instance.attribute("numId")?.to_owned(), list))
    };
    let paid = |(id, list): (String, List)| allowance.spend(list.text_bytes()).map(|()| (id, list));
    numbering.all("num").into_iter().filter_map(list).map(paid).collect()
}

fn level(element: &Element) -> Level {
    Level {
        numeral: match element.value(&["numFmt"]).unwrap_or_default() {
            "bullet" => Numeral::Bullet,
            "none" => Numeral::None,
            "decimalZero" => Numeral::TwoDigits,
            "lowerLetter" => Numeral::LowerLetter,
            "upperLetter" => Numeral::UpperLetter,
            "lowerRoman" => Numeral::LowerRoman,
            "upperRoman" => Numeral::UpperRoman,
            _ => Numeral::Decimal,
        },
        start: element.child("start").and_then(|start| start.number("val")).unwrap_or(0),
        pattern: element.value(&["lvlText"]).unwrap_or_default().to_owned(),
        is_legal: is_on(element, &["isLgl"]),
    }
}

fn is_on(element: &Element, path: &[&str]) -> bool {
    element
        .at(path)
        .is_some_and(|flag| !matches!(flag.attribute("val"), Some("0" | "false" | "off")))
}

/// The cells of each row, with their columns. Word marks each cell that goes on with the one above,
/// so heights are counted from the bottom.
fn placed_cells<'a>(rows: &[&'a Element]) -> Vec<Vec<(usize, &'a Element, Traits)>> {
    let count =
        |element: &Element, path: [&str; 2]| Some(element.at(&path)?.number("val")?.min(64));
    let mut merged_below = HashMap::new();
    let mut placed = Vec::with_capacity(rows.len());
    for row in rows.iter().rev() {
        let below = std::mem::take(&mut merged_below);
        let is_header = is_on(row, &["trPr", "tblHeader"]);
        let mut column = count(row, ["trPr", "gridBefore"]).unwrap_or(0);
        let mut cells = Vec::new();
        for cell in row.all("tc") {
            let columns = count(cell, ["tcPr", "gridSpan"]).unwrap_or(1).max(1);
            let rows = 1 + below.get(&column).unwrap_or(&0);
            if cell.at(&["tcPr", "vMerge"]).is_some_and(|it| it.attribute("val") != Some("restart"))
            {
                merged_below.insert(column, rows);
            }
            cells.push((column, cell, Traits { columns, rows, is_header, raw: None }));
            column += columns;
        }
        placed.push(cells);
    }
    placed.reverse();
    placed
}

struct Walk<'a> {
    outline: &'a mut Outline,
    styles: HashMap<&'a str, &'a Element>,
    lists: HashMap<String, List>,
    counters: HashMap<String, Counter>,
    /// The kind and id of each note, in the order of their marks.
    notes: Vec<(String, String)>,
    has_changes: bool,
}

impl Walk<'_> {
    fn children(&mut self, element: &Element) {
        element.children().for_each(|child| self.visit(child));
    }

    fn visit(&mut self, element: &Element) {
        match &*element.name {
            // A note is read for each of its marks, so an element costs a byte even with no text.
            _ if !self.outline.affords(1) => {}
            "p" => {
                self.start_paragraph(element);
                self.children(element);
                self.outline.end();
            }
            "r" if is_on(element, &["rPr", "vanish"]) => {}
            "t" => self.outline.text(&element.text()),
            "r" if element.value(&["rPr", "vertAlign"]) == Some("superscript")
                && element.child("t").is_some() =>
            {
                let text: String = element.all("t").iter().map(|text| text.text()).collect();
                self.outline.text(&text.chars().map(writing::superscript).collect::<String>());
            }
            // Text that is struck out but not deleted must not read as if it stood.
            "r" if is_on(element, &["rPr", "strike"]) && element.child("t").is_some() => {
                let outer = self.outline.set_standing(Some(Standing::Struck));
                self.children(element);
                self.outline.set_standing(outer);
            }
            "tab" | "ptab" => self.outline.text(" "),
            "br" | "cr" => self.outline.line_break(),
            "noBreakHyphen" => self.outline.text("-"),
            "checkBox" => {
                let state = if element.child("checked").is_some() { "checked" } else { "default" };
                self.outline.text(if is_on(element, &[state]) { "[x] " } else { "[ ] " });
            }
            "footnoteReference" | "endnoteReference" => {
                let id = element.attribute("id").unwrap_or_default();
                if self.outline.affords(id.len()) {
                    self.notes.push((element.name.clone(), id.into()));
                }
                self.outline.text(&format!("[{}]", self.notes.len()));
            }
            "tbl" => self.table(element),
            "blip" | "imagedata" => self.outline.picture(),
            "del" | "moveFrom" => self.has_changes = true,
            "ins" | "moveTo" => {
                self.has_changes = true;
                self.children(element);
            }
            // The same drawing for older readers, a reading aid over Japanese, and formatting.
            "Fallback" | "rt" | "pPr" | "rPr" => {}
            _ => self.children(element),
        }
    }

    fn table(&mut self, table: &Element) {
        self.outline.start_table();
        let rows = table.all("tr");
        for (row, cells) in rows.iter().zip(placed_cells(&rows)) {
            row.child("trPr").into_iter().for_each(|properties| self.visit(properties));
            let mut next = 0;
            for (column, cell, traits) in cells {
                (next..column).for_each(|_| self.outline.start_cell());
                next = column + 1;
                self.outline.start_cell_with(traits);
                self.visit(cell);
            }
            self.outline.end_row();
        }
        self.outline.end_table();
    }

    fn aside(&mut self, kind: Kind, marker: &str, note: Option<&Element>) -> Result<()> {
        self.outline.start(kind);
        self.outline.set_marker(marker);
        for paragraph in note.map(|note| note.all("p")).unwrap_or_default() {
            self.children(paragraph);
            self.outline.text(" ");
        }
        self.outline.end();
        self.outline.allowance().check()
    }

    fn start_paragraph(&mut self, paragraph: &Element) {
        let style_id = paragraph.value(&["pPr", "pStyle"]);
        let style = |id: Option<&str>| self.styles.get(id?).copied();
        let styles = std::iter::successors(style(style_id), |last| style(last.value(&["basedOn"])));
        let chain: Vec<&Element> =
            [paragraph].into_iter().chain(styles.take(LONGEST_STYLE_CHAIN)).collect();
        let property = |path: &[&str]| chain.iter().find_map(|element| element.value(path));

        let name = property(&["name"]).or(style_id).unwrap_or_default().to_lowercase();
        let level = match property(&["pPr", "outlineLvl"]) {
            Some(depth) => depth.parse::<u8>().ok().filter(|&depth| depth < 9).map(|it| it + 1),
            None if name == "title" => Some(1),
            None => name.strip_prefix("heading").map(|level| level.trim().parse().unwrap_or(1)),
        };
        let is_deleted = paragraph.at(&["pPr", "rPr", "del"]).is_some();
        let list = property(&["pPr", "numPr", "numId"]).and_then(|id| self.lists.get_mut(id));
        let marker = list.filter(|_| !is_deleted).map(|list| {
            let of_style = list.styles.iter().find(|(style, _)| Some(&**style) == style_id);
            let depth = property(&["pPr", "numPr", "ilvl"]).and_then(|depth| depth.parse().ok());
            let counter = self.counters.entry(list.definition.clone()).or_default();
            if let Some(depth) = list.restarts.take() {
                counter.restart(depth);
            }
            counter.next(&list.levels, depth.or(of_style.map(|(_, depth)| *depth)).unwrap_or(0))
        });
        self.outline.start(match (level, &marker) {
            (Some(level), _) => Kind::Heading(level),
            (None, Some(_)) => Kind::Item,
            (None, None) => Kind::Paragraph,
        });
        self.outline.set_marker(&marker.unwrap_or_default());
    }
}
