//! What a Word document draws: text boxes, watermarks, pictures, charts and other programs' objects.

use std::mem;

use super::walk::Walk;
use crate::flow::{
    layers::{THINNEST_BOX, UNITS_IN_POINT},
    look::{self, Look, Paint},
    outline::Kind,
    xml::Element,
};

impl<'a> Walk<'a, '_, '_, '_> {
    /// `look` is that of the run that holds it.
    pub fn drawing(&mut self, drawing: &'a Element, look: Look) {
        let is_hidden = look.hidden == Some(true) || drawing.children().any(is_switched_off);
        let standing = self.outline.hide_if(is_hidden);
        let outer = mem::replace(&mut self.around, Look::on(Paint::Unknown));
        if drawing.children().any(|shape| self.is_black_box(shape)) {
            self.outline.black_box();
        }
        match drawing.children().find(|it| matches!(&*it.name, "OLEObject" | "objectEmbed")) {
            Some(object) => {
                let kind = object.attribute("ProgID").or(object.attribute("progId"));
                let path = self.part.path(object.relation());
                self.embedded.object(path, kind.unwrap_or_default(), self.outline);
            }
            None => self.shape(drawing),
        }
        self.around = outer;
        self.outline.set_standing(standing);
    }

    fn shape(&mut self, element: &'a Element) {
        let path = |id| self.part.path(id);
        match &*element.name {
            _ if !self.outline.affords(1) => {}
            "txbxContent" => {
                self.children(element);
                self.end_paragraph();
            }
            "wsp" => {
                let fill = self.theme.fill_of_shape(element).filter(|&it| it != Paint::Clear);
                let ink = element.at(&["style", "fontRef"]).map(|_| Paint::Unknown);
                let own = Look { ink, ..Look::on(fill.unwrap_or(Paint::Unknown)) };
                let outer = mem::replace(&mut self.around, own);
                element.children().for_each(|child| self.shape(child));
                self.around = outer;
            }
            "blip" => self.embedded.picture(path(element.attribute("embed")), self.outline),
            "imagedata" => self.embedded.picture(path(element.relation()), self.outline),
            "chart" => self.embedded.chart(path(element.relation()), self.outline),
            "relIds" => {
                let diagram = self.embedded.xml(path(element.attribute("dm")), self.outline);
                for line in diagram.all("p") {
                    self.outline.block(Kind::Item, &line.text());
                }
            }
            // Handwriting, and controls that a program draws.
            "contentPart" | "control" => self.outline.unread(),
            "Fallback" => {}
            _ => {
                if let Some(words) = element.child("textpath").and_then(|it| it.attribute("string"))
                {
                    let id = element.attribute("id").unwrap_or_default().to_ascii_lowercase();
                    let label = if id.contains("watermark") { "Watermark: " } else { "" };
                    self.outline.block(Kind::Item, &format!("{label}{words}"));
                }
                element.children().for_each(|child| self.shape(child));
            }
        }
    }

    /// A black rectangle with no words, in front of text that doesn't make way for it.
    fn is_black_box(&self, shape: &Element) -> bool {
        let fill = match shape.at(&["graphic", "graphicData", "wsp"]) {
            Some(drawn)
                if drawn.at(&["spPr", "prstGeom"]).and_then(|it| it.attribute("prst"))
                    == Some("rect") =>
            {
                self.theme.fill_of_shape(drawn)
            }
            _ => shape.attribute("fillcolor").filter(|_| shape.name == "rect").map(vml_colour),
        };
        let is_behind = shape.is_on("behindDoc")
            || vml_property(shape, "z-index").is_some_and(|it| it.starts_with('-'));
        fill.is_some_and(Paint::is_dark)
            && may_lie_under_text(shape)
            && !is_behind
            && shape.all("t").is_empty()
    }
}

/// Whether it is a floating shape that text runs across. A watermark's letters are no ground.
pub(super) fn may_lie_under_text(element: &Element) -> bool {
    let floats = match &*element.name {
        "anchor" => {
            element.child("wrapNone").is_some() || element.attribute("behindDoc") == Some("1")
        }
        "shape" | "rect" | "roundrect" | "oval" | "group" => {
            vml_property(element, "position") == Some("absolute")
                && element.child("wrap").is_none_or(|it| it.attribute("type").is_none())
        }
        _ => false,
    };
    floats && height(element) >= THINNEST_BOX && element.child("textpath").is_none()
}

/// The height of the tallest such shape in an element.
pub(super) fn tallest(element: &Element) -> f32 {
    let own = if may_lie_under_text(element) { height(element) } else { 0.0 };
    element.children().map(tallest).fold(own, f32::max)
}

fn height(shape: &Element) -> f32 {
    let stated = shape.child("extent").and_then(|it| it.number("cy"));
    let stated = stated.map(|units| units as f32 / UNITS_IN_POINT);
    stated.or_else(|| look::points(vml_property(shape, "height")?)).unwrap_or(0.0)
}

fn is_switched_off(shape: &Element) -> bool {
    shape.child("docPr").is_some_and(|it| it.is_on("hidden"))
        || vml_property(shape, "visibility") == Some("hidden")
}

/// The older shapes have their place in a CSS `style`.
fn vml_property<'a>(shape: &'a Element, name: &str) -> Option<&'a str> {
    let mut properties = shape.attribute("style")?.split(';').filter_map(|it| it.split_once(':'));
    properties.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

/// "black [3213]"
fn vml_colour(colour: &str) -> Paint {
    Paint::parse(colour.split(' ').next().unwrap_or_default())
}
