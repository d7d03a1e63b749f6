//! OpenDocument text.

use std::collections::HashMap;

use super::{
    Result,
    archive::Archive,
    numbering::{Counter, LEVELS, Level, Levels, Numeral},
    outline::{Kind, Outline, Traits},
    xml::{Element, Node},
};
use crate::DocumentError;

/// The name under which the numbers of headings are kept. No list style has an empty one.
const HEADINGS: &str = "";

pub(super) fn read(archive: &mut Archive, outline: &mut Outline) -> Result<()> {
    if !archive.optional_xml("META-INF/manifest.xml")?.all("encryption-data").is_empty() {
        return Err(DocumentError::Protected);
    }
    let (content, styles) = (archive.xml("content.xml")?, archive.optional_xml("styles.xml")?);
    let lists = [&styles, &content].into_iter().flat_map(|part| part.all("list-style"));
    let mut lists: HashMap<_, _> =
        lists.filter_map(|style| Some((style.attribute("name")?, levels(style)))).collect();
    lists.extend(styles.all("outline-style").first().map(|style| (HEADINGS, levels(style))));

    let mut walk = Walk {
        outline,
        lists,
        counters: HashMap::new(),
        open_lists: Vec::new(),
        notes: Vec::new(),
        in_header_rows: false,
    };
    walk.children(content.child("body").ok_or_else(|| archive.damaged())?);
    let notes = std::mem::take(&mut walk.notes);
    if !notes.is_empty() {
        walk.outline.block(Kind::Heading(1), "Notes");
    }
    for (mark, body) in notes {
        if body.name == "annotation" {
            walk.outline.start(Kind::Comment);
            walk.outline.set_marker(&mark);
            for paragraph in body.all("p") {
                walk.children(paragraph);
                walk.outline.line_break();
            }
        } else {
            walk.outline.start_item(&mark);
            walk.children(body);
        }
    }
    Ok(())
}

fn levels(style: &Element) -> Levels {
    let mut levels = Levels::default();
    for element in style.children() {
        let number = element.number("level").unwrap_or(1).clamp(1, LEVELS);
        let shown = element.number("display-levels").unwrap_or(1).clamp(1, number);
        let numbers: Vec<_> =
            (number + 1 - shown..=number).map(|level| format!("%{level}")).collect();
        let [prefix, suffix] =
            ["num-prefix", "num-suffix"].map(|name| element.attribute(name).unwrap_or_default());
        levels[number - 1] = Level {
            numeral: match element.attribute("num-format") {
                None if style.name == "list-style" => Numeral::Bullet,
                one => Numeral::like(one.unwrap_or_default()),
            },
            start: element.number("start-value").unwrap_or(1),
            pattern: format!("{prefix}{}{suffix}", numbers.join(".")),
            is_legal: false,
        };
    }
    levels
}

struct Walk<'a> {
    outline: &'a mut Outline,
    lists: HashMap<&'a str, Levels>,
    counters: HashMap<&'a str, Counter>,
    /// The style of each open list.
    open_lists: Vec<Option<&'a str>>,
    notes: Vec<(String, &'a Element)>,
    in_header_rows: bool,
}

impl<'a> Walk<'a> {
    fn children(&mut self, element: &'a Element) {
        for node in &element.nodes {
            match node {
                Node::Text(text) => self.outline.text(text),
                Node::Element(child) => self.visit(child),
            }
        }
    }

    fn visit(&mut self, element: &'a Element) {
        match &*element.name {
            // Repeated cells can nest, so an element costs a byte even with no text.
            _ if !self.outline.affords(1) => {}
            "h" => {
                self.outline.part();
                let level = element.number("outline-level").unwrap_or(1).clamp(1, LEVELS);
                self.outline.set_kind(Kind::Heading(level as u8));
                if self.open_lists.is_empty() && element.attribute("is-list-header") != Some("true")
                {
                    let marker =
                        self.count(Some(HEADINGS), level - 1).filter(|marker| marker != "•");
                    self.outline.set_marker(&marker.unwrap_or_default());
                }
                self.children(element);
                self.outline.end();
            }
            "p" => {
                self.outline.part();
                self.children(element);
                self.outline.end();
            }
            "list" => {
                let outer = self.open_lists.last().copied().flatten();
                let style = element.attribute("style-name").or(outer);
                let continues = element.attribute("continue-numbering") == Some("true")
                    || element.attribute("continue-list").is_some();
                if let (Some(style), true) = (style, self.open_lists.is_empty() && !continues) {
                    self.counters.remove(style);
                }
                self.open_lists.push(style);
                self.children(element);
                self.open_lists.pop();
            }
            // An item that holds only a deeper list has no number of its own.
            "list-item" if element.children().next().is_some_and(|first| first.name != "list") => {
                let (style, depth) = (
                    self.open_lists.last().copied().flatten(),
                    self.open_lists.len().saturating_sub(1),
                );
                if let Some((style, start)) = style.zip(element.number("start-value")) {
                    self.counters.entry(style).or_default().set_next(depth, start);
                }
                let marker = self.count(style, depth);
                self.outline.start_item(marker.as_deref().unwrap_or("•"));
                self.children(element);
            }
            "table" => {
                self.outline.start_table();
                self.children(element);
                self.outline.end_table();
            }
            "table-header-rows" => {
                self.in_header_rows = true;
                self.children(element);
                self.in_header_rows = false;
            }
            "table-row" => {
                self.children(element);
                self.outline.end_row();
            }
            "table-cell" | "covered-table-cell" => {
                for _ in 0..element.number("number-columns-repeated").unwrap_or(1).min(64) {
                    self.outline.start_cell_with(Traits {
                        columns: element.number("number-columns-spanned").unwrap_or(1).min(64),
                        rows: element.number("number-rows-spanned").unwrap_or(1),
                        is_header: self.in_header_rows,
                        raw: None,
                    });
                    self.children(element);
                }
            }
            "note" => {
                let mark = format!(
                    "[{}]",
                    element.child("note-citation").map(Element::text).unwrap_or_default()
                );
                self.outline.text(&mark);
                self.notes.extend(element.child("note-body").map(|body| (mark, body)));
            }
            "annotation" => {
                let author = element.child("creator").map_or("Comment".into(), Element::text);
                if self.outline.affords(author.len()) {
                    self.notes.push((format!("{author}:"), element));
                }
            }
            "s" | "tab" => self.outline.text(" "),
            "line-break" => self.outline.line_break(),
            "image" => self.outline.picture(),
            "tracked-changes" | "creator" | "number" | "binary-data" | "ruby-text" => {}
            name if name.ends_with("-source") => {}
            _ => self.children(element),
        }
    }

    fn count(&mut self, style: Option<&'a str>, depth: usize) -> Option<String> {
        let levels = self.lists.get(style?)?;
        Some(self.counters.entry(style?).or_default().next(levels, depth))
    }
}
