//! A sheet of any kind of workbook. A reader says what its file holds, and the sheet works out what
//! a person sees of that.

mod area;
mod margins;
mod palette;
mod writer;

use std::{ops::RangeInclusive, rc::Rc};

pub(super) use area::{Area, Place, Region};
pub(super) use margins::printed_lines;
pub(super) use palette::numbered_colour;

use super::{
    Result,
    look::{self, Look},
    number_format::{self, Format},
    outline::Outline,
};
use crate::allowance::Allowance;

pub(super) struct Sheet {
    name: String,
    pub is_hidden: bool,
    /// Pays for the cells, which are held back until all that bears on them is known.
    allowance: Allowance,
    cells: Vec<Cell>,
    has_uncalculated: bool,
    pub hidden_rows: Vec<RangeInclusive<usize>>,
    pub hidden_columns: Vec<RangeInclusive<usize>>,
    pub merges: Vec<Area>,
    /// Where a table's style or a background picture lies behind the cells.
    pub painted: Region,
    /// Where conditional formatting may change colours.
    pub recoloured: Region,
    /// Where it may strike out, hide or reformat a value.
    pub restyled: Region,
    /// What black boxes were drawn over.
    pub covered: Vec<Area>,
    pub drawings: Vec<Drawing>,
    pub comments: Vec<Comment>,
    /// The lines of the header and the footer that it is printed with.
    pub margins: Vec<String>,
}

struct Cell {
    place: Place,
    pieces: Vec<Piece>,
    raw: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct Style {
    pub look: Look,
    pub format: Rc<Format>,
}

/// Some text as it is stored. What its look leaves open is its cell's.
#[derive(Clone)]
pub(super) struct Piece {
    pub text: String,
    pub look: Look,
}

impl Piece {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), look: Look::default() }
    }
}

pub(super) enum Value<'a> {
    Number(f64),
    Text(&'a [Piece]),
    /// What no number format changes: a truth, an error, or text that the file has formatted.
    Shown(&'a [Piece], Option<f64>),
    /// What the file says is not shown.
    Withheld(&'a str),
    /// One that has no result, without its "=".
    Formula(&'a str),
}

/// Something that lies on top of the cells.
pub(super) struct Drawing {
    pub content: Content,
    pub is_hidden: bool,
}

pub(super) enum Content {
    /// With the look of its box.
    Text(Vec<Piece>, Look),
    /// Its titles and the names of its series. Its numbers are those of cells.
    Chart(Vec<String>),
    Picture(Vec<u8>),
    Unread,
}

impl Content {
    pub fn tick_box(is_ticked: bool, label: &str) -> Self {
        Self::Text(vec![Piece::plain(look::tick(is_ticked)), Piece::plain(label)], Look::default())
    }
}

pub(super) struct Comment {
    pub place: Place,
    pub author: String,
    pub text: Vec<Piece>,
}

pub(super) fn truth(is_true: bool) -> [Piece; 1] {
    [Piece::plain(if is_true { "TRUE" } else { "FALSE" })]
}

impl Sheet {
    pub fn new(name: &str, is_hidden: bool, outline: &Outline) -> Self {
        Self {
            name: name.to_owned(),
            is_hidden,
            allowance: outline.allowance().clone(),
            cells: Vec::new(),
            has_uncalculated: false,
            hidden_rows: Vec::new(),
            hidden_columns: Vec::new(),
            merges: Vec::new(),
            painted: Region::default(),
            recoloured: Region::default(),
            restyled: Region::default(),
            covered: Vec::new(),
            drawings: Vec::new(),
            comments: Vec::new(),
            margins: Vec::new(),
        }
    }

    /// For what a reader repeats.
    pub fn pay(&mut self, bytes: usize) -> Result<()> {
        self.allowance.spend(bytes)
    }

    pub fn draw(&mut self, content: Content) {
        self.drawings.push(Drawing { content, is_hidden: false });
    }

    pub fn put(&mut self, place: Place, value: &Value, style: &Style) -> Result<()> {
        let Style { mut look, format } = style.clone();
        let one = |text: &str| vec![Piece::plain(text)];
        let (mut is_withheld, mut raw) = (false, None);
        let mut pieces = match *value {
            Value::Number(number) => match format.number(number) {
                Some((shown, colour)) => {
                    look.ink = colour.map(|number| numbered_colour(number, &[])).or(look.ink);
                    raw = Some(number);
                    vec![Piece::plain(shown)]
                }
                // Many sheets leave their zeros blank only to be easier to read.
                None if number == 0.0 => Vec::new(),
                None => {
                    return self.put(place, &Value::Withheld(&number_format::plain(number)), style);
                }
            },
            Value::Text(pieces) => match format.around_text() {
                [only] if only.trim().is_empty() => {
                    is_withheld = true;
                    pieces.to_vec()
                }
                [only] => one(only),
                [before, after, ..] if before.len() + after.len() > 0 => {
                    [&one(before), pieces, &one(after)].concat()
                }
                _ => pieces.to_vec(),
            },
            Value::Shown(pieces, number) => {
                raw = number;
                pieces.to_vec()
            }
            Value::Withheld(text) => {
                is_withheld = true;
                one(text)
            }
            Value::Formula(formula) => {
                self.has_uncalculated = true;
                look = look.as_mark();
                one(&format!("={formula}"))
            }
        };
        self.pay(pieces.iter().map(|piece| 1 + piece.text.len()).sum())?;
        for piece in &mut pieces {
            piece.look = piece.look.inside(look);
            piece.look.hidden = is_withheld.then_some(true).or(piece.look.hidden);
        }
        if pieces.iter().any(|piece| !piece.text.trim().is_empty()) {
            let raw = raw.map(number_format::plain).filter(|raw| *raw != pieces[0].text);
            self.cells.push(Cell { place, pieces, raw });
        }
        Ok(())
    }
}
