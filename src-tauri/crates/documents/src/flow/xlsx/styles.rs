//! A workbook's fonts, fills and number formats, and the colours of its theme.

use std::{collections::HashMap, rc::Rc};

use super::decimal;
use crate::{
    flow::{
        number_format::Formats,
        sheet::{Colour, Font, Piece, Shift, Style},
        xml::Element,
    },
    symbols::SymbolFont,
};

/// A theme's colours, in the order in which cells count them.
const THEME: [&str; 10] =
    ["lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6"];

#[derive(Default)]
pub(super) struct Styles {
    theme: HashMap<&'static str, Colour>,
    palette: Vec<Colour>,
    cells: Vec<Style>,
    fallback: Style,
    /// For each style that a rule can apply, whether it changes how a cell reads.
    altering: Vec<bool>,
}

impl Styles {
    pub fn new(part: &Element, theme: &Element, from_1904: bool) -> Self {
        let list = |path: &[&str]| part.at(path).into_iter().flat_map(Element::children);
        let mut styles = Self::default();
        styles.theme.extend([("lt1", Colour::WHITE), ("dk1", Colour::BLACK)]);
        styles.theme.extend(THEME.into_iter().filter_map(|name| {
            let colour = theme.at(&["themeElements", "clrScheme", name])?.children().next()?;
            Some((
                name,
                Colour::from_hex(colour.attribute("lastClr").or(colour.attribute("val"))?)?,
            ))
        }));
        let own = list(&["colors", "indexedColors"]).skip(8);
        styles.palette = own.map_while(|it| Colour::from_hex(it.attribute("rgb")?)).collect();

        let mut formats = Formats::default();
        for format in list(&["numFmts"]) {
            if let Some((id, code)) = format.number("numFmtId").zip(format.attribute("formatCode"))
            {
                formats.define(id, code);
            }
        }
        // A cell's automatic colour is black, whatever is behind it.
        let font = |font: &Element| match font.child("color") {
            Some(_) => styles.font(font),
            None => Font { colour: Some(Colour::BLACK), ..styles.font(font) },
        };
        let fonts: Vec<Font> = list(&["fonts"]).map(font).collect();
        let fills: Vec<Option<Colour>> = list(&["fills"]).map(|fill| styles.fill(fill)).collect();
        let style = |style: &Element| {
            let id = |name| style.number(name).unwrap_or(0);
            Style {
                font: fonts.get(id("fontId")).copied().unwrap_or_default(),
                fill: fills.get(id("fillId")).copied().unwrap_or(Some(Colour::WHITE)),
                format: Rc::clone(formats.get(id("numFmtId"), from_1904)),
            }
        };
        styles.cells = list(&["cellXfs"]).map(style).collect();
        styles.altering = list(&["dxfs"]).map(|style| styles.alters(style)).collect();
        styles
    }

    pub fn of_cell(&self, id: usize) -> &Style {
        self.cells.get(id).unwrap_or(&self.fallback)
    }

    /// Whether a rule of conditional formatting would strike out, hide or reformat a cell.
    pub fn rule_alters(&self, rule: &Element) -> bool {
        rule.number("dxfId").is_some_and(|id| self.altering.get(id) == Some(&true))
            || rule.child("dxf").is_some_and(|style| self.alters(style))
    }

    fn alters(&self, style: &Element) -> bool {
        let font = style.child("font").map(|font| self.font(font)).unwrap_or_default();
        let fill = style.at(&["fill", "patternFill", "bgColor"]).and_then(|it| self.colour(it));
        let ink = font.colour.unwrap_or(Colour::BLACK);
        font.is_struck
            || style.child("numFmt").is_some()
            || ink.blends_with(fill.unwrap_or(Colour::WHITE))
    }

    pub fn rich_text(&self, string: &Element) -> Vec<Piece> {
        // `rPh` is how Japanese is pronounced, and not part of the value.
        let runs = string.children().filter(|child| matches!(&*child.name, "t" | "r"));
        let piece = |run: &Element| Piece {
            text: unescaped(&run.child("t").unwrap_or(run).text()),
            font: run.child("rPr").map(|font| self.font(font)),
        };
        runs.map(piece).collect()
    }

    fn font(&self, font: &Element) -> Font {
        let is_on = |flag: &Element| !matches!(flag.attribute("val"), Some("0" | "false"));
        Font {
            is_struck: font.child("strike").is_some_and(is_on),
            shift: match font.value(&["vertAlign"]) {
                Some("superscript") => Shift::Raised,
                Some("subscript") => Shift::Lowered,
                _ => Shift::Level,
            },
            symbols: font.value(&["name"]).or(font.value(&["rFont"])).and_then(SymbolFont::named),
            colour: font.child("color").and_then(|colour| self.colour(colour)),
        }
    }

    fn fill(&self, fill: &Element) -> Option<Colour> {
        let pattern = fill.child("patternFill")?;
        match pattern.attribute("patternType") {
            None | Some("none") => Some(Colour::WHITE),
            Some("solid") => self.colour(pattern.child("fgColor")?),
            Some(_) => None,
        }
    }

    fn colour(&self, colour: &Element) -> Option<Colour> {
        let base = match (colour.number("theme"), colour.attribute("rgb")) {
            (Some(at), _) => self.theme.get(THEME.get(at)?).copied(),
            (_, Some(hex)) => Colour::from_hex(hex),
            _ => Colour::numbered(colour.number("indexed")?, &self.palette),
        };
        Some(base?.tinted(decimal(colour, "tint").unwrap_or(0.0)))
    }

    /// The colour that an element of a drawing holds, unless it is see-through or shaded.
    pub fn drawn_colour(&self, holder: &Element) -> Option<Colour> {
        let colour = holder.children().next().filter(|it| it.children().next().is_none())?;
        let name = match colour.attribute("lastClr").or(colour.attribute("val"))? {
            "tx1" => "dk1",
            "bg1" => "lt1",
            "tx2" => "dk2",
            "bg2" => "lt2",
            "black" => "000000",
            "white" => "ffffff",
            name => name,
        };
        self.theme.get(name).copied().or_else(|| Colour::from_hex(name))
    }
}

/// Excel writes what XML can't hold as `_x000D_`.
pub(super) fn unescaped(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once("_x") {
        let code =
            after.get(..5).and_then(|it| u32::from_str_radix(it.strip_suffix('_')?, 16).ok());
        text.push_str(before);
        rest = match code.and_then(char::from_u32) {
            Some(c) => {
                text.push(c);
                &after[5..]
            }
            None => {
                text.push_str("_x");
                after
            }
        };
    }
    text + rest
}
