//! What lies on top of a sheet's cells: notes, text boxes, shapes, pictures, charts and tick boxes.

use std::{
    collections::{HashMap, HashSet},
    iter, mem,
};

use super::{book::Book, place, records::Record};
use crate::flow::{
    Result,
    binary::Fields,
    look::{Look, Paint},
    office_art::{self, Picture, Shape},
    sheet::{Area, Comment, Content, Drawing, Piece, Place, Sheet},
};

const NOTE: u16 = 0x1c;
const OBJECT: u16 = 0x5d;
const SHAPES: u16 = 0xec;
const OBJECTS_TEXT: u16 = 0x1b6;
const CHARTS_TEXT: u16 = 0x100d;
const CHARTS_SOURCE: u16 = 0x1051;

/// Kinds of object.
const RECTANGLE: u16 = 2;
const TEXT_BOX: u16 = 6;
const BUTTON: u16 = 7;
const PICTURE: u16 = 8;
const TICK_BOX: u16 = 0x0b;
const OPTION: u16 = 0x0c;
const LIST: u16 = 0x12;
const DROP_DOWN: u16 = 0x14;
const NOTES_BOX: u16 = 0x19;

/// Records of a shape.
const ANCHOR: u16 = 0xf010;
const HAS_OBJECT: u16 = 0xf011;

#[derive(Default)]
struct Object {
    kind: u16,
    id: u16,
    is_ticked: bool,
    /// Excel made it itself, as it does a filter's arrow.
    is_automatic: bool,
    text: Vec<Piece>,
}

pub(super) struct Drawings<'a> {
    book: &'a Book,
    /// One tree, which the records of its objects cut into parts.
    shapes: Vec<u8>,
    objects: Vec<Object>,
    /// Each with its author and the id of its box.
    notes: Vec<(Place, String, u16)>,
    chart_names: Vec<String>,
    chart_has_own_numbers: bool,
}

impl<'a> Drawings<'a> {
    pub fn new(book: &'a Book) -> Self {
        Self {
            book,
            shapes: Vec::new(),
            objects: Vec::new(),
            notes: Vec::new(),
            chart_names: Vec::new(),
            chart_has_own_numbers: false,
        }
    }

    pub fn read(&mut self, record: Record, sheet: &mut Sheet) {
        let read = match self.book.code_page {
            Some(_) => self.read_before_97(record, sheet),
            None => self.read_since_97(record),
        };
        if read.is_none() {
            sheet.draw(Content::Unread);
        }
    }

    fn read_before_97(&self, record: Record, sheet: &mut Sheet) -> Option<()> {
        match record.kind {
            NOTE => {
                let text = self.book.code_page?.decode_without_bom_handling(record.body.get(6..)?);
                let (place, text) = (place(record.body)?, Piece::plain(text.0));
                // A long note goes on in a record that has no row.
                match sheet.comments.last_mut().filter(|_| place.row > u16::MAX.into()) {
                    Some(last) => last.text.push(text),
                    None => {
                        sheet.comments.push(Comment { place, author: "".into(), text: vec![text] })
                    }
                }
            }
            OBJECT if matches!(record.body.u16_at(4)?, TEXT_BOX | PICTURE | TICK_BOX | OPTION) => {
                sheet.draw(Content::Unread);
            }
            _ => {}
        }
        Some(())
    }

    /// What continues an object or its text belongs to the shapes.
    fn read_since_97(&mut self, mut record: Record) -> Option<()> {
        let body = record.body;
        match record.kind {
            SHAPES => self.shapes.extend(body),
            OBJECT => self.objects.push(object(body).unwrap_or_default()),
            OBJECTS_TEXT => {
                let (length, changes) = (body.u16_at(10)?.into(), body.u16_at(12)? / 8);
                record.body = &[];
                let units = record.take_units(length, false)?;
                // Each change is followed by four bytes of nothing.
                let changes = record.take_changes(2 * usize::from(changes), 2).unwrap_or_default();
                let changes = Vec::from_iter(changes.into_iter().step_by(2));
                self.objects.last_mut()?.text = self.book.pieces(&units, &changes);
            }
            NOTE => {
                let author = record.skip(8).and_then(|rest| self.book.text(rest, 2));
                self.notes.push((place(body)?, author.unwrap_or_default(), body.u16_at(6)?));
                return Some(());
            }
            _ => return Some(()),
        }
        record.append_more(&mut self.shapes);
        Some(())
    }

    pub fn read_in_chart(&mut self, record: Record) {
        match (record.kind, record.body) {
            (CHARTS_TEXT, _) => {
                self.chart_names.extend(record.skip(2).and_then(|rest| self.book.text(rest, 1)));
            }
            // A series' values are typed in, or may be another workbook's. Or it holds a text box.
            (CHARTS_SOURCE, [1, 1, ..]) | (OBJECTS_TEXT, _) => self.chart_has_own_numbers = true,
            (CHARTS_SOURCE, [1, 2, ..]) => self.chart_has_own_numbers |= self.book.links_to_others,
            _ => {}
        }
    }

    pub fn end_chart(&mut self, sheet: &mut Sheet) {
        sheet.draw(Content::Chart(mem::take(&mut self.chart_names)));
        if mem::take(&mut self.chart_has_own_numbers) {
            sheet.draw(Content::Unread);
        }
    }

    /// `met` holds the workbook's pictures so far. A logo is read once.
    pub fn finish(
        self,
        pictures: &[office_art::Record],
        met: &mut HashSet<usize>,
        sheet: &mut Sheet,
    ) -> Result<()> {
        let mut shapes = shapes(&self.shapes);
        let mut texts = HashMap::new();
        for Object { kind, id, is_ticked, is_automatic, text } in self.objects {
            let shape = shapes.next().unwrap_or(Shape(office_art::Record::default()));
            let (is_hidden, fill) = (shape.is_hidden(), fill(shape, self.book));
            let content = match kind {
                NOTES_BOX => {
                    texts.insert(id, text);
                    continue;
                }
                BUTTON => continue,
                LIST | DROP_DOWN if !is_automatic => Content::Unread,
                TICK_BOX | OPTION => Content::tick_box(
                    is_ticked,
                    &String::from_iter(text.iter().map(|it| &*it.text)),
                ),
                PICTURE => match shape.picture() {
                    Some(at) if is_hidden || sheet.is_hidden || !met.insert(at) => continue,
                    at => match at
                        .and_then(|at| pictures.get(at))
                        .map(|&it| office_art::picture(it, &[]))
                    {
                        Some(Picture::File(file)) => Content::Picture(file.into_owned()),
                        _ => Content::Unread,
                    },
                },
                _ => Content::Text(
                    shape.lettering().map_or(text, |it| vec![Piece::plain(it)]),
                    Look::on(fill),
                ),
            };
            if !is_hidden && is_box(kind, shape) && fill.is_dark() {
                sheet.covered.extend(area_under(shape));
            }
            sheet.drawings.push(Drawing { content, is_hidden });
        }
        for (place, author, id) in self.notes {
            sheet.pay(author.len())?;
            sheet.comments.extend(texts.remove(&id).map(|text| Comment { place, author, text }));
        }
        Ok(())
    }
}

fn object(body: &[u8]) -> Option<Object> {
    const STATE: u16 = 0x12;
    let mut rest = body;
    let mut parts = iter::from_fn(|| Some((rest.take_u16()?, rest.take_counted()?)));
    Some(Object {
        kind: body.u16_at(4)?,
        id: body.u16_at(6)?,
        is_ticked: parts.any(|(kind, state)| kind == STATE && state.u16_at(0) == Some(1)),
        is_automatic: body.u16_at(8)? & 0x100 != 0,
        text: Vec::new(),
    })
}

/// Those that have an object, in the objects' order.
fn shapes(mut tree: &[u8]) -> impl Iterator<Item = Shape<'_>> {
    let records = iter::from_fn(move || {
        while matches!(tree.u16_at(2)?, office_art::DRAWING | office_art::GROUP) {
            tree.take_bytes(8)?;
        }
        office_art::Record::take(&mut tree)
    });
    records.filter(|it| it.kind == office_art::SHAPE && it.find(&[HAS_OBJECT]).is_some()).map(Shape)
}

fn is_box(kind: u16, shape: Shape) -> bool {
    // The shape's first record has its outline: a rectangle, or one with round corners.
    let outline = shape.0.children().next().map(|head| head.instance);
    matches!(kind, RECTANGLE | TEXT_BOX) || matches!(outline, Some(1 | 2))
}

/// What shows through a shape with no fill is not known.
fn fill(shape: Shape, book: &Book) -> Paint {
    // A numbered colour is one of the workbook's, where a slide would have a scheme.
    let scheme = (0..64).flat_map(|number| match book.colour(number) {
        Paint::Solid([red, green, blue]) => [red, green, blue, 0],
        _ => [0xff; 4],
    });
    shape.fill(&Vec::from_iter(scheme)).filter(|&it| it != Paint::Clear).unwrap_or(Paint::Unknown)
}

fn area_under(shape: Shape) -> Option<Area> {
    let anchor = shape.0.find(&[ANCHOR])?.body;
    let edge = |at: usize, parts: f32| {
        Some(f32::from(anchor.u16_at(at)?) + (f32::from(anchor.u16_at(at + 2)?) / parts).min(1.0))
    };
    Some(Area::under([edge(6, 256.0)?, edge(14, 256.0)?], [edge(2, 1024.0)?, edge(10, 1024.0)?]))
}
