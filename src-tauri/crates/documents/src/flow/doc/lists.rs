//! The definitions of a Word file's automatic numbers, and their counts so far.

use std::{collections::HashMap, rc::Rc};

use super::{
    changes::Characters,
    file::{File, Part},
    styles::Styles,
};
use crate::flow::{
    binary::Fields,
    numbering::{self, Counter, LEVELS, Level, Levels, Numeral},
};

const DEFINITION_BYTES: usize = 28;
const USE_BYTES: usize = 16;
/// As many as a paragraph can name.
const MOST_USES: usize = 0x7fe;
const LONGEST_PATTERN: usize = 255;

/// Word's names for its ways of writing numbers, by their codes.
const NUMERALS: [(u8, &str); 23] = [
    (1, "upperRoman"),
    (2, "lowerRoman"),
    (3, "upperLetter"),
    (4, "lowerLetter"),
    (5, "ordinal"),
    (6, "cardinalText"),
    (7, "ordinalText"),
    (9, "chicago"),
    (11, "japaneseCounting"),
    (18, "decimalEnclosedCircle"),
    (20, "aiueoFullWidth"),
    (21, "irohaFullWidth"),
    (22, "decimalZero"),
    (23, "bullet"),
    (24, "ganada"),
    (30, "ideographTraditional"),
    (37, "chineseCounting"),
    (39, "chineseCountingThousand"),
    (46, "arabicAlpha"),
    (47, "hebrew2"),
    (58, "russianLower"),
    (59, "russianUpper"),
    (255, "none"),
];

/// A use of a definition, which may change some of its levels.
struct List {
    /// Lists with the same definition share one count.
    definition: u32,
    levels: Rc<Levels>,
    /// The depth at which the count starts again when this list is first used.
    restarts: Option<usize>,
}

#[derive(Default)]
pub(super) struct Lists {
    lists: Vec<List>,
    counters: HashMap<u32, Counter>,
}

impl Lists {
    pub fn new(file: &File, styles: &Styles) -> Self {
        let definitions = definitions(file.part_and_rest(Part::Lists), styles).unwrap_or_default();
        let lists = uses(file.part(Part::ListUses), &definitions, styles).unwrap_or_default();
        Self { lists, counters: HashMap::new() }
    }

    /// Counts a paragraph of a list, and gives its marker.
    pub fn next(&mut self, list: u16, depth: u8, language: Option<u16>) -> Option<String> {
        const ENGLISH: u16 = 9;
        let list = self.lists.get_mut(usize::from(list).checked_sub(1)?)?;
        let counter = self.counters.entry(list.definition).or_default();
        if let Some(depth) = list.restarts.take() {
            counter.restart(depth);
        }
        if language.is_some_and(|it| !matches!(it & 0x3ff, 0 | ENGLISH)) {
            for level in Rc::make_mut(&mut list.levels) {
                level.numeral = level.numeral.in_language(Some("another"));
            }
        }
        Some(counter.next(&list.levels, depth.into()))
    }
}

/// The levels of all definitions follow the part, and its length leaves them out.
fn definitions(
    (length, mut rest): (usize, &[u8]),
    styles: &Styles,
) -> Option<HashMap<u32, Rc<Levels>>> {
    let count = rest.take_u16().filter(|_| length > 0)?;
    let heads = rest.take_bytes(usize::from(count) * DEFINITION_BYTES)?;
    let definition = |head: &[u8]| {
        let mut levels = Levels::default();
        let is_simple = head[26] & 1 != 0;
        for slot in levels.iter_mut().take(if is_simple { 1 } else { 9 }) {
            *slot = level(&mut rest, styles)?;
        }
        Some((head.u32_at(0)?, Rc::new(levels)))
    };
    Some(heads.chunks(DEFINITION_BYTES).map_while(definition).collect())
}

fn uses(
    mut part: &[u8],
    definitions: &HashMap<u32, Rc<Levels>>,
    styles: &Styles,
) -> Option<Vec<List>> {
    let count = part.take_u32()? as usize;
    let heads = part.take_bytes(count * USE_BYTES)?;
    let list = |head: &[u8]| {
        let definition = head.u32_at(0)?;
        let levels = definitions.get(&definition).cloned().unwrap_or_default();
        let mut list = List { definition, levels, restarts: None };
        part.take_u32();
        for _ in 0..head[12] {
            let (start, flags) = (part.take_u32()?, part.take_u32()?);
            let depth = (flags as usize & 0xf).min(LEVELS - 1);
            let changed = &mut Rc::make_mut(&mut list.levels)[depth];
            match flags & 0x30 {
                0 => {}
                0x10 => changed.start = start as usize,
                _ => *changed = level(&mut part, styles)?,
            }
            if flags & 0x10 != 0 {
                list.restarts = Some(list.restarts.unwrap_or(depth).min(depth));
            }
        }
        Some(list)
    };
    Some(heads.chunks(USE_BYTES).take(MOST_USES).map_while(list).collect())
}

fn level(bytes: &mut &[u8], styles: &Styles) -> Option<Level> {
    let head = bytes.take_bytes(28)?;
    bytes.take_bytes(head[25].into())?;
    let mut characters = Characters::default();
    characters.apply(bytes.take_bytes(head[24].into())?);
    let stored = bytes.take_string()?;
    let name = NUMERALS.iter().find(|(code, _)| *code == head[4]).map_or("", |(_, name)| name);
    let numeral = Numeral::named(name);
    // A level's number is stored as the character with that level's index.
    let written = |c: char| if c < '\t' { format!("%{}", c as u8 + 1) } else { c.to_string() };
    let pattern = match numeral {
        Numeral::Bullet => numbering::bullet(&stored, styles.font(characters.font)).to_owned(),
        _ => stored.chars().take(LONGEST_PATTERN).map(written).collect(),
    };
    Some(Level { numeral, start: head.u16_at(0)?.into(), pattern, is_legal: head[5] & 4 != 0 })
}
