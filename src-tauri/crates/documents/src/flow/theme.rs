//! The colours of Office's shapes, which mostly name one of a theme's.

use std::collections::HashMap;

use super::{look::Paint, xml::Element};

#[derive(Default)]
pub(super) struct Theme {
    colours: HashMap<String, Paint>,
}

impl Theme {
    /// `roles` says which of the theme's colours text and backgrounds have.
    pub fn new(theme: &Element, roles: Option<&Element>) -> Self {
        let scheme = theme.at(&["themeElements", "clrScheme"]).into_iter();
        let each = scheme.flat_map(Element::children).take(16);
        let mut colours: HashMap<_, _> =
            each.map(|colour| (colour.name.clone(), Self::default().colour(colour))).collect();
        for (role, usual) in [("bg1", "lt1"), ("tx1", "dk1"), ("bg2", "lt2"), ("tx2", "dk2")] {
            let name = roles.and_then(|roles| roles.attribute(role)).unwrap_or(usual);
            colours.insert(role.to_owned(), colours.get(name).copied().unwrap_or(Paint::Unknown));
        }
        Self { colours }
    }

    pub fn named(&self, name: &str) -> Paint {
        self.colours.get(name).copied().unwrap_or(Paint::Unknown)
    }

    /// The colour that an element holds. One that is lightened, darkened or faded is not worked out.
    pub fn colour(&self, holder: &Element) -> Paint {
        let Some(colour) = holder.children().next() else { return Paint::Unknown };
        let value = colour.attribute("lastClr").or(colour.attribute("val")).unwrap_or_default();
        let is_idle =
            |change: &Element| change.name == "alpha" && change.number("val") == Some(100_000);
        match &*colour.name {
            _ if colour.value(&["alpha"]) == Some("0") => Paint::Clear,
            _ if !colour.children().all(is_idle) => Paint::Unknown,
            "schemeClr" => self.named(value),
            _ => Paint::parse(value),
        }
    }

    /// The fill that the properties of a shape, a cell or a run state, if they state one.
    pub fn fill(&self, properties: &Element) -> Option<Paint> {
        properties.children().find_map(|fill| match &*fill.name {
            "solidFill" => Some(self.colour(fill)),
            "noFill" => Some(Paint::Clear),
            "gradFill" | "blipFill" | "pattFill" | "grpFill" => Some(Paint::Unknown),
            _ => None,
        })
    }

    /// A shape's own fill, or that of its style.
    pub fn fill_of_shape(&self, shape: &Element) -> Option<Paint> {
        shape.child("spPr").and_then(|properties| self.fill(properties)).or_else(|| {
            let style = shape.at(&["style", "fillRef"])?;
            // A theme's first fill is plain, and its others are mostly shaded.
            Some(match style.number("idx") {
                Some(0) => Paint::Clear,
                Some(1) => self.colour(style),
                _ => Paint::Unknown,
            })
        })
    }
}
