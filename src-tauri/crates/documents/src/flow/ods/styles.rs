//! The styles of a spreadsheet's cells, rows, columns, sheets, text and shapes.

use std::{collections::HashMap, iter};

use super::length;
use crate::{
    flow::{
        sheet::{Colour, Font, Piece, Shift},
        xml::{Element, Node},
    },
    symbols::SymbolFont,
};

/// A longer line of parents is a loop.
const MOST_PARENTS: usize = 16;
/// A number format has no more sections.
const MOST_CONDITIONS: usize = 4;

/// What a style says. What it leaves open is `None`.
#[derive(Clone, Copy, Default)]
pub(super) struct Look<'a> {
    is_struck: Option<bool>,
    shift: Option<Shift>,
    symbols: Option<Option<SymbolFont>>,
    pub ink: Option<Colour>,
    /// The program picks black or white, whichever shows.
    ink_adapts: Option<bool>,
    pub fill: Option<Colour>,
    /// For a shape: whether its fill is one colour, and whether that lets nothing through.
    pub is_solid: Option<bool>,
    pub is_opaque: Option<bool>,
    /// It is hidden while its sheet is protected.
    pub is_secret: Option<bool>,
    pub is_shown: Option<bool>,
    /// A row's height or a column's width, in points.
    pub size: Option<f32>,
    pub number_format: Option<&'a str>,
    pub page: Option<&'a str>,
}

impl<'a> Look<'a> {
    fn of(style: &'a Element, faces: &HashMap<&str, &'a str>) -> Self {
        let of = |kind, name| style.child(kind)?.attribute(name);
        let text = |name| of("text-properties", name);
        let [cell, shape] = ["table-cell-properties", "graphic-properties"];
        let face = text("font-name").map(|name| faces.get(name).copied().unwrap_or(name));
        let size = of("table-row-properties", "row-height");
        Self {
            // LibreOffice writes either, or both.
            is_struck: (["text-line-through-style", "text-line-through-type"].into_iter())
                .filter_map(text)
                .map(|line| line != "none")
                .min(),
            shift: text("text-position").map(|position| match position.split([' ', '%']).next() {
                None | Some("0") => Shift::Level,
                Some(rise) if rise == "sub" || rise.starts_with('-') => Shift::Lowered,
                Some(_) => Shift::Raised,
            }),
            symbols: face
                .or(text("font-family"))
                .map(|it| SymbolFont::named(it.trim_matches('\''))),
            ink: text("color").and_then(Colour::from_hex),
            ink_adapts: (text("use-window-font-color").map(|adapts| adapts == "true"))
                .or(text("color").map(|_| false)),
            fill: (of(cell, "background-color").or(of(shape, "fill-color")))
                .map(|colour| Colour::from_hex(colour).unwrap_or(Colour::WHITE)),
            is_solid: of(shape, "fill").map(|fill| fill == "solid"),
            is_opaque: of(shape, "opacity").map(|opacity| opacity == "100%"),
            is_secret: of(cell, "cell-protect").map(|kind| kind == "hidden-and-protected"),
            is_shown: of("table-properties", "display").map(|is_shown| is_shown != "false"),
            size: size.or(of("table-column-properties", "column-width")).and_then(length),
            number_format: style.attribute("data-style-name"),
            page: style.attribute("master-page-name"),
        }
    }

    fn over(self, under: Self) -> Self {
        Self {
            is_struck: self.is_struck.or(under.is_struck),
            shift: self.shift.or(under.shift),
            symbols: self.symbols.or(under.symbols),
            ink: self.ink.or(under.ink),
            ink_adapts: self.ink_adapts.or(under.ink_adapts),
            fill: self.fill.or(under.fill),
            is_solid: self.is_solid.or(under.is_solid),
            is_opaque: self.is_opaque.or(under.is_opaque),
            is_secret: self.is_secret.or(under.is_secret),
            is_shown: self.is_shown.or(under.is_shown),
            size: self.size.or(under.size),
            number_format: self.number_format.or(under.number_format),
            page: self.page.or(under.page),
        }
    }

    pub fn font(&self) -> Font {
        Font {
            is_struck: self.is_struck == Some(true),
            shift: self.shift.unwrap_or_default(),
            symbols: self.symbols.flatten(),
            colour: self.ink.filter(|_| self.ink_adapts != Some(true)),
        }
    }

    /// Whether it would strike out or hide a cell that a rule applied it to.
    pub fn alters(&self) -> bool {
        let (font, fill) = (self.font(), self.fill.unwrap_or(Colour::WHITE));
        font.is_struck || font.colour.is_some_and(|ink| ink.blends_with(fill))
    }
}

/// The little that a cell's shown text doesn't tell of its number format.
pub(super) struct NumberFormat<'a> {
    pub ink: Option<Colour>,
    pub is_blank: bool,
    pub has_day: bool,
    /// How much of "2024-02-29T18:00:00" it shows.
    pub date_length: usize,
    /// Each with the name of the format that holds when it is met.
    conditions: Vec<(&'a str, &'a str)>,
}

impl<'a> NumberFormat<'a> {
    fn of(style: &'a Element) -> Self {
        let has = |name| style.child(name).is_some();
        let is_mute = |part: &Element| {
            matches!(&*part.name, "text" | "text-properties" | "map")
                && part.text().trim().is_empty()
        };
        let conditions = style
            .children()
            .filter_map(|map| map.attribute("condition").zip(map.attribute("apply-style-name")));
        Self {
            ink: style
                .child("text-properties")
                .and_then(|it| Colour::from_hex(it.attribute("color")?)),
            is_blank: style.children().all(is_mute),
            has_day: has("day") && has("month"),
            date_length: if has("seconds") { 19 } else { 10 + 6 * usize::from(has("hours")) },
            conditions: conditions.take(MOST_CONDITIONS).collect(),
        }
    }
}

/// Whether a number meets "value()>=0".
fn meets(number: f64, condition: &str) -> Option<bool> {
    let test = condition.strip_prefix("value()")?.trim_start();
    let bound = test.trim_start_matches(['<', '>', '=', '!']);
    let order = number.partial_cmp(&bound.trim().parse().ok()?)?;
    let test = &test[..test.len() - bound.len()];
    Some(test.contains(['<', '=', '>'][(order as i8 + 1) as usize]) != test.starts_with('!'))
}

#[derive(Default)]
pub(super) struct Styles<'a> {
    /// By family and name, each with its parent's name.
    looks: HashMap<(&'a str, &'a str), (Look<'a>, Option<&'a str>)>,
    number_formats: HashMap<&'a str, NumberFormat<'a>>,
    printed_lines: HashMap<&'a str, Vec<String>>,
}

impl<'a> Styles<'a> {
    pub fn new(shared: &'a Element, content: &'a Element) -> Self {
        let lists = [shared, content].into_iter().flat_map(Element::children);
        let all = lists.filter(|list| list.name != "body").flat_map(Element::children);
        let (mut styles, mut faces) = (Self::default(), HashMap::new());
        for (name, element) in all.filter_map(|element| Some((element.attribute("name")?, element)))
        {
            match &*element.name {
                "font-face" => faces.extend(element.attribute("font-family").map(|it| (name, it))),
                "style" => {
                    let family = element.attribute("family").unwrap_or_default();
                    let look = (Look::of(element, &faces), element.attribute("parent-style-name"));
                    // Rules of conditional formatting call a style by the name that people see.
                    let names = [name].into_iter().chain(element.attribute("display-name"));
                    styles.looks.extend(names.map(|name| ((family, name), look)));
                }
                "master-page" => drop(styles.printed_lines.insert(name, printed_lines(element))),
                _ => drop(styles.number_formats.insert(name, NumberFormat::of(element))),
            }
        }
        styles
    }

    pub fn look(&self, family: &str, name: Option<&str>) -> Look<'a> {
        let looks: &HashMap<(&str, &str), _> = &self.looks;
        let named = |name: Option<&str>| looks.get(&(family, name?)).copied();
        let line = iter::successors(named(name), |(_, parent)| named(*parent));
        line.take(MOST_PARENTS).fold(Look::default(), |look, (parent, _)| look.over(parent))
    }

    /// The section that holds for a cell's number.
    pub fn number_format(
        &self,
        name: Option<&str>,
        number: Option<f64>,
    ) -> Option<&NumberFormat<'a>> {
        let format = self.number_formats.get(name?)?;
        let is_met = |condition| number.and_then(|number| meets(number, condition)) == Some(true);
        let section = format.conditions.iter().find(|(condition, _)| is_met(condition));
        section.map_or(Some(format), |(_, name)| self.number_formats.get(name))
    }

    pub fn printed_lines(&self, page: Option<&str>) -> &[String] {
        page.and_then(|page| self.printed_lines.get(page)).map_or(&[], Vec::as_slice)
    }

    /// The text of the paragraphs and lists that an element holds.
    pub fn pieces(&self, holder: &Element, look: Look<'a>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for paragraph in holder.children().filter(|it| matches!(&*it.name, "p" | "h" | "list")) {
            pieces.extend((!pieces.is_empty()).then(|| Piece::plain("\n")));
            self.gather(paragraph, look, &mut pieces);
        }
        pieces
    }

    fn gather(&self, element: &Element, around: Look<'a>, pieces: &mut Vec<Piece>) {
        let family = if element.name == "span" { "text" } else { "paragraph" };
        let look = self.look(family, element.attribute("style-name")).over(around);
        // An entity is a node of its own, and a raised mark must be written whole.
        for nodes in element.nodes.chunk_by(|a, b| matches!((a, b), (Node::Text(_), Node::Text(_))))
        {
            let text = nodes.iter().map(|node| match node {
                Node::Text(text) => &**text,
                Node::Element(child) if child.name == "line-break" || child.name == "list-item" => {
                    "\n"
                }
                Node::Element(child) if child.name == "s" || child.name == "tab" => " ",
                Node::Element(_) => "",
            });
            pieces.push(Piece { text: text.collect(), font: Some(look.font()) });
            if let [Node::Element(child)] = nodes {
                self.gather(child, look, pieces);
            }
        }
    }
}

/// A page's header and footer, less the parts that the program fills in.
fn printed_lines(page: &Element) -> Vec<String> {
    let shown = page.children().filter(|margin| margin.attribute("display") != Some("false"));
    let fields = ["page-number", "sheet-name", "file-name", "title", "date"];
    let typed = |line: &&Element| fields.iter().all(|field| line.all(field).is_empty());
    let lines = shown.flat_map(|margin| margin.all("p")).filter(typed).map(Element::text);
    lines.filter(|line| line.contains(char::is_alphanumeric)).collect()
}
