//! Rich Text Format.

mod characters;
mod inserts;
mod rows;
mod tables;
mod tree;
pub(super) mod woven;

use std::{collections::HashSet, mem};

use characters::{character_set, code_page, control_word, symbol};
use rows::Row;
use tables::{Decoder, Tables};
use tree::Node;

use super::{
    Result,
    look::{Look, Paint, Shift},
    numbering,
    outline::{Kind, Outline, Traits},
};
use crate::{extract::Reading, symbols::SymbolFont};

/// Groups that hold settings or a copy for older readers, although they are not marked with `\*`.
const UNSEEN: &[&str] = &[
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "nonshppict",
    "objdata",
    "fldinst",
    "listtable",
    "revtbl",
    "sp",
    "shprslt",
    "tc",
    "xe",
    "nonesttables",
    "mmathPict",
];
const MARGINS: &[&str] =
    &["header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf"];

/// Whether the rest of the group is no part of the story that it stands in.
fn is_apart(word: &str) -> bool {
    UNSEEN.contains(&word)
        || MARGINS.contains(&word)
        || matches!(word, "footnote" | "shp" | "object")
}

pub(super) fn read(bytes: &[u8], outline: &mut Outline, reading: &mut Reading) -> Result<()> {
    let document = tree::parse(bytes)?;
    let tables = Tables::new(&document);
    let mut walk = Walk {
        outline,
        reading,
        decoder: tables.decoder(),
        tables: &tables,
        state: State::default(),
        story: Story::default(),
        margins: Vec::new(),
        comments: Vec::new(),
        commenter: String::new(),
        has_first_page: false,
        has_facing_pages: false,
        ink: 0,
    };
    let paper = inserts::paper(&document, &tables);
    walk.story(&document, paper);

    let heading = walk.outline.start_appendix("Comments");
    for (author, comment) in mem::take(&mut walk.comments) {
        walk.outline.start(Kind::Comment);
        walk.outline
            .set_marker(&format!("{}:", if author.is_empty() { "Comment" } else { &author }));
        walk.state = State { in_note: true, ..State::default() };
        walk.group(comment);
    }
    walk.outline.end_appendix(heading);

    // A letterhead or a "Draft" mark is text that the user sees. A bare page number is not.
    let mut seen = HashSet::new();
    let heading = walk.outline.start_appendix("Headers and footers");
    for (kind, margin) in mem::take(&mut walk.margins) {
        let is_shown = (!kind.ends_with('f') || walk.has_first_page)
            && (!kind.ends_with('l') || walk.has_facing_pages);
        let shapes = tree::all(margin, "shpinst").into_iter().map(|it| tables.text(it));
        let words = tables.text(margin) + &String::from_iter(shapes);
        if is_shown && words.contains(char::is_alphabetic) && seen.insert(words) {
            walk.story(margin, paper);
        }
    }
    walk.outline.end_appendix(heading);
    Ok(())
}

/// What a group inherits from the one around it.
#[derive(Clone, Copy, Default)]
struct State {
    letters: Letters,
    paragraph_style: Look,
    paragraph_shading: Option<Paint>,
    in_note: bool,
    in_marker: bool,
}

/// What `\plain` resets.
#[derive(Clone, Copy, Default)]
struct Letters {
    look: Look,
    style: Look,
    is_doubly_struck: bool,
    highlight: Option<Paint>,
    font: Option<i32>,
    is_inserted: bool,
    is_deleted: bool,
    inserter: Option<i32>,
    deleter: Option<i32>,
}

/// The body, a header or a text box. Each has tables of its own.
#[derive(Default)]
struct Story<'a> {
    paper: Option<Paint>,
    outer_tables: usize,
    rows: Vec<Row>,
    /// The index of the current row, and of its next cell.
    row: usize,
    cell: usize,
    /// How many of the row's columns have been started.
    column: usize,
    in_table: bool,
    cell_is_open: bool,
    in_heading: bool,
    /// Pictures and shapes wait for the end of their paragraph, each with whether it is hidden.
    drawings: Vec<(&'a str, &'a [Node<'a>], bool)>,
}

struct Walk<'a, 'e, 'r> {
    outline: &'e mut Outline,
    reading: &'e mut Reading<'r>,
    tables: &'a Tables,
    decoder: Decoder,
    state: State,
    story: Story<'a>,
    margins: Vec<(&'a str, &'a [Node<'a>])>,
    comments: Vec<(String, &'a [Node<'a>])>,
    commenter: String,
    has_first_page: bool,
    has_facing_pages: bool,
    /// How many runs have shown something.
    ink: usize,
}

impl<'a> Walk<'a, '_, '_> {
    fn story(&mut self, nodes: &'a [Node<'a>], paper: Paint) {
        let (rows, outer_tables) = (rows::of(nodes), self.outline.open_tables());
        let story = Story { paper: Some(paper), outer_tables, rows, ..Story::default() };
        let outer = (mem::replace(&mut self.story, story), mem::take(&mut self.state));
        self.group(nodes);
        self.end_paragraph();
        if self.outline.open_tables() > outer_tables {
            self.outline.end_table();
        }
        (self.story, self.state) = outer;
    }

    fn group(&mut self, nodes: &'a [Node<'a>]) {
        self.flush();
        let outer = (self.state, self.decoder.fallback_length);
        let mut is_optional = false;
        for (at, node) in nodes.iter().enumerate() {
            self.decoder.font = self.tables.font(self.state.letters.font);
            match node {
                _ if self.decoder.add(node) => {}
                Node::Group(inner) => self.group(inner),
                Node::Word("*", _) => is_optional = true,
                Node::Word(word, number) => {
                    self.flush();
                    if self.insert(word, &nodes[at + 1..]) || is_optional || UNSEEN.contains(word) {
                        break;
                    } else if !self.format(word, *number) {
                        self.control(word, *number);
                    }
                }
                _ => {}
            }
        }
        self.flush();
        (self.state, self.decoder.fallback_length) = outer;
        self.decoder.to_skip = 0;
    }

    fn flush(&mut self) {
        let text = self.decoder.take();
        if text.is_empty() {
            return;
        }
        let font = self.decoder.font.symbols;
        if self.state.in_marker && font.is_some() && text.trim().chars().count() == 1 {
            self.write(numbering::bullet(text.trim(), font), None);
            self.write(" ", None);
        } else {
            self.write(&text, font);
        }
    }

    fn look(&self) -> Look {
        let State { letters, paragraph_style, paragraph_shading, .. } = self.state;
        let Story { paper, rows, row, cell, in_table, .. } = &self.story;
        let cell = rows.get(*row).and_then(|row| row.cells.get(*cell)).filter(|_| *in_table);
        let of_cell = cell.and_then(|it| {
            if it.has_pattern { Some(Paint::Unknown) } else { self.tables.colour(it.shading) }
        });
        let ground = paragraph_shading.or(of_cell).or(*paper);
        let around = Look { ground, ..letters.style.or(paragraph_style) };
        let mut look = letters.look.inside(around);
        if letters.is_doubly_struck {
            look.struck = Some(true);
        }
        if letters.highlight.is_some() {
            // Automatic ink turns white on dark shading, and stays black under a highlight.
            let is_on_dark = look.ground.is_some_and(Paint::is_dark);
            look.ink = look.ink.or((!is_on_dark).then_some(Paint::BLACK));
            look.ground = letters.highlight;
        }
        look
    }

    fn write(&mut self, text: &str, font: Option<SymbolFont>) {
        self.enter_cell();
        self.ink += usize::from(!text.trim().is_empty());
        let (look, letters) = (Look { font: Some(font), ..self.look() }, self.state.letters);
        if letters.is_deleted {
            return self.outline.deleted(text, &look, self.tables.author(letters.deleter));
        }
        self.outline
            .set_inserter(letters.is_inserted.then(|| self.tables.author(letters.inserter)));
        self.outline.run(text, &look);
    }

    /// RTF has no mark for a table's start or end: each paragraph says whether it is in one.
    fn enter_cell(&mut self) {
        let story = &mut self.story;
        match (story.in_table, self.outline.open_tables() > story.outer_tables) {
            _ if self.state.in_note => return,
            (true, false) => self.outline.start_table(),
            (false, true) if !story.cell_is_open => self.outline.end_table(),
            _ => {}
        }
        if story.in_table && !mem::replace(&mut story.cell_is_open, true) {
            let row = story.rows.get(story.row);
            let cell = row.and_then(|row| row.cells.get(story.cell)).copied().unwrap_or_default();
            (story.column..cell.column).for_each(|_| self.outline.start_cell());
            story.column = story.column.max(cell.column) + 1;
            self.outline.start_cell_with(Traits {
                columns: cell.columns,
                rows: cell.rows,
                is_header: row.is_some_and(|row| row.is_header),
                ..Traits::default()
            });
        }
    }

    fn end_paragraph(&mut self) {
        self.outline.end();
        self.story.in_heading = false;
        self.outline.set_inserter(None);
        for (kind, nodes, is_hidden) in mem::take(&mut self.story.drawings) {
            let outer = self.outline.hide_if(is_hidden);
            self.drawing(kind, nodes);
            self.outline.set_standing(outer);
        }
    }

    /// Applies a word that says how letters look, and tells whether it is one.
    fn format(&mut self, word: &str, number: Option<i32>) -> bool {
        let (on, colour) = (number != Some(0), self.tables.colour(number));
        let half_points = number.unwrap_or(6) as f32 / 2.0;
        let letters = &mut self.state.letters;
        match word {
            "plain" => *letters = Letters::default(),
            "f" => letters.font = number,
            "cs" => letters.style = self.tables.style(number),
            "s" => self.state.paragraph_style = self.tables.style(number),
            "strike" => letters.look.struck = Some(on),
            "striked" => letters.is_doubly_struck = on,
            "v" => letters.look.hidden = Some(on),
            "fs" => letters.look.set_size(number.filter(|_| on).unwrap_or(24) as f32 / 2.0),
            "super" if on => letters.look.shift = Some(Shift::Raised),
            "sub" if on => letters.look.shift = Some(Shift::Lowered),
            "super" | "sub" | "nosupersub" => letters.look.shift = None,
            "up" => letters.look.rise = Some(half_points),
            "dn" => letters.look.rise = Some(-half_points),
            "cf" => letters.look.ink = colour,
            "cb" | "chcbpat" if letters.look.ground != Some(Paint::Unknown) => {
                letters.look.ground = colour
            }
            "highlight" => letters.highlight = colour.filter(|_| on),
            "cbpat" if self.state.paragraph_shading != Some(Paint::Unknown) => {
                self.state.paragraph_shading = colour
            }
            "shading" if on => self.state.paragraph_shading = Some(Paint::Unknown),
            "chshdng" if on => letters.look.ground = Some(Paint::Unknown),
            // The cells of a table inside another are read as text, without their shading.
            "itap" if number > Some(1) => self.state.paragraph_shading = Some(Paint::Unknown),
            "revised" | "mvt" => letters.is_inserted = on,
            "deleted" | "mvf" => letters.is_deleted = on,
            "revauth" | "mvauth" => letters.inserter = number,
            "revauthdel" => letters.deleter = number,
            _ => return false,
        }
        true
    }

    fn control(&mut self, word: &str, number: Option<i32>) {
        match word {
            "titlepg" => self.has_first_page = true,
            "facingp" => self.has_facing_pages = true,
            "par" | "line" if self.state.in_note || self.state.letters.is_deleted => {
                self.write(" ", None)
            }
            "pard" => {
                (self.state.paragraph_style, self.state.paragraph_shading) = Default::default();
                self.story.in_table &= self.state.in_note;
            }
            _ if self.state.in_note => {}
            "intbl" => self.story.in_table = number != Some(0),
            "outlinelevel" if number < Some(9) => {
                self.story.in_heading = true;
                self.outline.set_kind(Kind::Heading(1 + number.unwrap_or(0).max(0) as u8));
            }
            "listtext" | "pntext" => {
                if !self.story.in_heading {
                    self.outline.set_kind(Kind::Item);
                }
                self.state.in_marker = true;
            }
            "par" | "sect" | "page" | "nestrow" => self.end_paragraph(),
            "line" => self.outline.line_break(),
            "cell" => {
                self.story.in_table = true;
                self.enter_cell();
                self.end_paragraph();
                self.story.cell_is_open = false;
                self.story.cell += 1;
            }
            "row" => {
                let story = &mut self.story;
                if self.outline.open_tables() > story.outer_tables {
                    self.outline.end_row();
                }
                (story.row, story.cell, story.column, story.cell_is_open) =
                    (story.row + 1, 0, 0, false);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
