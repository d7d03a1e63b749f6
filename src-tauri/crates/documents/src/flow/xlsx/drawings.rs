//! What lies on top of a sheet's cells: text boxes, shapes, pictures, charts and tick boxes.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{paths, styles::Styles};
use crate::{
    DocumentError,
    flow::{
        Result,
        archive::{Archive, Relation, of_kind},
        layers::UNITS_IN_POINT,
        look::{self, Look, Paint},
        math, pptx,
        sheet::{Area, Content, Drawing, Piece, Sheet},
        xml::Element,
    },
    symbols::SymbolFont,
};

const POINTS_PER_DIGIT: f32 = 5.25;
const USUAL_HEIGHT: f32 = 15.0;
const USUAL_WIDTH: f32 = 9.14;

/// The rows and columns that have a size of their own.
#[derive(Default)]
pub(super) struct Sizes {
    /// In points.
    pub heights: HashMap<usize, f32>,
    /// By first column: the last, and their width in digits.
    pub widths: BTreeMap<usize, (usize, f32)>,
}

impl Sizes {
    fn area_under(&self, anchor: &Element) -> Option<Area> {
        let corner = |name| {
            let number = |part| anchor.at(&[name, part])?.text().trim().parse::<u32>().ok();
            let (row, column) = (number("row")? as usize, number("col")? as usize);
            let height = self.heights.get(&(row + 1)).copied().unwrap_or(USUAL_HEIGHT);
            let own = self.widths.range(..=column + 1).next_back().filter(|it| it.1.0 > column);
            let width = own.map_or(USUAL_WIDTH, |it| it.1.1) * POINTS_PER_DIGIT;
            let share = |part, size: f32| {
                (number(part).unwrap_or(0) as f32 / UNITS_IN_POINT / size).min(1.0)
            };
            Some((row as f32 + share("rowOff", height), column as f32 + share("colOff", width)))
        };
        let (from, to) = (corner("from")?, corner("to")?);
        Some(Area::under([from.0, to.0], [from.1, to.1]))
    }
}

pub(super) struct Drawings<'a, 'b> {
    pub archive: &'a mut Archive<'b>,
    pub styles: &'a Styles,
    pub sizes: Sizes,
    pub sheet: &'a mut Sheet,
    /// The workbook's pictures so far. A logo is read once.
    pub met: &'a mut HashSet<String>,
}

impl Drawings<'_, '_> {
    pub fn read(mut self, parts: &[Relation]) -> Result<()> {
        for path in of_kind(parts, "drawing") {
            let relations = self.archive.relations(path)?;
            let drawing = self.archive.optional_xml(path)?;
            self.children(&drawing, &paths(&relations), false)?;
            for path in of_kind(&relations, "diagramData") {
                let diagram = self.archive.optional_xml(path)?;
                self.sheet.draw(Content::Text(self.text(&diagram), Look::on(Paint::Unknown)));
            }
        }
        if of_kind(parts, "control").next().is_some() {
            self.sheet.draw(Content::Unread);
        }
        let has_controls = of_kind(parts, "ctrlProp").next().is_some();
        for path in of_kind(parts, "vmlDrawing") {
            match self.archive.optional_xml(path) {
                Ok(shapes) => shapes.all("shape").into_iter().for_each(|it| self.control(it)),
                // Excel doesn't keep these parts well formed, and most only place the notes.
                Err(DocumentError::Damaged(_)) if !has_controls => {}
                Err(DocumentError::Damaged(_)) => self.sheet.draw(Content::Unread),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn children(&mut self, of: &Element, paths: &HashMap<&str, &str>, hidden: bool) -> Result<()> {
        if !hidden && of.child("sp").is_some_and(|shape| self.is_black_box(shape)) {
            self.sheet.covered.extend(self.sizes.area_under(of));
        }
        for element in of.children() {
            let traits = element.children().next().and_then(|first| first.child("cNvPr"));
            let is_hidden = hidden || traits.is_some_and(|traits| traits.is_on("hidden"));
            let path = |id: Option<&str>| paths.get(id?).copied();
            let contents = match &*element.name {
                "Fallback" => continue,
                // It only stands in for a control.
                "sp" if traits.is_some_and(|it| !it.all("compatExt").is_empty()) => continue,
                "sp" => vec![Content::Text(self.text(element), Look::on(self.fill(element)))],
                "pic" => {
                    let blip = element.at(&["blipFill", "blip"]);
                    self.picture(path(blip.and_then(|it| it.attribute("embed"))), is_hidden)?
                }
                "chart" => match path(element.relation()) {
                    Some(path) => chart(&self.archive.optional_xml(path)?),
                    None => vec![Content::Unread],
                },
                "contentPart" => vec![Content::Unread],
                _ => {
                    self.children(element, paths, is_hidden)?;
                    continue;
                }
            };
            let drawings = contents.into_iter().map(|content| Drawing { content, is_hidden });
            self.sheet.drawings.extend(drawings);
        }
        Ok(())
    }

    fn is_black_box(&self, shape: &Element) -> bool {
        let outline = shape.at(&["spPr", "prstGeom"]).and_then(|it| it.attribute("prst"));
        matches!(outline, Some("rect" | "roundRect"))
            && self.fill(shape).is_dark()
            && !shape.at(&["nvSpPr", "cNvPr"]).is_some_and(|traits| traits.is_on("hidden"))
    }

    /// What shows through a shape with no fill is not known.
    fn fill(&self, shape: &Element) -> Paint {
        self.styles
            .theme
            .fill_of_shape(shape)
            .filter(|&it| it != Paint::Clear)
            .unwrap_or(Paint::Unknown)
    }

    fn text(&self, shape: &Element) -> Vec<Piece> {
        let piece = |run: &Element| {
            if let Some(formula) = run.all("oMath").first() {
                let shown = |run: &Element| run.all("t").into_iter().map(Element::text).collect();
                return Piece::plain(format!(" {} ", math::office(formula, &shown)));
            }
            let text = run.child("t").map_or("\n".into(), Element::text);
            let mut look = pptx::run_look(run.child("rPr"), &self.styles.theme);
            // The font for symbols holds only for their private codes.
            let symbols =
                run.at(&["rPr", "sym"]).filter(|_| text.chars().all(look::is_symbol_code));
            look.font = symbols
                .and_then(|it| it.attribute("typeface"))
                .map(SymbolFont::named)
                .or(look.font);
            Piece { text, look }
        };
        let mut pieces = Vec::new();
        for paragraph in shape.all("p") {
            let runs =
                paragraph.children().filter(|it| matches!(&*it.name, "r" | "fld" | "br" | "m"));
            pieces.extend(runs.map(piece).chain([Piece::plain("\n")]));
        }
        pieces
    }

    fn picture(&mut self, path: Option<&str>, is_hidden: bool) -> Result<Vec<Content>> {
        let Some(path) = path else { return Ok(vec![Content::Unread]) };
        if is_hidden || self.sheet.is_hidden || !self.met.insert(path.to_owned()) {
            return Ok(Vec::new());
        }
        Ok(vec![match self.archive.bytes(path) {
            Err(DocumentError::Damaged(_)) => Content::Unread,
            file => Content::Picture(file?),
        }])
    }

    fn control(&mut self, shape: &Element) {
        let Some(data) = shape.child("ClientData") else { return };
        match data.attribute("ObjectType") {
            Some("Checkbox" | "Radio") => {
                let is_ticked = data.child("Checked").is_some_and(|it| it.text().trim() == "1");
                let label = shape.child("textbox").map(Element::text).unwrap_or_default();
                let label = Vec::from_iter(label.split_whitespace()).join(" ");
                self.sheet.draw(Content::tick_box(is_ticked, &label));
            }
            Some("Drop" | "List" | "Edit") => self.sheet.draw(Content::Unread),
            _ => {}
        }
    }
}

/// A chart's copy of its numbers is not read: it would bring back cells that are hidden.
fn chart(chart: &Element) -> Vec<Content> {
    let words = |text: &Element| {
        let runs = text.all("t").into_iter().chain(text.all("v"));
        String::from_iter(runs.map(Element::text))
    };
    let series = [chart.all("ser"), chart.all("series")].concat();
    let names = series.into_iter().filter_map(|series| series.child("tx"));
    let typed = names.filter(|name| name.all("f").is_empty());
    let names = chart.all("title").into_iter().chain(typed).map(words).collect();
    let has_own_numbers = chart.child("chart").is_none()
        || !chart.all("numLit").is_empty()
        || chart.all("f").iter().any(|source| source.text().contains('['));
    [Content::Chart(names)].into_iter().chain(has_own_numbers.then_some(Content::Unread)).collect()
}
