//! PowerPoint: each slide with its tables, charts, diagrams, speaker's notes and comments.

mod shapes;
mod text;

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};
pub(super) use text::run_look;

use shapes::{Shape, Slide};
use text::{Body, Styles};

use super::{
    Result,
    archive::Archive,
    embedded::{Embedded, Part},
    layers::{Area, Cover},
    look::{Look, Paint},
    outline::{Kind, Outline, Traits},
    theme::Theme,
    xml::Element,
};
use crate::extract::Reading;

pub(super) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let main = archive.main_part()?;
    let deck = Part::read(archive, &main)?;
    let mut authors = HashMap::new();
    for path in deck.paths("commentAuthors").chain(deck.paths("authors")) {
        let named = |it: &Element| Some((it.attribute("id")?.into(), it.attribute("name")?.into()));
        authors.extend(archive.optional_xml(path)?.children().filter_map(named));
    }
    let mut walk = Walk {
        outline,
        embedded: Embedded::new(archive, reading),
        size: deck.root.child("sldSz").and_then(|size| shapes::area(None, size)),
        usual_text: deck.root.child("defaultTextStyle"),
        authors,
        templates: HashMap::new(),
        stamps: HashSet::new(),
    };
    for (number, entry) in
        (1..).zip(deck.root.child("sldIdLst").iter().flat_map(|it| it.children()))
    {
        let path = deck.path(entry.relation()).ok_or_else(|| walk.embedded.archive.damaged())?;
        walk.outline.allowance().check()?;
        let slide = Part::read(walk.embedded.archive, path)?;
        walk.outline.start_part(&format!("Slide {number}"));
        let outer = walk.outline.hide_if(slide.root.is_off("show"));
        walk.slide(&slide)?;
        walk.notes(&slide)?;
        walk.comments(&slide)?;
        walk.outline.end();
        walk.outline.set_standing(outer);
    }
    walk.embedded.finish(walk.outline);
    Ok(())
}

struct Walk<'e, 'z, 'r> {
    outline: &'e mut Outline,
    embedded: Embedded<'e, 'z, 'r>,
    size: Option<Area>,
    usual_text: Option<&'e Element>,
    /// Their names by their ids.
    authors: HashMap<String, String>,
    /// Layouts, masters and themes by their paths.
    templates: HashMap<String, Rc<Part>>,
    /// Words that a layout or a master puts on its slides are read on the first of them.
    stamps: HashSet<String>,
}

impl Walk<'_, '_, '_> {
    fn template(&mut self, of: &Part, kind: &str) -> Result<Rc<Part>> {
        let path = of.paths(kind).next().unwrap_or_default();
        if let Some(known) = self.templates.get(path) {
            return Ok(known.clone());
        }
        let part = Rc::new(Part::optional(self.embedded.archive, Some(path))?);
        self.templates.insert(path.to_owned(), part.clone());
        Ok(part)
    }

    fn slide(&mut self, part: &Part) -> Result<()> {
        let layout = self.template(part, "slideLayout")?;
        let master = self.template(&layout, "slideMaster")?;
        let roles = [part, &layout]
            .into_iter()
            .find_map(|it| it.root.at(&["clrMapOvr", "overrideClrMapping"]));
        let theme = self.template(&master, "theme")?;
        let theme = Theme::new(&theme.root, roles.or(master.root.child("clrMap")));
        let slide = Slide::new([&part.root, &layout.root, &master.root], &theme, self.size);
        self.outline.affords(layout.root.size() + master.root.size());

        // Shapes are stored from back to front, and the title can be any of them.
        let mut order = Vec::from_iter(slide.shapes.iter().enumerate());
        order.sort_by_key(|(_, shape)| (shape.is_inherited, !shape.is_title()));
        for (index, shape) in order {
            let words = String::from_iter(shape.element.all("t").into_iter().map(Element::text));
            let is_stamp =
                shape.is_inherited && !self.outline.is_hidden() && shape.element.name == "sp";
            let is_stamp = is_stamp && self.outline.affords(words.len());
            if shape.is_inherited && !(is_stamp && self.stamps.insert(words.clone())) {
                continue;
            }
            let has_words = !words.trim().is_empty();
            let cover = slide.layers.cover(index);
            match cover {
                Cover::Blacked => {
                    self.outline.redacted(&words);
                    self.outline.end();
                    continue;
                }
                Cover::Passing if has_words => self.outline.perhaps_covered(),
                Cover::PartlyBlacked if has_words => {
                    self.outline.withhold_shape();
                    continue;
                }
                _ => {}
            }
            let outer = self.outline.hide_if(shape.is_hidden || cover == Cover::Hidden);
            let styles = Styles::of(
                shape,
                &master.root,
                self.usual_text,
                &theme,
                slide.layers.ground(index),
            );
            self.shape(shape, &styles, part);
            self.outline.set_standing(outer);
        }
        if let Some(backdrop) = part.root.at(&["cSld", "bg"]) {
            self.content(backdrop, &Styles::plain(&theme), part);
        }
        for path in part.paths("chart").chain(part.paths("chartEx")) {
            self.embedded.chart(Some(path), self.outline);
            self.outline.allowance().check()?;
        }
        for path in part.paths("diagramData") {
            let diagram = self.embedded.xml(Some(path), self.outline);
            Styles::plain(&theme).write(&diagram, Body::Points, self.outline);
        }
        Ok(())
    }

    fn shape(&mut self, shape: &Shape, styles: &Styles, part: &Part) {
        let body = match shape.placeholder.map(|place| place.attribute("type")) {
            Some(Some("sldNum")) => return,
            _ if shape.is_title() => Body::Title,
            // The layout's place for content has no type. Its points would pass for titles.
            Some(None) => Body::Points,
            _ => Body::Prose,
        };
        if let Some(text) = shape.element.child("txBody") {
            styles.write(text, body, self.outline);
        }
        if !shape.is_inherited {
            self.content(shape.element, styles, part);
        }
    }

    fn content(&mut self, parent: &Element, styles: &Styles, part: &Part) {
        if parent.name == "contentPart" {
            self.outline.unread();
        }
        for element in parent.children() {
            match &*element.name {
                "tbl" => self.table(element, styles),
                "blip" => {
                    self.embedded.picture(part.path(element.attribute("embed")), self.outline)
                }
                "oleObj" => {
                    let kind = element.attribute("progId").unwrap_or_default();
                    self.embedded.object(part.path(element.relation()), kind, self.outline);
                }
                "txBody" | "Fallback" => {}
                _ => self.content(element, styles, part),
            }
        }
    }

    fn table(&mut self, table: &Element, styles: &Styles) {
        self.outline.start_table();
        let is_styled = table.child("tblPr").is_some_and(|it| it.children().next().is_some());
        let mut is_header =
            table.child("tblPr").and_then(|it| it.attribute("firstRow")) == Some("1");
        for row in table.all("tr") {
            let cells = row.all("tc");
            // Under merged cells the header goes on, which the style doesn't say.
            is_header &= cells.iter().all(|cell| cell.attribute("hMerge").is_none());
            for cell in cells {
                self.outline.start_cell_with(Traits {
                    columns: cell.number("gridSpan").unwrap_or(1).min(64),
                    rows: cell.number("rowSpan").unwrap_or(1),
                    is_header,
                    ..Traits::default()
                });
                let by_style = is_styled.then_some(Paint::Unknown);
                let fill = cell.child("tcPr").and_then(|it| styles.theme.fill(it));
                let look = Look { ink: by_style, ground: fill.or(by_style), ..Look::default() };
                // A cell that another has been merged over may keep its old text, unseen.
                if !cell.is_on("hMerge") && !cell.is_on("vMerge") {
                    styles.with(look).write(cell, Body::Prose, self.outline);
                }
            }
            self.outline.end_row();
            is_header = false;
        }
        self.outline.end_table();
    }

    fn notes(&mut self, slide: &Part) -> Result<()> {
        let notes = self.embedded.archive.related(&slide.relations, "notesSlide")?;
        for shape in notes.all("sp") {
            let kind = shapes::placeholder(shape).and_then(|place| place.attribute("type"));
            let has_words = shape.all("t").iter().any(|text| !text.text().trim().is_empty());
            if matches!(kind, None | Some("body")) && has_words {
                self.outline.block(Kind::Heading(2), "Notes:");
                Styles::plain(&Theme::default()).write(shape, Body::Prose, self.outline);
            }
        }
        Ok(())
    }

    /// The older comments have a `text`. The newer have paragraphs, and their replies inside them.
    fn comments(&mut self, slide: &Part) -> Result<()> {
        for path in slide.paths("comments") {
            let comments = self.embedded.archive.optional_xml(path)?;
            let threads = comments.all("cm").into_iter();
            for comment in threads.flat_map(|first| [vec![first], first.all("reply")].concat()) {
                let author = comment.attribute("authorId").and_then(|id| self.authors.get(id));
                self.outline.start(Kind::Comment);
                self.outline.set_marker(&format!("{}:", author.map_or("Comment", |name| name)));
                let paragraphs = comment.child("txBody").map(|body| body.all("p"));
                for line in paragraphs.unwrap_or_default().into_iter().chain(comment.child("text"))
                {
                    self.outline.text(&line.text());
                    self.outline.line_break();
                }
                self.outline.allowance().check()?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
