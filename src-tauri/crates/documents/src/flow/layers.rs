//! Shapes that lie on each other and on text: what that is seen against, and whether it is seen.

use super::look::Paint;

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

/// What a document's paragraph is seen against, by its index, by those that anchor floating shapes,
/// and by the height of the tallest such shape in a header.
pub(super) fn ground_in_flow(
    paragraph: usize,
    anchors: &[usize],
    letterhead: f32,
    paper: Paint,
) -> Paint {
    if letterhead > if paragraph <= NEAR { TALLEST_LOGO } else { TALLEST_BANNER } {
        return Paint::Unknown;
    }
    let nearest = anchors.get(anchors.partition_point(|anchor| anchor + NEAR < paragraph));
    if nearest.is_some_and(|&anchor| anchor <= paragraph + NEAR) { Paint::Unknown } else { paper }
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
        let area =
            self.all[index].area.filter(|_| !self.is_animated && self.all.len() <= MOST_LAYERS);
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
