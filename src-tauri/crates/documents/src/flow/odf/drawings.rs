//! OpenDocument's frames and shapes: text boxes, pictures, formulas, charts and embedded sheets.

use std::mem;

use super::{styles::Styles, walk::Walk};
use crate::flow::{
    archive::resolve,
    layers::{Area, THINNEST_BOX},
    look::{self, Look, Paint},
    math,
    outline::{Kind, Outline},
    pictures,
    xml::Element,
};

/// A sheet ends in cells that are repeated to its edge.
const MOST_REPEATS: usize = 64;

pub(super) fn is_shape(element: &Element) -> bool {
    let names =
        ["frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "caption"];
    names.contains(&&*element.name)
}

pub(super) fn area(shape: &Element) -> Option<Area> {
    let length = |name| look::points(shape.attribute(name)?);
    let [left, top] = ["x", "y"].map(|name| length(name).unwrap_or(0.0));
    Some(Area { left, top, width: length("width")?, height: length("height")? })
}

/// A rectangle with no words.
pub(super) fn is_box(shape: &Element) -> bool {
    let form = shape.child("enhanced-geometry").and_then(|it| it.attribute("type"));
    (shape.name == "rect"
        || matches!(form, Some("rectangle" | "ooxml-rect" | "ooxml-roundRect" | "round-rectangle")))
        && shape.all("p").iter().all(|paragraph| paragraph.text().trim().is_empty())
}

fn is_watermark(shape: &Element) -> bool {
    shape.attribute("name").is_some_and(|name| name.to_ascii_lowercase().contains("watermark"))
}

/// Whether it is a floating shape that text runs across.
pub(super) fn may_lie_under_text(shape: &Element, styles: &Styles) -> bool {
    (is_shape(shape) || shape.name == "g")
        && styles.of_shape(shape).wrap == Some("run-through")
        && shape.attribute("anchor-type") != Some("as-char")
        && area(shape).is_none_or(|area| area.height >= THINNEST_BOX)
        && !is_watermark(shape)
}

/// The height of the tallest such shape in an element.
pub(super) fn tallest(element: &Element, styles: &Styles) -> f32 {
    let own = area(element).filter(|_| may_lie_under_text(element, styles));
    let within = element.children().map(|child| tallest(child, styles));
    within.fold(own.map_or(0.0, |area| area.height), f32::max)
}

impl<'a> Walk<'a, '_, '_, '_> {
    /// A formula is a part of its sentence. Other shapes wait for the end of the paragraph.
    pub fn anchor(&mut self, shape: &'a Element) {
        let object = shape.child("object").map(|object| self.object(object));
        match object {
            Some(Object::Formula(text)) => self.outline.run_apart(&text, &self.look),
            object => self.drawings.push((shape, object, self.look)),
        }
    }

    /// `look` is that of the text in which it is anchored.
    pub fn floating(&mut self, shape: &'a Element, object: Option<Object>, look: Look) {
        let style = self.styles.of_shape(shape);
        let ground = style.ground().filter(|&it| it != Paint::Clear).unwrap_or(Paint::Unknown);
        let is_in_front =
            may_lie_under_text(shape, self.styles) && style.run_through != Some("background");
        if is_in_front && is_box(shape) && ground.is_dark() {
            self.outline.black_box();
        }
        let outer = self.outline.hide_if(look.hidden == Some(true));
        if is_watermark(shape) {
            self.outline.start_item("Watermark:");
        }
        self.shape(
            shape,
            object,
            if is_watermark(shape) { Look::default() } else { style.on(ground) },
        );
        self.outline.set_standing(outer);
    }

    pub fn shape(&mut self, shape: &'a Element, object: Option<Object>, look: Look) {
        let outer = (mem::replace(&mut self.look, look), mem::take(&mut self.lists.open));
        // A title and a description are for those who can't see the shape.
        let contents = || shape.children().filter(|it| !matches!(&*it.name, "title" | "desc"));
        // The contents of a frame are the same thing in several forms, the best first.
        let content = contents().next();
        match (object, content.filter(|_| shape.name == "frame")) {
            (Some(Object::Formula(text)), _) => self.outline.run_apart(&text, &look),
            (Some(Object::Table(body)), _) => table(&body, self.outline),
            (Some(Object::Unknown), _) => self.outline.unread(),
            (None, Some(picture)) if picture.name == "image" => {
                // A drawing comes with a copy in pixels, which is what OCR can read.
                self.picture(shape.all("image").last().unwrap_or(&picture));
                picture.all("p").into_iter().for_each(|paragraph| self.visit(paragraph));
            }
            (None, Some(object)) if object.name == "object-ole" => self.outline.unread(),
            (None, Some(content)) => self.visit(content),
            (None, None) => contents().for_each(|content| self.visit(content)),
        }
        self.end_paragraph();
        (self.look, self.lists.open) = outer;
    }

    fn picture(&mut self, picture: &Element) {
        let Some(data) = picture.child("binary-data").filter(|_| !self.outline.is_hidden()) else {
            let path = picture.attribute("href").map(|link| resolve("", link));
            return self.embedded.picture(path.as_deref(), self.outline);
        };
        let data = data.text();
        match data_url::forgiving_base64::decode_to_vec(data.as_bytes()) {
            Ok(file) if self.outline.affords(data.len()) => {
                pictures::read(&file, self.outline, self.embedded.reading);
            }
            _ => self.outline.unread(),
        }
    }

    /// It is a document in a folder of the package, or is written in place.
    pub fn object(&mut self, object: &Element) -> Object {
        if let Some(formula) = object.all("math").first() {
            return Object::Formula(math::mathml(formula));
        }
        let path = object.attribute("href").map(|link| resolve("", link) + "/content.xml");
        match path.and_then(|path| self.embedded.archive.xml(&path).ok()) {
            Some(root) if root.name == "math" => Object::Formula(math::mathml(&root)),
            Some(root) if !root.all("table").is_empty() && root.at(&["body", "text"]).is_none() => {
                Object::Table(root)
            }
            _ => Object::Unknown,
        }
    }
}

pub(super) enum Object {
    Formula(String),
    /// A sheet, or a chart with its titles and its copy of its numbers.
    Table(Element),
    Unknown,
}

fn table(document: &Element, outline: &mut Outline) {
    let words = |element: &Element| {
        let lines = element.children().filter(|child| child.name == "p");
        Vec::from_iter(lines.map(Element::text)).join(" ")
    };
    for title in ["title", "subtitle", "footer"].iter().flat_map(|name| document.all(name)) {
        outline.block(Kind::Paragraph, &words(title));
    }
    // The frame shows one sheet, and the chart has one table.
    let tables = document.all("table");
    if tables.len() > 1 {
        outline.unread();
    }
    outline.start_sheet();
    for row in tables.first().map(|table| table.all("table-row")).unwrap_or_default() {
        let outer = outline.hide_if(row.attribute("visibility").is_some_and(|it| it != "visible"));
        for cell in row.children() {
            let is_missing = cell.attribute("value") == Some("NaN");
            let text = if is_missing { String::new() } else { words(cell) };
            for _ in 0..cell.number("number-columns-repeated").unwrap_or(1).min(MOST_REPEATS) {
                outline.start_cell();
                outline.text(&text);
            }
        }
        outline.end_row();
        outline.set_standing(outer);
    }
    outline.end_table();
}
