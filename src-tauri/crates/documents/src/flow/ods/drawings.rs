//! What lies on top of a sheet's cells: text boxes, shapes, pictures and charts.

use std::collections::HashSet;

use super::{
    length,
    lines::Lines,
    styles::{Look, Styles},
};
use crate::{
    DocumentError,
    flow::{
        Result,
        archive::{self, Archive},
        sheet::{Area, Colour, Content, Drawing, Place, Sheet},
        xml::Element,
    },
};

pub(super) struct Drawings<'a, 'b> {
    pub archive: &'a mut Archive<'b>,
    pub styles: &'a Styles<'a>,
    pub rows: &'a Lines<'a>,
    pub columns: &'a Lines<'a>,
    /// The workbook's pictures so far, and whether each was hidden. A logo is read once.
    pub met: &'a mut HashSet<(String, bool)>,
}

impl Drawings<'_, '_> {
    /// Those in `holder`, which are measured from the corner of the cell at `anchor`.
    pub fn read(&mut self, holder: &Element, anchor: Place, sheet: &mut Sheet) -> Result<()> {
        for shape in holder.children() {
            let is_hidden = matches!(shape.attribute("display"), Some("none" | "printer"));
            let contents = match &*shape.name {
                "p" | "annotation" | "control" => continue,
                "g" | "a" => {
                    self.read(shape, anchor, sheet)?;
                    continue;
                }
                // Its picture is only how it last looked.
                _ if let Some(object) = shape.child("object") => self.object(object)?,
                _ if shape.child("object-ole").is_some() => vec![Content::Unread],
                _ if let Some(image) = shape.child("image") => {
                    self.picture(image, is_hidden || sheet.is_hidden)?
                }
                _ => {
                    let look = self.styles.look("graphic", shape.attribute("style-name"));
                    let is_filled = look.is_solid != Some(false) && look.is_opaque != Some(false);
                    let fill = look.fill.filter(|_| is_filled);
                    if !is_hidden && is_box(shape) && fill.is_some_and(Colour::is_black) {
                        sheet.covered.extend(self.area_under(shape, anchor));
                    }
                    let holder = shape.child("text-box").unwrap_or(shape);
                    vec![Content::Text(self.styles.pieces(holder, Look::default()), fill)]
                }
            };
            sheet
                .drawings
                .extend(contents.into_iter().map(|content| Drawing { content, is_hidden }));
        }
        Ok(())
    }

    fn area_under(&self, shape: &Element, anchor: Place) -> Option<Area> {
        let edges = |lines: &Lines, from, start, size| {
            let (start, size) = (length(shape.attribute(start)?)?, length(shape.attribute(size)?)?);
            Some([lines.reach(from, start)?, lines.reach(from, start + size)?])
        };
        let rows = edges(self.rows, anchor.row, "y", "height")?;
        Some(Area::under(rows, edges(self.columns, anchor.column, "x", "width")?))
    }

    fn picture(&mut self, image: &Element, is_hidden: bool) -> Result<Vec<Content>> {
        let Some(link) = image.attribute("href") else { return Ok(vec![Content::Unread]) };
        if !self.met.insert((link.to_owned(), is_hidden)) {
            return Ok(Vec::new());
        }
        Ok(vec![match self.archive.bytes(&archive::resolve("", link)) {
            Err(DocumentError::Damaged(_)) => Content::Unread,
            file => Content::Picture(file?),
        }])
    }

    /// A chart's copy of its numbers is not read: it would bring back cells that are hidden.
    fn object(&mut self, object: &Element) -> Result<Vec<Content>> {
        let folder = object.attribute("href").unwrap_or("none");
        let content =
            self.archive.optional_xml(&archive::resolve("", &format!("{folder}/content.xml")))?;
        let Some(chart) = content.at(&["body", "chart"]) else { return Ok(vec![Content::Unread]) };
        let titles = [chart.all("title"), chart.all("subtitle")].concat();
        let names =
            titles.into_iter().flat_map(|title| title.all("p")).map(Element::text).collect();
        let has_own_numbers = chart.all("series").iter().any(|series| {
            let source = series.attribute("values-cell-range-address");
            source.is_none_or(|source| source.starts_with("local-table"))
        });
        Ok([Content::Chart(names)]
            .into_iter()
            .chain(has_own_numbers.then_some(Content::Unread))
            .collect())
    }
}

fn is_box(shape: &Element) -> bool {
    let outline = shape.child("enhanced-geometry").and_then(|it| it.attribute("type"));
    matches!(&*shape.name, "rect" | "frame")
        || outline.is_some_and(|outline| outline.to_ascii_lowercase().contains("rect"))
}
