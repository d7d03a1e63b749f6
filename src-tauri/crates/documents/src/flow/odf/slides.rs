//! An OpenDocument presentation: each slide with its shapes, speaker's notes and comments.

use std::{
    collections::{HashMap, HashSet},
    mem,
};

use super::{
    drawings::{self, is_shape},
    styles::Styles,
    walk::Walk,
};
use crate::{
    extract::Reading,
    flow::{
        Result,
        archive::Archive,
        embedded::Embedded,
        layers::{Area, Cover, Layer, Layers},
        look::{self, Look, Paint},
        outline::{Kind, Outline},
        xml::Element,
    },
};

pub(in crate::flow) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let (content, common) = super::parts(archive)?;
    let (styles, master_styles) = (Styles::new(&common, &content), Styles::new(&common, &common));
    let mut walk = Walk::new(outline, Embedded::new(archive, reading), &common, &content, &styles);
    let (masters, layouts) = (by_name(&common, "master-page"), by_name(&common, "page-layout"));
    let mut footers = by_name(&content, "footer-decl");
    // Words that a master puts on its slides are read on the first of them.
    let mut stamps = HashSet::new();
    let blank = Element::default();

    for (number, slide) in (1..).zip(content.all("page")) {
        walk.outline.allowance().check()?;
        walk.outline.start_part(&format!("Slide {number}"));
        let style = styles.of(slide, &["drawing-page"]);
        let outer = walk.outline.hide_if(style.visibility == Some("hidden"));
        let master = masters.get(&slide.attribute("master-page-name")).copied().unwrap_or(&blank);
        let is_stamp = |shape: &&Element| shape.attribute("class").is_none();
        let inherited = Vec::from_iter(shapes(master).into_iter().filter(is_stamp));
        let own = shapes(slide);
        walk.outline.affords(master.size());

        let backgrounds = [style.ground(), master_styles.of(master, &["drawing-page"]).ground()];
        let each = inherited.iter().map(|shape| layer(shape, &master_styles));
        let layers = Layers {
            slide: layouts.get(&master.attribute("page-layout-name")).and_then(|it| size(it)),
            background: backgrounds
                .into_iter()
                .flatten()
                .find(|&it| it != Paint::Clear)
                .unwrap_or(Paint::WHITE),
            is_animated: slide.any(&|it| it.attribute("targetElement").is_some()),
            all: each.chain(own.iter().map(|shape| layer(shape, &styles))).collect(),
        };
        // Shapes are stored from back to front, and the title can be any of them.
        let mut order = Vec::from_iter((inherited.len()..).zip(own));
        order.sort_by_key(|(_, shape)| shape.attribute("class") != Some("title"));
        order.into_iter().for_each(|(index, shape)| walk.placed(shape, index, &layers));

        if !walk.outline.is_hidden() {
            walk.styles = &master_styles;
            for (index, shape) in inherited.into_iter().enumerate() {
                let words = shape.text();
                if shape.child("image").is_none()
                    && walk.outline.affords(words.len())
                    && stamps.insert(words)
                {
                    walk.placed(shape, index, &layers);
                }
            }
            walk.styles = &styles;
            if let Some(footer) = footers.remove(&slide.attribute("use-footer-name")) {
                walk.outline.block(Kind::Paragraph, &footer.text());
            }
        }
        walk.asides(slide);
        walk.outline.set_standing(outer);
    }
    walk.embedded.finish(walk.outline);
    Ok(())
}

impl<'a> Walk<'a, '_, '_, '_> {
    fn placed(&mut self, shape: &'a Element, index: usize, layers: &Layers) {
        let class = shape.attribute("class");
        if class == Some("page-number") || shape.attribute("placeholder") == Some("true") {
            return;
        }
        let words = String::from_iter(shape.all("p").into_iter().map(Element::text));
        let cover = layers.cover(index);
        match cover {
            Cover::Blacked => {
                self.outline.redacted(&words);
                return self.outline.end();
            }
            Cover::Passing if !words.trim().is_empty() => self.outline.perhaps_covered(),
            Cover::PartlyBlacked if !words.trim().is_empty() => {
                return self.outline.withhold_shape();
            }
            _ => {}
        }
        let outer = self.outline.hide_if(cover == Cover::Hidden || is_switched_off(shape));
        self.heading = (class == Some("title")).then_some(1);
        let object = shape.child("object").map(|object| self.object(object));
        self.shape(shape, object, self.styles.of_shape(shape).on(layers.ground(index)));
        self.heading = None;
        self.outline.set_standing(outer);
    }

    /// The speaker's notes, and the comments.
    fn asides(&mut self, slide: &'a Element) {
        let is_note = |shape: &&Element| {
            matches!(shape.attribute("class"), None | Some("notes"))
                && !shape.text().trim().is_empty()
        };
        let mut is_first = true;
        for note in slide.child("notes").map(shapes).unwrap_or_default().into_iter().filter(is_note)
        {
            if mem::take(&mut is_first) {
                self.outline.block(Kind::Heading(2), "Notes:");
            }
            self.shape(note, None, Look::on(Paint::Unknown));
        }
        slide
            .children()
            .filter(|it| it.name == "annotation")
            .for_each(|comment| self.visit(comment));
        self.read_notes();
    }
}

fn by_name<'a>(part: &'a Element, kind: &str) -> HashMap<Option<&'a str>, &'a Element> {
    part.all(kind).into_iter().map(|element| (element.attribute("name"), element)).collect()
}

/// From back to front. The shapes of a group have their places on the slide itself.
fn shapes(parent: &Element) -> Vec<&Element> {
    let within = |child| -> Vec<&Element> {
        let child: &Element = child;
        match &*child.name {
            "g" | "a" => shapes(child),
            "line" | "connector" | "polyline" | "measure" => vec![child],
            _ => Vec::from_iter(is_shape(child).then_some(child)),
        }
    };
    parent.children().flat_map(within).collect()
}

fn layer(shape: &Element, styles: &Styles) -> Layer {
    let fill = match styles.of_shape(shape).ground() {
        _ if is_switched_off(shape) || !is_shape(shape) => Paint::Clear,
        _ if shape.name == "frame" && shape.child("text-box").is_none() => Paint::Unknown,
        None if shape.name == "frame" => Paint::Clear,
        fill => fill.unwrap_or(Paint::Unknown),
    };
    let area = drawings::area(shape).filter(|_| shape.attribute("transform").is_none());
    Layer { area, fill, is_box: drawings::is_box(shape) }
}

fn is_switched_off(shape: &Element) -> bool {
    matches!(shape.attribute("display"), Some("none" | "printer"))
}

fn size(layout: &Element) -> Option<Area> {
    let length = |name| look::points(layout.child("page-layout-properties")?.attribute(name)?);
    Some(Area { left: 0.0, top: 0.0, width: length("page-width")?, height: length("page-height")? })
}
