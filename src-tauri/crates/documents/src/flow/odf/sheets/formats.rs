//! The little that a cell's shown text doesn't tell of its number format.

use std::collections::HashMap;

use crate::flow::{look::Paint, xml::Element};

/// A number format has no more sections.
const MOST_CONDITIONS: usize = 4;

pub(super) struct NumberFormat<'a> {
    pub ink: Option<Paint>,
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
                .and_then(|it| it.attribute("color").map(Paint::parse)),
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

pub(super) struct NumberFormats<'a>(HashMap<&'a str, NumberFormat<'a>>);

impl<'a> NumberFormats<'a> {
    pub fn new(styles: impl Iterator<Item = &'a Element>) -> Self {
        let formats = styles.filter(|style| style.name.ends_with("-style"));
        Self(formats.filter_map(|it| Some((it.attribute("name")?, NumberFormat::of(it)))).collect())
    }

    /// The section that holds for a cell's number.
    pub fn of(&self, name: Option<&str>, number: Option<f64>) -> Option<&NumberFormat<'a>> {
        let format = self.0.get(name?)?;
        let is_met = |condition| number.and_then(|number| meets(number, condition)) == Some(true);
        let section = format.conditions.iter().find(|(condition, _)| is_met(condition));
        section.map_or(Some(format), |(_, name)| self.0.get(name))
    }
}
