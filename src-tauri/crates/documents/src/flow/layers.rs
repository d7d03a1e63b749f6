//! Shapes that lie on each other and on text: what that is seen against, and whether it is seen.

use super::{look::Paint, xml::Element};

/// Office's XML measures its drawings in these.
pub(super) const UNITS_IN_POINT: f32 = 12_700.0;
/// Each shape is compared with each other, so a slide with more is read as if none touched.
const MOST_LAYERS: usize = 500;
/// In points. A thinner shape is a rule, and covers no word.
pub(super) const THINNEST_BOX: f32 = 6.0;
/// In points: the margin between a shape's edge and its text.
const INSET: f32 = 4.0;

/// In points. A header's shape that is taller reaches under the body's first lines, or under any.
const TALLEST_LOGO: f32 = 72.0;
const TALLEST_BANNER: f32 = 250.0;
/// Text this many paragraphs from the anchor of a floating shape may lie on it.
const NEAR: usize = 40;

/// The paragraphs and tables of a body or a header, each with what it is seen against. `floats`
/// tells a shape that text may lie on, and `letterhead` is the height of the tallest in a header.
pub(super) fn grounds_in_flow(
    story: &Element,
    floats: impl Fn(&Element) -> bool,
    letterhead: f32,
    paper: Paint,
) -> Vec<(&Element, Paint)> {
    let blocks = || story.children().enumerate();
    let anchors = Vec::from_iter(blocks().filter(|(_, it)| it.any(&floats)).map(|(at, _)| at));
    let ground = |at: usize| {
        let is_under_header = letterhead > if at <= NEAR { TALLEST_LOGO } else { TALLEST_BANNER };
        let nearest = anchors.get(anchors.partition_point(|anchor| anchor + NEAR < at));
        let is_near = nearest.is_some_and(|&anchor| anchor <= at + NEAR);
        match paper {
            _ if !is_under_header && !is_near => paper,
            Paint::WHITE | Paint::PaperOrShape => Paint::PaperOrShape,
            _ => Paint::Unknown,
        }
    };
    blocks().map(|(at, block)| (block, ground(at))).collect()
}

/// In points, from the slide's top left corner.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    /// The width and height of what they share. One is negative if they are apart.
    fn shared(self, other: Self) -> (f32, f32) {
        let width = (self.left + self.width).min(other.left + other.width);
        let height = (self.top + self.height).min(other.top + other.height);
        (width - self.left.max(other.left), height - self.top.max(other.top))
    }

    fn overlaps(self, other: Self, by: f32) -> bool {
        let (width, height) = self.shared(other);
        width >= by && height >= by
    }

    fn holds(self, other: Self) -> bool {
        let (width, height) = self.shared(other);
        width >= other.width - 2.0 * INSET && height >= other.height - 2.0 * INSET
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    /// `None` if it is not stated, or the shape is turned.
    pub area: Option<Area>,
    pub fill: Paint,
    /// A plain rectangle with no text, which fills the whole of its area.
    pub is_box: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    None,
    /// It is off the slide, or behind a box.
    Hidden,
    Blacked,
    /// A black box lies within the shape. Which of its words that covers is not known.
    PartlyBlacked,
    /// Any of those, on a slide whose animation may bring it into view.
    Passing,
}

pub(super) struct Layers {
    pub slide: Option<Area>,
    pub background: Paint,
    /// What is covered or off the slide may come into view.
    pub is_animated: bool,
    pub all: Vec<Layer>,
}

impl Layers {
    /// What the text of a layer is seen against.
    pub fn ground(&self, index: usize) -> Paint {
        let own = self.all[index];
        if own.fill != Paint::Clear {
            let is_rule = own.area.is_some_and(|it| it.width.min(it.height) < THINNEST_BOX);
            return if is_rule { Paint::Unknown } else { own.fill };
        } else if self.all.len() > MOST_LAYERS {
            return Paint::Unknown;
        }
        let touches = |layer: &&Layer| {
            layer.fill != Paint::Clear
                && layer.area.zip(own.area).is_none_or(|(a, b)| a.overlaps(b, 0.0))
        };
        match self.all[..index].iter().rfind(touches) {
            None => self.background,
            Some(under)
                if under.is_box && under.area.zip(own.area).is_some_and(|(a, b)| a.holds(b)) =>
            {
                under.fill
            }
            Some(_) => Paint::Unknown,
        }
    }

    pub fn cover(&self, index: usize) -> Cover {
        match self.cover_at_rest(index) {
            cover if self.is_animated && cover != Cover::None => Cover::Passing,
            cover => cover,
        }
    }

    fn cover_at_rest(&self, index: usize) -> Cover {
        let area = self.all[index].area.filter(|_| self.all.len() <= MOST_LAYERS);
        let Some(area) = area else { return Cover::None };
        let boxes = self.all[index + 1..].iter().filter_map(|layer| {
            let is_opaque = layer.is_box && matches!(layer.fill, Paint::Solid(_));
            let over = layer.area.filter(|over| is_opaque && over.overlaps(area, THINNEST_BOX))?;
            // A design's dark band overlaps the empty end of many a text box.
            let is_over_words = area.holds(over) && over.width > over.height;
            Some((over.holds(area), layer.fill.is_dark() && (over.holds(area) || is_over_words)))
        });
        match boxes.max() {
            Some((true, true)) => Cover::Blacked,
            Some((true, false)) => Cover::Hidden,
            _ if self.slide.is_some_and(|slide| !slide.overlaps(area, 0.0)) => Cover::Hidden,
            Some((false, true)) => Cover::PartlyBlacked,
            _ => Cover::None,
        }
    }
}
