//! The shapes that a slide shows, with what they inherit from its layout and its master.

use crate::flow::{
    layers::{Area, Layer, Layers, UNITS_IN_POINT},
    look::Paint,
    theme::Theme,
    xml::Element,
};

/// A layout or a master with more shapes is not searched through for each of a slide's.
const MOST_PLACEHOLDERS: usize = 64;

pub(super) struct Shape<'a> {
    pub element: &'a Element,
    pub placeholder: Option<&'a Element>,
    /// Its counterparts on the layout and on the master.
    pub bases: Vec<&'a Element>,
    /// It is the layout's or the master's own.
    pub is_inherited: bool,
    pub is_hidden: bool,
}

impl Shape<'_> {
    pub fn is_title(&self) -> bool {
        self.placeholder.is_some_and(|place| role(place) == "title")
    }
}

/// Each shape has the layer of the same index.
pub(super) struct Slide<'a> {
    pub shapes: Vec<Shape<'a>>,
    pub layers: Layers,
}

/// What holds for all the shapes of a group.
#[derive(Clone, Copy)]
struct Group {
    /// Where the group's own point (0, 0) is, and its units. `None` if it is turned.
    frame: Option<Area>,
    is_inherited: bool,
    is_hidden: bool,
}

impl Group {
    fn place(&self, area: Option<Area>) -> Option<Area> {
        let (frame, area) = self.frame.zip(area)?;
        Some(Area {
            left: frame.left + area.left * frame.width,
            top: frame.top + area.top * frame.height,
            width: area.width * frame.width,
            height: area.height * frame.height,
        })
    }
}

impl<'a> Slide<'a> {
    pub fn new(
        [slide, layout, master]: [&'a Element; 3],
        theme: &Theme,
        size: Option<Area>,
    ) -> Self {
        let background = [slide, layout, master].iter().find_map(|it| it.at(&["cSld", "bg"]));
        let background = background.map_or(Some(Paint::WHITE), |it| match it.child("bgRef") {
            Some(style) => (style.number("idx") == Some(1001)).then(|| theme.colour(style)),
            None => theme.fill(it.child("bgPr")?),
        });
        let layers = Layers {
            slide: size,
            background: background.unwrap_or(Paint::Unknown),
            is_animated: slide.child("timing").is_some_and(|it| it.any(&|it| it.name == "spTgt")),
            all: Vec::new(),
        };
        let mut found = Self { shapes: Vec::new(), layers };
        let places = [layout, master].map(|template| {
            let shapes = template.at(&["cSld", "spTree"]).into_iter().flat_map(Element::children);
            let shapes = shapes.take(MOST_PLACEHOLDERS);
            Vec::from_iter(shapes.filter_map(|shape| Some((placeholder(shape)?, shape))))
        });
        let shows_layout = !slide.is_off("showMasterSp");
        let shows_master = shows_layout && !layout.is_off("showMasterSp");
        for (root, is_shown, is_inherited) in
            [(master, shows_master, true), (layout, shows_layout, true), (slide, true, false)]
        {
            let frame = Some(Area { left: 0.0, top: 0.0, width: 1.0, height: 1.0 });
            if is_shown {
                found.add_all(
                    root,
                    Group { frame, is_inherited, is_hidden: false },
                    &places,
                    theme,
                );
            }
        }
        found
    }

    fn add_all(&mut self, parent: &'a Element, group: Group, places: &Places<'a>, theme: &Theme) {
        for element in parent.children() {
            let named = element.children().next().and_then(|it| it.child("cNvPr"));
            let is_hidden = named.is_some_and(|it| it.is_on("hidden"));
            let mut group = Group { is_hidden: group.is_hidden || is_hidden, ..group };
            match &*element.name {
                // A template's placeholders only prompt whoever edits the slide.
                _ if group.is_inherited && (group.is_hidden || placeholder(element).is_some()) => {}
                "sp" | "pic" | "graphicFrame" | "contentPart" => {
                    self.add(element, group, places, theme)
                }
                "grpSp" => {
                    group.frame = group.place(element.at(&["grpSpPr", "xfrm"]).and_then(frame));
                    self.add_all(element, group, places, theme);
                }
                "Fallback" | "timing" => {}
                _ => self.add_all(element, group, places, theme),
            }
        }
    }

    fn add(&mut self, element: &'a Element, group: Group, places: &Places<'a>, theme: &Theme) {
        let placeholder = placeholder(element);
        let bases = placeholder.map(|own| bases(own, places)).unwrap_or_default();
        let chain = || [element].into_iter().chain(bases.iter().copied());
        let transform = chain().find_map(|it| it.at(&["spPr", "xfrm"]).or(it.child("xfrm")));
        let transform = transform.filter(|it| matches!(it.attribute("rot"), None | Some("0")));
        let form = element.at(&["spPr", "prstGeom"]).and_then(|it| it.attribute("prst"));
        self.layers.all.push(Layer {
            area: group.place(transform.and_then(|it| area(it.child("off"), it.child("ext")?))),
            fill: match &*element.name {
                _ if group.is_hidden => Paint::Clear,
                "sp" if element.attribute("useBgFill").is_none() => {
                    chain().find_map(|it| theme.fill_of_shape(it)).unwrap_or(Paint::Clear)
                }
                _ => Paint::Unknown,
            },
            is_box: matches!(form, Some("rect" | "roundRect")) && element.all("t").is_empty(),
        });
        let Group { is_inherited, is_hidden, .. } = group;
        self.shapes.push(Shape { element, placeholder, bases, is_inherited, is_hidden });
    }
}

/// The placeholders of the layout and of the master, each with its shape.
type Places<'a> = [Vec<(&'a Element, &'a Element)>; 2];

fn bases<'a>(own: &Element, [layout, master]: &Places<'a>) -> Vec<&'a Element> {
    let by_index = layout.iter().find(|(place, _)| place.attribute("idx") == own.attribute("idx"));
    let by_role = |places: &[(&'a Element, &'a Element)]| {
        places.iter().find(|(place, _)| role(place) == role(own)).copied()
    };
    let on_layout = by_index.copied().or_else(|| by_role(layout));
    on_layout.into_iter().chain(by_role(master)).map(|(_, shape)| shape).collect()
}

pub(super) fn placeholder(shape: &Element) -> Option<&Element> {
    shape.children().next()?.at(&["nvPr", "ph"])
}

/// The type that a master has for a placeholder of this type.
pub(super) fn role(placeholder: &Element) -> &str {
    match placeholder.attribute("type") {
        Some("title" | "ctrTitle") => "title",
        Some(kind @ ("dt" | "ftr" | "sldNum")) => kind,
        _ => "body",
    }
}

pub(super) fn area(corner: Option<&Element>, size: &Element) -> Option<Area> {
    let points = |element: &Element, name| {
        Some(element.attribute(name)?.parse::<i64>().ok()? as f32 / UNITS_IN_POINT)
    };
    let [left, top] = ["x", "y"].map(|name| corner.and_then(|it| points(it, name)).unwrap_or(0.0));
    Some(Area { left, top, width: points(size, "cx")?, height: points(size, "cy")? })
}

/// A group says where it is, and what it calls that place among its own shapes.
fn frame(transform: &Element) -> Option<Area> {
    let is_straight = ["rot", "flipH", "flipV"].iter().all(|it| transform.attribute(it).is_none());
    let outer = area(transform.child("off"), transform.child("ext")?)?;
    let inner = area(transform.child("chOff"), transform.child("chExt")?)?;
    let (width, height) = (outer.width / inner.width, outer.height / inner.height);
    let (left, top) = (outer.left - inner.left * width, outer.top - inner.top * height);
    (is_straight && (width * height).is_normal()).then_some(Area { left, top, width, height })
}
