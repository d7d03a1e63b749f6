//! Places on a sheet.

use std::{collections::BTreeMap, ops::RangeInclusive};

/// Both count from 1. Places are ordered as they are read.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::flow) struct Place {
    pub row: usize,
    pub column: usize,
}

impl Place {
    /// "C7" is row 7 and column 3. What is missing is 0.
    pub fn named(name: &str) -> Self {
        let letters = name.bytes().take_while(u8::is_ascii_uppercase).take(3);
        let row = name[letters.clone().count()..].parse::<u32>().unwrap_or(0) as usize;
        let column = letters.fold(0, |column, letter| column * 26 + usize::from(letter - b'A' + 1));
        Self { row, column }
    }

    pub fn name(self) -> String {
        let mut name = self.row.to_string();
        let mut column = self.column;
        while let Some(rest) = column.checked_sub(1) {
            name.insert(0, char::from(b'A' + (rest % 26) as u8));
            column = rest / 26;
        }
        name
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::flow) struct Area {
    pub first: Place,
    pub last: Place,
}

impl Area {
    pub const ALL: Self = Self {
        first: Place { row: 0, column: 0 },
        last: Place { row: usize::MAX, column: usize::MAX },
    };

    /// "B2:C7", or "B2".
    pub fn named(name: &str) -> Self {
        let (first, last) = name.split_once(':').unwrap_or((name, name));
        Self { first: Place::named(first), last: Place::named(last) }
    }

    /// The cells whose text a box would cover. Its edges are counted in rows and columns from the
    /// sheet's corner. Text has most of its row's height, but may have little of its column's width.
    pub fn under(rows: [f32; 2], columns: [f32; 2]) -> Self {
        let place = |row: f32, column: f32| Place { row: row as usize, column: column as usize };
        Self {
            first: place(rows[0] + 1.5, columns[0] + 1.2),
            last: place(rows[1] + 0.5, columns[1] + 0.8),
        }
    }

    pub fn top_row(self) -> Self {
        Self { last: Place { row: self.first.row, ..self.last }, ..self }
    }

    pub(super) fn rows(self) -> RangeInclusive<usize> {
        self.first.row..=self.last.row
    }

    pub(super) fn columns(self) -> RangeInclusive<usize> {
        self.first.column..=self.last.column
    }

    pub(super) fn contains(self, place: Place) -> bool {
        self.rows().contains(&place.row) && self.columns().contains(&place.column)
    }
}

/// Some areas. Past a number that is quick to search, the last grows to take in each new one.
#[derive(Default)]
pub(in crate::flow) struct Region(Vec<Area>);

impl Region {
    const MOST_AREAS: usize = 200;

    pub fn add(&mut self, area: Area) {
        match self.0.get_mut(Self::MOST_AREAS - 1) {
            Some(Area { first, last }) => {
                first.row = first.row.min(area.first.row);
                first.column = first.column.min(area.first.column);
                last.row = last.row.max(area.last.row);
                last.column = last.column.max(area.last.column);
            }
            None => self.0.push(area),
        }
    }

    pub(super) fn contains(&self, place: Place) -> bool {
        self.0.iter().any(|area| area.contains(place))
    }
}

/// Some rows, or some columns.
pub(super) struct Lines(Vec<RangeInclusive<usize>>);

impl Lines {
    pub fn new(mut ranges: Vec<RangeInclusive<usize>>) -> Self {
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|next, last| {
            let joins = *next.start() <= last.end().saturating_add(1);
            if joins {
                *last = *last.start()..=*last.end().max(next.end());
            }
            joins
        });
        Self(ranges)
    }

    pub fn contain(&self, lines: RangeInclusive<usize>) -> bool {
        let before = self.0.partition_point(|range| range.start() <= lines.start());
        self.0[..before].last().is_some_and(|range| range.end() >= lines.end())
    }
}

/// Finds the merged area that each place is in, for places that come in order.
pub(super) struct Merges {
    /// The next is last.
    ahead: Vec<Area>,
    /// By first column.
    begun: BTreeMap<usize, Area>,
}

impl Merges {
    pub fn new(mut ahead: Vec<Area>) -> Self {
        ahead.retain(|area| !area.rows().is_empty() && !area.columns().is_empty());
        ahead.sort_by(|a, b| b.cmp(a));
        Self { ahead, begun: BTreeMap::new() }
    }

    pub fn around(&mut self, place: Place) -> Area {
        while let Some(area) = self.ahead.pop_if(|area| area.first <= place) {
            self.begun.extract_if(area.columns(), |_, _| true).for_each(drop);
            self.begun.insert(area.first.column, area);
        }
        let nearest = self.begun.range(..=place.column).next_back().map(|(_, area)| *area);
        nearest.filter(|area| area.contains(place)).unwrap_or(Area { first: place, last: place })
    }
}
