//! An Office chart keeps a copy of its numbers, which is read as a table: a row for each series.

use super::{
    number_format::Formats,
    outline::{Kind, Outline},
    xml::Element,
};

const MOST_POINTS: usize = u16::MAX as usize;

pub(super) fn read(chart: &Element, outline: &mut Outline) {
    // Those of the axes follow the chart's own, and hold the units.
    for title in chart.all("title") {
        outline.start(Kind::Paragraph);
        for line in title.all("p").into_iter().chain(title.all("v")) {
            outline.text(&line.text());
            outline.text(" ");
        }
    }
    outline.start_sheet();
    let mut last_categories = Vec::new();
    let mut has_values = false;
    for Series { name, categories, values } in series(chart) {
        if categories != last_categories {
            outline.row([""].into_iter().chain(categories.iter().map(String::as_str)));
            last_categories = categories;
        }
        has_values |= !values.is_empty();
        outline.row([&*name].into_iter().chain(values.iter().map(String::as_str)));
        if !outline.affords(last_categories.len()) {
            break;
        }
    }
    outline.end_table();
    if !has_values {
        outline.unread();
    }
}

struct Series {
    name: String,
    categories: Vec<String>,
    values: Vec<String>,
}

/// Waterfalls and the other newer kinds keep their numbers apart from their series, in `data`.
fn series(chart: &Element) -> impl Iterator<Item = Series> {
    let mut names = chart.all("series").into_iter();
    chart.all("ser").into_iter().chain(chart.all("data")).map(move |series| {
        let named = if series.name == "data" { names.next() } else { Some(series) };
        let name = named.and_then(|it| it.child("tx")?.all("v").first().map(|name| name.text()));
        Series {
            name: name.unwrap_or_default(),
            categories: points(series, ["cat", "xVal", "strDim"]),
            values: points(series, ["val", "yVal", "numDim"]),
        }
    })
}

fn points(series: &Element, names: [&str; 3]) -> Vec<String> {
    let Some(data) = names.iter().find_map(|name| series.child(name)) else { return Vec::new() };
    let mut formats = Formats::default();
    formats.define(0, &data.all("formatCode").first().map_or("General".into(), |code| code.text()));
    let format = formats.get(0, false);
    let is_numeric = !data.all("formatCode").is_empty();
    let mut values = Vec::new();
    for point in data.all("pt") {
        let at = point.number("idx").unwrap_or(0).min(MOST_POINTS);
        values.resize(values.len().max(at + 1), String::new());
        // Categories of several levels give each point a name in each.
        if !values[at].is_empty() {
            values[at].push(' ');
        }
        let stored = point.text();
        let number = stored.trim().parse().ok().filter(|_| is_numeric);
        let shown = number.and_then(|number| format.number(number));
        values[at].push_str(&shown.map_or(stored, |(shown, _)| shown));
    }
    values
}
