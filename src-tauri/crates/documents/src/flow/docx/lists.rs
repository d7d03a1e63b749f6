//! Word's numbered and bulleted lists.

use std::collections::HashMap;

use super::styles::{font, is_on};
use crate::{
    allowance::Allowance,
    flow::{
        Result,
        numbering::{self, Counter, LEVELS, Level, Levels, Numeral},
        xml::Element,
    },
};

pub(super) struct Lists {
    by_id: HashMap<String, List>,
    counters: HashMap<String, Counter>,
}

impl Lists {
    pub fn new(numbering: &Element, language: Option<&str>, allowance: Allowance) -> Result<Self> {
        Ok(Self { by_id: lists(numbering, language, allowance)?, counters: HashMap::new() })
    }

    /// Counts a paragraph of a list, and gives its marker.
    pub fn next(&mut self, id: &str, depth: Option<usize>, style: Option<&str>) -> Option<String> {
        let list = self.by_id.get_mut(id)?;
        let of_style = list.styles.iter().find(|(own, _)| Some(&**own) == style);
        let counter = self.counters.entry(list.definition.clone()).or_default();
        if let Some(depth) = list.restarts.take() {
            counter.restart(depth);
        }
        Some(counter.next(&list.levels, depth.or(of_style.map(|(_, depth)| *depth)).unwrap_or(0)))
    }
}

struct List {
    /// Lists with the same definition share one count.
    definition: String,
    levels: Levels,
    /// The depth at which the count starts again when this list is first used.
    restarts: Option<usize>,
    /// The paragraph style that each level belongs to.
    styles: Vec<(String, usize)>,
}

impl List {
    fn text_bytes(&self) -> usize {
        let patterns = self.levels.iter().map(|level| level.pattern.len());
        let styles = self.styles.iter().map(|(style, _)| 1 + style.len());
        self.definition.len() + patterns.chain(styles).sum::<usize>()
    }
}

/// Each list pays for its own copy of its definition.
fn lists(
    numbering: &Element,
    language: Option<&str>,
    mut allowance: Allowance,
) -> Result<HashMap<String, List>> {
    let definitions: HashMap<_, _> = numbering
        .all("abstractNum")
        .into_iter()
        .map(|found| (found.attribute("abstractNumId"), found))
        .collect();
    let list = |instance: &Element| {
        let mut definition = *definitions.get(&instance.value(&["abstractNumId"]))?;
        if let Some(style) = definition.value(&["numStyleLink"]) {
            definition =
                definitions.values().find(|other| other.value(&["styleLink"]) == Some(style))?;
        }
        let id = definition.attribute("abstractNumId")?.to_owned();
        let mut list =
            List { definition: id, levels: Levels::default(), restarts: None, styles: Vec::new() };
        let depth = |element: &Element| element.number("ilvl").unwrap_or(0).min(LEVELS - 1);
        for element in definition.all("lvl").into_iter().chain(instance.all("lvl")) {
            list.levels[depth(element)] = level(element, language);
            list.styles
                .extend(element.value(&["pStyle"]).map(|style| (style.to_owned(), depth(element))));
        }
        for change in instance.all("lvlOverride").into_iter().rev() {
            if let Some(start) = change.child("startOverride").and_then(|start| start.number("val"))
            {
                list.levels[depth(change)].start = start;
                list.restarts = Some(depth(change));
            }
        }
        Some((instance.attribute("numId")?.to_owned(), list))
    };
    let paid = |(id, list): (String, List)| allowance.spend(list.text_bytes()).map(|()| (id, list));
    numbering.all("num").into_iter().filter_map(list).map(paid).collect()
}

fn level(element: &Element, language: Option<&str>) -> Level {
    // A format that older readers lack stands beside a fallback, further in.
    let formats = element.all("numFmt");
    let numeral =
        Numeral::named(formats.last().and_then(|it| it.attribute("val")).unwrap_or_default());
    let pattern = element.value(&["lvlText"]).unwrap_or_default();
    Level {
        numeral: numeral.in_language(element.value(&["rPr", "lang"]).or(language)),
        start: element.child("start").and_then(|start| start.number("val")).unwrap_or(0),
        pattern: match numeral {
            Numeral::Bullet => {
                let font = element.child("rPr").and_then(font).flatten();
                numbering::bullet(pattern, font).to_owned()
            }
            _ => pattern.to_owned(),
        },
        is_legal: is_on(element, &["isLgl"]),
    }
}
