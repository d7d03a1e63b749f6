//! The numbers and bullets of OpenDocument's lists and headings.

use std::collections::HashMap;

use crate::{
    flow::{
        numbering::{self, Counter, LEVELS, Level, Levels, Numeral},
        xml::Element,
    },
    symbols::SymbolFont,
};

/// The name under which the numbers of headings are kept. No list style has an empty one.
const HEADINGS: &str = "";

#[derive(Default)]
pub(super) struct Lists<'a> {
    levels: HashMap<&'a str, Levels>,
    counters: HashMap<&'a str, Counter>,
    /// The style of each open list.
    pub open: Vec<Option<&'a str>>,
}

impl<'a> Lists<'a> {
    pub fn new(common: &'a Element, content: &'a Element) -> Self {
        let usual =
            common.all("default-style").into_iter().flat_map(|it| it.all("text-properties"));
        let language = usual.filter_map(|it| it.attribute("language")).next_back();
        let styles = [common, content].into_iter().flat_map(|part| part.all("list-style"));
        let named = styles.filter_map(|style| Some((style.attribute("name")?, style)));
        let of_headings = common.all("outline-style").into_iter().map(|style| (HEADINGS, style));
        let all = named.chain(of_headings).map(|(name, style)| (name, levels(style, language)));
        Self { levels: all.collect(), ..Self::default() }
    }

    pub fn start(&mut self, list: &'a Element) {
        let style = list.attribute("style-name").or(self.open.last().copied().flatten());
        let continues = list.attribute("continue-numbering") == Some("true")
            || list.attribute("continue-list").is_some();
        if let (Some(style), true) = (style, self.open.is_empty() && !continues) {
            self.counters.remove(style);
        }
        self.open.push(style);
    }

    pub fn count_item(&mut self, item: &Element) -> Option<String> {
        let (style, depth) = (self.open.last().copied().flatten()?, self.open.len() - 1);
        if let Some(start) = item.number("start-value") {
            self.counters.entry(style).or_default().set_next(depth, start);
        }
        self.count(style, depth)
    }

    pub fn count_heading(&mut self, depth: usize) -> Option<String> {
        self.count(HEADINGS, depth).filter(|marker| marker != "•")
    }

    fn count(&mut self, style: &'a str, depth: usize) -> Option<String> {
        let levels = self.levels.get(style)?;
        Some(self.counters.entry(style).or_default().next(levels, depth))
    }
}

fn levels(style: &Element, language: Option<&str>) -> Levels {
    let mut levels = Levels::default();
    for element in style.children() {
        let number = element.number("level").unwrap_or(1).clamp(1, LEVELS);
        let numeral = match element.attribute("num-format") {
            None if style.name == "list-style" => Numeral::Bullet,
            one => Numeral::like(one.unwrap_or_default()).in_language(language),
        };
        levels[number - 1] = Level {
            numeral,
            start: element.number("start-value").unwrap_or(1),
            pattern: if numeral == Numeral::Bullet {
                bullet(element)
            } else {
                pattern(element, number)
            },
            is_legal: element.attribute("is-legal") == Some("true"),
        };
    }
    levels
}

fn bullet(level: &Element) -> String {
    let name = level
        .child("text-properties")
        .and_then(|it| it.attribute("font-family").or(it.attribute("font-name")));
    let font = name.and_then(|name| SymbolFont::named(name.trim_matches('\'')));
    numbering::bullet(level.attribute("bullet-char").unwrap_or_default(), font).to_owned()
}

fn pattern(level: &Element, number: usize) -> String {
    // LibreOffice keeps Word's patterns, which a prefix and a suffix can't express: "%1%(%2%)".
    if let Some(own) = level.attribute("num-list-format") {
        let pieces = own.split('%').enumerate();
        return pieces
            .flat_map(|(at, piece)| [if at % 2 == 1 { "%" } else { "" }, piece])
            .collect();
    }
    let shown = level.number("display-levels").unwrap_or(1).clamp(1, number);
    let numbers: Vec<_> = (number + 1 - shown..=number).map(|level| format!("%{level}")).collect();
    let [prefix, suffix] =
        ["num-prefix", "num-suffix"].map(|name| level.attribute(name).unwrap_or_default());
    format!("{prefix}{}{suffix}", numbers.join("."))
}
