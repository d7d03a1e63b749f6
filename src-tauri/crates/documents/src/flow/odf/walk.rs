//! The paragraphs, lists and tables of an OpenDocument file, in order.

use std::{collections::HashMap, mem};

use super::{
    changes,
    drawings::{self, Object},
    forms,
    lists::Lists,
    styles::Styles,
};
use crate::flow::{
    embedded::Embedded,
    look::{Look, Paint},
    numbering::LEVELS,
    outline::{Kind, Outline, Traits},
    xml::{Element, Node},
};

pub(super) struct Walk<'a, 'e, 'z, 'r> {
    pub outline: &'e mut Outline,
    pub embedded: Embedded<'e, 'z, 'r>,
    pub styles: &'a Styles<'a>,
    pub lists: Lists<'a>,
    pub look: Look,
    pub changes: HashMap<&'a str, &'a Element>,
    /// Who deleted the text to come.
    pub deleter: Option<String>,
    /// Each with the look of the text in which it is anchored.
    pub drawings: Vec<(&'a Element, Option<Object>, Look)>,
    /// The level that every paragraph has as a heading, as in a slide's title.
    pub heading: Option<u8>,
    controls: HashMap<&'a str, &'a Element>,
    /// Notes and comments, each with its mark and that mark's look.
    notes: Vec<(String, &'a Element, Look)>,
    in_header_rows: bool,
}

impl<'a, 'e, 'z, 'r> Walk<'a, 'e, 'z, 'r> {
    pub fn new(
        outline: &'e mut Outline,
        embedded: Embedded<'e, 'z, 'r>,
        common: &'a Element,
        content: &'a Element,
        styles: &'a Styles<'a>,
    ) -> Self {
        Self {
            outline,
            embedded,
            styles,
            lists: Lists::new(common, content),
            look: Look::default(),
            changes: changes::listed(content),
            deleter: None,
            drawings: Vec::new(),
            heading: None,
            controls: forms::controls(content),
            notes: Vec::new(),
            in_header_rows: false,
        }
    }

    pub fn children(&mut self, element: &'a Element) {
        for node in &element.nodes {
            match node {
                Node::Text(text) => self.write(text),
                Node::Element(child) => self.visit(child),
            }
        }
    }

    fn write(&mut self, text: &str) {
        match &self.deleter {
            Some(author) => self.outline.deleted(text, &self.look, author),
            None => self.outline.run(text, &self.look),
        }
    }

    /// What an element's own style says.
    pub fn look_of(&self, element: &Element) -> Look {
        let family = match &*element.name {
            "span" | "a" => "text",
            "p" | "h" => "paragraph",
            "table" => "table",
            "table-row" => "table-row",
            "table-cell" => "table-cell",
            "section" => "section",
            _ => return Look::default(),
        };
        let look = self.styles.of(element, &[family]).look();
        // A template colours the cells of a slide's table by rules that are not followed here.
        let by_template =
            element.attribute("template-name").or(element.attribute("default-cell-style-name"));
        let unknown = by_template.map(|_| Paint::Unknown);
        look.or(Look { ink: unknown, ground: unknown, ..Look::default() })
    }

    pub fn visit(&mut self, element: &'a Element) {
        // Repeated cells can nest, so an element costs a byte even with no text.
        if self.outline.affords(1) {
            let look = self.look_of(element).inside(self.look);
            let outer =
                (mem::replace(&mut self.look, look), self.outline.hide_if(is_hidden(element)));
            self.read(element);
            self.look = outer.0;
            self.outline.set_standing(outer.1);
        }
    }

    fn read(&mut self, element: &'a Element) {
        match &*element.name {
            "h" | "p" => self.paragraph(element),
            "list" => {
                self.lists.start(element);
                self.children(element);
                self.lists.open.pop();
            }
            // An item that holds only a deeper list has no number of its own.
            "list-item" if element.children().next().is_some_and(|first| first.name != "list") => {
                let marker = self.lists.count_item(element);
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
            "table-cell" | "covered-table-cell" => self.cell(element),
            _ if self.leaf(element) => {}
            _ => self.children(element),
        }
    }

    /// Reads an element whose content is not read in its place, and tells whether it is one.
    fn leaf(&mut self, element: &'a Element) -> bool {
        match &*element.name {
            "s" | "tab" => self.write(" "),
            "line-break" => self.outline.line_break(),
            "change" | "change-start" | "change-end" => self.change(element),
            "note" | "annotation" | "frame" if self.deleter.is_some() => {}
            "note" => {
                let number = element.child("note-citation").map(Element::text).unwrap_or_default();
                let mark = format!("[{number}]");
                self.outline.run(&mark, &self.look.as_mark());
                self.notes.extend(element.child("note-body").map(|body| (mark, body, self.look)));
            }
            "annotation" => {
                let author = element.child("creator").map_or("Comment".into(), Element::text);
                if self.outline.affords(author.len()) {
                    self.notes.push((format!("{author}:"), element, Look::default()));
                }
            }
            "control" => {
                let control = element.attribute("control").and_then(|id| self.controls.get(id));
                let shown = control.map(|control| forms::control(control)).unwrap_or_default();
                self.outline.run(&format!(" {shown} "), &self.look.as_mark());
            }
            "fieldmark" => {
                self.outline.run_apart(forms::fieldmark(element).unwrap_or_default(), &self.look);
            }
            "hidden-text" if element.nodes.is_empty() => {
                self.write(element.attribute("string-value").unwrap_or_default());
            }
            _ if drawings::is_shape(element) => self.anchor(element),
            "g" | "line" | "polyline" | "connector" => self.anchor(element),
            "desc" | "tracked-changes" | "forms" | "number" | "binary-data" | "ruby-text" => {}
            name if name.ends_with("-source") => {}
            _ => return false,
        }
        true
    }

    fn paragraph(&mut self, paragraph: &'a Element) {
        self.outline.part();
        if let Some(level) = self.heading {
            self.outline.start(Kind::Heading(level));
        } else if paragraph.name == "h" {
            let level = paragraph.number("outline-level").unwrap_or(1).clamp(1, LEVELS);
            self.outline.set_kind(Kind::Heading(level as u8));
            if self.lists.open.is_empty() && paragraph.attribute("is-list-header") != Some("true") {
                self.outline.set_marker(&self.lists.count_heading(level - 1).unwrap_or_default());
            }
        }
        self.children(paragraph);
        self.end_paragraph();
    }

    pub fn end_paragraph(&mut self) {
        self.outline.end();
        for (shape, object, look) in mem::take(&mut self.drawings) {
            self.floating(shape, object, look);
        }
    }

    fn cell(&mut self, cell: &'a Element) {
        for _ in 0..cell.number("number-columns-repeated").unwrap_or(1).min(64) {
            self.outline.start_cell_with(Traits {
                columns: cell.number("number-columns-spanned").unwrap_or(1).min(64),
                rows: cell.number("number-rows-spanned").unwrap_or(1),
                is_header: self.in_header_rows,
                ..Traits::default()
            });
            // A cell that another has been merged over may keep its old text, unseen.
            if cell.name == "table-cell" {
                self.children(cell);
            }
        }
    }

    pub fn read_notes(&mut self) {
        for (mark, body, of_mark) in mem::take(&mut self.notes) {
            // A note is struck or hidden with its mark.
            let is_hidden = self.outline.is_hidden();
            let outer = self.outline.set_standing(of_mark.standing());
            self.outline.hide_if(is_hidden);
            self.look = Look::on(Paint::Unknown);
            if body.name == "annotation" {
                self.outline.start(Kind::Comment);
                self.outline.set_marker(&mark);
                for paragraph in body.all("p") {
                    self.children(paragraph);
                    self.outline.line_break();
                }
            } else {
                self.outline.start_item(&mark);
                self.children(body);
            }
            self.end_paragraph();
            self.outline.set_standing(outer);
        }
    }
}

/// Where a condition hides something, the file also says how that came out.
fn is_hidden(element: &Element) -> bool {
    let says_so = |it: &Element| it.attribute("is-hidden") == Some("true");
    match &*element.name {
        "section" => element.attribute("display") == Some("none") || says_so(element),
        "hidden-text" => says_so(element),
        "p" | "h" => element.children().any(|it| it.name == "hidden-paragraph" && says_so(it)),
        "variable-set" | "user-field-get" => element.attribute("display") == Some("none"),
        _ => false,
    }
}
