//! How a run of a Word document looks, from its own properties and from its styles.

use std::{collections::HashMap, iter};

use crate::{
    flow::{
        look::{Look, Paint, Shift},
        xml::Element,
    },
    symbols::SymbolFont,
};

/// Styles are based on each other, and in a damaged file in a circle.
const LONGEST_STYLE_CHAIN: usize = 16;

/// A run's properties. Word keeps two of them apart from those that they amount to.
#[derive(Clone, Copy, Default)]
pub(super) struct Type {
    look: Look,
    doubly_struck: Option<bool>,
    highlight: Option<Paint>,
}

impl Type {
    fn new(properties: Option<&Element>) -> Self {
        let Some(properties) = properties else { return Self::default() };
        let flag = |name| properties.child(name).map(|_| is_on(properties, &[name]));
        let points = |name| Some(properties.value(&[name])?.parse::<f32>().ok()? / 2.0);
        let has_effect = properties.children().any(|it| match &*it.name {
            "textOutline" => it.child("noFill").is_none(),
            "outline" | "shadow" | "emboss" | "imprint" => {
                !is_off(it) && it.attribute("blurRad") != Some("0")
            }
            _ => false,
        });
        let ink = properties.value(&["color"]).map(Paint::parse);
        let mut look = Look {
            struck: flag("strike"),
            hidden: flag("vanish"),
            shift: properties.value(&["vertAlign"]).map(|place| match place {
                "superscript" => Shift::Raised,
                "subscript" => Shift::Lowered,
                _ => Shift::Level,
            }),
            rise: points("position"),
            font: font(properties),
            ink: if has_effect { Some(Paint::Unknown) } else { ink },
            ground: shading(properties),
            tiny: None,
        };
        points("sz").into_iter().for_each(|size| look.set_size(size));
        let highlight = properties.value(&["highlight"]).map(|colour| match colour {
            "none" => Paint::Clear,
            _ => Paint::parse(colour),
        });
        Self { look, doubly_struck: flag("dstrike"), highlight }
    }

    fn or(self, base: Self) -> Self {
        Self {
            look: self.look.or(base.look),
            doubly_struck: self.doubly_struck.or(base.doubly_struck),
            highlight: self.highlight.or(base.highlight),
        }
    }
}

/// What a paragraph's properties, or a style's, say of the paragraph and of its runs.
#[derive(Clone, Copy, Default)]
pub(super) struct Paragraph<'a> {
    pub style_name: Option<&'a str>,
    pub outline_level: Option<&'a str>,
    pub list: Option<&'a str>,
    pub list_depth: Option<&'a str>,
    ground: Option<Paint>,
    runs: Type,
}

impl<'a> Paragraph<'a> {
    fn new(element: &'a Element) -> Self {
        Self {
            style_name: element.value(&["name"]),
            outline_level: element.value(&["pPr", "outlineLvl"]),
            list: element.value(&["pPr", "numPr", "numId"]),
            list_depth: element.value(&["pPr", "numPr", "ilvl"]),
            ground: element.child("pPr").and_then(shading),
            runs: Type::new(element.child("rPr")),
        }
    }

    /// A table's style colours its header and its bands by rules that are not followed here.
    fn of_table_style(style: &Element) -> Self {
        let is_shaded = |it: &Element| shading(it).is_some_and(|it| it != Paint::Clear);
        let ink = style.any(&|it| it.name == "color").then_some(Paint::Unknown);
        Self {
            ground: style.any(&is_shaded).then_some(Paint::Unknown),
            runs: Type { look: Look { ink, ..Look::default() }, ..Type::default() },
            ..Self::default()
        }
    }

    fn or(self, base: Self) -> Self {
        Self {
            style_name: self.style_name.or(base.style_name),
            outline_level: self.outline_level.or(base.outline_level),
            list: self.list.or(base.list),
            list_depth: self.list_depth.or(base.list_depth),
            ground: self.ground.or(base.ground),
            runs: self.runs.or(base.runs),
        }
    }
}

pub(super) struct Styles<'a> {
    /// Each with what it inherits.
    by_id: HashMap<&'a str, Paragraph<'a>>,
    /// That of a paragraph which names none.
    usual: Option<&'a str>,
    defaults: Type,
    pub language: Option<&'a str>,
}

impl<'a> Styles<'a> {
    pub fn new(styles: &'a Element) -> Self {
        let own = |style: &'a Element| {
            let is_table = style.attribute("type") == Some("table");
            let own =
                if is_table { Paragraph::of_table_style(style) } else { Paragraph::new(style) };
            Some((style.attribute("styleId")?, (own, style.value(&["basedOn"]))))
        };
        let own: HashMap<_, _> = styles.children().filter_map(own).collect();
        let inherited = |(&id, style): (&&'a str, &(Paragraph<'a>, Option<&'a str>))| {
            let chain = iter::successors(Some(style), |(_, base)| own.get((*base)?));
            let chain = chain.take(LONGEST_STYLE_CHAIN).map(|(style, _)| *style);
            (id, chain.fold(Paragraph::default(), Paragraph::or))
        };
        let usual = styles.children().find(|style| {
            style.attribute("type") == Some("paragraph")
                && matches!(style.attribute("default"), Some("1" | "true" | "on"))
        });
        let defaults = styles.at(&["docDefaults", "rPrDefault", "rPr"]);
        let language = usual.and_then(|style| style.value(&["rPr", "lang"]));
        Self {
            by_id: own.iter().map(inherited).collect(),
            usual: usual.and_then(|style| style.attribute("styleId")),
            defaults: Type::new(defaults),
            language: language.or(defaults.and_then(|it| it.value(&["lang"]))),
        }
    }

    fn named(&self, id: Option<&str>) -> Paragraph<'a> {
        id.and_then(|id| self.by_id.get(id)).copied().unwrap_or_default()
    }

    pub fn paragraph(&self, paragraph: &'a Element) -> Paragraph<'a> {
        let style = self.named(paragraph.value(&["pPr", "pStyle"]).or(self.usual));
        Paragraph::new(paragraph).or(style)
    }

    /// What a table sets its text in and on.
    pub fn table(&self, table: &Element) -> Look {
        let style = self.named(table.value(&["tblPr", "tblStyle"]));
        let own = table.child("tblPr").and_then(shading).filter(|&it| it != Paint::Clear);
        Look { ground: style.ground.or(own), ..style.runs.look }
    }

    /// `around` is the look of the page, cell or text box that the paragraph stands in.
    pub fn run(&self, properties: Option<&Element>, paragraph: &Paragraph, around: Look) -> Look {
        let of_style = self.named(properties.and_then(|it| it.value(&["rStyle"]))).runs;
        let mut styled = of_style.or(paragraph.runs);
        // Where a character's style and its paragraph's both set one of these, they cancel out.
        let toggled = |a: Option<bool>, b: Option<bool>| a.zip(b).map(|(a, b)| a != b).or(a).or(b);
        styled.look.struck = toggled(of_style.look.struck, paragraph.runs.look.struck);
        styled.look.hidden = toggled(of_style.look.hidden, paragraph.runs.look.hidden);

        let Type { look, doubly_struck, highlight } = Type::new(properties).or(styled);
        let around = Look { ground: paragraph.ground, ..Look::default() }.inside(around);
        let mut look = look.inside(around).or(self.defaults.look);
        if doubly_struck == Some(true) {
            look.struck = Some(true);
        }
        if let Some(highlight) = highlight.filter(|&it| it != Paint::Clear) {
            // Automatic ink turns white on dark shading, and stays black under a highlight.
            if !look.ground.is_some_and(Paint::is_dark)
                && look.ink.is_none_or(|it| it == Paint::Unknown)
            {
                look.ink = Some(Paint::BLACK);
            }
            look.ground = Some(highlight);
        }
        look
    }
}

pub(super) fn font(properties: &Element) -> Option<Option<SymbolFont>> {
    let fonts = properties.child("rFonts")?;
    let name = ["asciiTheme", "ascii", "hAnsi"].iter().find_map(|it| fonts.attribute(it))?;
    Some(SymbolFont::named(name))
}

pub(super) fn shading(properties: &Element) -> Option<Paint> {
    let shading = properties.child("shd")?;
    let colour = |name, automatic| match shading.attribute(name) {
        None | Some("auto") => automatic,
        Some(colour) => Paint::parse(colour),
    };
    Some(match shading.attribute("val") {
        Some("nil") => Paint::Clear,
        None | Some("clear") => colour("fill", Paint::Clear),
        Some("solid") => colour("color", Paint::BLACK),
        Some(_) => Paint::Unknown,
    })
}

pub(super) fn is_on(element: &Element, path: &[&str]) -> bool {
    element.at(path).is_some_and(|flag| !is_off(flag))
}

fn is_off(flag: &Element) -> bool {
    matches!(flag.attribute("val"), Some("0" | "false" | "off"))
}
