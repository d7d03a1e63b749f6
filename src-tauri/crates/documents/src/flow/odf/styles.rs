//! OpenDocument's styles, each with what it inherits.

use std::{collections::HashMap, iter};

use crate::{
    flow::{
        look::{self, Look, Paint, Shift},
        xml::Element,
    },
    symbols::SymbolFont,
};

/// Styles have parents, and in a damaged file in a circle.
const LONGEST_STYLE_CHAIN: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Style<'a> {
    text: Look,
    /// That of a paragraph, a cell or a frame. A shape has the next three in its place.
    background: Option<Paint>,
    fill: Option<&'a str>,
    fill_colour: Option<Paint>,
    opacity: Option<&'a str>,
    /// How text makes way for a shape, and whether the shape is behind it.
    pub wrap: Option<&'a str>,
    pub run_through: Option<&'a str>,
    /// Of a slide.
    pub visibility: Option<&'a str>,
    /// Of a sheet: whether it is shown, and the master page that it is printed on.
    pub display: Option<&'a str>,
    pub page: Option<&'a str>,
    /// A row's height or a column's width.
    pub size: Option<&'a str>,
    /// Of a cell.
    pub protection: Option<&'a str>,
    pub number_format: Option<&'a str>,
}

impl<'a> Style<'a> {
    fn new(style: &'a Element, fonts: &Fonts) -> Self {
        let others = || style.children().filter(|it| it.name != "text-properties");
        let property = |name| others().find_map(|it| it.attribute(name));
        let has_picture = others().any(has_background_picture);
        Self {
            text: style.child("text-properties").map(|it| text_look(it, fonts)).unwrap_or_default(),
            background: has_picture
                .then_some(Paint::Unknown)
                .or(property("background-color").map(Paint::parse)),
            fill: property("fill"),
            fill_colour: property("fill-color").map(Paint::parse),
            opacity: property("opacity-name").filter(|it| !it.is_empty()).or(property("opacity")),
            wrap: property("wrap"),
            run_through: property("run-through"),
            visibility: property("visibility"),
            display: property("display"),
            page: style.attribute("master-page-name"),
            size: property("row-height").or(property("column-width")),
            protection: property("cell-protect"),
            number_format: style.attribute("data-style-name"),
        }
    }

    fn or(self, base: Self) -> Self {
        Self {
            text: self.text.or(base.text),
            background: self.background.or(base.background),
            fill: self.fill.or(base.fill),
            fill_colour: self.fill_colour.or(base.fill_colour),
            opacity: self.opacity.or(base.opacity),
            wrap: self.wrap.or(base.wrap),
            run_through: self.run_through.or(base.run_through),
            visibility: self.visibility.or(base.visibility),
            display: self.display.or(base.display),
            page: self.page.or(base.page),
            size: self.size.or(base.size),
            protection: self.protection.or(base.protection),
            number_format: self.number_format.or(base.number_format),
        }
    }

    pub fn ground(&self) -> Option<Paint> {
        match self.fill {
            None => self.background,
            Some("none") => self.background.or(Some(Paint::Clear)),
            Some("solid") if matches!(self.opacity, None | Some("100%")) => {
                self.fill_colour.or(Some(Paint::Unknown))
            }
            Some(_) => Some(Paint::Unknown),
        }
    }

    pub fn look(&self) -> Look {
        self.text.inside(Look { ground: self.ground(), ..Look::default() })
    }

    pub fn on(&self, ground: Paint) -> Look {
        self.text.inside(Look::on(ground))
    }
}

type Fonts<'a> = HashMap<&'a str, &'a str>;

pub(super) struct Styles<'a> {
    /// By family and name.
    all: HashMap<(&'a str, &'a str), Style<'a>>,
    /// The look of a paragraph whose style says nothing.
    pub usual: Look,
}

impl<'a> Styles<'a> {
    /// The named styles, with the automatic ones of a part. Those of two parts may share names.
    pub fn new(common: &'a Element, part: &'a Element) -> Self {
        let faces = [common, part].into_iter().filter_map(|it| it.child("font-face-decls"));
        let family = |face: &'a Element| face.attribute("name").zip(face.attribute("font-family"));
        let fonts: Fonts = faces.flat_map(Element::children).filter_map(family).collect();
        let lists = [common.child("styles"), part.child("automatic-styles")];
        let each = || lists.into_iter().flatten().flat_map(Element::children);
        let own = |style: &'a Element| {
            let key = (style.attribute("family")?, style.attribute("name")?);
            Some((key, (Style::new(style, &fonts), style.attribute("parent-style-name"))))
        };
        let own: HashMap<_, _> = each().filter_map(own).collect();
        let all = own.iter().map(|(&key, style)| {
            let chain = iter::successors(Some(style), |(_, parent)| own.get(&(key.0, (*parent)?)));
            let chain = chain.take(LONGEST_STYLE_CHAIN).map(|(style, _)| *style);
            (key, chain.fold(Style::default(), Style::or))
        });
        let usual = each()
            .find(|it| it.name == "default-style" && it.attribute("family") == Some("paragraph"));
        Self {
            all: all.collect(),
            usual: usual.map(|it| Style::new(it, &fonts).text).unwrap_or_default(),
        }
    }

    /// The style that an element names, in the first of these families that has it.
    pub fn of(&self, element: &Element, families: &[&'a str]) -> Style<'a> {
        self.named(element.attribute("style-name").unwrap_or_default(), families)
    }

    pub fn named(&self, name: &str, families: &[&str]) -> Style<'a> {
        let all: &HashMap<(&str, &str), Style<'a>> = &self.all;
        families.iter().find_map(|&family| all.get(&(family, name))).copied().unwrap_or_default()
    }

    pub fn of_shape(&self, shape: &Element) -> Style<'a> {
        self.of(shape, &["graphic", "presentation"])
    }
}

pub(super) fn has_painted_pages(common: &Element) -> bool {
    let is_painted = |page: &&Element| {
        let colour = page.attribute("background-color").map(Paint::parse);
        !matches!(colour, None | Some(Paint::Clear | Paint::WHITE))
            || !matches!(page.attribute("fill"), None | Some("none"))
            || has_background_picture(page)
    };
    let names = ["page-layout-properties", "drawing-page-properties", "header-footer-properties"];
    names.iter().flat_map(|name| common.all(name)).any(|page| is_painted(&page))
}

fn has_background_picture(properties: &Element) -> bool {
    let picture = properties.child("background-image");
    picture.is_some_and(|it| it.attribute("href").is_some() || it.children().next().is_some())
}

fn text_look(properties: &Element, fonts: &Fonts) -> Look {
    let property = |name| properties.attribute(name);
    let name = property("font-name").map(|name| fonts.get(name).copied().unwrap_or(name));
    let family = name.or(property("font-family")).map(|it| it.trim_matches(['\'', '"']));
    let is_automatic = property("use-window-font-color") == Some("true")
        || property("text-outline") == Some("true")
        || property("text-shadow").is_some_and(|shadow| shadow != "none");
    let line = property("text-line-through-style").or(property("text-line-through-type"));
    let mut look = Look {
        struck: line
            .map(|line| line != "none" && property("text-line-through-type") != Some("none")),
        hidden: property("display").map(|display| display == "none"),
        font: family.map(SymbolFont::named),
        ink: match property("color") {
            _ if is_automatic => Some(Paint::Unknown),
            Some(_) if property("opacity") == Some("0%") => Some(Paint::Clear),
            colour => colour.map(Paint::parse),
        },
        ground: property("background-color").map(Paint::parse),
        ..Look::default()
    };
    property("font-size").and_then(look::points).into_iter().for_each(|size| look.set_size(size));
    // "super 58%", or a rise and a size as percentages. Type that keeps its size is only nudged.
    if let Some(position) = property("text-position") {
        let (rise, size) = position.trim().split_once(' ').unwrap_or((position, ""));
        let points = look::points(rise).unwrap_or(0.0);
        let is_small = !matches!(size, "" | "100%");
        look.rise = Some(points);
        look.shift = Some(match rise {
            _ if rise == "super" || is_small && points > 0.0 => Shift::Raised,
            _ if rise == "sub" || is_small && points < 0.0 => Shift::Lowered,
            _ => Shift::Level,
        });
    }
    look
}
