//! A workbook's fonts, fills and number formats, and the colours of its theme.

use std::rc::Rc;

use super::decimal;
use crate::{
    flow::{
        look::{Look, Paint, Shift},
        number_format::Formats,
        sheet::{self, Piece, Style},
        theme::Theme,
        xml::Element,
    },
    symbols::SymbolFont,
};

/// A theme's colours, in the order in which cells count them.
const THEME: [&str; 10] =
    ["lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6"];

#[derive(Default)]
pub(super) struct Styles {
    pub theme: Theme,
    palette: Vec<Paint>,
    cells: Vec<Style>,
    fallback: Style,
    /// For each style that a rule can apply, whether it changes how a cell reads.
    altering: Vec<bool>,
}

impl Styles {
    pub fn new(part: &Element, theme: &Element, from_1904: bool) -> Self {
        let list = |path: &[&str]| part.at(path).into_iter().flat_map(Element::children);
        let mut styles = Self { theme: Theme::new(theme, None), ..Self::default() };
        styles.palette =
            list(&["colors", "indexedColors"]).skip(8).map(|it| styles.colour(it)).collect();

        let mut formats = Formats::default();
        for format in list(&["numFmts"]) {
            if let Some((id, code)) = format.number("numFmtId").zip(format.attribute("formatCode"))
            {
                formats.define(id, code);
            }
        }
        // A cell's automatic colour is black, whatever is behind it.
        let black = Look { ink: Some(Paint::BLACK), ..Look::default() };
        let fonts: Vec<Look> = list(&["fonts"]).map(|font| styles.font(font).or(black)).collect();
        let fills: Vec<Paint> = list(&["fills"]).map(|fill| styles.fill(fill)).collect();
        let style = |style: &Element| {
            let id = |name| style.number(name).unwrap_or(0);
            let font = fonts.get(id("fontId")).copied().unwrap_or_default();
            Style {
                look: Look { ground: fills.get(id("fillId")).copied(), ..font },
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
            // A bar or an icon can stand in place of the value.
            || rule.children().any(|it| it.is_off("showValue"))
    }

    fn alters(&self, style: &Element) -> bool {
        let font = style.child("font").map(|font| self.font(font)).unwrap_or_default();
        let ground = style.at(&["fill", "patternFill", "bgColor"]).map(|it| self.colour(it));
        let look = Look { ground, ink: font.ink.or(Some(Paint::BLACK)), ..font };
        !look.is_live() || style.child("numFmt").is_some()
    }

    pub fn rich_text(&self, string: &Element) -> Vec<Piece> {
        // `rPh` is how Japanese is pronounced, and not part of the value.
        let runs = string.children().filter(|child| matches!(&*child.name, "t" | "r"));
        let piece = |run: &Element| Piece {
            text: unescaped(&run.child("t").unwrap_or(run).text()),
            look: run.child("rPr").map(|font| self.font(font)).unwrap_or_default(),
        };
        runs.map(piece).collect()
    }

    /// A run's font is whole: it takes no strike and no rise from its cell's.
    fn font(&self, font: &Element) -> Look {
        let mut look = Look {
            struck: Some(font.child("strike").is_some_and(|it| !it.is_off("val"))),
            shift: Some(match font.value(&["vertAlign"]) {
                Some("superscript") => Shift::Raised,
                Some("subscript") => Shift::Lowered,
                _ => Shift::Level,
            }),
            font: font.value(&["name"]).or(font.value(&["rFont"])).map(SymbolFont::named),
            ink: font.child("color").map(|colour| self.colour(colour)),
            ..Look::default()
        };
        font.child("sz")
            .and_then(|it| decimal(it, "val"))
            .into_iter()
            .for_each(|it| look.set_size(it));
        look
    }

    fn fill(&self, fill: &Element) -> Paint {
        let Some(pattern) = fill.child("patternFill") else { return Paint::Unknown };
        match (pattern.attribute("patternType"), pattern.child("fgColor")) {
            (None | Some("none"), _) => Paint::Clear,
            (Some("solid"), Some(colour)) => self.colour(colour),
            _ => Paint::Unknown,
        }
    }

    fn colour(&self, colour: &Element) -> Paint {
        let base = match (colour.number("theme"), colour.attribute("rgb"), colour.number("indexed"))
        {
            (Some(at), ..) => self.theme.named(THEME.get(at).unwrap_or(&"")),
            // Excel ignores the opacity that comes first.
            (_, Some(hex), _) => {
                Paint::parse(hex.get(hex.len().saturating_sub(6)..).unwrap_or(hex))
            }
            (.., Some(number)) => sheet::numbered_colour(number, &self.palette),
            _ => Paint::Unknown,
        };
        let (Paint::Solid(channels), Some(tint)) = (base, decimal(colour, "tint")) else {
            return base;
        };
        // A share of the way to white, or to black if it is negative.
        let end = if tint > 0.0 { 255.0 } else { 0.0 };
        Paint::Solid(
            channels.map(f32::from).map(|level| (level + (end - level) * tint.abs()) as u8),
        )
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
