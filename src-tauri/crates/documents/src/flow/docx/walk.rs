//! The paragraphs, runs and tables of a Word document, in order.

use std::mem;

use super::{
    cells,
    forms::Field,
    lists::Lists,
    styles::{Paragraph, Styles, is_on, shading},
};
use crate::{
    flow::{
        embedded::{Embedded, Part},
        look::{self, Look, Paint},
        math,
        outline::{Kind, Outline},
        theme::Theme,
        xml::Element,
    },
    symbols::{SymbolFont, UNREAD},
};

pub(super) struct Walk<'a, 'e, 'z, 'r> {
    pub outline: &'e mut Outline,
    pub embedded: Embedded<'e, 'z, 'r>,
    /// The one that is being read.
    pub part: &'a Part,
    pub theme: Theme,
    pub depth: usize,
    styles: Styles<'a>,
    lists: Lists,
    /// That of the page, the cell or the text box.
    pub around: Look,
    paragraph: Paragraph<'a>,
    /// That of the current run.
    pub look: Look,
    /// The mark of each note, in order.
    pub notes: Vec<(&'a Element, Look)>,
    /// Drawings wait for the end of their paragraph, so that they cut no sentence.
    drawings: Vec<(&'a Element, Look)>,
    pub fields: Vec<Field>,
    /// The state of the tick box that the text stands for.
    tick: Option<bool>,
    inserter: Option<&'a str>,
    deleter: Option<&'a str>,
    /// The last paragraph's end was deleted, so the next goes on with it.
    goes_on: bool,
}

impl<'a, 'e, 'z, 'r> Walk<'a, 'e, 'z, 'r> {
    pub fn new(
        outline: &'e mut Outline,
        embedded: Embedded<'e, 'z, 'r>,
        part: &'a Part,
        (styles, lists, theme): (Styles<'a>, Lists, Theme),
        depth: usize,
    ) -> Self {
        Self {
            outline,
            embedded,
            part,
            theme,
            depth,
            styles,
            lists,
            around: Look::default(),
            paragraph: Paragraph::default(),
            look: Look::default(),
            notes: Vec::new(),
            drawings: Vec::new(),
            fields: Vec::new(),
            tick: None,
            inserter: None,
            deleter: None,
            goes_on: false,
        }
    }

    pub fn children(&mut self, element: &'a Element) {
        element.children().for_each(|child| self.visit(child));
    }

    pub fn visit(&mut self, element: &'a Element) {
        let author = || Some(element.attribute("author").unwrap_or_default());
        match &*element.name {
            // A chunk is read wherever it is named, so an element costs a byte even with no text.
            _ if !self.outline.affords(1) => {}
            "p" => self.paragraph(element),
            "tbl" => self.table(element),
            "r" => {
                let look = self.look_of(element);
                let outer = mem::replace(&mut self.look, look);
                self.children(element);
                self.look = outer;
            }
            "del" | "moveFrom" => self.changed(element, self.inserter, author()),
            "ins" | "moveTo" => self.changed(element, author(), self.deleter),
            "sdt" => {
                let is_ticked =
                    element.at(&["sdtPr", "checkbox"]).map(|it| is_on(it, &["checked"]));
                let outer = mem::replace(&mut self.tick, is_ticked);
                self.children(element);
                self.tick = outer;
            }
            "oMathPara" => {
                for equation in element.children() {
                    self.visit(equation);
                    self.outline.line_break();
                }
            }
            "fldSimple" => {
                self.start_field(element.attribute("instr").unwrap_or_default(), None);
                self.children(element);
                self.end_field();
            }
            // The same drawing for older readers, a reading aid over Japanese, and formatting.
            "Fallback" | "rt" | "pPr" | "rPr" | "sdtPr" | "sectPr" => {}
            _ if self.leaf(element) => {}
            _ => self.children(element),
        }
    }

    /// Reads an element that holds no paragraph or run, and tells whether it is one.
    fn leaf(&mut self, element: &'a Element) -> bool {
        let is_deleted = self.deleter.is_some();
        match &*element.name {
            "t" | "delText" => self.write(&element.text(), self.look),
            "sym" | "symEx" => self.write(&symbol(element), Look { font: None, ..self.look }),
            "br" | "cr" if !is_deleted => self.outline.line_break(),
            "tab" | "ptab" | "br" | "cr" => self.write(" ", self.look.as_mark()),
            "noBreakHyphen" => self.write("-", self.look),
            "oMath" => self.equation(element),
            "footnoteReference" | "endnoteReference" | "fldChar" | "instrText" | "drawing"
            | "pict" | "object"
                if is_deleted => {}
            "fldChar" => match element.attribute("fldCharType") {
                Some("begin") => self.start_field("", element.child("ffData")),
                Some("end") => self.end_field(),
                _ => {}
            },
            "instrText" => self.instruct(&element.text()),
            "footnoteReference" | "endnoteReference" => {
                self.notes.push((element, self.look));
                self.write(&format!("[{}]", self.notes.len()), self.look.as_mark());
            }
            "drawing" | "pict" | "object" | "contentPart" => {
                // An equation of the old editor leaves a hole in its sentence.
                let kind = element.child("OLEObject").and_then(|it| it.attribute("ProgID"));
                if kind.is_some_and(|kind| kind.starts_with("Equation")) {
                    self.write(&UNREAD.to_string(), self.look.as_mark());
                }
                self.drawings.push((element, self.look));
            }
            "altChunk" => self.chunk(element),
            _ => return false,
        }
        true
    }

    fn look_of(&self, run: &Element) -> Look {
        // A run of an equation has properties of two kinds under this name, and Word's come last.
        let properties = run.children().take(2).filter(|child| child.name == "rPr").last();
        self.styles.run(properties, &self.paragraph, self.around)
    }

    pub fn write(&mut self, text: &str, look: Look) {
        if let Some(author) = self.deleter {
            return self.outline.deleted(text, &look, author);
        }
        if let Some(field) = self.fields.last_mut() {
            field.has_result |= !text.trim().is_empty();
        }
        // A tick box may be drawn by any character of any font.
        match self
            .tick
            .filter(|_| text.trim().chars().count() == 1 && !text.contains(['☐', '☑', '☒']))
        {
            Some(is_ticked) => self.outline.run(look::tick(is_ticked), &look.as_mark()),
            None => self.outline.run(text, &look),
        }
    }

    fn changed(
        &mut self,
        change: &'a Element,
        inserter: Option<&'a str>,
        deleter: Option<&'a str>,
    ) {
        let outer = (self.inserter, self.deleter);
        (self.inserter, self.deleter) = (inserter, deleter);
        self.outline.set_inserter(inserter);
        self.children(change);
        (self.inserter, self.deleter) = outer;
        self.outline.set_inserter(self.inserter);
    }

    /// It is struck, hidden or blacked out only as a whole. Otherwise such runs are left out of it.
    fn equation(&mut self, equation: &Element) {
        let looks = Vec::from_iter(equation.all("r").into_iter().map(|run| self.look_of(run)));
        let is_live = looks.iter().any(Look::is_live);
        let shown = |run: &Element| {
            let parts = run.children().map(|part| match &*part.name {
                "t" => part.text(),
                "sym" => symbol(part),
                "ins" => part.all("t").into_iter().map(Element::text).collect(),
                _ => String::new(),
            });
            if is_live && !self.look_of(run).is_live() { " ".into() } else { parts.collect() }
        };
        let text = math::office(equation, &shown);
        let redacted = looks.iter().copied().find(Look::is_redacted);
        let look = if is_live {
            Look::default()
        } else {
            redacted.or(looks.first().copied()).unwrap_or_default()
        };
        match self.deleter {
            Some(author) => self.outline.deleted(&text, &look.as_mark(), author),
            None => self.outline.run_apart(&text, &look),
        }
        if redacted.is_some() {
            self.outline.redacted(&text);
        }
    }

    fn paragraph(&mut self, element: &'a Element) {
        let mark = element.at(&["pPr", "rPr"]);
        let deletion = mark.and_then(|mark| mark.child("del").or(mark.child("moveFrom")));
        let deleter =
            deletion.map(|it| it.attribute("author").unwrap_or_default()).or(self.deleter);
        if !mem::take(&mut self.goes_on) {
            self.outline.end();
        }
        let paragraph = self.styles.paragraph(element);
        // Word gives no number to a paragraph that is hidden with its mark.
        let hides =
            |properties| self.styles.run(properties, &paragraph, self.around).hidden == Some(true);
        let is_hidden = hides(mark) && element.all("r").iter().all(|run| hides(run.child("rPr")));
        if deleter.is_none() {
            let style = element.value(&["pPr", "pStyle"]);
            let depth = paragraph.list_depth.and_then(|depth| depth.parse().ok());
            let list = paragraph.list.filter(|_| !is_hidden);
            let marker = list.and_then(|id| self.lists.next(id, depth, style));
            self.outline.set_kind(match (heading_level(&paragraph, style), &marker) {
                (Some(level), _) => Kind::Heading(level),
                (None, Some(_)) => Kind::Item,
                (None, None) => Kind::Paragraph,
            });
            self.outline.set_marker(&marker.unwrap_or_default());
        }
        self.runs(element, paragraph);
        match deleter {
            Some(author) => {
                self.outline.deleted("\n", &Look::default(), author);
                self.goes_on = true;
            }
            None => self.end_paragraph(),
        }
    }

    fn runs(&mut self, element: &'a Element, paragraph: Paragraph<'a>) {
        let look = self.styles.run(None, &paragraph, self.around);
        let outer =
            (mem::replace(&mut self.paragraph, paragraph), mem::replace(&mut self.look, look));
        self.children(element);
        (self.paragraph, self.look) = outer;
    }

    pub fn end_paragraph(&mut self) {
        self.goes_on = false;
        self.outline.end();
        for (drawing, look) in mem::take(&mut self.drawings) {
            self.drawing(drawing, look);
        }
    }

    fn table(&mut self, table: &'a Element) {
        self.end_paragraph();
        self.outline.start_table();
        let outer = (self.around, self.deleter);
        let of_table = self.styles.table(table).inside(self.around);
        let rows = table.all("tr");
        for (row, cells) in rows.iter().zip(cells::placed(&rows)) {
            let deletion = row.at(&["trPr", "del"]);
            self.deleter =
                deletion.map(|it| it.attribute("author").unwrap_or_default()).or(outer.1);
            let of_row = Look { ground: row.child("tblPrEx").and_then(shading), ..Look::default() };
            let mut next = 0;
            for (column, cell, traits) in cells {
                (next..column).for_each(|_| self.outline.start_cell());
                next = column + 1;
                self.outline.start_cell_with(traits);
                let own = Look { ground: cell.child("tcPr").and_then(shading), ..Look::default() };
                self.around = own.inside(of_row.inside(of_table));
                self.children(cell);
                self.end_paragraph();
            }
            self.outline.end_row();
        }
        (self.around, self.deleter) = outer;
        self.outline.end_table();
    }

    /// A note or a comment, as one block. A note is read for each of its marks, and pays each time.
    pub fn aside(&mut self, kind: Kind, marker: &str, note: &'a Element, paper: Paint) {
        self.outline.affords(note.size());
        self.around = Look::on(paper);
        self.outline.start(kind);
        self.outline.set_marker(marker);
        for paragraph in note.all("p") {
            self.runs(paragraph, self.styles.paragraph(paragraph));
            self.outline.text(" ");
        }
        self.end_paragraph();
    }
}

fn heading_level(paragraph: &Paragraph, style_id: Option<&str>) -> Option<u8> {
    let name = paragraph.style_name.or(style_id).unwrap_or_default();
    let name = name[..name.floor_char_boundary(16)].to_lowercase();
    match paragraph.outline_level {
        Some(depth) => depth.parse::<u8>().ok().filter(|&depth| depth < 9).map(|it| it + 1),
        None if name == "title" => Some(1),
        None => name.strip_prefix("heading").map(|level| level.trim().parse().unwrap_or(1)),
    }
}

fn symbol(element: &Element) -> String {
    let code = element.attribute("char").and_then(|code| u32::from_str_radix(code, 16).ok());
    let stored = code.and_then(char::from_u32).unwrap_or(UNREAD);
    let font = element.attribute("font").and_then(SymbolFont::named);
    font.map_or(stored, |font| font.shows(stored)).into()
}
