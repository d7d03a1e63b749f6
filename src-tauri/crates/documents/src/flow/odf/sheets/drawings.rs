//! What lies on top of a sheet's cells: text boxes, shapes, pictures and charts.

use std::collections::HashSet;

use super::{Book, lines::Lines, text};
use crate::{
    DocumentError,
    flow::{
        Result,
        archive::{self, Archive},
        look::{Look, Paint},
        odf::{drawings, forms},
        sheet::{Area, Content, Drawing, Piece, Place, Sheet},
        xml::Element,
    },
};

pub(super) struct Drawings<'a, 'b> {
    pub archive: &'a mut Archive<'b>,
    pub book: &'a Book<'a>,
    pub rows: &'a Lines<'a>,
    pub columns: &'a Lines<'a>,
    /// The workbook's pictures so far. A logo is read once.
    pub met: &'a mut HashSet<String>,
}

impl Drawings<'_, '_> {
    /// Those in `holder`, which are measured from the corner of the cell at `anchor`.
    pub fn read(&mut self, holder: &Element, anchor: Place, sheet: &mut Sheet) -> Result<()> {
        for shape in holder.children() {
            let is_hidden = matches!(shape.attribute("display"), Some("none" | "printer"));
            let contents = match &*shape.name {
                "p" | "annotation" => continue,
                "control" => {
                    let control =
                        shape.attribute("control").and_then(|id| self.book.controls.get(id));
                    let shown = control
                        .filter(|it| it.name != "button")
                        .map(|it| forms::control(it))
                        .unwrap_or_default();
                    sheet.pay(shown.len() + control.map_or(0, |it| it.nodes.len()))?;
                    vec![Content::Text(vec![Piece::plain(shown)], Look::default())]
                }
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
                    let style = self.book.styles.of_shape(shape);
                    let fill =
                        style.ground().filter(|&it| it != Paint::Clear).unwrap_or(Paint::Unknown);
                    if !is_hidden && is_box(shape) && fill.is_dark() {
                        sheet.covered.extend(self.area_under(shape, anchor));
                    }
                    let holder = shape.child("text-box").unwrap_or(shape);
                    vec![Content::Text(text::pieces(holder, &self.book.styles), style.on(fill))]
                }
            };
            sheet
                .drawings
                .extend(contents.into_iter().map(|content| Drawing { content, is_hidden }));
        }
        Ok(())
    }

    fn area_under(&self, shape: &Element, anchor: Place) -> Option<Area> {
        let area = drawings::area(shape)?;
        let edges = |lines: &Lines, from, start, size: f32| {
            Some([lines.reach(from, start)?, lines.reach(from, start + size)?])
        };
        let rows = edges(self.rows, anchor.row, area.top, area.height)?;
        Some(Area::under(rows, edges(self.columns, anchor.column, area.left, area.width)?))
    }

    fn picture(&mut self, image: &Element, is_hidden: bool) -> Result<Vec<Content>> {
        let Some(link) = image.attribute("href") else { return Ok(vec![Content::Unread]) };
        if is_hidden || !self.met.insert(link.to_owned()) {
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

/// Unlike on a page, one with words in it covers cells too.
fn is_box(shape: &Element) -> bool {
    let outline = shape.child("enhanced-geometry").and_then(|it| it.attribute("type"));
    matches!(&*shape.name, "rect" | "frame")
        || outline.is_some_and(|outline| outline.to_ascii_lowercase().contains("rect"))
}
