//! The shapes that a slide shows, its master's first, with their places and colours.

use super::{extensions, table};
use crate::flow::{
    binary::Fields,
    layers::{Area, Layer, Layers},
    look::Paint,
    office_art::{DRAWING, GROUP, Record, SHAPE, Shape},
};
use crate::limits::MAX_NESTING;

pub(super) const CLIENT_DATA: u16 = 0xf011;
pub(super) const TEXT_BOX: u16 = 0xf00d;
const SLIDE_DRAWING: [u16; 2] = [0x040c, DRAWING];
const ANCHOR: u16 = 0xf010;
const PLACEHOLDER: u16 = 0x0bc3;
const COLOUR_SCHEME: u16 = 0x07f0;
const OLD_ANIMATION: u16 = 0x1014;
const ANIMATION: u16 = 0xf144;
const UNITS_IN_A_POINT: f32 = 8.0;
/// A master's shapes are placed anew for each of its slides.
const MOST_MASTER_SHAPES: usize = 600;

/// What a slide can take from its master.
const SHAPES: u16 = 1;
const COLOURS: u16 = 2;
const BACKGROUND: u16 = 4;

/// A shape, or the group that is a table.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub record: Record<'a>,
    pub is_hidden: bool,
}

pub(super) struct Scene<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// How many of the pieces are the master's.
    pub from_master: usize,
    /// One for each piece.
    pub layers: Layers,
    pub scheme: &'a [u8],
}

impl<'a> Scene<'a> {
    pub fn new(slide: Record<'a>, master: Record<'a>, follows: u16, size: &[u8]) -> Self {
        let source = |what: u16| if follows & what == 0 { slide } else { master };
        let scheme = source(COLOURS).all(COLOUR_SCHEME).find(|it| it.instance == 1);
        let scheme = scheme.unwrap_or_default().body;
        let background = source(BACKGROUND).find(&SLIDE_DRAWING).and_then(|it| it.find(&[SHAPE]));

        let (places, mut pieces): (Vec<_>, Vec<_>) = pieces_of(master, MOST_MASTER_SHAPES)
            .into_iter()
            .partition(|piece| placeholder(piece.record).is_some());
        pieces.retain(|_| follows & SHAPES != 0);
        let from_master = pieces.len();
        pieces.extend(pieces_of(slide, usize::MAX));

        let layer = |piece: &Piece| {
            let shape = Shape::of(piece.record).unwrap_or(Shape(piece.record));
            let of_master = || {
                let id = shape.master()?;
                places
                    .iter()
                    .map(|it| Shape(it.record))
                    .find(|it| it.id() == Some(id))?
                    .fill(scheme)
            };
            let fill = match piece.record.kind {
                _ if piece.is_hidden => Some(Paint::Clear),
                GROUP => None,
                _ => shape.fill(scheme).or_else(of_master),
            };
            let is_box = shape.is_rectangle() && !has_text(shape.0);
            Layer { area: area(shape), fill: fill.unwrap_or(Paint::Unknown), is_box }
        };
        let side = |at: usize| Some(size.u32_at(at)? as f32 / UNITS_IN_A_POINT);
        let layers = Layers {
            slide: side(0).zip(side(4)).map(|(width, height)| Area {
                left: 0.0,
                top: 0.0,
                width,
                height,
            }),
            background: background.and_then(|it| Shape(it).fill(scheme)).unwrap_or(Paint::Unknown),
            is_animated: extensions(slide)
                .any(|it| it.kind == ANIMATION && it.find(&[ANIMATION]).is_some())
                || pieces.iter().any(|it| it.record.find(&[CLIENT_DATA, OLD_ANIMATION]).is_some()),
            all: pieces.iter().map(layer).collect(),
        };
        Self { pieces, from_master, layers, scheme }
    }

    pub fn shows_master(&self) -> bool {
        self.from_master > 0
    }
}

/// From back to front.
pub(super) fn pieces_of(page: Record<'_>, most: usize) -> Vec<Piece<'_>> {
    let top = page.find(&SLIDE_DRAWING).and_then(|it| it.find(&[GROUP])).unwrap_or_default();
    // The first shape in a group is the group itself.
    let mut open = vec![(top.children().skip(1), false)];
    let mut pieces = Vec::new();
    while pieces.len() < most
        && let Some((group, is_hidden)) = open.last_mut()
    {
        let Some(record) = group.next() else {
            open.pop();
            continue;
        };
        let Some(shape) = Shape::of(record).filter(|shape| !shape.is_deleted()) else { continue };
        let is_hidden = *is_hidden || shape.is_hidden();
        if record.kind == GROUP && !table::is_table(record) && open.len() < MAX_NESTING {
            open.push((record.children().skip(1), is_hidden));
        } else {
            pieces.push(Piece { record, is_hidden });
        }
    }
    pieces
}

/// The kind of place in the layout that a shape fills.
pub(super) fn placeholder(shape: Record) -> Option<u8> {
    shape.find(&[CLIENT_DATA, PLACEHOLDER])?.body.u8_at(4)
}

fn has_text(shape: Record) -> bool {
    shape.all(TEXT_BOX).flat_map(Record::children).any(super::text::holds_text)
}

fn area(shape: Shape) -> Option<Area> {
    let anchor =
        shape.0.find(&[ANCHOR]).filter(|_| shape.value(0x4).is_none_or(|turn| turn == 0))?.body;
    let edge = |index: usize| match anchor.len() {
        8 => anchor.u16_at(2 * index).map(|edge| f32::from(edge.cast_signed()) / UNITS_IN_A_POINT),
        _ => None,
    };
    let (top, left) = (edge(0)?, edge(1)?);
    Some(Area { left, top, width: edge(2)? - left, height: edge(3)? - top })
}
