//! The paragraphs of a shape or a cell on a slide.

use std::{array, mem};

use super::shapes::{self, Shape};
use crate::{
    flow::{
        look::{self, Look, Paint, Shift},
        math,
        numbering::{self, Numeral},
        outline::{Kind, Outline},
        theme::Theme,
        xml::Element,
    },
    symbols::SymbolFont,
};

const LEVELS: usize = 9;
/// In thousandths of a per cent of the type's size. Less only nudges a run.
const LEAST_SHIFT: i32 = 5_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    Title,
    /// Each paragraph is an item.
    Points,
    Prose,
}

/// What a shape's text inherits, at each level of indentation.
pub(super) struct Styles<'a> {
    pub theme: &'a Theme,
    looks: [Look; LEVELS],
    bullets: [Option<&'a Element>; LEVELS],
}

impl<'a> Styles<'a> {
    /// For text whose ground is not known.
    pub fn plain(theme: &'a Theme) -> Self {
        let look = Look { ink: Some(Paint::BLACK), ..Look::on(Paint::Unknown) };
        Self { theme, looks: [look; LEVELS], bullets: [None; LEVELS] }
    }

    pub fn of(
        shape: &Shape<'a>,
        master: &'a Element,
        usual: Option<&'a Element>,
        theme: &'a Theme,
        ground: Paint,
    ) -> Self {
        let of_master = shape.placeholder.and_then(|place| match shapes::role(place) {
            "title" => master.at(&["txStyles", "titleStyle"]),
            "body" => master.at(&["txStyles", "bodyStyle"]),
            _ => None,
        });
        let own = shape.element.at(&["txBody", "lstStyle"]);
        let bases = shape.bases.iter().filter_map(|base| base.at(&["txBody", "lstStyle"]));
        let inherited = Vec::from_iter(bases.chain(of_master.or(usual)));
        let by_style = shape.element.at(&["style", "fontRef"]).map(|it| theme.colour(it));
        let usual = Look { ink: Some(theme.named("tx1")), ..Look::on(ground) };

        let level = |list: &'a Element, depth: usize| list.child(&format!("lvl{}pPr", depth + 1));
        let look =
            |list, depth| run_look(level(list, depth).and_then(|it| it.child("defRPr")), theme);
        let looks = array::from_fn(|depth| {
            let own = own.map(|list| look(list, depth)).unwrap_or_default();
            let own = own.or(Look { ink: by_style, ..Look::default() });
            inherited.iter().map(|list| look(list, depth)).fold(own, Look::or).or(usual)
        });
        let bullets = array::from_fn(|depth| {
            let lists = own.iter().chain(&inherited);
            lists.filter_map(|list| level(list, depth)).find(|level| states_bullet(level))
        });
        Self { theme, looks, bullets }
    }

    pub fn with(&self, look: Look) -> Self {
        Self { looks: self.looks.map(|outer| look.inside(outer)), ..*self }
    }

    pub fn write(&self, text: &Element, body: Body, outline: &mut Outline) {
        outline.start(if body == Body::Title { Kind::Heading(1) } else { Kind::Paragraph });
        let mut counts = [0; LEVELS];
        let mut in_item = false;
        for paragraph in text.all("p") {
            let properties = paragraph.child("pPr");
            let depth = properties.and_then(|it| it.number("lvl")).unwrap_or(0).min(LEVELS - 1);
            let bullet = properties.filter(|it| states_bullet(it)).or(self.bullets[depth]);
            let has_words = !paragraph.all("t").is_empty();
            let marker = if has_words { marker(bullet, &mut counts[depth..]) } else { None };
            if body == Body::Points || body == Body::Prose && marker.is_some() {
                outline.start_item(&marker.unwrap_or_default());
                in_item = true;
            } else if mem::take(&mut in_item) {
                outline.start(Kind::Paragraph);
            }
            let look = run_look(properties.and_then(|it| it.child("defRPr")), self.theme);
            self.runs(paragraph, look.inside(self.looks[depth]), outline);
            outline.line_break();
        }
        outline.end();
    }

    fn runs(&self, parent: &Element, look: Look, outline: &mut Outline) {
        let properties = parent.child("rPr");
        let look = run_look(properties, self.theme).inside(look);
        for element in parent.children() {
            match &*element.name {
                "t" => {
                    // A run's font for symbols applies only to the codes that are set aside for them.
                    let font = properties.and_then(|it| font(it.child("sym")?)).flatten();
                    let stored = element.text();
                    let shown =
                        |c| font.filter(|_| look::is_symbol_code(c)).map_or(c, |it| it.shows(c));
                    outline.run(&String::from_iter(stored.chars().map(shown)), &look);
                }
                "br" => outline.line_break(),
                "oMath" => {
                    let shown =
                        |run: &Element| run.all("t").into_iter().map(Element::text).collect();
                    outline.run_apart(&math::office(element, &shown), &look);
                }
                "Fallback" | "pPr" | "rPr" | "endParaRPr" => {}
                _ => self.runs(element, look, outline),
            }
        }
    }
}

pub(in crate::flow) fn run_look(properties: Option<&Element>, theme: &Theme) -> Look {
    let Some(properties) = properties else { return Look::default() };
    let has_effect = properties.children().any(|it| match &*it.name {
        "ln" => theme.fill(it).is_some_and(|line| line != Paint::Clear),
        "effectLst" => it.children().next().is_some(),
        // A link has the theme's colour for links, whatever its own is.
        name => name == "hlinkClick",
    });
    let baseline = properties.attribute("baseline").and_then(|rise| match rise.strip_suffix('%') {
        Some(percent) => percent.parse::<i32>().ok()?.checked_mul(1000),
        None => rise.parse().ok(),
    });
    let mut look = Look {
        struck: properties.attribute("strike").map(|line| line != "noStrike"),
        shift: baseline.map(|rise| match rise {
            LEAST_SHIFT.. => Shift::Raised,
            _ if rise <= -LEAST_SHIFT => Shift::Lowered,
            _ => Shift::Level,
        }),
        font: properties.child("latin").and_then(font),
        ink: if has_effect { Some(Paint::Unknown) } else { theme.fill(properties) },
        ground: properties.child("highlight").map(|it| theme.colour(it)),
        ..Look::default()
    };
    properties.number("sz").into_iter().for_each(|size| look.set_size(size as f32 / 100.0));
    look
}

fn font(element: &Element) -> Option<Option<SymbolFont>> {
    element.attribute("typeface").map(SymbolFont::named)
}

fn states_bullet(properties: &Element) -> bool {
    properties
        .children()
        .any(|it| matches!(&*it.name, "buNone" | "buAutoNum" | "buChar" | "buBlip"))
}

/// A paragraph's number, or a bullet that says something. `counts` are those of its level and below.
fn marker(properties: Option<&Element>, counts: &mut [usize]) -> Option<String> {
    let before = counts[0];
    counts.fill(0);
    let Some(numbered) = properties?.child("buAutoNum") else {
        let font = properties?.child("buFont").and_then(font).flatten();
        let bullet = numbering::bullet(properties?.child("buChar")?.attribute("char")?, font);
        return (bullet != "•").then(|| bullet.to_owned());
    };
    counts[0] = before + 1;
    let kind = numbered.attribute("type").unwrap_or_default();
    let numerals =
        [("alphaLc", "a"), ("alphaUc", "A"), ("romanLc", "i"), ("romanUc", "I"), ("circle", "①")];
    let one = numerals.iter().find(|(name, _)| kind.starts_with(name)).map_or("1", |(_, one)| one);
    let number =
        numbering::write(Numeral::like(one), numbered.number("startAt").unwrap_or(1) + before);
    Some(match kind {
        _ if kind.ends_with("ParenBoth") => format!("({number})"),
        _ if kind.ends_with("ParenR") => format!("{number})"),
        _ if kind.ends_with("Plain") => number,
        _ => format!("{number}."),
    })
}
