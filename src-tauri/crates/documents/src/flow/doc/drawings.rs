//! The shapes that float over a Word file's pages. Each is anchored to a character of the text.

use std::{collections::HashMap, ops::Range};

use super::file::{File, Part, Story, Stretches};
use crate::{
    flow::{
        binary::Fields,
        layers::THINNEST_BOX,
        look::Paint,
        office_art::{DRAWING, GROUP, PICTURE_ENTRY, Pictures, Record, SHAPE, Shape},
    },
    limits::MAX_NESTING,
};

const ANCHOR_BYTES: usize = 26;
const BOX_BYTES: usize = 22;
const BEHIND_TEXT: u16 = 0x4000;
/// The way of wrapping in which text keeps its place, and the shape lies over or under it.
const NO_WRAPPING: u16 = 3;

/// A shape or a group of them.
pub(super) struct Drawing<'a> {
    pub shapes: Vec<Shape<'a>>,
    pub is_black_box: bool,
}

/// Each drawing and text box is taken out when it is read, so none is read twice.
pub(super) struct Drawings<'a> {
    /// By their anchors' places.
    pub anchored: HashMap<usize, Drawing<'a>>,
    /// By their shapes' ids.
    pub boxes: HashMap<u32, Range<usize>>,
    pub pictures: Pictures<'a>,
    /// What the text of the pages is seen against.
    pub paper: Paint,
}

impl<'a> Drawings<'a> {
    pub fn new(file: &File<'a>) -> Self {
        let mut part = file.part(Part::Drawings);
        let pictures = Pictures::new(Record::take(&mut part), file.main);
        let (mut by_id, mut paper) = (HashMap::new(), Paint::WHITE);
        // A byte before each drawing tells the body's from the margins'.
        while let Some(drawing) =
            part.take_u8().and_then(|_| Record::take(&mut part)).filter(|it| it.kind == DRAWING)
        {
            let records = drawing.all(GROUP).flat_map(Record::children);
            by_id.extend(records.filter_map(|it| Some((Shape::of(it)?.id()?, it))));
            if drawing.all(SHAPE).any(|it| is_tint(Shape(it).fill(&[]))) {
                paper = Paint::Unknown;
            }
        }

        let mut anchored = HashMap::new();
        for (story, part) in [(Story::Main, Part::Anchors), (Story::Margins, Part::MarginAnchors)] {
            let places = file.story(story);
            let anchors = Stretches::new(file.part(part), ANCHOR_BYTES).iter();
            for (place, anchor) in anchors.filter(|(place, _)| place.start < places.len()) {
                let Some(record) = anchor.u32_at(0).and_then(|id| by_id.remove(&id)) else {
                    continue;
                };
                let flags = anchor.u16_at(20).unwrap_or(0);
                let is_behind = flags & BEHIND_TEXT != 0 || story == Story::Margins;
                let (fill, shapes) =
                    (Shape::of(record).and_then(|it| it.fill(&[])), shapes(record));
                let is_lettering = shapes.iter().all(|it| it.lettering().is_some());
                if is_behind
                    && !is_lettering
                    && (record.kind == GROUP || is_tint(fill))
                    && paper == Paint::WHITE
                {
                    paper = Paint::PaperOrShape;
                }
                let is_black_box = !is_behind
                    && flags >> 5 & 0xf == NO_WRAPPING
                    && Shape(record).is_rectangle()
                    && fill.is_some_and(Paint::is_dark)
                    && is_thick(anchor);
                anchored.insert(places.start + place.start, Drawing { shapes, is_black_box });
            }
        }

        let stories = [(Story::Boxes, Part::Boxes), (Story::MarginBoxes, Part::MarginBoxes)];
        let boxes = stories.into_iter().flat_map(|(story, part)| {
            // The last entry is a spare.
            file.divisions(story, part, BOX_BYTES).into_iter().rev().skip(1)
        });
        let in_use = boxes.filter(|(_, item)| item.u16_at(8) == Some(0));
        let boxes = in_use.filter_map(|(places, item)| Some((item.u32_at(14)?, places))).collect();
        Self { anchored, boxes, pictures, paper }
    }
}

fn is_tint(fill: Option<Paint>) -> bool {
    fill.is_some_and(|fill| fill != Paint::Clear && fill != Paint::WHITE)
}

fn is_thick(anchor: &[u8]) -> bool {
    let points = |at: usize| anchor.u32_at(at).unwrap_or(0).cast_signed() as f32 / 20.0;
    (points(12) - points(4)).min(points(16) - points(8)) >= THINNEST_BOX
}

fn shapes(record: Record<'_>) -> Vec<Shape<'_>> {
    let mut shapes = Vec::new();
    let mut waiting = vec![(record, 0)];
    while let Some((record, depth)) = waiting.pop() {
        match record.kind {
            SHAPE => shapes.push(Shape(record)),
            GROUP if depth < MAX_NESTING => {
                waiting.extend(record.children().map(|it| (it, depth + 1)))
            }
            _ => {}
        }
    }
    shapes.reverse();
    shapes
}

/// The shape and the picture of a character that stands for one, from its place in the data stream.
pub(super) fn in_line(data: &[u8], at: usize) -> Option<(Shape<'_>, Option<Record<'_>>)> {
    const LINKED: u16 = 0x66;
    let whole = data.part(at, data.size_at(at)?)?;
    let mut rest = whole.get(whole.u16_at(4)?.into()..)?;
    if whole.u16_at(6)? == LINKED {
        let name = rest.take_u8()?;
        rest.take_bytes(name.into())?;
    }
    let shape = Shape::of(Record::take(&mut rest)?)?;
    Some((shape, Record::take(&mut rest).filter(|it| it.kind >= PICTURE_ENTRY)))
}
