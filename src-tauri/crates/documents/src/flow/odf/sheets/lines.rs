//! A sheet's rows, or its columns. One element can stand for any number of them.

use std::ops::RangeInclusive;

use super::count;
use crate::flow::{look, odf::styles::Styles, xml::Element};

/// In points. No text can be made out in a lower row.
const LOWEST_ROW: f32 = 2.0;

pub(super) struct Line<'a> {
    pub element: &'a Element,
    pub numbers: RangeInclusive<usize>,
    pub cell_style: Option<&'a str>,
    /// In points: how far the first is from the sheet's corner, and the size of each.
    start: f32,
    size: f32,
}

pub(super) struct Lines<'a>(pub Vec<Line<'a>>);

impl<'a> Lines<'a> {
    /// `name` is "table-row" or "table-column".
    pub fn of(table: &'a Element, name: &'a str, styles: &Styles<'a>) -> Self {
        let (repeats, usual, least) = match name {
            "table-row" => ("number-rows-repeated", 12.8, LOWEST_ROW),
            _ => ("number-columns-repeated", 64.0, 0.1),
        };
        let (mut first, mut end) = (1_usize, 0.0);
        let line = |element: &'a Element| {
            let size = styles.of(element, &[name]).size.and_then(look::points).unwrap_or(usual);
            let is_shown = element.attribute("visibility").is_none_or(|it| it == "visible");
            let size = if is_shown && size >= least { size } else { 0.0 };
            let count = count(element, repeats);
            let numbers = first..=first.saturating_add(count - 1);
            let start = end;
            (first, end) = (first.saturating_add(count), start + size * count as f32);
            let cell_style = element.attribute("default-cell-style-name");
            Line { element, numbers, cell_style, start, size }
        };
        Self(table.all(name).into_iter().map(line).collect())
    }

    pub fn hidden(&self) -> Vec<RangeInclusive<usize>> {
        self.0.iter().filter(|line| line.size == 0.0).map(|line| line.numbers.clone()).collect()
    }

    pub fn around(&self, number: usize) -> Option<&Line<'a>> {
        self.0.get(self.0.partition_point(|line| *line.numbers.end() < number))
    }

    /// How many lines from the sheet's corner a point is, that is some points into line `from`.
    pub fn reach(&self, from: usize, points: f32) -> Option<f32> {
        let own = self.around(from)?;
        let at = own.start + own.size * from.saturating_sub(*own.numbers.start()) as f32 + points;
        let line = &self.0[self.0.partition_point(|line| line.start <= at).saturating_sub(1)];
        Some((line.numbers.start() - 1) as f32 + (at - line.start) / line.size.max(0.1))
    }
}
