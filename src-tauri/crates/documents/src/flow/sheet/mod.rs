//! A sheet of any kind of workbook. A reader says what its file holds, and the sheet works out what
//! a person sees of that.

mod area;
mod margins;
mod style;
mod writer;

use std::ops::RangeInclusive;

pub(super) use area::{Area, Place, Region};
pub(super) use margins::printed_lines;
pub(super) use style::{Colour, Font, Piece, Shift, Style};
use style::{Run, Sight};

use super::{Result, number_format, outline::Outline};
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
    runs: Vec<Run>,
    raw: Option<String>,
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
    /// With the colour of its box, if that is known.
    Text(Vec<Piece>, Option<Colour>),
    /// Its titles and the names of its series. Its numbers are those of cells.
    Chart(Vec<String>),
    Picture(Vec<u8>),
    Unread,
}

impl Content {
    pub fn tick_box(is_ticked: bool, label: &str) -> Self {
        let mark = if is_ticked { "[x]" } else { "[ ]" };
        Self::Text(vec![Piece::plain(format!("{mark} {label}"))], None)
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
        let Style { font, fill, format } = style;
        let run = |text: &str| Run::new(text, *font, *fill);
        let each =
            |pieces: &[Piece]| Vec::from_iter(pieces.iter().map(|it| Run::of(it, *font, *fill)));
        let withheld = |run: Run| match run.sight {
            Sight::BlackedOut => run,
            _ => Run { sight: Sight::Withheld, ..run },
        };
        let (runs, number) = match *value {
            Value::Number(number) => match format.number(number) {
                Some((shown, colour)) => {
                    let colour = colour.and_then(|it| Colour::numbered(it, &[])).or(font.colour);
                    (vec![Run::new(&shown, Font { colour, ..*font }, *fill)], Some(number))
                }
                // Many sheets leave their zeros blank only to be easier to read.
                None if number == 0.0 => (Vec::new(), None),
                None => (vec![withheld(run(&number_format::plain(number)))], None),
            },
            Value::Text(pieces) if pieces.iter().all(|it| it.text.is_empty()) => (Vec::new(), None),
            Value::Text(pieces) => match format.around_text() {
                [only] if only.trim().is_empty() => {
                    (each(pieces).into_iter().map(withheld).collect(), None)
                }
                [only] => (vec![run(only)], None),
                [before, after, ..] => {
                    let [before, after] =
                        [before, after].map(|it| (!it.is_empty()).then(|| run(it)));
                    (before.into_iter().chain(each(pieces)).chain(after).collect(), None)
                }
                [] => (each(pieces), None),
            },
            Value::Shown(pieces, number) => (each(pieces), number),
            Value::Withheld(text) => (vec![withheld(run(text))], None),
            Value::Formula(formula) => {
                self.has_uncalculated = true;
                let font = Font { symbols: None, shift: Shift::Level, ..*font };
                (vec![Run::new(&format!("={formula}"), font, *fill)], None)
            }
        };
        let pieces = if let Value::Text(pieces) = value { pieces.len() } else { 0 };
        self.pay(pieces + runs.iter().map(|run| 1 + run.text.len()).sum::<usize>())?;
        if runs.iter().any(|run| !run.text.trim().is_empty()) {
            let raw = number.map(number_format::plain).filter(|raw| *raw != runs[0].text);
            self.cells.push(Cell { place, runs, raw });
        }
        Ok(())
    }
}
